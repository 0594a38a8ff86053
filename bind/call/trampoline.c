/* Runs a Lua function for C. It always returns: on any failure C gets zero. */
#include "bind/call/callback.h"
#include "bind/convert/fill_numbers.h"

enum {
  LARGEST_FRAMES = 1 << 23, /* bytes of stack that C may use between a call and a callback */
  KEPT_SLOTS = 2            /* the message handler and a table stay below what is called */
};

static void *pointer_arg(const invocation *call, const alb_field *param) {
  return alb_load_pointer(call->args[param - param->owner->fields]);
}

static bool is_counted(const alb_field *param) {
  return alb_has(param, ALB_WORD_LEN) ||
         (alb_has(param, ALB_WORD_TERMINATED) && !alb_is_output(param));
}

static size_t count_for(const invocation *call, const alb_field *param) {
  const alb_field *length = param->length;
  if (alb_has(param, ALB_WORD_TERMINATED)) return alb_terminated_count(pointer_arg(call, param));
  if (param->formula) {
    int64_t count = alb_formula_of_arguments(param->formula, call->args);
    return count > 0 ? (size_t)count : 0;
  }
  if (!length) return (size_t)param->value;
  bool by_pointer = length->type->kind == ALB_KIND_POINTER;
  const void *at =
      by_pointer ? pointer_arg(call, length) : call->args[length - length->owner->fields];
  int64_t count = at ? alb_load_integer(by_pointer ? length->type->target : length->type, at) : 0;
  return count > 0 ? (size_t)count : 0;
}

/* Such a parameter comes back as a further result. Structs and arrays are written in place. */
static bool is_returned(const alb_field *param) {
  return alb_is_output(param) && !alb_has(param, ALB_WORD_LEN) &&
         !is_aggregate(param->type->target) && !alb_is_std_list(param->type->target);
}

/* A copy of such a struct would share memory that it does not own, so the callback gets a
   reference. */
static bool goes_by_reference(const alb_field *param) {
  return param->type->traits &
         (ALB_TRAIT_FINALIZE | ALB_TRAIT_OWNS | ALB_TRAIT_LENGTH | ALB_TRAIT_RESOURCE);
}

static void push_by_reference(lua_State *L, const invocation *call, const alb_field *param) {
  const void *bytes = call->args[param - param->owner->fields];
  extension(alb_push_reference(L, call->ctx, shape_of(param->type), bytes, 0))->is_argument = true;
}

static bool may_point_to_container(const alb_type *type) {
  return type->kind == ALB_KIND_POINTER && type->target && alb_may_hold_elements(type->target);
}

/* C often calls back with the elements of a container in what the script passed to it. */
static void tie_to_waiting_call(lua_State *L, const invocation *call) {
  const alb_type *signature = call->waiting ? call->waiting->signature : NULL;
  for (size_t i = 0; signature && i < signature->count; i++) {
    const alb_type *type = signature->fields[i].type;
    if (!may_point_to_container(type)) continue;
    alb_push_copy(L, call->ctx, type, call->waiting->args[i]);
    lua_insert(L, -2);
    alb_tie_if_inside(L, lua_gettop(L) - 1);
    lua_remove(L, -2);
  }
}

/* A pointer to the stack between the script's call and `here` is to one of C's locals. */
static bool is_local(const frame *waiting, uintptr_t here, const void *pointer) {
  uintptr_t used = waiting ? (uintptr_t)waiting - here : 0;
  return used < LARGEST_FRAMES && (uintptr_t)pointer - here < used;
}

/* Whether it points to one of C++'s locals, or into an argument whose address is not listed. See
   alb_refused_by_cxx for those. */
