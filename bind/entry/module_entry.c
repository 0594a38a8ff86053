/* The function that `require` calls. `albedo build` compiles this file into each module, and
   defines the three names below. The module links against neither Lua nor Albedo. */
#include <lauxlib.h>
#include <lua.h>

#include <albedo/descriptor.h>

#ifndef ALB_ENTRY_OPEN
#define ALB_ENTRY_OPEN luaopen_module
#define ALB_ENTRY_DESCRIPTOR module_reflect
#define ALB_NO_INSTALL_PATH
#endif

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#elif defined(__GNUC__)
#define EXPORTED __attribute__((visibility("default")))
#else
#define EXPORTED
#endif

#if defined(_WIN32) /* it searches for a DLL beside the program, and on PATH */
#undef ALB_ENTRY_LIBRARY
#define ALB_ENTRY_LIBRARY "albedo.dll"
#elif defined(ALB_NO_INSTALL_PATH) /* for a module that is shipped to other machines */
#undef ALB_ENTRY_LIBRARY
#define ALB_ENTRY_LIBRARY "albedo.so"
#endif

#define LOADER "albedo.load_module"

extern const alb_module_desc ALB_ENTRY_DESCRIPTOR;

/* Prefers the Albedo on package.cpath, and falls back on the one that built this module. */
static const char find_albedo[] =
    "local path = ...\n"
    "local found, problem = pcall(require, 'albedo')\n"
    "if found then return end\n"
    "local open, reason = package.loadlib(path, 'luaopen_albedo')\n"
    "if not open then error(('%s\\n\\t%s'):format(problem, reason), 0) end\n"
    "package.loaded.albedo = open('albedo', path)\n";

EXPORTED int ALB_ENTRY_OPEN(lua_State *state);

int ALB_ENTRY_OPEN(lua_State *state) {
  luaL_checkversion(state);
  if (lua_getfield(state, LUA_REGISTRYINDEX, LOADER) == LUA_TNIL) {
    if (luaL_loadbuffer(state, find_albedo, sizeof find_albedo - 1, "=albedo")) lua_error(state);
    lua_pushliteral(state, ALB_ENTRY_LIBRARY);
    lua_call(state, 1, 0);
    if (lua_getfield(state, LUA_REGISTRYINDEX, LOADER) == LUA_TNIL)
      luaL_error(state, "the module that require \"albedo\" gave is not Albedo");
  }
  lua_pushlightuserdata(state, (void *)&ALB_ENTRY_DESCRIPTOR);
  lua_call(state, 1, 1);
  return 1;
}
