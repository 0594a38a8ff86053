#include "host.h"

#include <albedo/bind.h>
#include <string.h>

static void report(void *context, const char *message) {
  (void)context;
  fflush(stdout);
  fprintf(stderr, "albedo: %s\n", message);
}

static int add_traceback(lua_State *L) {
  const char *message = lua_tostring(L, 1);
  if (!message) {
    if (luaL_callmeta(L, 1, "__tostring") && lua_type(L, -1) == LUA_TSTRING) return 1;
    message = lua_pushfstring(L, "(error object is a %s value)", luaL_typename(L, 1));
  }
  luaL_traceback(L, L, message, 1);
  return 1;
}

/* ---- The state ---- */

/* Sets package[key] to `before`, its old value and `after`, joined. */
static void extend_path(lua_State *L, const char *key, const char *before, const char *after) {
  lua_getglobal(L, LUA_LOADLIBNAME);
  lua_getfield(L, -1, key);
  lua_pushfstring(L, "%s%s%s", before, lua_tostring(L, -1), after);
  lua_setfield(L, -3, key);
  lua_pop(L, 2);
}

/* Our scripts come first, since they must match this executable. Our C modules come last, so that
   a user's own "sandbox" wins. */
static void add_own_paths(lua_State *L, const char *prefix) {
  const char *scripts = lua_pushfstring(L, "%s/share/albedo/lua", prefix);
  extend_path(L, "path", lua_pushfstring(L, "%s/?.lua;%s/?/init.lua;", scripts, scripts), "");
  extend_path(L, "cpath", "", lua_pushfstring(L, ";%s/lib/albedo/?" PLATFORM_MODULE, prefix));
  lua_pop(L, 3);
}

/* The tools' own libraries, such as busted, stay in reach when LUA_PATH leaves them out. Lua is
   asked for its defaults, since its headers may lack them, as conda-forge's do. */
static void add_default_paths(lua_State *L) {
  static const char *const keys[] = {"path", "cpath"};
  lua_State *bare = luaL_newstate();
  if (!bare) return;
  lua_pushboolean(bare, true);
  lua_setfield(bare, LUA_REGISTRYINDEX, "LUA_NOENV");
  luaL_requiref(bare, LUA_LOADLIBNAME, luaopen_package, false);
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
    lua_getfield(bare, 1, keys[i]);
    extend_path(L, keys[i], "", lua_pushfstring(bare, ";%s", lua_tostring(bare, -1)));
  }
  lua_close(bare);
}

static int is_terminal(lua_State *L) {
  const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  lua_pushboolean(L, stream->closef && platform_is_terminal(stream->f));
  return 1;
}

static void add_host_module(lua_State *L, const char *executable) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_newtable(L);
  set_string(L, "executable", executable);
  set_function(L, "is_terminal", is_terminal);
  lua_setfield(L, -2, "albedo.host");
  lua_pop(L, 1);
}

static void open_state(lua_State *L, const Invocation *invocation) {
  luaL_openlibs(L);
  add_own_paths(L, invocation->prefix);
  add_host_module(L, invocation->executable);
  luaL_requiref(L, "albedo", luaopen_albedo, true);
  lua_pop(L, 1);
#ifndef ALB_NO_INSPECTOR
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  set_function(L, "albedo.inspect", luaopen_albedo_inspect);
  lua_pop(L, 1);
#endif
  alb_lua_on_error(L, report, NULL);
}

/* Pushes the arguments from argv[from] on as a table, in which argv[zero] has the index 0. */
static void push_arguments(lua_State *L, const Invocation *invocation, int from, int zero) {
  lua_newtable(L);
  for (int i = from; i < invocation->argc; i++) {
    lua_pushstring(L, invocation->argv[i]);
    lua_rawseti(L, -2, i - zero);
  }
}

/* ---- Subcommands ----
   Each is called, protected, with the invocation, and returns the exit status. */

static int script_main(lua_State *L) {
  const Invocation *invocation = lua_touserdata(L, 1);
  const char *script = invocation->argv[2];
  open_state(L, invocation);
  push_arguments(L, invocation, 0, 2);
  lua_setglobal(L, "arg");

  /* A file that does not load has no traceback worth showing. */
  if (luaL_loadfile(L, strcmp(script, "-") == 0 ? NULL : script) != LUA_OK) {
    report(NULL, lua_tostring(L, -1));
    lua_pushinteger(L, STATUS_FAILED);
    return 1;
  }
  luaL_checkstack(L, invocation->argc, "too many arguments");
  for (int i = 3; i < invocation->argc; i++) lua_pushstring(L, invocation->argv[i]);
  lua_call(L, invocation->argc - 3, 0);
  lua_pushinteger(L, STATUS_OK);
  return 1;
}

static int tool_main(lua_State *L) {
  const Invocation *invocation = lua_touserdata(L, 1);
  const char *tool = invocation->argv[1];
  open_state(L, invocation);
  add_default_paths(L);

  if (strcmp(tool, "repl") == 0) {
    luaL_requiref(L, "albedo.repl.registry", repl_open_registry, false);
    luaL_requiref(L, "albedo.repl.terminal", repl_open_terminal, false);
  }

  push_arguments(L, invocation, 2, 1);
  lua_pushfstring(L, "albedo %s", tool);
  lua_rawseti(L, -2, 0);
  lua_setglobal(L, "arg");

  lua_getglobal(L, "require");
  lua_pushfstring(L, "albedo.%s", tool);
  lua_call(L, 1, 1);
  lua_getfield(L, -1, "main");
  push_arguments(L, invocation, 2, 1);
  lua_call(L, 1, 1);
  if (!lua_isinteger(L, -1)) return luaL_error(L, "albedo.%s gave no exit status", tool);
  return 1;
}

static int run(lua_CFunction subcommand, const Invocation *invocation) {
  lua_State *L = luaL_newstate();
  if (!L) {
    report(NULL, "not enough memory");
    return STATUS_FAILED;
  }
  lua_warning(L, "@off", false); /* Lua 5.5 starts with them on, but its own `lua` does this too. */
  lua_pushcfunction(L, add_traceback);
  lua_pushcfunction(L, subcommand);
  lua_pushlightuserdata(L, (void *)invocation);
  int status = STATUS_FAILED;
  if (lua_pcall(L, 1, 1, 1) == LUA_OK) {
    status = (int)lua_tointeger(L, -1);
  } else {
    report(NULL, lua_tostring(L, -1));
  }
  lua_close(L);
  return status;
}

int host_run_script(const Invocation *invocation) { return run(script_main, invocation); }

int host_run_tool(const Invocation *invocation) { return run(tool_main, invocation); }
