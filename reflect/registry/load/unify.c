/* Types with the same name and layout become one type. They may point to each other in cycles. So a
   match is first assumed, then checked for all that it reaches, and taken back if any of that
   differs.

   An opaque type and a defined one of the same name may be unrelated. They become one only if two
   structs that are otherwise the same point to them, which shows a shared header. */
#include <string.h>

#include "reflect/registry/class.h"
#include "reflect/registry/deferred.h"
#include "reflect/registry/formula.h"
#include "reflect/registry/load/load.h"

typedef struct matcher {
  alb_loader *loader;
  alb_list assumed;   /* named types given a twin in this attempt */
  alb_list completed; /* those found to be opaque on one side only */
  bool out_of_memory;
} matcher;

/* These annotations say what a field's bytes mean. Others may differ between modules. */
static const uint64_t meaning = ALB_BIT(ALB_WORD_LEN) | ALB_BIT(ALB_WORD_OWNED) |
                                ALB_BIT(ALB_WORD_BASE) | ALB_BIT(ALB_WORD_TAG) |
                                ALB_BIT(ALB_WORD_WHEN) | ALB_BIT(ALB_WORD_CONTAINER) |
                                ALB_BIT(ALB_WORD_TERMINATED);

static bool note(matcher *match, alb_list *list, alb_type *fresh, alb_type **link,
                 alb_type *earlier) {
  if (*link) return *link == earlier;
  if (strcmp(fresh->name, earlier->name) != 0) return false;
  if (!alb_load_push(match->loader, list, fresh)) {
    match->out_of_memory = true;
    return false;
  }
  *link = earlier;
  return true;
}

static bool assume(matcher *match, alb_type *fresh, alb_type *earlier) {
  return note(match, &match->assumed, fresh, &fresh->twin, earlier);
}

static bool match_named(matcher *match, alb_type *fresh, alb_type *earlier) {
  if (alb_is_record(fresh)) earlier = (alb_type *)alb_completed(earlier);
  if (alb_is_record(fresh) && earlier->kind == ALB_KIND_OPAQUE)
    return note(match, &match->completed, fresh, &fresh->completes, earlier);
  if (fresh->kind != ALB_KIND_OPAQUE || !alb_is_record(earlier))
    return assume(match, fresh, earlier);
  if (fresh->twin && fresh->twin->completion) return fresh->twin->completion == earlier;
  return note(match, &match->completed, fresh, &fresh->completion, earlier);
}

static bool match_shape(matcher *match, alb_type *a, alb_type *b);

static bool match_use(matcher *match, alb_type *fresh, alb_type *earlier) {
  if (!fresh || !earlier) return fresh == earlier;
  if (!fresh->module || !earlier->module) return alb_same_type(fresh, earlier);
  return *fresh->name ? match_named(match, fresh, earlier) : match_shape(match, fresh, earlier);
}

static bool same_sibling(const alb_field *a, const alb_field *b) {
  return a && b ? a - a->owner->fields == b - b->owner->fields : a == b;
}

static bool same_cases(const alb_field *a, const alb_field *b) {
  for (size_t i = 0;; i++) {
    const alb_attribute_desc *first = alb_attribute(&a->attributes, ALB_WORD_WHEN, i);
    const alb_attribute_desc *second = alb_attribute(&b->attributes, ALB_WORD_WHEN, i);
    if (!first || !second) return first == second;
    if (alb_compare_arguments(first, second, 0)) return false;
  }
}

static bool match_field(matcher *match, const alb_field *a, const alb_field *b) {
  if (a->owner->kind == ALB_KIND_FUNCTION) return match_use(match, a->type, b->type);
  return strcmp(a->name, b->name) == 0 && a->offset == b->offset && a->value == b->value &&
         a->bit_offset == b->bit_offset && a->bit_width == b->bit_width &&
         a->is_const == b->is_const && !((a->attributes.words ^ b->attributes.words) & meaning) &&
         same_sibling(a->length, b->length) && same_sibling(a->tag, b->tag) && same_cases(a, b) &&
         match_use(match, a->type, b->type) && match_use(match, a->element, b->element) &&
         match_use(match, a->key, b->key) && match_use(match, a->index, b->index) &&
         alb_same_formula(a->formula, b->formula);
}

static bool match_class(matcher *match, const alb_class *a, const alb_class *b) {
  if (!a || !b) return a == b;
  unsigned optional = ALB_CLASS_DYNAMIC | ALB_CLASS_HOLDS_POINTER | ALB_CLASS_POINTS_TO_CLASS |
                      ALB_CLASS_SHALLOW_COPY;
  if (a->base_count != b->base_count || ((a->flags ^ b->flags) & ~optional)) return false;
  for (size_t i = 0; i < a->base_count; i++)
    if (a->bases[i].offset != b->bases[i].offset ||
        a->bases[i].is_virtual != b->bases[i].is_virtual ||
        !match_use(match, a->bases[i].type, b->bases[i].type))
      return false;
  return true;
}

