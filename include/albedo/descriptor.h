/* The constant tables that describe a module to the registry.

   `albedo gen` and the macros of <albedo/describe.h> write these; programs rarely do. Zero means
   default in every member. Generated files get committed, so a layout or a number in this file
   changes only together with ALB_DESCRIPTOR_VERSION, and older versions keep loading. */
#ifndef ALBEDO_DESCRIPTOR_H
#define ALBEDO_DESCRIPTOR_H

#ifndef ALB_NO_STD_HEADERS_ /* set by generated code whose headers have their own such names */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

#include "container.h"

#define ALB_DESCRIPTOR_VERSION 2

/* Any C function. Cast it back before a call. */
typedef void (*alb_address)(void);

/* Calls `function`. `args[i]` is the address of argument i; `result` has room for the result. */
typedef void (*alb_thunk)(alb_address function, void *result, void *const *args);

/* A use of a type: a built-in, or ALB_T_LOCAL plus an index into the same descriptor's `types`,
   either with ALB_T_CONST or'ed in. */
typedef uint32_t alb_type_ref;

enum {
  ALB_T_VOID,
  ALB_T_BOOL,
  ALB_T_CHAR,
  ALB_T_SCHAR,
  ALB_T_UCHAR,
  ALB_T_SHORT,
  ALB_T_USHORT,
  ALB_T_INT,
  ALB_T_UINT,
  ALB_T_LONG,
  ALB_T_ULONG,
  ALB_T_LLONG,
  ALB_T_ULLONG,
  ALB_T_FLOAT,
  ALB_T_DOUBLE,
  ALB_T_LDOUBLE,
  ALB_T_INT8,
  ALB_T_UINT8,
  ALB_T_INT16,
  ALB_T_UINT16,
  ALB_T_INT32,
  ALB_T_UINT32,
  ALB_T_INT64,
  ALB_T_UINT64,
  ALB_T_SIZE,
  ALB_T_PTRDIFF,
  ALB_T_INTPTR,
  ALB_T_UINTPTR,
  ALB_T_LOCAL = 64,
  ALB_T_CONST = 1 << 30
};

typedef enum alb_kind {
  ALB_KIND_VOID,
  ALB_KIND_BOOL,
  ALB_KIND_CHAR, /* plain `char`, the element of strings */
  ALB_KIND_INT,
  ALB_KIND_UINT,
  ALB_KIND_FLOAT,
  ALB_KIND_ENUM,
  ALB_KIND_STRUCT,
  ALB_KIND_UNION,
  ALB_KIND_OPAQUE,
  ALB_KIND_ARRAY,
  ALB_KIND_POINTER,
  ALB_KIND_FUNCTION, /* a signature; a function pointer is a pointer to one */
  ALB_KIND_ALIAS     /* in descriptors only: another name for `target` */
} alb_kind;

/* The annotation words, with the members of alb_attribute_desc that each one uses.
   The generator itself applies `skip`, `name`, `as`, `distinct` and `copyable`. */
