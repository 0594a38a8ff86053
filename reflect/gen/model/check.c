/* The checks that apply to annotations anywhere. */
#include "reflect/gen/model/check.h"

#include <math.h>
#include <string.h>

bool is_void_pointer(const Type *type) {
  return pointee(type) && pointee(type)->kind == ALB_KIND_VOID;
}

bool is_data_pointer(const Type *type) { return type && pointee(type) && !callback_of(type); }

bool has_size(const Type *type) {
  if (type->kind == ALB_KIND_ARRAY) return type->count && has_size(resolve(type->target).type);
  return !type->is_empty && type->kind != ALB_KIND_VOID && type->kind != ALB_KIND_OPAQUE &&
         type->kind != ALB_KIND_FUNCTION;
}

static const char *places_text(unsigned places) {
  static const char *const names[] = {
      "a struct or union",      "an enum",   "a field", "a parameter",
      "a callback's parameter", "a function"};
  List list = {0};
  if (places & ON_PARAMETER) places &= ~(unsigned)ON_CALLBACK_PARAMETER;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (places & 1U << i) list_add(&list, names[i]);
  if (places & ON_GLOBAL) list_add(&list, "a global");
  if (places & ON_OPAQUE) list_add(&list, "an opaque type");
  return join(&list, " or ");
}

bool may_repeat(const Word *word) { return strpbrk(word->kind->arguments, "+*"); }

static bool has_numbers(const Type *type) {
  if (type->kind == ALB_KIND_ARRAY || type->kind == ALB_KIND_POINTER)
    return has_numbers(resolve(type->target).type);
  return is_record(type) || is_integer(type) || type->kind == ALB_KIND_FLOAT ||
         type->kind == ALB_KIND_CHAR || type->kind == ALB_KIND_ENUM;
}

static bool check_subject(const Word *word, const Type *type) {
  switch (word->kind->subject) {
  case FOR_NUMBERS:
    return needs(has_numbers(type), word, "a number, or an array or struct of numbers");
  case FOR_POINTER: return needs(pointee(type), word, "a pointer");
  case FOR_DATA_POINTER: return needs(is_data_pointer(type), word, "a pointer to data");
  default: return needs(is_void_pointer(type), word, "a void *");
  }
}

static void check_word(Checker *checker, const Decl *decl, Word *word) {
  const char *name = word->kind->name;
  if (!may_repeat(word) && find_word(decl, word->kind->id) != word)
    error_at(word->place, "'%s' is given twice", name);
  if (*word->kind->arguments == 's') needs(*word->text, word, "text that is not empty");
  if (word->kind->subject != FOR_ANY) check_subject(word, type_of(decl));
  if (word->numbers[0] && word->kind->id != ALB_WORD_LEN) list_add(&checker->module->numeric, word);
}

void check_common(Checker *checker, Decl *decl, unsigned place) {
  List fitting = {0};
  foreach (Word, word, decl->words) {
    if (word->kind->places & place)
      list_add(&fitting, word);
    else
      error_at(word->place, "'%s' does not apply to this %s: it goes on %s", word->kind->name,
               role_name(decl), places_text(word->kind->places));
  }
  decl->words = fitting;
  foreach (Word, word, decl->words) check_word(checker, decl, word);
}

const char *member_suggestion(const Type *owner, const char *name) {
  List names = {0};
  foreach (Decl, member, owner->members)
    if (*member->c_name) list_add(&names, member->c_name);
  return suggestion(name, &names);
}

Decl *find_sibling(const Type *owner, const char *name) {
  Map *index = &owner->decl.type.type->members_by_name;
  if (!index->count) {
    foreach (Decl, member, owner->members) map_set(index, member->name, member);
    foreach (Decl, member, owner->members) map_set(index, member->c_name, member);
  }
  return map_get(index, name);
}

Decl *link_sibling(Word *word, const Type *owner, const Decl *decl) {
  Decl *sibling = find_sibling(owner, word->argument);
  if (sibling && sibling != decl) {
    word->text = sibling->name;
    word->sibling = sibling;
    sibling->is_protected |= word->kind->id == ALB_WORD_LEN || word->kind->id == ALB_WORD_CAPACITY;
    return sibling;
  }
  error_at(word->place, "%s(%s): no other %s has this name%s", word->kind->name, word->argument,
           is_record(owner) ? "field" : "parameter",
           sibling ? "" : member_suggestion(owner, word->argument));
  return NULL;
}

Decl *check_length(Checker *checker, Word *word, const Type *type, const Type *owner,
                   const Decl *decl) {
  const Type *element = type->kind == ALB_KIND_ARRAY ? resolve(type->target).type : pointee(type);
  bool is_sized = element && (has_size(element) || element->kind == ALB_KIND_VOID);
  if (!needs(is_sized, word, "an array, or a pointer to something with a size")) return NULL;
  if (find_sibling(owner, word->argument)) {
    word->numbers[0] = NULL;
    return link_sibling(word, owner, decl);
  }
  word->scope = owner;
  list_add(&checker->module->numeric, word);
  return NULL;
}

static bool accepts_just(const Decl *function, const Type *object) {
  const Type *signature = type_of(function);
  const Type *taken =
      signature->members.count == 1 ? pointee(type_of(signature->members.items[0])) : NULL;
  if (!taken || taken->kind == ALB_KIND_VOID) return taken != NULL;
  for (; object; object = base_of(object))
    if (equal(spell_c(object->decl.type, ""), spell_c(taken->decl.type, ""))) return true;
  return false;
}

