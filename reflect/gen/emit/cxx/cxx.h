/* The parts of NAME_reflect.cpp that NAME_reflect.c does not have. */
#ifndef GEN_EMIT_CXX_H
#define GEN_EMIT_CXX_H

#include "reflect/gen/emit/tables.h"
#include "reflect/gen/model/cxx.h"

/* ---- branches.c ---- */

/* What calls a function: its `address` and its `branch` in alb_packed_function_desc. */
typedef struct Branch {
  const char *address;
  unsigned number;
} Branch;

/* Adds the statement that calls a function, in `thunk` or else in a thunk of its own. */
Branch add_branch(Tables *tables, SharedThunk *thunk, const Decl *function, const char *statement);
void end_thunk(Tables *tables, SharedThunk *thunk); /* adds its definition to the code */

/* ---- thunks.c ---- */

/* The statement that calls a function, and the definition of a thunk that has just that. The
   function must not be variadic. With `subclass`, a constructor makes an object of that class. */
const char *call_statement(const Decl *function, const char *subclass);
const char *call_thunk(const Decl *function, const char *subclass, const char *name);

/* The statement of a thunk that calls `alb_callee`, which has this signature. */
const char *pointer_call(const Type *signature);

const char *exact_address(const Decl *function); /* of just this overload */

/* For the function's entry. The first adds its call to the tables. */
Branch callable_branch(Tables *tables, const Decl *function);
void add_callable_flags(List *flags, const Decl *function);

/* ---- classes.c ---- */

const char *operation_thunk(const Decl *operation);
const char *base_cast(const Decl *base);

/* Adds the alb_cxx_desc and all that it points to, and gives its name. */
const char *add_classes(Tables *tables, const Module *module);

/* ---- packed.c ---- */

typedef struct FunctionEntry {
  const char *name;
  Branch branch;
  const char *flags;
  const Type *signature;
  const Decl *annotated; /* the function whose own words it has, or NULL */
  const char *doc;       /* or NULL */
} FunctionEntry;

const char *packed_function(Tables *tables, const FunctionEntry *entry); /* its line */
const char *packed_type_ref(Tables *tables, const char *kind, const char *flags, const char *target,
                            const List *params);

/* The definition that the refs of packed types need. */
const char *first_packed_type(const Tables *tables);

/* Adds the alb_packed_desc with these lines of functions, and gives the descriptor's member. */
const char *add_packed(Text *file, const Tables *tables, const Text *functions, bool is_const);

/* ---- standard.c ---- */

const char *standard_code(const Type *type); /* the address of its alb_std_code */
const char *standard_members(Tables *tables, const Type *type); /* of its alb_class_desc */

/* A script's object of a counted class has one count. These add it to the expression `made`, and
   name the function that ends an object which `giver` gave. */
const char *with_count(const Type *class, const char *made);
const char *release_of(const Type *class, const Decl *giver);

/* ---- weak.c ---- */

const char *weak_symbols(const Module *module, const char *prefix);

/* Adds a check that zeroes `entry`, an lvalue, if a symbol that `decl` needs is missing. */
void add_weak_check(Tables *tables, const Module *module, const Decl *decl, const char *entry);

/* ---- subclass.c ---- */

/* Adds the class's subclass, if it has one, and gives the member of its alb_class_desc. */
const char *subclass_member(Tables *tables, const Type *type);
const char *use_of_subclass(const Type *type, const char *variable);

/* ---- conditions.c: as emit/conditions.h, for C++ ---- */

const char *cxx_prologue(const Module *module, const char *includes);
const char *cxx_condition_of(const Decl *decl);
const char *cxx_use_of(const Decl *decl, const char *variable);

#endif
