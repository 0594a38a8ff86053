/* The Lua layer: gives a Lua state all that a registry holds.

   No function here raises a Lua error, so all are safe outside a protected call. Each has its
   stack effect noted as in Lua's manual, [-popped, +pushed]; on failure nothing is pushed. */
#ifndef ALBEDO_BIND_H
#define ALBEDO_BIND_H

#include "reflect.h"

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* Attaches the state to `registry`. Scripts can then `require "albedo"`, and require any of the
   registry's modules by name, whenever it is registered. Call it once, after luaL_openlibs.
   [-0, +0] */
ALB_API alb_status alb_lua_open(struct lua_State *L, alb_registry *registry, alb_error *error);

/* As alb_lua_open, for a host that only binds and wants to link less. Scripts get no albedo.save,
   load, encode or decode, and a native reload is refused while the state is open. [-0, +0] */
ALB_API alb_status alb_lua_open_minimal(struct lua_State *L, alb_registry *registry,
                                        alb_error *error);

/* The entry point of `require "albedo"`. A state with no registry gets one of its own. */
ALB_API int luaopen_albedo(struct lua_State *L);

/* The entry point of `require "albedo.inspect"`, with which a script starts the inspector. Only
   `albedo run` and stock Lua find it by themselves; a host may add it to package.preload. */
ALB_API int luaopen_albedo_inspect(struct lua_State *L);

/* The state's registry, or NULL. [-0, +0] */
ALB_API alb_registry *alb_lua_registry(struct lua_State *L);

/* Pushes a module's table, for a host that offers no `require`. [-0, +1] */
ALB_API alb_status alb_lua_push_module(struct lua_State *L, const char *name, alb_error *error);

/* How a script gets an object. Numbers, enums, bools and pointers are always read as values. */
enum {
  ALB_LUA_REFERENCE = 0, /* the object itself, until you invalidate it */
  ALB_LUA_CONST = 1,     /* as a reference, but read-only */
  ALB_LUA_COPY = 2,      /* a copy that Lua owns */
  ALB_LUA_SCOPED = 4     /* for alb_lua_call: invalidate it when the call returns */
};

/* Pushes the object, or nil for NULL. With the type `char`, `object` is a C string. [-0, +1] */
ALB_API alb_status alb_lua_push(struct lua_State *L, const alb_type *type, const void *object,
                                unsigned flags, alb_error *error);

/* Pushes an object that moves: every use asks the resolver. `flags` may be ALB_LUA_CONST.
   [-0, +1] */
ALB_API alb_status alb_lua_push_id(struct lua_State *L, const alb_type *type,
                                   const alb_resolver *resolver, uint64_t id, unsigned flags,
                                   alb_error *error);

/* The address of the live object of this type, or of one derived from it, at `index`; else NULL.
   A read-only object is given only with ALB_LUA_CONST. [-0, +0] */
ALB_API void *alb_lua_to(struct lua_State *L, int index, const alb_type *type, unsigned flags,
                         alb_error *error);

typedef struct alb_lua_arg {
  const alb_type *type;
  const void *object;
  unsigned flags;
} alb_lua_arg;

/* Pops a function and calls it, protected, with the arguments as alb_lua_push gives them. Unless
   `result` is NULL, the first result is checked and stored there. A script's error comes back
   with its traceback. [-1, +0] */
ALB_API alb_status alb_lua_call(struct lua_State *L, const alb_lua_arg *args, size_t count,
                                const alb_value *result, alb_error *error);

/* Sets who hears of an error in a callback when no script is waiting for the C code that called
   it. The default is lua_warning. [-0, +0] */
typedef void (*alb_lua_error_handler)(void *context, const char *message);
ALB_API void alb_lua_on_error(struct lua_State *L, alb_lua_error_handler handler, void *context);

/* Callbacks run only on the thread that opened the state. Call this after handing the state to
   another. [-0, +0] */
ALB_API void alb_lua_claim_thread(struct lua_State *L);

#ifdef __cplusplus
}
#endif

#endif
