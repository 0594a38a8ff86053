/* The second half of `albedo build`: from the generated C to a module that Lua can load. */
#ifndef GEN_BUILD_H
#define GEN_BUILD_H

#include "reflect/gen/model/model.h"
#include "reflect/gen/options.h"

void build_module(const Options *options, Module *module);

/* For --allow-undefined: marks as weak each symbol that none of the flags' libraries defines. */
void weaken_undefined(const Options *options, Module *module);

#endif
