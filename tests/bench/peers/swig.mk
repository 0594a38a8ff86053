$(BENCH)/swig.so: tests/bench/peers/swig.i $(BENCH_MODEL)
	$(call step,SWIG) $(call swig_module)
