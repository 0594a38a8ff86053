/* std::function. C++ calls a script's function as it would a callback, though with no closure of
   libffi's. A script calls C++'s through a plan, as it would a function pointer. */
#include "bind/call/callback.h"
#include "bind/call/cxx.h"
#include "bind/convert/standard.h"
#include "reflect/object/value.h"

/* ---- A script's function, for C++ ---- */

/* It is pinned while any std::function has its callee. */
typedef struct kept_function {
  whole_callback callback;
  alb_closure closure;
  alb_std_callee *callee;
} kept_function;

static bool call_script(alb_std_callee *callee, void *result, void *const *args) {
  kept_function *self = callee->state;
  const context *ctx = self->closure.context;
  if (!ctx->registry) return false;
  bool is_made_by_bytes = !(self->closure.signature->target->traits & ALB_TRAIT_MOVE);
  self->closure.handler(&self->closure, result, args);
  return is_made_by_bytes || atomic_compare_exchange_strong(&self->callback.given, &result, NULL);
}

static void release_callee(kept_function *self) {
  alb_std_callee *callee = self->callee;
  self->callee = NULL;
  if (!callee) return;
  callee->call = NULL;
  if (atomic_fetch_sub((_Atomic(size_t) *)&callee->users, 1) == 1) callee->release(callee);
}

/* C++ drops its copies unseen, and on any thread. So each kept function has a *sentry*, which is
   always garbage, and whose finalizer looks at the count once in each cycle of the collector. */
static int collect(lua_State *L) {
  context *ctx = lua_touserdata(L, lua_upvalueindex(1));
  if (lua_rawlen(L, 1)) {
    release_callee(lua_touserdata(L, 1));
    return 0;
  }
  lua_getiuservalue(L, 1, 1);
  kept_function *self = lua_touserdata(L, -1);
  if (!self || !ctx->registry) return 0;
  if (self->callee && atomic_load((_Atomic(size_t) *)&self->callee->users) > 1) {
    lua_getmetatable(L, 1);
    lua_setmetatable(L, 1);
    return 0;
  }
  alb_push_table(L, ctx, TABLE_PINS);
  lua_pushnil(L);
  lua_rawsetp(L, -2, self);
  return 0;
}

/* The sentry is left on top, so that it waits until the function has its callee. */
static kept_function *push_kept(lua_State *L, context *ctx, int function, const alb_type *type) {
  alb_set_collector(L, ctx, TABLE_CALLEE_META, collect);
  kept_function *self =
      alb_new_collected(L, ctx, sizeof *self, CALLBACK_USER_VALUES, TABLE_CALLEE_META);
  self->closure =
      (alb_closure){self, type->callable->target,
                    ctx->policy ? ctx->policy->run_callback : alb_run_callback, .context = ctx};
  self->closure.number = -(int64_t)((uintptr_t)self / sizeof(void *)); /* unlike any of libffi's */
  self->callback.base.closure = &self->closure;
  set_user_value_from(L, CALLBACK_FUNCTION, function);
  alb_new_collected(L, ctx, 0, 1, TABLE_CALLEE_META);
  lua_insert(L, -2);
  alb_list_callback(L, ctx);
  alb_table_set(L, ctx, TABLE_PINS, self);
  lua_setiuservalue(L, -2, 1);
  return self;
}

#define LACKS_CODE "it needs a function of C++ that nothing defines"

static void bind(lua_State *L, object *wrapper, int function, const error_path *where) {
  const alb_type *type = wrapper->class->type;
  if (!type->std_code->bind) alb_raise_at(L, where, LACKS_CODE);
  kept_function *self = push_kept(L, wrapper->class->ctx, function, type);
  alb_error error = {.message = "out of memory"};
  alb_finalize_values(type, wrapper->address, 1);
  if (!alb_run_operation(type, type->std_code->bind, wrapper->address, (void *[]){&self->callee},
                         &error) ||
      !self->callee) {
    alb_construct_values(type, wrapper->address, 1, NULL);
    alb_raise_at(L, where, "%s", error.message);
  }
  self->callee->call = call_script;
  self->callee->state = self;
  lua_pop(L, 1);
}

