# `make fuzz-images`: libFuzzer on the reader of images. It shares the objects of fuzz.mk.

LEVEL := tests/fixtures/image/level
IMAGE_FUZZ_SOURCES := tests/fuzz/image_fuzz.c $(LEVEL)/level.c \
  $(GENERATED)/$(LEVEL)/level_reflect.c $(filter reflect/%,$(FUZZ_SOURCES))

.PHONY: fuzz-images
fuzz-images: $(FUZZ)/image_fuzz
	@mkdir -p $(FUZZ)/image_corpus
	ASAN_OPTIONS=malloc_context_size=2:quarantine_size_mb=16 \
	  $< -max_total_time=$(FUZZ_SECONDS) -max_len=8000 -timeout=10 -malloc_limit_mb=64 \
	  -artifact_prefix=$(FUZZ)/image- $(FUZZ)/image_corpus $(LEVEL)/format1

# The text of the layout is the same for nearly every input, so its branches would guide nothing.
$(FUZZ)/obj/reflect/image/%.o: private FUZZ_GUIDE := -fsanitize=fuzzer-no-link
$(FUZZ)/obj/reflect/image/layout.o: private FUZZ_GUIDE :=
$(FUZZ)/obj/$(GENERATED)/$(LEVEL)/level_reflect.o: private SAVING_INCLUDES := -I$(LEVEL)

$(FUZZ)/image_fuzz: $(IMAGE_FUZZ_SOURCES:%.c=$(FUZZ)/obj/%.o)
	$(call step,LINK) $(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer $^ -o $@ $(LIB_LIBS)
