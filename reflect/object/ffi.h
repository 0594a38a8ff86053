/* libffi: calls that have no thunk, and C function pointers made at run time. */
#ifndef ALBEDO_REFLECT_OBJECT_FFI_H
#define ALBEDO_REFLECT_OBJECT_FFI_H

#include "reflect/registry/model.h"

/* Fails if libffi cannot pass the signature's types. After it, a call cannot fail. */
alb_status alb_foreign_prepare(const alb_type *signature, alb_error *error);

alb_status alb_foreign_call(const alb_type *signature, alb_address address, void *result,
                            void *const *args, alb_error *error);

/* Prepares one call of a variadic function. `whole` has a parameter for each argument, and the
   first `fixed` are the function's own. It can be called until the arena is freed. */
alb_status alb_foreign_prepare_variadic(alb_type *whole, size_t fixed, alb_arena *arena,
                                        alb_error *error);

typedef struct alb_closure alb_closure;

/* `result` is zeroed first. */
typedef void (*alb_closure_handler)(alb_closure *closure, void *result, void *const *args);

/* C may keep a pointer for longer than it said, so a closure's code stays callable until the
   registry is destroyed. A released one waits a while, and then serves its signature again. */
struct alb_closure {
  void *code;
  const alb_type *signature;
  alb_closure_handler handler; /* with none, a call goes to `fallback`, or else gives zero */
  alb_address fallback;        /* the C function that it stands in for */
  void *context;
  bool idle; /* released, and not yet acquired again */
  void *writable;
  alb_closure *next, *next_idle;
  int64_t number; /* from 1, in the order of their making */
};

alb_closure *alb_closure_acquire(const alb_type *signature, alb_error *error);
void alb_closure_release(alb_closure *closure);

/* Calls the fallback, if there is one. */
void alb_closure_fall_back(const alb_closure *closure, void *result, void *const *args);

/* The fallback of the closure that has this code; any other function as it is. */
alb_address alb_closure_origin(const alb_registry *registry, alb_address function);

void alb_closures_free(alb_registry *registry);

#endif
