/* Before a list changes, finds the program's pointers to what would end or move. A plain field
   that points to what ends becomes NULL, as one that a script stored does. Any other such pointer
   makes the change unsafe. This looks at withheld fields too, and says nothing of their values. */
#include <stdlib.h>

#include "reflect/inspect/cursor.h"

enum { MAX_RECURSION = 256 };

typedef struct range {
  uintptr_t start;
  size_t size;
} range;

typedef struct slot {
  void *address, *value;
} slot;

typedef struct scan {
  alb_upheaval *upheaval;
  bool collects;    /* what is owned, rather than checking what is not */
  alb_text pending; /* spots: chains of owned objects may be longer than the stack */
} scan;

static bool add_range(alb_task *task, alb_text *ranges, const void *start, size_t size) {
  range *added = ALB_PUSH(range, *ranges);
  if (added) *added = (range){(uintptr_t)start, size ? size : 1};
  return added || alb_task_lacks_memory(task);
}

static bool collect(scan *self, const void *start, size_t size) {
  return !self->collects || add_range(self->upheaval->task, &self->upheaval->ending, start, size);
}

static int compare_ranges(const void *a, const void *b) {
  uintptr_t first = ((const range *)a)->start, second = ((const range *)b)->start;
  return (first > second) - (first < second);
}

/* Sorts them, and joins those that touch. */
static void order_ranges(alb_text *text) {
  range *ranges = ALB_ITEMS(range, *text);
  size_t count = ALB_COUNT(range, *text), last = 0;
  if (!count) return;
  qsort(ranges, count, sizeof *ranges, compare_ranges);
  for (size_t i = 1; i < count; i++) {
    size_t offset = ranges[i].start - ranges[last].start;
    if (offset > ranges[last].size)
      ranges[++last] = ranges[i];
    else if (offset + ranges[i].size > ranges[last].size)
      ranges[last].size = offset + ranges[i].size;
  }
  text->length = (last + 1) * sizeof *ranges;
}

static int compare_address(const void *address, const void *item) {
  const range *bytes = item;
  if ((uintptr_t)address < bytes->start) return -1;
  return (uintptr_t)address - bytes->start >= bytes->size;
}

static bool covers(const alb_text *ranges, const void *address) {
  return ranges->length &&
         bsearch(address, ranges->bytes, ALB_COUNT(range, *ranges), sizeof(range), compare_address);
}

static bool check_pointer(scan *self, const alb_spot *at) {
  alb_upheaval *upheaval = self->upheaval;
  void *value = alb_load_pointer(at->address);
  if (self->collects || !value) return true;
  bool ends = covers(&upheaval->ending, value);
  if (!(ends || covers(&upheaval->moving, value)) || covers(&upheaval->ending, at->address))
    return true;
  if (ends && at->field && !at->readonly && !alb_is_list(at->field)) {
    slot *found = ALB_PUSH(slot, upheaval->slots);
    if (found) *found = (slot){at->address, value};
    return found || alb_task_lacks_memory(upheaval->task);
  }
  while (!at->field) at = at->outer;
  return alb_spot_fail(upheaval->task, upheaval->list, ALB_FAULT_REFUSED,
                       "%s.%s points to an element that would %s", at->field->owner->name,
                       at->field->name, ends ? "end" : "move");
}

static bool has_pointers(const alb_type *type) {
  while (type->kind == ALB_KIND_ARRAY) type = type->target;
  return type->kind == ALB_KIND_POINTER || (type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_LENGTH));
}

/* `in_list` says here that no more unowned lists are to be followed. */
static bool put_off(scan *self, const alb_spot *record, bool in_list) {
  if (!alb_is_record(record->type) || !has_pointers(record->type)) return true;
  alb_spot *later = ALB_PUSH(alb_spot, self->pending);
  if (!later) return alb_task_lacks_memory(self->upheaval->task);
  *later = alb_root_spot("", record->type, record->address);
  later->in_list = in_list;
  return alb_task_spend_walk(self->upheaval->task);
}

static bool scan_pointer(scan *self, alb_spot *at) {
  if (!alb_load_pointer(at->address)) return true;
  if (!at->owns && !check_pointer(self, at)) return false;
  bool is_element = at->step == ALB_STEP_ELEMENT;
  if (!at->owns && (self->collects || !is_element || at->outer->in_list)) return true;
  alb_spot pointee = alb_pointee_spot(self->upheaval->task->registry, at);
  size_t size = self->collects && alb_spot_is_text(at)
                    ? alb_spot_text(self->upheaval->task->registry, at).length + 1
                    : pointee.type->size;
  return collect(self, pointee.address, size) && put_off(self, &pointee, at->in_list || is_element);
}