static bool is_fleeting(const invocation *call, const void *pointer) {
  if (is_local(call->waiting, ALB_STACK_POSITION(), pointer)) return true;
  for (const frame *outer = call->waiting; outer; outer = outer->outer) {
    for (size_t i = 0; outer->signature && i < outer->signature->count; i++) {
      const alb_type *type = outer->signature->fields[i].type;
      if (!type->target_const) continue;
      uintptr_t start = (uintptr_t)alb_load_pointer(outer->args[i]);
      const alb_watch *watch = alb_watch_from(call->ctx->registry->watches, start, 0);
      if ((uintptr_t)pointer - start < type->target->size)
        return !(watch && watch->address == start) && !alb_room_at(call->ctx, pointer);
    }
  }
  return false;
}

/* A callback in a base's field gets `self` as the script knows it. */
static void push_object(lua_State *L, const invocation *call, const alb_field *param) {
  const alb_type *type = param->type;
  const void *pointer = pointer_arg(call, param);
  unsigned flags = const_flags(type->target_const);
  if (type->is_reference && flags && alb_is_simple_value(type->target) &&
      is_fleeting(call, pointer)) {
    alb_push_copy(L, call->ctx, type->target, pointer);
    return;
  }
  if (!type->target->is_base || type->target->derived_size ||
      !alb_push_derived_reference(L, call->ctx, type->target, pointer, flags))
    alb_push_pointer(L, call->ctx, type->target, pointer, flags);
  tie_to_waiting_call(L, call);
}

/* The type is a number or a pointer. */
static ALB_INLINE bool push_if_number(lua_State *L, const alb_type *type, const void *at) {
  if (ALB_LIKELY(type->kind == ALB_KIND_FLOAT && type->size == sizeof(double)))
    lua_pushnumber(L, ALB_LOAD(double, at));
  else if (type->kind == ALB_KIND_FLOAT && type->size == sizeof(float))
    lua_pushnumber(L, ALB_LOAD(float, at));
  else if (type->kind != ALB_KIND_POINTER)
    alb_push_scalar(L, type, at);
  else
    return false;
  return true;
}

static void push_argument(lua_State *L, const invocation *call, const alb_field *param) {
  const alb_type *type = param->type;
  if (alb_has(param, ALB_WORD_LEN) && alb_is_output(param) && pointer_arg(call, param))
    alb_push_reference(L, call->ctx, (shape){element_of(type), count_for(call, param), true},
                       pointer_arg(call, param), 0);
  else if (is_counted(param))
    alb_push_counted(L, call->ctx, type, pointer_arg(call, param), count_for(call, param));
  else if (alb_points_to(type, ALB_KIND_STRUCT) && !type->target->is_handle)
    push_object(L, call, param);
  else if (goes_by_reference(param))
    push_by_reference(L, call, param);
  else if (is_returned(param) && pointer_arg(call, param))
    alb_push_copy(L, call->ctx, type->target, pointer_arg(call, param));
  else
    alb_push_copy(L, call->ctx, type, call->args[param - param->owner->fields]);
}

static void push_unwrapped(lua_State *L, const invocation *call, const alb_field *param) {
  push_argument(L, call, param);
  if (alb_takes_standard(param)) alb_unwrap(L);
}

/* What the results point into stays alive until the callback's next call. */
static void give(lua_State *L, const invocation *call, const alb_type *type, int index, void *to) {
  error_path where = {.type = type, .function = "the callback's result"};
  cell scalar;
  const void *bytes = alb_stage_result(L, call->ctx, index, &where, &scalar);
  if (!lua_isnil(L, -1)) {
    alb_hold_for_c(L, call->ctx);
    if (lua_getiuservalue(L, CALLBACK, CALLBACK_RESULT) != LUA_TTABLE) {
      lua_pop(L, 1);
      lua_newtable(L);
      lua_pushvalue(L, -1);
      lua_setiuservalue(L, CALLBACK, CALLBACK_RESULT);
    }
    lua_insert(L, -2);
    lua_rawseti(L, -2, index);
  }
  lua_pop(L, 1);
  alb_error error;
  if (!(type->traits & ALB_TRAIT_MOVE))
    memcpy(to, bytes, type->size);
  else if (!(to == call->result ? alb_move_construct(type, to, (void *)bytes, &error)
                                : alb_copy_value(type, to, bytes, &error)))
    alb_raise_at(L, &where, "%s", error.message);
}

