/* Calls from Lua into C, and what callbacks need to know of them. */
#ifndef ALBEDO_BIND_CALL_CALL_H
#define ALBEDO_BIND_CALL_CALL_H

#include "bind/convert/convert.h"
#include "reflect/object/factory.h"
#include "reflect/object/parts.h"

/* ---- plan.c and passing.c ---- */

/* How take.h gets the usual Lua value for a parameter. */
typedef enum passing {
  PASS_DOUBLE,
  PASS_FLOAT,
  PASS_INTEGER,
  PASS_STRING,
  PASS_STRUCT,
  PASS_POINTER,
  PASS_BYTES, /* a pointer that takes a string, with its length just after it */
  PASS_ARRAY, /* any other pointer with `len` */
  PASS_OUT,   /* a pointer to a number or to a pointer, which starts as zero */
  PASS_READY, /* a length or an `out` struct, which another step has filled in */
  PASS_NONE,  /* user data, which is NULL; or, in short_call.c, no parameter at all */
  PASS_BOOL,
  PASS_CHECKED, /* a number that is `inout`, is a set of flags, or is a real with checks */
  PASS_HANDLE,
  PASS_TESTED, /* a pointer with `requires` */
  PASS_HOSTED, /* a pointer to a struct that holds ids */
  PASS_GENERAL /* only arguments.c can convert it */
} passing;

/* How a result or an output reaches the script. */
typedef enum giving {
  GIVE_NOTHING,
  GIVE_NUMBER,
  GIVE_STRING,
  GIVE_ID,
  GIVE_STRUCT, /* C writes it into a new value */
  GIVE_POINTER,
  GIVE_OWNED,  /* an object that Lua comes to own */
  GIVE_GENERAL /* only results.c can give it */
} giving;

/* What a call must do besides converting values. A *plain* call has none but the first, or else
   destroys one object. */
enum {
  DUTY_REQUIRE = 1, /* take.h sees to this one itself */
  DUTY_CLEAR = 2,
  DUTY_MOVE = 4, /* `borrowed` or `detached` changes an argument's owner */
  DUTY_DESTROY = 8,
  DUTY_PARTS = 16,     /* it destroys or clears an argument, or seems to */
  DUTY_HOLD = 32,      /* C keeps an argument or a callback */
  DUTY_HOOK = 64,      /* it is a type's `init` or `finalize` */
  DUTY_STANDARD = 128, /* some parameter is for standard.c */
  DUTY_RESULTS = 256   /* a result has GIVE_GENERAL */
};

/* A plain call must fit in the stack that Lua gives every C function. */
enum { MAX_PLAIN_PARAMS = 16, MAX_PLAIN_RESULTS = 5 };

struct param_plan;

/* Pushes a result, or what an `out` points to. */
typedef void (*giver)(lua_State *L, const cell *value, const struct param_plan *output);

typedef struct param_plan {
  uint8_t passing, giving;
  uint8_t position;
  uint8_t given;    /* the stack index of the script's argument, or 0 */
  int8_t length_at; /* how many parameters later an array's length is; or 0 */
  bool hidden;      /* the script does not give it */
  bool is_nullable;
  bool takes_table; /* tables.c can take one for it */
  uint16_t refused; /* object flags that arguments.c must judge */
  uint16_t room;    /* for elements, in `spare` */
  klass *class;     /* of a struct, or of a pointer's target */
  const alb_field *field;
  object *spare; /* the array that stands in for a table, or NULL; see tables.c */
  union {
    struct { /* of an input: the limits of an integer, or of an array's count */
      int64_t min, max;
    };
    struct {      /* of the result, or of a parameter with `out` or `inout` */
      giver give; /* unless it has GIVE_GENERAL */
      const struct param_plan *next_output;
    };
  };
} param_plan;

/* Runs in place of the call to C. Like that call, it must raise nothing. */
typedef void (*interceptor)(lua_State *L, void *result, void *const *args);

/* How to call one function, worked out once. It is the first upvalue of the function's closure.
   Unless that calls a function pointer, the second is its address, which Lua gives more quickly. */
