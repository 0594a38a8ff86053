/* Works out how a field is read and written, and which numbers it is sure to take. */
#include "bind/convert/slot.h"

#include <float.h>
#include <math.h>

static access scalar_access(const alb_field *field) {
  const alb_type *type = field->type;
  if (type->kind == ALB_KIND_BOOL && field->bit_width)
    return field->bit_width == 1 ? ACCESS_BOOL_BIT : ACCESS_FIELD;
  if (type->kind == ALB_KIND_BOOL) return type->size == 1 ? ACCESS_BOOL : ACCESS_FIELD;
  if (field->bit_width) return ACCESS_BITS;
  if (type->kind == ALB_KIND_FLOAT && type->size == sizeof(float)) return ACCESS_FLOAT;
  if (type->kind == ALB_KIND_FLOAT)
    return type->size == sizeof(double) ? ACCESS_DOUBLE : ACCESS_LONG_DOUBLE;
  switch (type->size) {
  case 1: return type->is_signed ? ACCESS_INT8 : ACCESS_UINT8;
  case 2: return type->is_signed ? ACCESS_INT16 : ACCESS_UINT16;
  case 4: return type->is_signed ? ACCESS_INT32 : ACCESS_UINT32;
  default: return ACCESS_INT64;
  }
}

static bool is_real(const slot *member) { return member->field->type->kind == ALB_KIND_FLOAT; }

/* Rounding keeps order, so a value between the bounds is still between them as a `float`. */
static void narrow_reals(slot *member, const alb_checks *checks) {
  bool is_single = member->set == ACCESS_FLOAT;
  double limit = is_single ? FLT_MAX : checks->finite ? DBL_MAX : INFINITY;
  double min = -limit, max = limit;
  if (checks->ranged && checks->min->numbers[0] > min) min = checks->min->numbers[0];
  if (checks->ranged && checks->max->numbers[1] < max) max = checks->max->numbers[1];
  if (min > member->min.real) member->min.real = min;
  if (max < member->max.real) member->max.real = max;
}

static bool is_past_int64(alb_number value) { return value.bits < 0 && !alb_is_negative(value); }

static void narrow_integers(slot *member, int64_t min, int64_t max) {
  if (min > member->min.integer) member->min.integer = min;
  if (max < member->max.integer) member->max.integer = max;
}

/* A plain 64-bit integer takes any bits. */
static void narrow_to_limits(slot *member, const alb_checks *checks) {
  alb_scalar_rules rules = {member->field->type, member->field, *checks, ALB_AS_LUA};
  alb_number min, max;
  if (member->set == ACCESS_INT64 && !checks->ranged) return;
  if (!alb_integer_limits(&rules, &min, &max) || is_past_int64(min))
    narrow_integers(member, 1, 0);
  else
    narrow_integers(member, min.bits, is_past_int64(max) ? INT64_MAX : max.bits);
}

/* Most enums count up from their first constant, and then the bounds say it all. */
static void narrow_to_constants(slot *member, const alb_type *type) {
  if (type->is_open) return;
  member->has_gaps = type->is_flags || !type->count;
  for (size_t i = 1; i < type->count; i++)
    member->has_gaps |= type->fields[i].value == INT64_MIN ||
                        type->fields[i].value - 1 != type->fields[i - 1].value;
  if (!member->has_gaps)
    narrow_integers(member, type->fields[0].value, type->fields[type->count - 1].value);
}

static void narrow(slot *member, const alb_checks *checks) {
  (is_real(member) ? narrow_reals : narrow_to_limits)(member, checks);
}

static void describe_scalar(const alb_field *field, slot *out) {
  out->get = (uint8_t)scalar_access(field);
  if (alb_is_protected(field) || (field->roles & (ALB_ROLE_TAG | ALB_ROLE_MASKS_POINTER))) return;
  out->set = out->get;
  out->min = is_real(out) ? (bound){.real = -INFINITY} : (bound){.integer = INT64_MIN};
  out->max = is_real(out) ? (bound){.real = INFINITY} : (bound){.integer = INT64_MAX};
  narrow(out, &field->checks);
  if (field->type->kind == ALB_KIND_ENUM) narrow_to_constants(out, field->type);
}

void alb_describe_field(const klass *class, const alb_field *field, slot *out) {
  const alb_type *type = field->type;
  bool has_characters = type->target && type->target->kind == ALB_KIND_CHAR;
  out->field = field;
  out->offset = (uint32_t)field->offset;
  out->index = class->view_values[alb_field_position(field)];
  out->get = out->set = ACCESS_FIELD;
  if (alb_has(field, ALB_WORD_WHEN)) return;
  if (alb_is_std_text(type) && !field->roles) out->get = ACCESS_STD_TEXT;
  if (type->standard) return;
  if (is_number(type))
    describe_scalar(field, out);
  else if (out->index && !has_characters)
    out->get = ACCESS_VIEW;
  else if (is_sequence_field(field))
    return;
  else if (has_characters && type->kind == ALB_KIND_ARRAY && type->count)
    out->get = ACCESS_TEXT;
  else if (type->kind == ALB_KIND_POINTER && type->target && !type->target->standard &&
           !(field->roles & ALB_ROLE_MASKS_POINTER))
    out->get = ACCESS_POINTER;
}

/* Whether assigning the field is no more than copying bytes. */
static bool is_copied_by_bytes(const alb_field *field) {
  const alb_type *type = field->type;
  const alb_checks *checks = &field->checks;
  unsigned harmless = ALB_TRAIT_INIT | ALB_TRAIT_OPERATIONS;
  return type->kind == ALB_KIND_STRUCT && !(type->traits & ~harmless) && !type->standard &&
         !alb_has_identity(type) && !field->roles && !field->is_const && !checks->ranged &&
         !checks->finite && !checks->readonly && !alb_has(field, ALB_WORD_WHEN) &&
         !is_sequence_field(field);
}

/* A mod's policy may refuse the copy, which is why this waits for the general way. */
void alb_note_assigned(const klass *class, const slot *member) {
  slot *cached = (slot *)alb_find_slot(class, member->key);
  if (cached->field == member->field && is_copied_by_bytes(member->field))
    cached->set = ACCESS_COPY;
}

bool alb_narrow_slot(slot *member, const object *o) {
  if (member->set < ACCESS_FLOAT || member->set > ACCESS_BOOL_BIT) return false;
  for (; o && (o->flags & FLAG_CHECKED); o = parent_of(o))
    if (via_of(o) && (is_real(member) || via_of(o)->checks.ranged))
      narrow(member, &via_of(o)->checks);
  return true;
}
