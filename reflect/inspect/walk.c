/* Walks the objects that can be reached from the roots. Of the pointers that are not `owned`, it
   follows only those in a list that no element holds: any other may well dangle. */
#include "reflect/inspect/cursor.h"

enum { MAX_LEVEL = 64, FIRST_CAPACITY = 256 };

typedef struct alb_seen {
  const void *address;
  const alb_type *type;
} alb_seen;

/* What the way to a spot makes of the objects there. */
typedef struct way {
  unsigned level;
  bool in_element;
} way;

static alb_seen *place_in(alb_seen *table, size_t capacity, alb_seen object) {
  size_t index = (size_t)((uintptr_t)object.address * UINT64_C(0x9E3779B97F4A7C15) >> 32);
  for (;; index++) {
    alb_seen *place = &table[index & (capacity - 1)];
    if (!place->address || (place->address == object.address && place->type == object.type))
      return place;
  }
}

static bool reserve_seen(alb_walk *walk, size_t more) {
  if (more > walk->task->walk_left) more = walk->task->walk_left;
  size_t capacity = walk->seen_capacity ? walk->seen_capacity : FIRST_CAPACITY;
  while (2 * (walk->seen_count + more) >= capacity) capacity *= 2;
  if (capacity == walk->seen_capacity) return true;
  const alb_memory *memory = &walk->task->registry->memory;
  alb_seen *table = alb_allocate(memory, capacity * sizeof *table);
  if (!table) return alb_task_lacks_memory(walk->task);
  for (size_t i = 0; i < walk->seen_capacity; i++)
    if (walk->seen[i].address) *place_in(table, capacity, walk->seen[i]) = walk->seen[i];
  alb_free(memory, walk->seen, walk->seen_capacity * sizeof *table);
  walk->seen = table;
  walk->seen_capacity = capacity;
  return true;
}

/* Needs a place reserved. */
static bool is_new(alb_walk *walk, const alb_spot *object) {
  alb_seen seen = {object->address, object->type};
  alb_seen *place = place_in(walk->seen, walk->seen_capacity, seen);
  if (place->address) return false;
  *place = seen;
  walk->seen_count++;
  return true;
}

static bool is_wanted(const alb_walk *walk, const alb_type *type, way by) {
  if (!alb_is_record(type)) return false;
  return !walk->listed_only || !by.in_element || alb_find_field(type, "name");
}

static bool fields_lead_on(const alb_walk *walk, const alb_type *record, way by);

/* Whether an element of this type may be, or point to, an object that the walk wants. */
static bool elements_lead_on(const alb_walk *walk, const alb_type *type, bool owns, way by) {
  while (type->kind == ALB_KIND_ARRAY) type = type->target;
  if (type->kind != ALB_KIND_POINTER) return is_wanted(walk, type, by) && !alb_is_vector(type);
  return (owns || !(walk->owned_only || by.in_element)) &&
         is_wanted(walk, alb_completed(type->target), by);
}

static bool field_leads_on(const alb_walk *walk, const alb_field *field, way by) {
  const alb_type *type = field->type;
  bool owns = alb_has(field, ALB_WORD_OWNED);
  if (walk->listed_only && alb_has(field, ALB_WORD_HIDDEN)) return false;
  if (alb_is_list(field)) return elements_lead_on(walk, alb_element_type(field), owns, by);
  if (alb_is_record(type)) return fields_lead_on(walk, type, by);
  return (type->kind == ALB_KIND_ARRAY || owns) && elements_lead_on(walk, type, owns, by);
}

static bool fields_lead_on(const alb_walk *walk, const alb_type *record, way by) {
  for (size_t i = 0; i < record->count; i++)
    if (field_leads_on(walk, &record->fields[i], by)) return true;
  return false;
}

static bool walk_spot(alb_walk *walk, alb_spot *at, way by, const alb_type *leaf);

static bool borrows(const alb_field *field) {
  if (!alb_is_list(field) && field->type->kind != ALB_KIND_ARRAY) return false;
  return alb_element_type(field)->kind == ALB_KIND_POINTER && !alb_has(field, ALB_WORD_OWNED);
}

