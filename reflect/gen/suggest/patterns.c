/* Shortens a list of names with * and {a,b}. */
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/suggest/draft.h"

enum { MIN_FOR_STAR = 4, MAX_NAME = 120 };

/* The names that share a start and an end, both of whole words. */
typedef struct Family {
  const char *start, *end;
  List names;
  size_t order;
} Family;

static void add_to_families(Map *by_key, List *families, const char *name) {
  size_t length = strlen(name);
  for (size_t start = 1; start <= length && length <= MAX_NAME; start++)
    for (size_t end = start; end <= length && (start == length || starts_word(name, start));
         end++) {
      if (end < length && !starts_word(name, end)) continue;
      const char *key = format("%.*s*%s", (int)start, name, name + end);
      Family *family = map_get(by_key, key);
      if (!family) {
        map_set(by_key, key, family = NEW(Family));
        *family = (Family){slice(name, start), name + end, {0}, families->count};
        list_add(families, family);
      }
      list_add(&family->names, name);
    }
}

/* The letters that braces would save. */
static size_t saving(const Family *family) {
  return (family->names.count - 1) * (strlen(family->start) + strlen(family->end));
}

static int by_saving(const void *left, const void *right) {
  const Family *a = *(Family *const *)left, *b = *(Family *const *)right;
  if (saving(a) != saving(b)) return saving(a) > saving(b) ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

static bool is_in(const Family *family, const char *name) {
  return strlen(name) >= strlen(family->start) + strlen(family->end) &&
         starts_with(name, family->start) && ends_with(name, family->end);
}

static bool matches_no_other(const Family *family, const Map *wanted, const List *all) {
  foreach (const char, name, *all)
    if (is_in(family, name) && !map_get(wanted, name)) return false;
  return true;
}

static List middles_left(const Family *family, const Map *covered) {
  List middles = {0};
  size_t start = strlen(family->start), end = strlen(family->end);
  foreach (const char, name, family->names)
    if (!map_get(covered, name))
      list_add(&middles, slice(name + start, strlen(name) - start - end));
  return middles;
}

static void cover(const Family *family, Map *covered) {
  foreach (const char, name, family->names) map_add(covered, name);
}

const char *patterns_for(const List *names, const List *all) {
  enum { MIN_SAVING = 6 };
  Map by_key = {0}, wanted = {0}, covered = {0};
  List families = {0}, patterns = {0};
  foreach (const char, name, *names)
    if (map_add(&wanted, name)) add_to_families(&by_key, &families, name);
  if (families.count) qsort((void *)families.items, families.count, sizeof(void *), by_saving);
  foreach (Family, family, families) {
    if (family->names.count < MIN_FOR_STAR || middles_left(family, &covered).count < MIN_FOR_STAR ||
        !matches_no_other(family, &wanted, all))
      continue;
    list_add(&patterns, format("%s*%s", family->start, family->end));
    cover(family, &covered);
  }
  foreach (Family, family, families) {
    if (saving(family) < MIN_SAVING) break;
    List middles = middles_left(family, &covered);
    if (middles.count < 2) continue;
    list_add(&patterns, format("%s{%s}%s", family->start, join(&middles, ","), family->end));
    cover(family, &covered);
  }
  foreach (const char, name, *names)
    if (map_add(&covered, name)) list_add(&patterns, name);
  return join(&patterns, " ");
}
