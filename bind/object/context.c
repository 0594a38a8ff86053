/* The context of a Lua state, and the tables that it keeps there. */
#include "bind/object/object.h"

static const char context_key;

context *alb_context(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &context_key);
  context *ctx = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return ctx && ctx->registry ? ctx : NULL;
}

void alb_require_open(lua_State *L, const context *ctx) {
  if (!ctx->registry) alb_raise(L, "albedo has been closed with its Lua state");
}

context *alb_own_context(lua_State *L) {
  context *ctx = lua_touserdata(L, lua_upvalueindex(1));
  alb_require_open(L, ctx);
  return ctx;
}

static bool push_newest(lua_State *L, const context *ctx, const void *key) {
  for (int i = 0; i < MAX_NEWEST; i++) {
    if (ctx->newest[i] != key) continue;
    alb_push_table(L, ctx, TABLE_NEWEST);
    bool is_there = lua_rawgeti(L, -1, i + 1) != LUA_TNIL;
    lua_replace(L, -2);
    if (is_there) return true;
    lua_pop(L, 1);
  }
  return false;
}

void alb_list_oldest(lua_State *L, const context *ctx, int place) {
  const object *oldest = ctx->newest[place];
  if (lua_rawgeti(L, -1, place + 1) != LUA_TNIL && !(oldest->flags & FLAG_DEAD))
    alb_table_set(L, ctx, TABLE_OBJECTS, oldest);
  lua_pop(L, 1);
}

int alb_table_get(lua_State *L, const context *ctx, context_table table, const void *key) {
  if (table == TABLE_OBJECTS && push_newest(L, ctx, key)) return LUA_TUSERDATA;
  alb_push_table(L, ctx, table);
  int type = lua_rawgetp(L, -1, key);
  lua_replace(L, -2);
  return type;
}

void alb_table_set(lua_State *L, const context *ctx, context_table table, const void *key) {
  alb_push_table(L, ctx, table);
  lua_pushvalue(L, -2);
  lua_rawsetp(L, -2, key);
  lua_pop(L, 1);
}

void alb_new_weak_table(lua_State *L, const context *ctx) {
  lua_newtable(L);
  alb_push_table(L, ctx, TABLE_WEAK_VALUES);
  lua_setmetatable(L, -2);
}

static int do_nothing(lua_State *L) {
  (void)L;
  return 0;
}

void alb_pay_collector(lua_State *L, context *ctx) {
  int kilobytes = (int)(ctx->unpaid / 1024);
  ctx->unpaid = 0;
  if (lua_gc(L, LUA_GCISRUNNING) != 1) return;
  /* Lua skips a finalizer for good if it has no memory to call it. An empty call makes that room
     first, or else raises. */
  lua_pushcfunction(L, do_nothing);
  lua_call(L, 0, 0);
  alb_step_collector(L, kilobytes);
}

void alb_set_collector(lua_State *L, context *ctx, context_table metatable, lua_CFunction collect) {
  alb_push_table(L, ctx, metatable);
  alb_set_functions(L, ctx, (const luaL_Reg[]){{"__gc", collect}, {NULL, NULL}});
  lua_pop(L, 1);
}

void *alb_new_collected(lua_State *L, context *ctx, size_t size, int user_values,
                        context_table metatable) {
  alb_pace_collector(L, ctx, size);
  void *made = memset(lua_newuserdatauv(L, size, user_values), 0, size);
  alb_push_table(L, ctx, metatable);
  lua_setmetatable(L, -2);
  return made;
}

void alb_set_functions(lua_State *L, context *ctx, const luaL_Reg *functions) {
  lua_pushlightuserdata(L, ctx);
  luaL_setfuncs(L, functions, 1);
}

void alb_sweep(context *ctx, alb_watch **tree, bool (*end)(context *, alb_watch *)) {
  for (alb_watch *watch = alb_watch_from(*tree, 0, 0); watch;) {
    uintptr_t address = watch->address;
    /* Ending one watch may end others, so the search then starts again at its address. */
    watch = end(ctx, watch) ? alb_watch_from(*tree, address, 0) : alb_watch_after(*tree, watch);
  }
}

