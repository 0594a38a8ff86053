/* Spots: places in the program's objects, each with the way that led there. That way decides what
   may be sent and written. A spot is good only until the program's code runs again. */
#ifndef ALBEDO_REFLECT_INSPECT_CURSOR_H
#define ALBEDO_REFLECT_INSPECT_CURSOR_H

#include "reflect/inspect/task.h"
#include "reflect/object/field.h"

typedef enum alb_step {
  ALB_STEP_ROOT,
  ALB_STEP_FIELD,
  ALB_STEP_ELEMENT,
  ALB_STEP_POINTEE
} alb_step;

typedef struct alb_spot {
  struct alb_spot *outer;
  const alb_type *type;
  char *address;
  const alb_field *field; /* if this is one */
  union {
    const char *root; /* its name */
    size_t index;
  };
  const void *key; /* of a map's entry that was found by it, in place of `index` */
  struct alb_id *id;
  alb_checks checks;    /* its own, and those of the fields around it */
  const char *readonly; /* why, or NULL */
  uint16_t depth;
  uint8_t step;
  bool is_const; /* so is all that it points to */
  bool owns;     /* the pointers here are `owned` */
  bool masked;   /* it lies in an untagged union, over a pointer */
  bool moves;    /* no pointer to it can be kept */
  bool in_list;  /* it is part of a list's element */
  bool loose;    /* it is part of a value that no root leads to */
  bool borrowed; /* the way here has a pointer that is not `owned` */
} alb_spot;

typedef enum alb_sight {
  ALB_SIGHT_SHOWN,
  ALB_SIGHT_WITHHELD, /* it would give away `net_transient` data */
  ALB_SIGHT_INACTIVE, /* by its union's tag */
  ALB_SIGHT_UNTAGGED  /* a pointer or list that may be something else */
} alb_sight;

/* ---- fields.c: what the types say ---- */

/* A record's fields, with its base's in place of the base. NULL past the end. */
const alb_field *alb_flat_field(const alb_type *record, size_t index);

/* Whether a field of a base is hidden by another of its name. */
static inline bool alb_is_shadowed(const alb_type *record, const alb_field *field) {
  return field->owner != record && alb_find_field(record, field->name) != field;
}

/* Whether it has `len` or `container`, and is no text. `field` may be NULL. */
bool alb_is_list(const alb_field *field);

const char *alb_why_unwritable(const alb_field *field); /* or NULL */
const char *alb_why_unresizable(const alb_field *list, bool growing);
bool alb_is_vector(const alb_type *type); /* a struct of nothing but floats */

/* What a field of this record is now. One that is usable holds what its type says. */
alb_sight alb_field_sight(const alb_spot *record, const alb_field *field);
bool alb_field_is_usable(const alb_spot *record, const alb_field *field);
bool alb_field_is_withheld(const alb_spot *record, const alb_field *field);
bool alb_field_is_masked(const alb_spot *record, const alb_field *field);

/* Whether an unowned pointer leads into `net_transient` bytes of an object that is known. */
bool alb_points_to_withheld(const alb_registry *registry, const alb_spot *pointer);

/* ---- spot.c ---- */

alb_spot alb_root_spot(const char *name, const alb_type *type, void *address);
alb_spot alb_loose_spot(const char *name, const alb_type *type, void *address);
alb_spot alb_field_spot(alb_spot *record, const alb_field *field);
alb_spot alb_element_spot(alb_spot *elements, size_t index);
alb_spot alb_entry_spot(alb_spot *map, const void *key);
alb_spot alb_pointee_spot(const alb_registry *registry, alb_spot *pointer);
alb_spot alb_named_root_spot(const alb_registry *registry, const char *name);

/* The element that would be at `address`. */
alb_spot alb_element_spot_at(alb_spot *elements, size_t index, void *address);

bool alb_spot_is_text(const alb_spot *at);
bool alb_spot_has_elements(const alb_spot *at); /* an array or a list; text is neither */
bool alb_spot_is_object(const alb_spot *at);
size_t alb_spot_count(const alb_spot *at); /* of elements, or of the bytes of text with a `len` */
const void *alb_spot_key(const alb_spot *entry);

static inline bool alb_spot_is_map(const alb_spot *at) { return at->field && at->field->key; }

typedef struct alb_chars {
  const char *start; /* NULL for a NULL pointer */
  size_t length;
} alb_chars;

alb_chars alb_spot_text(const alb_registry *registry, const alb_spot *at);
alb_chars alb_spot_name(const alb_registry *registry, alb_spot *object); /* may be empty */

/* ---- path.c ---- */

