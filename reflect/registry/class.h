/* What the registry knows of C++: classes, their bases, qualified names and overloads. */
#ifndef ALBEDO_REFLECT_REGISTRY_CLASS_H
#define ALBEDO_REFLECT_REGISTRY_CLASS_H

#include "reflect/registry/model.h"

typedef struct alb_base {
  alb_type *type;
  size_t offset; /* unless it is virtual */
  bool is_virtual;
} alb_base;

/* A class's `base` is the base that lies at its start, which is also its first field, as in C. The
   fields of its other bases are copied in before its own. Those of virtual bases are not. */
typedef struct alb_class {
  /* The code comes from the first loaded module that describes the class. With none, these three
     are NULL. */
  const alb_class_desc *desc;
  const alb_module *provider;
  alb_thunk guard;
  const alb_class_desc *own_desc; /* in the module that declared this alb_type */
  alb_base *bases;                /* in the order of the descriptor's */
  size_t base_count;
  unsigned flags;
  uint32_t hidden_layout; /* as in alb_type_desc */
} alb_class;

static inline size_t alb_base_count(const alb_type *type) {
  return type->cxx ? type->cxx->base_count : type->base != NULL;
}

static inline const alb_type *alb_base_type(const alb_type *type, size_t index) {
  return type->cxx ? type->cxx->bases[index].type : type->base;
}

static inline uint32_t alb_hidden_layout(const alb_type *type) {
  return type->cxx ? type->cxx->hidden_layout : 0;
}

/* Whether the type comes from a C++ module. It may still be a plain struct. */
static inline bool alb_is_cxx(const alb_type *type) {
  return type && type->module && type->module->is_cxx;
}

/* An iterator, or the like: a value that may point into another object. */
static inline bool alb_is_like_iterator(const alb_type *type) {
  if (!alb_is_cxx(type) || !alb_is_record(type) || type->is_tuple ||
      (type->traits & (ALB_TRAIT_HANDLE | ALB_TRAIT_RESOURCE)))
    return false;
  unsigned flags = type->cxx ? type->cxx->flags : 0;
  if (type->standard || (type->traits & ALB_TRAIT_FINALIZE))
    return flags & ALB_CLASS_POINTS_TO_CLASS;
  return (type->traits & ALB_TRAIT_POINTER) || (flags & ALB_CLASS_HOLDS_POINTER);
}

/* ---- class.c ---- */

/* The number of steps from a type up to a base, by the shortest way; or -1. alb_derives_from is
   stricter, since it accepts only a base that lies at the same address. */
int alb_base_distance(const alb_type *type, const alb_type *base);

static inline bool alb_inherits(const alb_type *type, const alb_type *base) {
  return alb_base_distance(type, base) >= 0;
}

/* Gives the address of the object's part that is a `base`, or NULL if it has none. It reads the
   object only to reach a virtual base. */
void *alb_upcast(const alb_type *type, const alb_type *base, void *object);

/* Where a base lies in a type. False if it is no base, or can be reached only as a virtual one. */
bool alb_base_offset(const alb_type *type, const alb_type *base, size_t *offset);

/* The most derived reflected class of a live object, and its address as that. */
alb_value alb_dynamic_type(const alb_type *type, void *object);

/* Runs a thunk, under the guard if there is one. An exception gives false. */
bool alb_run_guarded(alb_thunk guard, alb_thunk thunk, unsigned branch, void *result,
                     void *const *args, alb_error *error);
void alb_describe_exception(char *text, size_t size, const char *type, const char *what);

/* The generated subclass that this constructor makes, or NULL. */
const alb_subclass_desc *alb_subclass_of(const alb_function *constructor);

/* The steps of alb_refresh. */
void alb_forget_class(alb_type *type);
void alb_gather_class(alb_type *declared);

/* ---- scope.c ---- */

/* The length of a name's first part: 4 for "phys::Body::mass". */
size_t alb_first_part_length(const char *name);
const char *alb_last_part(const char *name);

/* The symbol for `scope::name`, or none. */
alb_symbol alb_find_in_scope(const alb_symbols *symbols, const char *scope, const char *name);

/* The place in the module's list of the next function that has the same name as that at `index`.
   Gives 0 if there is none. */
static inline size_t alb_next_overload(const alb_module *module, size_t index) {
  bool is_listed = module->lasting && module->overloads;
  return is_listed && index < module->descriptor->function_count ? module->overloads[index] : 0;
}

/* The first function that is a constructor of the class, in any module; or NULL. With a `member`
   such as "<subclass>", it is one with that name in the class. It sets `error` only if memory runs
   out. */
const alb_function *alb_find_constructor(const alb_type *type, const char *member,
                                         alb_error *error);

/* Writes a declaration such as "add(const char *name, [float mass]) const". */
const char *alb_spell_function(const alb_function *function, char *text, size_t size);

/* ---- load/defaults.c ---- */

/* How many parameters a call must have. The rest have default arguments. */
size_t alb_required_count(const alb_function *function);

/* The function's signature with only its first `count` parameters; NULL if memory runs out. Its
   thunk still needs a NULL after the last argument. */
const alb_type *alb_shorter_signature(const alb_function *function, size_t count);

#endif
