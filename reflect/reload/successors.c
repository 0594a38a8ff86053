/* Finds what each type, function and variable of the old version is in the next. */
#include "reflect/object/match.h"
#include "reflect/reload/transaction.h"

bool alb_relate(alb_reload *reload, const void *item, alb_relation how, const void *other) {
  return alb_reload_put(reload, &reload->known, item, (const void *)(uintptr_t)how, other);
}

static bool relate_versions(alb_reload *reload, const void *old, const void *next) {
  return alb_relate(reload, old, RELATION_NEXT, next) &&
         alb_relate(reload, next, RELATION_EARLIER, old);
}

const alb_type *alb_next_type(const alb_reload *reload, const alb_type *type) {
  if (alb_related(reload, type, RELATION_REMOVED)) return NULL;
  const alb_type *next = alb_related(reload, type, RELATION_NEXT);
  return next && *type->name ? next : type;
}

const alb_type *alb_lasting_type(const alb_reload *reload, const alb_type *next) {
  const alb_type *old = *next->name ? alb_related(reload, next, RELATION_EARLIER) : NULL;
  return old ? old : next;
}

bool alb_corresponds(const alb_reload *reload, const alb_type *a, const alb_type *b) {
  if (a == b) return true;
  if (a->module && b->module && *a->name && *b->name)
    return alb_lasting_type(reload, a) == alb_lasting_type(reload, b) ||
           alb_lasting_type(reload, alb_completed(a)) == alb_lasting_type(reload, alb_completed(b));
  if (*a->name || *b->name) return alb_same_type(a, b);
  if (a->kind != b->kind || a->count != b->count || a->is_variadic != b->is_variadic) return false;
  for (size_t i = 0; a->kind == ALB_KIND_FUNCTION && i < a->count; i++)
    if (!alb_corresponds(reload, a->fields[i].type, b->fields[i].type)) return false;
  return alb_corresponds(reload, a->target, b->target);
}

bool alb_is_foreign(const alb_reload *reload, const alb_type *type) {
  return type->module != reload->old && type->module != reload->next && type->module->loads;
}

static const alb_type *type_named(const alb_module *module, const char *name) {
  alb_symbol symbol = alb_symbols_named(&module->type_names, name, strlen(name));
  return symbol.kind == ALB_SYMBOL_TYPE ? module->types.items[symbol.index] : NULL;
}

static const alb_module *sharer_of(const alb_reload *reload, const alb_type *type) {
  const alb_module *module;
  for (size_t m = 0; (module = alb_module_at(reload->registry, m)); m++) {
    if (module != reload->old && module != reload->next && type_named(module, type->name) == type)
      return module;
  }
  return NULL;
}

/* A type that has the name takes priority over one that only `was` it. */
static bool match_type(alb_reload *reload, const alb_type *old, bool by_earlier_name) {
  if (alb_related(reload, old, RELATION_NEXT)) return true;
  const alb_type *next = by_earlier_name
                             ? alb_match_type(reload->next, old->name, strlen(old->name))
                             : type_named(reload->next, old->name);
  if (next && !alb_related(reload, next, RELATION_EARLIER))
    return relate_versions(reload, old, next);
  if (!by_earlier_name) return true;
  if (!sharer_of(reload, old)) return alb_relate(reload, old, RELATION_REMOVED, old);
  reload->keeps_old_types |= old->module == reload->old;
  return true;
}

static bool has_same_names(const alb_type *old, const alb_type *next) {
  if (old->count != next->count || strcmp(old->name, next->name) != 0) return false;
  for (size_t i = 0; old->fields && i < old->count; i++)
    if (strcmp(old->fields[i].name, next->fields[i].name) != 0) return false;
  return true;
}

static bool check_sharing(alb_reload *reload, const alb_type *old) {
  const alb_type *next = alb_next_type(reload, old);
  if (!next || next == old) return true;
  const alb_module *sharer = sharer_of(reload, old);
  if (sharer && !(alb_keeps_layout(reload, old, next) && has_same_names(old, next)))
    return alb_refuse(reload, "%s has changed, but module '%s' has it too: restart the program",
                      old->name, sharer->name);
  if (next->module != reload->next)
    return alb_refuse(reload, "%s has become the same type as %s.%s: restart the program",
                      old->name, next->module->name, next->name);
  return true;
}

static bool match_types(alb_reload *reload) {
  const alb_list *types = &reload->old->types;
  for (int by_earlier_name = 0; by_earlier_name < 2; by_earlier_name++)
    for (size_t i = 0; i < types->count; i++)
      if (!match_type(reload, types->items[i], by_earlier_name)) return false;
  for (size_t i = 0; i < types->count; i++)
    if (!check_sharing(reload, types->items[i])) return false;
  return true;
}

