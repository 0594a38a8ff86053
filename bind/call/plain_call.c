/* A plain call. It takes the same steps as in call.c, but keeps no record of where each argument
   came from, since nothing would read that. */
#include "bind/call/take.h"

typedef struct plain_call {
  frame running;
  object *owned; /* the reference for an `owned` result, or NULL; it is on top of the stack */
  const param_plan *destroys; /* the parameter whose object will end, or NULL */
  uint64_t records_before;    /* as in a `call`, if it destroys one */
  cell scalar;                /* the result, unless that is a struct */
  void *addresses[MAX_PLAIN_PARAMS];
  argument args[MAX_PLAIN_PARAMS];
} plain_call;

/* Gives the place for the result. */
static ALB_INLINE void *reserve_results(lua_State *L, const call_plan *how, plain_call *c) {
  if (how->outputs) alb_reserve_outputs(L, how, c->args);
  if (how->result->giving == GIVE_STRUCT)
    return alb_new_unset_struct(L, how->result->class)->address;
  if (how->result->giving == GIVE_OWNED) {
    const alb_type *type = how->signature->target;
    klass *class = alb_class_of(L, how->ctx, alb_completed(type->target));
    c->owned = alb_reserve_owned_struct(L, class, const_flags(type->target_const));
  }
  return &c->scalar;
}

/* call.c words the refusals, and ends the parts of an object that owns any. */
static ALB_INLINE bool prepare_to_destroy(const call_plan *how, plain_call *c) {
  const object *o = c->args[how->last_destroyed].header;
  if (!o) return true;
  c->destroys = &how->params[how->last_destroyed];
  c->records_before = how->ctx->registry->records_made;
  return alb_is_surely_destroyable(how->ctx, o) && !(o->class->type->traits & ALB_TRAIT_OWNS);
}

static ALB_INLINE void finish(const plain_call *c, context *ctx) {
  alb_leave_call(&c->running, ctx);
  if (c->destroys)
    alb_end_argument(c->running.L, c->destroys->given, c->destroys->field,
                     &c->args[c->destroys->position], c->records_before);
}

void alb_finish_plain_call(frame *running, context *ctx) {
  finish(ALB_OUTER(plain_call, running, running), ctx);
}

/* Lua comes to own the result even if a callback has failed. */
static ALB_INLINE void run(lua_State *L, const call_plan *how, plain_call *c, void *result) {
  context *ctx = how->ctx;
  alb_enter_as(FRAME_PLAIN_CALL, &c->running, L, ctx, how->signature, c->addresses);
  how->thunk(how->address, result, c->addresses);
  finish(c, ctx);
  if (c->owned && !(c->running.failure & FAILURE_THROWN) && c->scalar.pointer)
    alb_fill_owned_struct(L, -1, c->owned, c->scalar.pointer, how->result->field);
  alb_check_callbacks(&c->running, ctx);
}

static ALB_NOINLINE int refuse(lua_State *L, const call_plan *how, bool gives_up) {
  lua_settop(L, how->visible);
  if (gives_up) return -1;
  return how->destroyed ? alb_call_plan(L, how) : alb_call_generally(L, how);
}

/* Userdata for the results are made before any address is taken, since that may run finalizers. */
int alb_call_plainly(lua_State *L, const call_plan *how, bool gives_up) {
  plain_call c;
  c.owned = NULL, c.destroys = NULL;
  void *result = how->reserves ? reserve_results(L, how, &c) : &c.scalar;
  if (!ALB_LIKELY(take_arguments(L, how, 0, c.args, c.addresses)) ||
      (how->destroyed && !prepare_to_destroy(how, &c)))
    return refuse(L, how, gives_up);
  run(L, how, &c, result);
  if (how->writes_back) alb_write_back(L, how, c.args);
  how->result->give(L, &c.scalar, how->result);
  for (const param_plan *param = how->outputs; param; param = param->next_output)
    param->give(L, &c.args[param->position].pointee, param);
  return how->result_count;
}

/* Missing arguments become nil, which each parameter judges for itself. */
int alb_call_with_any_count(lua_State *L, const call_plan *how) {
  if (how->plain_count < 0 || lua_gettop(L) > how->plain_count) return alb_call_plan(L, how);
  alb_need_stack(L, how->plain_count + LUA_MINSTACK);
  lua_settop(L, how->plain_count);
  return alb_call_plainly(L, how, false);
}

bool alb_call_into(lua_State *L, const call_plan *how, int base, void *result) {
  plain_call c;
  c.owned = NULL, c.destroys = NULL;
  if (lua_gettop(L) - base != how->plain_count || how->outputs || how->destroyed ||
      how->writes_back || !take_arguments(L, how, base, c.args, c.addresses))
    return false;
  run(L, how, &c, result);
  return true;
}
