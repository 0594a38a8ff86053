/* Headers in, model out. Only this folder knows libclang. */
#ifndef GEN_PARSE_H
#define GEN_PARSE_H

#include "reflect/gen/model/model.h"
#include "reflect/gen/options.h"

/* Exits with clang's messages if a header does not compile. The rules add their words
   here, while the types that words may name can still be read. */
Module *parse_headers(const Options *options, const List *rules);

/* Gives the module's `numeric` words their values, and complains of each that has none. */
void evaluate_numbers(const Options *options, Module *module);

#endif
