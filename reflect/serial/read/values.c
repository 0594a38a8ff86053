/* Loads numbers, text and fixed arrays, and picks the way for all else. */
#include "reflect/serial/format/batch.h"
#include "reflect/serial/read/reader.h"

bool alb_mismatch(alb_reader *reader, const char *wanted, const alb_datum *datum,
                  const alb_step *step) {
  return alb_job_fail(reader->job, step, "expected %s, got %s", wanted, alb_describe_datum(datum));
}

/* Plain `char` has a sign on some targets and none on others, so it also takes the other's byte. */
static bool is_other_char(const alb_cursor *place, const alb_datum *datum, unsigned char *byte) {
  if (place->type->kind != ALB_KIND_CHAR || (place->field && place->field->bit_width)) return false;
  alb_scalar_rules other = {.type = alb_builtin(place->type->is_signed ? ALB_T_UINT8 : ALB_T_INT8)};
  if (datum->json) return alb_json_read_scalar(datum->json, &other, byte, NULL) == ALB_OK;
  if (datum->kind != ALB_DATUM_SCALAR || datum->form->type != other.type) return false;
  *byte = (unsigned char)*datum->at;
  return true;
}

bool alb_read_scalar(alb_reader *reader, const alb_cursor *place, const alb_datum *datum, void *at,
                     const alb_step *step) {
  alb_scalar_rules rules = {place->type, place->field, place->checks,
                            ALB_AS_LOADING | (place->is_raw ? ALB_FIT_ONLY : 0)};
  alb_error *error = &reader->job->error;
  unsigned char byte;
  if (is_other_char(place, datum, &byte))
    return alb_job_check(reader->job, step,
                         alb_convert_scalar(place->type, NULL, &byte, &rules, at, error));
  if (datum->json)
    return alb_job_check(reader->job, step, alb_json_read_scalar(datum->json, &rules, at, error));
  if (datum->kind == ALB_DATUM_SCALAR) {
    uint64_t bits = 0;
    alb_copy_ordered(&bits, datum->at, datum->form->size);
    return alb_job_check(reader->job, step,
                         alb_convert_scalar(datum->form->type, NULL, &bits, &rules, at, error));
  }
  if (datum->kind != ALB_DATUM_STRING && datum->kind != ALB_DATUM_DECIMAL)
    return alb_mismatch(reader, place->type->name, datum, step);
  alb_json text = {.text = datum->at,
                   .count = (uint32_t)datum->count,
                   .kind = datum->kind == ALB_DATUM_STRING ? ALB_JSON_STRING : ALB_JSON_NUMBER};
  return alb_job_check(reader->job, step, alb_json_read_scalar(&text, &rules, at, error));
}

static bool load_chars(alb_reader *reader, const alb_cursor *place, const alb_datum *text,
                       const alb_step *step) {
  size_t size = place->type->count, length = text->kind == ALB_DATUM_NULL ? 0 : text->count;
  if (length >= size)
    return alb_job_fail(reader->job, step, "a string of %zu bytes is too long (at most %zu)",
                        length, size - 1);
  if (length && memchr(text->at, 0, length))
    return alb_job_fail(reader->job, step, "the string has a zero byte, where C would end it");
  if (!alb_touch(reader, place, size)) return false;
  if (length) memcpy(place->at, text->at, length);
  memset(place->at + length, 0, size - length);
  return true;
}

static bool load_array(alb_reader *reader, const alb_cursor *place, const alb_type *array,
                       const alb_datum *datum, alb_step *step) {
  bool is_text = array->target->kind == ALB_KIND_CHAR;
  if (!array->count)
    return alb_job_fail(reader->job, step, "its length is unknown: mark the field `len(count)`");
  if (is_text && (datum->kind == ALB_DATUM_STRING || datum->kind == ALB_DATUM_NULL))
    return load_chars(reader, place, datum, step);
  if (alb_is_text(array->target, place->is_raw))
    return alb_mismatch(reader, "a string", datum, step);
  if (datum->kind != ALB_DATUM_LIST) return alb_mismatch(reader, "an array", datum, step);
  if (datum->count > array->count)
    return alb_job_fail(reader->job, step, "%zu elements are too many (at most %zu)", datum->count,
                        array->count);
  alb_filling filling = {alb_element_cursor(place, array->target, place->at), datum->count,
                         .is_list = true, .datum = *datum};
  return alb_fill_values(reader, &filling, step);
}

