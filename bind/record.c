/* The metamethods of structs, unions and opaque objects: the hot path. Anything unusual, every
   error included, is left to the general way. */
#include <float.h>
#include <math.h>

#include "bind/convert.h"

static ALB_NOINLINE int index_slowly(lua_State *L, object *o) {
  slot member;
  if (!alb_find_member(L, o->class, 2, &member)) {
    alb_require(L, o);
    alb_raise_no_member(L, NULL, o->class, 2);
  }
  if (member.field) {
    alb_push_field(L, 1, member.field);
    return 1;
  }
  if (member.get == ACCESS_NONE)
    alb_raise(L, "%s.%s can only be written", o->class->type->name, lua_tostring(L, 2));
  alb_push_member_function(L, o->class, member.index);
  if (member.get == ACCESS_PROPERTY) {
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
  }
  return 1;
}

/* A member that is a reference may have been invalidated by itself. */
static ALB_INLINE bool push_cached_view(lua_State *L, const object *o, const slot *member) {
  if (lua_getiuservalue(L, 1, (int)member->index) == LUA_TNIL) return false;
  return !(o->flags & FLAG_HOSTED) || !(((object *)lua_touserdata(L, -1))->flags & FLAG_DEAD);
}

static int index_record(lua_State *L) {
  object *o = lua_touserdata(L, 1);
  const slot *member = alb_find_slot(o->class, lua_topointer(L, 2));
  const char *address = alb_resolve(o);
  if (!ALB_LIKELY(address)) return index_slowly(L, o);
  switch (member->get) {
  case ACCESS_FLOAT: lua_pushnumber(L, ALB_LOAD(float, address + member->offset)); return 1;
  case ACCESS_DOUBLE: lua_pushnumber(L, ALB_LOAD(double, address + member->offset)); return 1;
  case ACCESS_INT: lua_pushinteger(L, ALB_LOAD(int32_t, address + member->offset)); return 1;
  case ACCESS_METHOD: lua_rawgeti(L, lua_upvalueindex(1), member->index); return 1;
  case ACCESS_VIEW: return push_cached_view(L, o, member) ? 1 : index_slowly(L, o);
  default: return index_slowly(L, o);
  }
}

static ALB_NOINLINE int newindex_slowly(lua_State *L, object *o) {
  slot member;
  alb_require(L, o);
  if (!alb_find_member(L, o->class, 2, &member)) alb_raise_no_member(L, NULL, o->class, 2);
  if (member.field) {
    alb_assign_field(L, 1, member.field, 3);
    return 0;
  }
  if (member.set == ACCESS_NONE)
    alb_raise(L, "%s.%s is %s", o->class->type->name, lua_tostring(L, 2),
              member.get == ACCESS_METHOD ? "a method, not a field" : "read-only");
  alb_push_member_function(L, o->class, member.index + 1);
  lua_pushvalue(L, 1);
  lua_pushvalue(L, 3);
  lua_call(L, 2, 0);
  return 0;
}

static ALB_INLINE bool store_plain(lua_State *L, access how, char *at) {
  if (how == ACCESS_INT) {
    int is_integer = 0;
    lua_Integer value = lua_tointegerx(L, 3, &is_integer);
    if (!is_integer || value != (int32_t)value) return false;
    ALB_STORE(int32_t, at, value);
    return true;
  }
  lua_Number value = lua_tonumber(L, 3);
  if (how == ACCESS_FLOAT && fabs(value) <= FLT_MAX)
    ALB_STORE(float, at, value);
  else if (how == ACCESS_DOUBLE)
    ALB_STORE(double, at, value);
  else
    return false;
  return true;
}

static int newindex_record(lua_State *L) {
  object *o = lua_touserdata(L, 1);
  const slot *member = alb_find_slot(o->class, lua_topointer(L, 2));
  char *address = alb_resolve(o);
  if (ALB_LIKELY(address && !(o->flags & (FLAG_READONLY | FLAG_CHECKED | FLAG_MASKED)) &&
                 lua_type(L, 3) == LUA_TNUMBER &&
                 store_plain(L, (access)member->set, address + member->offset)))
    return 0;
  return newindex_slowly(L, o);
}

/* Its upvalues are the object and the next field's index. */
static int next_field(lua_State *L) {
  lua_settop(L, 0);
  lua_pushvalue(L, lua_upvalueindex(1));
  if (!alb_to_object(L, 1)) return 0;
  size_t index = (size_t)lua_tointeger(L, lua_upvalueindex(2));
  const alb_field *field = alb_push_next_field(L, 1, &index);
  if (!field) return 0;
  lua_pushinteger(L, (lua_Integer)index);
  lua_replace(L, lua_upvalueindex(2));
  lua_pushstring(L, field->name);
  lua_insert(L, -2);
  return 2;
}

static int pairs_record(lua_State *L) {
  alb_require(L, lua_touserdata(L, 1));
  lua_settop(L, 1);
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, next_field, 2);
  return 1;
}

void alb_set_record_metamethods(lua_State *L, const klass *class) {
  static const luaL_Reg functions[] = {
      {"__newindex", newindex_record}, {"__pairs", pairs_record}, {NULL, NULL}};
  lua_rawgeti(L, LUA_REGISTRYINDEX, class->members);
  lua_pushcclosure(L, index_record, 1);
  lua_setfield(L, -2, "__index");
  luaL_setfuncs(L, functions, 0);
}
