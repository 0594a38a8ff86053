/* Gathers findings with the same words and reason into as few rules as say the same. */
#include <string.h>

#include "reflect/gen/suggest/draft.h"

enum { MAX_MEMBER_NAMES = 8 };

/* Findings that one choice of members picks out. */
typedef struct Group {
  const Finding *first;
  List subjects;
  size_t position;    /* of the member, or 0 if members go by name */
  List member_names;  /* in order */
  Map chosen, others; /* the names of the subjects' members that do and do not get the words */
} Group;

/* A name that a rule's pattern could match. */
typedef struct Subject {
  const char *name;
  const Decl *decl;
} Subject;

static const char *member_name(const Finding *finding, size_t position) {
  return declared_name(finding->members->items[position - 1], position);
}

static bool has_position(const List *findings, size_t position) {
  foreach (Finding, finding, *findings)
    if (finding->position == position) return true;
  return false;
}

/* `findings` are those of one subject. */
static bool can_join(const Group *group, const List *findings, size_t position) {
  const Finding *first = findings->items[0];
  if (group->position != position) return false;
  size_t names = group->member_names.count;
  for (size_t i = 1; !position && first->members && i <= first->members->count; i++) {
    bool is_chosen = has_position(findings, i);
    if (map_get(is_chosen ? &group->others : &group->chosen, member_name(first, i))) return false;
    names += is_chosen && !map_get(&group->chosen, member_name(first, i));
  }
  return names <= MAX_MEMBER_NAMES;
}

static void join_group(List *groups, const List *findings, size_t position) {
  const Finding *first = findings->items[0];
  Group *group = NULL;
  foreach (Group, candidate, *groups)
    if (!group && can_join(candidate, findings, position)) group = candidate;
  if (!group) {
    list_add(groups, group = NEW(Group));
    *group = (Group){.first = first, .position = position};
  }
  list_add(&group->subjects, first->subject);
  for (size_t i = 1; !position && first->members && i <= first->members->count; i++) {
    const char *name = member_name(first, i);
    if (!has_position(findings, i))
      map_add(&group->others, name);
    else if (map_add(&group->chosen, name))
      list_add(&group->member_names, name);
  }
}

/* Sorts findings into lists by a key, in the order in which the keys first appear. */
static List partition(const List *findings, const char *(*key_of)(const Finding *)) {
  Map by_key = {0};
  List parts = {0};
  foreach (Finding, finding, *findings) {
    const char *key = key_of(finding);
    if (!map_get(&by_key, key)) {
      map_set(&by_key, key, NEW(List));
      list_add(&parts, map_get(&by_key, key));
    }
    list_add(map_get(&by_key, key), finding);
  }
  return parts;
}

static const char *reason_key(const Finding *finding) { return finding->reason.text; }

static const char *words_key(const Finding *finding) {
  return format("%s %s", finding->verb, finding->words);
}

/* A nameless parameter can be chosen only by its position. */
static size_t forced_position(const Finding *finding) {
  return finding->members && !*member_name(finding, finding->position) ? finding->position : 0;
}

static const char *subject_key(const Finding *finding) {
  return format("%s %zu", finding->subject, forced_position(finding));
}

/* Names tell the reader more, so a position serves only where it saves rules. */
static List groups_of(const List *findings) {
  List by_name = {0}, by_position = {0}, subjects = partition(findings, subject_key);
  foreach (List, own, subjects) join_group(&by_name, own, forced_position(own->items[0]));
  const Finding *first = findings->items[0];
  if (!equal(first->verb, "params") || subjects.count < findings->count) return by_name;
  foreach (Finding, finding, *findings) {
    List one = {0};
    list_add(&one, finding);
    join_group(&by_position, &one, finding->position);
  }
  return by_position.count < by_name.count ? by_position : by_name;
}

static void add_subject(List *subjects, const char *name, const Decl *decl) {
  Subject *subject = NEW(Subject);
  *subject = (Subject){name, decl};
  if (*name && decl->type.type) list_add(subjects, subject);
}

/* Rules also see what is skipped, and types under their tags. */
static List all_subjects(const Module *module) {
  List subjects = {0};
  foreach (Decl, function, module->functions) add_subject(&subjects, function->c_name, function);
  foreach (Decl, variable, module->variables)
    if (variable->role == ROLE_GLOBAL) add_subject(&subjects, variable->c_name, variable);
  foreach (Omission, omission, module->omissions)
    if (omission->decl->role == ROLE_FUNCTION || omission->decl->role == ROLE_GLOBAL)
      add_subject(&subjects, omission->decl->c_name, omission->decl);
  foreach (Type, type, module->types) {
    add_subject(&subjects, type->decl.c_name, &type->decl);
    if (type->tag) add_subject(&subjects, strchr(type->tag, ' ') + 1, &type->decl);
  }
  return subjects;
}

/* Whether the group's rule would put words on the subject if its pattern matched that. */
static bool would_apply(const Group *group, const Decl *subject) {
  const char *verb = group->first->verb;
  if (equal(verb, "functions")) return subject->role == ROLE_FUNCTION;
  if (!equal(verb, "params")) return subject->role == ROLE_TYPE;
  const Type *type = type_of(subject);
  const Type *signature = type->kind == ALB_KIND_FUNCTION ? type : callback_of(type);
  if (!signature || group->position)
    return signature && group->position <= signature->members.count;
  /* A star over parameters named `a` would say too much of the library's next version. */
  foreach (const char, name, group->member_names)
    if (strlen(name) < 3) return true;
  foreach (Decl, parameter, signature->members)
    if (map_get(&group->chosen, parameter->c_name)) return true;
  return false;
}

static DraftRule *new_rule(const Group *group, const List *subjects) {
  Map own = {0};
  List others = {0};
  foreach (const char, name, group->subjects) map_add(&own, name);
  foreach (Subject, subject, *subjects)
    if (group->subjects.count > 1 && !map_get(&own, subject->name) &&
        would_apply(group, subject->decl))
      list_add(&others, subject->name);
  DraftRule *rule = NEW(DraftRule);
  *rule = (DraftRule){.first = group->first,
                      .words = group->first->words,
                      .patterns = patterns_for(&group->subjects, &others)};
  if (group->position)
    rule->members = format("%zu", group->position);
  else if (group->first->members)
    rule->members = format("\"%s\"", join(&group->member_names, " "));
  return rule;
}

static void add_rules(List *rules, const Group *group, const List *subjects) {
  DraftRule *rule = new_rule(group, subjects);
  if (strlen(rule->patterns) <= MAX_PATTERN_BYTES || group->subjects.count == 1) {
    list_add(rules, rule);
    return;
  }
  Group half = *group;
  half.subjects.count /= 2;
  add_rules(rules, &half, subjects);
  half.subjects.items += half.subjects.count;
  half.subjects.count = group->subjects.count - half.subjects.count;
  add_rules(rules, &half, subjects);
}

List group_findings(const Draft *draft, bool are_doubtful) {
  List findings = {0}, rules = {0}, subjects = all_subjects(draft->module);
  foreach (Finding, finding, draft->findings)
    if (finding->reason.is_doubtful == are_doubtful && !finding->is_merged)
      list_add(&findings, finding);
  List reasons = partition(&findings, reason_key);
  foreach (List, with_reason, reasons) {
    List kinds = partition(with_reason, words_key);
    foreach (List, alike, kinds) {
      List groups = groups_of(alike);
      foreach (Group, group, groups) add_rules(&rules, group, &subjects);
    }
  }
  return merge_by_captures(&rules, draft->prefix);
}
