#include "bind/mods/catalog/files.h"

#include <errno.h>

enum { LONGEST_LISTING = 16 << 20 };

bool alb_join_path(char path[ALB_PATH_ROOM], const char *folder, const char *name) {
  return snprintf(path, ALB_PATH_ROOM, "%s/%s", folder, name) < ALB_PATH_ROOM;
}

bool alb_stays_inside(const char *path) {
  if (*path == '/' || *path == '\\' || (*path && path[1] == ':')) return false;
  for (slice rest = slice_of(path); length_of(rest);)
    if (alb_is_word(alb_split(&rest, "/\\"), "..")) return false;
  return true;
}

alb_status alb_check_room(const alb_text *out, alb_error *error) {
  if (out->too_long)
    return alb_fail(error, ALB_ERROR_FILE, "it is over the limit of %zu bytes", out->limit);
  return out->failed ? alb_out_of_memory(error) : ALB_OK;
}

static alb_status explain(int failure, const alb_text *out, alb_error *error) {
  switch (failure) {
  case 0: return ALB_OK;
  case ENOENT:
  case ENOTDIR: return alb_fail(error, ALB_ERROR_NOT_FOUND, "there is no such file");
  case ENOMEM: return alb_out_of_memory(error);
  case EXDEV: return alb_fail(error, ALB_ERROR_FILE, "it links to outside the mod's folder");
  case EINVAL: return alb_fail(error, ALB_ERROR_FILE, "it is no regular file");
  case EFBIG: return alb_check_room(out, error);
  default: return alb_fail(error, ALB_ERROR_FILE, "%s", strerror(failure));
  }
}

static int add_bytes(void *out, const void *bytes, size_t size) {
  if (size) alb_text_add(out, bytes, size);
  return !((alb_text *)out)->failed;
}

/* It leaves out hidden names, as on the disk, and any that is not one name. */
static int add_name(void *out, const void *bytes, size_t size) {
  const char *name = bytes;
  size -= size && name[size - 1] == '/';
  if (!size || *name == '.' || memchr(name, '/', size) || memchr(name, '\0', size)) return true;
  return add_bytes(out, name, size) && add_bytes(out, "", 1);
}

/* The reader need not word its failures. */
static alb_status ask(const origin *self, bool lists, const char *path, alb_text *out,
                      alb_error *error) {
  const alb_mod_reader *reader = &self->reader;
  alb_error why = {0};
  alb_status status = lists ? reader->list(reader->context, path, add_name, out, &why)
                            : reader->read(reader->context, path, add_bytes, out, &why);
  if (out->failed || !status) return alb_check_room(out, error);
  const char *usual = status == ALB_ERROR_NOT_FOUND ? "there is no such file" : "it is unreadable";
  return alb_fail(error, status, "%s", *why.message ? why.message : usual);
}

static alb_status list_disk(const char *path, alb_text *out, alb_error *error) {
  int failure = alb_list_folder(path, out);
  if (!failure || out->failed) return alb_check_room(out, error);
  return alb_fail(error, failure == ENOENT ? ALB_ERROR_NOT_FOUND : ALB_ERROR_FILE, "%s",
                  strerror(failure));
}

alb_status alb_list_origin(const origin *self, alb_text *out, alb_error *error) {
  alb_error why;
  out->limit = LONGEST_LISTING;
  alb_status status =
      self->reader.list ? ask(self, true, self->path, out, &why) : list_disk(self->path, out, &why);
  if (!status) return ALB_OK;
  if (status == ALB_ERROR_MEMORY) return alb_out_of_memory(error);
  return alb_fail(error, status, "cannot read the folder of mods %s: %s", self->path, why.message);
}

static int refuse_bytes(void *found, const void *bytes, size_t size) {
  (void)bytes, (void)size;
  *(bool *)found = true;
  return false;
}

bool alb_origin_has(const origin *self, const char *path) {
  const alb_mod_reader *reader = &self->reader;
  if (!reader->read) return alb_may_exist(path);
  bool found = false;
  alb_error ignored;
  return reader->read(reader->context, path, refuse_bytes, &found, &ignored) == ALB_OK || found;
}

alb_file_version alb_version_in(const origin *self, const char *path) {
  const alb_mod_reader *reader = &self->reader;
  if (!reader->read) return alb_file_version_of(path);
  return (alb_file_version){.inode = reader->version ? reader->version(reader->context, path) : 0};
}

alb_status alb_read_from(const origin *self, const char *folder, const char *path, alb_text *out,
                         alb_error *error) {
  if (self->reader.read) return ask(self, false, path, out, error);
  return explain(alb_read_within(folder, path, out), out, error);
}
