#define _XOPEN_SOURCE 700

#include "bind/cli/platform.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

_Static_assert(PLATFORM_PATH_MAX >= PATH_MAX, "realpath needs PATH_MAX bytes");

void platform_start(void) {}

void platform_read_bytes(FILE *file) { (void)file; }

bool platform_executable(char path[PLATFORM_PATH_MAX]) {
#ifdef __APPLE__
  char given[PATH_MAX];
  return !_NSGetExecutablePath(given, &(uint32_t){sizeof given}) && realpath(given, path);
#else
  return realpath("/proc/self/exe", path) != NULL;
#endif
}

void platform_replace_process(const char *program, char *const argv[]) { execv(program, argv); }

bool platform_is_terminal(FILE *file) { return isatty(fileno(file)); }

void platform_on_interrupt(void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler ? handler : SIG_DFL, .sa_flags = SA_RESETHAND};
  sigemptyset(&action.sa_mask);
  sigaction(SIGINT, &action, NULL);
}

static void ignore_signal(int number) { (void)number; }

void platform_interrupt_read_soon(bool wanted) {
  struct sigaction action = {.sa_handler = ignore_signal};
  sigemptyset(&action.sa_mask);
  if (wanted) sigaction(SIGALRM, &action, NULL);
  alarm(wanted);
}
