/* Reloads between two versions of tests/fixtures/reload/versions, and prints what that costs.
   Usage: reload_host FOLDER SHIPS RELOADS HOLDS, where FOLDER has ONE.so and TWO.so, and HOLDS says
   whether a script holds every ship. */
#define _POSIX_C_SOURCE 200809L
#include <albedo/bind.h>
#include <albedo/reload.h>
#include <lauxlib.h>
#include <lualib.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static alb_error error;

static void check(bool succeeded) {
  if (succeeded) return;
  (void)fprintf(stderr, "reload_host: %s\n", *error.message ? error.message : "failed");
  exit(1);
}

static void install(const char *version) {
  unlink("game.so");
  check(link(version, "game.so") == 0);
}

static void *field(const alb_type *type, char *object, const char *name) {
  return object + alb_field_offset(alb_find_field(type, name));
}

/* Each has a string, function pointers, an array of its own, and a pointer to another. */
static void make_ships(alb_registry *registry, lua_State *L, long count, bool holds) {
  void *last = NULL;
  lua_newtable(L);
  for (long i = 1; i <= count; i++) {
    const alb_type *type = NULL;
    void *ship = alb_create(registry, "Ship", &type, &error);
    alb_value args[] = {{type, ship}, {alb_find_type(registry, "int", NULL), &(int){1}}};
    check(ship && !alb_call(registry, "ship_equip", args, 1, NULL, &error) &&
          !alb_call(registry, "ship_add_item", args, 2, NULL, &error));
    *(void **)field(type, ship, "target") = last;
    last = ship;
    if (holds) check(!alb_lua_push(L, type, ship, 0, &error));
    if (holds) lua_rawseti(L, -2, i);
  }
  check(!alb_set_root(registry, "last", NULL, last, &error));
}

/* The smaller layout has no room for this element, which the larger one's `init` sets. */
static void clear_slots(const alb_registry *registry) {
  alb_value last = alb_find_root(registry, "last");
  for (char *ship = last.address; ship; ship = *(char **)field(last.type, ship, "target"))
    ((int *)field(last.type, ship, "slots"))[3] = 0;
}

/* Prints a line for each reload: its CPU seconds, and the bytes in use after it. */
int main(int argc, char **argv) {
  check(argc == 5 && chdir(argv[1]) == 0);
  install("ONE.so");
  alb_registry *registry = alb_registry_create(NULL, NULL);
  alb_reloader *game = alb_reloader_open(registry, "game", "game.so", NULL, &error);
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  check(game && !alb_lua_open(L, registry, &error));
  make_ships(registry, L, strtol(argv[2], NULL, 10), *argv[4] == '1');
  for (long i = 0, count = strtol(argv[3], NULL, 10); i < count; i++) {
    bool reloaded = false;
    if (i % 2) clear_slots(registry);
    install(i % 2 ? "ONE.so" : "TWO.so");
    clock_t start = clock();
    check(!alb_reloader_poll(game, &reloaded, &error) && reloaded);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    lua_gc(L, LUA_GCCOLLECT);
    printf("%g %zu\n", seconds, mallinfo2().uordblks);
  }
  return 0;
}
