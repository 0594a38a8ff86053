/* The rest of `string`, and `utf8`: Lua's own functions, once their work has been paid for. */
#include <stdlib.h>
#include <string.h>

#include "bind/mods/jail/internal.h"

enum { NUMBER_ROOM = 32, LONGEST_SPECIFIER = 32, LONGEST_PRECISION = 99, LONGEST_ESCAPE = 4 };

static size_t size_at(lua_State *L, int index) {
  return lua_type(L, index) == LUA_TSTRING ? lua_rawlen(L, index) : 0;
}

/* One string may be given a million times over, so the sum is not bounded by the memory in use. */
static size_t pay_for_arguments(lua_State *L) {
  alb_jail *jail = alb_jail_of(L);
  size_t bytes = 0;
  int count = lua_gettop(L);
  for (int i = 1; i <= count && bytes <= 2 * jail->cap; i++) bytes += size_at(L, i);
  if (bytes > 2 * jail->cap) alb_jail_reserve(L, bytes);
  spend(L, jail, (size_t)count + bytes / BYTES_PER_UNIT);
  return bytes;
}

int alb_jail_reads_arguments(lua_State *L) {
  if (lua_gettop(L) > 2 || is_lockstep(alb_jail_of(L))) pay_for_arguments(L);
  return call_stock(L);
}

static int gives_many(lua_State *L) {
  int results = call_stock(L);
  spend(L, alb_jail_of(L), (size_t)results);
  return results;
}

/* Lua builds a result in a buffer, which may be twice its size. */
static int build(lua_State *L, size_t bytes) {
  if (bytes > LUAL_BUFFERSIZE) alb_jail_reserve(L, bytes < SIZE_MAX / 2 ? 2 * bytes : SIZE_MAX);
  return call_stock(L);
}

static int transform(lua_State *L) {
  spend_bytes(L, size_at(L, 1));
  return build(L, size_at(L, 1));
}

static int repeat(lua_State *L) {
  size_t size, gap;
  luaL_checklstring(L, 1, &size);
  lua_Integer count = luaL_checkinteger(L, 2);
  luaL_optlstring(L, 3, "", &gap);
  if (count <= 0 || size + gap == 0) {
    lua_pushliteral(L, "");
    return 1;
  }
  /* A mod fails in the same way where size_t has only 32 bits. */
  if ((uint64_t)count > (uint64_t)INT64_MAX / (size + gap))
    return luaL_error(L, "resulting string too large");
  uint64_t bytes = (uint64_t)count * (size + gap) - gap;
  alb_jail_reserve(L, bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX);
  alb_jail_charge(L, (size_t)count / CALL_WORK);
  return call_stock(L);
}

static size_t quoted_size(lua_State *L, int index) {
  size_t size = size_at(L, index), total = size;
  const unsigned char *text = size ? (const unsigned char *)lua_tostring(L, index) : NULL;
  for (size_t i = 0; i < size; i++)
    if (text[i] < ' ' || text[i] == '"' || text[i] == '\\' || text[i] == 0x7F)
      total += LONGEST_ESCAPE - 1;
  spend_bytes(L, size);
  return total;
}

/* Converts an object now, where that can be interrupted. Gives about the size of its text. */
static size_t prepare_argument(lua_State *L, int index, const char *flags, const char *letter) {
  if (*letter == 'q') return quoted_size(L, index);
  if (*letter != 's') return 0;
  if (!lua_isstring(L, index)) {
    alb_jail_tostring(L, index, NULL);
    lua_replace(L, index);
  }
  return memchr(flags, '.', (size_t)(letter - flags)) ? LONGEST_PRECISION : size_at(L, index);
}

/* Makes a %p a %s of the alias. The first call pushes the copy of the format in which it does so.
 */
static char *print_alias(lua_State *L, int index, const char *letter, char *copy) {
  size_t length;
  const char *text = lua_tolstring(L, 1, &length);
  if (!copy) copy = memcpy(lua_newuserdatauv(L, length, 0), text, length);
  copy[letter - text] = 's';
  alb_jail_push_alias(L, index);
  lua_replace(L, index);
  return copy;
}

