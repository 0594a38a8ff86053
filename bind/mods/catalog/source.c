#include "bind/mods/catalog/source.h"

#include <errno.h>
#include <stdio.h>

enum { LARGEST_SOURCE = 16 << 20, MAX_SOURCES = 4096 };

typedef struct source {
  struct source *next;
  alb_file_version version;
  bool is_recent;    /* see alb_is_too_recent */
  uint64_t contents; /* their hash, or why they could not be read */
  char name[];
} source;

static size_t source_size(const char *name) { return sizeof(source) + strlen(name) + 1; }

bool alb_join_path(char path[ALB_PATH_ROOM], const char *folder, const char *name) {
  return snprintf(path, ALB_PATH_ROOM, "%s/%s", folder, name) < ALB_PATH_ROOM;
}

/* The version is taken first, so a write meanwhile is seen the next time. */
static int read_file(const mod *m, source *file, alb_text *out) {
  char path[ALB_PATH_ROOM];
  *out = (alb_text){.memory = m->host->memory, .limit = LARGEST_SOURCE};
  if (!alb_join_path(path, m->folder, file->name)) return ENAMETOOLONG;
  file->version = alb_file_version_of(path);
  file->is_recent = alb_is_too_recent(&file->version);
  int failure = alb_read_within(m->folder, path, out);
  file->contents = failure ? (uint64_t)failure : alb_hash(out->bytes, out->length);
  file->is_recent |= failure == ENOMEM;
  return failure;
}

static alb_status explain(int failure, alb_error *error) {
  switch (failure) {
  case 0: return ALB_OK;
  case ENOENT:
  case ENOTDIR: return alb_fail(error, ALB_ERROR_NOT_FOUND, "there is no such file");
  case ENOMEM: return alb_out_of_memory(error);
  case EXDEV: return alb_fail(error, ALB_ERROR_FILE, "it links to outside the mod's folder");
  case EINVAL: return alb_fail(error, ALB_ERROR_FILE, "it is no regular file");
  case EFBIG:
    return alb_fail(error, ALB_ERROR_FILE, "it is over the limit of %d bytes", LARGEST_SOURCE);
  default: return alb_fail(error, ALB_ERROR_FILE, "%s", strerror(failure));
  }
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
  return explain(read_file(m, *link, out), error);
}

/* Only other contents count: editors and version control touch files that they leave the same. */
static bool has_changed(const mod *m, source *file) {
  char path[ALB_PATH_ROOM];
  if (!alb_join_path(path, m->folder, file->name)) return false;
  if (!file->is_recent && alb_is_same_version(alb_file_version_of(path), file->version))
    return false;
  uint64_t before = file->contents;
  alb_text text;
  if (read_file(m, file, &text) == ENOMEM) file->contents = before;
  alb_text_free(&text);
  return file->contents != before;
}

bool alb_sources_changed(mod *m) {
  for (source *file = m->sources; file; file = file->next)
    if (has_changed(m, file)) return true;
  return false;
}

void alb_forget_sources(mod *m) {
  while (m->sources) {
    source *first = m->sources;
    m->sources = first->next;
    alb_free(m->host->memory, first, source_size(first->name));
  }
}
