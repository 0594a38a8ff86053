/* What goes with an object when the user's own code frees it: all that its `owned` fields and its
   containers lead to. A script may have come by any of that through a plain pointer. */
#ifndef ALBEDO_REFLECT_OBJECT_PARTS_H
#define ALBEDO_REFLECT_OBJECT_PARTS_H

#include "reflect/base/text.h"
#include "reflect/registry/model.h"

/* It starts as zeros, but for its registry. */
typedef struct alb_parts {
  alb_registry *registry;
  alb_text blocks;
} alb_parts;

/* Call it while the values are still whole. It cannot fail: with no memory, a part ends at once.
   `signature` is that of the function that destroys them, or NULL. */
void alb_note_parts(alb_parts *parts, const alb_type *type, void *first, size_t count,
                    const alb_type *signature);

/* Forgets the parts that the object still owns, once a call has cleared it. */
void alb_keep_parts(alb_parts *parts, const alb_type *type, void *object);

/* Invalidates what was noted, and frees the notes. */
void alb_end_parts(alb_parts *parts);

/* ---- release_guess.c: functions that seem to free, though no annotation says so ---- */

/* Each has a bit for each parameter. */
typedef struct alb_release_guess {
  uint64_t frees;   /* the object itself */
  uint64_t empties; /* what it owns, if not more */
} alb_release_guess;

alb_release_guess alb_guess_release(const alb_function *function);

/* Call it before such a function. No link in the object, or in what goes with it, is then undone.
 */
void alb_doubt_object(alb_registry *registry, const alb_type *type, void *object);

#endif
