/* Links, holds and the notes of union_guard.c have offsets, which a native reload may change. */
#include "bind/reload/reload.h"

void alb_gather_links(following *self) {
  for (size_t i = 0; i < self->links.count; i++) {
    pointer_link *pointer = ((link_update *)self->links.items[i])->link;
    if (!pointer->link.is_active) continue;
    self->ask->carry_pointer(self->reload, &pointer->link.value, pointer->type->target);
    if (pointer->link.earlier.linked)
      self->ask->carry_pointer(self->reload, &pointer->link.previous, pointer->type->target);
  }
  for (size_t i = 0; i < self->holds.count; i++) {
    hold *held = ((hold_update *)self->holds.items[i])->held;
    if (held->ctx) self->ask->carry_pointer(self->reload, &held->value, NULL);
  }
}

static bool next_offset(following *self, const object_update *anchor, size_t *offset,
                        const alb_type *wanted) {
  alb_relocation place;
  if (!self->ask->next_offset(self->reload, alb_shape(anchor->o).type, anchor->next.type, *offset,
                              wanted, &place))
    return false;
  *offset = place.at;
  return true;
}

static bool lives_on(const object_update *its) {
  return !its->ends && !(its->o->flags & FLAG_DEAD);
}

/* Whether the target is found again by name, which no watch can follow. */
static bool repoints(const following *self, const alb_watch *target) {
  alb_relocation place;
  return target->linked && !target->has_id &&
         !self->ask->next_watched(self->reload, target, &place);
}

static bool next_hop(following *self, alb_hop *hop, const alb_type *wanted) {
  const alb_field *list = self->ask->next_field(self->reload, NULL, hop->list);
  alb_relocation place;
  if (!alb_is_sequence(list) ||
      !self->ask->next_offset(self->reload, alb_element_type(hop->list), alb_element_type(list),
                              hop->offset, wanted, &place))
    return false;
  *hop = (alb_hop){list, list->key ? hop->key : NULL, hop->index, place.at};
  return true;
}

static bool next_route(following *self, link_update *its) {
  const alb_type *wanted = its->link->type;
  for (alb_hop *hop = its->route.hops; hop < its->route.hops + its->route.depth; hop++) {
    const alb_type *list = hop->list->type;
    if (!next_hop(self, hop, wanted)) return false;
    wanted = list;
  }
  const object_update *anchor = alb_update_of(self, anchor_of(&its->link->link));
  return lives_on(anchor) && next_offset(self, anchor, &its->route.offset, wanted);
}

static void plan_link(lua_State *L, following *self, link_update *its) {
  const alb_link *link = &its->link->link;
  if (!link->is_active) return;
  its->repoints = repoints(self, &link->target);
  its->route = link->route;
  its->route.hops = self->ask->allocate(self->reload, link->route.room, sizeof(alb_hop));
  if (!its->route.hops) alb_raise_memory(L);
  memcpy(its->route.hops, link->route.hops, link->route.depth * sizeof(alb_hop));
  its->ends = !next_route(self, its);
  its->field = link->field ? self->ask->next_field(self->reload, NULL, link->field) : NULL;
}

static void plan_hold(following *self, hold_update *its) {
  const hold *held = its->held;
  if (!held->ctx) return;
  its->repoints = repoints(self, &held->pointee);
  its->offset = held->offset;
  const object_update *anchor = held->anchor ? alb_update_of(self, held->anchor) : NULL;
  its->ends = anchor && !(lives_on(anchor) && next_offset(self, anchor, &its->offset, held->type));
}

void alb_plan_links(lua_State *L, following *self) {
  for (size_t i = 0; i < self->links.count; i++) plan_link(L, self, self->links.items[i]);
  for (size_t i = 0; i < self->holds.count; i++) plan_hold(self, self->holds.items[i]);
}

/* Pushes the next key for the entry on top, or nil. union_guard.c defines the integer keys. */
static void push_next_key(lua_State *L, following *self, const object_update *anchor) {
  size_t offset = (size_t)(-1 - lua_tointeger(L, -2));
  if (!lua_isinteger(L, -2))
    lua_pushvalue(L, -2);
  else if (next_offset(self, anchor, &offset, NULL))
    lua_pushinteger(L, -1 - (lua_Integer)offset);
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

static void commit_link(const link_update *its) {
  alb_link *link = &its->link->link;
  if (!link->is_active) return;
  if (its->ends) {
    alb_spend_link(link);
    return;
  }
  memcpy(link->route.hops, its->route.hops, its->route.depth * sizeof(alb_hop));
  link->route.depth = its->route.depth;
  link->route.offset = its->route.offset;
  link->field = its->field;
  alb_relist_link(link, its->repoints);
}

static void commit_hold(const hold_update *its) {
  hold *held = its->held;
  if (its->ends) alb_end_hold(held);
  if (!held->ctx) return;
  held->offset = its->offset;
  if (!its->repoints || !held->value) return;
  alb_watch **tree = &held->ctx->registry->watches;
  alb_watch_remove(tree, &held->pointee);
  held->pointee = (alb_watch){.address = (uintptr_t)held->value, .watcher = held->pointee.watcher};
  alb_watch_insert(tree, &held->pointee);
}

void alb_commit_links(const following *self) {
  for (size_t i = 0; i < self->links.count; i++) commit_link(self->links.items[i]);
  for (size_t i = 0; i < self->holds.count; i++) commit_hold(self->holds.items[i]);
}
