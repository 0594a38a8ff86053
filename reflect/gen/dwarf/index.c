#include "reflect/gen/dwarf/index.h"

#include <string.h>

#include "reflect/gen/support/system.h"

const char *scope_of(const Index *index, Entry *entry) {
  for (int step = 0; entry && step < MAX_DEPTH; step++) {
    const char *scope = entry_get(&index->scopes, entry);
    Entry *earlier = referred(entry, DW_AT_specification);
    if (scope && !earlier) return scope;
    entry = earlier ? earlier : referred(entry, DW_AT_abstract_origin);
  }
  return "";
}

const char *qualified_name(const Index *index, Entry *entry) {
  const char *name = name_of(entry), *scope = scope_of(index, entry);
  return name && *scope ? format("%s%s", scope, name) : name;
}

static Origin judge_file(const Index *index, const char *file) {
  const char *path = real_path(file) ? real_path(file) : file;
  if (ends_with(folder_of(path), "/include/albedo")) return FROM_ALBEDO;
  foreach (const char, folder, index->system_folders)
    if (path_within(folder, path)) return FROM_SYSTEM;
  /* The library may have been built on another machine, or by another compiler. */
  return starts_with_any(path, "/usr/include/ /usr/lib/ /usr/lib64/ /usr/bin/../") ||
                 strstr(path, "<built-in>")
             ? FROM_SYSTEM
             : FROM_LIBRARY;
}

Origin origin_of_file(Index *index, const char *file) {
  Origin *origin = map_get(&index->origins, file);
  if (!origin) {
    map_set(&index->origins, file, origin = NEW(Origin));
    *origin = judge_file(index, file);
  }
  return *origin;
}

Origin origin_of(Index *index, Entry *entry) {
  if (starts_with_any(scope_of(index, entry), "std:: __")) return FROM_SYSTEM;
  const char *file = file_of(entry);
  if (file) return origin_of_file(index, file);
  /* A struct that is only declared has no place. */
  return name_of(entry) && name_of(entry)[0] == '_' ? FROM_SYSTEM : FROM_LIBRARY;
}

static void add_type(Index *index, Entry *type) {
  const char *name = qualified_name(index, type);
  if (is_declaration(type) || (!name && tag_of(type) != DW_TAG_enumeration_type)) return;
  if (origin_of(index, type) == FROM_LIBRARY) list_add(&index->types, keep(type));
  if (!is_record(type)) return;
  Definitions *definitions = map_get(&index->definitions, name);
  if (!definitions) map_set(&index->definitions, name, definitions = NEW(Definitions));
  list_add(&definitions->entries, keep(type));
}

/* A definition is preferred, since a declaration may lack names and an array's length. */
static void add_value(Index *index, Entry *value) {
  const char *symbol = symbol_of(value);
  Dwarf_Addr address;
  if (!symbol) return;
  if (dwarf_entrypc(value, &address) == 0)
    map_set(&index->by_address, format("%llx", (unsigned long long)address), keep(value));
  if (!has_flag(value, DW_AT_external)) return;
  /* gcc declares each function that it calls, and may then leave out the types. */
  if (is_declaration(value) && !dwarf_hasattr(value, DW_AT_type) && !dwarf_haschildren(value))
    return;
  Entry *known = map_get(&index->by_symbol, symbol);
  if (!known || (is_declaration(known) && !is_declaration(value)))
    map_set(&index->by_symbol, symbol, keep(value));
}

static void add_children(Index *index, Entry *parent, const char *scope, int depth) {
  if (depth > MAX_DEPTH) return;
  foreach_child(child, parent) {
    int tag = tag_of(child);
    bool is_type = is_record(child) || tag == DW_TAG_enumeration_type || tag == DW_TAG_typedef;
    if (*scope) entry_set(&index->scopes, child, scope);
    if (is_type) add_type(index, child);
    if (tag == DW_TAG_subprogram || tag == DW_TAG_variable) add_value(index, child);
    if (tag != DW_TAG_namespace && !is_record(child)) continue;
    const char *name = qualified_name(index, child);
    bool is_scope = name && is_cpp(child) && !has_flag(child, DW_AT_export_symbols);
    add_children(index, child, is_scope ? format("%s::", name) : scope, depth + 1);
  }
}

/* With -g1, or in assembly, a function seems to take nothing and to return nothing. */
static bool describes_types(Entry *unit) {
  if (dwarf_srclang(unit) == DW_LANG_Mips_Assembler) return false;
  foreach_child(child, unit) if (dwarf_hasattr_integrate(child, DW_AT_type) ||
                                 has_flag(child, DW_AT_prototyped) ||
                                 dwarf_hasattr(child, DW_AT_byte_size)) return true;
  return false;
}

Index index_library(const Library *library, const List *system_folders) {
  Index index = {.system_folders = *system_folders};
  Dwarf_CU *at = NULL;
  Entry unit, split;
  uint8_t kind;
  int status;
  while ((status = dwarf_get_units(library->dwarf, at, &at, NULL, &kind, &unit, &split)) == 0) {
    if (kind == DW_UT_skeleton && !split.addr)
      die_of_absence(library, "whole debug information, since a .dwo file of it is missing");
    Entry *whole = kind == DW_UT_skeleton ? &split : &unit;
    if (!whole->addr || !describes_types(whole)) continue;
    list_add(&index.units, keep(whole));
    add_children(&index, whole, "", 0);
  }
  if (status < 0 || has_met_damage()) die_of_damage(library, "its debug information is invalid");
  if (!index.units.count) die_of_absence(library, "types in its debug information");
  return index;
}

/* A second name, or a versioned one, leads to a function that was written under another name. */
Entry *find_symbol(const Index *index, const Symbol *symbol) {
  Entry *named = map_get(&index->by_symbol, symbol->name);
  Dwarf_Addr address;
  if (named && (tag_of(named) == DW_TAG_subprogram) != symbol->is_function) named = NULL;
  if (!symbol->address) return named;
  Entry *placed = map_get(&index->by_address, format("%llx", (unsigned long long)symbol->address));
  bool is_elsewhere = named && dwarf_entrypc(named, &address) == 0 && address != symbol->address;
  return placed && (!named || is_elsewhere) ? placed : named;
}
