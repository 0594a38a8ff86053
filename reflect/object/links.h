/* Links: the pointers that Albedo has stored in objects for a script, a mod or the inspector. A
   link's *slot* is the pointer field or the element that it was stored in.

   When a link's target ends, its slot becomes NULL. A *temporary* link points to something that
   will end with the link's author, so the link is undone before then. The temporary links in one
   slot form a stack, which has at most one link for each author. Any of them can be taken out.

   C may move a pointer or overwrite it, and Albedo is not told. So a link is never trusted to be
   where it was: its slot must still hold its value. If it does not, one search of its *holder*
   finds all of that holder's links again. A link that the search does not find is *lost*. A link
   that is needed no more is *spent*, and waits for its author to free it.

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
  bool moves;
  bool is_doubted; /* C may have freed it, so it must not be read */
} alb_holder;

typedef struct alb_link {
  alb_chain in_holder;
  alb_watch by_slot;  /* where it was last seen */
  alb_watch by_value; /* ordered by value, then by holder, with the lost ones first */
  alb_watch target;
  alb_watch earlier; /* on what `previous` points to */
  alb_holder *holder;
  struct alb_link *below, *above;
  void *value;
  void *previous; /* what it replaced, if no link is below; NULL once `earlier` has ended */

  /* The author sets these. */
  const alb_field *field; /* NULL for an element */
  alb_route route;
  void (*on_new_beneath)(struct alb_link *link); /* may be NULL */
  bool is_temporary;
  bool can_linger;     /* no script could notice if its target were kept longer */
  bool follows_target; /* its author takes no part in a native reload */

  bool is_active;
  bool is_lost;   /* the last search did not find it */
  bool is_copied; /* C has put its value in other slots too */
} alb_link;

/* ---- links.c ---- */

/* Call one of these just before the slot is written. The first takes a link whose holder and value
   are set, and `target` describes what that value points to or into. The second is for a pointer
   that needs no link. If an earlier link in the slot may have been spent, each gives its holder. */
alb_holder *alb_add_link_at(alb_link *link, char *slot, const alb_watch *target);
alb_holder *alb_overwrite_links(const alb_author *author, const char *slot);

/* Call it after `count` elements have been taken out of a list. If they lay side by side, pass the
   bytes that they had, on which alb_confirm_range must have been called first. */
void alb_remove_links(alb_holder *holder, size_t count, const void *start, size_t size);

/* Says that C may have freed these bytes. A holder in them is not read or written again until a
   link is added to it. */
void alb_doubt_holders(alb_registry *registry, const void *start, size_t size);

/* These take a link out, and leave its slot as it is. The first lists it as spent. */
void alb_spend_link(alb_link *link);
void alb_forget_link(alb_link *link);

/* These take links out, and put back what the temporary ones have replaced. */
void alb_undo_link(alb_link *link);
void alb_undo_holder(alb_holder *holder);
void alb_undo_author(alb_author *author);

/* Spends the links that no slot holds. That needs a search, so it does nothing until enough has
   changed to pay for one. */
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

/* Gives the link whose value is in the slot. `exact` becomes false if the slot only has a copy,
   which C has made from the link's own slot. */
alb_link *alb_link_in(alb_registry *registry, const alb_author *asker, const char *slot,
                      bool *exact);

void alb_set_link_slot(alb_link *link, const char *slot); /* NULL if the slot is not known */
void alb_lose_link(alb_link *link);

/* Follows the link's route, and gives the slot there if that has the link's value. */
char *alb_check_link(const alb_link *link);

/* A list's block may have moved since its links were last seen. The first function records which
   link is in this slot, if that is quick to tell. The second checks each link that was last seen in
   these bytes. */
void alb_confirm_slot(const alb_holder *holder, const char *slot);
void alb_confirm_range(const alb_holder *holder, const void *start, size_t size);

/* Finds all the holder's links again. Afterwards each is lost, or its `by_slot` is right. */
void alb_find_links(alb_holder *holder);

/* Moves the link to a slot, other than `except`, that has its value and no link. */
bool alb_move_link_to_copy(alb_link *link, const char *except);

/* Overwrites the copies that C has made of the links' values, each with the result of
   `replacement`. Call it after alb_find_links. */
void alb_replace_copies(alb_holder *holder, void *(*replacement)(const alb_link *, void *),
                        void *context);

/* Stores a pointer. If that is NULL and the field has `len`, the length becomes 0 too. */
void alb_write_slot(char *slot, const alb_field *field, void *value);

static inline alb_values alb_held_values(const alb_holder *holder) {
  return holder->is_doubted ? (alb_values){0} : holder->find(holder);
}

static inline alb_link *alb_chained_link(const alb_chain *member) {
  return member ? ALB_OUTER(alb_link, in_holder, member) : NULL;
}

#endif
