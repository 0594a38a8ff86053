/* Changes the length of lists: arrays with `len`, and the user's own sequences and maps. `list` is
   the cursor of such a field. What is removed is destroyed, and what moves is invalidated. */
#ifndef ALBEDO_REFLECT_OBJECT_LIST_H
#define ALBEDO_REFLECT_OBJECT_LIST_H

#include "reflect/object/undo.h"

/* ---- list.c ---- */

/* Says why a list's length cannot change, or gives NULL. Only a load can do more than this. */
const char *alb_why_unresizable(const alb_field *list, bool growing);

/* Checks that a list which can be resized can have this many elements. `flexible_room` is the room
   in a flexible array member. */
bool alb_check_count(const alb_field *list, size_t count, size_t flexible_room, alb_error *error);

/* Whether the elements of a `len` pointer must go to another block to be this many. */
bool alb_needs_new_block(const alb_cursor *list, size_t count);

/* These change a sequence at once, and need no arena. The first constructs the new elements. The
   others move one from or to `element`, and change nothing if they fail. */
bool alb_resize_list(alb_edit *edit, alb_cursor *list, size_t count);
bool alb_insert_element(alb_edit *edit, const alb_cursor *list, size_t index, void *element);
bool alb_take_element(alb_edit *edit, const alb_cursor *list, size_t index, void *element);

/* ---- list_block.c ---- */

/* Where the elements of a field with `len` lie. */
typedef struct alb_list_storage {
  char *first;
  size_t count, room;
  bool is_ours; /* its elements may be replaced, and a block of its own may be freed */
} alb_list_storage;

alb_list_storage alb_storage_of(const alb_registry *registry, const alb_cursor *list);

/* Gives a `len` pointer a block with this much room, or NULL if `room` is SIZE_MAX, and moves there
   as many of its elements as fit. The rest end with the old block. The caller constructs any new
   elements, sets the length and the capacity, and must fill the room if the edit can be undone.
   It does that with alb_start_values if a constructor could fail.
   `spare` more elements follow, which only C will use. */
bool alb_replace_block(alb_edit *edit, const alb_cursor *list, size_t room, size_t spare);

/* ---- container.c ---- */

/* A map's key, as its functions take it. */
typedef union alb_key {
  long double widest;
  const char *text;
} alb_key;

/* Copies the key of an entry, with any text in the edit's arena. */
bool alb_copy_key(alb_edit *edit, const alb_cursor *map, size_t index, alb_key *key);

/* Calls the container's `resize`, and neither constructs nor destroys an element. */
bool alb_set_container_count(alb_edit *edit, const alb_cursor *list, size_t count);

/* Resizes a sequence in a way that can be undone. The edit needs an arena. */
bool alb_resize_container(alb_edit *edit, const alb_cursor *list, size_t count);

/* The new entry's value is moved from `value`, or constructed if that is NULL. In both of these,
   `key` must last as long as the edit. */
bool alb_add_entry(alb_edit *edit, const alb_cursor *map, const void *key, void *value);
bool alb_remove_entry(alb_edit *edit, alb_cursor *map, const void *key);

/* Removes an entry at once, and moves its value to `element`. */
bool alb_take_entry(alb_edit *edit, const alb_cursor *map, const void *key, void *element);

/* The functions above tell what has moved only if the elements are evenly spaced, since that takes
   constant time. A caller that can afford to visit every element uses one of the following. */

/* A load calls this before it changes a container. */
void alb_invalidate_elements(alb_registry *registry, const alb_field *field, char *at);

/* Where each element of a container was, and where alb_update_positions has found it. */
typedef struct alb_positions {
  alb_cursor list;
  size_t count;
  struct alb_positions *next; /* this and `mark` are for the caller */
  size_t mark;
  char *stand_ins;
  struct alb_position {
    alb_key key;
    char *was, *is; /* `is` is NULL if the element has gone */
    char *taken;    /* for the caller: where an element that has gone waits for the commit */
  } all[];
} alb_positions;

alb_positions *alb_note_positions(alb_edit *edit, const alb_cursor *list); /* in its arena */
void alb_update_positions(alb_positions *positions);

/* The first sets aside the elements' side blocks, before the container's code moves them. The
   second lists those where the elements now are, or with `away`, sets them aside again. */
bool alb_park_side_blocks(alb_edit *edit, alb_positions *positions);
void alb_shift_side_blocks(alb_registry *registry, const alb_positions *positions, bool away);

#endif
