/* How a function looks from a script. */
#ifndef GEN_SCRIPT_H
#define GEN_SCRIPT_H

#include "reflect/gen/model/words.h"

/* The Decls that a script passes: not `out`, `userdata`, or a count that is filled in. */
List script_parameters(const Type *signature);

/* The parameters whose values follow the result. `decl` has the result's annotations. */
List script_outputs(const Type *signature, const Decl *decl);

/* The type whose method it may be, or NULL; and its name as one, or NULL. */
Type *receiver_of(const Decl *function);
const char *method_name(const Decl *function);

#endif
