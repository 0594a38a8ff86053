/* Changes the user's own containers, whose code may move any of their elements. */
#include "reflect/object/container.h"

#include "reflect/object/release.h"
#include "reflect/object/side_blocks.h"
#include "reflect/object/value.h"

static void invalidate(const alb_edit *edit, const alb_cursor *list, uintptr_t element) {
  alb_invalidate_range(edit->registry, (void *)element, list->field->element->size);
}

static void measure_spacing(const alb_cursor *list, size_t count, alb_layout *out) {
  out->first = (uintptr_t)alb_element_at(list, 0);
  out->stride = count > 1 ? (uintptr_t)alb_element_at(list, 1) - out->first : 0;
  bool is_even =
      (uintptr_t)alb_element_at(list, count - 1) == out->first + (count - 1) * out->stride;
  out->count = is_even ? count : 0;
}

static size_t extent_of(const alb_cursor *list, const alb_layout *layout) {
  return (layout->count - 1) * layout->stride + list->field->element->size;
}

/* Evenly spaced elements of a sequence move together. Any others are followed one by one. If there
   is no memory for that, their side blocks are only lost. */
static void park_side_blocks(const alb_edit *edit, const alb_cursor *list, alb_layout *out) {
  if (!edit->registry->side_blocks || !(list->field->element->traits & ALB_TRAIT_POINTER)) return;
  if (out->count && (!list->field->key || !alb_has_side_blocks(edit->registry, (void *)out->first,
                                                               extent_of(list, out))))
    return;
  alb_edit noting = {edit->registry, .arena = &out->arena};
  out->positions = alb_note_positions(&noting, list);
  if (out->positions) alb_park_side_blocks(&noting, out->positions);
}

/* A load follows the elements itself, and a standard map never moves any. */
void alb_note_layout(const alb_edit *edit, const alb_cursor *list, size_t kept, alb_layout *out) {
  *out = (alb_layout){.arena.memory = &edit->registry->memory};
  size_t count = alb_element_count(list);
  if (edit->is_load || !count || !kept || alb_contents_kind(list->field) == ALB_STD_MAP) return;
  measure_spacing(list, count, out);
  if (out->count > kept) out->count = kept;
  park_side_blocks(edit, list, out);
}

void alb_follow_layout(const alb_edit *edit, const alb_cursor *list, alb_layout *before) {
  if (before->positions) {
    alb_update_positions(before->positions);
    alb_shift_side_blocks(edit->registry, before->positions, false);
  }
  alb_arena_free(&before->arena);
  char *first = before->count && alb_element_count(list) ? alb_element_at(list, 0) : NULL;
  if (!before->count || (uintptr_t)first == before->first) return;
  if (first && !list->field->key)
    alb_move_side_blocks(edit->registry, (void *)before->first, first, extent_of(list, before));
  for (size_t i = 0; edit->registry->watches && i < before->count; i++)
    invalidate(edit, list, before->first + i * before->stride);
}

void alb_invalidate_elements(alb_registry *registry, const alb_field *field, char *at) {
  alb_cursor list = {field->type, at, field, .owned = NULL};
  size_t count = registry->watches ? alb_element_count(&list) : 0;
  for (size_t i = 0; i < count; i++)
    alb_invalidate(registry, field->element, alb_element_at(&list, i));
}

