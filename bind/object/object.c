/* Makes userdata. */
#include "bind/object/frame.h"

/* A spare zero byte after the value ends any string in it. */
static object *new_sized_value(lua_State *L, context *ctx, shape of, size_t size) {
  extended *value = alb_new_extended(L, alb_class_for(L, ctx, of), KIND_VALUE,
                                     size + alb_slack(of.type->align) + 1);
  alb_set_shape(value, of);
  value->base.address = alb_align_up(value + 1, of.type->align);
  value->base.flags |= FLAG_UNSEEN;
  value->size = size;
  alb_track(L, ctx);
  return &value->base;
}

object *alb_new_struct(lua_State *L, klass *class, size_t tail) {
  const alb_type *type = class->type;
  if (type->traits & ALB_TRAIT_FLEXIBLE)
    return new_sized_value(L, class->ctx, shape_of(type), type->size + tail);
  object *value = alb_new_unset_struct(L, class);
  memset(value->address, 0, type->size);
  if (type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE)) alb_track(L, class->ctx);
  return value;
}

object *alb_new_value(lua_State *L, context *ctx, shape of) {
  if (!of.is_array) return alb_new_struct(L, alb_class_of(L, ctx, of.type), 0);
  char name[ALB_SPELLING_SIZE];
  if (of.count > ALB_MAX_SIZE / (of.type->size ? of.type->size : 1))
    alb_raise(L, "an array of %zu %s is over the limit of %d bytes", of.count,
              alb_spell(of.type, false, false, name), ALB_MAX_SIZE);
  return new_sized_value(L, ctx, of, of.count * of.type->size);
}

object *alb_new_box(lua_State *L, context *ctx, const alb_type *type) {
  return alb_new_value(L, ctx, has_views(type) ? shape_of(type) : (shape){type, 1, true});
}

size_t alb_size(const object *o) {
  if (o->kind == KIND_VALUE && (o->flags & FLAG_EXTENDED)) return extension(o)->size;
  shape of = alb_shape(o);
  return of.count * of.type->size;
}

void alb_make_finalizable(lua_State *L, int index) {
  object *value = lua_touserdata(L, index);
  if (!(alb_shape(value).type->traits & ALB_TRAIT_FINALIZE)) return;
  value->flags |= FLAG_FINALIZABLE;
  alb_set_class_metatable(L, index, true);
}

void alb_start_value(lua_State *L, object *value) {
  shape of = alb_shape(value);
  unsigned traits = of.type->traits;
  if (!(traits & (ALB_TRAIT_INIT | ALB_TRAIT_FINALIZE))) return;
  /* Such a hook may well keep the address. */
  if (traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE)) alb_expose(L, lua_gettop(L));
  frame call;
  alb_error error;
  alb_enter(&call, L, value->class->ctx, NULL, NULL);
  bool is_made = alb_init_values(of.type, value->address, of.count, &error);
  alb_leave(&call, value->class->ctx);
  if (is_made) alb_make_finalizable(L, -1);
  alb_check_callbacks(&call, value->class->ctx);
  if (!is_made) alb_raise_error(L, &error);
}

void alb_forget_owner(object *o) {
  if (!is_watched(o)) return;
  context *ctx = o->class->ctx;
  alb_stop_keeping(o);
  if (has_own_watch(o)) ((watched *)o)->top = NULL;
  if (!extension(o)->is_parent) return;
  ctx->owners_epoch++;
  ctx->keeping.has_strays = true;
}

void alb_set_parent(lua_State *L, int child, int parent) {
  child = lua_absindex(L, child);
  alb_cool(parent_of(lua_touserdata(L, child))); /* the old parent's cache would keep the child */
  object *holder = lua_touserdata(L, parent);
  alb_forget_owner(lua_touserdata(L, child));
  extension(lua_touserdata(L, child))->parent = holder;
  if (holder && (holder->flags & FLAG_EXTENDED)) extension(holder)->is_parent = true;
  lua_pushvalue(L, parent);
  lua_setiuservalue(L, child, USER_PARENT);
}