typedef enum alb_word {
  ALB_WORD_META = 1, /* key; text, or else numbers[0] */
  ALB_WORD_WAS,      /* text */
  ALB_WORD_HIDDEN,
  ALB_WORD_VERSION, /* numbers[0] */
  ALB_WORD_FINITE,
  ALB_WORD_READONLY,
  ALB_WORD_RANGE, /* numbers[0] to numbers[1] */
  /* numbers[0] is the count; or text names a field or parameter, or is arithmetic on those and on
     the numbers, as $1 and $2. An `out` array may have a second one, whose text is "result". */
  ALB_WORD_LEN,
  ALB_WORD_OWNED, /* release; or else text names a function of the module; or neither */
  ALB_WORD_BASE,  /* on an opaque type, text spells its base */
  ALB_WORD_TAG,   /* text names a field; on a union field, or on each member of an anonymous one */
  ALB_WORD_WHEN,  /* numbers[0]; repeated for a member that serves several values */
  ALB_WORD_TRANSIENT,
  ALB_WORD_NET_TRANSIENT,
  ALB_WORD_LABEL, /* text */
  ALB_WORD_GROUP, /* text */
  ALB_WORD_STEP,  /* numbers[0] */
  ALB_WORD_COLOR,
  ALB_WORD_NORMALIZED,
  ALB_WORD_FLAGS,
  ALB_WORD_OPEN,
  ALB_WORD_OUT,
  ALB_WORD_INOUT,
  ALB_WORD_NULLABLE,
  ALB_WORD_DESTROYS,
  ALB_WORD_RETAINED, /* text names the parameter that holds it, or is NULL for the first object */
  ALB_WORD_USERDATA,
  ALB_WORD_BORROWED, /* text names a parameter; repeated for several */
  ALB_WORD_INIT,
  ALB_WORD_FINALIZE,
  ALB_WORD_OPERATOR,  /* text */
  ALB_WORD_GET,       /* text */
  ALB_WORD_SET,       /* text */
  ALB_WORD_CONTAINER, /* container */
  ALB_WORD_ELEMENT,   /* text spells a type */
  ALB_WORD_KEY,       /* text spells a type */
  ALB_WORD_SCOPED,
  ALB_WORD_METHOD,   /* text */
  ALB_WORD_REQUIRES, /* text names a function; if key spells a value, that is numbers[0] */
  ALB_WORD_CLEARS,
  ALB_WORD_DETACHED,
  ALB_WORD_SAVE,
  ALB_WORD_LOAD,
  ALB_WORD_MIGRATE,
  ALB_WORD_CAPACITY, /* text names a field */
  ALB_WORD_HANDLE,   /* text names the function that says whether one is valid, or is NULL */
  ALB_WORD_UNOWNED,
  ALB_WORD_LIVE,
  ALB_WORD_TERMINATED,
  ALB_WORD_INDEXED, /* text spells an enum */
  ALB_WORD_DEFAULTS,
  ALB_WORD_FORMAT, /* text names a parameter */
  ALB_WORD_UNWINDS
} alb_word;

typedef enum alb_number_kind {
  ALB_NUMBER_REAL,
  ALB_NUMBER_INT, /* an int64_t */
  ALB_NUMBER_UINT /* a uint64_t */
} alb_number_kind;

typedef struct alb_attribute_desc {
  long double numbers[2]; /* may round a 64-bit integer: `integers` has it exactly */
  const char *text;
  union {
    const char *key;
    const alb_container *container;
    void (*release)(void *object);
  };
  uint8_t word;
  uint8_t param; /* on a function or signature: 0 for itself and its result, else from 1 */
  /* Since version 2. In what alb_attribute returns, every whole number that fits in 64 bits is an
     integer, and only one above INT64_MAX is ALB_NUMBER_UINT. */
  uint8_t kinds[2];    /* the alb_number_kind of each of `numbers` */
  int64_t integers[2]; /* the bits of those that are not ALB_NUMBER_REAL */
} alb_attribute_desc;

/* Sets an attribute's `numbers`, `kinds` and `integers` from two constants of any numeric type. */
#define ALB_NUMBERS(first, second)                              \
  .numbers = {(long double)(first), (long double)(second)},     \
  .kinds = {ALB_NUMBER_KIND_(first), ALB_NUMBER_KIND_(second)}, \
  .integers = {ALB_NUMBER_BITS_(first), ALB_NUMBER_BITS_(second)}
#ifdef __TINYC__ /* it cannot compare reals in a constant */
#define ALB_IS_REAL_(x) _Generic(x, float : 1, double : 1, long double : 1, default : 0)
#else
#define ALB_IS_REAL_(x) ((0 ? (x) : 1) / 2 > 0)
#endif
#define ALB_NUMBER_KIND_(x) \
  (ALB_IS_REAL_(x) ? ALB_NUMBER_REAL : (x) > 0 ? ALB_NUMBER_UINT : ALB_NUMBER_INT)
