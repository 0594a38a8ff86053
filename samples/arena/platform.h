/* All that the arena asks of the operating system. */
#ifndef ARENA_PLATFORM_H
#define ARENA_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The endings of file names. */
#ifdef _WIN32
#define PLATFORM_PROGRAM ".exe"
#define PLATFORM_LIBRARY ".dll"
#else
#define PLATFORM_PROGRAM ""
#define PLATFORM_LIBRARY ".so"
#endif

typedef struct Path {
  char text[4096];
} Path;

/* A file of this build, such as "bin/albedo", wherever the build and the working directory are. */
Path platform_own_file(const char *relative);

/* From here on, SIGINT and SIGTERM only set a flag. */
void platform_catch_interrupts(void);
bool platform_interrupted(void);

/* From here on, each line of standard output is written when it is printed. */
void platform_print_at_once(void);

/* Seconds, by a clock that never goes back. */
double platform_now(void);
void platform_sleep(double seconds);

typedef struct Child {
  FILE *input; /* its standard input */
  intptr_t id;
} Child;

/* Starts the program argv[0]. False, with errno set, if it cannot. */
bool platform_start(Child *child, const char *const argv[]);

/* Closes its input, waits for it, and tells whether it succeeded. */
bool platform_finish(Child *child);

#endif
