/* The C functions behind the closures. A *short* call is a plain one with up to two parameters,
   and has a copy of the steps for each way of passing those, so it needs no loop and no switch. */
#include "bind/call/plain_call.h"

static ALB_INLINE const call_plan *own_plan(lua_State *L) {
  return lua_touserdata(L, lua_upvalueindex(2));
}

static int call_any(lua_State *L) { return alb_call_with(L, own_plan(L)); }

static int call_pointer(lua_State *L) {
  return alb_call_plan(L, lua_touserdata(L, lua_upvalueindex(1)));
}

static ALB_NOINLINE int call_again(lua_State *L, const call_plan *how, taking outcome) {
  if (outcome != TAKE_AGAIN) return alb_call_refused(L, how);
  lua_settop(L, how->visible);
  return alb_call_with(L, how);
}

/* A build for debugging gains nothing from a copy for each shape, and would take long to compile.
 */
#if defined __OPTIMIZE__ && !ALB_ASSERTING
#define FOR_EACH_SHAPE ALB_INLINE
#else
#define FOR_EACH_SHAPE ALB_NOINLINE
#endif

static FOR_EACH_SHAPE int call_short(lua_State *L, passing first, passing second, effect known) {
  const call_plan *how = own_plan(L);
  if (!ALB_LIKELY(lua_gettop(L) == how->short_count)) return alb_call_with_any_count(L, how);
  int count = (first != PASS_NONE) + (second != PASS_NONE);
  plain_call c;
  void *result = reserve_results(L, how, known, &c);
  taking outcome = TAKE_DONE;
  if (count > 0) outcome = take_argument(L, &how->params[0], first, 1, &c.args[0], &c.addresses[0]);
  if (count > 1 && ALB_LIKELY(outcome == TAKE_DONE))
    outcome = take_argument(L, &how->params[1], second, 2, &c.args[1], &c.addresses[1]);
  if (!ALB_LIKELY(outcome == TAKE_DONE)) return call_again(L, how, outcome);
  if (known == EFFECT_DESTROY && !prepare_to_destroy(how, 0, &c)) return alb_call_refused(L, how);
  run(L, how, known, &c, result);
  if (known == EFFECT_STRUCT) return 1;
  if (second != PASS_OUT && !how->result_count) return 0;
  how->params[count].give(L, &c.scalar, how->result);
  if (second != PASS_OUT) return 1;
  how->params[1].give(L, c.args[1].value.pointer, how->outputs);
  return how->result_count;
}

/* clang-format off */
#define EACH_RESULT(X, a, b) X(a, b, NONE) X(a, b, STRUCT)
#define EACH_SECOND(X, a) \
  EACH_RESULT(X, a, NONE) EACH_RESULT(X, a, DOUBLE) EACH_RESULT(X, a, FLOAT) \
  EACH_RESULT(X, a, INTEGER) EACH_RESULT(X, a, STRING) EACH_RESULT(X, a, STRUCT) \
  EACH_RESULT(X, a, POINTER) X(a, OUT, NONE) X(a, NONE, OWNED)
#define EACH_SHAPE(X) \
  EACH_SECOND(X, DOUBLE) EACH_SECOND(X, FLOAT) EACH_SECOND(X, INTEGER) EACH_SECOND(X, STRING) \
  EACH_SECOND(X, STRUCT) EACH_SECOND(X, POINTER) EACH_RESULT(X, NONE, NONE) X(NONE, NONE, OWNED) \
  X(POINTER, NONE, DESTROY) X(BYTES, READY, NONE) X(ARRAY, READY, NONE)

#define DEFINE_CALL(a, b, e) \
  static int call_##a##_##b##_##e(lua_State *L) { \
    return call_short(L, PASS_##a, PASS_##b, EFFECT_##e); \
  }
#define LIST_CALL(a, b, e) [PASS_##a][PASS_##b][EFFECT_##e] = call_##a##_##b##_##e,

EACH_SHAPE(DEFINE_CALL)

static const lua_CFunction short_calls[PASS_NONE + 1][PASS_NONE + 1][EFFECT_ANY] = {
    EACH_SHAPE(LIST_CALL)};
/* clang-format on */

static effect effect_of(const call_plan *how) {
  if (how->writes_back || (how->reserves && (how->outputs || how->destroyed))) return EFFECT_ANY;
  if (how->reserves) return how->result->giving == GIVE_OWNED ? EFFECT_OWNED : EFFECT_STRUCT;
  return how->destroyed ? EFFECT_DESTROY : EFFECT_NONE;
}

/* NULL unless the plan is for a short call. */
static lua_CFunction short_call_for(const call_plan *how) {
  size_t count = how->signature->count;
  unsigned ways[2] = {PASS_NONE, PASS_NONE};
  if (how->plain_count < 0 || count > 2 || effect_of(how) == EFFECT_ANY) return NULL;
  for (size_t i = 0; i < count; i++)
    if ((ways[i] = how->params[i].passing) >= PASS_NONE) return NULL;
  return short_calls[ways[0]][ways[1]][effect_of(how)];
}

lua_CFunction alb_body_for(const call_plan *how) {
  if (!how->function) return call_pointer;
  lua_CFunction body = short_call_for(how);
  return body ? body : call_any;
}
