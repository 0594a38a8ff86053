/* Runs the script argv[1] with the module `shapes`. */
#include <albedo/bind.h>
#include <lauxlib.h>
#include <lualib.h>

extern const alb_module_desc shapes_reflect;

int main(int argc, char **argv) {
  alb_error error;
  alb_registry *registry = alb_registry_create(NULL, NULL);
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  if (alb_register(registry, &shapes_reflect, &error) || alb_lua_open(L, registry, &error))
    return fputs(error.message, stderr), 1;
  if (luaL_dofile(L, argv[argc - 1])) return fputs(lua_tostring(L, -1), stderr), 1;
  lua_close(L);
  alb_registry_destroy(registry);
  return 0;
}
