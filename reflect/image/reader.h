/* Opens an image, of which nothing is trusted. The reader walks the blocks by this build's types,
   and takes an entry from the table for each pointer that is not NULL. So every pointer and length
   that the types have is checked, whatever the table says. */
#ifndef ALBEDO_REFLECT_IMAGE_READER_H
#define ALBEDO_REFLECT_IMAGE_READER_H

#include "reflect/image/format.h"

/* What the pointer that holds a block says of it. */
typedef struct alb_block_claim {
  const alb_type *type;   /* NULL until that pointer is met */
  const alb_field *field; /* the list, or the field that owns pointers in it; or NULL */
  uint32_t count;
  bool is_list, is_terminated;
} alb_block_claim;

typedef struct alb_image_reader {
  alb_job *job;
  char *bytes;
  bool verifies;
  alb_list types; /* the root's, and then the derived types of owned objects */
  const char *functions, *blocks, *next_pointer, *end;
  size_t block_count, current;
  alb_block_claim *claims;
  alb_text links;
} alb_image_reader;

/* ---- read_blocks.c ---- */

/* Checks the blocks and patches their pointers. The tables must lie within the file, and the
   blocks within its data. Gives the size of the root, or 0. */
size_t alb_patch_blocks(alb_image_reader *reader);

#endif
