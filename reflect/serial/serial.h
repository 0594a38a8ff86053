/* The part of loading that file_watch.c uses. */
#ifndef ALBEDO_REFLECT_SERIAL_SERIAL_H
#define ALBEDO_REFLECT_SERIAL_SERIAL_H

#include "albedo/serial.h"

/* With no `data`, the file is read. With both, the path is only for messages. */
typedef struct alb_source {
  const char *path, *data;
  size_t size;
  const alb_serial_options *options;
} alb_source;

alb_status alb_read_into(alb_registry *registry, const alb_source *source, const alb_type *type,
                         void *object, alb_error *error);

#endif
