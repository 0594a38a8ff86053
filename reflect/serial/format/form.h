/* Forms say how values lie in the binary format, which docs/save-formats.md specifies. Every value
   of a form has one size; what varies in size lies elsewhere, behind a slot. Forms are either
   worked out from this build's types, or read from a file's schema. */
#ifndef ALBEDO_REFLECT_SERIAL_FORMAT_FORM_H
#define ALBEDO_REFLECT_SERIAL_FORMAT_FORM_H

#include "reflect/object/field.h"
#include "reflect/object/value.h"
#include "reflect/serial/job.h"

#define ALB_MAGIC \
  "\x89"          \
  "ALB\r\n\x1a\n"

enum {
  ALB_FORMAT_VERSION = 1,
  ALB_MAGIC_SIZE = 8,
  ALB_AT_VERSION = 8,
  ALB_AT_SIZE = 16,
  ALB_AT_SCHEMA = 24,
  ALB_AT_ROOT = 32,
  ALB_AT_FAR = 48,
  ALB_HEADER_SIZE = 64,
  ALB_CHECKSUM_SIZE = 8,
  ALB_SLOT_SIZE = 16,
  ALB_MAX_FORM_DEPTH = 2 * ALB_MAX_DEPTH,
  ALB_MAX_NAME = 1024
};

typedef enum alb_form_kind {
  ALB_FORM_BOOL = 1,
  ALB_FORM_INT,
  ALB_FORM_UINT,
  ALB_FORM_FLOAT,
  ALB_FORM_ENUM,
  ALB_FORM_TEXT,
  ALB_FORM_ARRAY,
  ALB_FORM_RECORD,
  ALB_FORM_SLOT
} alb_form_kind;

enum { ALB_ENUM_SIGNED = 1, ALB_ENUM_FLAGS = 2 };

typedef enum alb_slot_kind {
  ALB_SLOT_NULL,
  ALB_SLOT_STRING,
  ALB_SLOT_DECIMAL,
  ALB_SLOT_LINK,
  ALB_SLOT_FAR,
  ALB_SLOT_OBJECT,
  ALB_SLOT_TYPED, /* an object whose type's name counts */
  ALB_SLOT_LIST,
  ALB_SLOT_MAP
} alb_slot_kind;

/* How saving and loading treat a field. */
typedef enum alb_use {
  ALB_USE_SAVED,
  ALB_USE_RAW,       /* it overlaps others, so its bytes may be anything, and are not checked */
  ALB_USE_ALIAS,     /* the same, but others cover it, so it is only ever read */
  ALB_USE_AMBIGUOUS, /* it overlaps others, and a pointer is among them */
  ALB_USE_DERIVED,   /* a length or a capacity */
  ALB_USE_LEFT_OUT
} alb_use;

typedef struct alb_member {
  const char *name;
  struct alb_form *form;
  size_t offset;
  uint32_t flag;          /* from 1, the bit that says if it is present; 0 if it always is */
  const alb_field *field; /* of this build's */
} alb_member;

typedef struct alb_form {
  alb_form_kind kind;
  uint32_t index, version, depth;
  size_t size, count; /* of members, elements or characters */
  const char *name;
  const alb_type *type; /* a scalar's; and of this build's records, the one that has the fields */
  struct alb_form *element;
  alb_member *members;
  size_t flag_bytes, fixed_size; /* the members that have flags lie past `fixed_size` */
  /* These are set only in the forms of this build's types. */
  uint8_t *uses; /* an alb_use for each field */
  bool is_plain; /* it has no slot and no hook, so a batch can move it */
  struct alb_batch *batches;
  /* These are set only in the forms of a file. */
  uint64_t id;
  const struct alb_form *compared; /* the last of this build's that it was compared with */
  bool is_same;
} alb_form;

static inline alb_cursor alb_member_cursor(const alb_cursor *record, const alb_field *field,
                                           alb_use use) {
  alb_cursor member = alb_field_cursor(record, field);
  if (!record->at) member.at = NULL; /* A form is worked out with no value at hand. */
  member.is_raw = use == ALB_USE_RAW || use == ALB_USE_ALIAS;
  return member;
}

