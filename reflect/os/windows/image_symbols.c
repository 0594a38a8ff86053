/* Lists a DLL's symbols. mingw leaves them all in the file, and other linkers only the exports.
   The file gives no sizes, so a symbol is taken to reach to whatever starts next. */
#include <stdlib.h>

#include "reflect/os/windows/pe.h"

typedef struct entry {
  alb_image_symbol symbol; /* one with no name only marks where something starts */
  char short_name[IMAGE_SIZEOF_SHORT_NAME + 1];
} entry;

typedef struct table {
  size_t count;
  entry entries[];
} table;

static void add(const alb_image *image, table *list, const char *name, const char *source,
                uintptr_t address) {
  if (!alb_pe_section_around(image, address)) return;
  list->entries[list->count++].symbol = (alb_image_symbol){
      name, source, address, .is_function = alb_is_code(image, address), .may_be_smaller = true};
}

/* A name is either in its place, with perhaps no zero after it, or among the long names. */
static const char *name_at(const alb_image *image, const void *place) {
  const IMAGE_FILE_HEADER *header = &alb_pe_header(image)->FileHeader;
  DWORD words[2];
  memcpy(words, place, sizeof words);
  if (words[0]) return NULL;
  uint64_t at = header->PointerToSymbolTable +
                (uint64_t)header->NumberOfSymbols * IMAGE_SIZEOF_SYMBOL + words[1];
  return at < image->size ? image->bytes + at : "";
}

/* The record after a file's has its name. The zero that ends the copied file ends any name. */
static const char *source_of(const alb_image *image, const IMAGE_SYMBOL *file) {
  const char *name = name_at(image, file + 1);
  return name ? name : (const char *)(file + 1);
}

/* The names of sections, and of the compiler's own data, start with a dot. */
static void add_record(const alb_image *image, table *list, const IMAGE_SYMBOL *record,
                       const char *source) {
  const IMAGE_SECTION_HEADER *part =
      record->SectionNumber > 0 ? alb_pe_section(image, (size_t)record->SectionNumber - 1) : NULL;
  bool is_static = record->StorageClass == IMAGE_SYM_CLASS_STATIC;
  if (!part || (!is_static && record->StorageClass != IMAGE_SYM_CLASS_EXTERNAL)) return;
  const char *name = name_at(image, &record->N);
  if (!name) name = memcpy(list->entries[list->count].short_name, &record->N, sizeof record->N);
  add(image, list, *name == '.' ? NULL : name, is_static ? source : NULL,
      image->base + part->VirtualAddress + record->Value);
}

static void add_records(const alb_image *image, table *list) {
  const IMAGE_FILE_HEADER *header = &alb_pe_header(image)->FileHeader;
  const IMAGE_SYMBOL *records = (const void *)(image->bytes + header->PointerToSymbolTable);
  const char *source = NULL;
  for (size_t i = 0; i < header->NumberOfSymbols; i += 1U + records[i].NumberOfAuxSymbols) {
    if (records[i].StorageClass != IMAGE_SYM_CLASS_FILE)
      add_record(image, list, &records[i], source);
    else if (i + 1 < header->NumberOfSymbols)
      source = source_of(image, &records[i]);
  }
}

static const IMAGE_EXPORT_DIRECTORY *exports_of(const alb_image *image) {
  DWORD place = alb_pe_header(image)
                    ->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT]
                    .VirtualAddress;
  return place ? (const void *)(image->base + place) : NULL;
}

static void add_exports(const alb_image *image, table *list) {
  const IMAGE_EXPORT_DIRECTORY *exports = exports_of(image);
  for (size_t i = 0; exports && i < exports->NumberOfNames; i++) {
    const DWORD *names = (const void *)(image->base + exports->AddressOfNames);
    const char *name = (const char *)(image->base + names[i]);
    add(image, list, name, NULL, (uintptr_t)GetProcAddress(image->handle, name));
  }
}

static int by_address(const void *a, const void *b) {
  uintptr_t first = (*(alb_image_symbol *const *)a)->address;
  uintptr_t second = (*(alb_image_symbol *const *)b)->address;
  return (first > second) - (first < second);
}

/* Entries point into themselves, so `order` is sorted in their place. */
static void measure(const alb_image *image, table *list, alb_image_symbol **order) {
  for (size_t i = 0; i < list->count; i++) order[i] = &list->entries[i].symbol;
  qsort(order, list->count, sizeof *order, by_address);
  for (size_t i = 0, next = 0; i < list->count; i++) {
    const IMAGE_SECTION_HEADER *part = alb_pe_section_around(image, order[i]->address);
    uintptr_t end = image->base + part->VirtualAddress + part->Misc.VirtualSize;
    while (next < list->count && order[next]->address <= order[i]->address) next++;
    if (next < list->count && order[next]->address < end) end = order[next]->address;
    order[i]->size = end - order[i]->address;
  }
}

bool alb_index_pe_symbols(alb_image *image) {
  size_t room = alb_pe_header(image)->FileHeader.NumberOfSymbols;
  if (!room && exports_of(image)) room = exports_of(image)->NumberOfNames;
  table *list = image->symbols =
      VirtualAlloc(NULL, sizeof *list + room * (sizeof(entry) + sizeof(alb_image_symbol *)),
                   MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
  if (!list) return false;
  (alb_is_stripped(image) ? add_exports : add_records)(image, list);
  measure(image, list, (alb_image_symbol **)(list->entries + room));
  return true;
}

void alb_visit_image_symbols(const alb_image *image, alb_image_visitor *visit, void *context) {
  const table *list = image->symbols;
  for (size_t i = 0; i < list->count; i++)
    if (list->entries[i].symbol.name) visit(&list->entries[i].symbol, context);
}
