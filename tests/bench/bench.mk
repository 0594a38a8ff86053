# The benchmark. The Makefile includes every .mk file in this folder tree.
#   A suite is X_bench.lua. What it needs built are the prerequisites of bench-needs/X.
#   A peer is a module that binds model.h: peers/X.c, peers/X.lua, or a rule for $(BENCH)/X.so.

BENCH := $(BUILD)/bench
BENCH_SUITES ?= $(sort $(wildcard tests/bench/*_bench.lua))
BENCH_NAMES := $(patsubst %_bench.lua,%,$(notdir $(BENCH_SUITES)))
BENCH_MODEL := $(addprefix tests/bench/,model.h model.c host.h host.c)

BENCH_MODULE = $(COMPILE) -fvisibility=default -shared $(filter %.c,$^) -o $@
# $(call swig_module,SWIG_FLAGS,CC_FLAGS). The warnings are about Lua's keywords, string fields and
# system headers.
swig_module = swig -lua -w201,314,451 $1 -o $(@:.so=_wrap.c) $< && \
  $(CC) -fPIC -shared -w $(INCLUDES) $(CFLAGS) $(@:.so=_wrap.c) $(filter %.c,$^) -o $@ $2

.PHONY: bench bench-profile bench-programs $(BENCH_NAMES:%=bench-needs/%)
bench-programs: $(BUILD)/lib/albedo.so $(BENCH)/meter.so $(BENCH_NAMES:%=bench-needs/%)
bench-needs/binding: $(addprefix $(BENCH)/,Albedo.so floor.so hand.so swig.so)
bench-needs/allocation: $(addprefix $(BENCH)/,Albedo.so hand.so swig.so)
bench-needs/bulk: $(addprefix $(BENCH)/,Albedo.so floor.so)
bench-needs/cold bench-needs/scale: $(addprefix $(BENCH)/,Albedo.so hand.so)
bench-needs/objects bench-needs/scalars: $(BENCH)/Albedo.so

BENCH_PATHS := LUA_PATH_5_4='./?.lua;tests/bench/peers/?.lua;;' \
  LUA_CPATH_5_4='$(BENCH)/?.so;$(BUILD)/lib/?.so;;'

bench-profile: bench-programs
	@$(BENCH_PATHS) lua5.4 tests/bench/profile.lua $(or $(TOP),0) $(TASKS)

bench: bench-programs
	@export $(BENCH_PATHS); \
	lua5.4 tests/bench/header.lua $(call quote,$(CC)) $(call quote,$(CFLAGS)); status=$$?; \
	for suite in $(BENCH_NAMES); do lua5.4 tests/bench/$${suite}_bench.lua || status=1; done; \
	exit $$status

$(BENCH)/meter.so: tests/bench/meter.c $(OBJ)/COMPILE.value
	$(call step,CC) $(BENCH_MODULE)

$(BENCH)/%.so: tests/bench/peers/%.c $(BENCH_MODEL) $(OBJ)/COMPILE.value
	$(call step,CC) $(BENCH_MODULE)
