/* Files that are mapped into memory. */
#ifndef ALBEDO_REFLECT_OS_MAPPING_H
#define ALBEDO_REFLECT_OS_MAPPING_H

#include "albedo/reflect.h"

enum { ALB_MAPPING_ALIGN = 4096 }; /* on every system, a mapping starts at a multiple of this */

/* Maps a whole file, whose pages are read on use and copied on write. An empty file gives a NULL
   `start`. It fails with ALB_ERROR_FILE, and names the path. */
alb_status alb_map_file(const char *path, char **start, size_t *size, alb_error *error);
void alb_unmap_file(char *start, size_t size);

#endif
