/* Lets Debian's C modules for Lua 5.4, which busted and the specs use, run in Lua 5.5. No package
   has them all for 5.5. Albedo itself is compiled for 5.5, and never comes through here.

   lua55.sh renames each module's imports of these functions: lua_type becomes L54_type. The two
   versions differ in little else than the numbers of their pseudo-indices. */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

enum { OLD_REGISTRY_INDEX = -1001000 };

static int at(int index) {
  return index > OLD_REGISTRY_INDEX ? index : index - OLD_REGISTRY_INDEX + LUA_REGISTRYINDEX;
}

typedef lua_State *state;

void L54L_checkversion_(void) {}
void L54L_openlibs(state L) { luaL_openlibs(L); }
int L54L_ref(state L, int i) { return luaL_ref(L, at(i)); }
void L54L_unref(state L, int i, int ref) { luaL_unref(L, at(i), ref); }
int L54_absindex(state L, int i) { return lua_absindex(L, at(i)); }
void L54_copy(state L, int from, int to) { lua_copy(L, at(from), at(to)); }
int L54_getfield(state L, int i, const char *key) { return lua_getfield(L, at(i), key); }
int L54_gettable(state L, int i) { return lua_gettable(L, at(i)); }
void L54_pushvalue(state L, int i) { lua_pushvalue(L, at(i)); }
int L54_rawequal(state L, int a, int b) { return lua_rawequal(L, at(a), at(b)); }
int L54_rawget(state L, int i) { return lua_rawget(L, at(i)); }
int L54_rawgeti(state L, int i, lua_Integer n) { return lua_rawgeti(L, at(i), n); }
void L54_rawset(state L, int i) { lua_rawset(L, at(i)); }
void L54_rawseti(state L, int i, lua_Integer n) { lua_rawseti(L, at(i), n); }
void L54_setfield(state L, int i, const char *key) { lua_setfield(L, at(i), key); }
void L54_settable(state L, int i) { lua_settable(L, at(i)); }
int L54_toboolean(state L, int i) { return lua_toboolean(L, at(i)); }
void *L54_touserdata(state L, int i) { return lua_touserdata(L, at(i)); }
int L54_type(state L, int i) { return lua_type(L, at(i)); }
