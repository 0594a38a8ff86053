/* The history of the changes that clients ask to record. The program runs on between a change and
   its undo, so an entry holds no address of a live object: it finds its place again by an id. */
#ifndef ALBEDO_REFLECT_INSPECT_HISTORY_HISTORY_H
#define ALBEDO_REFLECT_INSPECT_HISTORY_HISTORY_H

#include "reflect/inspect/node.h"

/* A value that can be found again: a path from the nearest object, or a global's whole path. */
typedef struct alb_place {
  struct alb_id *object;
  char *route;
} alb_place;

/* An element that is out of its list, but has not been destroyed. */
typedef struct alb_removed alb_removed;

typedef enum alb_entry_kind { ALB_ENTRY_SET, ALB_ENTRY_INSERT, ALB_ENTRY_REMOVE } alb_entry_kind;

/* Any string but `record` is NULL if it does not apply, or if there was no memory for it. */
typedef struct alb_entry {
  alb_entry_kind kind;
  alb_place place;     /* of the value, or of the list */
  char *record;        /* the client's name for it */
  char *object, *part; /* what people call the place */
  char *problem;       /* why it could not be undone or redone */
  bool applied;        /* the change is in force; a failure can leave it so in the undone part */
  /* Of a write: */
  char *before, *after; /* JSON */
  uint64_t generation;
  bool lossy; /* it ended a union's member that `before` cannot bring back whole */
  /* Of an insertion or a removal: */
  char *element;     /* what people call it */
  struct alb_id *id; /* of the element, if it is an object */
  size_t index;
  char *subscript;      /* its index or key, as in a path */
  alb_removed *removed; /* while it is out of the list, and is kept */
} alb_entry;

/* ---- history.c ---- */

/* An entry that is not in the history yet. After it succeeds, alb_add_to_history cannot fail. */
alb_entry *alb_start_entry(alb_task *task, alb_entry_kind kind, alb_node *at, const alb_json *body);
void alb_add_to_history(alb_task *task, alb_entry *entry);
void alb_free_entry(alb_task *task, alb_entry *entry); /* takes NULL */
alb_entry *alb_newest_entry(const alb_task *task);     /* NULL if it is undone, or there is none */

alb_node *alb_find_place(alb_task *task, const alb_place *place, bool by_owners);

/* Replaces one of an entry's strings with a copy of `text`, which may be NULL. */
void alb_replace_text(alb_task *task, char **string, const char *text);

/* Such as "grunt #12", "Health" or "game". */
const char *alb_object_label(alb_task *task, alb_node *object, char buffer[ALB_MAX_PATH]);

void alb_purge_history(alb_task *task, const char *reason); /* ends all the removed elements */
void alb_forget_history(alb_inspector *inspector);

/* ---- writes.c ---- */

bool alb_record_write(alb_task *task, alb_node *at, const alb_json *value, const alb_json *body);
bool alb_replay_write(alb_task *task, const alb_entry *entry, bool forward);

/* ---- lists.c ---- */

void alb_record_insertion(alb_task *task, alb_entry *entry, alb_node *element);
bool alb_record_removal(alb_task *task, alb_node *element, const alb_json *body);
bool alb_replay_list_change(alb_task *task, alb_entry *entry, bool forward);

/* ---- ops/elements.c ---- */

/* With no `kept`, the element is destroyed. */
bool alb_take_out(alb_task *task, alb_node *element, alb_removed *kept);
bool alb_put_back(alb_task *task, alb_node *list, size_t index, const void *key, alb_removed *kept);

/* ---- removed.c, in the order of use ---- */

alb_removed *alb_start_removal(alb_task *task, const alb_node *element);
bool alb_note_cleared(alb_task *task, alb_removed *self, const alb_node *pointer);
bool alb_prepare_removal(alb_task *task, alb_removed *self, const alb_node *element);
void *alb_removed_bytes(const alb_removed *self); /* where the element waits */
void alb_finish_removal(alb_task *task, alb_removed *self, const alb_node *list, bool done);

/* Whether a list that cannot grow is sure to have the room that the element took. */
bool alb_left_room(const alb_removed *self, const alb_node *list);

/* Points the element's pointers to where their targets are now. One whose target has ended becomes
   NULL, and if it is not writable, this fails. */
bool alb_mend_pointers(alb_task *task, alb_removed *self);
void alb_finish_return(alb_task *task, alb_removed *self, char *element);

/* Destroys the element too, if it is out of its list. It takes NULL. */
void alb_free_removed(alb_task *task, alb_removed *self);

#endif
