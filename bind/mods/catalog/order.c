/* The order of mods: by name, but each after those that it depends on. */
#include <stdio.h>
#include <stdlib.h>

#include "bind/mods/api/api.h"
#include "bind/mods/catalog/catalog.h"
#include "bind/mods/sorted.h"

static bool holds_name(const mod *m) {
  return m->running && strcmp(m->running->name, m->manifest->name) == 0;
}

/* Of two mods with one name, a folder comes before a zip, then one that is running, and then the
   first by its path. */
static int by_name(const void *first, const void *second) {
  const mod *a = *(mod *const *)first, *b = *(mod *const *)second;
  int order = strcmp(a->manifest->name, b->manifest->name);
  if (!order) order = a->is_zip - b->is_zip;
  if (!order) order = holds_name(b) - holds_name(a);
  return order ? order : strcmp(a->folder, b->folder);
}

static int has_name(const void *name, const void *m) {
  return strcmp(name, ((const mod *)m)->manifest->name);
}

static mod *mod_named(const alb_mods *host, const char *name) {
  mod *best = NULL, *m;
  size_t i = alb_sorted_place(&host->by_name, name, has_name);
  for (; (m = alb_list_at(&host->by_name, i)) && has_name(name, m) == 0; i++)
    if (!best || by_name(&m, &best) < 0) best = m;
  return best;
}

const mod *alb_unzipped_twin(const mod *m) {
  const mod *first = m->is_zip ? mod_named(m->host, m->manifest->name) : NULL;
  return first && !first->is_zip ? first : NULL;
}

static const size_t unplaced = SIZE_MAX;

static void find_dependencies(mod *m) {
  for (dependency *need = m->manifest->needs; need < m->manifest->needs + m->manifest->count;
       need++) {
    if (!(need->found = mod_named(m->host, need->name))) continue;
    need->waiter = m;
    need->next_on_found = need->found->sorting.waiters;
    need->found->sorting.waiters = need;
    m->sorting.awaited++;
  }
}

/* The mod's first dependency that has not been placed. */
static mod *awaited_by(const mod *m) {
  const dependency *need = m->manifest->needs;
  while (!need->found || need->found->order != unplaced) need++;
  return need->found;
}

/* Every mod that is left waits for another, so following the waits must come to some mod twice. */
static mod *in_cycle(mod *m) {
  size_t walk = ++m->host->searches;
  for (; m->sorting.seen_by != walk; m = awaited_by(m)) m->sorting.seen_by = walk;
  return m;
}

static void place_next(alb_list *mods, mod *m, alb_watch **ready) {
  alb_watch_remove(ready, &m->sorting.by_name);
  m->order = mods->count;
  mods->items[mods->count++] = m;
  for (const dependency *need = m->sorting.waiters; need; need = need->next_on_found)
    if (!--need->waiter->sorting.awaited && need->waiter->order == unplaced)
      alb_watch_insert(ready, &need->waiter->sorting.by_name);
}

/* Each step places the first mod by name that waits for no other. */
static void place_all(alb_mods *host) {
  mod **named = (mod **)host->by_name.items;
  alb_watch *ready = NULL;
  for (size_t i = 0; i < host->by_name.count; i++)
    if (!named[i]->sorting.awaited) alb_watch_insert(&ready, &named[i]->sorting.by_name);
  host->mods.count = 0;
  for (size_t from = 0; host->mods.count < host->by_name.count;) {
    while (named[from]->order != unplaced) from++;
    const alb_watch *first = alb_watch_from(ready, 0, 0);
    place_next(&host->mods, first ? named[first->id] : in_cycle(named[from]), &ready);
  }
}

/* A cycle lies within stretches that run from a mod to a dependency that was placed after it. */
static void mark_possible_cycles(const alb_list *mods) {
  for (size_t i = 0, end = 0; i < mods->count; i++) {
    mod *m = mods->items[i];
    for (size_t j = 0; j < m->manifest->count; j++) {
      const mod *needed = m->manifest->needs[j].found;
      if (needed && needed->order >= end) end = needed->order + 1;
    }
    m->sorting.may_be_in_cycle = i < end;
  }
}

void alb_order_mods(alb_mods *host) {
  size_t count = host->by_name.count = host->mods.count;
  if (!count) return;
  mod **named = memcpy(host->by_name.items, host->by_folder.items, count * sizeof(void *));
  qsort(named, count, sizeof(void *), by_name);
  for (size_t i = 0; i < count; i++) {
    named[i]->order = unplaced;
    named[i]->sorting = (mod_sorting){.by_name.id = i};
  }
  for (size_t i = 0; i < count; i++) find_dependencies(named[i]);
  place_all(host);
  mark_possible_cycles(&host->mods);
  alb_reorder_patches(host);
  for (size_t i = 0; i < count; i++)
    if (named[i]->running) alb_reorder_handlers(named[i]->running);
}

/* A breadth-first search through the mods that wait for `start`. It leaves in `via` the next step
   from each of them back to `start`. */
static bool find_cycle(mod *start) {
  size_t search = ++start->host->searches;
  start->sorting.next_found = NULL;
  for (mod *m = start, *last = start; m; m = m->sorting.next_found)
    for (const dependency *need = m->sorting.waiters; need; need = need->next_on_found) {
      mod_sorting *waiter = &need->waiter->sorting;
      if (waiter->seen_by == search || !waiter->may_be_in_cycle) continue;
      waiter->seen_by = search;
      waiter->via = m;
      if (need->waiter == start) return true;
      waiter->next_found = NULL;
      last = last->sorting.next_found = need->waiter;
    }
  return false;
}

static bool is_in_cycle(mod *m, alb_error *why) {
  if (!m->sorting.may_be_in_cycle || !find_cycle(m)) return false;
  alb_fail(why, ALB_ERROR_DATA, "its dependencies form a cycle: %s", m->manifest->name);
  const mod *step = m;
  do {
    step = step->sorting.via;
    size_t used = strlen(why->message);
    if (used + 1 == sizeof why->message) break;
    (void)snprintf(why->message + used, sizeof why->message - used, " -> %s", step->manifest->name);
  } while (step != m);
  return true;
}

static bool is_unmet(const mod *m, const dependency *need, alb_error *why) {
  const mod *needed = mod_named(m->host, need->name);
  const char *has = needed ? needed->info.version : "";
  if (!needed)
    alb_fail(why, ALB_ERROR_NOT_FOUND, "it depends on '%s', which is missing", need->name);
  else if (!needed->running)
    alb_fail(why, ALB_ERROR_DATA, "it depends on '%s', which is disabled", need->name);
  else if (!alb_is_at_least(has, need->least))
    alb_fail(why, ALB_ERROR_VERSION, "it depends on '%s' %s or later, which has %s%s", need->name,
             need->least, *has ? "version " : "no version", has);
  else
    return false;
  return true;
}

bool alb_is_blocked(mod *m, alb_error *why) {
  const mod *first = mod_named(m->host, m->manifest->name);
  if (first != m) {
    alb_fail(why, ALB_ERROR_DUPLICATE, "its name is taken by the mod in %s", first->folder);
    return true;
  }
  bool unmet = false;
  for (size_t i = 0; !unmet && i < m->manifest->count; i++)
    unmet = is_unmet(m, &m->manifest->needs[i], why);
  bool all_run = !unmet && !m->running; /* then none of them can be waiting for this one */
  return (!all_run && is_in_cycle(m, why)) || unmet;
}
