/* Calls a function whose parameters need no annotation acted on: the hot path. Any argument that
   is not just as expected sends the whole call the general way, which also words the errors. */
#include <float.h>
#include <math.h>

#include "bind/call/call.h"

static ALB_INLINE char *plain_object(lua_State *L, int index, const param_plan *how) {
  if (lua_rawlen(L, index) < sizeof(object)) return NULL;
  const object *o = lua_touserdata(L, index);
  if (!o || o->tag != tag_for(o) || (o->flags & how->refused)) return NULL;
  for (const klass *class = o->class; class != how->class; class = class->base)
    if (!class) return NULL;
  return o->address;
}

static char *plain_handle(lua_State *L, int index, const param_plan *how) {
  char *id = plain_object(L, index, how);
  return id && alb_handle_is_valid(how->class->type, id) ? id : NULL;
}

static char *plain_hosted(lua_State *L, int index, const param_plan *how) {
  char *address = plain_object(L, index, how);
  const object *o = address ? lua_touserdata(L, index) : NULL;
  return o && o->kind == KIND_REFERENCE && !(o->flags & FLAG_INNER) ? address : NULL;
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

/* The argument's address for the thunk, or NULL. With a constant `way`, little of this is left. */
static ALB_INLINE void *known_argument(lua_State *L, const call_plan *how, int i, int index,
                                       passing way, cell *out) {
  const param_plan *param = &how->params[i];

  if (way == PASS_DOUBLE || way == PASS_FLOAT) {
    if (lua_type(L, index) != LUA_TNUMBER) return NULL;
    double value = lua_tonumber(L, index);
    if (way == PASS_FLOAT && !(fabs(value) <= FLT_MAX)) return NULL;
    if (way == PASS_FLOAT)
      out->single = (float)value;
    else
      out->real = value;
    return out;
  }
  if (way == PASS_STRUCT) return plain_object(L, index, param);
  if (way == PASS_POINTER) return (out->pointer = plain_object(L, index, param)) ? out : NULL;
  if (way == PASS_INT)
    return plain_integer(L, index, how->signature->fields[i].type, out) ? out : NULL;
  if (way == PASS_HANDLE) return plain_handle(L, index, param);
  if (way == PASS_HOSTED) return (out->pointer = plain_hosted(L, index, param)) ? out : NULL;
  if (way == PASS_STRING) return plain_string(L, index, out) ? out : NULL;
  out->truth = lua_toboolean(L, index);
  return lua_isboolean(L, index) ? out : NULL;
}

static ALB_NOINLINE void *any_argument(lua_State *L, const call_plan *how, int i, int index,
                                       cell *out) {
  return known_argument(L, how, i, index, (passing)how->params[i].passing, out);
}

static ALB_INLINE void *plain_argument(lua_State *L, const call_plan *how, int i, int index,
                                       passing way, cell *out) {
  return way == PASS_GENERAL ? any_argument(L, how, i, index, out)
                             : known_argument(L, how, i, index, way, out);
}

/* What is known at compile time. PASS_GENERAL means that the plan is asked at run time. */
typedef struct call_shape {
  int count; /* or -1 */
  passing first, second;
} call_shape;

static const call_shape any_shape = {-1, PASS_GENERAL, PASS_GENERAL};

static ALB_INLINE bool may_take_pointer(call_shape known) {
  return known.first == PASS_GENERAL || known.first == PASS_POINTER || known.second == PASS_GENERAL;
}

/* The arguments are on the stack from `base + 1`. False, with nothing done, if one is not plain. */
static ALB_INLINE bool try_call(lua_State *L, const call_plan *how, call_shape known, int base,
                                void *result) {
  cell values[MAX_PLAIN_PARAMS];
  void *args[MAX_PLAIN_PARAMS];
  if (known.count > 0 && !(args[0] = plain_argument(L, how, 0, base + 1, known.first, &values[0])))
    return false;
  if (known.count > 1 && !(args[1] = plain_argument(L, how, 1, base + 2, known.second, &values[1])))
    return false;
  for (int i = 0; known.count < 0 && i < how->visible; i++)
    if (!(args[i] = plain_argument(L, how, i, base + i + 1, PASS_GENERAL, &values[i])))
      return false;
  context *ctx = how->ctx;
  frame running;
  alb_enter_as(FRAME_PLAIN_CALL, &running, L, ctx, may_take_pointer(known) ? how->signature : NULL,
               args);
  how->thunk(how->address, result, args);
  alb_leave_call(&running, ctx);
  alb_check_callbacks(&running, ctx);
  return true;
}

static ALB_NOINLINE void push_other(lua_State *L, const call_plan *how, const cell *result) {
  alb_push_copy(L, how->ctx, how->signature->target, result);
  for (int i = 1; how->result.passing == PASS_POINTER && i <= how->visible; i++)
    alb_tie_if_inside(L, i);
}

static ALB_NOINLINE int call_generally(lua_State *L, const call_plan *how) {
  lua_settop(L, how->visible);
  return alb_call_plan(L, how);
}

/* A struct's userdata is made before any address is taken, since that may run finalizers. */
static ALB_INLINE int call_plainly(lua_State *L, const call_plan *how, call_shape known,
                                   passing gives) {
  if (!ALB_LIKELY(lua_gettop(L) == how->plain_count)) return alb_call_plan(L, how);
  if (gives == PASS_GENERAL && how->result.passing == PASS_STRUCT) gives = PASS_STRUCT;
  cell scalar;
  void *result =
      gives == PASS_STRUCT ? alb_new_unset_struct(L, how->result.class)->address : (char *)&scalar;
  if (!ALB_LIKELY(try_call(L, how, known, 0, result))) return call_generally(L, how);
  if (gives == PASS_GENERAL) gives = (passing)how->result.passing;
  /* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): the thunk has set it. */
  if (gives == PASS_DOUBLE)
    lua_pushnumber(L, scalar.real);
  else if (gives == PASS_FLOAT)
    lua_pushnumber(L, scalar.single);
  else if (gives != PASS_STRUCT && gives != PASS_VOID)
    push_other(L, how, &scalar);
  /* NOLINTEND(clang-analyzer-core.CallAndMessage) */
  return gives != PASS_VOID;
}

static ALB_INLINE const call_plan *own_plan(lua_State *L) {
  return lua_touserdata(L, lua_upvalueindex(1));
}

static int call_any(lua_State *L) { return call_plainly(L, own_plan(L), any_shape, PASS_GENERAL); }

/* One C function for each common shape of one or two parameters and a result. */
/* clang-format off */
#define EACH_RESULT(X, a, b) X(a, b, VOID) X(a, b, DOUBLE) X(a, b, STRUCT) X(a, b, GENERAL)
#define EACH_SECOND(X, a) \
  EACH_RESULT(X, a, VOID) EACH_RESULT(X, a, DOUBLE) EACH_RESULT(X, a, FLOAT) \
  EACH_RESULT(X, a, STRUCT) EACH_RESULT(X, a, GENERAL)
#define EACH_SHAPE(X) \
  EACH_SECOND(X, DOUBLE) EACH_SECOND(X, POINTER) EACH_SECOND(X, STRUCT) EACH_SECOND(X, GENERAL)

#define DEFINE_CALL(a, b, r) \
  static int call_##a##_##b##_##r(lua_State *L) { \
    call_shape known = {PASS_##b == PASS_VOID ? 1 : 2, PASS_##a, PASS_##b}; \
    return call_plainly(L, own_plan(L), known, PASS_##r); \
  }
#define LIST_CALL(a, b, r) {call_##a##_##b##_##r, PASS_##a, PASS_##b, PASS_##r},

EACH_SHAPE(DEFINE_CALL)

/* Of two shapes that both fit a plan, the more general comes later. */
static const struct {
  lua_CFunction body;
  passing first, second, result;
} shaped_calls[] = {EACH_SHAPE(LIST_CALL)};
/* clang-format on */

static bool suits(passing built_for, passing wanted) {
  return built_for == wanted || built_for == PASS_GENERAL;
}

lua_CFunction alb_plain_body(const call_plan *how) {
  if (how->visible != 1 && how->visible != 2) return call_any;
  passing second = how->visible == 2 ? (passing)how->params[1].passing : PASS_VOID;
  size_t i = 0;
  while (!suits(shaped_calls[i].first, (passing)how->params[0].passing) ||
         !suits(shaped_calls[i].second, second) ||
         !suits(shaped_calls[i].result, (passing)how->result.passing))
    i++;
  return shaped_calls[i].body;
}

int alb_call_with(lua_State *L, const call_plan *how) {
  return call_plainly(L, how, any_shape, PASS_GENERAL);
}

bool alb_call_into(lua_State *L, const call_plan *how, int base, void *result) {
  return lua_gettop(L) - base == how->plain_count && try_call(L, how, any_shape, base, result);
}
