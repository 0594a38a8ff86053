/* What the headers say of a declaration besides its type: comments, attributes, macros such as
   SAL's, and inline bodies. `--suggest` drafts rules from it. */
#ifndef GEN_EVIDENCE_H
#define GEN_EVIDENCE_H

#include "reflect/gen/model/model.h"
#include "reflect/gen/options.h"

/* An attribute, a nullability keyword, or a macro as it is written before it expands. */
typedef struct Mark {
  const char *name; /* in lower case, without underscores at its ends */
  const char *text; /* as written, with its arguments */
  List arguments;
} Mark;

/* What an inline function does with a pointer to numbers. */
typedef struct BodyUse {
  size_t count;        /* the elements that it reaches; 0 if that is not a known constant */
  bool is_only_filled; /* it writes all of them, and reads none */
} BodyUse;

typedef struct Evidence {
  const char *comment; /* without its markers, or NULL */
  bool shares_comment; /* the comment speaks of other functions too */
  List marks;
  List parameters; /* of Evidence */
  BodyUse use;
} Evidence;

/* Parses the headers again, and gives Evidence for their functions and fields. */
Map read_evidence(const Options *options);

/* It is empty, and not NULL, for a declaration of which nothing is known. */
const Evidence *evidence_for(const Map *evidence, const Decl *decl);

#endif
