/* The ids by which clients name objects, such as @e07.

   An id's watch has the object's address, follows it through a reload, and is unlinked when it is
   invalidated. But a program need not invalidate an object that no script has seen, so that address
   is never trusted: each use finds the object again from a root. It first tries the id's *route*,
   which is the path that last led there. If that fails, it walks the objects. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "reflect/inspect/node.h"
#include "reflect/object/watch.h"

enum { SWEEP_INTERVAL = 1 << 16 };

typedef struct alb_id {
  alb_watch watch; /* not linked once the object has ended */
  uint64_t number;
  uint64_t owner; /* the id that `route` starts from; 0 for a root */
  char *route;
  int64_t serial; /* the object's own field `id`, which tells it from a later one there */
  size_t holds;
  bool has_serial;
  bool awaits_serial; /* a client inserted it, and the program may yet set its `id` */
  bool borrowed;      /* the route passes a pointer that is not `owned` */
  bool keyed;         /* it is a map's entry, so its key is part of what it is */
  bool used;          /* since the last sweep */
} alb_id;

static const alb_watcher id_watcher = {0};

static bool may_dangle(const alb_node *object) {
  return object->kind == ALB_NODE_POINTEE && !object->outer->value.owned;
}

static bool read_serial(const alb_node *object, int64_t *serial) {
  const alb_field *field = may_dangle(object) ? NULL : alb_find_field(object->value.type, "id");
  if (!field || !alb_is_integer(field->type) || !(field->checks.readonly || field->is_const) ||
      alb_field_sight(object, field) != ALB_SIGHT_SHOWN)
    return false;
  *serial = alb_load_field(field, object->value.at + field->offset);
  return true;
}

static bool is_at(const alb_watch *watch, const alb_node *object) {
  return watch->address == (uintptr_t)object->value.at && watch->type == object->value.type;
}

static bool is_object_of(alb_id *id, const alb_node *object) {
  int64_t serial = 0;
  if (!is_at(&id->watch, object)) return false;
  if (!id->has_serial || !read_serial(object, &serial)) return true;
  if (id->awaits_serial && !id->serial) id->serial = serial;
  return serial == id->serial;
}

void alb_note_inserted(const alb_node *object) {
  if (object->id) object->id->awaits_serial = true;
}

static void end_id(alb_registry *registry, alb_id *id) {
  alb_watch_remove(&registry->watches, &id->watch);
}

static void free_id(alb_registry *registry, alb_id *id) {
  end_id(registry, id);
  alb_free_string(&registry->memory, id->route);
  alb_free(&registry->memory, id, sizeof *id);
}

void alb_sweep_ids(alb_inspector *inspector) {
  if (inspector->last_id - inspector->swept_at < SWEEP_INTERVAL) return;
  inspector->swept_at = inspector->last_id;
  size_t kept = 0;
  for (size_t i = 0; i < inspector->ids.count; i++) {
    alb_id *id = inspector->ids.items[i];
    bool stays = id->holds || (id->used && id->watch.linked);
    id->used = false;
    if (stays)
      inspector->ids.items[kept++] = id;
    else
      free_id(inspector->registry, id);
  }
  inspector->ids.count = kept;
}

void alb_forget_ids(alb_inspector *inspector) {
  for (size_t i = 0; i < inspector->ids.count; i++)
    free_id(inspector->registry, inspector->ids.items[i]);
  alb_list_free(&inspector->registry->memory, &inspector->ids);
}

/* ---- Giving ids ---- */

static alb_id *known_id(alb_task *task, const alb_node *object) {
  alb_watch *tree = task->registry->watches;
  uintptr_t address = (uintptr_t)object->value.at;
  for (alb_watch *watch = alb_watch_from(tree, address, 0); watch && watch->address == address;
       watch = alb_watch_after(tree, watch))
    if (watch->watcher == &id_watcher && watch->key == (uintptr_t)task->inspector &&
        is_at(watch, object))
      return ALB_OUTER(alb_id, watch, watch);
  return NULL;
}

static alb_id *new_id(alb_task *task, const alb_node *object) {
  const alb_memory *memory = &task->registry->memory;
  alb_list *ids = &task->inspector->ids;
  alb_id *id = alb_list_reserve(memory, ids, 1) ? alb_allocate(memory, sizeof *id) : NULL;
  if (!id) return NULL;
  *id = (alb_id){.number = ++task->inspector->last_id, .borrowed = true};
  alb_watch_object(task->registry, &id->watch, &id_watcher, task->inspector,
                   (alb_value){object->value.type, object->value.at});
  alb_list_push(memory, ids, id);
  return id;
}

