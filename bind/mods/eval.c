/* Runs a line from the host's console inside a mod. */
#include "bind/mods/host.h"

enum { LONGEST_ANSWER = 64 * 1024, MOST_ENTRIES = 100, DEEPEST_TABLE = 3 };

typedef struct evaluation {
  const char *line;
  alb_text *answer;
  bool failed;
} evaluation;

static void put(alb_text *out, const char *text, size_t length) {
  if (out->length >= LONGEST_ANSWER) return;
  size_t kept = length < LONGEST_ANSWER - out->length ? length : LONGEST_ANSWER - out->length;
  while (kept < length && (text[kept] & 0xC0) == 0x80 && out->length + kept < LONGEST_ANSWER + 3)
    kept++;
  for (size_t i = 0; i < kept; i++) alb_text_add(out, text[i] ? text + i : "\\0", text[i] ? 1 : 2);
  if (out->length >= LONGEST_ANSWER) alb_text_put(out, "...");
}

static void put_word(alb_text *out, const char *text) { put(out, text, strlen(text)); }
static void put_value(lua_State *L, alb_text *out, int index, int depth);

static void put_key(lua_State *L, alb_text *out, int index) {
  bool is_name = lua_type(L, index) == LUA_TSTRING;
  if (!is_name) put_word(out, "[");
  put_value(L, out, index, is_name ? 0 : DEEPEST_TABLE);
  put_word(out, is_name ? " = " : "] = ");
}

static void put_table(lua_State *L, alb_text *out, int table, int depth) {
  lua_Integer count = 0;
  put_word(out, "{");
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    put_word(out, count++ ? ", " : " ");
    if (depth == DEEPEST_TABLE || count > MOST_ENTRIES || out->length >= LONGEST_ANSWER) {
      put_word(out, "...");
      lua_pop(L, 2);
      break;
    }
    int key = lua_gettop(L) - 1;
    if (!lua_isinteger(L, key) || lua_tointeger(L, key) != count) put_key(L, out, key);
    put_value(L, out, key + 1, depth + 1);
  }
  put_word(out, count ? " }" : "}");
}

static void put_value(lua_State *L, alb_text *out, int index, int depth) {
  alb_need_stack(L, 8);
  bool shows_itself = luaL_getmetafield(L, index, "__tostring") != LUA_TNIL;
  lua_pop(L, shows_itself);
  if (lua_istable(L, index) && !shows_itself) {
    put_table(L, out, index, depth);
    return;
  }
  const char *quote = depth && lua_type(L, index) == LUA_TSTRING ? "\"" : "";
  size_t length = 0;
  const char *text = alb_jail_tostring(L, index, &length);
  put_word(out, quote);
  put(out, text, length);
  put_word(out, quote);
  lua_pop(L, 1);
}

static int put_values(lua_State *L) {
  const evaluation *e = lua_touserdata(L, 1);
  for (int i = 2; i <= lua_gettop(L); i++) {
    if (i > 2) put_word(e->answer, "\t");
    put_value(L, e->answer, i, 0);
  }
  return 0;
}

static int compile(lua_State *L) {
  const char *text = lua_touserdata(L, 1);
  alb_jail_load(L, text, strlen(text), "console");
  return 1;
}

/* It tries the line as an expression first, as Lua's own prompt does. */
static int run_line(lua_State *L) {
  const evaluation *e = lua_touserdata(L, 1);
  const char *expression = lua_pushfstring(L, "return %s", e->line);
  if (alb_protect(L, compile, (void *)expression, 0, 1, false) != LUA_OK) {
    lua_pop(L, 1);
    alb_jail_load(L, e->line, strlen(e->line), "console");
  }
  lua_remove(L, 2);
  lua_call(L, 0, LUA_MULTRET);
  return put_values(L);
}

/* An overrun cannot be caught, so the charges raise it again. */
static int evaluate(lua_State *L) {
  evaluation *e = lua_touserdata(L, 1);
  e->failed = alb_protect(L, run_line, e, 0, 0, false) != LUA_OK;
  alb_jail_charge(L, 0);
  if (!e->failed) return 0;
  alb_text_free(e->answer);
  if (alb_protect(L, put_values, e, 1, 0, false) != LUA_OK) put_word(e->answer, "it failed");
  alb_jail_charge(L, 0);
  return 0;
}

static alb_status run(mod *m, evaluation *e, alb_error *error) {
  if (!m->running) return alb_fail(error, ALB_ERROR_UNAVAILABLE, "'%s' is disabled", m->info.name);
  if (!alb_call_mod(m->running, evaluate, e))
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "'%s' is now disabled: %s", m->info.name,
                    m->reason);
  alb_text_add(e->answer, "", 1);
  if (e->answer->failed) return alb_out_of_memory(error);
  return e->failed ? alb_fail(error, ALB_ERROR_DATA, "%s", e->answer->bytes) : ALB_OK;
}

const char *alb_mods_eval(alb_mods *mods, const char *name, const char *line, alb_error *error) {
  if (!line) alb_fail(error, ALB_ERROR_ARGUMENT, "alb_mods_eval needs a line");
  mod *m = line ? alb_find_mod(mods, name, error) : NULL;
  if (!m || alb_begin_host_work(mods, "alb_mods_eval", error)) return NULL;
  alb_text answer = {.memory = mods->memory};
  alb_status status = run(m, &(evaluation){line, &answer, false}, error);
  alb_text_free(&mods->answer); /* only now, since the line may be the last answer */
  mods->answer = answer;
  alb_end_host_work(mods);
  return status ? NULL : answer.bytes;
}
