/* Shared by the C tests of images. */
#ifndef IMAGE_SUPPORT_H
#define IMAGE_SUPPORT_H

#include <albedo/image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "level.h"
#include "level_reflect.h"
#include "reflect/os/file.h"
#include "tests/unit/support/harness.h"

#define FIXTURE "tests/fixtures/image/level/format1/level.image"
#define VERIFYING (&(alb_serial_options){.flags = ALB_IMAGE_VERIFY})

static char path[ALB_PATH_ROOM];

/* The scratch file lies beside the test's program. */
static inline void name_path(const char *program) {
  (void)snprintf(path, sizeof path, "%s.image", program);
}

static inline void use_ledger(void) {
  level_allocator = ledger_allocate;
  level_context = &the.memory;
}

static inline void *make(const char *type) { return alb_create(the.registry, type, NULL, NULL); }
static inline void *make_guard(void) { return make("Guard"); }
static inline void release(void *object) { alb_release(the.registry, NULL, object); }

static inline Level *new_level(int seed, int dirt) {
  Level *level = make("Level");
  level_fill(level, seed, dirt, make_guard);
  return level;
}

static inline alb_status save(const char *type, const void *object) {
  return alb_save_image(the.registry, path, type_named(type), object, NULL, &the.error);
}

static inline void bake(int seed, int dirt) {
  Level *level = new_level(seed, dirt);
  assert_ok(save("Level", level));
  release(level);
}

static inline void *try_map(const alb_serial_options *options) {
  return alb_map_image(the.registry, path, NULL, options, &the.error);
}

static inline void *map(const alb_serial_options *options) {
  void *root = try_map(options);
  assert_ok(root ? ALB_OK : the.error.status);
  return root;
}

static inline alb_text read_file(const char *from) {
  static alb_memory memory;
  memory = alb_memory_from(NULL, NULL);
  alb_text text = {.memory = &memory};
  assert_ok(alb_slurp_file(from, &text, &the.error));
  return text;
}

#endif
