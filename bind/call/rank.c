/* Says how well a script's values fit a C++ function's parameters. The call itself still checks
   each of them. */
#include <float.h>
#include <math.h>

#include "bind/call/overloads.h"
#include "bind/convert/standard.h"

static const fit no_fit = {COST_NO_FIT, COST_NO_FIT, COST_NO_FIT};

/* Another value of the same Lua type may fit where this one does not. */
static fit fit_if(bool fits, int cost) { return (fit){fits ? cost : COST_NO_FIT, cost, cost}; }

/* ---- Numbers ---- */

enum { RANK_UNSIGNED = 8, RANK_ENUM = 16, RANK_REAL, RANK_STRANGE = RANK_REAL + 3 };

static int real_rank(const alb_type *type) {
  return type->size == sizeof(double) && type != alb_builtin(ALB_T_LDOUBLE) ? 0
         : type->size == sizeof(float)                                      ? 1
                                                                            : 2;
}

/* `int` comes first, then the wider types, and then the narrower ones. */
static int integer_rank(const alb_type *type) {
  if (type->kind == ALB_KIND_CHAR) return RANK_ENUM - 1;
  bool is_longest = type == alb_builtin(ALB_T_LLONG) || type == alb_builtin(ALB_T_ULLONG);
  bool is_long = type == alb_builtin(ALB_T_LONG) || type == alb_builtin(ALB_T_ULONG);
  int rank = type->size == 1   ? 5
             : type->size == 2 ? 4
             : is_longest      ? 3
             : type->size == 8 ? 2
                               : is_long;
  return rank + (type->is_signed ? 0 : RANK_UNSIGNED);
}

static bool holds_number(const alb_type *type, alb_number value) {
  return alb_check_number(&(alb_scalar_rules){.type = type}, value, NULL) == ALB_OK;
}

/* An enum takes any integer, as in a call of C, but it wins over a real only with its own. */
static fit rank_integer(const alb_type *type, int64_t value) {
  if (type->kind == ALB_KIND_FLOAT) return fixed_fit((RANK_REAL + real_rank(type)) * COST_STEP);
  bool fits = holds_number(type, alb_signed(value));
  if (type->kind == ALB_KIND_ENUM)
    return (fit){(fits ? RANK_ENUM : RANK_STRANGE) * COST_STEP, RANK_ENUM * COST_STEP,
                 RANK_STRANGE * COST_STEP};
  int cost = integer_rank(type) * COST_STEP;
  /* A negative integer stands for the upper half of a 64-bit unsigned type. */
  if (type->size == 8 && !type->is_signed)
    return (fit){fits ? cost : RANK_STRANGE * COST_STEP, cost, RANK_STRANGE * COST_STEP};
  return fit_if(fits, cost);
}

static fit rank_real(const alb_type *type, double value) {
  if (type->kind == ALB_KIND_FLOAT)
    return fit_if(type->size > sizeof(float) || !isfinite(value) || fabs(value) <= FLT_MAX,
                  real_rank(type) * COST_STEP);
  int rank = type->kind == ALB_KIND_ENUM ? RANK_ENUM : integer_rank(type);
  return fit_if(holds_number(type, alb_real(value)), COST_CONVERSION + rank * COST_STEP);
}

static fit rank_scalar(lua_State *L, int index, const alb_type *type) {
  if (type->kind == ALB_KIND_BOOL) return lua_isboolean(L, index) ? fixed_fit(0) : no_fit;
  if (lua_isinteger(L, index)) return rank_integer(type, lua_tointeger(L, index));
  if (lua_type(L, index) == LUA_TNUMBER) return rank_real(type, lua_tonumber(L, index));
  if (lua_type(L, index) != LUA_TSTRING || type->kind != ALB_KIND_ENUM) return no_fit;
  size_t length = 0;
  const char *name = lua_tolstring(L, index, &length);
  alb_scalar_rules rules = {.type = type, .options = ALB_AS_LUA};
  return fit_if(alb_add_constant(&rules, name, length, &(int64_t){0}, NULL) == ALB_OK,
                COST_CONVERSION);
}

