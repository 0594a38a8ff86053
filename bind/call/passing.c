/* Decides how each parameter of a plan is taken, how each result is given, and what else a call
   must do. None of this allocates, so it is done again whenever a module comes or goes. */
#include "bind/call/cxx.h"

#define WORD(name) ALB_BIT(ALB_WORD_##name)

static const uint64_t harmless_words = WORD(META) | WORD(WAS) | WORD(HIDDEN) | WORD(NULLABLE) |
                                       WORD(OPERATOR) | WORD(GET) | WORD(SET) | WORD(METHOD) |
                                       WORD(LIVE) | WORD(DEFAULTS);
static const uint64_t number_words = WORD(RANGE) | WORD(FINITE);
/* These do not change which objects a parameter takes. A duty acts on each. */
static const uint64_t duty_words =
    WORD(REQUIRES) | WORD(CLEARS) | WORD(BORROWED) | WORD(DETACHED) | WORD(DESTROYS);

static bool has_only(const alb_field *field, uint64_t words) {
  return !(field->attributes.words & ~(harmless_words | words));
}

static bool fits_in_cell(const alb_type *type) {
  return type->size <= sizeof(cell) && type->align <= _Alignof(cell);
}

/* Its bytes are all that there is to such a struct. */
static bool is_flat(const alb_type *type) {
  unsigned delicate = ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE | ALB_TRAIT_FLEXIBLE |
                      ALB_TRAIT_HANDLE | ALB_TRAIT_RESOURCE;
  return alb_is_record(type) && !type->is_handle && !type->standard && !type->is_tuple &&
         !(type->traits & delicate);
}

static bool is_small_number(const alb_type *type) {
  return is_number(type) && type->size <= sizeof(int64_t);
}

/* ---- Parameters ---- */

/* Lua's negative integers give their bits to a 64-bit unsigned type, which arguments.c sees to. */
static void set_limits(param_plan *how, const alb_field *field) {
  alb_scalar_rules rules = alb_field_rules(field, ALB_AS_LUA);
  alb_number min, max;
  bool has_any = alb_integer_limits(&rules, &min, &max) && min.kind == ALB_NUMBER_INT;
  how->min = has_any ? min.bits : 1;
  how->max = !has_any ? 0 : max.kind == ALB_NUMBER_INT ? max.bits : INT64_MAX;
}

static passing passing_for_number(param_plan *how) {
  const alb_field *field = how->field;
  const alb_type *type = field->type;
  if (!has_only(field, number_words) || !is_small_number(type)) return PASS_GENERAL;
  if (type->kind == ALB_KIND_BOOL) return type->size == sizeof(bool) ? PASS_BOOL : PASS_GENERAL;
  if (type->kind != ALB_KIND_FLOAT) {
    set_limits(how, field);
    return type->is_flags ? PASS_CHECKED : PASS_INTEGER;
  }
  if (field->checks.ranged) return PASS_CHECKED;
  if (type->size == sizeof(float)) return PASS_FLOAT;
  return field->checks.finite ? PASS_CHECKED : PASS_DOUBLE;
}

/* The array, if the parameter is the length of just one, and has no other part in the call. */
static const alb_field *counted_by(const alb_field *length) {
  const alb_field *found = NULL;
  if (!alb_is_integer(length->type) || length->type->is_handle || !has_only(length, number_words))
    return NULL;
  for (const alb_field *param = length->owner->fields; param < length->owner->result; param++) {
    if (param->length != length) continue;
    if (found) return NULL;
    found = param;
  }
  return found;
}

static passing passing_for_array(param_plan *how) {
  const alb_field *field = how->field, *length = field->length;
  const alb_type *element = element_of(field->type);
  if (!has_only(field, WORD(LEN)) || field->formula || (length && !counted_by(length)) ||
      !(is_number(element) || is_flat(element)))
    return PASS_GENERAL;
  how->length_at = (int8_t)(length ? length - field : 0);
  how->min = field->value;
  how->max = INT64_MAX;
  if (length) set_limits(how, length);
  /* A native reload would take the enums that are left in a spare for constants in use. */
  how->takes_table = is_number(element) && element->kind != ALB_KIND_ENUM &&
                     !field->checks.finite && !field->checks.ranged &&
                     !alb_may_give_pointer(field->owner);
  bool takes_string = field->type->target_const && is_bytes(field->type->target);
  return takes_string && how->length_at == 1 ? PASS_BYTES : PASS_ARRAY;
}

