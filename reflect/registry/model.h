/* What the handles of <albedo/reflect.h> point to. Private to Albedo's own libraries. */
#ifndef ALBEDO_REFLECT_REGISTRY_MODEL_H
#define ALBEDO_REFLECT_REGISTRY_MODEL_H

#include "reflect/base/error.h"
#include "reflect/base/exact.h"
#include "reflect/os/library.h"
#include "reflect/registry/symbols.h"

enum {
  ALB_MAX_DEPTH = 128, /* of types within types, by value or through unnamed pointers */
  ALB_MAX_PARAMS = 64,
  ALB_MAX_SIZE = INT32_MAX, /* of one object, in bytes */
  ALB_MAX_ALIGN = 1 << 16,
  ALB_SPELLING_SIZE = 200 /* room for a type's name in a message */
};

/* The five hints for editors share bit 0, which leaves room for 68 words. */
#define ALB_IS_HINT(word) ((int)(word) >= ALB_WORD_LABEL && (int)(word) <= ALB_WORD_NORMALIZED)
#define ALB_BIT_INDEX(word) (ALB_IS_HINT(word) ? 0 : (word)-5 * ((int)(word) > ALB_WORD_NORMALIZED))
#define ALB_BIT(word) (UINT64_C(1) << ALB_BIT_INDEX(word))

struct alb_attributes {
  alb_attribute_desc *items;
  size_t count;
  uint64_t words; /* ALB_BIT of each word in use */
};

/* What a write must obey. On a shared type this is what every loaded module asks for. */
typedef struct alb_checks {
  const alb_attribute_desc *min, *max; /* the `range` that gives each bound */
  bool ranged, finite, readonly;
} alb_checks;

/* Makes `checks` ask for all that `more` does too. */
static inline void alb_narrow_checks(alb_checks *checks, const alb_checks *more) {
  if (more->ranged) {
    if (!checks->ranged || alb_compare_arguments(more->min, checks->min, 0) > 0)
      checks->min = more->min;
    if (!checks->ranged || alb_compare_arguments(more->max, checks->max, 1) < 0)
      checks->max = more->max;
    checks->ranged = true;
  }
  checks->finite |= more->finite;
  checks->readonly |= more->readonly;
}

static inline alb_checks alb_checks_within(alb_checks outer, const alb_checks *inner) {
  alb_narrow_checks(&outer, inner);
  return outer;
}

/* The roles that a field has for other fields. */
enum {
  ALB_ROLE_LENGTH = 1,         /* another's `len` */
  ALB_ROLE_SHARED_LENGTH = 2,  /* the `len` of several */
  ALB_ROLE_TAG = 4,            /* a union's `tag` */
  ALB_ROLE_OVERLAPS = 8,       /* shares bytes with another field */
  ALB_ROLE_MASKS_POINTER = 16, /* those bytes may be a pointer or its length */
  ALB_ROLE_CAPACITY = 32,      /* another's `capacity` */
  ALB_ROLE_OPERAND = 64,       /* in the arithmetic of another's `len` */
  ALB_ROLE_KEY = 128,          /* it tells which resource its struct is, or is one in it */
};

/* A field, a parameter, a result, an enumerator or a variable. */
struct alb_field {
  const char *name, *doc;
  alb_type *type;
  alb_type *owner; /* the struct, enum or signature; NULL for a variable */
  size_t offset;
  int64_t value; /* of an enumerator; or the fixed count of a `len` */
  alb_attributes attributes;
  alb_field *length;                 /* what `len` names */
  alb_field *capacity;               /* what `capacity` names */
  alb_field *likely_capacity;        /* with no such word: the field that seems to be it */
  const struct alb_formula *formula; /* of a `len` that is arithmetic */
  alb_checks checks;
  alb_field *tag;    /* what `tag` names */
  alb_field *holder; /* what `borrowed` or `retained` names */
  alb_field *format; /* of a result: the parameter that `format` names */
  /* For each attribute: the function that `requires` names, or the parameter that `borrowed` does.
   */
  const void **named;
  const alb_function *release_function;
  void (*release)(void *object);
  const alb_container *container; /* NULL once its module is unloaded */
  alb_type *element, *key;
  alb_type *index;      /* the enum that `indexed` names */
  const char *declarer; /* the name of the base that the field was copied from, or NULL */
  uint8_t bit_offset, bit_width, roles;
  bool bits_signed, is_const;
  bool is_trimmed;           /* it has len(result) */
  bool has_default, is_this; /* a C++ parameter */
};

