/* An object is *hot* when its views and methods are used over and over. It then gets its own
   metatable, whose __index is a table of them, so `body.pos` and `body:push` never enter C. That
   costs memory and slows its numbers a little, so only heavy use earns it.

   Safety does not rest on this cache: a view or a method checks for itself that its object lives.
   An ended object is *cooled*, or made ordinary, only so that `body.pos` itself is an error. */
#include "bind/object/object.h"
#include "reflect/registry/deferred.h"

static bool has_operator(const alb_function *function, const alb_type *type) {
  const alb_type *signature = function->signature;
  for (size_t i = 0; alb_has(signature->result, ALB_WORD_OPERATOR) && i < signature->count; i++) {
    const alb_type *operand = signature->fields[i].type;
    if (alb_derives_from(type, operand->target ? operand->target : operand)) return true;
  }
  return false;
}

static bool has_operators(klass *class) {
  const alb_registry *registry = class->ctx->registry;
  const alb_module *module;
  const alb_function *function;
  if (alb_is_cxx(class->type)) return true;
  if (class->operators_epoch == registry->epoch) return class->has_operators;
  class->operators_epoch = registry->epoch;
  class->has_operators = false;
  for (size_t m = 0; (module = alb_module_at(registry, m)); m++)
    for (size_t f = 0; (function = alb_next_annotated(module, &f));)
      class->has_operators |= has_operator(function, class->type);
  return class->has_operators;
}

/* Copies the class's metatable, on top, to the table below it. Without operators it is half the
   size, and Lua words the error for one. */
static void copy_metamethods(lua_State *L, klass *class) {
  static const char *const events[] = {"__newindex", "__eq",   "__pairs",     "__tostring",
                                       "__close",    "__name", "__metatable", "__gc"};
  if (has_operators(class)) {
    for (lua_pushnil(L); lua_next(L, -2); lua_rawset(L, -5)) {
      lua_pushvalue(L, -2);
      lua_insert(L, -2);
    }
    return;
  }
  for (size_t i = 0; i < sizeof events / sizeof *events; i++) {
    lua_getfield(L, -1, events[i]);
    lua_setfield(L, -3, events[i]);
  }
}

static void push_cache(lua_State *L, int index, const klass *class) {
  lua_createtable(L, 0, 2);
  lua_createtable(L, 0, 1);
  lua_rawgeti(L, LUA_REGISTRYINDEX, class->members);
  lua_pushvalue(L, index);
  lua_pushcclosure(L, class->ctx->index_hot, 2);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
}

void alb_heat(lua_State *L, int index) {
  object *o = lua_touserdata(L, index);
  o->heat = 0;
  if (!o->address) return; /* it must be found anew at each use */
  if (is_scripted(o)) return;
  push_cache(L, index, o->class);
  lua_createtable(L, 0, has_operators(o->class) ? 32 : 9);
  lua_pushvalue(L, index);
  alb_table_set(L, o->class->ctx, TABLE_HOT, o);
  lua_pop(L, 1);
  /* First, so that it has the first place in its hash chain. */
  lua_pushboolean(L, false);
  lua_setfield(L, -2, "__index");
  lua_getmetatable(L, index);
  copy_metamethods(L, o->class);
  lua_pop(L, 1);
  lua_insert(L, -2);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, index);
  o->flags |= FLAG_HOT;
}

void alb_set_class_metatable(lua_State *L, int index, bool collected) {
  object *o = lua_touserdata(L, index);
  o->flags &= (uint16_t)~FLAG_HOT;
  lua_rawgeti(L, LUA_REGISTRYINDEX, o->class->metatables[collected]);
  lua_setmetatable(L, index < 0 ? index - 1 : index);
}

static void cool_top(lua_State *L) {
  const object *o = lua_touserdata(L, -1);
  if (!o || !(o->flags & FLAG_HOT)) return;
  alb_set_class_metatable(L, -1, is_watched(o) || (o->flags & FLAG_FINALIZABLE));
}

void alb_cool(const object *o) {
  if (!o || !(o->flags & FLAG_HOT)) return;
  lua_State *L = o->class->ctx->spare;
  alb_table_get(L, o->class->ctx, TABLE_HOT, o);
  cool_top(L);
  lua_pop(L, 1);
}

void alb_cool_all(context *ctx) {
  lua_State *L = ctx->spare;
  alb_push_table(L, ctx, TABLE_HOT);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) cool_top(L);
  lua_pop(L, 1);
}
