/* NAME.report.json: what was left out, and what Albedo cannot check without an annotation. */
#include <ctype.h>
#include <string.h>

#include "reflect/gen/emit/emit.h"

/* The doubts about one declaration, each with the annotation that would settle it. */
typedef struct Doubts {
  List reasons, suggestions;
} Doubts;

static void doubt(Doubts *doubts, const char *reason, const char *advice) {
  list_add(&doubts->reasons, reason);
  list_add(&doubts->suggestions, advice);
}

static bool has_any(const Decl *decl, const char *spaced_names) {
  foreach (Word, word, decl->words)
    if (is_one_of(word->kind->name, spaced_names)) return true;
  return false;
}

static bool looks_like_count(const Decl *parameter) {
  if (!parameter || !is_integer(type_of(parameter))) return false;
  char *name = slice(parameter->c_name, strlen(parameter->c_name));
  for (char *at = name; *at; at++) *at = (char)tolower((unsigned char)*at);
  return is_one_of(name, "n len length") || starts_with(name, "num") || ends_with(name, "count") ||
         ends_with(name, "_len");
}

static const Decl *count_beside(const Type *signature, size_t index) {
  const Decl *next = list_at(&signature->members, index + 1);
  const Decl *previous = index ? list_at(&signature->members, index - 1) : NULL;
  if (looks_like_count(next)) return next;
  return looks_like_count(previous) ? previous : NULL;
}

static void doubt_parameter(Doubts *doubts, const Type *signature, size_t index) {
  const Decl *parameter = signature->members.items[index];
  const Type *type = type_of(parameter), *target = pointee(type);
  if (!target || callback_of(type) || has_any(parameter, "len out inout userdata destroys")) return;
  const Decl *count = count_beside(signature, index);
  if (target->kind == ALB_KIND_OPAQUE || ((is_record(target) || is_c_string(type)) && !count))
    return;
  const char *name =
      *parameter->name ? format("'%s'", parameter->name) : format("parameter %zu", index + 1);
  const char *length = format("ALB(len(%s))", count ? count->c_name : "n");
  if (target->kind == ALB_KIND_VOID)
    doubt(doubts, format("%s is a void * of unknown size", name),
          format("%s: %s or ALB(userdata)", name, length));
  else if (count || resolve(type->target).is_const)
    doubt(doubts, format("%s may be an array of unknown length", name),
          format("%s: %s", name, length));
  else
    doubt(doubts, format("%s may be an output or an array", name),
          format("%s: ALB(out), ALB(inout) or %s", name, length));
}

static void doubt_result(Doubts *doubts, const Decl *function) {
  const Type *type = resolve(type_of(function)->target).type;
  if (!pointee(type) || callback_of(type) || is_c_string(type) ||
      has_any(function, "owned borrowed len"))
    return;
  if (object_of(type) || pointee(type)->kind == ALB_KIND_CHAR)
    doubt(doubts, "the result's owner is unknown",
          "result: ALB(owned(free_function)) or ALB(borrowed(parameter))");
  else
    doubt(doubts, "the result's length is unknown", "result: ALB(len(n))");
}

/* Whether a word of the name, as in ship_free or SDL_FreeSurface, is one that frees. */
static bool sounds_like_release(const char *name) {
  for (const char *at = name; *at;) {
    const char *start = at++;
    while (islower((unsigned char)*at) && isalpha((unsigned char)*start)) at++;
    if (is_one_of(slice(start, (size_t)(at - start)), "free Free destroy Destroy delete Delete"))
      return true;
  }
  return false;
}

static void doubt_release(Doubts *doubts, const Decl *function) {
  const Type *signature = type_of(function);
  const Decl *only = signature->members.count == 1 ? signature->members.items[0] : NULL;
  if (!only || !pointee(type_of(only)) || !object_of(type_of(only)) ||
      resolve(type_of(only)->target).is_const ||
      resolve(signature->target).type->kind != ALB_KIND_VOID)
    return;
  if (!function->is_release && !has_any(function, "finalize") &&
      !has_any(only, "destroys clears") && sounds_like_release(function->c_name))
    doubt(doubts, "it may free its argument",
          "the parameter: ALB(destroys), or ALB(clears) if it frees only what that holds");
}

static Doubts doubts_of_function(const Decl *function) {
  Doubts doubts = {0};
  for (size_t i = 0; i < type_of(function)->members.count; i++)
    doubt_parameter(&doubts, type_of(function), i);
  doubt_result(&doubts, function);
  doubt_release(&doubts, function);
  return doubts;
}

bool is_unchecked(const Decl *function) { return doubts_of_function(function).reasons.count; }

static Doubts doubts_of_record(const Type *record) {
  Doubts doubts = {0};
  List names = {0};
  foreach (Decl, field, record->members)
    if (field->overlaps && !has_any(field, "when") && holds_pointer(type_of(field)))
      list_add(&names, field->name);
  if (names.count && record->members.count > 1)
    doubt(&doubts, format("a union with no tag overlaps pointers: %s", join(&names, ", ")),
          "ALB(tag(field)) on the union, and ALB(when(VALUE)) on its members");
  return doubts;
}

static const char *entry(const Decl *decl, const char *reason, const char *more) {
  return format(
      "\n    {\"kind\": \"%s\", \"name\": %s, \"file\": %s, \"line\": %u, \"reason\": %s%s}",
      role_name(decl), quote_json(qualified_name(decl)), quote_json(decl->place.label),
      decl->place.line, quote_json(reason), more);
}

static void add_unchecked(List *entries, const Decl *decl, Doubts doubts) {
  if (!doubts.reasons.count) return;
  const char *advice = format(", \"suggestion\": %s", quote_json(join(&doubts.suggestions, "; ")));
  list_add(entries, entry(decl, join(&doubts.reasons, "; "), advice));
}

static const char *array_of(const List *entries) {
  return entries->count ? format("[%s\n  ]", join(entries, ",")) : "[]";
}

const char *emit_report(const Module *module) {
  List skipped = {0}, unchecked = {0};
  foreach (Omission, omission, module->omissions)
    list_add(&skipped, entry(omission->decl, omission->reason, ""));
  foreach (Type, type, module->named_types)
    if (is_record(type)) add_unchecked(&unchecked, &type->decl, doubts_of_record(type));
  foreach (Decl, function, module->functions)
    add_unchecked(&unchecked, function, doubts_of_function(function));
  return format("{\n  \"module\": \"%s\",\n  \"functions\": {\"total\": %zu, \"bound\": %zu},\n"
                "  \"skipped\": %s,\n  \"unchecked\": %s\n}\n",
                module->name, module->function_total, module->functions.count, array_of(&skipped),
                array_of(&unchecked));
}
