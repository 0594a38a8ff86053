#include "reflect/gen/dwarf/entry.h"

#include <string.h>

static bool met_damage;

static Entry *stepped(int status, Entry *entry) {
  met_damage |= status < 0;
  return status == 0 ? entry : NULL;
}

Entry *first_child(Entry *parent, Entry *child) {
  return stepped(dwarf_child(parent, child), child);
}

Entry *next_sibling(Entry *entry) { return stepped(dwarf_siblingof(entry, entry), entry); }

Entry *keep(const Entry *entry) { return memcpy(NEW(Entry), entry, sizeof *entry); }

bool has_met_damage(void) { return met_damage; }

int tag_of(Entry *entry) { return entry ? dwarf_tag(entry) : DW_TAG_unspecified_type; }

bool is_record(Entry *type) {
  int tag = tag_of(type);
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

bool is_cpp(Entry *entry) {
  Entry unit;
  int language = dwarf_diecu(entry, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
  return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
         language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

static const char *text_of(Entry *entry, unsigned attribute) {
  Dwarf_Attribute found;
  return dwarf_formstring(dwarf_attr_integrate(entry, attribute, &found));
}

const char *name_of(Entry *entry) { return text_of(entry, DW_AT_name); }

const char *symbol_of(Entry *entry) {
  const char *symbol = text_of(entry, DW_AT_linkage_name);
  return symbol ? symbol : name_of(entry);
}

bool has_flag(Entry *entry, unsigned attribute) {
  Dwarf_Attribute found;
  bool flag = false;
  return dwarf_formflag(dwarf_attr_integrate(entry, attribute, &found), &flag) == 0 && flag;
}

int64_t number_of(Entry *entry, unsigned attribute, int64_t fallback) {
  Dwarf_Attribute found;
  Dwarf_Word number;
  if (!dwarf_attr_integrate(entry, attribute, &found)) return fallback;
  return dwarf_formudata(&found, &number) == 0 ? (int64_t)number : fallback;
}

Entry *referred(Entry *entry, unsigned attribute) {
  Dwarf_Attribute found;
  Entry target;
  if (!dwarf_attr_integrate(entry, attribute, &found)) return NULL;
  bool is_sound = dwarf_formref_die(&found, &target) && dwarf_tag(&target) != DW_TAG_invalid;
  met_damage |= !is_sound;
  return is_sound ? keep(&target) : NULL;
}

Entry *type_of(Entry *entry) {
  Entry *type = referred(entry, DW_AT_type);
  /* With -fdebug-types-section, this entry only leads to the unit that has the type. */
  return type && dwarf_hasattr(type, DW_AT_signature) ? referred(type, DW_AT_signature) : type;
}

/* dwarf_decl_file refuses the file 0, which DWARF 5 allows and clang uses. */
const char *file_of(Entry *entry) {
  Dwarf_Attribute found;
  Dwarf_Word index;
  Dwarf_Files *files;
  Entry unit;
  if (dwarf_formudata(dwarf_attr_integrate(entry, DW_AT_decl_file, &found), &index) != 0 ||
      !dwarf_cu_die(found.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
      dwarf_getsrcfiles(&unit, &files, NULL) != 0)
    return NULL;
  return dwarf_filesrc(files, index, NULL, NULL);
}

bool is_declaration(Entry *entry) { return dwarf_hasattr(entry, DW_AT_declaration); }

Entry *peeled(Entry *type) {
  for (int depth = 0; depth < MAX_DEPTH; depth++) {
    int tag = tag_of(type);
    if (tag != DW_TAG_typedef && tag != DW_TAG_const_type && tag != DW_TAG_volatile_type &&
        tag != DW_TAG_restrict_type && tag != DW_TAG_atomic_type)
      return type;
    type = type_of(type);
  }
  met_damage = true;
  return NULL;
}

void *entry_get(const Map *map, const Entry *entry) { return alb_map_find(map, entry->addr, 0); }

void entry_set(Map *map, const Entry *entry, const void *value) {
  alb_map_put(&lasting_memory, map, entry->addr, 0, value);
}

const char *file_name(const char *path) {
  const char *slash = path ? strrchr(path, '/') : NULL;
  return slash ? slash + 1 : path ? path : "";
}
