/* What C++ adds to the model. A class is a struct that has a Class. A method is a function whose
   first parameter is `this`. A reference is a pointer that has `is_reference`. */
#ifndef GEN_CXX_H
#define GEN_CXX_H

#include "reflect/gen/model/words.h"

typedef enum CallKind {
  CALL_FREE,
  CALL_FRIEND, /* only its arguments' types can find it */
  CALL_STATIC,
  CALL_METHOD,
  CALL_CONSTRUCTOR
} CallKind;

typedef enum Access { ACCESS_PUBLIC, ACCESS_PROTECTED, ACCESS_PRIVATE } Access;

/* A function of C++. Its class is its Decl's `scope`. */
typedef struct Callable {
  CallKind kind;
  Access access;
  const char *own_name;   /* "add", "operator+" or "operator bool" */
  const char *parameters; /* with the header's typedefs: "(const Vec &, real) const" */
  const char *canonical;  /* the same without them */
  const char *qualifier;  /* of a method: "", "&" or "&&" */
  Ref result;             /* as declared, where the signature has `int` for `const int &` */
  bool is_const, is_noexcept, is_virtual, is_pure, is_final;
  bool is_implicit;        /* a constructor that the header does not declare, and C++ may lack */
  bool is_ambiguous;       /* its arguments do not tell it from another overload */
  bool has_large_argument; /* A call may put a large temporary on the stack. */
  bool has_attribute;      /* one that libclang does not name, such as `always_inline` */
  bool is_instantiated;    /* from a template, so its body may not compile */
} Callable;

/* In the order of alb_class_desc. */
typedef enum Operation {
  OPERATION_CONSTRUCT,
  OPERATION_DESTROY,
  OPERATION_COPY,
  OPERATION_MOVE,
  OPERATION_ASSIGN,
  OPERATION_COUNT
} Operation;

typedef struct Class {
  List bases; /* of Decl: the public, direct ones */
  /* Each Decl has its Operation in `value`. One that has a problem must not be compiled. The
     compiler finds by itself those that are deleted or private. */
  Decl operations[OPERATION_COUNT];
  /* Functions that only a subclass can use: virtual ones that are not public, protected
     constructors, and all constructors of an abstract class. The module does not list them. */
  List for_subclasses;
  List parts; /* of Type: its bases, and those classes of the model that any field holds */
  uint32_t hidden_layout;        /* as in alb_type_desc, but less that of its public bases */
  bool has_copy, has_assignment; /* It declares a copy or move constructor; an operator=. */
  struct Subclass *subclass;     /* or NULL; see subclass.h */
  bool moves_by_copy;            /* It is known to have no move constructor. */
  /* These three look at any depth, but not into the bases of an instantiation. */
  bool holds_pointer;
  bool points_to_class; /* as for ALB_CLASS_POINTS_TO_CLASS */
  bool points_to_text;  /* by a `const char *` or a string view */
  /* C++ supplies that operation, and it would share a pointer that a destructor may free. */
  bool has_shallow_copy, has_shallow_assignment;
  List freeing; /* the names of the classes that have those destructors */
  bool is_abstract, is_final;
  bool is_plain; /* C could have declared it */
  bool has_implicit_destructor;
  bool is_pod;            /* it can be passed to a callback */
  bool is_on_heap;        /* C++ may delete an object, so constructors use `new` */
  const Type *counted_by; /* a counted pointer to just this class, or NULL */
} Class;

Class *new_class(Type *type);

/* What follows the last `::`, outside any template's arguments; and what goes before that. */
const char *own_name(const char *qualified);
const char *scope_prefix(const char *qualified); /* "phys::", or "" */

size_t qualified_length(const char *text); /* of the name such as a::b that starts it, or 0 */
const char *compact(const char *name);     /* without spaces, which C++ mostly ignores */

bool is_operator_name(const char *own);
bool is_call(const Decl *decl, CallKind kind);
bool is_member_function(const Decl *decl); /* a method, a static function or a constructor */
bool copies_objects(const Decl *function); /* It passes or returns a class that is not POD. */
bool has_this(const Type *signature);
bool are_overloads(const Decl *a, const Decl *b);

/* "phys::World::add(int) const" for a function of C++, or else the name in the header. */
const char *full_name(const Decl *decl);

/* Whether a thunk can name the type and all that it is derived from. */
bool can_be_spelt(Ref ref);

/* The parameter's type as the header has it, which may be a reference to a number. */
Ref declared_type(const Decl *parameter);

/* ---- lower.c ---- */

/* The first step of `prune`: adds the words that C++'s own declarations imply. */
void lower_cxx(Module *module);

/* ---- operations.c ---- */

List classes_after_parts(const Module *module); /* of Type */

/* Gives a problem to each shallow copy and assignment, unless it is known to be safe. */
void refuse_shallow_copies(const Module *module);

/* Gives a problem to each implicit copy, move and assignment that needs one that has a problem. */
void spread_failed_operations(const Module *module);

/* ---- scopes.c ---- */

/* Writes in full each name that an annotation has, unless that was done before. */
void qualify_words(const Module *module);

#endif
