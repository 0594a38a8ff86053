/* The game. It hands its ship to the function `update` of a script, once a frame. */
#include <albedo/bind.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

#include "game.h"
#include "game_reflect.h"

static void fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  exit(1);
}

int main(int argc, char **argv) {
  if (argc != 2) fail("usage: ./play SCRIPT");
  alb_error error;
  alb_registry *registry = alb_registry_create(NULL, NULL);
  lua_State *L = luaL_newstate();
  if (!registry || !L) fail("out of memory");
  luaL_openlibs(L);
  if (alb_register(registry, &game_reflect, &error)) fail(error.message);
  if (alb_lua_open(L, registry, &error)) fail(error.message);
  if (luaL_dofile(L, argv[1])) fail(lua_tostring(L, -1));

  Ship ship = {.hull = 100};
  alb_lua_arg arg = {alb_find_type(registry, "Ship", NULL), &ship, ALB_LUA_REFERENCE};
  for (int frame = 1; frame <= 3; frame++) {
    lua_getglobal(L, "update");
    if (alb_lua_call(L, &arg, 1, NULL, &error)) fail(error.message);
    ship_fly(&ship, 1);
    printf("frame %d: the ship is at (%g, %g)\n", frame, ship.pos.x, ship.pos.y);
  }

  lua_close(L);
  alb_registry_destroy(registry);
  return 0;
}
