/* Finds the object that keeps a place's links, and keeps that object alive. */
#include "bind/object/link.h"

char *alb_require_address(lua_State *L, object_offset at) {
  ALB_ASSERT(at.holder > 0 && alb_to_object(L, at.holder));
  object *holder = lua_touserdata(L, at.holder);
  char *address = alb_locate(holder, at.offset);
  if (address) return address;
  char name[ALB_SPELLING_SIZE];
  alb_require_span(L, holder);
  alb_raise(L, "%s shrank while it was in use", alb_array_name(holder, name));
}

static bool is_part_of_parent(const object *o) {
  if (o->kind == KIND_SEQUENCE)
    return via_of(o)->type->kind == ALB_KIND_ARRAY && !via_of(o)->element;
  return is_view(o) ? o->kind != KIND_ENTRY : (o->flags & FLAG_INNER) && parent_of(o);
}

static object *replace_with_parent(lua_State *L) {
  replace_with_user_value(L, USER_PARENT);
  return lua_touserdata(L, -1);
}

object_offset alb_push_anchor(lua_State *L, object_offset at) {
  lua_pushvalue(L, at.holder);
  object *anchor = lua_touserdata(L, -1);
  for (; is_part_of_parent(anchor); anchor = replace_with_parent(L))
    at.offset += extension(anchor)->offset;
  /* A sequence may show a Lua array, which can outlive it. */
  char *address = anchor->kind == KIND_SEQUENCE ? alb_locate(anchor, at.offset) : NULL;
  const object *block = address ? alb_push_block(L, anchor->class->ctx, address) : NULL;
  if (block) {
    lua_remove(L, -2);
    at.offset = (size_t)(address - block->address);
  }
  return (object_offset){lua_gettop(L), at.offset};
}

bool alb_push_anchor_table(lua_State *L, int index, bool make) {
  index = lua_absindex(L, index);
  int type = alb_get_user_value(L, index, USER_ANCHOR_TABLE);
  if (type == LUA_TTABLE) return true;
  lua_pop(L, 1);
  if (!make || type == LUA_TNONE) return false;
  object *o = lua_touserdata(L, index);
  if (is_watched(o)) extension(o)->is_parent = true;
  lua_newtable(L);
  lua_pushvalue(L, -1);
  alb_set_user_value(L, index, USER_ANCHOR_TABLE);
  return true;
}

static bool is_top(const object *o) {
  return o->kind == KIND_VALUE || (o->flags & (FLAG_FINALIZABLE | FLAG_DEAD)) || !parent_of(o);
}

static object *known_top(const object *o) {
  const watched *cache = has_own_watch(o) ? (const watched *)o : NULL;
  return cache && cache->top_epoch == o->class->ctx->owners_epoch ? cache->top : NULL;
}

/* A chain of owners may be as long as a list, so each object on the way remembers the answer. */
object *alb_outermost_owner(object *o) {
  object *last = o;
  while (!is_top(last) && !known_top(last)) last = parent_of(last);
  object *top = is_top(last) ? last : known_top(last);
  if (top->flags & FLAG_DEAD) return NULL;
  for (; o != last; o = parent_of(o)) {
    if (!has_own_watch(o)) continue;
    ((watched *)o)->top = top;
    ((watched *)o)->top_epoch = o->class->ctx->owners_epoch;
  }
  return top;
}

static bool needs_pin(const object *o) {
  return o && o->kind != KIND_VALUE && !(o->flags & (FLAG_FINALIZABLE | FLAG_PINNED | FLAG_DEAD));
}

void alb_pin(lua_State *L, int index) {
  object *first = lua_touserdata(L, index), *last = first;
  lua_pushvalue(L, index);
  for (; needs_pin(last); last = parent_of(last) ? replace_with_parent(L) : NULL) {
    int self = lua_gettop(L);
    lua_getiuservalue(L, self, USER_PARENT);
    if (!parent_of(last) || !alb_push_anchor_table(L, -1, true))
      alb_push_table(L, last->class->ctx, TABLE_PINS);
    lua_pushvalue(L, self);
    lua_rawsetp(L, -2, last);
    lua_settop(L, self);
  }
  lua_pop(L, 1);
  /* The flags are set last, so that a failure above leaves none on an unfinished chain. */
  for (object *o = first; o != last; o = parent_of(o)) o->flags |= FLAG_PINNED;
}

static void remove_pin(lua_State *L, const object *o) {
  lua_pushnil(L);
  lua_rawsetp(L, -2, o);
  lua_pop(L, 1);
}

void alb_unpin(lua_State *L, int index) {
  object *o = lua_touserdata(L, index);
  if (!(o->flags & FLAG_PINNED)) return;
  o->flags &= (uint16_t)~FLAG_PINNED;
  if (lua_getiuservalue(L, index, USER_PARENT) == LUA_TUSERDATA &&
      alb_push_anchor_table(L, -1, false))
    remove_pin(L, o);
  lua_pop(L, 1);
  alb_push_table(L, o->class->ctx, TABLE_PINS);
  remove_pin(L, o);
}

void alb_drop_anchor(object *o) {
  if (is_watched(o) && !extension(o)->is_parent && !(o->flags & FLAG_PINNED)) return;
  lua_State *L = o->class->ctx->spare;
  int top = stack_mark(L);
  if (alb_table_get(L, o->class->ctx, TABLE_OBJECTS, o) == LUA_TUSERDATA) {
    alb_unpin(L, lua_gettop(L));
    lua_pushnil(L);
    alb_set_user_value(L, -2, USER_ANCHOR_TABLE);
  }
  lua_pop(L, 1);
  ALB_ASSERT(lua_gettop(L) == top);
}
