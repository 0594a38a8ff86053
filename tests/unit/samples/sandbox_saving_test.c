/* A world is saved in mid-flight, and another process carries it on. */
/* Fixtures: samples/sandbox samples/sandbox_bindings */
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include <albedo/serial.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox_support.h"

enum { STEPS = 150 };

extern const alb_module_desc sandbox_reflect;
static char *program;

static alb_registry *new_registry(void) {
  alb_registry *registry = alb_registry_create(NULL, NULL);
  alb_register(registry, &sandbox_reflect, NULL);
  return registry;
}

static void fill(World *world) {
  add_ground(world);
  add(world, tiled_floor(world, 4), (Vec3){1, 0.1, 0});
  const Shape shapes[] = {sphere(0.3), box((Vec3){0.4, 0.5, 0.6}), capsule(0.2, 0.9),
                          cylinder(0.3, 0.4),
                          box_hull(world, (Vec3){0.3, 0.4, 0.5}, (Vec3){0.2, 0, 0})};
  uint64_t seed = 7;
  for (size_t i = 0; i < 10; i++) {
    Body *body =
        add(world, shapes[i % COUNT(shapes)], (Vec3){random_unit(&seed), 0.8 + 0.5 * (double)i, 0});
    body->rot = random_rotation(&seed);
  }
  for (size_t i = 0; i < 3; i++) {
    const Body *body = world->bodies[2 * i + 2];
    assert_non_null(
        world_add_joint(world, i, body, world->bodies[2 * i + 3], body->pos, (Vec3){1, 2, 3}));
  }
}

/* It also grows and frees the loaded world with the sandbox's own realloc and free. */
static uint64_t carry_on(World *world) {
  add(world, box_hull(world, (Vec3){1, 1, 1}, (Vec3){0, 0, 0}), (Vec3){0, 8, 0});
  world_remove(world, world->bodies[9]);
  run(world, STEPS);
  return world_hash(world);
}

static int resume(const char *path, const char *hash) {
  alb_registry *registry = new_registry();
  World *world = world_new();
  alb_error error = {0};
  bool same =
      !alb_load(registry, path, alb_find_type(registry, "World", NULL), world, NULL, &error) &&
      carry_on(world) == strtoull(hash, NULL, 10);
  if (!same) (void)fprintf(stderr, "%s went another way. %s\n", path, error.message);
  world_free(world);
  alb_registry_destroy(registry);
  return !same;
}

static int resume_elsewhere(char *path, uint64_t hash) {
  char text[32];
  int status = -1;
  (void)snprintf(text, sizeof text, "%" PRIu64, hash);
  pid_t child = fork();
  /* In a cross build, the program starts only through its emulator. */
  if (!child)
    _exit(execl("/bin/sh", "sh", "-c", "exec $EMULATOR \"$@\"", "sh", program, path, text,
                (char *)NULL));
  waitpid(child, &status, 0);
  return status;
}

static void a_new_process_reaches_the_same_hash(void **state) {
  World *world = *state;
  alb_registry *registry = new_registry();
  const char *scratch = getenv("ALBEDO_SCRATCH");
  char paths[2][1024];
  fill(world);
  run(world, STEPS);
  assert_true(world->contact_count > 0 && world->bodies[11]->vel.y < -1);
  for (alb_format format = ALB_FORMAT_BINARY; format <= ALB_FORMAT_JSON; format++) {
    (void)snprintf(paths[format], sizeof *paths, "%s/world-%d-%u", scratch ? scratch : "/tmp",
                   getpid(), format);
    assert_int_equal(alb_save(registry, paths[format], alb_find_type(registry, "World", NULL),
                              world, &(alb_serial_options){.format = format}, NULL),
                     ALB_OK);
  }
  uint64_t hash = carry_on(world);
  for (size_t i = 0; i < COUNT(paths); i++) assert_int_equal(resume_elsewhere(paths[i], hash), 0);
  alb_registry_destroy(registry);
}

int main(int argc, char **argv) {
  program = argv[0];
  if (argc == 3) return resume(argv[1], argv[2]);
  const struct CMUnitTest tests[] = {world_test(a_new_process_reaches_the_same_hash)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
