/* Gives a script what a general call returned: the result, and then each `out` and `inout`. */
#include "bind/call/cxx.h"

/* The pointer type that a result, or an `out` parameter, gives; NULL if it gives no pointer. */
static const alb_type *given_pointer(const call *c, const alb_field *field) {
  bool is_array = alb_has(field, ALB_WORD_LEN) && !gives_array(field);
  const alb_type *type = field == c->signature->result               ? field->type
                         : alb_has(field, ALB_WORD_OUT) && !is_array ? field->type->target
                                                                     : NULL;
  return type && type->kind == ALB_KIND_POINTER ? type : NULL;
}

static bool gives_value(const alb_field *field) {
  const alb_type *type = alb_given_type(field);
  return type && alb_is_object(type) && !alb_has(field, ALB_WORD_INOUT);
}

/* `unowned` says that a pointer to a number is to just one. */
static bool is_counted(const alb_field *field, const alb_type *pointer) {
  return alb_has(field, ALB_WORD_LEN) || alb_has(field, ALB_WORD_TERMINATED) ||
         (alb_has(field, ALB_WORD_UNOWNED) && is_bare_pointee(pointer->target) &&
          pointer->target->kind != ALB_KIND_CHAR);
}

static size_t formula_after_call(call *c, const alb_field *field) {
  bool has_changed = gives_array(field) || alb_formula_has(field->formula, ALB_WORD_INOUT);
  if (!has_changed) return argument_for(c, field)->count;
  int64_t count = alb_formula_of_arguments(field->formula, c->addresses);
  return count > 0 ? (size_t)count : 0;
}

/* A negative count is an error code, and so no elements. */
static size_t count_after_call(call *c, const alb_field *field) {
  const alb_field *length = field->length;
  if (alb_has(field, ALB_WORD_TERMINATED))
    return alb_terminated_count(argument_for(c, field)->pointee.pointer);
  if (!alb_has(field, ALB_WORD_LEN)) return 1;
  if (field->formula) return formula_after_call(c, field);
  if (!length) return (size_t)field->value;
  const argument *arg = argument_for(c, length);
  bool by_pointer = length->type->kind == ALB_KIND_POINTER;
  int64_t count = by_pointer ? alb_load_integer(length->type->target, &arg->pointee)
                             : alb_load_integer(length->type, &arg->value);
  return count > 0 ? (size_t)count : 0;
}

static void reserve_owned(call *c, const alb_field *field, const alb_type *pointer) {
  const alb_type *pointee = alb_completed(pointer->target);
  bool counted = is_counted(field, pointer), is_bare = !counted && is_bare_pointee(pointee);
  shape of = counted || is_bare ? (shape){element_of(pointer), 1, true} : shape_of(pointee);
  alb_reserve_owned(c->L, c->plan->ctx, of,
                    const_flags(pointer->target_const) | (is_bare ? FLAG_UNSIZED : 0));
  argument_for(c, field)->owned = lua_gettop(c->L);
}

void *alb_prepare_results(call *c) {
  const alb_field *result = c->signature->result;
  bool may_own = alb_may_own_results(c->plan);
  for (const alb_field *field = c->signature->fields; may_own && field <= result; field++)
    if (alb_has(field, ALB_WORD_OWNED) && given_pointer(c, field))
      reserve_owned(c, field, given_pointer(c, field));
  argument *arg = argument_for(c, result);
  if (alb_is_object(result->type)) alb_reserve_value(c, result);
  return arg->source ? ((object *)lua_touserdata(c->L, arg->source))->address
                     : (char *)&arg->pointee;
}

void alb_secure_results(call *c) {
  const alb_field *result = c->signature->result;
  for (const alb_field *field = c->signature->fields; field <= result; field++) {
    const argument *arg = argument_for(c, field);
    bool is_new = field == result || alb_has(field, ALB_WORD_OUT);
    if (gives_value(field)) {
      alb_secure_value(c, field);
    } else if (arg->owned && arg->pointee.pointer) {
      size_t count = is_counted(field, given_pointer(c, field))
                         ? count_after_call(c, field)
                         : alb_shape(lua_touserdata(c->L, arg->owned)).count;
      alb_fill_owned(c->L, arg->owned, arg->pointee.pointer, count, field);
    } else if (is_new && arg->source && !alb_has(field, ALB_WORD_BORROWED)) {
      alb_make_finalizable(c->L, arg->source);
    }
  }
}

static bool push_part_of_argument(call *c, const alb_field *field, const alb_type *pointer) {
  const void *address = argument_for(c, field)->pointee.pointer;
  for (size_t i = 0; i < c->signature->count; i++) {
    int source = c->args[i].source;
    const object *o = source ? alb_to_object(c->L, source) : NULL;
    if (o && ((o->flags & FLAG_MOVES) || field->holder == &c->signature->fields[i]) &&
        alb_push_moving_part(c->L, source, pointer, address))
      return true;
  }
  return false;
}

/* C++'s `float &` is a number to a script. */
static void push_referred(call *c, const alb_type *reference, const void *address) {
  if (c->gives_place)
    alb_push_reference(c->L, c->plan->ctx, (shape){reference->target, 1, true}, address, 0);
  else
    alb_push_copy(c->L, c->plan->ctx, reference->target, address);
  if (has_flag(c->plan, ALB_FUNCTION_METHOD)) alb_keep_source(c->L, 1);
}

