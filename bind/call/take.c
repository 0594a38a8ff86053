/* The less common cases of take.h. */
#include "bind/call/take.h"

static bool is_or_derives_from(const klass *class, const klass *base) {
  while (class && class != base) class = class->base;
  return class;
}

static taking expose(lua_State *L, int index) {
  alb_expose(L, index);
  return TAKE_AGAIN;
}

static ALB_NOINLINE taking take_any_object(lua_State *L, const param_plan *param, int index,
                                           object *o, void **address) {
  *address = NULL;
  if (!o) return param->is_nullable && lua_isnil(L, index);
  unsigned refused = o->flags & param->refused;
  if (refused & ~FLAG_UNSEEN) return TAKE_REFUSED;
  if (is_or_derives_from(o->class, param->class))
    *address = alb_resolve(o);
  else if (!is_array(o) && o->class->type->cxx)
    *address = alb_upcast(o->class->type, param->class->type, alb_resolve(o));
  if (!*address || ((uintptr_t)*address & (param->class->type->align - 1))) return TAKE_REFUSED;
  return refused ? expose(L, index) : TAKE_DONE;
}

/* A derived struct comes first, since that needs no call. */
taking alb_take_object_slowly(lua_State *L, const param_plan *param, int index, object *o,
                              void **address) {
  if (o && o->address && !(o->flags & param->refused) &&
      is_or_derives_from(o->class, param->class)) {
    *address = o->address;
    return TAKE_DONE;
  }
  return take_any_object(L, param, index, o, address);
}

static taking take_tested(lua_State *L, const param_plan *param, int index, argument *arg) {
  taking outcome = take_object(L, param, index, arg, &arg->value.pointer);
  if (outcome != TAKE_DONE || !arg->value.pointer || !alb_has(param->field, ALB_WORD_REQUIRES))
    return outcome;
  return alb_meets_requirements(param->field, arg->value.pointer);
}

/* The id is copied, so that its address is the argument's own. */
static taking take_handle(lua_State *L, const param_plan *param, int index, argument *arg) {
  void *id = NULL;
  if (take_object(L, param, index, arg, &id) != TAKE_DONE || !id) return TAKE_REFUSED;
  const alb_type *type = param->class->type;
  if (type->size == sizeof(int64_t))
    memcpy(&arg->value, id, sizeof(int64_t));
  else
    memcpy(&arg->value, id, type->size);
  return alb_handle_is_valid(type, id) &&
         (!alb_has(param->field, ALB_WORD_REQUIRES) || alb_meets_requirements(param->field, id));
}

/* The ids in a struct are checked only if a script made it. */
static taking take_hosted(lua_State *L, const param_plan *param, int index, argument *arg) {
  const object *o = alb_to_object(L, index);
  if (o && (o->kind != KIND_REFERENCE || (o->flags & FLAG_INNER))) return TAKE_REFUSED;
  return take_tested(L, param, index, arg);
}

static bool take_checked(lua_State *L, const alb_field *field, int index, argument *arg) {
  bool by_pointer = field->type->kind == ALB_KIND_POINTER;
  alb_scalar_rules rules = alb_field_rules(field, ALB_AS_LUA);
  if (by_pointer) rules.type = field->type->target;
  if (by_pointer) arg->value.pointer = &arg->pointee;
  cell *out = by_pointer ? &arg->pointee : &arg->value;
  if (rules.type->kind != ALB_KIND_FLOAT) {
    int64_t value = lua_tointeger(L, index);
    alb_store_integer(rules.type, out, value);
    return lua_isinteger(L, index) && alb_check_number(&rules, alb_signed(value), NULL) == ALB_OK;
  }
  double value = lua_tonumber(L, index);
  if (lua_type(L, index) != LUA_TNUMBER || !(fabs(value) <= FLT_MAX)) return false;
  alb_store_real(rules.type, out, value);
  return !rules.checks.ranged || alb_real_in_range(&rules.checks, rules.type->size, value);
}

/* A user's container need not keep its elements side by side. */
static bool is_plain_array(const object *o, const alb_type *element) {
  return o && is_array(o) && extension(o)->element == element &&
         (o->kind != KIND_SEQUENCE || !via_of(o)->element);
}

static taking take_elements(lua_State *L, const param_plan *param, int index, argument *arg) {
  const alb_type *type = param->field->type;
  int given = lua_type(L, index);
  if (given == LUA_TTABLE) return alb_take_table(L, param, index, arg);
  if (given == LUA_TSTRING) {
    arg->value.pointer = (void *)lua_tolstring(L, index, &arg->count);
    return type->target_const && is_bytes(type->target);
  }
  object *o = arg->header = alb_to_object(L, index);
  span elements;
  if (!is_plain_array(o, element_of(type)) || (o->flags & param->refused & ~FLAG_UNSEEN) ||
      !alb_span(o, &elements) || ((uintptr_t)elements.start & (type->target->align - 1)))
    return TAKE_REFUSED;
  arg->value.pointer = elements.start;
  arg->count = elements.count;
  return o->flags & FLAG_UNSEEN ? expose(L, index) : TAKE_DONE;
}

taking alb_take_array(lua_State *L, const param_plan *param, int index, argument *arg) {
  taking outcome = take_elements(L, param, index, arg);
  return outcome == TAKE_DONE ? take_count(param, arg, param->length_at) : outcome;
}

taking alb_take_other(lua_State *L, const param_plan *param, int index, argument *arg) {
  switch (param->passing) {
  case PASS_HANDLE: return take_handle(L, param, index, arg);
  case PASS_TESTED: return take_tested(L, param, index, arg);
  case PASS_HOSTED: return take_hosted(L, param, index, arg);
  case PASS_CHECKED: return take_checked(L, param->field, index, arg);
  default: arg->value.pointer = NULL; return TAKE_DONE;
  }
}

/* C++ assigns to an output, so that must have been constructed. */
void alb_reserve_outputs(lua_State *L, const call_plan *how, argument *args) {
  for (const param_plan *param = how->outputs; param; param = param->next_output) {
    if (param->giving != GIVE_STRUCT) continue;
    argument *arg = &args[param->position];
    object *value = alb_new_struct(L, param->class, 0);
    if (alb_runs_operations(param->class->type)) alb_start_value(L, value);
    arg->value.pointer = value->address;
    arg->pointee.integer = arg->source = lua_gettop(L);
  }
}
