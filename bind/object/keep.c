/* Keeps the references, handles and elements that scripts have used lately from the collector, so
   that the next frame makes none of them again. It is only a cache: no check depends on it.

   The state lists those of the host's objects. An object that Lua owns has a list of its own for
   its parts, so keeping never delays its end. A finalizer tells of the collector's cycles, and what
   was not used in the last two is let go. */
#include "bind/object/index.h"
#include "bind/object/link.h"
#include "bind/object/policy.h"

enum { IDLE_CYCLES = 2, FIRST_LIMIT = 20000, LONGEST_LOOP = 4 * MAX_KEPT };

/* The object whose list this one belongs in; NULL for the state's. */
static const object *keeper_under(const object *top) {
  return top->kind == KIND_VALUE || (top->flags & FLAG_FINALIZABLE) ? top : NULL;
}

/* Gives the outermost owner, or NULL if the object has ended or would delay another's end. */
static const object *top_to_keep(object *o) {
  const object *top = parent_of(o) || (o->flags & FLAG_DEAD) ? alb_outermost_owner(o) : o;
  return top && is_watched(top) && extension(top)->has_source && !keeper_under(top) ? NULL : top;
}

/* A chain of views is short, but one of references may be as long as a list. */
static bool push_keeper(lua_State *L, const object *keeper) {
  lua_pushvalue(L, -1);
  while (is_view(lua_touserdata(L, -1))) replace_with_user_value(L, USER_PARENT);
  if (lua_touserdata(L, -1) == keeper) return true;
  lua_pop(L, 1);
  return alb_table_find(L, keeper->class->ctx, TABLE_OBJECTS, keeper);
}

static void keep_under(lua_State *L, object *o, const object *keeper) {
  context *ctx = o->class->ctx;
  int top = lua_gettop(L);
  alb_need_stack(L, LUA_MINSTACK);
  if (!push_keeper(L, keeper)) return;
  alb_push_table(L, ctx, TABLE_KEPT_BY);
  lua_pushvalue(L, top + 1);
  if (lua_rawget(L, top + 2) == LUA_TNIL) {
    lua_newtable(L);
    lua_pushvalue(L, top + 1);
    lua_pushvalue(L, -2);
    lua_rawset(L, top + 2);
  }
  lua_pushvalue(L, top);
  append_to_list(L);
  extension(o)->is_kept = true;
  ctx->keeping.count++;
  lua_settop(L, top);
}

static void keep_in_state(lua_State *L, object *o) {
  keeping *self = &o->class->ctx->keeping;
  alb_push_table(L, o->class->ctx, TABLE_KEPT);
  lua_pushvalue(L, -2);
  lua_rawseti(L, -2, (lua_Integer)self->length + 1);
  lua_pop(L, 1);
  self->length++;
  self->count++;
  extension(o)->is_kept = true;
  if (is_watched(o)) extension(o)->kept_at = (uint16_t)self->length;
}

/* Two userdata for one object have the same. */
static uintptr_t sample_for(const object *o) {
  return is_watched(o) ? watch_of(o)->address + (uintptr_t)watch_of(o)->id
                       : (uintptr_t)parent_of(o) + extension(o)->offset;
}

/* A stream of new objects would fill any room in vain. But if one that was refused comes back, so
   will all that were refused in between, and the limit grows by their number. */
static void note_refused(keeping *self, const object *o) {
  self->cycles_full = 4 * IDLE_CYCLES;
  if (self->refused && self->sample == sample_for(o)) {
    self->limit += self->refused;
    if (self->limit > self->highest_limit) self->limit = self->highest_limit;
    self->refused = 0;
    return;
  }
  if (self->refused >= LONGEST_LOOP) self->refused = 0;
  if (!self->refused++) self->sample = sample_for(o);
}

void alb_start_keeping(lua_State *L, object *o) {
  keeping *self = &o->class->ctx->keeping;
  extension(o)->used_in = self->cycle;
  if (extension(o)->is_kept || (o->flags & (FLAG_FINALIZABLE | FLAG_DEAD))) return;
  if (self->count >= self->limit) note_refused(self, o);
  if (self->count >= self->limit || self->length >= MAX_KEPT) return;
  const object *top = top_to_keep(o);
  if (top && keeper_under(top))
    keep_under(L, o, top);
  else if (top)
    keep_in_state(L, o);
}

