/* Lua functions as C function pointers. */
#ifndef ALBEDO_BIND_CALL_CALLBACK_H
#define ALBEDO_BIND_CALL_CALLBACK_H

#include "bind/call/call.h"
#include "reflect/object/ffi.h"

enum {
  CALLBACK_FUNCTION = 1,
  CALLBACK_NEXT,   /* the same function's callback for another signature */
  CALLBACK_RESULT, /* what its last result points into */
  CALLBACK_USER_VALUES = CALLBACK_RESULT
};

/* A callback's userdata. */
typedef struct whole_callback {
  callback base;
  _Atomic(void *) given; /* where it has just constructed its result */
} whole_callback;

/* Whether it is a pointer to one struct or opaque object, and no annotation says more. */
static inline bool alb_is_object_param(const alb_field *param) {
  const alb_type *type = param->type;
  return (alb_points_to(type, ALB_KIND_STRUCT) || alb_points_to(type, ALB_KIND_OPAQUE)) &&
         !param->attributes.words && !type->target->is_handle && !type->target->standard;
}

/* ---- trampoline.c ---- */

/* One call from C. */
typedef struct invocation {
  context *ctx;
  const alb_closure *closure;
  const alb_type *signature;
  void *result;
  void *const *args;
  const frame *waiting; /* the script's call into C, if there is one */
} invocation;

/* In the protected call, the index of a userdata that has the user values above. */
enum { CALLBACK = 2 };

/* The steps of a call from C. Pushing the arguments returns how many results to ask for. The
   results are then taken from just above CALLBACK. Ending the temporaries raises nothing. */
int alb_push_callback_arguments(lua_State *L, const invocation *call, const alb_field *dropped);
void alb_give_callback_results(lua_State *L, const invocation *call);
void alb_end_temporaries(alb_registry *registry, const invocation *call, uintptr_t here);

/* The handler that C calls. It is safe even after the Lua function has been collected. */
void alb_run_callback(alb_closure *closure, void *result, void *const *args);

/* The same for any other call from C. `body` runs protected, with `call` as its argument. */
void alb_run_for_c(invocation *call, lua_CFunction body);

/* ---- unwind.c ---- */

bool alb_unwinds(const error_path *where); /* of a function pointer */

/* As alb_run_callback, but after an error it does not return to C, if a script waits for that. */
void alb_run_unwinding_callback(alb_closure *closure, void *result, void *const *args);

/* ---- callback.c ---- */

const alb_field *alb_unmarked_userdata(const alb_type *signature);

/* Lets C find the callback on top, which has its closure and its function. */
void alb_list_callback(lua_State *L, context *ctx);

/* As alb_push_callback_at, for a callback that may be waiting for its finalizer. */
bool alb_push_dying_callback(lua_State *L, context *ctx, const void *code);

#endif