static int format(lua_State *L) {
  size_t size;
  const char *at = luaL_checklstring(L, 1, &size), *end = at + size;
  char *copy = NULL;
  for (int index = 2, top = lua_gettop(L);
       index <= top && (at = memchr(at, '%', (size_t)(end - at)));) {
    const char *flags = at + 1, *letter = flags;
    while (*letter && *letter <= '9' && *letter != '%' && letter - flags < LONGEST_SPECIFIER)
      letter++;
    if (letter == end) break;
    spend(L, alb_jail_of(L), CALL_WORK);
    if (*letter == 'p' && is_lockstep(alb_jail_of(L))) copy = print_alias(L, index, letter, copy);
    if (*letter != '%') size += NUMBER_ROOM + prepare_argument(L, index++, flags, letter);
    at = letter + 1;
  }
  if (copy) {
    lua_pushlstring(L, copy, lua_rawlen(L, 1));
    lua_replace(L, 1);
    lua_pop(L, 1);
  }
  pay_for_arguments(L);
  return build(L, size);
}

/* Only "cN" makes more than its argument and a few bytes. */
static int pack(lua_State *L) {
  size_t size = pay_for_arguments(L) + NUMBER_ROOM * (size_t)lua_gettop(L);
  const char *at = luaL_checkstring(L, 1);
  for (; (at = strchr(at, 'c')); at++)
    if (at[1] >= '0' && at[1] <= '9' && size < SIZE_MAX / 2)
      size += strtoul(at + 1, NULL, 10) & INT32_MAX;
  return build(L, size);
}

static int unpack(lua_State *L) {
  spend(L, alb_jail_of(L), size_at(L, 1));
  return gives_many(L);
}

static void lock_metatable(lua_State *L) {
  static const char *const arithmetic[] = {"__add", "__sub",  "__mul", "__div",
                                           "__mod", "__idiv", "__pow", "__unm"};
  int library = lua_gettop(L);
  lua_pushliteral(L, "");
  lua_getmetatable(L, -1);
  for (size_t i = 0; is_lockstep(alb_jail_of(L)) && i < sizeof arithmetic / sizeof *arithmetic; i++)
    alb_jail_wrap(L, arithmetic[i], alb_jail_reads_arguments);
  lua_pushboolean(L, false);
  lua_setfield(L, -2, "__metatable");
  lua_newtable(L);
  for (lua_pushnil(L); lua_next(L, library); lua_rawset(L, -4)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
  lua_setfield(L, -2, "__index");
  lua_settop(L, library);
}

void alb_jail_open_string(lua_State *L) {
  alb_jail_remove(L, "dump");
  alb_jail_open_search(L);
  alb_jail_wrap(L, "char", alb_jail_reads_arguments);
  alb_jail_wrap(L, "format", format);
  alb_jail_wrap(L, "lower", transform);
  alb_jail_wrap(L, "pack", pack);
  alb_jail_wrap(L, "rep", repeat);
  alb_jail_wrap(L, "reverse", transform);
  alb_jail_wrap(L, "upper", transform);
  if (is_lockstep(alb_jail_of(L))) {
    alb_jail_wrap(L, "byte", gives_many);
    alb_jail_wrap(L, "packsize", unpack);
    alb_jail_wrap(L, "unpack", unpack);
  }
  lock_metatable(L);
}

static lua_Integer position_at(lua_State *L, int index, lua_Integer usual) {
  lua_Integer size = (lua_Integer)size_at(L, 1), position = luaL_optinteger(L, index, usual);
  if (position >= 0) return position < size ? position : size;
  return position < -size ? 0 : size + position + 1;
}

static int count_characters(lua_State *L) {
  luaL_checkstring(L, 1);
  lua_Integer first = position_at(L, 2, 1), last = position_at(L, 3, -1);
  int results = call_stock(L);
  if (results == 2) last = lua_tointeger(L, -1); /* it stopped at a bad byte */
  if (last > first) spend(L, alb_jail_of(L), (size_t)(last - first) / CALL_WORK);
  return results;
}

static int find_character(lua_State *L) {
  luaL_checkstring(L, 1);
  lua_Integer from = position_at(L, 3, luaL_checkinteger(L, 2) < 0 ? -1 : 1);
  int results = call_stock(L);
  size_t walked = lua_isnil(L, -1) ? size_at(L, 1) : (size_t)llabs(lua_tointeger(L, -1) - from);
  spend(L, alb_jail_of(L), walked / CALL_WORK);
  return results;
}

void alb_jail_open_utf8(lua_State *L) {
  alb_jail_wrap(L, "char", alb_jail_reads_arguments);
  if (!is_lockstep(alb_jail_of(L))) return;
  alb_jail_wrap(L, "codepoint", gives_many);
  alb_jail_wrap(L, "len", count_characters);
  alb_jail_wrap(L, "offset", find_character);
}
