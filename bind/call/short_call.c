/* The C functions behind the closures. A *short* call is a plain one with one or two parameters,
   and has a copy of the steps for each way of passing those, so it needs no loop and no switch. */
#include "bind/call/take.h"

static ALB_INLINE const call_plan *own_plan(lua_State *L) {
  return lua_touserdata(L, lua_upvalueindex(2));
}

static int call_any(lua_State *L) { return alb_call_with(L, own_plan(L)); }

static int call_pointer(lua_State *L) {
  return alb_call_plan(L, lua_touserdata(L, lua_upvalueindex(1)));
}

static ALB_NOINLINE int call_again(lua_State *L, const call_plan *how, taking outcome) {
  lua_settop(L, how->visible);
  return outcome == TAKE_AGAIN ? alb_call_with(L, how) : alb_call_generally(L, how);
}

/* A build for debugging gains nothing from a copy for each shape, and would take long to compile.
 */
#if defined __OPTIMIZE__ && !ALB_ASSERTING
#define FOR_EACH_SHAPE ALB_INLINE
#else
#define FOR_EACH_SHAPE ALB_NOINLINE
#endif

/* What is needed after the call is read from memory again, which costs less than a register that
   must be saved. */
static FOR_EACH_SHAPE int call_short(lua_State *L, passing first, passing second,
                                     bool gives_struct) {
  const call_plan *how = own_plan(L);
  if (!ALB_LIKELY(lua_gettop(L) == how->short_count)) return alb_call_with_any_count(L, how);
  int count = second == PASS_NONE ? 1 : 2;
  argument args[2];
  void *addresses[2];
  cell scalar;
  void *result = &scalar;
  if (gives_struct) result = alb_new_unset_struct(L, how->params[count].class)->address;
  taking outcome = take_argument(L, &how->params[0], first, 1, &args[0], &addresses[0]);
  if (ALB_LIKELY(outcome == TAKE_DONE) && count == 2)
    outcome = take_argument(L, &how->params[1], second, 2, &args[1], &addresses[1]);
  if (!ALB_LIKELY(outcome == TAKE_DONE)) return call_again(L, how, outcome);

  frame running;
  alb_enter_as(FRAME_SHORT_CALL, &running, L, how->ctx, how->signature, addresses);
  how->thunk(how->address, result, addresses);
  context *ctx = how->ctx;
  alb_leave_call(&running, ctx);
  alb_check_callbacks(&running, ctx);

  if (gives_struct) return 1;
  if (second != PASS_OUT && !how->result_count) return 0;
  how->params[count].give(L, &scalar, how->result);
  if (second != PASS_OUT) return 1;
  how->params[1].give(L, args[1].value.pointer, how->outputs);
  return how->result_count;
}

/* clang-format off */
#define EACH_RESULT(X, a, b) X(a, b, 0) X(a, b, 1)
#define EACH_SECOND(X, a) \
  EACH_RESULT(X, a, NONE) EACH_RESULT(X, a, DOUBLE) EACH_RESULT(X, a, FLOAT) \
  EACH_RESULT(X, a, INTEGER) EACH_RESULT(X, a, STRING) EACH_RESULT(X, a, STRUCT) \
  EACH_RESULT(X, a, POINTER) X(a, OUT, 0)
#define EACH_SHAPE(X) \
  EACH_SECOND(X, DOUBLE) EACH_SECOND(X, FLOAT) EACH_SECOND(X, INTEGER) EACH_SECOND(X, STRING) \
  EACH_SECOND(X, STRUCT) EACH_SECOND(X, POINTER) X(BYTES, READY, 0) X(ARRAY, READY, 0)

#define DEFINE_CALL(a, b, r) \
  static int call_##a##_##b##_##r(lua_State *L) { return call_short(L, PASS_##a, PASS_##b, r); }
#define LIST_CALL(a, b, r) [PASS_##a][PASS_##b][r] = call_##a##_##b##_##r,

EACH_SHAPE(DEFINE_CALL)

static const lua_CFunction short_calls[PASS_OUT][PASS_NONE + 1][2] = {EACH_SHAPE(LIST_CALL)};
/* clang-format on */

/* NULL unless the plan is for a short call. */
static lua_CFunction short_call_for(const call_plan *how) {
  size_t count = how->signature->count;
  if (how->plain_count < 0 || !count || count > 2 || how->destroyed || how->writes_back ||
      how->result->giving == GIVE_OWNED)
    return NULL;
  unsigned first = how->params[0].passing, second = count == 2 ? how->params[1].passing : PASS_NONE;
  if (first >= PASS_OUT || (count == 2 && second >= PASS_NONE)) return NULL;
  return short_calls[first][second][how->reserves];
}

lua_CFunction alb_body_for(const call_plan *how) {
  if (!how->function) return call_pointer;
  lua_CFunction body = short_call_for(how);
  return body ? body : call_any;
}
