/* Reads the little of an ELF file that reloading needs: its extent, segments and symbols. */
#include <link.h>
#include <stdalign.h>

#include "reflect/os/image.h"

typedef ElfW(Ehdr) file_header;
typedef ElfW(Phdr) segment;
typedef ElfW(Shdr) section;
typedef ElfW(Sym) symbol;

static const file_header *header_of(const alb_image *image) { return (void *)image->bytes; }

static const segment *segment_at(const alb_image *image, size_t index) {
  const file_header *header = header_of(image);
  return index < header->e_phnum ? (segment *)(image->bytes + header->e_phoff) + index : NULL;
}

static const section *section_at(const alb_image *image, size_t index) {
  const file_header *header = header_of(image);
  return index < header->e_shnum ? (section *)(image->bytes + header->e_shoff) + index : NULL;
}

static bool holds(const alb_image *image, uint64_t offset, uint64_t size) {
  return offset <= image->size && size <= image->size - offset;
}

static bool holds_table(const alb_image *image, uint64_t offset, size_t count, size_t size) {
  return offset % alignof(segment) == 0 && holds(image, offset, count * size);
}

/* Some linkers size the file first, and fill it in later. */
static bool has_segments(const alb_image *image) {
  const segment *part;
  bool is_dynamic = false;
  for (size_t i = 0; (part = segment_at(image, i)); i++) {
    if (!holds(image, part->p_offset, part->p_filesz)) return false;
    bool is_vital = part->p_type == PT_DYNAMIC || (part->p_type == PT_LOAD && part->p_flags & PF_X);
    if (is_vital && alb_is_zero(image->bytes + part->p_offset, part->p_filesz)) return false;
    is_dynamic |= part->p_type == PT_DYNAMIC;
  }
  return is_dynamic;
}

static bool is_sound(const alb_image *image, const section *part) {
  if (part->sh_type == SHT_NOBITS) return true;
  if (!holds(image, part->sh_offset, part->sh_size)) return false;
  if (part->sh_type == SHT_STRTAB)
    return part->sh_size && !image->bytes[part->sh_offset + part->sh_size - 1];
  if (part->sh_type != SHT_SYMTAB && part->sh_type != SHT_DYNSYM) return true;
  const section *names = section_at(image, part->sh_link);
  return part->sh_offset % alignof(symbol) == 0 && names && names->sh_type == SHT_STRTAB;
}

static bool has_sections(const alb_image *image) {
  const section *part;
  for (size_t i = 1; (part = section_at(image, i)); i++)
    if (part->sh_type == SHT_NULL || !is_sound(image, part)) return false;
  return true;
}

alb_status alb_check_image(const alb_image *image, alb_error *error) {
  const file_header *header = header_of(image);
  if (image->size >= SELFMAG && memcmp(image->bytes, ELFMAG, SELFMAG) != 0)
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "it is not a shared library");
  bool whole = image->size >= sizeof *header;
  if (whole && (header->e_type != ET_DYN || header->e_phentsize != sizeof(segment)))
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "it is not a shared library for this machine");
  whole = whole && holds_table(image, header->e_phoff, header->e_phnum, sizeof(segment)) &&
          holds_table(image, header->e_shoff, header->e_shnum, sizeof(section)) &&
          has_segments(image) && has_sections(image);
  return whole ? ALB_OK : alb_fail(error, ALB_ERROR_UNAVAILABLE, "it is half-written or damaged");
}

void alb_measure_image(alb_image *image) {
  const segment *part;
  image->start = UINTPTR_MAX;
  for (size_t i = 0; (part = segment_at(image, i)); i++) {
    uintptr_t start = image->base + part->p_vaddr, end = start + part->p_memsz;
    if (part->p_type != PT_LOAD) continue;
    if (start < image->start) image->start = start;
    if (end > image->end) image->end = end;
  }
}

