#include "bind/mods/catalog/source.h"

enum { LARGEST_SOURCE = 16 << 20, MAX_SOURCES = 4096 };

typedef struct source {
  struct source *next;
  alb_file_version version;
  bool is_recent;    /* see alb_is_too_recent */
  uint64_t contents; /* their hash, or why they could not be read */
  char name[];
} source;

static size_t source_size(const char *name) { return sizeof(source) + strlen(name) + 1; }

/* A file in a zip has the zip's version. */
static alb_file_version version_of(const mod *m, const char *name) {
  char path[ALB_PATH_ROOM];
  if (m->is_zip) return alb_version_in(m->origin, m->folder);
  return alb_join_path(path, m->folder, name) ? alb_version_in(m->origin, path)
                                              : (alb_file_version){0};
}

/* The version is taken first, so a write meanwhile is seen the next time. */
static alb_status read_file(const mod *m, source *file, alb_text *out, alb_error *error) {
  char path[ALB_PATH_ROOM];
  alb_error why;
  *out = (alb_text){.memory = m->host->memory, .limit = LARGEST_SOURCE};
  file->version = version_of(m, file->name);
  file->is_recent = alb_is_too_recent(&file->version);
  alb_status status = !alb_join_path(path, m->folder, file->name)
                          ? alb_fail(&why, ALB_ERROR_FILE, "its path is too long")
                      : m->is_zip ? alb_read_zipped(m, file->name, out, &why)
                                  : alb_read_from(m->origin, m->folder, path, out, &why);
  file->contents =
      status ? ~alb_hash(why.message, strlen(why.message)) : alb_hash(out->bytes, out->length);
  file->is_recent |= status == ALB_ERROR_MEMORY;
  return status ? alb_fail(error, status, "%s", why.message) : ALB_OK;
}

alb_status alb_read_source(mod *m, const char *name, alb_text *out, alb_error *error) {
  *out = (alb_text){.memory = m->host->memory};
  source **link = &m->sources;
  size_t count = 0;
  for (; *link && strcmp((*link)->name, name) != 0; link = &(*link)->next) count++;
  if (!*link && count == MAX_SOURCES)
    return alb_fail(error, ALB_ERROR_FILE, "a mod can look for %d files at most", MAX_SOURCES);
  if (!*link) {
    if (!(*link = alb_allocate(m->host->memory, source_size(name))))
      return alb_out_of_memory(error);
    memcpy((*link)->name, name, strlen(name) + 1);
  }
  return read_file(m, *link, out, error);
}

/* Only other contents count: editors and version control touch files that they leave the same. */
static bool has_changed(const mod *m, source *file) {
  if (!file->is_recent && alb_is_same_version(version_of(m, file->name), file->version))
    return false;
  uint64_t before = file->contents;
  alb_text text;
  if (read_file(m, file, &text, NULL) == ALB_ERROR_MEMORY) file->contents = before;
  alb_text_free(&text);
  return file->contents != before;
}

bool alb_sources_changed(mod *m) {
  if (m->is_zip) alb_close_zip(m->host); /* it may have been replaced */
  for (source *file = m->sources; file; file = file->next)
    if (has_changed(m, file)) return true;
  return false;
}

void alb_forget_sources(mod *m) {
  if (m->is_zip) alb_close_zip(m->host);
  while (m->sources) {
    source *first = m->sources;
    m->sources = first->next;
    alb_free(m->host->memory, first, source_size(first->name));
  }
}
