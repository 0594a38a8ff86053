/* The record of a failure. It is written without Lua's memory, which may have run out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bind/mods/jail/internal.h"
#include "reflect/base/error.h"

enum { MAX_FRAMES = 20, LEVELS_TO_SEARCH = 250, LONGEST_FRAME = 400, MAX_LINE_DIGITS = 9 };
enum { DEEP_LEVEL = 20000 };

static const char heading[] = "stack traceback:";

/* Cuts between the characters of UTF-8. */
static void copy_text(char *to, size_t room, const char *text, size_t length) {
  if (length >= room)
    for (length = room - 1; length && (text[length] & 0xC0) == 0x80;) length--;
  memmove(to, text, length);
  to[length] = '\0';
}

static const char *file_of(const lua_Debug *frame) {
  return frame->source[0] == '@' ? frame->source + 1 : frame->short_src;
}

static void describe_frame(char line[LONGEST_FRAME], const lua_Debug *frame) {
  int at = frame->currentline > 0 ? snprintf(line, LONGEST_FRAME, "\n\t%.250s:%d: ", file_of(frame),
                                             frame->currentline)
                                  : snprintf(line, LONGEST_FRAME, "\n\t[C]: ");
  size_t room = LONGEST_FRAME - (size_t)at;
  if (frame->name)
    snprintf(line + at, room, "in function '%.60s'", frame->name);
  else if (frame->what[0] == 'm')
    snprintf(line + at, room, "in main chunk");
  else
    snprintf(line + at, room, "in the function at line %d", frame->linedefined);
}

/* False when the traceback is full. */
static bool add_frame(alb_jail_failure *failure, const lua_Debug *frame, int count) {
  static const char more[] = "\n\t...";
  char line[LONGEST_FRAME];
  describe_frame(line, frame);
  size_t length = strlen(failure->traceback), room = sizeof failure->traceback - length;
  bool fits = count < MAX_FRAMES && strlen(line) + sizeof more <= room;
  snprintf(failure->traceback + length, room, "%s", fits ? line : more);
  return fits;
}

static bool add_thread(alb_jail_failure *failure, lua_State *L, int *count) {
  lua_Debug frame;
  for (int level = 0; level < LEVELS_TO_SEARCH && lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "Sln", &frame);
    if (alb_jail_of(L)->in_handler && !level && !*count) frame.name = NULL;
    if (frame.currentline > 0 && !failure->line) {
      failure->line = frame.currentline;
      copy_text(failure->file, sizeof failure->file, file_of(&frame), strlen(file_of(&frame)));
    }
    /* Leave out the host's own functions, and all but the first of a run of C functions. */
    if (frame.currentline <= 0 && (!frame.name || (!failure->line && *count))) continue;
    if (!add_frame(failure, &frame, (*count)++)) return false;
  }
  return true;
}

static bool appears_further_in(const alb_jail *jail, const alb_jail_entry *entry) {
  const alb_jail_entry *inner = jail->entry;
  while (inner->thread != entry->thread) inner = inner->previous;
  return inner != entry;
}

void alb_jail_locate(alb_jail *jail) {
  alb_jail_failure *failure = &jail->failure;
  if (failure->kind) return;
  failure->line = 0;
  failure->file[0] = '\0';
  memcpy(failure->traceback, heading, sizeof heading);
  lua_Debug frame;
  jail->is_deep = jail->entry && lua_getstack(jail->entry->thread, DEEP_LEVEL, &frame);
  int count = 0;
  for (const alb_jail_entry *entry = jail->entry; entry; entry = entry->previous)
    if (!appears_further_in(jail, entry) && !add_thread(failure, entry->thread, &count)) break;
}

static void commit(alb_jail *jail, alb_jail_fault kind, const char *message, size_t length) {
  copy_text(jail->failure.message, sizeof jail->failure.message, message, length);
  jail->failure.kind = kind;
  atomic_fetch_or(&jail->alerts, ALERT_FAILED);
  if (PEEK(jail->alerts) & ALERT_WATCHDOG) alb_watchdog_settle(jail);
  alb_jail_interrupt(jail);
}

/* Lua shortens a long name to "...its/end.lua". */
static bool names_file(const char *name, size_t length, const char *file) {
  size_t whole = strlen(file);
  return length > 3 && length - 3 <= whole && strncmp(name, "...", 3) == 0 &&
         memcmp(name + 3, file + whole - (length - 3), length - 3) == 0;
}

/* Takes a leading "file:line: " as the place, and gives the rest. */
static const char *take_place(alb_jail_failure *failure, const char *text) {
  for (size_t i = 1; i < sizeof failure->file && text[i - 1] && text[i - 1] != '\n'; i++) {
    size_t digits = text[i] == ':' ? strspn(text + i + 1, "0123456789") : 0;
    if (!digits || digits > MAX_LINE_DIGITS || strncmp(text + i + 1 + digits, ": ", 2) != 0)
      continue;
    bool is_source = text[0] == '[' || (i > 4 && memcmp(text + i - 4, ".lua", 4) == 0) ||
                     (strlen(failure->file) == i && memcmp(text, failure->file, i) == 0);
    if (!is_source) break;
    if (!names_file(text, i, failure->file))
      copy_text(failure->file, sizeof failure->file, text, i);
    failure->line = (int)strtol(text + i + 1, NULL, 10);
    return text + i + digits + 3;
  }
  return text;
}

