/* Tells which link is in which slot, after C has moved or copied pointers. */
#include "reflect/object/links.h"

static alb_registry *registry_of(const alb_link *link) { return link->holder->author->registry; }

static alb_link *next_link(const alb_link *link) { return alb_chained_link(link->in_holder.next); }

void alb_write_slot(char *slot, const alb_field *field, void *value) {
  alb_store_pointer(slot, value);
  if (!value && field) alb_zero_length(field, slot);
}

static void list_by_value(alb_link *link, bool is_lost) {
  alb_watch **tree = &registry_of(link)->links_by_value;
  if (link->by_value.linked && link->is_lost == is_lost) return;
  alb_watch_remove(tree, &link->by_value);
  link->is_lost = is_lost;
  link->by_value = (alb_watch){
      .address = (uintptr_t)link->value, .id = (uintptr_t)link->holder, .key = (uintptr_t)!is_lost};
  alb_watch_insert(tree, &link->by_value);
}

static void list_by_slot(alb_link *link, const char *slot) {
  alb_watch **tree = &registry_of(link)->links_by_slot;
  if (link->by_slot.linked && link->by_slot.address == (uintptr_t)slot) return;
  alb_watch_remove(tree, &link->by_slot);
  link->by_slot = (alb_watch){.address = (uintptr_t)slot};
  if (slot) alb_watch_insert(tree, &link->by_slot);
}

void alb_set_link_slot(alb_link *link, const char *slot) {
  list_by_value(link, false);
  list_by_slot(link, slot);
}

void alb_lose_link(alb_link *link) {
  list_by_value(link, true);
  list_by_slot(link, NULL);
}

char *alb_check_link(const alb_link *link) {
  char *slot = alb_follow_route(alb_held_values(link->holder).first, &link->route);
  return slot && alb_load_pointer(slot) == link->value ? slot : NULL;
}

static alb_link *seen_at(const alb_watch *watch, const char *slot) {
  return watch && watch->address == (uintptr_t)slot ? ALB_OUTER(alb_link, by_slot, watch) : NULL;
}

static alb_link *first_at(const alb_registry *registry, const char *slot) {
  return seen_at(alb_watch_from(registry->links_by_slot, (uintptr_t)slot, 0), slot);
}

static alb_link *next_at(const alb_link *link, const char *slot) {
  return seen_at(alb_watch_after(registry_of(link)->links_by_slot, &link->by_slot), slot);
}

alb_link *alb_link_seen_at(const alb_registry *registry, const alb_author *author, const char *slot,
                           const void *value) {
  for (alb_link *link = first_at(registry, slot); link; link = next_at(link, slot))
    if (!link->above && (!value || link->value == value) &&
        (!author || link->holder->author == author))
      return link;
  return NULL;
}

static alb_link *with_value(const alb_watch *watch, const void *value) {
  return watch && watch->address == (uintptr_t)value ? ALB_OUTER(alb_link, by_value, watch) : NULL;
}

static alb_link *first_with(const alb_registry *registry, const void *value, uintptr_t holder) {
  return with_value(alb_watch_from(registry->links_by_value, (uintptr_t)value, holder), value);
}

static alb_link *next_with(const alb_link *link) {
  return with_value(alb_watch_after(registry_of(link)->links_by_value, &link->by_value),
                    link->value);
}

alb_link *alb_link_with_value(const alb_holder *holder, const void *value) {
  alb_link *link = first_with(holder->author->registry, value, (uintptr_t)holder);
  return link && link->holder == holder ? link : NULL;
}

/* Thousands of links may point to one of the game's objects, and usually none is temporary, so only
   the first few are looked at. For a script's value, all of them are. */
alb_link *alb_temporary_link(const alb_registry *registry, const void *value) {
  enum { FEW = 16 };
  bool is_scripts = alb_watch_containing(registry->blocks, (uintptr_t)value);
  alb_link *link = first_with(registry, value, 0);
  for (size_t passed = 0; link && !link->is_temporary; link = next_with(link))
    if (!is_scripts && ++passed == FEW) return NULL;
  return link;
}

