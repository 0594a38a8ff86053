# What pile_bench.lua needs: the sandbox with one more function, a loop of steps in C.
bench-needs/pile: cli $(BENCH)/pile/sandbox.so

$(BENCH)/pile/sandbox.so: $(SANDBOX_SOURCES) $(SANDBOX_HEADERS) $(wildcard tests/bench/pile/run.*) \
    $(MODULE_TOOLS) | $(ALBEDO)
	$(call step,BUILD) $(BUILD_MODULE) sandbox samples/sandbox/sandbox.h tests/bench/pile/run.h \
	  $(filter %.c,$(filter-out $(ENTRY),$^)) --pkg ode --pkg qhull_r -o $(@D) -- -std=c11 -I. -lm
