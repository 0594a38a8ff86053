/* Gives each link a userdata, which its anchor keeps alive and which keeps its target alive. */
#include "bind/object/frame.h"
#include "bind/object/view.h"

/* The view is the one that was written through. It has the keys of the maps on the route. */
enum { LINK_HOLDER = 1, LINK_POINTEE, LINK_VIEW, LINK_USER_VALUES = LINK_VIEW };
enum { HOLDER_ANCHOR = 1 };

static const char holder_key; /* in an anchor table, where each link is under its own address */

static alb_values find_anchor(const alb_holder *holder) {
  object *anchor = ((const link_holder *)holder)->anchor;
  shape of = alb_shape(anchor);
  bool is_value = anchor->kind == KIND_VALUE;
  return (alb_values){of.type, alb_outermost_owner(anchor) ? alb_resolve(anchor) : NULL, of.count,
                      is_value ? alb_size(anchor) : SIZE_MAX};
}

/* An active link is collected only with its anchor's owner, or with the state. Lua finalizes the
   youngest link first, and so before any target. The owner is finalized here, while all that it
   points to still exists. */
static int collect_link(lua_State *L) {
  alb_link *link = lua_touserdata(L, 1);
  object *owner = link->is_active ? alb_outermost_owner(anchor_of(link)) : NULL;
  if (owner) alb_finalize(owner);
  if (link->is_active) alb_undo_holder(link->holder);
  alb_forget_link(link);
  return 0;
}

void alb_open_links(lua_State *L, context *ctx) {
  alb_set_collector(L, ctx, TABLE_LINK_META, collect_link);
}

void alb_close_links(context *ctx) { alb_undo_author(&ctx->author); }

/* Pushes the holder of the anchor at this index, or else nothing. */
static link_holder *push_holder(lua_State *L, int anchor) {
  if (!alb_push_anchor_table(L, anchor, false)) return NULL;
  lua_rawgetp(L, -1, &holder_key);
  lua_remove(L, -2);
  link_holder *holder = lua_touserdata(L, -1);
  if (!holder) lua_pop(L, 1);
  if (holder) holder->holder.is_doubted = false; /* A script is using the object after all. */
  return holder;
}

/* Pushes the place's anchor, and then the holder of that. Gives NULL, with less pushed, if
   there is none. */
static alb_holder *push_holder_of(lua_State *L, object_offset at) {
  if (!context_at(L, at)->author.holders) return NULL;
  alb_push_outermost(L, at, &(alb_route){.room = 0});
  link_holder *found = push_holder(L, lua_gettop(L));
  return found ? &found->holder : NULL;
}

/* Making a userdata may run a finalizer, which may give the anchor a holder first. */
static link_holder *require_holder(lua_State *L, int anchor) {
  link_holder *holder = push_holder(L, anchor);
  if (holder) return holder;
  object *o = lua_touserdata(L, anchor);
  link_holder *made = lua_newuserdatauv(L, sizeof *made, HOLDER_ANCHOR);
  *made = (link_holder){{.author = &o->class->ctx->author, .find = find_anchor}, o};
  made->holder.moves = o->kind == KIND_HANDLE;
  set_user_value_from(L, HOLDER_ANCHOR, anchor);
  if (!alb_push_anchor_table(L, anchor, true)) return made;
  if (lua_rawgetp(L, -1, &holder_key) == LUA_TNIL) {
    lua_pushvalue(L, -3);
    lua_rawsetp(L, -3, &holder_key);
  } else {
    lua_copy(L, -1, -3);
  }
  lua_pop(L, 2);
  return lua_touserdata(L, -1);
}

/* Pushes the anchor table that has the holder's links. It tries the anchor at `near` first, since
   no weak table lists an object that is being finalized. */
static bool push_links_of(lua_State *L, const alb_holder *holder, int near) {
  const object *anchor = ((const link_holder *)holder)->anchor;
  if (lua_touserdata(L, near) == anchor) return alb_push_anchor_table(L, near, false);
  if (!alb_table_find(L, anchor->class->ctx, TABLE_OBJECTS, anchor)) return false;
  bool found = alb_push_anchor_table(L, -1, false);
  lua_remove(L, found ? -2 : -1);
  return found;
}

