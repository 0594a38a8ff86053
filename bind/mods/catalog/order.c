/* The order of mods: by name, but each after those that it depends on. */
#include <stdio.h>
#include <stdlib.h>

#include "bind/mods/api/api.h"
#include "bind/mods/catalog/catalog.h"

static bool holds_name(const mod *m) {
  return m->running && strcmp(m->running->name, m->manifest->name) == 0;
}

/* Of two mods with one name, one that is running keeps it, and else the first by folder. */
static int by_name(const void *first, const void *second) {
  const mod *a = *(mod *const *)first, *b = *(mod *const *)second;
  int order = strcmp(a->manifest->name, b->manifest->name);
  if (!order) order = holds_name(b) - holds_name(a);
  return order ? order : strcmp(a->folder, b->folder);
}

static mod *mod_named(const alb_mods *host, const char *name) {
  mod *best = NULL;
  for (size_t i = 0; i < host->mods.count; i++) {
    mod *m = host->mods.items[i];
    if (strcmp(m->manifest->name, name) == 0 && (!best || by_name(&m, &best) < 0)) best = m;
  }
  return best;
}

static const size_t unplaced = SIZE_MAX;

/* The mod's first dependency that has not been placed before it. */
static mod *awaited_by(const mod *m) {
  for (size_t i = 0; i < m->manifest->count; i++) {
    mod *needed = mod_named(m->host, m->manifest->needs[i].name);
    if (needed && needed->order >= m->order) return needed;
  }
  return NULL;
}

static mod *first_unplaced(const alb_list *mods, size_t from, bool must_be_ready) {
  for (size_t i = from; i < mods->count; i++) {
    mod *m = mods->items[i];
    if (m->order == unplaced && !(must_be_ready && awaited_by(m))) return m;
  }
  return NULL;
}

/* When each waits for another, a long enough walk from any of them ends in a cycle. */
static mod *in_cycle(mod *m) {
  for (size_t i = 0; i < m->host->mods.count; i++) m = awaited_by(m);
  return m;
}

static int by_order(const void *first, const void *second) {
  const mod *a = *(mod *const *)first, *b = *(mod *const *)second;
  return (a->order > b->order) - (a->order < b->order);
}

void alb_order_mods(alb_mods *host) {
  alb_list *mods = &host->mods;
  if (!mods->count) return;
  qsort(mods->items, mods->count, sizeof *mods->items, by_name);
  for (size_t i = 0; i < mods->count; i++) ((mod *)mods->items[i])->order = unplaced;
  for (size_t place = 0, from = 0; place < mods->count; place++) {
    while (((mod *)mods->items[from])->order != unplaced) from++;
    mod *next = first_unplaced(mods, from, true);
    (next ? next : in_cycle(mods->items[from]))->order = place;
  }
  qsort(mods->items, mods->count, sizeof *mods->items, by_order);
  for (size_t i = 0; i < mods->count; i++) {
    const mod *m = mods->items[i];
    if (m->running) alb_reorder_handlers(m->running);
  }
}

/* A breadth-first search. It leaves in `via` the next step from each mod back to `start`. */
static bool find_cycle(mod *start) {
  const alb_list *mods = &start->host->mods;
  for (size_t i = 0; i < mods->count; i++) ((mod *)mods->items[i])->via = NULL;
  for (bool grew = true; grew && !start->via;) {
    grew = false;
    for (size_t i = 0; i < mods->count; i++) {
      mod *m = mods->items[i];
      for (size_t j = 0; !m->via && j < m->manifest->count; j++) {
        mod *needed = mod_named(m->host, m->manifest->needs[j].name);
        if (needed == start || (needed && needed->via)) grew = (m->via = needed);
      }
    }
  }
  return start->via;
}

static bool is_in_cycle(mod *m, alb_error *why) {
  if (!m->manifest->count || !find_cycle(m)) return false;
  alb_fail(why, ALB_ERROR_DATA, "its dependencies form a cycle: %s", m->manifest->name);
  const mod *step = m;
  do {
    step = step->via;
    size_t used = strlen(why->message);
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
