/* The metamethods that C++'s operators give a class. */
#include "bind/call/cxx.h"
#include "bind/call/overloads.h"
#include "bind/meta/meta.h"

/* Lua's `a < b` is also `b > a`, and its `a <= b` is also `b >= a` and `not (b < a)`. */
static const char less[] = "operator<", greater[] = "operator>", not_less[] = "operator>=";

static overload_set *own_set(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

static int try_swapped(lua_State *L, overload_set *set) {
  lua_insert(L, 1);
  int results = alb_try_overloads(L, set);
  if (results < 0) lua_insert(L, 1);
  return results;
}

static int or_raise(lua_State *L, int results) {
  if (results < 0) alb_raise_no_overload(L, own_set(L));
  return results;
}

static int operate(lua_State *L) { return or_raise(L, alb_try_overloads(L, own_set(L))); }

static int operate_on_one(lua_State *L) {
  lua_settop(L, 1);
  return operate(L);
}

static int multiply(lua_State *L) {
  int results = alb_try_overloads(L, own_set(L));
  if (results < 0 && lua_type(L, 1) == LUA_TNUMBER) results = try_swapped(L, own_set(L));
  return or_raise(L, results);
}

static int is_less(lua_State *L) {
  overload_set *set = own_set(L);
  int results = alb_try_overloads(L, set);
  if (results < 0) results = try_swapped(L, alb_operator_overloads(L, set->ctx, greater, ">"));
  return or_raise(L, results);
}

static int is_not_greater(lua_State *L) {
  overload_set *set = own_set(L);
  int results = alb_try_overloads(L, set);
  if (results < 0) results = try_swapped(L, alb_operator_overloads(L, set->ctx, not_less, ">="));
  if (results >= 0) return results;
  or_raise(L, try_swapped(L, alb_operator_overloads(L, set->ctx, less, "<")));
  lua_pushboolean(L, !lua_toboolean(L, -1));
  return 1;
}

static int is_equal(lua_State *L) {
  object *a = alb_to_object(L, 1), *b = alb_to_object(L, 2);
  bool alive = a && b && alb_resolve(a) && alb_resolve(b), same = alive && alb_same_object(a, b);
  int results = alive && !same ? alb_try_overloads(L, own_set(L)) : -1;
  if (results < 0 && alive && !same) results = try_swapped(L, own_set(L));
  if (results >= 0) return results;
  lua_pushboolean(L, same);
  return 1;
}

static const struct {
  const char *event, *cxx_name, *symbol;
  lua_CFunction body;
} operators[] = {
    {"__add", "operator+", "+", operate},        {"__sub", "operator-", "-", operate},
    {"__mul", "operator*", "*", multiply},       {"__div", "operator/", "/", operate},
    {"__mod", "operator%", "%", operate},        {"__band", "operator&", "&", operate},
    {"__bor", "operator|", "|", operate},        {"__bxor", "operator^", "~", operate},
    {"__shl", "operator<<", "<<", operate},      {"__shr", "operator>>", ">>", operate},
    {"__unm", "operator-", "-", operate_on_one}, {"__bnot", "operator~", "~", operate_on_one},
    {"__eq", "operator==", "==", is_equal},      {"__lt", less, "<", is_less},
    {"__le", "operator<=", "<=", is_not_greater}};

/* ---- () and [] ---- */

/* Pushes the object's method of this name, if it has one. */
static bool push_method(lua_State *L, const char *name) {
  klass *class = ((object *)lua_touserdata(L, 1))->class;
  slot member;
  lua_pushstring(L, name);
  bool has_it = alb_find_member(L, class, -1, &member) && member.get == ACCESS_METHOD;
  lua_pop(L, 1);
  if (has_it) alb_push_member_function(L, class, member.index);
  return has_it;
}

/* It raises if the class has such an operator, but that was skipped or is hidden from a mod. */
static void explain_missing(lua_State *L, const char *name) {
  const klass *class = ((object *)lua_touserdata(L, 1))->class;
  lua_pushstring(L, name);
  alb_raise_if_withheld(L, NULL, class, lua_gettop(L));
  lua_pop(L, 1);
}

static int call_object(lua_State *L) {
  char name[ALB_SPELLING_SIZE];
  if (!push_method(L, "operator()")) {
    explain_missing(L, "operator()");
    alb_raise(L, "attempt to call a %s, which has no operator()", alb_value_name(L, 1, name));
  }
  lua_insert(L, 1);
  lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  return lua_gettop(L);
}

/* The plan of operator[] for the object and the key, or NULL. A string that it does not take is a
   misspelt name, while any other key gets the operator's own error. */
static const call_plan *subscript_plan(lua_State *L) {
  if (!push_method(L, "operator[]")) {
    if (lua_type(L, 2) != LUA_TSTRING) explain_missing(L, "operator[]");
    return NULL;
  }
  overload_set *set = alb_to_overloads(L, -1);
  const call_plan *how = set ? alb_choose(L, set, 1, 2) : alb_plan_of(L, -1);
  lua_pop(L, 1);
  bool is_name = lua_type(L, 2) == LUA_TSTRING;
  if (set && !how && !is_name) {
    lua_settop(L, 2);
    alb_raise_no_overload(L, set);
  }
  if (set || !how) return how;
  how = alb_current_plan(L, how);
  return is_name && alb_rank_call(L, how, 1, 2).cost >= COST_NO_FIT ? NULL : how;
}

static bool push_base_for_key(lua_State *L) {
  return lua_type(L, 2) == LUA_TSTRING && alb_push_virtual_base(L, 1, lua_tostring(L, 2));
}

bool alb_index_class(lua_State *L) {
  lua_settop(L, 2);
  if (push_base_for_key(L)) {
    lua_pushvalue(L, 2);
    lua_gettable(L, -2);
    return true;
  }
  const call_plan *how = subscript_plan(L);
  int results = how ? alb_call_with(L, how) : 1;
  lua_settop(L, lua_gettop(L) - results + 1);
  return how;
}

static int find_place(lua_State *L) {
  const call_plan *how = lua_touserdata(L, 3);
  lua_settop(L, 2);
  return alb_call_for_place(L, how);
}

/* Only a reference that is not const can be assigned to. */
static void assign_through(lua_State *L, const call_plan *how) {
  const alb_type *result = how->signature->target;
  error_path where = {.type = result->target, .function = how->name};
  if (!result->is_reference || result->target_const)
    alb_raise_at(L, &where, "read-only: it gives no writable reference");
  lua_pushcfunction(L, find_place);
  lua_pushvalue(L, 1);
  lua_pushvalue(L, 2);
  lua_pushlightuserdata(L, (void *)how);
  lua_call(L, 3, 1);
  const object *place = lua_touserdata(L, -1);
  alb_require_writable(L, place, &where);
  alb_store(L, (target){.at = {lua_gettop(L), 0}}, 3, &where);
}

bool alb_newindex_class(lua_State *L) {
  if (push_base_for_key(L)) {
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    lua_settable(L, -3);
    return true;
  }
  const call_plan *how = subscript_plan(L);
  if (how) assign_through(L, how);
  return how;
}

void alb_set_class_metamethods(lua_State *L, context *ctx) {
  for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
    if (!alb_table_find(L, ctx, TABLE_FUNCTIONS, &operators[i])) {
      lua_pushlightuserdata(
          L, alb_operator_overloads(L, ctx, operators[i].cxx_name, operators[i].symbol));
      lua_pushcclosure(L, operators[i].body, 1);
      alb_table_set(L, ctx, TABLE_FUNCTIONS, &operators[i]);
    }
    lua_setfield(L, -2, operators[i].event);
  }
  set_function(L, "__call", call_object);
}