void alb_give_callback_results(lua_State *L, const invocation *call) {
  const alb_type *signature = call->signature;
  bool has_result = signature->target->kind != ALB_KIND_VOID;
  bool is_last = signature->target->traits & ALB_TRAIT_MOVE; /* so that no error leaves it made */
  int index = CALLBACK + 1 + has_result;
  if (has_result && !is_last) give(L, call, signature->target, CALLBACK + 1, call->result);
  for (const alb_field *param = signature->fields; param < signature->result; param++) {
    if (!is_returned(param)) continue;
    if (pointer_arg(call, param))
      give(L, call, param->type->target, index, pointer_arg(call, param));
    index++;
  }
  if (is_last) give(L, call, signature->target, CALLBACK + 1, call->result);
}

int alb_push_callback_arguments(lua_State *L, const invocation *call, const alb_field *dropped) {
  const alb_type *signature = call->signature;
  int results = signature->target->kind != ALB_KIND_VOID;
  alb_need_stack(L, (int)signature->count + 2 * LUA_MINSTACK);
  for (const alb_field *param = signature->fields; param < signature->result; param++) {
    if (param == dropped) continue;
    if (is_number(param->type) && !param->attributes.words) {
      push_if_number(L, param->type, call->args[param - signature->fields]);
      continue;
    }
    if (alb_is_object_param(param) && param->type->target->kind == ALB_KIND_STRUCT) {
      push_object(L, call, param);
      continue;
    }
    results += is_returned(param);
    if (!alb_has(param, ALB_WORD_USERDATA) && !(is_returned(param) && alb_has(param, ALB_WORD_OUT)))
      push_unwrapped(L, call, param);
  }
  return results;
}

static int call_function(lua_State *L) {
  const invocation *call = lua_touserdata(L, 1);
  const callback *self = lua_touserdata(L, CALLBACK);
  if (!self || self->closure != call->closure) {
    lua_settop(L, 1);
    if (call->closure->idle || !alb_push_dying_callback(L, call->ctx, call->closure->code))
      alb_raise(L, "C called a Lua function that has been collected: mark the parameter that took "
                   "it ALB(retained)");
    self = lua_touserdata(L, CALLBACK);
  }
  lua_getiuservalue(L, CALLBACK, CALLBACK_FUNCTION);
  int results = alb_push_callback_arguments(L, call, self->dropped);
  lua_call(L, lua_gettop(L) - CALLBACK - 1, results);
  if (results) alb_give_callback_results(L, call);
  if (call->signature->target->traits & ALB_TRAIT_MOVE)
    ((whole_callback *)self)->given = call->result;
  return 0;
}

/* The innermost frame, if that is a script's call into C; or else NULL. */
static frame *waiting_in(frame *innermost) { return innermost && innermost->L ? innermost : NULL; }

/* ---- Plain callbacks. Pushing a number or an object that is kept cannot raise, so they mostly
   need no C function around them. ---- */

/* Whether tie_to_waiting_call would do anything for it. */
static ALB_INLINE bool may_need_tying(const object *o, const frame *waiting) {
  if (o->kind != KIND_REFERENCE || parent_of(o) || !waiting || !waiting->signature) return false;
  for (size_t i = 0; i < waiting->signature->count; i++)
    if (may_point_to_container(waiting->signature->fields[i].type)) return true;
  return false;
}

/* Pushes what push_object would, if that is a kept object of the declared type and needs nothing
   done before or after. */
