/* Decides which of a record's fields are saved, and how. */
#include <float.h>

#include "reflect/object/match.h"
#include "reflect/serial/format/form.h"

enum { LONG_DOUBLE_BYTES = LDBL_MANT_DIG == 64 ? 10 : sizeof(long double) };

const alb_type *alb_long_double_bytes(void) {
  static const alb_type byte = {.name = "uint8_t", .kind = ALB_KIND_UINT, .size = 1, .align = 1};
  static const alb_type bytes = {.name = "",
                                 .kind = ALB_KIND_ARRAY,
                                 .size = LONG_DOUBLE_BYTES,
                                 .align = 1,
                                 .count = LONG_DOUBLE_BYTES,
                                 .target = (alb_type *)&byte};
  return &bytes;
}

bool alb_saved_struct(alb_job *job, const alb_type *type, const alb_type **saved) {
  *saved = alb_hook_struct(type->save);
  if (*saved == alb_hook_struct(type->load) && !(*saved && ((*saved)->traits & ALB_TRAIT_FLEXIBLE)))
    return true;
  return alb_job_fail(job, NULL,
                      "%s needs both a `save` and a `load` hook, with one struct of a fixed size",
                      type->name);
}

bool alb_is_left_out(const alb_job *job, const alb_field *field) {
  return alb_has(field, ALB_WORD_TRANSIENT) ||
         (alb_has(field, ALB_WORD_NET_TRANSIENT) && (job->options.flags & ALB_SERIAL_NETWORK));
}

bool alb_exclude_each_other(const alb_field *a, const alb_field *b, const alb_field *via) {
  if (!alb_tag_of(a, via) || alb_tag_of(a, via) != alb_tag_of(b, via)) return false;
  const alb_attribute_desc *one, *other;
  for (size_t i = 0; (one = alb_attribute(&a->attributes, ALB_WORD_WHEN, i)); i++)
    for (size_t k = 0; (other = alb_attribute(&b->attributes, ALB_WORD_WHEN, k)); k++)
      if (alb_compare_arguments(one, other, 0) == 0) return false;
  return true;
}

/* Tells whether another member's bytes in this one could make a reader leave the object. */
static bool steers_reads(const alb_field *field) {
  return (field->type->traits &
          (ALB_TRAIT_POINTER | ALB_TRAIT_LENGTH | ALB_TRAIT_FLEXIBLE | ALB_TRAIT_MOVE)) ||
         alb_is_sequence(field) || field->type->standard ||
         (field->roles & (ALB_ROLE_LENGTH | ALB_ROLE_CAPACITY | ALB_ROLE_OPERAND | ALB_ROLE_TAG));
}

static alb_use overlapping_use(const alb_job *job, const alb_field *field, const alb_field *via) {
  const alb_type *type = field->owner;
  alb_use use = ALB_USE_SAVED;
  for (const alb_field *other = type->fields; other < type->fields + type->count; other++) {
    if (other == field || !alb_fields_overlap(field, other) ||
        alb_exclude_each_other(field, other, via) || alb_is_left_out(job, other))
      continue;
    /* In a tagged union, a member with no `when` gives way to the members that have one. */
    if (via ? !alb_has(other, ALB_WORD_WHEN) : alb_tag_of(field, NULL) && !alb_tag_of(other, NULL))
      continue;
    if (!alb_tag_of(field, via) && alb_tag_of(other, via)) return ALB_USE_LEFT_OUT;
    if (steers_reads(field) || steers_reads(other)) return ALB_USE_AMBIGUOUS;
    use = ALB_USE_RAW;
  }
  return use;
}

static alb_use use_of(const alb_job *job, const alb_field *field, const alb_field *via,
                      bool is_raw) {
  if (alb_is_left_out(job, field) || (via && !alb_has(field, ALB_WORD_WHEN)))
    return ALB_USE_LEFT_OUT;
  if (is_raw) return alb_is_sequence(field) ? ALB_USE_AMBIGUOUS : ALB_USE_RAW;
  alb_use use = field->roles & ALB_ROLE_OVERLAPS ? overlapping_use(job, field, via) : ALB_USE_SAVED;
  bool counts = field->roles & (ALB_ROLE_LENGTH | ALB_ROLE_CAPACITY);
  return use == ALB_USE_SAVED && counts && !(field->roles & ALB_ROLE_TAG) ? ALB_USE_DERIVED : use;
}

/* Adds `change` to the count of each byte that saving the type holds whole. Gives the least count
   that it leaves among them. */
static int cover(const alb_job *job, const alb_type *type, int *counts, int change) {
  int least = INT32_MAX;
  if (alb_is_long_double(type)) type = alb_long_double_bytes();
  for (size_t i = 0; i < (alb_is_scalar(type) ? type->size : type->count); i++) {
    const alb_field *field = alb_is_record(type) ? &type->fields[i] : NULL;
    int count = INT32_MAX;
    if (alb_is_scalar(type))
      count = counts[i] += change;
    else if (!field)
      count = cover(job, type->target, counts + i * type->target->size, change);
    else if (!alb_is_left_out(job, field) && !field->bit_width)
      count = cover(job, field->type, counts + field->offset, change);
    else if (!alb_is_left_out(job, field))
      count = 0;
    if (count < least) least = count;
  }
  return least;
}

/* Marks the members that others cover wholly. Where {x, y, z} overlaps v[3], v is not saved. */
static bool drop_aliases(alb_job *job, const alb_type *type, const alb_field *via, uint8_t *uses) {
  size_t size = (type->size + 1) * sizeof(int);
  int *counts = alb_allocate(&job->registry->memory, size);
  if (!counts) return alb_job_out_of_memory(job);
  for (size_t round = 0; round < 2; round++) {
    for (size_t i = type->count; i--;) {
      const alb_field *field = &type->fields[i];
      if (uses[i] != ALB_USE_RAW || field->bit_width || alb_tag_of(field, via) ||
          !(field->roles & ALB_ROLE_OVERLAPS))
        continue;
      if (round && cover(job, field->type, counts + field->offset, -1) > 0)
        uses[i] = ALB_USE_ALIAS;
      else
        cover(job, field->type, counts + field->offset, 1);
    }
  }
  alb_free(&job->registry->memory, counts, size);
  return true;
}

bool alb_find_uses(alb_job *job, const alb_type *type, const alb_field *via, bool is_raw,
                   uint8_t *uses) {
  bool overlaps = false;
  for (size_t i = 0; i < type->count; i++) {
    const alb_field *field = &type->fields[i], *tag = alb_tag_of(field, via);
    uses[i] = use_of(job, field, via, is_raw);
    overlaps |= uses[i] == ALB_USE_RAW && (field->roles & ALB_ROLE_OVERLAPS);
    if (tag && !is_raw && uses[i] != ALB_USE_LEFT_OUT && alb_is_left_out(job, tag))
      return alb_job_fail(
          job, NULL, "%s.%s cannot be saved without its tag: mark both `transient`, or neither",
          type->name, field->name);
  }
  return !overlaps || drop_aliases(job, type, via, uses);
}
