/* The page's files. The script `embed` writes their definitions at build time. */
#ifndef ALBEDO_REFLECT_INSPECT_FILES_H
#define ALBEDO_REFLECT_INSPECT_FILES_H

#include <stddef.h>

typedef struct alb_page_file {
  const void *bytes;
  size_t size;
} alb_page_file;

extern const alb_page_file alb_page_markup, alb_page_style, alb_page_script;

#endif
