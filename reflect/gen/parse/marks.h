/* The parts of `read_evidence`. */
#ifndef GEN_MARKS_H
#define GEN_MARKS_H

#include "reflect/gen/parse/evidence.h"
#include "reflect/gen/parse/parser.h"

/* ---- marks.c ---- */

/* The end of the comment, literal, identifier or single character at `at`. */
const char *token_end(const char *at);

/* The first of `stops` that is outside parentheses, comments and literals, or the text's end. */
const char *find_unnested(const char *at, const char *stops);

/* A comment's text without its markers. */
const char *comment_text(const char *start, const char *end);

/* Adds the attributes in the text, and each name that is among `macros`. */
void read_marks(Evidence *evidence, const char *text, const Map *macros);

/* The same for the text of a function's declaration, whose parameters get their own marks. */
void read_function_marks(Evidence *function, const char *name, const char *text, const Map *macros);

/* ---- bodies.c ---- */

BodyUse use_in_body(Unit *unit, CXCursor definition, unsigned parameter);

#endif
