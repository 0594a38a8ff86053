/* A call that has no duties. It takes the same steps as in call.c, but keeps no record of where
   each argument came from, since nothing would read that. */
#include "bind/call/take.h"

typedef struct plain_call {
  argument args[MAX_PLAIN_PARAMS];
  void *addresses[MAX_PLAIN_PARAMS];
} plain_call;

/* It takes no address from its caller, which would have to keep that in a register. */
static ALB_NOINLINE void deliver_failure(lua_State *L, context *ctx, unsigned what) {
  alb_deliver_failure(&(frame){.L = L, .failure = what}, ctx);
}

/* `owned` is the index of the reference that was reserved for the result, or 0. */
static ALB_INLINE void run(lua_State *L, const call_plan *how, void **addresses, void *result,
                           int owned) {
  context *ctx = how->ctx;
  frame running;
  alb_enter_as(FRAME_PLAIN_CALL, &running, L, ctx, how->signature, addresses);
  how->thunk(how->address, result, addresses);
  alb_leave_call(&running, ctx);
  if (owned && ((cell *)result)->pointer)
    alb_fill_owned(L, owned, ((cell *)result)->pointer, 1, how->result->field);
  if (running.failure | atomic_load_explicit(&ctx->alarm, memory_order_relaxed))
    deliver_failure(L, ctx, running.failure);
}

static ALB_NOINLINE int call_generally(lua_State *L, const call_plan *how) {
  lua_settop(L, how->visible);
  return alb_call_generally(L, how);
}

static ALB_INLINE void give_outputs(lua_State *L, const call_plan *how, const plain_call *c) {
  for (const param_plan *param = how->outputs; param; param = param->next_output) {
    const argument *arg = &c->args[param->position];
    if (param->giving == GIVE_STRUCT)
      lua_pushvalue(L, arg->source);
    else
      give(L, how, param, &arg->pointee);
  }
}

/* Missing arguments become nil, which each parameter judges for itself. */
static ALB_NOINLINE bool fill_in_arguments(lua_State *L, const call_plan *how) {
  if (lua_gettop(L) > how->plain_count) return false;
  alb_need_stack(L, how->plain_count + LUA_MINSTACK);
  lua_settop(L, how->plain_count);
  return true;
}

static int reserve_owned(lua_State *L, const call_plan *how) {
  const alb_type *type = how->signature->target;
  alb_reserve_owned(L, how->ctx, (shape){alb_completed(type->target), 1, false},
                    const_flags(type->target_const));
  return lua_gettop(L);
}

/* Userdata for the results are made before any address is taken, since that may run finalizers. */
static ALB_INLINE int call_plainly(lua_State *L, const call_plan *how,
                                   int (*refused)(lua_State *L, const call_plan *how)) {
  plain_call c;
  cell scalar;
  void *result = &scalar;
  int owned = 0;
  if (how->reserves) {
    reserve_outputs(L, how, c.args);
    if (how->result->giving == GIVE_STRUCT)
      result = alb_new_unset_struct(L, how->result->class)->address;
    if (how->result->giving == GIVE_OWNED) owned = reserve_owned(L, how);
  }
  if (!ALB_LIKELY(take_arguments(L, how, 0, c.args, c.addresses))) return refused(L, how);
  run(L, how, c.addresses, result, owned);
  give(L, how, how->result, &scalar);
  give_outputs(L, how, &c);
  return how->result_count;
}

int alb_call_with(lua_State *L, const call_plan *how) {
  if (!ALB_LIKELY(lua_gettop(L) == how->plain_count) && !fill_in_arguments(L, how))
    return alb_call_plan(L, how);
  return call_plainly(L, how, call_generally);
}

static int give_up(lua_State *L, const call_plan *how) {
  lua_settop(L, how->visible);
  return -1;
}

int alb_try_plain_call(lua_State *L, const call_plan *how) { return call_plainly(L, how, give_up); }

bool alb_call_into(lua_State *L, const call_plan *how, int base, void *result) {
  plain_call c;
  if (lua_gettop(L) - base != how->plain_count || how->outputs ||
      !take_arguments(L, how, base, c.args, c.addresses))
    return false;
  run(L, how, c.addresses, result, 0);
  return true;
}

