/* Makes Lua values from a snapshot, whose text is known to be sound. */
#include "bind/mods/state/snapshot.h"

typedef struct unpacker {
  lua_State *L;
  const snapshot *values;
  token_reader in;
  size_t next_object;
  int tables; /* by number */
} unpacker;

static void push_value(unpacker *u);

/* Into the table on top. */
static void read_contents(unpacker *u) {
  lua_State *L = u->L;
  alb_need_stack(L, LUA_MINSTACK);
  alb_take_word(&u->in, "{");
  while (!alb_take_word(&u->in, "}")) {
    push_value(u);
    push_value(u);
    if (lua_isnil(L, -2))
      lua_pop(L, 2);
    else
      lua_rawset(L, -3);
  }
}

static void push_string(unpacker *u) {
  luaL_Buffer text;
  size_t length = 0;
  alb_take_string(&u->in, luaL_buffinitsize(u->L, &text, u->in.length), &length);
  luaL_pushresultsize(&text, length);
}

static void push_table(unpacker *u) {
  int64_t number = 0;
  alb_take_integer(&u->in, '*', &number);
  if (lua_rawgeti(u->L, u->tables, number) != LUA_TNIL) return;
  lua_pop(u->L, 1);
  lua_newtable(u->L);
  lua_pushvalue(u->L, -1);
  lua_rawseti(u->L, u->tables, number);
}

static void push_object(unpacker *u) {
  const snapshot_object *held = u->values->objects.items[u->next_object++];
  const alb_watch *watch = &held->watch;
  alb_next_token(&u->in);
  const void *address = alb_watched_address(watch);
  if (!address || !alb_sees_type(&u->values->host->exposure, watch->type))
    lua_pushnil(u->L);
  else if (watch->type->is_handle)
    alb_push_id(u->L, instance_of(u->L)->ctx, watch->type, address, ID_READ);
  else
    alb_push_pointer(u->L, instance_of(u->L)->ctx, watch->type, address, held->flags);
}

static int construct(lua_State *L) {
  return alb_new_of_type(L, instance_of(L)->ctx, lua_touserdata(L, 1), 2);
}

/* If the game has changed the struct so that the values no longer fit, they stay a table. */
static void push_struct(unpacker *u) {
  lua_State *L = u->L;
  alb_mods *host = u->values->host;
  alb_next_token(&u->in);
  push_string(u);
  const alb_type *type = alb_find_type(host->registry, lua_tostring(L, -1), NULL);
  lua_pop(L, 1);
  lua_newtable(L);
  read_contents(u);
  if (!type || !alb_sees_type(&host->exposure, type)) return;
  lua_pushvalue(L, -1);
  int status = alb_protect(L, construct, (void *)type, 1, 1, false);
  if (status == LUA_ERRMEM) lua_error(L);
  lua_remove(L, status == LUA_OK ? -2 : -1);
}

static void push_value(unpacker *u) {
  lua_State *L = u->L;
  int64_t integer = 0;
  double real = 0;
  char mark = *u->in.token;
  if (alb_take_integer(&u->in, 'i', &integer)) {
    lua_pushinteger(L, integer);
  } else if (alb_take_real(&u->in, &real)) {
    lua_pushnumber(L, real);
  } else if (mark == '\'') {
    push_string(u);
  } else if (mark == '*') {
    push_table(u);
  } else if (mark == '@') {
    push_object(u);
  } else if (mark == '#') {
    push_struct(u);
  } else if (mark == '{') {
    lua_newtable(L);
    read_contents(u);
  } else {
    mark == '-' ? lua_pushnil(L) : lua_pushboolean(L, mark == 'T');
    alb_next_token(&u->in);
  }
}

void alb_unpack(lua_State *L, const snapshot *values) {
  lua_newtable(L);
  unpacker u = {L, values, alb_read_tokens(values->text.bytes, values->text.length), 0,
                lua_gettop(L)};
  while (!alb_take_word(&u.in, ";")) {
    alb_need_stack(L, LUA_MINSTACK);
    push_value(&u);
  }
  for (lua_Integer i = 1; !alb_take_word(&u.in, "."); i++, lua_pop(L, 1)) {
    lua_rawgeti(L, u.tables, i);
    read_contents(&u);
  }
  lua_remove(L, u.tables);
}
