#ifndef GEN_CONFIRM_H
#define GEN_CONFIRM_H

#include "reflect/gen/model/model.h"
#include "reflect/gen/options.h"

/* Gives each declaration its condition, and asks the user's compiler about it. A number takes the
   compiler's type; any other difference is a problem. It goes before `prune`. */
void confirm_declarations(const Options *options, Module *module);

#define USE_PREFIX "alb_use_"

/* The declarations that may still be bound. */
List open_declarations(const Module *module);

/* Code that uses each declaration in a variable, whose name is USE_PREFIX and its place from 1. */
const char *check_file(const Options *options, const Module *module, const List *decls);

#endif
