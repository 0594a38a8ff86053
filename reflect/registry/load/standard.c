/* Gives the types of C++'s standard library their contents; see reflect/registry/standard.h. */
#include "reflect/registry/standard.h"

#include "reflect/registry/class.h"
#include "reflect/registry/load/load.h"

static bool has_functions(const alb_std_code *code) {
  const alb_container *container = &code->container;
  switch (code->kind) {
  case ALB_STD_STRING:
  case ALB_STD_TEXT_VIEW:
  case ALB_STD_SPAN: return container->count && container->get && code->put;
  case ALB_STD_ARRAY:
  case ALB_STD_SEQUENCE:
  case ALB_STD_OPTIONAL: return container->count && container->get;
  case ALB_STD_MAP: return container->count && container->get && container->key && container->find;
  case ALB_STD_TUPLE: return code->offset;
  case ALB_STD_UNIQUE: return code->adopt && code->release;
  case ALB_STD_SHARED: return code->adopt && code->keep && code->offset && container->count;
  case ALB_STD_COUNTED: return code->adopt;
  case ALB_STD_FUNCTION: return container->count && container->get && !code->invoke == !code->bind;
  default: return false;
  }
}

static alb_field *add_contents(alb_loader *loader, alb_type *type, const char *name,
                               const alb_attribute_desc *word) {
  alb_field *field = alb_load_array(loader, 1, sizeof *field);
  if (!field) return NULL;
  *field = (alb_field){.name = name, .doc = "", .owner = type};
  type->fields = field;
  type->count = 1;
  return alb_load_attributes(loader, &field->attributes, word, 1, 0) ? field : NULL;
}

/* The field's own type is only bytes, as much of them as the container has. */
static bool define_list(alb_loader *loader, alb_type *type, const alb_std_desc *desc) {
  alb_attribute_desc word = {.word = ALB_WORD_CONTAINER, .container = &desc->code->container};
  alb_type_use element = alb_load_use(loader, desc->target, NULL);
  alb_field *field = element.type ? add_contents(loader, type, "items", &word) : NULL;
  if (!field || !(field->type = alb_new_type(loader, ALB_KIND_ARRAY))) return false;
  field->type->target = alb_builtin(ALB_T_UINT8);
  field->type->target_const = element.is_const;
  field->type->count = type->size;
  field->element = element.type;
  return type->standard != ALB_STD_MAP || (field->key = alb_load_use(loader, desc->key, NULL).type);
}

static bool define_pointer(alb_loader *loader, alb_type *type, const alb_std_desc *desc) {
  alb_type *pointer = alb_load_use(loader, desc->target, NULL).type;
  if (!pointer) return false;
  if (pointer->kind != ALB_KIND_POINTER || type->size > sizeof(alb_std_keeper) ||
      type->align > _Alignof(alb_std_keeper))
    return alb_reject(loader, "a smart pointer must be small, and have a pointer as its target");
  alb_field *field =
      add_contents(loader, type, "pointer", &(alb_attribute_desc){.word = ALB_WORD_OWNED});
  if (!field) return false;
  field->type = pointer;
  field->offset = desc->code->offset ? desc->code->offset(0) : 0;
  return true;
}

static bool define_function(alb_loader *loader, alb_type *type, const alb_std_desc *desc) {
  type->callable = alb_load_use(loader, desc->target, NULL).type;
  return type->callable && (type->callable->kind == ALB_KIND_POINTER ||
                            alb_reject(loader, "its target must be a pointer to a function"));
}

bool alb_define_standard(alb_loader *loader, alb_type *type) {
  const alb_std_desc *desc = type->cxx ? type->cxx->own_desc->standard : NULL;
  if (!desc) return true;
  alb_at(loader, type->name, NULL);
  if (!desc->code || !has_functions(desc->code))
    return alb_reject(loader, "its alb_std_code is not complete");
  if (desc->code->kind == ALB_STD_TUPLE) {
    for (size_t i = 0; i < type->count; i++) type->fields[i].offset = desc->code->offset(i);
    return type->is_tuple = true;
  }
  if (type->count || !type->size)
    return alb_reject(loader, "a standard type has a size, and lists no fields or bases");
  type->standard = desc->code->kind;
  type->partial = true;
  if (alb_is_std_list(type)) return define_list(loader, type, desc);
  if (alb_is_smart_pointer(type)) return define_pointer(loader, type, desc);
  return type->standard != ALB_STD_FUNCTION || define_function(loader, type, desc);
}
