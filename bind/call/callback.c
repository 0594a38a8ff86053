/* Makes callbacks, finds them again, and releases them. */
#include "bind/call/callback.h"

static void release(context *ctx, alb_closure *closure) {
  alb_invalidate_range(ctx->registry, closure->code, 1);
  alb_closure_release(closure);
}

static int collect_callback(lua_State *L) {
  callback *self = lua_touserdata(L, 1);
  context *ctx = lua_touserdata(L, lua_upvalueindex(1));
  if (self->closure && ctx->registry) release(ctx, self->closure);
  self->closure = NULL;
  return 0;
}

void alb_open_callbacks(lua_State *L, context *ctx) {
  alb_set_collector(L, ctx, TABLE_CALLBACK_META, collect_callback);
}

/* Whatever C still holds now does nothing, and gives zero. */
void alb_close_callbacks(context *ctx) {
  for (alb_closure *closure = ctx->registry->closures; closure; closure = closure->next) {
    if (closure->context != ctx) continue;
    if (!closure->idle) alb_closure_release(closure);
    closure->handler = NULL;
    closure->context = NULL;
  }
}

/* Unless the signature marks one itself, the user data is its last writable `void *`. */
const alb_field *alb_unmarked_userdata(const alb_type *signature) {
  const alb_field *found = NULL;
  for (const alb_field *param = signature->fields; param < signature->result; param++) {
    if (alb_has(param, ALB_WORD_USERDATA)) return NULL;
    if (alb_points_to(param->type, ALB_KIND_VOID) && !param->type->target_const) found = param;
  }
  return found;
}

static alb_closure_handler handler_for(const context *ctx, const error_path *where) {
  if (ctx->policy) return ctx->policy->run_callback;
  return alb_unwinds(where) ? alb_run_unwinding_callback : alb_run_callback;
}

static bool push_existing(lua_State *L, const alb_type *signature, const alb_field *dropped,
                          alb_closure_handler handler) {
  for (lua_pushvalue(L, -1); !lua_isnil(L, -1); lua_remove(L, -2)) {
    const callback *candidate = lua_touserdata(L, -1);
    if (candidate->closure && candidate->closure->signature == signature &&
        candidate->dropped == dropped && candidate->closure->handler == handler)
      return true;
    lua_getiuservalue(L, -1, CALLBACK_NEXT);
  }
  lua_pop(L, 1);
  return false;
}

static bool is_plain_param(const alb_field *param, const alb_field *dropped) {
  const alb_type *type = param->type;
  if (param == dropped || alb_has(param, ALB_WORD_USERDATA)) return type->kind == ALB_KIND_POINTER;
  return is_number(type) || alb_is_object_param(param);
}

/* A *plain* callback takes only numbers and pointers to objects, and gives a number or nothing. Its
   arguments fit in the stack that every callback asks for. */
static bool is_plain(const alb_type *signature, const alb_field *dropped) {
  if (signature->count > MAX_PLAIN_PARAMS) return false;
  for (const alb_field *param = signature->fields; param < signature->result; param++)
    if (!is_plain_param(param, dropped)) return false;
  return signature->target->kind == ALB_KIND_VOID || is_number(signature->target);
}

void alb_list_callback(lua_State *L, context *ctx) {
  const callback *self = lua_touserdata(L, -1);
  alb_table_set(L, ctx, TABLE_OBJECTS, self->closure->code);
  alb_push_table(L, ctx, TABLE_CALLED);
  if (is_plain(self->closure->signature, self->dropped))
    lua_getiuservalue(L, -2, CALLBACK_FUNCTION);
  else
    lua_pushvalue(L, -2);
  lua_rawseti(L, -2, self->closure->number);
  lua_pop(L, 1);
}

/* Takes the first of the function's callbacks from the stack, and leaves the new one above it. */
static void push_new(lua_State *L, context *ctx, int function, const error_path *where,
                     const alb_field *dropped) {
  callback *made =
      alb_new_collected(L, ctx, sizeof(whole_callback), CALLBACK_USER_VALUES, TABLE_CALLBACK_META);
  made->dropped = dropped;
  set_user_value_from(L, CALLBACK_FUNCTION, function);
  set_user_value_from(L, CALLBACK_NEXT, -2);
  alb_error error;
  made->closure = alb_closure_acquire(where->type->target, &error);
  if (!made->closure && error.status == ALB_ERROR_MEMORY) alb_raise_memory(L);
  if (!made->closure) alb_raise_at(L, where, "%s", error.message);
  made->closure->handler = handler_for(ctx, where);
  made->closure->context = ctx;
  alb_list_callback(L, ctx);
}

void alb_push_callback(lua_State *L, context *ctx, int function, const error_path *where,
                       bool drop_userdata) {
  const alb_type *signature = where->type->target;
  const alb_field *dropped = drop_userdata ? alb_unmarked_userdata(signature) : NULL;
  alb_push_table(L, ctx, TABLE_CALLBACKS);
  int table = lua_gettop(L);
  lua_pushvalue(L, function);
  lua_rawget(L, table);
  if (!push_existing(L, signature, dropped, handler_for(ctx, where))) {
    push_new(L, ctx, function, where, dropped);
    lua_pushvalue(L, function);
    lua_pushvalue(L, -2);
    lua_rawset(L, table);
  }
  lua_replace(L, table);
  lua_settop(L, table);
}

bool alb_push_callback_at(lua_State *L, context *ctx, const void *code) {
  if (alb_table_get(L, ctx, TABLE_OBJECTS, code) == LUA_TUSERDATA && !alb_to_object(L, -1) &&
      alb_callback_code(L, -1) == code)
    return true;
  lua_pop(L, 1);
  return false;
}

/* A finalizer may call back. By then Lua has cleared weak values, but not yet weak keys, so every
   such callback is listed again, all at once. */
bool alb_push_dying_callback(lua_State *L, context *ctx, const void *code) {
  if (alb_push_callback_at(L, ctx, code)) return true;
  alb_push_table(L, ctx, TABLE_CALLBACKS);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    for (; !lua_isnil(L, -1); lua_remove(L, -2)) {
      if (alb_callback_code(L, -1)) alb_table_set(L, ctx, TABLE_OBJECTS, alb_callback_code(L, -1));
      lua_getiuservalue(L, -1, CALLBACK_NEXT);
    }
  }
  lua_pop(L, 1);
  return alb_push_callback_at(L, ctx, code);
}

void alb_push_function_pointer(lua_State *L, context *ctx, const alb_type *signature,
                               const void *pointer, int holder) {
  if (ctx->policy && ctx->policy->push_function(L, ctx, signature, pointer, holder)) return;
  if (!alb_push_callback_at(L, ctx, pointer)) {
    alb_push_c_pointer(L, ctx, signature, pointer, holder);
    return;
  }
  replace_with_user_value(L, CALLBACK_FUNCTION);
}
