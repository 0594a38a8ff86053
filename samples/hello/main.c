/* A whole program that lets a script steer a C struct: build/bin/hello samples/hello/pilot.lua */
#include <albedo/bind.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

#include "hello_reflect.h" /* from: albedo gen hello ship.h */
#include "ship.h"

void ship_fly(Ship *ship, float seconds) {
  ship->pos.x += ship->vel.x * seconds;
  ship->pos.y += ship->vel.y * seconds;
}

static void fail(const char *message) {
  fprintf(stderr, "hello: %s\n", message);
  exit(1);
}

int main(int argc, char **argv) {
  if (argc != 2) fail("name one script");
  alb_error error;
  alb_registry *registry = alb_registry_create(NULL, NULL);
  lua_State *L = luaL_newstate();
  if (!registry || !L) fail("out of memory");
  luaL_openlibs(L);
  if (alb_register(registry, &hello_reflect, &error)) fail(error.message);
  if (alb_lua_open(L, registry, &error)) fail(error.message);

  Ship ship = {.hull = 100};
  alb_lua_arg arg = {alb_find_type(registry, "Ship", NULL), &ship, ALB_LUA_REFERENCE};
  if (luaL_loadfile(L, argv[1])) fail(lua_tostring(L, -1));
  if (alb_lua_call(L, &arg, 1, NULL, &error)) fail(error.message);
  printf("C sees the ship at (%g, %g) with hull %d\n", ship.pos.x, ship.pos.y, ship.hull);

  lua_close(L);
  alb_registry_destroy(registry);
  return 0;
}
