#include "bind/mods/catalog/manifest.h"

#include <stdio.h>
#include <stdlib.h>

#include "bind/object/errors.h"

typedef struct slice {
  const char *start, *end;
} slice;

typedef enum key { KEY_NAME, KEY_VERSION, KEY_DEPENDS, KEY_TITLE, KEY_AUTHOR, KEY_ABOUT, KEYS } key;

static const char *const key_names[KEYS] = {"name",  "version", "depends",
                                            "title", "author",  "description"};

typedef struct parser {
  manifest *out;
  unsigned seen;
  alb_error *error;
} parser;

static size_t manifest_size(size_t count) { return sizeof(manifest) + count * sizeof(dependency); }
static int length_of(slice s) { return (int)(s.end - s.start); }

static bool starts_with(slice s, const char *text) {
  return (size_t)length_of(s) >= strlen(text) && memcmp(s.start, text, strlen(text)) == 0;
}

/* Trims spaces, including no-break spaces. */
static slice trim(slice s) {
  static const char no_break[] = "\xC2\xA0";
  for (;;) {
    if (starts_with(s, " ") || starts_with(s, "\t"))
      s.start++;
    else if (starts_with(s, no_break))
      s.start += 2;
    else if (s.end > s.start && (s.end[-1] == ' ' || s.end[-1] == '\t'))
      s.end--;
    else if (length_of(s) >= 2 && memcmp(s.end - 2, no_break, 2) == 0)
      s.end -= 2;
    else
      return s;
  }
}

static slice unquote(slice s) {
  s = trim(s);
  bool quoted = length_of(s) >= 2 && (*s.start == '"' || *s.start == '\'') && s.end[-1] == *s.start;
  return quoted ? (slice){s.start + 1, s.end - 1} : s;
}

/* Takes from `rest` what comes before the first of `marks`, and that mark. */
static slice split(slice *rest, const char *marks) {
  slice first = {rest->start, rest->start};
  while (first.end < rest->end && !(*first.end && strchr(marks, *first.end))) first.end++;
  rest->start = first.end + (first.end < rest->end);
  return first;
}

static slice without_comment(slice line) {
  line = trim(line);
  for (const char *at = line.start; at < line.end; at++)
    if ((*at == '#' || *at == ';') && (at == line.start || at[-1] == ' ' || at[-1] == '\t'))
      return trim((slice){line.start, at});
  return line;
}

static bool refuse(const parser *p, const char *problem, slice found) {
  alb_fail(p->error, ALB_ERROR_DATA, "%s, got '%.*s'", problem,
           length_of(found) < 80 ? length_of(found) : 80, found.start);
  return false;
}

static bool copy(char *out, size_t size, slice s) {
  if ((size_t)length_of(s) >= size) return false;
  memcpy(out, s.start, (size_t)length_of(s));
  out[length_of(s)] = '\0';
  return true;
}

static bool read_name(const parser *p, slice s, char out[MOD_NAME_SIZE]) {
  bool sound = copy(out, MOD_NAME_SIZE, s) && *out && !strpbrk(out, ",;<>=\"{}[]");
  for (const char *at = s.start; at < s.end; at++) sound &= (unsigned char)*at >= ' ';
  return sound || refuse(p, "expected a name of 1 to 255 bytes, without , ; < > = \" { } [ ]", s);
}

static bool read_version(const parser *p, slice s, char out[MOD_VERSION_SIZE]) {
  bool sound = copy(out, MOD_VERSION_SIZE, s);
  const char *at = out;
  for (bool more = sound; more; at += more) {
    size_t digits = strspn(at, "0123456789");
    sound &= digits > 0;
    at += digits;
    more = *at == '.';
  }
  return (sound && (!*at || *at == '-' || *at == '+')) ||
         refuse(p, "expected a version such as 1.2 or 2.0.1-beta", s);
}

static bool read_dependency(const parser *p, slice item) {
  if (p->out->count == MAX_DEPENDENCIES) return refuse(p, "expected 64 dependencies at most", item);
  dependency *need = &p->out->needs[p->out->count++];
  slice rest = item, name = split(&rest, "<>=");
  if (!read_name(p, unquote(name), need->name)) return false;
  if (name.end == item.end) return true;
  if (!starts_with((slice){name.end, item.end}, ">="))
    return refuse(p, "expected a name, or 'name >= version'", item);
  return read_version(p, trim((slice){name.end + 2, item.end}), need->least);
}