static ALB_NOINLINE bool push_kept(lua_State *L, context *ctx, const alb_type *type,
                                   const void *pointer) {
  const alb_type *target = alb_completed(type->target);
  const frame *waiting = waiting_in(alb_frame(ctx)->outer);
  if (!pointer || target->is_base || target->derived_size || (target->cxx && ctx->derived_count) ||
      (type->is_reference && type->target_const) ||
      is_local(waiting, ALB_STACK_POSITION(), pointer) ||
      (ctx->registry->blocks && alb_room_at(ctx, pointer)))
    return false;
  const object *o = (ctx->policy ? ctx->policy->push_kept : alb_push_kept_object)(
      L, ctx, target, pointer, const_flags(type->target_const));
  if (!o || !may_need_tying(o, waiting)) return o;
  lua_pop(L, 1);
  return false;
}

/* For a plain callback's function, where some argument is not kept. */
static int call_plain_function(lua_State *L) {
  const invocation *call = lua_touserdata(L, 1);
  lua_pushvalue(L, CALLBACK);
  int results = alb_push_callback_arguments(L, call, alb_unmarked_userdata(call->signature));
  lua_call(L, lua_gettop(L) - CALLBACK - 1, results);
  if (results) alb_give_callback_results(L, call);
  return 0;
}

static int convert_result(lua_State *L) {
  alb_give_callback_results(L, lua_touserdata(L, 1));
  return 0;
}

/* The result is on top, and may need converting or be wrong. */
static ALB_NOINLINE int check_result(lua_State *L, const alb_closure *closure, void *result) {
  invocation call = {.ctx = closure->context, .signature = closure->signature, .result = result};
  lua_pushcfunction(L, convert_result);
  lua_pushlightuserdata(L, &call);
  lua_pushnil(L);
  lua_rotate(L, -4, -1);
  return lua_pcall(L, CALLBACK + 1, 1, -(CALLBACK + 2 + KEPT_SLOTS));
}

/* These two replace the entry of TABLE_CALLED on top with one value: the error, if there is one. */
static ALB_NOINLINE int run_generally(lua_State *L, const alb_closure *closure, void *result,
                                      void *const *args, lua_CFunction body) {
  context *ctx = closure->context;
  invocation call = {ctx,    closure, closure->signature,
                     result, args,    waiting_in(alb_frame(ctx)->outer)};
  lua_pushcfunction(L, body);
  lua_pushlightuserdata(L, &call);
  lua_rotate(L, -3, -1);
  int status = lua_pcall(L, CALLBACK, 1, -(CALLBACK + 1 + KEPT_SLOTS));
  alb_end_temporaries(call.ctx->registry, &call, ALB_STACK_POSITION());
  return status;
}

static ALB_INLINE int run_plainly(lua_State *L, const alb_closure *closure, void *result,
                                  void *const *args) {
  const alb_field *param = closure->signature->fields, *end = closure->signature->result;
  int count = 0;
  for (; param != end; param++, args++) {
    if (!push_if_number(L, param->type, *args)) {
      if (param->type->target->kind == ALB_KIND_VOID || param->attributes.words) continue;
      if (!push_kept(L, closure->context, param->type, alb_load_pointer(*args))) {
        lua_pop(L, count);
        return run_generally(L, closure, result, args - (param - closure->signature->fields),
                             call_plain_function);
      }
    }
    count++;
  }
  int status = lua_pcall(L, count, 1, -(count + 1 + KEPT_SLOTS));
  const alb_type *type = end->type;
  if (!ALB_LIKELY(status == LUA_OK)) return status;
  if (!ALB_LIKELY(type->kind == ALB_KIND_FLOAT) && type->kind == ALB_KIND_VOID) return LUA_OK;
  return ALB_LIKELY(alb_fill_number(L, lua_type(L, -1), type, result))
             ? LUA_OK
             : check_result(L, closure, result);
}

/* ---- Around the call ---- */

