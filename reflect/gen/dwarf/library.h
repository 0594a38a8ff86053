/* A shared library: what it exports, and where its debug information is. */
#ifndef GEN_DWARF_LIBRARY_H
#define GEN_DWARF_LIBRARY_H

#include <elfutils/libdw.h>

#include "reflect/gen/support/text.h"

typedef struct Symbol {
  const char *name;
  Dwarf_Addr address; /* 0 unless the function itself starts there */
  bool is_function, is_thread_local;
} Symbol;

typedef struct Library {
  const char *path;
  const char *build_id; /* in hexadecimal, or "" */
  const char *soname;   /* or "" */
  Dwarf *dwarf;
  List symbols; /* those that it exports, by name */
} Library;

/* Each of these exits with advice on how to build the library. The first does so only if it must.
 */
Library open_library(const char *path);
_Noreturn void die_of_absence(const Library *library, const char *what_it_lacks);
_Noreturn void die_of_damage(const Library *library, const char *cause);

#endif
