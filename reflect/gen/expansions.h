/* Most macros are left to the user's compiler. The parser itself expands two kinds: second names
   and brace initializers. */
#ifndef GEN_EXPANSIONS_H
#define GEN_EXPANSIONS_H

#include "reflect/gen/model/model.h"
#include "reflect/gen/options.h"

/* Gives a second name the compiler's meaning, and a problem to each macro that still differs. */
void confirm_expansions(const Options *options, Module *module);

#endif
