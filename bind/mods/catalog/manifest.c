#include "bind/mods/catalog/manifest.h"

#include <stdio.h>
#include <stdlib.h>

#include "bind/object/errors.h"

typedef enum key { KEY_NAME, KEY_VERSION, KEY_DEPENDS } key;

static const char *const mod_keys[] = {"name",   "version",     "depends", "title",
                                       "author", "description", NULL};
static const char *const setting_keys[] = {"type",    "range",       "choices",
                                           "default", "description", NULL};

typedef struct parser {
  manifest *out;
  const char *folder;
  unsigned seen;
  bool skips;              /* it is in an unknown section */
  setting_section section; /* its line is 0 outside one */
  int *line;
  alb_error *error;
} parser;

static size_t manifest_size(size_t count) { return sizeof(manifest) + count * sizeof(dependency); }

static bool refuse(const parser *p, const char *problem, slice found) {
  return alb_refuse_slice(p->error, problem, found);
}

static bool read_name(const parser *p, slice s, char out[MOD_NAME_SIZE]) {
  bool sound = alb_copy_slice(out, MOD_NAME_SIZE, s) && *out && !strpbrk(out, ",;<>=\"{}[]");
  for (const char *at = s.start; at < s.end; at++) sound &= (unsigned char)*at >= ' ';
  return sound || refuse(p, "expected a name of 1 to 255 bytes, without , ; < > = \" { } [ ]", s);
}

static bool read_version(const parser *p, slice s, char out[MOD_VERSION_SIZE]) {
  bool sound = alb_copy_slice(out, MOD_VERSION_SIZE, s);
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
  slice rest = item, name = alb_split(&rest, "<>=");
  if (!read_name(p, alb_unquote(name), need->name)) return false;
  if (name.end == item.end) return true;
  if (!slice_starts((slice){name.end, item.end}, ">="))
    return refuse(p, "expected a name, or 'name >= version'", item);
  return read_version(p, alb_trim((slice){name.end + 2, item.end}), need->least);
}

static bool read_dependencies(const parser *p, slice list) {
  slice inner = alb_unquote(list);
  if (!memchr(inner.start, *list.start, (size_t)length_of(inner))) list = inner;
  while (list.start < list.end) {
    slice item = alb_unquote(alb_split(&list, ","));
    if (length_of(item) && !read_dependency(p, item)) return false;
  }
  return true;
}

void alb_add_warning(manifest *self, const char *format, ...) {
  static const char more[] = "...\n";
  char text[512];
  ALB_FORMAT(text, format);
  size_t used = strlen(self->warnings), room = sizeof self->warnings - used;
  if (strlen(text) + sizeof more < room)
    (void)snprintf(self->warnings + used, room, "%s\n", text);
  else if (!strstr(self->warnings, "\n...\n"))
    (void)snprintf(self->warnings + used, room, "%s", more);
}

static void warn_of(const parser *p, const char *kind, slice s, const char *const *known) {
  char name[64], hint[HINT_SIZE];
  (void)snprintf(name, sizeof name, "%.*s", length_of(s) < 63 ? length_of(s) : 63, s.start);
  suggestion search = {.wanted = name};
  while (*known) alb_consider(&search, *known++);
  alb_add_warning(p->out, "%s/mod.conf:%d: unknown %s '%s' is ignored%s", p->folder, *p->line, kind,
                  name, alb_hint(&search, hint));
}

/* Gives -1, after a warning, if there is no such key. */
static int find_key(const parser *p, slice s, const char *const *known) {
  for (int k = 0; known[k]; k++)
    if (alb_is_word(s, known[k])) return k;
  warn_of(p, "key", s, known);
  return -1;
}