static passing passing_for_output(const alb_field *field) {
  const alb_type *type = field->type->target;
  if (alb_has(field, ALB_WORD_INOUT)) {
    bool is_plain = is_small_number(type) && (type->kind == ALB_KIND_FLOAT || alb_is_integer(type));
    return is_plain && has_only(field, WORD(INOUT) | number_words) ? PASS_CHECKED : PASS_GENERAL;
  }
  if (is_flat(type)) return has_only(field, WORD(OUT)) ? PASS_READY : PASS_GENERAL;
  bool is_single = is_small_number(type) || type->kind == ALB_KIND_POINTER;
  return is_single && !alb_has(field, ALB_WORD_LEN) ? PASS_OUT : PASS_GENERAL;
}

static passing passing_for_pointer(const call_plan *plan, param_plan *how) {
  const alb_field *field = how->field;
  const alb_type *target = alb_completed(field->type->target);
  bool is_const = field->type->target_const;
  how->refused |= FLAG_UNSEEN | (is_const ? 0 : FLAG_READONLY);
  how->is_nullable = alb_has(field, ALB_WORD_NULLABLE);
  if (alb_is_output(field)) return passing_for_output(field);
  if (is_bytes(target) && alb_may_return_into_string(field->owner)) return PASS_GENERAL;
  if (alb_has(field, ALB_WORD_LEN)) return passing_for_array(how);
  if (target->kind == ALB_KIND_CHAR && is_const && has_only(field, 0)) return PASS_STRING;
  if (!how->class || target->is_handle || (target->is_resource && !is_const) ||
      !has_only(field, duty_words | WORD(UNOWNED)))
    return PASS_GENERAL;
  if (has_flag(plan, ALB_FUNCTION_THUNK))
    how->refused = (uint16_t)alb_refused_by_cxx(field, how->refused);
  if (target->traits & ALB_TRAIT_HANDLE) return PASS_HOSTED;
  return alb_has(field, ALB_WORD_REQUIRES) ? PASS_TESTED : PASS_POINTER;
}

static passing passing_for(const call_plan *plan, param_plan *how) {
  const alb_field *field = how->field;
  const alb_type *type = field->type;
  how->refused = FLAG_MISALIGNED | FLAG_MASKED;
  if (alb_has(field, ALB_WORD_USERDATA)) return plan->function ? PASS_NONE : PASS_GENERAL;
  if (how->hidden && !alb_has(field, ALB_WORD_OUT))
    return counted_by(field) ? PASS_READY : PASS_GENERAL;
  if (alb_takes_standard(field) || type->is_tuple) return PASS_GENERAL;
  if (type->is_handle)
    return fits_in_cell(type) && has_only(field, duty_words) ? PASS_HANDLE : PASS_GENERAL;
  if (type->kind == ALB_KIND_POINTER) return passing_for_pointer(plan, how);
  if (is_number(type)) return passing_for_number(how);
  bool has_identities = type->traits & (ALB_TRAIT_HANDLE | ALB_TRAIT_RESOURCE);
  if (type->operations && alb_why_unclonable(type)) how->refused |= FLAG_READONLY;
  return how->class && !has_identities && has_only(field, 0) ? PASS_STRUCT : PASS_GENERAL;
}

/* ---- Results ---- */

static giving giving_for(const call_plan *plan, const param_plan *how) {
  const alb_field *field = how->field;
  bool is_result = field == field->owner->result;
  if (!is_result && !alb_is_output(field)) return GIVE_NOTHING;
  const alb_type *type = alb_given_type(field);
  uint64_t words = WORD(OUT) | WORD(INOUT) | WORD(UNWINDS);
  if (!type || alb_takes_standard(field)) return GIVE_GENERAL;
  if (is_number(type) && has_only(field, words | number_words)) return GIVE_NUMBER;
  const alb_type *target = type->kind == ALB_KIND_POINTER ? type->target : NULL;
  if (target && alb_is_object(target) && !target->is_handle && !target->is_tuple) {
    if (has_only(field, words | WORD(UNOWNED))) return GIVE_POINTER;
    bool is_owned = is_result && has_only(field, words | WORD(OWNED));
    return is_owned && !target->derived_size ? GIVE_OWNED : GIVE_GENERAL;
  }
  if (!has_only(field, words)) return GIVE_GENERAL;
  if (type->kind == ALB_KIND_VOID && is_result) return GIVE_NOTHING;
  if (type->is_reference) return GIVE_GENERAL;
  if (alb_points_to(type, ALB_KIND_CHAR)) return GIVE_STRING;
  if (type->is_handle && fits_in_cell(type)) return GIVE_ID;
  return is_flat(type) && !(is_result && alb_gives_iterator(plan)) ? GIVE_STRUCT : GIVE_GENERAL;
}

