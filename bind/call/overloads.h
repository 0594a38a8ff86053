/* Chooses among C++ functions by the arguments that a script gives. */
#ifndef ALBEDO_BIND_CALL_OVERLOADS_H
#define ALBEDO_BIND_CALL_OVERLOADS_H

#include "bind/call/call.h"

/* ---- rank.c ---- */

/* A lower cost is a better fit, and a call costs the sum of its arguments' costs. Only ties between
   one type's kinds of pointer are settled by less than a step. */
enum {
  COST_STEP = 8,
  COST_CONVERSION = 100 * COST_STEP, /* from another kind of value, such as a table */
  COST_NO_FIT = 1 << 20
};

/* Each table within a table takes some of the stack, so its height limits their nesting. */
enum { TALLEST_STACK = 1000 };

/* `least` and `most` bound the cost for every value of the same Lua type and class that fits. */
typedef struct fit {
  int cost, least, most;
} fit;

static inline fit fixed_fit(int cost) { return (fit){cost, cost, cost}; }

/* How well the `count` values on the stack from `first` fit a plan. It may allocate. */
fit alb_rank_call(lua_State *L, const call_plan *how, int first, int count);

/* ---- overloads.c ---- */

/* What one set of arguments was found to call. A key tells a value's Lua type and class. */
enum { MAX_KEYS = 4, MAX_KEYED_COUNT = 15 };
typedef struct choice {
  const call_plan *plan; /* NULL for a free place */
  uintptr_t keys[MAX_KEYS];
  int count;
} choice;

enum { KEYING_NOT_YET, KEYING_DONE, KEYING_IMPOSSIBLE };

/* A function that has default arguments has one plan for each count of them. */
typedef struct candidates {
  size_t count, choice_count, choice_mask;
  choice *choices;
  /* For each count of arguments, those in which the candidates differ. The list ends with 0. */
  uint8_t keyed[MAX_KEYED_COUNT + 1][MAX_KEYS + 1];
  uint8_t keying[MAX_KEYED_COUNT + 1];
  const call_plan *plans[];
} candidates;

/* The first upvalue of a closure. Its candidates are found again when a module comes or goes. */
typedef struct overload_set {
  context *ctx;
  unsigned epoch;
  candidates *found;
  const alb_function *function;  /* any that has the name; NULL for an operator */
  const char *cxx_name, *symbol; /* of an operator: "operator^", and "~" as scripts write it */
} overload_set;

/* Pushes what a script calls by this function's name. With no overloads and no default arguments,
   that is what alb_push_function gives. */
void alb_push_overloads(lua_State *L, context *ctx, const alb_function *function);

/* Each gives a set that lasts as long as the state. The strings must be constants. */
overload_set *alb_overloads_of(lua_State *L, context *ctx, const alb_function *function);
overload_set *alb_operator_overloads(lua_State *L, context *ctx, const char *cxx_name,
                                     const char *symbol);

/* The set behind a closure from alb_push_overloads, or NULL. */
overload_set *alb_to_overloads(lua_State *L, int index);

/* The best plan for the `count` values from `first`, or NULL if none fits. It raises for a tie. */
const call_plan *alb_choose(lua_State *L, overload_set *set, int first, int count);

/* These take the arguments from the whole stack. The first gives -1 if none fits. */
int alb_try_overloads(lua_State *L, overload_set *set);
int alb_call_overloads(lua_State *L, overload_set *set);
const call_plan *alb_require_choice(lua_State *L, overload_set *set);
_Noreturn void alb_raise_no_overload(lua_State *L, overload_set *set);

/* ---- candidates.c ---- */

/* Pushes the set's candidates, which it finds first if need be. */
candidates *alb_push_candidates(lua_State *L, overload_set *set);

void alb_find_keyed(candidates *found, int count);

/* Whether a mod sees any function that has this one's name. */
bool alb_shows_overload(lua_State *L, const context *ctx, const alb_function *function);

#endif
