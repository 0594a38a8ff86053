/* Converts the arguments of a general call. */
#include "bind/call/call.h"

error_path alb_argument_path(const call *c, const alb_field *param) {
  return (error_path){.type = param->type,
                      .field = param,
                      .index = c->args[param - c->signature->fields].given,
                      .function = c->plan->name};
}

static error_path pointee_path(const call *c, const alb_field *param) {
  error_path where = alb_argument_path(c, param);
  where.type = param->type->target;
  return where;
}

static void pass_scalar(call *c, const error_path *where, cell *out) {
  alb_write_scalar(where, out, alb_to_scalar(c->L, (int)where->index, where));
}

/* A struct argument is used where it lies, unless it is a table or misaligned. */
static void pass_struct(call *c, argument *arg, const error_path *where) {
  lua_State *L = c->L;
  object *o = alb_to_object(L, arg->given);
  if (lua_isnil(L, arg->given) && alb_has(where->field, ALB_WORD_NULLABLE)) {
    alb_new_box(L, c->plan->ctx, where->type);
    return;
  }
  if (!o || !alb_inherits(o->class->type, where->type)) {
    alb_construct_from(L, c->plan->ctx, arg->given, where);
    return;
  }
  if (!alb_resolve(o)) alb_raise_gone(L, where, o);
  alb_require_intact(L, arg->given, where);
  if (where->type->operations && (o->flags & FLAG_READONLY) && alb_why_unclonable(where->type))
    alb_raise_at(L, where, "a %s can only be moved, so it must be writable", where->type->name);
  o = alb_push_as_base(L, arg->given, where->type);
  if (where->field->checks.finite || where->field->checks.ranged)
    alb_check_numbers(L, where, alb_resolve(o));
  if ((uintptr_t)alb_resolve(o) & (where->type->align - 1)) {
    object *copy = alb_new_box(L, c->plan->ctx, where->type);
    memcpy(copy->address, alb_require(L, o), where->type->size);
  }
}

static size_t solve_for_count(call *c, const error_path *where, size_t count) {
  int64_t value = alb_solve_formula(where->field->formula, count);
  if (value < 0)
    alb_raise_at(c->L, where, "expected a multiple of %lld elements, got %zu",
                 (long long)where->field->formula->scale, count);
  return (size_t)value;
}

static void agree_on_count(call *c, const alb_field *param, size_t count) {
  error_path where = alb_argument_path(c, param);
  argument *arg = argument_for(c, param);
  bool is_null = lua_isnil(c->L, -1);
  const alb_field *counter = param->formula ? param->formula->unknown : param->length;
  arg->count = count;
  if (param->formula && !counter) return; /* alb_fix_addresses checks it */
  if (param->formula) count = solve_for_count(c, &where, count);
  if (!counter) {
    bool fits = lua_istable(c->L, arg->given) ? count == (size_t)param->value
                                              : count >= (size_t)param->value;
    if (!fits && !is_null)
      alb_raise_at(c->L, &where, "expected %lld elements, got %zu", (long long)param->value, count);
    return;
  }
  argument *length = argument_for(c, counter);
  if (length->counted && length->count != count && !is_null)
    alb_raise_at(c->L, &where, "expected %zu elements, as many as the other array, got %zu",
                 length->count * (size_t)(param->formula ? param->formula->scale : 1), arg->count);
  if (!is_null) length->count = count;
  length->counted |= !is_null;
}

static void check_array_numbers(call *c, const error_path *where) {
  object *o = alb_to_object(c->L, -1);
  if (!o || !(where->field->checks.finite || where->field->checks.ranged)) return;
  if (where->type->target->kind == ALB_KIND_VOID) return;
  alb_type all = {.kind = ALB_KIND_ARRAY, .target = where->type->target};
  all.count = alb_count_of(c->L, lua_gettop(c->L), where);
  error_path whole = *where;
  whole.type = alb_has(where->field, ALB_WORD_LEN) ? &all : all.target;
  alb_check_numbers(c->L, &whole, alb_pointer_to(c->L, lua_gettop(c->L), where));
}