static bool read_dependencies(const parser *p, slice list) {
  slice inner = unquote(list);
  if (!memchr(inner.start, *list.start, (size_t)length_of(inner))) list = inner;
  while (list.start < list.end) {
    slice item = unquote(split(&list, ","));
    if (length_of(item) && !read_dependency(p, item)) return false;
  }
  return true;
}

/* Ignores letter case. Returns KEYS if there is no such key. */
static key find_key(const parser *p, slice s) {
  char name[64], hint[HINT_SIZE];
  (void)snprintf(name, sizeof name, "%.*s", length_of(s) < 63 ? length_of(s) : 63, s.start);
  suggestion search = {.wanted = name};
  for (key k = 0; k < KEYS; k++) {
    alb_consider(&search, key_names[k]);
    if (search.best && !search.distance) return k;
  }
  alb_fail(p->error, ALB_ERROR_DATA, "unknown key '%s'%s", name,
           search.best ? alb_hint(&search, hint)
                       : ": use name, version, depends, title, author or description");
  return KEYS;
}

static bool read_line(parser *p, slice line) {
  line = without_comment(line);
  if (!length_of(line)) return true;
  slice value = line, name = split(&value, "=");
  if (name.end == line.end) return refuse(p, "expected 'key = value'", line);
  key k = find_key(p, trim(name));
  if (k == KEYS) return false;
  if (k != KEY_DEPENDS && (p->seen & 1U << k)) return refuse(p, "a key is given twice", line);
  p->seen |= 1U << k;
  value = trim(value);
  if (k == KEY_NAME) return read_name(p, unquote(value), p->out->name);
  if (k == KEY_VERSION) return read_version(p, unquote(value), p->out->version);
  return k != KEY_DEPENDS || !length_of(value) || read_dependencies(p, value);
}

static bool read_lines(parser *p, slice text, int *line) {
  if (memchr(text.start, '\0', (size_t)length_of(text))) {
    alb_fail(p->error, ALB_ERROR_DATA, "it has zero bytes, as UTF-16 does: save it as UTF-8");
    return false;
  }
  if (starts_with(text, "\xEF\xBB\xBF")) text.start += 3;
  while (text.start < text.end) {
    ++*line;
    slice next = split(&text, "\r\n");
    text.start += starts_with((slice){next.end, text.end}, "\r\n");
    if (!read_line(p, next)) return false;
  }
  return true;
}

manifest *alb_parse_manifest(const alb_memory *memory, const char *name, const char *text,
                             size_t length, int *line, alb_error *error) {
  *line = 0;
  parser p = {.out = alb_allocate(memory, manifest_size(MAX_DEPENDENCIES)), .error = error};
  if (!p.out) {
    alb_out_of_memory(error);
    return NULL;
  }
  (void)snprintf(p.out->name, MOD_NAME_SIZE, "%s", name);
  manifest *made = NULL;
  if (!length || read_lines(&p, (slice){text, text + length}, line)) {
    made = alb_allocate(memory, manifest_size(p.out->count));
    if (made)
      memcpy(made, p.out, manifest_size(p.out->count));
    else
      alb_out_of_memory(error);
  }
  alb_free(memory, p.out, manifest_size(MAX_DEPENDENCIES));
  return made;
}

void alb_free_manifest(const alb_memory *memory, manifest *self) {
  if (self) alb_free(memory, self, manifest_size(self->count));
}

static unsigned long long next_number(const char **at) {
  if (**at < '0' || **at > '9') return 0;
  char *end = NULL;
  unsigned long long number = strtoull(*at, &end, 10);
  *at = end + (*end == '.');
  return number;
}

bool alb_is_at_least(const char *version, const char *least) {
  while (*least >= '0' && *least <= '9') {
    unsigned long long has = next_number(&version), needs = next_number(&least);
    if (has != needs) return has > needs;
  }
  return true;
}