/* Each gives a spot in the task's arena, or NULL with its fault set. */
alb_spot *alb_spot_keep(alb_task *task, alb_spot spot);
alb_spot *alb_find_path(alb_task *task, const alb_json *text, bool by_owners); /* see alb_find_id */
alb_spot *alb_follow_path(alb_task *task, alb_spot *from,
                          const char *path);             /* `from` may be NULL */
alb_spot *alb_dereference(alb_task *task, alb_spot *at); /* itself, if it is no pointer */

/* A field that is shown, or NULL. `fault` is for a name that the record lacks. */
const alb_field *alb_shown_field(alb_task *task, alb_spot *record, const char *name,
                                 alb_fault fault);

size_t alb_name_length(const char *text); /* of the C name that it starts with */

/* Converts a map's key. */
const void *alb_make_key(alb_task *task, const alb_spot *map, const alb_json *key);

/* ---- trail.c ---- */

/* The steps after `from`, or with NULL, the whole path; cut to fit. */
const char *alb_spot_path(const alb_spot *at, const alb_spot *from, char buffer[ALB_MAX_PATH]);

/* Fails with a message that starts with the spot's path. */
bool alb_spot_fail(alb_task *task, const alb_spot *at, alb_fault fault, const char *format, ...)
    ALB_PRINTF(4);

/* Fails unless the field is shown. */
bool alb_require_sight(alb_task *task, alb_spot *record, const alb_field *field);

/* ---- ids.c ---- */

enum { ALB_ID_SIZE = 24 };

/* The text of an object's id, or NULL with the task's fault set. */
const char *alb_spot_id(alb_task *task, alb_spot *object, char buffer[ALB_ID_SIZE]);

/* Whether the object is known to be there, though the pointer to it might have dangled. */
bool alb_spot_is_alive(alb_task *task, const alb_spot *object);

/* The same object by a way from a root. NULL with no fault if there is none. */
alb_spot *alb_find_object(alb_task *task, const alb_spot *object);

/* Finds the object, by the way through its owners if there is one and that is asked for. */
alb_spot *alb_find_id(alb_task *task, uint64_t number, bool by_owners);

void alb_sweep_ids(alb_inspector *inspector); /* between requests */
void alb_forget_ids(alb_inspector *inspector);

/* ---- get.c ---- */

bool alb_put_id(alb_task *task, const char *key, alb_spot *object);

/* These describe what an operation has done. They give null if the reply has no room for it. */
void alb_put_outcome(alb_task *task, alb_spot *at); /* as `get` does */
void alb_put_outcome_value(alb_task *task, alb_spot *at);

/* ---- set.c ---- */

/* Writes the value, whole or not at all. */
bool alb_apply(alb_task *task, alb_spot *at, const alb_json *value);

/* The object that a link names, if the pointer could point to it. */
alb_spot *alb_find_pointee(alb_task *task, const alb_spot *pointer, const alb_json *link);

/* ---- undo.c: what an edit has overwritten ---- */

typedef struct alb_edit {
  alb_task *task;
  struct alb_saved *latest;
} alb_edit;

bool alb_edit_save(alb_edit *edit, void *address, size_t size);
void alb_edit_undo(const alb_edit *edit);

/* ---- tag.c ---- */

/* For a tag that is about to take this value: ends its union's member, and starts the new one. */
bool alb_switch_members(alb_edit *edit, const alb_spot *tag, int64_t value);

/* ---- pointers.c: keeps the program's pointers from dangling when a list changes ---- */

typedef struct alb_upheaval {
  alb_task *task;
  alb_spot *list;
  alb_text ending, moving; /* ranges of bytes */
  alb_text slots;          /* of the pointers to what is ending */
} alb_upheaval;

alb_upheaval alb_upheaval_of(alb_task *task, alb_spot *list);
bool alb_upheaval_ends(alb_upheaval *self, alb_spot *element); /* and all that it owns */
bool alb_upheaval_moves(alb_upheaval *self, size_t first, size_t end);
bool alb_upheaval_check(alb_upheaval *self); /* refuses if a pointer could not be put right */
void alb_upheaval_clear_pointers(const alb_upheaval *self, bool clear); /* or puts them back */
void alb_upheaval_free(alb_upheaval *self);

/* ---- walk.c: visits objects once each, owners first ---- */

typedef struct alb_walk {
  alb_task *task;
  /* Gives false to stop. `level` counts the objects around this one. */
  bool (*visit)(struct alb_walk *walk, alb_spot *object, unsigned level);
  bool listed_only; /* those of the object list */
  bool owned_only;
  bool shallow; /* not those within other objects */
  /* Private: */
  struct alb_seen *seen;
  size_t seen_count, seen_capacity;
} alb_walk;

/* Walks from the roots, or within `start`. False if it stopped or failed. */
bool alb_walk_objects(alb_walk *walk, alb_spot *start);

#endif
