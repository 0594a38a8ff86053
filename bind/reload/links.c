/* Links are kept under the offsets of their pointers, which a native reload may change. */
#include "bind/reload/reload.h"

void alb_gather_link(following *self, const link_update *its) {
  pointer_link *pointer = its->link;
  const alb_type *target = pointer->type ? pointer->type->target : NULL;
  if (!pointer->active) return;
  self->ask->carry_pointer(self->reload, &pointer->value, target);
  self->ask->carry_pointer(self->reload, &pointer->previous, target);
}

static bool next_offset(following *self, const object_update *anchor, size_t offset,
                        const alb_type *wanted, alb_relocation *out) {
  return self->ask->next_offset(self->reload, alb_shape(anchor->o).type, anchor->next.type, offset,
                                wanted, out);
}

static bool lives_on(const object_update *its) {
  return !its->ends && !(its->o->flags & FLAG_DEAD);
}

void alb_plan_link(following *self, link_update *its) {
  const pointer_link *pointer = its->link;
  alb_relocation place = {pointer->offset, NULL, NULL};
  if (!pointer->active) return;
  its->repoints = pointer->value && pointer->pointee.linked && !pointer->pointee.has_id &&
                  !self->ask->next_watched(self->reload, &pointer->pointee, &place);
  its->offset = pointer->offset;
  if (!pointer->anchor) return;
  const object_update *anchor = alb_update_of(self, pointer->anchor);
  const alb_type *wanted = pointer->type ? pointer->type : pointer->holder_type;
  its->ends = !lives_on(anchor) || !next_offset(self, anchor, pointer->offset, wanted, &place);
  if (its->ends) return;
  its->offset = place.at;
  its->field = pointer->field ? self->ask->next_field(self->reload, NULL, pointer->field) : NULL;
}

/* Pushes the next key for the entry on top, or nil. link.c and union_guard.c define the keys. */
static void push_next_key(lua_State *L, following *self, const object_update *anchor) {
  lua_Integer key = lua_tointeger(L, -2);
  alb_relocation place;
  const link_update *link =
      lua_type(L, -1) == LUA_TUSERDATA ? alb_update_of(self, lua_touserdata(L, -1)) : NULL;
  if (!lua_isinteger(L, -2))
    lua_pushvalue(L, -2);
  else if (key < 0 && next_offset(self, anchor, (size_t)(-1 - key), NULL, &place))
    lua_pushinteger(L, -1 - (lua_Integer)place.at);
  else if (key >= 0 && link && link->link->active && !link->ends)
    lua_pushinteger(L, (lua_Integer)link->offset);
  else
    lua_pushnil(L);
}

void alb_plan_anchor_table(lua_State *L, following *self, object_update *its) {
  if (!lives_on(its) ||
      self->ask->keeps_layout(self->reload, alb_shape(its->o).type, its->next.type))
    return;
  lua_rawgeti(L, 1, its->index);
  if (alb_push_anchor_table(L, -1, false)) {
    int anchor_table = lua_gettop(L);
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, anchor_table); lua_settop(L, anchor_table + 2)) {
      push_next_key(L, self, its);
      lua_insert(L, -2);
      if (!lua_isnil(L, -2)) lua_rawset(L, anchor_table + 1);
    }
    its->anchor_table_index = alb_follow_keep(L, self);
  }
  lua_settop(L, 1);
}

static void repoint(const pointer_link *pointer, alb_watch *watch, const void *address) {
  alb_watch **tree = &pointer->ctx->registry->watches;
  alb_watch_remove(tree, watch);
  *watch = (alb_watch){.address = (uintptr_t)address, .watcher = watch->watcher};
  if (address) alb_watch_insert(tree, watch);
}

void alb_commit_link_update(const link_update *its) {
  pointer_link *pointer = its->link;
  if (its->ends) alb_deactivate_link(pointer);
  if (!pointer->active) return;
  pointer->offset = its->offset;
  pointer->field = its->field;
  if (its->repoints) repoint(pointer, &pointer->pointee, pointer->value);
  if (pointer->earlier.linked) repoint(pointer, &pointer->earlier, pointer->previous);
}
