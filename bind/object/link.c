#include "bind/object/frame.h"
#include "bind/object/view.h"

enum { LINK_ANCHOR = 1, LINK_POINTEE, LINK_USER_VALUES = LINK_POINTEE };

typedef pointer_link link;

static void write_pointer(char *at, const alb_field *field, void *value) {
  alb_store_pointer(at, value);
  if (!value && field) alb_zero_length(field, at);
}

/* Counts the places that hold the pointer, and writes `replacement` there unless that is NULL. It
   looks in every element of a sequence, which C may have reordered. */
static size_t replace_pointer(const link *pointer, void *const *replacement) {
  size_t first = pointer->offset, step = 0, count = 1, found = 0;
  span elements;
  if (pointer->anchor->kind == KIND_SEQUENCE) {
    if (!alb_span(pointer->anchor, &elements)) return 0;
    step = extension(pointer->anchor)->element->size;
    first %= step;
    count = elements.count;
  }
  for (size_t i = 0; i < count; i++) {
    char *at = alb_locate(pointer->anchor, first + i * step);
    if (!at || alb_load_pointer(at) != pointer->value) continue;
    if (replacement) write_pointer(at, pointer->field, *replacement);
    found++;
  }
  return found;
}

typedef struct eraser {
  pointer_walk walk;
  const void *value;
} eraser;

static void erase(const pointer_walk *walk, const found_pointer *found) {
  char *at = (char *)walk->bytes + found->offset;
  if (alb_load_pointer(at) == ((const eraser *)walk)->value) write_pointer(at, found->field, NULL);
}

/* C most likely keeps what it retains in one of its holder's fields. */
static void erase_in_holder(const link *pointer) {
  eraser self = {{erase, alb_locate(pointer->anchor, pointer->offset)}, pointer->value};
  if (self.walk.bytes) alb_walk_pointers(&self.walk, shape_of(pointer->holder_type));
}

static void pointee_ended(alb_watch *watch) {
  link *pointer = ALB_OUTER(link, pointee, watch);
  if (pointer->type) replace_pointer(pointer, &(void *){NULL});
  if (pointer->holder_type) erase_in_holder(pointer);
  pointer->value = NULL;
}

static void earlier_ended(alb_watch *watch) { ALB_OUTER(link, earlier, watch)->previous = NULL; }

static const alb_watcher pointee_watcher = {.ended = pointee_ended, .late = true};
static const alb_watcher earlier_watcher = {.ended = earlier_ended};

void alb_deactivate_link(link *pointer) {
  if (!pointer || !pointer->active) return;
  pointer->active = false;
  alb_watch_remove(&pointer->ctx->registry->watches, &pointer->pointee);
  alb_watch_remove(&pointer->ctx->registry->watches, &pointer->earlier);
}

/* The object whose end also ends this one, or NULL if it has ended already. */
static object *outermost_owner(object *o) {
  for (; !(o->flags & FLAG_DEAD); o = parent_of(o))
    if (o->kind == KIND_VALUE || (o->flags & FLAG_FINALIZABLE) || !parent_of(o)) return o;
  return NULL;
}

static void set_previous(link *pointer, void *previous) {
  alb_watch **tree = &pointer->ctx->registry->watches;
  alb_watch_remove(tree, &pointer->earlier);
  pointer->previous = previous;
  pointer->earlier = (alb_watch){.address = (uintptr_t)previous, .watcher = &earlier_watcher};
  if (previous && pointer->points_to_lua && pointer->anchor->kind != KIND_VALUE)
    alb_watch_insert(tree, &pointer->earlier);
}

/* Another state has overwritten our pointer, and would restore it when it closes. Its link is made
   to restore what ours would have. */
static void hand_on_previous(const link *pointer) {
  alb_watch *tree = pointer->ctx->registry->watches;
  const char *slot = alb_locate(pointer->anchor, pointer->offset);
  uintptr_t address = (uintptr_t)pointer->value;
  for (alb_watch *watch = alb_watch_from(tree, address, 0); watch && watch->address == address;
       watch = alb_watch_after(tree, watch)) {
    link *later = watch->watcher == &earlier_watcher ? ALB_OUTER(link, earlier, watch) : NULL;
    if (later && alb_locate(later->anchor, later->offset) == slot) {
      set_previous(later, pointer->previous);
      return;
    }
  }
}

