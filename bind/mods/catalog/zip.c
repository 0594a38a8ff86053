/* Reads a mod's files from its zip, through libzip. Nothing is ever unpacked to the disk. */
#include "bind/mods/catalog/files.h"
#include "reflect/os/library.h"

#if !defined(ALB_NO_ZIP) && __has_include(<zip.h>)
#include <zip.h>

enum { LARGEST_ZIP = 256 << 20, MOST_ENTRIES = 20000, PREFIX_SIZE = 512 };
enum { UNIX_KIND = 0170000, UNIX_LINK = 0120000 };

typedef struct libzip {
  zip_source_t *(*zip_source_file_create)(const char *, zip_uint64_t, zip_int64_t, zip_error_t *);
  zip_source_t *(*zip_source_buffer_create)(const void *, zip_uint64_t, int, zip_error_t *);
  void (*zip_source_free)(zip_source_t *);
  zip_t *(*zip_open_from_source)(zip_source_t *, int, zip_error_t *);
  void (*zip_discard)(zip_t *);
  zip_int64_t (*zip_get_num_entries)(zip_t *, zip_flags_t);
  const char *(*zip_get_name)(zip_t *, zip_uint64_t, zip_flags_t);
  zip_int64_t (*zip_name_locate)(zip_t *, const char *, zip_flags_t);
  int (*zip_file_get_external_attributes)(zip_t *, zip_uint64_t, zip_flags_t, zip_uint8_t *,
                                          zip_uint32_t *);
  zip_file_t *(*zip_fopen_index)(zip_t *, zip_uint64_t, zip_flags_t);
  zip_int64_t (*zip_fread)(zip_file_t *, void *, zip_uint64_t);
  int (*zip_fclose)(zip_file_t *);
  const char *(*zip_strerror)(zip_t *);
  const char *(*zip_file_strerror)(zip_file_t *);
  const char *(*zip_error_strerror)(zip_error_t *);
  void (*zip_error_fini)(zip_error_t *);
} libzip;

/* clang-format off */
#define IMPORT(name) ALB_IMPORT(libzip, name, name)
static const alb_import imports[] = {
  IMPORT(zip_source_file_create), IMPORT(zip_source_buffer_create), IMPORT(zip_source_free),
  IMPORT(zip_open_from_source), IMPORT(zip_discard), IMPORT(zip_get_num_entries),
  IMPORT(zip_get_name), IMPORT(zip_name_locate), IMPORT(zip_file_get_external_attributes),
  IMPORT(zip_fopen_index), IMPORT(zip_fread), IMPORT(zip_fclose), IMPORT(zip_strerror),
  IMPORT(zip_file_strerror), IMPORT(zip_error_strerror), IMPORT(zip_error_fini)};
/* clang-format on */

typedef struct open_zip {
  libzip lib;
  const mod *owner;
  zip_t *archive;
  alb_text bytes;           /* the whole zip, if the game's reader gave it */
  char prefix[PREFIX_SIZE]; /* what comes before "init.lua" in that entry's name */
} open_zip;

void alb_close_zip(alb_mods *host) {
  open_zip *self = host->zip;
  if (!self) return;
  if (self->archive) self->lib.zip_discard(self->archive);
  alb_text_free(&self->bytes);
  alb_free(host->memory, self, sizeof *self);
  host->zip = NULL;
}

/* Debian 12 gives the same interface another number than all other systems do. */
static alb_status open_library(libzip *lib, alb_error *error) {
  size_t count = sizeof imports / sizeof *imports;
  if (!alb_use_library("libzip.so.4", "a zip", imports, count, lib, NULL)) return ALB_OK;
  return alb_use_library("libzip.so.5", "a zip", imports, count, lib, error);
}

static alb_status open_archive(open_zip *self, alb_error *error) {
  const mod *m = self->owner;
  const libzip *lib = &self->lib;
  bool is_on_disk = !m->origin->reader.read;
  uint64_t size = is_on_disk ? alb_file_version_of(m->folder).size : 0;
  if (size > LARGEST_ZIP)
    return alb_fail(error, ALB_ERROR_FILE, "it is over the limit of %d bytes", LARGEST_ZIP);
  alb_status status =
      is_on_disk ? ALB_OK : alb_read_from(m->origin, "", m->folder, &self->bytes, error);
  if (status) return status;
  if (!size && !self->bytes.length) return alb_fail(error, ALB_ERROR_FILE, "it is empty");
  zip_error_t why = {0};
  zip_source_t *source =
      is_on_disk ? lib->zip_source_file_create(m->folder, 0, -1, &why)
                 : lib->zip_source_buffer_create(self->bytes.bytes, self->bytes.length, 0, &why);
  if (source && !(self->archive = lib->zip_open_from_source(source, ZIP_RDONLY, &why)))
    lib->zip_source_free(source);
  if (!self->archive) status = alb_fail(error, ALB_ERROR_FILE, "%s", lib->zip_error_strerror(&why));
  lib->zip_error_fini(&why);
  return status;
}

/* The length of what comes before "init.lua", if that lies at the top or in a folder there. Sets
   `depth` to which of the two. Else it gives -1. */