static const section *section_around(const alb_image *image, uintptr_t address) {
  const section *part;
  for (size_t i = 0; (part = section_at(image, i)); i++)
    if ((part->sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC &&
        address - image->base - part->sh_addr < part->sh_size)
      return part;
  return NULL;
}

/* Linked with `-z norelro`, constants that hold addresses are known only by their section. */
static size_t relocated_room(const alb_image *image, uintptr_t address) {
  const section *names = section_at(image, header_of(image)->e_shstrndx);
  const section *part = section_around(image, address);
  if (!part || !names || names->sh_type != SHT_STRTAB || part->sh_name >= names->sh_size ||
      strcmp(image->bytes + names->sh_offset + part->sh_name, ".data.rel.ro") != 0)
    return 0;
  return image->base + part->sh_addr + part->sh_size - address;
}

size_t alb_constant_room(const alb_image *image, uintptr_t address) {
  const segment *part;
  for (size_t i = 0; (part = segment_at(image, i)); i++) {
    uintptr_t offset = address - image->base - part->p_vaddr;
    bool is_constant =
        part->p_type == PT_GNU_RELRO || (part->p_type == PT_LOAD && !(part->p_flags & PF_W));
    if (is_constant && offset < part->p_memsz) return part->p_memsz - offset;
  }
  return relocated_room(image, address);
}

bool alb_is_code(const alb_image *image, uintptr_t address) {
  const section *part = section_around(image, address);
  return !part || (part->sh_flags & SHF_EXECINSTR);
}

/* A walk through one table of symbols. */
typedef struct listing {
  symbol *next, *end;
  const char *names;
  size_t names_size;
} listing;

static listing list_symbols(const alb_image *image, unsigned type) {
  const section *part;
  for (size_t i = 0; (part = section_at(image, i)); i++) {
    if (part->sh_type != type) continue;
    const section *names = section_at(image, part->sh_link);
    symbol *first = (symbol *)(image->bytes + part->sh_offset);
    return (listing){first, first + part->sh_size / sizeof *first, image->bytes + names->sh_offset,
                     names->sh_size};
  }
  return (listing){0};
}

static listing list_all_symbols(const alb_image *image) {
  listing all = list_symbols(image, SHT_SYMTAB);
  return all.next ? all : list_symbols(image, SHT_DYNSYM);
}

static const char *name_of(const listing *list, const symbol *entry) {
  return entry->st_name < list->names_size ? list->names + entry->st_name : "";
}

static const char *file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

void alb_visit_image_symbols(const alb_image *image, alb_image_visitor *visit, void *context) {
  const char *source = NULL;
  for (listing list = list_all_symbols(image); list.next != list.end; list.next++) {
    const symbol *entry = list.next;
    unsigned type = ELF64_ST_TYPE(entry->st_info);
    if (type == STT_FILE) source = file_name(name_of(&list, entry));
    if ((type != STT_FUNC && type != STT_OBJECT) || entry->st_shndx == SHN_UNDEF) continue;
    bool is_static = ELF64_ST_BIND(entry->st_info) == STB_LOCAL;
    visit(&(alb_image_symbol){name_of(&list, entry), is_static ? source : NULL,
                              image->base + entry->st_value, entry->st_size,
                              .is_function = type == STT_FUNC},
          context);
  }
}

bool alb_image_uses_origin(const alb_image *image) {
  listing list = list_symbols(image, SHT_DYNSYM);
  for (size_t at = 0; at < list.names_size; at += strlen(list.names + at) + 1)
    if (strstr(list.names + at, "$ORIGIN") || strstr(list.names + at, "${ORIGIN}")) return true;
  return false;
}

bool alb_is_stripped(const alb_image *image) { return !list_symbols(image, SHT_SYMTAB).next; }

/* A weak definition asks to give way. */
void alb_prefer_own_symbols(alb_image *image) {
  for (listing list = list_symbols(image, SHT_DYNSYM); list.next != list.end; list.next++) {
    symbol *entry = list.next;
    if (entry->st_shndx != SHN_UNDEF && ELF64_ST_BIND(entry->st_info) == STB_GLOBAL &&
        ELF64_ST_VISIBILITY(entry->st_other) == STV_DEFAULT)
      entry->st_other |= STV_PROTECTED;
  }
}

/* What bind/entry/module_entry.c calls. Only `require` ever runs that. */
static bool is_for_lua_entry(const char *name) {
  static const char *const names[] = {
      "luaL_checkversion_", "luaL_error",   "luaL_loadbufferx", "lua_callk",
      "lua_error",          "lua_getfield", "lua_pushstring",   "lua_pushlightuserdata"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strcmp(name, names[i]) == 0) return true;
  return false;
}

void alb_excuse_lua_entry(alb_image *image) {
  for (listing list = list_symbols(image, SHT_DYNSYM); list.next != list.end; list.next++)
    if (list.next->st_shndx == SHN_UNDEF && is_for_lua_entry(name_of(&list, list.next)))
      list.next->st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(list.next->st_info));
}
