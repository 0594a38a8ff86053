/* Applies the rules that choose names: `methods`, `strip` and `snake_case`. */
#include <ctype.h>
#include <string.h>

#include "reflect/gen/model/cxx.h"
#include "reflect/gen/model/script.h"
#include "reflect/gen/rules/rule.h"

typedef struct Renamer {
  List strips, groupings; /* of Rule */
  const Rule *snake_case;
  List prefixes; /* all that were on offer */
} Renamer;

/* Whether a word starts here, as at the capitals of getXMLName and Vec3Add, but not of Mesh3D. */
static bool starts_hump(const char *name, size_t index) {
  const unsigned char *at = (const unsigned char *)name + index;
  return index && isupper(*at) && (islower(at[-1]) || (isalnum(at[-1]) && islower(at[1])));
}

static const char *in_snake_case(const char *name) {
  if (is_operator_name(own_name(name))) return name;
  Text text = {0};
  text_add(&text, "%s", scope_prefix(name));
  name = own_name(name);
  for (size_t i = 0; name[i]; i++)
    text_add(&text, "%s%c", starts_hump(name, i) ? "_" : "", tolower((unsigned char)name[i]));
  return text_string(&text);
}

/* What follows a prefix, or NULL if that would cut a word or leave no name. */
static const char *rest_after_prefix(const char *name, const char *prefix) {
  size_t length = strlen(prefix);
  const char *rest = name + length + strspn(name + length, "_");
  bool is_whole = name[length] == '_' || name[length - 1] == '_' || ends_with(prefix, "::") ||
                  starts_hump(name, length);
  return is_whole && identifier_length(rest) && length <= qualified_length(name) ? rest : NULL;
}

/* The longest first. */
static List prefixes_of(const char *name) {
  List prefixes = {0};
  for (size_t length = strlen(name); length-- > 1;) {
    const char *prefix = slice(name, length);
    if (rest_after_prefix(name, prefix)) list_add(&prefixes, prefix);
  }
  return prefixes;
}

static const Rule *rule_for(const List *rules, const char *prefix) {
  foreach (Rule, rule, *rules)
    if (selects_name(&rule->subjects, prefix, NULL, NULL)) return rule;
  return NULL;
}

/* The functions that share a prefix of a `methods` rule, and take an object first. */
typedef struct Group {
  const char *prefix;
  const Rule *rule;
  List functions;
  const Type *receiver;
} Group;

static const Decl *first_parameter(const Decl *function) {
  return type_of(function)->members.items[0];
}

static void elect_receiver(Group *group) {
  Map votes = {0};
  size_t most = 0;
  const Type *rival = NULL;
  List voters = {0};
  foreach (Decl, function, group->functions)
    if (!is_variadic(function)) list_add(&voters, function);
  if (!voters.count) list_add(&voters, group->functions.items[0]);
  foreach (Decl, function, voters) {
    const Type *type = receiver_of(function);
    const char *key = format("%zu", type->id);
    if (!map_get(&votes, key)) map_set(&votes, key, NEW(size_t));
    size_t count = ++*(size_t *)map_get(&votes, key);
    if (count == most) rival = type;
    if (count <= most) continue;
    most = count;
    rival = NULL;
    group->receiver = type;
  }
  if (rival)
    error_at(group->rule->place, "as many of '%s' take a %s as a %s: write \"%s: %s *\" to choose",
             group->prefix, group->receiver->decl.c_name, rival->decl.c_name, group->prefix,
             rival->spelling);
}

static void join_groups(Renamer *renamer, Map *by_prefix, List *groups, const Decl *function) {
  if (function->scope) return;
  List prefixes = prefixes_of(function->c_name);
  list_extend(&renamer->prefixes, &prefixes);
  foreach (const char, prefix, prefixes) {
    const Rule *rule = rule_for(&renamer->groupings, prefix);
    if (!rule || !receiver_of(function) ||
        !selects_type(&rule->subjects, first_parameter(function)))
      continue;
    Group *group = map_get(by_prefix, prefix);
    if (!group) {
      map_set(by_prefix, prefix, group = NEW(Group));
      *group = (Group){.prefix = prefix, .rule = rule};
      list_add(groups, group);
    }
    list_add(&group->functions, function);
  }
}

static void make_method(const Map *by_prefix, Decl *function) {
  List prefixes = prefixes_of(function->c_name);
  foreach (const char, prefix, prefixes) {
    const Group *group = map_get(by_prefix, prefix);
    if (!group || !receiver_of(function) || function->scope) continue;
    const Selector *selector = &group->rule->subjects;
    if (group->receiver ? group->receiver != receiver_of(function)
                        : !selects_type(selector, first_parameter(function)))
      continue;
    credit_name(selector, prefix, NULL);
    credit_type(selector, first_parameter(function));
    Place place = group->rule->place;
    place.subject = function->c_name;
    if (is_variadic(function)) place.variadic = function;
    if (!find_word(function, ALB_WORD_METHOD))
      add_words(function, format("method(\"%s\")", rest_after_prefix(function->c_name, prefix)),
                place);
  }
}

static void group_methods(Renamer *renamer, Module *module) {
  Map by_prefix = {0};
  List groups = {0};
  foreach (Decl, function, module->functions) join_groups(renamer, &by_prefix, &groups, function);
  foreach (Group, group, groups)
    if (!group->rule->subjects.types.count) elect_receiver(group);
  foreach (Decl, function, module->functions) make_method(&by_prefix, function);
  foreach (Rule, rule, renamer->groupings)
    if (!report_idle_names(&rule->subjects, &renamer->prefixes, "prefix of a function",
                           rule->place))
      report_idle_types(&rule->subjects, module, rule->place);
}

