GAME_MODEL := $(addprefix tests/bench/game/,game.h game.c)

bench-needs/game: $(addprefix $(BENCH)/,game.so game_hand.so)

$(BENCH)/game.so: $(GAME_MODEL) $(MODULE_TOOLS) | $(ALBEDO)
	$(call step,BUILD) $(BUILD_MODULE) game $(GAME_MODEL) -o $(@D) -- $(SANITIZERS)

$(BENCH)/game_hand.so: tests/bench/game/hand.c $(GAME_MODEL) $(OBJ)/COMPILE.value
	$(call step,CC) $(BENCH_MODULE)
