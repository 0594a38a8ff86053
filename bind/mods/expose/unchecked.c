/* Asks what Albedo cannot check in a call, as the generator's report does. It also judges the
   functions that are described by hand, and function pointers. */
#include "bind/call/callback.h"
#include "bind/mods/expose/exposure.h"
#include "reflect/registry/deferred.h"
#include "reflect/registry/doubts.h"

static bool has_word(const void *field, alb_word word) { return alb_has(field, word); }

static void find_callbacks(const alb_type *type, const alb_type *whole, int depth,
                           alb_value_facts *facts) {
  while (type->kind == ALB_KIND_ARRAY) type = type->target;
  if (alb_points_to(type, ALB_KIND_FUNCTION)) {
    const alb_type *first = type->target->count ? type->target->fields->type : NULL;
    facts->holds_callback = true;
    facts->has_behaviour |=
        first && first->kind == ALB_KIND_POINTER && alb_derives_from(whole, first->target);
  }
  for (size_t i = 0; alb_is_record(type) && depth < ALB_CALLBACK_DEPTH && i < type->count; i++)
    find_callbacks(type->fields[i].type, whole, depth + 1, facts);
}

static bool holds_array(const alb_type *type) {
  while (type->kind == ALB_KIND_ARRAY) type = type->target;
  for (size_t i = 0; alb_is_record(type) && !type->finalize && i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    bool is_list = field->type->kind == ALB_KIND_POINTER && alb_has(field, ALB_WORD_LEN) &&
                   !alb_has(field, ALB_WORD_UNOWNED);
    if (is_list || holds_array(field->type)) return true;
  }
  return false;
}

static alb_value_facts describe_value(const alb_field *field) {
  const alb_type *type = field->type,
                 *target = type->kind == ALB_KIND_POINTER ? type->target : NULL;
  const alb_type *object = target ? target : type;
  alb_value_facts facts = {.name = field->name,
                           .name_in_c = field->name,
                           .object = alb_is_object(object) ? object->name : NULL,
                           .source = field,
                           .kind = type->kind,
                           .target = target ? target->kind : ALB_KIND_VOID,
                           .is_const = target && type->target_const,
                           .is_handle = object->is_handle,
                           .is_reference = type->is_reference,
                           .holds_array = holds_array(type)};
  if (facts.object) find_callbacks(object, object, 0, &facts);
  return facts;
}

static void describe_call(const alb_function *function, const alb_type *signature,
                          alb_call_facts *facts) {
  facts->name = function ? function->name : "";
  facts->is_method = function && alb_method_name(function);
  facts->releases = function && function->releases;
  facts->is_variadic = signature->is_variadic;
  facts->count = signature->count;
  for (size_t i = 0; i <= signature->count; i++)
    facts->values[i] = describe_value(&signature->fields[i]);
  facts->is_constructor = function && (function->flags & ALB_FUNCTION_CONSTRUCTOR);
  facts->has_this = function && (function->flags & ALB_FUNCTION_METHOD);
  facts->values[0].is_reference |= facts->has_this;
}

static void describe_callback(const void *param, alb_call_facts *facts) {
  describe_call(NULL, ((const alb_field *)param)->type->target, facts);
}

/* Keeps the worst doubt. */
typedef struct finding {
  alb_judge judge;
  bool is_flagged;
  checkedness level;
  alb_error *why;
} finding;

static void note(finding *found, checkedness level, const char *need) {
  if (level <= found->level) return;
  found->level = level;
  alb_fail(found->why, ALB_ERROR_ARGUMENT, "%s", need);
}

static void tell(alb_judge *judge, const alb_doubt *doubt) {
  finding *found = (finding *)judge;
  bool bars = (doubt->origin & ALB_DOUBT_OF_MOD_HOST) || (doubt->origin && found->is_flagged);
  note(found, bars ? CALL_UNCHECKED : CALL_DOUBTFUL, doubt->need);
}

static finding start_finding(bool is_flagged, alb_error *why) {
  return (finding){{has_word, describe_callback, tell}, is_flagged, CALL_CHECKED, why};
}

checkedness alb_judge_signature(const alb_type *signature, alb_error *why) {
  finding found = start_finding(false, why);
  alb_call_facts facts;
  describe_call(NULL, signature, &facts);
  alb_doubt_parameters(&found.judge, &facts);
  return found.level;
}

static const alb_field *callback_that_gives_pointer(const alb_type *signature) {
  for (const alb_field *param = signature->fields; param < signature->result; param++) {
    const alb_type *callback = param->type->target;
    if (alb_points_to(param->type, ALB_KIND_FUNCTION) &&
        (!alb_returns_safely(callback) || callback->target->kind == ALB_KIND_POINTER))
      return param;
  }
  return NULL;
}

bool alb_takes_unwinding(const alb_field *field) {
  return alb_points_to(field->type, ALB_KIND_FUNCTION) &&
         alb_unwinds(&(error_path){.type = field->type, .field = field});
}

checkedness alb_judge_function(const alb_function *function, alb_error *why) {
  const alb_type *signature = alb_function_signature(function);
  finding found = start_finding(function->unchecked, why);
  alb_call_facts facts;
  describe_call(function, signature, &facts);
  alb_doubt_function(&found.judge, &facts);
  const alb_field *giver = callback_that_gives_pointer(signature);
  if (giver && found.level != CALL_UNCHECKED) {
    alb_fail(why, ALB_ERROR_ARGUMENT,
             "the callback '%s' gives a pointer, which a disabled mod could not", giver->name);
    return CALL_UNCHECKED;
  }
  for (const alb_field *param = signature->fields; param < signature->result; param++)
    if (alb_takes_unwinding(param))
      note(&found, CALL_UNCHECKED, "it takes a callback that unwinds, which a mod's cannot");
  /* The generator has seen the names that C uses, which a rule may have changed. */
  if (function->unchecked || function->doubtful)
    note(&found, function->unchecked ? CALL_UNCHECKED : CALL_DOUBTFUL,
         "the generator's report has the reason");
  return found.level;
}

bool alb_is_unchecked_at(const exposure *self, const void *address) {
  const alb_module *module;
  alb_outline outline;
  for (size_t m = 0; (module = alb_module_at(self->registry, m)); m++) {
    for (size_t f = 0; alb_outline_at(module, f, &outline); f++) {
      if (alb_load_pointer(&outline.address) != address) continue;
      if (outline.unchecked) return true;
      if (!self->hides_unchecked) continue;
      const alb_function *function = alb_function_at(module, f);
      if (!function || alb_judge_function(function, NULL)) return true;
    }
  }
  return false;
}

static void warn_if_doubtful(exposure *self, const alb_mods_options *game,
                             const alb_function *function) {
  alb_error why, warning;
  if (!function || !alb_sees_symbol(self, ALB_SYMBOL_FUNCTION, function) ||
      !alb_judge_function(function, &why))
    return;
  alb_fail(&warning, ALB_ERROR_ARGUMENT,
           "warning: mods can call %s, which is unchecked: %s (hide_unchecked hides it)",
           function->name, why.message);
  game->print(game->context, "albedo", warning.message);
}

void alb_warn_of_doubts(exposure *self, const alb_mods_options *game) {
  const alb_module *module;
  alb_outline outline;
  for (size_t m = 0; game->print && (module = alb_module_at(self->registry, m)); m++)
    for (size_t f = 0; alb_outline_at(module, f, &outline); f++)
      if (alb_rule_on_name(self, module, outline.name) == RULING_SHOWN)
        warn_if_doubtful(self, game, alb_function_at(module, f));
}
