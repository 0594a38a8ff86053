/* Changes the user's own containers, whose code may move any of their elements. */
#include "reflect/object/list.h"
#include "reflect/object/release.h"
#include "reflect/object/value.h"

/* Where evenly spaced elements lie. `count` is 0 for any others. */
typedef struct spacing {
  uintptr_t first, stride;
  size_t count;
} spacing;

/* A load has invalidated every element already, so it need not ask. */
static spacing spacing_of(const alb_edit *edit, const alb_cursor *list) {
  size_t count = edit->is_load ? 0 : alb_element_count(list);
  if (!count) return (spacing){0};
  uintptr_t first = (uintptr_t)alb_element_at(list, 0);
  uintptr_t stride = count > 1 ? (uintptr_t)alb_element_at(list, 1) - first : 0;
  bool is_even = (uintptr_t)alb_element_at(list, count - 1) == first + (count - 1) * stride;
  return (spacing){first, stride, is_even ? count : 0};
}

static void invalidate(const alb_edit *edit, const alb_cursor *list, uintptr_t element) {
  alb_invalidate_range(edit->registry, (void *)element, list->field->element->size);
}

static void invalidate_if_moved(const alb_edit *edit, const alb_cursor *list, spacing before) {
  if (!before.count || spacing_of(edit, list).first == before.first) return;
  for (size_t i = 0; i < before.count; i++)
    invalidate(edit, list, before.first + i * before.stride);
}

void alb_invalidate_elements(alb_registry *registry, const alb_field *field, char *at) {
  alb_cursor list = {field->type, at, field, .owned = NULL};
  for (size_t i = registry->watches ? alb_element_count(&list) : 0; i--;)
    alb_invalidate(registry, field->element, alb_element_at(&list, i));
}

bool alb_set_container_count(alb_edit *edit, const alb_cursor *list, size_t count) {
  spacing kept = spacing_of(edit, list);
  if (kept.count > count) kept.count = count;
  for (size_t i = edit->is_load ? 0 : alb_element_count(list); i-- > count;)
    invalidate(edit, list, (uintptr_t)alb_element_at(list, i));
  if (!list->field->container->resize(list->at, list->field->element->size, count))
    return !alb_fail(edit->error, ALB_ERROR_DATA, "it could not be resized to %zu", count);
  invalidate_if_moved(edit, list, kept);
  return true;
}

static alb_cursor list_of(const alb_change *change) {
  return (alb_cursor){change->field->type, change->at, change->field, .owned = NULL};
}

static void release(alb_registry *registry, const alb_field *list, char *first, size_t count) {
  alb_release_elements(registry, list->element, alb_owning(list), first, count);
}

/* `old` holds the elements that were taken out. */
static void commit_removal(alb_registry *registry, const alb_change *change) {
  if (change->old) release(registry, change->field, change->old, change->old_count - change->count);
}

static void move_back(alb_registry *registry, const alb_change *change) {
  alb_cursor list = list_of(change);
  const alb_type *type = change->field->element;
  for (size_t i = change->count; i < change->old_count; i++)
    alb_move_values(registry, type, alb_element_at(&list, i),
                    change->old + (i - change->count) * type->size, 1);
}

static void undo_resize(alb_registry *registry, const alb_change *change) {
  alb_cursor list = list_of(change);
  for (size_t i = change->count; i-- > change->old_count;)
    release(registry, list.field, alb_element_at(&list, i), 1);
  alb_invalidate_elements(registry, list.field, list.at);
  if (list.field->container->resize(list.at, list.field->element->size, change->old_count))
    move_back(registry, change);
  else
    commit_removal(registry, change);
}

bool alb_resize_container(alb_edit *edit, const alb_cursor *list, size_t count) {
  static const alb_change_kind kind = {commit_removal, undo_resize};
  const alb_type *type = list->field->element;
  size_t old = alb_element_count(list);
  char *taken =
      count < old ? alb_edit_allocate(edit, (old - count) * type->size, type->align) : NULL;
  if ((count < old && !taken) || !alb_prepare(edit)) return false;
  alb_change change = {
      &kind,           .field = list->field,      list->at, taken, .old_count = (uint32_t)old,
      (uint32_t)count, .is_fresh = list->is_fresh};
  for (size_t i = count; i < old; i++)
    alb_move_values(edit->registry, type, taken + (i - count) * type->size, alb_element_at(list, i),
                    1);
  if (!alb_set_container_count(edit, list, count)) {
    move_back(edit->registry, &change);
    return false;
  }
  for (size_t i = old; i < count; i++) alb_construct_values(type, alb_element_at(list, i), 1);
  alb_note(edit, change);
  return true;
}

