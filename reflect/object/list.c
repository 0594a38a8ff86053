#include "reflect/object/container.h"
#include "reflect/object/release.h"
#include "reflect/object/value.h"

enum { FIRST_CAPACITY = 4 };

static const char *why_container_is_fixed(const alb_field *list, bool growing) {
  const alb_container *container = list->container;
  if (!container) return "its module is unloaded";
  if (alb_contents_kind(list)) return alb_why_std_list_is_fixed(list, growing);
  if (!list->key) return container->resize ? NULL : "its container has no resize";
  if (growing) return container->insert ? NULL : "its container has no insert";
  return container->remove ? NULL : "its container has no remove";
}

const char *alb_why_unresizable(const alb_field *list, bool growing) {
  const alb_field *length = list->length;
  if (list->element) return why_container_is_fixed(list, growing);
  if (!length) return "its length is fixed";
  if (length->is_const || length->checks.readonly) return "its length is read-only";
  if (length->roles & ALB_ROLE_SHARED_LENGTH) return "its length counts other fields too";
  if (list->type->kind == ALB_KIND_ARRAY) return NULL;
  if (!alb_has(list, ALB_WORD_OWNED)) return "C manages this array: it is not marked owned";
  if (!growing || list->capacity) return NULL;
  return "only C knows how much room it has: annotate it with capacity(...)";
}

static bool can_hold(const alb_field *field, size_t count) {
  alb_scalar_rules rules = alb_field_rules(field, 0);
  return alb_check_number(&rules, alb_unsigned(count), NULL) == ALB_OK;
}

bool alb_check_count(const alb_field *list, size_t count, size_t flexible_room, alb_error *error) {
  size_t size = alb_element_type(list)->size, room = ALB_MAX_SIZE / (size ? size : 1);
  if (!list->element && list->type->kind == ALB_KIND_ARRAY)
    room = list->type->count ? list->type->count : flexible_room;
  if (alb_contents_kind(list) == ALB_STD_OPTIONAL) room = 1;
  if (count > room)
    return !alb_fail(error, ALB_ERROR_DATA, "it has room for %zu elements, not %zu", room, count);
  return list->element || can_hold(list->length, count) ||
         !alb_fail(error, ALB_ERROR_DATA, "%zu elements are out of range for %s", count,
                   list->length->name);
}

/* A capacity that is the length itself says that the block has no room to spare. */
bool alb_needs_new_block(const alb_cursor *list, size_t count) {
  const alb_field *field = list->field;
  if (field->element || !field->capacity) return false;
  int64_t room = (int64_t)alb_room_of(field, list->at - field->offset);
  return field->capacity == field->length || (int64_t)count > room ||
         (count && !alb_load_pointer(list->at));
}

/* The room doubles, so that appending takes constant time on average. */
static bool move_to_new_block(alb_edit *edit, const alb_cursor *list, size_t count) {
  const alb_field *field = list->field, *capacity = field->capacity;
  size_t old = alb_element_count(list), room = old < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * old;
  if (room < count || capacity == field->length || !can_hold(capacity, room) ||
      room > ALB_MAX_SIZE / (alb_element_type(field)->size + 1))
    room = count;
  if (!can_hold(capacity, room))
    return !alb_fail(edit->error, ALB_ERROR_DATA, "%zu elements are out of range for %s", count,
                     capacity->name);
  if (!alb_replace_block(edit, list, room ? room : SIZE_MAX, 0)) return false;
  alb_store_field(capacity, list->at - field->offset + capacity->offset, (int64_t)room);
  return true;
}

/* The elements past the smaller count hold no values, before and after. */
static bool set_count(alb_edit *edit, const alb_cursor *list, size_t count) {
  const alb_field *field = list->field;
  if (field->element) return alb_set_container_count(edit, list, count);
  if (alb_needs_new_block(list, count) && !move_to_new_block(edit, list, count)) return false;
  alb_store_field(field->length, list->at - field->offset + field->length->offset, (int64_t)count);
  return true;
}

/* A hook may run a script that changes the list, so each element is found afresh. */
static char *find_element(const alb_edit *edit, alb_cursor *list, size_t index) {
  if (edit->find_list) list->at = edit->find_list(edit);
  return list->at && index < alb_element_count(list) ? alb_element_at(list, index) : NULL;
}

/* If a constructor fails, the list has its old length again. */
static bool construct_from(alb_edit *edit, alb_cursor *list, size_t old, size_t count) {
  const alb_type *type = alb_element_type(list->field);
  char *element;
  for (size_t i = old; i < count && (element = find_element(edit, list, i)); i++) {
    if (alb_construct_values(type, element, 1, edit->error)) continue;
    while (i-- > old && (element = find_element(edit, list, i)))
      alb_release_values(edit->registry, type, element, 1);
    if (list->at) set_count(&(alb_edit){edit->registry, .error = NULL}, list, old);
    return false;
  }
  return true;
}

