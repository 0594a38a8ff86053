/* Copies the tables of a binary that was built with the headers of version 1 to today's layout.
   Descriptor structs grow only at their ends, and a new member defaults to zero. This file names
   the last member that each had in version 1, so it needs no change when one of them grows. */
#include "reflect/registry/load/load.h"
#include "reflect/registry/scalar.h"

#define END_OF(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))
#define WIDEN(type, last, items, count) \
  ((type *)widen(self, items, count, END_OF(type, last), _Alignof(type), sizeof(type)))
#define WIDEN_ATTRIBUTES(entry) \
  ((entry).attributes =         \
       WIDEN(alb_attribute_desc, param, (entry).attributes, (entry).attribute_count))

typedef struct upgrade {
  alb_loader *loader;
  bool failed;
} upgrade;

/* A missing list stays missing, for the loader to refuse. */
static void *widen(upgrade *self, const void *items, size_t count, size_t used, size_t align,
                   size_t size) {
  if (!items || !count) return NULL;
  char *copy = alb_load_array(self->loader, count, size);
  size_t stride = (used + align - 1) / align * align;
  for (size_t i = 0; copy && i < count; i++)
    memcpy(copy + i * size, (const char *)items + i * stride, used);
  self->failed |= !copy;
  return copy;
}

static void upgrade_type(upgrade *self, alb_type_desc *type) {
  WIDEN_ATTRIBUTES(*type);
  if (type->kind == ALB_KIND_ENUM) {
    alb_enumerator_desc *items =
        WIDEN(alb_enumerator_desc, attribute_count, type->enumerators, type->count);
    for (size_t i = 0; items && i < type->count; i++) WIDEN_ATTRIBUTES(items[i]);
    type->enumerators = items;
  } else if (type->kind == ALB_KIND_STRUCT || type->kind == ALB_KIND_UNION) {
    alb_field_desc *items = WIDEN(alb_field_desc, size, type->fields, type->count);
    for (size_t i = 0; items && i < type->count; i++) WIDEN_ATTRIBUTES(items[i]);
    type->fields = items;
  }
}

const alb_module_desc *alb_upgrade(alb_loader *loader, const alb_module_desc *old) {
  if (ALB_LOAD(uint32_t, old) != 1) return old; /* see `version` in <albedo/descriptor.h> */
  upgrade *self = &(upgrade){.loader = loader};
  alb_module_desc *desc = WIDEN(alb_module_desc, part_count, old, 1);
  if (!desc) return NULL;
  alb_type_desc *types = WIDEN(alb_type_desc, params_named, old->types, old->type_count);
  alb_function_desc *functions =
      WIDEN(alb_function_desc, signature, old->functions, old->function_count);
  alb_spelled_function_desc *spelled =
      WIDEN(alb_spelled_function_desc, thunk, old->spelled_functions, old->spelled_function_count);
  alb_variable_desc *variables =
      WIDEN(alb_variable_desc, type, old->variables, old->variable_count);
  for (size_t i = 0; types && i < old->type_count; i++) upgrade_type(self, &types[i]);
  for (size_t i = 0; functions && i < old->function_count; i++) WIDEN_ATTRIBUTES(functions[i]);
  for (size_t i = 0; spelled && i < old->spelled_function_count; i++)
    WIDEN_ATTRIBUTES(spelled[i].function);
  for (size_t i = 0; variables && i < old->variable_count; i++) WIDEN_ATTRIBUTES(variables[i]);
  desc->version = ALB_DESCRIPTOR_VERSION;
  desc->types = types, desc->functions = functions;
  desc->spelled_functions = spelled, desc->variables = variables;
  return self->failed ? NULL : desc;
}

/* The one exception: alb_spelled_function_desc starts with an alb_function_desc, so if that grows,
   the members after it move. */
_Static_assert(sizeof(alb_function_desc) - END_OF(alb_function_desc, signature) < sizeof(void *),
               "copy the members of a spelled function one by one");
