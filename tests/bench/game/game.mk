GAME_MODEL := $(addprefix tests/bench/game/,game.h game.c)

bench-needs/game: $(addprefix $(BENCH)/,game.so game_hand.so game_swig.so game_host.so)

$(BENCH)/game.so: $(GAME_MODEL) $(addprefix tests/bench/game/,contained.h contained.c) \
    $(MODULE_TOOLS) | $(ALBEDO)
	$(call step,BUILD) $(BUILD_MODULE) game $(filter tests/%,$^) -o $(@D) -- $(SANITIZERS)

$(BENCH)/game_hand.so: tests/bench/game/hand.c $(GAME_MODEL) $(OBJ)/COMPILE.value
	$(call step,CC) $(BENCH_MODULE)

$(BENCH)/game_swig.so: tests/bench/game/swig.i $(GAME_MODEL)
	$(call step,SWIG) $(call swig_module)

$(BENCH)/game_host.so: tests/bench/game/host.c $(OBJ)/COMPILE.value | $(BUILD)/lib/albedo.so
	$(call step,CC) $(BENCH_MODULE) -L$(BUILD)/lib -l:albedo.so -Wl,-rpath,'$$ORIGIN/../lib'

# LuaJIT's FFI needs the game alone.
bench-needs/game: $(BENCH)/libgame.so
$(BENCH)/libgame.so: $(GAME_MODEL) $(OBJ)/COMPILE.value
	$(call step,CC) $(BENCH_MODULE)
