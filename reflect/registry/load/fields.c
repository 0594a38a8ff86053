/* Loads the fields of structs and unions, and the enumerators of enums. */
#include <string.h>

#include "reflect/registry/class.h"
#include "reflect/registry/load/load.h"

/* Sets each bit of a blank object in turn, to see which ones the compiler's code reads. */
static bool probe_bits(alb_loader *loader, alb_field *field, long long (*read)(const void *),
                       unsigned char *object) {
  size_t first = 0, width = 0;
  for (size_t byte = 0; byte < field->owner->size; byte++) {
    object[byte] = 0xFF;
    bool is_used = read(object) != 0;
    for (size_t bit = 0; is_used && bit < 8; bit++) {
      object[byte] = (unsigned char)(1U << bit);
      long long value = read(object);
      if (!value) continue;
      if (!width) first = 8 * byte + bit;
      bool in_order =
          width < 64 && 8 * byte + bit == first + width && ((unsigned long long)value >> width & 1);
      if (!in_order) return alb_reject(loader, "bit-fields need a little-endian layout");
      width++;
      field->bits_signed = width == 64 ? field->type->is_signed : value < 0;
    }
    object[byte] = 0;
  }
  if (!width) return alb_reject(loader, "its read_bits function reads nothing");
  field->offset = first / 8;
  field->bit_offset = (uint8_t)(first % 8);
  field->bit_width = (uint8_t)width;
  return true;
}

static bool load_bit_field(alb_loader *loader, alb_field *field, const alb_field_desc *desc) {
  if (!alb_is_scalar(field->type) || field->type->kind == ALB_KIND_FLOAT || field->type->is_handle)
    return alb_reject(loader, "a bit-field must be an integer, a bool or an enum");
  const alb_memory *memory = &loader->registry->memory;
  size_t size = field->owner->size + field->owner->align;
  void *block = alb_allocate(memory, size);
  if (!block) return !alb_out_of_memory(loader->error);
  bool found = probe_bits(loader, field, desc->read_bits,
                          (unsigned char *)alb_align_up(block, field->owner->align));
  alb_free(memory, block, size);
  return found;
}

static bool load_member(alb_loader *loader, alb_field *member, const char *name, const char *doc) {
  alb_at(loader, member->owner->name, name);
  member->name = alb_load_name(loader, name);
  member->doc = alb_lent_doc(doc);
  return member->name;
}

bool alb_load_field_desc(alb_loader *loader, alb_field *field, const alb_field_desc *desc) {
  if (!load_member(loader, field, desc->name, desc->doc)) return false;
  alb_type_use use = alb_load_use(loader, desc->type, desc->spelling);
  if (!use.type) return false;
  field->type = use.type;
  field->is_const = use.is_const;
  field->offset = desc->offset;
  field->value = desc->size; /* for alb_measure to check */
  if (desc->read_bits && !load_bit_field(loader, field, desc)) return false;
  return alb_load_attributes(loader, &field->attributes, desc->attributes, desc->attribute_count,
                             0);
}

static bool make_members(alb_loader *loader, alb_type *type, size_t count) {
  type->fields = alb_load_array(loader, count, sizeof(alb_field));
  if (!type->fields) return false;
  type->count = count;
  for (size_t i = 0; i < count; i++) type->fields[i].owner = type;
  return true;
}

bool alb_load_fields(alb_loader *loader, alb_type *record, const alb_type_desc *desc) {
  size_t inherited = alb_count_base_fields(loader, record);
  if (!make_members(loader, record, inherited + desc->count)) return false;
  if (inherited && !alb_load_base_fields(loader, record)) return false;
  for (size_t i = 0; i < record->count; i++) {
    alb_field *field = &record->fields[i];
    if (i >= inherited && !alb_load_field_desc(loader, field, &desc->fields[i - inherited]))
      return false;
    for (alb_field *earlier = record->fields; earlier < field; earlier++) {
      if (*earlier->name != *field->name || strcmp(earlier->name, field->name) != 0) continue;
      if (!earlier->declarer) return alb_reject(loader, "it is described twice");
      if (!alb_qualify_field(loader, earlier)) return false;
    }
  }
  return true;
}

bool alb_load_enumerators(alb_loader *loader, alb_type *type, const alb_type_desc *desc) {
  if (!make_members(loader, type, desc->count)) return false;
  for (size_t i = 0; i < type->count; i++) {
    const alb_enumerator_desc *entry = &desc->enumerators[i];
    alb_field *enumerator = &type->fields[i];
    enumerator->type = type;
    enumerator->value = entry->value;
    type->flag_bits |= (uint64_t)entry->value;
    if (!load_member(loader, enumerator, entry->name, entry->doc) ||
        !alb_load_attributes(loader, &enumerator->attributes, entry->attributes,
                             entry->attribute_count, 0))
      return false;
    if (!loader->module->is_cxx) continue;
    enumerator->offset = (size_t)(alb_last_part(enumerator->name) - enumerator->name);
    enumerator->name += enumerator->offset;
  }
  return true;
}
