/* Works out what mods see. An item is seen if it is exposed, and if all that it leads to is seen
   and can be checked. */
#include <stdio.h>

#include "bind/call/call.h"
#include "bind/mods/expose/exposure.h"

typedef enum question { SEES_TYPE, SEES_FIELD, SEES_FUNCTION, IS_PLAIN, MAY_CALL } question;

static bool ask(exposure *self, question asked, const void *item,
                bool (*judge)(exposure *, const void *)) {
  uint64_t hash = ((uintptr_t)item + asked) * UINT64_C(0x9E3779B97F4A7C15);
  verdict *known = &self->verdicts[(hash >> 32) % VERDICT_SLOTS];
  if (known->item != item || known->question != asked) {
    bool answer = judge(self, item); /* which may use this very slot */
    *known = (verdict){item, (uint8_t)asked, answer};
  }
  return known->answer;
}

/* A type with no name of its own is called Owner.field, and goes with its owner. */
static const alb_type *owner_of(const exposure *self, const alb_type *type) {
  const char *dot = strrchr(type->name, '.');
  char name[2 * ALB_SPELLING_SIZE];
  if (!dot || !type->module) return NULL;
  (void)snprintf(name, sizeof name, "%s.%.*s", type->module->name, (int)(dot - type->name),
                 type->name);
  return alb_find_type(self->registry, name, NULL);
}

static bool sees_value(exposure *self, const alb_type *type);

/* A standard type has no rule of its own, and goes with what it holds. */
static bool sees_standard(exposure *self, const alb_type *type) {
  for (size_t i = 0; i < type->count; i++) {
    const alb_field *part = &type->fields[i];
    if (!sees_value(self, part->element ? part->element : part->type) ||
        (part->key && !sees_value(self, part->key)))
      return false;
  }
  return !type->callable || !alb_unseen_in(self, type->callable->target);
}

static bool judge_type(exposure *self, const void *item) {
  const alb_type *type = item;
  if (type->standard || type->is_tuple) return sees_standard(self, type);
  const alb_type *owner = owner_of(self, item);
  if (!owner) return alb_rule_on_type(self, item) == RULING_SHOWN;
  const alb_field *field = alb_find_field(owner, strrchr(alb_type_name(item), '.') + 1);
  return alb_sees_type(self, owner) && !(field && alb_rule_on_field(self, field) == RULING_HIDDEN);
}

bool alb_sees_type(exposure *self, const alb_type *type) {
  return ask(self, SEES_TYPE, alb_completed(type), judge_type);
}

static bool sees_signature(exposure *self, const alb_type *signature) {
  return !alb_is_barred(self, alb_judge_signature(signature, NULL)) &&
         !alb_unseen_in(self, signature);
}

/* Nothing says which member of such a union is in use, unless a field gives it a tag. Any member of
   a union of function pointers holds a function. */
static bool hides_pointer(const alb_type *type) {
  return type->kind == ALB_KIND_UNION && (type->traits & ALB_TRAIT_POINTER) &&
         !(type->count && alb_is_function_variant(type->fields));
}

static bool sees_value(exposure *self, const alb_type *type) {
  if (alb_is_object(type)) return !hides_pointer(type) && alb_sees_type(self, type);
  if (type->kind == ALB_KIND_ARRAY) return type->count && sees_value(self, type->target);
  if (type->kind != ALB_KIND_POINTER) return true;
  const alb_type *target = type->target;
  if (target->kind == ALB_KIND_FUNCTION) return sees_signature(self, target);
  return target->kind == ALB_KIND_CHAR || (alb_is_object(target) && sees_value(self, target));
}

static bool sees_param(exposure *self, const alb_field *param) {
  const alb_type *type = param->type;
  bool is_output = alb_is_output(param);
  if (alb_has(param, ALB_WORD_USERDATA)) return true;
  if (type->is_reference && is_bare_pointee(type->target)) return sees_value(self, type->target);
  if (alb_has(param, ALB_WORD_TERMINATED))
    return sees_value(self, is_output ? type->target->target : type->target);
  if (alb_has(param, ALB_WORD_UNOWNED) && !is_output && type->target)
    return type->target->kind != ALB_KIND_VOID && sees_value(self, type->target);
  if (alb_has(param, ALB_WORD_LEN) && alb_is_counted_later(param) && is_output)
    return sees_value(self, type->target->target);
  if (alb_has(param, ALB_WORD_LEN) || is_output) return sees_value(self, type->target);
  if (alb_points_to(type, ALB_KIND_FUNCTION)) return !alb_unseen_in(self, type->target);
  /* A `void *` that has passed as checked is a callback's user data, which mods are not given. */
  return sees_value(self, type) ||
         (alb_points_to(type, ALB_KIND_VOID) && param != param->owner->result &&
          !alb_has(param, ALB_WORD_DESTROYS));
}

const alb_type *alb_unseen_in(exposure *self, const alb_type *signature) {
  for (const alb_field *param = signature->fields; param <= signature->result; param++)
    if (!sees_param(self, param)) return param->type;
  return NULL;
}

static bool sees_contents(exposure *self, const alb_field *field) {
  if (field->element)
    return sees_value(self, field->element) && (!field->key || sees_value(self, field->key));
  if (is_sequence_field(field)) return sees_value(self, field->type->target);
  if (field->tag && hides_pointer(field->type) && !alb_has(field, ALB_WORD_WHEN))
    return alb_sees_type(self, field->type);
  return sees_value(self, field->type);
}