bool alb_may_give_pointer(const alb_type *signature) {
  for (const alb_field *field = signature->fields; field <= signature->result; field++) {
    const alb_type *given = alb_given_type(field);
    if (given && (given->traits & ALB_TRAIT_POINTER)) return true;
  }
  return false;
}

/* Whether a result could point into a string argument and be kept so. */
bool alb_may_return_into_string(const alb_type *signature) {
  for (const alb_field *field = signature->fields; field <= signature->result; field++) {
    if (field != signature->result && !alb_is_output(field)) continue;
    const alb_type *type = field == signature->result ? field->type : field->type->target;
    if (type->kind != ALB_KIND_POINTER
            ? type->traits & ALB_TRAIT_POINTER
            : is_bytes(type->target) && type->target->kind != ALB_KIND_CHAR)
      return true;
  }
  return false;
}

/* Pushes what backs the pointer, unless that is the argument's own cell. */
static void pass_pointer(call *c, const alb_field *param, argument *arg) {
  lua_State *L = c->L;
  context *ctx = c->plan->ctx;
  error_path where = alb_argument_path(c, param), pointee = pointee_path(c, param);
  bool copies_text = lua_type(L, arg->given) == LUA_TSTRING &&
                     (alb_has(param, ALB_WORD_INOUT) || alb_may_return_into_string(c->signature));
  pointer_use use = copies_text || alb_has(param, ALB_WORD_RETAINED) ? USE_KEPT : USE_PASSED;
  bool omitted = lua_isnoneornil(L, arg->given) && alb_has(param, ALB_WORD_NULLABLE);
  bool boxed = alb_has(param, ALB_WORD_INOUT) && !omitted;
  if (!param->type->target_const && alb_open_live(L, arg->given)) arg->live = lua_gettop(L);
  int given = arg->live ? arg->live : arg->given;
  if (alb_has(param, ALB_WORD_LEN)) {
    agree_on_count(c, param, alb_push_elements(L, ctx, given, &where, use));
  } else if (alb_has(param, ALB_WORD_TERMINATED)) {
    alb_push_elements(L, ctx, given, &where, use);
  } else if (boxed && is_number(pointee.type)) {
    pass_scalar(c, &pointee, &arg->pointee);
    arg->value.pointer = &arg->pointee;
    return;
  } else if (boxed && (!is_aggregate(pointee.type) || lua_istable(L, arg->given))) {
    alb_construct_from(L, ctx, arg->given, &pointee);
    alb_expose(L, lua_gettop(L));
  } else {
    alb_push_pointee(L, ctx, given, &where, use);
  }
  check_array_numbers(c, &where);
  arg->source = lua_gettop(L);
}

static void convert_given(call *c, const alb_field *param, argument *arg) {
  error_path where = alb_argument_path(c, param);
  if (is_number(param->type)) {
    pass_scalar(c, &where, &arg->value);
  } else if (alb_takes_standard(param)) {
    alb_pass_standard(c, param);
  } else if (param->type->kind == ALB_KIND_POINTER) {
    pass_pointer(c, param, arg);
  } else {
    (param->type->is_handle ? alb_pass_handle : pass_struct)(c, arg, &where);
    arg->source = lua_gettop(c->L);
  }
  bool is_omitted = lua_isnil(c->L, arg->given);
  arg->object = is_omitted ? 0 : arg->source;
  arg->header = arg->object ? alb_to_object(c->L, arg->object) : NULL;
  alb_find_resource(c, param);
}

static void fill_in_length(call *c, const alb_field *param, argument *arg) {
  bool by_pointer = param->type->kind == ALB_KIND_POINTER;
  const alb_type *type = by_pointer ? param->type->target : param->type;
  cell *out = by_pointer ? &arg->pointee : &arg->value;
  alb_store_integer(type, out, (int64_t)arg->count);
  if (by_pointer) arg->value.pointer = out;
  if (alb_load_integer(type, out) != (int64_t)arg->count ||
      (param->checks.ranged && !alb_integer_in_range(&param->checks, (int64_t)arg->count, false)))
    alb_raise(c->L, "%s: %zu elements are out of range for %s %s", c->plan->name, arg->count,
              type->name, param->name);
}