const alb_type *alb_to_type(lua_State *L, const context *ctx, int index) {
  index = lua_absindex(L, index);
  if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index)) return NULL;
  alb_push_table(L, ctx, TABLE_TYPE_META);
  bool is_type = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return is_type ? *(const alb_type **)lua_touserdata(L, index) : NULL;
}

/* No walk can reach what only a finalizer holds, or the host's stack below a running call. A weak
   key stays for as long as its object does, even one that a finalizer has brought back. */
void alb_add_tracked(lua_State *L, const context *ctx) {
  alb_need_stack(L, 3);
  alb_push_table(L, ctx, TABLE_TRACKED);
  lua_pushvalue(L, -2);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

void alb_shrink_table(lua_State *L) {
  lua_newtable(L);
  if (lua_getmetatable(L, -2)) lua_setmetatable(L, -2);
  for (lua_pushnil(L); lua_next(L, -3); lua_rawset(L, -4)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
  lua_replace(L, -2);
}

void alb_replace_table(lua_State *L, const context *ctx, context_table table) {
  lua_rawseti(L, LUA_REGISTRYINDEX, ctx->tables[table]);
}

void alb_empty_table(lua_State *L) {
  for (lua_pushnil(L); lua_next(L, -2);) {
    lua_pop(L, 1);
    lua_pushvalue(L, -1);
    lua_pushnil(L);
    lua_rawset(L, -4);
  }
}

/* The tables share the metatable on top, which this pops. */
static void make_weak(lua_State *L, const context *ctx, const char *mode,
                      const context_table *tables, size_t count) {
  set_string(L, "__mode", mode);
  for (size_t i = 0; i < count; i++) {
    alb_push_table(L, ctx, tables[i]);
    lua_pushvalue(L, -2);
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

static void make_tables(lua_State *L, context *ctx) {
  static const context_table weak_values[] = {TABLE_OBJECTS, TABLE_NEWEST, TABLE_HOT, TABLE_CALLED,
                                              TABLE_BATCHED};
  static const context_table weak_keys[] = {TABLE_KEPT_BY,   TABLE_THINNED, TABLE_PROMOTED,
                                            TABLE_CALLBACKS, TABLE_BLOCKS,  TABLE_OUTGROWN,
                                            TABLE_TRACKED,   TABLE_COPIES};
  for (int i = 0; i < TABLE_COUNT; i++) {
    lua_newtable(L);
    ctx->tables[i] = luaL_ref(L, LUA_REGISTRYINDEX);
  }
  alb_push_table(L, ctx, TABLE_WEAK_VALUES);
  make_weak(L, ctx, "v", weak_values, sizeof weak_values / sizeof *weak_values);
  lua_newtable(L);
  make_weak(L, ctx, "k", weak_keys, sizeof weak_keys / sizeof *weak_keys);
  alb_push_table(L, ctx, TABLE_CACHES);
  for (context_table cache = TABLE_POINTERS; cache <= TABLE_SPELLED; cache++) {
    alb_push_table(L, ctx, cache);
    lua_rawseti(L, -2, cache - TABLE_POINTERS + 1);
  }
  lua_pop(L, 1);
}

context *alb_new_context(lua_State *L, lua_CFunction close) {
  context *ctx = lua_newuserdatauv(L, sizeof *ctx, 1);
  *ctx = (context){.thread = alb_thread_id()};
  ctx->spare = lua_newthread(L);
  lua_setiuservalue(L, -2, 1);
  lua_createtable(L, 0, 1);
  set_function(L, "__gc", close);
  lua_setmetatable(L, -2);
  lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  ctx->main = lua_tothread(L, -1);
  lua_pop(L, 1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &context_key);
  make_tables(L, ctx);
  return ctx;
}
