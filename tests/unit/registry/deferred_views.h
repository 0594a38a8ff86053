/* For deferred_test.c: compares what two registries know of the fixture's entries. */
#ifndef TESTS_UNIT_DEFERRED_VIEWS_H
#define TESTS_UNIT_DEFERRED_VIEWS_H

#include "tests/unit/support/harness.h"

#include <stdio.h>

#include "deferred_reflect.h"
#include "reflect/registry/scalar.h"

/* ---- All that a registry knows of an entry, as text ---- */

typedef struct view {
  char text[1 << 14];
  size_t length;
} view;

static inline void add(view *out, const char *format, ...) ALB_PRINTF(2);
static inline void add(view *out, const char *format, ...) {
  va_list args;
  va_start(args, format);
  out->length +=
      (size_t)vsnprintf(out->text + out->length, sizeof out->text - out->length, format, args);
  va_end(args);
  assert_true(out->length < sizeof out->text);
}

static inline void add_type(view *out, const alb_type *type, int named_levels);

static inline void add_field(view *out, const alb_field *field, int named_levels) {
  add(out, " (%s '%s' %zu %lld %llx %d%d%d %d", field->name, field->doc, field->offset,
      (long long)field->value, (unsigned long long)field->attributes.words, field->is_const,
      field->checks.ranged, field->bit_width, field->roles);
  if (field->release_function) add(out, " %s", field->release_function->name);
  if (field->type != field->owner) add_type(out, field->type, named_levels);
  add(out, ")");
}

/* A type's module tells twins from strangers. */
static inline void add_type(view *out, const alb_type *type, int named_levels) {
  const alb_module *home = type->module, *completer = alb_completed(type)->module;
  add(out, " [%s %s/%s %zu", type->name, home ? home->name : "", completer ? completer->name : "",
      type->count);
  if (*type->name && named_levels-- == 0) return;
  add(out, " '%s' %d %zu %zu %x %llx %d %d%d%d%d%d%d", type->doc, type->kind, type->size,
      type->align, type->traits, (unsigned long long)type->flag_bits, type->depth,
      type->target_const, type->is_signed, type->is_flags, type->is_open, type->init != NULL,
      type->thunk != NULL);
  for (size_t i = 0; alb_field_at(type, i); i++) add_field(out, &type->fields[i], named_levels);
  if (type->result) add_field(out, type->result, named_levels);
  if (type->target && !type->result) add_type(out, type->target, named_levels);
  add(out, "]");
}

static inline void add_function(view *out, const alb_function *function) {
  const char *method = alb_method_name(function);
  add(out, "%s '%s' %s %d%d %jx", function->name, function->doc, method ? method : "",
      function->releases, function->unchecked, (uintmax_t)(uintptr_t)function->address);
  add_type(out, alb_function_signature(function), 1);
}

static inline void add_variable(view *out, const alb_variable *variable) {
  const unsigned char *bytes = variable->address;
  add_field(out, &variable->field, 1);
  const alb_type *type = variable->field.type;
  if (!variable->is_constant)
    add(out, " %p", variable->address);
  else if (type->kind == ALB_KIND_FLOAT)
    add(out, " %a", alb_load_real(type, bytes)); /* a long double has padding */
  else
    for (size_t i = 0; i < type->size; i++) add(out, " %x", bytes[i]);
}

/* ---- The ways to reach an entry ---- */

typedef enum way { TYPE_AT, FUNCTION_AT, VARIABLE_AT, TYPE, FUNCTION, VARIABLE, WAYS } way;

static inline size_t entry_count(way how) {
  const alb_module_desc *desc = &deferred_reflect;
  return (size_t[]){desc->type_count, desc->function_count, desc->variable_count}[how % 3];
}

/* Gives why a look-up by name failed, if it did. */
static inline alb_status look(const alb_registry *registry, const char *module_name, way how,
                              size_t i, view *out) {
  const alb_module_desc *desc = &deferred_reflect;
  const alb_module *module = alb_find_module(registry, module_name);
  alb_error error = {0};
  const void *entry = NULL;
  switch (how) {
  case TYPE_AT: entry = alb_type_at(module, i); break;
  case FUNCTION_AT: entry = alb_function_at(module, i); break;
  case VARIABLE_AT: entry = alb_variable_at(module, i); break;
  case TYPE: entry = alb_find_type(registry, desc->types[i].name, &error); break;
  case FUNCTION: entry = alb_find_function(registry, desc->functions[i].name, &error); break;
  default: entry = alb_find_variable(registry, desc->variables[i].name, &error);
  }
  out->length = 0;
  add(out, "%s", error.message);
  if (entry && how % 3 == TYPE_AT) add_type(out, entry, 1);
  if (entry && how % 3 == FUNCTION_AT) add_function(out, entry);
  if (entry && how % 3 == VARIABLE_AT) add_variable(out, entry);
  return error.status;
}

static inline void compare_entry(const alb_registry *eager, const char *module, way how, size_t i) {
  static view wanted, got;
  look(eager, module, how, i, &wanted);
  look(the.registry, module, how, i, &got);
  assert_string_equal(got.text, wanted.text);
}

static inline void compare_all(const alb_registry *eager, const char *module) {
  for (way how = 0; how < WAYS; how++)
    for (size_t i = 0; i < entry_count(how); i++) compare_entry(eager, module, how, i);
}

#endif
