/* Feeds the readers of both formats. Binary input gets a right size and checksum first, so that it
   reaches all that lies behind them. Beyond the sanitizers' checks: a refusal changes nothing, and
   what saves loads again as the same. */
#include <albedo/serial.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/object/side_blocks.h"
#include "reflect/registry/symbols.h"
#include "saving.h"
#include "saving_reflect.h"

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

enum { SEEDS = 8 };

static alb_registry *registry;
static Hoard *originals[SEEDS], *targets[SEEDS];
static int dragons;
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

static Hoard *new_hoard(size_t seed) {
  Hoard *hoard = make("Hoard");
  hoard_fill(hoard, seed, make);
  return hoard;
}

/* A target that refuses the data is as it was, so it serves again. */
static void load_into_hoard(const char *data, size_t size, size_t seed, unsigned flags) {
  if (alb_decode(registry, data, size, NULL, targets[seed],
                 &(alb_serial_options){.flags = flags, .warn = ignore}, &error)) {
    require(!hoard_difference(originals[seed], targets[seed]), "a refusal changed the target");
    return;
  }
  check_round_trip(targets[seed], seed % 2 ? ALB_FORMAT_BINARY : ALB_FORMAT_JSON);
  alb_release(registry, NULL, targets[seed]);
  targets[seed] = new_hoard(seed);
}

static void start(void) {
  registry = alb_registry_create(NULL, NULL);
  require(!alb_register(registry, &saving_reflect, &error), "cannot register");
  for (size_t seed = 0; seed < SEEDS; seed++)
    originals[seed] = new_hoard(seed), targets[seed] = new_hoard(seed);
  dragons = dragon_count();
}

/* The input's hash picks one reader and one target, so a finding happens again by itself. */
static void read_once(const char *data, size_t size) {
  uint64_t choice = alb_hash(data, size), way = choice / SEEDS % 8;
  alb_bytes json = {0};
  if (way < 2)
    load_into_hoard(data, size, choice % SEEDS, way ? ALB_SERIAL_MERGE : 0);
  else if (way == 2 && size && *data == '\x89')
    alb_dump(registry, data, size, NULL, &json, NULL);
  else
    alb_release(registry, NULL,
                alb_decode_new(registry, data, size,
                               way % 2 ? alb_created_type(registry, targets[0]) : NULL, NULL,
                               NULL));
  alb_bytes_free(registry, &json);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
  if (!registry) start();
  char *data = memcpy(malloc(size + !size), input, size);
  if (size >= 32 && input[0] == 0x89) {
    memcpy(data + 16, &(uint64_t){size}, 8);
    memcpy(data + size - 8, &(uint64_t){alb_hash(data, size - 8)}, 8);
  }
  read_once(data, size);
  require(dragon_count() == dragons, "a finalizer was missed, or ran twice");
  alb_forget_side_blocks(registry);
  free(data);
  return 0;
}
