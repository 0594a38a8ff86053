/* albedo.subclass: a table of Lua methods that override a C++ class's virtual ones. */
#include "bind/api/api.h"
#include "bind/call/cxx.h"

static const char base_key;

/* ---- The objects' metamethods. Each has the class's own as its upvalue. ---- */

static int call_inherited(lua_State *L, int count, int results) {
  lua_settop(L, count);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_call(L, count, results);
  return results;
}

/* A name that C++ does not have is the script's own. */
static bool is_own_name(lua_State *L) {
  const object *o = lua_touserdata(L, 1);
  return lua_type(L, 2) == LUA_TSTRING && !alb_find_member(L, o->class, 2, &(slot){0}) &&
         !alb_push_virtual_base(L, 1, lua_tostring(L, 2));
}

static int index_derived(lua_State *L) {
  if (!alb_push_script_tables(L, 1)) return call_inherited(L, 2, 1);
  for (int table = 3; table <= 4; table++) {
    lua_pushvalue(L, 2);
    if (lua_gettable(L, table) != LUA_TNIL) return 1;
  }
  return is_own_name(L) ? 0 : call_inherited(L, 2, 1);
}

static int newindex_derived(lua_State *L) {
  klass *class = ((object *)lua_touserdata(L, 1))->class;
  slot member;
  if (!alb_push_script_tables(L, 1)) return call_inherited(L, 3, 0);
  bool is_method = alb_find_member(L, class, 2, &member) && member.get == ACCESS_METHOD;
  if (is_method ? !lua_isfunction(L, 3) && !lua_isnil(L, 3) : !is_own_name(L))
    return call_inherited(L, 3, 0);
  lua_pushvalue(L, 2);
  lua_pushvalue(L, 3);
  lua_rawset(L, 4);
  if (lua_isfunction(L, 3)) alb_note_override(L, 1, lua_tostring(L, 2));
  return 0;
}

/* The object gets its class's metatable again, which the closing of the state empties. That one has
   no __gc, or Lua would finalize the object a second time. */
static int collect_derived(lua_State *L) {
  alb_collect_object(L);
  alb_set_class_metatable(L, 1, false);
  return 0;
}

static void wrap_metamethod(lua_State *L, const char *event, lua_CFunction wrapper) {
  lua_getfield(L, -1, event);
  lua_pushcclosure(L, wrapper, 1);
  lua_setfield(L, -2, event);
}

/* All subclasses of one class share a metatable, which is a copy of the class's. */
static void set_derived_metatable(lua_State *L, context *ctx) {
  const klass *class = ((object *)lua_touserdata(L, -1))->class;
  if (!alb_table_find(L, ctx, TABLE_FUNCTIONS, class)) {
    lua_newtable(L);
    lua_getmetatable(L, -2);
    for (lua_pushnil(L); lua_next(L, -2); lua_rawset(L, -5)) {
      lua_pushvalue(L, -2);
      lua_insert(L, -2);
    }
    lua_pop(L, 1);
    wrap_metamethod(L, "__index", index_derived);
    wrap_metamethod(L, "__newindex", newindex_derived);
    set_function(L, "__gc", collect_derived);
    alb_table_set(L, ctx, TABLE_FUNCTIONS, class);
  }
  lua_setmetatable(L, -2);
}

/* ---- The classes ---- */

static const alb_function *require_constructor(lua_State *L, const alb_type *type) {
  alb_error error = {0};
  char name[ALB_SPELLING_SIZE];
  const alb_function *constructor = alb_find_constructor(type, "<subclass>", &error);
  if (error.status) alb_raise_error(L, &error);
  if (constructor && alb_subclass_of(constructor)) return constructor;
  const char *reason =
      alb_is_cxx(type) ? alb_why_skipped(type->module, type, "<subclass>") : "it is no C++ class";
  alb_raise(L, "albedo.subclass: cannot derive from %s: %s", alb_spell(type, false, false, name),
            reason ? reason
                   : "it is final, has no virtual method, or needs a symbol that is missing");
}

