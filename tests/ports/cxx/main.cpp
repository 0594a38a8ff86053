#include <albedo/bind.h>
#include <lua.hpp>

#include "engine_reflect.h"

int main() {
  alb_registry *registry = alb_registry_create(nullptr, nullptr);
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  bool failed = alb_register(registry, &engine_reflect, nullptr) ||
                alb_lua_open(L, registry, nullptr) ||
                luaL_dostring(L, "print(require 'engine'.phys.units.halve(9))");
  lua_close(L);
  alb_registry_destroy(registry);
  return failed;
}
