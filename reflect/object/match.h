/* Finds in this build what an earlier one named, and runs the hooks that bridge the two. */
#ifndef ALBEDO_REFLECT_OBJECT_MATCH_H
#define ALBEDO_REFLECT_OBJECT_MATCH_H

#include "reflect/registry/model.h"

/* The field or enumerator that has this name, or else `was` it; then a base's. Or NULL. */
const alb_field *alb_match_field(const alb_type *type, const char *name, size_t length);

bool alb_type_answers_to(const alb_type *type, const char *name, size_t length);

/* The type of `module` that has this name, or else `was` it. Or NULL. */
const alb_type *alb_match_type(const alb_module *module, const char *name, size_t length);

/* The same in any module, among `base` and what derives from it. `base` may be NULL. */
const alb_type *alb_match_subtype(const alb_registry *registry, const alb_type *base,
                                  const char *name, size_t length, alb_error *error);

uint32_t alb_type_version(const alb_type *type); /* 0 if it has none */

/* The struct that a type's `save`, `load` or `migrate` hook takes second, or NULL. */
const alb_type *alb_hook_struct(const alb_function *hook);

/* Calls such a hook with those arguments that it takes. If it returns false, that is
   ALB_ERROR_DATA, with a message that names it. */
alb_status alb_run_hook(const alb_function *hook, void *object, void *other, uint32_t version,
                        alb_error *error);

#endif
