bench-needs/mods: $(BUILD)/bench/mods/host

$(BUILD)/bench/mods/large_reflect.o: tests/bench/mods/header.lua $(GEN) $(HEADERS)
	$(call step,GEN) lua5.4 $< >$(@D)/large.h && $(GEN) gen large $(@D)/large.h -o $(@D) && \
	  $(COMPILE) -O0 -c $(@D)/large_reflect.c -o $@

$(BUILD)/bench/mods/host: $(call objects,tests/bench/mods/host.c) \
  $(BUILD)/bench/mods/large_reflect.o $(ARCHIVE)
	$(call step,LINK) $(LINK) $(HOST_LIBS)
