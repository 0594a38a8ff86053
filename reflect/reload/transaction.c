/* The order of a reload's steps. */
#include "reflect/reload/transaction.h"

static const alb_reload_helpers helpers = {.refuse_for_memory = alb_refuse_for_memory,
                                           .allocate = alb_reload_allocate,
                                           .next_type = alb_next_type,
                                           .lasting_type = alb_lasting_type,
                                           .next_field = alb_next_field,
                                           .keeps_layout = alb_keeps_layout,
                                           .has_member = alb_has_member,
                                           .next_offset = alb_next_offset,
                                           .next_watched = alb_next_watched,
                                           .next_size = alb_next_size,
                                           .carry_value = alb_carry_value,
                                           .carry_reference = alb_carry_reference,
                                           .carry_pointer = alb_carry_pointer,
                                           .keep_tables = alb_keep_tables};

static bool gather(alb_reload *reload, alb_listener *listeners) {
  for (alb_listener *each = listeners; each; each = each->next) {
    if (each->refusal) return alb_refuse(reload, "%s", each->refusal);
    if (each->participant && !each->participant->gather(each, reload, &helpers)) return false;
  }
  return !alb_failed(reload);
}

static bool plan(alb_reload *reload, alb_listener *listeners) {
  for (alb_listener *each = listeners; each; each = each->next)
    if (each->participant && !each->participant->plan(each, reload)) return false;
  return true;
}

/* Other watches end silently if their object is not carried over, but a lost root is an error. */
static bool check_roots(alb_reload *reload) {
  const char *name;
  alb_relocation place;
  for (size_t i = 0; (name = alb_root_at(reload->registry, i)); i++) {
    alb_value root = alb_find_root(reload->registry, name);
    alb_watch watch = {.address = (uintptr_t)root.address, .type = root.type};
    if (!alb_next_watched(reload, &watch, &place))
      return alb_refuse(reload, "root '%s' is in a field or variable that is not carried over",
                        name);
  }
  return true;
}

/* A watched object that nothing else leads to is not converted. If its type changes, it must be
   invalidated. */
static bool note_unreached(alb_reload *reload, const alb_watch *tree) {
  for (; tree; tree = tree->right) {
    const alb_type *type = tree->type;
    bool is_unreached = type && type->size && !alb_region_at(reload, tree->address) &&
                        !alb_keeps_layout(reload, type, alb_next_type(reload, type));
    if (is_unreached && !alb_reload_push(reload, &reload->unreached, (void *)tree->address))
      return false;
    if (!note_unreached(reload, tree->left)) return false;
  }
  return true;
}

static bool prepare(alb_reload *reload, const alb_module_desc *descriptor,
                    alb_listener *listeners) {
  if (!alb_stage_module(reload, descriptor) || !alb_match_modules(reload) ||
      !alb_list_retired(reload, listeners != NULL))
    return false;
  if (!alb_discover_sources(reload) || !gather(reload, listeners) || !alb_discover_rest(reload))
    return false;
  alb_list_version(reload, reload->next); /* its code may look names up */
  return alb_place_regions(reload) && alb_rebuild_containers(reload) &&
         alb_patch_pointers(reload) && check_roots(reload) && alb_run_hooks(reload) &&
         alb_check_ranges(reload) && note_unreached(reload, reload->registry->watches) &&
         plan(reload, listeners) && alb_make_new_handles(reload) && !alb_failed(reload);
}

static void roll_back(alb_reload *reload) {
  alb_release_defaults(reload);
  alb_end_edit(&reload->edit, false);
  alb_free_blocks(reload, true);
  alb_unstage_module(reload);
}

static void move_watch(alb_reload *reload, alb_watch *watch) {
  alb_watch **tree = &reload->registry->watches;
  alb_relocation place;
  if (!alb_next_watched(reload, watch, &place) || place.at == watch->address) return;
  alb_watch_remove(tree, watch);
  watch->address = place.at;
  if (watch->type && !watch->has_id)
    watch->size = (uint32_t)alb_next_type(reload, watch->type)->size;
  alb_watch_insert(tree, watch);
  if (watch->watcher->moved) watch->watcher->moved(watch);
}

/* A watch that has moved is in no old region, so meeting it again does no harm. */
static void move_watches(alb_reload *reload) {
  alb_registry *registry = reload->registry;
  for (alb_watch *watch = alb_watch_from(registry->watches, 0, 0), *after; watch; watch = after) {
    after = alb_watch_after(registry->watches, watch);
    if (alb_region_at(reload, watch->address) &&
        (!watch->type || alb_next_type(reload, watch->type)))
      move_watch(reload, watch);
  }
}

