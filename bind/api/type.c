/* Types as scripts see them: constructors, enums, descriptions, and a place to add methods. */
#include "bind/api/api.h"
#include "bind/call/overloads.h"
#include "bind/convert/fill_numbers.h"

void alb_push_type(lua_State *L, context *ctx, const alb_type *type) {
  if (alb_table_find(L, ctx, TABLE_TYPES, type)) return;
  *(const alb_type **)lua_newuserdatauv(L, sizeof(alb_type *), 0) = type;
  alb_push_table(L, ctx, TABLE_TYPE_META);
  lua_setmetatable(L, -2);
  alb_table_set(L, ctx, TABLE_TYPES, type);
}

static const alb_type *self(lua_State *L) { return *(const alb_type **)lua_touserdata(L, 1); }

/* It returns if the class is an aggregate, or if it can be made by default. */
static void explain_no_constructor(lua_State *L, const context *ctx, const alb_type *type,
                                   bool has_arguments) {
  if (type->cxx->flags & ALB_CLASS_ABSTRACT)
    alb_raise(L, "cannot make a %s: it is abstract%s", type->name,
              ctx->policy ? "" : " (albedo.subclass derives from it)");
  const char *reason = ctx->policy ? NULL : alb_why_skipped(type->module, NULL, type->name);
  if (reason && (has_arguments || alb_why_unconstructible(type)))
    alb_raise(L, "cannot make a %s, since its constructor was skipped: %s", type->name, reason);
}

int alb_new_of_type(lua_State *L, context *ctx, const alb_type *type, int first) {
  char name[ALB_SPELLING_SIZE];
  int count = lua_gettop(L) - first + 1;
  overload_set *constructors = type->cxx && !(count == 1 && lua_istable(L, first))
                                   ? alb_constructors_of(L, alb_class_of(L, ctx, type))
                                   : NULL;
  if (constructors) {
    lua_rotate(L, 1, count);
    lua_settop(L, count);
    /* With no arguments, a default constructor that is not listed may still serve. */
    int results = count ? alb_call_overloads(L, constructors) : alb_try_overloads(L, constructors);
    if (results >= 0) return results;
  }
  if (type->cxx && !type->standard && !alb_has_constructors(L, ctx, type))
    explain_no_constructor(L, ctx, type, count && !lua_istable(L, first));
  if (type->kind == ALB_KIND_OPAQUE)
    alb_raise(L, "cannot make a %s: it is opaque, so only C functions can", type->name);
  if (type->is_handle && !alb_can_make_id(type))
    alb_raise(L, "cannot make a %s: nothing could check it, so only C functions can", type->name);
  if (type->is_handle) {
    alb_construct_id(L, ctx, first, count, &(error_path){.type = type});
    return 1;
  }
  if (!has_views(type))
    alb_raise(L, "cannot make a %s: it is no struct, union or array",
              alb_spell(type, false, false, name));
  if (count > 1 && (!alb_is_record(type) || type->standard))
    alb_raise(L, "%s: expected one table", alb_spell(type, false, false, name));
  alb_construct(L, ctx, first, count, &(error_path){.type = type});
  if (type->standard) alb_unwrap(L);
  return 1;
}

/* The hot path is for such as Vec3(1, 2, 3). */
static int call_type(lua_State *L) {
  context *ctx = alb_own_context(L);
  const alb_type *type = self(L);
  int count = lua_gettop(L) - 1;
  if (count < 2 || type->kind != ALB_KIND_STRUCT || type->traits || type->cxx || type->is_handle)
    return alb_new_of_type(L, ctx, type, 2);
  alb_require_plain(L, ctx, &(error_path){.type = type});
  return alb_push_from_numbers(L, alb_class_of(L, ctx, type), 2, count)
             ? 1
             : alb_new_of_type(L, ctx, type, 2);
}

static const char *const properties[] = {"name", "kind", "size",       "align", "id",
                                         "doc",  "base", "attributes", NULL};

static void push_base(lua_State *L, context *ctx, const alb_type *base) {
  if (base && alb_shows(ctx, ALB_SYMBOL_TYPE, base))
    alb_push_type(L, ctx, base);
  else
    lua_pushnil(L);
}

static bool push_property(lua_State *L, context *ctx, const alb_type *type, const char *key) {
  static const char *const kinds[] = {"void",  "bool",    "char",    "int",   "uint",
                                      "float", "enum",    "struct",  "union", "opaque",
                                      "array", "pointer", "function"};
  char name[ALB_SPELLING_SIZE];
  size_t which = 0;
  while (properties[which] && strcmp(properties[which], key) != 0) which++;
  switch (which) {
  case 0: lua_pushstring(L, *type->name ? type->name : alb_spell(type, false, false, name)); break;
  case 1: lua_pushstring(L, kinds[type->kind]); break;
  case 2: lua_pushinteger(L, (lua_Integer)type->size); break;
  case 3: lua_pushinteger(L, (lua_Integer)type->align); break;
  case 4: lua_pushinteger(L, (lua_Integer)alb_type_id(type)); break;
  case 5: lua_pushstring(L, type->doc); break;
  case 6: push_base(L, ctx, alb_base_at((alb_value){type, NULL}, 0).type); break;
  case 7: alb_push_attributes(L, alb_type_attributes(type)); break;
  default: return false;
  }
  return true;
}

