/* Files and folders. Paths are UTF-8. */
#ifndef ALBEDO_REFLECT_OS_FILE_H
#define ALBEDO_REFLECT_OS_FILE_H

#include <string.h>

#include "reflect/base/text.h"

enum { ALB_PATH_ROOM = 4096 };

bool alb_absolute_path(const char *path, char out[ALB_PATH_ROOM]);
bool alb_may_exist(const char *path); /* also true of a broken link, or in a locked folder */
bool alb_is_folder(const char *path);

/* ---- These fail with ALB_ERROR_FILE, and name the path ---- */

/* Adds the whole file to `out`. A file that is over the limit of `out` is refused unread. */
alb_status alb_slurp_file(const char *path, alb_text *out, alb_error *error);

/* Writes a temporary file beside the path, and renames it into place. */
alb_status alb_replace_file(const char *path, const char *bytes, size_t size, alb_error *error);

/* ---- These return 0 or an errno value ---- */

/* Adds a file to `out`. Returns EXDEV if it lies outside `folder` once links are followed, and
   EINVAL if it is no regular file. */
int alb_read_within(const char *folder, const char *path, alb_text *out);

/* Adds each name that does not start with a dot to `out`, with a zero after it. */
int alb_list_folder(const char *path, alb_text *out);

/* ---- Whether a file has changed ---- */

/* What a file's directory entry says. All zero if there is no file. Times are in nanoseconds. */
typedef struct alb_file_version {
  uint64_t device, inode, size;
  int64_t written, changed;
} alb_file_version;

alb_file_version alb_file_version_of(const char *path);

static inline bool alb_is_same_version(alb_file_version a, alb_file_version b) {
  return memcmp(&a, &b, sizeof a) == 0;
}

/* Whether the file could be written again now and keep this version. Ask before reading it. If it
   could, only its contents will tell of the next change. */
bool alb_is_too_recent(const alb_file_version *version);

/* ---- For this folder's own use ---- */

int alb_write_all(int file, const char *bytes, size_t size); /* on POSIX; 0 or an errno value */

/* What alb_slurp_file gives once the system has read without a failure. */
static inline alb_status alb_check_slurped(const char *path, const alb_text *out,
                                           alb_error *error) {
  if (out->too_long)
    return alb_fail(error, ALB_ERROR_DATA, "%s: the data is over the limit of %zu bytes (max_size)",
                    path, out->limit);
  return out->failed ? alb_out_of_memory(error) : ALB_OK;
}

#endif
