# `make fuzz`: libFuzzer on the readers of saved data. Its corpus and findings stay in $(FUZZ).

FUZZ := $(BUILD)/fuzz
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 60
FUZZ_FLAGS := -std=c11 -O2 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_SOURCES := tests/fuzz/saving_fuzz.c $(GENERATED)/tests/fixtures/serial/saving/saving_reflect.c \
  $(filter-out reflect/inspect/% reflect/reload/% bind/%,$(LIB_SOURCES)) \
  $(wildcard tests/fixtures/serial/saving/*.c)
SAVING_INCLUDES := -Itests/fixtures/serial/saving -isystem $(GENERATED)/tests/fixtures/serial/saving

tidy/tests/fuzz/saving_fuzz.c: $(GENERATED)/tests/fixtures/serial/saving/saving_reflect.c
tidy/tests/fuzz/saving_fuzz.c: private OWN_INCLUDES = $(SAVING_INCLUDES)

.PHONY: fuzz
fuzz: $(FUZZ)/saving_fuzz
	@mkdir -p $(FUZZ)/corpus
	ASAN_OPTIONS=malloc_context_size=2:quarantine_size_mb=16 \
	  $< -max_total_time=$(FUZZ_SECONDS) -max_len=20000 -timeout=10 -malloc_limit_mb=64 \
	  -dict=tests/fuzz/saving.dict -artifact_prefix=$(FUZZ)/ $(FUZZ)/corpus \
	  tests/fuzz/seeds tests/fixtures/serial/saving/format1

# Only the readers' own branches guide it: counting others' would take most of the time.
$(FUZZ)/obj/reflect/serial/%.o: private FUZZ_GUIDE := -fsanitize=fuzzer-no-link
$(FUZZ)/obj/reflect/json/%.o: private FUZZ_GUIDE := -fsanitize=fuzzer-no-link
$(patsubst %,$(FUZZ)/obj/reflect/serial/%.o,format/form format/uses format/batch job): \
  private FUZZ_GUIDE :=

$(FUZZ)/obj/%.o: %.c | $(GENERATED)/tests/fixtures/serial/saving/saving_reflect.c
	$(call step,CC) $(FUZZ_CC) $(FUZZ_FLAGS) $(FUZZ_GUIDE) $(INCLUDES) $(SAVING_INCLUDES) \
	  -MMD -MP -c $< -o $@

$(FUZZ)/saving_fuzz: $(FUZZ_SOURCES:%.c=$(FUZZ)/obj/%.o)
	$(call step,LINK) $(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer $^ -o $@ $(LIB_LIBS)

-include $(call find,$(FUZZ)/obj,*.d)