/* What is true of a type or of anything that it holds by value. */
enum {
  ALB_TRAIT_POINTER = 1,
  ALB_TRAIT_PROTECTED = 2, /* a `const` or `readonly` field */
  ALB_TRAIT_OWNS = 4,      /* an `owned` field or a container */
  ALB_TRAIT_FLEXIBLE = 8,
  ALB_TRAIT_INIT = 16,
  ALB_TRAIT_FINALIZE = 32,
  ALB_TRAIT_LENGTH = 64, /* a field that is the `len` of another */
  ALB_TRAIT_HANDLE = 1024,
  ALB_TRAIT_RESOURCE = 2048,
  ALB_TRAIT_FINITE = 128,
  ALB_TRAIT_MOVE = 256,      /* copying its bytes neither copies nor moves it */
  ALB_TRAIT_OPERATIONS = 512 /* a C++ class that constructs, destroys or copies itself */
};

struct alb_type {
  const char *name, *doc;
  alb_kind kind;
  size_t size, align, count;
  alb_field *fields; /* or enumerators, or parameters */
  alb_type *target;
  alb_type *base;
  alb_type *completion;      /* of an opaque type that another module defines; see unify.c */
  alb_field *result;         /* of a signature: follows its parameters, and has its attributes */
  alb_attributes attributes; /* of a named type */
  const alb_module *module;  /* the first that described it; NULL for a built-in */
  alb_thunk thunk;           /* NULL once that module is unloaded */
  alb_type *shorter;         /* of a signature: the next that alb_shorter_signature has made */
  alb_thunk guard;           /* if the thunk may throw */
  uint8_t branch;            /* as in alb_packed_function_desc */
  struct alb_class *cxx;     /* NULL unless it is a C++ class; see class.h */
  size_t derived_size;       /* of the largest C++ class that derives from it, or 0 */
  struct alb_foreign *ffi;   /* made when first needed */
  const alb_function *init, *finalize, *save, *load, *migrate, *defaults;
  const alb_function *is_valid; /* what `handle` names */
  /* NULL unless some of a class's operations are not trivial. Only reflect/object/ runs them. */
  const alb_class_desc *operations;
  const struct alb_std_code *std_code; /* of a standard type; NULL once its module is unloaded */
  alb_type *callable;                  /* of a std::function: a pointer to its signature */
  uint64_t flag_bits;                  /* of an enum: all its enumerators or'ed */
  unsigned traits;
  unsigned traits_epoch;
  bool target_const, is_signed, finite, is_flags, is_open, partial;
  bool is_base;                 /* of some other type */
  bool is_variadic;             /* such a signature has no thunk */
  bool is_shortened;            /* a signature that leaves out default arguments */
  bool is_reference, is_rvalue; /* a pointer that stands for C++'s `T &` or `T &&` */
  /* See object/identity.h. A handle that is an integer has one field, `value`. */
  bool is_handle, is_resource;
  uint8_t standard; /* its alb_std_kind, or 0; see standard.h */
  bool is_tuple;
  bool borrowed; /* some object of this type has been given an owner */
  /* These are used while a module is registered. */
  uint8_t depth; /* 0 until measured */
  bool measuring, count_unknown;
  alb_type *completes;          /* the earlier opaque type that this one defines */
  alb_type *twin;               /* the earlier type that stands in for this one */
  const alb_type_desc *waiting; /* of an enum that nothing has reached; see deferred.h */
};

struct alb_function {
  const char *name, *doc;
  alb_address address; /* NULL if missing or unloaded */
  const alb_module *module;
  alb_type *signature;
  /* Until it is asked for, a function with no attributes shares its signature, and the names of
     its parameters wait here. */
  const char *params_named;
  bool releases; /* an `owned` names it, so it destroys its argument */
  bool unloads;  /* that `owned` is on a result by value, even if it takes a pointer */
  bool unchecked, doubtful;
  uint8_t flags; /* as in its descriptor */
};

/* Two names may call one function, and two functions of C++ may have one address. */
static inline bool alb_same_function(const alb_function *a, const alb_function *b) {
  return a->address == b->address && a->signature->branch == b->signature->branch;
}

struct alb_variable {
  alb_field field;
  void *address; /* NULL if missing or unloaded */
  const alb_module *module;
  bool is_constant;           /* the registry holds a copy */
  const alb_item_desc *items; /* of a brace initializer, which has no address */
};

typedef struct alb_alias {
  const char *name;
  alb_type *type;   /* NULL while it waits */
  alb_type_ref ref; /* in the descriptor */
} alb_alias;

/* What alb_dynamic_type found for one table of virtual methods. */
typedef struct alb_downcast {
  const void *table;
  const alb_type *from, *to;
  int distance; /* in bytes */
  unsigned epoch;
} alb_downcast;

enum { ALB_DOWNCASTS = 256 };

