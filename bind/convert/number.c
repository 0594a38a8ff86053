/* Numbers, bools and enums. Nothing is coerced, truncated or clamped. */
#include <math.h>
#include <stdio.h>

#include "bind/convert/convert.h"

enum { NUMBER_SIZE = 48 };

static const char *show(const alb_type *type, cell value, char buffer[NUMBER_SIZE]) {
  if (type->kind != ALB_KIND_FLOAT)
    (void)snprintf(buffer, NUMBER_SIZE, "%lld", (long long)value.integer);
  else if (isnan(value.real))
    return "nan";
  else
    (void)snprintf(buffer, NUMBER_SIZE, "%.14g", value.real);
  return buffer;
}

static const char *show_bound(long double bound, char buffer[NUMBER_SIZE]) {
  bool is_whole = fabsl(bound) < 2e19L && bound == floorl(bound);
  (void)snprintf(buffer, NUMBER_SIZE, is_whole ? "%.0Lf" : "%.14Lg", bound);
  return buffer;
}

static void apply(lua_State *L, const error_path *where, const alb_checks *checks, cell value) {
  char shown[NUMBER_SIZE], min[NUMBER_SIZE], max[NUMBER_SIZE];
  const alb_type *type = where->type;
  bool is_real = type->kind == ALB_KIND_FLOAT;
  if (checks->finite && is_real && !isfinite(value.real))
    alb_raise_at(L, where, "expected a finite number, got %s", show(type, value, shown));
  if (!checks->ranged || !(is_real || alb_is_integer(type))) return;
  if (is_real ? !alb_real_in_range(checks, type, value.real)
              : !alb_integer_in_range(checks, type, value.integer))
    alb_raise_at(L, where, "%s is out of range (%s to %s)", show(type, value, shown),
                 show_bound(*checks->min, min), show_bound(*checks->max, max));
}

/* Applies the checks of `from`, and of everything around it. */
static void apply_outwards(lua_State *L, const error_path *where, const error_path *from,
                           cell value) {
  for (const error_path *outer = from; outer; outer = outer->outer) {
    if (outer->field) apply(L, where, &outer->field->checks, value);
    for (const object *o = outer->object; o && (o->flags & FLAG_CHECKED); o = parent_of(o))
      if (via_of(o)) apply(L, where, &via_of(o)->checks, value);
  }
}

static cell to_real(lua_State *L, int index, const error_path *where) {
  if (lua_type(L, index) != LUA_TNUMBER) alb_raise_expected(L, where, "number", index);
  cell value = {.real = lua_tonumber(L, index)};
  if (alb_real_overflows(where->type, value.real))
    alb_raise_at(L, where, "%.14g is out of range for float", value.real);
  return value;
}

static unsigned bits_of(const error_path *where) {
  return where->field && where->field->bit_width ? where->field->bit_width
                                                 : 8 * (unsigned)where->type->size;
}

static bool is_signed(const error_path *where) {
  return where->field && where->field->bit_width ? where->field->bits_signed
                                                 : where->type->is_signed;
}

_Noreturn static void does_not_fit(lua_State *L, const error_path *where, const char *shown) {
  alb_bounds bounds = alb_integer_bounds(bits_of(where), is_signed(where));
  char width[16] = "";
  if (where->field && where->field->bit_width)
    (void)snprintf(width, sizeof width, ":%u", bits_of(where));
  if (bits_of(where) == 64)
    alb_raise_at(L, where, "%s is out of range for %s", shown, where->type->name);
  alb_raise_at(L, where, "%s is out of range for %s%s (%lld to %lld)", shown, where->type->name,
               width, (long long)bounds.min, (long long)bounds.max);
}

static int64_t whole_float(lua_State *L, int index, const error_path *where) {
  char shown[NUMBER_SIZE];
  cell value = {.real = lua_tonumber(L, index)};
  const char *text = show(alb_builtin(ALB_T_DOUBLE), value, shown);
  if (value.real != floor(value.real)) alb_raise_at(L, where, "expected integer, got %s", text);
  bool is_wide_unsigned = bits_of(where) == 64 && !is_signed(where);
  if (is_wide_unsigned ? value.real < 0 || value.real >= 0x1p64
                       : value.real < -0x1p63 || value.real >= 0x1p63)
    does_not_fit(L, where, text);
  return is_wide_unsigned ? (int64_t)(uint64_t)value.real : (int64_t)value.real;
}

