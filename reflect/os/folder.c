#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */

#include "reflect/os/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool alb_may_exist(const char *path) {
  struct stat info;
  return lstat(path, &info) == 0 || errno == EACCES;
}

bool alb_is_folder(const char *path) {
  struct stat info;
  return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static int read_all(int file, alb_text *out) {
  struct stat info;
  if (fstat(file, &info) != 0) return errno;
  if (!S_ISREG(info.st_mode)) return EINVAL;
  char block[4096];
  for (ssize_t got = 1; got && !out->failed;) {
    got = read(file, block, sizeof block);
    if (got < 0 && errno != EINTR) return errno;
    if (got > 0) alb_text_add(out, block, (size_t)got);
  }
  return out->too_long ? EFBIG : out->failed ? ENOMEM : 0;
}

int alb_read_within(const char *folder, const char *path, alb_text *out) {
  char root[PATH_MAX], place[PATH_MAX];
  if (!realpath(folder, root) || !realpath(path, place)) return errno;
  size_t length = strlen(root);
  if (strncmp(place, root, length) != 0 || place[length] != '/') return EXDEV;
  int file = open(place, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* a pipe must not hang the game */
  if (file < 0) return errno;
  int failure = read_all(file, out);
  close(file);
  return failure;
}

int alb_list_folder(const char *path, alb_text *out) {
  DIR *folder = opendir(path);
  if (!folder) return errno;
  for (const struct dirent *entry; (entry = readdir(folder));)
    if (entry->d_name[0] != '.') alb_text_add(out, entry->d_name, strlen(entry->d_name) + 1);
  closedir(folder);
  return out->failed ? ENOMEM : 0;
}
