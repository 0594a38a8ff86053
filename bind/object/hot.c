/* An object is *hot* when its views and methods are used over and over. It then gets its own
   metatable, whose __index is a table of them, so `body.pos` and `body:push` never enter C. That
   costs memory and slows its numbers a little, so only heavy use earns it, and there are only so
   many *places* for hot objects. The oldest gives up its place, and its tables, to the newest.

   Safety does not rest on this cache: a view or a method checks for itself that its object lives.
   An ended object is *cooled*, or made ordinary, only so that `body.pos` itself is an error. */
#include "bind/object/object.h"
#include "reflect/registry/deferred.h"

enum {
  RUNNING_PLACES = 64, /* for objects that are used many times running */
  LOOP_PLACES = 2048,  /* for those that a loop comes back to; a longer loop gets none */
  NO_PLACE = -1
};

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

static void push_new_metatable(lua_State *L, int index, klass *class) {
  push_cache(L, index, class);
  lua_createtable(L, 0, has_operators(class) ? 32 : 9);
  /* First, so that it has the first place in its hash chain. */
  lua_pushboolean(L, false);
  lua_setfield(L, -2, "__index");
  lua_getmetatable(L, index);
  copy_metamethods(L, class);
  lua_pop(L, 1);
  lua_insert(L, -2);
  lua_setfield(L, -2, "__index");
}

static bool is_collected(const object *o) {
  return is_watched(o) ? has_own_watch(o) : o->flags & FLAG_FINALIZABLE;
}

static void cool_top(lua_State *L) {
  const object *o = lua_touserdata(L, -1);
  if (o && (o->flags & FLAG_HOT)) alb_set_class_metatable(L, -1, is_collected(o));
}

/* Cools the object on top, and replaces it with its metatable if that can serve the object at
   `index`. Otherwise it pops it. */
static bool take_metatable(lua_State *L, int index) {
  const object *old = lua_touserdata(L, -1), *o = lua_touserdata(L, index);
  int top = lua_gettop(L);
  bool fits = old && (old->flags & FLAG_HOT) && old->class == o->class &&
              is_collected(old) == is_collected(o) && lua_getmetatable(L, top);
  if (fits) lua_insert(L, top);
  cool_top(L);
  lua_pop(L, 1);
  if (!fits) return false;
  lua_getfield(L, top, "__index");
  alb_empty_table(L);
  luaL_getmetafield(L, -1, "__index");
  lua_pushvalue(L, index);
  lua_setupvalue(L, -2, 2);
  lua_settop(L, top);
  return true;
}

/* Whether the object is among the last few that were ready to become hot. */
static bool is_warm(hot_objects *self, const object *o) {
  for (size_t i = 0; i < MAX_WARM; i++)
    if (self->warm[i] == o) return true;
  self->warm[self->next_warm++ % MAX_WARM] = o;
  return false;
}

/* One object is a sample. If it comes back soon enough, so will all that came in between. */
static bool is_in_short_loop(hot_objects *self, const object *o) {
  if (o == self->sample) {
    self->left_in_loop = self->since_sample + 1;
    self->sample = NULL;
  } else if (!self->left_in_loop && (!self->sample || ++self->since_sample >= LOOP_PLACES)) {
    self->sample = o;
    self->since_sample = 0;
  }
  if (!self->left_in_loop) return false;
  self->left_in_loop--;
  return true;
}

static int choose_place(hot_objects *self, const object *o) {
  if (is_warm(self, o)) return (int)(self->next_running++ % RUNNING_PLACES);
  if (!is_in_short_loop(self, o)) return NO_PLACE;
  return (int)(RUNNING_PLACES + self->next_in_loop++ % LOOP_PLACES);
}

/* A hot object counts no uses, so `heat` then holds the low byte of its place. */
void alb_heat(lua_State *L, int index) {
  object *o = lua_touserdata(L, index);
  context *ctx = o->class->ctx;
  o->heat = 0;
  int place = o->address && !is_scripted(o) ? choose_place(&ctx->hot_objects, o) : NO_PLACE;
  if (place == NO_PLACE) return;
  alb_push_table(L, ctx, TABLE_HOT);
  lua_rawgeti(L, -1, place + 1);
  if (!take_metatable(L, index)) push_new_metatable(L, index, o->class);
  lua_rawgeti(L, -2, place + 1); /* A finalizer may have taken the place meanwhile. */
  cool_top(L);
  lua_pop(L, 1);
  if (!o->address) { /* Or it may have ended the object. */
    lua_pop(L, 2);
    return;
  }
  lua_pushvalue(L, index);
  lua_rawseti(L, -3, place + 1);
  o->heat = (uint8_t)place;
  lua_setmetatable(L, index);
  o->flags |= FLAG_HOT;
  lua_pop(L, 1);
}

void alb_set_class_metatable(lua_State *L, int index, bool collected) {
  object *o = lua_touserdata(L, index);
  o->flags &= (uint16_t)~FLAG_HOT;
  o->heat = 0;
  lua_rawgeti(L, LUA_REGISTRYINDEX, o->class->metatables[collected]);
  lua_setmetatable(L, index < 0 ? index - 1 : index);
}

void alb_cool(const object *o) {
  if (!o || !(o->flags & FLAG_HOT)) return;
  const context *ctx = o->class->ctx;
  lua_State *L = ctx->spare;
  alb_push_table(L, ctx, TABLE_HOT);
  for (int place = o->heat; place < RUNNING_PLACES + LOOP_PLACES; place += UINT8_MAX + 1) {
    lua_rawgeti(L, -1, place + 1);
    if (lua_touserdata(L, -1) == o) cool_top(L);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

void alb_cool_all(context *ctx) {
  lua_State *L = ctx->spare;
  alb_push_table(L, ctx, TABLE_HOT);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) cool_top(L);
  lua_pop(L, 1);
}
