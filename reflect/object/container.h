/* What container.c and std_list.c share. The rest of Albedo uses list.h. */
#ifndef ALBEDO_REFLECT_OBJECT_CONTAINER_H
#define ALBEDO_REFLECT_OBJECT_CONTAINER_H

#include "reflect/object/list.h"

/* ---- container.c ---- */

/* Where a container's elements lay before its own code ran. */
typedef struct alb_layout {
  uintptr_t first, stride;
  size_t count;             /* 0 unless they were evenly spaced */
  alb_positions *positions; /* if side blocks must follow elements that may go anywhere */
  alb_arena arena;
} alb_layout;

/* These go around that code. The second invalidates what has moved, and has side blocks follow.
   Only the first `kept` elements still hold values. */
void alb_note_layout(const alb_edit *edit, const alb_cursor *list, size_t kept, alb_layout *out);
void alb_follow_layout(const alb_edit *edit, const alb_cursor *list, alb_layout *before);

/* ---- std_list.c: the containers of C++, which construct and destroy their own elements ---- */

const char *alb_why_std_list_is_fixed(const alb_field *list, bool growing);

/* Moves values to a sequence's end, or one to a map's new key. They stay the caller's on failure.
 */
bool alb_std_put(alb_edit *edit, const alb_cursor *list, const void *key, void *first,
                 size_t count);

/* The same for new values. */
bool alb_std_add(alb_edit *edit, alb_cursor *list, const void *key, size_t count);

/* Moves out a sequence's last elements, or a map's entry. With no `to`, it destroys them. */
bool alb_std_take(alb_edit *edit, const alb_cursor *list, const void *key, void *to, size_t count);

#endif
