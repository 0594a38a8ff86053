/* The steps of a plain call. They are those of call.c, but keep no record of where each argument
   came from, since nothing would read that. plain_call.c has them for any plan, and short_call.c
   for each of the commonest shapes. */
#ifndef ALBEDO_BIND_CALL_PLAIN_CALL_H
#define ALBEDO_BIND_CALL_PLAIN_CALL_H

#include "bind/call/take.h"

typedef struct plain_call {
  cell scalar; /* the result, unless that is a struct */
  frame running;
  object *owned; /* the reference for an `owned` result, or NULL; it is on top of the stack */
  const param_plan *destroys; /* the parameter whose object will end, or NULL */
  uint64_t records_before;    /* as in a `call`, if it destroys one */
  void *addresses[MAX_PLAIN_PARAMS];
  argument args[MAX_PLAIN_PARAMS];
} plain_call;

/* What a short call does besides converting values. With EFFECT_ANY, the steps ask the plan. */
typedef enum effect { EFFECT_NONE, EFFECT_STRUCT, EFFECT_OWNED, EFFECT_DESTROY, EFFECT_ANY } effect;

static ALB_INLINE bool may_have(effect known, effect wanted) {
  return known == wanted || known == EFFECT_ANY;
}

static ALB_INLINE object *reserve_owned(lua_State *L, const call_plan *how) {
  const alb_type *type = how->signature->target;
  klass *class = alb_class_of(L, how->ctx, alb_completed(type->target));
  return alb_reserve_owned_struct(L, class, const_flags(type->target_const));
}

/* Gives the place for the result. This comes before any address is taken, since making a userdata
   may run finalizers. */
static ALB_INLINE void *reserve_results(lua_State *L, const call_plan *how, effect known,
                                        plain_call *c) {
  bool asks = known == EFFECT_ANY;
  if (asks) c->owned = NULL, c->destroys = NULL;
  if (asks && !how->reserves) return &c->scalar;
  if (asks && how->outputs) alb_reserve_outputs(L, how, c->args);
  if (asks ? how->result->giving == GIVE_STRUCT : known == EFFECT_STRUCT)
    return alb_new_unset_struct(L, how->result->class)->address;
  if (asks ? how->result->giving == GIVE_OWNED : known == EFFECT_OWNED)
    c->owned = reserve_owned(L, how);
  return &c->scalar;
}

/* False leaves the call to call.c, which words the refusals and ends an object's parts. */
static ALB_INLINE bool prepare_to_destroy(const call_plan *how, size_t position, plain_call *c) {
  const object *o = c->args[position].header;
  c->destroys = o ? &how->params[position] : NULL;
  c->records_before = how->ctx->registry->records_made;
  return !o ||
         (alb_is_surely_destroyable(how->ctx, o) && !(o->class->type->traits & ALB_TRAIT_OWNS));
}

static ALB_INLINE void finish(const plain_call *c, context *ctx, effect known) {
  alb_leave_call(&c->running, ctx);
  if (!may_have(known, EFFECT_DESTROY) || !c->destroys) return;
  bool is_only = known == EFFECT_DESTROY;
  alb_end_argument(c->running.L, is_only ? 1 : c->destroys->given, c->destroys->field,
                   &c->args[is_only ? 0 : c->destroys->position], c->records_before);
}

/* Lua comes to own the result even if a callback has failed. */
static ALB_INLINE void run(lua_State *L, const call_plan *how, effect known, plain_call *c,
                           void *result) {
  frame_kind kind = may_have(known, EFFECT_DESTROY) ? FRAME_DESTROYING_CALL : FRAME_PLAIN_CALL;
  alb_enter_as(kind, &c->running, L, how->ctx, how->signature, c->addresses);
  how->thunk(how->address, result, c->addresses);
  context *ctx = how->ctx;
  finish(c, ctx, known);
  if (may_have(known, EFFECT_OWNED) && c->owned && !(c->running.failure & FAILURE_THROWN) &&
      c->scalar.pointer)
    alb_fill_owned_struct(L, -1, c->owned, c->scalar.pointer, how->result->field);
  alb_check_callbacks(&c->running, ctx);
}

/* Drops what was reserved, and makes the call a slower way. */
int alb_call_refused(lua_State *L, const call_plan *how);

#endif
