/* The fast way for plain types. An alb_batch is a list of copies and checks, and runs each on many
   values before it starts the next. It only tells that something is wrong. The general way then
   says what. */
#ifndef ALBEDO_REFLECT_SERIAL_FORMAT_BATCH_H
#define ALBEDO_REFLECT_SERIAL_FORMAT_BATCH_H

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
  size_t count, memory_stride, file_stride;
  size_t most; /* how many values the ops run on at a time */
} alb_batch;

enum { ALB_LEAST_LISTED = 4 };

/* Finds or compiles the batch for a form. Sets `batch` to NULL if the form cannot have one. */
bool alb_batch_for(alb_job *job, alb_form *form, const alb_cursor *first, const alb_batch **batch);

/* Gives the objects' type if these are enough `owned` pointers to be worth a batch, or else
   NULL. */
const alb_type *alb_listed_type(const alb_cursor *first, size_t count);

/* Gives the job's buffer for gathering such objects side by side, or NULL. */
char *alb_batch_room(alb_job *job);

/* ---- batch_run.c: each gives how many values it has done, which is all unless one fails ---- */

size_t alb_batch_save(const alb_batch *batch, const char *memory, char *file, size_t count);

/* If `start` is not NULL, it is the values' type, and each value is constructed first. */
size_t alb_batch_load(const alb_batch *batch, const alb_type *start, char *memory, const char *file,
                      size_t count);

/* These are the two halves of loading, for no more than `batch->most` values. */
size_t alb_batch_check(const alb_batch *batch, const char *file, size_t count);
void alb_batch_copy(const alb_batch *batch, char *memory, size_t stride, const char *file,
                    size_t count);

#endif
