/* The checks that apply to annotations anywhere. */
#include "reflect/gen/model/check.h"

#include <math.h>
#include <string.h>

bool is_void_pointer(const Type *type) {
  return pointee(type) && pointee(type)->kind == ALB_KIND_VOID;
}

bool is_data_pointer(const Type *type) { return type && pointee(type) && !callback_of(type); }

bool is_by_value(const Type *type) { return type && (is_record(type) || is_handle(type)); }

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
  if (places & ON_INTEGER) list_add(&list, "a typedef of an integer");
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
  case FOR_OBJECT:
    return needs(is_data_pointer(type) || is_by_value(type), word,
                 "a pointer to data, a struct or a handle");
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
  if (word->kind->id == ALB_WORD_UNWINDS && decl->role != ROLE_TYPE)
    needs(callback_of(type_of(decl)), word, "a function pointer");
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
  if (mentions_sibling(word->argument, owner)) {
    check_formula(checker, word, owner, decl);
    return NULL;
  }
  word->scope = owner;
  list_add(&checker->module->numeric, word);
  return NULL;
}

void check_contents(const Decl *decl, const Type *type) {
  const Word *terminated = find_word(decl, ALB_WORD_TERMINATED);
  const Word *unowned = find_word(decl, ALB_WORD_UNOWNED), *len = find_word(decl, ALB_WORD_LEN);
  Word *indexed = find_word(decl, ALB_WORD_INDEXED);
  bool is_container = find_word(decl, ALB_WORD_CONTAINER);
  if (terminated)
    needs(type && pointee(type) && pointee(pointee(type)) && !len && !is_container &&
              !find_word(decl, ALB_WORD_INOUT),
          terminated, "a pointer to pointers, with no 'len'");
  if (unowned &&
      needs(decl->role != ROLE_PARAMETER || is_output(decl), unowned, "'out' beside it") &&
      needs(is_data_pointer(type) || is_by_value(type), unowned, "a pointer to data, or a struct"))
    needs(!find_word(decl, ALB_WORD_OWNED) && !find_word(decl, ALB_WORD_BORROWED), unowned,
          "no 'owned' or 'borrowed' beside it");
  if (!indexed) return;
  bool is_fixed = type && type->kind == ALB_KIND_ARRAY ? !(len && len->text) : len != NULL;
  needs(resolve(indexed->type).type->kind == ALB_KIND_ENUM, indexed, "an enum");
  needs(is_fixed && !is_container, indexed, "an array of fixed length, or a pointer with 'len'");
  indexed->text = spell_in_module(indexed->type);
}

static const Type *only_parameter(const Decl *function) {
  const List *parameters = &type_of(function)->members;
  return parameters->count == 1 && !type_of(function)->is_variadic ? type_of(parameters->items[0])
                                                                   : NULL;
}

/* A struct or a handle that is given by value may be taken either way. */
static bool accepts_just(const Decl *function, const Type *given) {
  const Type *only = only_parameter(function), *object = pointee(given);
  const Type *taken = only ? pointee(only) : NULL;
  if (!object) return only == given || taken == given;
  if (!taken || taken->kind == ALB_KIND_VOID) return taken != NULL;
  for (; object; object = base_of(object))
    if (equal(spell_c(object->decl.type, ""), spell_c(taken->decl.type, ""))) return true;
  return false;
}

static const char *destroyer_key(const Type *object, bool by_value) {
  return format("%s%s", spell_in_module(object->decl.type), by_value ? "" : " *");
}

