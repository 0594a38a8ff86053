/* Registers the next version of a module beside the old one, and takes it away again. The
   registry's listeners are kept from hearing any of this. */
#include "reflect/reload/transaction.h"

/* What an opaque type stood for before the reload. */
typedef struct completion {
  alb_type *opaque, *defined;
} completion;

static bool note_completions(alb_reload *reload) {
  const alb_list *modules = &reload->registry->everyone;
  for (size_t m = 0; m < modules->count; m++) {
    const alb_list *declared = &((alb_module *)modules->items[m])->declared;
    for (size_t i = 0; i < declared->count; i++) {
      alb_type *type = declared->items[i];
      completion note = {type, type->completion};
      if (type->kind == ALB_KIND_OPAQUE &&
          !alb_reload_keep(reload, &reload->completions, &note, sizeof note))
        return false;
    }
  }
  return true;
}

/* Forgets the old version's definitions of opaque types, so that the next may define them
   otherwise. */
static void open_completions(const alb_reload *reload) {
  for (size_t i = 0; i < reload->completions.count; i++) {
    const completion *note = reload->completions.items[i];
    if (note->defined && note->defined->module == reload->old) note->opaque->completion = NULL;
  }
}

static void restore_completions(const alb_reload *reload) {
  for (size_t i = 0; i < reload->completions.count; i++) {
    const completion *note = reload->completions.items[i];
    note->opaque->completion = note->defined;
  }
}

/* The list has room: it has held as many before. */
static void insert_module(alb_list *modules, size_t place, alb_module *module) {
  memmove(&modules->items[place + 1], &modules->items[place],
          (modules->count++ - place) * sizeof(void *));
  modules->items[place] = module;
}

void alb_list_version(alb_reload *reload, alb_module *module) {
  alb_list *modules = &reload->registry->modules;
  alb_list_remove(modules, reload->old);
  alb_list_remove(modules, reload->next);
  insert_module(modules, reload->place, module);
}

/* The old version is taken off the list first, so that the next one shares none of its types. */
static bool register_next(alb_reload *reload, const alb_module_desc *descriptor) {
  alb_registry *registry = reload->registry;
  alb_list_remove(&registry->modules, reload->old);
  open_completions(reload);
  if (alb_register_replaceable(registry, descriptor, reload->error) == ALB_OK)
    reload->next = (alb_module *)alb_find_module(registry, descriptor->name);
  insert_module(&registry->modules, registry->modules.count, reload->old);
  /* All versions share the first one's name, which listeners keep after its tables are freed. */
  if (reload->next) reload->next->name = reload->old->name;
  return reload->next && alb_preload(reload->next, reload->error) == ALB_OK;
}

/* Afterwards both versions are listed, so that each has its hooks and containers. */
bool alb_stage_module(alb_reload *reload, const alb_module_desc *descriptor) {
  alb_registry *registry = reload->registry;
  while (registry->modules.items[reload->place] != reload->old) reload->place++;
  if (alb_preload(reload->old, reload->error) != ALB_OK) return false;
  if (!alb_list_reserve(&registry->memory, &registry->modules, 1))
    return alb_refuse_for_memory(reload);
  if (!note_completions(reload)) {
    reload->completions.count = 0;
    return false;
  }
  if (!register_next(reload, descriptor)) return false;
  alb_refresh(registry);
  restore_completions(reload);
  return true;
}

/* The next version's hooks may have made objects, and left them. */
static void free_objects_of(alb_registry *registry, const alb_module *module) {
  for (alb_watch *record = alb_created_from(registry, 0); record;) {
    uintptr_t address = record->address;
    if (record->type->module == module) {
      alb_invalidate_range(registry, (void *)address, record->size);
      alb_free_object(registry, record->type, (void *)address);
    }
    record = alb_created_from(registry, address + 1);
  }
  alb_forget_loaded(registry, module);
}

void alb_unstage_module(alb_reload *reload) {
  alb_registry *registry = reload->registry;
  alb_list_version(reload, reload->old);
  restore_completions(reload);
  if (!reload->next) return;
  free_objects_of(registry, reload->next);
  alb_forget_lent_docs(reload->next);
  alb_list_remove(&registry->everyone, reload->next);
  alb_list_remove(&registry->everyone, reload->next->handle_store);
  alb_refresh(registry);
  alb_module_free(reload->next->handle_store);
  alb_module_free(reload->next);
}
