#include "bind/convert/fill_numbers.h"

/* Whether nothing around the place adds to the checks of its own fields. */
static ALB_INLINE bool is_unchecked(const error_path *where) {
  for (; where; where = where->outer) {
    const alb_field *field = where->field;
    if (where->masked || (field && (field->checks.ranged || field->checks.finite)) ||
        (where->object && (where->object->flags & FLAG_CHECKED)))
      return false;
  }
  return true;
}

/* What a table leaves out matters in a struct with lengths, and a base's fields come first. */
static bool is_simple(const alb_type *type) {
  return !(type->traits & (ALB_TRAIT_LENGTH | ALB_TRAIT_MOVE)) && !type->base;
}

static bool passes_checks(const alb_field *field, const void *at) {
  const alb_type *type = field->type;
  const alb_checks *checks = &field->checks;
  if (checks->readonly || alb_has(field, ALB_WORD_WHEN)) return false;
  if (type->kind != ALB_KIND_FLOAT)
    return !checks->ranged ||
           (alb_is_integer(type) &&
            alb_integer_in_range(checks, alb_load_integer(type, at), type->is_signed));
  double value = alb_load_real(type, at);
  return isfinite(value) && (!checks->ranged || alb_real_in_range(checks, type->size, value));
}

/* A `finalize` hook may see the struct, so a refused number must never be in it. */
static ALB_NOINLINE bool fill_checked(lua_State *L, int index, const alb_field *field, char *at) {
  cell value;
  if (!alb_fill_number(L, index, field->type, &value) || !passes_checks(field, &value))
    return false;
  memcpy(at, &value, field->type->size);
  return true;
}

static ALB_INLINE bool fill_field(lua_State *L, int index, const alb_field *field, char *record) {
  if (field->roles || field->bit_width || !is_number(field->type)) return false;
  char *at = record + field->offset;
  const alb_checks *checks = &field->checks;
  bool has_checks = field->attributes.words || checks->ranged || checks->finite || checks->readonly;
  return has_checks ? fill_checked(L, index, field, at)
                    : alb_fill_number(L, index, field->type, at);
}

bool alb_fill_listed_numbers(lua_State *L, const object *value, int first, int count,
                             const error_path *where) {
  const alb_type *type = where->type;
  if (!value->address || (size_t)count > type->count || !is_simple(type) || !is_unchecked(where))
    return false;
  for (int i = 0; i < count; i++)
    if (!fill_field(L, first + i, &type->fields[i], value->address)) return false;
  return true;
}

/* The field that the key below the top names, or NULL. `listed` is the length of the table. */
static const alb_field *field_for_key(lua_State *L, const klass *class, size_t listed) {
  if (!listed) {
    const slot *member = alb_find_slot(class, lua_topointer(L, -2));
    return member->key ? member->field : NULL;
  }
  lua_Unsigned position = lua_isinteger(L, -2) ? (lua_Unsigned)lua_tointeger(L, -2) - 1 : listed;
  return position < listed ? &class->type->fields[position] : NULL;
}

bool alb_fill_number_fields(lua_State *L, object_offset at, int table, const error_path *where) {
  size_t listed = lua_rawlen(L, table), count = 0;
  if (listed > where->type->count || !is_simple(where->type) || !is_unchecked(where)) return false;
  const klass *class = alb_class_of(L, context_at(L, at), where->type);
  char *address = alb_require_address(L, at);
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), count++) {
    const alb_field *field = field_for_key(L, class, listed);
    if (field && field->owner == where->type && fill_field(L, -1, field, address)) continue;
    lua_pop(L, 2);
    return false;
  }
  return count >= listed;
}

bool alb_fill_number_elements(lua_State *L, object_offset at, int table, shape of,
                              const error_path *where) {
  if (!of.count || !is_number(of.type) || !is_unchecked(where) ||
      ((object *)lua_touserdata(L, at.holder))->kind != KIND_VALUE)
    return false;
  char *address = alb_require_address(L, at);
  bool passes = true;
  for (size_t i = 0; passes && i < of.count; i++) {
    lua_rawgeti(L, table, (lua_Integer)i + 1);
    passes = alb_fill_number(L, -1, of.type, address + i * of.type->size);
    lua_pop(L, 1);
  }
  if (passes) alb_charge(L, context_at(L, at), of.count * VALUE_WORK);
  return passes;
}
