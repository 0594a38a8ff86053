/* Line editing and Ctrl-C. libedit is opened on first use, so no other subcommand loads it, and
   the command runs without it. Its callbacks and signals carry no context, hence the globals. */
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "reflect/os/library.h"

enum { HISTORY_LINES = 1000, COMPLETER = 2 /* its index in read_line */ };

typedef char **Completer(const char *word, int start, int end);

static struct editor {
  char *(*readline)(const char *prompt);
  int (*add_history)(const char *line);
  void (*stifle_history)(int lines);
  int (*read_history)(const char *path);
  int (*write_history)(const char *path);
  char **(*completion_matches)(const char *word, char *(*next)(const char *word, int index));
  Completer **rl_attempted_completion_function;
  const char **rl_basic_word_break_characters;
  char **rl_line_buffer;
  int *rl_attempted_completion_over, *rl_completion_append_character;
} edit;

static lua_State *state;
static volatile sig_atomic_t interrupted;

#define IMPORT(name) \
  { #name, offsetof(struct editor, name), NULL }
static const alb_import imports[] = {IMPORT(readline),
                                     IMPORT(add_history),
                                     IMPORT(stifle_history),
                                     IMPORT(read_history),
                                     IMPORT(write_history),
                                     IMPORT(completion_matches),
                                     IMPORT(rl_attempted_completion_function),
                                     IMPORT(rl_basic_word_break_characters),
                                     IMPORT(rl_line_buffer),
                                     IMPORT(rl_attempted_completion_over),
                                     IMPORT(rl_completion_append_character)};

/* The candidates are a list on top of the stack. */
static char *next_candidate(const char *word, int is_later) {
  static lua_Integer index;
  (void)word;
  index = is_later ? index + 1 : 1;
  lua_rawgeti(state, -1, index);
  size_t length = 0;
  const char *name = lua_tolstring(state, -1, &length);
  char *copy = name ? malloc(length + 1) : NULL;
  if (copy) memcpy(copy, name, length + 1);
  lua_pop(state, 1);
  return copy;
}

static int call_completer(lua_State *L) {
  lua_pushstring(L, *edit.rl_line_buffer);
  lua_insert(L, 2);
  lua_call(L, 2, 1);
  return 1;
}

static char **complete(const char *word, int start, int end) {
  (void)start;
  *edit.rl_attempted_completion_over = 1; /* or it would try file names */
  *edit.rl_completion_append_character = '\0';
  lua_pushcfunction(state, call_completer);
  lua_pushvalue(state, COMPLETER);
  lua_pushinteger(state, end);
  bool found = lua_pcall(state, 2, 1, 0) == LUA_OK && lua_istable(state, -1);
  char **matches = found ? edit.completion_matches(word, next_candidate) : NULL;
  lua_pop(state, 1);
  return matches;
}

/* open(history_file?): whether lines can be edited. */
static int open_editor(lua_State *L) {
  bool found = alb_open_library("libedit.so.2", "editing", imports,
                                sizeof imports / sizeof *imports, &edit, NULL) == ALB_OK;
  if (found) {
    /* In the C locale libedit drops all that is not ASCII. */
    const char *locale = setlocale(LC_CTYPE, "");
    if (!locale || strcmp(locale, "C") == 0) (void)setlocale(LC_CTYPE, "C.UTF-8");
    *edit.rl_attempted_completion_function = complete;
    *edit.rl_basic_word_break_characters = " \t\n!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~";
    edit.stifle_history(HISTORY_LINES);
    if (lua_isstring(L, 1)) edit.read_history(lua_tostring(L, 1));
  }
  lua_pushboolean(L, found);
  return 1;
}

/* A signal that comes while the editor is between two reads interrupts neither. */
static void note_interrupt(int number) {
  interrupted = number;
  platform_interrupt_read_soon(true);
}

/* read(prompt, completer): the line, or nil; and whether Ctrl-C ended it. The completer is given
   the line and the number of bytes before the cursor, and returns a list of words. */
static int read_line(lua_State *L) {
  const char *prompt = luaL_checkstring(L, 1);
  state = L;
  interrupted = 0;
  (void)fflush(stdout);
  platform_on_interrupt(note_interrupt);
  char *line = edit.readline(prompt);
  platform_on_interrupt(NULL);
  platform_interrupt_read_soon(false);
  lua_pushstring(L, line);
  free(line);
  lua_pushboolean(L, interrupted);
  return 2;
}

/* remember(line, history_file?) */
static int remember(lua_State *L) {
  edit.add_history(luaL_checkstring(L, 1));
  if (lua_isstring(L, 2)) edit.write_history(lua_tostring(L, 2));
  return 0;
}

static void stop(lua_State *L, lua_Debug *where) {
  (void)where;
  lua_sethook(L, NULL, 0, 0);
  luaL_error(L, "interrupted");
}

/* Lua allows lua_sethook in a signal handler. */
static void stop_soon(int number) {
  (void)number;
  lua_sethook(state, stop, LUA_MASKCOUNT, 1);
}

/* call(chunk, handler): as xpcall, but Ctrl-C raises an error in the chunk. */
static int call(lua_State *L) {
  lua_settop(L, 2);
  lua_pushvalue(L, 1);
  state = L;
  platform_on_interrupt(stop_soon);
  int status = lua_pcall(L, 0, LUA_MULTRET, 2);
  platform_on_interrupt(NULL);
  if (lua_gethook(L) == stop) lua_sethook(L, NULL, 0, 0);
  luaL_checkstack(L, 1, "too many results");
  lua_pushboolean(L, status == LUA_OK);
  lua_replace(L, 2);
  return lua_gettop(L) - 1;
}

int repl_open_terminal(lua_State *L) {
  static const luaL_Reg functions[] = {{"open", open_editor},
                                       {"read", read_line},
                                       {"remember", remember},
                                       {"call", call},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
