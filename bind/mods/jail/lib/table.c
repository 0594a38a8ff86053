/* `table`. A length can be anything, by __len or by a few far keys, so each loop pays as it goes.
 */
#include <limits.h>

#include "bind/mods/jail/internal.h"

static void require_metamethod(lua_State *L, int index, const char *name) {
  if (luaL_getmetafield(L, index, name) == LUA_TNIL) luaL_checktype(L, index, LUA_TTABLE);
  lua_pop(L, 1);
}

lua_Integer alb_jail_list_length(lua_State *L, bool writes) {
  if (!lua_istable(L, 1)) {
    require_metamethod(L, 1, "__index");
    require_metamethod(L, 1, "__len");
    if (writes) require_metamethod(L, 1, "__newindex");
  }
  return luaL_len(L, 1);
}

/* Indices wrap around, as Lua's integers do. */
static void copy_range(lua_State *L, lua_Unsigned from, lua_Unsigned count, int target,
                       lua_Unsigned to, bool backwards) {
  alb_jail *jail = alb_jail_of(L);
  for (lua_Unsigned done = 0; done < count; done++) {
    lua_Unsigned i = backwards ? count - 1 - done : done;
    spend(L, jail, 2);
    lua_geti(L, 1, (lua_Integer)(from + i));
    lua_seti(L, target, (lua_Integer)(to + i));
  }
}

static int insert(lua_State *L) {
  lua_Unsigned end = (lua_Unsigned)alb_jail_list_length(L, true) + 1, at = end;
  int count = lua_gettop(L);
  if (count != 2 && count != 3) return luaL_error(L, "wrong number of arguments to 'insert'");
  if (count == 3) {
    at = (lua_Unsigned)luaL_checkinteger(L, 2);
    luaL_argcheck(L, at - 1 < end, 2, "position out of bounds");
    if ((lua_Integer)at < (lua_Integer)end) copy_range(L, at, end - at, 1, at + 1, true);
  }
  lua_seti(L, 1, (lua_Integer)at);
  return 0;
}

static int remove_element(lua_State *L) {
  lua_Integer last = alb_jail_list_length(L, true), at = luaL_optinteger(L, 2, last);
  luaL_argcheck(L, at == last || (lua_Unsigned)at - 1 <= (lua_Unsigned)last, 2,
                "position out of bounds");
  lua_geti(L, 1, at);
  if (at < last)
    copy_range(L, (lua_Unsigned)at + 1, (lua_Unsigned)last - (lua_Unsigned)at, 1, (lua_Unsigned)at,
               false);
  lua_pushnil(L);
  lua_seti(L, 1, at < last ? last : at);
  return 1;
}

static int move(lua_State *L) {
  lua_Integer first = luaL_checkinteger(L, 2), last = luaL_checkinteger(L, 3);
  lua_Integer to = luaL_checkinteger(L, 4);
  int target = lua_isnoneornil(L, 5) ? 1 : 5;
  if (!lua_istable(L, 1)) require_metamethod(L, 1, "__index");
  if (!lua_istable(L, target)) require_metamethod(L, target, "__newindex");
  if (first <= last) {
    lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
    luaL_argcheck(L, span < LUA_MAXINTEGER, 3, "too many elements to move");
    luaL_argcheck(L, to <= LUA_MAXINTEGER - (lua_Integer)span, 4, "destination wrap around");
    bool overlaps =
        first < to && to <= last && (target == 1 || lua_compare(L, 1, target, LUA_OPEQ));
    copy_range(L, (lua_Unsigned)first, span + 1, target, (lua_Unsigned)to, overlaps);
  }
  lua_pushvalue(L, target);
  return 1;
}

static int concat(lua_State *L) {
  size_t gap;
  lua_Integer last = alb_jail_list_length(L, false);
  const char *separator = luaL_optlstring(L, 2, "", &gap);
  lua_Integer first = luaL_optinteger(L, 3, 1);
  last = luaL_optinteger(L, 4, last);
  alb_jail *jail = alb_jail_of(L);
  luaL_Buffer out;
  luaL_buffinit(L, &out);
  for (lua_Integer i = first; i <= last; i++) {
    spend(L, jail, CALL_WORK);
    lua_geti(L, 1, i);
    if (!lua_isstring(L, -1))
      return luaL_error(L, "invalid value (%s) at index %I in table for 'concat'",
                        luaL_typename(L, -1), i);
    add_value(&out);
    if (i == last) break;
    make_room(&out, gap);
    luaL_addlstring(&out, separator, gap);
  }
  luaL_pushresult(&out);
  return 1;
}

static int unpack(lua_State *L) {
  lua_Integer first = luaL_optinteger(L, 2, 1);
  lua_Integer last = lua_isnoneornil(L, 3) ? luaL_len(L, 1) : luaL_checkinteger(L, 3);
  if (first > last) return 0;
  lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
  alb_jail *jail = alb_jail_of(L);
  if (span >= INT_MAX || !lua_checkstack(L, (int)span + 1))
    return luaL_error(L, "too many results to unpack");
  for (int i = 0; i <= (int)span; i++) {
    spend(L, jail, 1);
    lua_geti(L, 1, first + i);
  }
  return (int)span + 1;
}

#if LUA_VERSION_NUM >= 505
/* Lua clears each slot that it reserves. */
static int create(lua_State *L) {
  call_stock(L);
  alb_jail_charge(L, (size_t)lua_tointeger(L, 1));
  if (lua_gettop(L) > 2) alb_jail_charge(L, (size_t)lua_tointeger(L, 2));
  return 1;
}
#endif

void alb_jail_open_table(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"concat", concat},      {"insert", insert}, {"move", move}, {"remove", remove_element},
      {"sort", alb_jail_sort}, {"unpack", unpack}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
  if (is_lockstep(alb_jail_of(L))) alb_jail_wrap(L, "pack", alb_jail_counts_arguments);
#if LUA_VERSION_NUM >= 505
  alb_jail_wrap(L, "create", create);
#endif
}
