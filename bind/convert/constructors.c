/* Makes objects of C++ classes from arguments or from a table. */
#include "bind/call/overloads.h"

overload_set *alb_constructors_of(lua_State *L, klass *class) {
  context *ctx = class->ctx;
  unsigned epoch = ctx->registry->epoch;
  if (class->constructors_epoch == epoch) return class->constructors;
  alb_error error = {0};
  const alb_function *first = alb_find_constructor(class->type, NULL, &error);
  if (error.status) alb_raise_error(L, &error);
  class->constructors = first ? alb_overloads_of(L, ctx, first) : NULL;
  class->constructors_epoch = epoch;
  return class->constructors;
}

static overload_set *constructors_of(lua_State *L, context *ctx, const alb_type *type) {
  return alb_is_record(type) && alb_is_cxx(type)
             ? alb_constructors_of(L, alb_class_of(L, ctx, type))
             : NULL;
}

bool alb_has_constructors(lua_State *L, context *ctx, const alb_type *type) {
  return constructors_of(L, ctx, type);
}

/* Pushes a list's values, and gives their count. */
static int unpack(lua_State *L, context *ctx, int table) {
  size_t count = lua_rawlen(L, table);
  if (count > ALB_MAX_PARAMS) count = ALB_MAX_PARAMS + 1; /* no constructor takes so many */
  if (lua_gettop(L) > TALLEST_STACK) alb_raise(L, "tables are nested too deep, or hold themselves");
  alb_charge(L, ctx, VALUE_WORK);
  alb_need_stack(L, (int)count + LUA_MINSTACK);
  for (size_t i = 1; i <= count; i++) lua_rawgeti(L, table, (lua_Integer)i);
  return (int)count;
}

static bool names_members(lua_State *L, context *ctx, int table, const alb_type *type) {
  size_t count = lua_rawlen(L, table);
  bool fits = true;
  alb_need_stack(L, LUA_MINSTACK);
  for (lua_pushnil(L); fits && lua_next(L, table); lua_pop(L, 1)) {
    alb_charge(L, ctx, 1);
    fits = lua_type(L, -2) == LUA_TSTRING
               ? alb_find_field(type, lua_tostring(L, -2)) ||
                     alb_find_member(L, alb_class_of(L, ctx, type), -2, &(slot){0})
               : lua_isinteger(L, -2) && (lua_Unsigned)lua_tointeger(L, -2) - 1 < count;
  }
  if (!fits) lua_pop(L, 1);
  return fits;
}

/* A class may have a default constructor that its module does not list, such as a template. */
static bool has_unlisted_default(lua_State *L, overload_set *set, const alb_type *type) {
  return !alb_why_unconstructible(type) && !alb_choose(L, set, 1, 0) &&
         (!set->ctx->policy || alb_shows_overload(L, set->ctx, set->function));
}

static object *construct_by_default(lua_State *L, context *ctx, const error_path *where) {
  alb_require_plain(L, ctx, where);
  object *made = alb_new_box(L, ctx, where->type);
  alb_start_value(L, made);
  return made;
}

bool alb_table_makes(lua_State *L, context *ctx, int table, const alb_type *type) {
  overload_set *set = constructors_of(L, ctx, type);
  if (!names_members(L, ctx, table, type)) return false;
  if (!set) return lua_rawlen(L, table) <= alb_positional_count(type);
  if (!lua_rawlen(L, table) && has_unlisted_default(L, set, type)) return true;
  int top = lua_gettop(L);
  bool fits = alb_choose(L, set, top + 1, unpack(L, ctx, table));
  lua_settop(L, top);
  return fits;
}

static int call_constructor(lua_State *L) {
  overload_set *set = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return alb_call_overloads(L, set);
}

/* Takes `count` arguments from the top of the stack. */
static object *construct(lua_State *L, overload_set *set, int count) {
  lua_pushcfunction(L, call_constructor);
  lua_insert(L, -count - 1);
  lua_pushlightuserdata(L, set);
  lua_call(L, count + 1, 1);
  return lua_touserdata(L, -1);
}

/* Named fields are assigned to a default object, and a list is the constructor's arguments. Either
   gives way to a constructor that takes the table itself, but names only if they are no fields. */
static object *construct_from_table(lua_State *L, overload_set *set, int table,
                                    const error_path *where) {
  context *ctx = set->ctx;
  size_t count = lua_rawlen(L, table);
  bool is_own = !count && alb_table_makes(L, ctx, table, where->type);
  bool is_argument = where->outer || where->function || where->object;
  if (!is_own && !is_argument && alb_choose(L, set, table, 1)) {
    lua_pushvalue(L, table);
    return construct(L, set, 1);
  }
  if (count && alb_entry_count(L, table) != count)
    alb_raise_at(L, where, "give either the arguments of a constructor, or fields by name");
  bool is_unlisted = !count && has_unlisted_default(L, set, where->type);
  if (!count && !is_unlisted && !alb_choose(L, set, table, 0) && !ctx->policy)
    alb_raise_at(L, where, "%s has no default constructor, so its fields cannot be given by name",
                 where->type->name);
  object *made =
      is_unlisted ? construct_by_default(L, ctx, where) : construct(L, set, unpack(L, ctx, table));
  if (!count) alb_fill(L, (object_offset){lua_gettop(L), 0}, table, where);
  return made;
}

object *alb_construct_class(lua_State *L, context *ctx, int first, int count,
                            const error_path *where) {
  overload_set *set = constructors_of(L, ctx, where->type);
  alb_need_stack(L, count + LUA_MINSTACK);
  if (count == 1 && lua_istable(L, first)) return construct_from_table(L, set, first, where);
  if (!count && has_unlisted_default(L, set, where->type))
    return construct_by_default(L, ctx, where);
  for (int i = 0; i < count; i++) lua_pushvalue(L, first + i);
  return construct(L, set, count);
}