static int prefix_of(const char *name, int *depth) {
  slice rest = slice_of(name);
  if (slice_starts(rest, "./")) rest.start += 2;
  *depth = strcmp(rest.start, "init.lua") != 0;
  if (*depth && *alb_split(&rest, "/\\").start == '.') return -1;
  return strcmp(rest.start, "init.lua") == 0 ? (int)(rest.start - name) : -1;
}

/* Most people zip the mod's folder, and not the files in it. */
static alb_status survey(open_zip *self, alb_error *error) {
  zip_int64_t count = self->lib.zip_get_num_entries(self->archive, 0);
  if (count > MOST_ENTRIES)
    return alb_fail(error, ALB_ERROR_FILE, "it has over %d entries", MOST_ENTRIES);
  int found[2] = {0};
  for (zip_int64_t i = 0; i < count; i++) {
    const char *name = self->lib.zip_get_name(self->archive, (zip_uint64_t)i, 0);
    if (!name) return alb_fail(error, ALB_ERROR_FILE, "%s", self->lib.zip_strerror(self->archive));
    if (!alb_stays_inside(name))
      return alb_fail(error, ALB_ERROR_FILE, "its entry '%.100s' leads outside it", name);
    int depth = 0, length = prefix_of(name, &depth);
    if (length < 0 || length >= PREFIX_SIZE) continue;
    if (!depth || !found[0]) (void)snprintf(self->prefix, PREFIX_SIZE, "%.*s", length, name);
    found[depth]++;
  }
  if (found[0] || found[1] < 2) return ALB_OK;
  return alb_fail(error, ALB_ERROR_FILE, "it holds %d mods: give each a zip of its own", found[1]);
}

static alb_status open_for(const mod *m, alb_error *error) {
  alb_mods *host = m->host;
  if (host->zip && host->zip->owner == m) return ALB_OK;
  alb_close_zip(host);
  open_zip *self = host->zip = alb_allocate(host->memory, sizeof *self);
  if (!self) return alb_out_of_memory(error);
  self->owner = m;
  self->bytes = (alb_text){.memory = host->memory, .limit = LARGEST_ZIP};
  alb_error why;
  if (!open_library(&self->lib, &why) && !open_archive(self, &why) && !survey(self, &why))
    return ALB_OK;
  alb_close_zip(host);
  if (why.status == ALB_ERROR_MEMORY) return alb_out_of_memory(error);
  return alb_fail(error, ALB_ERROR_FILE, "the zip cannot be used: %s", why.message);
}

/* Some tools on Windows write backslashes. */
static zip_int64_t locate(const open_zip *self, const char *name) {
  char path[PREFIX_SIZE + ALB_PATH_ROOM];
  (void)snprintf(path, sizeof path, "%s%s", self->prefix, name);
  zip_int64_t index = self->lib.zip_name_locate(self->archive, path, 0);
  if (index >= 0) return index;
  for (char *slash = path; (slash = strchr(slash, '/'));) *slash = '\\';
  return self->lib.zip_name_locate(self->archive, path, 0);
}

static bool is_link(const open_zip *self, zip_uint64_t index) {
  zip_uint8_t system = 0;
  zip_uint32_t attributes = 0;
  self->lib.zip_file_get_external_attributes(self->archive, index, 0, &system, &attributes);
  return system == ZIP_OPSYS_UNIX && (attributes >> 16 & UNIX_KIND) == UNIX_LINK;
}

/* The size that the entry claims is not trusted. Reading to the end checks its CRC. */
static alb_status unpack(const open_zip *self, zip_file_t *file, alb_text *out, alb_error *error) {
  char piece[4096];
  zip_int64_t got = 0;
  while (!out->failed && (got = self->lib.zip_fread(file, piece, sizeof piece)) > 0)
    alb_text_add(out, piece, (size_t)got);
  if (got >= 0) return alb_check_room(out, error);
  return alb_fail(error, ALB_ERROR_FILE, "it is damaged: %s", self->lib.zip_file_strerror(file));
}

alb_status alb_read_zipped(const mod *m, const char *name, alb_text *out, alb_error *error) {
  alb_status status = open_for(m, error);
  if (status) return status;
  const open_zip *self = m->host->zip;
  zip_int64_t index = locate(self, name);
  if (index < 0) return alb_fail(error, ALB_ERROR_NOT_FOUND, "there is no such file");
  if (is_link(self, (zip_uint64_t)index))
    return alb_fail(error, ALB_ERROR_FILE, "it is a link, which a zip cannot have");
  zip_file_t *file = self->lib.zip_fopen_index(self->archive, (zip_uint64_t)index, 0);
  if (!file)
    return alb_fail(error, ALB_ERROR_FILE, "it cannot be unpacked: %s",
                    self->lib.zip_strerror(self->archive));
  status = unpack(self, file, out, error);
  self->lib.zip_fclose(file);
  return status;
}

#else

void alb_close_zip(alb_mods *host) { (void)host; }

alb_status alb_read_zipped(const mod *m, const char *name, alb_text *out, alb_error *error) {
  (void)m, (void)name, (void)out;
  return alb_fail(error, ALB_ERROR_FILE, "a zip needs libzip, and Albedo was built without it");
}

#endif
