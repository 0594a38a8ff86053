#ifndef GEN_CONFIRM_H
#define GEN_CONFIRM_H

#include "reflect/gen/model/model.h"
#include "reflect/gen/options.h"

/* Gives each declaration its condition, and asks the user's compiler about it. A number takes the
   compiler's type; any other difference is a problem. It goes before `prune`. */
void confirm_declarations(const Options *options, Module *module);

#endif
