#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE 1
#define _FILE_OFFSET_BITS 64 /* or a 32-bit program fails on files whose numbers need more bits */
#include "reflect/os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { CHUNK = 64 * 1024, MAX_LINKS = 40, MAX_TRIES = 1000 };
enum { NANOSECONDS = 1000000000, CLOCK_TICK = NANOSECONDS / 50 };

static alb_status failure(const char *verb, const char *path, int code, alb_error *error) {
  return alb_fail(error, ALB_ERROR_FILE, "cannot %s %s: %s", verb, path, strerror(code));
}

/* Gives an errno, or 0. A pipe has no size, and a file may grow meanwhile. */
static int read_all(int file, size_t expected, alb_text *out) {
  for (size_t room = expected ? expected : CHUNK;; room = CHUNK) {
    char spare[CHUNK / 16], *at = room == expected ? alb_text_extend(out, room) : NULL;
    if (out->failed) return 0;
    ssize_t got = read(file, at ? at : spare, at ? room : sizeof spare);
    int code = errno;
    size_t length = got > 0 ? (size_t)got : 0;
    if (at)
      out->length -= room - length;
    else
      alb_text_add(out, spare, length);
    if (!got || (got < 0 && code != EINTR)) return got ? code : 0;
    expected = 0;
  }
}

alb_status alb_slurp_file(const char *path, alb_text *out, alb_error *error) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return failure("read", path, errno, error);
  struct stat status;
  int code = fstat(file, &status)
                 ? errno
                 : read_all(file, S_ISREG(status.st_mode) ? (size_t)status.st_size : 0, out);
  close(file);
  return code ? failure("read", path, code, error) : alb_check_slurped(path, out, error);
}

int alb_read_within(const char *folder, const char *path, alb_text *out) {
  char root[PATH_MAX], place[PATH_MAX];
  if (!realpath(folder, root) || !realpath(path, place)) return errno;
  size_t length = strlen(root);
  if (strncmp(place, root, length) != 0 || place[length] != '/') return EXDEV;
  int file = open(place, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* a pipe must not hang the game */
  if (file < 0) return errno;
  struct stat status;
  int code = fstat(file, &status) ? errno : S_ISREG(status.st_mode) ? 0 : EINVAL;
  if (!code) code = read_all(file, (size_t)status.st_size, out);
  close(file);
  return code ? code : out->too_long ? EFBIG : out->failed ? ENOMEM : 0;
}

static size_t folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (size_t)(slash - path) + 1 : 0;
}

/* A link stays a link, even one to a file that is not there yet. */
static int follow_links(const char *path, char target[PATH_MAX]) {
  if (strlen(path) >= PATH_MAX) return ENAMETOOLONG;
  memcpy(target, path, strlen(path) + 1);
  for (int i = 0; i < MAX_LINKS; i++) {
    char link[PATH_MAX];
    ssize_t length = readlink(target, link, sizeof link);
    if (length <= 0) return 0;
    size_t kept = link[0] == '/' ? 0 : folder_length(target);
    if (kept + (size_t)length >= PATH_MAX) return ENAMETOOLONG;
    memcpy(target + kept, link, (size_t)length);
    target[kept + (size_t)length] = '\0';
  }
  return ELOOP;
}

static int create_beside(const char *target, mode_t mode, char temporary[PATH_MAX]) {
  size_t folder = folder_length(target);
  int file = -1;
  errno = EEXIST;
  for (int i = 0; i < MAX_TRIES && file < 0 && errno == EEXIST; i++) {
    int length = snprintf(temporary, PATH_MAX, "%.*s.%.100s.%ld-%d.tmp", (int)folder, target,
                          target + folder, (long)getpid(), i);
    if (length >= PATH_MAX) return errno = ENAMETOOLONG, -1;
    file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  }
  return file;
}

int alb_write_all(int file, const char *bytes, size_t size) {
  while (size) {
    ssize_t written = write(file, bytes, size);
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes += written, size -= (size_t)written;
  }
  return 0;
}

static int fill(int file, const struct stat *old, const char *bytes, size_t size) {
  int code = alb_write_all(file, bytes, size);
  if (code) return code;
  /* Not every user, nor every file system, can keep these. */
  if (old && fchown(file, old->st_uid, old->st_gid)) (void)!fchown(file, (uid_t)-1, old->st_gid);
  if (old) (void)fchmod(file, old->st_mode & 07777);
  return fsync(file) && errno != EINVAL ? errno : 0;
}

/* The file is in place by now, so a failure here is no reason to say otherwise. */
static void sync_folder(char *target) {
  size_t length = folder_length(target);
  target[length] = '\0';
  int folder = open(length ? target : ".", O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  (void)fsync(folder);
  close(folder);
}

alb_status alb_replace_file(const char *path, const char *bytes, size_t size, alb_error *error) {
  char target[PATH_MAX], temporary[PATH_MAX];
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    return alb_fail(error, ALB_ERROR_FILE, "cannot write %s: it is not a regular file", path);
  int code =
      exists && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) ? errno : follow_links(path, target);
  if (code) return failure("write", path, code, error);
  int file = create_beside(target, exists ? 0600 : 0666, temporary);
  if (file < 0) return failure("write", path, errno, error);
  code = fill(file, exists ? &old : NULL, bytes, size);
  if (close(file) && !code) code = errno;
  if (!code && rename(temporary, target)) code = errno;
  if (code) unlink(temporary);
  if (!code) sync_folder(target);
  return code ? failure("write", path, code, error) : ALB_OK;
}

bool alb_may_exist(const char *path) {
  struct stat info;
  return lstat(path, &info) == 0 || errno == EACCES;
}

bool alb_is_folder(const char *path) {
  struct stat info;
  return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

int alb_list_folder(const char *path, alb_text *out) {
  DIR *folder = opendir(path);
  if (!folder) return errno;
  /* To a compiler that is not GNU's, glibc gives the same struct as a dirent64. */
  for (const struct dirent *entry; (entry = (const void *)readdir(folder));)
    if (entry->d_name[0] != '.') alb_text_add(out, entry->d_name, strlen(entry->d_name) + 1);
  closedir(folder);
  return out->failed ? ENOMEM : 0;
}

/* Not realpath: a symbolic link may be pointed at the next build. */
bool alb_absolute_path(const char *path, char out[ALB_PATH_ROOM]) {
  *out = '\0';
  if (*path != '/' && !getcwd(out, ALB_PATH_ROOM)) return false;
  size_t used = strlen(out), room = ALB_PATH_ROOM - used;
  return (size_t)snprintf(out + used, room, "%s%s", used ? "/" : "", path) < room;
}

static int64_t nanoseconds(struct timespec time) {
  return (int64_t)time.tv_sec * NANOSECONDS + time.tv_nsec;
}

alb_file_version alb_file_version_of(const char *path) {
  struct stat info;
  if (stat(path, &info) != 0) return (alb_file_version){0};
  return (alb_file_version){info.st_dev, info.st_ino, (uint64_t)info.st_size,
                            nanoseconds(info.st_mtim), nanoseconds(info.st_ctim)};
}

/* File times advance by the kernel's tick, and on some file systems by two seconds. */
bool alb_is_too_recent(const alb_file_version *version) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  int64_t step = version->changed % NANOSECONDS ? CLOCK_TICK : INT64_C(2) * NANOSECONDS;
  return llabs(nanoseconds(now) - version->changed) <= step;
}
