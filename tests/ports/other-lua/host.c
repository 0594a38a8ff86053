/* Tries each way to give Albedo a Lua state, and counts those that refuse this Lua. */
#include <albedo/bind.h>
#include <albedo/mods.h>
#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

static int refusals;

static void note(const char *message) {
  puts(message ? message : "");
  refusals += message && strstr(message, "other number types or another version");
}

static void report(void *context, const alb_mod_info *mod) {
  (void)context;
  note(mod->reason);
}

int main(void) {
  alb_error error = {0};
  alb_registry *registry = alb_registry_create(NULL, NULL);
  lua_State *L = luaL_newstate();
  if (alb_lua_open(L, registry, &error) == ALB_ERROR_UNSUPPORTED) note(error.message);

  lua_pushcfunction(L, luaopen_albedo);
  if (lua_pcall(L, 0, 0, 0) != LUA_OK) note(lua_tostring(L, -1));
  lua_close(L);

  alb_mods *mods = alb_mods_create(registry, &(alb_mods_options){.report = report}, NULL);
  alb_mods_load(mods, "tests/ports/game/mods", NULL);
  alb_mods_destroy(mods);
  alb_registry_destroy(registry);
  printf("%d of 3 refused\n", refusals);
  return 0;
}
