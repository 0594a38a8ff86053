/* Reads single entries of debug information. Where an entry may be NULL, that is `void`. */
#ifndef GEN_DWARF_ENTRY_H
#define GEN_DWARF_ENTRY_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "reflect/gen/support/text.h"

enum { MAX_DEPTH = 200 }; /* of entries within entries; a damaged file may have a cycle */

typedef Dwarf_Die Entry;

#define foreach_child(child, parent)                                                     \
  for (Entry child##_entry, *child = first_child(parent, &child##_entry); child != NULL; \
       child = next_sibling(child))

Entry *first_child(Entry *parent, Entry *child);
Entry *next_sibling(Entry *entry); /* moves it on */
Entry *keep(const Entry *entry);

/* Whether libdw has failed to step to some child or sibling. */
bool has_met_damage(void);

int tag_of(Entry *entry);
bool is_record(Entry *type);
bool is_cpp(Entry *entry);

/* These also look at the declaration that the entry completes, or of which it is an instance. */
const char *name_of(Entry *entry); /* or NULL */
const char *symbol_of(Entry *entry);
bool has_flag(Entry *entry, unsigned attribute);
int64_t number_of(Entry *entry, unsigned attribute, int64_t fallback);
Entry *referred(Entry *entry, unsigned attribute); /* or NULL */
Entry *type_of(Entry *entry);
const char *file_of(Entry *entry); /* or NULL */

const char *file_name(const char *path); /* without its folder; "" for NULL */

bool is_declaration(Entry *entry); /* as opposed to a definition */
Entry *peeled(Entry *type);        /* without typedefs and qualifiers */

/* A map from entries. */
void *entry_get(const Map *map, const Entry *entry);
void entry_set(Map *map, const Entry *entry, const void *value);

#endif
