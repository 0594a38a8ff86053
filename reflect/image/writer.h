/* Writes an image. Blocks go into the file in the order in which pointers to them are met, so the
   file depends on the graph alone. `out` is always an offset, since the buffer moves as it grows.
 */
#ifndef ALBEDO_REFLECT_IMAGE_WRITER_H
#define ALBEDO_REFLECT_IMAGE_WRITER_H

#include "reflect/image/format.h"

/* Values that lie side by side in memory, and that one pointer holds. */
typedef struct alb_source_block {
  alb_watch span; /* where they are now */
  alb_cursor first;
  size_t count;
  size_t number, out, size; /* in the image */
  alb_step *step;
  unsigned depth; /* of the pointers in `step` */
  bool is_list, is_borrowed;
} alb_source_block;

typedef struct alb_image_writer {
  alb_job *job;
  alb_text out, pointers, functions;
  alb_list blocks, types;
  size_t written;         /* how many of the blocks are */
  unsigned depth;         /* of the block whose pointers are being followed */
  alb_watch *spans;       /* of the blocks that do not overlap */
  alb_text slices, links; /* pointers that are not owned, with and without a length */
  alb_map known;          /* borrowed blocks, and the names of functions */
} alb_image_writer;

/* ---- write.c ---- */

/* Gives the file's bytes in `out`, which the caller frees even after a failure. */
bool alb_write_image(alb_job *job, const alb_type *type, const void *object, alb_text *out);

/* ---- write_values.c ---- */

/* Writes the blocks that wait, and all that those own. */
bool alb_write_blocks(alb_image_writer *writer);

/* ---- write_pointers.c ---- */

/* Adds a block for an object that the image owns, such as its root. */
alb_source_block *alb_add_image_object(alb_image_writer *writer, const alb_cursor *object,
                                       alb_step *step);

/* Each gives the pointer its entry in the table. The second is for one with `len`. */
bool alb_write_pointer(alb_image_writer *writer, const alb_cursor *place, size_t out,
                       alb_step *step);
bool alb_write_list(alb_image_writer *writer, const alb_cursor *place, size_t out, alb_step *step);

/* The room that an owned list's block gets, because a field seems to claim it. */
size_t alb_room_in_image(const alb_field *field, const char *owner);

/* Finds the targets of the pointers that are not owned. It writes any further blocks for them. */
bool alb_write_links(alb_image_writer *writer);

#endif
