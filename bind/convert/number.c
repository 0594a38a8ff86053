/* Numbers, bools and enums as Lua values. reflect/object/number.c decides which are allowed. */
#include "bind/convert/convert.h"

static inline void add_checks(alb_checks *checks, const alb_field *field) {
  if (field && (field->checks.ranged || field->checks.finite))
    alb_narrow_checks(checks, &field->checks);
}

/* Adds the checks of `where`, and of everything around it. */
static ALB_INLINE void add_checks_around(alb_checks *checks, const error_path *where) {
  do {
    add_checks(checks, where->field);
    for (const object *o = where->object; o && (o->flags & FLAG_CHECKED); o = parent_of(o))
      add_checks(checks, via_of(o));
  } while ((where = where->outer));
}

static ALB_INLINE void require(lua_State *L, const error_path *where, const alb_scalar_rules *rules,
                               alb_number value) {
  alb_error error;
  if (alb_check_number(rules, value, &error) != ALB_OK) alb_raise_at(L, where, "%s", error.message);
}

static ALB_INLINE int64_t to_integer(lua_State *L, int index, const error_path *where,
                                     const alb_scalar_rules *rules) {
  if (lua_isinteger(L, index)) {
    int64_t value = lua_tointeger(L, index);
    require(L, where, rules, alb_signed(value));
    return value;
  }
  if (lua_type(L, index) != LUA_TNUMBER)
    alb_raise_expected(L, where, rules->type->kind == ALB_KIND_ENUM ? rules->type->name : "integer",
                       index);
  alb_number value = alb_real(lua_tonumber(L, index));
  require(L, where, rules, value);
  return alb_truncate(value).bits;
}

static int64_t to_constant(lua_State *L, int index, const error_path *where,
                           const alb_scalar_rules *rules) {
  size_t length = 0;
  suggestion search = {.wanted = lua_tolstring(L, index, &length)};
  int64_t value = 0;
  alb_error error;
  if (alb_add_constant(rules, search.wanted, length, &value, &error) != ALB_OK) {
    char hint[HINT_SIZE];
    alb_consider_fields(&search, where->type);
    alb_raise_at(L, where, "%s%s", error.message, alb_hint(&search, hint));
  }
  if (where->field && where->field->bit_width) /* a constant may not fit there */
    require(L, where, rules, alb_integer(value, where->type->is_signed));
  return value;
}

cell alb_to_scalar(lua_State *L, int index, const error_path *where) {
  const alb_type *type = where->type;
  if (type->kind == ALB_KIND_BOOL) {
    if (!lua_isboolean(L, index)) alb_raise_expected(L, where, "boolean", index);
    return (cell){.integer = lua_toboolean(L, index)};
  }
  alb_scalar_rules rules = {type, where->field, .options = ALB_AS_LUA};
  add_checks_around(&rules.checks, where);
  if (type->kind == ALB_KIND_FLOAT) {
    if (lua_type(L, index) != LUA_TNUMBER) alb_raise_expected(L, where, "number", index);
    /* A script reads a long double as a double, and must be able to write that back. */
    if (type->size > sizeof(double)) rules.type = alb_builtin(ALB_T_DOUBLE);
    double value = lua_tonumber(L, index);
    require(L, where, &rules, alb_real(value));
    return (cell){.real = value};
  }
  if (type->kind == ALB_KIND_ENUM) {
    if (lua_type(L, index) == LUA_TSTRING)
      return (cell){.integer = to_constant(L, index, where, &rules)};
    /* C functions often take an enum's values or'ed together, or one past its end. */
    if (where->function && where->field && !type->is_flags) rules.options |= ALB_ANY_ENUM_VALUE;
  }
  return (cell){.integer = to_integer(L, index, where, &rules)};
}

size_t alb_to_count(lua_State *L, int index, const error_path *where) {
  alb_scalar_rules rules = {alb_builtin(ALB_T_INT64), .options = ALB_AS_LUA};
  int64_t value = to_integer(L, index, where, &rules);
  if (value < 0 || value > ALB_MAX_SIZE)
    alb_raise_at(L, where, "%lld is out of range for a count (0 to %d)", (long long)value,
                 ALB_MAX_SIZE);
  return (size_t)value;
}

void alb_write_scalar(const error_path *where, void *at, cell value) {
  if (where->type->kind == ALB_KIND_FLOAT)
    alb_store_real(where->type, at, value.real);
  else if (where->field && where->field->bit_width)
    alb_store_field(where->field, at, value.integer);
  else
    alb_store_integer(where->type, at, value.integer);
}

void alb_push_scalar(lua_State *L, const alb_type *type, const void *at) {
  if (type->kind == ALB_KIND_FLOAT)
    lua_pushnumber(L, alb_load_real(type, at));
  else if (type->kind == ALB_KIND_BOOL)
    lua_pushboolean(L, alb_load_integer(type, at) != 0);
  else
    lua_pushinteger(L, alb_load_integer(type, at));
}

void alb_push_number_field(lua_State *L, const alb_field *field, const void *at) {
  if (!field->bit_width)
    alb_push_scalar(L, field->type, at);
  else if (field->type->kind == ALB_KIND_BOOL)
    lua_pushboolean(L, alb_load_field(field, at) != 0);
  else
    lua_pushinteger(L, alb_load_field(field, at));
}

/* A new object is all zeros, whatever its own ranges say. So its own fields add only `finite` to
   the checks of the place that it goes to. */
static void check_part(lua_State *L, const error_path *part, const char *bytes,
                       const alb_checks *checks) {
  const alb_type *type = part->type;
  if (type->standard) return;
  if ((checks->finite || checks->ranged) &&
      (type->kind == ALB_KIND_FLOAT || alb_is_integer(type))) {
    alb_scalar_rules rules = {type, part->field, *checks, ALB_AS_LUA};
    require(L, part, &rules, alb_read_number(type, part->field, bytes));
    return;
  }
  for (size_t i = 0; type->kind == ALB_KIND_ARRAY && i < type->count; i++) {
    error_path element = {.outer = part, .type = type->target, .index = (lua_Integer)i + 1};
    check_part(L, &element, bytes + i * type->target->size, checks);
  }
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    if ((field->roles & ALB_ROLE_OVERLAPS) && !(field->tag && alb_is_active(field, NULL, bytes)))
      continue;
    error_path member = {.outer = part, .type = field->type, .field = field};
    alb_checks inner = *checks;
    inner.finite |= field->checks.finite;
    check_part(L, &member, bytes + field->offset, &inner);
  }
}

void alb_check_numbers(lua_State *L, const error_path *where, const char *bytes) {
  alb_checks checks = {0};
  add_checks_around(&checks, where);
  if ((where->type->traits & ALB_TRAIT_FINITE) || checks.finite || checks.ranged)
    check_part(L, where, bytes, &checks);
}
