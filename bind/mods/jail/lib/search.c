/* string.find, match, gmatch and gsub. */
#include <string.h>

#include "bind/mods/jail/lib/pattern.h"

enum { TEXT = 1, PATTERN, REPLACEMENT };

static void start_matcher(matcher *m, lua_State *L, int text, int pattern) {
  size_t size, length;
  m->L = L;
  m->text = luaL_checklstring(L, text, &size);
  m->text_end = m->text + size;
  m->pattern = luaL_checklstring(L, pattern, &length);
  m->pattern_end = m->pattern + length;
  m->steps = 0;
}

static bool take_anchor(matcher *m) {
  bool is_anchored = *m->pattern == '^';
  m->pattern += is_anchored;
  return is_anchored;
}

/* From 0. One more than the size if the position is further out. */
static size_t start_offset(const matcher *m, int argument) {
  lua_Integer position = luaL_optinteger(m->L, argument, 1), size = m->text_end - m->text;
  if (position > 0) return (size_t)(position - 1 > size ? size + 1 : position - 1);
  return position == 0 || position < -size ? 0 : (size_t)(size + position);
}

/* A pattern with no captures has the whole match as its first. */
static capture capture_at(const matcher *m, int index, const char *start, const char *end) {
  if (index >= m->capture_count) {
    if (index) luaL_error(m->L, "invalid capture index %%%d", index + 1);
    return (capture){start, end - start};
  }
  if (m->captures[index].length == CAPTURE_OPEN) luaL_error(m->L, "unfinished capture");
  return m->captures[index];
}

static void push_capture(const matcher *m, capture part) {
  if (part.length == CAPTURE_POSITION)
    lua_pushinteger(m->L, part.start - m->text + 1);
  else
    lua_pushlstring(m->L, part.start, (size_t)part.length);
}

static int push_captures(const matcher *m, const char *start, const char *end) {
  int count = m->capture_count || !start ? m->capture_count : 1;
  luaL_checkstack(m->L, count, "too many captures");
  for (int i = 0; i < count; i++) push_capture(m, capture_at(m, i, start, end));
  return count;
}

static bool is_literal(const matcher *m) {
  static const char special[] = "^$*+?.([%-";
  const char *at = m->pattern;
  while ((at += strcspn(at, special)) < m->pattern_end && !*at) at++;
  spend_bytes(m->L, (size_t)(at - m->pattern));
  return at == m->pattern_end;
}

static const char *find_literal(const matcher *m, const char **start) {
  size_t size = (size_t)(m->text_end - *start), length = (size_t)(m->pattern_end - m->pattern);
  const char *found = alb_find_bytes(*start, size, m->pattern, length);
  spend_bytes(m->L, found ? (size_t)(found - *start) + length : size);
  *start = found;
  return found ? found + length : NULL;
}

static int search(lua_State *L, bool gives_positions) {
  matcher m;
  start_matcher(&m, L, TEXT, PATTERN);
  const char *start = m.text + start_offset(&m, 3), *end = NULL;
  m.capture_count = 0;
  if (start <= m.text_end && gives_positions && (lua_toboolean(L, 4) || is_literal(&m)))
    end = find_literal(&m, &start);
  else if (start <= m.text_end)
    end = alb_pattern_search(&m, &start, take_anchor(&m) ? start : m.text_end, NULL);
  if (!end) {
    luaL_pushfail(L);
    return 1;
  }
  if (!gives_positions) return push_captures(&m, start, end);
  lua_pushinteger(L, start - m.text + 1);
  lua_pushinteger(L, end - m.text);
  return 2 + push_captures(&m, NULL, NULL);
}

static int find(lua_State *L) { return search(L, true); }
static int match(lua_State *L) { return search(L, false); }

/* Its third upvalue is the offset to go on from, and its fourth whether a match ended there. */
static int next_match(lua_State *L) {
  matcher m;
  start_matcher(&m, L, lua_upvalueindex(TEXT), lua_upvalueindex(PATTERN));
  const char *start = m.text + lua_tointeger(L, lua_upvalueindex(3));
  bool has_matched = lua_toboolean(L, lua_upvalueindex(4));
  const char *end = alb_pattern_search(&m, &start, m.text_end, has_matched ? start : NULL);
  if (!end) return 0;
  lua_pushinteger(L, end - m.text);
  lua_replace(L, lua_upvalueindex(3));
  if (!has_matched) lua_copy(L, lua_upvalueindex(TEXT), lua_upvalueindex(4));
  return push_captures(&m, start, end);
}

