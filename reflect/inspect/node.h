/* A node is a value in the program's objects, together with the steps that led to it from a root.
   Those steps decide what may be sent and written. A node is valid only until the program's code
   runs again. */
#ifndef ALBEDO_REFLECT_INSPECT_NODE_H
#define ALBEDO_REFLECT_INSPECT_NODE_H

#include "reflect/base/map.h"
#include "reflect/inspect/task.h"
#include "reflect/object/list.h"
#include "reflect/object/standard.h"
#include "reflect/object/value.h"

typedef enum alb_node_kind {
  ALB_NODE_ROOT,
  ALB_NODE_FIELD,
  ALB_NODE_ELEMENT,
  ALB_NODE_POINTEE
} alb_node_kind;

typedef struct alb_node {
  alb_cursor value;    /* the contents, if it is a C++ container or smart pointer */
  alb_cursor declared; /* the value itself in any case */
  struct alb_node *outer;
  union {
    const char *root; /* its name */
    size_t index;
  };
  const void *key; /* in place of `index`, if a map's entry was found by its key */
  struct alb_id *id;
  const char *readonly;          /* why it cannot be written, or NULL */
  struct alb_property *property; /* if this is part of a property's value */
  uint16_t depth;
  uint8_t kind;
  bool is_const; /* it is const, and so is all that it points to */
  bool masked;   /* it lies in an untagged union, over a pointer */
  bool moves;    /* no pointer to it can be kept */
  bool in_list;  /* it is part of a list's element */
  bool loose;    /* it is part of a value that no root leads to */
  bool borrowed; /* the way here has a pointer that is not `owned` */
} alb_node;

typedef enum alb_sight {
  ALB_SIGHT_SHOWN,
  ALB_SIGHT_WITHHELD, /* it would give away `net_transient` data */
  ALB_SIGHT_INACTIVE, /* by its union's tag */
  ALB_SIGHT_UNTAGGED  /* a pointer or list that may be something else */
} alb_sight;

/* ---- fields.c: what the types say ---- */

/* Whether a field of a base is hidden by another of its name. */
static inline bool alb_is_shadowed(const alb_type *record, const alb_field *field) {
  return field->owner != record && alb_find_field(record, field->name) != field;
}

/* Whether it has `len` or `container`, and is no text. `field` may be NULL. */
bool alb_is_list(const alb_field *field);

/* The field that holds a value's elements or its pointer: its contents, or else `field` itself. */
static inline const alb_field *alb_holding_field(const alb_field *field) {
  return alb_contents(field->type) ? alb_contents(field->type) : field;
}

/* Whether it is shown as fields. A standard type of C++ is shown as its contents. */
static inline bool alb_has_fields(const alb_type *type) {
  return alb_is_record(type) && !type->standard;
}

/* Each gives a phrase for a message, or NULL if the change is allowed. */
const char *alb_why_unwritable(const alb_field *field);
const char *alb_why_fixed_value(const alb_type *type); /* for a standard type of C++ */
const char *alb_why_length_is_fixed(const alb_field *list, bool growing);

bool alb_is_vector(const alb_type *type); /* a struct of nothing but floats */

/* Whether a field of this record can be shown now, and if not, why. A field is *usable* if its
   bytes surely hold a value of its type. It is *masked* if they may hold a pointer of another
   member. */
alb_sight alb_field_sight(const alb_node *record, const alb_field *field);
bool alb_field_is_usable(const alb_node *record, const alb_field *field);
bool alb_field_is_withheld(const alb_node *record, const alb_field *field);
bool alb_field_is_masked(const alb_node *record, const alb_field *field);

/* Whether an unowned pointer leads into `net_transient` bytes of an object that is known. */
bool alb_points_to_withheld(const alb_registry *registry, const alb_node *pointer);

/* ---- node.c ---- */

alb_node alb_root_node(const char *name, const alb_type *type, void *address);
alb_node alb_loose_node(const char *name, const alb_type *type, void *address);
alb_node alb_field_node(alb_node *record, const alb_field *field);
alb_node alb_element_node(alb_node *elements, size_t index);
alb_node alb_entry_node(alb_node *map, const void *key);
alb_node alb_pointee_node(const alb_registry *registry, alb_node *pointer);
alb_node alb_named_root_node(const alb_registry *registry, const char *name);

/* The element that would be at `address`. */
alb_node alb_element_node_at(alb_node *elements, size_t index, void *address);

bool alb_node_is_text(const alb_node *at);
bool alb_node_has_elements(const alb_node *at); /* an array or a list; text is neither */

