/* The Lua module "albedo.inspect". */
#include "bind/call/call.h"
#include "reflect/inspect/control.h"

#define SESSION "albedo.inspector"

/* A session's user values. */
enum { SESSION_ROOTS = 1, SESSION_URL, SESSION_USER_VALUES = SESSION_URL };

typedef struct session {
  alb_inspector *inspector; /* NULL once it has stopped */
  context *ctx;
  bool pausable, paused;
  size_t steps; /* frames to play although it is paused */
} session;

static session *check_running(lua_State *L) {
  session *self = luaL_checkudata(L, 1, SESSION);
  if (!self->inspector) alb_raise(L, "the inspector has stopped");
  alb_require_open(L, self->ctx);
  return self;
}

static const char *check_text(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TSTRING)
    alb_raise(L, "%s: expected string, got %s", what, luaL_typename(L, index));
  if (strlen(lua_tostring(L, index)) != lua_rawlen(L, index))
    alb_raise(L, "%s: the string has a zero byte", what);
  return lua_tostring(L, index);
}

/* A root is only a type and an address, so no rule of an enclosing object may apply to it. */
static const char *why_no_root(const object *o) {
  if (o && is_array(o)) return "an array is no struct: put it in one";
  if (!o || !alb_is_record(alb_completed(o->class->type)))
    return "expected a reflected struct or union";
  if (o->flags & FLAG_READONLY) return "it is read-only";
  if (o->flags & FLAG_MOVES) return "it can move: name what holds it";
  for (const object *part = o; part; part = parent_of(part)) {
    const alb_field *via = via_of(part);
    if (via && alb_has(via, ALB_WORD_NET_TRANSIENT)) return "it is net_transient";
    if (part->kind == KIND_VARIANT || (part == o && (o->flags & (FLAG_CHECKED | FLAG_MASKED))))
      return "the struct around it has rules for it: name that";
  }
  return NULL;
}

static int session_root(lua_State *L) {
  session *self = check_running(L);
  const char *name = check_text(L, 2, "a root's name");
  lua_settop(L, 3);
  object *o = alb_to_object(L, 3);
  if (!lua_isnil(L, 3) && why_no_root(o)) alb_raise(L, "root '%s': %s", name, why_no_root(o));
  if (o) alb_expose(L, 3);
  if (o) alb_require(L, o);
  lua_getiuservalue(L, 1, SESSION_ROOTS);
  lua_pushvalue(L, 2);
  lua_pushvalue(L, 3);
  lua_rawset(L, -3);
  alb_error error;
  if (alb_set_root(self->ctx->registry, name, o ? o->class->type : NULL,
                   o ? alb_require(L, o) : NULL, &error) != ALB_OK)
    alb_raise_error(L, &error);
  return 0;
}

static int session_expose(lua_State *L) {
  session *self = check_running(L);
  alb_error error;
  if (alb_inspector_expose(self->inspector, check_text(L, 2, "a function's name"), &error))
    alb_raise_error(L, &error);
  return 0;
}

/* Hooks and exposed functions may call back into Lua, and even stop the inspector. */
static size_t poll_once(lua_State *L, const session *self, size_t (*poll)(alb_inspector *)) {
  frame call;
  alb_enter(&call, L, self->ctx, NULL, NULL);
  size_t count = poll(self->inspector);
  alb_leave(&call, self->ctx);
  alb_check_callbacks(&call, self->ctx);
  return count;
}

static int session_poll(lua_State *L) {
  const session *self = check_running(L);
  lua_Number seconds = luaL_optnumber(L, 2, 0);
  luaL_argcheck(L, seconds >= 0, 2, "expected seconds, from 0");
  uint64_t deadline =
      seconds ? alb_nanoseconds() + (uint64_t)(1e9 * (seconds < 1e9 ? seconds : 1e9)) : 0;
  size_t count = poll_once(L, self, alb_inspector_poll);
  while (deadline && self->inspector && alb_nanoseconds() < deadline) {
    alb_inspector_await(self->inspector, deadline);
    count += poll_once(L, self, alb_inspector_answer);
  }
  lua_pushinteger(L, (lua_Integer)count);
  return 1;
}

static bool note_pause(void *owner, alb_pause_request request) {
  session *self = owner;
  if (request == ALB_PAUSE_ASK) return self->paused;
  self->steps = request == ALB_PAUSE_STEP ? self->steps + 1 : 0;
  return self->paused = request != ALB_PAUSE_RESUME;
}

/* The first call shows that the script can be paused. */
static int session_playing(lua_State *L) {
  session *self = check_running(L);
  if (!self->pausable) alb_inspector_set_pause(self->inspector, note_pause, self);
  self->pausable = true;
  lua_pushboolean(L, !self->paused || self->steps);
  if (self->steps) self->steps--;
  return 1;
}

/* A name that has since been given to another object is not ours to remove. */
static void remove_roots(lua_State *L, alb_registry *registry) {
  lua_getiuservalue(L, 1, SESSION_ROOTS);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    const char *name = lua_tostring(L, -2);
    if (alb_find_root(registry, name).address == alb_resolve(lua_touserdata(L, -1)))
      alb_set_root(registry, name, NULL, NULL, NULL);
  }
  lua_pushnil(L);
  lua_setiuservalue(L, 1, SESSION_ROOTS);
}

