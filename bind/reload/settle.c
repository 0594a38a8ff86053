/* After every state has committed a native reload: ends the objects that have no place, and brings
   the flags, addresses and caches of the others up to date. */
#include "bind/reload/reload.h"

static void end_object(object *o) {
  alb_watch *watch = is_watched(o) ? watch_of(o) : NULL;
  if (watch && watch->linked) {
    alb_watch_remove(&o->class->ctx->registry->watches, watch);
    watch->watcher->ended(watch);
  } else if (o->kind == KIND_VALUE) {
    alb_drop_anchor(o);
    alb_unexpose(o);
    o->address = NULL;
    o->flags = (uint16_t)((o->flags | FLAG_DEAD) & ~FLAG_FINALIZABLE);
  }
}

static void inherit_flags(object *o, const alb_field *field) {
  if (!(o->flags & FLAG_DEEP)) o->flags &= (uint16_t) ~(FLAG_READONLY | FLAG_CHECKED);
  unsigned flags = alb_view_flags(parent_of(o), is_array(parent_of(o)) ? NULL : field);
  o->flags |= (uint16_t)(flags & (FLAGS_CONST | FLAG_CHECKED | FLAG_MASKED));
}

static const alb_field *field_at(const alb_type *record, size_t offset, const alb_type *type) {
  const alb_field *field;
  for (size_t i = 0; (field = alb_flat_field(record, i)); i++)
    if (field->offset == offset && field->type == type) return field;
  return NULL;
}

/* From its parent's start; SIZE_MAX if either has no fixed place. */
static size_t offset_in_parent(const object *o) {
  object *parent = parent_of(o);
  const char *start = parent->kind == KIND_MEMBER ? alb_resolve(parent) : parent->address;
  return o->address && start ? (uintptr_t)o->address - (uintptr_t)start : SIZE_MAX;
}

/* A chain of owners may be as long as a list, but members nest only as deep as types do. */
static bool lies_in_parent(const object *o) { return offset_in_parent(o) < alb_size(parent_of(o)); }

/* A struct inside a host object is a reference, but inherits its field's flags as a view does. If a
   pointer has also led to it, it keeps that pointer's constness. */
static void renew_member(object *o) {
  object *parent = parent_of(o);
  size_t offset = offset_in_parent(o);
  if ((o->flags & FLAG_INNER) && offset != SIZE_MAX) extension(o)->offset = offset;
  if (is_array(o) || !(parent->flags & FLAG_HOSTED) || !lies_in_parent(o)) return;
  const alb_field *field =
      is_array(parent) ? via_of(parent) : field_at(parent->class->type, offset, o->class->type);
  if (is_array(parent) ? extension(parent)->element != o->class->type : !field) return;
  unsigned kept = o->flags & FLAGS_CONST;
  inherit_flags(o, field);
  if (!(o->flags & FLAG_INNER)) o->flags = (uint16_t)((o->flags & ~FLAGS_CONST) | kept);
  extension(o)->via = o->flags & FLAG_CHECKED ? field : NULL;
  if (watch_of(o)->linked) alb_rewatch(o);
}

/* A field may have gained or lost `readonly` or `range`. */
static void renew_flags(object *o) {
  bool is_member = (o->kind == KIND_REFERENCE || (o->flags & FLAG_INNER)) && parent_of(o);
  if (!(is_view(o) || is_member) || (o->flags & FLAG_DEAD)) return;
  if (is_view(o) || lies_in_parent(o)) renew_flags(parent_of(o));
  if (is_view(o))
    inherit_flags(o, via_of(o));
  else
    renew_member(o);
}

static void settle_object(const object_update *its) {
  object *o = its->o;
  if (its->ends) end_object(o);
  renew_flags(o);
  const object *root = o;
  while (is_view(root)) root = parent_of(root);
  if (is_view(o) && its->had_address && !(root->flags & FLAG_FINALIZABLE))
    o->address = alb_resolve_slowly(o);
  if (o->address && !(o->flags & FLAG_DEAD)) {
    o->flags &= (uint16_t)~FLAG_MISALIGNED;
    if ((uintptr_t)o->address & (alb_shape(o).type->align - 1)) o->flags |= FLAG_MISALIGNED;
  }
}

/* Ending an object may tell a link of any state, so this waits until all have committed. */
void alb_settle_objects(const following *self) {
  for (size_t i = 0; i < self->objects.count; i++) settle_object(self->objects.items[i]);
}

/* The parent is on top. A view that keeps links must be the one that scripts get. */
static void cache_view(lua_State *L, const object_update *its) {
  int parent = lua_gettop(L);
  size_t position = alb_field_position(via_of(its->o));
  int user_value = parent_of(its->o)->class->view_values[position];
  if (user_value)
    alb_get_user_value(L, parent, user_value);
  else
    lua_pushinteger(L, (lua_Integer)position);
  const object *cached = user_value ? lua_touserdata(L, -1) : alb_get_cached(L, parent);
  if (cached && !(its->o->flags & FLAG_PINNED)) return;
  lua_pushinteger(L, (lua_Integer)position);
  lua_rawgeti(L, 1, its->index);
  if (user_value)
    alb_set_user_value(L, parent, user_value);
  else
    alb_set_cached(L, parent);
}

void alb_cache_views_again(lua_State *L, following *self) {
  for (size_t i = 0; i < self->objects.count; i++) {
    const object_update *its = self->objects.items[i];
    const object *o = its->o;
    if (!is_view(o) || (o->flags & FLAG_DEAD) || !via_of(o) || is_array(parent_of(o))) continue;
    lua_rawgeti(L, 1, ((const object_update *)alb_update_of(self, parent_of(o)))->index);
    cache_view(L, its);
    lua_settop(L, 1);
  }
}
