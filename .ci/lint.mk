# The lint targets. The Makefile includes this file.

C_FILES := $(foreach folder,include reflect bind samples scripts tests,$(call find,$(folder),*.[ch]))
C_FILES := $(filter-out tests/compat/generated/%,$(C_FILES))
FORMATTED := $(C_FILES) $(call find,scripts,*.[ch]pp) $(call find,scripts,*.[jt]s) $(call find,reflect/inspect/page,*.[jt]s)
# Code for Windows needs that system's headers.
WINDOWS_FILES := $(foreach file,$(C_FILES),$(if $(findstring /windows/,$(file)),$(file)))
TIDY_TARGETS := $(addprefix tidy/,$(filter-out $(WINDOWS_FILES),$(filter %.c,$(C_FILES))))
LUA_LANGUAGE_SERVER ?= lua-language-server

# The analyzer gives up on a function after so many states. Its default of 225,000 takes half of CI.
ANALYZER_LIMIT := -Xclang -analyzer-config -Xclang max-nodes=60000

# Shows a command's output only if it fails.
quietly = { report=$$($1 2>&1) || { printf '%s\n' "$$report"; exit 1; }; }

.PHONY: format lint lint-format lint-tidy lint-lua lint-types lint-js lint-shell $(TIDY_TARGETS)

format:
	@clang-format -i $(FORMATTED)

lint:
	@$(MAKE) $(parallel) --keep-going --output-sync \
	  lint-format lint-lua lint-types lint-js lint-shell lint-tidy

lint-format:
	@clang-format --dry-run --Werror $(FORMATTED)

lint-tidy: $(TIDY_TARGETS)

$(eval $(call bindings,game,scripts/albedo/new/script,scripts/albedo/new/script/main.c))

# `make tidy/FILE` checks one file.
$(filter tidy/samples/arena/%,$(TIDY_TARGETS)): $(SANDBOX_DESCRIPTOR)
$(TIDY_TARGETS): tidy/%:
	@$(call quietly,clang-tidy --quiet $* -- -std=c11 -Wall -Wextra $(ANALYZER_LIMIT) $(INCLUDES) \
	  $(CLANG_INCLUDES) $(ODE_INCLUDES) $(CMOCKA_INCLUDES) $(OWN_INCLUDES) \
	  $(if $(filter samples/arena/%,$*),$(ARENA_INCLUDES)))

# luacheck searches even a folder that it excludes, and Wine's under build/ has a link to the root.
# It would take a rockspec that is named for a list of files, so that one is piped in.
lint-lua:
	@luacheck --quiet --no-color $(filter-out build/ build-premake/,$(wildcard */ .ci/ *.lua))
	@$(foreach spec,$(wildcard *.rockspec),luacheck --quiet --no-color --filename $(spec) - <$(spec))

lint-types:
	@scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	$(call quietly,$(LUA_LANGUAGE_SERVER) --check . --checklevel Warning --check_format pretty \
	  --logpath "$$scratch/log" --metapath "$$scratch/meta")

lint-js:
	@tsc --project jsconfig.json
	@tsc --project reflect/inspect/page/jsconfig.json

lint-shell:
	@shellcheck --external-sources $(wildcard bootstrap .ci/run .ci/canary tests/run \
	  reflect/inspect/embed tests/ports/run tests/ports/*.sh tests/ports/*/*.sh)