static bool judge_field(exposure *self, const void *item) {
  const alb_field *field = item;
  if (field->owner && field->owner->kind == ALB_KIND_ENUM) return true;
  if (alb_takes_unwinding(field)) return false;
  if ((field->roles & ALB_ROLE_MASKS_POINTER) && !alb_has(field, ALB_WORD_WHEN) &&
      !alb_is_function_variant(field))
    return false;
  return alb_rule_on_field(self, field) != RULING_HIDDEN && sees_contents(self, field);
}

bool alb_sees_field(exposure *self, const alb_field *field) {
  return ask(self, SEES_FIELD, field, judge_field);
}

/* Albedo itself calls hooks, at the right moment. */
static bool is_hook(const alb_function *function) {
  uint64_t words = ALB_BIT(ALB_WORD_INIT) | ALB_BIT(ALB_WORD_FINALIZE) | ALB_BIT(ALB_WORD_SAVE) |
                   ALB_BIT(ALB_WORD_LOAD) | ALB_BIT(ALB_WORD_MIGRATE);
  return function->signature->result->attributes.words & words;
}

/* Exposing a class lets mods make one only if it is plain. Any other's constructors need a rule. */
static bool is_named(exposure *self, const alb_function *function) {
  if (!(function->flags & ALB_FUNCTION_CONSTRUCTOR))
    return !(function->flags & ALB_FUNCTION_PROTECTED) &&
           alb_rule_on_name(self, function->module, function->name) == RULING_SHOWN;
  char name[ALB_CONSTRUCTOR_SIZE];
  const alb_type *made = function->signature->target;
  ruling own = alb_rule_on_name(self, function->module, alb_constructor_name(function->name, name));
  return !alb_subclass_of(function) &&
         (own ? own == RULING_SHOWN : alb_is_plain(self, made->target ? made->target : made, NULL));
}

static bool judge_function(exposure *self, const void *item) {
  const alb_function *function = item;
  return is_named(self, function) && !is_hook(function) &&
         !alb_is_barred(self, alb_judge_function(function, NULL)) &&
         !alb_unseen_in(self, alb_function_signature(function));
}

static bool sees_enumerator(exposure *self, const alb_field *enumerator) {
  ruling own = alb_rule_on_name(self, enumerator->type->module, alb_qualified_name(enumerator));
  return own ? own == RULING_SHOWN : alb_sees_type(self, enumerator->type);
}

static bool sees_variable(exposure *self, const alb_variable *variable) {
  return alb_rule_on_name(self, variable->module, variable->field.name) == RULING_SHOWN &&
         alb_sees_field(self, &variable->field);
}

bool alb_sees_symbol(exposure *self, alb_symbol_kind kind, const void *item) {
  switch (kind) {
  case ALB_SYMBOL_FUNCTION: return ask(self, SEES_FUNCTION, item, judge_function);
  case ALB_SYMBOL_VARIABLE: return sees_variable(self, item);
  case ALB_SYMBOL_ENUMERATOR: return sees_enumerator(self, item);
  default: return !hides_pointer(item) && alb_sees_type(self, item);
  }
}

static bool judge_address(exposure *self, const void *address) {
  return !alb_is_unchecked_at(self, address);
}

bool alb_may_call(exposure *self, const void *address) {
  return !address || ask(self, MAY_CALL, address, judge_address);
}

/* A base is not plain, since the game may cast it to a derived type. Nor is a struct with fields
   that only the game can write. */
static bool judge_plain(exposure *self, const void *item) {
  const alb_type *type = item;
  unsigned managed = ALB_TRAIT_PROTECTED | ALB_TRAIT_OWNS | ALB_TRAIT_FINALIZE | ALB_TRAIT_RESOURCE;
  /* A class that leaves its end to its members is judged by those. */
  if (type->cxx && (type->cxx->flags & ALB_CLASS_IMPLICIT_DESTROY) && !type->finalize)
    managed &= ~(unsigned)(ALB_TRAIT_OWNS | ALB_TRAIT_FINALIZE);
  if (type->base || type->is_base || type->partial || (type->traits & managed)) return false;
  for (const judged_type *outer = self->judging; outer; outer = outer->outer)
    if (outer->type == type) return true; /* It holds a container of itself. */
  judged_type current = {type, self->judging};
  self->judging = &current;
  bool is_plain = true;
  for (size_t i = 0; is_plain && i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    is_plain = !field->element && alb_sees_field(self, field) && !alb_owning(field) &&
               alb_is_plain(self, field->type, field);
  }
  self->judging = current.outer;
  return is_plain;
}

bool alb_is_plain(exposure *self, const alb_type *type, const alb_field *field) {
  if (type->is_handle || alb_is_std_text(type)) return true;
  if (alb_is_std_list(type)) return alb_is_plain(self, type->fields->element, field);
  if (type->standard) return field && alb_rule_on_field(self, field) == RULING_SHOWN;
  if (alb_is_record(type)) return ask(self, IS_PLAIN, type, judge_plain);
  if (type->kind == ALB_KIND_ARRAY) return alb_is_plain(self, type->target, field);
  if (type->kind != ALB_KIND_POINTER) return true;
  return field && type->target->kind != ALB_KIND_FUNCTION &&
         alb_rule_on_field(self, field) == RULING_SHOWN;
}

bool alb_returns_safely(const alb_type *signature) {
  const alb_type *result = signature->target;
  for (const alb_field *param = signature->fields; param < signature->result; param++)
    if (alb_is_output(param) && (param->type->target->traits & ALB_TRAIT_POINTER)) return false;
  if (result->kind == ALB_KIND_POINTER)
    return alb_is_object(result->target) && !result->target->is_handle;
  return !(result->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_RESOURCE));
}
