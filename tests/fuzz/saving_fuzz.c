/* Feeds the readers of both formats. Binary input gets a right size and checksum first, so that it
   reaches all that lies behind them. Beyond the sanitizers' checks: a refusal changes nothing, and
   what saves loads again as the same. */
#include <albedo/serial.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/symbols.h"
#include "saving.h"
#include "saving_reflect.h"

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

static alb_registry *registry;
static const alb_type *hoard_type;
static alb_error error;

static void require(bool condition, const char *what) {
  if (condition) return;
  (void)fprintf(stderr, "%s (%s)\n", what, error.message);
  abort();
}

static void *make(const char *type) { return alb_create(registry, type, NULL, NULL); }

static void ignore(void *context, const char *message) { (void)context, (void)message; }

/* Not all that loads can be saved: a length may be left over from arrays that are all null. */
static void check_round_trip(const void *object, alb_format format) {
  alb_bytes first, second;
  alb_serial_options options = {.format = format};
  if (alb_encode(registry, NULL, object, &options, &first, &error)) return;
  void *again = alb_decode_new(registry, first.data, first.size, NULL, NULL, &error);
  require(again && !alb_encode(registry, NULL, again, &options, &second, &error),
          "it saved, but did not load");
  require(first.size == second.size && memcmp(first.data, second.data, first.size) == 0,
          "it came back changed");
  alb_release(registry, NULL, again);
  alb_bytes_free(registry, &first);
  alb_bytes_free(registry, &second);
}

static void load_into_hoard(const char *data, size_t size, unsigned flags) {
  Hoard *target = make("Hoard"), *before = make("Hoard");
  hoard_fill(target, size % 8, make);
  hoard_fill(before, size % 8, make);
  if (alb_decode(registry, data, size, hoard_type, target,
                 &(alb_serial_options){.flags = flags, .warn = ignore}, &error))
    require(!hoard_difference(before, target), "a refusal changed the target");
  else
    check_round_trip(target, flags ? ALB_FORMAT_BINARY : ALB_FORMAT_JSON);
  alb_release(registry, NULL, target);
  alb_release(registry, NULL, before);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
  registry = alb_registry_create(NULL, NULL);
  require(!alb_register(registry, &saving_reflect, &error), "cannot register");
  hoard_type = alb_find_type(registry, "Hoard", NULL);
  char *data = memcpy(malloc(size + !size), input, size);
  if (size >= 32 && input[0] == 0x89) {
    memcpy(data + 16, &(uint64_t){size}, 8);
    memcpy(data + size - 8, &(uint64_t){alb_hash(data, size - 8)}, 8);
  }
  alb_bytes json;
  alb_dump(registry, data, size, NULL, &json, NULL);
  alb_bytes_free(registry, &json);
  alb_release(registry, NULL, alb_decode_new(registry, data, size, NULL, NULL, NULL));
  load_into_hoard(data, size, 0);
  load_into_hoard(data, size, ALB_SERIAL_MERGE);
  require(!dragon_count(), "a finalizer was missed, or ran twice");
  free(data);
  alb_registry_destroy(registry);
  return 0;
}
