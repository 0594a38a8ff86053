/* What a C++ class has besides its objects' members: static functions and variables, nested types
   and enumerators. Each is a symbol of some module under a qualified name. */
#include "bind/api/api.h"
#include "reflect/registry/deferred.h"

typedef struct static_member {
  const alb_module *module;
  alb_symbol symbol;
} static_member;

/* A name that has only methods is found as an object's member is. */
static bool has_only_methods(const alb_module *module, alb_symbol symbol) {
  alb_outline outline;
  size_t index = symbol.index;
  if (symbol.kind != ALB_SYMBOL_FUNCTION) return false;
  do
    if (alb_outline_at(module, index, &outline) && !(outline.flags & ALB_FUNCTION_METHOD))
      return false;
  while ((index = alb_next_overload(module, index)));
  return true;
}

static bool has_type(const alb_module *module, const alb_type *type) {
  alb_symbol own = alb_symbols_named(&module->type_names, type->name, strlen(type->name));
  return own.kind == ALB_SYMBOL_TYPE && alb_peek_type(module, own.index) == type;
}

/* Gives false if the class does not declare the name. It hides the bases' if it does. */
static bool find_static(const alb_registry *registry, const alb_type *type, const char *name,
                        static_member *out) {
  for (size_t m = 0; (out->module = alb_module_at(registry, m)); m++) {
    if (!out->module->is_cxx || !has_type(out->module, type)) continue;
    out->symbol = alb_find_in_scope(&out->module->value_names, type->name, name);
    alb_symbol nested = alb_find_in_scope(&out->module->type_names, type->name, name);
    if (!out->symbol.kind || (nested.kind && alb_is_constructor(out->module, out->symbol)))
      out->symbol = nested;
    if (out->symbol.kind) return true;
  }
  for (size_t i = 0; i < alb_base_count(type); i++)
    if (find_static(registry, alb_base_type(type, i), name, out)) return true;
  return false;
}

static bool find_key(lua_State *L, context *ctx, const alb_type *type, static_member *out) {
  const char *name = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "<";
  if (*name == '<' || !find_static(ctx->registry, type, name, out) ||
      has_only_methods(out->module, out->symbol))
    return false;
  alb_require_symbol_shown(L, ctx, out->module, out->symbol);
  return true;
}

bool alb_push_static(lua_State *L, context *ctx, const alb_type *type) {
  if (!alb_table_find(L, ctx, TABLE_STATICS, type)) {
    lua_newtable(L);
    alb_table_set(L, ctx, TABLE_STATICS, type);
  }
  lua_pushvalue(L, 2);
  if (lua_rawget(L, -2) != LUA_TNIL) return true;
  lua_pop(L, 1);
  static_member found;
  if (!find_key(L, ctx, type, &found)) return false;
  if (alb_push_symbol(L, ctx, found.module, found.symbol)) {
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_rawset(L, -4);
  }
  return true;
}

bool alb_assign_static(lua_State *L, context *ctx, const alb_type *type) {
  static_member found;
  if (!find_key(L, ctx, type, &found)) return false;
  alb_assign_symbol(L, ctx, found.module, found.symbol, type->name);
  return true;
}