/* ---- The closures' C functions ---- */

static ALB_INLINE const call_plan *own_plan(lua_State *L) {
  return lua_touserdata(L, lua_upvalueindex(1));
}

static int call_any(lua_State *L) { return alb_call_with(L, own_plan(L)); }

static int call_with_duties(lua_State *L) { return alb_call_plan(L, own_plan(L)); }

static ALB_NOINLINE int give_result(lua_State *L, const call_plan *how, int64_t bits) {
  give(L, how, how->result, &(cell){.integer = bits});
  return 1;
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

/* The same steps with no loop, for one or two parameters whose passing is a constant. */
static FOR_EACH_SHAPE int call_short(lua_State *L, passing first, passing second,
                                     bool gives_struct) {
  const call_plan *how = own_plan(L);
  if (!ALB_LIKELY(lua_gettop(L) == how->short_count)) return alb_call_with(L, how);
  argument args[2];
  void *addresses[2];
  cell scalar;
  void *result = &scalar;
  if (gives_struct) result = alb_new_unset_struct(L, how->result->class)->address;
  taking outcome = take_argument(L, how, &how->params[0], first, 1, &args[0], &addresses[0]);
  if (ALB_LIKELY(outcome == TAKE_DONE) && second != PASS_NONE)
    outcome = take_argument(L, how, &how->params[1], second, 2, &args[1], &addresses[1]);
  if (!ALB_LIKELY(outcome == TAKE_DONE)) return call_again(L, how, outcome);
  run(L, how, addresses, result, 0);
  if (gives_struct) return 1;
  giving way = (giving)how->params[second == PASS_NONE ? 1 : 2].giving;
  if (!ALB_LIKELY(way == GIVE_DOUBLE))
    return way == GIVE_NOTHING ? 0 : give_result(L, how, scalar.integer);
  lua_pushnumber(L, scalar.real); /* NOLINT(clang-analyzer-core.CallAndMessage): C has set it. */
  return 1;
}

/* clang-format off */
#define EACH_RESULT(X, a, b) X(a, b, 0) X(a, b, 1)
#define EACH_SECOND(X, a) \
  EACH_RESULT(X, a, NONE) EACH_RESULT(X, a, DOUBLE) EACH_RESULT(X, a, FLOAT) \
  EACH_RESULT(X, a, INTEGER) EACH_RESULT(X, a, STRING) EACH_RESULT(X, a, STRUCT) \
  EACH_RESULT(X, a, POINTER)
#define EACH_SHAPE(X) \
  EACH_SECOND(X, DOUBLE) EACH_SECOND(X, FLOAT) EACH_SECOND(X, INTEGER) EACH_SECOND(X, STRING) \
  EACH_SECOND(X, STRUCT) EACH_SECOND(X, POINTER)

#define DEFINE_CALL(a, b, r) \
  static int call_##a##_##b##_##r(lua_State *L) { return call_short(L, PASS_##a, PASS_##b, r); }
#define LIST_CALL(a, b, r) [PASS_##a][PASS_##b][r] = call_##a##_##b##_##r,

EACH_SHAPE(DEFINE_CALL)

static const lua_CFunction short_calls[PASS_NONE][PASS_NONE + 1][2] = {EACH_SHAPE(LIST_CALL)};
/* clang-format on */

lua_CFunction alb_body_for(const call_plan *how) {
  size_t count = how->signature->count;
  if (how->duties & ~DUTY_REQUIRE) return call_with_duties;
  if (how->plain_count != (int)count || !count || count > 2 || how->outputs ||
      how->result->giving == GIVE_OWNED)
    return call_any;
  if (!how->reserves && how->signature->target->size > sizeof(int64_t)) return call_any;
  unsigned first = how->params[0].passing, second = count == 2 ? how->params[1].passing : PASS_NONE;
  if (first >= PASS_NONE || second > PASS_NONE) return call_any;
  return short_calls[first][second][how->reserves];
}
