/* Macros that are second names of functions and globals, such as `#define blit upper_blit`. */
#include "reflect/gen/model/words.h"

/* These speak of one name, or of a place on a type that only one function can have. */
static const char unshared_words[] =
    "name was operator get set method save load migrate live defaults";

/* A type's `init` and `finalize` functions are guarded as such, which a second entry would undo. */
static bool can_be_shared(const Decl *original) {
  return original && original->external && !find_word(original, ALB_WORD_INIT) &&
         !find_word(original, ALB_WORD_FINALIZE);
}

static Decl *second_name(const Decl *original, const Decl *macro, const char *name) {
  Decl *alias = NEW(Decl);
  *alias = *original;
  alias->name = name;
  alias->place = macro->place;
  if (macro->doc) alias->doc = macro->doc;
  alias->words = (List){0};
  foreach (Word, word, original->words)
    if (!is_one_of(word->kind->name, unshared_words)) list_add(&alias->words, word);
  return alias;
}

static void index_values(Map *by_c_name, Map *names, const List *decls) {
  foreach (Decl, decl, *decls) {
    map_set(by_c_name, decl->c_name, decl);
    map_add(names, decl->name);
  }
}

void add_aliases(Module *module) {
  Map by_c_name = {0}, names = {0};
  index_values(&by_c_name, &names, &module->functions);
  index_values(&by_c_name, &names, &module->variables);
  foreach (Type, type, module->named_types)
    if (type->kind == ALB_KIND_ENUM) index_values(&by_c_name, &names, &type->members);

  List omissions = {0};
  foreach (Omission, omission, module->omissions) {
    const Decl *macro = omission->decl;
    const Decl *original = macro->stands_for ? map_get(&by_c_name, macro->stands_for) : NULL;
    const Word *renamed = find_word(macro, WORD_NAME);
    const char *name = renamed ? renamed->text : macro->name;
    if (!can_be_shared(original) || find_word(macro, WORD_SKIP) || !map_add(&names, name)) {
      list_add(&omissions, omission);
    } else if (original->role == ROLE_FUNCTION) {
      list_add(&module->functions, second_name(original, macro, name));
      module->function_total++;
    } else {
      list_add(&module->variables, second_name(original, macro, name));
    }
  }
  module->omissions = omissions;
}
