/* What the generated C shares with the file that `confirm_declarations` compiles. */
#ifndef GEN_CONDITIONS_H
#define GEN_CONDITIONS_H

#include "reflect/gen/model/model.h"

/* These guard the lines that only gcc and clang understand. */
#define IF_GNU "#if defined __GNUC__ || defined __clang__\n"
const char *only_for_gnu(const Text *lines);

/* The start of either file: the headers, and all that the conditions need. */
const char *emit_prologue(const Module *module, const char *includes);

const char *weak_pragmas(const External *external); /* to go before its declaration */

/* For Decl.condition, before `prune` changes any type. NULL if there is nothing to ask. */
const char *condition_of(const Module *module, const Decl *decl);

/* A line that fails with the declaration's name unless its condition holds; or "". */
const char *assertion_of(const Decl *decl);

/* A declaration of `variable` that compiles only if the tables can use `decl`; or "". */
const char *use_of(const Module *module, const Decl *decl, const char *variable);
const char *use_of_items(const Decl *macro, const char *variable);

#endif
