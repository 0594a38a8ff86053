/* Images: object graphs that are stored as they lie in memory, and mapped in place of being parsed.
   An image suits only the layout and the platform that it was made for. It needs no Lua.
   docs/images.md is the manual. */
#ifndef ALBEDO_IMAGE_H
#define ALBEDO_IMAGE_H

#include "serial.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Of the options, which may be NULL, these functions use `warn`, `context`, this flag, and
   `max_size`, whose default here is no limit. */
enum { ALB_IMAGE_VERIFY = 1 << 8 /* mapping reads the whole file, and checks every value */ };

/* As alb_save. */
ALB_API alb_status alb_save_image(alb_registry *registry, const char *path, const alb_type *type,
                                  const void *object, const alb_serial_options *options,
                                  alb_error *error);

/* Gives the image's root, whose type must be `type` or derive from it, unless `type` is NULL.
   Writes change only this process's copy. Never pass any part of it to `free` or `realloc`.
   alb_release(registry, NULL, root) unmaps it, and so does the end of the registry. */
ALB_API void *alb_map_image(alb_registry *registry, const char *path, const alb_type *type,
                            const alb_serial_options *options, alb_error *error);

#ifdef __cplusplus
}
#endif

#endif
