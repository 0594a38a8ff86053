/* Calls from Lua into C, and what callbacks need to know of them. */
#ifndef ALBEDO_BIND_CALL_CALL_H
#define ALBEDO_BIND_CALL_CALL_H

#include "bind/convert/convert.h"
#include "reflect/object/parts.h"

/* ---- plan.c ---- */

/* How a parameter or a result is passed in a *plain* call: one with no annotation to act on. */
typedef enum passing {
  PASS_GENERAL,
  PASS_VOID,
  PASS_DOUBLE,
  PASS_FLOAT,
  PASS_INT,
  PASS_BOOL,
  PASS_STRING,
  PASS_POINTER,
  PASS_STRUCT,
  PASS_HANDLE,
  PASS_HOSTED /* a pointer to a struct that holds ids, which are checked if a script made it */
} passing;

enum { MAX_PLAIN_PARAMS = 12 };

typedef struct param_plan {
  klass *class;     /* of a struct, or of a pointer's target */
  uint16_t refused; /* object flags that rule out a plain call */
  uint8_t passing;
  bool hidden; /* the script does not give it */
} param_plan;

/* Runs in place of the call to C. Like that call, it must raise nothing. */
typedef void (*interceptor)(lua_State *L, void *result, void *const *args);

/* How to call one function, worked out once. It is the first upvalue of the function's closure. */
typedef struct call_plan {
  context *ctx;
  alb_address address; /* NULL if it cannot be called */
  alb_thunk thunk;
  const alb_type *signature;
  const alb_function *function; /* NULL for a function pointer */
  const char *name;
  const alb_field *userdata; /* a field of the second upvalue, for a `userdata` parameter */
  struct call_plan *next;
  struct call_plan *larger; /* takes its place, once a native reload has added parameters */
  uint8_t room;             /* for parameters */
  bool stale;               /* a native reload has come since it was made */
  int visible;
  int plain_count; /* `visible` while a plain call is possible; else -1 */
  bool is_plain;
  bool has_standard;  /* some parameter is for standard.c */
  bool has_handles;   /* some parameter is for handles.c */
  bool may_free;      /* it destroys or clears an argument, or seems to */
  lua_CFunction body; /* of its closure */
  interceptor intercept;
  alb_release_guess guess;
  param_plan result, params[];
} call_plan;

void alb_push_function(lua_State *L, context *ctx, const alb_function *function);
void alb_push_c_pointer(lua_State *L, context *ctx, const alb_type *signature, const void *pointer,
                        int holder);
/* Pushes a plan for alb_call_plan to call a function pointer field by. The running function's
   second upvalue is the field's struct. */
void alb_push_field_plan(lua_State *L, context *ctx, const alb_field *field, interceptor intercept);
const call_plan *alb_plan_of(lua_State *L, int index); /* NULL for any other value */
void alb_refresh_plans(context *ctx);
const call_plan *alb_renew_plan(lua_State *L, const call_plan *stale);

static inline const call_plan *alb_current_plan(lua_State *L, const call_plan *how) {
  return how->stale ? alb_renew_plan(L, how) : how;
}

/* `T **x ALB(out, len(n))` with an `out` count: C gives back an array of its own. */
static inline bool gives_array(const alb_field *param) { return alb_is_counted_later(param); }

/* ---- fast_call.c and call.c: the closures' C functions ---- */

lua_CFunction alb_plain_body(const call_plan *how);
int alb_call_general(lua_State *L);

/* Both take the arguments from the stack, whatever function is running. alb_call_plan makes a
   general call. alb_call_with tries a plain call first. */
int alb_call_plan(lua_State *L, const call_plan *how);
int alb_call_with(lua_State *L, const call_plan *how);

/* Makes a plain call with the arguments above `base`, if it can. False, with nothing done, if not.
 */
bool alb_call_into(lua_State *L, const call_plan *how, int base, void *result);

/* ---- The general call: arguments.c, call.c and results.c ---- */

typedef struct argument {
  cell value;   /* what C gets, unless it is a struct */
  cell pointee; /* what an `out` or `inout` scalar points to */
  int given;    /* the stack index of the script's argument, or 0 */
  int source;   /* of the Lua value that holds its bytes, or 0 */
  int object;   /* of what ends, or lends, for it: `source`, or else its master copy; or 0 */
  int live;     /* of the part of a `live` property that C writes, or 0 */
  int owned;    /* of the reference reserved for an `owned` result, or 0 */
  size_t count; /* of elements; for a length, that of its arrays */
  bool counted;
} argument;

