/* A module's table. It is empty: each name is bound when a script first asks for it, so a large
   library costs a new state almost nothing, and globals are read and written where they lie. */
#include "bind/api/api.h"
#include "bind/call/overloads.h"
#include "reflect/registry/deferred.h"

static void push_scope(lua_State *L, context *ctx, const char *module, const char *prefix);

/* The functions here have the context, the module's name and a prefix as upvalues. The prefix is ""
   for the module itself, and such as "phys::" for the table of a C++ namespace. */
static const char *own_prefix(lua_State *L) { return lua_tostring(L, lua_upvalueindex(3)); }

static const alb_module *own_module(lua_State *L) {
  const char *name = lua_tostring(L, lua_upvalueindex(2));
  const alb_module *module = alb_find_module(alb_own_context(L)->registry, name);
  if (!module) alb_raise(L, "module '%s' has been unloaded", name);
  return module;
}

bool alb_is_constructor(const alb_module *module, alb_symbol symbol) {
  alb_outline outline;
  return module->is_cxx && symbol.kind == ALB_SYMBOL_FUNCTION &&
         alb_outline_at(module, symbol.index, &outline) &&
         (outline.flags & ALB_FUNCTION_CONSTRUCTOR);
}

static bool is_shown(lua_State *L, const context *ctx, const alb_module *module,
                     alb_symbol symbol) {
  if (!ctx->policy) return true;
  const void *item = alb_loaded(L, alb_symbol_item(module, symbol, NULL));
  return symbol.kind == ALB_SYMBOL_FUNCTION ? alb_shows_overload(L, ctx, item)
                                            : alb_shows(ctx, symbol.kind, item);
}

void alb_require_symbol_shown(lua_State *L, const context *ctx, const alb_module *module,
                              alb_symbol symbol) {
  if (!is_shown(L, ctx, module, symbol))
    ctx->policy->refuse(L, ctx, symbol.kind, alb_symbol_item(module, symbol, NULL));
}

/* Pushes the key as a string, with the table's prefix before it. */
static const char *push_full_name(lua_State *L, int key, size_t *length) {
  lua_pushvalue(L, lua_upvalueindex(3));
  luaL_tolstring(L, key, NULL);
  lua_concat(L, 2);
  return lua_tolstring(L, -1, length);
}

/* A function or a variable hides a type of its name, which albedo.type still finds. */
static alb_symbol find_symbol(lua_State *L, const alb_module *module, int key) {
  size_t length = 0;
  if (lua_type(L, key) != LUA_TSTRING) return (alb_symbol){0};
  const char *name =
      *own_prefix(L) ? push_full_name(L, key, &length) : lua_tolstring(L, key, &length);
  alb_symbol symbol = alb_symbols_named(&module->value_names, name, length);
  if (!symbol.kind || alb_is_constructor(module, symbol))
    symbol = alb_symbols_named(&module->type_names, name, length);
  if (symbol.kind) alb_require_symbol_shown(L, alb_own_context(L), module, symbol);
  return symbol;
}

static bool has_prefix(lua_State *L, const alb_symbols *symbols, const char *prefix) {
  size_t length = strlen(prefix);
  for (size_t i = 0; i < symbols->capacity; i++) {
    alb_symbol symbol = symbols->slots[i];
    if (symbol.kind && strncmp(alb_symbol_name(symbols->module, symbol), prefix, length) == 0 &&
        is_shown(L, alb_own_context(L), symbols->module, symbol))
      return true;
  }
  return false;
}

/* A namespace is there if any name starts with it. */
static bool push_namespace(lua_State *L, const alb_module *module, int key) {
  if (!module->is_cxx || lua_type(L, key) != LUA_TSTRING) return false;
  const char *prefix = lua_pushfstring(L, "%s%s::", own_prefix(L), lua_tostring(L, key));
  if (!has_prefix(L, &module->type_names, prefix) && !has_prefix(L, &module->value_names, prefix))
    return false;
  push_scope(L, alb_own_context(L), module->name, prefix);
  return true;
}

_Noreturn static void no_symbol(lua_State *L, const alb_module *module, int key) {
  char hint[HINT_SIZE];
  suggestion search = {.wanted = push_full_name(L, key, NULL), .viewer = alb_own_context(L)};
  const char *reason = search.viewer->policy ? NULL : alb_why_skipped(module, NULL, search.wanted);
  if (reason)
    alb_raise(L, "module '%s' has no '%s', which was skipped: %s", module->name, search.wanted,
              reason);
  alb_consider_symbols(&search, &module->value_names);
  alb_consider_symbols(&search, &module->type_names);
  alb_raise(L, "module '%s' has no '%.200s'%s", module->name, search.wanted,
            alb_hint(&search, hint));
}

