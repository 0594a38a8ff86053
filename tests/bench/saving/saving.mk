# What saving_bench.lua needs: a program that saves and loads bodies.
bench-needs/saving: $(BENCH)/saving/run

$(BENCH)/saving/bodies_reflect.c: tests/bench/saving/bodies.h $(SANDBOX_HEADERS) $(GEN) $(HEADERS)
	$(call step,GEN) $(GEN) gen bodies $< samples/sandbox/sandbox.h -o $(@D) -- -I. && touch $@

$(BENCH)/saving/run: tests/bench/saving/run.c $(BENCH)/saving/bodies_reflect.c \
    $(call objects,$(SANDBOX_SOURCES)) $(ARCHIVE)
	$(call step,LINK) $(COMPILE) -Itests/bench/saving -Isamples/sandbox $^ -o $@ \
	  $(call libs,ode qhull_r) $(HOST_LIBS)
