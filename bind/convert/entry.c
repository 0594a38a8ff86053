/* The entries of a map: finding, adding and removing them by a script's key. */
#include "bind/convert/standard.h"

cell alb_to_key(lua_State *L, const object *map, int index) {
  error_path where = {.type = via_of(map)->key, .object = map};
  cell key = {.widest = 0};
  if (where.type->is_handle) {
    memcpy(&key, alb_require_id(L, index, &where)->address, where.type->size);
    return key;
  }
  if (where.type->kind != ALB_KIND_POINTER) {
    error_path unchecked = {.type = where.type, .function = via_of(map)->name};
    bool has_checks = map->flags & FLAG_CHECKED; /* those are for its values */
    alb_write_scalar(&where, &key, alb_to_scalar(L, index, has_checks ? &unchecked : &where));
    if (lua_type(L, index) == LUA_TNUMBER && lua_tonumber(L, index) != lua_tonumber(L, index))
      alb_raise_at(L, &where, "a key cannot be NaN");
    alb_push_scalar(L, where.type, &key);
    lua_replace(L, index);
    return key;
  }
  if (lua_type(L, index) != LUA_TSTRING || strlen(lua_tostring(L, index)) != lua_rawlen(L, index))
    alb_raise_expected(L, &where, "a string key with no zero byte", index);
  key.pointer = (void *)lua_tostring(L, index);
  return key;
}

void *alb_find_value(lua_State *L, object *map, const cell *key) {
  alb_require_span(L, map);
  return via_of(map)->container->find(alb_resolve(map), extension(map)->element->size, key);
}

/* The view has its own copy of the key. */
object *alb_push_entry(lua_State *L, int map, int index, const cell *key) {
  const object *o = lua_touserdata(L, map);
  lua_pushvalue(L, index);
  object *entry = alb_get_cached(L, map);
  if (entry) return entry;
  const alb_type *element = extension(o)->element;
  size_t length = lua_type(L, index) == LUA_TSTRING ? lua_rawlen(L, index) + 1 : 0;
  shape of =
      alb_is_record(element) && !element->is_handle ? shape_of(element) : (shape){element, 1, true};
  entry =
      alb_new_view(L, (object_offset){map, 0}, of, KIND_ENTRY, via_of(o), sizeof(cell) + length);
  if (of.is_array) entry->flags |= FLAG_SINGLE;
  char *stored = memcpy(extension(entry) + 1, key, sizeof(cell));
  if (length) alb_store_pointer(stored, memcpy(stored + sizeof(cell), key->pointer, length));
  alb_set_cached(L, map);
  return entry;
}

static void remove_entry(lua_State *L, int index, int name, const cell *key,
                         const error_path *where) {
  object *map = lua_touserdata(L, index);
  context *ctx = map->class->ctx;
  if (!alb_find_value(L, map, key)) return;
  if (alb_why_unresizable(via_of(map), false))
    alb_raise_at(L, where, "scripts cannot remove its entries");
  object *entry = alb_push_entry(L, index, name, key);
  list_edit self;
  alb_start_list_edit(L, map, &self);
  alb_cursor value = alb_element_cursor(&self.list, where->type, alb_require(L, entry));
  if (alb_frame(ctx) && alb_owns_memory_in_use(ctx, &value))
    alb_raise_at(L, where, "cannot remove it: a C call in progress is using what it owns");
  alb_expect_removal(L, index, value.at, 1);
  frame call;
  alb_enter_list_edit(&call, L, &self);
  alb_remove_entry(&self.edit, &self.list, key);
  alb_leave(&call, ctx);
  alb_follow_edit(map);
  entry->flags |= FLAG_DEAD;
  alb_unpin(L, lua_gettop(L));
  alb_check_callbacks(&call, ctx);
  alb_drop_links(L, index, value.at, 1);
}

/* A class is moved in. Anything else is copied over a new value, which brings its links too. */
static void insert_entry(lua_State *L, int index, int name, int value, const cell *key,
                         const error_path *where) {
  object *map = lua_touserdata(L, index);
  context *ctx = map->class->ctx;
  const alb_type *element = extension(map)->element;
  if (alb_why_unresizable(via_of(map), true))
    alb_raise_at(L, where, "scripts cannot add entries to it");
  size_t entry = element->size + sizeof *key, size = alb_require_span(L, map).count * entry;
  alb_claim_growth(L, ctx, size, size + entry + lua_rawlen(L, name));
  bool moves = alb_is_moved_in(element);
  if (!moves) alb_require_copyable(L, where);
  object *staged = (moves ? alb_stage_for_move : alb_construct_from)(L, ctx, value, where);
  object_offset from = {lua_gettop(L), 0}, to = {from.holder + 1, 0};
  alb_push_entry(L, index, name, key);
  list_edit self;
  alb_start_list_edit(L, map, &self);
  bool is_new = !alb_find_value(L, map, key); /* A finalizer may have made the entry meanwhile. */
  if (is_new) {
    frame call;
    alb_enter_list_edit(&call, L, &self);
    bool is_added = alb_add_entry(&self.edit, &self.list, key, moves ? staged->address : NULL);
    alb_leave(&call, ctx);
    if (is_added && moves) staged->flags &= (uint16_t)~FLAG_FINALIZABLE;
    alb_follow_edit(map);
    alb_check_callbacks(&call, ctx);
    if (!is_added) alb_raise_at(L, where, "%s", self.error.message);
  }
  if (!moves) alb_copy(L, to, from, where);
  if (!moves || !is_new) return;
  alb_relink_at(L, to, element);
  alb_end_moved_value(staged, false);
}

void alb_set_entry(lua_State *L, int map, int name, int value, const error_path *outer) {
  object *o = lua_touserdata(L, map);
  int top = lua_gettop(L);
  cell key = alb_to_key(L, o, name);
  error_path where = *outer;
  where.key = lua_type(L, name) == LUA_TSTRING ? lua_pushfstring(L, "\"%s\"", lua_tostring(L, name))
                                               : luaL_tolstring(L, name, NULL);
  (lua_isnil(L, value) ? alb_require_mutable : alb_require_writable)(L, o, &where);
  if (lua_isnil(L, value)) {
    remove_entry(L, map, name, &key, &where);
  } else if (!alb_find_value(L, o, &key)) {
    insert_entry(L, map, name, value, &key, &where);
  } else {
    alb_push_entry(L, map, name, &key);
    alb_store(L, (target){.at = {lua_gettop(L), 0}}, value, &where);
  }
  lua_settop(L, top);
}

void alb_push_map_keys(lua_State *L, int index) {
  object *map = lua_touserdata(L, index);
  const alb_field *field = via_of(map);
  lua_newtable(L);
  for (size_t i = 0; i < alb_require_span(L, map).count; i++) {
    alb_charge(L, map->class->ctx, VALUE_WORK);
    const void *key = field->container->key(alb_resolve(map), field->element->size, i);
    alb_push_copy(L, map->class->ctx, field->key, key);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}
