/* calls.h bound the usual way. It makes the checks that the annotations ask for, but none of
   lifetimes, of ranges or for zero bytes in strings. */
#include <lauxlib.h>

#include "calls.h"

enum { MAX_VALUES = 64 };

typedef struct floats {
  int count;
  float values[MAX_VALUES];
} floats;

static Unit *to_unit(lua_State *L, int index) {
  return *(Unit **)luaL_checkudata(L, index, "Unit");
}

static int call_unit_at(lua_State *L) {
  Unit *unit = unit_at((int)luaL_checkinteger(L, 1));
  *(Unit **)lua_newuserdatauv(L, sizeof(Unit *), 0) = unit;
  luaL_setmetatable(L, "Unit");
  return 1;
}

static int call_unit_locate(lua_State *L) {
  float x = 0, y = 0;
  lua_pushboolean(L, unit_locate(to_unit(L, 1), &x, &y));
  lua_pushnumber(L, x);
  lua_pushnumber(L, y);
  return 3;
}

static int call_split(lua_State *L) {
  int whole = 0;
  lua_pushnumber(L, split(luaL_checknumber(L, 1), &whole));
  lua_pushinteger(L, whole);
  return 2;
}

static int call_checksum(lua_State *L) {
  size_t size = 0;
  const char *data = luaL_checklstring(L, 1, &size);
  lua_pushinteger(L, checksum(data, size));
  return 1;
}

static void read_floats(lua_State *L, floats *out) {
  out->count = (int)luaL_len(L, 1);
  luaL_argcheck(L, out->count <= MAX_VALUES, 1, "too many values");
  for (int i = 0; i < out->count; i++) {
    lua_rawgeti(L, 1, i + 1);
    out->values[i] = (float)luaL_checknumber(L, -1);
    lua_pop(L, 1);
  }
}

static int new_floats(lua_State *L) {
  read_floats(L, lua_newuserdatauv(L, sizeof(floats), 0));
  luaL_setmetatable(L, "floats");
  return 1;
}

static int call_total(lua_State *L) {
  floats copy, *given = lua_istable(L, 1) ? &copy : luaL_checkudata(L, 1, "floats");
  if (given == &copy) read_floats(L, &copy);
  lua_pushnumber(L, total(given->values, given->count));
  return 1;
}

static int call_unit_follow(lua_State *L) {
  unit_follow(to_unit(L, 1), lua_isnoneornil(L, 2) ? NULL : to_unit(L, 2));
  return 0;
}

static int call_unit_fire(lua_State *L) {
  Unit *unit = to_unit(L, 1);
  luaL_argcheck(L, unit_is_armed(unit), 1, "it is not armed");
  unit_fire(unit, (float)luaL_checknumber(L, 2));
  return 0;
}

static int call_entity_at(lua_State *L) {
  Entity entity = entity_at((int)luaL_checkinteger(L, 1));
  *(Entity *)lua_newuserdatauv(L, sizeof entity, 0) = entity;
  luaL_setmetatable(L, "Entity");
  return 1;
}

static int call_entity_mass(lua_State *L) {
  Entity entity = *(Entity *)luaL_checkudata(L, 1, "Entity");
  luaL_argcheck(L, entity_is_valid(entity), 1, "it is not valid");
  lua_pushnumber(L, entity_mass(entity));
  return 1;
}

static int call_unit_say(lua_State *L) {
  unit_say(to_unit(L, 1), luaL_checkstring(L, 2));
  return 0;
}

static int call_unit_rank(lua_State *L) {
  lua_pushstring(L, unit_rank(to_unit(L, 1)));
  return 1;
}

static int call_text_width(lua_State *L) {
  lua_pushinteger(L, text_width(luaL_checkstring(L, 1)));
  return 1;
}

int luaopen_calls_hand(lua_State *L) {
  static const luaL_Reg functions[] = {{"unit_at", call_unit_at},
                                       {"unit_locate", call_unit_locate},
                                       {"split", call_split},
                                       {"checksum", call_checksum},
                                       {"floats", new_floats},
                                       {"total", call_total},
                                       {"unit_follow", call_unit_follow},
                                       {"unit_fire", call_unit_fire},
                                       {"entity_at", call_entity_at},
                                       {"entity_mass", call_entity_mass},
                                       {"unit_say", call_unit_say},
                                       {"unit_rank", call_unit_rank},
                                       {"text_width", call_text_width},
                                       {NULL, NULL}};
  luaL_newmetatable(L, "Unit");
  luaL_newmetatable(L, "Entity");
  luaL_newmetatable(L, "floats");
  luaL_newlib(L, functions);
  return 1;
}