static bool match_shape(matcher *match, alb_type *a, alb_type *b) {
  if (!match_class(match, a->cxx, b->cxx)) return false;
  if (a->kind != b->kind || a->size != b->size || a->align != b->align || a->count != b->count ||
      a->target_const != b->target_const || a->is_signed != b->is_signed ||
      a->is_handle != b->is_handle || a->standard != b->standard ||
      !match_use(match, a->callable, b->callable) || a->is_variadic != b->is_variadic ||
      !match_use(match, a->target, b->target) || !match_use(match, a->base, b->base))
    return false;
  for (size_t i = 0; a->fields && i < a->count; i++)
    if (!match_field(match, &a->fields[i], &b->fields[i])) return false;
  return true;
}

static void try_twin(matcher *match, alb_type *fresh, alb_type *earlier) {
  alb_list *assumed = &match->assumed;
  assumed->count = match->completed.count = 0;
  bool matches = assume(match, fresh, earlier);
  for (size_t i = 0; matches && i < assumed->count; i++) {
    alb_type *next = assumed->items[i];
    matches = match_shape(match, next, next->twin);
  }
  for (size_t i = 0; !matches && i < assumed->count; i++)
    ((alb_type *)assumed->items[i])->twin = NULL;
  for (size_t i = 0; !matches && i < match->completed.count; i++) {
    alb_type *type = match->completed.items[i];
    type->completion = type->completes = NULL;
  }
}

static void find_twin(matcher *match, alb_type *fresh) {
  const alb_list *modules = &match->loader->registry->modules;
  alb_error *error = match->loader->error;
  for (size_t i = 0; i < modules->count && !fresh->twin && !match->out_of_memory; i++) {
    const alb_module *module = modules->items[i];
    alb_symbol symbol = alb_symbols_named(&module->type_names, fresh->name, strlen(fresh->name));
    if (symbol.kind != ALB_SYMBOL_TYPE) continue;
    /* Enums are compared by their enumerators, so neither can go on waiting. */
    alb_type *earlier = alb_symbol_item(module, symbol, error);
    if (earlier && alb_require_type(fresh, error))
      try_twin(match, fresh, earlier);
    else
      match->out_of_memory = true;
  }
}

static void redirect_field(alb_field *field, alb_redirect *map, const void *context) {
  field->type = map(context, field->type, true);
  field->element = map(context, field->element, true);
  field->key = map(context, field->key, true);
  field->index = map(context, field->index, true);
  field->release_function = map(context, field->release_function, false);
  for (size_t i = 0; field->named && i < field->attributes.count; i++)
    field->named[i] = map(context, field->named[i], false);
}

void alb_redirect_module(alb_module *module, alb_redirect *map, const void *context) {
  for (size_t i = 0; i < module->declared.count; i++) {
    alb_type *type = module->declared.items[i];
    type->target = map(context, type->target, true);
    type->base = map(context, type->base, true);
    type->callable = map(context, type->callable, true);
    for (size_t b = 0; type->cxx && b < type->cxx->base_count; b++)
      type->cxx->bases[b].type = map(context, type->cxx->bases[b].type, true);
    for (size_t f = 0; type->fields && f < type->count; f++)
      redirect_field(&type->fields[f], map, context);
    if (type->result) redirect_field(type->result, map, context);
  }
  for (size_t i = 0; i < module->variables.count; i++) {
    alb_variable *variable = module->variables.items[i];
    if (variable) redirect_field(&variable->field, map, context);
  }
  for (size_t i = 0; i < module->types.count; i++)
    module->types.items[i] = map(context, module->types.items[i], true);
  for (size_t i = 0; i < module->aliases.count; i++) {
    alb_alias *alias = module->aliases.items[i];
    alias->type = map(context, alias->type, true);
  }
  for (size_t i = 0; module->lasting && i < module->descriptor->type_count; i++)
    module->lasting->locals[i] = map(context, module->lasting->locals[i], true);
}

static void *twin_of(const void *context, const void *item, bool is_type) {
  const alb_type *type = is_type ? item : NULL;
  (void)context;
  return type && type->twin ? type->twin : (void *)item;
}

bool alb_unify(alb_loader *loader) {
  matcher match = {.loader = loader};
  const alb_list *types = &loader->module->types;
  for (size_t i = 0; i < types->count && !match.out_of_memory; i++)
    find_twin(&match, types->items[i]);
  if (match.assumed.capacity) alb_redirect_module(loader->module, twin_of, NULL);
  alb_list_free(&loader->registry->memory, &match.assumed);
  alb_list_free(&loader->registry->memory, &match.completed);
  return !match.out_of_memory;
}
