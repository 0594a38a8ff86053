/* Under an instruction budget, nothing may show where things lie in memory: `pairs` and `next` go
   by the order of the keys, and an object prints as a number. */
#include <stdio.h>
#include <string.h>

#include "bind/mods/jail/internal.h"

enum { TABLE = 1, KEY, LAST_INDEX = 0 };
typedef enum rank {
  RANK_LIST,
  RANK_NUMBER,
  RANK_STRING,
  RANK_BOOLEAN,
  RANK_OBJECT,
  RANK_ADDRESS
} rank;

static const char aliases_key, traversals_key;

static bool is_bare_function(lua_State *L, int index) {
  if (!lua_iscfunction(L, index)) return false;
  bool has_upvalue = lua_getupvalue(L, index, 1);
  lua_pop(L, has_upvalue);
  return !has_upvalue;
}

static rank rank_of(lua_State *L, int index) {
  switch (lua_type(L, index)) {
  case LUA_TNUMBER: return lua_tonumber(L, index) >= 1 ? RANK_LIST : RANK_NUMBER;
  case LUA_TSTRING: return RANK_STRING;
  case LUA_TBOOLEAN: return RANK_BOOLEAN;
  case LUA_TLIGHTUSERDATA: return RANK_ADDRESS;
  default: return is_bare_function(L, index) ? RANK_ADDRESS : RANK_OBJECT;
  }
}

static bool text_precedes(lua_State *L, int a, int b) {
  size_t a_size, b_size;
  const char *a_text = lua_tolstring(L, a, &a_size), *b_text = lua_tolstring(L, b, &b_size);
  int sign = memcmp(a_text, b_text, a_size < b_size ? a_size : b_size);
  return sign ? sign < 0 : a_size < b_size;
}

static bool precedes(lua_State *L, int a, int b) {
  rank kind = rank_of(L, a), other = rank_of(L, b);
  if (kind != other) return kind < other;
  switch (kind) {
  case RANK_STRING: return text_precedes(L, a, b);
  case RANK_BOOLEAN: return lua_toboolean(L, a) < lua_toboolean(L, b);
  case RANK_OBJECT:
    return alb_jail_birth(lua_topointer(L, a)) < alb_jail_birth(lua_topointer(L, b));
  case RANK_ADDRESS: return (uintptr_t)lua_topointer(L, a) < (uintptr_t)lua_topointer(L, b);
  default: return lua_compare(L, a, b, LUA_OPLT);
  }
}

/* How many comparisons there are depends on the table's own order, so they are paid for apart. */
static bool by_key_order(lua_State *L) {
  spend(L, alb_jail_of(L), 0);
  bool is_less = precedes(L, -2, -1);
  lua_pop(L, 2);
  return is_less;
}

static size_t weight_of(lua_State *L, int key) {
  return CALL_WORK + (lua_type(L, key) == LUA_TSTRING ? lua_rawlen(L, key) / BYTES_PER_UNIT : 0);
}

static void push_sorted_keys(lua_State *L, int table) {
  lua_newtable(L);
  int keys = lua_gettop(L), count = 0, halvings = 0;
  size_t work = 0;
  lua_Integer highest = 0; /* while all keys are positive integers */
  for (lua_pushnil(L); lua_next(L, table); lua_rawseti(L, keys, ++count)) {
    lua_copy(L, -2, -1);
    work += weight_of(L, -1);
    lua_Integer key = lua_isinteger(L, -1) ? lua_tointeger(L, -1) : 0;
    highest = key < 1 ? LUA_MAXINTEGER : key > highest ? key : highest;
  }
  bool is_list = highest == count;
  while (!is_list && count >> halvings) halvings++;
  spend(L, alb_jail_of(L), work * (size_t)(1 + halvings));
  if (!is_list) alb_jail_sort_list(L, keys, count, by_key_order);
  for (int i = 1; is_list && i <= count; i++) {
    lua_pushinteger(L, i);
    lua_rawseti(L, keys, i);
  }
}

/* How many of the keys do not come after KEY. That is usually where the last step ended. */
static lua_Integer keys_done(lua_State *L, int keys) {
  if (lua_isnil(L, KEY)) return 0;
  lua_rawgeti(L, keys, LAST_INDEX);
  lua_Integer low = lua_tointeger(L, -1);
  lua_rawgeti(L, keys, low);
  bool is_there = low && lua_rawequal(L, -1, KEY);
  lua_pop(L, 2);
  if (is_there) return low;
  low = 0;
  for (lua_Integer high = (lua_Integer)lua_rawlen(L, keys); low < high; lua_pop(L, 1)) {
    lua_Integer middle = (low + high + 1) / 2;
    spend(L, alb_jail_of(L), weight_of(L, KEY));
    lua_rawgeti(L, keys, middle);
    if (precedes(L, KEY, -1))
      high = middle - 1;
    else
      low = middle;
  }
  return low;
}

/* Pushes the first key after KEY that still has a value, and the value. */
static bool push_successor(lua_State *L, int keys) {
  for (lua_Integer i = keys_done(L, keys) + 1; lua_rawgeti(L, keys, i) != LUA_TNIL; i++) {
    spend(L, alb_jail_of(L), 1);
    lua_pushvalue(L, -1);
    if (lua_rawget(L, TABLE) == LUA_TNIL) {
      lua_pop(L, 2);
      continue;
    }
    lua_pushinteger(L, i);
    lua_rawseti(L, keys, LAST_INDEX);
    return true;
  }
  return false;
}

