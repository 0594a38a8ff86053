#include "reflect/serial/format/data.h"

static bool damaged(const alb_document *document, const alb_step *step, const char *what) {
  return alb_job_fail(document->job, step, "the data is damaged: %s", what);
}

/* Refuses a record whose present members overlap, so that no byte is visited twice. */
static bool open_record(const alb_document *document, alb_datum *record, const alb_step *step) {
  const alb_form *form = record->form;
  size_t size = form->fixed_size;
  for (size_t i = 0; form->flag_bytes && i < form->count && size <= form->size; i++)
    if (form->members[i].flag && alb_is_present(&form->members[i], record->at))
      size += form->members[i].form->size;
  record->kind = ALB_DATUM_RECORD;
  return size <= form->size || damaged(document, step, "a union has several members");
}

static bool open_slot(alb_document *document, alb_datum *datum, const alb_step *step) {
  static const alb_datum_kind kinds[] = {ALB_DATUM_NULL,   ALB_DATUM_STRING, ALB_DATUM_DECIMAL,
                                         ALB_DATUM_LINK,   ALB_DATUM_FAR,    ALB_DATUM_CLOSED,
                                         ALB_DATUM_CLOSED, ALB_DATUM_LIST,   ALB_DATUM_LIST};
  uint64_t kind = alb_get_bits(datum->at, 1), index = alb_get_bits(datum->at + 1, 3);
  uint64_t count = alb_get_bits(datum->at + 4, 4), offset = alb_get_bits(datum->at + 8, 8),
           size = count;
  if (kind > ALB_SLOT_MAP) return damaged(document, step, "a slot is of no known kind");
  *datum = (alb_datum){.count = count,
                       .kind = kinds[kind],
                       .is_typed = kind == ALB_SLOT_TYPED,
                       .is_map = kind == ALB_SLOT_MAP};
  if (kind == ALB_SLOT_NULL) return true;
  if (kind == ALB_SLOT_FAR) {
    datum->count = offset;
    return offset < document->far.count || damaged(document, step, "a slot names no object");
  }
  if (kind >= ALB_SLOT_OBJECT) {
    if (index >= ALB_COUNT(alb_form *, document->forms))
      return damaged(document, step, "a slot has no form");
    datum->form = ALB_ITEMS(alb_form *, document->forms)[index];
    size = (datum->kind == ALB_DATUM_LIST ? count : 1) * datum->form->size;
  }
  if (offset < ALB_HEADER_SIZE || offset > document->end || size > document->end - offset ||
      size > document->budget)
    return damaged(document, step, "a slot points outside the values, or to some that are taken");
  document->budget -= size;
  datum->at = document->bytes + offset;
  return true;
}

static bool open_binary(alb_document *document, alb_datum *datum, const alb_step *step) {
  while (datum->kind == ALB_DATUM_CLOSED && datum->form->kind == ALB_FORM_SLOT)
    if (!open_slot(document, datum, step)) return false;
  if (datum->kind != ALB_DATUM_CLOSED) return true;
  alb_form *form = datum->form;
  if (form->kind == ALB_FORM_RECORD) return open_record(document, datum, step);
  const char *end = form->kind == ALB_FORM_TEXT ? memchr(datum->at, 0, form->size) : NULL;
  datum->kind = form->kind == ALB_FORM_TEXT    ? ALB_DATUM_STRING
                : form->kind == ALB_FORM_ARRAY ? ALB_DATUM_LIST
                                               : ALB_DATUM_SCALAR;
  datum->count = end ? (size_t)(end - datum->at) : form->count;
  if (form->element) datum->form = form->element;
  return true;
}

static int hex_value(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  return (digit | 0x20) >= 'a' && (digit | 0x20) <= 'f' ? (digit | 0x20) - 'a' + 10 : -1;
}

static bool open_hex(const alb_document *document, const alb_json *hex, alb_datum *datum,
                     const alb_step *step) {
  bool is_hex = hex->kind == ALB_JSON_STRING && hex->count % 2 == 0;
  for (size_t i = 0; is_hex && i < hex->count; i++) is_hex = hex_value(hex->text[i]) >= 0;
  if (!is_hex) return alb_job_fail(document->job, step, "\"$bytes\" must be pairs of hex digits");
  char *bytes = alb_job_allocate(document->job, hex->count / 2, 1);
  for (size_t i = 0; bytes && i < hex->count / 2; i++)
    bytes[i] = (char)(hex_value(hex->text[2 * i]) * 16 + hex_value(hex->text[2 * i + 1]));
  datum->kind = ALB_DATUM_STRING, datum->at = bytes, datum->count = hex->count / 2;
  return bytes != NULL;
}