static cell to_integer(lua_State *L, int index, const error_path *where, const char *wanted) {
  if (lua_type(L, index) != LUA_TNUMBER) alb_raise_expected(L, where, wanted, index);
  return (cell){.integer = lua_isinteger(L, index) ? lua_tointeger(L, index)
                                                   : whole_float(L, index, where)};
}

static cell named_enumerator(lua_State *L, int index, const error_path *where) {
  size_t length = 0;
  suggestion search = {.wanted = lua_tolstring(L, index, &length)};
  const alb_field *enumerator = alb_find_field(where->type, search.wanted);
  if (enumerator && strlen(search.wanted) == length) return (cell){.integer = enumerator->value};
  char hint[HINT_SIZE];
  alb_consider_fields(&search, where->type);
  alb_raise_at(L, where, "%s has no constant '%.200s'%s", where->type->name, search.wanted,
               alb_hint(&search, hint));
}

/* C functions often take an enum's values or'ed together, or one past its end. */
static cell to_enum(lua_State *L, int index, const error_path *where) {
  const alb_type *type = where->type;
  if (lua_type(L, index) == LUA_TSTRING) return named_enumerator(L, index, where);
  cell value = to_integer(L, index, where, type->name);
  bool is_loose = where->function && where->field && !type->is_flags;
  if (!is_loose && !alb_enum_allows(type, value.integer))
    alb_raise_at(L, where, type->is_flags ? "%lld has bits that are not in %s" : "%lld is not a %s",
                 (long long)value.integer, type->name);
  return value;
}

static void check_fit(lua_State *L, const error_path *where, cell value) {
  char shown[NUMBER_SIZE];
  alb_bounds bounds = alb_integer_bounds(bits_of(where), is_signed(where));
  if (value.integer < bounds.min || value.integer > bounds.max)
    does_not_fit(L, where, show(where->type, value, shown));
}

cell alb_to_scalar(lua_State *L, int index, const error_path *where) {
  alb_kind kind = where->type->kind;
  if (kind == ALB_KIND_BOOL) {
    if (!lua_isboolean(L, index)) alb_raise_expected(L, where, "boolean", index);
    return (cell){.integer = lua_toboolean(L, index)};
  }
  cell value = kind == ALB_KIND_FLOAT  ? to_real(L, index, where)
               : kind == ALB_KIND_ENUM ? to_enum(L, index, where)
                                       : to_integer(L, index, where, "integer");
  if (kind != ALB_KIND_FLOAT) check_fit(L, where, value);
  apply_outwards(L, where, where, value);
  return value;
}

size_t alb_to_count(lua_State *L, int index, const error_path *where) {
  error_path count = *where;
  count.type = alb_builtin(ALB_T_INT64);
  int64_t value = to_integer(L, index, &count, "integer").integer;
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

/* A new object is all zeros whatever its own ranges say, so only `finite` is asked of its own
   fields; the place that it goes to may ask anything. */
static void check_part(lua_State *L, const error_path *part, const error_path *whole,
                       const char *bytes, bool finite) {
  const alb_type *type = part->type;
  if (type->kind == ALB_KIND_FLOAT || alb_is_integer(type)) {
    cell value = {.integer = 0};
    if (type->kind == ALB_KIND_FLOAT)
      value.real = alb_load_real(type, bytes);
    else
      value.integer =
          part->field ? alb_load_field(part->field, bytes) : alb_load_integer(type, bytes);
    apply(L, part, &(alb_checks){.finite = finite}, value);
    apply_outwards(L, part, whole, value);
  }
  for (size_t i = 0; type->kind == ALB_KIND_ARRAY && i < type->count; i++) {
    error_path element = {.outer = part, .type = type->target, .index = (lua_Integer)i + 1};
    check_part(L, &element, whole, bytes + i * type->target->size, finite);
  }
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    if ((field->roles & ALB_ROLE_OVERLAPS) && !(field->tag && alb_is_active(field, NULL, bytes)))
      continue;
    error_path member = {.outer = part, .type = field->type, .field = field};
    check_part(L, &member, whole, bytes + field->offset, finite || field->checks.finite);
  }
}

static bool has_checks_around(const error_path *where) {
  for (; where; where = where->outer)
    if ((where->field && (where->field->checks.finite || where->field->checks.ranged)) ||
        (where->object && (where->object->flags & FLAG_CHECKED)))
      return true;
  return false;
}

void alb_check_numbers(lua_State *L, const error_path *where, const char *bytes) {
  if (!(where->type->traits & ALB_TRAIT_FINITE) && !has_checks_around(where)) return;
  check_part(L, where, where, bytes, false);
}
