bench-needs/jail: $(BENCH)/jail.so

$(BENCH)/jail.so: tests/bench/jail.c $(ARCHIVE)
	$(call step,CC) $(BENCH_MODULE) $(ARCHIVE) $(LIB_LIBS)
