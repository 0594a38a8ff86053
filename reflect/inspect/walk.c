/* Walks the objects that can be reached from the roots. Of the pointers that are not `owned`, it
   follows only those in a list that no element holds: any other may well dangle. */
#include "reflect/inspect/node.h"

enum { MAX_LEVEL = 64 };

/* What the way to a node makes of the objects there. */
typedef struct way {
  unsigned level;
  bool in_element;
} way;

static bool mark_seen(alb_walk *walk, const alb_node *object) {
  return alb_map_put(&walk->task->registry->memory, &walk->seen, object->value.at,
                     (uintptr_t)object->value.type, walk) ||
         alb_task_lacks_memory(walk->task);
}

static bool is_wanted(const alb_walk *walk, const alb_type *type, way by) {
  if (!alb_has_fields(type)) return false;
  return !walk->listed_only || !by.in_element || alb_find_field(type, "name");
}

static bool fields_lead_on(const alb_walk *walk, const alb_type *record, way by);

/* Whether an element of this type may be, or point to, an object that the walk wants. */
static bool elements_lead_on(const alb_walk *walk, const alb_type *type, bool owns, way by) {
  while (type->kind == ALB_KIND_ARRAY) type = type->target;
  if (alb_contents(type)) return fields_lead_on(walk, type, by);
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

static bool walk_node(alb_walk *walk, alb_node *at, way by, const alb_type *leaf);

static bool borrows(const alb_field *field) {
  if (!alb_is_list(field) && field->type->kind != ALB_KIND_ARRAY) return false;
  return alb_element_type(field)->kind == ALB_KIND_POINTER && !alb_has(field, ALB_WORD_OWNED);
}

/* Owned objects go first, so that each is found by way of its owner. */
static bool walk_fields(alb_walk *walk, alb_node *record, way by) {
  for (int owned = 1; owned >= 0; owned--) {
    const alb_field *field;
    for (size_t i = 0; (field = alb_flat_field(record->value.type, i)); i++) {
      if (borrows(alb_holding_field(field)) == owned || !field_leads_on(walk, field, by)) continue;
      if (alb_field_sight(record, field) != ALB_SIGHT_SHOWN) continue;
      alb_node part = alb_field_node(record, field);
      if (!walk_node(walk, &part, by, NULL)) return false;
    }
  }
  return true;
}

/* The elements' type, if no object of it can hold another: most long lists are of such. */
static const alb_type *leaf_type(const alb_walk *walk, alb_node *elements) {
  const alb_type *type = alb_element_node_at(elements, 0, NULL).value.type;
  if (type->kind == ALB_KIND_POINTER) type = alb_completed(type->target);
  return alb_is_record(type) && !fields_lead_on(walk, type, (way){.in_element = true}) ? type
                                                                                       : NULL;
}

static bool walk_elements(alb_walk *walk, alb_node *elements, way by) {
  if (alb_points_to_withheld(walk->task->registry, elements)) return true;
  size_t count = alb_element_count(&elements->value);
  const alb_type *leaf = leaf_type(walk, elements);

  by.in_element = true;
  for (size_t i = 0; i < count; i++) {
    if (!alb_task_spend_walk(walk->task)) return false;
    alb_node element = alb_element_node(elements, i);
    if (element.value.at && !walk_node(walk, &element, by, leaf)) return false;
  }
  return true;
}

static bool walk_object(alb_walk *walk, alb_node *object, way by, const alb_type *leaf) {
  if (!walk->visit(walk, object, by.level)) return false;
  if (walk->shallow || object->value.type == leaf || ++by.level > MAX_LEVEL) return true;
  return walk_fields(walk, object, by);
}

static bool walk_pointee(alb_walk *walk, alb_node *pointer, way by, const alb_type *leaf) {
  const alb_registry *registry = walk->task->registry;
  if (!alb_load_pointer(pointer->value.at) || alb_points_to_withheld(registry, pointer))
    return true;
  if (pointer->kind == ALB_NODE_FIELD && !alb_task_spend_walk(walk->task)) return false;
  alb_node pointee = alb_pointee_node(registry, pointer);
  return walk_node(walk, &pointee, by, leaf);
}

static bool walk_node(alb_walk *walk, alb_node *at, way by, const alb_type *leaf) {
  if (at->depth >= ALB_MAX_STEPS) return true;
  if (alb_node_has_elements(at)) return walk_elements(walk, at, by);
  if (at->value.type->kind == ALB_KIND_POINTER) return walk_pointee(walk, at, by, leaf);
  if (at->value.type->standard) return true;
  if (at->kind == ALB_NODE_FIELD) return walk_fields(walk, at, by);
  if (alb_map_find(&walk->seen, at->value.at, (uintptr_t)at->value.type)) return true;
  return mark_seen(walk, at) && walk_object(walk, at, by, leaf);
}

/* A root that another root owns is listed under its own name. */
static bool walk_roots(alb_walk *walk) {
  const alb_registry *registry = walk->task->registry;
  const char *name;
  for (size_t i = 0; walk->listed_only && (name = alb_root_at(registry, i)); i++) {
    alb_node root = alb_named_root_node(registry, name);
    if (root.value.at && !mark_seen(walk, &root)) return false;
  }
  for (size_t i = 0; (name = alb_root_at(registry, i)); i++) {
    alb_node root = alb_named_root_node(registry, name);
    if (!walk_object(walk, &root, (way){0}, NULL)) return false;
  }
  return true;
}

bool alb_walk_objects(alb_walk *walk, alb_node *start) {
  bool finished = start ? walk_fields(walk, start, (way){0}) : walk_roots(walk);
  alb_map_free(&walk->task->registry->memory, &walk->seen);
  return finished;
}
