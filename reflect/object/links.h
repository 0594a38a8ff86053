/* Links: the pointers that Albedo has stored in objects for a script, a mod or the inspector.

   When a link's target ends, its pointer becomes NULL. A *temporary* link points to what will end
   with its author, so it is undone before then. The temporary links in one slot form a stack,
   with one link at most for each author, and any of them can be taken out.

   C may move a pointer, or write over it, without a word. So a link is never trusted to be where it
   was: its slot must still hold its value. If that fails, one search of its *holder* finds all of
   that holder's links again.

   The caller provides the memory of links and holders. Nothing here allocates. */
#ifndef ALBEDO_REFLECT_OBJECT_LINKS_H
#define ALBEDO_REFLECT_OBJECT_LINKS_H

#include "reflect/object/route.h"
#include "reflect/object/watch.h"

/* A member of a list that it can leave in constant time. */
typedef struct alb_chain {
  struct alb_chain *next, **from;
} alb_chain;

/* Whoever stores pointers: a Lua state, a mod host's overrides, or the inspector. */
typedef struct alb_author {
  alb_registry *registry;
  alb_chain *holders; /* those that have links */
  bool is_unsaved;    /* a save holds what its temporary links have replaced */
} alb_author;

/* One author's links in one object, in its members, and in the elements of its lists. */
typedef struct alb_holder {
  alb_chain in_author;
  alb_author *author;
  alb_values (*find)(const struct alb_holder *holder); /* it must not allocate */
  alb_chain *links;                                    /* the newest comes first */
  alb_chain *spent; /* links that are needed no more, for the author to free */
  size_t count;
  size_t changes;  /* since the last sweep */
  size_t cost;     /* of the last search */
  alb_watch place; /* where it is, while it has links; not linked if it moves */
  bool moves, is_doubted;
} alb_holder;

typedef struct alb_link {
  alb_chain in_holder;
  alb_watch by_slot;  /* where it was last seen */
  alb_watch by_value; /* and by holder; those that are lost come first */
  alb_watch target, earlier;
  alb_holder *holder;
  struct alb_link *below, *above;
  void *value;
  void *previous; /* what it replaced, if no link is below; NULL once `earlier` has ended */

  /* The author sets these. */
  const alb_field *field; /* NULL for an element */
  alb_route route;
  void (*on_new_beneath)(struct alb_link *link); /* may be NULL */
  bool is_temporary;
  bool can_linger;     /* nobody can tell if its target is kept a little longer */
  bool follows_target; /* its author takes no part in a native reload */

  bool is_active;
  bool is_lost;   /* the last search did not find it */
  bool is_copied; /* C has put its value in other slots too */
} alb_link;

/* ---- links.c ---- */

/* Call one of these just before the slot is written: the first with a link whose holder and value
   are set, and the second for a pointer that needs none. They give the holder in which an earlier
   link may have been spent. `target` describes what the value points to or into. */
alb_holder *alb_add_link_at(alb_link *link, char *slot, const alb_watch *target);
alb_holder *alb_overwrite_links(const alb_author *author, const char *slot);

/* Call it once `count` elements have been taken out of a list. If they lay side by side, these were
   their bytes, and alb_confirm_range has checked them. */
void alb_remove_links(alb_holder *holder, size_t count, const void *start, size_t size);

/* C may have freed these bytes. The holders in them are not touched again, until a link is added.
 */
void alb_doubt_holders(alb_registry *registry, const void *start, size_t size);

/* These take a link out, and leave its slot as it is. The first lists it as spent. */
void alb_spend_link(alb_link *link);
void alb_forget_link(alb_link *link);

/* These take links out, and put back what the temporary ones have replaced. */
void alb_undo_link(alb_link *link);
void alb_undo_holder(alb_holder *holder);
void alb_undo_author(alb_author *author);

/* Once enough has changed to pay for a search, spends the links that no slot holds. */
void alb_sweep_links(alb_holder *holder);

/* Takes a link off the holder's `spent` list, or gives NULL. */
alb_link *alb_take_spent(alb_holder *holder);

/* What the link's slot would be put back to. */
void *alb_beneath(const alb_link *link);

/* What a save holds for the pointer in this slot. */
void *alb_pointer_to_save(alb_registry *registry, const char *slot);

/* A native reload has changed the link's `value`, `previous` or route. */
void alb_relist_link(alb_link *link, bool target_is_new);
void alb_set_previous(alb_link *link, void *previous);

/* ---- link_slots.c: which link is in which slot ---- */

/* A link that was last seen on top in this slot. A NULL author or value matches any. */
alb_link *alb_link_seen_at(const alb_registry *registry, const alb_author *author, const char *slot,
                           const void *value);

/* Any of the holder's links that has this value. */
alb_link *alb_link_with_value(const alb_holder *holder, const void *value);

/* Any temporary link that has this value. */
alb_link *alb_temporary_link(const alb_registry *registry, const void *value);

/* The link whose value is in the slot. It is `exact` unless C has copied that from another. */
alb_link *alb_link_in(alb_registry *registry, const alb_author *asker, const char *slot,
                      bool *exact);

void alb_seat_link(alb_link *link, const char *slot); /* NULL if the slot is not known */
void alb_lose_link(alb_link *link);

/* Follows the link's route, and gives the slot there if that has the link's value. */
char *alb_check_link(const alb_link *link);

/* A list's block may have moved since its links were seen. The first of these seats the link that
   is in the slot, if that is quick. The second checks all that were seen in these bytes. */
void alb_confirm_slot(const alb_holder *holder, const char *slot);
void alb_confirm_range(const alb_holder *holder, const void *start, size_t size);

/* Finds all the holder's links again. Then each is lost, or seated in its slot. */
void alb_find_links(alb_holder *holder);

/* Moves the link to a slot, other than `except`, that has its value and no link. */
bool alb_move_link_to_copy(alb_link *link, const char *except);

/* Writes what each link stands for in the slots that C has copied its value to. Call it after
   alb_find_links. */
void alb_replace_copies(alb_holder *holder, void *(*replacement)(const alb_link *, void *),
                        void *context);

/* NULL also empties the list that the pointer is. */
void alb_write_slot(char *slot, const alb_field *field, void *value);

static inline alb_values alb_held_values(const alb_holder *holder) {
  return holder->is_doubted ? (alb_values){0} : holder->find(holder);
}

static inline alb_link *alb_chained_link(const alb_chain *member) {
  return member ? ALB_OUTER(alb_link, in_holder, member) : NULL;
}

#endif
