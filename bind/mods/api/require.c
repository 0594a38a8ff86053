/* A mod's `require`: the allowed libraries, the game's modules, and its own files. Also `mod.read`.
 */
#include <stdio.h>

#include "bind/mods/api/api.h"
#include "bind/mods/catalog/source.h"

enum { MAX_MODULE_NAME = 200, FILE_NAME_SIZE = MAX_MODULE_NAME + 16 };

enum { MAX_FILE_NAME = 1000, READ_COST = 1000 /* instructions */ };

static const char loaded_key, unfinished;

typedef struct chunk {
  alb_text text;
  char file[MOD_NAME_SIZE + FILE_NAME_SIZE];
} chunk;

static int compile(lua_State *L) {
  const chunk *code = lua_touserdata(L, 1);
  alb_jail_load(L, code->text.bytes ? code->text.bytes : "", code->text.length, code->file);
  return 1;
}

/* False, with nothing pushed, if there is no such file. */
static bool push_chunk(lua_State *L, const char *name) {
  mod *m = instance_of(L)->mod;
  chunk code;
  alb_error error;
  (void)snprintf(code.file, sizeof code.file, "%s/%s", m->folder_name, name);
  alb_status status = alb_read_source(m, name, &code.text, &error);
  int compiled = status ? LUA_OK : alb_protect(L, compile, &code, 0, 1, false);
  alb_text_free(&code.text);
  if (compiled != LUA_OK) lua_error(L);
  if (status == ALB_ERROR_MEMORY) alb_raise_memory(L);
  if (status && status != ALB_ERROR_NOT_FOUND)
    alb_raise(L, "cannot read %s: %s", code.file, error.message);
  return !status;
}

int alb_run_init_file(lua_State *L) {
  if (!push_chunk(L, "init.lua")) alb_raise(L, "it has no init.lua");
  lua_call(L, 0, 0);
  return 0;
}

static bool is_separator(char c) { return c == '.' || c == '/'; }

/* No part may be empty, which rules out `..` and absolute paths. */
static void to_path(lua_State *L, const char *name, char path[MAX_MODULE_NAME + 1]) {
  size_t length = lua_rawlen(L, 1);
  bool sound = length && length <= MAX_MODULE_NAME && strcspn(name, "\\:") == length;
  for (size_t i = 0; sound && i < length; i++) {
    path[i] = (char)(is_separator(name[i]) ? '/' : name[i]);
    sound = path[i] != '/' || (i && i + 1 < length && path[i - 1] != '/');
  }
  if (!sound)
    alb_raise(L, "cannot require '%.200s': name a file in the mod's own folder, as in 'lib.util'",
              name);
  path[length] = '\0';
}

static void push_own_module(lua_State *L, const char *name) {
  char path[MAX_MODULE_NAME + 1], file[FILE_NAME_SIZE];
  to_path(L, name, path);
  (void)snprintf(file, sizeof file, "%s.lua", path);
  if (push_chunk(L, file)) return;
  (void)snprintf(file, sizeof file, "%s/init.lua", path);
  if (push_chunk(L, file)) return;
  alb_raise(L, "module '%s' not found: the game exposes none, and the mod has no %s.lua or %s",
            name, path, file);
}

static void set_loaded(lua_State *L, int loaded) {
  lua_pushvalue(L, 1);
  lua_insert(L, -2);
  lua_rawset(L, loaded);
}

static int require(lua_State *L) {
  luaL_checktype(L, 1, LUA_TSTRING);
  const char *name = lua_tostring(L, 1);
  const instance *self = instance_of(L);
  lua_settop(L, 1);
  lua_rawgetp(L, LUA_REGISTRYINDEX, &loaded_key);
  lua_pushvalue(L, 1);
  if (lua_rawget(L, 2) != LUA_TNIL) {
    if (lua_touserdata(L, -1) == &unfinished)
      alb_raise(L, "module '%s' requires itself, or has failed before", name);
    return 1;
  }
  if (alb_shows_module(&self->host->exposure, name) && alb_push_module(L, self->ctx, name))
    return 1;
  push_own_module(L, name);
  lua_pushlightuserdata(L, (void *)&unfinished);
  set_loaded(L, 2);
  lua_pushvalue(L, 1);
  lua_call(L, 1, 1);
  if (lua_isnil(L, -1)) lua_pushboolean(L, true);
  lua_pushvalue(L, -1);
  set_loaded(L, 2);
  return 1;
}

static int push_text(lua_State *L) {
  const alb_text *text = lua_touserdata(L, 1);
  lua_pushlstring(L, text->bytes ? text->bytes : "", text->length);
  return 1;
}

/* Each file has one such name, which means the same in a folder and in a zip on any system. */
static bool is_plain_path(const char *path, size_t length) {
  if (!length || length > MAX_FILE_NAME || strcspn(path, "\\:") != length) return false;
  for (slice rest = slice_of(path), part; length_of(rest);)
    if (!length_of(part = alb_split(&rest, "/")) || alb_is_word(part, ".")) return false;
  return path[length - 1] != '/' && alb_stays_inside(path);
}

int alb_mod_read(lua_State *L) {
  luaL_checktype(L, 1, LUA_TSTRING);
  const char *given = lua_tostring(L, 1), *path = given + (strncmp(given, "./", 2) == 0 ? 2 : 0);
  if (!is_plain_path(path, lua_rawlen(L, 1) - (size_t)(path - given)))
    alb_raise(L,
              "mod.read: cannot read '%.200s': name a file of the mod's own, as in 'data/map.txt'",
              given);
  alb_text text;
  alb_error error;
  alb_status status = alb_read_source(instance_of(L)->mod, path, &text, &error);
  size_t work = READ_COST + text.length / 16;
  int pushed = status ? LUA_OK : alb_protect(L, push_text, &text, 0, 1, false);
  alb_text_free(&text);
  if (pushed != LUA_OK) lua_error(L);
  if (status == ALB_ERROR_MEMORY) alb_raise_memory(L);
  alb_jail_charge(L, work);
  if (!status) return 1;
  lua_pushnil(L);
  lua_pushfstring(L, "cannot read %s: %s", path, error.message);
  return 2;
}

static void copy_fields(lua_State *L, int from, const char *const *names) {
  for (; *names; names++) {
    lua_getfield(L, from, *names);
    lua_setfield(L, -2, *names);
  }
}

/* It lists what is allowed, so that nothing that `albedo` gains later reaches mods unseen. */
void alb_open_require(lua_State *L) {
  static const char *const libraries[] = {"coroutine", "debug", "math", "string",
                                          "table",     "utf8",  NULL};
  static const char *const of_albedo[] = {"copy",   "equal",  "fields",  "gather",  "into",
                                          "new",    "resize", "scatter", "totable", "type",
                                          "typeof", "valid",  "version", NULL};
  int top = lua_gettop(L);
  lua_pushglobaltable(L);
  lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_getfield(L, -1, "albedo");
  lua_pushnil(L);
  lua_setfield(L, -3, "albedo");
  lua_newtable(L);
  copy_fields(L, top + 1, libraries);
  lua_createtable(L, 0, 16);
  copy_fields(L, top + 3, of_albedo);
  lua_setfield(L, -2, "albedo");
  lua_pushlightuserdata(L, (void *)&unfinished);
  lua_setfield(L, -2, "init");
  lua_rawsetp(L, LUA_REGISTRYINDEX, &loaded_key);
  lua_register(L, "require", require);
  lua_settop(L, top);
}
