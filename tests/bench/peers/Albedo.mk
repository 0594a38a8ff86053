# Albedo, built as a user would build it. Its capital sets the module apart from "albedo" itself.
$(BENCH)/Albedo.so: $(BENCH_MODEL) tests/bench/shapes.h $(MODULE_TOOLS) | $(ALBEDO)
	$(call step,BUILD) $(BUILD_MODULE) Albedo $(filter tests/%,$^) -o $(@D) -- $(SANITIZERS)
