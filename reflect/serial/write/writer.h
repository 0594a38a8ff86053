/* Writes an object in the binary format. JSON is the dump of that. `out` is always the offset at
   which a value goes: the buffer moves as it grows. */
#ifndef ALBEDO_REFLECT_SERIAL_WRITE_WRITER_H
#define ALBEDO_REFLECT_SERIAL_WRITE_WRITER_H

#include "reflect/serial/format/form.h"

typedef enum alb_holding { ALB_HELD_OWNED, ALB_HELD_BORROWED, ALB_HELD_IN_CONTAINER } alb_holding;

/* What the value that is being written lies within. */
typedef struct alb_nesting {
  bool is_far;    /* within an object of the flat list */
  bool is_hidden; /* within what a `save` hook made, where no path leads */
} alb_nesting;

/* Values that lie side by side, and that one slot refers to. */
typedef struct alb_run {
  alb_cursor first;
  size_t count, out, depth;
  alb_slot_kind kind;
  alb_step *step;
  alb_nesting where;
} alb_run;

typedef struct alb_writer {
  alb_job *job;
  alb_text out;
  alb_nesting where;
  alb_text far, borrowed, links; /* runs that wait; a link's `first` is its target */
  alb_text far_slots;
  alb_text stand_ins; /* the alb_values that `save` hooks filled */
  alb_map starts;     /* blocks by their first byte; with 1, those that are shared */
  alb_text blocks;
  alb_text pointer_lists;         /* whose objects are not yet among the blocks */
  size_t indexed;                 /* how many blocks are in the trees, which only links need */
  alb_watch *tree, *element_tree; /* a container's elements may lie within another block */
  alb_text path;
} alb_writer;

/* Gives the binary form in `out`, which the caller frees. */
bool alb_write_binary(alb_job *job, const alb_type *type, const void *object, alb_text *out);

/* ---- writer.c ---- */

bool alb_reserve(alb_writer *writer, size_t size, size_t *out);
void alb_put_slot(alb_writer *writer, size_t out, alb_slot_kind kind, const alb_form *form,
                  size_t count, size_t offset);
bool alb_put_text(alb_writer *writer, size_t out, alb_slot_kind kind, const char *text,
                  size_t length);

/* Writes the run now, and fills its slot. */
bool alb_put_run(alb_writer *writer, const alb_run *run);

/* Notes the run as a block and writes it. One that is too deep joins the flat list instead. */
bool alb_put_block(alb_writer *writer, const alb_run *run, alb_holding holding);

bool alb_postpone(alb_writer *writer, alb_text *queue, alb_run run);

/* ---- values.c ---- */

/* The bytes at `out` must be zeros. */
bool alb_put_value(alb_writer *writer, const alb_cursor *place, const alb_form *form, size_t out,
                   alb_step *step);

/* The bytes at `out` may be anything. */
bool alb_put_elements(alb_writer *writer, const alb_cursor *first, alb_form *form, size_t count,
                      size_t out, alb_step *step, bool is_list);

/* ---- pointers.c ---- */

bool alb_put_pointer(alb_writer *writer, const alb_cursor *place, size_t out, alb_step *step);
bool alb_put_counted(alb_writer *writer, const alb_cursor *place, size_t out, alb_step *step);
bool alb_put_array(alb_writer *writer, const alb_run *run, alb_holding holding);

/* ---- containers.c ---- */

bool alb_put_container(alb_writer *writer, const alb_cursor *place, size_t out, alb_step *step);

/* ---- standard.c ---- */

bool alb_put_standard(alb_writer *writer, const alb_cursor *place, size_t out, alb_step *step);

/* Refuses an object that a load would have to make, but could not. */
bool alb_check_constructible(alb_writer *writer, const alb_type *type, alb_step *step);

/* ---- pointer_lists.c ---- */

/* Writes the start of a list of `owned` pointers in batches, if it can, and sets `done` to how
   many. */
bool alb_put_pointer_list(alb_writer *writer, const alb_cursor *first, size_t count, size_t out,
                          alb_step *step, size_t *done);

/* One of these must run after such lists. The first notes their objects as blocks, for links. The
   second is quicker, and only refuses an object that has two owners. */
bool alb_add_listed_objects(alb_writer *writer);
bool alb_check_listed_objects(alb_writer *writer);

/* ---- links.c ---- */

/* Notes that the run is in the graph, at its `step`. */
bool alb_add_block(alb_writer *writer, const alb_run *run, alb_holding holding);

/* Writes the path of the link's target, if that is in the graph. */
bool alb_put_link(alb_writer *writer, const alb_run *link, bool *found);

#endif
