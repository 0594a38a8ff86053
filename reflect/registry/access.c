/* The accessors of <albedo/reflect.h>. */
#include <string.h>

#include "reflect/registry/deferred.h"

const alb_module *alb_module_at(const alb_registry *registry, size_t index) {
  return alb_list_at(&registry->modules, index);
}

const alb_type *alb_type_at(const alb_module *module, size_t index) {
  alb_type *type = alb_peek_type(module, index);
  return type ? alb_require_type(type, NULL) : NULL;
}

const alb_function *alb_function_at(const alb_module *module, size_t index) {
  return index < module->functions.count ? alb_require_function(module, index, NULL) : NULL;
}

const alb_variable *alb_variable_at(const alb_module *module, size_t index) {
  return index < module->variables.count ? alb_require_variable(module, index, NULL) : NULL;
}

const alb_field *alb_field_at(const alb_type *type, size_t index) {
  return type->fields && index < type->count ? &type->fields[index] : NULL;
}

const char *alb_module_name(const alb_module *module) { return module->name; }

const char *alb_type_name(const alb_type *type) { return type->name; }
uint64_t alb_type_id(const alb_type *type) { return alb_hash(type->name, strlen(type->name)); }
alb_kind alb_type_kind(const alb_type *type) { return type->kind; }
size_t alb_type_size(const alb_type *type) { return type->size; }
size_t alb_type_align(const alb_type *type) { return type->align; }
size_t alb_type_count(const alb_type *type) { return type->count; }
const char *alb_type_doc(const alb_type *type) { return type->doc; }
const alb_type *alb_type_base(const alb_type *type) { return type->base; }
const alb_type *alb_type_target(const alb_type *type) { return type->target; }
bool alb_type_target_is_const(const alb_type *type) { return type->target_const; }

const alb_attributes *alb_type_attributes(const alb_type *type) {
  return type->result ? &type->result->attributes : &type->attributes;
}

const char *alb_field_name(const alb_field *field) { return field->name; }
const alb_type *alb_field_type(const alb_field *field) { return field->type; }
size_t alb_field_offset(const alb_field *field) { return field->offset; }
unsigned alb_field_bit_offset(const alb_field *field) { return field->bit_offset; }
unsigned alb_field_bit_width(const alb_field *field) { return field->bit_width; }
bool alb_field_is_const(const alb_field *field) { return field->is_const; }
int64_t alb_field_value(const alb_field *enumerator) { return enumerator->value; }
const char *alb_field_doc(const alb_field *field) { return field->doc; }
const alb_attributes *alb_field_attributes(const alb_field *field) { return &field->attributes; }

const char *alb_function_name(const alb_function *function) { return function->name; }
const char *alb_function_doc(const alb_function *function) { return function->doc; }

alb_address alb_function_address(const alb_function *function) {
  return function->flags & ALB_FUNCTION_THUNK ? NULL : function->address;
}

const char *alb_variable_name(const alb_variable *variable) { return variable->field.name; }
const alb_type *alb_variable_type(const alb_variable *variable) { return variable->field.type; }
bool alb_variable_is_const(const alb_variable *variable) { return variable->field.is_const; }
void *alb_variable_address(const alb_variable *variable) { return variable->address; }
const char *alb_variable_doc(const alb_variable *variable) { return variable->field.doc; }

const alb_attributes *alb_variable_attributes(const alb_variable *variable) {
  return &variable->field.attributes;
}

const alb_attribute_desc *alb_attribute(const alb_attributes *attributes, alb_word word,
                                        size_t index) {
  for (size_t i = 0; i < attributes->count; i++)
    if (attributes->items[i].word == word && index-- == 0) return &attributes->items[i];
  return NULL;
}
