/* Reads printf's formats. It accepts only what C11 defines, and what cannot write to memory. */
#ifndef ALBEDO_BIND_CALL_FORMAT_H
#define ALBEDO_BIND_CALL_FORMAT_H

#include "reflect/registry/model.h"

enum { MAX_FORMAT_WIDTH = 4096 }; /* C's library may allocate or write that many bytes */

/* One `%...` that takes an argument. */
typedef struct conversion {
  const char *text; /* from the `%` */
  int length;
  char letter;
  bool takes_width, takes_precision; /* each is a `*`, and takes an int first */
  alb_type_ref type;                 /* of a number, before it is promoted */
  const char *problem;               /* why it is refused, or NULL */
} conversion;

/* Finds the next one from `*at`, and moves past it. Returns false at the end of the format. */
bool alb_next_conversion(const char **at, conversion *out);

#endif
