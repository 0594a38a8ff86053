/* What the registry knows of the types of C++'s standard library.

   A container, an optional and a smart pointer are each a struct with one field, its *contents*.
   That is a `container` field, or an `owned` pointer, so code that walks fields needs nothing more.
   Code that shows values to a user passes straight through to the contents. A string and a function
   have no field. A tuple is an ordinary struct, which has `is_tuple` and no `standard`. */
#ifndef ALBEDO_REFLECT_REGISTRY_STANDARD_H
#define ALBEDO_REFLECT_REGISTRY_STANDARD_H

#include "albedo/descriptor_std.h"
#include "reflect/registry/model.h"

static inline bool alb_is_std_text(const alb_type *type) {
  return type->standard == ALB_STD_STRING || type->standard == ALB_STD_TEXT_VIEW;
}

static inline bool alb_is_std_list(const alb_type *type) {
  return type->standard >= ALB_STD_SEQUENCE && type->standard <= ALB_STD_OPTIONAL;
}

static inline bool alb_holds_elements_within(const alb_type *type) {
  return type->standard == ALB_STD_ARRAY || type->standard == ALB_STD_OPTIONAL;
}

static inline bool alb_is_smart_pointer(const alb_type *type) {
  return type->standard >= ALB_STD_UNIQUE && type->standard <= ALB_STD_COUNTED;
}

/* NULL for any type that has none. */
static inline const alb_field *alb_contents(const alb_type *type) {
  return type->standard && type->count ? type->fields : NULL;
}

/* The alb_std_kind of the type whose contents this is, or 0. `field` may be NULL. */
static inline int alb_contents_kind(const alb_field *field) {
  return field && field->owner ? field->owner->standard : 0;
}

/* What a smart pointer is declared to point to. */
static inline const alb_type *alb_held_type(const alb_type *pointer) {
  return alb_completed(pointer->fields->type->target);
}

#endif
