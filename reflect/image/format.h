/* What the writer and the reader of images share. docs/image-format.md specifies the file. */
#ifndef ALBEDO_REFLECT_IMAGE_FORMAT_H
#define ALBEDO_REFLECT_IMAGE_FORMAT_H

#include "albedo/image.h"
#include "reflect/registry/class.h"
#include "reflect/serial/format/form.h"

#define ALB_IMAGE_MAGIC "\211ALI\r\n\032\n"

enum { ALB_IMAGE_FORMAT = 1 };

/* The header and the tables are made of *words*: little-endian numbers of 8 bytes. */
enum {
  HEADER_MAGIC,
  HEADER_FORMAT,
  HEADER_SIZE,
  HEADER_LAYOUT, /* these five are the offsets of the tables, in the order of the file */
  HEADER_TYPES,
  HEADER_FUNCTIONS,
  HEADER_BLOCKS,
  HEADER_POINTERS,
  HEADER_DATA_HASH,
  HEADER_TABLES_HASH,
  HEADER_HASH,
  HEADER_WORDS
};

enum { BLOCK_OFFSET, BLOCK_SIZE, BLOCK_WORDS };

/* POINTER_TARGET has the kind in its low byte, and a block's number above that. */
enum { POINTER_SLOT, POINTER_TARGET, POINTER_DETAIL, POINTER_WORDS };

typedef enum alb_pointer_kind {
  POINTER_HOLDS = 1, /* the detail numbers a derived type, or is 0 */
  POINTER_LINKS,     /* the detail is an offset in the block */
  POINTER_CALLS      /* the detail is an offset in the names of functions */
} alb_pointer_kind;

enum {
  WORD_BYTES = 8,
  HEADER_BYTES = HEADER_WORDS * WORD_BYTES,
  BLOCK_BYTES = BLOCK_WORDS * WORD_BYTES,
  POINTER_BYTES = POINTER_WORDS * WORD_BYTES
};

static inline uint64_t alb_word_at(const char *words, size_t index) {
  return alb_get_bits(words + index * WORD_BYTES, WORD_BYTES);
}

static inline void alb_set_word(char *words, size_t index, uint64_t value) {
  alb_put_bits(words + index * WORD_BYTES, WORD_BYTES, value);
}

/* ---- members.c: what an image holds of a value ---- */

/* Whether it is a C++ class that is more than the bytes of its fields. */
static inline bool alb_needs_constructor(const alb_type *type) {
  unsigned trivial = ALB_CLASS_TRIVIAL_COPY | ALB_CLASS_TRIVIAL_DESTROY;
  if (type->standard) return true;
  if (!type->cxx) return type->operations;
  return (type->cxx->flags & (trivial | ALB_CLASS_DYNAMIC)) != trivial || type->partial;
}

/* Whether wrong bytes in a value of this type could lead whoever uses it to other memory. */
static inline bool alb_guides_access(const alb_type *type) {
  return alb_needs_constructor(type) ||
         (type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_LENGTH | ALB_TRAIT_FLEXIBLE));
}

static inline bool alb_is_flexible(const alb_field *field) {
  return !field->element && field->type->kind == ALB_KIND_ARRAY && !field->type->count;
}

static inline bool alb_is_terminated(const alb_field *field) {
  return field && alb_has(field, ALB_WORD_TERMINATED);
}

typedef enum alb_member_use {
  MEMBER_STORED,
  MEMBER_RAW,      /* it shares its bytes with other plain members, so they may be anything */
  MEMBER_IGNORED,  /* it is not written, and its bytes do no harm */
  MEMBER_ZEROED,   /* it is not written, and the reader makes sure of that */
  MEMBER_AMBIGUOUS /* the same, but it is refused unless it was all zeros anyway */
} alb_member_use;

alb_member_use alb_use_of_member(const alb_cursor *record, const alb_field *field);

/* Whether such values have no padding, nothing that is left out, and nothing to check. */
bool alb_is_plain_bytes(const alb_cursor *value);

/* Checks a number, or that a `char[N]` has its zero. Any other value passes. */
bool alb_check_leaf(alb_job *job, const alb_cursor *value, const alb_step *step);

static inline bool alb_is_text_array(const alb_cursor *value) {
  return value->type->kind == ALB_KIND_ARRAY && alb_is_text(value->type->target, value->is_raw);
}

/* The bytes of an image that one pointer holds: `count` values, and perhaps spare room. */
typedef struct alb_block_view {
  const alb_type *type;
  char *at;
  size_t count, size;
} alb_block_view;

/* Whether a pointer to `count` values can lead `offset` bytes into the block. Through it, nobody
   must be able to take other bytes for a pointer, or to overwrite one. */
bool alb_can_link(const alb_block_view *block, uint64_t offset, const alb_type *pointer,
                  size_t count);

/* ---- layout.c ---- */

/* Adds a line for the platform, and one for each field that these types lead to. It refuses types
   that no image can hold. */
bool alb_describe_layout(alb_job *job, const alb_list *types, alb_text *out);

/* Refuses a layout other than this build's, and names the first difference. */
bool alb_match_layout(alb_job *job, const alb_list *types, const char *saved, size_t size);

/* ---- read.c ---- */

bool alb_start_image_job(alb_job *job, alb_registry *registry, const alb_serial_options *options);

/* Checks the bytes, patches their pointers, and gives the root. It calls `unmap` when that is
   released, or at once if it fails. */
void *alb_open_image_bytes(alb_job *job, char *bytes, size_t size, void (*unmap)(char *, size_t),
                           const alb_type *type);

#endif