struct alb_module {
  const char *name;
  alb_registry *registry;
  const alb_module_desc *given;      /* as it was passed to alb_register */
  const alb_module_desc *descriptor; /* the same, or its upgraded copy */
  size_t loads;                      /* 0 once unloaded */
  bool replaced;                     /* by a native reload */
  alb_arena arena;
  alb_module *handle_store; /* or NULL; see alb_register_replaceable */
  struct alb_part *lasting; /* where entries may wait; see deferred.h */
  alb_list declared;        /* every type that it has loaded, twinned or not */
  alb_list types, aliases, enums, functions, variables;
  alb_symbols type_names, value_names;
  bool is_cxx;
  uint32_t *overloads; /* these two are only for C++; see class.h */
  alb_downcast *downcasts;
};

typedef struct alb_listener {
  void (*changed)(struct alb_listener *listener); /* a module has come or gone */
  uintptr_t awaited; /* an object that has no watch yet; set to 0 if it ends */
  struct alb_listener *next;
  const struct alb_participant *participant; /* or NULL; see reload/participant.h */
  const char *refusal; /* if set, it cannot follow a native reload, and this says why */
  void (*before_reload)(struct alb_listener *listener); /* or NULL; the old code still runs */
  /* Or NULL. It goes around a save or a load, which must see no value that a mod has patched. */
  void (*lift_patches)(struct alb_listener *listener, bool lifts);
} alb_listener;

/* See object/identity.h. */
typedef struct alb_masters {
  struct alb_master *first, **buckets;
  size_t count, capacity;
} alb_masters;

struct alb_registry {
  alb_memory memory;
  size_t holders;
  alb_list modules;    /* loaded */
  alb_list everyone;   /* loaded or not: handles outlive an unload */
  alb_module *spelled; /* not listed: holds the types that alb_spelled_type makes */
  unsigned epoch;
  alb_listener *listeners;
  struct alb_watch *watches;
  size_t member_reach;                /* see alb_watcher in object/watch.h */
  struct alb_watch *blocks;           /* memory that scripts own, and whose address C has seen */
  struct alb_watch *created, *loaded; /* see factory.h */
  uint64_t records_made;
  struct alb_closure *closures;
  alb_masters masters;
  alb_list roots;
  struct alb_watch *links_by_slot, *links_by_value; /* see object/links.h */
  struct alb_weak *weak_pointers;                   /* see object/weak.h */
  size_t reloaders;                                 /* that are open */
  struct alb_reload *reloading;                     /* NULL but during a native reload */
  struct alb_watch *side_blocks, *interned;         /* see object/side_blocks.h */
  size_t interned_size;
  struct alb_watch *mappings; /* for these three, see object/mapped.h */
  struct alb_mapping *ended_mappings;
  size_t mapping_holds;
};

static inline const alb_type *alb_completed(const alb_type *type) {
  return type->completion ? type->completion : type;
}

/* A C++ enumerator's `name` is the last part of this. */
static inline const char *alb_qualified_name(const alb_field *enumerator) {
  return enumerator->name - enumerator->offset;
}

static inline bool alb_has(const alb_field *field, alb_word word) {
  if (ALB_IS_HINT(word)) return alb_attribute(&field->attributes, word, 0);
  return field->attributes.words & ALB_BIT(word);
}

/* Whether a signature's result or any of its parameters has an annotation. */
static inline bool alb_is_annotated(const alb_type *signature) {
  for (size_t i = 0; i <= signature->count; i++)
    if (signature->fields[i].attributes.words) return true;
  return false;
}

static inline bool alb_is_integer(const alb_type *type) {
  return type->kind >= ALB_KIND_CHAR && type->kind <= ALB_KIND_UINT;
}

static inline bool alb_is_scalar(const alb_type *type) {
  return type->kind >= ALB_KIND_BOOL && type->kind <= ALB_KIND_ENUM;
}

static inline bool alb_is_record(const alb_type *type) {
  return type->kind == ALB_KIND_STRUCT || type->kind == ALB_KIND_UNION;
}

/* A struct, a union, an opaque type or a handle: what methods belong to. */
static inline bool alb_is_object(const alb_type *type) {
  return alb_is_record(type) || type->kind == ALB_KIND_OPAQUE || type->is_handle;
}

static inline bool alb_points_to(const alb_type *type, alb_kind kind) {
  return type->kind == ALB_KIND_POINTER && type->target->kind == kind;
}

static inline bool alb_is_output(const alb_field *param) {
  return param->attributes.words & (ALB_BIT(ALB_WORD_OUT) | ALB_BIT(ALB_WORD_INOUT));
}

/* The type that a result gives, or that an output does which is no array; else NULL. */
static inline alb_type *alb_given_type(const alb_field *field) {
  if (field == field->owner->result) return field->type;
  return alb_is_output(field) && !alb_has(field, ALB_WORD_LEN) ? field->type->target : NULL;
}

