/* C is trusted to know which member of an untagged union is in use, but a script is not. What a
   script writes over a pointer is noted in the anchor table, under a negative key. Those bytes are
   refused as a pointer until they change. */
#include "bind/object/view.h"

static lua_Integer key_for(size_t offset) { return -1 - (lua_Integer)offset; }

void alb_note_overwritten(lua_State *L, object_offset at, const void *pointer) {
  int top = lua_gettop(L);
  object_offset kept = alb_push_anchor(L, at);
  if (alb_push_anchor_table(L, kept.holder, true)) {
    lua_pushlightuserdata(L, (void *)pointer);
    lua_rawseti(L, -2, key_for(kept.offset));
    alb_pin(L, kept.holder);
  }
  lua_settop(L, top);
}

/* Notes each pointer of the type at `offset` that the written bytes touch. */
static void note_pointers(lua_State *L, object_offset written, size_t size, const alb_type *type,
                          size_t offset) {
  if (!(type->traits & ALB_TRAIT_POINTER)) return;
  if (offset >= written.offset + size || (type->size && offset + type->size <= written.offset))
    return;
  if (type->kind == ALB_KIND_POINTER) {
    object_offset slot = {written.holder, offset};
    alb_note_overwritten(L, slot, alb_load_pointer(alb_require_address(L, slot)));
  } else if (type->kind == ALB_KIND_ARRAY) {
    size_t step = type->target->size, end = (written.offset + size - offset + step - 1) / step;
    if (type->count && end > type->count) end = type->count;
    for (size_t i = written.offset > offset ? (written.offset - offset) / step : 0; i < end; i++)
      note_pointers(L, written, size, type->target, offset + i * step);
  } else {
    for (size_t i = 0; i < type->count; i++)
      note_pointers(L, written, size, type->fields[i].type, offset + type->fields[i].offset);
  }
}

void alb_note_masked_write(lua_State *L, object_offset at, size_t size) {
  object_offset kept = alb_push_anchor(L, at);
  const object *anchor = lua_touserdata(L, kept.holder);
  alb_type all = {.kind = ALB_KIND_ARRAY, .traits = ALB_TRAIT_POINTER};
  all.target = (alb_type *)alb_shape(anchor).type;
  note_pointers(L, kept, size, is_array(anchor) ? &all : all.target, 0);
  lua_pop(L, 1);
}

bool alb_is_overwritten(lua_State *L, object_offset at, const alb_type *type) {
  int top = lua_gettop(L);
  const void *pointer = alb_load_pointer(alb_require_address(L, at));
  object_offset kept = alb_push_anchor(L, at);
  bool written = pointer && alb_push_anchor_table(L, kept.holder, false) &&
                 lua_rawgeti(L, -1, key_for(kept.offset)) == LUA_TLIGHTUSERDATA &&
                 lua_touserdata(L, -1) == pointer;
  bool forged = written && !(type && alb_push_linked(L, at, pointer, type));
  lua_settop(L, top);
  return forged;
}

void alb_raise_overwritten(lua_State *L, const error_path *where) {
  alb_raise_at(L, where, "the union holds another member, not a pointer");
}

typedef struct inspector {
  pointer_walk walk;
  lua_State *L;
  int index;
  const error_path *where;
} inspector;

static void inspect(const pointer_walk *walk, const found_pointer *found) {
  const inspector *self = (const inspector *)walk;
  if (!found->masked &&
      alb_is_overwritten(self->L, (object_offset){self->index, found->offset}, found->type))
    alb_raise_overwritten(self->L, self->where);
}

void alb_require_intact(lua_State *L, int index, const error_path *where) {
  object *o = lua_touserdata(L, index);
  if (!(o->flags & FLAG_MASKED)) return;
  if (alb_shape(o).type->traits & ALB_TRAIT_LENGTH) alb_raise_untagged(L, where);
  inspector self = {{inspect, alb_require(L, o)}, L, index, where};
  alb_walk_pointers(&self.walk, alb_shape(o));
}