static void put_back(link *pointer) {
  if (pointer->type && pointer->value && pointer->points_to_lua &&
      pointer->anchor->kind != KIND_VALUE && !replace_pointer(pointer, &pointer->previous))
    hand_on_previous(pointer);
  alb_deactivate_link(pointer);
}

/* An active link is collected only with its anchor's owner, or with the state. Lua finalizes the
   link first, as it is the younger. The owner is finalized here, while all that it points to still
   exists. */
static int collect_link(lua_State *L) {
  link *pointer = lua_touserdata(L, 1);
  if (!pointer->active) return 0;
  object *owner = pointer->anchor ? outermost_owner(pointer->anchor) : NULL;
  if (owner) alb_finalize(owner);
  if (owner)
    put_back(pointer);
  else
    alb_deactivate_link(pointer);
  return 0;
}

static bool close_link(context *ctx, alb_watch *watch) {
  link *pointer = watch->watcher == &pointee_watcher   ? ALB_OUTER(link, pointee, watch)
                  : watch->watcher == &earlier_watcher ? ALB_OUTER(link, earlier, watch)
                                                       : NULL;
  if (!pointer || pointer->ctx != ctx) return false;
  put_back(pointer);
  return true;
}

void alb_close_links(context *ctx) { alb_sweep(ctx, &ctx->registry->watches, close_link); }

void alb_open_links(lua_State *L, context *ctx) {
  alb_set_collector(L, ctx, TABLE_LINK_META, collect_link);
}

/* Pushes a new link, or false for a pointee that needs none: nil, or a bare address. */
static void push_link(lua_State *L, context *ctx, object_offset at, int pointee,
                      const alb_type *type) {
  if (lua_type(L, pointee) != LUA_TUSERDATA) {
    lua_pushboolean(L, false);
    return;
  }
  link *made = alb_new_collected(L, ctx, sizeof *made, LINK_USER_VALUES, TABLE_LINK_META);
  *made = (link){.ctx = ctx, .type = type, .offset = at.offset};
  set_user_value_from(L, LINK_POINTEE, pointee);
  if (!at.holder) return;
  made->anchor = lua_touserdata(L, at.holder);
  set_user_value_from(L, LINK_ANCHOR, at.holder);
  alb_pin(L, at.holder);
}

static void activate(lua_State *L, int index, void *value) {
  link *pointer = lua_touserdata(L, index);
  lua_getiuservalue(L, index, LINK_POINTEE);
  object *pointee = alb_to_object(L, -1), *owner = pointee ? outermost_owner(pointee) : NULL;
  lua_pop(L, 1);
  ALB_ASSERT(!pointer->active);
  pointer->active = true;
  pointer->value = value;
  pointer->points_to_lua =
      !pointee || (owner && (owner->kind == KIND_VALUE || (owner->flags & FLAG_FINALIZABLE)));
  pointer->pointee = pointee
                         ? alb_watch_for(pointee, &pointee_watcher)
                         : (alb_watch){.address = (uintptr_t)value, .watcher = &pointee_watcher};
  alb_watch_insert(&pointer->ctx->registry->watches, &pointer->pointee);
}

/* Pushes the anchor table's entry for the offset, and returns it if it is a link. */
static link *push_link_at(lua_State *L, int anchor_table, size_t offset) {
  lua_rawgeti(L, anchor_table, (lua_Integer)offset);
  return lua_touserdata(L, -1);
}

/* If C has moved a stored pointer to another element, its link has to outlive this place. */
static void keep_if_moved(lua_State *L, object_offset at, int anchor_table) {
  link *old = push_link_at(L, anchor_table, at.offset);
  const char *slot = old ? alb_locate(old->anchor, at.offset) : NULL;
  if (old && old->value && (!slot || alb_load_pointer(slot) != old->value) &&
      replace_pointer(old, NULL)) {
    lua_rawsetp(L, anchor_table, old);
    lua_pushboolean(L, false);
    lua_rawseti(L, anchor_table, (lua_Integer)at.offset);
  } else {
    lua_pop(L, 1);
  }
}

