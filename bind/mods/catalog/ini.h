/* Reads the lines of mod.conf and of stored settings: `[section]` and `key = value`. */
#ifndef ALBEDO_BIND_MODS_CATALOG_INI_H
#define ALBEDO_BIND_MODS_CATALOG_INI_H

#include <string.h>

#include "reflect/base/text.h"

typedef struct slice {
  const char *start, *end;
} slice;

static inline int length_of(slice s) { return (int)(s.end - s.start); }
static inline slice slice_of(const char *text) { return (slice){text, text + strlen(text)}; }

static inline bool slice_starts(slice s, const char *text) {
  return (size_t)length_of(s) >= strlen(text) && memcmp(s.start, text, strlen(text)) == 0;
}

slice alb_trim(slice s);
slice alb_unquote(slice s);

/* Takes from `rest` what comes before the first of `marks`, and that mark. */
slice alb_split(slice *rest, const char *marks);

/* Whether it spells the word, in any letter case. */
bool alb_is_word(slice s, const char *word);

/* Both give false if it does not fit. The second takes off quotes, in which a quote is doubled. */
bool alb_copy_slice(char *out, size_t size, slice s);
bool alb_copy_unquoted(char *out, size_t size, slice s);

/* Writes text so that alb_copy_unquoted gives it back. */
void alb_put_quoted(alb_text *out, const char *text);

/* Fails with "PROBLEM, got 'FOUND'", and gives false. */
bool alb_refuse_slice(alb_error *error, const char *problem, slice found);

typedef struct ini_line {
  bool is_section; /* `key` is then what the brackets hold */
  slice key;
  slice value;  /* up to any comment mark */
  slice quoted; /* the same, but a comment mark between quotes is text */
} ini_line;

/* Calls `take` for each line that is no comment, until it fails. `number` counts the lines. */
bool alb_read_ini(slice text, bool (*take)(void *context, const ini_line *line), void *context,
                  int *number, alb_error *error);

#endif
