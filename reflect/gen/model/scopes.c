/* An annotation is written inside a class or a namespace, but the generated code stands outside. So
   each name in it is looked up from its declaration outwards, and is then written in full. */
#include <string.h>

#include "reflect/gen/model/cxx.h"

typedef struct Lookup {
  Map names;            /* of Decl */
  const char *prefix;   /* "phys::World::" */
  const Type *siblings; /* the struct or signature whose members hide other names, or NULL */
} Lookup;

static bool is_sibling(const Lookup *lookup, const char *name) {
  if (!lookup->siblings) return false;
  foreach (Decl, member, lookup->siblings->members)
    if (equal(member->c_name, name)) return true;
  return false;
}

static const char *in_full(const Lookup *lookup, const char *name, bool is_number) {
  if (is_sibling(lookup, name)) return name;
  for (const char *prefix = lookup->prefix;;
       prefix = scope_prefix(slice(prefix, strlen(prefix) - 2))) {
    const Decl *found = map_get(&lookup->names, format("%s%s", prefix, name));
    bool needs_cast = found && is_number && found->scope && found->scope->kind == ALB_KIND_ENUM;
    if (found) return needs_cast ? format("((long long)%s)", found->c_name) : found->c_name;
    if (!*prefix) return name;
  }
}

static const char *qualified(const Lookup *lookup, const char *source, bool is_number) {
  Text text = {0};
  for (const char *at = source; *at;) {
    size_t length = qualified_length(at);
    if (length) {
      text_add(&text, "%s", in_full(lookup, slice(at, length), is_number));
    } else { /* The suffix of a number is no name. */
      length = *at >= '0' && *at <= '9' ? 1 + identifier_length(at + 1) : 1;
      text_add_bytes(&text, at, length);
    }
    at += length;
  }
  return text_string(&text);
}

static void qualify_decl(const Lookup *lookup, const Decl *decl) {
  foreach (Word, word, decl->words) {
    if (word->is_qualified) continue;
    word->is_qualified = true;
    for (size_t i = 0; i < COUNT_OF(word->numbers) && word->numbers[i]; i++)
      word->numbers[i] = qualified(lookup, word->numbers[i], true);
    if (word->kind->id == ALB_WORD_LEN)
      word->argument = word->numbers[0];
    else if (word->argument &&
             is_one_of(word->kind->name,
                       "owned requires handle base as container element key indexed"))
      word->argument =
          qualified(&(Lookup){lookup->names, lookup->prefix, NULL}, word->argument, false);
  }
}

static void qualify_members(Lookup *lookup, const Decl *decl, const Type *type,
                            const char *prefix) {
  lookup->prefix = prefix;
  lookup->siblings = type;
  qualify_decl(lookup, decl);
  foreach (Decl, member, type->members) qualify_decl(lookup, member);
}

static void add_names(Map *names, const List *decls) {
  foreach (Decl, decl, *decls) map_set(names, decl->c_name, decl);
}

void qualify_words(const Module *module) {
  Lookup lookup = {0};
  add_names(&lookup.names, &module->functions);
  add_names(&lookup.names, &module->variables);
  foreach (Type, type, module->types) {
    if (*type->decl.c_name) map_set(&lookup.names, type->decl.c_name, &type->decl);
    if (type->kind == ALB_KIND_ENUM) add_names(&lookup.names, &type->members);
  }
  foreach (Type, type, module->types)
    if (*type->decl.c_name)
      qualify_members(&lookup, &type->decl, type, format("%s::", type->decl.c_name));
  foreach (Decl, function, module->functions)
    qualify_members(&lookup, function, type_of(function), scope_prefix(function->c_name));
  foreach (Decl, variable, module->variables)
    if (variable->type.type)
      qualify_members(&lookup, variable, &(Type){0}, scope_prefix(variable->c_name));
}
