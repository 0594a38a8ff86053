/* table.sort as a merge sort. Lua's cannot be interrupted, and it picks pivots by the clock, which
   would put equal elements in another order in each run. */
#include <limits.h>
#include <string.h>

#include "bind/mods/jail/internal.h"

enum { COMPARATOR = 2 };

typedef struct sorter {
  lua_State *L;
  int list;
  alb_jail_less less;
  int *order, *spare; /* indices of the list, which stays as it is until they are sorted */
} sorter;

static bool comes_before(const sorter *s, int a, int b) {
  lua_geti(s->L, s->list, a);
  lua_geti(s->L, s->list, b);
  return s->less(s->L);
}

static void sort_range(const sorter *s, int *order, int count) {
  if (count < 2) return;
  int half = count / 2, left = 0, right = half;
  sort_range(s, order, half);
  sort_range(s, order + half, count - half);
  if (count > 8 && !comes_before(s, order[half], order[half - 1])) return;
  memcpy(s->spare, order, (size_t)half * sizeof *order);
  for (int *out = order; left < half; out++)
    *out = right < count && comes_before(s, order[right], s->spare[left]) ? order[right++]
                                                                          : s->spare[left++];
}

/* Moves each cycle of the permutation round by one. */
static void rearrange(const sorter *s, int count) {
  lua_State *L = s->L;
  for (int first = 1; first <= count; first++) {
    if (s->order[first - 1] == first) continue;
    lua_geti(L, s->list, first);
    for (int to = first, from = 0; from != first; to = from) {
      from = s->order[to - 1];
      s->order[to - 1] = to;
      spend(L, alb_jail_of(L), 0);
      if (from != first) lua_geti(L, s->list, from);
      lua_seti(L, s->list, to);
    }
  }
}

void alb_jail_sort_list(lua_State *L, int list, int count, alb_jail_less less) {
  enum { FEW = 64 };
  int few[FEW + FEW / 2], top = lua_gettop(L);
  size_t size = ((size_t)count + (size_t)count / 2) * sizeof(int);
  int *order = count <= FEW ? few : lua_newuserdatauv(L, size, 0);
  for (int i = 0; i < count; i++) order[i] = i + 1;
  sorter s = {L, list, less, order, order + count};
  sort_range(&s, order, count);
  rearrange(&s, count);
  lua_settop(L, top);
}

static bool by_operator(lua_State *L) {
  alb_jail *jail = alb_jail_of(L);
  bool counts_bytes = is_lockstep(jail) && lua_type(L, -1) == LUA_TSTRING;
  spend(L, jail, CALL_WORK + (counts_bytes ? lua_rawlen(L, -1) / BYTES_PER_UNIT : 0));
  bool is_less = lua_compare(L, -2, -1, LUA_OPLT);
  lua_pop(L, 2);
  return is_less;
}

static bool by_function(lua_State *L) {
  spend(L, alb_jail_of(L), CALL_WORK);
  lua_pushvalue(L, COMPARATOR);
  lua_insert(L, -3);
  lua_call(L, 2, 1);
  bool is_less = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return is_less;
}

int alb_jail_sort(lua_State *L) {
  lua_Integer count = alb_jail_list_length(L, true);
  if (count < 2) return 0;
  luaL_argcheck(L, count < INT_MAX, 1, "array too big");
  bool has_function = !lua_isnoneornil(L, COMPARATOR);
  if (has_function) luaL_checktype(L, COMPARATOR, LUA_TFUNCTION);
  alb_jail_sort_list(L, 1, (int)count, has_function ? by_function : by_operator);
  return 0;
}
