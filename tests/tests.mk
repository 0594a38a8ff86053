# The test targets. The Makefile includes this file.

UNIT_SUITES := $(call find,tests/unit,*_test.c)
ONLY ?= $(UNIT_SUITES) $(call find,tests/spec,*_spec.lua)
UNIT_SUPPORT := $(call objects,$(wildcard tests/unit/support/*.c))
CMOCKA_INCLUDES := $(call system_includes,cmocka)

.PHONY: test check quick test-programs sanitized-test-programs

test:
	@$(MAKE) $(parallel) test-programs sanitized-test-programs
	@JOBS=$(JOBS) tests/run $(BUILD)/sanitize $(BUILD) -- $(ONLY)

check:
	@$(MAKE) $(parallel) test-programs
	@JOBS=$(JOBS) tests/run $(BUILD) -- $(ONLY)

quick:
	@$(MAKE) check ONLY='$(filter-out $(shell grep ^tests/ tests/slow-suites),$(ONLY))'

# tests/run and the specs learn from SANITIZERS.value how the build was made.
test-programs: $(patsubst %.c,$(BUILD)/%,$(filter %.c,$(ONLY))) $(if $(filter %.lua,$(ONLY)),all) \
  $(OBJ)/SANITIZERS.value

sanitized-test-programs:
	@$(MAKE) SANITIZE=1 BUILD=$(BUILD)/sanitize test-programs

$(OBJ)/tests/%.o: private OWN_INCLUDES += $(CMOCKA_INCLUDES)

$(UNIT_SUITES:%.c=$(BUILD)/%): $(BUILD)/%: $(OBJ)/%.o $(UNIT_SUPPORT) $(ARCHIVE)
	$(call step,LINK) $(LINK) $(call libs,cmocka $(OWN_PACKAGES)) $(HOST_LIBS)

# A suite names its folders of tests/fixtures on a line such as `/* Fixtures: bind/host */`.
# This list has a word SUITE:FIXTURE for each such use.
FIXTURE_USES := $(shell awk '/^.. Fixtures: / { for (i = 3; i < NF; i++) print FILENAME ":" $$i }' \
  $(UNIT_SUITES))
FIXTURES := $(sort $(foreach use,$(FIXTURE_USES),$(lastword $(subst :, ,$(use)))))
suites_of = $(patsubst %:$1,%,$(filter %:$1,$(FIXTURE_USES)))
programs_of = $(patsubst %.c,$(BUILD)/%,$(call suites_of,$1))

# A fixture's suites are linked with its sources and its bindings, and may include NAME_reflect.h.
define bound_fixture
$(call bindings,$(notdir $1),tests/fixtures/$1,$(call suites_of,$1) $(wildcard tests/fixtures/$1/*.c))
$(call programs_of,$1): $(call bound,$(notdir $1),tests/fixtures/$1)
endef

# A fixture that is built in another way has a fixture.mk, which says how.
$(foreach name,$(FIXTURES),$(eval $(if $(wildcard tests/fixtures/$(name)/fixture.mk), \
  include tests/fixtures/$(name)/fixture.mk,$(call bound_fixture,$(name)))))

include tests/fuzz/fuzz.mk tests/fuzz/image.mk