#define ALB_NUMBER_BITS_(x) (ALB_IS_REAL_(x) ? 0 : (long long)(x))

/* Members of anonymous structs and unions are listed as fields of the type that holds them. */
typedef struct alb_field_desc {
  const char *name;
  const char *doc;
  const char *spelling; /* the type as C text, in place of `type` */
  /* For a bit-field: returns its value. The registry finds its place and width by probing. */
  long long (*read_bits)(const void *object);
  const alb_attribute_desc *attributes;
  uint32_t attribute_count;
  alb_type_ref type;
  uint32_t offset;
  uint32_t size; /* if given, it is checked against the type */
} alb_field_desc;

typedef struct alb_enumerator_desc {
  const char *name;
  long long value; /* the bits, for an unsigned enum */
  const char *doc;
  const alb_attribute_desc *attributes;
  uint32_t attribute_count;
} alb_enumerator_desc;

enum {
  ALB_TYPE_SIGNED = 1,    /* an enum whose integer type is signed */
  ALB_TYPE_PARTIAL = 2,   /* a struct or union with members that are not listed */
  ALB_TYPE_VARIADIC = 4,  /* a signature that ends with `...`; its thunk is not used */
  ALB_TYPE_REFERENCE = 8, /* a pointer that stands for `T &` or `T &&` */
  ALB_TYPE_RVALUE = 16    /* that reference is `T &&`, so an overload that copies is preferred */
};

/* Entries may refer to each other in any order. Pointers, arrays and signatures have no name.
   A typedef of an integer that has `handle` is an ALB_KIND_INT, laid out as an enum is. */
typedef struct alb_type_desc {
  const char *name;
  const char *doc;
  union {
    const alb_field_desc *fields;
    const alb_enumerator_desc *enumerators;
    const alb_type_ref *params;
  };
  alb_thunk thunk; /* of a signature; without one, calls go through libffi */
  const alb_attribute_desc *attributes;
  uint32_t attribute_count;
  uint32_t count; /* of fields, enumerators, parameters or elements (0: a flexible array) */
  uint32_t size;  /* of a struct, union or enum */
  uint32_t align; /* of a struct, union or enum */
  union {
    alb_type_ref target;    /* the pointee, element, result or aliased type */
    uint32_t hidden_layout; /* of a class: a hash of the members that are not listed, or 0 */
  };
  uint8_t kind;
  uint8_t flags;
  const char *params_named; /* of a signature with annotations: as in alb_function_desc */
} alb_type_desc;

enum {
  ALB_FUNCTION_UNCHECKED = 1, /* the generator's report lists it so; mods are never given it */
  ALB_FUNCTION_DOUBTFUL = 2,  /* the report lists it too, but mods get it unless the host objects */
  /* The rest are for C++: see alb_cxx_desc. */
  ALB_FUNCTION_THUNK = 4,        /* `address` is an alb_thunk that makes the call itself */
  ALB_FUNCTION_METHOD = 8,       /* its first parameter is `this` */
  ALB_FUNCTION_CONSTRUCTOR = 16, /* it has its class's name */
  ALB_FUNCTION_NOEXCEPT = 32,    /* its thunk needs no guard */
  ALB_FUNCTION_PROTECTED = 64    /* a virtual method that scripts may override, but not call */
};

typedef struct alb_function_desc {
  const char *name;
  alb_address address;      /* NULL if the library lacks it: a call is then an error */
  const char *params_named; /* "ship,range"; a name may be empty */
  const char *doc;
  const alb_attribute_desc *attributes;
  uint16_t attribute_count;
  uint8_t flags;
  alb_type_ref signature;
} alb_function_desc;

/* A function whose signature is C text, such as "bool(const Ship *, float *)". */
typedef struct alb_spelled_function_desc {
  alb_function_desc function;
  const char *spelling;
  alb_thunk thunk;
} alb_spelled_function_desc;

