/* What the words of an identifier suggest. */
#include <ctype.h>
#include <string.h>

#include "reflect/gen/suggest/language.h"

bool starts_word(const char *identifier, size_t index) {
  if (!index) return true;
  const unsigned char *at = (const unsigned char *)identifier + index;
  if (at[0] == '_' || at[-1] == '_' || !isdigit(at[0]) != !isdigit(at[-1])) return true;
  return isupper(at[0]) && (islower(at[-1]) || islower(at[1]));
}

Name read_name(const char *identifier) {
  Name name = {0};
  for (size_t start = 0, end; identifier[start]; start = end) {
    for (end = start + 1; identifier[end] && !starts_word(identifier, end);) end++;
    if (identifier[start] != '_')
      list_add(&name.words, lower_case(slice(identifier + start, end - start)));
  }
  name.joined = join(&name.words, "");
  return name;
}

bool name_has(const Name *name, const char *spaced_words) {
  foreach (const char, word, name->words)
    if (is_one_of(word, spaced_words)) return true;
  return false;
}

const char *last_word(const Name *name) {
  return name->words.count ? name->words.items[name->words.count - 1] : "";
}

size_t find_verb(const Name *name, const char *spaced_verbs) {
  enum { MAX_PREFIX = 3 };
  foreach (const char, word, name->words) {
    if (is_one_of(word, spaced_verbs)) return word_index + 1;
    if (ends_with(word, "thread") || is_one_of(word, "spread reopen realloc enclose disclose"))
      continue;
    for (size_t i = 1; i <= MAX_PREFIX && word[i]; i++)
      if (is_one_of(word + i, "open close free alloc dup read") &&
          is_one_of(word + i, spaced_verbs))
        return word_index + 1;
  }
  return 0;
}

bool is_plural(const Name *name) {
  foreach (const char, word, name->words) {
    if (is_one_of(word, "array arr list argv az ap")) return true;
    if (strlen(word) > 2 && ends_with(word, "s") && !ends_with(word, "ss") &&
        !ends_with(word, "us") && !ends_with(word, "is") &&
        !is_one_of(word, "pos res flags opts options params settings stats bytes bits secs has "
                         "alias bias canvas atlas callbacks"))
      return true;
  }
  return false;
}

bool is_compound(const Name *name) {
  return name_has(name, "pos position positions point points vertex vertices verts normal normals "
                        "plane planes vec vector vectors mat matrix matrices quat quaternion "
                        "rotation transform color colors colour rgb rgba xy xyz uv coords dir "
                        "direction velocity vel axis bounds box aabb rect viewport triangles "
                        "polygons pixels frames");
}

static const struct {
  const char *affix;
  Measure measure;
  bool leads, ends;
} affixes[] = {
    {"length", MEASURE_LENGTH, false, true},  {"len", MEASURE_LENGTH, false, true},
    {"bytes", MEASURE_SIZE, false, true},     {"byte", MEASURE_SIZE, false, true},
    {"size", MEASURE_SIZE, false, true},      {"sz", MEASURE_SIZE, true, true},
    {"cb", MEASURE_SIZE, true, false},        {"cch", MEASURE_LENGTH, true, false},
    {"count", MEASURE_COUNT, true, true},     {"cnt", MEASURE_COUNT, false, true},
    {"capacity", MEASURE_COUNT, false, true}, {"numberof", MEASURE_COUNT, true, false},
    {"num", MEASURE_COUNT, true, false},      {"max", MEASURE_COUNT, true, false},
    {"n", MEASURE_COUNT, true, false},
};

/* These stems fit any array. */
static const char *specific_stem(const char *stem) {
  return is_one_of(stem, "n p pn pi pout out max num buf buff buffer data str string value values "
                         "item items element elements elem elems memb entries array")
             ? ""
             : stem;
}

CountName read_count_name(const Name *name) {
  const char *joined = name->joined;
  if (is_one_of(joined, "n max")) return (CountName){MEASURE_VAGUE, ""};
  for (size_t i = 0; i < COUNT_OF(affixes); i++) {
    size_t length = strlen(affixes[i].affix);
    if (affixes[i].ends && ends_with(joined, affixes[i].affix))
      return (CountName){affixes[i].measure, specific_stem(slice(joined, strlen(joined) - length))};
    if (affixes[i].leads && starts_with(joined, affixes[i].affix))
      return (CountName){affixes[i].measure, specific_stem(joined + length)};
  }
  return (CountName){MEASURE_NONE, ""};
}

/* The stem's last two letters may differ, since `index` counts `indices`. */
static bool starts_alike(const char *word, const char *stem) {
  size_t length = strlen(stem) > 5 ? strlen(stem) - 2 : 3;
  return equal(word, stem) || (strlen(stem) >= 3 && strncmp(word, stem, length) == 0);
}

bool ends_with_stem(const Name *name, const char *stem) {
  size_t count = name->words.count;
  while (count > 1 && is_one_of(name->words.items[count - 1], "buf buffer data array list ptr out"))
    count--;
  return count && (starts_alike(name->words.items[count - 1], stem) ||
                   (starts_alike(name->joined, stem) && strlen(name->joined) <= strlen(stem) + 3));
}

bool has_stem(const Name *name, const char *stem) {
  if (!*stem) return false;
  foreach (const char, word, name->words)
    if (starts_alike(word, stem)) return true;
  return starts_alike(name->joined, stem);
}