static void check_only_destroyer(Checker *checker, const Word *word, const Type *object) {
  const char *name = spell_in_module(object->decl.type);
  const List *found = map_get(&checker->destroyers, name);
  for (const Type *type = base_of(object); type && !found; type = base_of(type))
    found = map_get(&checker->destroyers, spell_in_module(type->decl.type));
  if (found && found->count == 1) return;
  error_at(word->place, "%s function destroys just a %s: write owned(free_function)",
           found ? "more than one" : "no", name);
}

static const char *function_suggestion(const Checker *checker, const char *name) {
  List names = {0};
  foreach (Decl, function, checker->module->functions) list_add(&names, function->c_name);
  return suggestion(name, &names);
}

static void check_unbound_release(Checker *checker, Word *word) {
  const External *external = map_get(&checker->module->externals, word->argument);
  word->release = word->argument;
  if (external) {
    needs(external->is_releaser, word, "a function whose only parameter is that pointer");
  } else if (equal(word->argument, "free")) {
    checker->module->needs_free = true;
  } else {
    error_at(word->place, "owned(%s): the headers declare no such function%s", word->argument,
             function_suggestion(checker, word->argument));
  }
}

void check_release(Checker *checker, Word *word, const Type *pointer) {
  Decl *function = word->argument ? map_get(&checker->functions, word->argument) : NULL;
  if (function) {
    function->is_release = true;
    word->text = function->name;
    needs(accepts_just(function, pointee(pointer)), word,
          "a function whose only parameter is that pointer");
  } else if (word->argument) {
    check_unbound_release(checker, word);
  } else {
    check_only_destroyer(checker, word, pointee(pointer));
  }
}

void check_requirement(Checker *checker, Word *word, const Type *pointer) {
  const Decl *test = map_get(&checker->functions, word->argument);
  if (!test) {
    error_at(word->place, "requires(%s): the module has no such function%s", word->argument,
             function_suggestion(checker, word->argument));
    return;
  }
  const Type *result = resolve(type_of(test)->target).type;
  word->text = test->name;
  word->key = word->numbers[0];
  needs(accepts_just(test, pointee(pointer)) && (is_whole_number(result) || pointee(result)), word,
        "a function of just that pointer that gives an integer or a pointer");
}

static void index_function(Checker *checker, Decl *function) {
  map_set(&checker->functions, function->c_name, function);
  const List *parameters = &type_of(function)->members;
  const Decl *only = parameters->count == 1 ? parameters->items[0] : NULL;
  if (!only || !find_word(only, ALB_WORD_DESTROYS) || !pointee(type_of(only))) return;
  const char *key = spell_in_module(pointee(type_of(only))->decl.type);
  if (!map_get(&checker->destroyers, key)) map_set(&checker->destroyers, key, NEW(List));
  list_add(map_get(&checker->destroyers, key), function);
}

static void check_type(Checker *checker, Type *type) {
  if (is_record(type)) {
    check_record(checker, type);
  } else if (type->kind == ALB_KIND_OPAQUE) {
    check_common(checker, &type->decl, ON_OPAQUE);
    if (base_of(type)) find_word(&type->decl, ALB_WORD_BASE)->text = base_of(type)->decl.name;
  } else {
    check_common(checker, &type->decl, type->kind == ALB_KIND_ENUM ? ON_ENUM : ON_OTHER);
    foreach (Decl, enumerator, type->members) check_common(checker, enumerator, ON_OTHER);
  }
}

void check_words(Module *module) {
  Checker checker = {.module = module};
  foreach (Decl, function, module->functions) index_function(&checker, function);
  foreach (Type, type, module->named_types) check_type(&checker, type);
  foreach (Type, signature, module->signatures)
    if (signature->decl.owner->role != ROLE_FUNCTION || type_of(signature->decl.owner) != signature)
      check_callback(&checker, signature);
  foreach (Decl, function, module->functions) check_function(&checker, function);
  foreach (Decl, function, module->functions) check_implied_method(&checker, function);
  foreach (Decl, variable, module->variables)
    check_common(&checker, variable, variable->role == ROLE_GLOBAL ? ON_GLOBAL : ON_OTHER);
}

static bool is_count(double value) {
  return value >= 0 && value <= INT32_MAX && value == floor(value);
}

/* Two large integers may round to one double, and then their bits tell them apart. */
static bool is_in_order(const Word *range) {
  if (range->values[0] != range->values[1]) return range->values[0] < range->values[1];
  return !range->bits[0] || !range->bits[1] || range->bits[0] <= range->bits[1];
}

void check_values(const Module *module) {
  foreach (Word, word, module->numeric) {
    double value = word->values[0];
    switch (word->kind->id) {
    case ALB_WORD_RANGE: needs(is_in_order(word), word, "its lower bound first"); break;
    case ALB_WORD_STEP: needs(value > 0 && isfinite(value), word, "a number above 0"); break;
    case ALB_WORD_REQUIRES:
    case ALB_WORD_WHEN: needs(value == floor(value), word, "a whole number"); break;
    case ALB_WORD_LEN:
    case ALB_WORD_VERSION:
      needs(is_count(value), word, "a whole number from 0 to 2147483647");
      break;
    default: break;
    }
  }
}
