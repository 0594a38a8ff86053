/* Saved data of either format, seen as one kind of tree. Nothing in it is trusted. */
#ifndef ALBEDO_REFLECT_SERIAL_FORMAT_DATA_H
#define ALBEDO_REFLECT_SERIAL_FORMAT_DATA_H

#include "reflect/json/json.h"
#include "reflect/serial/format/form.h"

typedef enum alb_datum_kind {
  ALB_DATUM_ABSENT,
  ALB_DATUM_CLOSED, /* not yet looked at: see alb_open_datum */
  ALB_DATUM_NULL,
  ALB_DATUM_SCALAR,
  ALB_DATUM_DECIMAL, /* this and the next two are `count` bytes at `at` */
  ALB_DATUM_STRING,
  ALB_DATUM_LINK,
  ALB_DATUM_FAR, /* `count` is its index in the flat list */
  ALB_DATUM_LIST,
  ALB_DATUM_RECORD
} alb_datum_kind;

typedef struct alb_datum {
  const alb_json *json; /* or else it is binary */
  alb_form *form;       /* for a list, that of its elements */
  const char *at;
  size_t count;
  alb_datum_kind kind;
  bool is_typed, is_map;
} alb_datum;

typedef struct alb_document {
  alb_job *job;
  alb_datum root, far;
  /* Binary: */
  const char *bytes;
  size_t end;    /* of the values */
  size_t budget; /* the bytes that slots may still refer to; valid slots never share any */
  alb_text forms;
  /* JSON: */
  const alb_json **far_values, *versions;
  bool has_envelope;
} alb_document;

/* A member of a record, or an element of a list. Start from zeros. */
typedef struct alb_item {
  alb_datum value;
  const char *key;
  size_t key_length, number; /* `number` counts from 1 */
  /* The place in JSON. The caller may replace `value`, as it does with a far object's datum. */
  const alb_json *position;
} alb_item;

/* ---- document.c ---- */

bool alb_is_binary(const char *bytes, size_t size);
bool alb_open_document(alb_job *job, const char *bytes, size_t size, alb_document *document);
void alb_close_document(alb_document *document);
alb_datum alb_far_datum(const alb_document *document, size_t index);

/* Finds the version of `type` at which the record was saved. One above `current` is an error. */
bool alb_datum_version(const alb_document *document, const alb_datum *record, const alb_type *type,
                       uint32_t current, const alb_step *step, uint32_t *version);

/* ---- datum.c ---- */

static inline alb_datum alb_json_datum(const alb_json *json) {
  return (alb_datum){.json = json, .kind = ALB_DATUM_CLOSED};
}

static inline alb_datum alb_binary_datum(alb_form *form, const char *at) {
  return (alb_datum){.form = form, .at = at, .kind = ALB_DATUM_CLOSED};
}

/* Checks a datum, and sets its kind. */
bool alb_open_datum(alb_document *document, alb_datum *datum, const alb_step *step);

/* Moves on to the next item, which is not yet opened. Gives false past the last. */
bool alb_next_item(const alb_datum *holder, alb_item *item);

/* Gives the type name that the datum states, or NULL. */
const char *alb_datum_type_name(const alb_datum *datum, size_t *length);

const char *alb_describe_datum(const alb_datum *datum);

static inline uint32_t alb_line_of(const alb_datum *datum) {
  return datum->json ? datum->json->line : 0;
}

/* ---- dump.c ---- */

/* `limit_name` is the option that `out->limit` comes from. */
bool alb_dump_document(alb_document *document, alb_text *out, const char *limit_name);

#endif
