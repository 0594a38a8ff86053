/* Takes a project's flags from its compile_commands.json. */
#ifndef GEN_DATABASE_H
#define GEN_DATABASE_H

#include "reflect/gen/support/base.h"

/* Adds the flags of the source that is nearest to `files`, with their paths made absolute.
   Exits if the database cannot be read. */
void add_database_flags(List *flags, const char *path, const List *files, bool is_cxx);

#endif
