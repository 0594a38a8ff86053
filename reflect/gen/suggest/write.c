/* Gathers the findings into rules, and writes those as a rules file. */
#include <string.h>

#include "reflect/gen/suggest/draft.h"

/* A rule's pattern is at most 16 KiB, which this many subjects stay under. */
enum { WIDTH = 100, MAX_QUOTE = 150, MAX_SUBJECTS = 100 };

/* Findings with the same words and reason, which one selector picks out. */
typedef struct Group {
  const Finding *first;
  List subjects;
  size_t position;    /* of the member in all subjects, or 0 if that differs */
  bool is_by_name;    /* all members have names */
  List member_names;  /* in order */
  Map chosen, others; /* the names of the subjects' members that do and do not get the words */
} Group;

typedef struct Writer {
  Text text;
  List all_names; /* that a pattern could match */
} Writer;

static const char *member_name(const Finding *finding, size_t position) {
  const char *name = ((const Decl *)finding->members->items[position - 1])->c_name;
  return equal(name, format("arg%zu", position)) ? "" : name;
}

static bool has_position(const List *findings, size_t position) {
  foreach (Finding, finding, *findings)
    if (finding->position == position) return true;
  return false;
}

/* `findings` are those of one subject. */
static bool can_join(const Group *group, const List *findings, bool is_by_name) {
  const Finding *first = findings->items[0];
  if (group->subjects.count == MAX_SUBJECTS || group->is_by_name != is_by_name) return false;
  if (!is_by_name) return group->position == first->position;
  for (size_t i = 1; i <= first->members->count; i++)
    if (map_get(has_position(findings, i) ? &group->others : &group->chosen, member_name(first, i)))
      return false;
  return true;
}