typedef struct call_plan {
  context *ctx;
  alb_address address; /* NULL if it cannot be called */
  alb_thunk thunk;
  const alb_type *signature;
  const alb_function *function; /* NULL for a function pointer */
  const char *name;
  const alb_field *userdata; /* a field of the second upvalue, for a `userdata` parameter */
  struct call_plan *next;
  struct call_plan *larger;  /* takes its place, once a native reload has added parameters */
  param_plan *result;        /* it follows the parameters */
  const param_plan *outputs; /* the first parameter with `out` or `inout` */
  uint8_t room;              /* for parameters */
  uint8_t last_destroyed;    /* the position of the last parameter in `destroyed` */
  bool stale;                /* a native reload has come since it was made */
  bool takes_usual;          /* take.h can get every parameter */
  bool reserves;             /* some result has GIVE_STRUCT or GIVE_OWNED */
  bool writes_back;          /* C may write to an array that stands in for a table */
  unsigned duties;
  uint64_t destroyed; /* a bit for each parameter */
  int visible, result_count;
  int plain_count;    /* `visible` while a plain call is possible; else -1 */
  int short_count;    /* the same, while `body` also suits the plan */
  lua_CFunction body; /* of its closure */
  interceptor intercept;
  alb_guarded guarded; /* for C++, `address` points to this */
  alb_release_guess guess;
  param_plan params[];
} call_plan;

static inline const call_plan *plan_of_param(const param_plan *param) {
  return ALB_OUTER(call_plan, params, (param_plan *)param - param->position);
}

static inline bool takes_elements(const param_plan *param) {
  return param->passing == PASS_BYTES || param->passing == PASS_ARRAY;
}

void alb_plan_passing(call_plan *how);
void alb_push_function(lua_State *L, context *ctx, const alb_function *function);
void alb_push_c_pointer(lua_State *L, context *ctx, const alb_type *signature, const void *pointer,
                        int holder);
/* Pushes a plan for alb_call_plan to call a function pointer field by. The running function's
   second upvalue is the field's struct. */
void alb_push_field_plan(lua_State *L, context *ctx, const alb_field *field, interceptor intercept);
/* The plan for a function's own signature, or for a shorter one. It lasts as long as the state. */
const call_plan *alb_plan_for(lua_State *L, context *ctx, const alb_function *function,
                              const alb_type *signature);
const call_plan *alb_plan_of(lua_State *L, int index); /* NULL for any other value */
void alb_refresh_plans(context *ctx);
const call_plan *alb_renew_plan(lua_State *L, const call_plan *stale);

static inline const call_plan *alb_current_plan(lua_State *L, const call_plan *how) {
  return how->stale ? alb_renew_plan(L, how) : how;
}

/* `T **x ALB(out, len(n))` with an `out` count: C gives back an array of its own. */
static inline bool gives_array(const alb_field *param) { return alb_is_counted_later(param); }

/* ---- give.c ---- */

giver alb_giver_for(const param_plan *output); /* by its `giving` */

/* Pushes the part of the object at `whole` that lies at the address, if that part can move. */
bool alb_push_moving_part(lua_State *L, int whole, const alb_type *pointer, const void *address);

/* ---- short_call.c ---- */

lua_CFunction alb_body_for(const call_plan *how); /* the C function that suits its closure */

/* ---- plain_call.c and call.c: these take the arguments from the stack ---- */

/* The count of arguments must be `plain_count`. If one is not the usual value, the call goes a
   slower way, or with `gives_up` this gives -1 and does nothing. */
int alb_call_plainly(lua_State *L, const call_plan *how, bool gives_up);
void alb_finish_plain_call(frame *running, context *ctx); /* as alb_finish_call does */

int alb_call_with_any_count(lua_State *L, const call_plan *how);
int alb_call_plan(lua_State *L, const call_plan *how);      /* for a call that is not plain */
int alb_call_generally(lua_State *L, const call_plan *how); /* for one that take.h has refused */

/* Makes any call. */
static inline int alb_call_with(lua_State *L, const call_plan *how) {
  return ALB_LIKELY(lua_gettop(L) == how->plain_count) ? alb_call_plainly(L, how, false)
                                                       : alb_call_with_any_count(L, how);
}

/* A result that is a reference comes as the object, or the array of one, that it refers to. */
int alb_call_for_place(lua_State *L, const call_plan *how);

/* Makes a plain call with the arguments above `base`. If it cannot, it only gives false. */
bool alb_call_into(lua_State *L, const call_plan *how, int base, void *result);

