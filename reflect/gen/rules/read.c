/* Runs a rules file in a Lua that can do nothing but list rules. */
#include <errno.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/rules/rule.h"

enum {
  MAX_RULES = 20000,
  MAX_TEXT = 1 << 14,
  MAX_FILE = 1 << 22,
  MAX_MEMORY = 1 << 26,
  MAX_STEPS = 20000000
};

#define CHUNK "rules"

/* Each letter is an argument: s a selector, m one of members, w words, t other text. */
static const struct {
  const char *name, *arguments, *usage;
} verbs[] = {
    [RULE_FUNCTIONS] = {"functions", "sw", "(\"names\", \"words\")"},
    [RULE_PARAMS] = {"params", "smw", "(\"functions\", \"names\" or a position, \"words\")"},
    [RULE_FIELDS] = {"fields", "smw", "(\"types\", \"names\", \"words\")"},
    [RULE_TYPES] = {"types", "sw", "(\"names\", \"words\")"},
    [RULE_CONSTANTS] = {"constants", "sw", "(\"names\", \"words\")"},
    [RULE_GLOBALS] = {"globals", "sw", "(\"names\", \"words\")"},
    [RULE_METHODS] = {"methods", "s", "(\"prefixes\")"},
    [RULE_STRIP] = {"strip", "s", "(\"prefixes\")"},
    [RULE_SNAKE_CASE] = {"snake_case", "", "()"},
    [RULE_MACRO] = {"macro", "tt", "(\"NAME\", \"int(int hi, int lo)\")"},
    [RULE_INSTANTIATE] = {"instantiate", "t", "(\"Array<int>\")"},
    [RULE_COUNTED] = {"counted", "t", "(\"engine::Ref\")"},
};

/* Makes the environment. `pairs` is sorted, so that the output is the same in every run. */
static const char prelude[] =
    "local env, unknown = ...\n"
    "for name in ('assert error ipairs math print select string table tonumber tostring type')"
    ":gmatch('%S+') do env[name] = _G[name] end\n"
    "math.random, math.randomseed, string.dump = nil\n"
    "local function before(a, b)\n"
    "  if type(a) == type(b) then return a < b end\n"
    "  return type(a) < type(b)\n"
    "end\n"
    "function env.pairs(t)\n"
    "  local keys, i = {}, 0\n"
    "  for key in pairs(t) do keys[#keys + 1] = key end\n"
    "  table.sort(keys, before)\n"
    "  return function() i = i + 1 return keys[i], t[keys[i]] end\n"
    "end\n"
    "return setmetatable(env, {__index = unknown})\n";

typedef struct Reader {
  const char *path;
  List *rules;
  size_t memory;
} Reader;

static Reader *reader_of(lua_State *lua) {
  void *reader;
  lua_getallocf(lua, &reader);
  return reader;
}

static void *reallocate(void *data, void *block, size_t old_size, size_t size) {
  Reader *reader = data;
  size_t others = reader->memory - (block ? old_size : 0);
  if (size > MAX_MEMORY - others) return NULL;
  reader->memory = others + size;
  if (size) return realloc(block, size);
  free(block);
  return NULL;
}

/* The file's line that is running: the outermost, as that is where a helper gets its names. */
static Place current_place(lua_State *lua) {
  enum { MAX_LEVELS = 200 };
  Place place = {.path = reader_of(lua)->path, .line = 1};
  lua_Debug frame;
  for (int level = 0; level < MAX_LEVELS && lua_getstack(lua, level, &frame); level++)
    if (lua_getinfo(lua, "Sl", &frame) && equal(frame.short_src, CHUNK))
      place.line = (unsigned)frame.currentline;
  return place;
}

_Noreturn static void fail(lua_State *lua, const char *message) {
  error_at(current_place(lua), "%s", as_utf8(message));
  exit(EXIT_FAILURE);
}

static void stop_runaway(lua_State *lua, lua_Debug *frame) {
  (void)frame;
  fail(lua, format("the file still runs after %d steps", MAX_STEPS));
}

static int fail_at_unknown(lua_State *lua) {
  List names = {0};
  const char *name = luaL_tolstring(lua, 2, NULL);
  for (size_t i = 0; i < COUNT_OF(verbs); i++) list_add(&names, verbs[i].name);
  const char *hint = suggestion(name, &names);
  fail(lua, format("a rules file has no '%s'%s", name,
                   *hint ? hint : format(": the rules are %s", join(&names, ", "))));
}

_Noreturn static void fail_at_usage(lua_State *lua, RuleKind kind) {
  fail(lua, format("write %s%s", verbs[kind].name, verbs[kind].usage));
}

/* On one line, as a long string may span several. */
static const char *text_at(lua_State *lua, int index, RuleKind kind) {
  size_t length = 0;
  const char *given = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &length) : "";
  if (length > MAX_TEXT) fail(lua, format("a rule's text is longer than %d bytes", MAX_TEXT));
  char *text = slice(given, length);
  for (char *at = text; (at = strpbrk(at, "\t\r\n")) != NULL;) *at = ' ';
  if (strlen(text) != length || !text[strspn(text, " ")]) fail_at_usage(lua, kind);
  return text;
}

static Selector selector_at(lua_State *lua, int index, RuleKind kind) {
  Selector selector = {0};
  const char *text = text_at(lua, index, kind), *colon = find_outside(text, ":");
  const char *problem = read_names(&selector, slice(text, (size_t)(colon - text)));
  if (!problem && *colon) problem = read_types(&selector, colon + 1);
  if (problem) fail(lua, problem);
  bool is_prefix = kind == RULE_STRIP || kind == RULE_METHODS;
  if ((is_prefix && !selector.names.count) || (kind == RULE_STRIP && *colon))
    fail_at_usage(lua, kind);
  return selector;
}

