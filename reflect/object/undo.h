/* An edit makes several changes to live objects all or nothing. It writes in place, so that every
   pointer is right from the start, and notes each change. In the end the changes are either
   committed, which frees what they replaced, or undone. Neither of those can fail. */
#ifndef ALBEDO_REFLECT_OBJECT_UNDO_H
#define ALBEDO_REFLECT_OBJECT_UNDO_H

#include "reflect/base/text.h"
#include "reflect/object/field.h"

typedef struct alb_change alb_change;

/* Either function may be NULL. */
typedef struct alb_change_kind {
  void (*commit)(alb_registry *registry, const alb_change *change);
  void (*undo)(alb_registry *registry, const alb_change *change);
} alb_change_kind;

/* Each kind uses the members that it needs. */
struct alb_change {
  const alb_change_kind *kind;
  const alb_type *type;
  const alb_field *field; /* with a `type`: the one that owns pointers, or NULL */
  char *at, *old, *made;
  uint32_t old_count, count; /* of values */
  size_t size;
  bool is_fresh;
  size_t made_size; /* of a list's new block */
};

/* A function that takes an edit and gives false or NULL has set `error`, which names no place. */
typedef struct alb_edit {
  alb_registry *registry;
  alb_error *error;
  alb_arena *arena; /* holds what undoing needs; with NULL, each change is committed at once */
  bool is_load;     /* a load sets lengths itself, and may start any member of a union */
  /* Where hooks can run a script, this gives the list's address after one, or NULL if it is gone.
   */
  char *(*find_list)(const struct alb_edit *edit);
  alb_text changes;
} alb_edit;

void *alb_edit_allocate(alb_edit *edit, size_t size, size_t align); /* zeroed, in its arena */

/* After this succeeds, one alb_note cannot fail. So a change is prepared, made, and then noted. */
bool alb_prepare(alb_edit *edit);
void alb_note(alb_edit *edit, alb_change change);

static inline size_t alb_mark(const alb_edit *edit) { return ALB_COUNT(alb_change, edit->changes); }
void alb_undo_to(alb_edit *edit, size_t mark);
void alb_commit(alb_edit *edit, bool only_fresh);

/* Commits or undoes all that is left, frees the list of changes, and gives `succeeded`. */
bool alb_end_edit(alb_edit *edit, bool succeeded);

/* ---- Each of these makes a change, and notes it. ---- */

/* Call this before these bytes are written. */
bool alb_keep_bytes(alb_edit *edit, void *at, size_t size, bool is_fresh);

/* Constructs values in bytes that hold none. */
bool alb_start_values(alb_edit *edit, const alb_cursor *first, size_t count);

/* Destroys and invalidates values, and leaves zeros. Until the commit they wait elsewhere. */
bool alb_end_values(alb_edit *edit, const alb_cursor *first, size_t count);

/* Moves a value to a place that holds one. The edit needs an arena. */
bool alb_replace_value(alb_edit *edit, const alb_cursor *place, void *value);

/* Ends one object and starts it again, and its hooks all see it at its own address. The edit needs
   an arena. It is not for a class, which may be a part of another that nothing tells of. */
bool alb_renew(alb_edit *edit, const alb_cursor *object, size_t tail_count);

/* Gives an `owned` pointer another object or string, or NULL. It needs alb_prepare. */
void alb_replace_object(alb_edit *edit, const alb_cursor *pointer, char *object);

#endif