/* Its upvalues are the context and the base. */
static int call_class(lua_State *L) {
  context *ctx = alb_own_context(L);
  luaL_checktype(L, 1, LUA_TTABLE);
  alb_construct_derived(L, ctx, require_constructor(L, lua_touserdata(L, lua_upvalueindex(2))));
  set_derived_metatable(L, ctx);
  return 1;
}

/* Any other name is a helper of the script's, unless it seems to be meant for C++. */
static void check_name(lua_State *L, context *ctx, const alb_function *constructor, int key) {
  const alb_type *type = constructor->signature->target->target;
  const alb_subclass_desc *desc = alb_subclass_of(constructor);
  suggestion search = {.wanted = lua_tostring(L, key)};
  char hint[HINT_SIZE], name[ALB_SPELLING_SIZE];
  for (size_t i = 0; i < desc->slot_count; i++) {
    size_t index = desc->slots[i] & ~(uint32_t)ALB_SLOT_PURE;
    const char *own = alb_last_part(constructor->module->descriptor->functions[index].name);
    if (strcmp(own, search.wanted) != 0) {
      alb_consider(&search, own);
      continue;
    }
    if (lua_isfunction(L, key + 1)) return;
    alb_raise(L, "albedo.subclass: expected a function for %s, got %s", own,
              alb_value_name(L, key + 1, name));
  }
  slot member;
  if (alb_find_member(L, alb_class_of(L, ctx, type), key, &member))
    alb_raise(L, "albedo.subclass: %s.%s is %s", type->name, search.wanted,
              member.get == ACCESS_METHOD
                  ? "not virtual, or cannot be overridden, so C++ would not call it"
                  : "a field: set it on an object");
  const char *reason = alb_why_member_skipped(type, search.wanted);
  if (reason)
    alb_raise(L, "albedo.subclass: %s.%s was skipped: %s", type->name, search.wanted, reason);
  if (search.best && search.distance <= 1 && lua_isfunction(L, key + 1))
    alb_raise(L, "albedo.subclass: %s has no virtual method '%.200s'%s", type->name, search.wanted,
              alb_hint(&search, hint));
}

/* The C++ class behind the first argument, if that is itself a subclass. */
static const alb_type *base_of_subclass(lua_State *L) {
  if (!lua_istable(L, 1) || !lua_getmetatable(L, 1)) return NULL;
  lua_rawgetp(L, -1, &base_key);
  const alb_type *type = lua_touserdata(L, -1);
  lua_pop(L, 2);
  return type;
}

int alb_subclass(lua_State *L) {
  context *ctx = alb_own_context(L);
  if (ctx->policy) alb_raise(L, "albedo.subclass: mods cannot derive from the game's classes");
  const alb_type *inherited = base_of_subclass(L);
  const alb_type *type = inherited ? inherited : alb_check_type(L, "albedo.subclass");
  const alb_function *constructor = require_constructor(L, type);
  if (!lua_isnoneornil(L, 2) && !lua_istable(L, 2))
    alb_raise_expected(L, &(error_path){.function = "albedo.subclass", .index = 2},
                       "a table of methods", 2);
  lua_settop(L, 2);
  lua_newtable(L);
  for (lua_pushnil(L); lua_istable(L, 2) && lua_next(L, 2); lua_rawset(L, 3)) {
    if (lua_type(L, 4) == LUA_TSTRING) check_name(L, ctx, constructor, 4);
    lua_pushvalue(L, 4);
    lua_insert(L, 5);
  }
  lua_settop(L, 3);
  lua_createtable(L, 0, 3);
  lua_pushlightuserdata(L, (void *)type);
  lua_rawsetp(L, -2, &base_key);
  lua_pushlightuserdata(L, ctx);
  lua_pushlightuserdata(L, (void *)type);
  lua_pushcclosure(L, call_class, 2);
  lua_setfield(L, -2, "__call");
  if (inherited) {
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "__index");
  }
  lua_setmetatable(L, 3);
  return 1;
}
