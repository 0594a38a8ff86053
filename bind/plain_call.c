/* Calls a function whose parameters need no annotation acted on: the hot path. Any argument that
   is not just as expected sends the whole call the general way, which also words the errors. */
#include <float.h>
#include <math.h>

#include "bind/call.h"

static ALB_INLINE char *plain_object(lua_State *L, int index, const param_plan *how) {
  const object *o = lua_touserdata(L, index);
  if (!o || lua_rawlen(L, index) < sizeof *o || o->class != how->class || o->tag != tag_for(o))
    return NULL;
  return o->flags & how->refused ? NULL : o->address;
}

static ALB_INLINE bool plain_integer(lua_State *L, int index, const alb_type *type, cell *out) {
  if (!lua_isinteger(L, index)) return false;
  lua_Integer value = lua_tointeger(L, index);
  if (type->size == sizeof(int32_t)) {
    out->word = (int32_t)value;
    return type->is_signed ? value == (int32_t)value : value == (uint32_t)value;
  }
  alb_store_integer(type, out, value);
  return alb_load_integer(type, out) == value;
}

static ALB_INLINE bool plain_string(lua_State *L, int index, cell *out) {
  if (lua_type(L, index) != LUA_TSTRING) return false;
  size_t length = 0;
  out->pointer = (void *)lua_tolstring(L, index, &length);
  return strlen(out->pointer) == length;
}

/* The argument's address for the thunk, or NULL. */
static ALB_INLINE void *plain_argument(lua_State *L, const plan *how, int i, cell *out) {
  const param_plan *param = &how->params[i];
  int index = i + 1;
  if (param->passing <= PASS_FLOAT) {
    if (lua_type(L, index) != LUA_TNUMBER) return NULL;
    double value = out->real = lua_tonumber(L, index);
    if (param->passing == PASS_DOUBLE) return out;
    out->single = (float)value;
    return fabs(value) <= FLT_MAX ? out : NULL;
  }
  if (param->passing >= PASS_POINTER) {
    void *address = out->pointer = plain_object(L, index, param);
    return address && param->passing == PASS_POINTER ? out : address;
  }
  if (param->passing == PASS_INT)
    return plain_integer(L, index, how->signature->fields[i].type, out) ? out : NULL;
  if (param->passing == PASS_STRING) return plain_string(L, index, out) ? out : NULL;
  out->truth = lua_toboolean(L, index);
  return lua_isboolean(L, index) ? out : NULL;
}

static ALB_INLINE int push_result(lua_State *L, const plan *how, const cell *result) {
  switch (how->result.passing) {
  case PASS_VOID: return 0;
  case PASS_STRUCT: return 1;
  case PASS_DOUBLE: lua_pushnumber(L, result->real); return 1;
  case PASS_FLOAT: lua_pushnumber(L, result->single); return 1;
  default: alb_push_copy(L, how->ctx, how->signature->target, result); return 1;
  }
}

static ALB_INLINE int call_plainly(lua_State *L, const plan *how) {
  int count = how->visible;
  if (lua_gettop(L) != count || !how->address) return alb_call_plan(L, how);
  cell values[MAX_PLAIN_PARAMS], scalar = {0};
  void *args[MAX_PLAIN_PARAMS], *result = &scalar;
  if (how->result.passing == PASS_STRUCT) {
    if (how->result.class->type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE))
      return alb_call_plan(L, how);
    result = alb_new_struct(L, how->result.class, 0)->address; /* first: it may run finalizers */
  }
  for (int i = 0; i < count; i++) {
    args[i] = plain_argument(L, how, i, &values[i]);
    if (ALB_LIKELY(args[i])) continue;
    lua_settop(L, count);
    return alb_call_plan(L, how);
  }
  frame running;
  alb_enter(&running, L, how->ctx, how->signature, args);
  how->thunk(how->address, result, args);
  alb_leave(&running, how->ctx);
  alb_check_callbacks(&running, how->ctx);
  return push_result(L, how, &scalar);
}

int alb_call_plain(lua_State *L) { return call_plainly(L, lua_touserdata(L, lua_upvalueindex(1))); }

int alb_call_with(lua_State *L, const plan *how) {
  return how->is_plain ? call_plainly(L, how) : alb_call_plan(L, how);
}
