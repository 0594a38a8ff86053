/* Findings for fields: arrays with their count in the same struct. */
#include "reflect/gen/model/check.h"
#include "reflect/gen/suggest/draft.h"

static const Decl *field_named(const Type *record, const char *name) {
  foreach (Decl, field, record->members)
    if (equal(field->c_name, name)) return field;
  return NULL;
}

static bool is_count(const Decl *field) {
  return field && is_integer(type_of(field)) && !field->overlaps && !field->is_bit_field;
}

static bool is_count_of(const Decl *count, const Decl *array, const Type *element) {
  if (!is_count(count)) return false;
  Name array_name = read_name(array->c_name), name = read_name(count->c_name);
  CountName counted = read_count_name(&name);
  if (name_has(&name, "capacity max") || (is_number(element) && is_compound(&array_name)))
    return false;
  if (element->kind == ALB_KIND_VOID || counted.measure != MEASURE_COUNT) return false;
  if (*counted.stem && !is_record(element) && !ends_with_stem(&array_name, counted.stem))
    return false;
  return is_plural(&array_name) && (!*counted.stem || has_stem(&array_name, counted.stem));
}

static void draft_field(Draft *draft, const Type *record, size_t index) {
  const Decl *field = record->members.items[index];
  const Type *type = type_of(field);
  bool is_flexible = type->kind == ALB_KIND_ARRAY && !type->count;
  const Type *element = is_flexible ? resolve(type->target).type : pointee(type);
  if (!element || !(has_size(element) || element->kind == ALB_KIND_VOID) || field->overlaps ||
      field->words.count)
    return;
  Finding finding = {.verb = "fields",
                     .subject = record->decl.c_name,
                     .members = &record->members,
                     .position = index + 1};
  const Mark *mark = counting_mark(evidence_for(&draft->evidence, field), element);
  const Decl *count = mark ? field_named(record, mark->arguments.items[0]) : NULL;
  if (count && is_count(count)) {
    finding.reason = sure("An attribute says so.", mark->text);
  } else {
    count = list_at(&record->members, index + 1);
    if (!is_count_of(count, field, element))
      count = index ? record->members.items[index - 1] : NULL;
    if (!count || !is_count_of(count, field, element)) return;
    finding.reason = sure("A field stands beside its count.", NULL);
  }
  finding.words = format("len(%s)", count->c_name);
  add_finding(draft, finding);
}

void draft_fields(Draft *draft) {
  foreach (Type, type, draft->module->named_types)
    if (type->kind == ALB_KIND_STRUCT && type->is_own && is_identifier(type->decl.c_name))
      for (size_t i = 0; i < type->members.count; i++) draft_field(draft, type, i);
}
