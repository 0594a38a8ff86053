#include "bind/convert/fill_numbers.h"

#include "bind/convert/slot.h"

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

/* A field with a role, such as a tag or a member of a union, must be written in its turn. */
static bool is_lone_number(const slot *member) {
  return member->set >= ACCESS_FLOAT && member->set <= ACCESS_BOOL_BIT && !member->field->roles;
}

static ALB_NOINLINE void list_numbers(lua_State *L, klass *class) {
  enum { MAX_LISTED = 16 };
  const alb_type *type = class->type;
  slot members[MAX_LISTED] = {0};
  size_t count = 0;
  for (; is_simple(type) && count < type->count && count < MAX_LISTED; count++) {
    alb_describe_field(class, &type->fields[count], &members[count]);
    if (!is_lone_number(&members[count])) break;
  }
  alb_remember_listed(L, class, members, count);
}

/* Whether the first `count` fields have slots. This may run finalizers. */
static ALB_INLINE bool has_listed(lua_State *L, klass *class, size_t count) {
  if (!class->listed) list_numbers(L, class);
  return count <= class->listed_count;
}

static ALB_INLINE bool fill_listed(lua_State *L, const object *value, int first, int count) {
  const slot *member = value->class->listed;
  for (int index = first; index < first + count; index++, member++)
    if (!alb_store_slot(L, index, member, value->address)) return false;
  return true;
}

bool alb_fill_listed_numbers(lua_State *L, const object *value, int first, int count,
                             const error_path *where) {
  return is_unchecked(where) && has_listed(L, value->class, (size_t)count) && value->address &&
         fill_listed(L, value, first, count);
}

bool alb_push_from_numbers(lua_State *L, klass *class, int first, int count) {
  if (!has_listed(L, class, (size_t)count)) return false;
  const object *value = alb_new_unset_struct(L, class);
  memset(value->address, 0, class->type->size);
  if (class->listed && fill_listed(L, value, first, count)) return true;
  lua_pop(L, 1);
  return false;
}

/* The slot for the key below the top, or NULL. `listed` is the length of the table. */
static const slot *slot_for_key(lua_State *L, const klass *class, size_t listed) {
  if (!listed) {
    const slot *member = alb_find_slot(class, lua_topointer(L, -2));
    return is_lone_number(member) && member->field->owner == class->type ? member : NULL;
  }
  lua_Unsigned position = lua_isinteger(L, -2) ? (lua_Unsigned)lua_tointeger(L, -2) - 1 : listed;
  return position < listed ? &class->listed[position] : NULL;
}

bool alb_fill_number_fields(lua_State *L, object_offset at, int table, const error_path *where) {
  size_t listed = lua_rawlen(L, table), count = 0;
  if (!is_simple(where->type) || !is_unchecked(where)) return false;
  klass *class = alb_class_of(L, context_at(L, at), where->type);
  if (listed && !has_listed(L, class, listed)) return false;
  char *address = alb_require_address(L, at);
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), count++) {
    const slot *member = slot_for_key(L, class, listed);
    if (member && alb_store_slot(L, -1, member, address)) continue;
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
    int given = lua_rawgeti(L, table, (lua_Integer)i + 1);
    passes = alb_fill_number(L, given, of.type, address + i * of.type->size);
    lua_pop(L, 1);
  }
  if (passes) alb_charge(L, context_at(L, at), of.count * VALUE_WORK);
  return passes;
}

/* The walk only counts the entries. If as many positions have values, there is no other key. */
static ALB_INLINE size_t fill_list(lua_State *L, int table, const alb_type *type, char *first,
                                   size_t room) {
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 2), first += type->size) {
    int given = lua_rawgeti(L, table, (lua_Integer)++count);
    if (ALB_LIKELY(count <= room && alb_fill_number(L, given, type, first))) continue;
    lua_pop(L, 3);
    return NOT_FILLED;
  }
  return count;
}

/* With a constant type, the loop makes no choice by it. */
size_t alb_fill_number_list(lua_State *L, int table, const alb_type *type, char *first,
                            size_t room) {
  static const alb_type single = {.kind = ALB_KIND_FLOAT, .size = sizeof(float)};
  static const alb_type real = {.kind = ALB_KIND_FLOAT, .size = sizeof(double)};
  if (type->kind == ALB_KIND_FLOAT && type->size == sizeof(float))
    return fill_list(L, table, &single, first, room);
  if (type->kind == ALB_KIND_FLOAT && type->size == sizeof(double))
    return fill_list(L, table, &real, first, room);
  return fill_list(L, table, type, first, room);
}

object *alb_new_number_list(lua_State *L, context *ctx, const alb_type *type, int table,
                            const error_path *where) {
  size_t count = lua_rawlen(L, table);
  if (!is_number(type) || !is_unchecked(where) || count > ALB_MAX_SIZE / type->size) return NULL;
  alb_charge(L, ctx, count * (1 + VALUE_WORK));
  object *array = alb_new_value(L, ctx, (shape){type, count, true});
  if (alb_fill_number_list(L, table, type, array->address, count) == count) return array;
  lua_pop(L, 1);
  return NULL;
}