/* ---- Objects ---- */

/* A writable object prefers `T &`, then `T *`, then what is const or a copy, and last `T &&`. */
static int cost_of_passing(const alb_type *type, bool is_writable) {
  if (type->kind != ALB_KIND_POINTER) return 2;
  if (!type->target_const && !is_writable) return COST_NO_FIT;
  return type->is_rvalue ? 5 : 2 * type->target_const + !type->is_reference;
}

static fit rank_array(const object *o, const alb_type *type) {
  const alb_type *element = extension(o)->element, *target = type->target;
  if (type->kind != ALB_KIND_POINTER || is_map(o)) return no_fit;
  bool fits = alb_same_type(target, element) ||
              (target->kind == ALB_KIND_ARRAY && alb_same_type(target->target, element));
  return fits ? fixed_fit(cost_of_passing(type, !(o->flags & FLAG_READONLY))) : no_fit;
}

static fit rank_object(const object *o, const alb_type *type) {
  int passing = cost_of_passing(type, !(o->flags & FLAG_READONLY));
  if (alb_points_to(type, ALB_KIND_VOID)) return fixed_fit(COST_CONVERSION + passing);
  if (is_array(o)) return rank_array(o, type);
  int distance =
      alb_base_distance(o->class->type, type->kind == ALB_KIND_POINTER ? type->target : type);
  return distance < 0 ? no_fit : fixed_fit(distance * COST_STEP + passing);
}

/* A list that leaves some fields out fits less well than a full one. */
static fit rank_table(lua_State *L, context *ctx, int index, const alb_type *record) {
  if (!alb_table_makes(L, ctx, index, record)) return no_fit;
  size_t count = lua_rawlen(L, index);
  bool is_short =
      count && count < alb_positional_count(record) && !alb_has_constructors(L, ctx, record);
  return fixed_fit(COST_CONVERSION + (is_short ? COST_STEP : 0));
}

static fit rank_string(const alb_field *param) {
  const alb_type *type = param->type;
  if (type->kind != ALB_KIND_POINTER || !is_bytes(type->target)) return no_fit;
  if (!type->target_const && !alb_has(param, ALB_WORD_INOUT)) return no_fit;
  return fixed_fit(type->target->kind == ALB_KIND_CHAR ? 0 : 2 * COST_CONVERSION);
}

static fit rank_table_for(lua_State *L, context *ctx, int index, const alb_field *param) {
  const alb_type *type = param->type;
  bool is_pointer = type->kind == ALB_KIND_POINTER;
  if (is_sequence_field(param)) return fixed_fit(COST_CONVERSION);
  if (is_pointer && !type->target_const && !type->is_rvalue && !alb_has(param, ALB_WORD_INOUT))
    return no_fit;
  const alb_type *target = is_pointer ? type->target : type;
  if (!is_aggregate(target)) return no_fit;
  fit found =
      alb_is_record(target) ? rank_table(L, ctx, index, target) : fixed_fit(COST_CONVERSION);
  return fixed_fit(found.cost + cost_of_passing(type, true));
}

/* ---- Standard types ---- */

static fit rank_argument(lua_State *L, context *ctx, int index, const alb_field *param);

static fit rank_as(lua_State *L, context *ctx, int index, alb_type *type) {
  if (lua_gettop(L) > TALLEST_STACK) alb_raise(L, "tables are nested too deep, or hold themselves");
  return rank_argument(L, ctx, index, &(alb_field){.type = type});
}

/* A list is judged by its first element, so that vector<int> and vector<string> do not tie. */
static fit rank_list(lua_State *L, context *ctx, int index, const alb_type *type) {
  size_t count = lua_rawlen(L, index);
  if (type->standard == ALB_STD_MAP)
    return fixed_fit(COST_CONVERSION + (count ? 32 * COST_STEP : 1));
  alb_need_stack(L, LUA_MINSTACK);
  lua_pushnil(L);
  if (!lua_next(L, index)) return fixed_fit(COST_CONVERSION);
  lua_rawgeti(L, index, 1);
  int cost = count ? rank_as(L, ctx, lua_gettop(L), type->fields->element).cost : COST_NO_FIT;
  lua_pop(L, 3);
  return fixed_fit(COST_CONVERSION + cost);
}

