/* Keeps a removed element for an undo. It is invalidated at once, with all that it owns, but no
   `finalize` hook runs and nothing is freed, so it comes back with every byte that it had.

   Meanwhile the program may end what the element points to. So each such pointer is noted by the id
   of the object that it points into, and so is each pointer to the element that was cleared. */
#include <stdlib.h>

#include "reflect/inspect/history/history.h"
#include "reflect/object/ffi.h"
#include "reflect/object/mapped.h"
#include "reflect/object/release.h"

typedef struct reference {
  char *address;     /* it is looked for among the objects: the target, or the holder */
  struct alb_id *id; /* of the object in which that lies, or NULL */
  size_t offset;     /* in that object */
  /* Of a pointer in the element: */
  char *slot;
  bool is_writable, was_owned;
  /* Of a pointer to the element: */
  const alb_type *holder; /* NULL for a global */
  const char *route;
  char *target;
} reference;

struct alb_removed {
  alb_arena arena;
  const alb_type *type;
  const alb_field *owned;
  char *was, *bytes;
  alb_text blocks; /* ranges: the element and all that it owns */
  alb_text links;
  alb_text ids;
  const void *list_block; /* of its list afterwards */
  size_t list_count;
  bool is_out;
  bool holds_mappings; /* it owns part of an image, which may end while it is out */
};

enum { IN_ELEMENT, IN_BLOCK }; /* where a suspended id is; one in a block keeps its address */

static reference *links_start(const alb_removed *self) {
  return self->links.length ? ALB_ITEMS(reference, self->links) : NULL;
}

static reference *links_end(const alb_removed *self) {
  return self->links.length ? ALB_ITEMS(reference, self->links) + ALB_COUNT(reference, self->links)
                            : NULL;
}

/* Where an address within the element is once the element is at `start`. */
static char *moved(const alb_removed *self, char *address, char *start) {
  size_t offset = (uintptr_t)address - (uintptr_t)self->was;
  return offset < self->type->size ? start + offset : address;
}

/* The memory that the roots own, apart from themselves. */
static alb_text survey_roots(alb_task *task) {
  alb_text ranges = {.memory = &task->registry->memory};
  const char *name;
  for (size_t i = 0; (name = alb_root_at(task->registry, i)); i++) {
    alb_node root = alb_named_root_node(task->registry, name);
    alb_survey(task->registry, &root.value, &(alb_surveyor){alb_add_range, NULL, &ranges, NULL});
  }
  alb_order_ranges(&ranges);
  return ranges;
}

static bool is_known_memory(const alb_task *task, const alb_text *owned, const char *address) {
  return alb_covers(owned, address) ||
         alb_watch_containing(task->registry->blocks, (uintptr_t)address) ||
         alb_watch_containing(task->registry->created, (uintptr_t)address);
}

/* ---- Going out ---- */

alb_removed *alb_start_removal(alb_task *task, const alb_node *element) {
  const alb_memory *memory = &task->registry->memory;
  const alb_type *type = element->declared.type;
  alb_removed *self = alb_allocate(memory, sizeof *self);
  if (!self) return alb_task_lacks_memory(task);
  alb_text empty = {.memory = memory};
  *self = (alb_removed){{.memory = memory},
                        type,
                        element->declared.owned,
                        element->declared.at,
                        .blocks = empty,
                        empty,
                        empty};
  if ((self->bytes = alb_arena_aligned(&self->arena, type->size, type->align))) return self;
  alb_free_removed(task, self);
  return alb_task_lacks_memory(task);
}

void *alb_removed_bytes(const alb_removed *self) { return self->bytes; }

bool alb_note_cleared(alb_task *task, alb_removed *self, const alb_node *pointer) {
  char buffer[ALB_MAX_PATH];
  const alb_node *holder = alb_nearest_object(pointer);
  const char *route = alb_node_path(pointer, holder, buffer);
  reference found = {holder ? holder->value.at : NULL, .holder = holder ? holder->value.type : NULL,
                     .route = alb_arena_text(&self->arena, route, strlen(route)),
                     .target = alb_load_pointer(pointer->value.at)};
  if (found.route) alb_text_add(&self->links, &found, sizeof found);
  return (found.route && !self->links.failed) || alb_task_lacks_memory(task);
}

typedef struct preparation {
  alb_walk walk;
  alb_removed *self;
} preparation;

