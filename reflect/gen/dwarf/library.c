#include "reflect/gen/dwarf/library.h"

#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>

#define HOW_TO_BUILD "cc -g -shared -fPIC -o libNAME.so SOURCE..."

enum { OLD_VERSION = 0x8000 }; /* in a symbol's version: the linker no longer chooses it */

void die_of_absence(const Library *library, const char *what_it_lacks) {
  die(EXIT_FAILURE,
      "%s has no %s\nCompile it with -g, or with -g3 for macros too, and do not strip it. If it "
      "has a separate debug file, put that beside it or install its debug package.",
      library->path, what_it_lacks);
}

void die_of_damage(const Library *library, const char *cause) {
  die(EXIT_FAILURE, "%s is damaged: %s\nBuild it again, as by " HOW_TO_BUILD, library->path, cause);
}

_Noreturn static void die_of_kind(const Library *library, const char *kind) {
  die(EXIT_FAILURE,
      "%s is %s, and --debug-info needs a shared library\nBuild one, as by " HOW_TO_BUILD,
      library->path, kind);
}

static Elf_Data *section_data(Elf *elf, Elf64_Word type, GElf_Shdr *header) {
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
    if (gelf_getshdr(section, header) && header->sh_type == type) return elf_getdata(section, NULL);
  return NULL;
}

static void read_dynamic_section(Library *library, Elf *elf) {
  GElf_Shdr header = {0};
  GElf_Dyn entry;
  Elf_Data *data = section_data(elf, SHT_DYNAMIC, &header);
  for (int i = 0; gelf_getdyn(data, i, &entry); i++) {
    if (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE))
      die_of_kind(library, "a program");
    const char *name =
        entry.d_tag == DT_SONAME ? elf_strptr(elf, header.sh_link, entry.d_un.d_val) : NULL;
    if (name) library->soname = name;
  }
}

static bool is_exported(const GElf_Sym *symbol) {
  int type = GELF_ST_TYPE(symbol->st_info);
  return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS &&
         GELF_ST_BIND(symbol->st_info) != STB_LOCAL &&
         (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT || type == STT_TLS);
}

static Symbol *new_symbol(const char *name, const GElf_Sym *entry) {
  int type = GELF_ST_TYPE(entry->st_info);
  Symbol *symbol = NEW(Symbol);
  *symbol = (Symbol){name, type == STT_FUNC ? entry->st_value : 0,
                     type == STT_FUNC || type == STT_GNU_IFUNC, type == STT_TLS};
  return symbol;
}

static int by_name(const void *a, const void *b) {
  return strcmp((*(Symbol *const *)a)->name, (*(Symbol *const *)b)->name);
}

static void read_symbols(Library *library, Elf *elf) {
  GElf_Shdr header, unused;
  GElf_Sym entry;
  Elf_Data *data = section_data(elf, SHT_DYNSYM, &header);
  Elf_Data *versions = section_data(elf, SHT_GNU_versym, &unused);
  if (!data && section_data(elf, SHT_NOBITS, &unused))
    die(EXIT_FAILURE, "%s is only a debug file\nName the library itself, and keep this beside it.",
        library->path);
  if (!data) die_of_damage(library, "its table of symbols cannot be read");
  for (int i = 0; gelf_getsym(data, i, &entry); i++) {
    GElf_Versym version = 0;
    gelf_getversym(versions, i, &version);
    const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
    if (name && is_exported(&entry) && !(version & OLD_VERSION))
      list_add(&library->symbols, new_symbol(name, &entry));
  }
  if (library->symbols.count)
    qsort(library->symbols.items, library->symbols.count, sizeof(void *), by_name);
}

static void check_kind(const Library *library, Elf *elf) {
  GElf_Ehdr header;
  if (!gelf_getehdr(elf, &header)) die_of_damage(library, elf_errmsg(-1));
  if (header.e_type == ET_REL) die_of_kind(library, "an object file or a static library");
  if (header.e_type != ET_DYN) die_of_kind(library, "a program");
  if (header.e_ident[EI_DATA] != ELFDATA2LSB)
    die(EXIT_FAILURE, "%s is for a big-endian processor, which is not supported", library->path);
}

static const char *build_id_of(Dwfl_Module *module) {
  const unsigned char *bytes;
  GElf_Addr unused;
  Text text = {0};
  int count = dwfl_module_build_id(module, &bytes, &unused);
  for (int i = 0; i < count; i++) text_add(&text, "%02x", bytes[i]);
  return text_string(&text);
}

static bool has_debug_section(Elf *elf) {
  size_t names;
  GElf_Shdr header;
  if (elf_getshdrstrndx(elf, &names) != 0) return false;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : "";
    if (name && is_one_of(name, ".debug_info .zdebug_info")) return true;
  }
  return false;
}

Library open_library(const char *path) {
  /* libdw finds a separate debug file by the library's link to it, or by the build id. */
  static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf,
                                           .find_debuginfo = dwfl_standard_find_debuginfo,
                                           .section_address = dwfl_offline_section_address};
  /* It stays open. A leak checker must see that, so the optimizer must not drop the variable. */
  static Dwfl *volatile files;
  Library library = {.path = path, .soname = ""};
  Dwarf_Addr bias;
  files = dwfl_begin(&callbacks);
  Dwfl_Module *module = dwfl_report_offline(files, path, path, -1);
  Elf *elf = module ? dwfl_module_getelf(module, &bias) : NULL;
  if (!elf) die_of_kind(&library, format("not a readable ELF file (%s)", dwfl_errmsg(-1)));
  check_kind(&library, elf);
  read_dynamic_section(&library, elf);
  read_symbols(&library, elf);
  library.build_id = build_id_of(module);
  library.dwarf = dwfl_module_getdwarf(module, &bias);
  if (!library.dwarf && has_debug_section(elf)) die_of_damage(&library, dwfl_errmsg(-1));
  if (!library.dwarf) die_of_absence(&library, "debug information");
  return library;
}
