/* Shortens a list of names with * and {a,b}. */
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/suggest/draft.h"

enum { MIN_FOR_STAR = 4, NAMES_FOR_EXCEPTION = 6, MIN_SAVING = 6, MAX_NAME = 120 };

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

static int by_count(const void *left, const void *right) {
  const Family *a = *(Family *const *)left, *b = *(Family *const *)right;
  if (a->names.count != b->names.count) return a->names.count > b->names.count ? -1 : 1;
  return by_saving(left, right);
}

static void sort(List *families, int (*compare)(const void *, const void *)) {
  if (families->count) qsort((void *)families->items, families->count, sizeof(void *), compare);
}

static bool is_in(const Family *family, const char *name) {
  return strlen(name) >= strlen(family->start) + strlen(family->end) &&
         starts_with(name, family->start) && ends_with(name, family->end);
}

/* Adds the others that a star would match, unless they are more than `limit`. */
static bool find_exceptions(const Family *family, const List *others, size_t limit, List *found) {
  foreach (const char, name, *others) {
    if (is_in(family, name)) list_add(found, name);
    if (found->count > limit) return false;
  }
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

static void add_stars(List *families, const List *others, List *patterns, Map *covered) {
  Map excluded = {0};
  List exclusions = {0};
  sort(families, by_count);
  foreach (Family, family, *families) {
    if (family->names.count < MIN_FOR_STAR) break;
    size_t left = middles_left(family, covered).count;
    List exceptions = {0};
    if (left < MIN_FOR_STAR ||
        !find_exceptions(family, others, left / NAMES_FOR_EXCEPTION, &exceptions))
      continue;
    list_add(patterns, format("%s*%s", family->start, family->end));
    foreach (const char, name, exceptions)
      if (map_add(&excluded, name)) list_add(&exclusions, format("!%s", name));
    cover(family, covered);
  }
  list_extend(patterns, &exclusions);
}

static void add_choices(List *families, List *patterns, Map *covered) {
  sort(families, by_saving);
  foreach (Family, family, *families) {
    if (saving(family) < MIN_SAVING) break;
    List middles = middles_left(family, covered);
    if (middles.count < 2) continue;
    list_add(patterns, format("%s{%s}%s", family->start, join(&middles, ","), family->end));
    cover(family, covered);
  }
}

const char *patterns_for(const List *names, const List *others) {
  Map by_key = {0}, covered = {0};
  List families = {0}, patterns = {0};
  foreach (const char, name, *names) add_to_families(&by_key, &families, name);
  /* A callback that is written inside a function has a dot, and is not among the others. */
  if (!strchr(join(names, ""), '.')) add_stars(&families, others, &patterns, &covered);
  add_choices(&families, &patterns, &covered);
  foreach (const char, name, *names)
    if (map_add(&covered, name)) list_add(&patterns, name);
  return join(&patterns, " ");
}
