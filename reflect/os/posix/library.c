#define _GNU_SOURCE 1
#include "reflect/os/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

#include "reflect/base/error.h"

uintptr_t(alb_thread_id)(void) { return (uintptr_t)pthread_self(); }

size_t alb_malloc_room(void *block) { return malloc_usable_size(block); }

const char *alb_find_bytes(const char *text, size_t size, const char *wanted, size_t length) {
  return memmem(text, size, wanted, length);
}

alb_status alb_open_library(const char *file, const char *feature, const alb_import *imports,
                            size_t count, void *table, alb_error *error) {
  void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s needs %s: %s", feature, file, dlerror());
  for (size_t i = 0; i < count; i++) {
    void *function = dlsym(library, imports[i].name);
    if (!function)
      return alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s needs %s, which %s lacks", feature,
                      imports[i].name, file);
    memcpy((char *)table + imports[i].offset, &function, sizeof function);
  }
  return ALB_OK;
}
