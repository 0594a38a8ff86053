/* Says in the words of C what a declaration of C++ implies. */
#include "reflect/gen/model/standard.h"

static bool has_any(const Decl *decl, const char *spaced_names) {
  foreach (Word, word, decl->words)
    if (is_one_of(word->kind->name, spaced_names)) return true;
  return false;
}

/* A script has no object to pass for `int &` or `std::string &`, so it gets the new value back. */
static void mark_outputs(const Type *signature) {
  foreach (Decl, parameter, signature->members) {
    const Type *type = type_of(parameter), *target = pointee(type);
    if (!target || resolve(type->target).is_const) continue;
    bool is_whole = target->standard && !type->is_rvalue &&
                    (!is_standard_list(target) || standard_kind(target) == ALB_STD_OPTIONAL);
    if (is_whole && !parameter->is_this && !has_any(parameter, "out inout len"))
      add_words(parameter, "inout", parameter->place);
    if (!type->is_reference) continue;
    bool is_scalar = !is_record(target) && target->kind != ALB_KIND_OPAQUE &&
                     target->kind != ALB_KIND_ARRAY && target->kind != ALB_KIND_FUNCTION;
    if (is_scalar && !has_any(parameter, "out inout len"))
      add_words(parameter, "inout", parameter->place);
  }
}

/* A class that has a `const char *` most likely keeps the one that its constructor gets. */
static void retain_text(const Decl *constructor) {
  if (!constructor->scope->cxx->points_to_text) return;
  foreach (Decl, parameter, type_of(constructor)->members) {
    const Type *type = type_of(parameter), *target = pointee(type);
    if (target && target->kind == ALB_KIND_CHAR && resolve(type->target).is_const &&
        !type->is_reference && !has_any(parameter, "retained len userdata destroys"))
      add_words(parameter, "retained", parameter->place);
  }
}

/* ---- Objects that C++ deletes ---- */

static void note_deleted(const Decl *decl, const char *words) {
  const Type *type = type_of(decl);
  if (pointee(type) && pointee(type)->cxx && has_any(decl, words))
    pointee(type)->cxx->is_on_heap = true;
}

static void construct_on_heap(Module *module, Decl *constructor) {
  Type *signature = type_of(constructor);
  signature->target = (Ref){derived_type(module, ALB_KIND_POINTER, signature->target), false};
  if (!find_word(constructor, ALB_WORD_OWNED)) add_words(constructor, "owned", constructor->place);
}

static void choose_storage(Module *module) {
  foreach (Type, type, module->types)
    foreach (Decl, member, type->members)
      note_deleted(member, member->role == ROLE_FIELD ? "owned" : "destroys");
  mark_held_classes(module);
  foreach (Decl, function, module->functions)
    if (is_call(function, CALL_CONSTRUCTOR) &&
        (is_made_with_new(function->scope) || find_word(function, ALB_WORD_OWNED)))
      construct_on_heap(module, function);
}

/* ---- Overloads that a script cannot tell apart ---- */

/* The same for f(const T &), f(T &&) and f(T). */
static const char *key_without_references(const Decl *function, bool *moves) {
  Text key = {0};
  text_add(&key, "%s", function->c_name);
  *moves = equal(function->callable->qualifier, "&&");
  foreach (Decl, parameter, type_of(function)->members) {
    const Type *type = resolve(declared_type(parameter)).type;
    *moves |= type->is_rvalue;
    if (type->is_reference || parameter->is_this) type = pointee(type);
    for (; pointee(type); type = pointee(type)) text_add(&key, "*");
    text_add(&key, " %zu", is_derived(type) ? 0 : type->id);
  }
  return text_string(&key);
}

static void drop_moving_twins(const Module *module) {
  Map copying = {0};
  for (int turn = 0; turn < 2; turn++)
    foreach (Decl, function, module->functions) {
      if (!function->callable || function->problem) continue;
      bool moves;
      const char *key = key_without_references(function, &moves);
      if (!moves) map_add(&copying, key);
      if (moves && turn && map_get(&copying, key))
        function->problem = "a script's call goes to the overload that does not move";
    }
}

void lower_cxx(Module *module) {
  if (!module->is_cxx) return;
  foreach (Decl, function, module->functions) {
    Decl *self = is_call(function, CALL_METHOD) ? type_of(function)->members.items[0] : NULL;
    if (self) move_words(function, self, ON_PARAMETER, ON_FUNCTION);
    if (is_call(function, CALL_CONSTRUCTOR)) retain_text(function);
  }
  foreach (Type, type, module->types)
    if (type->kind == ALB_KIND_FUNCTION) mark_outputs(type);
  choose_storage(module);
  drop_moving_twins(module);
}
