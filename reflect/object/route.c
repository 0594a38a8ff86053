#include "reflect/object/route.h"

static char *take_hop(char *at, const alb_hop *hop) {
  alb_cursor list = {hop->list->type, at, hop->list, .owned = NULL};
  if (hop->key) return alb_find_entry(&list, hop->key);
  return hop->index < alb_element_count(&list) ? alb_element_at(&list, hop->index) : NULL;
}

char *alb_follow_route(char *start, const alb_route *route) {
  if (!start || route->is_void) return NULL;
  char *at = start + route->offset;
  for (size_t i = route->depth; i--;) {
    char *element = take_hop(at, &route->hops[i]);
    if (!element) return NULL;
    at = element + route->hops[i].offset;
  }
  return at;
}

static bool find_in_list(const alb_cursor *list, const alb_type *element, const void *address,
                         alb_route *out) {
  const alb_field *field = list->field;
  const alb_type *type = alb_element_type(field);
  size_t count = alb_derives_from(type, element) && type->size ? alb_element_count(list) : 0;
  if (!count) return false;
  size_t distance = (uintptr_t)address - (uintptr_t)alb_element_at(list, 0);
  size_t index = distance / type->size;
  if (index >= count || alb_element_at(list, index) != address) return false;
  out->in_array = true;
  out->depth = field->element || field->type->kind == ALB_KIND_POINTER;
  out->offset = out->depth ? 0 : distance;
  out->hops[0] = (alb_hop){.list = field, .index = index};
  return true;
}

bool alb_find_element(alb_value record, const alb_type *element, const void *address,
                      alb_route *out) {
  for (size_t i = 0; record.type->kind == ALB_KIND_STRUCT && i < record.type->count; i++) {
    const alb_field *field = &record.type->fields[i];
    alb_cursor member = {field->type, (char *)record.address + field->offset, field, .owned = NULL};
    if (field->roles & ALB_ROLE_OVERLAPS) continue;
    if (alb_is_sequence(field) || field->type->kind == ALB_KIND_ARRAY
            ? find_in_list(&member, element, address, out)
            : alb_find_element((alb_value){field->type, member.at}, element, address, out)) {
      out->offset += field->offset;
      return true;
    }
  }
  return false;
}
