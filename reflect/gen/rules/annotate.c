/* Applies the rules that add words. */
#include <string.h>

#include "reflect/gen/model/cxx.h"
#include "reflect/gen/rules/rule.h"

/* A declaration under one of the names by which a rule can select it. */
typedef struct Subject {
  const char *name;
  Decl *decl;
} Subject;

typedef struct Annotator {
  Module *module;
  List subjects[RULE_GLOBALS + 1]; /* by RuleKind */
  List added;                      /* of Word */
} Annotator;

/* One rule at work. */
typedef struct Pass {
  Annotator *annotator;
  const Rule *rule;
  const Subject *subject;
  Captures captures;
  Map done;          /* by address, as a type may have several names */
  List member_names; /* all that were on offer */
} Pass;

static void offer(Annotator *annotator, RuleKind kind, const char *name, Decl *decl) {
  Subject *subject = NEW(Subject);
  *subject = (Subject){compact(name), decl};
  list_add(&annotator->subjects[kind], subject);
}

static Type *signature_of(const Decl *decl) {
  return type_of(decl)->kind == ALB_KIND_FUNCTION ? type_of(decl) : callback_of(type_of(decl));
}

static const char *member_name(const Decl *member, size_t index) {
  return *member->c_name ? member->c_name : format("%zu", index + 1);
}

/* Offers the signature that is written in the declaration, and those within that. */
static void offer_signature(Annotator *annotator, const char *name, Decl *decl) {
  const Type *signature = decl->type.type ? signature_of(decl) : NULL;
  if (!signature || (decl->role != ROLE_TYPE && signature->decl.owner != decl)) return;
  offer(annotator, RULE_PARAMS, name, decl);
  foreach (Decl, parameter, signature->members)
    if (signature_of(parameter))
      offer_signature(annotator, format("%s.%s", name, member_name(parameter, parameter_index)),
                      parameter);
}

static void offer_type(Annotator *annotator, const char *name, Type *type) {
  Type *object = object_of(type_of(&type->decl));
  offer(annotator, RULE_TYPES, name, &type->decl);
  offer_signature(annotator, name, &type->decl);
  if (!object || !is_record(object)) return;
  offer(annotator, RULE_FIELDS, name, &type->decl);
  foreach (Decl, field, object->members)
    if (signature_of(field))
      offer_signature(annotator, format("%s.%s", name, field->c_name), field);
}

static void offer_all(Annotator *annotator) {
  foreach (Type, type, annotator->module->types) {
    const char *name = qualified_name(&type->decl);
    if (type->builtin || is_derived(type) || !*name) continue;
    offer_type(annotator, name, type);
    const char *tag = type->tag ? strchr(type->tag, ' ') + 1 : name;
    if (!equal(tag, name)) offer_type(annotator, tag, type);
    if (type->kind == ALB_KIND_ENUM)
      foreach (Decl, value, type->members) offer(annotator, RULE_CONSTANTS, value->c_name, value);
  }
  foreach (Decl, function, annotator->module->functions) {
    offer(annotator, RULE_FUNCTIONS, function->c_name, function);
    offer_signature(annotator, function->c_name, function);
  }
  foreach (Decl, variable, annotator->module->variables) {
    bool is_global = variable->role == ROLE_GLOBAL;
    offer(annotator, is_global ? RULE_GLOBALS : RULE_CONSTANTS, variable->c_name, variable);
    if (is_global) offer_signature(annotator, variable->c_name, variable);
  }
}

/* What #N stands for. A nameless parameter gets a name, for the word to refer to. */
static const char *parameter_name(const Decl *decl, size_t position) {
  const Type *signature = decl->role == ROLE_PARAMETER ? type_of(decl->owner) : signature_of(decl);
  Decl *parameter =
      signature ? list_at(&signature->members, position - !has_this(signature)) : NULL;
  if (!parameter) return NULL;
  if (!*parameter->c_name) parameter->name = parameter->c_name = format("arg%zu", position);
  return parameter->c_name;
}

static const char *capture_text(const Captures *captures, size_t number) {
  if (number > captures->count) return NULL;
  return slice(captures->at[number - 1].start, captures->at[number - 1].length);
}

/* The rule's words with each $N and #N replaced, or NULL after a complaint. */
static const char *expand(const Pass *pass, const Decl *decl, Place place) {
  Text text = {0};
  bool is_quoted = false;
  for (const char *at = pass->rule->words; *at; at++) {
    bool is_capture = *at == '$', is_position = *at == '#' && !is_quoted;
    if (!(is_capture || is_position) || at[1] < '1' || at[1] > '9') {
      size_t length = *at == '\\' && at[1] ? 2 : 1;
      text_add_bytes(&text, at, length);
      is_quoted ^= *at == '"';
      at += length - 1 + (is_capture && at[1] == '$');
      continue;
    }
    size_t number = (size_t)(*++at - '0');
    if (is_position && at[1] >= '0' && at[1] <= '9') number = 10 * number + (size_t)(*++at - '0');
    const char *value =
        is_capture ? capture_text(&pass->captures, number) : parameter_name(decl, number);
    if (!value) {
      error_at(place, "%c%zu: there is no such %s", is_capture ? '$' : '#', number,
               is_capture ? "* or {} in the name" : "parameter");
      return NULL;
    }
    text_add(&text, "%s", value);
  }
  return text_string(&text);
}

static bool is_replaced(const Word *old, const List *words) {
  foreach (Word, word, *words) {
    if (word->kind != old->kind || is_trimming(word) != is_trimming(old)) continue;
    if (word->kind->id == ALB_WORD_META ? equal(word->key, old->key) : !may_repeat(word))
      return true;
  }
  return false;
}

