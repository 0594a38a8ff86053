/* The quick way to fill fresh structs and arrays with numbers. Each function gives false unless
   every value is sure to pass. construct.c then writes them all again, and words any error. */
#ifndef ALBEDO_BIND_CONVERT_FILL_NUMBERS_H
#define ALBEDO_BIND_CONVERT_FILL_NUMBERS_H

#include <float.h>
#include <math.h>

#include "bind/convert/convert.h"

/* A struct's first fields, from the `count` values from `first`. */
bool alb_fill_listed_numbers(lua_State *L, const object *value, int first, int count,
                             const error_path *where);

/* The same for a new value, which it pushes. The struct has no traits, so it needs nothing more. */
bool alb_push_from_numbers(lua_State *L, klass *class, int first, int count);

/* A struct, from a table that has only positions or only names. */
bool alb_fill_number_fields(lua_State *L, object_offset at, int table, const error_path *where);

/* An array, from the first entries of a table. */
bool alb_fill_number_elements(lua_State *L, object_offset at, int table, shape of,
                              const error_path *where);

/* Up to `room` elements, from a table that has only the keys from 1 on. It gives their count, or
   else NOT_FILLED. */
#define NOT_FILLED SIZE_MAX
size_t alb_fill_number_list(lua_State *L, int table, const alb_type *type, char *first,
                            size_t room);

/* Pushes a new array of all of a list's numbers, or gives NULL. */
object *alb_new_number_list(lua_State *L, context *ctx, const alb_type *type, int table,
                            const error_path *where);

/* One number of a type, with no annotation to check, from the value on top. `given` is its Lua
   type. A refusal writes nothing. */
static ALB_INLINE bool alb_fill_number(lua_State *L, int given, const alb_type *type, void *at) {
  if (ALB_LIKELY(type->kind == ALB_KIND_FLOAT)) {
    if (given != LUA_TNUMBER) return false;
    double value = lua_tonumber(L, -1);
    if (type->size == sizeof(double))
      ALB_STORE(double, at, value);
    else if (type->size == sizeof(float) && fabs(value) <= FLT_MAX)
      ALB_STORE(float, at, value);
    else
      return false;
    return true;
  }
  bool is_bool = type->kind == ALB_KIND_BOOL;
  if (is_bool ? given != LUA_TBOOLEAN : !lua_isinteger(L, -1)) return false;
  int64_t value = is_bool ? lua_toboolean(L, -1) : lua_tointeger(L, -1);
  cell fitted;
  alb_store_integer(type, &fitted, value);
  if (alb_load_integer(type, &fitted) != value ||
      (type->kind == ALB_KIND_ENUM && !alb_enum_allows(type, value)))
    return false;
  alb_store_integer(type, at, value);
  return true;
}

#endif