/* ---- C++'s function, for a script. The closure's upvalues are a plan and its own wrapper ---- */

static void invoke(lua_State *L, void *result, void *const *args) {
  const call_plan *how = lua_touserdata(L, lua_upvalueindex(1));
  object *wrapper = lua_touserdata(L, lua_upvalueindex(2));
  const alb_type *type = wrapper->class->type;
  void *function = alb_resolve(wrapper), *all[ALB_MAX_PARAMS] = {&function};
  alb_error error = {.message = "it has ended"};
  for (size_t i = 1; i < how->signature->count; i++) all[i] = args[i];
  if (type->std_code && !type->std_code->invoke)
    alb_fail_running_call(how->ctx, how->name, LACKS_CODE);
  else if (!function || !alb_require_std_code(type, &error) ||
           !alb_run_operation(type, type->std_code->invoke, result, all, &error))
    alb_fail_running_call(how->ctx, how->name, error.message);
}

static int call_cxx(lua_State *L) {
  return alb_call_plan(L, lua_touserdata(L, lua_upvalueindex(1)));
}

static object *push_empty(lua_State *L, context *ctx, const alb_type *type) {
  return alb_stage_standard(L, ctx, 0, &(error_path){.type = type});
}

static void copy(lua_State *L, object *to, object *from) {
  alb_error error;
  if (!alb_copy_value(to->class->type, to->address, alb_require(L, from), &error))
    alb_raise_error(L, &error);
}

/* The closure has a copy, since the call may replace the very function that it came from. */
static void push_closure(lua_State *L, object *wrapper) {
  const alb_type *type = wrapper->class->type;
  context *ctx = wrapper->class->ctx;
  alb_field field = {.name = "std::function", .type = type->callable, .owner = (alb_type *)type};
  alb_push_field_plan(L, ctx, &field, invoke);
  ((call_plan *)lua_touserdata(L, -1))->body = call_cxx;
  copy(L, push_empty(L, ctx, type), wrapper);
  lua_pushcclosure(L, call_cxx, 2);
  alb_track(L, ctx);
}

void alb_unwrap_function(lua_State *L) {
  object *wrapper = lua_touserdata(L, -1);
  const alb_type *type = wrapper->class->type;
  alb_error error;
  if (!alb_require_std_code(type, &error)) alb_raise_error(L, &error);
  void *at = alb_require(L, wrapper);
  const alb_std_callee *callee = type->std_code->container.get(at, 0, 0);
  if (!type->std_code->container.count(at, 0))
    lua_pushnil(L);
  else if (callee && callee->call == call_script &&
           alb_push_callback_at(L, wrapper->class->ctx, callee->state))
    replace_with_user_value(L, CALLBACK_FUNCTION);
  else
    push_closure(L, wrapper);
  lua_remove(L, -2);
}

/* The wrapper of a function that came from C++, if it has this type. */
static object *wrapper_in(lua_State *L, int function, const alb_type *type) {
  if (lua_tocfunction(L, function) != call_cxx) return NULL;
  lua_getupvalue(L, function, 2);
  object *wrapper = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return wrapper->class->type == type ? wrapper : NULL;
}

void alb_store_function(lua_State *L, target to, int value, const error_path *where) {
  context *ctx = context_at(L, to.at);
  bool is_empty = lua_isnoneornil(L, value);
  if (!is_empty && !lua_isfunction(L, value)) alb_raise_expected(L, where, "function", value);
  object *staged = push_empty(L, ctx, where->type), *given = wrapper_in(L, value, where->type);
  if (given)
    copy(L, staged, given);
  else if (!is_empty)
    bind(L, staged, value, where);
  alb_swap_values(ctx->registry, where->type, staged->address, alb_require_address(L, to.at), NULL);
  alb_finalize_now(L, staged);
  lua_pop(L, 1);
}
