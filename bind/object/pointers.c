/* Visits the pointers in an object's bytes. */
#include "bind/object/link.h"

static void walk(const pointer_walk *how, const alb_type *type, const alb_field *field,
                 size_t offset, bool masked) {
  if (!(type->traits & ALB_TRAIT_POINTER) || type->standard) return;
  if (type->kind == ALB_KIND_POINTER)
    how->visit(how, &(found_pointer){type, field, offset, masked});
  for (size_t i = 0; type->kind == ALB_KIND_ARRAY && i < type->count; i++)
    walk(how, type->target, NULL, offset + i * type->target->size, masked);
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++) {
    const alb_field *member = &type->fields[i];
    if (alb_is_active(member, field, how->bytes + offset))
      walk(how, member->type, member, offset + member->offset, masked || alb_masks(member, field));
  }
}

void alb_walk_pointers(const pointer_walk *how, shape of) {
  for (size_t i = 0; i < of.count; i++) walk(how, of.type, NULL, i * of.type->size, false);
}
