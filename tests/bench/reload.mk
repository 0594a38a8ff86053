bench-needs/reload: gen cli $(BENCH)/reload_host

$(BENCH)/reload_host: $(OBJ)/tests/bench/reload_host.o $(ARCHIVE)
	$(call step,LINK) $(LINK) $(HOST_LIBS)
