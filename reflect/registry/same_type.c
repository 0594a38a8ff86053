/* Whether one registered type may stand for another. */
#include "reflect/registry/model.h"

static bool same_signature(const alb_type *a, const alb_type *b) {
  if (a->count != b->count || a->is_variadic != b->is_variadic ||
      !alb_same_type(a->target, b->target))
    return false;
  for (size_t i = 0; i < a->count; i++)
    if (!alb_same_type(a->fields[i].type, b->fields[i].type)) return false;
  return true;
}

bool alb_same_type(const alb_type *a, const alb_type *b) {
  if (alb_completed(a) == alb_completed(b)) return true;
  if (a->kind != b->kind || a->size != b->size) return false;
  switch (a->kind) {
  case ALB_KIND_CHAR:
  case ALB_KIND_INT:
  case ALB_KIND_UINT: return !a->is_handle && !b->is_handle;
  case ALB_KIND_FLOAT: return true;
  case ALB_KIND_ARRAY:
  case ALB_KIND_POINTER:
    return a->target_const == b->target_const && alb_same_type(a->target, b->target);
  case ALB_KIND_FUNCTION: return same_signature(a, b);
  default: return false;
  }
}

bool alb_derives_from(const alb_type *type, const alb_type *base) {
  for (type = type ? alb_completed(type) : NULL; type; type = type->base)
    if (alb_same_type(type, base)) return true;
  return false;
}
