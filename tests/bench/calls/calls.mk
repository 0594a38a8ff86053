CALLS_MODEL := $(addprefix tests/bench/calls/,calls.h calls.c)

bench-needs/calls: $(addprefix $(BENCH)/,calls.so calls_hand.so)

$(BENCH)/calls.so: $(CALLS_MODEL) $(MODULE_TOOLS) | $(ALBEDO)
	$(call step,BUILD) $(BUILD_MODULE) calls $(CALLS_MODEL) -o $(@D) -- $(SANITIZERS)

$(BENCH)/calls_hand.so: tests/bench/calls/hand.c $(CALLS_MODEL) $(OBJ)/COMPILE.value
	$(call step,CC) $(BENCH_MODULE)
