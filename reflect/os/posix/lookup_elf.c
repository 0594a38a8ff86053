#undef _GNU_SOURCE
#define _GNU_SOURCE 1
#include "reflect/os/lookup.h"

#if defined __linux__ || defined __ELF__
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "reflect/base/compiler.h"

#if UINTPTR_MAX > UINT32_MAX
#define SYMBOL_OF ELF64_R_SYM
#else
#define SYMBOL_OF ELF32_R_SYM
#endif

enum { MAX_LIBRARIES = 256 }; /* that one module brings with it */

typedef struct range {
  uintptr_t start, end;
} range;

typedef struct library {
  uintptr_t base;
  const ElfW(Dyn) * dynamic;
  range protected; /* read-only since it was relocated */
} library;

typedef struct search {
  uintptr_t address;
  const char *name; /* of the library with that address */
  void *handle;
  range libc, libm;
  library libraries[MAX_LIBRARIES];
  size_t count;
} search;

static bool holds(range span, uintptr_t address) {
  return address - span.start < span.end - span.start;
}

static bool in_c_library(const search *in, uintptr_t address) {
  return holds(in->libc, address) || holds(in->libm, address);
}

static range segments(const struct dl_phdr_info *info, uint32_t type) {
  range span = {0, 0};
  for (size_t i = 0; i < info->dlpi_phnum; i++) {
    if (info->dlpi_phdr[i].p_type != type) continue;
    uintptr_t start = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
    span = (range){span.end ? span.start : start, start + info->dlpi_phdr[i].p_memsz};
  }
  return span;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers. */

/* Libraries are listed in the order of loading, so a module's new dependencies follow it. */
static int note_library(struct dl_phdr_info *info, size_t size, void *context) {
  (void)size;
  search *in = context;
  range span = segments(info, PT_LOAD);
  if (holds(span, in->address)) in->name = info->dlpi_name;
  if (strstr(info->dlpi_name, "/libc.so") || strstr(info->dlpi_name, "/ld-musl"))
    in->libc = span;
  else if (strstr(info->dlpi_name, "/libm.so"))
    in->libm = span;
  else if (in->name && in->count < MAX_LIBRARIES)
    in->libraries[in->count++] =
        (library){info->dlpi_addr, (const void *)segments(info, PT_DYNAMIC).start,
                  segments(info, PT_GNU_RELRO)};
  return 0;
}

static uintptr_t value_of(const library *lib, intptr_t tag) {
  for (const ElfW(Dyn) *entry = lib->dynamic; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag) return entry->d_un.d_val;
  return 0;
}

/* Only some loaders add the base to these. */
static const void *table_of(const library *lib, intptr_t tag) {
  uintptr_t address = value_of(lib, tag);
  return (const void *)(address && address < lib->base ? lib->base + address : address);
}

static void overwrite(const library *lib, uintptr_t slot, uintptr_t value) {
  uintptr_t mask = ~((uintptr_t)sysconf(_SC_PAGESIZE) - 1);
  bool is_protected = holds((range){lib->protected.start & mask, lib->protected.end & mask}, slot);
  if (is_protected && mprotect((void *)(slot & mask), 1, PROT_READ | PROT_WRITE) != 0) return;
  *(uintptr_t *)slot = value;
  if (is_protected) mprotect((void *)(slot & mask), 1, PROT_READ);
}

/* The process has one heap: the C library would go on using its own. */
static bool is_allocator(const char *name) {
  static const char *const names[] = {"malloc",        "calloc",   "realloc",
                                      "reallocarray",  "free",     "cfree",
                                      "aligned_alloc", "memalign", "posix_memalign",
                                      "valloc",        "pvalloc",  "malloc_usable_size"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strcmp(name, names[i]) == 0) return true;
  return false;
}

static void mend_slot(search *in, const library *lib, uintptr_t slot, size_t index) {
  const ElfW(Sym) *symbol = (const ElfW(Sym) *)table_of(lib, DT_SYMTAB) + index;
  const ElfW(Half) *versions = table_of(lib, DT_VERSYM);
  /* A reference with a version was linked against the C library on purpose. */
  if (symbol->st_shndx == SHN_UNDEF && versions && versions[index] > VER_NDX_GLOBAL) return;
  const char *name = (const char *)table_of(lib, DT_STRTAB) + symbol->st_name;
  if (is_allocator(name)) return;
  if (!in->handle) in->handle = dlopen(in->name, RTLD_LAZY | RTLD_NOLOAD);
  uintptr_t own = in->handle ? (uintptr_t)dlsym(in->handle, name) : 0;
  if (!own || in_c_library(in, own)) return;
  /* The slot may point into an array. dlsym does not give the C library's obsolete functions. */
  uintptr_t theirs = (uintptr_t)dlsym(RTLD_DEFAULT, name);
  overwrite(lib, slot, own + (in_c_library(in, theirs) ? *(uintptr_t *)slot - theirs : 0));
}

/* A slot may lie in AddressSanitizer's own table of a library's globals, which it poisons. */
ALB_NO_ADDRESS_CHECKS
static void mend_table(search *in, const library *lib, intptr_t tag, intptr_t size_tag,
                       bool has_addends) {
  const char *table = table_of(lib, tag);
  size_t size = value_of(lib, size_tag),
         step = has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
  /* The first entries name no symbol, and a module's descriptor has thousands of them. */
  size_t relative = tag == DT_JMPREL ? 0 : value_of(lib, has_addends ? DT_RELACOUNT : DT_RELCOUNT);
  for (size_t at = relative * step; table && at < size; at += step) {
    const ElfW(Rel) *entry = (const void *)(table + at);
    uintptr_t slot = lib->base + entry->r_offset;
    if (SYMBOL_OF(entry->r_info) && slot % sizeof slot == 0 && in_c_library(in, *(uintptr_t *)slot))
      mend_slot(in, lib, slot, SYMBOL_OF(entry->r_info));
  }
}

/* NOLINTEND(performance-no-int-to-ptr) */

void alb_prefer_dependencies(const void *address) {
  search in = {.address = (uintptr_t)address};
  dl_iterate_phdr(note_library, &in);
  if (!in.name || !*in.name) return; /* The program's own libraries already come first. */
  for (const library *lib = in.libraries; lib < in.libraries + in.count; lib++) {
    if (value_of(lib, DT_FLAGS) & DF_TEXTREL) continue;
    mend_table(&in, lib, DT_RELA, DT_RELASZ, true);
    mend_table(&in, lib, DT_REL, DT_RELSZ, false);
    mend_table(&in, lib, DT_JMPREL, DT_PLTRELSZ, value_of(lib, DT_PLTREL) == DT_RELA);
  }
  if (in.handle) dlclose(in.handle);
}

#else

void alb_prefer_dependencies(const void *address) { (void)address; }

#endif
