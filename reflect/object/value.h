/* Constructs, copies, moves and finalizes values that lie side by side. A C++ class does these
   itself, through its `operations`, which may be missing or throw. A function that gives false has
   set `error`, which may be NULL. release.h destroys values together with all that they own. */
#ifndef ALBEDO_REFLECT_OBJECT_VALUE_H
#define ALBEDO_REFLECT_OBJECT_VALUE_H

#include <string.h>

#include "reflect/registry/class.h"

enum { ALB_BATCH_BYTES = 12 * 1024 };

/* So many values of this size fit in the nearest cache together. */
static inline size_t alb_batch_size(size_t size) { return ALB_BATCH_BYTES / (size + 1) + 1; }

/* Nothing here fails for any other type. */
static inline bool alb_runs_operations(const alb_type *type) {
  return type->traits & ALB_TRAIT_OPERATIONS;
}

static inline bool alb_has_destructor(const alb_type *type) {
  return type->operations && !(type->operations->flags & ALB_CLASS_TRIVIAL_DESTROY);
}

/* Each gives a phrase such as "owns memory", or NULL if the type can do it. */
const char *alb_why_unconstructible(const alb_type *type); /* with no arguments */
const char *alb_why_uncopyable(const alb_type *type);      /* by assignment */
const char *alb_why_unclonable(const alb_type *type);
const char *alb_why_immovable(const alb_type *type);

/* Zeroes the values, and then starts them as alb_init_values does. */
bool alb_construct_values(const alb_type *type, void *first, size_t count, alb_error *error);

/* Runs the constructors and `init` hooks of values that are already zeroed. Members start before
   their owner. A failure leaves zeros, and no value. */
bool alb_init_values(const alb_type *type, void *first, size_t count, alb_error *error);

/* The same for one struct. It also starts any flexible array, and sets that array's length. */
bool alb_init_object(const alb_type *type, char *object, size_t tail_count, alb_error *error);

/* Runs the `finalize` hooks and destructors in the reverse order, and frees nothing itself. */
void alb_finalize_values(const alb_type *type, void *first, size_t count);

/* Assigns to a value that has been constructed. */
bool alb_assign_by_operations(const alb_type *type, void *to, const void *from, alb_error *error);

static inline bool alb_copy_value(const alb_type *type, void *to, const void *from,
                                  alb_error *error) {
  if (type->traits & ALB_TRAIT_MOVE) return alb_assign_by_operations(type, to, from, error);
  memmove(to, from, type->size);
  return true;
}

/* Constructs a copy in bytes that hold no value. */
bool alb_clone_value(const alb_type *type, void *to, const void *from, alb_error *error);

/* `to` holds no values before, and `from` holds none after. The two must not overlap. A failure
   leaves the values where they were. */
bool alb_move_values(alb_registry *registry, const alb_type *type, void *to, void *from,
                     size_t count, alb_error *error);

/* The same where nothing may fail. A value whose move throws is replaced by a new one. */
void alb_force_move(alb_registry *registry, const alb_type *type, void *to, void *from,
                    size_t count);

/* Exchanges two values. A failure leaves both as they were. */
bool alb_swap_values(alb_registry *registry, const alb_type *type, void *a, void *b,
                     alb_error *error);

/* The two halves of a move, for when C++ does the other. The first leaves a source that still needs
   its destructor. The second runs only that, and no hook. */
bool alb_move_construct(const alb_type *type, void *to, void *from, alb_error *error);
void alb_destroy_sources(const alb_type *type, void *first, size_t count);

/* Runs one of a class's thunks, under its module's guard. */
bool alb_run_operation(const alb_type *type, alb_thunk thunk, void *object, void *const *args,
                       alb_error *error);

#endif
