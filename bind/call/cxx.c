/* Calls through a C++ module's thunks, and the lifetimes that C++ implies. */
#include "bind/call/cxx.h"

/* ---- Thunks and exceptions ---- */

void alb_fail_running_call(context *ctx, const char *function, const char *message) {
  frame *running = alb_frame(ctx);
  running->failure |= FAILURE_THROWN;
  (void)snprintf(ctx->exception, sizeof ctx->exception, "%.200s: %.560s", function, message);
}

static void note_exception(alb_guarded *guarded, const char *type, const char *what) {
  const call_plan *how = ALB_OUTER(call_plan, guarded, guarded);
  char message[sizeof how->ctx->exception];
  alb_describe_exception(message, sizeof message, type, what);
  alb_fail_running_call(how->ctx, how->name, message);
}

static alb_thunk entry_of(const alb_type *signature) {
  return signature->guard ? signature->guard : signature->thunk;
}

/* The thunk knows by a NULL that the other arguments are left out. */
static void call_with_defaults(alb_address guarded, void *result, void *const *args) {
  const alb_type *signature = ALB_OUTER(call_plan, guarded, alb_load_pointer(&guarded))->signature;
  void *ended[ALB_MAX_PARAMS];
  for (size_t i = 0; i < signature->count; i++) ended[i] = args[i];
  ended[signature->count] = NULL;
  entry_of(signature)(guarded, result, ended);
}

/* A constructor may leave members unset. Neither `Vec()` nor a mod should see what was there. */
static void call_on_zeros(alb_address guarded, void *result, void *const *args) {
  const alb_type *signature = ALB_OUTER(call_plan, guarded, alb_load_pointer(&guarded))->signature;
  memset(result, 0, signature->target->size);
  (signature->is_shortened ? call_with_defaults : entry_of(signature))(guarded, result, args);
}

void alb_aim_at_thunk(call_plan *how) {
  const void *guarded = &how->guarded;
  how->guarded = (alb_guarded){how->signature->thunk, note_exception, how->signature->branch};
  how->thunk = how->signature->is_shortened ? call_with_defaults : entry_of(how->signature);
  if (has_flag(how, ALB_FUNCTION_CONSTRUCTOR) && (!how->signature->count || how->ctx->policy))
    how->thunk = call_on_zeros;
  how->address = ALB_LOAD(alb_address, &guarded);
}

/* ---- Arguments ---- */

/* `const Vec3 &` is how C++ passes a small value, so its address need not be listed. */
unsigned alb_refused_by_cxx(const alb_field *param, unsigned refused) {
  const alb_type *type = param->type;
  if (type->target_const && (type->is_reference || param->is_this) &&
      alb_is_simple_value(type->target) && !alb_may_give_pointer(param->owner))
    refused &= ~(unsigned)FLAG_UNSEEN;
  return param->is_this ? refused : refused | FLAG_SCRIPTED;
}

bool alb_constructor_keeps(const call_plan *how, const alb_field *param) {
  const alb_type *type = param->type;
  return has_flag(how, ALB_FUNCTION_CONSTRUCTOR) && type->kind == ALB_KIND_POINTER &&
         alb_is_object(type->target) && !alb_is_output(param) &&
         !alb_has(param, ALB_WORD_DESTROYS) &&
         (!type->is_reference || (!type->target_const && !type->is_rvalue));
}

bool alb_is_kept_by_cxx(call *c, const alb_field *param) {
  const object *o = object_for(c, param);
  if (!o || (o->flags & FLAG_DEAD)) return false;
  if (alb_constructor_keeps(c->plan, param)) return !(o->flags & FLAG_MOVES) && !is_handle(o);
  return is_scripted(o) && param->type->kind == ALB_KIND_POINTER && !param->is_this &&
         !alb_has(param, ALB_WORD_DESTROYS);
}

/* ---- Results ---- */

/* Pushes what Lua owns of the object at `self`, whose outermost owner is `top`; or nil. */
static void push_source(lua_State *L, int self, const object *top) {
  lua_pushvalue(L, self);
  for (const object *o = lua_touserdata(L, self); o != top; o = parent_of(o))
    replace_with_user_value(L, USER_PARENT);
  if (top->kind != KIND_VALUE && !(top->flags & FLAG_FINALIZABLE))
    replace_with_user_value(L, USER_PARENT);
}

/* Only the object that Lua owns is kept, so a walk along a list makes no chain. A reference that
   has no parent keeps it in the user value where a parent would be. */
