# The sample game. The Makefile includes this file. `make arena-game` makes only the gameplay
# library, which a running `arena --inspect` then reloads.

ARENA := $(BUILD)/bin/arena
ARENA_GAME := $(BUILD)/lib/arena/game.so
ARENA_REPLAY := $(BUILD)/lib/arena/replay.lua
ARENA_OBJECTS := $(call objects,$(sort $(wildcard samples/arena/*.c samples/arena/posix/*.c)))
ARENA_GAME_FILES := $(sort $(wildcard samples/arena/game/*.[ch]))
ARENA_INCLUDES := -Isamples/arena -Isamples/sandbox -isystem $(GENERATED)/arena
SANDBOX_DESCRIPTOR := $(GENERATED)/arena/sandbox_reflect.c

.PHONY: arena arena-game
all: arena
arena: $(ARENA) $(ARENA_GAME) $(ARENA_REPLAY) cli
arena-game: $(ARENA_GAME)

# The library leaves the sandbox's functions and engine.h's to the executable: hence -z undefs.
$(ARENA_GAME): $(ARENA_GAME_FILES) $(OBJ)/ARENA_GAME_FILES.value samples/arena/engine.h \
    $(SANDBOX_HEADERS) $(MODULE_TOOLS) | $(ALBEDO)
	$(call step,BUILD) $(BUILD_MODULE) game samples/arena/game/game.h \
	  $(filter %.c,$(ARENA_GAME_FILES)) -o $(@D) -- -Isamples/arena -Isamples/sandbox -Wl,-z,undefs \
	  -std=c11 -DALB_NO_INSTALL_PATH $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS) \
	  $(RELATIVE_PATHS) $(LDFLAGS)

$(ARENA_REPLAY): samples/arena/replay.lua
	$(call step,COPY) cp $< $@

# The executable holds the sandbox, and exports it.
ARENA_SANDBOX := $(patsubst %.c,$(OBJ)/arena/%.o,$(SANDBOX_SOURCES) $(SANDBOX_DESCRIPTOR))
$(ARENA_SANDBOX): $(OBJ)/arena/%.o: %.c $(OBJ)/COMPILE.value
	$(call step,CC) $(COMPILE) -fvisibility=default -fPIE $(ODE_INCLUDES) -Isamples/sandbox -MMD -MP \
	  -c $< -o $@

$(SANDBOX_DESCRIPTOR): $(SANDBOX_HEADERS) $(GEN) $(HEADERS)
	$(call step,GEN) $(GEN) gen sandbox samples/sandbox/sandbox.h -o $(@D) && touch $@

$(ARENA_OBJECTS): $(SANDBOX_DESCRIPTOR)
$(ARENA_OBJECTS): private OWN_INCLUDES = $(ARENA_INCLUDES)
$(ARENA): $(ARENA_OBJECTS) $(ARENA_SANDBOX) $(LIB_INPUTS)
	$(call step,LINK) $(LINK) -rdynamic $(call libs,ode qhull_r) $(HOST_LIBS)
