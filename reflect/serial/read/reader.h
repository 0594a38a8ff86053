/* Loads a document into objects. Every step edits a value that is already valid, so `init` values
   and those of a running object stay unless the data has others. */
#ifndef ALBEDO_REFLECT_SERIAL_READ_READER_H
#define ALBEDO_REFLECT_SERIAL_READ_READER_H

#include "reflect/object/list.h"
#include "reflect/serial/format/data.h"

/* Values side by side, and the data for them. */
typedef struct alb_filling {
  alb_cursor first;
  size_t count;
  size_t kept; /* so many of the first are not fresh */
  size_t room; /* of a single struct: the elements that its flexible array has room for */
  bool is_list, is_blank; /* blank values are yet to be zeroed and started, which cannot fail */
  alb_datum datum;
} alb_filling;

typedef struct alb_far_object {
  const alb_type *type; /* NULL until something owns it */
  const alb_field *owned;
  char *at;
  size_t count;
  bool is_list, is_taken;
} alb_far_object;

typedef struct alb_link {
  const alb_type *type; /* of the pointer */
  char *at;
  const char *path;
  size_t length, count; /* `count` is of the elements that it must point to */
  alb_step *step;
  bool is_fresh, is_counted;
  const alb_type *smart; /* the smart pointer that this is in, or NULL */
} alb_link;

typedef struct alb_reader {
  alb_job *job;
  alb_document document;
  alb_edit edit;
  alb_cursor root;
  size_t memory_limit;
  size_t spare_bytes; /* of room for likely capacities, which has that limit to itself */
  size_t kept_text;   /* what the registry had before */
  alb_far_object *far;
  size_t waiting_done;
  alb_text waiting; /* the fillings of far objects */
  alb_text links, hooks, stand_ins;
  alb_text given;           /* a stack of what the data has for each field */
  alb_text regions;         /* when merging: the blocks that the graph had */
  alb_positions *positions; /* when merging: of the containers that have changed */
  alb_text interned;        /* the strings that are new to the registry */
} alb_reader;

/* `object` is NULL for a new one; `type` may then be NULL too. Gives the object. */
void *alb_read_data(alb_job *job, const char *bytes, size_t size, const alb_type *type,
                    void *object);

/* ---- reader.c ---- */

/* Counts memory that the data asks for. */
bool alb_count_memory(alb_reader *reader, size_t count, size_t size, const alb_step *step);

/* Puts the place before the message of an edit that has failed, and gives `succeeded`. */
static inline bool alb_edited(alb_reader *reader, const alb_step *step, bool succeeded) {
  return succeeded || alb_job_check(reader->job, step, reader->job->error.status);
}

/* Call this before a write. */
static inline bool alb_touch(alb_reader *reader, const alb_cursor *place, size_t size) {
  return place->is_fresh || alb_keep_bytes(&reader->edit, place->at, size, false);
}

/* Opens a datum, and replaces one that is far by what it stands for. `far` is then its entry. */
bool alb_take_datum(alb_reader *reader, alb_datum *datum, const alb_step *step,
                    alb_far_object **far);

/* Fills them now, or in their turn if they are far. */
bool alb_fill_block(alb_reader *reader, alb_filling *filling, alb_far_object *far, alb_step *step);

/* ---- values.c ---- */

bool alb_load_value(alb_reader *reader, const alb_cursor *place, alb_datum *datum, alb_step *step);
bool alb_fill_values(alb_reader *reader, const alb_filling *filling, alb_step *step);

/* Loads a list's elements from `done` on. They lie side by side unless `container` is given. */
bool alb_fill_list(alb_reader *reader, const alb_filling *filling, const alb_cursor *container,
                   size_t done, alb_step *step);

static inline alb_step alb_item_step(alb_step *list, const alb_item *item) {
  return (alb_step){.parent = list,
                    .index = item->number - 1,
                    .line = alb_line_of(&item->value),
                    .kind = ALB_STEP_INDEX};
}

/* Writes to `at`, and notes nothing for undoing. */
bool alb_read_scalar(alb_reader *reader, const alb_cursor *place, const alb_datum *datum, void *at,
                     const alb_step *step);

bool alb_mismatch(alb_reader *reader, const char *wanted, const alb_datum *datum,
                  const alb_step *step);

/* ---- records.c ---- */