/* ---- The general call: arguments.c, call.c and results.c ---- */

typedef struct argument {
  cell value;     /* what C gets, unless it is a struct */
  cell pointee;   /* what an `out` or `inout` scalar points to */
  int given;      /* the stack index of the script's argument, or 0 */
  int source;     /* of the Lua value that holds its bytes, or 0 */
  int object;     /* of what ends, or lends, for it: `source`, or else its master copy; or 0 */
  int live;       /* of the part of a `live` property that C writes, or 0 */
  int owned;      /* of the reference reserved for an `owned` result, or 0 */
  object *header; /* of the value at `object`, if it is an object */
  size_t count;   /* of elements; for a length, that of its arrays */
  bool counted;
} argument;

typedef struct call {
  lua_State *L;
  const call_plan *plan;
  const alb_type *signature;
  argument args[ALB_MAX_PARAMS + 1]; /* the result follows the parameters, and extras that */
  void *addresses[ALB_MAX_PARAMS];
  struct extras *extras; /* NULL unless the function is variadic */
  bool is_general;       /* arguments.c has converted its arguments */
  bool has_parts;
  bool gives_place; /* see alb_call_for_place */
  frame running;
  uint64_t records_before;      /* the registry's `records_made` when C was entered */
  alb_parts destroyed, cleared; /* only if it `has_parts` */
} call;

static inline argument *argument_for(call *c, const alb_field *param) {
  return &c->args[param - c->signature->fields];
}

error_path alb_argument_path(const call *c, const alb_field *param);
bool alb_may_give_pointer(const alb_type *signature);
bool alb_may_return_into_string(const alb_type *signature);
void alb_convert_arguments(call *c);
void alb_fix_addresses(call *c); /* allocates nothing */

/* Leaves the call's frame, and ends what the function has destroyed. It raises nothing. */
void alb_finish_call(call *c);

/* A quick test for the usual case: a whole object of C's that nothing holds or uses. */
static inline bool alb_is_surely_destroyable(context *ctx, const object *o) {
  const alb_registry *registry = ctx->registry;
  return o->kind == KIND_REFERENCE && o->address && !(o->flags & FLAG_INNER) && !parent_of(o) &&
         !is_array(o) && !registry->mappings &&
         !(registry->masters.count && alb_master_at(registry, o->address)) &&
         !(registry->blocks && alb_room_at(ctx, o->address)) &&
         !((alb_frame(ctx) || ctx->policy) && alb_in_use(ctx, o->address, o->class->type->size));
}

/* Ends the object at `index`, which a pointer with `destroys` was given. */
static inline void alb_end_argument(lua_State *L, int index, const alb_field *param,
                                    const argument *arg, uint64_t records_before) {
  alb_registry *registry = arg->header->class->ctx->registry;
  alb_end_destroyed(L, index, arg->header, arg->value.pointer);
  if (alb_has_records(registry))
    alb_forget_destroyed(registry, param->type->target, arg->value.pointer, records_before);
}

static inline bool alb_may_own_results(const call_plan *how) {
  return (how->duties & DUTY_RESULTS) || how->result->giving == GIVE_OWNED;
}

void *alb_prepare_results(call *c);
void alb_secure_results(call *c); /* allocates nothing */
int alb_push_results(call *c);

/* ---- tables.c ---- */

/* Copies what C has written to each table that take.h took. It runs no finalizer, and none may have
   run since C did: that could have used the same spare. */
void alb_write_back(lua_State *L, const call_plan *how, const argument *args);

/* ---- parts.c: these go just before and after the function runs, and raise nothing ---- */

bool alb_note_argument_parts(call *c); /* false if there is nothing to end */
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

bool alb_meets_requirements(const alb_field *param,
                            void *pointer); /* false if one cannot be asked */
void alb_check_required(call *c);           /* before the call; allocates nothing */
void alb_check_cleared(call *c);            /* likewise */
void alb_clear_handles(call *c);            /* after it; cannot fail */
void alb_move_handles(call *c);             /* after it */

/* The object that the script gave for a parameter, or NULL. */
static inline object *object_for(call *c, const alb_field *param) {
  return argument_for(c, param)->header;
}

/* Makes the reference on top end with each argument that `field` is borrowed from. */
void alb_borrow(call *c, const alb_field *field);

#endif