static bool open_far(const alb_document *document, const alb_json *index, alb_datum *datum,
                     const alb_step *step) {
  if (index->kind != ALB_JSON_NUMBER ||
      !alb_parse_index(index->text, index->count, document->far.count, &datum->count))
    return alb_job_fail(document->job, step,
                        "\"$object\" must be an index into \"$objects\", which has %zu",
                        document->far.count);
  datum->kind = ALB_DATUM_FAR;
  return true;
}

static bool open_json(alb_document *document, alb_datum *datum, const alb_step *step) {
  static const alb_datum_kind kinds[] = {ALB_DATUM_NULL,   ALB_DATUM_SCALAR, ALB_DATUM_SCALAR,
                                         ALB_DATUM_SCALAR, ALB_DATUM_STRING, ALB_DATUM_LIST,
                                         ALB_DATUM_RECORD};
  const alb_json *json = datum->json;
  datum->kind = kinds[json->kind], datum->count = json->count;
  if (json->kind == ALB_JSON_STRING) datum->at = json->text;
  const alb_json *only = json->kind == ALB_JSON_OBJECT && json->count == 1 ? json->first : NULL;
  if (!only || only->key[0] != '$') return true;
  if (alb_spells(only->key, only->key_length, "$bytes"))
    return open_hex(document, only, datum, step);
  if (alb_spells(only->key, only->key_length, "$object"))
    return open_far(document, only, datum, step);
  if (!alb_spells(only->key, only->key_length, "$ref")) return true;
  alb_datum path = alb_json_datum(only);
  if (!open_json(document, &path, step)) return false;
  datum->kind = ALB_DATUM_LINK, datum->at = path.at, datum->count = path.count;
  return path.kind == ALB_DATUM_STRING ||
         alb_job_fail(document->job, step, "\"$ref\" must be a path");
}

bool alb_open_datum(alb_document *document, alb_datum *datum, const alb_step *step) {
  if (datum->kind != ALB_DATUM_CLOSED) return true;
  return (datum->json ? open_json : open_binary)(document, datum, step) &&
         (datum->kind != ALB_DATUM_LIST || alb_job_allow_count(document->job, step, datum->count));
}

bool alb_next_item(const alb_datum *holder, alb_item *item) {
  if (holder->json) {
    const alb_json *next = item->number ? item->position->next : holder->json->first;
    if (next)
      *item = (alb_item){alb_json_datum(next), next->key, next->key_length, item->number + 1, next};
    return next != NULL;
  }
  alb_form *form = holder->form;
  if (holder->kind == ALB_DATUM_LIST) {
    if (item->number >= holder->count) return false;
    item->value = alb_binary_datum(form, holder->at + item->number++ * form->size);
    return true;
  }
  while (item->number < form->count) {
    const alb_member *member = &form->members[item->number++];
    if (!alb_is_present(member, holder->at)) continue;
    *item = (alb_item){alb_binary_datum(member->form, holder->at + member->offset), member->name,
                       strlen(member->name), item->number, NULL};
    return true;
  }
  return false;
}

const char *alb_datum_type_name(const alb_datum *datum, size_t *length) {
  if (datum->kind != ALB_DATUM_RECORD || !(datum->json || datum->is_typed)) return NULL;
  if (!datum->json) return *length = strlen(datum->form->name), datum->form->name;
  const alb_json *name = alb_json_get(datum->json, "$type");
  if (!name) return NULL;
  *length = name->kind == ALB_JSON_STRING ? name->count : 0;
  return *length ? name->text : "";
}

const char *alb_describe_datum(const alb_datum *datum) {
  static const char *const names[] = {"nothing",  "nothing",  "null",      "a number",
                                      "a number", "a string", "a pointer", "an object",
                                      "an array", "an object"};
  if (datum->kind != ALB_DATUM_SCALAR) return names[datum->kind];
  if (datum->json) return datum->json->kind == ALB_JSON_NUMBER ? "a number" : "a bool";
  return datum->form->kind == ALB_FORM_ENUM   ? "an enum"
         : datum->form->kind == ALB_FORM_BOOL ? "a bool"
                                              : "a number";
}