static void take_words(Decl *decl, const List *words) {
  List kept = {0};
  foreach (Word, old, decl->words)
    if (!is_replaced(old, words)) list_add(&kept, old);
  list_extend(&kept, words);
  decl->words = kept;
}

static void annotate(Pass *pass, Decl *decl, const char *label) {
  if (!map_add(&pass->done, format("%p", (void *)decl))) return;
  Place place = pass->rule->place;
  place.subject = label;
  const char *source = expand(pass, decl, place);
  if (!source) return;
  Decl written = {0}, result = {0};
  add_words(&written, source, place);
  foreach (Word, word, written.words)
    if (is_variadic(pass->subject->decl) && word->kind->id != ALB_WORD_FORMAT)
      word->place.variadic = pass->subject->decl;
  list_extend(&pass->annotator->added, &written.words);
  if (decl->role == ROLE_TYPE && signature_of(decl)) {
    move_words(&written, &result, ON_CALLBACK, 0);
    take_words(&signature_of(decl)->decl, &result.words);
  }
  take_words(decl, &written.words);
}

static bool selects_member(Pass *pass, const List *members, size_t index) {
  const Rule *rule = pass->rule;
  const Decl *member = members->items[index];
  /* Only its name selects `this`, which has no position. */
  if (member->is_this && !has_exact_name(&rule->members, "this")) return false;
  long long first = ((const Decl *)members->items[0])->is_this ? 0 : -1;
  if (rule->position)
    return (long long)index ==
           rule->position + (rule->position > 0 ? first : (long long)members->count);
  if (*member->c_name) list_add(&pass->member_names, member->c_name);
  if (!selects_name(&rule->members, member->c_name, NULL, NULL) ||
      !selects_type(&rule->members, member))
    return false;
  credit_name(&rule->members, member->c_name, NULL);
  credit_type(&rule->members, member);
  return true;
}

static bool annotate_members(Pass *pass, const List *members) {
  bool has_effect = false;
  foreach (Decl, member, *members) {
    if (!selects_member(pass, members, member_index)) continue;
    annotate(pass, member,
             format("%s %s of %s", role_name(member), member_name(member, member_index),
                    pass->subject->name));
    has_effect = true;
  }
  return has_effect;
}

/* Such a typedef no longer stands for its struct. */
static bool is_distinct(const Rule *rule, const Decl *decl) {
  List words = split(rule->words, ',');
  foreach (const char, word, words)
    if (equal(trimmed(word, strlen(word)), "distinct")) return true;
  return find_word(decl, WORD_DISTINCT);
}

static bool annotate_subject(Pass *pass) {
  Decl *decl = pass->subject->decl;
  if (pass->rule->kind == RULE_PARAMS) return annotate_members(pass, &signature_of(decl)->members);
  Type *object = decl->role == ROLE_TYPE ? object_of(type_of(decl)) : NULL;
  if (object && pass->rule->kind == RULE_FIELDS) return annotate_members(pass, &object->members);
  annotate(pass, object && !is_distinct(pass->rule, decl) ? &object->decl : decl,
           pass->subject->name);
  return true;
}

/* A misspelt name leaves the rest of its rule idle too, so only the first cause is reported. */
static void report_idle(const Pass *pass) {
  static const char *const kinds[] = {
      "function", "function or callback", "struct or union", "type", "constant", "global"};
  const Rule *rule = pass->rule;
  const Module *module = pass->annotator->module;
  List names = {0};
  bool is_named = false;
  foreach (Subject, subject, pass->annotator->subjects[rule->kind]) {
    list_add(&names, subject->name);
    is_named |= selects_name(&rule->subjects, subject->name, subject->decl, NULL);
  }
  if (report_idle_overloads(&rule->subjects, &module->functions, rule->place)) return;
  const char *member = rule->kind == RULE_FIELDS ? "field" : "parameter";
  if (is_named && (report_idle_types(&rule->subjects, module, rule->place) ||
                   report_idle_names(&rule->members, &pass->member_names, member, rule->place) ||
                   report_idle_types(&rule->members, module, rule->place)))
    return;
  if (is_named && rule->position && !pass->done.count)
    error_at(rule->place, "nothing that the rule names has a parameter %lld", rule->position);
  else if (!report_idle_names(&rule->subjects, &names, kinds[rule->kind], rule->place) &&
           !pass->done.count)
    error_at(rule->place, "the rule matches nothing");
}

static void apply(Annotator *annotator, const Rule *rule) {
  Pass pass = {.annotator = annotator, .rule = rule};
  foreach (Subject, subject, annotator->subjects[rule->kind]) {
    pass.subject = subject;
    pass.captures.count = 0;
    if (!selects_name(&rule->subjects, subject->name, subject->decl, &pass.captures) ||
        !selects_type(&rule->subjects, subject->decl) || !annotate_subject(&pass))
      continue;
    credit_name(&rule->subjects, subject->name, subject->decl);
    credit_type(&rule->subjects, subject->decl);
  }
  report_idle(&pass);
}

List annotate_by_rules(Module *module, const List *rules) {
  Annotator annotator = {.module = module};
  if (rules->count) offer_all(&annotator);
  foreach (Rule, rule, *rules) {
    if (rule->words) apply(&annotator, rule);
    if (rule->kind == RULE_COUNTED && !rule->is_used)
      error_at(rule->place, "the headers use no template '%s' that has one argument",
               rule->instance);
  }
  return annotator.added;
}
