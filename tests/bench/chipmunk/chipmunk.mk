bench-needs/chipmunk: $(addprefix $(BENCH)/,chipmunk.so chipmunk_hand.so)

$(BENCH)/chipmunk.so: samples/chipmunk/rules.lua $(MODULE_TOOLS) | $(ALBEDO)
	$(call step,BUILD) $(BUILD_MODULE) chipmunk chipmunk/chipmunk.h --rules $< -o $(@D) \
	  -- $(SANITIZERS) -lchipmunk -lm

$(BENCH)/chipmunk_hand.so: tests/bench/chipmunk/hand.c $(OBJ)/COMPILE.value
	$(call step,CC) $(BENCH_MODULE) -lchipmunk -lm
