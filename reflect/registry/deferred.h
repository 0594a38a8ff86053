/* Some entries of a lasting descriptor *wait*: they are not loaded until their first use. These are
   functions with no annotation, constants, the enumerators of plain enums, and unnamed types that
   nothing else uses.

   A waiting function or constant is a NULL in its module's list. A waiting enum has an alb_type,
   but nothing refers to it yet. Whatever is handed out is complete, with all that it reaches. */
#ifndef ALBEDO_REFLECT_REGISTRY_DEFERRED_H
#define ALBEDO_REFLECT_REGISTRY_DEFERRED_H

#include "reflect/registry/model.h"

/* Each loads the entry if it waits. NULL means that memory ran out, and it may be tried again. The
   index must be in the module's list. */
alb_type *alb_require_type(alb_type *type, alb_error *error);
alb_type *alb_require_alias(const alb_module *module, size_t index, alb_error *error);
bool alb_require_aliases(const alb_module *module, alb_error *error);
alb_function *alb_require_function(const alb_module *module, size_t index, alb_error *error);
alb_variable *alb_require_variable(const alb_module *module, size_t index, alb_error *error);

/* As alb_type_at, but it cannot fail. An enum may lack its enumerators until alb_require_type. */
static inline alb_type *alb_peek_type(const alb_module *module, size_t index) {
  return alb_list_at(&module->types, index);
}

/* What can be told of a function without loading it. */
typedef struct alb_outline {
  const alb_function *function; /* NULL while it waits, and it has no annotations then */
  const char *name;             /* valid until the next unload */
  alb_address address;
  const alb_type *receiver; /* as alb_receiver */
  bool unchecked;
  uint8_t flags; /* as in its descriptor */
} alb_outline;

/* Gives false past the end. It allocates nothing. */
bool alb_outline_at(const alb_module *module, size_t index, alb_outline *out);

/* The first function from `*index` on that has an annotation, on itself or on a parameter; or NULL.
   It moves `*index` past that one, and allocates nothing. */
const alb_function *alb_next_annotated(const alb_module *module, size_t *index);

/* Forgets the entries that still wait, since an unload takes their descriptor away. */
void alb_drop_waiting(alb_module *module);

#endif
