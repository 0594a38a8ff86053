/* The English in names and comments. */
#ifndef GEN_LANGUAGE_H
#define GEN_LANGUAGE_H

#include "reflect/gen/support/text.h"

/* ---- names.c ---- */

typedef struct Name {
  List words;         /* in lower case: `SDL_GetRGB2` has sdl, get, rgb and 2 */
  const char *joined; /* the same with nothing between them */
} Name;

Name read_name(const char *identifier);
bool starts_word(const char *identifier, size_t index);

bool name_has(const Name *name, const char *spaced_words);
const char *last_word(const Name *name); /* "" if it has none */

/* The position from 1 of the first of these verbs in the name, or 0. The short verbs of C's own
   library also count at the end of a word, as in `gzopen` and `strdup`. */
size_t find_verb(const Name *name, const char *spaced_verbs);

bool is_plural(const Name *name);

/* Whether it names something that takes several numbers, such as a position. */
bool is_compound(const Name *name);

typedef enum Measure {
  MEASURE_NONE,
  MEASURE_VAGUE,  /* n */
  MEASURE_SIZE,   /* most often in bytes */
  MEASURE_LENGTH, /* in bytes or in elements */
  MEASURE_COUNT
} Measure;

typedef struct CountName {
  Measure measure;
  const char *stem; /* what it counts, or "" if the name does not say */
} CountName;

CountName read_count_name(const Name *name);
bool has_stem(const Name *name, const char *stem);

/* `bone_count` counts `bones` and `bone_array`, but perhaps not `bone_weights`. */
bool ends_with_stem(const Name *name, const char *stem);

/* ---- comments.c ---- */

typedef struct Sentence {
  const char *text;
  const char *plain; /* its words in lower case, each between spaces */
} Sentence;

/* A comment, taken apart at the tags of Doxygen and gtk-doc. */
typedef struct Comment {
  List body, result; /* of Sentence */
  Map parameters;    /* by name: the text after it. Doxygen's `[out]` leads that text. */
  const char *result_text;
} Comment;

Comment read_comment(const char *text);
List sentences_of(const char *text);

/* Phrases are in lower case, with | between them. In one, `~` stands for up to two words, and
   `...` for any number. */
bool says(const Sentence *sentence, const char *phrases);
const Sentence *find_saying(const List *sentences, const char *phrases); /* or NULL */
const char *lower_case(const char *text);

#endif
