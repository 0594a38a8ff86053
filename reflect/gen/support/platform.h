/* What system.c is built on. posix/ and windows/ each define these, and the rest of system.h. */
#ifndef GEN_PLATFORM_H
#define GEN_PLATFORM_H

#include <stdio.h>

#include "reflect/gen/support/system.h"

bool is_separator(char c);        /* between the folders of a path */
const char *own_executable(void); /* its real path, or NULL */

/* On failure these set errno. */
bool make_folder(const char *path);
const char *make_unique_folder(const char *start); /* its path begins so; NULL on failure */
FILE *temporary_file(void);

/* These are safe in a signal handler. */
void remove_file(const char *path);
void remove_folder(const char *path);

/* As `run`, with `input` as the program's standard input unless that is NULL. */
bool run_from(const List *command, FILE *input, const char **output, const char **errors);

/* ---- From system.c, for those folders ---- */

_Noreturn void die_of(const char *action, const char *path); /* errno has the cause */
const char *read_to_end(FILE *file);                         /* and closes it */

#endif