static void fail_with_text(alb_jail *jail, alb_jail_fault kind, const char *text) {
  alb_jail_failure *failure = &jail->failure;
  if (failure->kind) return;
  alb_jail_locate(jail);
  /* coroutine.wrap puts its caller's place before that of the error. */
  for (const char *rest; (rest = take_place(failure, text)) != text;) text = rest;
  const char *traceback = strstr(text, "\nstack traceback:\n");
  if (traceback)
    copy_text(failure->traceback, sizeof failure->traceback, traceback + 1, strlen(traceback + 1));
  commit(jail, kind, text, traceback ? (size_t)(traceback - text) : strlen(text));
}

void alb_jail_fail(alb_jail *jail, alb_jail_fault kind, const char *format, ...) {
  if (jail->failure.kind) return;
  char text[sizeof jail->failure];
  ALB_FORMAT(text, format);
  fail_with_text(jail, kind, text);
}

void alb_jail_fail_memory(alb_jail *jail) {
  if (jail->failure.kind) return;
  bool was_refused = PEEK(jail->alerts) & ALERT_REFUSED;
  if (!was_refused || !jail->failure.traceback[0]) alb_jail_locate(jail);
  char text[sizeof jail->failure.message];
  alb_jail_fault kind = ALB_JAIL_MEMORY;
  if (PEEK(jail->alerts) & ALERT_OVERDUE) {
    kind = ALB_JAIL_TIME;
    snprintf(text, sizeof text, OVER_TIME, (double)jail->time_budget / 1e6);
  } else if (was_refused && jail->refused.size <= room_left(jail)) {
    snprintf(text, sizeof text, "not enough memory");
  } else {
    snprintf(text, sizeof text, "%snot enough memory: over its cap of %zu KB",
             jail->is_deep ? "stack overflow, and so " : "", jail->cap / 1024);
  }
  commit(jail, kind, text, strlen(text));
}

/* The place was noted when it happened. */
void alb_jail_fail_unfinalized(alb_jail *jail) {
  const char *text = jail->warned_of_memory
                         ? "not enough memory"
                         : "stack overflow: calls nest too deeply to collect garbage";
  if (!jail->failure.kind)
    commit(jail, jail->warned_of_memory ? ALB_JAIL_MEMORY : ALB_JAIL_ERROR, text, strlen(text));
}

static int describe_error(lua_State *L) {
  if (lua_type(L, 1) == LUA_TNUMBER && lua_tostring(L, 1)) return 1;
  return luaL_callmeta(L, 1, "__tostring");
}

/* The error's __tostring is the mod's code: it runs protected, and under the same budget. */
static void fail_with_object(alb_jail *jail, lua_State *L, lua_State *worker) {
  const char *type = luaL_typename(L, -1);
  alb_jail_entry entry;
  if (lua_checkstack(L, 2) && lua_checkstack(worker, 2) && alb_jail_descend(jail, worker, &entry)) {
    lua_pushcfunction(L, describe_error);
    lua_pushvalue(L, -2);
    lua_xmove(L, worker, 2);
    bool described = lua_pcall(worker, 1, 1, 0) == LUA_OK && lua_type(worker, -1) == LUA_TSTRING;
    alb_jail_ascend(&entry);
    if (described) fail_with_text(jail, ALB_JAIL_ERROR, lua_tostring(worker, -1));
    lua_pop(worker, 1);
  }
  alb_jail_fail(jail, ALB_JAIL_ERROR, "raised a %s value as an error", type);
}

void alb_jail_fail_with(lua_State *L, lua_State *worker) {
  alb_jail *jail = alb_jail_of(L);
  if (PEEK(jail->alerts) & ALERT_REFUSED) alb_jail_fail_memory(jail);
  if (jail->failure.kind) return;
  if (lua_type(L, -1) == LUA_TSTRING)
    fail_with_text(jail, ALB_JAIL_ERROR, lua_tostring(L, -1));
  else
    fail_with_object(jail, L, worker);
}

static void blame_culprit(lua_State *L, alb_jail_failure *failure) {
  lua_Debug frame;
  int top = lua_gettop(L);
  for (int level = 1; !failure->line && lua_getstack(L, level, &frame); level++) {
    if (lua_getlocal(L, &frame, ALB_JAIL_CULPRIT) && lua_isfunction(L, -1) &&
        lua_getinfo(L, ">S", &frame) && frame.linedefined > 0) {
      failure->line = frame.currentline = frame.linedefined;
      frame.name = NULL;
      copy_text(failure->file, sizeof failure->file, file_of(&frame), strlen(file_of(&frame)));
      memcpy(failure->traceback, heading, sizeof heading);
      add_frame(failure, &frame, 0);
    }
    lua_settop(L, top);
  }
}

int alb_jail_on_error(lua_State *L) {
  alb_jail_of(L)->in_handler = true;
  alb_jail_fail_with(L, L);
  blame_culprit(L, &alb_jail_of(L)->failure);
  return 1;
}

const alb_jail_failure *alb_jail_failed(const alb_jail *jail) {
  return jail->failure.kind ? &jail->failure : NULL;
}
