/* The boundary between Lua and the user's C: no error crosses it by unwinding. */
#include "bind/object/frame.h"
#include "bind/object/policy.h"
#include "reflect/object/identity.h"
#include "reflect/object/mapped.h"

enum {
  MAX_OWNERS = 64,
  MAX_HELD = 512 /* the first and the latest so many stay held, as a call may never return */
};

static const char wrong_thread[] =
    "a Lua callback was called from another thread, and gave zero without running";

static const alb_type any_pointer = {.kind = ALB_KIND_POINTER};
static const alb_field only_param = {.type = (alb_type *)&any_pointer};
const alb_type alb_takes_pointer = {.count = 1, .fields = (alb_field *)&only_param};

void alb_report(context *ctx, const char *message) {
  if (ctx->on_error)
    ctx->on_error(ctx->on_error_context, message);
  else
    lua_warning(ctx->spare, message, false);
}

static bool script_is_waiting(context *ctx) {
  const frame *call = alb_frame(ctx);
  while (call && !call->L) call = call->outer;
  return call;
}

void alb_hold_for_c(lua_State *L, context *ctx) {
  if (!script_is_waiting(ctx)) return;
  size_t count = ctx->held_for_c++;
  atomic_fetch_or(&ctx->alarm, ALARM_HELD);
  alb_push_table(L, ctx, TABLE_HELD_FOR_C);
  lua_pushvalue(L, -2);
  lua_rawseti(L, -2, 1 + (lua_Integer)(count < MAX_HELD ? count : MAX_HELD + count % MAX_HELD));
  lua_pop(L, 1);
}

static void release_held(context *ctx) {
  if (script_is_waiting(ctx)) {
    atomic_fetch_or(&ctx->alarm, ALARM_HELD);
    return;
  }
  alb_push_table(ctx->spare, ctx, TABLE_HELD_FOR_C);
  alb_empty_table(ctx->spare);
  lua_pop(ctx->spare, 1);
  ctx->held_for_c = 0;
}

void alb_deliver_failure(lua_State *L, context *ctx, failure what) {
  unsigned alarm = atomic_exchange(&ctx->alarm, 0);
  if (alarm & ALARM_HELD) release_held(ctx);
  if (alarm & ALARM_REPORT) alb_report(ctx, wrong_thread);
  if (what & FAILURE_WAITING) {
    lua_xmove(ctx->spare, L, 1);
    lua_error(L);
  }
  if (what == FAILURE_THROWN) alb_raise(L, "%s", ctx->exception);
  if (what) alb_raise(L, "a callback failed: not enough memory or stack");
  if (alarm & ALARM_RAISE) alb_raise(L, "%s", wrong_thread);
}

bool alb_depends_on(alb_registry *registry, uintptr_t address, uintptr_t start, size_t size) {
  for (int i = 0; i < MAX_OWNERS; i++) {
    if (address - start < size) return true;
    const alb_watch *owner = alb_owner_of(registry, address);
    if (!owner) break;
    address = owner->address;
  }
  return false;
}

bool alb_frames_use(alb_registry *registry, const frame *innermost, const void *start,
                    size_t size) {
  for (const frame *call = innermost; call; call = call->outer) {
    for (size_t i = 0; call->signature && i < call->signature->count; i++) {
      const alb_type *type = call->signature->fields[i].type;
      const void *given = alb_object_passed(registry, type, call->args[i]);
      /* C's copy of a struct shares what the struct owns. */
      if (!given && alb_is_record(type) && (type->traits & (ALB_TRAIT_OWNS | ALB_TRAIT_FINALIZE)))
        given = call->args[i];
      if (given && alb_depends_on(registry, (uintptr_t)given, (uintptr_t)start, size ? size : 1))
        return true;
    }
  }
  return false;
}

bool alb_in_use(context *ctx, const void *start, size_t size) {
  return alb_frames_use(ctx->registry, alb_frame(ctx), start, size) ||
         (ctx->policy && ctx->policy->in_use(ctx, start, size));
}

void alb_require_unused(lua_State *L, const error_path *where, object *o, const char *verb) {
  char name[ALB_SPELLING_SIZE];
  context *ctx = o->class->ctx;
  const char *address = alb_require(L, o);
  const alb_mapping *image =
      ctx->registry->mappings ? alb_mapping_at(ctx->registry, address) : NULL;
  bool is_root = image && image->root == address && (o->flags & FLAG_FINALIZABLE);
  if (is_root ? alb_in_use(ctx, image->start, image->size) : alb_in_use(ctx, address, alb_size(o)))
    alb_raise_at(L, where, "cannot %s a %s that a C call in progress is using", verb,
                 alb_object_name(o, name));
}

/* An error that passes through several callbacks keeps its first, deepest traceback. */
int alb_add_traceback(lua_State *L) {
  if (lua_type(L, 1) == LUA_TSTRING && !strstr(lua_tostring(L, 1), "\nstack traceback:\n"))
    luaL_traceback(L, L, lua_tostring(L, 1), 1);
  return 1;
}

int alb_protect(lua_State *L, lua_CFunction body, void *request, int count, int results,
                bool traceback) {
  if (!traceback) {
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, request);
    if (count) lua_rotate(L, -(count + 2), 2);
    return lua_pcall(L, count + 1, results, 0);
  }
  int handler = lua_gettop(L) - count + 1;
  lua_pushcfunction(L, alb_add_traceback);
  lua_pushcfunction(L, body);
  lua_pushlightuserdata(L, request);
  lua_rotate(L, handler, 3);
  int status = lua_pcall(L, count + 1, results, handler);
  lua_remove(L, handler);
  return status;
}
