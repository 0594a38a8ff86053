/* A call that leaves out default arguments goes by a shorter copy of its function's signature. */
#include "reflect/registry/class.h"
#include "reflect/registry/load/load.h"

static bool names(const alb_field *field, const alb_field *param) {
  for (size_t i = 0; field->named && i < field->attributes.count; i++)
    if (field->named[i] == param) return true;
  return field->holder == param || field->length == param;
}

/* A parameter is needed if it gives a result, or if an annotation ties it to another. */
static bool can_be_left_out(const alb_field *param) {
  for (const alb_field *other = param->owner->fields; other <= param->owner->result; other++)
    if (other->formula || ((other < param || other == param->owner->result) && names(other, param)))
      return false;
  return param->has_default && !alb_is_output(param) && !alb_has(param, ALB_WORD_USERDATA) &&
         !(param->length && param->length < param);
}

size_t alb_required_count(const alb_function *function) {
  size_t count = function->signature->count;
  if (!(function->flags & ALB_FUNCTION_THUNK)) return count;
  const alb_field *params = function->signature->fields;
  while (count && can_be_left_out(&params[count - 1])) count--;
  return count;
}

static alb_field *same_place(const alb_field *sibling, const alb_type *copy) {
  return sibling ? copy->fields + (sibling - sibling->owner->fields) : NULL;
}

static bool copy_field(alb_loader *loader, alb_field *field, const alb_field *from) {
  alb_type *owner = field->owner;
  *field = *from;
  field->owner = owner;
  field->length = same_place(from->length, owner);
  field->holder = same_place(from->holder, owner);
  if (!from->named) return true;
  field->named = alb_load_array(loader, from->attributes.count, sizeof *field->named);
  for (size_t i = 0; field->named && i < from->attributes.count; i++)
    field->named[i] = from->attributes.items[i].word == ALB_WORD_BORROWED
                          ? same_place(from->named[i], owner)
                          : from->named[i];
  return field->named;
}

const alb_type *alb_shorter_signature(const alb_function *function, size_t count) {
  alb_type *whole = function->signature;
  alb_type *known = whole->count == count ? whole : whole->shorter;
  while (known && known->count != count) known = known->shorter;
  if (known) return known;
  alb_loader loader = alb_loader_for(function->module, NULL);
  alb_type *copy = alb_load_array(&loader, 1, sizeof *copy);
  if (!copy) return NULL;
  *copy = *whole;
  copy->is_shortened = true;
  if (!alb_make_signature(&loader, copy, whole->target, count)) return NULL;
  for (size_t i = 0; i <= count; i++)
    if (!copy_field(&loader, &copy->fields[i], i < count ? &whole->fields[i] : whole->result))
      return NULL;
  return whole->shorter = copy;
}
