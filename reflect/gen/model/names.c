/* Gives everything its name in the module. C keeps tags apart from other names; a module cannot. */
#include <string.h>

#include "reflect/gen/model/cxx.h"

/* A member of a class follows the class's name, which a constructor also takes. */
static void follow_scope(Decl *decl) {
  if (!decl->scope || !*decl->name) return;
  Decl *scope = &decl->scope->decl;
  follow_scope(scope);
  decl->name = is_call(decl, CALL_CONSTRUCTOR)
                   ? scope->name
                   : format("%s::%s", scope->name, own_name(decl->name));
}

static void rename_decl(Decl *decl) {
  const Word *word = find_word(decl, WORD_NAME);
  if (!word) return;
  if (is_call(decl, CALL_CONSTRUCTOR))
    error_at(word->place, "name(%s): a constructor has its class's name", quote_c(word->text));
  else if (is_identifier(word->text))
    decl->name = format("%s%s", scope_prefix(decl->name), word->text);
  else
    error_at(word->place, "name(%s): a name must be an identifier", quote_c(word->text));
}

static void claim(Map *names, const Decl *decl) {
  const Decl *other = map_get(names, decl->name);
  if (other && *decl->name && !are_overloads(decl, other) && !variadic_gives_way(decl, other)) {
    const Decl *renamed = find_word(decl, WORD_NAME) ? decl : other;
    const Decl *holder = renamed == decl ? other : decl;
    error_at(renamed->place, "the name '%s' is taken by the %s at %s:%u", decl->name,
             role_name(holder), holder->place.path, holder->place.line);
  }
  if (!decl->problem) map_set(names, decl->name, decl);
}

static void settle_list(Map *names, const List *decls) {
  foreach (Decl, decl, *decls) {
    rename_decl(decl);
    follow_scope(decl);
    claim(names, decl);
  }
}

/* The name of a tag, as opposed to one from a typedef or an annotation. */
static bool has_tag_name(const Type *type) {
  return type->tag && equal(type->spelling, type->tag) && !find_word(&type->decl, WORD_NAME);
}

/* Who gets a name first: a type that a typedef names, one that only has a tag, then an alias. */
static int rank(const Type *type) {
  if (type->kind == ALB_KIND_ALIAS) return 2;
  return has_tag_name(type) ? 1 : 0;
}

/* False if the type is an alias that has to give way. */
static bool settle_type(Module *module, Map *names, Type *type) {
  Decl *decl = &type->decl;
  follow_scope(decl);
  if (!*decl->name) decl->name = qualified_name(decl);
  const Word *renamed = find_word(decl, WORD_NAME);
  const Decl *other = map_get(names, decl->name);
  bool is_builtin = find_builtin(module, decl->name) != NULL;
  if (renamed && is_builtin) error_at(renamed->place, "'%s' is a built-in type", decl->name);
  if (renamed || (other && find_word(other, WORD_NAME)) || (!other && !is_builtin)) {
    claim(names, decl);
    return true;
  }
  if (type->kind == ALB_KIND_ALIAS) {
    if (type->is_own) omit(module, decl, "another type has this name");
    return false;
  }
  if (has_tag_name(type))
    decl->name = format("%.*s_%s", (int)strcspn(type->tag, " "), type->tag, decl->name);
  while (map_get(names, decl->name) || find_builtin(module, decl->name))
    decl->name = format("%s_", decl->name);
  claim(names, decl);
  return true;
}

/* A tag that differs from the canonical name is one more alias, if that name is free. */
static void add_tag_alias(Module *module, Map *names, Type *type, List *named) {
  if (!type->tag || !type->is_own || find_word(&type->decl, WORD_NAME)) return;
  const char *name = strchr(type->tag, ' ') + 1;
  if (map_get(names, name) || find_builtin(module, name)) return;
  Type *alias = new_type(module, ALB_KIND_ALIAS);
  alias->decl.name = alias->decl.c_name = name;
  alias->decl.place = type->decl.place;
  alias->target = alias->resolved = type->decl.type;
  claim(names, &alias->decl);
  list_add(named, alias);
}

static void settle_types(Module *module) {
  Map names = {0};
  bool *gives_way = allocate(module->named_types.count * sizeof(bool));
  for (int turn = 0; turn <= 2; turn++)
    foreach (Type, type, module->named_types)
      if (rank(type) == turn) gives_way[type_index] = !settle_type(module, &names, type);
  List named = {0};
  foreach (Type, type, module->named_types) {
    if (!gives_way[type_index]) list_add(&named, type);
    add_tag_alias(module, &names, type, &named);
  }
  module->named_types = named;
}

void settle_names(Module *module) {
  Map values = {0};
  foreach (Type, type, module->named_types) rename_decl(&type->decl);
  foreach (Type, type, module->named_types) {
    Map fields = {0};
    settle_list(type->kind == ALB_KIND_ENUM ? &values : &fields, &type->members);
  }
  foreach (Type, signature, module->signatures) {
    Map parameters = {0};
    settle_list(&parameters, &signature->members);
  }
  settle_list(&values, &module->functions);
  settle_list(&values, &module->variables);
  settle_types(module);
}
