#include "reflect/inspect/ops/resize.h"

#include "reflect/object/release.h"
#include "reflect/object/side_blocks.h"
#include "reflect/object/watch.h"

enum { FIRST_CAPACITY = 4 };

static size_t element_size(const alb_spot *list) { return alb_element_type(list->field)->size; }

static void move_element(alb_task *task, const alb_spot *list, void *to, const void *from) {
  memcpy(to, from, element_size(list));
  alb_move_side_blocks(task->registry, from, to, element_size(list));
}

static char *sibling(const alb_spot *list, const alb_field *field) {
  return list->outer->address + field->offset;
}

static bool can_hold(const alb_field *field, size_t count) {
  alb_scalar_rules rules = alb_field_rules(field, 0);
  return alb_check_number(&rules, alb_unsigned(count), NULL) == ALB_OK;
}

static size_t capacity_of(const alb_spot *list) {
  const alb_field *capacity = list->field->capacity;
  int64_t room = alb_load_field(capacity, sibling(list, capacity));
  return room > 0 && alb_load_pointer(list->address) ? (size_t)room : 0;
}

/* A capacity that is the length itself says that the block has no room to spare. */
static bool needs_new_block(const alb_spot *list, bool growing) {
  const alb_field *field = list->field;
  if (field->element || !field->capacity) return false;
  return field->capacity == field->length || (growing && alb_spot_count(list) >= capacity_of(list));
}

bool alb_require_resizable(alb_task *task, const alb_spot *list, bool growing) {
  const alb_field *field = list->field;
  const char *reason = !alb_is_list(field) ? "it is no list: it has no len(...) or container(...)"
                       : list->readonly    ? list->readonly
                                           : alb_why_unresizable(field, growing);
  if (reason)
    return alb_spot_fail(task, list, ALB_FAULT_REFUSED, "cannot %s: %s",
                         growing ? "insert" : "remove", reason);
  size_t count = growing ? alb_spot_count(list) + 1 : alb_spot_count(list) - 1;
  size_t room = field->element || list->type->kind != ALB_KIND_ARRAY
                    ? ALB_MAX_SIZE / (element_size(list) ? element_size(list) : 1)
                    : list->type->count;
  if (growing && count > room)
    return alb_spot_fail(task, list, ALB_FAULT_REFUSED, "it has room for %zu elements", room);
  if (field->element) return true;
  const alb_field *too_small = !can_hold(field->length, count) ? field->length : NULL;
  if (needs_new_block(list, growing) && !can_hold(field->capacity, count))
    too_small = field->capacity;
  return !too_small ||
         alb_spot_fail(task, list, ALB_FAULT_REFUSED, "%zu elements are out of range for %s", count,
                       too_small->name);
}

size_t alb_first_to_move(const alb_spot *list, size_t index, bool growing) {
  return needs_new_block(list, growing) ? 0 : index + !growing;
}

/* ---- Whoever holds an element by its address must hear when that comes to hold another ---- */

typedef struct held {
  struct held *next;
  char *address;
  size_t index;
  const void *key;
} held;

static const void *copy_key(alb_task *task, const alb_spot *entry) {
  const alb_type *type = entry->outer->field->key;
  void *key = alb_task_allocate_value(task, type);
  if (!key) return NULL;
  memcpy(key, alb_spot_key(entry), type->size);
  const char *text = type->kind == ALB_KIND_POINTER ? alb_load_pointer(key) : NULL;
  if (!text) return key;
  char *copy = alb_task_allocate(task, strlen(text) + 1, 1);
  if (copy) alb_store_pointer(key, memcpy(copy, text, strlen(text) + 1));
  return copy ? key : NULL;
}

static bool find_held(alb_task *task, alb_spot *list, held **first) {
  size_t size = element_size(list);
  for (size_t i = alb_spot_count(list); i--;) {
    if (!alb_task_spend_walk(task)) return false;
    alb_spot element = alb_element_spot(list, i);
    const alb_watch *watch = alb_watch_from(task->registry->watches, (uintptr_t)element.address, 0);
    if (!watch || watch->address - (uintptr_t)element.address >= size) continue;
    held *found = alb_task_allocate(task, 1, sizeof *found);
    if (!found) return false;
    *found = (held){*first, element.address, i, NULL};
    if (alb_spot_is_map(list) && !(found->key = copy_key(task, &element))) return false;
    *first = found;
  }
  return true;
}