/* It leaves false in its place. An object in another list stays there until the next cycle. */
void alb_stop_keeping(object *o) {
  extended *kept = extension(o);
  context *ctx = o->class->ctx;
  keeping *self = &ctx->keeping;
  kept->used_in = 0;
  if (!kept->is_kept) return;
  if (!kept->kept_at) {
    self->has_strays = true;
    return;
  }
  lua_State *L = ctx->spare;
  int top = lua_gettop(L);
  alb_push_table(L, ctx, TABLE_KEPT);
  lua_pushboolean(L, false);
  lua_rawseti(L, top + 1, kept->kept_at);
  kept->is_kept = false;
  kept->kept_at = 0;
  for (; self->length && lua_rawgeti(L, top + 1, (lua_Integer)self->length) == LUA_TBOOLEAN;
       lua_pop(L, 1))
    self->length--, self->count--;
  lua_settop(L, top);
}

/* ---- Letting go ---- */

typedef enum sweep { SWEEP_STRAYS, SWEEP_IDLE, SWEEP_ALL } sweep;

static bool stays(object *o, const object *keeper, sweep how) {
  uint8_t age = (uint8_t)(o->class->ctx->keeping.cycle - extension(o)->used_in);
  if (how == SWEEP_ALL || (how == SWEEP_IDLE && age >= IDLE_CYCLES)) return false;
  const object *top = top_to_keep(o);
  return top && o != keeper && keeper_under(top) == keeper;
}

/* The element is on top. Its array's table of views can shrink once the collector has cleared
   it. */
static void note_thinned(lua_State *L, const context *ctx) {
  alb_push_table(L, ctx, TABLE_THINNED);
  lua_getiuservalue(L, -2, USER_PARENT);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

/* Puts false in the list on top for each object that goes. Gives how many stay. */
static size_t let_go(lua_State *L, size_t length, const object *keeper, sweep how) {
  const object *noted = NULL;
  size_t left = 0;
  for (size_t i = 1; i <= length; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, -1, (lua_Integer)i);
    object *o = lua_touserdata(L, -1);
    if (!o) continue;
    if (stays(o, keeper, how)) {
      left++;
      continue;
    }
    if (how == SWEEP_IDLE && parent_of(o) && parent_of(o) != noted && is_array(parent_of(o)))
      note_thinned(L, o->class->ctx);
    noted = parent_of(o);
    extension(o)->is_kept = false;
    extension(o)->used_in = 0;
    if (is_watched(o)) extension(o)->kept_at = 0;
    lua_pushboolean(L, false);
    lua_rawseti(L, -3, (lua_Integer)i);
  }
  return left;
}

static void close_gaps(lua_State *L, size_t length, bool is_states) {
  lua_Integer next = 1;
  for (lua_Integer i = 1; i <= (lua_Integer)length; i++) {
    lua_rawgeti(L, -1, i);
    object *o = lua_touserdata(L, -1);
    if (o && is_states && is_watched(o)) extension(o)->kept_at = (uint16_t)next;
    lua_rawseti(L, -2, next);
    next += o != NULL;
  }
  for (; next <= (lua_Integer)length; next++) {
    lua_pushnil(L);
    lua_rawseti(L, -2, next);
  }
}

static size_t sweep_list(lua_State *L, size_t length, const object *keeper, sweep how) {
  size_t left = let_go(L, length, keeper, how);
  if (left < length) close_gaps(L, length, !keeper);
  return left;
}

static void sweep_lists(lua_State *L, context *ctx, sweep how) {
  keeping *self = &ctx->keeping;
  if (self->length > self->longest) self->longest = self->length;
  alb_push_table(L, ctx, TABLE_KEPT);
  size_t count = self->length = sweep_list(L, self->length, NULL, how);
  alb_push_table(L, ctx, TABLE_KEPT_BY);
  for (lua_pushnil(L); lua_next(L, -2);) {
    size_t left = sweep_list(L, lua_rawlen(L, -1), lua_touserdata(L, -2), how);
    lua_pop(L, 1);
    count += left;
    if (left) continue;
    lua_pushvalue(L, -1);
    lua_pushnil(L);
    lua_rawset(L, -4);
  }
  lua_pop(L, 2);
  self->count = count;
  self->has_strays = false;
}

