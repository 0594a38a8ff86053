/* All that the command asks of the operating system. On failure each function sets errno. */
#ifndef ALBEDO_CLI_PLATFORM_H
#define ALBEDO_CLI_PLATFORM_H

#include <stdbool.h>
#include <stdio.h>

enum { PLATFORM_PATH_MAX = 4096 };

#ifdef _WIN32
#define PLATFORM_PROGRAM ".exe"
#define PLATFORM_MODULE ".dll"
#else
#define PLATFORM_PROGRAM ""
#define PLATFORM_MODULE ".so"
#endif

void platform_start(void);            /* makes the terminal show UTF-8 */
void platform_read_bytes(FILE *file); /* with no translation of line ends */

/* The running executable's absolute path, with no symbolic link in it, and `/` between folders. */
bool platform_executable(char path[PLATFORM_PATH_MAX]);

/* Replaces this process with another program, which gets the same arguments. Returns only on
 * failure. */
void platform_replace_process(const char *program, char *const argv[]);

bool platform_is_terminal(FILE *file);

/* Ctrl-C calls `handler` once, and interrupts a read. A second one, or NULL, ends the process. */
void platform_on_interrupt(void (*handler)(int));

/* Interrupts any read that is waiting a second from now, or takes that back. Safe in a handler. */
void platform_interrupt_read_soon(bool wanted);

#endif