static fit rank_standard(lua_State *L, context *ctx, int index, const alb_type *passed) {
  const alb_type *type = passed->standard ? passed : passed->target;
  fit found = no_fit;
  int rank = index ? alb_rank_standard(L, index, type) : -1;
  if (type->standard == ALB_STD_OPTIONAL && index && !lua_isnil(L, index))
    found = rank_as(L, ctx, index, type->fields->element);
  else if (rank >= 0)
    found = lua_istable(L, index) && alb_is_std_list(type) ? rank_list(L, ctx, index, type)
            : lua_istable(L, index)                        ? fixed_fit(2 * COST_CONVERSION)
                                                           : fixed_fit(rank * COST_STEP);
  else if (!index && type->standard == ALB_STD_OPTIONAL)
    found = fixed_fit(COST_STEP);
  int more = COST_STEP + cost_of_passing(passed, true);
  return (fit){found.cost + more, found.least + more, found.most + more};
}

/* ---- Calls ---- */

/* An index of 0 stands for an argument that is missing. */
static fit rank_argument(lua_State *L, context *ctx, int index, const alb_field *param) {
  const alb_type *type = param->type;
  int given = index ? lua_type(L, index) : LUA_TNIL;
  if (alb_takes_standard(param) && !(given == LUA_TNIL && alb_has(param, ALB_WORD_NULLABLE)))
    return rank_standard(L, ctx, index, type);
  if (given == LUA_TNIL)
    return alb_has(param, ALB_WORD_NULLABLE) ? fixed_fit(index ? 0 : COST_STEP) : no_fit;
  if (is_number(type)) return rank_scalar(L, index, type);
  if (alb_has(param, ALB_WORD_INOUT) && !is_sequence_field(param) && is_number(type->target))
    return rank_scalar(L, index, type->target);
  const object *o = alb_to_object(L, index);
  if (o) return rank_object(o, type);
  switch (given) {
  case LUA_TSTRING: return rank_string(param);
  case LUA_TTABLE: return rank_table_for(L, ctx, index, param);
  case LUA_TFUNCTION: return alb_points_to(type, ALB_KIND_FUNCTION) ? fixed_fit(0) : no_fit;
  case LUA_TLIGHTUSERDATA:
    if (alb_points_to(type, ALB_KIND_VOID)) return fixed_fit(0);
    return fit_if(type->kind == ALB_KIND_POINTER && !type->is_reference &&
                      !lua_touserdata(L, index),
                  COST_STEP);
  default: return no_fit;
  }
}

/* A table would reach such a constructor only by way of another of the same class. */
static bool is_copy_constructor(const call_plan *how) {
  const alb_type *signature = how->signature, *made = signature->target;
  return (how->function->flags & ALB_FUNCTION_CONSTRUCTOR) && signature->count == 1 &&
         signature->fields->type->target == (made->target ? made->target : made);
}

fit alb_rank_call(lua_State *L, const call_plan *how, int first, int count) {
  if (count == 1 && lua_istable(L, first) && is_copy_constructor(how)) return no_fit;
  if (count > how->visible && !how->signature->is_variadic) return no_fit;
  fit total = fixed_fit(count > how->visible ? 4 * COST_CONVERSION : 0);
  for (size_t i = 0; i < how->signature->count && total.least < COST_NO_FIT; i++) {
    int given = how->params[i].given;
    if (!given) continue;
    fit one = rank_argument(L, how->ctx, given <= count ? first + given - 1 : 0,
                            &how->signature->fields[i]);
    total = (fit){total.cost + one.cost, total.least + one.least, total.most + one.most};
  }
  return total;
}
