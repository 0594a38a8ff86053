/* What the headers declare, free of libclang. The parser makes it; `prune`, `settle_names` and
   `check_words` refine it in that order; the emitters only read it. Until `prune`, annotations
   are plain lists on the declarations, to which `add_words` can add. */
#ifndef GEN_MODEL_H
#define GEN_MODEL_H

#include "albedo/descriptor.h"
#include "reflect/gen/support/text.h"

typedef struct Type Type;

typedef struct Ref {
  Type *type;
  bool is_const;
} Ref;

typedef struct Place {
  const char *path;  /* as the user would open it */
  const char *label; /* the same on every machine */
  unsigned line;
  const char *subject;   /* of a rule, which stands for many: the declaration in hand */
  struct Decl *variadic; /* of a rule: the function that is skipped if the rule does not fit it */
} Place;

typedef enum Role {
  ROLE_TYPE,
  ROLE_FIELD,
  ROLE_ENUMERATOR,
  ROLE_PARAMETER,
  ROLE_FUNCTION,
  ROLE_GLOBAL,
  ROLE_CONSTANT, /* an enumerator of a nameless enum, or the address of a string */
  ROLE_MACRO,
  ROLE_BASE,      /* of a class */
  ROLE_OPERATION, /* of a class: how it is copied, for one */
  ROLE_SUBCLASS
} Role;

/* A function or variable of any header, reflected or not, as C code and the linker see it. */
typedef struct External {
  const char *name;
  const char *symbol; /* NULL if it is static */
  List uses;          /* the names of the externals that its definition refers to */
  const char *lacks;  /* in C++: the demangled name of a missing symbol that it needs, or NULL */
  bool is_defined;    /* in the user's headers */
  bool is_releaser;   /* a function that takes just a pointer */
  bool is_broken;     /* `albedo build` found that its definition uses a missing symbol */
  bool is_weak;       /* nothing may define it, so the generated C refers to it weakly */
  bool is_container;  /* an alb_container */
} External;

/* A step through a brace initializer, as in alb_item_desc. */
typedef struct Item {
  alb_item_kind kind;
  const char *key;
  const char *value; /* a C expression; NULL for a brace */
} Item;

/* A use of a macro, and the C text that the parser took it for. */
typedef struct Expansion {
  const char *use, *text;
} Expansion;

/* Anything that has a name, and can be annotated. */
typedef struct Decl {
  Role role;
  const char *name;   /* in the module; "" for a nameless parameter or derived type */
  const char *c_name; /* in the header */
  const char *doc;    /* or NULL */
  Place place;
  List words;          /* of Word */
  Ref type;            /* of a function: its signature; of a type: itself */
  struct Decl *owner;  /* the type of a member; the declaration that holds a nameless type */
  const char *problem; /* why it cannot be bound, or NULL */

  const char *condition;    /* C that holds if the compiler sees the same type, or NULL */
  long long value;          /* of an enumerator, as the parser sees it */
  const char *array_count;  /* of a parameter declared as an array: a C expression */
  Ref written;              /* of the same: the array. Of a reference: that, as declared */
  const External *external; /* of a function or global */
  const char *stands_for;   /* of a macro: the C name of the function or global that it means */
  List items;      /* of a macro that is a brace initializer: its Items. Its type is then `int` */
  List expansions; /* of the same: the Expansions that gave its braces */
  bool takes_arguments; /* a macro with parameters */
  bool is_first;        /* a field at the start of its struct */
  bool is_release;      /* a function that some `owned` names */
  bool is_protected;    /* a field that another one's annotations make read-only */
  bool is_operand;      /* it is in the arithmetic of a `len` */
  bool is_trimmed;      /* a parameter with len(result) */
  bool is_bit_field;
  bool overlaps; /* a field of a union, anonymous or not */
  bool is_early; /* a macro that must be read before the shadowing macros are undefined */

  /* For C++, whose names are qualified: see cxx.h. */
  Type *scope;               /* the class or enum class that has it, unless it is a field */
  struct Callable *callable; /* of a function */
  bool is_this, has_default; /* of a parameter */
  bool is_virtual;           /* of a base */
} Decl;

typedef struct Builtin {
  const char *spelling, *constant;
  alb_kind kind;
} Builtin;

/* A C++ class, as debug information gives it. */
typedef struct RecoveredClass {
  unsigned flags; /* ALB_CLASS_* */
  List bases;     /* of Decl, with the offset in `value` */
} RecoveredClass;

