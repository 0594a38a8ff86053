/* A mod's `print`. The game's log may be slow, and waiting for it is not on the mod's budget. */
#include "bind/mods/api/api.h"

enum { LINE_COST = 100 };                          /* in instructions */
enum { MOST_LINES = 10000, MOST_BYTES = 1 << 20 }; /* in one call */

static bool is_full(const instance *self) {
  return self->printed_lines > MOST_LINES || self->printed_bytes > MOST_BYTES;
}

/* A zero byte would end the line early. */
static void push_line(lua_State *L, const char *text, size_t size) {
  luaL_Buffer line;
  luaL_buffinit(L, &line);
  for (size_t i = 0; i < size; i++) {
    if (text[i])
      luaL_addchar(&line, text[i]);
    else
      luaL_addstring(&line, "\\0");
  }
  luaL_pushresult(&line);
}

static void log_line(lua_State *L, const char *text, size_t size) {
  instance *self = instance_of(L);
  const alb_mods_options *game = &self->host->options;
  alb_jail_charge(L, LINE_COST + size);
  if (is_full(self)) return;
  self->printed_lines++;
  self->printed_bytes += size;
  if (is_full(self))
    lua_pushliteral(L, "(too much output: the rest of this call's is left out)");
  else
    push_line(L, text, size);
  if (game->print) game->print(game->context, self->name, lua_tostring(L, -1));
  lua_pop(L, 1);
}

/* Line by line, so that the game's log can put the mod's name before each. */
static void log_lines(lua_State *L, const char *text, size_t length) {
  for (size_t at = 0, size; at <= length; at += size + 1) {
    const char *end = memchr(text + at, '\n', length - at);
    size = end ? (size_t)(end - text) - at : length - at;
    log_line(L, text + at, size);
  }
}

int alb_mod_print(lua_State *L) {
  int count = lua_gettop(L);
  luaL_Buffer line;
  luaL_buffinit(L, &line);
  for (int i = 1; i <= count; i++) {
    if (i > 1) luaL_addchar(&line, '\t');
    size_t length = 0;
    alb_jail_tostring(L, i, &length);
    luaL_addvalue(&line);
  }
  luaL_pushresult(&line);
  log_lines(L, lua_tostring(L, -1), lua_rawlen(L, -1));
  return 0;
}