static bool scan_spot(scan *self, alb_spot *at);

static bool scan_elements(scan *self, alb_spot *at) {
  const alb_type *type = alb_element_spot_at(at, 0, NULL).type;
  size_t count = alb_spot_count(at);
  bool is_container = at->field && at->field->element;
  if (at->type->kind == ALB_KIND_POINTER && !is_container) {
    if (!at->owns && !check_pointer(self, at)) return false;
    if (!at->owns && (self->collects || at->in_list)) return true;
    if (count && !collect(self, alb_load_pointer(at->address), count * type->size)) return false;
  }
  for (size_t i = 0; i < count && (has_pointers(type) || (is_container && self->collects)); i++) {
    alb_spot element = alb_element_spot(at, i);
    if (!alb_task_spend_walk(self->upheaval->task)) return false;
    if (!element.address) continue;
    if (is_container && !collect(self, element.address, type->size)) return false;
    bool is_deep = element.depth > MAX_RECURSION && alb_is_record(type);
    if (!(is_deep ? put_off(self, &element, true) : scan_spot(self, &element))) return false;
  }
  return true;
}

static bool scan_spot(scan *self, alb_spot *at) {
  if (alb_spot_has_elements(at)) return scan_elements(self, at);
  if (at->type->kind == ALB_KIND_POINTER) return scan_pointer(self, at);
  const alb_field *field;
  for (size_t i = 0; alb_is_record(at->type) && (field = alb_flat_field(at->type, i)); i++) {
    if (!(field->element || has_pointers(field->type)) || !alb_field_is_usable(at, field)) continue;
    alb_spot part = alb_field_spot(at, field);
    if (!scan_spot(self, &part)) return false;
  }
  return true;
}

static bool finish(scan *self, bool going) {
  while (going && self->pending.length) {
    self->pending.length -= sizeof(alb_spot);
    alb_spot next = ALB_ITEMS(alb_spot, self->pending)[ALB_COUNT(alb_spot, self->pending)];
    going = scan_spot(self, &next);
  }
  alb_text_free(&self->pending);
  return going;
}

alb_upheaval alb_upheaval_of(alb_task *task, alb_spot *list) {
  alb_text empty = {.memory = &task->registry->memory};
  return (alb_upheaval){task, list, empty, empty, empty};
}

bool alb_upheaval_ends(alb_upheaval *self, alb_spot *element) {
  scan owned = {self, true, {.memory = self->ending.memory}};
  bool is_plain = element->type->kind == ALB_KIND_POINTER && !element->owns;
  return is_plain || finish(&owned, collect(&owned, element->address, element->type->size) &&
                                        scan_spot(&owned, element));
}

/* Nothing is expected to point to a list's pointers. */
bool alb_upheaval_moves(alb_upheaval *self, size_t first, size_t end) {
  if (alb_element_type(self->list->field)->kind == ALB_KIND_POINTER) return true;
  for (size_t i = first; i < end; i++) {
    alb_spot element = alb_element_spot(self->list, i);
    if (!alb_task_spend_walk(self->task) ||
        !add_range(self->task, &self->moving, element.address, element.type->size))
      return false;
  }
  return true;
}

bool alb_upheaval_check(alb_upheaval *self) {
  if (!self->ending.length && !self->moving.length) return true;
  order_ranges(&self->ending);
  order_ranges(&self->moving);
  scan all = {self, false, {.memory = self->ending.memory}};
  const char *name;
  bool going = true;
  for (size_t i = 0; going && (name = alb_root_at(self->task->registry, i)); i++) {
    alb_spot root = alb_named_root_spot(self->task->registry, name);
    going = put_off(&all, &root, false);
  }
  /* The list may lie behind an unowned pointer, where no root's scan goes. */
  if (going && self->list->borrowed) going = scan_spot(&all, self->list->outer);
  return finish(&all, going);
}

void alb_upheaval_clear_pointers(const alb_upheaval *self, bool clear) {
  const slot *slots = ALB_ITEMS(slot, self->slots);
  for (size_t i = 0; i < ALB_COUNT(slot, self->slots); i++)
    alb_store_pointer(slots[i].address, clear ? NULL : slots[i].value);
}

void alb_upheaval_free(alb_upheaval *self) {
  alb_text_free(&self->ending);
  alb_text_free(&self->moving);
  alb_text_free(&self->slots);
}