static bool is_entry(const alb_node *object) {
  return object->kind == ALB_NODE_ELEMENT && alb_node_is_map(object->outer);
}

/* Not inlined: its buffer would be on the stack once for each owner. */
static ALB_NOINLINE alb_id *note_route(alb_task *task, alb_node *object, const alb_node *owner) {
  const alb_memory *memory = &task->registry->memory;
  char buffer[ALB_MAX_PATH];
  const char *route = alb_node_path(object, owner, buffer);
  uint64_t owner_number = owner ? owner->id->number : 0;
  alb_id *id = known_id(task, object);
  bool same_route = id && id->route && id->owner == owner_number && strcmp(id->route, route) == 0;
  if (id && (!is_object_of(id, object) || (id->keyed && is_entry(object) && !same_route))) {
    end_id(task->registry, id);
    id = NULL;
  }
  if (id && same_route) id->borrowed = object->borrowed;
  if (id && (same_route || (object->borrowed && !id->borrowed))) return id;
  char *copy = alb_copy_string(memory, route);
  if (copy && !id) id = new_id(task, object);
  if (!copy || !id) {
    alb_free_string(memory, copy);
    return NULL;
  }
  alb_free_string(memory, id->route);
  id->route = copy;
  id->owner = owner_number;
  id->borrowed = object->borrowed;
  id->keyed = is_entry(object);
  return id;
}

/* A path may pass the same object twice. Only the part up to the first time may be its route. */
static alb_node *first_visit(alb_node *object) {
  alb_node *first = object;
  for (alb_node *at = object->outer; at; at = at->outer)
    if (at->value.at == object->value.at && at->value.type == object->value.type &&
        alb_node_is_object(at))
      first = at;
  return first;
}

static alb_id *identify(alb_task *task, alb_node *object) {
  if (object->id) return object->id;
  alb_node *first = first_visit(object), *owner = alb_nearest_object(object->outer);
  if (first != object) return object->id = identify(task, first);
  if (owner && !identify(task, owner)) return NULL;
  alb_id *id = note_route(task, object, owner);
  if (!id) return NULL;
  id->used = true;
  if (!id->has_serial) id->has_serial = read_serial(object, &id->serial);
  return object->id = id;
}

const char *alb_node_id(alb_task *task, alb_node *object, char buffer[ALB_ID_SIZE]) {
  const alb_id *id = identify(task, object);
  if (!id) return alb_task_lacks_memory(task);
  (void)snprintf(buffer, ALB_ID_SIZE, "@%" PRIx64, id->number);
  return buffer;
}

bool alb_id_ends_with(alb_task *task, const alb_node *object, const char *digits) {
  const alb_id *id = known_id(task, object);
  if (!id) return false;
  char text[ALB_ID_SIZE];
  size_t length = (size_t)snprintf(text, sizeof text, "%" PRIx64, id->number);
  return strlen(digits) <= length && strcmp(text + length - strlen(digits), digits) == 0;
}

/* ---- Holding ids, and moving them ---- */

alb_id *alb_hold_id(alb_task *task, alb_node *object) {
  alb_id *id = identify(task, object);
  if (!id) return alb_task_lacks_memory(task);
  id->holds++;
  return id;
}

alb_node *alb_find_held(alb_task *task, const alb_id *id, bool by_owners) {
  return alb_find_id(task, id->number, by_owners);
}

void alb_release_id(alb_id *id) {
  if (id) id->holds--;
}

char *alb_id_address(const alb_id *id) {
  return id && id->watch.linked ? (char *)id->watch.address : NULL;
}

bool alb_suspend_ids(alb_task *task, alb_text *suspended, const char *start, size_t size,
                     size_t element) {
  alb_registry *registry = task->registry;
  for (alb_watch *watch = alb_watch_from(registry->watches, (uintptr_t)start, 0);
       watch && watch->address - (uintptr_t)start < size;
       watch = alb_watch_after(registry->watches, watch)) {
    if (watch->watcher != &id_watcher || watch->key != (uintptr_t)task->inspector) continue;
    alb_suspended_id *record = ALB_PUSH(alb_suspended_id, *suspended);
    if (!record) return alb_task_lacks_memory(task);
    *record = (alb_suspended_id){ALB_OUTER(alb_id, watch, watch), element,
                                 watch->address - (uintptr_t)start};
    record->id->holds++;
    end_id(registry, record->id);
  }
  return true;
}

void alb_resume_id(alb_registry *registry, const alb_suspended_id *suspended, const char *start) {
  suspended->id->holds--;
  if (!start) return;
  suspended->id->watch.address = (uintptr_t)start + suspended->offset;
  alb_watch_insert(&registry->watches, &suspended->id->watch);
}

