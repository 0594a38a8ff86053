/* Which libraries are loaded, and which definition of a name their references lead to. */
#ifndef ALBEDO_REFLECT_OS_LOOKUP_H
#define ALBEDO_REFLECT_OS_LOOKUP_H

#include <stdbool.h>

/* A library that is loaded into a running program searches the C library before its own
   dependencies, so a `step` or `random` of theirs is never reached. This gives the library that
   holds `address`, and those that came with it, what a program linked to them would get. */
void alb_prefer_dependencies(const void *address);

/* Whether a loaded library has this build id, which is in lower-case hexadecimal. */
bool alb_is_build_loaded(const char *build_id);

#endif
