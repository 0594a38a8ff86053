# What images_bench.lua needs: a program that opens a level in both ways.
bench-needs/images: $(BENCH)/images/run

$(BENCH)/images/terrain_reflect.c: tests/bench/images/terrain.h $(GEN) $(HEADERS)
	$(call step,GEN) $(GEN) gen terrain $< -o $(@D) && touch $@

$(BENCH)/images/run: tests/bench/images/run.c $(BENCH)/images/terrain_reflect.c $(ARCHIVE)
	$(call step,LINK) $(COMPILE) -Itests/bench/images $^ -o $@ $(LIB_LIBS)
