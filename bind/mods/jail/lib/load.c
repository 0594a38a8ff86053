/* Compiles text. Some sources take the compiler quadratic time, so it gets them in pieces. */
#include <string.h>

#include "bind/mods/jail/internal.h"
#include "reflect/base/ascii.h"

enum { PIECE = 256 };

typedef struct source {
  const char *text, *name;
  size_t size;
  int status;
} source;

static const char *read_piece(lua_State *L, void *data, size_t *size) {
  source *from = data;
  *size = from->size < PIECE ? from->size : PIECE;
  spend(L, alb_jail_of(L), *size);
  from->text += *size;
  from->size -= *size;
  return from->text - *size;
}

static int compile(lua_State *L) {
  source *from = lua_touserdata(L, 1);
  from->status = lua_load(L, read_piece, from, from->name, "t");
  return 1;
}

/* Pushes the function or the error. The protected call keeps a message handler from seeing an
   error that lua_load goes on to catch. */
static bool load_text(lua_State *L, const char *text, size_t size, const char *name) {
  source from = {text, name, size, LUA_ERRRUN};
  lua_pushcfunction(L, compile);
  lua_pushlightuserdata(L, &from);
  lua_pcall(L, 1, 1, 0);
  spend(L, alb_jail_of(L), 0);
  return from.status == LUA_OK;
}

/* Lua shortens a long name, and gives none for some errors. */
static void raise_in_file(lua_State *L, const char *file) {
  const char *message = lua_tostring(L, -1);
  size_t length = strlen(file);
  bool is_shortened =
      length >= LUA_IDSIZE && strncmp(message, "...", 3) == 0 && strlen(message) >= LUA_IDSIZE;
  if (is_shortened)
    lua_pushfstring(L, "%s%s", file, message + LUA_IDSIZE - 1);
  else if (strncmp(message, file, length) != 0)
    lua_pushfstring(L, "%s:1: %s", file, message);
  lua_error(L);
}

/* A BOM, and a first line such as "#!/usr/bin/lua", which Lua too ignores in a file. */
static size_t preamble_size(const char *text, size_t size) {
  static const char mark[] = "\xEF\xBB\xBF";
  size_t at = alb_starts_with(text, size, mark) ? strlen(mark) : 0;
  if (at < size && text[at] == '#')
    while (at < size && text[at] != '\n' && text[at] != '\r') at++;
  return at;
}

void alb_jail_load(lua_State *L, const char *text, size_t size, const char *file) {
  size_t skipped = preamble_size(text, size);
  luaL_checkstack(L, 4, NULL);
  if (alb_starts_with(text, size, "\xFF\xFE") || alb_starts_with(text, size, "\xFE\xFF")) {
    lua_pushfstring(L, "%s:1: the file is UTF-16: save it as UTF-8", file);
    lua_error(L);
  }
  const char *name = lua_pushfstring(L, "@%s", file);
  if (!load_text(L, size ? text + skipped : "", size - skipped, name)) raise_in_file(L, file);
  lua_remove(L, -2);
}

static int call_reader(lua_State *L) {
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  for (;;) {
    lua_pushvalue(L, 1);
    lua_call(L, 0, 1);
    if (!lua_isnil(L, -1) && !lua_isstring(L, -1))
      return luaL_error(L, "reader function must return a string");
    size_t length = 0;
    lua_tolstring(L, -1, &length);
    if (!length) break;
    spend(L, alb_jail_of(L), CALL_WORK + length / BYTES_PER_UNIT);
    add_value(&text);
  }
  lua_pop(L, 1);
  luaL_pushresult(&text);
  return 1;
}

static int give_error(lua_State *L) {
  spend(L, alb_jail_of(L), 0);
  luaL_pushfail(L);
  lua_insert(L, -2);
  return 2;
}

int alb_jail_load_function(lua_State *L) {
  bool has_environment = !lua_isnone(L, 4);
  const char *name = luaL_optstring(L, 2, lua_isstring(L, 1) ? lua_tostring(L, 1) : "=(load)");
  const char *mode = luaL_optstring(L, 3, "t");
  lua_settop(L, 4);
  if (!lua_isstring(L, 1)) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_pushcfunction(L, call_reader);
    lua_pushvalue(L, 1);
    if (lua_pcall(L, 1, 1, 0) != LUA_OK) return give_error(L);
    lua_replace(L, 1);
  }
  if (!strchr(mode, 't')) {
    lua_pushliteral(L, "a mod can load only text");
    return give_error(L);
  }
  size_t size;
  const char *text = lua_tolstring(L, 1, &size);
  if (!load_text(L, text, size, name)) return give_error(L);
  if (has_environment) {
    lua_pushvalue(L, 4);
    lua_setupvalue(L, -2, 1);
  }
  return 1;
}