/* An *object* is a struct that gets an id: a root, an element, or the target of a pointer. A member
   is none, nor is an element that is only a vector. */
bool alb_node_is_object(const alb_node *at);
const void *alb_node_key(const alb_node *entry);

static inline bool alb_node_is_map(const alb_node *at) {
  return at->value.field && at->value.field->key;
}

typedef struct alb_chars {
  const char *start; /* NULL for a NULL pointer */
  size_t length;
} alb_chars;

alb_chars alb_node_text(const alb_registry *registry, const alb_node *at);
alb_chars alb_node_name(const alb_registry *registry, alb_node *object); /* may be empty */

/* The object's own integer field `id`, if it has one that is shown. */
bool alb_node_serial(const alb_node *object, alb_number *serial);

/* The node itself if it is an object, or else the nearest object around it; or NULL. */
alb_node *alb_nearest_object(const alb_node *at);

/* ---- globals.c: a global's path is `::module.name` ---- */

typedef struct alb_global_walk {
  const alb_registry *registry;
  size_t module, index;
} alb_global_walk;

const alb_variable *alb_next_global(alb_global_walk *walk); /* it passes over constants */
alb_node *alb_global_node(alb_task *task, const alb_variable *variable);
alb_node *alb_find_global(alb_task *task, const char *module, const char *name);

/* ---- properties.c ---- */

/* What a property is as a field. False if the function is no getter that the inspector can use. */
bool alb_describe_property(const alb_registry *registry, const alb_function *getter,
                           alb_field *field);

/* Calls the getter. NULL with no fault if the record has no such property. */
alb_node *alb_find_property(alb_task *task, alb_node *record, const char *name);

/* Gives the property's value, of which `part` is a part, to its setter, and reads it anew. */
bool alb_store_property(alb_task *task, const alb_node *part);

/* ---- ranges.c: `ranges` is an alb_text ---- */

void alb_add_range(void *ranges, char *start, size_t size);
void alb_order_ranges(alb_text *text); /* sorts them, and joins those that touch */
bool alb_covers(const alb_text *ranges, const void *address); /* once they are in order */

/* ---- path.c ---- */

/* Each gives a node in the task's arena, or NULL with its fault set. */
alb_node *alb_node_keep(alb_task *task, alb_node node);
alb_node *alb_find_path(alb_task *task, const alb_json *text, bool by_owners); /* see alb_find_id */
alb_node *alb_follow_path(alb_task *task, alb_node *from, const char *path); /* from may be NULL */
alb_node *alb_dereference(alb_task *task, alb_node *at); /* itself, if it is no pointer */

/* A field that is shown, or NULL. `fault` is for a name that the record lacks. */
const alb_field *alb_shown_field(alb_task *task, alb_node *record, const char *name,
                                 alb_fault fault);

size_t alb_name_length(const char *text); /* of the C name that it starts with */

/* Converts a map's key. */
const void *alb_make_key(alb_task *task, const alb_node *map, const alb_json *key);

/* ---- path_format.c ---- */

/* The steps after `from`, or with NULL, the whole path; cut to fit. */
const char *alb_node_path(const alb_node *at, const alb_node *from, char buffer[ALB_MAX_PATH]);

/* Fails with a message that starts with the node's path. */
void *alb_node_fail(alb_task *task, const alb_node *at, alb_fault fault, const char *format, ...)
    ALB_PRINTF(4);

/* An edit in the task's arena, and the failure of one as the task's fault. */
alb_edit alb_task_edit(alb_task *task);
bool alb_edit_failed(alb_task *task, const alb_node *at);

/* Fails unless the field is shown. */
bool alb_require_sight(alb_task *task, alb_node *record, const alb_field *field);

/* ---- ids.c ---- */

enum { ALB_ID_SIZE = 24 };

/* The text of an object's id, or NULL with the task's fault set. */
const char *alb_node_id(alb_task *task, alb_node *object, char buffer[ALB_ID_SIZE]);

/* Whether the object is known to be there, though the pointer to it might have dangled. */
bool alb_node_is_alive(alb_task *task, const alb_node *object);

/* Finds a path from a root to the same object. It gives NULL, and sets no fault, if there is
   none. */
alb_node *alb_find_object(alb_task *task, const alb_node *object);

/* Finds the object that has this id. With `by_owners`, it prefers a path of `owned` pointers. */
alb_node *alb_find_id(alb_task *task, uint64_t number, bool by_owners);

/* An id that is held is never freed, though its object may end. The last two functions take
   NULL. */
