/* Finds things in a library's debug information, in which each source file has its own copy of
   every type that it uses. */
#ifndef GEN_DWARF_INDEX_H
#define GEN_DWARF_INDEX_H

#include "reflect/gen/dwarf/entry.h"
#include "reflect/gen/dwarf/library.h"

typedef enum Origin { FROM_LIBRARY, FROM_SYSTEM, FROM_ALBEDO } Origin;

typedef struct Index {
  List system_folders;
  List units;      /* of Entry: those that describe types */
  List types;      /* of Entry: the library's own enums, and its other types that have names */
  Map scopes;      /* by entry: a prefix such as "phys::" */
  Map definitions; /* by a record's qualified name: its Definitions */
  Map by_symbol, by_address;
  Map origins; /* by file */
} Index;

Index index_library(const Library *library, const List *system_folders);

Entry *find_symbol(const Index *index, const Symbol *symbol); /* or NULL */

const char *scope_of(const Index *index, Entry *entry);       /* "phys::", or "" */
const char *qualified_name(const Index *index, Entry *entry); /* or NULL */

Origin origin_of_file(Index *index, const char *file);
Origin origin_of(Index *index, Entry *entry);

/* For a record that is only declared, this gives the library's one definition of it, if there is
   just one. Any other type is given back. */
Entry *definition_of(Index *index, Entry *type);

/* Text that is the same for all copies of a struct, union or enum, and for no other type. */
const char *identity_of(Index *index, Entry *type);

/* For identity.c. */
typedef struct Definitions {
  List entries;
  bool is_compared, differ;
} Definitions;

#endif
