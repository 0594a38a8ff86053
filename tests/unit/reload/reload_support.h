/* What the tests of native reload share: the versions of tests/fixtures/reload/versions, one of
   which is installed as a file and watched, and two Lua states with the globals `albedo` and `m`.
 */
#ifndef TESTS_UNIT_RELOAD_SUPPORT_H
#define TESTS_UNIT_RELOAD_SUPPORT_H

#include "tests/unit/support/script.h"

#include <albedo/reload.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[64], library[128], warnings[4096];
static alb_reloader *reloader;

/* The library's bytes; the caller frees them. */
static inline char *read_version(const char *name, size_t *size) {
  char path[4096] = "";
  assert_true(readlink("/proc/self/exe", path, sizeof path - 64) > 0);
  (void)snprintf(strrchr(path, '/'), 64, "/../../versions/%s.so", name);
  FILE *file = fopen(path, "rb");
  assert_non_null(file);
  assert_int_equal(fseek(file, 0, SEEK_END), 0);
  *size = (size_t)ftell(file);
  rewind(file);
  char *bytes = malloc(*size);
  assert_int_equal(fread(bytes, 1, *size, file), *size);
  assert_int_equal(fclose(file), 0);
  return bytes;
}

static inline void write_file(const char *path, const char *bytes, size_t size) {
  FILE *file = fopen(path, "wb");
  assert_non_null(file);
  assert_int_equal(fwrite(bytes, 1, size, file), size);
  assert_int_equal(fclose(file), 0);
}

/* By rename, as `albedo build` does it. */
static inline void install_at(const char *path, const char *name) {
  char next[160];
  size_t size = 0;
  char *bytes = read_version(name, &size);
  (void)snprintf(next, sizeof next, "%s.next", path);
  write_file(next, bytes, size);
  assert_int_equal(rename(next, path), 0);
  free(bytes);
}

static inline void install(const char *name) { install_at(library, name); }

static inline alb_status poll_for(bool expected) {
  bool reloaded = !expected;
  alb_status status = alb_reloader_poll(reloader, &reloaded, &the.error);
  if (status == ALB_OK) assert_int_equal(reloaded, expected);
  return status;
}

#define reload_to(name) (install(name), assert_ok(poll_for(true)))
#define assert_refused(name, part) \
  (install(name), assert_fails(poll_for(false), ALB_ERROR_DATA, part), assert_ok(poll_for(false)))

static inline void note_warning(void *context, const char *message) {
  size_t used = strlen(warnings);
  (void)snprintf((char *)context + used, sizeof warnings - used, "%s\n", message);
}

static inline lua_State *open_game_state(void) {
  lua_State *state = new_plain_state();
  assert_ok(alb_lua_open(state, the.registry, &the.error));
  run(state, "albedo, m = require 'albedo', require 'game'");
  return state;
}

static inline void make_folder(void) {
  strcpy(folder, "/tmp/albedo-reload-XXXXXX");
  assert_non_null(mkdtemp(folder));
  (void)snprintf(library, sizeof library, "%s/game.so", folder);
}

static inline void open_game_with(alb_allocator allocator, const alb_module_desc *host) {
  the = (harness){0};
  lua_memory = (ledger){0};
  *warnings = '\0';
  the.registry = alb_registry_create(allocator, &the.memory);
  if (host) add_module(host);
  make_folder();
  install("ONE");
  alb_reloader_options options = {.on_warning = note_warning, .context = warnings};
  reloader = alb_reloader_open(the.registry, "game", library, &options, &the.error);
  if (!reloader) fail_msg("%s", the.error.message);
  L = open_game_state();
  other = open_game_state();
}

static inline int open_game(void **state) {
  (void)state;
  open_game_with(NULL, NULL);
  return 0;
}

static inline void *root(const char *name) { return alb_find_root(the.registry, name).address; }

/* An object of the factory's, as a root and as a global of both states. */
static inline void *make(const char *name, const char *type) {
  void *object = alb_create(the.registry, type, NULL, &the.error);
  assert_non_null(object);
  assert_ok(alb_set_root(the.registry, name, NULL, object, &the.error));
  set_global(L, name, type, object);
  set_global(other, name, type, object);
  return object;
}

/* Where a field of a root is now. */
static inline void *field_of(const char *name, const char *field) {
  alb_value object = alb_find_root(the.registry, name);
  const alb_field *found = alb_find_field(object.type, field);
  assert_non_null(found);
  return (char *)object.address + alb_field_offset(found);
}

static inline int game_version(void) {
  return (
      (int (*)(void))alb_function_address(alb_find_function(the.registry, "game_version", NULL)))();
}

/* The folder must be left with nothing but the library. */
static inline int close_game(void **state) {
  (void)state;
  close_state(&L);
  close_state(&other);
  assert_int_equal(lua_memory.bytes, 0);
  for (const char *name; (name = alb_root_at(the.registry, 0));) {
    void *object = root(name);
    assert_ok(alb_set_root(the.registry, name, NULL, NULL, &the.error));
    if (alb_created_type(the.registry, object)) alb_destroy(the.registry, NULL, object);
  }
  alb_reloader_close(reloader);
  alb_registry_destroy(the.registry);
  unlink(library);
  assert_int_equal(rmdir(folder), 0);
  return 0;
}

#define game_test(test) cmocka_unit_test_setup_teardown(test, open_game, close_game)

#endif