/* In the changes to maps, `made` is the key. */
static void undo_addition(alb_registry *registry, const alb_change *change) {
  const alb_field *map = change->field;
  char *element = map->container->find(change->at, map->element->size, change->made);
  if (!element) return;
  release(registry, map, element, 1);
  memset(element, 0, map->element->size);
  if (map->container->remove) map->container->remove(change->at, map->element->size, change->made);
}

char *alb_add_entry(alb_edit *edit, const alb_cursor *map, const void *key) {
  static const alb_change_kind kind = {.undo = undo_addition};
  size_t size = map->field->element->size;
  if (!alb_prepare(edit)) return NULL;
  spacing before = spacing_of(edit, map);
  char *element = map->field->container->insert(map->at, size, key);
  if (!element) {
    alb_fail(edit->error, ALB_ERROR_DATA, "it could not take another entry");
    return NULL;
  }
  memset(element, 0, size);
  invalidate_if_moved(edit, map, before);
  alb_note(edit, (alb_change){&kind, .field = map->field, map->at, .made = (char *)key,
                              .is_fresh = map->is_fresh});
  return element;
}

static void undo_removal(alb_registry *registry, const alb_change *change) {
  const alb_field *map = change->field;
  char *element = map->container->insert(change->at, map->element->size, change->made);
  if (element)
    alb_move_values(registry, map->element, element, change->old, 1);
  else
    commit_removal(registry, change);
}

/* A map may fill the gap with its last element. */
static void take_out(alb_edit *edit, const alb_cursor *map, const void *key, const char *element) {
  spacing before = spacing_of(edit, map);
  invalidate(edit, map, (uintptr_t)element);
  map->field->container->remove(map->at, map->field->element->size, key);
  if (before.count) invalidate(edit, map, before.first + (before.count - 1) * before.stride);
  invalidate_if_moved(edit, map, before);
}

bool alb_remove_entry(alb_edit *edit, alb_cursor *map, const void *key) {
  static const alb_change_kind kind = {commit_removal, undo_removal};
  const alb_type *type = map->field->element;
  char *element = alb_find_entry(map, key), *taken = element;
  if (edit->arena) {
    taken = alb_edit_allocate(edit, type->size, type->align);
    if (!taken || !alb_prepare(edit)) return false;
    alb_move_values(edit->registry, type, taken, element, 1);
  }
  alb_note(edit, (alb_change){&kind, .field = map->field, map->at, taken, (char *)key, 1,
                              .is_fresh = map->is_fresh});
  if (edit->find_list)
    element = (map->at = edit->find_list(edit)) ? alb_find_entry(map, key) : NULL;
  if (element) take_out(edit, map, key, element);
  return true;
}

void alb_take_entry(alb_edit *edit, const alb_cursor *map, const void *key, void *element) {
  char *entry = alb_find_entry(map, key);
  alb_move_values(edit->registry, map->field->element, element, entry, 1);
  take_out(edit, map, key, entry);
}

bool alb_copy_key(alb_edit *edit, const alb_cursor *map, size_t index, alb_key *key) {
  const alb_type *type = map->field->key;
  memcpy(key, alb_key_at(map, index), type->size);
  if (type->kind != ALB_KIND_POINTER || !key->text) return true;
  key->text = alb_arena_text(edit->arena, key->text, strlen(key->text));
  return key->text || !alb_out_of_memory(edit->error);
}

alb_positions *alb_note_positions(alb_edit *edit, const alb_cursor *list) {
  size_t count = alb_element_count(list);
  alb_positions *made =
      alb_edit_allocate(edit, sizeof *made + count * sizeof *made->all, _Alignof(alb_positions));
  if (!made) return NULL;
  made->list = *list;
  made->count = count;
  for (size_t i = 0; i < count; i++) {
    made->all[i].was = alb_element_at(list, i);
    if (list->field->key && !alb_copy_key(edit, list, i, &made->all[i].key)) return NULL;
  }
  return made;
}

void alb_update_positions(alb_positions *positions) {
  const alb_cursor *list = &positions->list;
  size_t count = alb_element_count(list);
  for (size_t i = 0; i < positions->count; i++)
    positions->all[i].is = list->field->key ? alb_find_entry(list, &positions->all[i].key)
                           : i < count      ? alb_element_at(list, i)
                                            : NULL;
}
