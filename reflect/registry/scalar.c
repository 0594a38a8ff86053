#include "reflect/registry/scalar.h"

void alb_store_integer(const alb_type *type, void *at, int64_t value) {
  switch (type->size) {
  case 1: ALB_STORE(uint8_t, at, value); break;
  case 2: ALB_STORE(uint16_t, at, value); break;
  case 4: ALB_STORE(uint32_t, at, value); break;
  default: ALB_STORE(int64_t, at, value);
  }
}

double alb_load_real(const alb_type *type, const void *at) {
  if (type->size == sizeof(float)) return ALB_LOAD(float, at);
  if (type->size == sizeof(double)) return ALB_LOAD(double, at);
  return (double)ALB_LOAD(long double, at);
}

void alb_store_real(const alb_type *type, void *at, double value) {
  if (type->size == sizeof(float))
    ALB_STORE(float, at, value);
  else if (type->size == sizeof(double))
    ALB_STORE(double, at, value);
  else
    ALB_STORE(long double, at, value);
}

/* A bit-field goes a byte at a time: a packed one may span nine, and its neighbours in the same
   word may not be ours to touch. */
int64_t alb_load_field(const alb_field *field, const void *at) {
  unsigned width = field->bit_width;
  if (!width) return alb_load_integer(field->type, at);
  const unsigned char *bytes = at;
  uint64_t bits = (uint64_t)bytes[0] >> field->bit_offset;
  for (unsigned i = 1, have = 8U - field->bit_offset; have < width; i++, have += 8)
    bits |= (uint64_t)bytes[i] << have;
  uint64_t mask = UINT64_MAX >> (64 - width);
  bool is_negative = field->bits_signed && (bits >> (width - 1) & 1);
  return (int64_t)(is_negative ? bits | ~mask : bits & mask);
}

void alb_store_field(const alb_field *field, void *at, int64_t value) {
  if (!field->bit_width) {
    alb_store_integer(field->type, at, value);
    return;
  }
  unsigned char *byte = at;
  uint64_t bits = (uint64_t)value;
  for (unsigned left = field->bit_width, shift = field->bit_offset; left; shift = 0, byte++) {
    unsigned count = left < 8 - shift ? left : 8 - shift;
    unsigned mask = ((1U << count) - 1) << shift;
    *byte = (unsigned char)((*byte & ~mask) | ((unsigned)bits << shift & mask));
    bits >>= count;
    left -= count;
  }
}

const alb_field *alb_enumerator(const alb_type *type, int64_t value) {
  for (size_t i = 0; i < type->count; i++)
    if (type->fields[i].value == value) return &type->fields[i];
  return NULL;
}

bool alb_enum_allows(const alb_type *type, int64_t value) {
  if (type->is_open) return true;
  if (type->is_flags) return !((uint64_t)value & ~type->flag_bits);
  bool counts_from_zero = (uint64_t)value < type->count && type->fields[value].value == value;
  return counts_from_zero || alb_enumerator(type, value);
}

bool alb_member_is_active(const alb_field *member, const alb_field *tag, int64_t value) {
  for (size_t i = 0; i < member->attributes.count; i++) {
    const alb_attribute_desc *attribute = &member->attributes.items[i];
    if (attribute->word == ALB_WORD_WHEN && attribute->integers[0] == value &&
        attribute->kinds[0] == alb_integer(value, tag->type->is_signed).kind)
      return true;
  }
  return false;
}