typedef enum alb_storage {
  ALB_STORAGE_GLOBAL,  /* a variable at `address`, which is NULL if the library lacks it */
  ALB_STORAGE_INTEGER, /* a constant in `integer`: any integer, bool or enum type */
  ALB_STORAGE_REAL,    /* a constant in `real` */
  ALB_STORAGE_BYTES,   /* a constant to be copied from `address`; a string is a char[N] */
  ALB_STORAGE_ITEMS, /* a brace initializer: `address` has its items. It needs ALB_MODULE_LASTING */
  ALB_STORAGE_LOCATED /* a variable at the address that `locate` returns */
} alb_storage;

/* On Windows the address of a `dllimport` variable is no constant, so a function has to give it.
   ALB_LOCATOR_ defines that function, and ALB_GLOBAL_AT_ is the member that has the place. */
#ifdef _WIN32
#define ALB_LOCATOR_(function, variable) \
  static const volatile void *function(void) { return &variable; }
#define ALB_GLOBAL_AT_(function, variable) .locate = function
#define ALB_STORAGE_OF_GLOBALS_ ALB_STORAGE_LOCATED
#else
#define ALB_LOCATOR_(function, variable)
#define ALB_GLOBAL_AT_(function, variable) .address = &variable
#define ALB_STORAGE_OF_GLOBALS_ ALB_STORAGE_GLOBAL
#endif

/* ALB_ITEM_LIST opens inner braces. ALB_ITEM_END closes those, or the whole initializer. */
typedef enum alb_item_kind {
  ALB_ITEM_END,
  ALB_ITEM_LIST,
  ALB_ITEM_INTEGER,
  ALB_ITEM_REAL,
  ALB_ITEM_TEXT,   /* `length` bytes at `pointer` */
  ALB_ITEM_POINTER /* a constant such as NULL */
} alb_item_kind;

typedef struct alb_item_desc {
  const char *key; /* the designated field, or NULL */
  union {
    long long integer;
    double real;
    const void *pointer;
  };
  uint32_t length;
  uint8_t kind;
} alb_item_desc;

typedef struct alb_variable_desc {
  const char *name;
  union {
    const volatile void *address;
    const volatile void *(*locate)(void);
    long long integer;
    double real;
  };
  const char *doc;
  const char *spelling; /* the type as C text, in place of `type` */
  const alb_attribute_desc *attributes;
  uint16_t attribute_count;
  uint8_t storage;
  alb_type_ref type;
} alb_variable_desc;

/* ---- C++ ----

   A class is an ALB_KIND_STRUCT or ALB_KIND_UNION that lists its own public fields. It also has an
   alb_class_desc, unless C could have declared it.

   Names are qualified: "phys::Body", "phys::World::count", "phys::Vec::operator+". So are those
   of enumerators: "phys::Mode::Static" in an enum class, and "phys::Static" in a plain enum. A
   static member is a function or a variable with such a name. Functions that have one name are
   overloads. A class lists only the methods that it declares or names with `using`. As in C++,
   those hide its bases' methods of the same name.

   The signature of a function with ALB_FUNCTION_THUNK needs no thunk. Several such functions may
   share one address, since a compiler takes less time over one long thunk than over many short
   ones. Each then has a `branch`, which the thunk reads from its first argument, an alb_guarded *.
   Any other thunk must ignore that argument.

   C++                      Type in the signature   The thunk
   `this`                   T * or const T *        reads *(T **)args[0]
   a reference to a class   a flagged pointer       reads **(T **)args[i]; stores the address
   const int &              int                     reads *(int *)args[i]; stores the number
   int &                    a flagged pointer       as for a class; a parameter has `inout`
   a class by value         T                       copies *(T *)args[i]; constructs in `result`

   A parameter has a default argument if its name in `params_named` ends with `=`, as in
   "self,name,mass=". args[i] is NULL for the first one that the caller leaves out, and the later
   entries must not be read.

   A constructor's result is T, which it constructs in `result`. If C++ may come to delete the
   object, the result is instead a T * from `new`, and has `owned` with a `release`.

   A function that cannot be called has no address. `skipped` may give the reason under its name. */

