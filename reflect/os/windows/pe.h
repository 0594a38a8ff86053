/* The parts of a DLL's file. All but alb_check_image expect one that has passed that check. */
#ifndef ALBEDO_REFLECT_OS_WINDOWS_PE_H
#define ALBEDO_REFLECT_OS_WINDOWS_PE_H

#include "reflect/os/image.h"
#include "reflect/os/windows/win32.h"

static inline const IMAGE_NT_HEADERS *alb_pe_header(const alb_image *image) {
  return (const void *)(image->bytes + ((const IMAGE_DOS_HEADER *)image->bytes)->e_lfanew);
}

static inline const IMAGE_SECTION_HEADER *alb_pe_section(const alb_image *image, size_t index) {
  const IMAGE_NT_HEADERS *header = alb_pe_header(image);
  return index < header->FileHeader.NumberOfSections ? IMAGE_FIRST_SECTION(header) + index : NULL;
}

/* `address` is in the loaded image. */
const IMAGE_SECTION_HEADER *alb_pe_section_around(const alb_image *image, uintptr_t address);

/* Makes `symbols` for a loaded image, as memory for VirtualFree. */
bool alb_index_pe_symbols(alb_image *image);

#endif
