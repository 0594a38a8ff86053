#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
#include "reflect/os/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reflect/base/error.h"

/* Gives an errno, or 0. */
static int map_open_file(int file, char **start, size_t *size) {
  struct stat status;
  if (fstat(file, &status)) return errno;
  if (!S_ISREG(status.st_mode)) return ENODEV;
  if ((uintmax_t)status.st_size > SIZE_MAX / 2) return EFBIG;
  *size = (size_t)status.st_size;
  *start = *size ? mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0) : NULL;
  return *start == MAP_FAILED ? errno : 0;
}

alb_status alb_map_file(const char *path, char **start, size_t *size, alb_error *error) {
  int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* a pipe must not hang the game */
  int code = file < 0 ? errno : map_open_file(file, start, size);
  if (file >= 0) close(file);
  if (!code) return ALB_OK;
  return alb_fail(error, ALB_ERROR_FILE, "cannot map %s: %s", path,
                  code == ENODEV ? "it is not a regular file" : strerror(code));
}

void alb_unmap_file(char *start, size_t size) { munmap(start, size); }
