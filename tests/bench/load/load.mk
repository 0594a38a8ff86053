# What load_bench.lua needs: SDL2 as bound by Albedo and by SWIG, and a host that makes Lua states.
bench-needs/load: $(addprefix $(BENCH)/,sdl_albedo.so sdl_swig.so states.so)

$(BENCH)/sdl_albedo.so: $(MODULE_TOOLS) | $(ALBEDO)
	$(call step,BUILD) $(BUILD_MODULE) sdl_albedo SDL.h --pkg sdl2 -o $(@D)

$(BENCH)/sdl_swig.so: tests/bench/load/sdl_swig.i
	$(call step,SWIG) $(call swig_module,-includeall -ignoremissing $(shell $(PKG_CONFIG) --cflags sdl2), \
	  $(call system_includes,sdl2) $(call libs,sdl2))

# It links with the very file that `require "albedo"` loads, and so shares its registry.
$(BENCH)/states.so: tests/bench/load/states.c $(OBJ)/COMPILE.value | $(BUILD)/lib/albedo.so
	$(call step,CC) $(BENCH_MODULE) -L$(BUILD)/lib -l:albedo.so -Wl,-rpath,'$$ORIGIN/../lib'
