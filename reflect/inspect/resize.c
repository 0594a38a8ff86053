#include "reflect/inspect/resize.h"

#include "reflect/serial/release.h"
#include "reflect/watch.h"

enum { FIRST_CAPACITY = 4 };

static size_t element_size(const alb_spot *list) { return alb_list_element(list->field)->size; }

static char *sibling(const alb_spot *list, const alb_field *field) {
  return list->outer->address + field->offset;
}

static bool can_hold(const alb_field *field, size_t count) {
  alb_scalar_rules rules = {field->type, field, .checks = field->checks};
  return alb_check_number(&rules, (long double)count, NULL) == ALB_OK;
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

bool alb_require_resizable(alb_job *job, const alb_spot *list, bool growing) {
  const alb_field *field = list->field;
  const char *reason = !alb_is_list(field) ? "it is no list: it has no len(...) or container(...)"
                       : list->readonly    ? list->readonly
                                           : alb_why_unresizable(field, growing);
  if (reason)
    return alb_spot_fail(job, list, ALB_FAULT_REFUSED, "cannot %s: %s",
                         growing ? "insert" : "remove", reason);
  size_t count = growing ? alb_spot_count(list) + 1 : alb_spot_count(list) - 1;
  size_t room = field->element || list->type->kind != ALB_KIND_ARRAY
                    ? ALB_MAX_SIZE / (element_size(list) ? element_size(list) : 1)
                    : list->type->count;
  if (growing && count > room)
    return alb_spot_fail(job, list, ALB_FAULT_REFUSED, "it has room for %zu elements", room);
  if (field->element) return true;
  const alb_field *too_small = !can_hold(field->length, count) ? field->length : NULL;
  if (needs_new_block(list, growing) && !can_hold(field->capacity, count))
    too_small = field->capacity;
  return !too_small ||
         alb_spot_fail(job, list, ALB_FAULT_REFUSED, "%zu elements are out of range for %s", count,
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

static const void *copy_key(alb_job *job, const alb_spot *entry) {
  const alb_type *type = entry->outer->field->key;
  void *key = alb_job_allocate_value(job, type);
  if (!key) return NULL;
  memcpy(key, alb_spot_key(entry), type->size);
  const char *text = type->kind == ALB_KIND_POINTER ? alb_load_pointer(key) : NULL;
  if (!text) return key;
  char *copy = alb_job_allocate(job, strlen(text) + 1, 1);
  if (copy) alb_store_pointer(key, memcpy(copy, text, strlen(text) + 1));
  return copy ? key : NULL;
}

static bool find_held(alb_job *job, alb_spot *list, held **first) {
  size_t size = element_size(list);
  for (size_t i = alb_spot_count(list); i--;) {
    if (!alb_job_spend_walk(job)) return false;
    alb_spot element = alb_element_spot(list, i);
    const alb_watch *watch = alb_watch_from(job->registry->watches, (uintptr_t)element.address, 0);
    if (!watch || watch->address - (uintptr_t)element.address >= size) continue;
    held *found = alb_job_allocate(job, 1, sizeof *found);
    if (!found) return false;
    *found = (held){*first, element.address, i, NULL};
    if (alb_spot_is_map(list) && !(found->key = copy_key(job, &element))) return false;
    *first = found;
  }
  return true;
}

/* In a sequence, all from `shifted` on has changed its place. */
static void end_moved(alb_job *job, alb_spot *list, const held *element, size_t shifted) {
  for (; element; element = element->next) {
    const char *now = element->key               ? alb_entry_spot(list, element->key).address
                      : element->index < shifted ? alb_element_spot(list, element->index).address
                                                 : NULL;
    if (now != element->address)
      alb_invalidate_range(job->registry, element->address, element_size(list));
  }
}

/* ---- Sequences ---- */

static size_t next_capacity(const alb_spot *list, size_t count) {
  size_t generous = count < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * count;
  bool is_exact = list->field->capacity == list->field->length;
  return is_exact || !can_hold(list->field->capacity, generous) ? count : generous;
}

static bool replace_block(alb_job *job, const alb_spot *list, size_t count) {
  const alb_memory *memory = &job->registry->memory;
  size_t size = element_size(list), capacity = next_capacity(list, count);
  void *block = alb_load_pointer(list->address);
  if (block || capacity)
    block = memory->allocator(memory->context, block, capacity_of(list) * size, capacity * size);
  if (!block && capacity) return alb_job_lacks_memory(job);
  alb_store_pointer(list->address, capacity ? block : NULL);
  alb_store_field(list->field->capacity, sibling(list, list->field->capacity), (int64_t)capacity);
  return true;
}

static bool set_count(alb_job *job, const alb_spot *list, size_t count, bool growing) {
  const alb_field *field = list->field;
  if (field->element)
    return field->container->resize(list->address, element_size(list), count) ||
           alb_spot_fail(job, list, ALB_FAULT_REFUSED, "it could not be resized to %zu", count);
  if (needs_new_block(list, growing) && !replace_block(job, list, count)) return false;
  alb_store_field(field->length, sibling(list, field->length), (int64_t)count);
  return true;
}

static char *address_of(alb_spot *list, size_t index) {
  return alb_element_spot(list, index).address;
}

static void shift_in(alb_spot *list, size_t index, size_t count, const void *element) {
  for (size_t i = count - 1; i > index; i--)
    memcpy(address_of(list, i), address_of(list, i - 1), element_size(list));
  memmove(address_of(list, index), element, element_size(list));
}

bool alb_put_in(alb_job *job, alb_spot *list, size_t index, const void *element) {
  size_t count = alb_spot_count(list) + 1;
  held *elements = NULL;
  if (!find_held(job, list, &elements) || !set_count(job, list, count, true)) return false;
  shift_in(list, index, count, element);
  end_moved(job, list, elements, index);
  return true;
}

bool alb_take_out(alb_job *job, alb_spot *list, size_t index, void *element) {
  size_t count = alb_spot_count(list), size = element_size(list);
  held *elements = NULL;
  if (!find_held(job, list, &elements)) return false;
  memcpy(element, address_of(list, index), size);
  for (size_t i = index + 1; i < count; i++)
    memcpy(address_of(list, i - 1), address_of(list, i), size);
  memset(address_of(list, count - 1), 0, size);
  if (!set_count(job, list, count - 1, false)) {
    shift_in(list, index, count, element);
    return false;
  }
  end_moved(job, list, elements, index);
  /* A fixed array's spare elements are finalized with their struct, so they must be started. */
  if (!list->field->element && list->type->count)
    alb_run_init(list->type->target, address_of(list, count - 1));
  return true;
}

/* ---- Maps ---- */

void *alb_put_in_map(alb_job *job, alb_spot *map, const void *key, const void *element) {
  held *entries = NULL;
  if (!find_held(job, map, &entries)) return NULL;
  void *entry = map->field->container->insert(map->address, element_size(map), key);
  if (!entry) {
    alb_spot_fail(job, map, ALB_FAULT_REFUSED, "it could not take another entry");
    return NULL;
  }
  memcpy(entry, element, element_size(map));
  end_moved(job, map, entries, 0);
  return entry;
}

bool alb_take_out_of_map(alb_job *job, alb_spot *entry, void *element) {
  alb_spot *map = entry->outer;
  held *entries = NULL;
  const void *key = copy_key(job, entry);
  if (!key || !find_held(job, map, &entries)) return false;
  memcpy(element, entry->address, element_size(map));
  map->field->container->remove(map->address, element_size(map), key);
  end_moved(job, map, entries, 0);
  return true;
}

void alb_end_element(alb_registry *registry, const alb_spot *list, void *element) {
  const alb_type *type = alb_list_element(list->field);
  alb_release_elements(registry, type, list->owns ? list->field : NULL, element, 1);
  alb_invalidate_range(registry, element, type->size);
}
