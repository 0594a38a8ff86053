/* Reads and writes numbers in objects, at any alignment.
   An unsigned 64-bit value travels as the int64_t with the same bits. */
#ifndef ALBEDO_REFLECT_REGISTRY_SCALAR_H
#define ALBEDO_REFLECT_REGISTRY_SCALAR_H

#include <string.h>

#include "reflect/registry/model.h"

#define ALB_LOAD(type, at) (*(type *)memcpy(&(type){0}, at, sizeof(type)))
#define ALB_STORE(type, at, value) memcpy(at, &(type){(type)(value)}, sizeof(type))

static inline void *alb_load_pointer(const void *at) { return ALB_LOAD(void *, at); }
static inline void alb_store_pointer(void *at, const void *pointer) {
  memcpy(at, &pointer, sizeof pointer);
}

/* For any scalar but a float. */
static inline int64_t alb_load_integer(const alb_type *type, const void *at) {
  bool is_signed = type->is_signed;
  switch (type->size) {
  case 1: return is_signed ? (int64_t)ALB_LOAD(int8_t, at) : (int64_t)ALB_LOAD(uint8_t, at);
  case 2: return is_signed ? (int64_t)ALB_LOAD(int16_t, at) : (int64_t)ALB_LOAD(uint16_t, at);
  case 4: return is_signed ? (int64_t)ALB_LOAD(int32_t, at) : (int64_t)ALB_LOAD(uint32_t, at);
  default: return ALB_LOAD(int64_t, at);
  }
}

void alb_store_integer(const alb_type *type, void *at, int64_t value);

double alb_load_real(const alb_type *type, const void *at);
void alb_store_real(const alb_type *type, void *at, double value);

/* For an integer field, bit-field or not. `at` is the object's address plus the field's offset. */
int64_t alb_load_field(const alb_field *field, const void *at);
void alb_store_field(const alb_field *field, void *at, int64_t value);

/* Copies a field's bytes, or just its bits if it is a bit-field. */
static inline void alb_copy_field(const alb_field *field, void *to, const void *from) {
  if (field->bit_width)
    alb_store_field(field, to, alb_load_field(field, from));
  else
    memcpy(to, from, field->type->size);
}

/* The first enumerator with this value, or NULL. */
const alb_field *alb_enumerator(const alb_type *type, int64_t value);
bool alb_enum_allows(const alb_type *type, int64_t value);

/* Whether `member` has `when` for this value of its tag. */
bool alb_member_is_active(const alb_field *member, const alb_field *tag, int64_t value);

/* Tells whether a test function's result meets its `requires`. A pointer counts as 0 or 1. */
static inline bool alb_meets(const alb_attribute_desc *requirement, int64_t given) {
  if (!requirement->key) return given != 0;
  return requirement->kinds[0] != ALB_NUMBER_REAL && requirement->integers[0] == given;
}

#endif
