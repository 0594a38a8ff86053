/* <albedo/bind.h>: each entry runs protected, and turns a Lua error into a status. */
#include "bind/api/api.h"

enum { HOST_SLOTS = 4 };

typedef struct request {
  context *ctx;
  alb_registry *registry;
  const state_features *features;
  const char *name;
  const alb_lua_arg *args;
  size_t count;
  const alb_value *result;
  const alb_resolver *resolver;
  uint64_t id;
  void *found;
  alb_status on_error; /* what a Lua error means at this point */
  bool wants_traceback;
} request;

static alb_status run_protected(lua_State *L, lua_CFunction body, request *work, int popped,
                                int results, alb_error *error) {
  int status = alb_protect(L, body, work, popped, results, work->wants_traceback);
  if (status == LUA_OK) return ALB_OK;
  alb_status failed =
      alb_fail(error, status == LUA_ERRMEM ? ALB_ERROR_MEMORY : work->on_error, "%s",
               lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error that is no string");
  lua_pop(L, 1);
  return failed;
}

/* Runs `body` protected, with `popped` values as its further arguments. Nothing can be called on a
   suspended coroutine, so the main thread then does the work. */
static alb_status run(lua_State *L, lua_CFunction body, request *work, int popped, int results,
                      alb_error *error) {
  bool has_room = lua_checkstack(L, HOST_SLOTS);
  work->ctx = has_room ? alb_context(L) : NULL;
  if (!work->on_error) work->on_error = ALB_ERROR_ARGUMENT;
  lua_State *worker = work->ctx && lua_status(L) != LUA_OK ? work->ctx->main : L;
  if (!has_room || !lua_checkstack(worker, HOST_SLOTS + popped)) {
    lua_pop(L, popped);
    return alb_out_of_memory(error);
  }
  if (!work->ctx == !work->registry) {
    lua_pop(L, popped);
    return alb_fail(error, ALB_ERROR_ARGUMENT,
                    work->ctx ? "this Lua state already has a registry"
                              : "this Lua state has no registry: pass one to alb_lua_open");
  }
  lua_xmove(L, worker, popped);
  alb_status status = run_protected(worker, body, work, popped, results, error);
  if (status == ALB_OK) lua_xmove(worker, L, results);
  return status;
}

static int open_state(lua_State *L) {
  const request *work = lua_touserdata(L, 1);
  alb_open_context(L, work->registry, work->features);
  return 0;
}

alb_status alb_open_state(lua_State *L, alb_registry *registry, const state_features *features,
                          alb_error *error) {
  if (!registry) return alb_fail(error, ALB_ERROR_ARGUMENT, "alb_lua_open needs a registry");
  if (alb_is_other_lua(L)) return alb_fail(error, ALB_ERROR_UNSUPPORTED, ALB_OTHER_LUA);
  return run(L, open_state, &(request){.registry = registry, .features = features}, 0, 0, error);
}

alb_status alb_lua_open_minimal(lua_State *L, alb_registry *registry, alb_error *error) {
  return alb_open_state(L, registry, &(state_features){0}, error);
}

static context *context_if_room(lua_State *L) {
  return lua_checkstack(L, 1) ? alb_context(L) : NULL;
}

alb_registry *alb_lua_registry(lua_State *L) {
  const context *ctx = context_if_room(L);
  return ctx ? ctx->registry : NULL;
}

void alb_lua_on_error(lua_State *L, alb_lua_error_handler handler, void *handler_context) {
  context *ctx = context_if_room(L);
  if (!ctx) return;
  ctx->on_error = handler;
  ctx->on_error_context = handler_context;
}

void alb_lua_claim_thread(lua_State *L) {
  context *ctx = context_if_room(L);
  if (ctx) atomic_store(&ctx->thread, alb_thread_id());
}

static int push_module(lua_State *L) {
  const request *work = lua_touserdata(L, 1);
  if (!alb_push_module(L, work->ctx, work->name))
    alb_raise(L, "no module '%s'", work->name ? work->name : "");
  return 1;
}

alb_status alb_lua_push_module(lua_State *L, const char *name, alb_error *error) {
  return run(L, push_module, &(request){.name = name, .on_error = ALB_ERROR_NOT_FOUND}, 0, 1,
             error);
}

static void check_type(lua_State *L, const context *ctx, const alb_type *type) {
  if (!type) alb_raise(L, "the type is NULL");
  if (type->module && type->module->registry != ctx->registry)
    alb_raise(L, "the type %s belongs to another registry", type->name);
}

static void push_arg(lua_State *L, context *ctx, const alb_lua_arg *arg) {
  const alb_type *type = arg->type;
  check_type(L, ctx, type);
  bool is_read = is_bare_pointee(type) && type->kind != ALB_KIND_CHAR;
  bool is_copied = (arg->flags & ALB_LUA_COPY) && type->kind != ALB_KIND_CHAR;
  if (arg->object && is_copied && !is_read) {
    alb_require_copyable(L, &(error_path){.type = type});
    if (!has_views(type)) alb_raise(L, "cannot copy a %s: its size is unknown", type->name);
  }
  if (arg->object && (is_read || is_copied))
    alb_push_copy(L, ctx, type, arg->object);
  else
    alb_push_pointer(L, ctx, type, arg->object, const_flags(arg->flags & ALB_LUA_CONST));
  alb_unwrap(L);
}

static int push_object(lua_State *L) {
  const request *work = lua_touserdata(L, 1);
  push_arg(L, work->ctx, work->args);
  return 1;
}

alb_status alb_lua_push(lua_State *L, const alb_type *type, const void *object, unsigned flags,
                        alb_error *error) {
  request work = {.args = &(alb_lua_arg){type, object, flags}};
  return run(L, push_object, &work, 0, 1, error);
}

static int push_handle(lua_State *L) {
  const request *work = lua_touserdata(L, 1);
  const alb_type *type = work->args->type;
  check_type(L, work->ctx, type);
  if (!alb_is_object(type) || type->is_handle)
    alb_raise(L, "only a struct, a union or an opaque type can have an id");
  if (!work->resolver || !work->resolver->resolve) alb_raise(L, "the resolver is NULL");
  alb_push_handle(L, work->ctx, type, work->resolver, work->id,
                  const_flags(work->args->flags & ALB_LUA_CONST));
  return 1;
}

alb_status alb_lua_push_id(lua_State *L, const alb_type *type, const alb_resolver *resolver,
                           uint64_t id, unsigned flags, alb_error *error) {
  context *ctx = type && resolver && resolver->resolve && lua_checkstack(L, HOST_SLOTS)
                     ? alb_context(L)
                     : NULL;
  if (ctx && alb_push_kept_handle(L, ctx, type, resolver, id, const_flags(flags & ALB_LUA_CONST)))
    return ALB_OK;
  request work = {.args = &(alb_lua_arg){type, NULL, flags}, .resolver = resolver, .id = id};
  return run(L, push_handle, &work, 0, 1, error);
}

static int find_address(lua_State *L) {
  request *work = lua_touserdata(L, 1);
  check_type(L, work->ctx, work->args->type);
  alb_type pointer = {.kind = ALB_KIND_POINTER, .target = (alb_type *)work->args->type};
  pointer.target_const = work->args->flags & ALB_LUA_CONST;
  error_path where = {.type = &pointer, .function = "alb_lua_to"};
  if (!alb_to_object(L, 2)) alb_raise_mismatch(L, &where, pointer.target, 2);
  if (!alb_resolve(lua_touserdata(L, 2))) work->on_error = ALB_ERROR_UNAVAILABLE;
  if (pointer.target->is_handle)
    alb_check_id(L, work->ctx, &(error_path){.type = pointer.target, .function = "alb_lua_to"},
                 alb_require(L, lua_touserdata(L, 2)));
  alb_push_pointee(L, work->ctx, 2, &where, USE_PASSED);
  work->found = alb_pointer_to(L, lua_gettop(L), &where);
  return 0;
}

void *alb_lua_to(lua_State *L, int index, const alb_type *type, unsigned flags, alb_error *error) {
  if (!lua_checkstack(L, 1)) {
    alb_out_of_memory(error);
    return NULL;
  }
  request work = {.args = &(alb_lua_arg){type, NULL, flags}};
  lua_pushvalue(L, index);
  run(L, find_address, &work, 1, 0, error);
  return work.found;
}

/* What the result points into stays alive until the next call. */
static void take_result(lua_State *L, const request *work) {
  static const char last_result;
  const alb_type *type = work->result->type;
  error_path where = {.type = type, .function = "the script's result"};
  cell scalar;
  const void *bytes = alb_stage_result(L, work->ctx, lua_gettop(L), &where, &scalar);
  alb_table_set(L, work->ctx, TABLE_PINS, &last_result);
  memcpy(work->result->address, bytes, type->size);
}

static int call_script(lua_State *L) {
  request *work = lua_touserdata(L, 1);
  if (work->count > ALB_MAX_PARAMS) alb_raise(L, "more than %d arguments", ALB_MAX_PARAMS);
  if (work->result) check_type(L, work->ctx, work->result->type);
  if (work->result && (!work->result->type->size || !work->result->address))
    alb_raise(L, "the result needs an address, and a type that has a size");
  alb_need_stack(L, (int)work->count + 2 * LUA_MINSTACK);
  for (size_t i = 0; i < work->count; i++) push_arg(L, work->ctx, &work->args[i]);
  work->on_error = ALB_ERROR_SCRIPT;
  lua_call(L, (int)work->count, work->result != NULL);
  if (work->result) take_result(L, work);
  return 0;
}

alb_status alb_lua_call(lua_State *L, const alb_lua_arg *args, size_t count,
                        const alb_value *result, alb_error *error) {
  request work = {.args = args, .count = count, .result = result, .wants_traceback = true};
  context *ctx = context_if_room(L);
  frame running;
  if (ctx) alb_enter(&running, NULL, ctx, NULL, NULL);
  alb_status status = run(L, call_script, &work, 1, 0, error);
  if (!ctx) return status;
  alb_leave(&running, ctx);
  for (size_t i = 0; i < count; i++)
    if ((args[i].flags & ALB_LUA_SCOPED) && args[i].object)
      alb_invalidate(ctx->registry, args[i].type, args[i].object);
  return status;
}
