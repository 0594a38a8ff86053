/* C's types as a script meets them, in lua-language-server's notation. */
#ifndef GEN_LUA_TYPES_H
#define GEN_LUA_TYPES_H

#include "reflect/gen/model/script.h"

/* A script may pass more kinds of value than it gets back. */
typedef enum Flow { FROM_C, TO_C } Flow;

typedef struct Property {
  const char *name, *doc, *type;
  bool is_writable;
} Property;

bool is_lua_name(const char *name);
const char *grouped_type(const char *type); /* in parentheses, if `[]` would need them */
const char *dotted(const char *name); /* "phys::Body" as "phys.Body", fit for a class of LuaLS */

/* How a script reaches the name from `module`: m.phys["Array<int>"]. That may be empty. */
const char *lua_path(const char *module, const char *name);

List bases_of(const Type *type); /* of Type */
const char *class_name(const Module *module, const Type *type);

/* A name that Lua accepts for one of these parameters or fields. */
const char *parameter_name(const List *siblings, const Decl *parameter);
const char *optional_mark(const Decl *parameter);

/* `decl` has the annotations, or is NULL. */
const char *script_type(const Module *module, Ref ref, const Decl *decl, Flow flow);
const char *field_type(const Module *module, const Decl *field); /* or a variable's */

/* lua_standard.c: the same for a type of C++'s standard library. */
const char *standard_script_type(const Module *module, const Type *type, Flow flow);

/* The type of an `out` or `inout` parameter's value, or else of the parameter. */
const char *parameter_type(const Module *module, const Decl *parameter, Flow flow);

/* Of a call from a script: "name: type" for each argument, and the type of each result. */
List typed_parameters(const Module *module, const Decl *function);
List result_types(const Module *module, const Decl *function);
const char *first_result(const Module *module, const Decl *function);
const char *function_type(const Module *module, const Decl *function);

/* The Properties that these functions of one type get and set. */
List properties_of(const Module *module, const List *functions);

#endif