void alb_confirm_slot(const alb_holder *holder, const char *slot) {
  const void *value = holder->links ? alb_load_pointer(slot) : NULL;
  alb_link *link = value ? alb_link_with_value(holder, value) : NULL;
  if (link && !link->above && link->by_slot.address != (uintptr_t)slot &&
      alb_check_link(link) == slot)
    alb_set_link_slot(link, slot);
}

void alb_confirm_range(const alb_holder *holder, const void *start, size_t size) {
  alb_watch **tree = &holder->author->registry->links_by_slot;
  for (alb_watch *watch = alb_watch_from(*tree, (uintptr_t)start, 0), *next;
       watch && watch->address - (uintptr_t)start < size; watch = next) {
    alb_link *link = ALB_OUTER(alb_link, by_slot, watch);
    next = alb_watch_after(*tree, watch);
    if (link->holder == holder) list_by_slot(link, link->above ? NULL : alb_check_link(link));
  }
}

/* ---- Searches ---- */

typedef struct link_search {
  alb_search search;
  alb_holder *holder;
  alb_link *link;
  const char *except;
  void *(*replacement)(const alb_link *, void *);
  void *context;
} link_search;

static void seek_all(link_search *self) {
  for (alb_link *link = alb_chained_link(self->holder->links); link; link = next_link(link))
    alb_seek(&self->search, link->field, &link->route);
}

/* Another holder's link may have been seen here before its list moved, so it has to be checked. */
static bool has_link(const alb_holder *holder, const char *slot) {
  const void *value = alb_load_pointer(slot);
  for (alb_link *link = first_at(holder->author->registry, slot); link; link = next_at(link, slot))
    if (link->value == value && !link->above &&
        (link->holder == holder || alb_check_link(link) == slot))
      return true;
  return false;
}

/* One of the holder's links that has the slot's value, if the slot has no link of its own. */
static alb_link *link_for(const alb_holder *holder, const char *slot) {
  const void *value = alb_load_pointer(slot);
  alb_link *link = value ? alb_link_with_value(holder, value) : NULL;
  return link && !has_link(holder, slot) ? link : NULL;
}

/* Of the lost links with one value, prefers one whose route can lead this deep. */
static alb_link *best_lost(const alb_search *search, alb_link *first) {
  enum { MOST_TRIED = 16 };
  alb_link *link = first;
  for (int i = 0; i < MOST_TRIED && link && link->holder == first->holder && link->is_lost; i++) {
    if (alb_can_reroute(search, &link->route)) return link;
    link = next_with(link);
  }
  return first;
}

static bool match_slot(alb_search *search, char *slot, const alb_field *field) {
  alb_link *link = link_for(((link_search *)search)->holder, slot);
  if (link && !link->is_lost) link->is_copied = true;
  if (!link || !link->is_lost) return true;
  link = best_lost(search, link);
  if (link->field) link->field = field;
  alb_reroute(search, slot, &link->route);
  alb_set_link_slot(link, slot);
  return true;
}

static bool is_taken(const alb_link *link, const char *slot) {
  for (alb_link *other = first_at(registry_of(link), slot); other; other = next_at(other, slot))
    if (other->holder == link->holder && other->value == link->value) return true;
  return false;
}

/* Finds each link's slot by its route alone. If two links with one value lead to one slot, the
   newer gets it. Gives whether a search is needed: some link is lost, or C may have copied it. */
static bool follow_routes(alb_holder *holder) {
  bool must_search = false;
  for (alb_link *link = alb_chained_link(holder->links); link; link = next_link(link))
    list_by_slot(link, NULL);
  for (alb_link *link = alb_chained_link(holder->links); link; link = next_link(link)) {
    const char *slot = link->above ? NULL : alb_check_link(link);
    if (link->above || (slot && !is_taken(link, slot)))
      alb_set_link_slot(link, slot);
    else
      alb_lose_link(link);
    must_search |= link->route.in_array || link->is_lost;
  }
  return must_search;
}

