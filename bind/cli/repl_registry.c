/* Lists what the registry knows, for completion and help. Nothing here reads an object or a global,
   or calls a bound function. scripts/albedo/repl/members.lua describes the tables. */
#include "bind/api/api.h"
#include "bind/call/overloads.h"
#include "host.h"
#include "reflect/registry/deferred.h"

static void set_boolean(lua_State *L, const char *key, bool value) {
  lua_pushboolean(L, value);
  lua_setfield(L, -2, key);
}

static void set_type(lua_State *L, context *ctx, const alb_type *type) {
  alb_push_type(L, ctx, type);
  lua_setfield(L, -2, "type");
}

static void push_entry(lua_State *L, const char *kind, const char *name, const char *doc) {
  lua_newtable(L);
  set_string(L, "kind", kind);
  set_string(L, "name", name);
  set_string(L, "doc", doc);
}

static void push_function(lua_State *L, context *ctx, const char *kind, const char *name,
                          const alb_function *function) {
  push_entry(L, kind, name, function->doc);
  alb_push_overloads(L, ctx, function);
  lua_setfield(L, -2, "value");
}

static void push_symbol(lua_State *L, context *ctx, const alb_module *module, alb_symbol symbol) {
  const void *item = alb_loaded(L, alb_symbol_item(module, symbol, NULL));
  const char *name = alb_last_part(alb_symbol_name(module, symbol));
  if (symbol.kind == ALB_SYMBOL_FUNCTION) {
    push_function(L, ctx, "function", name, item);
  } else if (symbol.kind == ALB_SYMBOL_ENUMERATOR) {
    push_entry(L, "constant", name, alb_field_doc(item));
    set_type(L, ctx, ((const alb_field *)item)->owner);
  } else if (symbol.kind == ALB_SYMBOL_VARIABLE) {
    const alb_variable *variable = item;
    push_entry(L, variable->is_constant || variable->items ? "constant" : "global", name,
               alb_variable_doc(variable));
    set_type(L, ctx, alb_variable_type(variable));
  } else {
    push_entry(L, "type", name, alb_type_doc(item));
    set_type(L, ctx, item);
  }
}

/* Indexing the table of a module or a namespace gives a namespace within it, and runs no C++. */
static void append_namespace(lua_State *L, const alb_module *module, const char *name,
                             size_t skip) {
  size_t length = alb_first_part_length(name + skip);
  if (!lua_istable(L, 1) || alb_symbols_named(&module->type_names, name, skip + length).kind)
    return;
  const char *own = lua_pushlstring(L, name + skip, length);
  push_entry(L, "field", own, "");
  lua_getfield(L, 1, own);
  lua_setfield(L, -2, "value");
  lua_remove(L, -2);
  append_to_list(L);
}

static void append_symbols(lua_State *L, context *ctx, const alb_symbols *symbols,
                           const char *prefix) {
  const alb_module *module = symbols->module;
  size_t skip = strlen(prefix);
  for (size_t i = 0; i < symbols->capacity; i++) {
    alb_symbol symbol = symbols->slots[i];
    const char *name = symbol.kind ? alb_symbol_name(module, symbol) : NULL;
    if (!name || strncmp(name, prefix, skip) != 0 || alb_is_constructor(module, symbol)) continue;
    if (alb_last_part(name) != name + skip) {
      append_namespace(L, module, name, skip);
      continue;
    }
    push_symbol(L, ctx, module, symbol);
    append_to_list(L);
  }
}

static int push_symbols(lua_State *L, context *ctx, const alb_module *module, const char *prefix) {
  if (!module) return 0;
  lua_newtable(L);
  append_symbols(L, ctx, &module->value_names, prefix);
  append_symbols(L, ctx, &module->type_names, prefix);
  lua_pushstring(L, module->name);
  return 2;
}

/* symbols(x): the entries of a module, a namespace or a C++ class, values before types, and the
   module's name; or nothing. A namespace's key is such as "engine.phys::". */
