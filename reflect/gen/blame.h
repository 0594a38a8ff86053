/* Reads a compiler's errors about a file that has one numbered line for each declaration. */
#ifndef GEN_BLAME_H
#define GEN_BLAME_H

#include "reflect/gen/support/text.h"

#define CHECK_FILE "albedo-check"

typedef struct Blame {
  const char *error; /* the first, or NULL */
  /* Some error is outside the numbered lines, in a template that they need. A compiler reports
     that only once, so more lines may need it. */
  bool is_indirect;
} Blame;

/* Gives a Blame for each of `count` lines, and then one for the whole file. */
Blame *blame_lines(const char *messages, size_t count);

#endif