static void find_addresses(call *c) {
  for (size_t i = 0; i < c->signature->count; i++) {
    const alb_field *param = &c->signature->fields[i];
    argument *arg = &c->args[i];
    c->addresses[i] = &arg->value;
    if (!arg->source) continue;
    error_path where = alb_argument_path(c, param);
    if (param->type->kind != ALB_KIND_POINTER) {
      c->addresses[i] = alb_require(c->L, lua_touserdata(c->L, arg->source));
      continue;
    }
    arg->value.pointer = alb_pointer_to(c->L, arg->source, &where);
    if (arg->count && alb_count_of(c->L, arg->source, &where) < arg->count)
      alb_raise_at(c->L, &where, "the array shrank while it was in use");
  }
}

static size_t formula_count(call *c, const alb_field *field) {
  int64_t count = alb_formula_of_arguments(field->formula, c->addresses);
  error_path where = alb_argument_path(c, field);
  if (count < 0)
    alb_raise_at(c->L, &where, "%s is out of range for a count (0 to %d)", field->formula->text,
                 ALB_MAX_SIZE);
  return (size_t)count;
}

static size_t output_count(call *c, const alb_field *param) {
  if (param->formula) {
    find_addresses(c);
    return formula_count(c, param);
  }
  if (!param->length) return (size_t)param->value;
  const argument *length = argument_for(c, param->length);
  error_path where = alb_argument_path(c, param->length);
  return length->given ? alb_to_count(c->L, length->given, &where) : length->count;
}

static void make_output(call *c, const alb_field *param, argument *arg) {
  const alb_type *pointee = param->type->target;
  if (alb_has(param, ALB_WORD_LEN) && !gives_array(param)) {
    arg->count = output_count(c, param);
    alb_new_value(c->L, c->plan->ctx, (shape){element_of(param->type), arg->count, true});
  } else if (alb_is_object(pointee) && alb_given_type(param)) {
    alb_reserve_value(c, param);
    arg->value.pointer = &arg->pointee;
    return;
  } else if (is_aggregate(pointee)) {
    alb_new_box(c->L, c->plan->ctx, pointee);
  } else {
    arg->value.pointer = &arg->pointee;
    return;
  }
  arg->source = lua_gettop(c->L);
  if (alb_shape(lua_touserdata(c->L, -1)).type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE))
    alb_expose(c->L, arg->source);
}

static void pass_userdata(call *c, argument *arg) {
  const alb_field *field = c->plan->userdata;
  if (!field) return;
  object *holder = lua_touserdata(c->L, lua_upvalueindex(2));
  arg->value.pointer = alb_load_pointer(alb_require(c->L, holder) + field->offset);
}

void alb_convert_arguments(call *c) {
  const alb_field *params = c->signature->fields;
  size_t count = c->signature->count;
  for (size_t i = 0; i < count; i++)
    if (c->args[i].given) convert_given(c, &params[i], &c->args[i]);
  for (size_t i = 0; i < count; i++) {
    if (c->args[i].given || alb_has(&params[i], ALB_WORD_OUT)) continue;
    if (alb_has(&params[i], ALB_WORD_USERDATA))
      pass_userdata(c, &c->args[i]);
    else
      fill_in_length(c, &params[i], &c->args[i]);
  }
  for (size_t i = 0; i < count; i++)
    if (alb_has(&params[i], ALB_WORD_OUT)) make_output(c, &params[i], &c->args[i]);
}

/* The call may destroy what a result's count depends on, so that is worked out now if it can be. */
void alb_fix_addresses(call *c) {
  find_addresses(c);
  for (const alb_field *field = c->signature->fields; field <= c->signature->result; field++) {
    argument *arg = argument_for(c, field);
    if (!field->formula || gives_array(field)) continue;
    error_path where = alb_argument_path(c, field);
    if (field == c->signature->result)
      arg->count = formula_count(c, field);
    else if (arg->value.pointer && arg->count < formula_count(c, field))
      alb_raise_at(c->L, &where, "expected %zu elements, which is %s, got %zu",
                   formula_count(c, field), field->formula->text, arg->count);
  }
}