struct alb_id *alb_hold_id(alb_task *task, alb_node *object);
alb_node *alb_find_held(alb_task *task, const struct alb_id *id, bool by_owners);
void alb_release_id(struct alb_id *id);
char *alb_id_address(const struct alb_id *id); /* as last known; NULL if it was invalidated */

/* Lets a new object keep its id when the program first sets its field `id`. */
void alb_note_inserted(const alb_node *object);

/* Whether the object has been given an id whose digits end with these. */
bool alb_id_ends_with(alb_task *task, const alb_node *object, const char *digits);

/* An id that is out of use while its object moves, or waits for an undo. */
typedef struct alb_suspended_id {
  struct alb_id *id;
  size_t element; /* for the caller */
  size_t offset;  /* from the start of the range */
} alb_suspended_id;

/* Adds the ids in a range of bytes to `suspended`, and holds them. Each counts as ended until it is
   resumed, with the new start of its range. A NULL start ends it for good. */
bool alb_suspend_ids(alb_task *task, alb_text *suspended, const char *start, size_t size,
                     size_t element);
void alb_resume_id(alb_registry *registry, const alb_suspended_id *suspended, const char *start);

void alb_sweep_ids(alb_inspector *inspector); /* between requests */
void alb_forget_ids(alb_inspector *inspector);

/* ---- ops/get.c ---- */

bool alb_put_id(alb_task *task, const char *key, alb_node *object);
void alb_put_serial(alb_task *task, const alb_node *object); /* as a member, if it has one */
bool alb_put_node(alb_task *task, alb_node *at);

/* These describe what an operation has done. They give null if the reply has no room for it. */
void alb_put_outcome(alb_task *task, alb_node *at); /* as `get` does */
void alb_put_outcome_value(alb_task *task, alb_node *at);

/* ---- ops/set.c ---- */

/* Writes the value, whole or not at all. */
bool alb_apply(alb_task *task, alb_node *at, const alb_json *value);

/* The same for a value that was there before, so that it need not be within its range. */
bool alb_restore(alb_task *task, alb_node *at, const alb_json *value);

/* The same as alb_apply, with an entry in the history if the request's body has `record`. */
bool alb_set(alb_task *task, alb_node *at, const alb_json *value, const alb_json *body);

/* Points a pointer back to what it pointed to before that was removed. */
void alb_point_back(alb_task *task, const alb_node *pointer, void *target);

/* The object that a link names, if the pointer could point to it. */
alb_node *alb_find_pointee(alb_task *task, const alb_node *pointer, const alb_json *link);

/* ---- ops/call.c ---- */

/* Fails unless the argument meets each `requires` of the parameter. */
bool alb_check_requirements(alb_task *task, const alb_field *param, const alb_node *argument);

/* Calls a function, and has its failure as the task's fault. */
bool alb_task_invoke(alb_task *task, const alb_function *function, void *result, void *const *args);

/* ---- ops/pointers.c: keeps the program's pointers from dangling when values end or move ---- */

typedef struct alb_pointer_check {
  alb_task *task;
  alb_node *subject;       /* the list or the tag that is to change */
  alb_text ending, moving; /* ranges of bytes */
  alb_map shared;          /* the objects of shared pointers that have been put off */
  alb_text pending;        /* nodes yet to be scanned, since a chain may be longer than the stack */
  alb_edit *edit;          /* it sets the pointers to what is ending to NULL */
  struct alb_removed *kept; /* or NULL; it notes those pointers, for an undo */
} alb_pointer_check;

alb_pointer_check alb_start_pointer_check(alb_task *task, alb_edit *edit, alb_node *subject);

/* An element ends with all that it owns. Of a union's member, only what it owns counts. */
void alb_will_end(alb_pointer_check *self, const alb_cursor *value);
bool alb_will_move(alb_pointer_check *self, size_t first, size_t end);

/* Frees the check. If `going`, it first clears the pointers to what ends, and it refuses the change
   if some pointer would be left dangling. */
bool alb_finish_pointer_check(alb_pointer_check *self, bool going);

/* ---- walk.c: visits objects once each, owners first ---- */

typedef struct alb_walk {
  alb_task *task;
  /* Gives false to stop. `level` counts the objects around this one. */
  bool (*visit)(struct alb_walk *walk, alb_node *object, unsigned level);
  bool listed_only; /* those of the object list */
  bool owned_only;
  bool shallow; /* not those within other objects */
  alb_map seen; /* private: objects by address and type */
} alb_walk;

/* Walks from the roots, or within `start`. False if it stopped or failed. */
bool alb_walk_objects(alb_walk *walk, alb_node *start);

#endif
