/* Frees the tables of earlier versions. A version that a reload replaces is *retired*. It is freed
   once nothing points into it: not the other modules, the watches or the closures, and nothing
   that a participant holds. Any word that looks like such a pointer counts as one.

   Listeners read their old fields to find the new ones, so if there are any, a version waits for
   the next reload. The host may keep handles for good, so they are all in the first version's
   `handle_store`. A later version is copied into those, and its own store is retired at once. */
#include "reflect/base/chunks.h"
#include "reflect/object/ffi.h"
#include "reflect/reload/transaction.h"

typedef struct alb_old_version {
  alb_module *module;
  bool is_kept, is_scanned;
} alb_old_version;

static bool add_span(alb_reload *reload, alb_old_version *version, const void *start, size_t size) {
  alb_watch *span = alb_reload_allocate(reload, 1, sizeof *span);
  if (!span) return false;
  *span =
      (alb_watch){.address = (uintptr_t)start, .key = (uintptr_t)version, .size = (uint32_t)size};
  if (size) alb_watch_insert(&reload->retired_spans, span);
  return true;
}

static bool lies_in(const alb_module *module, const void *item) {
  for (alb_chunk_walk chunk = {.next = module->arena.chunks}; alb_next_chunk(&chunk);)
    if ((uintptr_t)item - (uintptr_t)chunk.bytes < chunk.size) return true;
  return false;
}

/* `items` may have another module's types too. */
static bool make_handles(alb_reload *reload, const alb_list *items, size_t size) {
  for (size_t i = 0; i < items->count; i++) {
    const void *next = items->items[i];
    if (alb_related(reload, next, RELATION_EARLIER) || !lies_in(reload->next->handle_store, next))
      continue;
    void *handle = alb_arena_array(&reload->reloader->handle_store->arena, 1, size);
    if (!handle) return alb_refuse_for_memory(reload);
    if (!alb_relate(reload, next, RELATION_EARLIER, memcpy(handle, next, size))) return false;
  }
  return true;
}

bool alb_make_new_handles(alb_reload *reload) {
  return make_handles(reload, &reload->next->types, sizeof(alb_type)) &&
         make_handles(reload, &reload->next->functions, sizeof(alb_function)) &&
         make_handles(reload, &reload->next->variables, sizeof(alb_variable));
}

static bool add_version(alb_reload *reload, alb_old_version *version, alb_module *module) {
  version->module = module;
  if (!add_span(reload, version, module, sizeof *module)) return false;
  for (alb_chunk_walk chunk = {.next = module->arena.chunks}; alb_next_chunk(&chunk);)
    if (!add_span(reload, version, chunk.bytes, chunk.size)) return false;
  return true;
}

bool alb_list_retired(alb_reload *reload, bool has_listeners) {
  alb_list *retired = &reload->reloader->retired;
  if (!alb_list_reserve(&reload->registry->memory, retired, 2))
    return alb_refuse_for_memory(reload);
  alb_old_version *each = alb_reload_allocate(reload, retired->count + 3, sizeof *each);
  if (!(reload->old_versions = each)) return false;
  for (size_t i = 0; i < retired->count; i++)
    if (!add_version(reload, each++, retired->items[i])) return false;
  return has_listeners || (add_version(reload, each, reload->next->handle_store) &&
                           (reload->keeps_old_types || add_version(reload, each + 1, reload->old)));
}

void alb_keep_tables(alb_reload *reload, const void *bytes, size_t size) {
  for (size_t i = 0; reload->retired_spans && i + sizeof(void *) <= size; i += sizeof(void *)) {
    uintptr_t word = (uintptr_t)alb_load_pointer((const char *)bytes + i);
    const alb_watch *span = word ? alb_watch_containing(reload->retired_spans, word) : NULL;
    if (span) ((alb_old_version *)span->key)->is_kept = true;
  }
}

static void scan_module(alb_reload *reload, const alb_module *module) {
  for (alb_chunk_walk chunk = {.next = module->arena.chunks}; alb_next_chunk(&chunk);)
    alb_keep_tables(reload, chunk.bytes, chunk.size);
  const alb_list *lists[] = {&module->declared, &module->enums};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    alb_keep_tables(reload, lists[i]->items, lists[i]->count * sizeof(void *));
}

static void scan_watches(alb_reload *reload, const alb_watch *tree) {
  for (; tree; tree = tree->right) {
    alb_keep_tables(reload, tree, sizeof *tree);
    scan_watches(reload, tree->left);
  }
}

static void scan_registry(alb_reload *reload) {
  const alb_registry *registry = reload->registry;
  for (size_t i = 0; i < registry->everyone.count; i++)
    if (!alb_watch_containing(reload->retired_spans, (uintptr_t)registry->everyone.items[i]))
      scan_module(reload, registry->everyone.items[i]);
  const alb_watch *trees[] = {registry->watches, registry->blocks, registry->created,
                              registry->loaded};
  for (size_t i = 0; i < sizeof trees / sizeof *trees; i++) scan_watches(reload, trees[i]);
  for (const alb_closure *closure = registry->closures; closure; closure = closure->next)
    alb_keep_tables(reload, closure, sizeof *closure);
}

/* A version that is kept may keep others. */
static bool scan_kept(alb_reload *reload) {
  bool found = false;
  for (alb_old_version *each = reload->old_versions; each->module; each++) {
    if (!each->is_kept || each->is_scanned) continue;
    found = each->is_scanned = true;
    scan_module(reload, each->module);
  }
  return found;
}

void alb_free_retired(alb_reload *reload) {
  alb_list *retired = &reload->reloader->retired;
  if (!reload->keeps_old_types) alb_list_push(&reload->registry->memory, retired, reload->old);
  alb_list_push(&reload->registry->memory, retired, reload->next->handle_store);
  reload->next->handle_store = NULL;
  if (reload->old_versions->module) scan_registry(reload);
  while (scan_kept(reload)) {
  }
  for (const alb_old_version *each = reload->old_versions; each->module; each++) {
    if (each->is_kept) continue;
    alb_list_remove(retired, each->module);
    alb_list_remove(&reload->registry->everyone, each->module);
    alb_module_free(each->module);
  }
}
