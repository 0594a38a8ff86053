/* Makes and ends objects, with their `init` and `finalize` hooks. */
#include "reflect/object/factory.h"

#include "reflect/object/mapped.h"
#include "reflect/object/release.h"
#include "reflect/object/standard.h"
#include "reflect/object/value.h"

void *alb_make_recorded(alb_registry *registry, const alb_type *type, alb_origin origin,
                        alb_error *error) {
  void *object = alb_allocate_recorded(registry, type, type->size, origin);
  if (!object) return alb_out_of_memory(error), NULL;
  if (alb_init_values(type, object, 1, error)) return object;
  alb_free_object(registry, type, object);
  return NULL;
}

void *alb_make_new(alb_registry *registry, const alb_type *type, alb_error *error) {
  void *object = alb_new_object(type, NULL, error);
  if (!object) return NULL;
  alb_forget_within(registry, object, type->size);
  /* Without RTTI, only the record tells the object's class. */
  if (type->base)
    alb_record_existing(registry, (alb_value){type, object}, type->size, ALB_ORIGIN_OWNED);
  return object;
}

void *alb_make_owned(alb_registry *registry, const alb_type *type, alb_error *error) {
  return alb_needs_new(type) ? alb_make_new(registry, type, error)
                             : alb_make_recorded(registry, type, ALB_ORIGIN_OWNED, error);
}

void *alb_create(alb_registry *registry, const char *name, const alb_type **type,
                 alb_error *error) {
  const alb_type *found = alb_find_type(registry, name, error);
  if (!found) return NULL;
  if (!found->size && !alb_is_record(found)) {
    alb_fail(error, ALB_ERROR_ARGUMENT, "cannot make a %s: its size is unknown", name);
    return NULL;
  }
  void *object = alb_make_recorded(registry, found, ALB_ORIGIN_CREATED, error);
  if (object && type) *type = found;
  return object;
}

void alb_destroy(alb_registry *registry, const alb_type *type, void *object) {
  const alb_type *created_as = alb_created_type(registry, object);
  bool may_be_stale = alb_origin_of(registry, object) == ALB_ORIGIN_OWNED;
  if (created_as && !(may_be_stale && type && !alb_derives_from(created_as, type)))
    type = created_as;
  if (!object || !type) return;
  if (alb_holds_mapped(registry, type, object, 1))
    alb_release_values(registry, type, object, 1);
  else
    alb_finalize_values(type, object, 1);
  alb_invalidate_range(registry, object, type->size ? type->size : 1);
  alb_free_object(registry, type, object);
}
