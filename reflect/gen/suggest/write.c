/* Writes the drafted rules as a rules file, each under its evidence. */
#include <string.h>

#include "reflect/gen/suggest/draft.h"

enum { WIDTH = 100, MAX_QUOTE = 140 };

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

/* A header's text must stay inside its Lua comment. */
static const char *shortened(const char *quote) {
  char *line = slice(quote, strlen(quote));
  for (char *at = line; *at; at++)
    if ((unsigned char)*at < ' ') *at = ' ';
  if (strlen(line) <= MAX_QUOTE) return as_utf8(line);
  size_t length = MAX_QUOTE;
  while (length && line[length] != ' ') length--;
  return as_utf8(format("%.*s ...", (int)length, line));
}

/* Only a long string may span lines, so the pattern alone is wrapped. */
static void add_rule(Text *text, const DraftRule *rule) {
  const Finding *first = rule->first;
  const char *off = first->reason.is_doubtful ? "--" : "", *indent = format("%s  ", off);
  const char *start = format("%s%s(\"%s\",", off, first->verb, rule->patterns);
  const char *rest = rule->members ? format("%s, \"%s\")", rule->members, rule->words)
                                   : format("\"%s\")", rule->words);
  if (strlen(start) + strlen(rest) < WIDTH) {
    text_add(text, "%s %s\n", start, rest);
    return;
  }
  if (strlen(start) <= WIDTH)
    text_add(text, "%s\n", start);
  else
    add_wrapped(text, format("%s%s([[", off, first->verb), indent, format("%s]],", rule->patterns));
  text_add(text, "%s%s\n", indent, rest);
}

static void add_rules(Text *text, const List *rules) {
  Reason last = {"", "", false};
  foreach (DraftRule, rule, *rules) {
    Reason reason = rule->first->reason;
    bool is_new = !equal(reason.text, last.text);
    if (is_new) text_add(text, "\n-- %s\n", reason.text);
    if (reason.quote && (is_new || !last.quote || !equal(reason.quote, last.quote)))
      add_wrapped(text, "-- > ", "-- >   ",
                  format("%s: %s", rule->first->subject, shortened(reason.quote)));
    add_rule(text, rule);
    last = reason;
  }
}

const char *rules_text(const Module *module, const List *rules, const List *doubtful_rules) {
  Text text = {0};
  text_add(
      &text,
      "-- Rules for the module %s, drafted by albedo's --suggest. Read them before you use them.\n"
      "-- Each stands under its evidence. A line with > quotes the header for one of its names.\n",
      module->name);
  add_rules(&text, rules);
  if (doubtful_rules->count)
    text_add(
        &text,
        "\n-- ---- Doubtful rules: check each in the library's manual, then uncomment it. ----\n");
  add_rules(&text, doubtful_rules);
  return text_string(&text);
}