static void join_group(List *groups, const List *findings, bool is_by_name) {
  const Finding *first = findings->items[0];
  Group *group = NULL;
  foreach (Group, candidate, *groups)
    if (!group && can_join(candidate, findings, is_by_name)) group = candidate;
  if (!group) {
    list_add(groups, group = NEW(Group));
    *group = (Group){.first = first, .position = first->position, .is_by_name = is_by_name};
  }
  list_add(&group->subjects, first->subject);
  if (findings->count > 1 || group->position != first->position) group->position = 0;
  for (size_t i = 1; is_by_name && i <= first->members->count; i++) {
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

/* A nameless parameter is chosen by its position, so it stands alone. */
static const char *subject_key(const Finding *finding) {
  bool is_nameless = finding->members && !*member_name(finding, finding->position);
  return format("%s %zu", finding->subject, is_nameless ? finding->position : 0);
}

static bool share_position(const List *findings) {
  const Finding *first = findings->items[0];
  foreach (Finding, finding, *findings)
    if (finding->position != first->position) return false;
  return !equal(first->verb, "fields");
}

static List groups_of(const List *findings) {
  List groups = {0}, subjects = partition(findings, subject_key);
  bool is_positional = share_position(findings);
  foreach (List, own, subjects) {
    const Finding *first = own->items[0];
    join_group(&groups, own,
               !is_positional && first->members && *member_name(first, first->position));
  }
  return groups;
}

/* Breaks after a space or a comma. Each line after the first starts with `continuation`. */
static void add_wrapped(Text *text, const char *lead, const char *continuation, const char *line) {
  for (const char *prefix = lead; *line; prefix = continuation) {
    size_t room = WIDTH - strlen(prefix), length = strlen(line);
    if (length > room) {
      for (length = room; length && !strchr(" ,", line[length - 1]);) length--;
      if (!length) length = strcspn(line, " ,") + (strpbrk(line, " ,") != NULL);
    }
    text_add(text, "%s%s\n", prefix, trimmed(line, length));
    line += length;
  }
}

static const char *shortened(const char *quote) {
  char *line = slice(quote, strlen(quote));
  for (char *at = line; *at; at++)
    if ((unsigned char)*at < ' ') *at = ' ';
  if (strlen(line) <= MAX_QUOTE) return as_utf8(line);
  size_t length = MAX_QUOTE;
  while (length && line[length] != ' ') length--;
  return as_utf8(format("%.*s ...", (int)length, line));
}

/* A name tells the reader more than a position does, unless there are many. */
static const char *selector_of(const Group *group) {
  const Finding *first = group->first;
  if (!first->members) return "";
  if (group->is_by_name && (!group->position || equal(first->verb, "fields")))
    return format(" \"%s\",", join(&group->member_names, " "));
  const char *name = member_name(first, first->position);
  return group->subjects.count == 1 && *name ? format(" \"%s\",", name)
                                             : format(" %zu,", first->position);
}

/* Only a long string may span lines, so the pattern alone is wrapped. */
static void add_rule(Writer *writer, const Group *group) {
  const Finding *first = group->first;
  const char *off = first->reason.is_doubtful ? "--" : "", *indent = format("%s  ", off);
  const char *patterns = patterns_for(&group->subjects, &writer->all_names);
  const char *rest = format("%s \"%s\")", selector_of(group), first->words);
  if (first->reason.quote)
    add_wrapped(&writer->text, "--   ", "--     ",
                format("%s: %s", first->subject, shortened(first->reason.quote)));
  const char *start = format("%s%s(\"%s\",", off, first->verb, patterns);
  if (strlen(start) + strlen(rest) <= WIDTH) {
    text_add(&writer->text, "%s%s\n", start, rest);
    return;
  }
  if (strlen(start) <= WIDTH)
    text_add(&writer->text, "%s\n", start);
  else
    add_wrapped(&writer->text, format("%s%s([[", off, first->verb), indent,
                format("%s]],", patterns));
  text_add(&writer->text, "%s%s\n", indent, rest + 1);
}

static size_t add_rules(Writer *writer, const Draft *draft, bool are_doubtful) {
  List findings = {0};
  foreach (Finding, finding, draft->findings)
    if (finding->reason.is_doubtful == are_doubtful) list_add(&findings, finding);
  if (are_doubtful && findings.count)
    text_add(&writer->text, "\n-- ---- Doubtful rules. Check each in the library's manual before "
                            "you uncomment it. ----\n");
  size_t count = 0;
  List reasons = partition(&findings, reason_key);
  foreach (List, with_reason, reasons) {
    text_add(&writer->text, "\n-- %s\n", reason_key(with_reason->items[0]));
    List kinds = partition(with_reason, words_key);
    foreach (List, alike, kinds) {
      List groups = groups_of(alike);
      foreach (Group, group, groups) add_rule(writer, group);
      count += groups.count;
    }
  }
  return count;
}

/* Rules also see what is skipped, and types under their tags. */
static List all_names(const Module *module) {
  List names = {0};
  foreach (Decl, function, module->functions) list_add(&names, function->c_name);
  foreach (Decl, variable, module->variables)
    if (variable->role == ROLE_GLOBAL) list_add(&names, variable->c_name);
  foreach (Omission, omission, module->omissions) list_add(&names, omission->decl->c_name);
  foreach (Type, type, module->types) {
    list_add(&names, type->decl.c_name);
    if (type->tag) list_add(&names, strchr(type->tag, ' ') + 1);
  }
  return names;
}

Written write_rules(const Draft *draft) {
  Writer writer = {.all_names = all_names(draft->module)};
  text_add(&writer.text,
           "-- Rules for the module %s, drafted by albedo --suggest. Read them, and use them with\n"
           "-- --rules. Each stands under its evidence; a quotation is from the first name that it "
           "matches.\n",
           draft->module->name);
  Written written = {.sure = add_rules(&writer, draft, false)};
  written.doubtful = add_rules(&writer, draft, true);
  written.text = text_string(&writer.text);
  return written;
}