struct Type {
  Decl decl;
  size_t id; /* its place in the module's `types` */
  alb_kind kind;
  const Builtin *builtin;
  const char *spelling;   /* how C names it, unless it is a pointer, array or signature */
  const char *tag;        /* "struct Ship", or NULL */
  Ref target;             /* pointee, element, result or aliased type */
  Ref resolved;           /* of an alias: the end of its chain */
  const char *count;      /* of an array: a C expression, or NULL if it is flexible */
  List members;           /* of Decl: fields, enumerators or parameters */
  const char *qualifiers; /* " volatile" and the like, of a pointee, an element or a struct's
                             typedef; or NULL */
  bool is_variadic;
  Map members_by_name; /* made by find_sibling */
  unsigned depth;      /* of pointers, arrays and signatures within it */
  bool is_own;         /* declared in a reflected header */
  bool is_partial;
  bool has_finalizer;
  bool is_destroyed;             /* a function destroys it, or gives it as `owned`, by value */
  bool is_empty;                 /* a struct or union of no bytes */
  bool is_searched, has_pointer; /* what holds_pointer found */

  RecoveredClass *recovered;
  struct Class *cxx;            /* of a struct or union of C++ */
  bool is_reference, is_rvalue; /* of a pointer: it is `T &`, or with both `T &&` */
  struct Standard *standard;    /* see standard.h */
  bool is_standard;             /* of the standard library of C++ */
};

/* Something that is left out. */
typedef struct Omission {
  const Decl *decl;
  const char *reason;
  const char *renamed; /* what `strip` and `snake_case` would have called it, or NULL */
} Omission;

typedef struct Module {
  const char *name;
  List types;              /* every Type, each after those that it is derived from */
  List named_types;        /* those that the module lists, from `prune` on */
  List used_types;         /* those that the module needs, from `prune` on */
  List weak;               /* the Externals that are so */
  List signatures;         /* those in use, from `prune` on */
  List functions;          /* of Decl */
  List variables;          /* of Decl: globals and constants */
  List omissions;          /* of Omission */
  List numeric;            /* the Words with C expressions, from `check_words` on */
  List shadows;            /* the names of macros that would replace a name in the generated C */
  List inputs;             /* the real path of every header that was read */
  List early_tags;         /* those that a parameter list is the first to mention: "struct Ship" */
  bool has_own_std_names;  /* the headers declare a name of the standard headers themselves */
  Map externals;           /* by name */
  const char *passed_over; /* a header with functions that is included but not reflected, or NULL */
  const char *wrappers;    /* C that defines the functions of `macro` rules */
  const char *library, *build_id; /* as in Options */
  size_t function_total;
  bool is_cxx, is_for_clang;
  List support_headers; /* those that generated C++ needs besides <albedo/cxx_internal.h> */
  bool needs_free;      /* for a `free` that the headers do not declare */
  Type *builtins[ALB_T_LOCAL];
} Module;

Type *new_type(Module *module, alb_kind kind);
Type *derived_type(Module *module, alb_kind kind, Ref target);
Type *builtin_type(Module *module, alb_type_ref which);
Type *find_builtin(Module *module, const char *spelling); /* or NULL */
void omit(Module *module, const Decl *decl, const char *reason);

/* The Externals of these Decls, and then all that their definitions refer to. */
List reachable_externals(const Module *module, const List *decls);

/* Sees through aliases. */
Ref resolve(Ref ref);
Ref unqualified(Ref ref); /* as a parameter or result is passed */
Type *type_of(const Decl *decl);
Type *pointee(const Type *type); /* NULL unless it is a pointer */

bool is_record(const Type *type);
bool is_integer(const Type *type);
bool is_derived(const Type *type);
bool is_c_string(const Type *type); /* const char * */
bool holds_pointer(Type *type);     /* at any depth; ask only after `prune` */

/* The struct, union, opaque type or handle that it is or points to, or NULL. */
Type *object_of(const Type *type);
/* The signature that it points to, or NULL. */
Type *callback_of(const Type *type);

const char *qualified_name(const Decl *decl); /* "Ship.hull" */
const char *role_name(const Decl *decl);
const char *source_suffix(const Module *module); /* "_reflect.c" or "_reflect.cpp" */

/* A type as C text around `declarator`, with the header's names or with the module's. */
const char *spell_c(Ref ref, const char *declarator);
const char *spell_in_module(Ref ref);

void error_at(Place place, const char *message, ...) PRINTF(2, 3);
void warn_at(Place place, const char *message);

/* Leaves out what is marked `skip`, what cannot be bound, and the types that nothing needs. */
void prune(Module *module);

/* A rules file that was written when variadic functions were not bound must still work. So such a
   function gives way to any other declaration, and is skipped where a rule does not fit it. */
bool is_variadic(const Decl *decl);
bool variadic_gives_way(const Decl *a, const Decl *b); /* of two with one name */
void omit_unfit_functions(Module *module);

/* Applies `name`, and makes the names unique. */
void settle_names(Module *module);

/* Once the words are checked: binds each macro that stands for a bound function or global. */
void add_aliases(Module *module);

#endif
