/* The parts of NAME_reflect.cpp that NAME_reflect.c does not have. */
#ifndef GEN_EMIT_CXX_H
#define GEN_EMIT_CXX_H

#include "reflect/gen/emit/tables.h"
#include "reflect/gen/model/cxx.h"

/* ---- thunks.c ---- */

/* The definition of a thunk that calls this function. It must not be variadic. */
const char *call_thunk(const Decl *function, const char *name);

/* The statement of a thunk that calls `alb_callee`, which has this signature. */
const char *pointer_call(const Type *signature);

const char *exact_address(const Decl *function); /* of just this overload */

/* For alb_function_desc. The first adds the function's thunk to the tables. */
const char *callable_address(Tables *tables, const Decl *function);
void add_callable_flags(List *flags, const Decl *function);

/* ---- classes.c ---- */

const char *operation_thunk(const Decl *operation);
const char *base_cast(const Decl *base);

/* Adds the alb_cxx_desc and all that it points to, and gives its name. */
const char *add_classes(Tables *tables, const Module *module);

/* ---- conditions.c: as emit/conditions.h, for C++ ---- */

const char *cxx_prologue(const Module *module, const char *includes);
const char *cxx_condition_of(const Decl *decl);
const char *cxx_use_of(const Decl *decl, const char *variable);

#endif
