# The test targets. The Makefile includes this file.

ONLY ?= $(wildcard tests/unit/*_test.c) $(call find,tests/spec,*_spec.lua)
UNIT_NAMES := $(patsubst tests/unit/%_test.c,%,$(wildcard tests/unit/*_test.c))
UNIT_SUPPORT := $(call objects,$(wildcard tests/unit/support/*.c))
CMOCKA_INCLUDES := $(call system_includes,cmocka)

.PHONY: test check test-programs sanitized-test-programs

test:
	@$(MAKE) $(parallel) test-programs sanitized-test-programs
	@JOBS=$(JOBS) tests/run $(BUILD)/sanitize $(BUILD) -- $(ONLY)

check:
	@$(MAKE) $(parallel) test-programs
	@JOBS=$(JOBS) tests/run $(BUILD) -- $(ONLY)

# tests/run and the specs learn from SANITIZERS.value how the build was made.
test-programs: $(patsubst %.c,$(BUILD)/%,$(filter %.c,$(ONLY))) $(if $(filter %.lua,$(ONLY)),all) \
  $(OBJ)/SANITIZERS.value

sanitized-test-programs:
	@$(MAKE) SANITIZE=1 BUILD=$(BUILD)/sanitize test-programs

$(OBJ)/tests/unit/%.o: private OWN_INCLUDES += $(CMOCKA_INCLUDES) $(ODE_INCLUDES)

UNIT_PROGRAMS := $(UNIT_NAMES:%=$(BUILD)/tests/unit/%_test)
$(UNIT_PROGRAMS): $(BUILD)/%: $(OBJ)/%.o $(UNIT_SUPPORT) $(ARCHIVE)
	$(call step,LINK) $(LINK) $(call libs,cmocka $(OWN_PACKAGES)) $(HOST_LIBS)

SANDBOX_TESTS := $(filter $(BUILD)/tests/unit/sandbox%,$(UNIT_PROGRAMS))
$(SANDBOX_TESTS): $(call objects,$(SANDBOX_SOURCES))
$(SANDBOX_TESTS): private OWN_PACKAGES = ode qhull_r

# The versions of two libraries that the reload tests load. A name's parts are its macros.
VERSIONS := $(BUILD)/tests/versions
VERSION_NAMES := ONE ONE-TUNED TWO ONE-NARROW ONE-SHARED ONE-BARE ONE-UNRESOLVED ONE-STRICT \
  ONE-TAXED ONE-TAXED-DECLARED yard-ONE yard-TWO
$(VERSIONS)/%.so: $(wildcard tests/fixtures/versions/*) $(GEN) $(HEADERS) $(OBJ)/COMPILE.value
	$(call step,BUILD) name=$(if $(filter yard-%,$*),yard,game) && \
	  macros='$(addprefix -D,$(subst -, ,$(*:yard-%=%)))' && \
	  $(GEN) gen $$name tests/fixtures/versions/$$name.h -o $(@D)/$* -- $$macros && \
	  $(COMPILE) $$macros -shared tests/fixtures/versions/$$name.c $(@D)/$*/$${name}_reflect.c \
	  -o $@
$(filter $(BUILD)/tests/unit/reload%,$(UNIT_PROGRAMS)): $(VERSION_NAMES:%=$(VERSIONS)/%.so)

MODS_TESTS := $(filter mods_%,$(UNIT_NAMES))
DUNGEON_OBJECTS := $(call objects,$(wildcard tests/fixtures/dungeon/*.c))
$(eval $(call bindings,dungeon,tests/fixtures/dungeon, \
  $(MODS_TESTS:%=$(OBJ)/tests/unit/%_test.o) $(DUNGEON_OBJECTS)))
$(DUNGEON_OBJECTS): private OWN_INCLUDES += $(CMOCKA_INCLUDES)
$(MODS_TESTS:%=$(BUILD)/tests/unit/%_test): $(call bound,dungeon,tests/fixtures/dungeon)

# The arena without its main, and the whole library, since the gameplay calls into both.
$(BUILD)/tests/unit/arena_test: $(filter-out %/main.o,$(ARENA_OBJECTS)) $(ARENA_SANDBOX) \
  $(LIB_INPUTS) | $(ARENA_GAME)
$(BUILD)/tests/unit/arena_test: private OWN_PACKAGES = ode qhull_r
$(BUILD)/tests/unit/arena_test: private LINK += -rdynamic

# X_test.c gets the sources and the bindings of tests/fixtures/X.
define fixture
$(call bindings,$1,tests/fixtures/$1,$(OBJ)/tests/unit/$1_test.o)
$(BUILD)/tests/unit/$1_test: $(call bound,$1,tests/fixtures/$1)
endef
$(foreach name,$(UNIT_NAMES),$(if $(wildcard tests/fixtures/$(name)/*.h), \
  $(eval $(call fixture,$(name)))))

$(filter $(BUILD)/tests/unit/inspect_%_test,$(UNIT_PROGRAMS)): $(call bound,inspect,tests/fixtures/inspect)

# The other C tests of saving share the fixture of saving_test.c.
SAVING_INCLUDES := -Itests/fixtures/saving -isystem $(GENERATED)/tests/fixtures/saving
MORE_SAVING := $(patsubst %,tests/unit/saving_%_test,files lists records)
$(MORE_SAVING:%=$(OBJ)/%.o): $(GENERATED)/tests/fixtures/saving/saving_reflect.c
$(MORE_SAVING:%=$(OBJ)/%.o): private OWN_INCLUDES += $(SAVING_INCLUDES)
$(MORE_SAVING:%=$(BUILD)/%): $(call bound,saving,tests/fixtures/saving)

# The sandbox's descriptor, for C programs that save its worlds.
SAVED_SANDBOX := $(GENERATED)/tests/sandbox/sandbox_reflect
$(SAVED_SANDBOX).c: $(SANDBOX_HEADERS) $(GEN) $(HEADERS)
	$(call step,GEN) $(GEN) gen sandbox samples/sandbox/sandbox.h -o $(@D) && touch $@
$(SAVED_SANDBOX).o: $(SAVED_SANDBOX).c $(OBJ)/COMPILE.value
	$(call step,CC) $(COMPILE) -Isamples/sandbox -c $< -o $@
$(BUILD)/tests/unit/sandbox_saving_test: $(SAVED_SANDBOX).o

include tests/fuzz/fuzz.mk