void alb_end_temporaries(alb_registry *registry, const invocation *call, uintptr_t here) {
  const alb_type *signature = call->signature;
  for (const alb_field *param = signature->fields; param < signature->result; param++) {
    if (is_number(param->type)) continue;
    void *pointer = param->type->kind == ALB_KIND_POINTER ? pointer_arg(call, param) : NULL;
    if (goes_by_reference(param))
      alb_invalidate(registry, param->type, call->args[param - signature->fields]);
    if (!pointer || !(is_local(call->waiting, here, pointer) || alb_has(param, ALB_WORD_SCOPED)))
      continue;
    if (is_counted(param))
      alb_invalidate_range(registry, pointer,
                           count_for(call, param) * element_of(param->type)->size);
    else
      alb_invalidate(registry, param->type->target, pointer);
  }
}

static ALB_NOINLINE void fail_without_room(context *ctx) {
  frame *waiting = waiting_in(alb_frame(ctx));
  if (waiting)
    waiting->failure = FAILURE_NO_ROOM;
  else
    alb_report(ctx, "a Lua callback could not run: no stack space, or its state is suspended");
}

/* Takes the error from the top of the stack. */
static ALB_NOINLINE void pass_on_error(lua_State *L, context *ctx) {
  frame *waiting = waiting_in(alb_frame(ctx));
  if (waiting && lua_checkstack(ctx->spare, LUA_MINSTACK)) {
    lua_xmove(L, ctx->spare, 1);
    waiting->failure = FAILURE_WAITING;
    return;
  }
  if (waiting)
    fail_without_room(ctx);
  else
    alb_report(ctx, lua_type(L, -1) == LUA_TSTRING
                        ? lua_tostring(L, -1)
                        : "a callback raised an error that is no string");
  lua_pop(L, 1);
}

/* A callback runs on the coroutine that waits for C, never on the one that made it. This gives NULL
   if it must not run. */
static ALB_INLINE lua_State *find_thread(context *ctx) {
  if (!ALB_LIKELY(alb_thread_id() == atomic_load_explicit(&ctx->thread, memory_order_relaxed))) {
    atomic_fetch_or(&ctx->alarm, alb_frame(ctx) ? ALARM_RAISE : ALARM_REPORT);
    return NULL;
  }
  const frame *waiting = waiting_in(alb_frame(ctx));
  if (waiting && waiting->failure) return NULL;
  lua_State *L = waiting ? waiting->L : ctx->main;
  /* A thread that waits for C cannot be suspended. */
  if (ALB_LIKELY((waiting || lua_status(L) == LUA_OK) && lua_checkstack(L, LUA_MINSTACK))) return L;
  fail_without_room(ctx);
  return NULL;
}

void alb_run_for_c(invocation *call, lua_CFunction body) {
  context *ctx = call->ctx;
  frame running;
  lua_State *L = find_thread(ctx);
  if (!L) return;
  call->waiting = waiting_in(alb_frame(ctx));
  alb_enter(&running, NULL, ctx, NULL, NULL);
  int status = alb_protect(L, body, call, 0, 0, true);
  alb_leave(&running, ctx);
  alb_end_temporaries(ctx->registry, call, ALB_STACK_POSITION());
  if (status != LUA_OK) pass_on_error(L, ctx);
}

void alb_run_callback(alb_closure *closure, void *result, void *const *args) {
  context *ctx = closure->context;
  lua_State *L = find_thread(ctx);
  if (!L) return;
  int top = stack_mark(L);
  frame running;
  alb_enter(&running, NULL, ctx, NULL, NULL);
  lua_pushcfunction(L, alb_add_traceback);
  alb_push_table(L, ctx, TABLE_CALLED);
  int status = ALB_LIKELY(lua_rawgeti(L, -1, closure->number) == LUA_TFUNCTION)
                   ? run_plainly(L, closure, result, args)
                   : run_generally(L, closure, result, args, call_function);
  alb_leave(&running, ctx);
  if (ALB_LIKELY(status == LUA_OK)) {
    lua_pop(L, KEPT_SLOTS + 1);
  } else {
    memset(result, 0, closure->signature->target->size);
    pass_on_error(L, ctx);
    lua_pop(L, KEPT_SLOTS);
  }
  ALB_ASSERT(lua_gettop(L) == top);
}
