/* The search reads only what it must. A program may leave other pointers unset, and a list that it
   does not own may dangle. */
#include "reflect/object/route.h"

enum {
  MORE_DEPTH = 8, /* how much deeper than any route the search goes, in owned lists */
  MORE_LISTS = 2  /* how many lists deep it looks into a type for the one that it seeks */
};

/* The element that is being searched. */
typedef struct alb_search_step {
  const struct alb_search_step *outer;
  const alb_field *list;
  const char *list_at, *element;
  size_t index, depth;
  bool in_union; /* this list does, or one around it */
} search_step;

static bool is_sought(const alb_search *search, const alb_field *field) {
  if (search->sought_count == ALB_MAX_SOUGHT) return true;
  for (size_t i = 0; i < search->sought_count; i++)
    if (search->sought[i] == field) return true;
  return false;
}

static void seek_field(alb_search *search, const alb_field *field) {
  if (field && !is_sought(search, field)) search->sought[search->sought_count++] = field;
}

void alb_seek(alb_search *search, const alb_field *field, const alb_route *route) {
  seek_field(search, field);
  for (size_t i = 0; i < route->depth; i++) seek_field(search, route->hops[i].list);
  if (route->depth > search->depth) search->depth = route->depth;
  if (route->offset > search->last_offset) search->last_offset = route->offset;
}

static bool is_sought_type(const alb_search *search, const alb_type *type) {
  for (size_t i = 0; i < search->sought_count; i++) {
    const alb_field *field = search->sought[i];
    if (alb_same_type(type, alb_is_sequence(field) ? alb_element_type(field) : field->owner))
      return true;
  }
  return false;
}

/* C may have moved an element to any list of its type, and so to one within this type. */
static bool may_have_gained(const alb_search *search, const alb_type *type, int lists) {
  while (type->kind == ALB_KIND_ARRAY) type = type->target;
  if (!(type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_OWNS))) return false;
  if (is_sought_type(search, type)) return true;
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    if (!alb_is_sequence(field)
            ? may_have_gained(search, field->type, lists)
            : lists && may_have_gained(search, alb_element_type(field), lists - 1))
      return true;
  }
  return false;
}

static bool enters(const alb_search *search, const alb_field *list) {
  size_t depth = search->step ? search->step->depth : 0;
  if (!list->element && !alb_owning(list)) return depth < search->depth && is_sought(search, list);
  return depth < search->depth + MORE_DEPTH &&
         (is_sought(search, list) || may_have_gained(search, alb_element_type(list), MORE_LISTS));
}

static bool has_pointers(const alb_type *type) {
  return type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_OWNS);
}

static bool search_value(alb_search *search, const alb_cursor *value, bool in_union);

static bool search_array(alb_search *search, const alb_type *type, char *first, size_t count,
                         bool in_union) {
  for (size_t i = 0; has_pointers(type) && i < count; i++)
    if (!search_value(search, &(alb_cursor){type, first + i * type->size, .field = NULL}, in_union))
      return false;
  return true;
}

static bool search_list(alb_search *search, const alb_cursor *list, bool in_union) {
  const alb_type *type = alb_element_type(list->field);
  if (!has_pointers(type) || !enters(search, list->field)) return true;
  const search_step *outer = search->step;
  search_step step = {outer,   list->field, list->at, NULL, 0, outer ? outer->depth + 1 : 1,
                      in_union};
  bool goes_on = true;
  search->step = &step;
  for (size_t count = alb_element_count(list); goes_on && step.index < count; step.index++) {
    char *element = alb_element_at(list, step.index);
    step.element = element;
    goes_on = !element || search_array(search, type, element, 1, in_union);
  }
  search->step = outer;
  return goes_on;
}

/* A flexible array member is known to have elements only where a route leads into it. */
static size_t count_in_array(const alb_search *search, const alb_cursor *array) {
  if (array->type->count) return alb_element_count(array);
  size_t offset = (size_t)(array->at - search->values.first), size = array->type->target->size;
  if (search->step || offset > search->last_offset || offset > search->values.size || !size)
    return 0;
  size_t count = alb_element_count(array), room = (search->values.size - offset) / size;
  return count < room ? count : room;
}

static bool search_members(alb_search *search, const alb_cursor *record, bool in_union) {
  const alb_type *type = record->type;
  for (const alb_field *field = type->fields; field < type->fields + type->count; field++) {
    if (!field->element && !has_pointers(field->type)) continue;
    bool overlaps = field->roles & ALB_ROLE_OVERLAPS;
    if (!alb_is_active(field, record->field, record->at)) continue;
    alb_cursor member = {field->type, record->at + field->offset, field,
                         .is_raw = record->is_raw || alb_masks(field, record->field)};
    if (!search_value(search, &member, in_union || overlaps)) return false;
  }
  return true;
}

static bool search_value(alb_search *search, const alb_cursor *value, bool in_union) {
  const alb_field *field = value->field;
  alb_kind kind = value->type->kind;
  search->cost++;
  if (value->is_raw && kind != ALB_KIND_POINTER && !alb_is_record(value->type)) return true;
  if (kind == ALB_KIND_POINTER && (!field || is_sought(search, field)) &&
      !search->visit(search, value->at, field))
    return false;
  if (field && alb_is_sequence(field) && (field->element || kind == ALB_KIND_POINTER))
    return value->is_raw || search_list(search, value, in_union);
  if (kind == ALB_KIND_ARRAY)
    return search_array(search, value->type->target, value->at, count_in_array(search, value),
                        in_union);
  return !alb_is_record(value->type) || search_members(search, value, in_union);
}

void alb_run_search(alb_search *search, alb_values values) {
  search->values = values;
  search->cost = 0;
  if (values.first) search_array(search, values.type, values.first, values.count, false);
}

bool alb_can_reroute(const alb_search *search, const alb_route *route) {
  return !search->step || search->step->depth <= route->room;
}

/* A route through a union cannot be followed blindly, since the union may be switched. */
void alb_reroute(const alb_search *search, const char *slot, alb_route *route) {
  const search_step *step = search->step;
  route->in_array = true;
  route->is_void = step && (step->in_union || step->depth > route->room);
  if (step && step->depth > route->room) return;
  for (route->depth = 0; step; slot = step->list_at, step = step->outer)
    route->hops[route->depth++] =
        (alb_hop){step->list, NULL, step->index, (size_t)(slot - step->element)};
  route->offset = (size_t)(slot - search->values.first);
}