void alb_find_links(alb_holder *holder) {
  if (!follow_routes(holder)) return;
  link_search self = {{.visit = match_slot}, .holder = holder};
  seek_all(&self);
  alb_run_search(&self.search, alb_held_values(holder));
  holder->cost = self.search.cost;
}

static bool replace_copy(alb_search *search, char *slot, const alb_field *field) {
  const link_search *self = (link_search *)search;
  const alb_link *link = link_for(self->holder, slot);
  void *value = link ? self->replacement(link, self->context) : NULL;
  if (link && value != link->value) alb_write_slot(slot, field, value);
  return true;
}

void alb_replace_copies(alb_holder *holder, void *(*replacement)(const alb_link *, void *),
                        void *context) {
  link_search self = {
      {.visit = replace_copy}, .holder = holder, .replacement = replacement, .context = context};
  seek_all(&self);
  alb_run_search(&self.search, alb_held_values(holder));
}

/* Whether another link of the holder is in the slot. Where a link was last seen may be out of date,
   so this follows its route. */
static bool has_checked_link(const alb_link *asker, const char *slot) {
  for (alb_link *link = first_at(registry_of(asker), slot); link; link = next_at(link, slot))
    if (link != asker && link->holder == asker->holder && !link->above &&
        link->value == asker->value && alb_check_link(link) == slot)
      return true;
  return false;
}

static bool take_copy(alb_search *search, char *slot, const alb_field *field) {
  link_search *self = (link_search *)search;
  alb_link *link = self->link;
  if (slot == self->except || alb_load_pointer(slot) != link->value || has_checked_link(link, slot))
    return true;
  if (link->field) link->field = field;
  alb_reroute(search, slot, &link->route);
  alb_set_link_slot(link, slot);
  self->link = NULL;
  return false;
}

bool alb_move_link_to_copy(alb_link *link, const char *except) {
  link_search self = {{.visit = take_copy}, .link = link, .except = except};
  alb_seek(&self.search, link->field, &link->route);
  alb_run_search(&self.search, alb_held_values(link->holder));
  if (self.link) link->holder->cost = self.search.cost;
  return !self.link;
}

/* If no other link of the holder has this value, the slot can only belong to this link, wherever it
   has moved. The link's author then needs no search, which would make a series of moves and writes
   quadratic. */
static bool needs_search(const alb_link *link, const alb_author *asker, const char *slot) {
  const alb_link *next = next_with(link);
  bool is_alone = !next || next->holder != link->holder;
  if (is_alone && link->holder->author == asker && !link->below) return false;
  const char *found = link->above ? NULL : alb_check_link(link);
  if (found == slot) return true;
  if (found) return !is_alone && !link->is_copied;
  return !is_alone || !(link->is_lost || link->above);
}

alb_link *alb_link_in(alb_registry *registry, const alb_author *asker, const char *slot,
                      bool *exact) {
  const void *value = alb_load_pointer(slot);
  alb_link *found = value ? alb_link_seen_at(registry, NULL, slot, value) : NULL;
  alb_link *any = found || !value ? NULL : alb_temporary_link(registry, value);
  for (alb_link *link = any ? first_with(registry, value, 0) : NULL; link;) {
    alb_holder *holder = link->holder;
    const char *moved_to = link->above || link->route.in_array ? NULL : alb_check_link(link);
    if (moved_to) alb_set_link_slot(link, moved_to);
    if (needs_search(link, asker, slot)) alb_find_links(holder);
    link = first_with(registry, value, (uintptr_t)holder + 1);
  }
  if (any) found = alb_link_seen_at(registry, NULL, slot, value);
  *exact = found;
  return found ? found : any;
}