/* `function` is NULL for a call through a pointer. */
static inline bool alb_destroys(const alb_function *function, const alb_field *param) {
  return alb_has(param, ALB_WORD_DESTROYS) || (function && function->releases);
}

/* Whether scripts may only read it. */
static inline bool alb_is_protected(const alb_field *field) {
  return field->is_const || field->checks.readonly ||
         (field->roles & (ALB_ROLE_LENGTH | ALB_ROLE_CAPACITY | ALB_ROLE_OPERAND | ALB_ROLE_KEY));
}

/* The bytes that a field touches, from its offset. */
static inline size_t alb_field_extent(const alb_field *field) {
  return field->bit_width ? (field->bit_offset + field->bit_width + 7U) / 8 : field->type->size;
}

static inline size_t alb_first_bit(const alb_field *field) {
  return 8 * field->offset + field->bit_offset;
}

static inline size_t alb_end_bit(const alb_field *field) {
  return alb_first_bit(field) + (field->bit_width ? field->bit_width : 8 * field->type->size);
}

static inline bool alb_fields_overlap(const alb_field *a, const alb_field *b) {
  return alb_first_bit(a) < alb_end_bit(b) && alb_first_bit(b) < alb_end_bit(a);
}

/* registry.c */
void alb_registry_hold(alb_registry *registry); /* alb_registry_destroy lets go */
void alb_listen(alb_registry *registry, alb_listener *listener);
void alb_stop_listening(alb_registry *registry, alb_listener *listener);
void alb_module_free(alb_module *module);

/* load.c: as alb_register, for a module whose tables a native reload may free. Its name and the
   handles of its types, functions and variables must outlast them. So those go in the arena of its
   `handle_store`, which is an empty module. */
alb_status alb_register_replaceable(alb_registry *registry, const alb_module_desc *desc,
                                    alb_error *error);

/* load.c: the type that C text spells, in the names of every module. */
const alb_type *alb_spelled_type(alb_registry *registry, const char *text, bool *is_const,
                                 alb_error *error);

/* unify.c: replaces each type and function that a module refers to by what `map` gives for it. */
typedef void *alb_redirect(const void *context, const void *item, bool is_type);
void alb_redirect_module(alb_module *module, alb_redirect *map, const void *context);

/* refresh.c: brings all that depends on the set of loaded modules up to date. */
void alb_refresh(alb_registry *registry);
void alb_forget_lent_docs(const alb_module *module);    /* in the types that it shares */
void alb_find_traits(alb_module *module, size_t first); /* of those declared from `first` on */
bool alb_is_in_key(const alb_type *whole, const alb_type *part); /* see object/identity.h */
void alb_add_checks(alb_checks *checks, const alb_attributes *attributes);

/* builtin.c */
alb_type *alb_builtin(alb_type_ref ref);
/* The same type, unless it is `char` and the module was compiled with the other sign for that. */
alb_type *alb_builtin_in(const alb_module_desc *module, alb_type *type);
alb_type *alb_builtin_named(const char *name, size_t length);
alb_type *alb_builtin_with_id(uint64_t id);

/* skipped.c: the generator's reason for leaving out a name, or a member of `owner`; or NULL. */
const char *alb_why_skipped(const alb_module *module, const alb_type *owner, const char *name);
const char *alb_why_member_skipped(const alb_type *type, const char *name); /* in a base too */

/* same_type.c */
bool alb_same_type(const alb_type *a, const alb_type *b);
bool alb_derives_from(const alb_type *type, const alb_type *base); /* a type derives from itself */

/* spell.c: as alb_type_spell, with `const` first if asked, and the module if `qualified`. */
const char *alb_spell(const alb_type *type, bool is_const, bool qualified,
                      char buffer[ALB_SPELLING_SIZE]);

/* methods.c */
enum { ALB_NO_RECEIVER = ALB_FUNCTION_CONSTRUCTOR | ALB_FUNCTION_PROTECTED };
const alb_type *alb_receiver(const alb_function *function); /* the T of a first `T` or `T *` */
const char *alb_method_name(const alb_function *function);  /* NULL if it is no method */
const char *alb_implied_method_name(const char *function, const alb_type *receiver);
const char *alb_property_name(const alb_function *function, alb_word word); /* of `get` or `set` */

/* call.c */
alb_status alb_invoke(const alb_type *signature, alb_address address, void *result,
                      void *const *args, alb_error *error);
/* Calls a function of one object, by pointer or by value, and drops its result. It does nothing if
   the function is unavailable. */
void alb_invoke_hook(const alb_function *function, void *object);

#endif