static int give_first(lua_State *L) {
  lua_pushinteger(L, 1);
  if (lua_rawgeti(L, TABLE, 1) != LUA_TNIL) return 2;
  size_t work = 0;
  for (lua_pushnil(L); lua_next(L, TABLE); work += weight_of(L, -1)) {
    lua_pop(L, 1);
    if (lua_isnil(L, KEY) || precedes(L, -1, KEY)) lua_copy(L, -1, KEY);
  }
  spend(L, alb_jail_of(L), work);
  lua_settop(L, KEY);
  if (lua_isnil(L, KEY)) return 1;
  lua_pushvalue(L, KEY);
  lua_rawget(L, TABLE);
  return 2;
}

static void set_traversal(lua_State *L, int traversals, int keys) {
  lua_pushvalue(L, TABLE);
  if (keys)
    lua_pushvalue(L, keys);
  else
    lua_pushnil(L);
  lua_rawset(L, traversals);
}

/* The sorted keys are kept from a traversal's second step to its end, or to the next start. */
static int ordered_next(lua_State *L) {
  enum { TRAVERSALS = KEY + 1, KEYS };
  luaL_checktype(L, TABLE, LUA_TTABLE);
  lua_settop(L, KEY);
  lua_rawgetp(L, LUA_REGISTRYINDEX, &traversals_key);
  if (lua_isnil(L, KEY)) {
    set_traversal(L, TRAVERSALS, 0);
    return give_first(L);
  }
  lua_pushvalue(L, TABLE);
  if (lua_rawget(L, TRAVERSALS) == LUA_TNIL) {
    lua_pop(L, 1);
    push_sorted_keys(L, TABLE);
    set_traversal(L, TRAVERSALS, KEYS);
  }
  if (push_successor(L, KEYS)) return 2;
  set_traversal(L, TRAVERSALS, 0);
  return 1;
}

/* Its upvalues are the table and its keys. Scripts may take it for `next`, and use it on others. */
static int step_pairs(lua_State *L) {
  luaL_checktype(L, TABLE, LUA_TTABLE);
  if (!lua_rawequal(L, TABLE, lua_upvalueindex(1))) return ordered_next(L);
  lua_settop(L, KEY);
  if (lua_isnil(L, KEY)) {
    push_sorted_keys(L, TABLE);
    lua_replace(L, lua_upvalueindex(2));
  } else if (lua_isnil(L, lua_upvalueindex(2))) {
    return ordered_next(L);
  }
  return push_successor(L, lua_upvalueindex(2)) ? 2 : 1;
}

static int ordered_pairs(lua_State *L) {
  luaL_checkany(L, TABLE);
  if (luaL_getmetafield(L, TABLE, "__pairs") != LUA_TNIL) return call_stock(L);
  lua_pushvalue(L, TABLE);
  lua_pushnil(L);
  lua_pushcclosure(L, step_pairs, 2);
  lua_pushvalue(L, TABLE);
  lua_pushnil(L);
  return 3;
}

const char *alb_jail_push_alias(lua_State *L, int index) {
  if (!lua_topointer(L, index)) return lua_pushliteral(L, "(null)");
  uint64_t alias = 1; /* for all strings, which a weak table would never let go */
  if (lua_type(L, index) != LUA_TSTRING) {
    index = lua_absindex(L, index);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &aliases_key);
    lua_pushvalue(L, index);
    alias = lua_rawget(L, -2) == LUA_TNIL ? ++alb_jail_of(L)->aliases + 1
                                          : (uint64_t)lua_tointeger(L, -1);
    lua_pushvalue(L, index);
    lua_pushinteger(L, (lua_Integer)alias);
    lua_rawset(L, -4);
    lua_pop(L, 2);
  }
  char text[sizeof "0x" + 16];
  (void)snprintf(text, sizeof text, "0x%llx", (unsigned long long)alias);
  return lua_pushstring(L, text);
}

const char *alb_jail_tostring(lua_State *L, int index, size_t *length) {
  index = lua_absindex(L, index);
  if (!alb_jail_hides_addresses(L) || lua_isstring(L, index) || !lua_topointer(L, index))
    return luaL_tolstring(L, index, length);
  luaL_checkstack(L, 2 * CALL_WORK, NULL);
  int top = lua_gettop(L);
  if (luaL_getmetafield(L, index, "__tostring") != LUA_TNIL) {
    lua_pop(L, 1);
    return luaL_tolstring(L, index, length);
  }
  bool is_named = luaL_getmetafield(L, index, "__name") == LUA_TSTRING;
  const char *name = is_named ? lua_tostring(L, -1) : luaL_typename(L, index);
  lua_pushfstring(L, "%s: %s", name, alb_jail_push_alias(L, index));
  lua_insert(L, top + 1);
  lua_settop(L, top + 1);
  return lua_tolstring(L, -1, length);
}

static int plain_tostring(lua_State *L) {
  luaL_checkany(L, 1);
  alb_jail_tostring(L, 1, NULL);
  return 1;
}

static void keep_weak_table(lua_State *L, const void *key) {
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  set_string(L, "__mode", "k");
  lua_setmetatable(L, -2);
  lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}

void alb_jail_open_order(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"next", ordered_next}, {"tostring", plain_tostring}, {NULL, NULL}};
  keep_weak_table(L, &aliases_key);
  keep_weak_table(L, &traversals_key);
  luaL_setfuncs(L, functions, 0);
  alb_jail_wrap(L, "pairs", ordered_pairs);
}