/* ---- The whole call ---- */

static unsigned duties_for(const call_plan *how, const param_plan *param) {
  const alb_field *field = param->field;
  const alb_type *type = field->type;
  if (param == how->result)
    return (alb_has(field, ALB_WORD_INIT) || alb_has(field, ALB_WORD_FINALIZE) ? DUTY_HOOK : 0) |
           (param->giving == GIVE_GENERAL ? DUTY_RESULTS : 0);
  bool destroys = alb_destroys(how->function, field);
  bool may_free = destroys || how->guess.empties || alb_has(field, ALB_WORD_CLEARS);
  bool is_held = alb_has(field, ALB_WORD_RETAINED) || alb_points_to(type, ALB_KIND_FUNCTION) ||
                 alb_constructor_keeps(how, field);
  bool is_moved = alb_has(field, ALB_WORD_BORROWED) || alb_has(field, ALB_WORD_DETACHED);
  return (destroys ? DUTY_DESTROY : 0) | (may_free ? DUTY_PARTS : 0) | (is_held ? DUTY_HOLD : 0) |
         (alb_has(field, ALB_WORD_REQUIRES) ? DUTY_REQUIRE : 0) |
         (alb_has(field, ALB_WORD_CLEARS) ? DUTY_CLEAR : 0) | (is_moved ? DUTY_MOVE : 0) |
         (alb_takes_standard(field) ? DUTY_STANDARD : 0) |
         (param->giving == GIVE_GENERAL ? DUTY_RESULTS : 0);
}

/* A pointer to a resource is found again by its master copy. */
static bool needs_general_arguments(const call_plan *how, const param_plan *param) {
  const alb_type *target = param->field->type->target;
  return param->field->formula || (param != how->result && param->passing == PASS_GENERAL) ||
         (how->duties && target && target->is_resource);
}

static void list_outputs(call_plan *how) {
  how->outputs = NULL;
  how->result_count = how->signature->target->kind != ALB_KIND_VOID;
  how->reserves = how->result->giving == GIVE_STRUCT || how->result->giving == GIVE_OWNED;
  for (param_plan *param = how->result; param-- > how->params;) {
    if (!alb_is_output(param->field)) continue;
    param->next_output = how->outputs;
    how->outputs = param;
    how->result_count++;
    how->reserves |= param->giving == GIVE_STRUCT;
  }
}

/* A plain call can destroy one object that it takes by pointer. */
static bool has_plain_duties(const call_plan *how) {
  unsigned duties = how->duties & ~(unsigned)DUTY_REQUIRE;
  if (duties != (DUTY_DESTROY | DUTY_PARTS)) return !duties;
  const param_plan *param = &how->params[how->last_destroyed];
  return how->destroyed == UINT64_C(1) << param->position && !how->guess.empties &&
         !how->function->unloads && param->class && !param->hidden && !takes_elements(param) &&
         param->field->type->kind == ALB_KIND_POINTER;
}

/* Nothing brings the plan of a function pointer up to date, so it relies on no type's traits. */
void alb_plan_passing(call_plan *how) {
  how->duties = 0;
  how->destroyed = 0;
  how->writes_back = false;
  for (param_plan *param = how->params; param <= how->result; param++) {
    if (param < how->result) param->passing = (uint8_t)passing_for(how, param);
    param->giving = (uint8_t)giving_for(how, param);
    if (!how->function && param->giving >= GIVE_STRUCT) param->giving = GIVE_GENERAL;
    /* A plain call that is under way still needs its own, if a callback has loaded a module. */
    if (param->giving != GIVE_GENERAL && (param == how->result || alb_is_output(param->field)))
      param->give = alb_giver_for(param);
    how->writes_back |= param->takes_table && !param->field->type->target_const;
    unsigned duties = duties_for(how, param);
    how->duties |= duties;
    if (!(duties & DUTY_DESTROY)) continue;
    how->destroyed |= UINT64_C(1) << param->position;
    how->last_destroyed = param->position;
  }
  list_outputs(how);
  how->takes_usual = how->function && !how->signature->is_variadic;
  for (const param_plan *param = how->params; param <= how->result; param++)
    how->takes_usual &= !needs_general_arguments(how, param);
  bool is_plain = how->takes_usual && has_plain_duties(how) && how->thunk && how->address &&
                  how->signature->count <= MAX_PLAIN_PARAMS &&
                  how->result_count <= MAX_PLAIN_RESULTS;
  how->plain_count = is_plain ? how->visible : -1;
}
