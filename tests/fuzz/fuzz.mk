# `make fuzz`: libFuzzer on the readers of saved data. Its corpus and findings stay in $(FUZZ).

FUZZ := $(BUILD)/fuzz
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 60
FUZZ_FLAGS := -std=c11 -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_SOURCES := tests/fuzz/saving_fuzz.c $(GENERATED)/tests/fixtures/saving/saving_reflect.c \
  $(wildcard reflect/*.c reflect/serial/*.c tests/fixtures/saving/*.c)

.PHONY: fuzz
fuzz: $(FUZZ)/saving_fuzz
	@mkdir -p $(FUZZ)/corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=20000 -timeout=10 -malloc_limit_mb=64 \
	  -dict=tests/fuzz/saving.dict -artifact_prefix=$(FUZZ)/ $(FUZZ)/corpus \
	  tests/fuzz/seeds tests/fixtures/saving/format1

$(FUZZ)/obj/%.o: %.c | $(GENERATED)/tests/fixtures/saving/saving_reflect.c
	$(call step,CC) $(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link $(INCLUDES) $(SAVING_INCLUDES) \
	  -MMD -MP -c $< -o $@

$(FUZZ)/saving_fuzz: $(FUZZ_SOURCES:%.c=$(FUZZ)/obj/%.o)
	$(call step,LINK) $(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer $^ -o $@ $(LIB_LIBS)

-include $(call find,$(FUZZ)/obj,*.d)
