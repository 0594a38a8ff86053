/* The metamethods of structs, unions and opaque objects: the hot path. Anything unusual, every
   error included, is left to the general way. */
#include "bind/convert/slot.h"
#include "bind/convert/standard.h"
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

/* After this many uses of views and methods, with no number read between, hot.c is asked. */
enum { HEAT_NEEDED = 16 };

static ALB_NOINLINE int heat_up(lua_State *L) {
  alb_heat(L, 1);
  return 1;
}

static ALB_NOINLINE int read_other(lua_State *L, object *o, const slot *member,
                                   const char *address) {
  const char *at = address + member->offset;
  if (member->get == ACCESS_TEXT)
    alb_push_text(L, at, member->field->type->count);
  else if (member->get == ACCESS_STD_TEXT && !(o->flags & FLAG_MASKED))
    alb_push_std_text(L, member->field->type, at);
  else if (member->get == ACCESS_POINTER && !(o->flags & FLAG_MASKED))
    alb_push_pointer_field(L, 1, o, member->field, alb_load_pointer(at));
  else
    return index_slowly(L, o);
  o->heat = 0;
  return 1;
}

static ALB_INLINE int count_use(lua_State *L, object *o) {
  return ++o->heat < HEAT_NEEDED ? 1 : heat_up(L);
}

/* Whether a pointer may lie under the field, which the general way must then check. */
static bool may_be_masked(const object *o, const alb_field *field) {
  return (o->flags & FLAG_MASKED) || (field->roles & ALB_ROLE_MASKS_POINTER);
}

static ALB_NOINLINE int read_new_view(lua_State *L, object *o, const slot *member) {
  if (may_be_masked(o, member->field) || is_sequence_field(member->field))
    return index_slowly(L, o);
  alb_add_field_view(L, 1, o, member->field, (int)member->index);
  return 1;
}

/* A member that is a reference may have been invalidated by itself. */
static ALB_NOINLINE int read_view(lua_State *L, object *o, const slot *member) {
  int cached = lua_getiuservalue(L, 1, (int)member->index);
  if (cached == LUA_TNIL) return read_new_view(L, o, member);
  if (cached == LUA_TNONE ||
      ((o->flags & FLAG_HOSTED) && (((object *)lua_touserdata(L, -1))->flags & FLAG_DEAD)))
    return index_slowly(L, o);
  return count_use(L, o);
}

static ALB_NOINLINE int read_method(lua_State *L, object *o, const slot *member) {
  lua_rawgeti(L, lua_upvalueindex(1), member->index);
  return count_use(L, o);
}

static ALB_INLINE int read_member(lua_State *L, object *o, const void *key, const char *address) {
  const slot *member = alb_find_slot(o->class, key);
  if (alb_push_slot(L, member, address)) {
    o->heat = 0;
    return 1;
  }
  if (member->get == ACCESS_VIEW) return read_view(L, o, member);
  if (member->get == ACCESS_METHOD) return read_method(L, o, member);
  return read_other(L, o, member, address);
}

static ALB_NOINLINE int index_moving(lua_State *L, object *o, const void *key) {
  const char *address = alb_resolve_slowly(o);
  return address ? read_member(L, o, key, address) : index_slowly(L, o);
}

static int index_record(lua_State *L) {
  object *o = lua_touserdata(L, 1);
  const void *key = lua_topointer(L, 2);
  return ALB_LIKELY(o->address) ? read_member(L, o, key, o->address) : index_moving(L, o, key);
}

/* A view is cached only if this object is its parent, since only a parent is cooled when it
   ends. */
static ALB_NOINLINE int fill_cache(lua_State *L, object *o) {
  lua_pushvalue(L, 1);
  lua_copy(L, lua_upvalueindex(2), 1);
  index_slowly(L, o);
  const slot *member = alb_find_slot(o->class, lua_topointer(L, 2));
  const object *view = member->get == ACCESS_VIEW ? lua_touserdata(L, -1) : NULL;
  bool is_still_hot = lua_touserdata(L, lua_upvalueindex(2)) == o; /* A finalizer may have run. */
  if (is_still_hot && (member->get == ACCESS_METHOD || (view && parent_of(view) == o))) {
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
  if (o->address && alb_push_slot(L, alb_find_slot(o->class, key), o->address)) return 1;
  return fill_cache(L, o);
}

bool alb_newindex_live(lua_State *L) {
  if (!alb_open_live(L, 1)) return false;
  lua_pushvalue(L, 2);
  lua_pushvalue(L, 3);
  lua_settable(L, -3);
  alb_commit_live(L, lua_gettop(L));
  return true;
}

static ALB_NOINLINE int newindex_slowly(lua_State *L) {
  object *o = lua_touserdata(L, 1);
  if (alb_newindex_live(L)) return 0;
  alb_require(L, o);
  slot member;
  if (!alb_find_member(L, o->class, 2, &member)) {
    if (alb_is_cxx(o->class->type) && alb_newindex_class(L)) return 0;
    alb_raise_no_member(L, NULL, o->class, 2);
  }
  if (member.field) {
    alb_assign_field(L, 1, member.field, 3);
    alb_note_assigned(o->class, &member);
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

/* Copies a struct of the field's own type. */
static ALB_NOINLINE int assign_struct(lua_State *L, const slot *member, char *address) {
  object *source = alb_to_object(L, 3);
  const alb_type *type = member->field->type;
  const char *bytes = source && source->class->type == type ? alb_resolve(source) : NULL;
  if (!bytes) return newindex_slowly(L);
  memmove(address + member->offset, bytes, type->size);
  return 0;
}

enum { FLAGS_GUARDING = FLAG_READONLY | FLAG_CHECKED | FLAG_MASKED };

/* For an object that lies in a field with `range` or `finite`, or that refuses the write. */
static ALB_NOINLINE int newindex_guarded(lua_State *L, object *o, const slot *member,
                                         char *address) {
  slot narrowed = *member;
  bool is_stored = !(o->flags & (FLAG_READONLY | FLAG_MASKED)) && alb_narrow_slot(&narrowed, o) &&
                   alb_store_slot(L, 3, &narrowed, address);
  return is_stored ? 0 : newindex_slowly(L);
}

static ALB_INLINE int write_member(lua_State *L, object *o, const void *key, char *address) {
  const slot *member = alb_find_slot(o->class, key);
  if (!ALB_LIKELY(!(o->flags & FLAGS_GUARDING))) return newindex_guarded(L, o, member, address);
  if (member->set == ACCESS_COPY) return assign_struct(L, member, address);
  return ALB_LIKELY(alb_store_slot(L, 3, member, address)) ? 0 : newindex_slowly(L);
}

static ALB_NOINLINE int newindex_moving(lua_State *L, object *o, const void *key) {
  char *address = alb_resolve_slowly(o);
  return address ? write_member(L, o, key, address) : newindex_slowly(L);
}

static int newindex_record(lua_State *L) {
  object *o = lua_touserdata(L, 1);
  const void *key = lua_topointer(L, 2);
  return ALB_LIKELY(o->address) ? write_member(L, o, key, o->address) : newindex_moving(L, o, key);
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
