/* The steps by which a Lua state follows a native reload. Each runs protected, on the spare thread,
   with the collector stopped. */
#include "bind/reload/reload.h"

static context *context_of(alb_listener *listener) {
  return ALB_OUTER(context, listener, listener);
}

static const alb_memory *memory_of(const following *self) { return &self->ctx->registry->memory; }

void *alb_follow_new(lua_State *L, following *self, alb_list *list, size_t size) {
  void *made = self->ask->allocate(self->reload, 1, size);
  if (!made || !alb_list_push(memory_of(self), list, made)) alb_raise_memory(L);
  return made;
}

void alb_follow_note(lua_State *L, following *self, const void *address, const void *update) {
  if (!alb_map_put(memory_of(self), &self->seen, address, 0, update)) alb_raise_memory(L);
}

int alb_follow_keep(lua_State *L, following *self) {
  lua_rawseti(L, 1, self->kept_count + 1);
  return ++self->kept_count;
}

/* Collects garbage first, which the walk cannot see and which must not hold a reload up. It takes
   two cycles: the first runs the finalizers, and the second frees. */
static bool settle(alb_listener *listener, const alb_module *module) {
  context *ctx = context_of(listener);
  for (const frame *running = alb_frame(ctx); running; running = running->outer)
    if (running->signature && running->signature->module == module) return false;
  alb_stop_keeping_all(ctx);
  if (lua_gc(ctx->main, LUA_GCCOLLECT) < 0) return false; /* it is in a finalizer */
  lua_gc(ctx->main, LUA_GCCOLLECT);
  return true;
}

typedef void (*step)(lua_State *L, following *self);

static int run_step(lua_State *L) {
  following *self = lua_touserdata(L, 2);
  step body = *(step *)lua_touserdata(L, 3);
  lua_settop(L, 1);
  alb_need_stack(L, 2 * LUA_MINSTACK);
  body(L, self);
  return 0;
}

static bool protect(following *self, step body) {
  lua_State *L = self->ctx->spare;
  lua_pushcfunction(L, run_step);
  lua_pushvalue(L, self->kept);
  lua_pushlightuserdata(L, self);
  lua_pushlightuserdata(L, &body);
  if (lua_pcall(L, 3, 0, 0) == LUA_OK) return true;
  lua_pop(L, 1);
  return false;
}

static int new_table(lua_State *L) {
  lua_newtable(L);
  return 1;
}

static void gather_all(lua_State *L, following *self) {
  alb_walk_heap(L, self);
  for (size_t i = 0; i < self->objects.count; i++)
    alb_gather_object(L, self, self->objects.items[i]);
  alb_gather_links(self);
  for (size_t i = 0; i < self->pointers.count; i++) {
    call_plan *how = ((pointer_update *)self->pointers.items[i])->how;
    self->ask->carry_pointer(self->reload, &how->address, how->signature);
  }
}

static bool gather(alb_listener *listener, alb_reload *reload, const alb_reload_helpers *ask) {
  context *ctx = context_of(listener);
  lua_State *L = ctx->spare;
  following *self = ask->allocate(reload, 1, sizeof *self);
  if (!self) return false;
  *self = (following){ctx, reload, ask, lua_gettop(L) + 1,
                      .was_collecting = lua_gc(L, LUA_GCISRUNNING)};
  /* A mod's memory cap must not hold a reload up. */
  if (ctx->policy) self->was_exempt = ctx->policy->exempt(L, true);
  ctx->following = self;
  lua_gc(L, LUA_GCSTOP);
  if (!lua_checkstack(L, 2 * LUA_MINSTACK)) return self->ask->refuse_for_memory(reload);
  lua_pushcfunction(L, new_table);
  bool made = lua_pcall(L, 0, 1, 0) == LUA_OK;
  return (made && protect(self, gather_all)) || self->ask->refuse_for_memory(reload);
}

/* The closure ends if a struct that it passes changes its layout. */
static void plan_pointer(following *self, pointer_update *its) {
  const alb_type *signature = its->how->signature;
  for (size_t i = 0; i <= signature->count; i++) {
    const alb_type *type = signature->fields[i].type;
    its->ends |=
        !self->ask->keeps_layout(self->reload, type, self->ask->next_type(self->reload, type));
  }
  if (!its->how->userdata) return;
  its->userdata = self->ask->next_field(self->reload, NULL, its->how->userdata);
  its->ends |= !its->userdata || its->userdata->type->kind != ALB_KIND_POINTER;
}

static void plan_all(lua_State *L, following *self) {
  alb_plan_classes(L, self);
  for (size_t i = 0; i < self->objects.count; i++) alb_plan_object(self, self->objects.items[i]);
  alb_plan_links(L, self);
  for (size_t i = 0; i < self->objects.count; i++)
    alb_plan_anchor_table(L, self, self->objects.items[i]);
  for (size_t i = 0; i < self->pointers.count; i++) plan_pointer(self, self->pointers.items[i]);
}

static bool plan_state(alb_listener *listener, alb_reload *reload) {
  following *self = context_of(listener)->following;
  return protect(self, plan_all) || self->ask->refuse_for_memory(reload);
}

static void commit(alb_listener *listener) {
  following *self = context_of(listener)->following;
  int heap = heap_mark(self->ctx->spare);
  alb_commit_state(self->ctx->spare, self);
  ALB_ASSERT(heap_mark(self->ctx->spare) == heap); /* a commit must not be able to fail */
  self->committed = true;
}

static void finish(alb_listener *listener) {
  context *ctx = context_of(listener);
  following *self = ctx->following;
  if (!self) return;
  if (self->committed) alb_settle_objects(self);
  if (self->committed) protect(self, alb_cache_views_again); /* a cache: it may fail */
  alb_list *lists[] = {&self->objects,  &self->links,   &self->holds,
                       &self->pointers, &self->classes, &self->array_types};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    alb_list_free(memory_of(self), lists[i]);
  alb_map_free(memory_of(self), &self->seen);
  lua_settop(ctx->spare, self->kept - 1);
  if (self->was_collecting) lua_gc(ctx->spare, LUA_GCRESTART);
  if (ctx->policy) ctx->policy->exempt(ctx->spare, self->was_exempt);
  ctx->following = NULL;
}

const alb_participant alb_lua_participant = {settle, gather, plan_state, commit, finish};