static void read_macro(lua_State *lua, Rule *rule) {
  const char *name = text_at(lua, 1, RULE_MACRO), *signature = text_at(lua, 2, RULE_MACRO);
  rule->macro = trimmed(name, strlen(name));
  rule->signature = trimmed(signature, strlen(signature));
  if (!is_identifier(rule->macro)) fail_at_usage(lua, RULE_MACRO);
}

/* The text goes into a line of C++, which it must not end or leave open. */
static void read_instance(lua_State *lua, Rule *rule) {
  const char *text = text_at(lua, 1, RULE_INSTANTIATE);
  rule->instance = trimmed(text, strlen(text));
  const char *closed = format("%s;", rule->instance);
  if (!identifier_length(rule->instance) || !strchr(text, '<') || strpbrk(text, ";{}@#\"'/\\") ||
      !*find_outside(closed, ";"))
    fail_at_usage(lua, RULE_INSTANTIATE);
}

static int add_rule(lua_State *lua) {
  RuleKind kind = (RuleKind)lua_tointeger(lua, lua_upvalueindex(1));
  const char *arguments = verbs[kind].arguments;
  int count = (int)strlen(arguments);
  if (lua_gettop(lua) != count) fail_at_usage(lua, kind);
  Rule *rule = NEW(Rule);
  *rule = (Rule){.kind = kind, .place = current_place(lua)};
  if (*arguments == 's') rule->subjects = selector_at(lua, 1, kind);
  if (kind == RULE_MACRO) read_macro(lua, rule);
  if (kind == RULE_INSTANTIATE) read_instance(lua, rule);
  if (kind == RULE_COUNTED) rule->instance = text_at(lua, 1, kind);
  if (kind == RULE_PARAMS && lua_isinteger(lua, 2)) rule->position = lua_tointeger(lua, 2);
  if (strchr(arguments, 'm') && !rule->position) rule->members = selector_at(lua, 2, kind);
  if (strchr(arguments, 'w')) rule->words = text_at(lua, count, kind);
  List *rules = reader_of(lua)->rules;
  if (rules->count == MAX_RULES) fail(lua, format("there are more than %d rules", MAX_RULES));
  list_add(rules, rule);
  return 0;
}

static void push_environment(lua_State *lua) {
  luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
  luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 1);
  luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
  luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
  luaL_loadbuffer(lua, prelude, sizeof prelude - 1, "=albedo");
  lua_newtable(lua);
  for (size_t i = 0; i < COUNT_OF(verbs); i++) {
    lua_pushinteger(lua, (lua_Integer)i);
    lua_pushcclosure(lua, add_rule, 1);
    lua_setfield(lua, -2, verbs[i].name);
  }
  lua_pushcfunction(lua, fail_at_unknown);
  lua_call(lua, 2, 1);
}

/* Restates Lua's error in the generator's form. */
static int fail_at_error(lua_State *lua) {
  const char *message = lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "an error with no message";
  if (!starts_with(message, CHUNK ":")) fail(lua, message);
  char *rest;
  unsigned long line = strtoul(message + strlen(CHUNK ":"), &rest, 10);
  complain(reader_of(lua)->path, (unsigned)line, as_utf8(rest + strspn(rest, ": ")));
  exit(EXIT_FAILURE);
}

static Text read_source(const char *path) {
  Text text = {0};
  char block[BUFSIZ];
  FILE *file = fopen(path, "rb");
  while (file && !feof(file) && !ferror(file) && text.length <= MAX_FILE)
    text_add_bytes(&text, block, fread(block, 1, sizeof block, file));
  if (!file || ferror(file))
    die(EXIT_FAILURE, "%s: cannot read the rules: %s", path, strerror(errno));
  fclose(file);
  if (text.length > MAX_FILE) die(EXIT_FAILURE, "%s: a rules file is at most 4 MiB", path);
  if (strlen(text_string(&text)) != text.length)
    die(EXIT_FAILURE, "%s: this is UTF-16, or not text: save it as UTF-8", path);
  return text;
}

static void run_file(Reader *reader) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  Text text = read_source(reader->path);
  const char *source = text_string(&text);
  if (starts_with(source, byte_order_mark)) source += strlen(byte_order_mark);
#if LUA_VERSION_NUM < 505
  lua_State *lua = lua_newstate(reallocate, reader);
#else
  lua_State *lua = lua_newstate(reallocate, reader, 0);
#endif
  if (!lua) die(EXIT_FAILURE, "out of memory");
  push_environment(lua);
  lua_pushcfunction(lua, fail_at_error);
  if (luaL_loadbufferx(lua, source, strlen(source), "=" CHUNK, "t") != LUA_OK) fail_at_error(lua);
  lua_pushvalue(lua, -3);
  lua_setupvalue(lua, -2, 1);
  lua_sethook(lua, stop_runaway, LUA_MASKCOUNT, MAX_STEPS);
  if (lua_pcall(lua, 0, 0, -2) != LUA_OK) /* all else ends in the handler */
    die(EXIT_FAILURE, "%s: the rules need more than 64 MiB of memory", reader->path);
  lua_close(lua);
}

List read_rules(const List *paths) {
  List rules = {0};
  foreach (const char, path, *paths) run_file(&(Reader){.path = path, .rules = &rules});
  return rules;
}