/* Owned objects go first, so that each is found by way of its owner. */
static bool walk_fields(alb_walk *walk, alb_spot *record, way by) {
  for (int owned = 1; owned >= 0; owned--) {
    const alb_field *field;
    for (size_t i = 0; (field = alb_flat_field(record->type, i)); i++) {
      if (borrows(field) == owned || !field_leads_on(walk, field, by)) continue;
      if (alb_field_sight(record, field) != ALB_SIGHT_SHOWN) continue;
      alb_spot part = alb_field_spot(record, field);
      if (!walk_spot(walk, &part, by, NULL)) return false;
    }
  }
  return true;
}

/* The elements' type, if no object of it can hold another: most long lists are of such. */
static const alb_type *leaf_type(const alb_walk *walk, alb_spot *elements) {
  const alb_type *type = alb_element_spot_at(elements, 0, NULL).type;
  if (type->kind == ALB_KIND_POINTER) type = alb_completed(type->target);
  return alb_is_record(type) && !fields_lead_on(walk, type, (way){.in_element = true}) ? type
                                                                                       : NULL;
}

static bool walk_elements(alb_walk *walk, alb_spot *elements, way by) {
  if (alb_points_to_withheld(walk->task->registry, elements)) return true;
  size_t count = alb_spot_count(elements);
  const alb_type *leaf = leaf_type(walk, elements);
  if (!reserve_seen(walk, count)) return false;
  by.in_element = true;
  for (size_t i = 0; i < count; i++) {
    if (!alb_task_spend_walk(walk->task)) return false;
    alb_spot element = alb_element_spot(elements, i);
    if (element.address && !walk_spot(walk, &element, by, leaf)) return false;
  }
  return true;
}

static bool walk_object(alb_walk *walk, alb_spot *object, way by, const alb_type *leaf) {
  if (!walk->visit(walk, object, by.level)) return false;
  if (walk->shallow || object->type == leaf || ++by.level > MAX_LEVEL) return true;
  return walk_fields(walk, object, by);
}

static bool walk_pointee(alb_walk *walk, alb_spot *pointer, way by, const alb_type *leaf) {
  const alb_registry *registry = walk->task->registry;
  if (!alb_load_pointer(pointer->address) || alb_points_to_withheld(registry, pointer)) return true;
  if (pointer->step == ALB_STEP_FIELD && !alb_task_spend_walk(walk->task)) return false;
  alb_spot pointee = alb_pointee_spot(registry, pointer);
  return walk_spot(walk, &pointee, by, leaf);
}

static bool walk_spot(alb_walk *walk, alb_spot *at, way by, const alb_type *leaf) {
  if (at->depth >= ALB_MAX_STEPS) return true;
  if (alb_spot_has_elements(at)) return walk_elements(walk, at, by);
  if (at->type->kind == ALB_KIND_POINTER) return walk_pointee(walk, at, by, leaf);
  if (at->step == ALB_STEP_FIELD) return walk_fields(walk, at, by);
  if (!reserve_seen(walk, 1)) return false;
  return !is_new(walk, at) || walk_object(walk, at, by, leaf);
}

/* A root that another root owns is listed under its own name. */
static bool walk_roots(alb_walk *walk) {
  const alb_registry *registry = walk->task->registry;
  const char *name;
  for (size_t i = 0; walk->listed_only && (name = alb_root_at(registry, i)); i++) {
    alb_spot root = alb_named_root_spot(registry, name);
    if (!reserve_seen(walk, 1)) return false;
    is_new(walk, &root);
  }
  for (size_t i = 0; (name = alb_root_at(registry, i)); i++) {
    alb_spot root = alb_named_root_spot(registry, name);
    if (!walk_object(walk, &root, (way){0}, NULL)) return false;
  }
  return true;
}

bool alb_walk_objects(alb_walk *walk, alb_spot *start) {
  bool finished = start ? walk_fields(walk, start, (way){0}) : walk_roots(walk);
  alb_free(&walk->task->registry->memory, walk->seen, walk->seen_capacity * sizeof *walk->seen);
  walk->seen = NULL;
  walk->seen_count = walk->seen_capacity = 0;
  return finished;
}