void alb_keep_source(lua_State *L, int self) {
  object *result = alb_to_object(L, -1);
  if (!result || result->kind != KIND_REFERENCE || parent_of(result) ||
      (result->flags & FLAG_FINALIZABLE))
    return;
  object *source = alb_to_object(L, self), *top = source ? alb_outermost_owner(source) : NULL;
  if (!top || top == result) return;
  int end = lua_gettop(L);
  const object *kept = lua_getiuservalue(L, end, USER_PARENT) ? lua_touserdata(L, -1) : NULL;
  if (!kept || (kept->flags & FLAG_DEAD)) {
    push_source(L, self, top);
    extension(result)->has_source = !lua_isnil(L, -1);
    if (extension(result)->has_source) alb_forget_owner(result);
    lua_setiuservalue(L, end, USER_PARENT);
  }
  lua_settop(L, end);
}

bool alb_gives_iterator(const call_plan *how) {
  if (!has_flag(how, ALB_FUNCTION_THUNK) || !how->signature->count) return false;
  const alb_type *first = how->signature->fields->type;
  return alb_is_object(first->kind == ALB_KIND_POINTER ? first->target : first) &&
         alb_is_like_iterator(how->signature->target);
}

static bool points_into(const object *iterator, const object *value) {
  for (size_t i = 0; i + sizeof(void *) <= alb_size(iterator); i += sizeof(void *))
    if ((uintptr_t)alb_load_pointer(iterator->address + i) - (uintptr_t)value->address <
        alb_size(value))
      return true;
  return false;
}

static const char source_key = 0; /* in the anchor table */

/* Pushes what the value at `index` keeps as its source. Gives false, with nothing pushed, if none.
 */
static bool push_kept_source(lua_State *L, int index) {
  const object *o = lua_touserdata(L, index);
  if (o->kind != KIND_VALUE || !alb_push_anchor_table(L, index, false)) return false;
  bool has_source = lua_rawgetp(L, -1, &source_key) != LUA_TNIL;
  lua_replace(L, -2);
  if (!has_source) lua_pop(L, 1);
  return has_source;
}

/* An iterator does not need the one before it, but only what that one came from. */
static void skip_iterator(lua_State *L, const object *result) {
  const object *source = lua_touserdata(L, -1);
  if (source->kind == KIND_VALUE && !(alb_shape(source).type->traits & ALB_TRAIT_FINALIZE) &&
      !points_into(result, source) && push_kept_source(L, -1))
    lua_replace(L, -2);
}

/* A value that has a destructor may own what the result points to, so it is kept. But if a loop's
   results come back to one class, the result takes the earlier one's place, and so keeps only what
   that one kept. */
static void skip_earlier_result(lua_State *L, const object *result) {
  int source = lua_gettop(L);
  const alb_type *type = alb_shape(result).type;
  if (!(type->traits & ALB_TRAIT_FINALIZE)) return;
  lua_pushvalue(L, source);
  for (bool is_like = false; !is_like;) {
    const object *link = lua_touserdata(L, -1);
    is_like = link->kind == KIND_VALUE && alb_shape(link).type == type;
    if (!push_kept_source(L, -1)) break;
    lua_replace(L, -2);
    if (is_like) lua_copy(L, -1, source);
  }
  lua_settop(L, source);
}

void alb_keep_source_of_iterator(lua_State *L, int self) {
  int index = lua_gettop(L);
  const object *result = lua_touserdata(L, index);
  object *from = alb_to_object(L, self), *top = from ? alb_outermost_owner(from) : NULL;
  if (!top) return;
  push_source(L, self, top);
  if (alb_to_object(L, -1)) {
    skip_iterator(L, result);
    skip_earlier_result(L, result);
    if (alb_push_anchor_table(L, index, true)) {
      lua_pushvalue(L, index + 1);
      lua_rawsetp(L, -2, &source_key);
    }
  }
  lua_settop(L, index);
}

/* The first reference owns the object until the second does, whatever fails in between. */
void alb_own_as_dynamic_type(lua_State *L) {
  object *o = lua_touserdata(L, -1);
  if (is_array(o) || !(o->flags & FLAG_FINALIZABLE)) return;
  context *ctx = o->class->ctx;
  alb_value whole = alb_shown_dynamic_type(ctx, o->class->type, o->address);
  if (whole.type == o->class->type) return;
  alb_reserve_owned(L, ctx, shape_of(whole.type), o->flags & FLAGS_CONST);
  if (!(o->flags & FLAG_FINALIZABLE)) {
    lua_pop(L, 1);
    return;
  }
  alb_fill_owned(L, lua_gettop(L), whole.address, 1, extension(o)->release);
  o->flags &= (uint16_t)~FLAG_FINALIZABLE;
  alb_forget_owner(o);
  lua_remove(L, -2);
}
