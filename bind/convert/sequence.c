/* Assigns to a field that has `len` or `container`, which replaces all its elements. */
#include "bind/call/call.h"

static void replace_elements(lua_State *L, int array, int value, const error_path *where) {
  const object *sequence = lua_touserdata(L, array);
  error_path element = alb_inner_path(L, where, extension(sequence)->element, NULL, 0);

  alb_require_copyable(L, &element);
  const object *staged = alb_construct_array(L, sequence->class->ctx, element.type, value, where);
  size_t count = extension(staged)->count;
  alb_resize(L, array, count);
  for (size_t i = 0; i < count; i++, element.index++)
    alb_copy(L, (object_offset){array, i * element.type->size},
             (object_offset){lua_gettop(L), i * element.type->size}, &element);
  lua_pop(L, 1);
}

static bool owns_elements(const object *sequence) {
  return holds_owned_pointers(sequence) || (extension(sequence)->element->traits & ALB_TRAIT_OWNS);
}

/* Elements that own memory cannot be copied, so a constructor makes each one in its place. */
static void append_all(lua_State *L, int array, int table, const error_path *where) {
  const object *sequence = lua_touserdata(L, array);
  error_path element = alb_inner_path(L, where, extension(sequence)->element, NULL, 0);
  alb_resize(L, array, 0);
  for (size_t left = alb_list_length(L, sequence->class->ctx, table, where); left--;
       element.index++) {
    lua_rawgeti(L, table, element.index);
    alb_append(L, array, lua_gettop(L), &element);
    lua_settop(L, array);
  }
}

/* Only in a constructor, where a failure part of the way leaves nothing half done. */
static void fill_map(lua_State *L, target to, int table, const error_path *where) {
  int map = lua_gettop(L);
  if (!to.fresh) alb_raise_at(L, where, "a map cannot be replaced whole: set its entries");
  if (!lua_istable(L, table)) alb_raise_expected(L, where, "table", table);
  for (lua_pushnil(L); lua_next(L, table); lua_settable(L, map)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
}

/* C may free or grow what a host object, or one with a finalizer, points to. */
static void require_lua_storage(lua_State *L, object_offset at, const error_path *where) {
  const object *anchor = lua_touserdata(L, alb_push_anchor(L, at).holder);
  lua_pop(L, 1);
  if (anchor->kind != KIND_VALUE || (anchor->flags & FLAG_FINALIZABLE))
    alb_raise_at(L, where, "C manages this array: a script can only set its elements");
}

/* Whether another array that shares the field's length has been given yet. */
static bool length_is_settled(const alb_field *field, const char *owner) {
  const alb_field *end = field->owner->fields + field->owner->count;
  for (const alb_field *other = field->owner->fields; other < end; other++)
    if (other != field && other->length == field->length &&
        (other->type->kind != ALB_KIND_POINTER || alb_load_pointer(owner + other->offset)))
      return true;
  return false;
}

static void check_count(lua_State *L, target to, const error_path *where, size_t count) {
  const alb_field *field = where->field, *length = field->length;
  if (!length && count < (size_t)field->value && !lua_isnil(L, -1))
    alb_raise_at(L, where, "expected %lld elements, got %zu", (long long)field->value, count);
  if (!length) return;
  const char *owner = alb_require_address(L, to.at) - field->offset;
  int64_t now = alb_load_field(length, owner + length->offset);
  if ((length->roles & ALB_ROLE_SHARED_LENGTH) && now != (int64_t)count &&
      (!to.fresh || length_is_settled(field, owner)))
    alb_raise_at(L, where, "expected %lld elements, as %s counts other fields too, got %zu",
                 (long long)now, length->name, count);
  alb_error error;
  if (!alb_check_count(field, count, 0, &error)) alb_raise_at(L, where, "%s", error.message);
}

/* Of arrays that share a length, albedo.null leaves one out. */
static void store_pointer_and_length(lua_State *L, target to, int value, const error_path *where) {
  const alb_field *length = where->field->length;
  object *holder = lua_touserdata(L, to.at.holder);
  require_lua_storage(L, to.at, where);
  alb_require_plain(L, holder->class->ctx, where);
  size_t count = alb_push_elements(L, holder->class->ctx, value, where, USE_KEPT);
  const alb_formula *formula = where->field->formula;
  bool left_out = (formula || (length && (length->roles & ALB_ROLE_SHARED_LENGTH))) &&
                  lua_islightuserdata(L, value);
  if (!left_out && formula) {
    int64_t solved = alb_fit_formula(L, to.at, where, count);
    length = solved < 0 ? NULL : formula->unknown;
    count = (size_t)solved;
  } else if (!left_out) {
    check_count(L, to, where, count);
  }
  alb_store_link(L, to.at, lua_gettop(L), where);
  if (length && !left_out)
    alb_store_field(length, alb_require_address(L, to.at) - where->field->offset + length->offset,
                    (int64_t)count);
  lua_pop(L, 1);
}

void alb_store_sequence(lua_State *L, target to, int value, const error_path *where) {
  const alb_field *field = where->field;
  if (where->masked) alb_raise_untagged(L, where);
  if (!field->element && field->type->kind == ALB_KIND_POINTER && !field->capacity) {
    store_pointer_and_length(L, to, value, where);
    return;
  }
  const object *holder = lua_touserdata(L, to.at.holder);
  if (to.at.offset == field->offset && alb_derives_from(holder->class->type, field->owner))
    alb_push_field_view(L, to.at.holder, field);
  else
    alb_new_sequence(L, to.at, field);
  if (field->key)
    fill_map(L, to, value, where);
  else if (to.fresh && lua_istable(L, value) && owns_elements(lua_touserdata(L, -1)))
    append_all(L, lua_gettop(L), value, where);
  else
    replace_elements(L, lua_gettop(L), value, where);
  lua_pop(L, 1);
}
