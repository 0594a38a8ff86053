#include "reflect/os/library.h"

#include <malloc.h>

#include "reflect/os/lookup.h"
#include "reflect/os/windows/win32.h"

uintptr_t alb_thread_id(void) { return GetCurrentThreadId(); }

size_t alb_malloc_room(void *block) {
  size_t size = _msize(block);
  return size == (size_t)-1 ? 0 : size;
}

/* Each import of a DLL names the DLL that it comes from, so no other can be taken by mistake. */
void alb_prefer_dependencies(const void *address) { (void)address; }

/* Only an ELF library has a build id. */
bool alb_is_build_loaded(const char *build_id) {
  (void)build_id;
  return false;
}

/* Windows has no common place or name for a library, so those that are wanted are linked. */
alb_status alb_open_library(const char *file, const char *feature, const alb_import *imports,
                            size_t count, void *table, alb_error *error) {
  (void)imports, (void)count, (void)table;
  return alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s needs %s, which was not linked into Albedo",
                  feature, file);
}