static void note_block(void *context, char *start, size_t size) {
  const preparation *work = context;
  size_t first = ALB_COUNT(alb_suspended_id, work->self->ids);
  alb_add_range(&work->self->blocks, start, size);
  alb_suspend_ids(work->walk.task, &work->self->ids, start, size, IN_BLOCK);
  alb_suspended_id *ids = ALB_ITEMS(alb_suspended_id, work->self->ids);
  for (size_t i = first; i < ALB_COUNT(alb_suspended_id, work->self->ids); i++)
    ids[i].offset += (uintptr_t)start - (uintptr_t)work->self->was;
}

static void note_pointer(void *context, const alb_field *field, char *at) {
  const preparation *work = context;
  reference found = {alb_load_pointer(at), .slot = at,
                     .is_writable = field && !alb_why_unwritable(field) && !alb_is_list(field)};
  if (found.address) alb_text_add(&work->self->links, &found, sizeof found);
}

static int compare_links(const void *a, const void *b) {
  uintptr_t first = (uintptr_t)((const reference *)a)->address;
  uintptr_t second = (uintptr_t)((const reference *)b)->address;
  return (first > second) - (first < second);
}

static reference *first_link_from(const alb_removed *self, uintptr_t address) {
  reference *low = ALB_ITEMS(reference, self->links), *high = links_end(self);
  while (low < high) {
    reference *middle = low + (high - low) / 2;
    if ((uintptr_t)middle->address < address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Owners are visited first, so a reference ends up with the innermost object. */
static bool attach_links(alb_walk *walk, alb_node *object, unsigned level) {
  (void)level;
  const alb_removed *self = ((preparation *)walk)->self;
  uintptr_t start = (uintptr_t)object->value.at;
  if (alb_covers(&self->blocks, object->value.at)) return true;
  for (reference *each = first_link_from(self, start);
       each < links_end(self) && (uintptr_t)each->address - start < object->value.type->size;
       each++) {
    if (alb_covers(&self->blocks, each->address) ||
        (each->holder && (each->holder != object->value.type || each->address != object->value.at)))
      continue;
    alb_release_id(each->id);
    each->offset = (uintptr_t)each->address - start;
    if (!(each->id = alb_hold_id(walk->task, object))) return false;
  }
  return true;
}

static bool note_owned_targets(alb_task *task, const alb_removed *self) {
  alb_text owned = survey_roots(task);
  for (reference *each = links_start(self); each != links_end(self); each++)
    each->was_owned = each->slot && !each->id && !alb_covers(&self->blocks, each->address) &&
                      is_known_memory(task, &owned, each->address);
  bool failed = owned.failed;
  alb_text_free(&owned);
  return !failed || alb_task_lacks_memory(task);
}

bool alb_prepare_removal(alb_task *task, alb_removed *self, const alb_node *element) {
  preparation work = {{.task = task, .visit = attach_links}, self};
  alb_add_range(&self->blocks, self->was, self->type->size);
  alb_suspend_ids(task, &self->ids, self->was, self->type->size, IN_ELEMENT);
  alb_survey(task->registry, &element->declared,
             &(alb_surveyor){note_block, note_pointer, &work, NULL});
  if (self->blocks.failed || self->links.failed || self->ids.failed)
    return alb_task_lacks_memory(task);
  if (!self->links.length) return true;
  alb_order_ranges(&self->blocks);
  qsort(self->links.bytes, ALB_COUNT(reference, self->links), sizeof(reference), compare_links);
  return alb_walk_objects(&work.walk, NULL) && note_owned_targets(task, self);
}

static void resume_ids(alb_task *task, alb_removed *self, const char *element) {
  for (size_t i = 0; i < ALB_COUNT(alb_suspended_id, self->ids); i++) {
    const alb_suspended_id *suspended = &ALB_ITEMS(alb_suspended_id, self->ids)[i];
    alb_resume_id(task->registry, suspended,
                  element && suspended->element == IN_BLOCK ? self->was : element);
  }
  self->ids.length = 0;
}

static void invalidate_block(void *registry, char *start, size_t size) {
  alb_invalidate_range(registry, start, size);
}

/* A mod's override ends with the object, so the function that it stood in for takes its place. */
static void drop_override(void *registry, const alb_field *field, char *at) {
  if (!field || !alb_points_to(field->type, ALB_KIND_FUNCTION) || !alb_load_pointer(at)) return;
  alb_address origin = alb_closure_origin(registry, ALB_LOAD(alb_address, at));
  memcpy(at, (const void *)&origin, sizeof origin);
}

void alb_finish_removal(alb_task *task, alb_removed *self, const alb_node *list, bool done) {
  if (!done) {
    resume_ids(task, self, self->was);
    return;
  }
  alb_cursor element = {self->type, self->bytes, .owned = self->owned};
  alb_survey(task->registry, &element, &(alb_surveyor){NULL, drop_override, task->registry, NULL});
  alb_survey(task->registry, &element,
             &(alb_surveyor){invalidate_block, NULL, task->registry, NULL});
  self->is_out = true;
  self->holds_mappings =
      task->registry->mappings && alb_reaches_mapped(task->registry, &element, 1);
  if (self->holds_mappings) alb_hold_mappings(task->registry);
  self->list_count = alb_element_count(&list->value);
  self->list_block = list->value.field->element ? NULL : alb_element_at(&list->value, 0);
}

/* ---- Coming back ---- */

bool alb_left_room(const alb_removed *self, const alb_node *list) {
  return !list->readonly && !list->value.field->element && !list->value.field->capacity &&
         alb_element_at(&list->value, 0) == self->list_block &&
         alb_element_count(&list->value) == self->list_count;
}

/* Once the inspector is stopping, the roots may have been freed, and so are not read. */
static char *find_target(alb_task *task, const reference *pointer, const alb_text *owned) {
  bool may_look = !task->inspector->stopping;
  if (!pointer->id)
    return !may_look || is_known_memory(task, owned, pointer->address) ? pointer->address : NULL;
  const alb_node *object = may_look ? alb_find_held(task, pointer->id, false) : NULL;
  char *start = !may_look ? alb_id_address(pointer->id) : object ? object->value.at : NULL;
  if (task->fault == ALB_FAULT_DEAD) task->fault = ALB_FAULT_NONE;
  return start ? start + pointer->offset : NULL;
}

bool alb_mend_pointers(alb_task *task, alb_removed *self) {
  alb_text owned = {.memory = &task->registry->memory};
  for (reference *each = links_start(self); each != links_end(self); each++) {
    if (!each->slot || !(each->id || each->was_owned)) continue;
    if (each->was_owned && !owned.bytes && !task->inspector->stopping) owned = survey_roots(task);
    char *target = owned.failed ? alb_task_lacks_memory(task) : find_target(task, each, &owned);
    if (!target && !each->is_writable && !task->fault)
      alb_task_fail(task, ALB_FAULT_REFUSED, "the element points to something that has ended");
    if (task->fault) break;
    alb_store_pointer(moved(self, each->slot, self->bytes), target);
  }
  alb_text_free(&owned);
  return !task->fault;
}

/* Puts right the element's pointers to its own bytes. */
static void point_within(const alb_removed *self, char *element) {
  for (reference *each = links_start(self); each != links_end(self); each++)
    if (each->slot && moved(self, each->address, element) != each->address)
      alb_store_pointer(moved(self, each->slot, element), moved(self, each->address, element));
}

static void drop_hold(const alb_task *task, alb_removed *self) {
  if (self->holds_mappings) alb_drop_mapping_hold(task->registry);
  self->holds_mappings = false;
}

/* A pointer that the program has set since, or whose holder has ended, is left alone. */
void alb_finish_return(alb_task *task, alb_removed *self, char *element) {
  self->is_out = false;
  drop_hold(task, self);
  resume_ids(task, self, element);
  point_within(self, element);
  for (reference *each = links_start(self); each != links_end(self); each++) {
    if (!each->route || (each->holder && !each->id)) continue;
    const alb_node *at = alb_find_place(task, &(alb_place){each->id, (char *)each->route}, false);
    if (at && !alb_load_pointer(at->value.at))
      alb_point_back(task, at, moved(self, each->target, element));
    task->fault = ALB_FAULT_NONE;
  }
}

/* A hook might follow a pointer that cannot be put right, so such an element is left as it is. */
static void destroy_element(alb_inspector *inspector, alb_removed *self) {
  alb_task task = alb_start_task(inspector);
  point_within(self, self->bytes);
  if (alb_mend_pointers(&task, self))
    alb_release_elements(task.registry, self->type, self->owned, self->bytes, 1);
  alb_end_task(&task);
}

void alb_free_removed(alb_task *task, alb_removed *self) {
  if (!self) return;
  if (self->is_out) destroy_element(task->inspector, self);
  drop_hold(task, self);
  resume_ids(task, self, NULL);
  for (reference *each = links_start(self); each != links_end(self); each++)
    alb_release_id(each->id);
  alb_text_free(&self->blocks);
  alb_text_free(&self->links);
  alb_text_free(&self->ids);
  alb_arena_free(&self->arena);
  alb_free(&task->registry->memory, self, sizeof *self);
}