static bool read_mod_key(parser *p, const ini_line *line) {
  int k = find_key(p, line->key, mod_keys);
  if (k < 0) return true;
  if (k != KEY_DEPENDS && (p->seen & 1U << k)) return refuse(p, "a key is given twice", line->key);
  p->seen |= 1U << k;
  if (k == KEY_NAME) return read_name(p, alb_unquote(line->value), p->out->name);
  if (k == KEY_VERSION) return read_version(p, alb_unquote(line->value), p->out->version);
  return k != KEY_DEPENDS || !length_of(line->value) || read_dependencies(p, line->value);
}

/* To ignore a dependency that stands too late would start the mod in the wrong order. */
static bool read_setting_key(parser *p, const ini_line *line) {
  for (int k = 0; k <= KEY_DEPENDS; k++)
    if (alb_is_word(line->key, mod_keys[k]))
      return refuse(p, "expected the mod's own keys before any section", line->key);
  int k = p->skips ? -1 : find_key(p, line->key, setting_keys);
  if (k < 0) return true;
  if (p->section.lines[k]) return refuse(p, "a key is given twice", line->key);
  p->section.lines[k] = *p->line;
  p->section.values[k] = line->quoted;
  return true;
}

static bool end_section(parser *p) {
  if (!p->section.line) return true;
  alb_list *settings = &p->out->settings;
  int line = *p->line;
  setting *made = alb_declare_setting(&p->out->arena, &p->section, p->line, p->error);
  if (!made) return false;
  *p->line = p->section.line;
  if (settings->count == MAX_SETTINGS)
    return refuse(p, "expected 256 settings at most", p->section.name);
  for (size_t i = 0; i < settings->count; i++)
    if (strcmp(((const setting *)settings->items[i])->name, made->name) == 0)
      return refuse(p, "a setting is declared twice", p->section.name);
  *p->line = line;
  p->section = (setting_section){0};
  return alb_list_push(p->out->arena.memory, settings, made) || !alb_out_of_memory(p->error);
}

static bool start_section(parser *p, slice heading) {
  if (!end_section(p)) return false;
  slice kind = alb_split(&heading, " \t.");
  p->skips = !alb_is_word(kind, "setting");
  if (p->skips)
    warn_of(p, "section", kind, (const char *const[]){"setting", NULL});
  else
    p->section = (setting_section){.name = alb_unquote(heading), .line = *p->line};
  return true;
}

static bool take_line(void *context, const ini_line *line) {
  parser *p = context;
  if (line->is_section) return start_section(p, line->key);
  return p->skips || p->section.line ? read_setting_key(p, line) : read_mod_key(p, line);
}

static void free_settings(const alb_memory *memory, manifest *self) {
  alb_list_free(memory, &self->settings);
  alb_arena_free(&self->arena);
}

manifest *alb_parse_manifest(const alb_memory *memory, const char *name, bool is_zip,
                             const char *text, size_t length, int *line, alb_error *error) {
  *line = 0;
  parser p = {.folder = name, .line = line, .error = error};
  if (!(p.out = alb_allocate(memory, manifest_size(MAX_DEPENDENCIES)))) {
    alb_out_of_memory(error);
    return NULL;
  }
  (void)snprintf(p.out->name, MOD_NAME_SIZE, "%.*s", (int)strlen(name) - (is_zip ? 4 : 0), name);
  p.out->arena.memory = memory;
  manifest *made = NULL;
  if (!length ||
      (alb_read_ini((slice){text, text + length}, take_line, &p, line, error) && end_section(&p))) {
    p.out->own_warnings = strlen(p.out->warnings);
    made = alb_allocate(memory, manifest_size(p.out->count));
    if (!made) alb_out_of_memory(error);
  }
  if (made)
    memcpy(made, p.out, manifest_size(p.out->count));
  else
    free_settings(memory, p.out);
  alb_free(memory, p.out, manifest_size(MAX_DEPENDENCIES));
  return made;
}

void alb_free_manifest(const alb_memory *memory, manifest *self) {
  if (!self) return;
  free_settings(memory, self);
  alb_free(memory, self, manifest_size(self->count));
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