/* ---- Finding their objects ---- */

static int compare_number(const void *number, const void *item) {
  uint64_t wanted = *(const uint64_t *)number, found = (*(alb_id *const *)item)->number;
  return (wanted > found) - (wanted < found);
}

static alb_id *living_id(const alb_inspector *inspector, uint64_t number) {
  const alb_list *ids = &inspector->ids;
  alb_id **id =
      ids->count ? bsearch(&number, ids->items, ids->count, sizeof *id, compare_number) : NULL;
  return id && (*id)->watch.linked ? *id : NULL;
}

typedef struct search {
  alb_walk walk;
  alb_id *id;
  const alb_node *start;
  alb_node *found;
} search;

static alb_node *keep_way(alb_task *task, alb_node *at, const alb_node *start) {
  if (at == start) return at;
  alb_node copy = *at;
  if (at->outer && !(copy.outer = keep_way(task, at->outer, start))) return NULL;
  return alb_node_keep(task, copy);
}

static bool try_object(alb_walk *walk, alb_node *object, unsigned level) {
  (void)level;
  search *self = ALB_OUTER(search, walk, walk);
  if (!is_at(&self->id->watch, object) || (walk->owned_only && !object->outer)) return true;
  if (is_object_of(self->id, object)) self->found = keep_way(walk->task, object, self->start);
  return false;
}

alb_node *alb_find_object(alb_task *task, const alb_node *object) {
  alb_id wanted = {.watch = {.address = (uintptr_t)object->value.at, .type = object->value.type}};
  search self = {{.task = task, .visit = try_object}, .id = &wanted};
  alb_walk_objects(&self.walk, NULL);
  return self.found;
}

/* Walks the objects for the id's. It gives NULL, and sets no fault, if that is not among them. */
static alb_node *search_for(alb_task *task, alb_id *id, alb_node *start, bool owned_only) {
  search self = {{.task = task, .visit = try_object, .owned_only = owned_only, .shallow = start},
                 .id = id,
                 .start = start};
  alb_walk_objects(&self.walk, start);
  if (!self.found) return NULL;
  id->borrowed = true; /* any route is better than the one that it has */
  alb_id *now = identify(task, self.found);
  if (!now) alb_task_lacks_memory(task);
  return now == id ? self.found : NULL;
}

static bool ran_out(const alb_task *task) {
  return task->fault == ALB_FAULT_NO_MEMORY || !task->walk_left;
}

/* Follows the id's route. If that leads elsewhere, it looks among the same owner's objects. */
static alb_node *find_by_route(alb_task *task, alb_id *id, unsigned depth) {
  if (!id || depth > ALB_MAX_STEPS / 2) return NULL;
  id->used = true;
  alb_node *owner =
      id->owner ? find_by_route(task, living_id(task->inspector, id->owner), depth + 1) : NULL;
  if (id->owner && !owner) return NULL;
  alb_node *object = alb_follow_path(task, owner, id->route);
  if (object) object = alb_dereference(task, object);
  if (object && is_object_of(id, object)) {
    object->id = id;
    return object;
  }
  if (task->fault == ALB_FAULT_NO_MEMORY) return NULL;
  task->fault = ALB_FAULT_NONE;
  return owner ? search_for(task, id, owner, false) : NULL;
}

bool alb_node_is_alive(alb_task *task, const alb_node *object) {
  if (!may_dangle(object) || alb_created_type(task->registry, object->value.at)) return true;
  if (alb_watch_containing(task->registry->blocks, (uintptr_t)object->value.at)) return true;
  alb_id *id = known_id(task, object);
  bool found = id && !id->borrowed && find_by_route(task, id, 0) && !id->borrowed;
  task->fault = ALB_FAULT_NONE;
  return found;
}

alb_node *alb_find_id(alb_task *task, uint64_t number, bool by_owners) {
  alb_id *id = living_id(task->inspector, number);
  alb_node *object = find_by_route(task, id, 0);
  if (!object && id && id->watch.linked && !ran_out(task))
    object = search_for(task, id, NULL, false);
  if (object && by_owners && (object->borrowed || !object->outer)) {
    alb_node *owned = search_for(task, id, NULL, true);
    if (owned || task->fault) return owned;
  }
  if (object || task->fault) return object;
  if (ran_out(task)) {
    alb_task_spend_walk(task);
    return NULL;
  }
  if (id) end_id(task->registry, id);
  return alb_task_fail(task, ALB_FAULT_DEAD, "the object @%" PRIx64 " has ended", number);
}
