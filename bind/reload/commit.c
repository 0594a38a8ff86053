/* Applies a planned native reload to classes, objects and closures. The commit allocates
   nothing. */
#include "bind/reload/reload.h"

/* The type of an object that the walk could not reach, such as one that only a finalizer holds. */
static const alb_type outdated = {
    .name = "value from before a reload", .doc = "", .kind = ALB_KIND_OPAQUE, .align = 1};
static const slot no_slots[1];

void alb_plan_classes(lua_State *L, following *self) {
  for (klass *class = self->ctx->classes; class; class = class->next) {
    const alb_type *next = class->type ? self->ask->next_type(self->reload, class->type) : NULL;
    if (!class->type) continue;
    class_update *its = alb_follow_new(L, self, &self->classes, sizeof *its);
    its->old = its->next = class;
    its->is_renewed = next != class->type;
    alb_follow_note(L, self, class, its);
    if (!next || self->ask->keeps_layout(self->reload, class->type, next)) continue;
    alb_table_get(L, self->ctx, TABLE_CLASSES, class->type);
    its->next = alb_new_successor(L, next);
    its->index = alb_follow_keep(L, self);
    lua_pop(L, 1);
  }
}

/* The next class takes over the metatables, the members and what scripts have added. */
static void replace_class(lua_State *L, following *self, const class_update *its) {
  klass **place = &self->ctx->classes;
  while (*place != its->old) place = &(*place)->next;
  *its->next = *its->old;
  *place = its->next;
  lua_rawgeti(L, self->kept, its->index);
  alb_table_set(L, self->ctx, TABLE_CLASSES, its->old->type);
  lua_pop(L, 1);
  its->old->type = &outdated;
  its->old->base = NULL;
  its->old->slots = (slot *)no_slots;
  its->old->mask = its->old->slot_count = 0;
}

/* Only plain calls use `base`, so one that has no class yet merely costs time. */
static void commit_classes(lua_State *L, following *self) {
  for (size_t i = 0; i < self->classes.count; i++) {
    const class_update *its = self->classes.items[i];
    if (its->next != its->old) replace_class(L, self, its);
    if (its->is_renewed) alb_lay_out_class(its->next);
  }
  for (klass *class = self->ctx->classes; class; class = class->next) {
    if (!class->type) continue;
    alb_table_get(L, self->ctx, TABLE_CLASSES, class->type->base);
    class->base = class->type->base ? lua_touserdata(L, -1) : NULL;
    lua_pop(L, 1);
  }
}

static bool is_renewed(const following *self, const object *o) {
  return !is_array(o) && ((const class_update *)alb_update_of(self, o->class))->is_renewed;
}

/* Its cached views are in the old class's order. The object is on top. */
static void drop_views(lua_State *L, const object *o) {
  for (int n = USER_VIEWS; n <= o->class->user_values; n++) {
    lua_pushnil(L);
    alb_set_user_value(L, -2, n);
  }
}

static void move_value(lua_State *L, const following *self, const object_update *its) {
  object *value = its->o;
  alb_watch **blocks = &self->ctx->registry->blocks;
  alb_watch *block = alb_watch_find(*blocks, (uintptr_t)value->address, 0, (uintptr_t)value);
  lua_rawgeti(L, self->kept, its->room_index);
  alb_set_user_value(L, -2, USER_ROOM);
  value->address = its->room;
  if (value->flags & FLAG_EXTENDED) extension(value)->size = its->size;
  if (!block) return;
  alb_watch_remove(blocks, block);
  block->address = (uintptr_t)its->room;
  block->size = its->size ? (uint32_t)its->size : 1;
  alb_watch_insert(blocks, block);
}

static void reshape(const following *self, const object_update *its) {
  extended *made = extension(its->o);
  made->via = its->via;
  made->count = (uint32_t)its->next.count;
  if (is_array(its->o)) made->element = self->ask->lasting_type(self->reload, its->next.type);
  if (is_view(its->o)) made->offset = its->offset;
  if (!is_watched(its->o)) return;
  if (!its->via) its->o->flags &= (uint16_t)~FLAG_CHECKED;
  if (its->o->flags & FLAG_FINALIZABLE) made->release = its->release;
  if (watch_of(its->o)->linked) alb_rewatch(its->o);
}

static void commit_object(lua_State *L, const following *self, object_update *its) {
  object *o = its->o;
  if (!is_array(o)) o->class = ((const class_update *)alb_update_of(self, o->class))->next;
  its->had_address = o->address;
  if (is_view(o)) o->address = NULL;
  if (its->ends && is_view(o)) o->flags |= FLAG_DEAD;
  if (its->ends || (o->flags & FLAG_DEAD)) return;
  lua_rawgeti(L, self->kept, its->index);
  if (its->room) move_value(L, self, its);
  if (o->flags & FLAG_EXTENDED) reshape(self, its);
  if (its->anchor_table_index) {
    lua_rawgeti(L, self->kept, its->anchor_table_index);
    alb_set_user_value(L, -2, USER_ANCHOR_TABLE);
  }
  if (its->room) alb_make_finalizable(L, -1);
  lua_pop(L, 1);
}

static void measure_again(alb_type *type) {
  if (type->kind != ALB_KIND_ARRAY) return;
  measure_again(type->target);
  type->size = type->count * type->target->size;
  type->align = type->target->align;
  type->traits |= type->count ? type->target->traits : 0;
}

static void commit_closures(const following *self) {
  for (call_plan *how = self->ctx->plans; how; how = how->next) how->stale = true;
  for (size_t i = 0; i < self->pointers.count; i++) {
    const pointer_update *its = self->pointers.items[i];
    its->how->userdata = its->userdata;
    if (its->ends) its->how->address = NULL;
  }
}

void alb_commit_state(lua_State *L, following *self) {
  const alb_list *objects = &self->objects;
  alb_forget_members(self->ctx);
  alb_end_all_members(self->ctx); /* The walk has promoted all that it could reach. */
  for (size_t i = 0; i < objects->count; i++) {
    const object_update *its = objects->items[i];
    lua_rawgeti(L, self->kept, its->index);
    if (is_renewed(self, its->o)) drop_views(L, its->o);
    lua_pop(L, 1);
  }
  commit_classes(L, self);
  for (size_t i = 0; i < objects->count; i++) commit_object(L, self, objects->items[i]);
  alb_commit_links(self);
  for (size_t i = 0; i < self->array_types.count; i++)
    measure_again(*(alb_type **)self->array_types.items[i]);
  commit_closures(self);
}
