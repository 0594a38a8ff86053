/* Builds a container anew, through its own interface, when its elements or keys change. */
#include "reflect/object/value.h"
#include "reflect/reload/transaction.h"

static void empty(const alb_container *container, void *field, size_t size, size_t key_size) {
  if (!container->key && container->resize) container->resize(field, size, 0);
  for (size_t count = container->key && container->remove ? container->count(field, size) : 0;
       count--;) {
    alb_key key; /* the container's own copy may go while it is being removed */
    memcpy(&key, container->key(field, size, count), key_size);
    container->remove(field, size, &key);
  }
}

static void undo_build(alb_registry *registry, const alb_change *change) {
  (void)registry;
  const alb_field *field = change->field;
  empty(field->container, change->at, field->element->size, field->key ? field->key->size : 0);
  alb_invoke_hook(field->type->finalize, change->at);
}

static alb_cursor old_list(const alb_rebuild *rebuild) {
  const alb_field *old = rebuild->move->old;
  return (alb_cursor){old->type, rebuild->old_owner + old->offset, .field = old};
}

static alb_old_hook note_hook(const alb_function *hook) {
  if (!hook) return (alb_old_hook){0};
  const alb_type *signature = hook->signature;
  bool is_thunk = hook->flags & ALB_FUNCTION_THUNK;
  /* There is no room for a result that is a struct. */
  if (alb_is_record(signature->target)) return (alb_old_hook){0};
  return (alb_old_hook){hook->address, signature->guard, signature->branch, is_thunk};
}

static void finalize_old(const alb_old_hook *hook, void *field) {
  max_align_t result;
  if (hook->is_thunk)
    alb_run_guarded(hook->guard, (alb_thunk)hook->address, hook->branch, &result,
                    (void *[]){(void *)&field}, NULL);
  else
    ((void (*)(void *))hook->address)(field);
}

/* The types describe the next version by now, so this uses what each rebuild noted. It goes
   backwards, to empty inner containers before their holders. */
void alb_empty_old_containers(alb_reload *reload) {
  for (size_t i = reload->rebuilds.count; i--;) {
    const alb_rebuild *rebuild = reload->rebuilds.items[i];
    if (!rebuild->done || !rebuild->old_container) continue;
    char *field = rebuild->old_owner + rebuild->move->old->offset;
    empty(rebuild->old_container, field, rebuild->old_element_size, rebuild->old_key_size);
    if (rebuild->old_finalize.address) finalize_old(&rebuild->old_finalize, field);
  }
}

bool alb_convert_key(alb_reload *reload, const alb_rebuild *rebuild, const alb_cursor *map,
                     size_t index, alb_key *out) {
  alb_region region = {.span.address = (uintptr_t)alb_key_at(map, index),
                       .pair = rebuild->key,
                       .count = 1,
                       .to = (char *)out,
                       .via = map->field};
  if (!alb_convert_region(reload, &region)) return false;
  const alb_type *text = map->field->key->target;
  alb_slot slot = {.value = (char *)out->text, text, text, .field = map->field};
  return !text || alb_resolve_slot(reload, &slot, (char **)&out->text);
}

static bool refuse_growth(alb_reload *reload, const alb_rebuild *rebuild, const char *cause) {
  char name[ALB_SPELLING_SIZE];
  return alb_refuse(reload, "the elements of %s have changed, but %s",
                    alb_field_label(rebuild->move->old, "", name), cause);
}

static bool grow(alb_reload *reload, const alb_rebuild *rebuild, char *field, size_t count) {
  const alb_container *container = rebuild->move->next->container;
  size_t size = rebuild->element->next->size;
  alb_cursor old = old_list(rebuild);
  alb_key key;
  bool grown = rebuild->key || container->resize(field, size, count);
  for (size_t i = 0; grown && rebuild->key && i < count; i++)
    grown = alb_convert_key(reload, rebuild, &old, i, &key) &&
            !container->find(field, size, &key) && container->insert(field, size, &key);
  return grown || refuse_growth(reload, rebuild, "a new container could not take them all");
}

/* Finds which fields of its owner a container writes. `blank` is a zeroed owner that holds the
   container. `used` gets a copy of it from a moment when the container has at least one element. */
static void probe(const alb_rebuild *rebuild, char *blank, char *used, size_t count) {
  const alb_field *field = rebuild->move->next;
  const alb_container *container = field->container;
  size_t size = field->element->size;
  alb_key key = {0};
  if (field->key && field->key->kind == ALB_KIND_POINTER) key.text = "";
  if (!count && field->key && container->remove)
    container->insert(blank + field->offset, size, &key);
  if (!count && !field->key) container->resize(blank + field->offset, size, 1);
  memcpy(used, blank, rebuild->owner->next->size);
  if (!count) empty(container, blank + field->offset, size, field->key ? field->key->size : 0);
}

static void take_container(const alb_field *field, const char *blank, const char *used,
                           char *owner) {
  for (size_t i = 0; i < field->owner->count; i++) {
    const alb_field *each = &field->owner->fields[i];
    if (each == field || !alb_is_zero(used + each->offset, alb_field_extent(each)))
      memcpy(owner + each->offset, blank + each->offset, alb_field_extent(each));
  }
  alb_redirect_inner_pointers(owner + field->offset, field->type->size, blank, owner,
                              field->owner->size);
}