static bool push_enumerator(lua_State *L, const alb_type *type) {
  if (lua_type(L, 2) == LUA_TNUMBER) {
    int is_integer = 0;
    const alb_field *named = alb_enumerator(type, lua_tointegerx(L, 2, &is_integer));
    lua_pushstring(L, named && is_integer ? named->name : NULL);
    return true;
  }
  const alb_field *enumerator = alb_find_field(type, lua_tostring(L, 2));
  if (enumerator) lua_pushinteger(L, enumerator->value);
  return enumerator;
}

static int index_type(lua_State *L) {
  context *ctx = alb_own_context(L);
  const alb_type *type = self(L);
  if (type->kind == ALB_KIND_ENUM && push_enumerator(L, type)) return 1;
  if (alb_is_cxx(type) && alb_is_object(type) && alb_push_static(L, ctx, type)) return 1;
  if (lua_type(L, 2) == LUA_TSTRING && push_property(L, ctx, type, lua_tostring(L, 2))) return 1;
  if (!alb_is_object(type)) {
    char name[ALB_SPELLING_SIZE], hint[HINT_SIZE];
    suggestion search = {.wanted = luaL_tolstring(L, 2, NULL)};
    if (type->kind == ALB_KIND_ENUM) alb_consider_fields(&search, type);
    alb_raise(L, "%s has no constant '%.200s'%s", alb_spell(type, false, false, name),
              search.wanted, alb_hint(&search, hint));
  }
  klass *class = alb_class_of(L, ctx, type);
  slot member = alb_require_member(L, NULL, class, 2);
  if (member.get != ACCESS_METHOD)
    alb_raise(L, "%s.%s belongs to objects, not to the type: make one with %s()", type->name,
              lua_tostring(L, 2), type->name);
  alb_push_member_function(L, class, member.index);
  return 1;
}

static int add_method(lua_State *L) {
  context *ctx = alb_own_context(L);
  const alb_type *type = self(L);
  char name[ALB_SPELLING_SIZE];
  if (!alb_is_object(type)) alb_raise(L, "%s is read-only", alb_spell(type, false, false, name));
  if (alb_is_cxx(type) && alb_assign_static(L, ctx, type)) return 0;
  lua_settop(L, 3);
  if (lua_type(L, 2) != LUA_TSTRING || !(lua_isfunction(L, 3) || lua_isnil(L, 3)))
    alb_raise(L, "%s: only a function can be added to a type, under a name", type->name);
  if (strncmp(lua_tostring(L, 2), "__", 2) == 0)
    alb_raise(L,
              "%s.%s: metamethods cannot be added from Lua; mark a C function with operator(...)",
              type->name, lua_tostring(L, 2));
  if (alb_find_field(type, lua_tostring(L, 2)))
    alb_raise(L, "%s.%s is a field, so it cannot be a method", type->name, lua_tostring(L, 2));
  lua_rawgeti(L, LUA_REGISTRYINDEX, alb_class_of(L, ctx, type)->added);
  lua_insert(L, 2);
  lua_rawset(L, 2);
  alb_forget_members(ctx);
  return 0;
}

/* Its upvalues are the context, the enum and how many constants it has given. */
static int next_enumerator(lua_State *L) {
  alb_own_context(L);
  lua_Integer index = lua_tointeger(L, lua_upvalueindex(3));
  const alb_field *enumerator = alb_field_at(lua_touserdata(L, lua_upvalueindex(2)), (size_t)index);
  if (!enumerator) return 0;
  lua_pushinteger(L, index + 1);
  lua_replace(L, lua_upvalueindex(3));
  lua_pushstring(L, enumerator->name);
  lua_pushinteger(L, enumerator->value);
  return 2;
}

static int pairs_type(lua_State *L) {
  lua_pushlightuserdata(L, alb_own_context(L));
  if (self(L)->kind != ALB_KIND_ENUM)
    alb_raise(L, "only an enum can be iterated: albedo.fields lists a type's fields");
  lua_pushlightuserdata(L, (void *)self(L));
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, next_enumerator, 3);
  return 1;
}

static int type_tostring(lua_State *L) {
  return push_property(L, alb_own_context(L), self(L), "name");
}

/* `const char *` may be described twice, and is one type all the same. */
static int same_type(lua_State *L) {
  const context *ctx = alb_own_context(L);
  const alb_type *a = alb_to_type(L, ctx, 1), *b = alb_to_type(L, ctx, 2);
  lua_pushboolean(L, a && b && alb_same_type(a, b));
  return 1;
}

void alb_open_types(lua_State *L, context *ctx) {
  static const luaL_Reg functions[] = {{"__call", call_type},
                                       {"__index", index_type},
                                       {"__newindex", add_method},
                                       {"__pairs", pairs_type},
                                       {"__tostring", type_tostring},
                                       {"__eq", same_type},
                                       {NULL, NULL}};
  alb_push_table(L, ctx, TABLE_TYPE_META);
  alb_set_functions(L, ctx, functions);
  set_string(L, "__metatable", "type");
  lua_pop(L, 1);
}