static void move_side_blocks(alb_reload *reload) {
  for (size_t i = 0; i < reload->slots.count; i++) {
    const alb_slot *slot = reload->slots.items[i];
    char *start = slot->side_block && !slot->region->absorbed
                      ? alb_region_target(reload, slot->region)
                      : NULL;
    if (!start) continue;
    alb_watch_remove(&reload->registry->side_blocks, slot->side_block);
    slot->side_block->address = (uintptr_t)start + slot->to;
    slot->side_block->key = (uintptr_t)alb_load_pointer(start + slot->to);
    alb_watch_insert(&reload->registry->side_blocks, slot->side_block);
  }
}

static void move_masters(const alb_reload *reload) {
  for (size_t i = 0; i < reload->regions.count; i++) {
    alb_region *region = reload->regions.items[i];
    if (region->block.start)
      region->block = alb_move_master(reload->registry, region->master, region->block);
  }
  alb_relist_masters(reload->registry);
}

/* Invalidates what is still watched at the old addresses, since it was not carried over. */
static void invalidate_old_addresses(const alb_reload *reload) {
  const alb_image *image = reload->old_image;
  for (size_t i = 0; i < reload->regions.count; i++) {
    const alb_region *region = reload->regions.items[i];
    if (region->to && alb_watch_containing(reload->outer, region->span.address) == &region->span)
      alb_invalidate_range(reload->registry, alb_region_start(region), region->span.size);
  }
  for (size_t i = 0; i < reload->unreached.count; i++)
    alb_invalidate(reload->registry, NULL, reload->unreached.items[i]);
  alb_invalidate_range(reload->registry, (void *)image->start, image->end - image->start);
}

static void commit(alb_reload *reload, alb_listener *listeners) {
  alb_free_dropped(reload);
  alb_end_edit(&reload->edit, true);
  move_watches(reload);
  move_side_blocks(reload);
  alb_adopt_module(reload);
  move_masters(reload);
  for (alb_listener *each = listeners; each; each = each->next)
    if (each->participant) each->participant->commit(each);
  invalidate_old_addresses(reload);
  alb_empty_old_containers(reload);
  alb_free_blocks(reload, false);
}

static void free_reload(alb_reload *reload) {
  const alb_memory *memory = &reload->registry->memory;
  alb_map *tables[] = {&reload->known, &reload->pairs, &reload->visited, &reload->resolved};
  alb_list *lists[] = {&reload->regions,     &reload->slots,    &reload->rebuilds, &reload->dropped,
                       &reload->completions, &reload->warnings, &reload->unreached};
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) alb_map_free(memory, tables[i]);
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) alb_list_free(memory, lists[i]);
  alb_arena_free(&reload->arena);
}

static void report_warnings(const alb_reload *reload) {
  const alb_reloader_options *options = &reload->reloader->options;
  for (size_t i = 0; options->on_warning && i < reload->warnings.count; i++)
    options->on_warning(options->context, reload->warnings.items[i]);
}

alb_status alb_transact(alb_reloader *reloader, const alb_image *image,
                        const alb_module_desc *descriptor, alb_error *error) {
  alb_registry *registry = reloader->registry;
  alb_reload reload = {
      reloader,         registry, reloader->module, NULL,
      &reloader->image, image,    .error = error,   .arena.memory = &registry->memory};
  reload.edit = (alb_edit){.registry = registry, .error = error, .arena = &reload.arena};
  alb_listener *listeners = registry->listeners;
  registry->listeners = NULL; /* listeners are told only of the outcome */
  registry->reloading = &reload;
  bool prepared = prepare(&reload, descriptor, listeners);
  if (prepared)
    commit(&reload, listeners);
  else
    roll_back(&reload);
  registry->listeners = listeners;
  for (alb_listener *each = listeners; each; each = each->next)
    if (each->participant) each->participant->finish(each);
  registry->reloading = NULL;
  if (prepared) {
    /* C++ keeps pointers to its code where no descriptor shows them, so that code stays loaded. */
    if (reload.old->is_cxx) reloader->image.handle = NULL;
    alb_close_image(&reloader->image);
    reloader->image = *image;
    reloader->module = reload.next;
  }
  alb_refresh(registry);
  if (prepared) alb_free_retired(&reload);
  if (prepared) report_warnings(&reload);
  free_reload(&reload);
  return prepared ? ALB_OK : error->status;
}
