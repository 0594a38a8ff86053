/* What a `live` property gives: a read-only view of the getter's result, which remembers where it
   came from. A write through it gets the property anew, changes that, and sets it. Any other way to
   write finds it read-only, so no write is lost in silence. */
#include "bind/convert/convert.h"

/* A member's links are in its parent, so this user value is free. The name follows the header. */
enum { USER_OWNER = USER_ANCHOR_TABLE };

static const char *property_of(const object *live) { return (const char *)(extension(live) + 1); }

void alb_make_live(lua_State *L, int owner, int key) {
  const object *value = alb_to_object(L, -1);
  if (!value || is_array(value)) return;
  size_t length = 0;
  const char *name = lua_tolstring(L, key, &length);
  object *live = alb_new_view(L, (object_offset){lua_gettop(L), 0}, alb_shape(value), KIND_MEMBER,
                              NULL, length + 1);
  live->flags |= FLAG_READONLY;
  extension(live)->is_live = true;
  memcpy(extension(live) + 1, name, length);
  set_user_value_from(L, USER_OWNER, owner);
  lua_remove(L, -2);
}

/* Pushes the part of the struct at `whole` that corresponds to `part`. */
static void push_same_part(lua_State *L, int whole, const object *part) {
  if (extension(part)->is_live) {
    lua_pushvalue(L, whole);
    return;
  }
  alb_need_stack(L, LUA_MINSTACK);
  const object *holder = parent_of(part);
  push_same_part(L, whole, holder);
  size_t size = is_array(holder) ? extension(holder)->element->size : 0;
  if (is_array(holder))
    alb_push_element_view(L, lua_gettop(L), size ? extension(part)->offset / size : 0);
  else
    alb_push_field_view(L, lua_gettop(L), via_of(part));
  lua_remove(L, -2);
}

static bool has_way_from_parent(const object *o) {
  return is_view(o) && o->kind != KIND_ENTRY && (via_of(o) || is_array(parent_of(o)));
}

bool alb_open_live(lua_State *L, int index) {
  const object *part = alb_to_object(L, index), *live = part;
  if (!part || !(part->flags & FLAG_READONLY)) return false;
  while (has_way_from_parent(live)) live = parent_of(live);
  if (!is_view(live) || !extension(live)->is_live) return false;
  alb_need_stack(L, LUA_MINSTACK);
  lua_pushvalue(L, index);
  while (lua_touserdata(L, -1) != live) replace_with_user_value(L, USER_PARENT);
  lua_getiuservalue(L, -1, USER_OWNER);
  lua_getfield(L, -1, property_of(live));
  lua_remove(L, -2);
  const object *fresh = alb_to_object(L, -1);
  if (!fresh || fresh->class != live->class || !is_view(fresh))
    alb_raise(L, "the property '%s' has changed its type", property_of(live));
  replace_with_user_value(L, USER_PARENT);
  push_same_part(L, lua_gettop(L), part);
  return true;
}

void alb_commit_live(lua_State *L, int part) {
  int view = part - 2, fresh = part - 1;
  const object *live = lua_touserdata(L, view);
  lua_getiuservalue(L, view, USER_OWNER);
  lua_pushvalue(L, fresh);
  lua_setfield(L, -2, property_of(live));
  lua_pop(L, 1);
  const alb_type *type = live->class->type;
  if (!(type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE)))
    memcpy(alb_require(L, (object *)live), alb_require(L, lua_touserdata(L, fresh)), type->size);
}