bool alb_set_container_count(alb_edit *edit, const alb_cursor *list, size_t count) {
  alb_layout before;
  alb_note_layout(edit, list, count, &before);
  for (size_t i = edit->is_load ? 0 : alb_element_count(list); i-- > count;)
    invalidate(edit, list, (uintptr_t)alb_element_at(list, i));
  bool is_resized = list->field->container->resize(list->at, list->field->element->size, count);
  alb_follow_layout(edit, list, &before);
  return is_resized ||
         !alb_fail(edit->error, ALB_ERROR_DATA, "it could not be resized to %zu", count);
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

static void move_back(alb_registry *registry, const alb_change *change, size_t end) {
  alb_cursor list = list_of(change);
  const alb_type *type = change->field->element;
  for (size_t i = change->count; i < end; i++)
    alb_force_move(registry, type, alb_element_at(&list, i),
                   change->old + (i - change->count) * type->size, 1);
}

static void undo_resize(alb_registry *registry, const alb_change *change) {
  alb_cursor list = list_of(change);
  for (size_t i = change->count; i-- > change->old_count;)
    release(registry, list.field, alb_element_at(&list, i), 1);
  alb_invalidate_elements(registry, list.field, list.at);
  if (list.field->container->resize(list.at, list.field->element->size, change->old_count))
    move_back(registry, change, change->old_count);
  else
    commit_removal(registry, change);
}

static bool resize_own(alb_edit *edit, const alb_cursor *list, alb_change *change) {
  const alb_type *type = list->field->element;
  size_t old = change->old_count, count = change->count, taken = count;
  while (taken < old &&
         alb_move_values(edit->registry, type, change->old + (taken - count) * type->size,
                         alb_element_at(list, taken), 1, edit->error))
    taken++;
  if (taken < old || !alb_set_container_count(edit, list, count)) {
    move_back(edit->registry, change, taken);
    return false;
  }
  for (size_t i = old; i < count; i++) {
    if (alb_construct_values(type, alb_element_at(list, i), 1, edit->error)) continue;
    change->count = (uint32_t)i;
    undo_resize(edit->registry, change);
    return false;
  }
  return true;
}

/* With a key it is for a map, and with none for a sequence. */
static void undo_std_change(alb_registry *registry, const alb_change *change) {
  alb_edit at_once = {registry, .is_load = true};
  alb_cursor list = list_of(change);
  if (!change->made) alb_invalidate_elements(registry, list.field, list.at);
  if (!change->old)
    alb_std_take(&at_once, &list, change->made, NULL, change->count - change->old_count);
  else if (!alb_std_put(&at_once, &list, change->made, change->old,
                        change->old_count - change->count))
    commit_removal(registry, change);
}

static const alb_change_kind std_change = {commit_removal, undo_std_change};

static bool resize_std(alb_edit *edit, alb_cursor list, alb_change *change) {
  change->kind = &std_change;
  return change->old
             ? alb_std_take(edit, &list, NULL, change->old, change->old_count - change->count)
             : alb_std_add(edit, &list, NULL, change->count - change->old_count);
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
  if (alb_contents_kind(list->field) ? !resize_std(edit, *list, &change)
                                     : !resize_own(edit, list, &change))
    return false;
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

/* A map may fill the gap with its last element. */
static void take_out(alb_edit *edit, const alb_cursor *map, const void *key, const char *element) {
  alb_layout before;
  alb_note_layout(edit, map, SIZE_MAX, &before);
  invalidate(edit, map, (uintptr_t)element);
  map->field->container->remove(map->at, map->field->element->size, key);
  if (before.count) invalidate(edit, map, before.first + (before.count - 1) * before.stride);
  alb_follow_layout(edit, map, &before);
}

static bool add_own_entry(alb_edit *edit, const alb_cursor *map, const void *key, void *value) {
  const alb_type *type = map->field->element;
  alb_layout before;
  alb_note_layout(edit, map, SIZE_MAX, &before);
  char *element = map->field->container->insert(map->at, type->size, key);
  alb_follow_layout(edit, map, &before);
  if (!element) return !alb_fail(edit->error, ALB_ERROR_DATA, "it could not take another entry");
  if (value ? alb_move_values(edit->registry, type, element, value, 1, edit->error)
            : alb_construct_values(type, element, 1, edit->error))
    return true;
  if (map->field->container->remove) take_out(edit, map, key, element);
  return false;
}

bool alb_add_entry(alb_edit *edit, const alb_cursor *map, const void *key, void *value) {
  static const alb_change_kind kind = {.undo = undo_addition};
  bool is_std = alb_contents_kind(map->field);
  alb_cursor found = *map;
  if (!alb_prepare(edit) || !(!is_std ? add_own_entry(edit, map, key, value)
                              : value ? alb_std_put(edit, map, key, value, 1)
                                      : alb_std_add(edit, &found, key, 1)))
    return false;
  alb_note(edit, (alb_change){is_std ? &std_change : &kind, .field = map->field, map->at,
                              .made = (char *)key, .count = 1, .is_fresh = map->is_fresh});
  return true;
}

static void undo_removal(alb_registry *registry, const alb_change *change) {
  const alb_field *map = change->field;
  char *element = map->container->insert(change->at, map->element->size, change->made);
  if (element)
    alb_force_move(registry, map->element, element, change->old, 1);
  else
    commit_removal(registry, change);
}

bool alb_take_entry(alb_edit *edit, const alb_cursor *map, const void *key, void *element) {
  if (alb_contents_kind(map->field)) return alb_std_take(edit, map, key, element, 1);
  char *entry = alb_find_entry(map, key);
  if (!alb_move_values(edit->registry, map->field->element, element, entry, 1, edit->error))
    return false;
  take_out(edit, map, key, entry);
  return true;
}

static bool remove_at_once(alb_edit *edit, alb_cursor *map, const void *key) {
  if (alb_contents_kind(map->field)) return alb_std_take(edit, map, key, NULL, 1);
  char *element = alb_find_entry(map, key);
  release(edit->registry, map->field, element, 1);
  if (edit->find_list)
    element = (map->at = edit->find_list(edit)) ? alb_find_entry(map, key) : NULL;
  if (element) take_out(edit, map, key, element);
  return true;
}

bool alb_remove_entry(alb_edit *edit, alb_cursor *map, const void *key) {
  static const alb_change_kind kind = {commit_removal, undo_removal};
  if (!edit->arena) return remove_at_once(edit, map, key);
  const alb_type *type = map->field->element;
  char *taken = alb_edit_allocate(edit, type->size, type->align);
  if (!taken || !alb_prepare(edit) || !alb_take_entry(edit, map, key, taken)) return false;
  alb_note(edit,
           (alb_change){alb_contents_kind(map->field) ? &std_change : &kind, .field = map->field,
                        map->at, taken, (char *)key, 1, .is_fresh = map->is_fresh});
  return true;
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

/* Side blocks are listed by the address of their pointer. While a container's code moves the
   elements, they are listed at stand-ins, since one element may take another's place. */
void alb_shift_side_blocks(alb_registry *registry, const alb_positions *positions, bool away) {
  size_t size = positions->list.field->element->size;
  for (size_t i = 0; positions->stand_ins && i < positions->count; i++) {
    const struct alb_position *each = &positions->all[i];
    char *element = each->is ? each->is : each->taken, *stand_in = positions->stand_ins + i * size;
    if (element)
      alb_move_side_blocks(registry, away ? element : stand_in, away ? stand_in : element, size);
  }
}

bool alb_park_side_blocks(alb_edit *edit, alb_positions *positions) {
  const alb_type *element = positions->list.field->element;
  if (!edit->registry->side_blocks || !(element->traits & ALB_TRAIT_POINTER)) return true;
  positions->stand_ins = alb_edit_allocate(edit, positions->count * element->size, 1);
  if (!positions->stand_ins) return false;
  alb_update_positions(positions);
  alb_shift_side_blocks(edit->registry, positions, true);
  return true;
}