static int gmatch(lua_State *L) {
  matcher m;
  start_matcher(&m, L, TEXT, PATTERN);
  size_t offset = start_offset(&m, 3);
  lua_settop(L, PATTERN);
  lua_pushinteger(L, (lua_Integer)offset);
  lua_pushboolean(L, false);
  lua_pushcclosure(L, next_match, 4);
  return 1;
}

static void add_bytes(luaL_Buffer *out, const char *start, const char *end) {
  make_room(out, (size_t)(end - start));
  luaL_addlstring(out, start, (size_t)(end - start));
}

static void add_escape(const matcher *m, luaL_Buffer *out, const char *code, capture whole) {
  if (*code != '%' && (*code < '0' || *code > '9'))
    luaL_error(m->L, "invalid use of '%%' in replacement string");
  capture part = *code == '%' ? (capture){code, 1} : whole;
  if (*code > '0') part = capture_at(m, *code - '1', whole.start, whole.start + whole.length);
  if (part.length == CAPTURE_POSITION) {
    push_capture(m, part);
    add_value(out);
  } else {
    add_bytes(out, part.start, part.start + part.length);
  }
}

static void add_template(const matcher *m, luaL_Buffer *out, capture whole) {
  size_t length;
  const char *at = lua_tolstring(m->L, REPLACEMENT, &length), *end = at + length;
  for (const char *escape; (escape = memchr(at, '%', (size_t)(end - at))); at = escape + 2) {
    spend(m->L, alb_jail_of(m->L), 1);
    add_bytes(out, at, escape);
    add_escape(m, out, escape + 1, whole);
  }
  add_bytes(out, at, end);
}

static void add_looked_up(const matcher *m, luaL_Buffer *out, const char *start, const char *end) {
  lua_State *L = m->L;
  if (lua_istable(L, REPLACEMENT)) {
    push_capture(m, capture_at(m, 0, start, end));
    lua_gettable(L, REPLACEMENT);
  } else {
    lua_pushvalue(L, REPLACEMENT);
    lua_call(L, push_captures(m, start, end), 1);
  }
  if (!lua_toboolean(L, -1)) {
    lua_pop(L, 1);
    add_bytes(out, start, end);
  } else if (lua_isstring(L, -1)) {
    add_value(out);
  } else {
    luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
  }
}

static int gsub(lua_State *L) {
  matcher m;
  start_matcher(&m, L, TEXT, PATTERN);
  lua_Integer count = 0, most = luaL_optinteger(L, 4, LUA_MAXINTEGER);
  bool is_template = lua_isstring(L, REPLACEMENT);
  luaL_argexpected(L, is_template || lua_isfunction(L, REPLACEMENT) || lua_istable(L, REPLACEMENT),
                   REPLACEMENT, "string/function/table");
  const char *last = m.text_end, *done = m.text, *start = m.text, *end = NULL;
  if (take_anchor(&m)) {
    last = m.text;
    most = most > 1 ? 1 : most;
  }
  luaL_Buffer out;
  luaL_buffinit(L, &out);
  for (; count < most && (end = alb_pattern_search(&m, &start, last, end)); count++) {
    spend(L, alb_jail_of(L), CALL_WORK);
    add_bytes(&out, done, start);
    if (is_template)
      add_template(&m, &out, (capture){start, end - start});
    else
      add_looked_up(&m, &out, start, end);
    done = start = end;
  }
  if (count) {
    add_bytes(&out, done, m.text_end);
    luaL_pushresult(&out);
  } else {
    lua_pushvalue(L, TEXT);
  }
  lua_pushinteger(L, count);
  return 2;
}

void alb_jail_open_search(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"find", find}, {"gmatch", gmatch}, {"gsub", gsub}, {"match", match}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
