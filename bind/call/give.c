/* Pushes the results that need no duty. A plan has the function for each of its own. */
#include "bind/call/cxx.h"

static void give_nothing(lua_State *L, const cell *value, const param_plan *output) {
  (void)L, (void)value, (void)output;
}

/* ---- Numbers ---- */

#define DEFINE_GIVER(name, type, push)                                          \
  static void name(lua_State *L, const cell *value, const param_plan *output) { \
    (void)output;                                                               \
    push(L, ALB_LOAD(type, value));                                             \
  }

DEFINE_GIVER(give_double, double, lua_pushnumber)
DEFINE_GIVER(give_float, float, lua_pushnumber)
DEFINE_GIVER(give_bool, uint8_t, lua_pushboolean)
DEFINE_GIVER(give_int32, int32_t, lua_pushinteger)
DEFINE_GIVER(give_uint32, uint32_t, lua_pushinteger)
DEFINE_GIVER(give_int64, int64_t, lua_pushinteger)

static void give_any_number(lua_State *L, const cell *value, const param_plan *output) {
  alb_push_scalar(L, alb_given_type(output->field), value);
}

static giver giver_for_number(const alb_type *type) {
  if (type->kind == ALB_KIND_BOOL) return type->size == 1 ? give_bool : give_any_number;
  if (type->kind == ALB_KIND_FLOAT && type->size == sizeof(float)) return give_float;
  if (type->kind == ALB_KIND_FLOAT)
    return type->size == sizeof(double) ? give_double : give_any_number;
  if (type->size == sizeof(int32_t)) return type->is_signed ? give_int32 : give_uint32;
  return type->size == sizeof(int64_t) ? give_int64 : give_any_number;
}

/* ---- Strings and objects ---- */

static void give_string(lua_State *L, const cell *value, const param_plan *output) {
  const alb_type *type = alb_given_type(output->field);
  alb_push_pointer(L, plan_of_param(output)->ctx, type->target, value->pointer, 0);
}

static void give_id(lua_State *L, const cell *value, const param_plan *output) {
  alb_push_id(L, plan_of_param(output)->ctx, alb_given_type(output->field), value, ID_ISSUED);
}

/* The cell of an `out` struct has the stack index of its value. */
static void give_reserved(lua_State *L, const cell *value, const param_plan *output) {
  (void)output;
  lua_pushvalue(L, (int)value->integer);
}

/* Its reference is on top already. */
static void give_owned(lua_State *L, const cell *value, const param_plan *output) {
  (void)output;
  if (!value->pointer) lua_pushnil(L);
}

/* A pointer into something that can move is safe only as a view of it. */
bool alb_push_moving_part(lua_State *L, int whole, const alb_type *pointer, const void *address) {
  if (!has_views(pointer->target) || !alb_push_part(L, whole, pointer->target, address))
    return false;
  const object *part = lua_touserdata(L, -1);
  bool moves = (part->flags & FLAG_MOVES) && part->kind != KIND_SEQUENCE;
  if (!moves) lua_pop(L, 1);
  if (moves && pointer->target_const) alb_make_const_view(L);
  return moves;
}

/* take.h has used each argument just as it was given, so a userdata among them is an object. */
static const object *taken_object(lua_State *L, const param_plan *param) {
  bool takes_object = param->given && (param->class || takes_elements(param));
  return takes_object ? lua_touserdata(L, param->given) : NULL;
}

/* The object may be a part of one of the call's arguments. */
static void give_pointer(lua_State *L, const cell *value, const param_plan *output) {
  const call_plan *how = plan_of_param(output);
  const alb_type *type = alb_given_type(output->field);
  void *pointer = value->pointer;
  bool is_pushed = false;
  uint64_t may_hold = 0;
  for (const param_plan *param = how->params; pointer && param < how->result; param++) {
    const object *o = taken_object(L, param);
    if (!o) continue;
    if (!is_pushed && (o->flags & FLAG_MOVES))
      is_pushed = alb_push_moving_part(L, param->given, type, pointer);
    may_hold |= UINT64_C(1) << (param->given - 1);
  }
  if (!is_pushed)
    alb_push_pointer(L, how->ctx, type->target, pointer, const_flags(type->target_const));
  for (int index = 1; may_hold; index++, may_hold >>= 1)
    if (may_hold & 1) alb_tie_if_inside(L, index);
  if (has_flag(how, ALB_FUNCTION_METHOD)) alb_keep_source(L, 1);
}

/* A struct that is the result is reserved last, so it is on top already. */
giver alb_giver_for(const param_plan *output) {
  const alb_field *field = output->field;
  switch ((giving)output->giving) {
  case GIVE_NOTHING: return give_nothing;
  case GIVE_NUMBER: return giver_for_number(alb_given_type(field));
  case GIVE_STRING: return give_string;
  case GIVE_ID: return give_id;
  case GIVE_STRUCT: return field == field->owner->result ? give_nothing : give_reserved;
  case GIVE_POINTER: return give_pointer;
  case GIVE_OWNED: return give_owned;
  case GIVE_GENERAL: break;
  }
  return NULL;
}
