/* run KIND COUNT FORMAT: prints the bytes of the bodies; the least CPU seconds that a memcpy with a
   checksum, a save and a load of them took; and the most bytes that those two had allocated. */
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define XXH_INLINE_ALL
#include <albedo/serial.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <xxhash.h>

#include "bodies.h"

extern const alb_module_desc bodies_reflect;

static size_t in_use, peak;
static volatile uint64_t sink;

static void *count_allocation(void *context, void *block, size_t old_size, size_t size) {
  (void)context;
  in_use += size - old_size;
  if (in_use > peak) peak = in_use;
  if (size) return realloc(block, size);
  free(block);
  return NULL;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void keep_least(double *least, double start) {
  double taken = now() - start;
  if (taken < *least) *least = taken;
}

static void *new_flat_bodies(size_t count) {
  FlatBody *all = calloc(count, sizeof *all);
  for (size_t i = 0; i < count; i++) {
    float x = (float)i / 7;
    all[i] = (FlatBody){(uint32_t)i, {x, 1, 2}, {3, x, 4}, {5, 6, x}, {0, 0, 0, 1}, x + 1, i % 3};
  }
  return all;
}

/* Shapes come in no order that a processor could learn. */
static void *new_bodies(size_t count) {
  Body *all = calloc(count, sizeof *all);
  for (size_t i = 0; i < count; i++) {
    const Shape shapes[] = {{.sphere = {0.5}},
                            {SHAPE_BOX, .box = {{1, 2, 3}}},
                            {SHAPE_CAPSULE, .capsule = {0.3, 2}},
                            {SHAPE_HULL, .hull = {.id = 1}}};
    body_init(&all[i]);
    all[i].id = i + 1;
    all[i].shape = shapes[XXH3_64bits(&i, sizeof i) % 4];
    all[i].pos = all[i].vel = (Vec3){(double)i / 7, 1, 2};
    (void)snprintf(all[i].name, sizeof all[i].name, "body %zu", i);
  }
  return all;
}

static void measure(const char *name, const void *root, const void *bodies, size_t size,
                    alb_format format) {
  alb_registry *registry = alb_registry_create(count_allocation, NULL);
  alb_error error = {0};
  alb_register(registry, &bodies_reflect, &error);
  const alb_type *type = alb_find_type(registry, name, &error);
  double copy = 1e9, save = 1e9, load = 1e9;
  size_t save_peak = 0, load_peak = 0;
  for (int round = 0; round < (format == ALB_FORMAT_JSON ? 2 : size < 1e8 ? 12 : 4); round++) {
    double start = now();
    void *block = malloc(size);
    sink = XXH3_64bits(memcpy(block, bodies, size), size);
    keep_least(&copy, start);
    free(block);
    alb_bytes bytes;
    peak = in_use = 0, start = now();
    alb_encode(registry, type, root, &(alb_serial_options){.format = format}, &bytes, &error);
    keep_least(&save, start);
    save_peak = peak, peak = in_use = 0, start = now();
    void *loaded =
        error.status ? NULL : alb_decode_new(registry, bytes.data, bytes.size, type, NULL, &error);
    keep_least(&load, start);
    load_peak = peak;
    if (!loaded) exit(puts(error.message));
    alb_release(registry, type, loaded);
    alb_bytes_free(registry, &bytes);
  }
  printf("%zu %g %g %g %zu %zu\n", size, copy, save, load, save_peak, load_peak);
  alb_registry_destroy(registry);
}

/* Freed memory stays with the process, so no page fault pads the memcpy's time. */
int main(int argc, char **argv) {
  if (argc != 4) return 2;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  size_t count = strtoul(argv[2], NULL, 10);
  bool is_flat = strcmp(argv[1], "FlatBodies") == 0;
  void *all = is_flat ? new_flat_bodies(count) : new_bodies(count);
  World world = {.bodies = (Body **)calloc(count, sizeof(Body *)), .body_count = count};
  for (size_t i = 0; !is_flat && i < count; i++) world.bodies[i] = (Body *)all + i;
  FlatBodies flat = {all, count};
  Bodies bodies = {all, count};
  measure(argv[1],
          is_flat                         ? (void *)&flat
          : strcmp(argv[1], "World") == 0 ? (void *)&world
                                          : &bodies,
          all, count * (is_flat ? sizeof(FlatBody) : sizeof(Body)),
          strcmp(argv[3], "json") == 0 ? ALB_FORMAT_JSON : ALB_FORMAT_BINARY);
  free((void *)world.bodies);
  free(all);
  return 0;
}