/* Pushes an array of one that holds the variable. */
static object *push_holder(lua_State *L, context *ctx, const alb_variable *variable) {
  const alb_field *field = &variable->field;
  if (!variable->address) alb_raise(L, "%s is declared, but missing from its library", field->name);
  bool is_const =
      field->is_const || (field->type->kind == ALB_KIND_ARRAY && field->type->target_const);
  bool is_fixed_pointer =
      field->type->kind == ALB_KIND_POINTER; /* but its target may be writable */
  unsigned flags = const_flags(is_const && !is_fixed_pointer) | FLAG_SINGLE;
  if (is_const || field->checks.readonly || alb_has(field, ALB_WORD_TERMINATED))
    flags |= FLAG_READONLY;
  if (field->checks.ranged || field->checks.finite) flags |= FLAG_CHECKED;
  object *holder =
      alb_push_reference(L, ctx, (shape){field->type, 1, true}, variable->address, flags);
  holder->flags |= (uint16_t)flags;
  extension(holder)->via = field;
  return holder;
}

static void push_variable(lua_State *L, context *ctx, const alb_variable *variable) {
  const alb_type *type = variable->field.type;
  const char *address = variable->address;
  bool is_text = type->kind == ALB_KIND_ARRAY && type->target->kind == ALB_KIND_CHAR;
  if (variable->items) {
    alb_push_initializer(L, variable->items);
  } else if (address && alb_has(&variable->field, ALB_WORD_TERMINATED)) {
    const char *list = alb_load_pointer(address);
    alb_push_counted(L, ctx, type, list, alb_terminated_count(list));
  } else if (address && is_number(type)) {
    alb_push_scalar(L, type, address);
  } else if (is_text && address && variable->is_constant) {
    lua_pushlstring(L, address, type->size - !address[type->size - 1]);
  } else if (is_text && address && !type->count) {
    lua_pushstring(L, address);
  } else {
    push_holder(L, ctx, variable);
    alb_push_element(L, lua_gettop(L), 0);
    lua_remove(L, -2);
  }
}

/* False if the value may change, and so must not be cached. */
static bool push_item(lua_State *L, context *ctx, alb_symbol_kind kind, const void *item) {
  switch (kind) {
  case ALB_SYMBOL_FUNCTION: alb_push_overloads(L, ctx, item); return true;
  case ALB_SYMBOL_ENUMERATOR: lua_pushinteger(L, alb_field_value(item)); return true;
  case ALB_SYMBOL_VARIABLE: {
    const alb_variable *variable = item;
    push_variable(L, ctx, variable);
    return variable->is_constant && !variable->field.type->is_handle;
  }
  default: alb_push_type(L, ctx, item); return true;
  }
}

/* One enumerator is not worth loading an enum of hundreds. */
bool alb_push_symbol(lua_State *L, context *ctx, const alb_module *module, alb_symbol symbol) {
  if (symbol.kind != ALB_SYMBOL_ENUMERATOR)
    return push_item(L, ctx, symbol.kind, alb_loaded(L, alb_symbol_item(module, symbol, NULL)));
  lua_pushinteger(L, alb_symbol_value(module, symbol));
  return true;
}

/* The first argument is the cache. */
static int index_module(lua_State *L) {
  const alb_module *module = own_module(L);
  alb_symbol symbol = find_symbol(L, module, 2);
  if (!symbol.kind && !push_namespace(L, module, 2)) no_symbol(L, module, 2);
  if (!symbol.kind || alb_push_symbol(L, alb_own_context(L), module, symbol)) {
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_rawset(L, 1);
  }
  return 1;
}

void alb_assign_symbol(lua_State *L, context *ctx, const alb_module *module, alb_symbol symbol,
                       const char *scope) {
  const alb_variable *variable = symbol.kind == ALB_SYMBOL_VARIABLE
                                     ? alb_loaded(L, alb_symbol_item(module, symbol, NULL))
                                     : NULL;
  const object *holder = variable && !variable->items ? push_holder(L, ctx, variable) : NULL;
  if (!holder || (holder->flags & FLAG_READONLY))
    alb_raise(L, "%s.%s is read-only", scope, lua_tostring(L, 2));
  error_path where = alb_element_path(holder, 0);
  alb_require_writable(L, holder, &where);
  alb_store(L, (target){.at = {lua_gettop(L), 0}}, 3, &where);
}

/* A script may add functions of its own. Anything else under a new name is a misspelt global. */
static int newindex_module(lua_State *L) {
  const alb_module *module = own_module(L);
  alb_symbol symbol = find_symbol(L, module, 2);
  if (symbol.kind) {
    alb_assign_symbol(L, alb_own_context(L), module, symbol, module->name);
    return 0;
  }
  if (push_namespace(L, module, 2))
    alb_raise(L, "%s.%s is read-only", module->name, lua_tostring(L, 2));
  if (!lua_isfunction(L, 3)) no_symbol(L, module, 2);
  lua_settop(L, 3);
  lua_rawset(L, 1);
  return 0;
}