bool alb_load_value(alb_reader *reader, const alb_cursor *place, alb_datum *datum, alb_step *step) {
  const alb_type *type = place->type;
  if (place->field && place->field->element) return alb_load_container(reader, place, datum, step);
  if (type->standard) return alb_load_standard(reader, place, datum, step);
  if (type->kind == ALB_KIND_POINTER) return alb_load_pointer_value(reader, place, datum, step);
  alb_far_object *far;
  if (!alb_take_datum(reader, datum, step, &far)) return false;
  if (far) *far = (alb_far_object){type, place->owned, place->at, 1, false, true};
  if (alb_is_long_double(type) && place->is_raw && datum->kind == ALB_DATUM_LIST)
    return load_array(reader, place, alb_long_double_bytes(), datum, step);
  if (alb_is_scalar(type))
    return alb_touch(reader, place, place->field ? alb_field_extent(place->field) : type->size) &&
           alb_read_scalar(reader, place, datum, place->at, step);
  if (type->kind == ALB_KIND_ARRAY) return load_array(reader, place, type, datum, step);
  if (!alb_is_record(type))
    return alb_job_fail(reader->job, step, "the size of %s is unknown", type->name);
  return datum->kind == ALB_DATUM_RECORD ? alb_load_record(reader, place, datum, step)
                                         : alb_mismatch(reader, "an object", datum, step);
}

/* A batch serves where the data has just this build's form, and nothing need be undone. */
static bool find_batch(alb_reader *reader, const alb_filling *filling, const alb_batch **batch) {
  const alb_datum *datum = &filling->datum;
  *batch = NULL;
  if (datum->json || !filling->first.is_fresh || filling->kept ||
      datum->kind != (filling->is_list ? ALB_DATUM_LIST : ALB_DATUM_RECORD))
    return true;
  alb_form *own = alb_form_of(reader->job, &filling->first);
  return own && (!own->is_plain || !alb_same_form(datum->form, own) ||
                 alb_batch_for(reader->job, own, &filling->first, batch));
}

bool alb_fill_list(alb_reader *reader, const alb_filling *filling, const alb_cursor *container,
                   size_t done, alb_step *step) {
  const alb_cursor *first = &filling->first;
  for (alb_item item = {.number = done}; alb_next_item(&filling->datum, &item);) {
    alb_step index = alb_item_step(step, &item);
    size_t i = index.index;
    alb_cursor element = alb_element_cursor(first, first->type,
                                            container ? alb_element_at(container, i)
                                                      : first->at + i * first->type->size);
    element.is_fresh &= i >= filling->kept;
    if (!alb_load_value(reader, &element, &item.value, &index)) return false;
  }
  return true;
}

/* Whatever happens, blank values are all started before it returns. */
bool alb_fill_values(alb_reader *reader, const alb_filling *filling, alb_step *step) {
  const alb_cursor *first = &filling->first;
  const alb_batch *batch = NULL;
  size_t given = filling->is_list ? filling->datum.count : 1;
  bool is_ready = (!filling->is_list || alb_job_enter(reader->job, step)) &&
                  find_batch(reader, filling, &batch);
  size_t done = batch ? alb_batch_load(batch, filling->is_blank ? first->type : NULL, first->at,
                                       filling->datum.at, given)
                      : 0;
  if (filling->is_blank)
    alb_construct_values(first->type, first->at + done * first->type->size, filling->count - done,
                         NULL);
  if (!is_ready) return false;
  if (filling->is_list) {
    bool filled = alb_load_pointer_list(reader, filling, step, &done) &&
                  alb_fill_list(reader, filling, NULL, done, step);
    reader->job->depth--;
    return filled;
  }
  alb_datum datum = filling->datum;
  return done || alb_load_value(reader, first, &datum, step);
}
