/* The life of a link: how it is stacked on others, replaced, undone, and ended with its target. */
#include "reflect/object/links.h"

/* A holder with no more values than this is searched for C's copies whenever a link goes. */
enum { SHORT_SEARCH = 128 };

static alb_registry *registry_of(const alb_link *link) { return link->holder->author->registry; }

static void join(alb_chain **list, alb_chain *member) {
  *member = (alb_chain){*list, list};
  if (*list) (*list)->from = &member->next;
  *list = member;
}

static void leave(alb_chain *member) {
  if (!member->from) return;
  *member->from = member->next;
  if (member->next) member->next->from = member->from;
  member->from = NULL;
}

/* ---- Holders ---- */

static const alb_watcher holder_watcher = {0};

static void list_holder(alb_holder *holder) {
  join(&holder->author->holders, &holder->in_author);
  if (holder->moves) return;
  alb_values values = holder->find(holder);
  holder->place = (alb_watch){.address = (uintptr_t)values.first, .watcher = &holder_watcher};
  if (values.first) alb_watch_insert(&holder->author->registry->watches, &holder->place);
}

static void unlist_holder(alb_holder *holder) {
  leave(&holder->in_author);
  alb_watch_remove(&holder->author->registry->watches, &holder->place);
}

void alb_doubt_holders(alb_registry *registry, const void *start, size_t size) {
  for (alb_watch *watch = alb_watch_from(registry->watches, (uintptr_t)start, 0);
       watch && watch->address - (uintptr_t)start < size;
       watch = alb_watch_after(registry->watches, watch))
    if (watch->watcher == &holder_watcher) ALB_OUTER(alb_holder, place, watch)->is_doubted = true;
}

/* ---- The stack ---- */

void *alb_beneath(const alb_link *link) {
  return link->below ? link->below->value : link->earlier.linked ? link->previous : NULL;
}

/* What the slot would hold if no temporary link had been made. */
static void *original(const alb_link *link) {
  while (link->below && link->below->is_temporary) link = link->below;
  return link->is_temporary ? alb_beneath(link) : link->value;
}

void alb_set_previous(alb_link *link, void *previous) {
  static const alb_watcher watcher = {0};
  alb_watch **tree = &registry_of(link)->watches;
  alb_watch_remove(tree, &link->earlier);
  link->previous = link->below ? NULL : previous;
  if (!link->previous) return;
  link->earlier = (alb_watch){.address = (uintptr_t)previous, .watcher = &watcher};
  alb_watch_insert(tree, &link->earlier);
}

static void put_over(alb_link *link, alb_link *below, void *previous) {
  link->below = below;
  if (below) below->above = link;
  alb_set_previous(link, previous);
  if (link->on_new_beneath) link->on_new_beneath(link);
}

/* Takes the link out of its stack. If it is not temporary, the link above it takes `stays` as the
   value that it replaced. */
static void unstack(alb_link *link, void *stays) {
  alb_link *above = link->above, *below = link->below;
  void *previous = link->is_temporary ? alb_beneath(link) : stays, *first = original(link);
  link->above = link->below = NULL;
  if (below) below->above = NULL;
  if (above) put_over(above, below, previous);
  if (below) alb_set_previous(link, first);
}

void alb_forget_link(alb_link *link) {
  leave(&link->in_holder);
  if (!link->is_active) return;
  alb_registry *registry = registry_of(link);
  unstack(link, link->target.linked ? link->value : NULL);
  alb_watch_remove(&registry->links_by_slot, &link->by_slot);
  alb_watch_remove(&registry->links_by_value, &link->by_value);
  alb_watch_remove(&registry->watches, &link->target);
  alb_watch_remove(&registry->watches, &link->earlier);
  link->is_active = false;
  if (!--link->holder->count) unlist_holder(link->holder);
}

void alb_spend_link(alb_link *link) {
  alb_forget_link(link);
  join(&link->holder->spent, &link->in_holder);
}

alb_link *alb_take_spent(alb_holder *holder) {
  alb_link *link = alb_chained_link(holder->spent);
  if (link) leave(&link->in_holder);
  return link;
}

/* ---- The end of a link ---- */

static bool may_have_copies(const alb_link *link) {
  return link->is_copied || (link->route.in_array && link->holder->cost <= SHORT_SEARCH);
}

static char *last_slot_of(const alb_link *link) {
  return link->by_slot.linked && !link->above ? (char *)link->by_slot.address : NULL;
}

/* Gives the link's slot, or NULL. If `is_copied` is set afterwards, the holder has been searched.
 */
