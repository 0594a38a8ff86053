#include "bind/mods/catalog/ini.h"

#include "reflect/base/ascii.h"

/* It trims no-break spaces too. */
slice alb_trim(slice s) {
  static const char no_break[] = "\xC2\xA0";
  for (;;) {
    if (slice_starts(s, " ") || slice_starts(s, "\t"))
      s.start++;
    else if (slice_starts(s, no_break))
      s.start += 2;
    else if (s.end > s.start && (s.end[-1] == ' ' || s.end[-1] == '\t'))
      s.end--;
    else if (length_of(s) >= 2 && memcmp(s.end - 2, no_break, 2) == 0)
      s.end -= 2;
    else
      return s;
  }
}

static bool is_quote(char c) { return c == '"' || c == '\''; }

slice alb_unquote(slice s) {
  s = alb_trim(s);
  bool quoted = length_of(s) >= 2 && is_quote(*s.start) && s.end[-1] == *s.start;
  return quoted ? (slice){s.start + 1, s.end - 1} : s;
}

slice alb_split(slice *rest, const char *marks) {
  slice first = {rest->start, rest->start};
  while (first.end < rest->end && !(*first.end && strchr(marks, *first.end))) first.end++;
  rest->start = first.end + (first.end < rest->end);
  return first;
}

bool alb_is_word(slice s, const char *word) {
  return (size_t)length_of(s) == strlen(word) && alb_same_letters(s.start, word, strlen(word));
}

bool alb_copy_slice(char *out, size_t size, slice s) {
  if ((size_t)length_of(s) >= size) return false;
  memcpy(out, s.start, (size_t)length_of(s));
  out[length_of(s)] = '\0';
  return true;
}

bool alb_copy_unquoted(char *out, size_t size, slice s) {
  s = alb_trim(s);
  slice inner = alb_unquote(s);
  size_t used = 0;
  for (const char *at = inner.start; at < inner.end; at++) {
    if (used + 1 >= size) return false;
    out[used++] = *at;
    at += inner.start != s.start && *at == *s.start && at[1] == *at;
  }
  out[used] = '\0';
  return true;
}

void alb_put_quoted(alb_text *out, const char *text) {
  bool is_plain = *text && !strpbrk(text, "\"'#;[]") &&
                  length_of(alb_trim(slice_of(text))) == (int)strlen(text);
  if (!is_plain) alb_text_put(out, "\"");
  for (; *text; text++) alb_text_add(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
  if (!is_plain) alb_text_put(out, "\"");
}

bool alb_refuse_slice(alb_error *error, const char *problem, slice found) {
  alb_fail(error, ALB_ERROR_DATA, "%s, got '%.*s'", problem,
           length_of(found) < 80 ? length_of(found) : 80, found.start);
  return false;
}

/* The first comment mark at or after `from`, or the end. */
static const char *find_comment(slice line, const char *from) {
  for (const char *at = from; at < line.end; at++)
    if ((*at == '#' || *at == ';') && (at == line.start || at[-1] == ' ' || at[-1] == '\t'))
      return at;
  return line.end;
}

/* Passes the quoted text that starts `s`, if there is any. */
static const char *skip_quoted(slice s) {
  if (!length_of(s) || !is_quote(*s.start)) return s.start;
  for (const char *at = s.start + 1; at < s.end; at++) {
    if (*at != *s.start) continue;
    if (at + 1 == s.end || at[1] != *at) return at + 1;
    at++;
  }
  return s.start;
}

/* What runs from `start` to the first comment that is not in its opening quotes. */
static slice up_to_comment(slice line, const char *start) {
  const char *after = skip_quoted(alb_trim((slice){start, line.end}));
  return alb_trim((slice){start, find_comment(line, after)});
}

static bool parse_line(slice line, ini_line *out, alb_error *error) {
  slice bare = alb_trim((slice){line.start, find_comment(line, line.start)});
  if (*line.start == '[') {
    slice inside = up_to_comment(line, line.start + 1);
    if (!length_of(inside) || inside.end[-1] != ']')
      return alb_refuse_slice(error, "expected '[section]'", bare);
    *out = (ini_line){.is_section = true, .key = alb_trim((slice){inside.start, inside.end - 1})};
    return true;
  }
  slice value = bare, key = alb_split(&value, "=");
  if (key.end == bare.end) return alb_refuse_slice(error, "expected 'key = value'", bare);
  *out = (ini_line){false, alb_trim(key), alb_trim(value), up_to_comment(line, value.start)};
  return true;
}

bool alb_read_ini(slice text, bool (*take)(void *context, const ini_line *line), void *context,
                  int *number, alb_error *error) {
  *number = 0;
  if (memchr(text.start, '\0', (size_t)length_of(text)) || slice_starts(text, "\xFF\xFE") ||
      slice_starts(text, "\xFE\xFF")) {
    alb_fail(error, ALB_ERROR_DATA, "it has zero bytes, as UTF-16 does: save it as UTF-8");
    return false;
  }
  if (slice_starts(text, "\xEF\xBB\xBF")) text.start += 3;
  while (text.start < text.end) {
    ++*number;
    slice next = alb_split(&text, "\r\n");
    text.start += slice_starts((slice){next.end, text.end}, "\r\n");
    next = alb_trim(next);
    ini_line line;
    if (find_comment(next, next.start) == next.start) continue;
    if (!parse_line(next, &line, error) || !take(context, &line)) return false;
  }
  return true;
}
