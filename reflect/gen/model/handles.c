/* The words that name a type which C does not mention at that place: `base(T)` and `as(T)`. */
#include "reflect/gen/model/check.h"

/* The struct, union or opaque type that the word names, itself or by a typedef of a pointer. */
static Type *named_object(const Map *types, const Word *word) {
  Type *named = map_get(types, word->argument);
  Type *object = named ? object_of(resolve((Ref){.type = named}).type) : NULL;
  if (!object)
    error_at(word->place, "%s(%s): the headers declare no struct of this name", word->kind->name,
             word->argument);
  return object;
}

static void link_base(const Map *types, Type *type) {
  Word *word = find_word(&type->decl, ALB_WORD_BASE);
  if (!word || !needs(word->argument, word, "the name of a type here: base(type)")) return;
  Type *base = named_object(types, word);
  const Type *ancestor = base;
  while (ancestor && ancestor != type) ancestor = base_of(ancestor);
  if (base &&
      needs(base->kind == ALB_KIND_OPAQUE && !ancestor, word,
            "an opaque type that does not derive from this one") &&
      needs(!find_word(&base->decl, WORD_SKIP), word, "a type that is not skipped"))
    word->type.type = base;
}

static void retype(Module *module, const Map *types, const Decl *decl, Ref *use) {
  const Word *word = find_word(decl, WORD_AS);
  if (!word) return;
  const Type *pointer = resolve(*use).type;
  Type *object = named_object(types, word);
  if (!object || !needs(pointee(pointer) && (object_of(pointer) || is_void_pointer(pointer)), word,
                        "a pointer to a struct, or a void *"))
    return;
  Ref target = {object, resolve(pointer->target).is_const};
  *use = (Ref){.type = derived_type(module, ALB_KIND_POINTER, target)};
}

void link_handle_types(Module *module) {
  Map types = {0};
  List signatures = {0};
  foreach (Type, type, module->types) {
    if (type->kind == ALB_KIND_FUNCTION) list_add(&signatures, type);
    if (!type->builtin && !is_derived(type)) map_set(&types, type->decl.c_name, type);
  }
  foreach (Type, type, module->types)
    if (type->kind == ALB_KIND_OPAQUE) link_base(&types, type);
  foreach (Type, signature, signatures)
    foreach (Decl, parameter, signature->members)
      retype(module, &types, parameter, &parameter->type);
  foreach (Decl, function, module->functions) {
    const Word *word = find_word(function, WORD_AS);
    if (word && needs(type_of(function)->decl.owner == function, word,
                      "a function that is not declared by a typedef"))
      retype(module, &types, function, &type_of(function)->target);
  }
}
