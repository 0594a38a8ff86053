#include "reflect/object/match.h"

#include "reflect/base/text.h"
#include "reflect/registry/class.h"
#include "reflect/registry/deferred.h"
#include "reflect/registry/scalar.h"

static bool was_called(const alb_attributes *attributes, const char *name, size_t length) {
  if (!(attributes->words & ALB_BIT(ALB_WORD_WAS))) return false;
  for (size_t i = 0; i < attributes->count; i++)
    if (attributes->items[i].word == ALB_WORD_WAS &&
        alb_spells(name, length, attributes->items[i].text))
      return true;
  return false;
}

const alb_field *alb_match_field(const alb_type *type, const char *name, size_t length) {
  for (; type; type = type->base) {
    for (size_t i = 0; i < type->count; i++)
      if (alb_spells(name, length, type->fields[i].name)) return &type->fields[i];
    for (size_t i = 0; i < type->count; i++)
      if (was_called(&type->fields[i].attributes, name, length)) return &type->fields[i];
  }
  return NULL;
}

bool alb_type_answers_to(const alb_type *type, const char *name, size_t length) {
  return alb_spells(name, length, type->name) || was_called(&type->attributes, name, length);
}

static const alb_type *match_in(const alb_module *module, const alb_type *base, const char *name,
                                size_t length) {
  const alb_type *type, *renamed = NULL;
  for (size_t i = 0; (type = alb_peek_type(module, i)); i++) {
    type = alb_completed(type);
    if (!alb_type_answers_to(type, name, length) || (base && !alb_inherits(type, base))) continue;
    if (alb_spells(name, length, type->name)) return alb_require_type((alb_type *)type, NULL);
    if (!renamed) renamed = type;
  }
  return renamed;
}

const alb_type *alb_match_type(const alb_module *module, const char *name, size_t length) {
  return match_in(module, NULL, name, length);
}

const alb_type *alb_match_subtype(const alb_registry *registry, const alb_type *base,
                                  const char *name, size_t length, alb_error *error) {
  if (base && alb_spells(name, length, base->name)) return base;
  char copy[256] = "";
  alb_error lookup = {ALB_ERROR_NOT_FOUND, ""};
  bool is_name = length < sizeof copy && !memchr(name, 0, length);
  const alb_type *named =
      is_name ? alb_find_type(registry, memcpy(copy, name, length), &lookup) : NULL;
  if (named && (!base || alb_inherits(named, base))) return named;
  if (!named &&
      (lookup.status == ALB_ERROR_MEMORY || (!base && lookup.status == ALB_ERROR_AMBIGUOUS))) {
    if (error) *error = lookup;
    return NULL;
  }
  const alb_module *module;
  for (size_t i = 0; (module = alb_module_at(registry, i)); i++) {
    const alb_type *found = match_in(module, base, name, length);
    if (found) return found;
  }
  int shown = length < 200 ? (int)length : 200;
  if (base && (named || lookup.status == ALB_ERROR_AMBIGUOUS))
    alb_fail(error, ALB_ERROR_DATA, "expected %s, got %.*s", base->name, shown, name);
  else
    alb_fail(error, ALB_ERROR_DATA,
             "no type%s%s is named '%.*s': if it was renamed, add was(\"%.*s\")",
             base ? " that passes for " : "", base ? base->name : "", shown, name, shown, name);
  return NULL;
}

uint32_t alb_type_version(const alb_type *type) {
  const alb_attribute_desc *version = alb_attribute(&type->attributes, ALB_WORD_VERSION, 0);
  if (!version || !(version->numbers[0] > 0)) return 0;
  return version->numbers[0] < INT32_MAX ? (uint32_t)version->numbers[0] : INT32_MAX;
}

const alb_type *alb_hook_struct(const alb_function *hook) {
  if (!hook || hook->signature->count < 2) return NULL;
  const alb_type *second = hook->signature->fields[1].type;
  return second->kind == ALB_KIND_POINTER ? second->target : NULL;
}

alb_status alb_run_hook(const alb_function *hook, void *object, void *other, uint32_t version,
                        alb_error *error) {
  const alb_type *signature = hook->signature;
  int64_t number = 0;
  void *args[] = {(void *)&object, (void *)&other, NULL};
  if (alb_has(signature->result, ALB_WORD_MIGRATE)) {
    alb_store_integer(signature->fields[signature->count - 1].type, &number, version);
    args[signature->count - 1] = &number;
  }
  union {
    bool passed;
    max_align_t room;
  } result = {.passed = true};
  alb_status status = alb_invoke(signature, hook->address, &result, args, error);
  if (status || signature->target->kind == ALB_KIND_VOID || result.passed) return status;
  return alb_fail(error, ALB_ERROR_DATA, "%s returned false", hook->name);
}