typedef struct call {
  lua_State *L;
  const call_plan *plan;
  const alb_type *signature;
  argument args[ALB_MAX_PARAMS + 1]; /* the result follows the parameters, and extras that */
  void *addresses[ALB_MAX_PARAMS];
  struct extras *extras; /* NULL unless the function is variadic */
  frame running;
  uint64_t records_before;      /* the registry's `records_made` when C was entered */
  alb_parts destroyed, cleared; /* only if the plan `may_free` */
} call;

static inline argument *argument_for(call *c, const alb_field *param) {
  return &c->args[param - c->signature->fields];
}

error_path alb_argument_path(const call *c, const alb_field *param);
void alb_convert_arguments(call *c);
void alb_fix_addresses(call *c); /* allocates nothing */

/* Leaves the call's frame, and ends what the function has destroyed. It raises nothing. */
void alb_finish_call(call *c);

void *alb_prepare_results(call *c);
void alb_secure_results(call *c); /* allocates nothing */
int alb_push_results(call *c);

/* ---- parts.c: these go just before and after the function runs, and raise nothing ---- */

void alb_note_argument_parts(call *c);
void alb_end_argument_parts(call *c);

/* ---- variadic.c: the arguments that `...` stands for ---- */

void alb_push_typed_value(lua_State *L, const alb_type *type, int value); /* for albedo.arg */

void alb_start_extras(call *c); /* while only the arguments are on the stack */
void alb_convert_extras(call *c);

/* Takes their addresses, and gives the signature to call by. It allocates nothing in Lua. Nothing
   may raise between this and alb_end_extras. */
const alb_type *alb_prepare_extras(call *c);
void alb_end_extras(call *c);

/* ---- by_value.c: handles and resources, as arguments and as results ---- */

void alb_pass_handle(call *c, argument *arg, const error_path *where); /* pushes its source */

/* For an argument that has its source: sets its `object`. */
void alb_find_resource(call *c, const alb_field *param);

/* Whether the call asks `is_valid` of nil or of an id that has ended, and so needs no call. */
bool alb_asks_of_ended_id(lua_State *L, const call_plan *how);

void alb_check_identities(call *c); /* before the call; allocates nothing in Lua */
void alb_update_resources(call *c); /* after it; cannot fail */

/* Whether the call frees a handle or a resource, and not what a pointer points to. */
static inline bool destroys_by_value(const call *c, const alb_field *param) {
  const alb_function *function = c->plan->function;
  return alb_destroys(function, param) &&
         (param->type->kind != ALB_KIND_POINTER || (function && function->unloads));
}

/* The three steps for a result, or an `out`, that is a struct or a handle. The first sets its
   source, if it needs one. The second allocates nothing. */
void alb_reserve_value(call *c, const alb_field *field);
void alb_secure_value(call *c, const alb_field *field);
void alb_push_value(call *c, const alb_field *field);

/* ---- standard.c: the types of C++'s standard library ---- */

static inline bool alb_takes_standard(const alb_field *param) {
  const alb_type *type = param->type;
  return type->standard || (type->kind == ALB_KIND_POINTER && type->target->standard &&
                            !alb_has(param, ALB_WORD_LEN));
}

void alb_pass_standard(call *c, const alb_field *param);
void alb_end_moved_arguments(call *c);       /* just after the call; it raises nothing */
void alb_finish_standard_arguments(call *c); /* once the results have been pushed */

/* ---- handles.c: `requires`, `clears`, `borrowed` and `detached` ---- */

static inline bool alb_is_handle_param(const alb_field *param) {
  return param->attributes.words & (ALB_BIT(ALB_WORD_REQUIRES) | ALB_BIT(ALB_WORD_CLEARS) |
                                    ALB_BIT(ALB_WORD_BORROWED) | ALB_BIT(ALB_WORD_DETACHED));
}

void alb_check_handles(call *c); /* before the call; allocates nothing */
void alb_clear_handles(call *c); /* after it; cannot fail */
void alb_move_handles(call *c);  /* after it */

/* The object that the script gave for a parameter, or NULL. */
static inline object *object_for(call *c, const alb_field *param) {
  int index = argument_for(c, param)->object;
  return index ? alb_to_object(c->L, index) : NULL;
}

/* Makes the reference on top end with each argument that `field` is borrowed from. */
void alb_borrow(call *c, const alb_field *field);

#endif
