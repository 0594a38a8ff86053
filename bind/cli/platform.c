#define _XOPEN_SOURCE 700

#include "platform.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

_Static_assert(PLATFORM_PATH_MAX >= PATH_MAX, "realpath needs PATH_MAX bytes");

bool platform_executable(char path[PLATFORM_PATH_MAX]) {
  return realpath("/proc/self/exe", path) != NULL;
}

void platform_replace_process(const char *program, char *const argv[]) { execv(program, argv); }

bool platform_is_terminal(FILE *file) { return isatty(fileno(file)); }
