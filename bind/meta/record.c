/* The metamethods of structs, unions and opaque objects: the hot path. Anything unusual, every
   error included, is left to the general way. */
#include <float.h>
#include <math.h>

#include "bind/meta/meta.h"

static ALB_NOINLINE int index_slowly(lua_State *L, object *o) {
  slot member;
  if (!alb_find_member(L, o->class, 2, &member)) {
    alb_require(L, o);
    if (o->class->type->is_tuple && lua_isinteger(L, 2)) return 0;
    if (alb_is_cxx(o->class->type) && alb_index_class(L)) return 1;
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
    if (member.is_live) alb_make_live(L, 1, 2);
  }
  return 1;
}

/* A member that is a reference may have been invalidated by itself. */
static ALB_INLINE bool push_cached_view(lua_State *L, const object *o, const slot *member) {
  if (lua_getiuservalue(L, 1, (int)member->index) <= LUA_TNIL) return false;
  return !(o->flags & FLAG_HOSTED) || !(((object *)lua_touserdata(L, -1))->flags & FLAG_DEAD);
}

/* This many uses of views and methods, with no number read between, make an object hot. */
enum { HEAT_NEEDED = 16 };

static ALB_NOINLINE int heat_up(lua_State *L) {
  alb_heat(L, 1);
  return 1;
}

static ALB_INLINE bool push_number(lua_State *L, const slot *member, const char *address) {
  if (member->get == ACCESS_FLOAT)
    lua_pushnumber(L, ALB_LOAD(float, address + member->offset));
  else if (member->get == ACCESS_DOUBLE)
    lua_pushnumber(L, ALB_LOAD(double, address + member->offset));
  else if (member->get == ACCESS_INT)
    lua_pushinteger(L, ALB_LOAD(int32_t, address + member->offset));
  else
    return false;
  return true;
}

/* Handles every read except that of a number at a fixed address. */
static ALB_NOINLINE int index_other(lua_State *L, object *o, const slot *member) {
  if (!o->address) {
    const char *address = alb_resolve_slowly(o);
    if (!address) return index_slowly(L, o);
    if (push_number(L, member, address)) return 1;
  }
  if (member->get == ACCESS_METHOD)
    lua_rawgeti(L, lua_upvalueindex(1), member->index);
  else if (member->get != ACCESS_VIEW || !push_cached_view(L, o, member))
    return index_slowly(L, o);
  return ++o->heat < HEAT_NEEDED ? 1 : heat_up(L);
}

static int index_record(lua_State *L) {
  object *o = lua_touserdata(L, 1);
  const void *key = lua_topointer(L, 2);
  const slot *member = alb_find_slot(o->class, key);
  if (!ALB_LIKELY(o->address && push_number(L, member, o->address)))
    return index_other(L, o, member);
  o->heat = 0;
  return 1;
}

/* A view is cached only if this object is its parent, since only a parent is cooled when it
   ends. */
static ALB_NOINLINE int fill_cache(lua_State *L, object *o) {
  lua_pushvalue(L, 1);
  lua_copy(L, lua_upvalueindex(2), 1);
  index_slowly(L, o);
  const slot *member = alb_find_slot(o->class, lua_topointer(L, 2));
  const object *view = member->get == ACCESS_VIEW ? lua_touserdata(L, -1) : NULL;
  if (member->get == ACCESS_METHOD || (view && parent_of(view) == o)) {
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_rawset(L, 3);
  }
  return 1;
}

/* Its first argument is the cache, and its second upvalue the object. */
int alb_index_hot(lua_State *L) {
  object *o = lua_touserdata(L, lua_upvalueindex(2));
  const void *key = lua_topointer(L, 2);
  return o->address && push_number(L, alb_find_slot(o->class, key), o->address) ? 1
                                                                                : fill_cache(L, o);
}

bool alb_newindex_live(lua_State *L) {
  if (!alb_open_live(L, 1)) return false;
  lua_pushvalue(L, 2);
  lua_pushvalue(L, 3);
  lua_settable(L, -3);
  alb_commit_live(L, lua_gettop(L));
  return true;
}

static ALB_NOINLINE int newindex_slowly(lua_State *L, object *o) {
  if (alb_newindex_live(L)) return 0;
  alb_require(L, o);
  slot member;
  if (!alb_find_member(L, o->class, 2, &member)) {
    if (alb_is_cxx(o->class->type) && alb_newindex_class(L)) return 0;
    alb_raise_no_member(L, NULL, o->class, 2);
  }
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

static ALB_INLINE bool store_real(const slot *member, char *address, double value) {
  if (member->set == ACCESS_FLOAT && fabs(value) <= FLT_MAX)
    ALB_STORE(float, address + member->offset, value);
  else if (member->set == ACCESS_DOUBLE)
    ALB_STORE(double, address + member->offset, value);
  else
    return false;
  return true;
}

static bool store_int(lua_State *L, const slot *member, char *address) {
  lua_Integer value = lua_tointeger(L, 3);
  if (member->set != ACCESS_INT || !lua_isinteger(L, 3) || value != (int32_t)value) return false;
  ALB_STORE(int32_t, address + member->offset, value);
  return true;
}

enum { FLAGS_GUARDING = FLAG_READONLY | FLAG_CHECKED | FLAG_MASKED };

static ALB_NOINLINE int newindex_checked(lua_State *L, object *o, const slot *member) {
  return member->checked_set && alb_store_checked(L, o, member) ? 0 : newindex_slowly(L, o);
}

/* For a number that is an integer, or in an object that moves. */
static ALB_NOINLINE int newindex_other(lua_State *L, object *o) {
  char *address = o->flags & FLAGS_GUARDING ? NULL : alb_resolve(o);
  const slot *member = alb_find_slot(o->class, lua_topointer(L, 2));
  if (address && (store_real(member, address, lua_tonumber(L, 3)) || store_int(L, member, address)))
    return 0;
  return newindex_checked(L, o, member);
}

static int newindex_record(lua_State *L) {
  object *o = lua_touserdata(L, 1);
  if (!ALB_LIKELY(lua_type(L, 3) == LUA_TNUMBER)) return newindex_slowly(L, o);
  const void *key = lua_topointer(L, 2);
  double value = lua_tonumber(L, 3);
  if (ALB_LIKELY(o->address && !(o->flags & FLAGS_GUARDING) &&
                 store_real(alb_find_slot(o->class, key), o->address, value)))
    return 0;
  return newindex_other(L, o);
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

int alb_tuple_length(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)((const object *)lua_touserdata(L, 1))->class->type->count);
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