/* Lets the collector have the spent links. Unless C may still use their targets, it cannot fail. */
static void free_spent(lua_State *L, alb_holder *holder, int near, bool hold_for_c) {
  if (!holder || !holder->spent || !push_links_of(L, holder, near)) return;
  for (alb_link *link; (link = alb_take_spent(holder));) {
    if (lua_rawgetp(L, -1, link) == LUA_TUSERDATA) {
      if (hold_for_c) alb_hold_for_c(L, anchor_of(link)->class->ctx);
      lua_pushnil(L);
      lua_rawsetp(L, -3, link);
    }
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

/* Pushes a link that is not active yet. Its entry in the anchor table is false until then. */
static pointer_link *push_link(lua_State *L, object_offset at, int pointee) {
  context *ctx = context_at(L, at);
  alb_route route = {.room = 0};
  alb_push_outermost(L, at, &route);
  lua_pop(L, 1);
  uint16_t room = route.depth ? route.depth : 1;
  pointer_link *made = alb_new_collected(L, ctx, sizeof *made + room * sizeof(alb_hop),
                                         LINK_USER_VALUES, TABLE_LINK_META);
  int index = lua_gettop(L), anchor = index + 1;
  alb_route *own = &made->link.route;
  *own = (alb_route){.hops = made->hops, .room = room};
  set_user_value_from(L, LINK_POINTEE, pointee);
  alb_push_outermost(L, at, own);
  if (own->depth > room) own->depth = room, own->is_void = true;
  for (size_t i = 0; i < own->depth; i++) {
    if (!own->hops[i].key) continue;
    lua_pushvalue(L, at.holder);
    lua_setiuservalue(L, index, LINK_VIEW);
  }
  if (!own->depth) alb_find_list_around(L, own);
  made->link.holder = &require_holder(L, anchor)->holder;
  lua_setiuservalue(L, index, LINK_HOLDER);
  alb_pin(L, anchor);
  alb_sweep_links(made->link.holder);
  free_spent(L, made->link.holder, anchor, true);
  if (alb_push_anchor_table(L, anchor, true)) {
    lua_pushboolean(L, false);
    lua_rawsetp(L, -2, made);
  }
  lua_settop(L, index);
  return made;
}

/* C may have read the pointer that a callback is about to replace. */
static void hold_replaced(lua_State *L, object_offset at) {
  context *ctx = context_at(L, at);
  bool may_be_read = alb_frame(ctx) && ctx->author.holders;
  const char *slot = may_be_read ? alb_locate(lua_touserdata(L, at.holder), at.offset) : NULL;
  if (!slot || !alb_push_linked(L, at, alb_load_pointer(slot), NULL)) return;
  alb_hold_for_c(L, ctx);
  lua_pop(L, 1);
}

void alb_prepare_link(lua_State *L, object_offset at, int pointee, const alb_type *type,
                      const alb_field *field) {
  alb_need_stack(L, LUA_MINSTACK);
  hold_replaced(L, at);
  if (lua_type(L, pointee) != LUA_TUSERDATA) { /* Nil and a bare address need no link. */
    lua_pushboolean(L, false);
    return;
  }
  alb_leave_batch(L, pointee);
  pointer_link *made = push_link(L, at, pointee);
  made->type = type;
  made->link.field = field;
  made->link.route.in_array |= !field;
}

/* A link is temporary if some script owns its target, and the slot can outlive that script. */
static alb_holder *activate(alb_link *link, object *pointee, char *slot) {
  const context *ctx = anchor_of(link)->class->ctx;
  const object *owner = pointee ? alb_outermost_owner(pointee) : NULL;
  bool is_finalized = owner && (owner->flags & FLAG_FINALIZABLE);
  bool is_ours = !pointee || is_finalized || (owner && owner->kind == KIND_VALUE);
  bool can_outlive = anchor_of(link)->kind != KIND_VALUE || link->route.depth;
  link->is_temporary = can_outlive && (is_ours || alb_room_at(ctx, link->value) ||
                                       alb_temporary_link(ctx->registry, link->value));
  link->can_linger = is_ours && !is_finalized;
  /* To write another state's value over itself changes nothing. */
  if (link->is_temporary && !is_ours && alb_load_pointer(slot) == link->value) return NULL;
  alb_watch target = pointee ? alb_watch_for(pointee, NULL) : (alb_watch){0};
  return alb_add_link_at(link, slot, pointee ? &target : NULL);
}

static alb_holder *commit(lua_State *L, int index, char *slot, void *value) {
  alb_link *link = lua_touserdata(L, index);
  lua_getiuservalue(L, index, LINK_POINTEE);
  link->value = value;
  alb_holder *changed = activate(link, alb_to_object(L, -1), slot);
  lua_getiuservalue(L, index, LINK_HOLDER);
  replace_with_user_value(L, HOLDER_ANCHOR);
  if (!alb_push_anchor_table(L, -1, false)) return changed;
  if (lua_rawgetp(L, -1, link) != LUA_TNIL) {
    if (link->is_active)
      lua_pushvalue(L, index);
    else
      lua_pushnil(L);
    lua_rawsetp(L, -3, link);
  }
  lua_pop(L, 2);
  return changed;
}

void alb_commit_link(lua_State *L, object_offset at, char *slot, void *value) {
  int index = lua_gettop(L);
  const alb_holder *own = push_holder_of(L, at);
  if (own) alb_confirm_slot(own, slot);
  alb_holder *changed = lua_touserdata(L, index) && value
                            ? commit(L, index, slot, value)
                            : alb_overwrite_links(&context_at(L, at)->author, slot);
  alb_store_pointer(slot, value);
  free_spent(L, changed, index + 1, false);
  lua_settop(L, index - 1);
}

void alb_store_link(lua_State *L, object_offset at, int pointee, const error_path *where) {
  int top = stack_mark(L);
  alb_prepare_link(L, at, pointee, where->type, where->field);
  void *pointer = alb_pointer_to(L, pointee, where);
  alb_commit_link(L, at, alb_require_address(L, at), pointer);
  ALB_ASSERT(lua_gettop(L) == top);
}

typedef struct confirmer {
  pointer_walk walk;
  const alb_holder *holder;
} confirmer;

static void confirm(const pointer_walk *walk, const found_pointer *found) {
  alb_confirm_slot(((const confirmer *)walk)->holder, walk->bytes + found->offset);
}

void alb_expect_removal(lua_State *L, int list, const char *first, size_t count) {
  const alb_type *type = alb_shape(lua_touserdata(L, list)).type;
  int top = lua_gettop(L);
  const alb_holder *holder = first ? push_holder_of(L, (object_offset){list, 0}) : NULL;
  if (holder) alb_confirm_range(holder, first, count * type->size);
  if (holder)
    alb_walk_pointers(&(confirmer){{confirm, first}, holder}.walk, (shape){type, count, true});
  lua_settop(L, top);
}

void alb_drop_links(lua_State *L, int list, const char *first, size_t count) {
  size_t size = alb_shape(lua_touserdata(L, list)).type->size;
  int top = lua_gettop(L);
  alb_holder *holder = push_holder_of(L, (object_offset){list, 0});
  if (holder) alb_remove_links(holder, count, first, count * size);
  free_spent(L, holder, top + 1, true);
  lua_settop(L, top);
}

bool alb_push_linked(lua_State *L, object_offset at, const void *value, const alb_type *type) {
  const context *ctx = context_at(L, at);
  if (!value || !ctx->author.holders) return false;
  int top = lua_gettop(L);
  const char *slot = alb_locate(lua_touserdata(L, at.holder), at.offset);
  const alb_link *link = alb_link_seen_at(ctx->registry, &ctx->author, slot, value);
  const alb_holder *holder = push_holder_of(L, at);
  if (holder && !link) link = alb_link_with_value(holder, value);
  bool found = link && (!type || alb_same_type(type, ((const pointer_link *)link)->type)) &&
               push_links_of(L, link->holder, top + 1) && lua_rawgetp(L, -1, link) == LUA_TUSERDATA;
  if (found) {
    lua_getiuservalue(L, -1, LINK_POINTEE);
    lua_replace(L, top + 1);
  }
  lua_settop(L, top + found);
  return found;
}