static void check_only_destroyer(Checker *checker, const Word *word, const Type *given) {
  const Type *object = pointee(given) ? pointee(given) : given;
  const char *name = spell_in_module(object->decl.type);
  const List *found = map_get(&checker->destroyers, destroyer_key(object, !pointee(given)));
  for (const Type *type = base_of(object); pointee(given) && type && !found; type = base_of(type))
    found = map_get(&checker->destroyers, destroyer_key(type, false));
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

/* In C++, an object that no function destroys goes by `delete`. */
static bool is_deleted(const Checker *checker, const Type *given) {
  const Type *object = pointee(given);
  return object && object->cxx && !map_get(&checker->destroyers, destroyer_key(object, false));
}

void check_release(Checker *checker, Word *word, const Type *given) {
  Decl *function = word->argument ? map_get(&checker->functions, word->argument) : NULL;
  if (function && !type_of(function)->is_variadic) {
    function->is_release = true;
    word->text = function->name;
    needs(
        accepts_just(function, given) && (!is_handle(given) || only_parameter(function) == given),
        word,
        format("a function whose only parameter is that %s", pointee(given) ? "pointer" : "value"));
  } else if (word->argument && !pointee(given)) {
    error_at(word->place, "owned(%s): the module has no such function%s", word->argument,
             function_suggestion(checker, word->argument));
  } else if (word->argument) {
    check_unbound_release(checker, word);
  } else if (is_deleted(checker, given)) {
    word->deleted = pointee(given);
  } else {
    check_only_destroyer(checker, word, given);
  }
}

static const Decl *link_function(const Checker *checker, Word *word) {
  const Decl *function = map_get(&checker->functions, word->argument);
  if (function)
    word->text = function->name;
  else
    error_at(word->place, "%s(%s): the module has no such function%s", word->kind->name,
             word->argument, function_suggestion(checker, word->argument));
  return function;
}

void check_requirement(Checker *checker, Word *word, const Type *given) {
  const Decl *test = link_function(checker, word);
  if (!test) return;
  const Type *result = resolve(type_of(test)->target).type;
  word->key = word->numbers[0];
  needs(accepts_just(test, given) && (is_whole_number(result) || pointee(result)), word,
        format("a function of just that %s that gives an integer or a pointer",
               pointee(given) ? "pointer" : "value"));
}

static bool is_plain_field(const Decl *field) {
  foreach (Word, word, field->words)
    if (is_one_of(word->kind->name, "owned len container base")) return false;
  return has_size(type_of(field));
}

static void check_handle(const Checker *checker, const Type *type) {
  Word *word = find_word(&type->decl, ALB_WORD_HANDLE);
  bool is_plain = has_size(type);
  foreach (Decl, field, type->members) is_plain &= is_plain_field(field);
  needs(is_plain, word, "an integer, or a struct of plain fields");
  const Decl *test = word->argument ? link_function(checker, word) : NULL;
  if (!test) return;
  const Type *answer = resolve(type_of(test)->target).type;
  if (!needs(accepts_just(test, type) && is_whole_number(answer), word,
             "a function of just that id that gives a bool or an integer"))
    return;
  /* Among several states, the one for a stale id is seldom 0, and all others count as valid. */
  needs(answer->kind != ALB_KIND_ENUM || answer->members.count <= 2, word,
        "a function that gives true or false, not one of several states");
}

static void note_destroyed(const Decl *decl, Type *given) {
  if (is_by_value(given) && find_word(decl, ALB_WORD_OWNED)) given->is_destroyed = true;
}

static void index_function(Checker *checker, Decl *function) {
  map_set(&checker->functions, function->c_name, function);
  const Type *signature = type_of(function);
  note_destroyed(function, resolve(signature->target).type);
  foreach (Decl, parameter, signature->members) {
    Type *type = type_of(parameter);
    note_destroyed(parameter, pointee(type));
    if (!find_word(parameter, ALB_WORD_DESTROYS)) continue;
    type->is_destroyed = is_by_value(type);
    if (signature->members.count != 1 || signature->is_variadic) continue;
    const char *key = destroyer_key(pointee(type) ? pointee(type) : type, !pointee(type));
    if (!map_get(&checker->destroyers, key)) map_set(&checker->destroyers, key, NEW(List));
    list_add(map_get(&checker->destroyers, key), function);
  }
}

static void check_type(Checker *checker, Type *type) {
  if (is_handle(type)) check_handle(checker, type);
  if (is_record(type)) {
    check_record(checker, type);
  } else if (is_handle(type)) {
    check_common(checker, &type->decl, ON_INTEGER | ON_OTHER);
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
  foreach (Decl, function, module->functions)
    if (!is_variadic(function)) check_function(&checker, function);
  foreach (Decl, function, module->functions)
    if (is_variadic(function)) check_function(&checker, function);
  foreach (Decl, function, module->functions) check_implied_method(&checker, function);
  foreach (Decl, function, module->functions) warn_of_lost_writes(&checker, function);
  foreach (Decl, variable, module->variables) {
    check_common(&checker, variable, variable->role == ROLE_GLOBAL ? ON_GLOBAL : ON_OTHER);
    check_contents(variable, type_of(variable));
  }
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
      needs(is_count(value) && is_count(word->values[1]), word,
            "a whole number from 0 to 2147483647");
      break;
    default: break;
    }
  }
}
