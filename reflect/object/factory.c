/* Makes and ends objects, with their `init` and `finalize` hooks. */
#include "reflect/object/factory.h"

/* Members start before their owner, and end after it in reverse order. */
void alb_run_init(const alb_type *type, void *object) {
  if (!(type->traits & ALB_TRAIT_INIT)) return;
  for (size_t i = 0; i < type->count; i++) {
    if (type->kind == ALB_KIND_ARRAY)
      alb_run_init(type->target, (char *)object + i * type->target->size);
    else if (!(type->fields[i].roles & ALB_ROLE_OVERLAPS))
      alb_run_init(type->fields[i].type, (char *)object + type->fields[i].offset);
  }
  alb_invoke_hook(type->init, object);
}

void alb_run_finalize(const alb_type *type, void *object) {
  if (!(type->traits & ALB_TRAIT_FINALIZE)) return;
  alb_invoke_hook(type->finalize, object);
  for (size_t i = type->count; i--;) {
    if (type->kind == ALB_KIND_ARRAY)
      alb_run_finalize(type->target, (char *)object + i * type->target->size);
    else if (!(type->fields[i].roles & ALB_ROLE_OVERLAPS))
      alb_run_finalize(type->fields[i].type, (char *)object + type->fields[i].offset);
  }
}

void *alb_create(alb_registry *registry, const char *name, const alb_type **type,
                 alb_error *error) {
  const alb_type *found = alb_find_type(registry, name, error);
  if (!found) return NULL;
  if (!found->size && !alb_is_record(found)) {
    alb_fail(error, ALB_ERROR_ARGUMENT, "cannot make a %s: its size is unknown", name);
    return NULL;
  }
  void *object = alb_allocate_object(registry, found);
  if (!object) {
    alb_out_of_memory(error);
    return NULL;
  }
  alb_run_init(found, object);
  if (type) *type = found;
  return object;
}

void alb_destroy(alb_registry *registry, const alb_type *type, void *object) {
  const alb_type *created_as = alb_created_type(registry, object);
  bool may_be_stale = alb_origin_of(registry, object) == ALB_ORIGIN_OWNED;
  if (created_as && !(may_be_stale && type && !alb_derives_from(created_as, type)))
    type = created_as;
  if (!object || !type) return;
  alb_run_finalize(type, object);
  alb_invalidate_range(registry, object, type->size ? type->size : 1);
  alb_free_object(registry, type, object);
}
