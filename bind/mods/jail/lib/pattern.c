/* A backtracking matcher with its own stack of choices. */
#include "bind/mods/jail/lib/pattern.h"

#include <ctype.h>
#include <string.h>

enum {
  MAX_CHOICES = 199, /* where Lua, too, finds a pattern too complex */
  STEPS_PER_UNIT = 4,
  STEPS_PER_CHARGE = 4096
};

typedef enum choice_kind { TAKE_FEWER, TAKE_MORE, SKIP_ITEM, DROP_CAPTURE, REOPEN } choice_kind;

/* Something else to try, or to undo, when what follows does not match. */
typedef struct choice {
  choice_kind kind;
  int capture;
  const char *at, *floor;  /* in the text */
  const char *item, *mark; /* in the pattern: one character's class, and the repetition after it */
} choice;

typedef struct attempt {
  matcher *m;
  const char *at, *next; /* in the text, and in the pattern */
  int depth;
  choice choices[MAX_CHOICES];
} attempt;

static void charge_steps(matcher *m) {
  spend(m->L, alb_jail_of(m->L), m->steps / STEPS_PER_UNIT);
  m->steps %= STEPS_PER_UNIT;
}

static ALB_INLINE void count_steps(matcher *m, size_t steps) {
  m->steps += steps;
  if (!ALB_LIKELY(m->steps < STEPS_PER_CHARGE)) charge_steps(m);
}

/* ---- Classes of one character ---- */

static ALB_INLINE bool fits_escape(int c, unsigned char letter) {
  bool is_member;
  switch (letter | ('a' - 'A')) {
  case 'a': is_member = isalpha(c); break;
  case 'c': is_member = iscntrl(c); break;
  case 'd': is_member = isdigit(c); break;
  case 'g': is_member = isgraph(c); break;
  case 'l': is_member = islower(c); break;
  case 'p': is_member = ispunct(c); break;
  case 's': is_member = isspace(c); break;
  case 'u': is_member = isupper(c); break;
  case 'w': is_member = isalnum(c); break;
  case 'x': is_member = isxdigit(c); break;
  case 'z': is_member = c == 0; break;
  default: return c == letter;
  }
  return is_member == (letter >= 'a');
}

/* `set` is at the opening bracket, and `end` past the closing one. */
static bool fits_set(int c, const char *set, const char *end) {
  bool is_negated = set[1] == '^';
  const unsigned char *part = (const unsigned char *)set + 1 + is_negated;
  for (const unsigned char *close = (const unsigned char *)end - 1; part < close;) {
    bool is_escape = part[0] == '%', is_range = !is_escape && part[1] == '-' && part + 2 < close;
    if (is_escape ? fits_escape(c, part[1]) : part[0] <= c && c <= part[is_range ? 2 : 0])
      return !is_negated;
    part += 1 + is_escape + 2 * is_range;
  }
  return is_negated;
}

static ALB_INLINE bool fits(matcher *m, const char *at, const char *item, const char *end) {
  count_steps(m, (size_t)(end - item));
  if (at == m->text_end) return false;
  if (*item == '%') return fits_escape((unsigned char)*at, (unsigned char)item[1]);
  if (*item == '[') return fits_set((unsigned char)*at, item, end);
  return *item == '.' || *item == *at;
}

static const char *end_of_set(const matcher *m, const char *set) {
  const char *first = set + 1 + (set[1] == '^');
  for (const char *at = first; at < m->pattern_end; at += *at == '%' ? 2 : 1)
    if (*at == ']' && at != first) return at + 1;
  luaL_error(m->L, "malformed pattern (missing ']')");
  return m->pattern_end;
}

static ALB_INLINE const char *end_of_item(const matcher *m, const char *item) {
  if (*item == '[') return end_of_set(m, item);
  if (*item != '%') return item + 1;
  if (item + 1 == m->pattern_end) luaL_error(m->L, "malformed pattern (ends with '%%')");
  return item + 2;
}

/* ---- Steps. Each gives whether it matched, and if so moves on in the text and the pattern. ----
 */

static ALB_INLINE void remember(attempt *a, choice other) {
  if (a->depth == MAX_CHOICES)
    luaL_error(a->m->L, "pattern too complex");
  else
    a->choices[a->depth++] = other;
}

static ALB_INLINE bool step_item(attempt *a) {
  matcher *m = a->m;
  const char *item = a->next, *mark = end_of_item(m, item), *at = a->at;
  bool may_be_absent = *mark == '*' || *mark == '-' || *mark == '?';
  a->next = mark + (may_be_absent || *mark == '+');
  if (!fits(m, at, item, mark)) return may_be_absent;
  if (*mark == '*' || *mark == '+') {
    const char *end = at + 1;
    while (fits(m, end, item, mark)) end++;
    remember(a, (choice){TAKE_FEWER, 0, end, at + (*mark == '+'), item, mark});
    a->at = end;
    return true;
  }
  if (may_be_absent)
    remember(a, (choice){*mark == '-' ? TAKE_MORE : SKIP_ITEM, 0, at, at, item, mark});
  a->at += *mark != '-';
  return true;
}

