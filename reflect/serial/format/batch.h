/* The fast way for plain types: a list of copies and checks, each run down a whole batch of values
   before the next. A plan only tells that something is wrong; the general way then says what. */
#ifndef ALBEDO_REFLECT_SERIAL_FORMAT_BATCH_H
#define ALBEDO_REFLECT_SERIAL_FORMAT_BATCH_H

#include "reflect/object/value.h"
#include "reflect/serial/format/form.h"

typedef enum alb_op_kind {
  ALB_OP_COPY,
  ALB_OP_TEXT,
  ALB_OP_BITS,
  ALB_OP_BLANK, /* when saving, zeroes bytes of the file */
  ALB_OP_CLEAR, /* when loading, zeroes a member of a tagged union */
  ALB_OP_CASE,  /* runs the `inner` ops after it where its member is in use */
  ALB_OP_LOOP,  /* runs them on each element of an array */
  /* Checks look at `size` numbers in the file's bytes, so that no bad one is ever stored. */
  ALB_OP_FINITE,
  ALB_OP_REALS,
  ALB_OP_INTEGERS,
  ALB_OP_ENUMS
} alb_op_kind;

typedef struct alb_op {
  alb_op_kind kind;
  size_t memory, file, size; /* two offsets, and a count of bytes or of values */
  const alb_type *type;      /* of the numbers, the tag or the elements */
  const alb_field *field;    /* a bit-field, or a tag */
  union {
    struct {
      double min, max;
    } reals;
    struct {
      uint64_t min, span; /* these wrap around, to serve with a sign or without */
    } integers;
    struct {
      size_t inner, file_stride;
      size_t tag_memory, tag_file, value_count;
      const int64_t *values;
      unsigned char flag;
    };
  };
} alb_op;

typedef struct alb_batch {
  alb_checks checks; /* from around the values */
  struct alb_batch *next;
  const alb_op *ops;
  size_t count, memory_stride, file_stride, batch;
} alb_batch;

enum { ALB_LEAST_LISTED = 4 };

/* Sets `plan` to NULL where there can be none. */
bool alb_batch_for(alb_job *job, alb_form *form, const alb_cursor *first, const alb_batch **plan);

/* The type of the objects, if these are enough `owned` pointers to gather them in batches. */
const alb_type *alb_listed_type(const alb_cursor *first, size_t count);

/* The job's room for one such batch, or NULL. */
char *alb_batch_room(alb_job *job);

/* ---- plan_run.c: each gives how many values it has done: all, unless one is refused ---- */

size_t alb_batch_save(const alb_batch *plan, const char *memory, char *file, size_t count);

/* With `start`, the type of the values, each is first zeroed and given to `init`. */
size_t alb_batch_load(const alb_batch *plan, const alb_type *start, char *memory, const char *file,
                      size_t count);

/* The two halves of loading, for no more than one batch. */
size_t alb_batch_check(const alb_batch *plan, const char *file, size_t count);
void alb_batch_copy(const alb_batch *plan, char *memory, size_t stride, const char *file,
                    size_t count);

#endif
