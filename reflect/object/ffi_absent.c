/* ffi.h for a target that has no libffi, such as WebAssembly. Calls by thunks still work there. */
#include "reflect/object/ffi.h"

#ifdef ALB_NO_FFI

static alb_status refuse(const char *what, alb_error *error) {
  return alb_fail(error, ALB_ERROR_UNAVAILABLE,
                  "%s needs libffi, which this Albedo was built without", what);
}

alb_status alb_foreign_prepare(const alb_type *signature, alb_error *error) {
  return refuse(signature->is_variadic ? "a variadic call" : "a call that has no thunk", error);
}

alb_status alb_foreign_call(const alb_type *signature, alb_address address, void *result,
                            void *const *args, alb_error *error) {
  (void)address, (void)result, (void)args;
  return alb_foreign_prepare(signature, error);
}

alb_status alb_foreign_prepare_variadic(alb_type *whole, size_t fixed, alb_arena *arena,
                                        alb_error *error) {
  (void)whole, (void)fixed, (void)arena;
  return refuse("a variadic call", error);
}

alb_closure *alb_closure_acquire(const alb_type *signature, alb_error *error) {
  (void)signature;
  refuse("giving C a Lua function", error);
  return NULL;
}

/* No closure is ever made, so the rest have nothing to do. */

void alb_closure_release(alb_closure *closure) { (void)closure; }

void alb_closure_fall_back(const alb_closure *closure, void *result, void *const *args) {
  (void)closure, (void)result, (void)args;
}

alb_address alb_closure_origin(const alb_registry *registry, alb_address function) {
  (void)registry;
  return function;
}

void alb_closures_free(alb_registry *registry) { (void)registry; }

#endif
