#define _GNU_SOURCE 1
#define _FILE_OFFSET_BITS 64
#include "reflect/os/image.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unwind.h>

enum { COPY_STEP = 16 * 1024 };

/* A read lease is refused while there is a writer. Should one come in the moment that we hold it,
   the kernel sends a signal: SIGURG is ignored by default, unlike SIGIO. */
static bool has_writer(int file) {
  if (fcntl(file, F_SETSIG, SIGURG) != 0) return false;
  if (fcntl(file, F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN;
  fcntl(file, F_SETLEASE, F_UNLCK);
  return false;
}

static bool copy_bytes(alb_image *image, int source) {
  char buffer[COPY_STEP];
  for (ssize_t got; (got = read(source, buffer, sizeof buffer));) {
    if (got < 0 && errno == EINTR) continue;
    if (got < 0 || alb_write_all(image->file, buffer, (size_t)got)) return false;
    image->size += (size_t)got;
  }
  size_t length = image->size + 1; /* an empty file has bytes too */
  void *bytes = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, image->file, 0);
  if (bytes != MAP_FAILED) image->bytes = bytes;
  return image->bytes;
}

/* The copy is in memory, so not even a crash leaves a file behind. */
static alb_status copy_file(alb_image *image, int source, const char *path, alb_error *error) {
  char name[64];
  (void)snprintf(name, sizeof name, "%.63s", strrchr(path, '/') + 1);
  image->file = memfd_create(name, MFD_CLOEXEC);
  if (image->file >= 0 && copy_bytes(image, source)) return ALB_OK;
  alb_fail(error, ALB_ERROR_UNAVAILABLE, "cannot copy it: %s", strerror(errno));
  if (image->file >= 0) close(image->file);
  *image = (alb_image){0};
  return ALB_ERROR_UNAVAILABLE;
}

alb_status alb_copy_image(alb_image *image, const char *path, bool *busy, alb_error *error) {
  int source = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (source < 0) return alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s", strerror(errno));
  struct stat info;
  alb_status status = ALB_OK;
  if (fstat(source, &info) != 0 || !S_ISREG(info.st_mode))
    status = alb_fail(error, ALB_ERROR_UNAVAILABLE, "it is not a regular file");
  else if (!(*busy = has_writer(source)))
    status = copy_file(image, source, path, error);
  close(source);
  return status;
}

static alb_status open_code(alb_image *image, const char *name, alb_error *error) {
  image->handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  struct link_map *map = NULL;
  if (image->handle && dlinfo(image->handle, RTLD_DI_LINKMAP, &map) == 0) {
    image->base = map->l_addr;
    alb_measure_image(image);
    return ALB_OK;
  }
  const char *cause = dlerror();
  size_t length = strlen(name);
  if (strncmp(cause, name, length) == 0 && cause[length] == ':') cause += length + 2;
  return alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s", cause);
}

/* A library that finds others by $ORIGIN has to be loaded from its own folder. */
static alb_status load_beside(alb_image *image, const char *path, alb_error *error) {
  char name[ALB_PATH_ROOM + 8];
  (void)snprintf(name, sizeof name, "%s.XXXXXX", path);
  int file = mkostemp(name, O_CLOEXEC);
  alb_status status =
      file >= 0 && !alb_write_all(file, image->bytes, image->size)
          ? open_code(image, name, error)
          : alb_fail(error, ALB_ERROR_UNAVAILABLE,
                     "it uses $ORIGIN, and no copy can be made in its folder: %s", strerror(errno));
  if (file < 0) return status;
  close(file);
  unlink(name);
  return status;
}

/* The loader knows libraries by name, and one that refused to unload still has its name. */
alb_status alb_load_image(alb_image *image, const char *path, alb_error *error) {
  alb_prefer_own_symbols(image);
  if (!dlsym(RTLD_DEFAULT, "lua_callk")) alb_excuse_lua_entry(image);
  if (alb_image_uses_origin(image)) return load_beside(image, path, error);
  for (;;) {
    char name[64]; /* with our number, not "self", so that a debugger can read it too */
    (void)snprintf(name, sizeof name, "/proc/%ld/fd/%d", (long)getpid(), image->file);
    void *namesake = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (!namesake) return open_code(image, name, error);
    dlclose(namesake);
    int next = fcntl(image->file, F_DUPFD_CLOEXEC, image->file + 1);
    if (next < 0) return alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s", strerror(errno));
    close(image->file);
    image->file = next;
  }
}

void alb_close_image(alb_image *image) {
  if (image->handle) dlclose(image->handle);
  if (image->bytes) {
    munmap(image->bytes, image->size + 1);
    close(image->file);
  }
  *image = (alb_image){0};
}

typedef struct stack_search {
  const alb_image *image;
  bool found;
} stack_search;

static _Unwind_Reason_Code check_frame(struct _Unwind_Context *frame, void *state) {
  stack_search *search = state;
  search->found = alb_in_image(search->image, _Unwind_GetIP(frame));
  return search->found ? _URC_END_OF_STACK : _URC_NO_REASON;
}

bool alb_is_on_stack(const alb_image *image) {
  stack_search search = {image, false};
  _Unwind_Backtrace(check_frame, &search);
  return search.found;
}