static void push_given_pointer(call *c, const alb_field *field, const alb_type *pointer) {
  lua_State *L = c->L;
  const argument *arg = argument_for(c, field);
  void *address = arg->pointee.pointer;
  if (pointer->is_reference && is_bare_pointee(pointer->target) && !is_counted(field, pointer)) {
    push_referred(c, pointer, address);
    return;
  }
  if (address && arg->owned && pointer->target->kind != ALB_KIND_CHAR)
    lua_pushvalue(L, arg->owned);
  else if (is_counted(field, pointer))
    alb_push_counted(L, c->plan->ctx, pointer, address, count_after_call(c, field));
  else if (!address || !push_part_of_argument(c, field, pointer))
    alb_push_pointer(L, c->plan->ctx, pointer->target, address, const_flags(pointer->target_const));
  if (arg->owned && lua_type(L, -1) == LUA_TSTRING) alb_finalize(lua_touserdata(L, arg->owned));
  if (address && arg->owned && pointer->target->derived_size) alb_own_as_dynamic_type(L);
  if (alb_has(field, ALB_WORD_BORROWED)) alb_borrow(c, field);
  for (size_t i = 0; i < c->signature->count; i++)
    if (c->args[i].source) alb_tie_if_inside(L, c->args[i].source);
  if (has_flag(c->plan, ALB_FUNCTION_METHOD)) alb_keep_source(L, 1);
}

static void copy_to_table(lua_State *L, int table, int array, size_t count) {
  for (size_t i = 0; i < count; i++) {
    alb_push_element(L, array, i);
    lua_rawseti(L, table, (lua_Integer)i + 1);
  }
}

/* Characters end at a zero byte unless C says how many it wrote. */
static void push_output_array(call *c, const alb_field *param, const argument *arg) {
  size_t count = count_after_call(c, param);
  if (count > arg->count) count = arg->count;
  if (param->is_trimmed) {
    const alb_field *result = c->signature->result;
    int64_t written = alb_load_integer(result->type, &argument_for(c, result)->pointee);
    if (written < (int64_t)count) count = written > 0 ? (size_t)written : 0;
  }
  const char *bytes = arg->value.pointer;
  alb_kind kind = param->type->target->kind;
  bool has_count = param->is_trimmed || (param->length && alb_is_output(param->length));
  if (kind == ALB_KIND_CHAR && !has_count && memchr(bytes, '\0', count)) count = strlen(bytes);
  if (kind == ALB_KIND_CHAR || kind == ALB_KIND_VOID) {
    lua_pushlstring(c->L, bytes, count);
    return;
  }
  lua_createtable(c->L, (int)count, 0);
  copy_to_table(c->L, lua_gettop(c->L), arg->source, count);
}

static void push_as_it_is(call *c, const alb_field *field) {
  lua_State *L = c->L;
  const argument *arg = argument_for(c, field);
  bool is_result = field == c->signature->result;
  const alb_type *type = is_result ? field->type : field->type->target;
  if (gives_value(field)) {
    alb_push_value(c, field);
    return;
  }
  bool is_temporary = arg->source && !(arg->given && lua_rawequal(L, arg->given, arg->source));
  if (is_temporary && alb_to_object(L, arg->source)) alb_relink(L, arg->source);
  if (given_pointer(c, field))
    push_given_pointer(c, field, given_pointer(c, field));
  else if (!is_result && !arg->value.pointer)
    lua_pushnil(L);
  else if (!arg->source)
    alb_push_scalar(L, type, &arg->pointee);
  else if (!alb_has(field, ALB_WORD_LEN) && !has_views(type))
    alb_push_element(L, arg->source, 0);
  else if (!alb_has(field, ALB_WORD_LEN) || !is_temporary)
    lua_pushvalue(L, arg->source);
  else if (arg->given && lua_istable(L, arg->given))
    lua_pushvalue(L, arg->given);
  else
    push_output_array(c, field, arg);
}

static void push_output(call *c, const alb_field *field) {
  push_as_it_is(c, field);
  const alb_type *type = field->type->kind == ALB_KIND_POINTER ? field->type->target : field->type;
  if ((type->standard || type->is_tuple) && !c->gives_place) alb_unwrap_result(c->L);
}

/* C may have written to the array that stood in for a table. */
static void write_back(call *c, const alb_field *param) {
  const argument *arg = argument_for(c, param);
  if (arg->given && alb_has(param, ALB_WORD_LEN) && !param->type->target_const &&
      lua_istable(c->L, arg->given))
    copy_to_table(c->L, arg->given, arg->source, arg->count);
  if (arg->live) alb_commit_live(c->L, arg->live);
}

static void give_output(call *c, const param_plan *output) {
  const argument *arg = &c->args[output->position];
  bool is_simple = output == c->plan->result && output->giving == GIVE_NUMBER;
  if (output->giving >= GIVE_OWNED || (c->is_general && !is_simple))
    push_output(c, output->field);
  else if (output->giving == GIVE_STRUCT)
    lua_pushvalue(c->L, arg->source);
  else
    output->give(c->L, &arg->pointee, output);
}

int alb_push_results(call *c) {
  const call_plan *how = c->plan;
  for (size_t i = 0; c->is_general && i < c->signature->count; i++)
    write_back(c, &c->signature->fields[i]);
  if (c->signature->target->kind != ALB_KIND_VOID) give_output(c, how->result);
  for (const param_plan *param = how->outputs; param; param = param->next_output)
    give_output(c, param);
  return how->result_count;
}
