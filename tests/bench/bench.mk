# The benchmark. The Makefile includes every .mk file in this folder tree.
#   A suite is X_bench.lua, and a group of cases is cases/X.lua.
#   A peer is peers/X.c, or peers/X.mk with a rule for $(BENCH)/X.so: the module X, binding model.h.

BENCH := $(BUILD)/bench
BENCH_SUITES ?= $(wildcard tests/bench/*_bench.lua)
BENCH_CASES ?= $(basename $(notdir $(wildcard tests/bench/cases/*.lua)))
BENCH_PEERS ?= $(basename $(notdir $(wildcard tests/bench/peers/*.c tests/bench/peers/*.mk)))
BENCH_MODEL := tests/bench/model.h tests/bench/model.c

.PHONY: bench bench-programs
bench-programs: $(BUILD)/lib/albedo.so $(BENCH_PEERS:%=$(BENCH)/%.so)

bench: bench-programs
	@export LUA_PATH_5_4='./?.lua;;' LUA_CPATH_5_4='$(BENCH)/?.so;$(BUILD)/lib/?.so;;' \
	  BENCH_PEERS='$(BENCH_PEERS)' BENCH_CASES='$(BENCH_CASES)'; \
	for suite in $(BENCH_SUITES); do lua5.4 $$suite || exit; done

$(BENCH)/%.so: tests/bench/peers/%.c $(BENCH_MODEL) $(OBJ)/COMPILE.value
	$(call step,CC) $(COMPILE) -fvisibility=default -shared $(filter %.c,$^) -o $@
