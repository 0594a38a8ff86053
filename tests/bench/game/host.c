/* The module "game_host": what a host does for the game. It runs a mod, and gives enemies by id. */
#include <albedo/bind.h>
#include <albedo/mods.h>
#include <lauxlib.h>

#include "game.h"

static alb_mods *mods;
static const alb_type *enemy_type;
static alb_resolver enemies;

/* Runs code in the mod. The first call starts that. */
static int eval(lua_State *L) {
  alb_error error;
  if (!mods) {
    mods = alb_mods_create(alb_lua_registry(L), &(alb_mods_options){.time_limit = 3600}, &error);
    if (!mods || alb_mods_expose(mods, "game.*", &error) ||
        alb_mods_load(mods, "tests/bench/game/mods", &error))
      return luaL_error(L, "%s", error.message);
  }
  if (alb_mods_eval(mods, "cases", luaL_checkstring(L, 1), &error)) return 0;
  return luaL_error(L, "%s", error.message);
}

/* The mods' watchdog must stop before Lua unloads its code. */
static int destroy_mods(lua_State *L) {
  (void)L;
  alb_mods_destroy(mods);
  mods = NULL;
  return 0;
}

static void *find_enemy(void *context, uint64_t id) {
  const World *world = context;
  return id < (uint64_t)world->count ? &world->enemies[id] : NULL;
}

static int use_world(lua_State *L) {
  const alb_registry *registry = alb_lua_registry(L);
  enemy_type = alb_find_type(registry, "Enemy", NULL);
  World *world = alb_lua_to(L, 1, alb_find_type(registry, "World", NULL), 0, NULL);
  enemies = (alb_resolver){find_enemy, world};
  return 0;
}

static void push_enemy(lua_State *L, lua_Integer id) {
  alb_error error;
  if (alb_lua_push_id(L, enemy_type, &enemies, (uint64_t)id, 0, &error))
    luaL_error(L, "%s", error.message);
}

/* The __index of a list of the enemies. */
static int enemy_at(lua_State *L) {
  lua_Integer id = luaL_checkinteger(L, 2) - 1;
  if (!find_enemy(enemies.context, (uint64_t)id)) return 0;
  push_enemy(L, id);
  return 1;
}

/* As game_think. */
static int think(lua_State *L) {
  static lua_Integer next;
  const World *world = enemies.context;
  for (lua_Integer left = luaL_checkinteger(L, 2); left > 0; left--) {
    lua_pushvalue(L, 1);
    push_enemy(L, next++ % world->count);
    lua_pushnumber(L, 0.5);
    if (lua_pcall(L, 2, 0, 0)) return lua_error(L);
  }
  return 0;
}

int luaopen_game_host(lua_State *L) {
  static const luaL_Reg functions[] = {{"eval", eval},
                                       {"use_world", use_world},
                                       {"enemy_at", enemy_at},
                                       {"think", think},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  lua_newtable(L);
  lua_pushcfunction(L, destroy_mods);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  return 1;
}