static int symbols(lua_State *L) {
  context *ctx = alb_own_context(L);
  luaL_checkany(L, 1);
  const alb_type *type = alb_to_type(L, ctx, 1);
  if (alb_is_cxx(type))
    return push_symbols(L, ctx, type->module, lua_pushfstring(L, "%s::", type->name));
  alb_push_table(L, ctx, TABLE_MODULES);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    if (!lua_rawequal(L, 1, -1)) continue;
    const char *key = lua_tostring(L, -2);
    size_t length = strcspn(key, ".");
    const alb_module *module = alb_find_module(ctx->registry, lua_pushlstring(L, key, length));
    return push_symbols(L, ctx, module, key + length + (key[length] != '\0'));
  }
  return 0;
}

static void append_roles(lua_State *L, context *ctx, const alb_function *function) {
  const alb_type *signature = alb_function_signature(function);
  const alb_attribute_desc *get = alb_attribute(&signature->result->attributes, ALB_WORD_GET, 0);
  const alb_attribute_desc *set = alb_attribute(&signature->result->attributes, ALB_WORD_SET, 0);
  if (get || set) {
    push_entry(L, "property", (get ? get : set)->text, function->doc);
    set_type(L, ctx, get ? signature->target : signature->fields[signature->count - 1].type);
    set_boolean(L, "readonly", !set);
    append_to_list(L);
  }
  if (!alb_method_name(function)) return;
  push_function(L, ctx, "method", alb_method_name(function), function);
  append_to_list(L);
}

static void append_functions(lua_State *L, context *ctx, const alb_type *type) {
  const alb_module *module;
  alb_outline outline;
  for (size_t m = 0; (module = alb_module_at(ctx->registry, m)); m++)
    for (size_t f = 0; alb_outline_at(module, f, &outline); f++)
      if (outline.receiver == alb_completed(type))
        append_roles(L, ctx, alb_loaded(L, alb_function_at(module, f)));
  for (size_t i = 0; type->cxx && i < alb_base_count(type); i++)
    append_functions(L, ctx, alb_base_type(type, i));
}

/* functions(type): the entries of its own properties and methods, with a C++ class's inherited
   ones, and the table of those that scripts have added. */
static int functions(lua_State *L) {
  context *ctx = alb_own_context(L);
  const alb_type *type = alb_to_type(L, ctx, 1);
  luaL_argexpected(L, type && alb_is_object(type), 1, "a struct type");
  lua_newtable(L);
  append_functions(L, ctx, type);
  lua_rawgeti(L, LUA_REGISTRYINDEX, alb_class_of(L, ctx, type)->added);
  return 2;
}

/* target(type): what it points to or is an array of, or nothing. */
static int target_of(lua_State *L) {
  context *ctx = alb_own_context(L);
  const alb_type *type = alb_to_type(L, ctx, 1);
  if (!type || !type->target) return 0;
  alb_push_type(L, ctx, alb_completed(type->target));
  return 1;
}

static int is_type(lua_State *L) {
  lua_pushboolean(L, alb_to_type(L, alb_own_context(L), 1) != NULL);
  return 1;
}

/* signature(f): the entry of a bound function, with its parameters in a list; or nothing. */
static int signature(lua_State *L) {
  context *ctx = alb_own_context(L);
  const overload_set *set = alb_to_overloads(L, 1);
  const call_plan *how =
      set ? alb_plan_for(L, ctx, set->function, set->function->signature) : alb_plan_of(L, 1);
  if (!how) return 0;
  push_entry(L, "function", how->name, how->function ? how->function->doc : "");
  set_type(L, ctx, how->signature->target);
  for (size_t i = 0; i < how->signature->count; i++) {
    const alb_field *param = &how->signature->fields[i];
    push_entry(L, "parameter", param->name, "");
    set_type(L, ctx, param->type);
    set_boolean(L, "passed", !how->params[i].hidden);
    alb_push_attributes(L, &param->attributes);
    lua_setfield(L, -2, "attributes");
    append_to_list(L);
  }
  return 1;
}

int repl_open_registry(lua_State *L) {
  static const luaL_Reg all[] = {{"symbols", symbols},     {"functions", functions},
                                 {"target", target_of},    {"is_type", is_type},
                                 {"signature", signature}, {NULL, NULL}};
  lua_newtable(L);
  alb_set_functions(L, alb_context(L), all);
  return 1;
}
