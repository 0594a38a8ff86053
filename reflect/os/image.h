/* What native reload needs from the operating system: ELF libraries, or Windows's DLLs. */
#ifndef ALBEDO_REFLECT_OS_IMAGE_H
#define ALBEDO_REFLECT_OS_IMAGE_H

#include "reflect/os/file.h"

/* A private copy of a library's file, and its code once that is loaded. Zero is none. */
typedef struct alb_image {
  char *bytes;
  size_t size;
  int file;      /* with ELF */
  void *symbols; /* with a DLL */
  void *handle;
  uintptr_t base;       /* what the file's addresses are relative to */
  uintptr_t start, end; /* of all that is loaded */
} alb_image;

static inline bool alb_in_image(const alb_image *image, uintptr_t address) {
  return address >= image->start && address < image->end;
}

/* ---- Copying and loading ---- */

/* Sets `busy`, and copies nothing, if a process is known to have the file open for writing. */
alb_status alb_copy_image(alb_image *image, const char *path, bool *busy, alb_error *error);
alb_status alb_load_image(alb_image *image, const char *path, alb_error *error);
void alb_close_image(alb_image *image);

bool alb_is_on_stack(const alb_image *image); /* of this thread */

/* ---- Reading ---- */

/* Refuses a file that the system's loader would crash on because it is not all there. */
alb_status alb_check_image(const alb_image *image, alb_error *error);

bool alb_is_stripped(const alb_image *image);

/* The bytes from `address` to the end of its segment, if they are constants; else 0. */
size_t alb_constant_room(const alb_image *image, uintptr_t address);
bool alb_is_code(const alb_image *image, uintptr_t address);

typedef struct alb_image_symbol {
  const char *name;
  const char *source; /* the file of a static one; else NULL */
  uintptr_t address;
  size_t size;
  bool is_function;
  bool may_be_smaller; /* `size` takes in padding, and any nameless data that follows */
  bool has_namesake;   /* in another file, so its name alone does not tell which it is */
} alb_image_symbol;

typedef void alb_image_visitor(const alb_image_symbol *symbol, void *context);
void alb_visit_image_symbols(const alb_image *image, alb_image_visitor *visit, void *context);

/* ---- Only with ELF, for this folder's own use ---- */

bool alb_image_uses_origin(const alb_image *image);

/* As -Bsymbolic does. Else its `step` or `index` would be the C library's, or the host's. */
void alb_prefer_own_symbols(alb_image *image);

void alb_excuse_lua_entry(alb_image *image); /* lets it load in a host that has no Lua */
void alb_measure_image(alb_image *image);    /* sets `start` and `end` from `base` */

#endif
