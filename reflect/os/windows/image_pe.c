/* Reads the extent and the sections of a DLL's file. */
#include "reflect/os/windows/pe.h"

static bool holds(const alb_image *image, uint64_t offset, uint64_t size) {
  return offset <= image->size && size <= image->size - offset;
}

static bool has_header(const alb_image *image) {
  if (!holds(image, 0, sizeof(IMAGE_DOS_HEADER))) return false;
  DWORD offset = (DWORD)((const IMAGE_DOS_HEADER *)image->bytes)->e_lfanew;
  return offset % sizeof(DWORD) == 0 && holds(image, offset, sizeof(IMAGE_NT_HEADERS)) &&
         alb_pe_header(image)->Signature == IMAGE_NT_SIGNATURE;
}

/* Some linkers size the file first, and fill it in later. */
static bool has_sections(const alb_image *image) {
  const IMAGE_SECTION_HEADER *part = alb_pe_section(image, 0);
  size_t count = alb_pe_header(image)->FileHeader.NumberOfSections;
  if (!part || !holds(image, (size_t)((const char *)part - image->bytes), count * sizeof *part))
    return false;
  for (size_t i = 0; (part = alb_pe_section(image, i)); i++) {
    if (!part->Characteristics || !holds(image, part->PointerToRawData, part->SizeOfRawData))
      return false;
    bool is_vital = part->Characteristics & IMAGE_SCN_MEM_EXECUTE ||
                    memcmp(part->Name, ".idata", 7) == 0 || memcmp(part->Name, ".reloc", 7) == 0;
    if (is_vital && alb_is_zero(image->bytes + part->PointerToRawData, part->SizeOfRawData))
      return false;
  }
  return true;
}

/* The long names follow the symbols, and start with their own size. The last is not empty. */
static bool has_symbols(const alb_image *image) {
  const IMAGE_FILE_HEADER *header = &alb_pe_header(image)->FileHeader;
  if (!header->NumberOfSymbols) return true;
  uint64_t names =
      header->PointerToSymbolTable + (uint64_t)header->NumberOfSymbols * IMAGE_SIZEOF_SYMBOL;
  DWORD size;
  if (!holds(image, names, sizeof size)) return false;
  memcpy(&size, image->bytes + names, sizeof size);
  return size >= sizeof size && holds(image, names, size) &&
         (size == sizeof size || image->bytes[names + size - 2]);
}

static bool is_for_this_machine(const IMAGE_NT_HEADERS *header) {
  alb_image program = {.bytes = (char *)GetModuleHandleW(NULL)};
  return header->FileHeader.Characteristics & IMAGE_FILE_DLL &&
         header->FileHeader.Machine == alb_pe_header(&program)->FileHeader.Machine;
}

alb_status alb_check_image(const alb_image *image, alb_error *error) {
  if (image->size >= 2 && memcmp(image->bytes, "MZ", 2) != 0)
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "it is not a shared library");
  bool whole = has_header(image);
  if (whole && !is_for_this_machine(alb_pe_header(image)))
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "it is not a shared library for this machine");
  whole = whole && has_sections(image) && has_symbols(image);
  return whole ? ALB_OK : alb_fail(error, ALB_ERROR_UNAVAILABLE, "it is half-written or damaged");
}

bool alb_is_stripped(const alb_image *image) {
  return !alb_pe_header(image)->FileHeader.NumberOfSymbols;
}

const IMAGE_SECTION_HEADER *alb_pe_section_around(const alb_image *image, uintptr_t address) {
  const IMAGE_SECTION_HEADER *part;
  for (size_t i = 0; (part = alb_pe_section(image, i)); i++)
    if (address - image->base - part->VirtualAddress < part->Misc.VirtualSize) return part;
  return NULL;
}

size_t alb_constant_room(const alb_image *image, uintptr_t address) {
  const IMAGE_SECTION_HEADER *part = alb_pe_section_around(image, address);
  if (!part || part->Characteristics & IMAGE_SCN_MEM_WRITE) return 0;
  return image->base + part->VirtualAddress + part->Misc.VirtualSize - address;
}

bool alb_is_code(const alb_image *image, uintptr_t address) {
  const IMAGE_SECTION_HEADER *part = alb_pe_section_around(image, address);
  return !part || (part->Characteristics & IMAGE_SCN_MEM_EXECUTE);
}
