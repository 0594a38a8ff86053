/* Lua's patterns, matched in steps that count against the budget. Lua's own matcher cannot be
   interrupted, and its running time cannot be told beforehand. */
#ifndef ALBEDO_BIND_MODS_JAIL_LIB_PATTERN_H
#define ALBEDO_BIND_MODS_JAIL_LIB_PATTERN_H

#include "bind/mods/jail/internal.h"

enum { MAX_CAPTURES = 32, CAPTURE_OPEN = -1, CAPTURE_POSITION = -2 };

typedef struct capture {
  const char *start;
  ptrdiff_t length; /* or one of the two marks above */
} capture;

/* Both texts are Lua strings, so a zero follows each. */
typedef struct matcher {
  lua_State *L;
  const char *text, *text_end, *pattern, *pattern_end;
  size_t steps; /* not yet charged */
  int capture_count;
  capture captures[MAX_CAPTURES];
} matcher;

/* Finds the first match that starts from `*start` to `last` and does not end at `avoid`. Gives its
   end and moves `*start` to it, or gives NULL. Raises if it reaches a fault in the pattern. */
const char *alb_pattern_search(matcher *m, const char **start, const char *last, const char *avoid);

#endif
