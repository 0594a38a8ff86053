/* Attaches a Lua state to a registry, and detaches it when the state closes. */
#include "bind/api/api.h"
#include "bind/object/index.h"

static void set_metamethods(lua_State *L, const klass *class) {
  if (class->type)
    alb_set_record_metamethods(L, class);
  else
    alb_set_array_metamethods(L);
  set_function(L, "__tostring", alb_object_tostring);
  alb_set_operator_metamethods(L, class->ctx, !class->type);
  if (class->type && class->type->is_tuple) set_function(L, "__len", alb_tuple_length);
  if (alb_is_cxx(class->type)) alb_set_class_metamethods(L, class->ctx);
}

static void forget_lookups(alb_listener *listener) {
  context *ctx = ALB_OUTER(context, listener, listener);
  lua_State *L = ctx->spare;
  alb_forget_members(ctx);
  alb_refresh_plans(ctx);
  alb_push_table(L, ctx, TABLE_CACHES);
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TTABLE; i++) {
    alb_empty_table(L);
    lua_pop(L, 1);
  }
  lua_pop(L, 2);
}

/* Lua unloads a state's C libraries just after this, and another state may share the registry. */
static void unload_modules(lua_State *L, const context *ctx) {
  alb_push_table(L, ctx, TABLE_LOADED);
  for (lua_Integer i = (lua_Integer)lua_rawlen(L, -1); i > 0; i--) {
    lua_rawgeti(L, -1, i);
    const alb_module *module = lua_touserdata(L, -1);
    if (module && module->loads) alb_unload(ctx->registry, module->name, NULL);
    lua_pop(L, 1);
  }
}

/* The context is older than every object, so Lua finalizes it after them. Lua runs no
   finalizer for what is made while it closes, so this ends whatever is left. */
static int close_context(lua_State *L) {
  context *ctx = lua_touserdata(L, 1);
  if (!ctx->registry) return 0;
  alb_stop_listening(ctx->registry, &ctx->listener);
  alb_close_callbacks(ctx);
  alb_close_copies(ctx);
  alb_close_links(ctx);
  alb_close_holds(ctx);
  alb_close_objects(ctx);
  unload_modules(L, ctx);
  /* A finalizer older than the context may yet use an object: leave it nothing to work with. */
  alb_cool_all(ctx);
  alb_retire_classes(L, ctx);
  alb_registry_destroy(ctx->registry);
  ctx->registry = NULL;
  alb_refresh_plans(ctx);
  return 0;
}

/* Until it has a registry the context does not count, so a failure here may be tried again. */
void alb_open_context(lua_State *L, alb_registry *registry, const state_features *features) {
  context *ctx = alb_new_context(L, close_context);
  ctx->listener = (alb_listener){.changed = forget_lookups, .participant = features->participant};
  if (!features->participant)
    ctx->listener.refusal = "a Lua state from alb_lua_open_minimal cannot follow a native reload";
  ctx->errno_offset = alb_errno_offset();
  ctx->set_metamethods = set_metamethods;
  ctx->index_hot = alb_index_hot;
  alb_open_blocks(L, ctx);
  alb_resize_index(L, ctx);
  alb_open_keeping(L, ctx);
  alb_open_members(L, ctx);
  alb_open_links(L, ctx);
  alb_open_copies(L, ctx);
  alb_open_holds(L, ctx);
  alb_open_callbacks(L, ctx);
  alb_open_types(L, ctx);
  ctx->array_class = alb_class_of(L, ctx, NULL);
  alb_push_library(L, ctx);
  if (features->add_functions) features->add_functions(L, ctx);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, "albedo");
  lua_pop(L, 1);
  alb_open_modules(L, ctx);
  if (registry) alb_registry_hold(registry);
  ctx->registry = registry ? registry : alb_registry_create(NULL, NULL);
  if (!ctx->registry) alb_raise_memory(L);
  ctx->author.registry = ctx->registry;
  alb_listen(ctx->registry, &ctx->listener);
}
