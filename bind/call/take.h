/* Takes the usual Lua value for each parameter, as its plan says. Any other value, and so every
   error, is left to arguments.c. */
#ifndef ALBEDO_BIND_CALL_TAKE_H
#define ALBEDO_BIND_CALL_TAKE_H

#include <float.h>
#include <math.h>

#include "bind/call/call.h"

/* AGAIN means that Lua has allocated, so the addresses that were taken may be stale. */
typedef enum taking { TAKE_REFUSED, TAKE_DONE, TAKE_AGAIN } taking;

/* take.c: each is the rest of a case below. `o` is the object at `index`. */
taking alb_take_object_slowly(lua_State *L, const param_plan *param, int index, object *o,
                              void **address);
taking alb_take_array(lua_State *L, const param_plan *param, int index, argument *arg);
taking alb_take_other(lua_State *L, const param_plan *param, int index, argument *arg);

taking alb_take_table(lua_State *L, const param_plan *param, int index,
                      argument *arg); /* tables.c */

/* Makes the value for each struct that C will write through `out`. */
void alb_reserve_outputs(lua_State *L, const call_plan *how, argument *args);

static ALB_INLINE taking take_object(lua_State *L, const param_plan *param, int index,
                                     argument *arg, void **address) {
  object *o = lua_rawlen(L, index) < sizeof(object) ? NULL : lua_touserdata(L, index);
  arg->header = o;
  if (o && o->tag != tag_for(o)) return TAKE_REFUSED;
  if (!ALB_LIKELY(o && o->class == param->class && !(o->flags & param->refused) &&
                  (*address = o->address)))
    return alb_take_object_slowly(L, param, index, o, address);
  return TAKE_DONE;
}

static ALB_INLINE void set_integer(cell *out, const param_plan *param, int64_t value) {
  const cell one = {.integer = 1};
  /* On a little-endian machine, an integer of any size starts with the same bytes. */
  if (one.word == 1)
    out->integer = value;
  else
    alb_store_integer(param->field->type, out, value);
}

static ALB_INLINE bool take_integer(lua_State *L, const param_plan *param, int index, cell *out) {
  if (!lua_isinteger(L, index)) return false;
  int64_t value = lua_tointeger(L, index);
  set_integer(out, param, value);
  return value >= param->min && value <= param->max;
}

static ALB_INLINE bool take_float(lua_State *L, int index, cell *out) {
  if (lua_type(L, index) != LUA_TNUMBER) return false;
  double value = lua_tonumber(L, index);
  if (!(fabs(value) <= FLT_MAX)) return false;
  out->single = (float)value;
  return true;
}

static ALB_INLINE bool take_nil(lua_State *L, const param_plan *param, int index, cell *out) {
  out->pointer = NULL;
  return param->is_nullable && lua_isnil(L, index);
}

static ALB_INLINE bool take_string(lua_State *L, const param_plan *param, int index,
                                   argument *arg) {
  if (lua_type(L, index) != LUA_TSTRING) return take_nil(L, param, index, &arg->value);
  arg->value.pointer = (void *)lua_tolstring(L, index, &arg->count);
  return strlen(arg->value.pointer) == arg->count;
}

/* An array's limits are those of its length, which this fills in. */
static ALB_INLINE bool take_count(const param_plan *param, argument *arg, int length_at) {
  int64_t count = (int64_t)arg->count;
  if (length_at) set_integer(&arg[length_at].value, param + length_at, count);
  return count >= param->min && count <= param->max;
}

static ALB_INLINE taking take_bytes(lua_State *L, const param_plan *param, int index,
                                    argument *arg) {
  if (lua_type(L, index) != LUA_TSTRING) return alb_take_array(L, param, index, arg);
  arg->value.pointer = (void *)lua_tolstring(L, index, &arg->count);
  return take_count(param, arg, 1);
}

/* With a constant `way`, only one case is left of this. */
static ALB_INLINE taking take_argument(lua_State *L, const param_plan *param, passing way,
                                       int index, argument *arg, void **address) {
  *address = &arg->value;
  switch (way) {
  case PASS_DOUBLE:
    if (lua_type(L, index) != LUA_TNUMBER) return TAKE_REFUSED;
    arg->value.real = lua_tonumber(L, index);
    return TAKE_DONE;
  case PASS_FLOAT: return take_float(L, index, &arg->value);
  case PASS_INTEGER: return take_integer(L, param, index, &arg->value);
  case PASS_BOOL: arg->value.truth = lua_toboolean(L, index); return lua_isboolean(L, index);
  case PASS_STRING: return take_string(L, param, index, arg);
  case PASS_STRUCT: return take_object(L, param, index, arg, address);
  case PASS_POINTER: return take_object(L, param, index, arg, &arg->value.pointer);
  case PASS_BYTES: return take_bytes(L, param, index, arg);
  case PASS_ARRAY: return alb_take_array(L, param, index, arg);
  case PASS_OUT: arg->pointee.integer = 0, arg->value.pointer = &arg->pointee; return TAKE_DONE;
  case PASS_READY: return TAKE_DONE;
  case PASS_CHECKED:
  case PASS_HANDLE:
  case PASS_TESTED:
  case PASS_HOSTED:
  case PASS_NONE: return alb_take_other(L, param, index, arg);
  case PASS_GENERAL: return TAKE_REFUSED; /* A finalizer has loaded a module. */
  }
  ALB_UNREACHABLE();
  return TAKE_REFUSED;
}

/* The arguments are on the stack from `base + 1`. False if one is not the usual value. */
static ALB_INLINE bool take_arguments(lua_State *L, const call_plan *how, int base, argument *args,
                                      void **addresses) {
  argument *arg = args;
  void **address = addresses;
  for (const param_plan *param = how->params; param != how->result;) {
    taking outcome =
        take_argument(L, param, (passing)param->passing, base + param->given, arg, address);
    if (ALB_LIKELY(outcome == TAKE_DONE))
      param++, arg++, address++;
    else if (outcome == TAKE_AGAIN)
      param = how->params, arg = args, address = addresses;
    else
      return false;
  }
  return true;
}

#endif
