/* Works out what each value, reference and view will be after a native reload. */
#include "bind/reload/reload.h"

static bool is_dead(const object *o) { return o->flags & FLAG_DEAD; }

/* An unnamed array type has no next version to go by. */
static bool can_follow(following *self, const alb_type *type) {
  return type->kind == ALB_KIND_ARRAY ? self->ask->keeps_layout(self->reload, type, type)
                                      : self->ask->next_type(self->reload, type) != NULL;
}

/* A spare zero byte after the value ends any string in it. */
static void make_room(lua_State *L, following *self, object_update *its, const alb_held *held) {
  size_t align = self->ask->next_type(self->reload, held->type)->align;
  its->size = self->ask->next_size(self->reload, held);
  size_t size = its->size + alb_slack(align) + 1;
  its->room = alb_align_up(memset(lua_newuserdatauv(L, size, 0), 0, size), align);
  its->room_index = alb_follow_keep(L, self);
  lua_rawgeti(L, 1, its->index);
  if (alb_get_user_value(L, -1, USER_ROOM) == LUA_TNIL) {
    lua_pushboolean(L, false); /* so that the commit finds its key there */
    alb_set_user_value(L, -3, USER_ROOM);
  }
  lua_pop(L, 2);
}

static void gather_value(lua_State *L, following *self, object_update *its, alb_held held) {
  const alb_type *type = held.type;
  if (!can_follow(self, type)) return;
  if (type->traits & ALB_TRAIT_FLEXIBLE) held.size = alb_size(its->o);
  if (!self->ask->keeps_layout(self->reload, type, type)) make_room(L, self, its, &held);
  if (its->room || (type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_MOVE)) ||
      !(its->o->flags & FLAG_UNSEEN))
    self->ask->carry_value(self->reload, &held, its->room);
}

void alb_gather_object(lua_State *L, following *self, object_update *its) {
  object *o = its->o;
  if (is_light(o)) { /* A watch follows its object to wherever the next version has that. */
    lua_rawgeti(L, 1, its->index);
    alb_promote(L);
    lua_pop(L, 1);
  }
  shape of = alb_shape(o);
  alb_held held = {is_view(o) ? NULL : alb_resolve(o), of.type, of.count, 0};
  if (!held.address) return;
  if (o->kind == KIND_VALUE)
    gather_value(L, self, its, held);
  else if (!(o->flags & (FLAG_INNER | FLAG_SINGLE)))
    self->ask->carry_reference(self->reload, &held, o->flags & FLAG_FINALIZABLE);
}

/* A userdata cannot change its class for that of another type. */
static bool take_shape(following *self, object_update *its, shape next) {
  if (next.is_array != is_array(its->o)) return false;
  its->next = next;
  return next.is_array || self->ask->lasting_type(self->reload, next.type) == its->o->class->type;
}

static bool is_same_sort(const alb_field *old, const alb_field *next) {
  return is_sequence_field(old) == is_sequence_field(next) && !old->element == !next->element &&
         !old->key == !next->key && alb_has(old, ALB_WORD_WHEN) == alb_has(next, ALB_WORD_WHEN);
}

static bool plan_field_view(following *self, object_update *its, const object_update *parent) {
  const alb_field *old = via_of(its->o);
  const alb_field *next = self->ask->next_field(self->reload, parent->o->class->type, old);
  if (!next || !is_same_sort(old, next)) return false;
  its->via = next;
  its->offset = next->offset;
  return take_shape(self, its,
                    its->o->kind == KIND_SEQUENCE ? (shape){alb_element_type(next), 0, true}
                                                  : shape_of(next->type));
}

static bool plan_element_view(following *self, object_update *its, const object_update *array) {
  const alb_type *old = extension(array->o)->element, *next = array->next.type;
  size_t index = old->size ? its->offset / old->size : 0;
  its->via = its->via ? array->via : NULL;
  its->offset = index * next->size;
  if (its->o->kind == KIND_MEMBER && index >= array->next.count) return false;
  if (its->o->kind != KIND_ENTRY) return take_shape(self, its, shape_of(next));
  return self->ask->keeps_layout(self->reload, via_of(array->o)->key, array->via->key) &&
         take_shape(self, its,
                    alb_is_record(next) && !next->is_handle ? shape_of(next)
                                                            : (shape){next, 1, true});
}

static bool is_const_view(const object *o) {
  const object *parent = parent_of(o);
  return o->kind == KIND_MEMBER && !via_of(o) && o->class == parent->class &&
         alb_shape(o).type == alb_shape(parent).type;
}

static bool plan_view(following *self, object_update *its) {
  object_update *parent = alb_update_of(self, parent_of(its->o));
  alb_plan_object(self, parent);
  if (parent->ends || is_dead(parent->o)) return false;
  if (is_const_view(its->o)) return take_shape(self, its, parent->next);
  return (is_array(parent->o) ? plan_element_view : plan_field_view)(self, its, parent);
}

/* C gave a pointer and a count: they hold only while those elements stay side by side. */
static bool plan_counted(following *self, object_update *its, const alb_relocation *place) {
  const alb_type *type = place->type;
  if (!can_follow(self, alb_shape(its->o).type)) return false;
  if (!type || place->at == watch_of(its->o)->address) return true;
  if (!self->ask->has_member(self->reload, type, 0, its->next.type)) return false;
  if (type->kind == ALB_KIND_ARRAY && type->count && type->count < its->next.count)
    its->next.count = type->count;
  if (type->kind == ALB_KIND_ARRAY || its->next.count <= 1) return true;
  return !place->field || place->field->type->size >= its->next.count * its->next.type->size;
}

static bool plan_watched(following *self, object_update *its) {
  const object *o = its->o;
  const alb_field *via = its->via,
                  *next = via ? self->ask->next_field(self->reload, NULL, via) : NULL;
  const alb_field *release = o->flags & FLAG_FINALIZABLE ? extension(o)->release : NULL;
  its->release = release ? self->ask->next_field(self->reload, NULL, release) : NULL;
  if (!its->release || !alb_has(its->release, ALB_WORD_OWNED)) its->release = release;
  if (!next || via->owner) its->via = next; /* a variable keeps its field */
  alb_relocation place;
  if (!its->next.type || !self->ask->next_watched(self->reload, watch_of(o), &place)) return false;
  if (!(o->flags & FLAG_SINGLE)) return !is_array(o) || plan_counted(self, its, &place);
  return next && take_shape(self, its, (shape){next->type, 1, true});
}

void alb_plan_object(following *self, object_update *its) {
  const object *o = its->o;
  if (its->planned) return;
  its->planned = true;
  if (is_dead(o)) return;
  its->next = alb_shape(o);
  its->next.type = self->ask->next_type(self->reload, its->next.type);
  its->via = via_of(o);
  its->offset = o->flags & FLAG_EXTENDED ? extension(o)->offset : 0;
  its->ends = !(is_view(o)      ? plan_view(self, its)
                : is_watched(o) ? plan_watched(self, its)
                                : can_follow(self, alb_shape(o).type));
}