void alb_prepare_link(lua_State *L, object_offset at, int pointee, const alb_type *type,
                      const alb_field *field) {
  const object *anchor = lua_touserdata(L, at.holder);
  push_link(L, anchor->class->ctx, at, pointee, type);
  link *made = lua_touserdata(L, -1);
  if (made) made->field = field;
  if (!alb_push_anchor_table(L, at.holder, lua_toboolean(L, -1))) return;
  int anchor_table = lua_gettop(L);
  keep_if_moved(L, at, anchor_table);
  if (push_link_at(L, anchor_table, at.offset)) {
    lua_getiuservalue(L, -1, LINK_POINTEE);
    alb_hold_for_c(L, anchor->class->ctx);
  }
  lua_settop(L, anchor_table);
  if (lua_rawgeti(L, anchor_table, (lua_Integer)at.offset) == LUA_TNIL &&
      lua_toboolean(L, anchor_table - 1)) {
    lua_pushboolean(L, false); /* so that the commit finds its key there */
    lua_rawseti(L, anchor_table, (lua_Integer)at.offset);
  }
  lua_pop(L, 2);
}

static void remember_previous(link *pointer, const link *old, void *present) {
  bool is_ours = old && old->active && old->points_to_lua && old->value == present;
  set_previous(pointer, is_ours ? old->previous : present);
}

void alb_commit_link(lua_State *L, object_offset at, void *value) {
  int index = lua_gettop(L);
  link *pointer = lua_touserdata(L, index);
  if (alb_push_anchor_table(L, at.holder, false)) {
    link *old = push_link_at(L, index + 1, at.offset);
    if (pointer) {
      activate(L, index, value);
      remember_previous(pointer, old, alb_load_pointer(alb_locate(pointer->anchor, at.offset)));
    }
    alb_deactivate_link(old);
    if (pointer)
      lua_pushvalue(L, index);
    else
      lua_pushnil(L);
    lua_rawseti(L, index + 1, (lua_Integer)at.offset);
  }
  lua_settop(L, index - 1);
}

void alb_store_link(lua_State *L, object_offset at, int pointee, const error_path *where) {
  int top = stack_mark(L);
  object_offset kept = alb_push_anchor(L, at);
  alb_prepare_link(L, kept, pointee, where->type, where->field);
  void *pointer = alb_pointer_to(L, pointee, where);
  char *slot = alb_require_address(L, at);
  alb_commit_link(L, kept, pointer);
  alb_store_pointer(slot, pointer);
  lua_pop(L, 1);
  ALB_ASSERT(lua_gettop(L) == top);
}

void alb_drop_links(lua_State *L, object_offset at, size_t size) {
  object_offset kept = alb_push_anchor(L, at);
  lua_pushnil(L);
  for (size_t offset = 0; offset < size; offset += sizeof(void *)) {
    alb_prepare_link(L, offset_by(kept, offset), lua_gettop(L), NULL, NULL);
    alb_commit_link(L, offset_by(kept, offset), NULL);
  }
  lua_pop(L, 2);
}

bool alb_push_linked(lua_State *L, object_offset at, const void *value, const alb_type *type) {
  int top = lua_gettop(L);
  object_offset kept = alb_push_anchor(L, at);
  const link *pointer =
      alb_push_anchor_table(L, kept.holder, false) ? push_link_at(L, top + 2, kept.offset) : NULL;
  bool found = pointer && pointer->active && pointer->value == value &&
               (!type || alb_same_type(type, pointer->type));
  if (found) {
    lua_getiuservalue(L, -1, LINK_POINTEE);
    lua_replace(L, top + 1);
  }
  lua_settop(L, top + found);
  return found;
}

void alb_hold(lua_State *L, context *ctx, int holder, int pointee, const void *key) {
  int top = lua_gettop(L);
  object_offset at = holder ? alb_push_anchor(L, (object_offset){holder, 0}) : (object_offset){0};
  if (!holder || !alb_push_anchor_table(L, at.holder, true)) {
    at.holder = 0;
    alb_push_table(L, ctx, TABLE_PINS);
  }
  int table = lua_gettop(L);
  /* One past the pointee's own address, which may be its key as a pinned child. */
  if (!key) key = (const char *)lua_topointer(L, pointee) + 1;
  lua_rawgetp(L, table, key);
  link *old = lua_touserdata(L, -1);
  if (old) lua_getiuservalue(L, -1, LINK_POINTEE);
  if (lua_type(L, pointee) == LUA_TUSERDATA && !(old && lua_rawequal(L, -1, pointee))) {
    push_link(L, ctx, at, pointee, NULL);
    const object *retainer = at.holder ? lua_touserdata(L, holder) : NULL;
    if (retainer) ((link *)lua_touserdata(L, -1))->holder_type = retainer->class->type;
    void *pointer = alb_pointer_to(L, pointee, NULL);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, table, key);
    alb_deactivate_link(old);
    activate(L, lua_gettop(L), pointer);
  }
  lua_settop(L, top);
}
