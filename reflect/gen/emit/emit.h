/* The emitters. Each turns the finished model into the text of one file. */
#ifndef GEN_EMIT_H
#define GEN_EMIT_H

#include "reflect/gen/model/words.h"

/* `includes` are the lines that include the user's headers. */
const char *emit_source(const Module *module, const char *includes);
const char *emit_header(const Module *module);
const char *emit_stubs(const Module *module);
const char *emit_markdown(const Module *module);
const char *emit_report(const Module *module);

const char *doubt_flag(const Decl *function); /* what the report says, as a flag; or NULL */

#endif