static bool step_open(attempt *a) {
  matcher *m = a->m;
  bool is_position = a->next[1] == ')';
  if (m->capture_count == MAX_CAPTURES) return luaL_error(m->L, "too many captures");
  m->captures[m->capture_count++] = (capture){a->at, is_position ? CAPTURE_POSITION : CAPTURE_OPEN};
  remember(a, (choice){.kind = DROP_CAPTURE});
  a->next += 1 + is_position;
  return true;
}

static bool step_close(attempt *a) {
  matcher *m = a->m;
  int index = m->capture_count - 1;
  while (index >= 0 && m->captures[index].length != CAPTURE_OPEN) index--;
  if (index < 0) return luaL_error(m->L, "invalid pattern capture");
  m->captures[index].length = a->at - m->captures[index].start;
  remember(a, (choice){.kind = REOPEN, .capture = index});
  a->next++;
  return true;
}

static bool step_balanced(attempt *a) {
  matcher *m = a->m;
  if (m->pattern_end - a->next < 4)
    return luaL_error(m->L, "malformed pattern (missing arguments to '%%b')");
  char opener = a->next[2], closer = a->next[3];
  if (a->at == m->text_end || *a->at != opener) return false;
  const char *end = a->at + 1;
  size_t unclosed = 1;
  for (; unclosed && end < m->text_end; end++)
    unclosed = *end == closer ? unclosed - 1 : unclosed + (*end == opener);
  count_steps(m, (size_t)(end - a->at));
  a->at = end;
  a->next += 4;
  return !unclosed;
}

static bool step_frontier(attempt *a) {
  matcher *m = a->m;
  const char *set = a->next + 2;
  if (*set != '[') return luaL_error(m->L, "missing '[' after '%%f' in pattern");
  a->next = end_of_set(m, set);
  count_steps(m, (size_t)(a->next - set));
  int before = a->at == m->text ? 0 : (unsigned char)a->at[-1];
  return fits_set((unsigned char)*a->at, set, a->next) && !fits_set(before, set, a->next);
}

static bool step_same_again(attempt *a) {
  matcher *m = a->m;
  int number = a->next[1] - '0';
  if (!number || number > m->capture_count || m->captures[number - 1].length == CAPTURE_OPEN)
    return luaL_error(m->L, "invalid capture index %%%d", number);
  capture earlier = m->captures[number - 1];
  if (earlier.length == CAPTURE_POSITION || earlier.length > m->text_end - a->at) return false;
  count_steps(m, (size_t)earlier.length / STEPS_PER_UNIT);
  const char *here = a->at;
  a->at += earlier.length;
  a->next += 2;
  return memcmp(here, earlier.start, (size_t)earlier.length) == 0;
}

static ALB_INLINE bool step(attempt *a) {
  const char *next = a->next;
  count_steps(a->m, 1);
  switch (*next) {
  case '(': return step_open(a);
  case ')': return step_close(a);
  case '$':
    if (next + 1 != a->m->pattern_end) break;
    a->next++;
    return a->at == a->m->text_end;
  case '%':
    if (next[1] == 'b') return step_balanced(a);
    if (next[1] == 'f') return step_frontier(a);
    if (next[1] >= '0' && next[1] <= '9') return step_same_again(a);
    break;
  default: break;
  }
  return step_item(a);
}

/* Goes back to the latest choice that has something left to try. */
static ALB_INLINE bool backtrack(attempt *a) {
  for (; a->depth; a->depth--) {
    choice *last = &a->choices[a->depth - 1];
    if (last->kind == DROP_CAPTURE) a->m->capture_count--;
    if (last->kind == REOPEN) a->m->captures[last->capture].length = CAPTURE_OPEN;
    if (last->kind == SKIP_ITEM)
      a->depth--;
    else if (last->kind == TAKE_FEWER && last->at > last->floor)
      last->at--;
    else if (last->kind == TAKE_MORE && fits(a->m, last->at, last->item, last->mark))
      last->at++;
    else
      continue;
    a->at = last->at;
    a->next = last->mark + 1;
    return true;
  }
  return false;
}

static ALB_INLINE bool matches_at(attempt *a, const char *start) {
  a->at = start;
  a->next = a->m->pattern;
  a->depth = a->m->capture_count = 0;
  while (a->next != a->m->pattern_end)
    if (!step(a) && !backtrack(a)) return false;
  return true;
}

const char *alb_pattern_search(matcher *m, const char **start, const char *last,
                               const char *avoid) {
  attempt a;
  a.m = m;
  const char *from = *start;
  while (from <= last && !(matches_at(&a, from) && a.at != avoid)) from++;
  charge_steps(m);
  if (from > last) return NULL;
  *start = from;
  return a.at;
}