/* Gives the rule that changed the name, or NULL. */
static const Rule *strip(Renamer *renamer, Decl *decl) {
  const Rule *applied = NULL;
  const char *whole = decl->name;
  List prefixes = prefixes_of(whole);
  list_extend(&renamer->prefixes, &prefixes);
  foreach (const char, prefix, prefixes)
    foreach (Rule, rule, renamer->strips) {
      if (!selects_name(&rule->subjects, prefix, NULL, NULL)) continue;
      credit_name(&rule->subjects, prefix, NULL);
      if (applied) continue;
      decl->name = rest_after_prefix(whole, prefix);
      applied = rule;
    }
  return applied;
}

/* A type of another library, which other modules may know by the names that C gives it. */
static bool is_foreign(const Decl *decl) {
  const Type *type = decl->type.type; /* A template has none. */
  return decl->role == ROLE_TYPE && *decl->c_name && type && !type->is_own;
}

static const Rule *rename_decl(Renamer *renamer, Decl *decl) {
  if (is_foreign(decl)) return NULL;
  const Rule *rule = decl->role == ROLE_FIELD || decl->scope ? NULL : strip(renamer, decl);
  bool is_cased = decl->stands_for || is_one_of(role_name(decl), "function global field");
  if (!renamer->snake_case || !is_cased) return rule;
  foreach (Word, word, decl->words)
    if (is_one_of(word->kind->name, "get set method") && word->text)
      word->text = in_snake_case(word->text);
  const char *before = decl->name;
  decl->name = in_snake_case(before);
  return rule || equal(before, decl->name) ? rule : renamer->snake_case;
}

/* The declarations share a name space. `settle_names` deals with the clashes that C has too. */
static void rename_all(Renamer *renamer, const List *decls) {
  Map holders = {0}, causes = {0};
  foreach (Decl, decl, *decls) {
    const Rule *rule = rename_decl(renamer, decl);
    if (find_word(decl, WORD_NAME)) continue;
    const Decl *holder = map_get(&holders, decl->name);
    if (rule)
      map_set(&causes, decl->name, rule);
    else
      rule = map_get(&causes, decl->name);
    bool may_overload =
        holder && are_overloads(holder, decl) && is_operator_name(own_name(decl->name));
    if (holder && rule && !equal(holder->c_name, decl->c_name) && !may_overload &&
        !variadic_gives_way(decl, holder))
      error_at(rule->place,
               "the %s '%s' and the %s '%s' would both be '%s': give one a name(\"...\")",
               role_name(holder), holder->c_name, role_name(decl), decl->c_name, decl->name);
    if (!decl->problem) map_set(&holders, decl->name, decl);
  }
}

static void rename_module(Renamer *renamer, Module *module) {
  List values = {0}, types = {0};
  foreach (Type, type, module->named_types) {
    if (type->standard) continue;
    if (*type->decl.c_name) list_add(&types, &type->decl);
    if (is_foreign(&type->decl)) continue;
    if (type->kind == ALB_KIND_ENUM)
      list_extend(&values, &type->members);
    else
      rename_all(renamer, &type->members);
  }
  list_extend(&values, &module->functions);
  list_extend(&values, &module->variables);
  rename_all(renamer, &values);
  rename_all(renamer, &types);
  foreach (Omission, omission,
           module->omissions) /* `add_aliases` binds these if the name is free */
    if (omission->decl->stands_for) rename_decl(renamer, (Decl *)omission->decl);
  foreach (Rule, rule, renamer->strips)
    report_idle_names(&rule->subjects, &renamer->prefixes, "prefix of a name", rule->place);
  foreach (Omission, omission, module->omissions) {
    Decl copy = *omission->decl;
    copy.words = (List){0};
    copy.name = copy.c_name;
    rename_decl(renamer, &copy);
    omission->renamed = copy.name;
  }
}

static bool has_field(const Type *type, const char *name) {
  foreach (Decl, field, type->members)
    if (equal(field->name, name)) return true;
  return false;
}

/* A function whose new name no longer starts with its type's stays the method that it was. */
static void rename_keeping_methods(Renamer *renamer, Module *module, const Rule *cause) {
  Map before = {0};
  foreach (Decl, function, module->functions)
    if (method_name(function)) map_set(&before, function->c_name, (void *)method_name(function));
  rename_module(renamer, module);
  foreach (Decl, function, module->functions) {
    const char *name = map_get(&before, function->c_name);
    if (!name || method_name(function) || !is_identifier(name)) continue;
    if (renamer->snake_case) name = in_snake_case(name);
    Place place = cause->place;
    if (is_variadic(function)) place.variadic = function;
    if (!has_field(receiver_of(function), name))
      add_words(function, format("method(\"%s\")", name), place);
  }
}

void rename_by_rules(Module *module, const List *rules) {
  Renamer renamer = {0};
  foreach (Rule, rule, *rules) {
    if (rule->kind == RULE_METHODS) list_add(&renamer.groupings, rule);
    if (rule->kind == RULE_STRIP) list_add(&renamer.strips, rule);
    if (rule->kind == RULE_SNAKE_CASE) renamer.snake_case = rule;
  }
  if (renamer.groupings.count) group_methods(&renamer, module);
  const Rule *cause = renamer.strips.count ? renamer.strips.items[0] : renamer.snake_case;
  if (cause) rename_keeping_methods(&renamer, module, cause);
}