/* A name in an inner scope adds that scope's table, unless a type has taken its place. */
static void add_scope(lua_State *L, const alb_module *module, const char *name) {
  lua_pushlstring(L, name, alb_first_part_length(name));
  int key = lua_gettop(L);
  if (lua_getfield(L, key - 1, lua_tostring(L, key)) == LUA_TNIL) {
    const char *full = push_full_name(L, key, NULL);
    if (!alb_symbols_named(&module->type_names, full, strlen(full)).kind &&
        push_namespace(L, module, key))
      lua_setfield(L, key - 1, lua_tostring(L, key));
  }
  lua_settop(L, key - 1);
}

static void add_symbols(lua_State *L, context *ctx, const alb_symbols *symbols) {
  const alb_module *module = symbols->module;
  const char *prefix = own_prefix(L);
  size_t skip = strlen(prefix);
  for (size_t i = 0; i < symbols->capacity; i++) {
    alb_symbol symbol = symbols->slots[i];
    const char *name = symbol.kind ? alb_symbol_name(module, symbol) : NULL;
    if (!name || (skip && strncmp(name, prefix, skip) != 0) || alb_is_constructor(module, symbol))
      continue;
    if (module->is_cxx && alb_last_part(name) != name + skip) {
      add_scope(L, module, name + skip);
      continue;
    }
    const void *item = alb_loaded(L, alb_symbol_item(module, symbol, NULL));
    const alb_variable *variable = symbol.kind == ALB_SYMBOL_VARIABLE ? item : NULL;
    if (variable && !variable->address && !variable->items) continue;
    if (!is_shown(L, ctx, module, symbol)) continue;
    name = alb_symbol_name(module, symbol); /* the registry's copy, which no finalizer can unload */
    push_item(L, ctx, symbol.kind, item);
    lua_setfield(L, -2, name + skip);
  }
}

static int next_entry(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 2);
  return lua_next(L, 1) ? 2 : 0;
}

static int pairs_module(lua_State *L) {
  const alb_module *module = own_module(L);
  lua_pushcfunction(L, next_entry);
  lua_newtable(L);
  add_symbols(L, alb_own_context(L), &module->type_names);
  add_symbols(L, alb_own_context(L), &module->value_names);
  for (lua_pushnil(L); lua_next(L, 1); lua_rawset(L, -4)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
  return 2;
}

/* Gives the table on top a metatable, and leaves that above it. */
static void push_metatable(lua_State *L, context *ctx, const char *name, const char *prefix,
                           const luaL_Reg *functions) {
  lua_createtable(L, 0, 4);
  /* First, so that it has the first place in its hash chain. */
  lua_pushboolean(L, false);
  lua_setfield(L, -2, "__index");
  lua_pushlightuserdata(L, ctx);
  lua_pushstring(L, name);
  lua_pushstring(L, prefix);
  luaL_setfuncs(L, functions, 3);
  set_string(L, "__metatable", "module");
  lua_pushvalue(L, -1);
  lua_setmetatable(L, -3);
}

static void push_new_scope(lua_State *L, context *ctx, const char *name, const char *prefix) {
  static const luaL_Reg of_module[] = {
      {"__newindex", newindex_module}, {"__pairs", pairs_module}, {NULL, NULL}};
  static const luaL_Reg of_cache[] = {{"__index", index_module}, {NULL, NULL}};
  lua_newtable(L);
  push_metatable(L, ctx, name, prefix, of_module);
  lua_newtable(L);
  push_metatable(L, ctx, name, prefix, of_cache);
  lua_pop(L, 1);
  alb_push_table(L, ctx, TABLE_CACHES);
  lua_pushvalue(L, -2);
  append_to_list(L);
  lua_pop(L, 1);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

/* The table goes by the name, so it serves a module that is unloaded and registered anew. */
static void push_scope(lua_State *L, context *ctx, const char *module, const char *prefix) {
  alb_need_stack(L, LUA_MINSTACK);
  const char *key = lua_pushfstring(L, *prefix ? "%s.%s" : "%s", module, prefix);
  alb_push_table(L, ctx, TABLE_MODULES);
  if (lua_getfield(L, -1, key) == LUA_TNIL) {
    lua_pop(L, 1);
    push_new_scope(L, ctx, module, prefix);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, key);
  }
  lua_replace(L, -3);
  lua_pop(L, 1);
}

bool alb_push_module(lua_State *L, context *ctx, const char *name) {
  if (!alb_find_module(ctx->registry, name)) return false;
  push_scope(L, ctx, name, "");
  return true;
}