static void *value_named(const alb_module *module, const char *name, alb_symbol_kind kind) {
  alb_symbol symbol = alb_symbols_named(&module->value_names, name, strlen(name));
  return symbol.kind == kind ? alb_symbol_item(module, symbol, NULL) : NULL;
}

/* Finds the old function or variable with this name, or else with a `was` name that the next
   version no longer uses. */
static void *predecessor(const alb_reload *reload, const char *name, const alb_attributes *words,
                         alb_symbol_kind kind) {
  void *old = value_named(reload->old, name, kind);
  const alb_attribute_desc *was;
  for (size_t i = 0; !old && (was = alb_attribute(words, ALB_WORD_WAS, i)); i++)
    if (!value_named(reload->next, was->text, kind))
      old = value_named(reload->old, was->text, kind);
  return old && !alb_related(reload, old, RELATION_NEXT) ? old : NULL;
}

const alb_function *alb_newly_reflected(const alb_reload *reload, const char *name) {
  const alb_function *function = value_named(reload->next, name, ALB_SYMBOL_FUNCTION), *each;
  const alb_attribute_desc *was;
  for (size_t f = 0; !function && (each = alb_function_at(reload->next, f)); f++)
    for (size_t i = 0; (was = alb_attribute(&each->signature->result->attributes, ALB_WORD_WAS, i));
         i++)
      if (strcmp(was->text, name) == 0) function = each;
  return function && alb_function_address(function) ? function : NULL;
}

static alb_function *lost_function_named(const alb_reloader *reloader, const char *name) {
  for (size_t i = 0; i < reloader->lost_functions.count; i++) {
    alb_function *function = reloader->lost_functions.items[i];
    if (strcmp(function->name, name) == 0) return function;
  }
  return NULL;
}

static bool match_function(alb_reload *reload, const alb_function *next) {
  const alb_attributes *words = &next->signature->result->attributes;
  const alb_function *old = predecessor(reload, next->name, words, ALB_SYMBOL_FUNCTION);
  if (!old) old = lost_function_named(reload->reloader, next->name);
  if (!old) return true;
  return relate_versions(reload, old, next) &&
         (!alb_is_annotated(old->signature) ||
          alb_relate(reload, old->signature, RELATION_NEXT, next->signature));
}

static bool match_values(alb_reload *reload) {
  const alb_function *function;
  const alb_variable *next;
  for (size_t i = 0; (function = alb_function_at(reload->next, i)); i++)
    if (!match_function(reload, function)) return false;
  for (size_t i = 0; (function = alb_function_at(reload->old, i)); i++)
    if (alb_function_address(function) &&
        !alb_relate(reload, alb_load_pointer(&function->address), RELATION_FUNCTION, function))
      return false;
  for (size_t i = 0; (next = alb_variable_at(reload->next, i)); i++) {
    const void *old =
        predecessor(reload, next->field.name, &next->field.attributes, ALB_SYMBOL_VARIABLE);
    if (old && !relate_versions(reload, old, next)) return false;
  }
  return true;
}

bool alb_match_modules(alb_reload *reload) {
  return match_types(reload) && match_values(reload) &&
         (alb_list_reserve(&reload->registry->memory, &reload->reloader->lost_functions,
                           reload->old->functions.count) ||
          alb_refuse_for_memory(reload));
}

static const alb_field *next_parameter(const alb_reload *reload, const alb_field *param) {
  const alb_type *next = alb_related(reload, param->owner, RELATION_NEXT);
  if (!next) return NULL;
  if (param == param->owner->result) return next->result;
  return next->count == param->owner->count ? &next->fields[param - param->owner->fields] : NULL;
}

const alb_field *alb_next_field(alb_reload *reload, const alb_type *holder,
                                const alb_field *field) {
  if (!field->owner) {
    const alb_variable *old = ALB_OUTER(alb_variable, field, field);
    const alb_variable *next = alb_related(reload, old, RELATION_NEXT);
    return next ? &next->field : old->module == reload->old ? NULL : field;
  }
  if (field->owner->kind == ALB_KIND_FUNCTION)
    return field->owner->module == reload->old ? next_parameter(reload, field) : field;
  if (alb_is_foreign(reload, field->owner)) return field;
  if (!holder) holder = field->owner;
  const alb_type *next = alb_next_type(reload, holder);
  const alb_pair *pair = next ? alb_pair_of(reload, holder, next) : NULL;
  for (size_t i = 0; pair && i < pair->move_count; i++)
    if (pair->moves[i].old == field) return pair->moves[i].next;
  const alb_type *owner = alb_next_type(reload, field->owner);
  return alb_has(field, ALB_WORD_BASE) && owner && owner->base ? owner->fields : NULL;
}
