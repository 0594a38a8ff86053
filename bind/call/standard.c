/* Passes the types of C++'s standard library to a function. Each argument's source is a wrapper. */
#include "bind/convert/standard.h"

#include "bind/call/call.h"

static const alb_type *passed_type(const alb_field *param) {
  return param->type->standard ? param->type : param->type->target;
}

/* A thunk moves from what it takes by value or as `T &&`. */
static bool is_consumed(const alb_field *param) {
  return param->type->standard || param->type->is_rvalue;
}

static bool is_written(const alb_field *param) {
  return !is_consumed(param) && !param->type->target_const;
}

static void pass_smart_pointer(call *c, const alb_field *param, argument *arg,
                               const error_path *where) {
  object *owner = alb_push_owner(c->L, c->plan->ctx, arg->given, where);
  if (where->type->standard != ALB_STD_UNIQUE || !(is_consumed(param) || is_written(param))) return;
  const object *given = alb_to_object(c->L, arg->given);
  if (given && is_scripted(given)) return; /* Its destructor says when it ends. */
  alb_check_handover(c->L, arg->given, where);
  arg->pointee.pointer = alb_held_object(where->type, alb_require(c->L, owner));
}

void alb_pass_standard(call *c, const alb_field *param) {
  lua_State *L = c->L;
  argument *arg = argument_for(c, param);
  error_path where = alb_argument_path(c, param);
  const alb_type *type = where.type = passed_type(param);
  bool is_nil = lua_isnil(L, arg->given),
       is_address = !param->type->standard && !param->type->is_reference;
  if (is_nil && is_address && alb_has(param, ALB_WORD_NULLABLE)) return;
  object *wrapper = is_consumed(param) ? NULL : alb_wrapper_of(L, arg->given, type);
  if (wrapper) {
    if (is_written(param)) alb_require_mutable(L, lua_touserdata(L, arg->given), &where);
    if (alb_has(param, ALB_WORD_RETAINED) && (wrapper->flags & FLAG_MOVES))
      alb_raise_at(L, &where, "cannot keep a pointer to this %s: it can move", type->name);
    lua_getiuservalue(L, arg->given, USER_PARENT);
  } else if (alb_is_smart_pointer(type)) {
    pass_smart_pointer(c, param, arg, &where);
  } else {
    alb_stage_standard(L, c->plan->ctx, is_nil && is_written(param) ? 0 : arg->given, &where);
  }
  alb_expose(L, arg->source = lua_gettop(L));
}

static object *wrapper_for(call *c, const alb_field *param) {
  int source = argument_for(c, param)->source;
  object *o = source && alb_takes_standard(param) ? alb_to_object(c->L, source) : NULL;
  return is_wrapper(o) ? o : NULL;
}

void alb_end_moved_arguments(call *c) {
  for (const alb_field *param = c->signature->fields; param < c->signature->result; param++) {
    object *wrapper = wrapper_for(c, param);
    if (!wrapper || passed_type(param)->standard != ALB_STD_UNIQUE) continue;
    const argument *arg = argument_for(c, param);
    const char *at = alb_resolve(wrapper);
    if (arg->pointee.pointer &&
        !(at && alb_held_object(passed_type(param), at) == arg->pointee.pointer))
      alb_end_handed_over(c->plan->ctx,
                          (alb_value){alb_held_type(passed_type(param)), arg->pointee.pointer});
  }
}

/* A result may still lead into a container that was passed by reference. */
static bool is_spent(const alb_field *param, const alb_type *type) {
  if (alb_has(param, ALB_WORD_RETAINED) || alb_is_output(param) || type->standard == ALB_STD_UNIQUE)
    return false;
  return is_consumed(param) || !alb_is_std_list(type);
}

void alb_finish_standard_arguments(call *c) {
  for (const alb_field *param = c->signature->fields; param < c->signature->result; param++) {
    object *wrapper = wrapper_for(c, param);
    const argument *arg = argument_for(c, param);
    if (!wrapper || wrapper->kind != KIND_VALUE) continue;
    const alb_type *type = passed_type(param);
    bool is_filled = type->standard == ALB_STD_SPAN ? !type->fields->type->target_const
                                                    : is_written(param) && !alb_is_output(param);
    if (is_filled && alb_is_std_list(type) && lua_istable(c->L, arg->given))
      alb_copy_to_table(c->L, arg->given, arg->source);
    else if (is_spent(param, type))
      alb_finalize_now(c->L, wrapper);
  }
}
