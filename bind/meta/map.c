/* A user's keyed container, used like a table: a missing key is nil, and nil removes. */
#include "bind/meta/meta.h"

/* Checks the key at index 2, and leaves it there in one form for each C value. */
static cell to_key(lua_State *L, const object *map) {
  error_path where = {.type = via_of(map)->key, .object = map};
  cell key = {.widest = 0};
  if (where.type->is_handle) {
    memcpy(&key, alb_require_id(L, 2, &where)->address, where.type->size);
    return key;
  }
  if (where.type->kind != ALB_KIND_POINTER) {
    error_path unchecked = {.type = where.type, .function = via_of(map)->name};
    bool has_checks = map->flags & FLAG_CHECKED; /* those are for its values */
    alb_write_scalar(&where, &key, alb_to_scalar(L, 2, has_checks ? &unchecked : &where));
    alb_push_scalar(L, where.type, &key);
    lua_replace(L, 2);
    return key;
  }
  if (lua_type(L, 2) != LUA_TSTRING || strlen(lua_tostring(L, 2)) != lua_rawlen(L, 2))
    alb_raise_expected(L, &where, "a string key with no zero byte", 2);
  key.pointer = (void *)lua_tostring(L, 2);
  return key;
}

static const alb_container *container_of(lua_State *L, object *map) {
  alb_require_span(L, map);
  return via_of(map)->container;
}

static void *find(lua_State *L, object *map, const cell *key) {
  return container_of(L, map)->find(alb_resolve(map), extension(map)->element->size, key);
}

/* An entry that is no struct is held as an array of one. It has its own copy of the key. */
static object *push_entry(lua_State *L, object *map, const cell *key) {
  lua_pushvalue(L, 2);
  object *entry = alb_get_cached(L, 1);
  if (entry) return entry;
  const alb_type *element = extension(map)->element;
  size_t length = lua_type(L, 2) == LUA_TSTRING ? lua_rawlen(L, 2) + 1 : 0;
  shape of =
      alb_is_record(element) && !element->is_handle ? shape_of(element) : (shape){element, 1, true};
  entry =
      alb_new_view(L, (object_offset){1, 0}, of, KIND_ENTRY, via_of(map), sizeof(cell) + length);
  if (of.is_array) entry->flags |= FLAG_SINGLE;
  char *stored = memcpy(extension(entry) + 1, key, sizeof(cell));
  if (length) alb_store_pointer(stored, memcpy(stored + sizeof(cell), key->pointer, length));
  alb_set_cached(L, 1);
  return entry;
}

int alb_index_map(lua_State *L) {
  object *map = lua_touserdata(L, 1);
  cell key = to_key(L, map);
  const void *value = find(L, map, &key);
  if (!value)
    lua_pushnil(L);
  else if (is_number(extension(map)->element))
    alb_push_scalar(L, extension(map)->element, value);
  else if (is_array(push_entry(L, map, &key)))
    alb_push_element(L, lua_gettop(L), 0);
  return 1;
}

static void remove_entry(lua_State *L, object *map, const cell *key, const error_path *where) {
  context *ctx = map->class->ctx;
  if (!find(L, map, key)) return;
  if (!container_of(L, map)->remove) alb_raise_at(L, where, "scripts cannot remove its entries");
  object *entry = push_entry(L, map, key);
  list_edit self;
  alb_start_list_edit(L, map, &self);
  alb_cursor value = alb_element_cursor(&self.list, where->type, alb_require(L, entry));
  if (alb_frame(ctx) && alb_owns_memory_in_use(ctx, &value))
    alb_raise_at(L, where, "cannot remove it: a C call in progress is using what it owns");
  alb_expect_removal(L, 1, value.at, 1);
  frame call;
  alb_enter_list_edit(&call, L, &self);
  alb_remove_entry(&self.edit, &self.list, key);
  alb_leave(&call, ctx);
  alb_follow_edit(map);
  entry->flags |= FLAG_DEAD;
  alb_unpin(L, lua_gettop(L));
  alb_check_callbacks(&call, ctx);
  alb_drop_links(L, 1, value.at, 1);
}

static void insert_entry(lua_State *L, object *map, const cell *key, const error_path *where) {
  const alb_type *element = extension(map)->element;
  if (!container_of(L, map)->insert) alb_raise_at(L, where, "scripts cannot add entries to it");
  size_t entry = element->size + sizeof *key, size = alb_require_span(L, map).count * entry;
  alb_claim_growth(L, map->class->ctx, size, size + entry + lua_rawlen(L, 2));
  alb_require_copyable(L, where);
  alb_construct_from(L, map->class->ctx, 3, where);
  object_offset staged = {lua_gettop(L), 0};
  push_entry(L, map, key);
  list_edit self;
  alb_start_list_edit(L, map, &self);
  if (!find(L, map, key)) { /* A finalizer may have made the entry meanwhile. */
    char *value = alb_add_entry(&self.edit, &self.list, key);
    alb_follow_edit(map);
    if (!value) alb_raise_at(L, where, "%s", self.error.message);
    if (element->operations) alb_construct_values(element, value, 1); /* Copying assigns to it. */
  }
  alb_copy(L, (object_offset){lua_gettop(L), 0}, staged, where);
}

int alb_newindex_map(lua_State *L) {
  object *map = lua_touserdata(L, 1);
  error_path where = {.type = extension(map)->element, .object = map};
  cell key = to_key(L, map);
  where.key = lua_type(L, 2) == LUA_TSTRING ? lua_pushfstring(L, "\"%s\"", lua_tostring(L, 2))
                                            : luaL_tolstring(L, 2, NULL);
  (lua_isnil(L, 3) ? alb_require_mutable : alb_require_writable)(L, map, &where);
  if (lua_isnil(L, 3)) {
    remove_entry(L, map, &key, &where);
  } else if (!find(L, map, &key)) {
    insert_entry(L, map, &key, &where);
  } else {
    push_entry(L, map, &key);
    alb_store(L, (target){.at = {lua_gettop(L), 0}}, 3, &where);
  }
  return 0;
}

void alb_push_map_keys(lua_State *L, int index) {
  object *map = lua_touserdata(L, index);
  lua_newtable(L);
  for (size_t i = 0; i < alb_require_span(L, map).count; i++) {
    alb_charge(L, map->class->ctx, VALUE_WORK);
    const void *key = container_of(L, map)->key(alb_resolve(map), extension(map)->element->size, i);
    alb_push_copy(L, map->class->ctx, via_of(map)->key, key);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

/* Its upvalues are the map, the keys that it had at first, and how many of them are done. So the
   loop may add and remove entries. */
static int next_entry(lua_State *L) {
  for (lua_Integer i = lua_tointeger(L, lua_upvalueindex(3)) + 1;; i++) {
    lua_settop(L, 0);
    if (lua_rawgeti(L, lua_upvalueindex(2), i) == LUA_TNIL) return 0;
    lua_pushinteger(L, i);
    lua_replace(L, lua_upvalueindex(3));
    lua_pushvalue(L, 1);
    if (lua_gettable(L, lua_upvalueindex(1)) != LUA_TNIL) return 2;
  }
}

int alb_pairs_map(lua_State *L) {
  lua_settop(L, 1);
  alb_push_map_keys(L, 1);
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, next_entry, 3);
  return 1;
}
