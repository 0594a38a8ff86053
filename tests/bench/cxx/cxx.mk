CLASSES := $(addprefix tests/bench/cxx/,classes.hpp classes.cpp)

bench-needs/cxx: $(addprefix $(BENCH)/,game.so classes.so classes_std.so)
bench-needs/bullet: gen cli

$(BENCH)/classes_std.so: CLASSES_FLAGS := -DSTANDARD_TYPES
$(BENCH)/classes.so $(BENCH)/classes_std.so: $(CLASSES) $(MODULE_TOOLS) | $(ALBEDO)
	$(call step,BUILD) $(BUILD_MODULE) $(basename $(@F)) $(CLASSES) -o $(@D) -- $(SANITIZERS) \
	  $(CLASSES_FLAGS)