bool alb_resize_list(alb_edit *edit, alb_cursor *list, size_t count) {
  size_t old = alb_element_count(list);
  if (alb_contents_kind(list->field))
    return count > old ? alb_std_add(edit, list, NULL, count - old)
                       : alb_std_take(edit, list, NULL, NULL, old - count);
  alb_cursor element = alb_element_cursor(list, alb_element_type(list->field), NULL);
  for (size_t i = count; i < old && (element.at = find_element(edit, list, i)); i++)
    alb_end_values(edit, &element, 1);
  if (count < old) find_element(edit, list, SIZE_MAX);
  if (!list->at) return !alb_fail(edit->error, ALB_ERROR_DATA, "it ended while it was resized");
  return set_count(edit, list, count) && construct_from(edit, list, old, count);
}

static void move_element(alb_edit *edit, const alb_cursor *list, void *to, void *from) {
  alb_force_move(edit->registry, alb_element_type(list->field), to, from, 1);
}

/* The last element holds no value before. */
static void shift_in(alb_edit *edit, const alb_cursor *list, size_t index, void *element) {
  for (size_t i = alb_element_count(list) - 1; i > index; i--)
    move_element(edit, list, alb_element_at(list, i), alb_element_at(list, i - 1));
  move_element(edit, list, alb_element_at(list, index), element);
}

static void invalidate_from(alb_registry *registry, const alb_cursor *list, size_t index) {
  for (size_t i = registry->watches ? alb_element_count(list) : 0; i-- > index;)
    alb_invalidate(registry, alb_element_type(list->field), alb_element_at(list, i));
}

/* The first element holds no value before, and the last none after. */
static void shift_out(alb_edit *edit, const alb_cursor *list, size_t index) {
  for (size_t i = index + 1, count = alb_element_count(list); i < count; i++)
    move_element(edit, list, alb_element_at(list, i - 1), alb_element_at(list, i));
}

static bool require_movable(alb_edit *edit, const alb_cursor *list) {
  const alb_type *type = alb_element_type(list->field);
  const char *reason = alb_why_immovable(type);
  return !reason ||
         !alb_fail(edit->error, ALB_ERROR_DATA, "cannot move a %s: it %s", type->name, reason);
}

/* A standard container changes only at its end, and `element` serves to pass one value round. */
static bool insert_in_std(alb_edit *edit, const alb_cursor *list, size_t index, void *element) {
  size_t last = alb_element_count(list);
  if (!alb_std_put(edit, list, NULL, element, 1)) return false;
  if (index == last) return true;
  move_element(edit, list, element, alb_element_at(list, last));
  shift_in(edit, list, index, element);
  return true;
}

static bool take_from_std(alb_edit *edit, const alb_cursor *list, size_t index, void *element) {
  size_t last = alb_element_count(list) - 1;
  if (index < last) {
    if (!alb_move_values(edit->registry, list->field->element, element, alb_element_at(list, index),
                         1, edit->error))
      return false;
    shift_out(edit, list, index);
    move_element(edit, list, alb_element_at(list, last), element);
  }
  invalidate_from(edit->registry, list, index);
  return alb_std_take(edit, list, NULL, element, 1);
}

bool alb_insert_element(alb_edit *edit, const alb_cursor *list, size_t index, void *element) {
  if (!require_movable(edit, list)) return false;
  if (alb_contents_kind(list->field)) {
    if (!insert_in_std(edit, list, index, element)) return false;
  } else {
    if (!set_count(edit, list, alb_element_count(list) + 1)) return false;
    shift_in(edit, list, index, element);
  }
  invalidate_from(edit->registry, list, index);
  return true;
}

bool alb_take_element(alb_edit *edit, const alb_cursor *list, size_t index, void *element) {
  const alb_type *type = alb_element_type(list->field);
  size_t count = alb_element_count(list);
  if (alb_contents_kind(list->field)) return take_from_std(edit, list, index, element);
  if (!alb_move_values(edit->registry, type, element, alb_element_at(list, index), 1, edit->error))
    return false;
  shift_out(edit, list, index);
  char *last = memset(alb_element_at(list, count - 1), 0, type->size);
  if (!set_count(edit, list, count - 1)) {
    shift_in(edit, list, index, element);
    return false;
  }
  alb_invalidate(edit->registry, type, last);
  invalidate_from(edit->registry, list, index);
  return true;
}
