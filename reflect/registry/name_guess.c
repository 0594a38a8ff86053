#include "reflect/registry/name_guess.h"

#include "reflect/base/ascii.h"

enum { WORD_SIZE = 128 };

bool alb_is_listed(const char *word, size_t length, const char *list) {
  char small[WORD_SIZE];
  if (!length || length >= sizeof small) return false;
  for (size_t i = 0; i < length; i++) small[i] = alb_to_lower(word[i]);
  small[length] = '\0';
  for (const char *at = list; (at = strstr(at, small)); at++)
    if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
  return false;
}

size_t alb_word_length(const char *at) {
  size_t length = 1;
  if (alb_is_upper(*at) && !alb_is_lower(at[1]))
    while (alb_is_upper(at[length]) && !alb_is_lower(at[length + 1])) length++;
  else if (alb_is_upper(*at) || alb_is_lower(*at))
    while (alb_is_lower(at[length])) length++;
  return length;
}

const char *alb_word_among(const char *name, const char *list) {
  for (size_t length; *name; name += length) {
    length = alb_word_length(name);
    if (*name != '_' && alb_is_listed(name, length, list)) return name;
  }
  return NULL;
}

bool alb_sounds_like_many(const char *name) {
  return (alb_ends_with(name, "s") && !alb_ends_with(name, "ss")) ||
         alb_word_among(name, "array arr list buffer buf out");
}

static const char *next_word(const char *at) {
  at += alb_word_length(at);
  return at + strspn(at, "_0123456789");
}

/* `is_free` and `get_free_count` free nothing. */
static const char *release_verb(const char *name, const char *verbs) {
  const char *verb = alb_word_among(name, verbs);
  const char *question = verb ? alb_word_among(name, "is has can get should count num") : NULL;
  return question && next_word(question) == verb ? NULL : verb;
}

#define RELEASE_VERBS \
  "free destroy delete unload release dispose close deinit dealloc deallocate unref fini"

const char *alb_release_verb(const char *function) { return release_verb(function, RELEASE_VERBS); }

bool alb_read_release_name(const char *function, alb_release_name *out) {
  const char *verb = release_verb(function, RELEASE_VERBS " del cleanup");
  if (!verb) return false;
  const char *thing = next_word(verb);
  if (!*thing || alb_word_among(thing, "now ex v impl internal full deep recursive") == thing)
    thing = NULL;
  *out = (alb_release_name){thing, verb == function,
                            thing && (alb_sounds_like_many(thing) || alb_word_among(thing, "all"))};
  return true;
}

/* A type's `_t` does not count. */
static size_t last_word(const char *name, const char **word) {
  *word = name;
  for (const char *at = name; *at; at = next_word(at))
    if (alb_word_length(at) > 1) *word = at;
  return **word ? alb_word_length(*word) : 0;
}

bool alb_names_thing(const alb_release_name *function, const char *name) {
  const char *own, *given;
  size_t length = function->thing && name ? last_word(name, &own) : 0;
  return length && last_word(function->thing, &given) == length &&
         alb_same_letters(own, given, length);
}

bool alb_is_option_name(const char *parameter) {
  return parameter &&
         alb_word_among(parameter,
                        "flags flag mode options opts force deep recursive size line file");
}

static bool sounds_like_capacity(const alb_capacity_facts *field) {
  const char *name = field->name;
  if (alb_word_among(name, "capacity cap ncap room alloc nalloc allocated alloced allocd reserved "
                           "slots avail limit maxlen maxsize maxcount nmax"))
    return true;
  if (alb_is_listed(name, strlen(name), "size sz"))
    return alb_word_among(field->length_name, "used len length fill top");
  return alb_word_among(name, "max") &&
         (alb_word_length(name) == strlen(name) ||
          alb_word_among(name, "count len length size num n items elements entries") ||
          alb_names_thing(&(alb_release_name){.thing = field->list_name}, name));
}

int alb_capacity_score(const alb_capacity_facts *field) {
  if (!sounds_like_capacity(field)) return 0;
  size_t stem = strlen(field->list_name) - alb_ends_with(field->list_name, "s");
  if (stem > 2 && strncmp(field->name, field->list_name, stem) == 0) return 7;
  if (field->from_length == 1) return 6;
  if (field->from_list == 1) return 5;
  if (field->from_length == 2 || field->from_length == -1) return 4;
  if (field->from_list == -1) return 3;
  return alb_is_listed(field->name, strlen(field->name), "capacity cap");
}
