#undef _GNU_SOURCE
#define _GNU_SOURCE 1
#include "reflect/os/lookup.h"

#if defined __linux__ || defined __ELF__
#include <link.h>
#include <stdint.h>
#include <string.h>

static bool spells(const char *hex, const unsigned char *bytes, size_t count) {
  static const char digits[] = "0123456789abcdef";
  if (strlen(hex) != 2 * count) return false;
  for (size_t i = 0; i < count; i++)
    if (hex[2 * i] != digits[bytes[i] >> 4] || hex[2 * i + 1] != digits[bytes[i] & 15])
      return false;
  return true;
}

static bool notes_have(const unsigned char *notes, size_t size, size_t step, const char *build_id) {
  ElfW(Nhdr) note;
  for (size_t at = 0; at + sizeof note <= size;) {
    memcpy(&note, notes + at, sizeof note);
    size_t value = (at + sizeof note + note.n_namesz + step - 1) / step * step;
    if (value + note.n_descsz > size) break;
    if (note.n_type == NT_GNU_BUILD_ID && spells(build_id, notes + value, note.n_descsz))
      return true;
    at = (value + note.n_descsz + step - 1) / step * step;
  }
  return false;
}

static int library_has(struct dl_phdr_info *info, size_t size, void *build_id) {
  (void)size;
  for (size_t i = 0; i < info->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as integers. */
    const void *notes = (const void *)(uintptr_t)(info->dlpi_addr + segment->p_vaddr);
    if (segment->p_type == PT_NOTE &&
        notes_have(notes, segment->p_memsz, segment->p_align == 8 ? 8 : 4, build_id))
      return 1;
  }
  return 0;
}

bool alb_is_build_loaded(const char *build_id) {
  return dl_iterate_phdr(library_has, (void *)build_id) != 0;
}

#else

bool alb_is_build_loaded(const char *build_id) { return (void)build_id, false; }

#endif