/* One call of a thunk, under its module's guard if it needs that. */
typedef struct alb_guarded {
  alb_thunk thunk;
  /* The guard calls this while it handles an exception. `type` is demangled. Either text is NULL
     if it is not known. */
  void (*caught)(struct alb_guarded *self, const char *type, const char *what);
  unsigned branch;
} alb_guarded;

/* A public, direct base. */
typedef struct alb_base_desc {
  /* Converts a pointer to the class into one to this base. With `down` it converts the other way,
     by dynamic_cast, which is asked for only if the base has ALB_CLASS_DYNAMIC. */
  void *(*cast)(void *object, bool down);
  alb_type_ref type;
  bool is_virtual; /* if not, casting up must not read the object */
} alb_base_desc;

enum {
  ALB_SLOT_PURE = 1 << 30,      /* or'ed into an entry of `slots` */
  ALB_SLOT_DESTRUCTOR = 1 << 29 /* the slot that a subclass's destructor calls, with no arguments */
};

/* Each object of a generated subclass holds one of these. It starts zeroed, and Albedo fills it. */
typedef struct alb_overrider {
  /* Runs the script's function for a slot. The arguments are as a thunk gets them, `this` first.
     Gives true if it has constructed the result. Otherwise the base's version must run. */
  bool (*call)(struct alb_overrider *self, uint32_t slot, void *result, void *const *args);
  void *state;
} alb_overrider;

/* A generated subclass, whose virtual methods ask its alb_overrider first. It has no type of its
   own. Its constructors are functions such as "phys::Listener::<subclass>", which have
   ALB_FUNCTION_CONSTRUCTOR. Each gives a pointer to the base from `new`, and has no `owned`. */
typedef struct alb_subclass_desc {
  alb_overrider *(*overrider)(void *object);
  void (*release)(void *object);
  const uint32_t *slots; /* for each virtual method, its index in the descriptor's `functions` */
  uint32_t slot_count;
} alb_subclass_desc;

enum {
  ALB_CLASS_TRIVIAL_CONSTRUCT = 1, /* zeroed bytes are a new object */
  ALB_CLASS_TRIVIAL_DESTROY = 2,
  ALB_CLASS_TRIVIAL_COPY = 4, /* its bytes copy, assign and move it */
  ALB_CLASS_ABSTRACT = 8,
  ALB_CLASS_DYNAMIC = 16,          /* it is polymorphic, and there is RTTI */
  ALB_CLASS_IMPLICIT_DESTROY = 32, /* its destructor is known only to destroy its members */
  ALB_CLASS_HOLDS_POINTER = 64,    /* a member is a pointer or a reference, even a private one */
  ALB_CLASS_POINTS_TO_CLASS = 128, /* such a member or an element leads to an object not its own */
  ALB_CLASS_SHALLOW_COPY = 256     /* a copy or assignment is left out, since it might free twice */
};

/* <albedo/descriptor_std.h> has these two. */
typedef struct alb_std_desc alb_std_desc;
typedef struct alb_heap_desc alb_heap_desc;

typedef struct alb_class_desc {
  alb_type_ref type;
  uint16_t flags;
  uint16_t base_count;
  const alb_base_desc *bases;
  /* These are thunks, so that the guard can run them. The object is `result`, and the source is
     args[0]. One that is NULL is trivial if a flag says so. If not, the class cannot do it. */
  alb_thunk construct; /* by default */
  alb_thunk destroy;
  alb_thunk copy; /* constructs */
  alb_thunk move; /* constructs; the source must still be destroyed */
  alb_thunk assign;
  const alb_subclass_desc *subclass; /* NULL if scripts cannot derive from it */
  const alb_std_desc *standard;      /* NULL unless it is of the standard library */
  const alb_heap_desc *heap;         /* NULL unless Albedo may have to make one with `new` */
} alb_class_desc;

