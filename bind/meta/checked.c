/* The quick way to write a number that has `range` or `finite`, on its field or on one around it.
   As in record.c, what is not sure to succeed is left to the general way, which words the error. */
#include <float.h>
#include <math.h>

#include "bind/meta/meta.h"

static bool allows(const alb_checks *checks, const alb_type *type, cell value) {
  if (!checks->ranged) return true;
  return type->kind == ALB_KIND_FLOAT ? alb_real_in_range(checks, type->size, value.real)
                                      : alb_integer_in_range(checks, value.integer, true);
}

static bool all_allow(const object *o, const alb_field *field, cell value) {
  for (; o && (o->flags & FLAG_CHECKED); o = parent_of(o))
    if (via_of(o) && !allows(&via_of(o)->checks, field->type, value)) return false;
  return allows(&field->checks, field->type, value);
}

/* Only finite numbers come this way, so `finite` needs no test of its own. */
static bool take_number(lua_State *L, access how, cell *out) {
  if (how != ACCESS_INT) {
    out->real = lua_tonumber(L, 3);
    return fabs(out->real) <= (how == ACCESS_FLOAT ? FLT_MAX : DBL_MAX);
  }
  out->integer = lua_tointeger(L, 3);
  return lua_isinteger(L, 3) && out->integer == (int32_t)out->integer;
}

bool alb_store_checked(lua_State *L, object *o, const slot *member) {
  const alb_field *field = member->field;
  access how = member->checked_set;
  cell value;
  if ((o->flags & (FLAG_READONLY | FLAG_MASKED)) || !take_number(L, how, &value) ||
      !all_allow(o, field, value))
    return false;
  char *address = alb_resolve(o);
  if (!address) return false;
  if (how == ACCESS_FLOAT)
    ALB_STORE(float, address + field->offset, value.real);
  else if (how == ACCESS_DOUBLE)
    ALB_STORE(double, address + field->offset, value.real);
  else
    ALB_STORE(int32_t, address + field->offset, value.integer);
  return true;
}