/* Whether some values that fit in a scalar are not allowed there. */
static inline bool alb_has_rules(const alb_cursor *value) {
  alb_kind kind = value->type->kind;
  return !value->is_raw && (value->checks.ranged || value->checks.finite || kind == ALB_KIND_ENUM ||
                            kind == ALB_KIND_BOOL);
}

/* Refuses a scalar in memory that a load would refuse. */
static inline bool alb_check_scalar(alb_job *job, const alb_cursor *value, const alb_step *step) {
  if (!alb_has_rules(value)) return true;
  alb_scalar_rules rules = {value->type, value->field, value->checks, ALB_AS_LOADING};
  alb_number number = alb_read_number(value->type, value->field, value->at);
  return alb_job_check(job, step, alb_check_number(&rules, number, &job->error));
}

static inline bool alb_is_text(const alb_type *element, bool is_raw) {
  return element->kind == ALB_KIND_CHAR && !is_raw;
}

static inline bool alb_is_long_double(const alb_type *type) {
  return type->kind == ALB_KIND_FLOAT && type->size > sizeof(double);
}

/* The bytes of a long double that are not padding, as an array. */
const alb_type *alb_long_double_bytes(void);

static inline bool alb_is_little_endian(void) { return ALB_LOAD(uint16_t, "\1") == 1; }

/* Copies a number between this machine's byte order and the file's. */
static inline void alb_copy_ordered(void *to, const void *from, size_t size) {
  if (alb_is_little_endian()) memcpy(to, from, size);
  for (size_t i = 0; !alb_is_little_endian() && i < size; i++)
    ((char *)to)[i] = ((const char *)from)[size - 1 - i];
}

static inline uint64_t alb_get_bits(const char *at, size_t size) {
  uint64_t bits = 0;
  if (alb_is_little_endian()) return memcpy(&bits, at, size), bits;
  while (size--) bits = bits << 8 | (unsigned char)at[size];
  return bits;
}

static inline void alb_put_bits(char *at, size_t size, uint64_t bits) {
  if (alb_is_little_endian()) memcpy(at, &bits, size);
  for (size_t i = 0; !alb_is_little_endian() && i < size; i++, bits >>= 8)
    at[i] = (char)(bits & 0xFF);
}

static inline bool alb_is_present(const alb_member *member, const char *record) {
  return !member->flag ||
         ((unsigned char)record[(member->flag - 1) / 8] >> (member->flag - 1) % 8 & 1);
}

/* ---- form.c ---- */

alb_form *alb_form_of(alb_job *job, const alb_cursor *place);

/* Gives the form of a record's own fields, and ignores any hooks that it has. */
alb_form *alb_fields_form(alb_job *job, const alb_type *type, const alb_field *via, bool is_raw);

alb_form *alb_slot_form(alb_job *job);
alb_form *alb_entry_form(alb_job *job, const alb_field *map, alb_form *key, alb_form *value);
const alb_type *alb_scalar_type(alb_form_kind kind, size_t size); /* or NULL */
bool alb_same_form(alb_form *saved, const alb_form *own);

/* ---- uses.c ---- */

bool alb_is_left_out(const alb_job *job, const alb_field *field);
bool alb_find_uses(alb_job *job, const alb_type *type, const alb_field *via, bool is_raw,
                   uint8_t *uses);
bool alb_exclude_each_other(const alb_field *a, const alb_field *b, const alb_field *via);

/* Sets `saved` to the struct that hooks save in the type's place, or to NULL. */
bool alb_saved_struct(alb_job *job, const alb_type *type, const alb_type **saved);

/* ---- functions.c ---- */

/* Both give NULL on failure. `place` is the pointer's. */
const char *alb_name_function(alb_job *job, const alb_cursor *place, const alb_step *step);
const alb_function *alb_named_function(alb_job *job, const alb_cursor *place, const char *name,
                                       size_t length, const alb_step *step);

/* ---- schema.c ---- */

void alb_write_schema(const alb_job *job, alb_text *out);

/* Adds pointers to the forms to `forms`. */
bool alb_read_schema(alb_job *job, const char *bytes, size_t size, alb_text *forms);

#endif
