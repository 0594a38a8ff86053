/* `math`, with a generator whose state the host can save. It is xoshiro256**, as Lua's is. */
#include <string.h>

#include "bind/mods/jail/internal.h"

enum { WARM_UP = 16, FRACTION_BITS = 53 };

static uint64_t rotate(uint64_t bits, int by) { return bits << by | bits >> (64 - by); }

static uint64_t draw(uint64_t *state) {
  uint64_t a = state[0], b = state[1], c = state[2] ^ a, d = state[3] ^ b;
  state[0] = a ^ d;
  state[1] = b ^ c;
  state[2] = c ^ b << 17;
  state[3] = rotate(d, 45);
  return rotate(b * 5, 7) * 9;
}

void alb_jail_seed(alb_jail *jail, uint64_t first, uint64_t second) {
  memcpy(jail->random, (uint64_t[]){first, 0xFF, second, 0}, sizeof jail->random);
  for (int i = 0; i < WARM_UP; i++) draw(jail->random);
}

static int random_number(lua_State *L) {
  uint64_t *state = alb_jail_of(L)->random, bits = draw(state);
  int count = lua_gettop(L);
  if (count > 2) return luaL_error(L, "wrong number of arguments");
  if (count == 0) {
    lua_pushnumber(L, (lua_Number)(bits >> (64 - FRACTION_BITS)) / (1ULL << FRACTION_BITS));
    return 1;
  }
  lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1, high = luaL_checkinteger(L, count);
  if (count == 1 && high == 0) {
    lua_pushinteger(L, (lua_Integer)bits);
    return 1;
  }
  luaL_argcheck(L, low <= high, count, "interval is empty");
  uint64_t span = (uint64_t)high - (uint64_t)low, mask = span;
  for (int shift = 1; shift < 64; shift *= 2) mask |= mask >> shift;
  while ((bits & mask) > span) bits = draw(state);
  uint64_t chosen = (bits & mask) + (uint64_t)low;
  lua_pushinteger(L, (lua_Integer)chosen);
  return 1;
}

static lua_Integer seed_at(lua_State *L, int index) {
  int is_whole;
  lua_Integer seed = lua_tointegerx(L, index, &is_whole);
  if (is_whole) return seed;
  double number = luaL_checknumber(L, index);
  memcpy(&seed, &number, sizeof seed);
  return seed;
}

/* With no argument Lua would read the clock. */
static int set_seed(lua_State *L) {
  alb_jail *jail = alb_jail_of(L);
  lua_Integer first = lua_isnone(L, 1) ? (lua_Integer)draw(jail->random) : seed_at(L, 1);
  lua_Integer second = luaL_optinteger(L, 2, 0);
  alb_jail_seed(jail, (uint64_t)first, (uint64_t)second);
  lua_pushinteger(L, first);
  lua_pushinteger(L, second);
  return 2;
}

void alb_jail_open_math(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"random", random_number}, {"randomseed", set_seed}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
  alb_jail_wrap(L, "max", alb_jail_reads_arguments);
  alb_jail_wrap(L, "min", alb_jail_reads_arguments);
}
