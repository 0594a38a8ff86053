/* What the parts of the descriptor's emitter share. C++ wants the members of an initialiser in the
   order of their declaration, so each entry keeps to that. */
#ifndef GEN_TABLES_H
#define GEN_TABLES_H

#include "reflect/gen/emit/emit.h"

/* Strings that stand one after another in a literal, each only once. */
typedef struct Pool {
  Text literals;
  size_t size;
  Map offsets;
} Pool;

/* The parts of an alb_packed_desc. */
typedef struct Packed {
  Text types;
  size_t type_count;
  Pool names, docs;
  List attributes; /* the names of arrays */
  Map attribute_places;
} Packed;

/* A thunk that still has room for more functions. */
typedef struct SharedThunk {
  const char *name;
  Text branches;
  unsigned count;
} SharedThunk;

typedef struct Tables {
  const char *prefix; /* of every name that the file defines */
  bool is_cxx, is_for_clang;
  Text code;           /* thunks, getters and wrappers */
  Text members;        /* the arrays of fields and enumerators */
  Text checks;         /* the statements that run when the program starts */
  List entries;        /* the text of each entry in the table of types */
  const char **refs;   /* by type id: how the tables refer to it */
  Map shared_entries;  /* from the text of an entry to its ref */
  Map shared_code;     /* from what a piece of code is for to its name */
  Map function_places; /* from a function's Decl, as "%p", to its index in the table */
  List more_functions; /* the entries that follow the module's own */
  /* The rest are for C++. */
  Packed packed;
  SharedThunk calls, rare_calls; /* The second is compiled for size. */
  size_t thunk_count;
  Map branches; /* from a Callable, as "%p", to its Branch */
} Tables;

typedef struct Attributes {
  const char *array; /* NULL if there are none */
  size_t count;
} Attributes;

/* Makes the entries of the named types. */
void add_named_types(Tables *tables, const Module *module);

/* An alb_type_ref. These make the entries that it needs. */
const char *type_ref(Tables *tables, Ref ref);
const char *bare_signature_ref(Tables *tables, const Type *signature);
const char *array_ref(Tables *tables, Ref element, const char *count_member);

/* The address of a constant array of these items. */
const char *constant_array(Tables *tables, const char *type, const List *items);

Attributes attributes_of(Tables *tables, const Decl *decl, const Type *signature);
const char *parameter_names(const Type *signature); /* for `params_named`; "" if none has one */

/* These give members of an initialiser, each before a comma, or "". */
const char *doc_member(const Decl *decl);
const char *names_member(const Type *signature);
const char *attribute_members(Tables *tables, const Decl *decl, const Type *signature);

/* The last members of the descriptor, if the module is from debug information. */
const char *recovered_members(Tables *tables, const Module *module);

#endif
