/* How functions and fields look from a script. */
#ifndef GEN_SCRIPT_H
#define GEN_SCRIPT_H

#include "reflect/gen/model/words.h"

/* The Decls that a script passes: not `out`, `userdata`, or a count that is filled in. */
List script_parameters(const Type *signature);

/* The parameters whose values follow the result. */
List script_outputs(const Type *signature);

/* The same two for a Lua function that C calls. `holder` is what it is passed as, or NULL. */
List callback_parameters(const Type *signature, const Decl *holder);
List callback_outputs(const Type *signature);

/* A struct's fields, with those of its base in place of the base. */
List visible_fields(const Type *record);

/* Whether not even a constructor can set this field or global. */
bool is_read_only(const Decl *field);

/* By type id: the functions that may be its methods, properties or operators. */
List *functions_by_type(const Module *module);

/* By type id: its constructors and static functions. */
List *statics_by_type(const Module *module);

/* The type whose method it may be, or NULL; and its name as one, or NULL. */
Type *receiver_of(const Decl *function);
const char *method_name(const Decl *function);

/* Its symbol as Lua's operator, or "[]" or "()"; or NULL. */
const char *operator_symbol(const Decl *function);

/* The rest of the function's name after that of the type, or NULL. */
const char *name_after_type(const Decl *function, const Type *type);

#endif