typedef struct alb_cxx_desc {
  /* Its first argument is really an alb_guarded *. It calls that thunk with the same arguments,
     and catches every exception. It is NULL in a module that was built without exceptions. */
  alb_thunk guard;
  const alb_class_desc *classes;
  size_t class_count;
} alb_cxx_desc;

/* ---- Packed entries ----

   A C++ module has thousands of functions and signatures, and each pointer in them would cost 24
   bytes more to relocate. These forms have few pointers. The registry writes them out in full. */

/* As alb_function_desc. */
typedef struct alb_packed_function_desc {
  alb_address address;
  uint32_t name, params_named; /* offsets into `names` */
  uint32_t doc;                /* an offset into `docs` */
  alb_type_ref signature;
  uint32_t attributes; /* an index into `attributes` */
  uint16_t attribute_count;
  uint8_t flags;
  uint8_t branch; /* from 1, if it shares its thunk */
} alb_packed_function_desc;

/* A packed type is a pointer or a signature. It is this word, its target, and its parameters. */
#define ALB_PACKED_TYPE_(kind, flags, count) ((kind) | (flags) << 8 | (count) << 16)

typedef struct alb_packed_desc {
  const uint32_t *types; /* their indices follow those of the descriptor's own types */
  size_t type_count;
  const alb_packed_function_desc *functions; /* all of the descriptor's */
  size_t function_count;
  const alb_attribute_desc *const *attributes;
  const char *names;
  const char *docs; /* or NULL */
} alb_packed_desc;

enum {
  /* The descriptor, and all that it points to, stays in place and unchanged until the module is
     unloaded. The registry may then read an entry when it is first used. Ignored in a part. */
  ALB_MODULE_LASTING = 1,
  /* The sign of plain `char` in the module. With neither, it is the library's. */
  ALB_MODULE_SIGNED_CHAR = 2,
  ALB_MODULE_UNSIGNED_CHAR = 4,
  ALB_MODULE_PACKED = 8 /* It has the member `packed`. Ignored in a part. */
};

#define ALB_MODULE_CHAR_ ((char)-1 < (char)1 ? ALB_MODULE_SIGNED_CHAR : ALB_MODULE_UNSIGNED_CHAR)

typedef struct alb_module_desc {
  /* ALB_DESCRIPTOR_VERSION. The headers of version 1 had all 32 bits for it, so a binary that was
     built with them has 0 here. That tells it from a source of version 1 that was built with
     these headers, whose tables already have today's layout. */
  unsigned : 8;
  uint32_t version : 16;
  unsigned : 8;
  uint32_t flags;
  const char *name;
  const alb_type_desc *types;
  size_t type_count;
  const alb_function_desc *functions;
  size_t function_count;
  const alb_spelled_function_desc *spelled_functions;
  size_t spelled_function_count;
  const alb_variable_desc *variables;
  size_t variable_count;
  /* More descriptors of the same module, which have no parts of their own. Each has its own
     indices, and reaches the others' types by spelling. */
  const struct alb_module_desc *const *parts;
  size_t part_count;
  /* Since version 2. What the generator left out, for error messages: a name, such as "f" or
     "Ship.hull", and then its reason, each ended by a zero. An empty name ends the list. It is read
     only with ALB_MODULE_LASTING. */
  const char *skipped;
  const alb_cxx_desc *cxx; /* NULL for C. It needs ALB_MODULE_LASTING, and is ignored in a part. */
  /* For a module from debug information: its library's file name, and that library's build id in
     hexadecimal. The module is refused unless a library with this id is loaded. */
  const char *library, *build_id;
  const alb_packed_desc
      *packed; /* read only with ALB_MODULE_PACKED: older binaries end before it */
} alb_module_desc;

#endif
