# Builds Albedo into $(BUILD), laid out as an install. docs/building.md lists the targets.
# Every path is relative, so the checkout's own path may hold spaces.

BUILD ?= build$(if $(SANITIZE),/sanitize)
CFLAGS ?= -O2 -g -fno-plt
PKG_CONFIG ?= pkg-config
LUA_PKG ?= lua5.4
LLVM_PREFIX ?= $(patsubst %/include/clang-c,%,$(lastword \
  $(sort $(wildcard /usr/include/clang-c /usr/lib/llvm-*/include/clang-c))))
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

# ---- Helpers ----

# $(call find,FOLDER,PATTERN): the matching files at any depth.
find = $(sort $(wildcard $1/$2) $(foreach d,$(wildcard $1/*/.),$(call find,$(d:/.=),$2)))
objects = $(patsubst %.c,$(OBJ)/%.o,$1)
quote = '$(subst ','\'',$1)'
system_includes = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $1 2>/dev/null))
libs = $(shell $(PKG_CONFIG) --libs $1)
# Starts a recipe: makes the target's folder and, unless V=1, prints one word for the command.
step = @mkdir -p $(@D); $(if $(V),set -x;,printf '  %-5s %s\n' $1 $@;)
# A sub-make that uses every core, unless this one was told how many to use.
parallel = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

# ---- Flags ----

# -Wno-psabi drops notes about how GCC before 4.4 passed a long double in a union.
WARNINGS := -Wall -Wextra -Wno-psabi $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined \
  -fsanitize=float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g)
INCLUDES := -Iinclude -I. $(call system_includes,$(LUA_PKG) libffi libxxhash)
CLANG_INCLUDES := $(filter-out -isystem/usr/include,-isystem$(LLVM_PREFIX)/include)
ODE_INCLUDES := $(call system_includes,ode)
# Keeps the checkout's path, with and without symbolic links, out of debugging information.
RELATIVE_PATHS := -ffile-prefix-map="$$PWD"=. -ffile-prefix-map="$$(pwd -P)"=.
# Fast math would remove every check for NaN and infinity.
override CFLAGS := $(filter-out -ffast-math -ffinite-math-only,$(patsubst -Ofast,-O3,$(CFLAGS)))

COMPILE := $(CC) -std=c11 -fPIC -fvisibility=hidden $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) \
  $(SANITIZERS)$(if $(SANITIZE), -DALB_ASSERTIONS) $(RELATIVE_PATHS)
LINK = $(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^)
LIB_LIBS = $(call libs,libffi libxxhash) -lm -ldl -pthread
HOST_LIBS = $(call libs,$(LUA_PKG)) $(LIB_LIBS)

# ---- Files ----

VERSION := $(shell sed -n 's/^.define ALB_VERSION "\(.*\)"/\1/p' include/albedo/reflect.h)
SONAME := libalbedo.so.$(firstword $(subst ., ,$(VERSION)))

OBJ := $(BUILD)/obj
GENERATED := $(BUILD)/generated
ALBEDO := $(BUILD)/bin/albedo
GEN := $(BUILD)/libexec/albedo/albedo-gen
DWARF := $(BUILD)/libexec/albedo/albedo-dwarf
ARCHIVE := $(BUILD)/lib/libalbedo.a
VERSIONED := $(BUILD)/lib/libalbedo.so.$(VERSION)
SHARED := $(VERSIONED) $(BUILD)/lib/albedo.so
SANDBOX := $(BUILD)/lib/albedo/sandbox.so
OBJ_PARSER := $(BUILD)/lib/albedo/albedo_obj.so
HELLO := $(BUILD)/bin/hello
ENTRY := $(BUILD)/share/albedo/module_entry.c
HEADERS := $(addprefix $(BUILD)/,$(wildcard include/albedo/*.h))

include packaging/sources.mk
files_of = $(foreach word,$1,$(if $(filter %.c,$(word)),$(word),$(call find,$(word),*.c)))
for_posix = $(foreach file,$1,$(if $(findstring /windows/,$(file)),,$(file)))
# $(call sources,PART): the C files of a part of packaging/sources.mk.
sources = $(strip $(call for_posix,$(filter-out \
  $(call files_of,$(patsubst -%,%,$(filter -%,$(sources.$1)))), \
  $(call files_of,$(filter-out -%,$(sources.$1))))))

LIB_SOURCES := $(call sources,library)
GEN_SOURCES := $(call sources,generator) $(call sources,generator_base)
DWARF_SOURCES := $(call sources,dwarf) $(call sources,dwarf_base)
CLI_SOURCES := $(call sources,command)
HELLO_SOURCES := $(sort $(wildcard samples/hello/*.c))
SANDBOX_SOURCES := $(sort $(wildcard samples/sandbox/*.c))
SANDBOX_HEADERS := $(sort $(wildcard samples/sandbox/*.h))
SCRIPTS := $(call find,scripts,*.*)

# ---- Targets ----

.PHONY: all lib gen cli scripts sandbox hello demo clean FORCE
all: lib gen cli $(if $(SANDBOX_SOURCES),sandbox) $(if $(HELLO_SOURCES),hello)
lib: $(ARCHIVE) $(SHARED) $(HEADERS)
gen: $(GEN) $(HEADERS) $(if $(wildcard bind/entry/*.c),$(ENTRY)) \
  $(shell $(PKG_CONFIG) --exists libdw && echo $(DWARF))
cli: $(ALBEDO) $(OBJ_PARSER) scripts
scripts: $(OBJ)/scripts.copied
sandbox: $(SANDBOX)
hello: $(HELLO)

demo: all
	$(ALBEDO) test samples/scenes

clean:
	rm -rf $(BUILD)

# ---- Rules ----

# NAME.value changes when the variable NAME does: a new flag or a deleted source then rebuilds.
.PRECIOUS: $(OBJ)/%.value
$(OBJ)/%.value: FORCE
	@mkdir -p $(@D); value=$(call quote,$(strip $($*))); \
	  [ -f $@ ] && [ "$$value" = "$$(cat $@)" ] || printf '%s\n' "$$value" >$@

$(OBJ)/%.o: %.c $(OBJ)/COMPILE.value
	$(call step,CC) $(COMPILE) $(OWN_INCLUDES) -MMD -MP -c $< -o $@

$(OBJ)/reflect/gen/%.o: private OWN_INCLUDES = $(CLANG_INCLUDES)
$(OBJ)/samples/sandbox/%.o: private OWN_INCLUDES = $(ODE_INCLUDES)

PAGE_FILES := $(sort $(wildcard $(addprefix reflect/inspect/page/,index.html page.css *.js)))
$(GENERATED)/inspect/files.c: reflect/inspect/embed $(PAGE_FILES) $(OBJ)/PAGE_FILES.value
	$(call step,EMBED) sh $< reflect/inspect/page >$@
$(OBJ)/inspect_files.o: $(GENERATED)/inspect/files.c $(OBJ)/COMPILE.value
	$(call step,CC) $(COMPILE) -MMD -MP -c $< -o $@

LIB_INPUTS := $(call objects,$(LIB_SOURCES)) $(OBJ)/inspect_files.o $(OBJ)/LIB_SOURCES.value

# Sources in different folders share names, so `q` appends where `r` could replace.
$(ARCHIVE): $(LIB_INPUTS)
	$(call step,AR) rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

# Lua's symbols stay undefined: they are the host's. Loading libgcc_s for native reload's backtraces
# would add a tenth to the time of every first `require`.
$(SHARED): $(LIB_INPUTS)
	$(call step,LINK) $(LINK) -shared -static-libgcc $(LIB_LIBS) \
	  $(if $(filter $@,$(VERSIONED)),-Xlinker -soname=$(SONAME) \
	  && ln -sf $(@F) $(@D)/$(SONAME) && ln -sf $(SONAME) $(@D)/libalbedo.so)

# A cross build runs a generator that was built for this machine. That learns the target from CC.
ifdef HOST_GENERATOR
$(GEN): $(HOST_GENERATOR)
	$(call step,COPY) cp $< $@
else
$(GEN): $(call objects,$(GEN_SOURCES)) $(OBJ)/GEN_SOURCES.value
	$(call step,LINK) $(LINK) -L$(LLVM_PREFIX)/lib -Wl,-rpath,$(LLVM_PREFIX)/lib -lclang -lm -ldl \
	  $(call libs,$(LUA_PKG))
endif

$(DWARF): $(call objects,$(DWARF_SOURCES)) $(OBJ)/DWARF_SOURCES.value
	$(call step,LINK) $(LINK) $(call libs,libdw) -ldl

$(ALBEDO): $(call objects,$(CLI_SOURCES)) $(OBJ)/CLI_SOURCES.value $(LIB_INPUTS)
	$(call step,LINK) $(LINK) -rdynamic $(HOST_LIBS)

$(OBJ_PARSER): $(call objects,$(call sources,obj_parser))
	$(call step,LINK) $(LINK) -shared

$(BUILD)/include/%.h: include/%.h
	$(call step,COPY) cp $< $@

$(ENTRY): bind/entry/module_entry.c
	$(call step,COPY) cp $< $@

$(OBJ)/scripts.copied: $(SCRIPTS) $(OBJ)/SCRIPTS.value
	@rm -rf $(BUILD)/share/albedo/lua && mkdir -p $(BUILD)/share/albedo/lua
	$(call step,COPY) $(if $(SCRIPTS),cp -R scripts/. $(BUILD)/share/albedo/lua &&) touch $@

BUILD_MODULE := CC=$(call quote,$(CC)) $(GEN) build
MODULE_TOOLS := $(GEN) $(ENTRY) $(HEADERS) $(OBJ)/COMPILE.value

$(SANDBOX): $(SANDBOX_SOURCES) $(SANDBOX_HEADERS) $(OBJ)/SANDBOX_SOURCES.value $(MODULE_TOOLS) \
    | $(ALBEDO)
	$(call step,BUILD) $(BUILD_MODULE) sandbox samples/sandbox/sandbox.h \
	  $(SANDBOX_SOURCES) --pkg ode --pkg qhull_r -o $(GENERATED)/sandbox \
	  -- -std=c11 -I. -DALB_NO_INSTALL_PATH $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS) \
	  $(RELATIVE_PATHS) $(LDFLAGS) -lm && cp -f $(GENERATED)/sandbox/sandbox.so $@
	@cp -f $(GENERATED)/sandbox/sandbox.d.lua $(BUILD)/share/albedo

# $(call bindings,NAME,FOLDER,USERS): generates the module NAME from the headers in FOLDER, and
# lets the sources USERS include "NAME_reflect.h". Link them with $(call bound,NAME,FOLDER).
bound = $(call objects,$(sort $(wildcard $2/*.c))) $(GENERATED)/$2/$1_reflect.o
define bindings
$(GENERATED)/$2/$1_reflect.c: $(wildcard $2/*.h) $(GEN) $(HEADERS)
	$$(call step,GEN) $(GEN) gen $1 $(sort $(wildcard $2/*.h)) -o $$(@D) -- -I. && touch $$@
$(GENERATED)/$2/$1_reflect.o: $(GENERATED)/$2/$1_reflect.c $(OBJ)/COMPILE.value
	$$(call step,CC) $$(COMPILE) -I$2 -c $$< -o $$@
$(call objects,$3) $(addprefix tidy/,$3): $(GENERATED)/$2/$1_reflect.c
$(call objects,$3) $(addprefix tidy/,$3): private OWN_INCLUDES += -I$2 -isystem $(GENERATED)/$2
endef

$(eval $(call bindings,hello,samples/hello,$(HELLO_SOURCES)))
$(HELLO): $(call bound,hello,samples/hello) $(ARCHIVE)
	$(call step,LINK) $(LINK) $(HOST_LIBS)

include samples/arena/arena.mk packaging/install.mk tests/tests.mk $(call find,tests/bench,*.mk) .ci/lint.mk
-include $(call find,$(OBJ),*.d)
