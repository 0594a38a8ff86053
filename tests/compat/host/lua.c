/* Uses <albedo/bind.h>, and then runs the scripts that are named. */
#include <albedo/bind.h>
#include <lauxlib.h>
#include <lualib.h>

#include "host.h"

static void run(lua_State *L, const char *code) {
  if (luaL_dostring(L, code)) fail(code, 1, lua_tostring(L, -1));
}

static void *resolve(void *context, uint64_t id) { return (Vec3 *)context + id; }

static void share_objects(lua_State *L) {
  const alb_type *vec3 = type_of("Vec3");
  Vec3 v[] = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}};
  alb_resolver resolver = {resolve, v};
  OK(alb_lua_push(L, vec3, &v[0], ALB_LUA_REFERENCE, &error));
  CHECK(alb_lua_to(L, -1, vec3, 0, &error) == &v[0]);
  lua_setglobal(L, "shared");
  OK(alb_lua_push(L, vec3, &v[1], ALB_LUA_CONST, &error));
  CHECK(!alb_lua_to(L, -1, vec3, 0, &error) && alb_lua_to(L, -1, vec3, ALB_LUA_CONST, &error));
  lua_setglobal(L, "fixed");
  OK(alb_lua_push(L, vec3, &v[2], ALB_LUA_COPY, &error));
  lua_setglobal(L, "copied");
  OK(alb_lua_push_id(L, vec3, &resolver, 3, 0, &error));
  lua_setglobal(L, "moving");
  run(L, "shared.y, copied.y, moving.y = 5, 6, 7 print((pcall(function() fixed.y = 1 end)))");
  printf("%g %g %g %g\n", v[0].y, v[1].y, v[2].y, v[3].y);

  const char *show = "local valid = require('albedo').valid\n"
                     "print(valid(shared), valid(fixed), valid(copied), valid(moving))";
  alb_invalidate(registry, vec3, &v[0]);
  run(L, show);
  alb_invalidate_id(registry, &resolver, 3);
  run(L, show);
  alb_invalidate_range(registry, v, sizeof v);
  run(L, show);
}

static void count_error(void *context, const char *message) {
  (void)message;
  ++*(int *)context;
}

static void call_scripts(lua_State *L) {
  int factor = 3, result, errors = 0;
  Ship ship = {.hull = 20};
  alb_lua_arg args[] = {{type_of("Ship"), &ship, ALB_LUA_SCOPED}, {type_of("int"), &factor, 0}};
  run(L, "return function(ship, factor) kept = ship return ship.hull * factor end");
  OK(alb_lua_call(L, args, 2, &(alb_value){type_of("int"), &result}, &error));
  run(L, "print(require('albedo').valid(kept)) return error");
  printf("result %d, raising %d\n", result, alb_lua_call(L, NULL, 0, NULL, &error));

  alb_lua_on_error(L, count_error, &errors);
  OK(alb_lua_push(L, type_of("Ship"), &ship, 0, &error));
  lua_setglobal(L, "ship");
  run(L, "ship.think = function(_, input) return 10 // input end");
  printf("callback %d", ship.think(&ship, 2));
  printf(", failing %d", ship.think(&ship, 0));
  printf(", errors %d\n", errors);
  alb_lua_on_error(L, NULL, NULL);
  alb_invalidate(registry, NULL, &ship);
}

void use_lua(char **args) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  OK(alb_lua_open(L, registry, &error));
  alb_lua_claim_thread(L);
  CHECK(alb_lua_registry(L) == registry);
  OK(alb_lua_push_module(L, "described", &error));
  lua_setglobal(L, "described");
  run(L, "local troll = described.Troll { hp = 9, awake = 1, mood = 3 }\n"
         "print(described.TROLL_NAME, described.troll_count, troll.awake, troll:hurt(2))");
  share_objects(L);
  call_scripts(L);
  for (; *args; args++)
    if (luaL_dofile(L, *args)) fail(*args, 1, lua_tostring(L, -1));
  lua_close(L);
}