void alb_stop_keeping_all(context *ctx) { sweep_lists(ctx->spare, ctx, SWEEP_ALL); }

/* ---- The end of a cycle ---- */

static void shrink_thinned(lua_State *L, const context *ctx) {
  alb_push_table(L, ctx, TABLE_THINNED);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    lua_getiuservalue(L, -2, USER_ELEMENTS);
    if (lua_istable(L, -1)) alb_shrink_table(L);
    lua_setiuservalue(L, -3, USER_ELEMENTS);
  }
  alb_empty_table(L);
  lua_pop(L, 1);
}

static void shrink_own_list(lua_State *L, context *ctx) {
  keeping *self = &ctx->keeping;
  if (self->length >= self->longest / 4) return;
  alb_push_table(L, ctx, TABLE_KEPT);
  lua_createtable(L, (int)self->length, 0);
  for (lua_Integer i = 1; i <= (lua_Integer)self->length; i++) {
    lua_rawgeti(L, -2, i);
    lua_rawseti(L, -2, i);
  }
  alb_replace_table(L, ctx, TABLE_KEPT);
  lua_pop(L, 1);
  self->longest = self->length;
}

/* While the lists grow quickly they drive the collector themselves, and a first frame spans many
   cycles. Nothing counts as idle until two cycles after that, or three if it tails off. */
static bool is_time_to_age(keeping *self) {
  enum { PATIENCE = 2 * IDLE_CYCLES };
  size_t added = self->count > self->earlier_count ? self->count - self->earlier_count : 0;
  if (added > self->count / 4)
    self->patience = PATIENCE;
  else if (self->patience > 0)
    self->patience -= added ? 1 : 2;
  return self->patience <= 0;
}

static int tidy(lua_State *L) {
  context *ctx = lua_touserdata(L, 1);
  keeping *self = &ctx->keeping;
  shrink_thinned(L, ctx);
  alb_shrink_index(L, ctx);
  if (is_time_to_age(self))
    sweep_lists(L, ctx, SWEEP_IDLE);
  else if (self->has_strays)
    sweep_lists(L, ctx, SWEEP_STRAYS);
  shrink_own_list(L, ctx);
  return 0;
}

/* Setting its metatable again has the next cycle finalize it too. It soon counts as old, so a
   generational collector's minor cycles, which could free nothing that is kept, pass it by. */
static int end_cycle(lua_State *L) {
  context *ctx = lua_touserdata(L, lua_upvalueindex(1));
  keeping *self = &ctx->keeping;
  lua_getmetatable(L, 1);
  lua_setmetatable(L, 1);
  if (!ctx->registry) return 0;
  bool was_exempt = ctx->policy && ctx->policy->exempt(L, true);
  lua_pushcfunction(L, tidy);
  lua_pushlightuserdata(L, ctx);
  (void)lua_pcall(L, 1, 0, 0); /* With no memory to tidy in, the next cycle tries again. */
  if (ctx->policy) ctx->policy->exempt(L, was_exempt);
  self->earlier_count = self->count;
  if (self->cycles_full) self->cycles_full--;
  if (!++self->cycle) self->cycle = 1;
  return 0;
}

void alb_limit_keeping(context *ctx, size_t most) {
  ctx->keeping.highest_limit = most < MAX_KEPT ? most : MAX_KEPT;
  ctx->keeping.limit = most < FIRST_LIMIT ? most : FIRST_LIMIT;
}

void alb_open_keeping(lua_State *L, context *ctx) {
  ctx->keeping = (keeping){.cycle = 1};
  alb_limit_keeping(ctx, MAX_KEPT);
  lua_newuserdatauv(L, 0, 0);
  lua_createtable(L, 0, 1);
  alb_set_functions(L, ctx, (const luaL_Reg[]){{"__gc", end_cycle}, {NULL, NULL}});
  lua_setmetatable(L, -2);
  lua_pop(L, 1);
}
