/* Merges rules that differ only in a part of a name which their words repeat, by using $1:
   functions("{ship,gun}_new", "owned($1_free)"). */
#include <string.h>

#include "reflect/gen/suggest/draft.h"

typedef struct Merged {
  DraftRule *rule;
  const char *before, *after; /* the name around the choices */
  const char *words;
  List choices;
  size_t bytes;
} Merged;

static bool is_word_edge(const char *name, size_t index) {
  return !name[index] || starts_word(name, index);
}

/* The longest run of the name's words that is in `other` too, leaving out the library's prefix. */
static const char *shared_part(const char *name, const char *other, const char *prefix) {
  const char *best = "";
  for (size_t start = strlen(prefix); start < strlen(name); start++)
    for (size_t end = start + 1; starts_word(name, start) && name[start] != '_' && name[end - 1];
         end++) {
      if (!is_word_edge(name, end) || name[end - 1] == '_' || end - start <= strlen(best)) continue;
      const char *part = slice(name + start, end - start), *found = strstr(other, part);
      if (!found) break;
      best = part;
    }
  return best;
}

static void finish(const Merged *merged) {
  if (merged->choices.count < 2) return;
  merged->rule->patterns =
      format("%s{%s}%s", merged->before, join(&merged->choices, ","), merged->after);
  merged->rule->words = merged->words;
}

List merge_by_captures(const List *rules, const char *prefix) {
  Map by_key = {0};
  List kept = {0}, all = {0};
  foreach (DraftRule, rule, *rules) {
    const char *name = rule->patterns, *release = strstr(rule->words, "owned(");
    if (release) release += strlen("owned(");
    const char *part = release && is_identifier(name) ? shared_part(name, release, prefix) : "";
    if (!*part) {
      list_add(&kept, rule);
      continue;
    }
    const char *in_name = strstr(name, part), *in_words = strstr(release, part);
    Merged own = {.rule = rule, .before = slice(name, (size_t)(in_name - name))};
    own.after = in_name + strlen(part);
    own.words =
        format("%.*s$1%s", (int)(in_words - rule->words), rule->words, in_words + strlen(part));
    const char *key = format("%s*%s %s %s %s", own.before, own.after, own.words,
                             rule->members ? rule->members : "", rule->first->reason.text);
    Merged *merged = map_get(&by_key, key);
    if (!merged || merged->bytes > MAX_PATTERN_BYTES) {
      map_set(&by_key, key, merged = memcpy(NEW(Merged), &own, sizeof own));
      list_add(&all, merged);
      list_add(&kept, rule);
    }
    list_add(&merged->choices, part);
    merged->bytes += strlen(part) + 1;
  }
  foreach (Merged, merged, all) finish(merged);
  return kept;
}
