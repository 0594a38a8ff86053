/* Reads and writes paths such as ships[3].cargo["ore"]. They name places in messages, the targets
   of saved pointers, and what the inspector is asked for. */
#ifndef ALBEDO_REFLECT_OBJECT_PATH_H
#define ALBEDO_REFLECT_OBJECT_PATH_H

#include "reflect/base/text.h"

typedef enum alb_step_kind {
  ALB_STEP_ROOT,   /* is not written */
  ALB_STEP_FAR,    /* #3 */
  ALB_STEP_FIELD,  /* .name, with no dot at the start of a path */
  ALB_STEP_INDEX,  /* [3] */
  ALB_STEP_KEY,    /* ["text"] */
  ALB_STEP_LITERAL /* any other subscript, such as [-1.5], [true] or [2:5] */
} alb_step_kind;

/* The last step of a path. */
typedef struct alb_step {
  struct alb_step *parent, *kept; /* `kept` is a copy that outlasts the C stack, or NULL */
  const char *name;               /* of a field or the root's type; or a subscript's text */
  size_t index;                   /* or the length of a subscript's text */
  uint32_t line;                  /* in JSON; else 0 */
  alb_step_kind kind;
} alb_step;

enum {
  ALB_PATH_FROM_ONE = 1, /* indices count as scripts do */
  ALB_PATH_JSON = 2      /* keys are JSON strings, so control characters are escaped too */
};

/* Writes the step's parents, and then the step. */
void alb_write_path(alb_text *out, const alb_step *step, unsigned options);

typedef struct alb_path_reader {
  const char *start, *next, *end;
  bool continues; /* from another path, so a field at its start has a dot too */
} alb_path_reader;

/* Reads one step, or gives a phrase that says what was expected at `next`. A field's name and a
   subscript are left in the path, with their length in `index`. A key keeps its quotes and its
   escapes. Digits that are too many for an index are a literal. */
const char *alb_read_step(alb_path_reader *in, alb_step *step);

#endif