static int session_stop(lua_State *L) {
  session *self = luaL_checkudata(L, 1, SESSION);
  alb_inspector *inspector = self->inspector;
  self->inspector = NULL;
  if (!inspector || !self->ctx->registry) {
    alb_inspector_stop(inspector);
    return 0;
  }
  frame call; /* Stopping runs the hooks of removed elements. */
  alb_enter(&call, L, self->ctx, NULL, NULL);
  alb_inspector_stop(inspector);
  alb_leave(&call, self->ctx);
  remove_roots(L, self->ctx->registry);
  alb_check_callbacks(&call, self->ctx);
  return 0;
}

/* Its upvalue holds the methods. */
static int session_index(lua_State *L) {
  luaL_checkudata(L, 1, SESSION);
  if (lua_type(L, 2) == LUA_TSTRING && strcmp(lua_tostring(L, 2), "url") == 0)
    lua_getiuservalue(L, 1, SESSION_URL);
  else
    lua_rawget(L, lua_upvalueindex(1));
  return 1;
}

static void check_option_names(lua_State *L) {
  static const char *const names[] = {"roots", "expose", "port", "token", "widgets", NULL};
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    const char *key = check_text(L, -2, "inspect.start: an option's name");
    const char *const *name = names;
    while (*name && strcmp(*name, key) != 0) name++;
    if (!*name) alb_raise(L, "inspect.start: there is no option '%s'", key);
  }
}

/* The strings stay on the stack. */
static alb_inspector_options read_options(lua_State *L) {
  check_option_names(L);
  alb_inspector_options options = {0};
  if (lua_getfield(L, 1, "port") != LUA_TNIL) {
    lua_Integer port = lua_isinteger(L, -1) ? lua_tointeger(L, -1) : -1;
    if (port < 0 || port > UINT16_MAX)
      alb_raise(L, "inspect.start: port: expected an integer from 0 to %d", UINT16_MAX);
    options.port = (unsigned)port;
  }
  if (lua_getfield(L, 1, "token") != LUA_TNIL)
    options.token = check_text(L, -1, "inspect.start: token");
  if (lua_getfield(L, 1, "widgets") != LUA_TNIL)
    options.widgets = check_text(L, -1, "inspect.start: widgets");
  return options;
}

/* Calls the method with each entry of an option's table: its key and value, or its value alone. */
static void for_entries(lua_State *L, const char *option, lua_CFunction method, bool with_key) {
  int type = lua_getfield(L, 1, option), table = lua_gettop(L);
  if (type == LUA_TNIL) return;
  if (type != LUA_TTABLE)
    alb_raise(L, "inspect.start: %s: expected table, got %s", option, luaL_typename(L, table));
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    lua_pushcfunction(L, method);
    lua_pushvalue(L, 2);
    if (with_key) lua_pushvalue(L, table + 1);
    lua_pushvalue(L, table + 2);
    lua_call(L, 2 + with_key, 0);
  }
}

/* Its arguments are the options and the session. */
static int set_up(lua_State *L) {
  const session *self = lua_touserdata(L, 2);
  lua_pushstring(L, alb_inspector_url(self->inspector));
  lua_setiuservalue(L, 2, SESSION_URL);
  for_entries(L, "roots", session_root, true);
  for_entries(L, "expose", session_expose, false);
  return 0;
}

static int inspect_start(lua_State *L) {
  context *ctx = alb_own_context(L);
  if (lua_isnoneornil(L, 1)) {
    lua_settop(L, 0);
    lua_newtable(L);
  }
  luaL_checktype(L, 1, LUA_TTABLE);
  alb_inspector_options options = read_options(L);
  session *self = lua_newuserdatauv(L, sizeof *self, SESSION_USER_VALUES);
  int index = lua_gettop(L);
  *self = (session){.ctx = ctx};
  luaL_setmetatable(L, SESSION);
  lua_newtable(L);
  lua_setiuservalue(L, index, SESSION_ROOTS);
  alb_error error;
  self->inspector = alb_inspector_start(ctx->registry, &options, &error);
  if (!self->inspector) alb_raise_error(L, &error);
  lua_pushcfunction(L, set_up);
  lua_pushvalue(L, 1);
  lua_pushvalue(L, index);
  if (lua_pcall(L, 2, 0, 0) == LUA_OK) return 1;
  lua_pushcfunction(L, session_stop);
  lua_pushvalue(L, index);
  lua_call(L, 1, 0);
  return lua_error(L);
}

int luaopen_albedo_inspect(lua_State *L) {
  static const luaL_Reg methods[] = {{"root", session_root}, {"expose", session_expose},
                                     {"poll", session_poll}, {"playing", session_playing},
                                     {"stop", session_stop}, {NULL, NULL}};
  static const luaL_Reg metamethods[] = {
      {"__gc", session_stop}, {"__close", session_stop}, {NULL, NULL}};
  luaL_requiref(L, "albedo", luaopen_albedo, false);
  context *ctx = alb_context(L);
  if (!ctx) return luaL_error(L, "albedo.inspect needs the module albedo");
  luaL_newmetatable(L, SESSION);
  luaL_setfuncs(L, metamethods, 0);
  luaL_newlib(L, methods);
  lua_pushcclosure(L, session_index, 1);
  lua_setfield(L, -2, "__index");
  lua_newtable(L);
  alb_set_functions(L, ctx, (const luaL_Reg[]){{"start", inspect_start}, {NULL, NULL}});
  return 1;
}