/* A container may keep its count or capacity in the fields beside its own. So it is built in a
   zeroed owner, and the fields that it wrote are then copied to the real one. */
static bool install(alb_reload *reload, const alb_rebuild *rebuild, char *owner, size_t count) {
  const alb_type *type = rebuild->owner->next;
  const alb_field *field = rebuild->move->next;
  static const alb_change_kind kind = {.undo = undo_build};
  char *blank = alb_edit_allocate(&reload->edit, 2 * type->size, type->align);
  if (!blank || !alb_keep_bytes(&reload->edit, owner, type->size, false) ||
      !alb_prepare(&reload->edit))
    return false;
  alb_init_values(field->type, blank + field->offset, 1, NULL);
  if (!grow(reload, rebuild, blank + field->offset, count)) {
    undo_build(reload->registry, &(alb_change){.field = field, .at = blank + field->offset});
    return false;
  }
  alb_note(&reload->edit, (alb_change){&kind, .field = field, .at = owner + field->offset});
  probe(rebuild, blank, blank + type->size, count);
  take_container(field, blank, blank + type->size, owner);
  return true;
}

static bool fill(alb_reload *reload, const alb_rebuild *rebuild, char *field, size_t index) {
  alb_cursor old = old_list(rebuild),
             next = {rebuild->move->next->type, field, .field = rebuild->move->next};
  alb_region *region = rebuild->elements[index];
  alb_key key;
  if (rebuild->key && !alb_convert_key(reload, rebuild, &old, index, &key)) return false;
  region->to = rebuild->key ? alb_find_entry(&next, &key) : alb_element_at(&next, index);
  memset(region->to, 0, rebuild->element->next->size);
  alb_region source = *region; /* which may be in the copy of its owner */
  source.span.address = (uintptr_t)alb_element_at(&old, index);
  return alb_construct_region(reload, &source) && alb_convert_region(reload, &source);
}

bool alb_find_old_elements(alb_reload *reload, alb_rebuild *rebuild, const alb_cursor *list,
                           size_t count) {
  rebuild->elements = alb_reload_allocate(reload, count, sizeof(alb_region *));
  for (size_t i = 0; rebuild->elements && i < count; i++) {
    rebuild->elements[i] = alb_region_at(reload, (uintptr_t)alb_element_at(list, i));
    if (!rebuild->elements[i] || rebuild->elements[i]->kind != REGION_ELEMENT)
      return refuse_growth(reload, rebuild, "they are parts of other objects");
  }
  return rebuild->elements;
}

/* An owner that does not move gets the next container in place, so the old container is kept in a
   copy of the owner. */
static bool set_old_aside(alb_reload *reload, alb_rebuild *rebuild, const char *owner,
                          size_t count) {
  const alb_field *old = rebuild->move->old;
  const alb_type *type = rebuild->owner->old;
  rebuild->old_container = old->container;
  rebuild->old_element_size = old->element->size;
  rebuild->old_key_size = old->key ? old->key->size : 0;
  rebuild->old_finalize = note_hook(old->type->finalize);
  alb_cursor list = old_list(rebuild);
  if (!alb_find_old_elements(reload, rebuild, &list, count)) return false;
  if (owner != rebuild->old_owner) return true;
  char *copy = alb_edit_allocate(&reload->edit, type->size, type->align);
  if (copy) rebuild->old_owner = memcpy(copy, owner, type->size);
  return !alb_failed(reload);
}

static bool rebuild_one(alb_reload *reload, alb_rebuild *rebuild, char *owner) {
  const alb_field *old = rebuild->move->old, *next = rebuild->move->next;
  if (old->owner->standard) return alb_rebuild_standard(reload, rebuild, owner);
  const alb_container *container = next->container;
  size_t count = old->container->count(rebuild->old_owner + old->offset, old->element->size);
  if (!container || !old->key != !next->key ||
      (next->key ? !container->insert : !container->resize))
    return refuse_growth(reload, rebuild,
                         "its container cannot be built anew: it needs `resize`, "
                         "or for a map `insert`");
  if (!set_old_aside(reload, rebuild, owner, count) || !install(reload, rebuild, owner, count))
    return false;
  rebuild->done = true;
  for (size_t i = 0; i < count; i++)
    if (!fill(reload, rebuild, owner + next->offset, i)) return false;
  return true;
}

/* A container in another's element waits until that element has its new address. */
bool alb_rebuild_containers(alb_reload *reload) {
  for (bool progress = true; progress;) {
    progress = false;
    for (size_t i = 0; i < reload->rebuilds.count; i++) {
      alb_rebuild *rebuild = reload->rebuilds.items[i];
      if (rebuild->done || rebuild->region->absorbed) continue;
      char *start = alb_region_target(reload, rebuild->region);
      if (start && !rebuild_one(reload, rebuild, start + rebuild->to)) return false;
      progress |= start != NULL;
    }
  }
  return true;
}
