/* Short sequences of Lua's API that the whole layer uses. */
#ifndef ALBEDO_BIND_OBJECT_STACK_H
#define ALBEDO_BIND_OBJECT_STACK_H

#include "bind/object/lua_compat.h"
#include "reflect/base/compiler.h"

/* Each sets a field of the table on top. */
static inline void set_string(lua_State *L, const char *key, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, key);
}

static inline void set_function(lua_State *L, const char *key, lua_CFunction value) {
  lua_pushcfunction(L, value);
  lua_setfield(L, -2, key);
}

/* Pops a value, and appends it to the list below it. */
static inline void append_to_list(lua_State *L) {
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

/* Sets user value `n` of the userdata on top to the value at `index`. */
static inline void set_user_value_from(lua_State *L, int n, int index) {
  lua_pushvalue(L, index);
  lua_setiuservalue(L, -2, n);
}

/* Replaces the userdata on top with its user value `n`. */
static inline void replace_with_user_value(lua_State *L, int n) {
  lua_getiuservalue(L, -1, n);
  lua_remove(L, -2);
}

/* The stack's height and the heap's size, for assertions. They cost nothing in other builds. */
static inline int stack_mark(lua_State *L) { return ALB_ASSERTING ? lua_gettop(L) : 0; }
static inline int heap_mark(lua_State *L) { return ALB_ASSERTING ? lua_gc(L, LUA_GCCOUNTB) : 0; }

#endif
