#include "host.h"

enum { POOL_SIZE = 1000000, WORLD_SIZE = 1000 };

static Body pool[POOL_SIZE];

Body *host_body(int index) { return &pool[(unsigned)index % POOL_SIZE]; }

Body *host_next(void) {
  static int last;
  last = (last + 1) % POOL_SIZE;
  return &pool[last];
}

Vec3 *host_next_vec3(void) { return &host_next()->vel; }

static size_t count_bodies(void *field, size_t size) {
  (void)field, (void)size;
  return WORLD_SIZE;
}

static void *get_body(void *field, size_t size, size_t index) {
  return *(char **)field + index * size;
}

const alb_container body_list = {.count = count_bodies, .get = get_body};

World *host_world(void) {
  static Body bodies[WORLD_SIZE];
  static World world = {bodies, WORLD_SIZE, bodies};
  return &world;
}

double host_repeat(Step step, int times) {
  double value = 0;
  for (int i = 0; i < times; i++) value = step(value);
  return value;
}

void host_visit(Visit visit, int times) {
  for (int i = 0; i < times; i++) visit(host_next());
}
