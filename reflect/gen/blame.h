/* Reads a compiler's errors about a file that has one numbered line for each declaration. */
#ifndef GEN_BLAME_H
#define GEN_BLAME_H

#include "reflect/gen/support/text.h"

#define CHECK_FILE "albedo-check"

typedef struct Blame {
  const char *error; /* the first, or NULL */
  /* The error is in a template that the line needs. A compiler reports that only once, so other
     lines may need it too. */
  bool is_indirect;
} Blame;

/* Gives a Blame for each of `count` lines. */
Blame *blame_lines(const char *messages, size_t count);

#endif