/* In a sequence, all from `shifted` on has changed its place. */
static void end_moved(alb_task *task, alb_spot *list, const held *element, size_t shifted) {
  for (; element; element = element->next) {
    const char *now = element->key               ? alb_entry_spot(list, element->key).address
                      : element->index < shifted ? alb_element_spot(list, element->index).address
                                                 : NULL;
    if (now != element->address)
      alb_invalidate_range(task->registry, element->address, element_size(list));
  }
}

/* ---- Sequences ---- */

static size_t next_capacity(const alb_spot *list, size_t count) {
  size_t generous = count < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * count;
  bool is_exact = list->field->capacity == list->field->length;
  return is_exact || !can_hold(list->field->capacity, generous) ? count : generous;
}

static bool replace_block(alb_task *task, const alb_spot *list, size_t count) {
  const alb_memory *memory = &task->registry->memory;
  size_t size = element_size(list), capacity = next_capacity(list, count);
  size_t old_size = capacity_of(list) * size;
  void *old = alb_load_pointer(list->address);
  void *block = memory->allocator(memory->context, old, old_size, capacity * size);
  if (!block && capacity) return alb_task_lacks_memory(task);
  if (block) alb_move_side_blocks(task->registry, old, block, old_size);
  alb_store_pointer(list->address, capacity ? block : NULL);
  alb_store_field(list->field->capacity, sibling(list, list->field->capacity), (int64_t)capacity);
  return true;
}

static bool set_count(alb_task *task, const alb_spot *list, size_t count, bool growing) {
  const alb_field *field = list->field;
  if (field->element)
    return field->container->resize(list->address, element_size(list), count) ||
           alb_spot_fail(task, list, ALB_FAULT_REFUSED, "it could not be resized to %zu", count);
  if (needs_new_block(list, growing) && !replace_block(task, list, count)) return false;
  alb_store_field(field->length, sibling(list, field->length), (int64_t)count);
  return true;
}

static char *address_of(alb_spot *list, size_t index) {
  return alb_element_spot(list, index).address;
}

static void shift_in(alb_task *task, alb_spot *list, size_t index, const void *element) {
  for (size_t i = alb_spot_count(list) - 1; i > index; i--)
    move_element(task, list, address_of(list, i), address_of(list, i - 1));
  move_element(task, list, address_of(list, index), element);
}

bool alb_put_in(alb_task *task, alb_spot *list, size_t index, const void *element) {
  size_t count = alb_spot_count(list) + 1;
  held *elements = NULL;
  if (!find_held(task, list, &elements) || !set_count(task, list, count, true)) return false;
  shift_in(task, list, index, element);
  end_moved(task, list, elements, index);
  return true;
}

bool alb_take_out(alb_task *task, alb_spot *list, size_t index, void *element) {
  size_t count = alb_spot_count(list), size = element_size(list);
  held *elements = NULL;
  if (!find_held(task, list, &elements)) return false;
  move_element(task, list, element, address_of(list, index));
  for (size_t i = index + 1; i < count; i++)
    move_element(task, list, address_of(list, i - 1), address_of(list, i));
  memset(address_of(list, count - 1), 0, size);
  if (!set_count(task, list, count - 1, false)) {
    shift_in(task, list, index, element);
    return false;
  }
  end_moved(task, list, elements, index);
  return true;
}

/* ---- Maps ---- */

bool alb_put_in_map(alb_task *task, alb_spot *map, const void *key, const void *element) {
  held *entries = NULL;
  if (!find_held(task, map, &entries)) return false;
  void *entry = map->field->container->insert(map->address, element_size(map), key);
  if (!entry) return alb_spot_fail(task, map, ALB_FAULT_REFUSED, "it could not take another entry");
  memcpy(entry, element, element_size(map));
  end_moved(task, map, entries, 0);
  return true;
}

bool alb_take_out_of_map(alb_task *task, alb_spot *entry, void *element) {
  alb_spot *map = entry->outer;
  held *entries = NULL;
  const void *key = copy_key(task, entry);
  if (!key || !find_held(task, map, &entries)) return false;
  move_element(task, map, element, entry->address);
  map->field->container->remove(map->address, element_size(map), key);
  end_moved(task, map, entries, 0);
  return true;
}

void alb_end_element(alb_registry *registry, const alb_spot *list, void *element) {
  const alb_type *type = alb_element_type(list->field);
  alb_release_elements(registry, type, list->owns ? list->field : NULL, element, 1);
  alb_invalidate_range(registry, element, type->size);
}
