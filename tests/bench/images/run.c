/* run PATH POINTERS BYTES: prints the least CPU seconds that it took to open a level of that many
   pointers and bytes of vertices: by loading the binary format, by mapping, and with verifying. */
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include <albedo/image.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "terrain.h"

extern const alb_module_desc terrain_reflect;

typedef void *opener(alb_registry *, const char *, const alb_type *, const alb_serial_options *,
                     alb_error *);

static alb_registry *registry;
static const alb_type *type;
static alb_error error;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double measure(opener *open, const char *path, unsigned flags, int rounds) {
  double least = 1e9;
  while (rounds--) {
    double start = now();
    Level *level = open(registry, path, type, &(alb_serial_options){.flags = flags}, &error);
    double taken = now() - start;
    if (!level || level->meshes[0].neighbour->vertices[0].u != 1) exit(puts(error.message));
    if (taken < least) least = taken;
    alb_release(registry, NULL, level);
  }
  return least;
}

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  const char *path = argv[1];
  size_t count = strtoul(argv[2], NULL, 10) / 2;
  if (count < 2) return 2;
  size_t each = strtoul(argv[3], NULL, 10) / sizeof(Vertex) / count;
  registry = alb_registry_create(NULL, NULL);
  alb_register(registry, &terrain_reflect, &error);
  type = alb_find_type(registry, "Level", &error);
  Level level = {calloc(count, sizeof(Mesh)), (uint32_t)count};
  for (size_t i = 0; i < count; i++) {
    Mesh *mesh = &level.meshes[i];
    *mesh = (Mesh){calloc(each, sizeof(Vertex)), &level.meshes[(i + 1) % count], (uint32_t)each};
    for (size_t k = 0; k < each; k++) mesh->vertices[k] = (Vertex){{(float)k}, {0, 1}, (float)i, 0};
  }
  if (alb_save(registry, path, type, &level, NULL, &error)) exit(puts(error.message));
  double load = measure(alb_load_new, path, 0, 3);
  if (alb_save_image(registry, path, type, &level, NULL, &error)) exit(puts(error.message));
  double map = measure(alb_map_image, path, 0, 10);
  printf("%g %g %g\n", load, map, measure(alb_map_image, path, ALB_IMAGE_VERIFY, 3));
  alb_release(registry, type, &level);
  alb_registry_destroy(registry);
  return remove(path);
}