/* For a migration, which reads a record into the new struct and again into the old. */
typedef struct alb_reading {
  const alb_type *new_type, *old_type; /* `old_type` is NULL for none */
  bool is_for_old;
  struct alb_shared_field *shared;
} alb_reading;

/* What is loaded only once, and shown to the hook in the old struct as well. */
typedef struct alb_shared_field {
  const alb_field *new_field, *old_field;
  struct alb_shared_field *next;
} alb_shared_field;

bool alb_load_members(alb_reader *reader, const alb_cursor *record, const alb_datum *datum,
                      alb_reading *reading, alb_step *step);

/* ---- hooks.c ---- */

bool alb_load_record(alb_reader *reader, const alb_cursor *record, const alb_datum *datum,
                     alb_step *step);
bool alb_run_pending_hooks(alb_reader *reader);

/* Constructs a value that lasts until the load ends. */
bool alb_make_stand_in(alb_reader *reader, const alb_type *type, alb_cursor *place,
                       const alb_step *step);

/* ---- objects.c ---- */

bool alb_load_pointer_value(alb_reader *reader, const alb_cursor *place, alb_datum *datum,
                            alb_step *step);

/* The type that the datum names, and the elements that it has for a flexible array. */
bool alb_choose_type(alb_reader *reader, const alb_type *declared, alb_filling *filling,
                     const alb_step *step);

/* Allocates `filling->first.at`, and starts it. */
bool alb_make_object(alb_reader *reader, alb_filling *filling, alb_origin origin,
                     const alb_step *step);

/* Gives the registry's own copy of a string, or NULL. `advice` is for when it keeps too many. */
const char *alb_keep_text(alb_reader *reader, const alb_datum *text, const char *advice,
                          const alb_step *step);

/* A plain block, not zeroed, or NULL. */
char *alb_reader_allocate(alb_reader *reader, size_t size, size_t align, const alb_step *step);

/* ---- arrays.c ---- */

/* What loading an array asks of the fields beside it, which are written last. */
typedef struct alb_extent {
  size_t count;
  size_t claimed; /* the room that its likely capacity will claim; made 0 if that is too much */
  bool is_null, has_new_block;
} alb_extent;

/* With an absent datum, it only gives the array `extent->count` elements. */
bool alb_load_counted(alb_reader *reader, const alb_cursor *place, alb_datum *datum,
                      alb_extent *extent, alb_step *step);

/* ---- pointer_lists.c ---- */

/* Loads the first `done` elements of a list that has been started, if they suit it. */
bool alb_load_pointer_list(alb_reader *reader, const alb_filling *filling, const alb_step *step,
                           size_t *done);

/* ---- containers.c ---- */

bool alb_load_container(alb_reader *reader, const alb_cursor *place, alb_datum *datum,
                        alb_step *step);

/* Gives a sequence this many elements, if it has another number. */
bool alb_set_loaded_count(alb_reader *reader, const alb_cursor *place, size_t count,
                          const alb_step *step);

bool alb_key_from_text(alb_reader *reader, const alb_field *map, const char *text, size_t length,
                       alb_key *key, const alb_step *step);

/* ---- standard.c ---- */

bool alb_load_standard(alb_reader *reader, const alb_cursor *place, alb_datum *datum,
                       alb_step *step);

/* Makes a link's smart pointer one more owner of the object. `pointer` is to its base. */
bool alb_share_loaded(alb_reader *reader, const alb_link *link, alb_value object, void *pointer);

/* Gives a running class's saved fields the values of a new one's. It stands in for alb_renew. */
bool alb_reset_class(alb_reader *reader, const alb_cursor *object, const alb_step *step);

/* ---- links.c ---- */

/* It is set once all objects are there. `count` receives how many elements the path names. */
bool alb_add_link(alb_reader *reader, const alb_cursor *pointer, const alb_datum *path,
                  size_t *count, alb_step *step);
bool alb_resolve_links(alb_reader *reader);

/* ---- repair.c ---- */

bool alb_note_graph(alb_reader *reader);
void alb_note_move(alb_reader *reader, const char *from, char *to, size_t size);

/* Each pointer that the graph does not own follows its target, or else becomes NULL. */
bool alb_repair_pointers(alb_reader *reader);

/* These two go around a change to a container, whose own code may move its elements for good. */
bool alb_remember_elements(alb_reader *reader, const alb_cursor *container, alb_positions **out);
bool alb_follow_elements(alb_reader *reader, alb_positions *positions);
void alb_repair_after_undoing(alb_reader *reader);

#endif