static char *find_slot(alb_link *link) {
  char *slot = link->above ? NULL : alb_check_link(link);
  if (!may_have_copies(link) && (slot || link->is_lost || link->above)) return slot;
  alb_find_links(link->holder);
  return last_slot_of(link);
}

/* A search marks only one of the links that share a value as copied. */
static bool has_copies(const alb_link *link) {
  const alb_link *first = alb_link_with_value(link->holder, link->value);
  return link->is_copied || (first && first->is_copied);
}

static void *null_if_same(const alb_link *link, void *ended) {
  return link->value == ((const alb_link *)ended)->value ? NULL : link->value;
}

static void target_ended(alb_watch *watch) {
  alb_link *link = ALB_OUTER(alb_link, target, watch);
  if (!link->is_active) return;
  char *slot = find_slot(link);
  if (link->is_copied) alb_replace_copies(link->holder, null_if_same, link);
  if (slot) alb_write_slot(slot, link->field, NULL);
  alb_link *below = link->above ? NULL : link->below;
  alb_spend_link(link);
  if (below) alb_lose_link(below);
}

static void target_moved(alb_watch *watch) {
  alb_link *link = ALB_OUTER(alb_link, target, watch);
  if (!link->follows_target) return;
  link->value = (void *)watch->address;
  alb_relist_link(link, false);
}

static const alb_watcher target_watcher = {
    .ended = target_ended, .late = true, .moved = target_moved};

static void undo_at(alb_link *link, char *slot) {
  alb_link *below = link->below;
  if (slot && link->is_temporary) alb_write_slot(slot, link->field, alb_beneath(link));
  alb_forget_link(link);
  if (below && !below->above) alb_set_link_slot(below, slot);
}

static void *original_for(const alb_link *link, void *only) {
  bool is_undone = link->is_temporary && (!only || link == only);
  return is_undone ? original(link) : link->value;
}

void alb_undo_link(alb_link *link) {
  if (!link->is_active) return;
  char *slot = find_slot(link);
  if (link->is_copied) alb_replace_copies(link->holder, original_for, link);
  undo_at(link, slot);
}

void alb_undo_holder(alb_holder *holder) {
  bool is_temporary = false, is_copied = false;
  for (const alb_chain *each = holder->links; each; each = each->next)
    is_temporary |= alb_chained_link(each)->is_temporary;
  if (is_temporary) alb_find_links(holder);
  for (const alb_chain *each = holder->links; each && is_temporary; each = each->next)
    is_copied |= alb_chained_link(each)->is_copied;
  if (is_copied) alb_replace_copies(holder, original_for, NULL);
  for (alb_link *link; (link = alb_chained_link(holder->links));) undo_at(link, last_slot_of(link));
}

void alb_undo_author(alb_author *author) {
  while (author->holders) alb_undo_holder(ALB_OUTER(alb_holder, in_author, author->holders));
}

static void sweep(alb_holder *holder) {
  holder->changes = 0;
  alb_find_links(holder);
  for (alb_link *link = alb_chained_link(holder->links), *next; link; link = next) {
    next = alb_chained_link(link->in_holder.next);
    if (link->is_lost) alb_spend_link(link);
  }
}

/* This rate keeps the lost links, and what they keep alive, to a fraction of the holder's size. */
void alb_sweep_links(alb_holder *holder) {
  enum { FEW_CHANGES = 16, PER_LINK = 4, PER_VALUE = 64 };
  if (holder->changes >= FEW_CHANGES + holder->count / PER_LINK + holder->cost / PER_VALUE)
    sweep(holder);
}

/* ---- Writing ---- */

/* Handles a link whose slot is overwritten or removed. The link lives on if C has moved or copied
   its value to another slot. A long list is not searched for that now: if the link can wait, the
   next sweep decides. */
static void leave_slot(alb_link *link, const char *slot, bool was_there) {
  const char *found = alb_check_link(link);
  bool is_short = link->holder->cost <= SHORT_SEARCH;
  bool searches = was_there ? may_have_copies(link) || has_copies(link) : is_short;
  if (was_there) unstack(link, link->value);
  if (found && found != slot) {
    alb_set_link_slot(link, found);
  } else if (!searches && link->route.in_array && (link->can_linger || !was_there)) {
    link->route.is_void = true;
    link->holder->changes++;
    alb_set_link_slot(link, NULL);
  } else if (!searches || !alb_move_link_to_copy(link, slot)) {
    alb_spend_link(link);
  }
}

/* Takes the author's links out of a slot, and gives the link that is then on top of its stack.
   `previous` is what lies under the stack, if that is now empty. */
