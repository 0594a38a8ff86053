/* What a typedef can be besides a second name: a type of its own, or the prefix of methods. */
#include <ctype.h>
#include <string.h>

#include "reflect/gen/model/check.h"
#include "reflect/gen/model/cxx.h"
#include "reflect/gen/model/script.h"

static Word *copy_word(const Word *word) { return memcpy(NEW(Word), word, sizeof *word); }

static Decl *copy_field(const Decl *field, Type *owner) {
  Decl *copy = memcpy(NEW(Decl), field, sizeof *field);
  copy->owner = &owner->decl;
  copy->words = (List){0};
  foreach (Word, word, field->words) list_add(&copy->words, copy_word(word));
  return copy;
}

static void take_kind(Type *alias) {
  const Type *original = alias->resolved.type;
  alias->kind = original->kind;
  alias->is_partial = original->is_partial;
  alias->is_empty = original->is_empty;
  alias->decl.problem = original->decl.problem;
  alias->target = alias->resolved = (Ref){0};
  foreach (Decl, field, original->members) list_add(&alias->members, copy_field(field, alias));
  foreach (Word, word, original->decl.words)
    if (is_one_of(word->kind->name, "finite version") && !find_word(&alias->decl, word->kind->id))
      list_add(&alias->decl.words, copy_word(word));
}

static void promote(Type *alias) {
  alias->resolved = resolve(alias->target); /* an earlier typedef may have become a type */
  Type *original = alias->resolved.type;
  const Word *distinct = find_word(&alias->decl, WORD_DISTINCT);
  bool is_struct = is_record(original) || original->kind == ALB_KIND_OPAQUE;
  if (find_word(&alias->decl, ALB_WORD_HANDLE) && is_integer(original))
    take_kind(alias);
  else if (distinct && needs(is_struct && !(original->cxx && !original->cxx->is_plain), distinct,
                             "a typedef of a struct"))
    take_kind(alias);
  else if (is_record(original))
    move_words(&alias->decl, &original->decl, ON_INTEGER, ON_OTHER);
}

void promote_typedefs(Module *module) {
  foreach (Type, type, module->types)
    if (type->kind == ALB_KIND_ALIAS) promote(type);
  foreach (Type, type, module->types)
    foreach (Decl, field, type->members)
      if (field->is_bit_field && is_handle(type_of(field)))
        field->problem = "a bit-field cannot hold a handle";
}

/* ---- Methods ---- */

typedef struct Methods {
  List *typedefs; /* by type id: the aliases of it, and of pointers to it */
  Map taken;      /* by type id and name: the function */
} Methods;

static const char *key_for(const Type *type, const char *name) {
  return format("%zu %s", type->id, name);
}

static const char *name_after_typedef(const Methods *all, const Decl *function) {
  const char *best = NULL;
  foreach (Type, alias, all->typedefs[receiver_of(function)->id]) {
    const char *rest = name_after_type(function, alias);
    bool is_whole = rest && (rest[-1] == '_' || isupper((unsigned char)*rest));
    if (is_whole && is_identifier(rest) && (!best || rest > best)) best = rest;
  }
  return best;
}

/* Gives the function that has the name already, for this type or for a base of it. */
static const Decl *holder_of(const Methods *all, const Type *type, const char *name) {
  const Decl *holder = NULL;
  for (; type && !holder; type = base_of(type)) holder = map_get(&all->taken, key_for(type, name));
  return holder;
}

static void warn_of_clash(const Decl *function, const Decl *holder, const char *name,
                          const char *advice) {
  warn_at(function->place,
          format("%s is no method, since '%s' of a %s is %s: %sgive one method(\"...\")",
                 function->name, name, receiver_of(function)->decl.name, holder->name, advice));
}

static bool is_field(const Type *type, const char *name) {
  List fields = visible_fields(type);
  foreach (Decl, field, fields)
    if (equal(field->name, name)) return true;
  return false;
}

/* check_words refuses a clash with an explicit name. */
static void note_method(Methods *all, const Decl *function, const char *name) {
  const char *key = key_for(receiver_of(function), name);
  const Decl *holder = map_get(&all->taken, key);
  if (!holder)
    map_set(&all->taken, key, function);
  else if (!are_overloads(holder, function) && !find_word(holder, ALB_WORD_METHOD) &&
           !find_word(function, ALB_WORD_METHOD))
    warn_of_clash(function, holder, name, "");
}

static void add_method(Methods *all, Decl *function, const char *name) {
  const Type *type = receiver_of(function);
  const Decl *holder = holder_of(all, type, name);
  if (holder) warn_of_clash(function, holder, name, "mark the typedef distinct, or ");
  if (holder || is_field(type, name)) return;
  map_set(&all->taken, key_for(type, name), function);
  add_words(function, format("method(\"%s\")", name), function->place);
}

void add_typedef_methods(Module *module) {
  Methods all = {.typedefs = allocate(module->types.count * sizeof(List))};
  foreach (Type, alias, module->named_types) {
    const Type *type = alias->kind == ALB_KIND_ALIAS ? object_of(alias->resolved.type) : NULL;
    if (type) list_add(&all.typedefs[type->id], alias);
  }
  List others = {0};
  foreach (Decl, function, module->functions) {
    const char *name = method_name(function);
    if (name && (is_identifier(name) || find_word(function, ALB_WORD_METHOD)))
      note_method(&all, function, name);
    else if (receiver_of(function) && is_identifier(function->name))
      list_add(&others, function);
  }
  foreach (Decl, function, others) {
    const char *name = name_after_typedef(&all, function);
    if (name) add_method(&all, function, name);
  }
}
