/* The library includes Lua's headers only through this one. All of bind/ is written against the API
   of Lua 5.4, so whatever another version lacks or spells differently belongs here. */
#ifndef ALBEDO_BIND_OBJECT_LUA_COMPAT_H
#define ALBEDO_BIND_OBJECT_LUA_COMPAT_H

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdint.h>

#if LUA_VERSION_NUM < 504
#error "Albedo needs Lua 5.4: it uses several user values, warnings and to-be-closed variables."
#endif

#if LUA_MAXINTEGER < INT64_MAX
#error "Albedo needs a Lua with 64-bit integers, which hold every C integer exactly."
#endif

#endif
