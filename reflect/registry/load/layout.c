/* Measures loaded types, and refuses those that no C compiler could have described: later code
   may then walk any type by recursion, and trust every offset. */
#include "reflect/registry/load/load.h"
#include "reflect/registry/standard.h"

static bool measure(alb_loader *loader, alb_type *type, int depth);

static bool has_size(const alb_type *type) {
  return type->kind != ALB_KIND_VOID && type->kind != ALB_KIND_OPAQUE &&
         type->kind != ALB_KIND_FUNCTION;
}

static bool too_deep(alb_loader *loader) {
  return alb_reject(loader, "types are nested more than %d deep", ALB_MAX_DEPTH);
}

/* Measures a type that `outer` is made from. */
static bool measure_part(alb_loader *loader, alb_type *outer, alb_type *part, int depth) {
  const char *owner = loader->owner, *item = loader->item;
  if (!measure(loader, part, depth + 1)) return false;
  alb_at(loader, owner, item);
  if (part->depth >= ALB_MAX_DEPTH) return too_deep(loader);
  if (outer->depth <= part->depth) outer->depth = (uint8_t)(part->depth + 1);
  return true;
}

static bool measure_held(alb_loader *loader, alb_type *outer, alb_type *part, int depth) {
  if (has_size(part)) return measure_part(loader, outer, part, depth);
  return alb_reject(loader, "%s has no size, so it cannot be used by value",
                    *part->name ? part->name : "a function");
}

static bool measure_array(alb_loader *loader, alb_type *array, int depth) {
  if (array->count_unknown) return alb_reject(loader, "write the array's count as a number");
  if (!measure_held(loader, array, array->target, depth)) return false;
  size_t element = array->target->size;
  if (element && array->count > ALB_MAX_SIZE / element)
    return alb_reject(loader, "an array is larger than the limit of %d bytes", ALB_MAX_SIZE);
  array->size = array->count * element;
  array->align = array->target->align;
  return true;
}

static bool measure_field(alb_loader *loader, alb_field *field, int depth) {
  alb_type *record = field->owner, *type = field->type;
  size_t stated = (size_t)field->value;
  field->value = 0;
  alb_at(loader, record->name, field->name);
  if (type->count_unknown && stated) {
    if (!measure_held(loader, record, type->target, depth)) return false;
    type->count = type->target->size ? stated / type->target->size : 0;
    type->count_unknown = false;
  }
  if (!measure_held(loader, record, type, depth)) return false;
  if (stated && !field->bit_width && stated != type->size)
    return alb_reject(loader, "it has %zu bytes, but its type has %zu", stated, type->size);
  if ((uint64_t)field->offset + alb_field_extent(field) > record->size)
    return alb_reject(loader, "it lies outside the %zu bytes of its type", record->size);
  return true;
}

static bool measure_signature(alb_loader *loader, alb_type *signature, int depth) {
  if (*signature->result->name) alb_at(loader, signature->result->name, NULL);
  for (size_t i = 0; i <= signature->count; i++) {
    alb_type *type = signature->fields[i].type;
    if (type->kind == ALB_KIND_ARRAY) return alb_reject(loader, "C passes no array by value");
    if (i == signature->count && type->kind == ALB_KIND_VOID) break;
    /* A struct may hold a pointer to a function that takes it by value. */
    if (!alb_is_record(type) && !measure_held(loader, signature, type, depth)) return false;
  }
  return true;
}

/* Only a named type ends a chain of pointers, so that a struct can point to itself. */
static bool measure_pointer(alb_loader *loader, alb_type *pointer, int depth) {
  const alb_type *element = pointer->target;
  for (int rank = 0; element->kind == ALB_KIND_ARRAY && rank <= ALB_MAX_DEPTH; rank++)
    element = element->target;
  return *element->name || measure_part(loader, pointer, pointer->target, depth);
}

static bool measure_parts(alb_loader *loader, alb_type *type, int depth) {
  if (type->kind == ALB_KIND_ARRAY) return measure_array(loader, type, depth);
  if (type->kind == ALB_KIND_FUNCTION) return measure_signature(loader, type, depth);
  if (type->kind == ALB_KIND_POINTER) return measure_pointer(loader, type, depth);
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++)
    if (!measure_field(loader, &type->fields[i], depth)) return false;
  return !alb_holds_elements_within(type) ||
         measure_held(loader, type, type->fields->element, depth);
}

static bool measure(alb_loader *loader, alb_type *type, int depth) {
  if (type->measuring) return alb_reject(loader, "a type contains itself");
  if (type->depth) return true;
  if (depth > ALB_MAX_DEPTH) return too_deep(loader);
  type->measuring = true;
  type->depth = 1;
  bool measured = measure_parts(loader, type, depth);
  type->measuring = false;
  return measured;
}

bool alb_measure(alb_loader *loader, alb_type *type) {
  alb_at(loader, type->name, NULL);
  return measure(loader, type, 1);
}