static alb_link *clear_slot(const alb_author *author, const char *slot, alb_link *top,
                            void **previous, alb_holder **changed) {
  for (alb_link *link = top, *below; link; link = below) {
    below = link->below;
    if (link->holder->author != author) continue;
    if (link == top) *previous = link->is_temporary ? alb_beneath(link) : link->value;
    if (link == top) top = below;
    *changed = link->holder;
    leave_slot(link, slot, true);
  }
  /* C has written over these, or has moved them. */
  for (alb_link *link; (link = alb_link_seen_at(author->registry, author, slot, NULL));) {
    *changed = link->holder;
    leave_slot(link, slot, link->value == alb_load_pointer(slot));
  }
  return top;
}

alb_holder *alb_overwrite_links(const alb_author *author, const char *slot) {
  alb_holder *changed = NULL;
  if (!author->holders) return NULL;
  void *present = alb_load_pointer(slot);
  alb_link *top = present ? alb_link_seen_at(author->registry, NULL, slot, present) : NULL;
  clear_slot(author, slot, top, &present, &changed);
  return changed;
}

void alb_remove_links(alb_holder *holder, size_t count, const void *start, size_t size) {
  alb_watch **tree = &holder->author->registry->links_by_slot;
  for (alb_watch *watch = alb_watch_from(*tree, (uintptr_t)start, 0), *next;
       start && watch && watch->address - (uintptr_t)start < size; watch = next) {
    alb_link *link = ALB_OUTER(alb_link, by_slot, watch);
    next = alb_watch_after(*tree, watch);
    if (link->holder == holder && !link->above) leave_slot(link, NULL, true);
  }
  holder->changes += count;
  if (holder->cost <= SHORT_SEARCH)
    sweep(holder);
  else
    alb_sweep_links(holder);
}

/* Puts a temporary link on top of the stack in its slot. The slot may hold only a copy that C made
   of another link's value. Undoing must then restore what C would have copied without that link. */
static alb_holder *stack_link(alb_link *link, const char *slot) {
  const alb_author *author = link->holder->author;
  alb_holder *changed = NULL;
  void *previous = alb_load_pointer(slot);
  bool exact = false;
  alb_link *top = alb_link_in(author->registry, author, slot, &exact);
  if (top && !exact) {
    previous = original(top);
    top->holder->changes++;
  }
  top = clear_slot(author, slot, exact ? top : NULL, &previous, &changed);
  if (top && top->value == link->value) previous = original(top), top = NULL;
  put_over(link, top, previous);
  return changed;
}

static alb_watch watch_target(const alb_link *link, const alb_watch *target) {
  if (target) return alb_watch_like(target, &target_watcher);
  return (alb_watch){.address = (uintptr_t)link->value, .watcher = &target_watcher};
}

alb_holder *alb_add_link_at(alb_link *link, char *slot, const alb_watch *target) {
  alb_holder *holder = link->holder;
  ALB_ASSERT(!link->is_active && !link->in_holder.from && link->value);
  holder->is_doubted = false;
  alb_holder *changed =
      link->is_temporary ? stack_link(link, slot) : alb_overwrite_links(holder->author, slot);
  if (!holder->count++) list_holder(holder);
  join(&holder->links, &link->in_holder);
  holder->changes += !changed;
  link->is_active = true;
  link->is_copied = false;
  link->target = watch_target(link, target);
  alb_watch_insert(&holder->author->registry->watches, &link->target);
  alb_set_link_slot(link, slot);
  return changed;
}

void alb_relist_link(alb_link *link, bool target_is_new) {
  alb_registry *registry = registry_of(link);
  if (!link->value) {
    alb_spend_link(link);
    return;
  }
  alb_watch_remove(&registry->links_by_value, &link->by_value);
  alb_set_link_slot(link, NULL);
  if (link->earlier.linked) alb_set_previous(link, link->previous);
  if (!target_is_new) return;
  alb_watch_remove(&registry->watches, &link->target);
  link->target = watch_target(link, NULL);
  alb_watch_insert(&registry->watches, &link->target);
}

void *alb_pointer_to_save(alb_registry *registry, const char *slot) {
  void *pointer = alb_load_pointer(slot);
  bool exact = false;
  const alb_link *link =
      registry->links_by_value ? alb_link_in(registry, NULL, slot, &exact) : NULL;
  for (; link && link->is_temporary && link->holder->author->is_unsaved; link = link->below) {
    if (!exact) return original(link);
    pointer = alb_beneath(link);
  }
  return pointer;
}
