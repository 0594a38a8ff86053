/* Loads pointers to single things: owned objects, strings, functions and links. */
#include "reflect/object/match.h"
#include "reflect/object/side_blocks.h"
#include "reflect/object/standard.h"
#include "reflect/serial/read/reader.h"

char *alb_reader_allocate(alb_reader *reader, size_t size, size_t align, const alb_step *step) {
  char *block = alb_allocate_block(reader->job->registry, size, align, &reader->job->error);
  alb_edited(reader, step, block);
  return block;
}

static bool count_tail(alb_reader *reader, alb_filling *filling, const alb_step *step) {
  const alb_field *tail = alb_flexible_field(filling->first.type);
  if (tail && !tail->length) filling->room = (size_t)tail->value;
  if (!tail || !tail->length || filling->datum.kind != ALB_DATUM_RECORD) return true;
  for (alb_item item = {0}; alb_next_item(&filling->datum, &item);) {
    if (alb_match_field(tail->owner, item.key, item.key_length) != tail) continue;
    alb_document trial = reader->document;
    if (!alb_open_datum(&trial, &item.value, step)) return false;
    if (item.value.kind == ALB_DATUM_LIST || item.value.kind == ALB_DATUM_STRING)
      filling->room = item.value.count;
    break;
  }
  alb_scalar_rules rules = alb_field_rules(tail->length, ALB_AS_LOADING);
  return alb_job_check(reader->job, step,
                       alb_check_number(&rules, alb_unsigned(filling->room), &reader->job->error));
}

bool alb_choose_type(alb_reader *reader, const alb_type *declared, alb_filling *filling,
                     const alb_step *step) {
  alb_job *job = reader->job;
  size_t length = 0;
  const char *name = alb_datum_type_name(&filling->datum, &length);
  const alb_type *type =
      name && !filling->datum.json ? alb_map_find(&job->known, name, (uintptr_t)declared) : NULL;
  if (name && !type) {
    type = alb_match_subtype(job->registry, declared, name, length, &job->error);
    if (!type) return alb_job_check(job, step, job->error.status), false;
    if (!filling->datum.json && !alb_job_put(job, &job->known, name, (uintptr_t)declared, type))
      return false;
  }
  filling->first.type = type ? type : declared;
  if (!filling->first.type)
    return alb_job_fail(job, step, "the data names no type, so one must be given"), false;
  if (filling->first.type->size || alb_is_record(filling->first.type))
    return count_tail(reader, filling, step);
  return alb_job_fail(job, step, "the size of %s is unknown", filling->first.type->name);
}

static char *allocate_zeroed(alb_reader *reader, const alb_type *type, size_t size,
                             alb_origin origin, const alb_step *step) {
  if (origin == ALB_ORIGIN_OWNED && !alb_needs_record(type)) {
    char *block = alb_reader_allocate(reader, size, type->align, step);
    return block ? memset(block, 0, size) : NULL;
  }
  char *object = alb_allocate_recorded(reader->job->registry, type, size, origin);
  if (!object) alb_job_out_of_memory(reader->job);
  return object;
}

bool alb_make_object(alb_reader *reader, alb_filling *filling, alb_origin origin,
                     const alb_step *step) {
  const alb_type *type = filling->first.type;
  const alb_field *tail = alb_flexible_field(type);
  if (tail && !alb_count_memory(reader, filling->room, tail->type->target->size, step))
    return false;
  alb_job *job = reader->job;
  filling->first.is_fresh = true;
  if (origin == ALB_ORIGIN_OWNED && alb_needs_new(type)) {
    filling->first.at = alb_make_new(job->registry, type, &job->error);
    return alb_edited(reader, step, filling->first.at);
  }
  size_t size = alb_size_with_tail(type, filling->room);
  char *object = filling->first.at = allocate_zeroed(reader, type, size, origin, step);
  if (!object) return false;
  if (alb_init_object(type, object, filling->room, &job->error)) return true;
  alb_free_object(job->registry, type, object);
  return alb_edited(reader, step, false);
}

static bool can_be_kept(alb_value present, const alb_filling *wanted) {
  const alb_type *type = wanted->first.type;
  const alb_field *tail = alb_flexible_field(type);
  return present.address && present.type == type &&
         (!tail || alb_length_of(tail, present.address) == wanted->room);
}

static bool load_owned(alb_reader *reader, const alb_cursor *place, const alb_datum *datum,
                       alb_far_object *far, alb_step *step) {
  const alb_type *declared = alb_pointee(place->type);
  alb_value present = alb_true_object(reader->job->registry, declared, alb_load_pointer(place->at));
  size_t length;
  alb_filling filling = {.first.owned = declared->kind == ALB_KIND_POINTER ? place->owned : NULL,
                         .count = 1,
                         .datum = *datum};
  /* An edit that names no type is for the object that is there. */
  bool is_unnamed = present.address && !place->is_fresh && !alb_datum_type_name(datum, &length);
  if (!alb_choose_type(reader, is_unnamed ? present.type : declared, &filling, step)) return false;
  if (can_be_kept(present, &filling)) {
    filling.first.at = present.address;
    filling.first.is_fresh = place->is_fresh;
    return alb_fill_block(reader, &filling, far, step);
  }
  if (!alb_count_memory(reader, 1, filling.first.type->size, step) || !alb_prepare(&reader->edit) ||
      !alb_make_object(reader, &filling, ALB_ORIGIN_OWNED, step))
    return false;
  alb_replace_object(&reader->edit, place,
                     alb_upcast(filling.first.type, declared, filling.first.at));
  return alb_fill_block(reader, &filling, far, step);
}

static bool store(alb_reader *reader, const alb_cursor *place, const void *pointer) {
  if (pointer == alb_load_pointer(place->at)) return true;
  if (!alb_keep_bytes(&reader->edit, place->at, sizeof pointer, place->is_fresh)) return false;
  alb_store_pointer(place->at, pointer);
  return true;
}

const char *alb_keep_text(alb_reader *reader, const alb_datum *text, const char *advice,
                          const alb_step *step) {
  size_t limit = reader->job->options.max_kept_text;
  bool is_new;
  const char *interned = alb_intern(reader->job->registry, text->at, text->count, &is_new);
  if (!interned) return alb_job_out_of_memory(reader->job), NULL;
  if (!is_new) return interned;
  if (!alb_job_push(reader->job, &reader->interned, (const void *)&interned, sizeof interned))
    return alb_unintern(reader->job->registry, interned), NULL;
  if (reader->kept_text <= limit) return interned;
  alb_job_fail(reader->job, step,
               "the registry keeps over %zu bytes of text from earlier loads (max_kept_text): %s",
               limit, advice);
  return NULL;
}

static bool load_string(alb_reader *reader, const alb_cursor *place, const alb_datum *text,
                        const alb_step *step) {
  const char *present = alb_load_pointer(place->at);
  if (memchr(text->at, 0, text->count))
    return alb_job_fail(reader->job, step, "the string has a zero byte, where C would end it");
  if (!place->owned && !place->type->target_const)
    return alb_job_fail(reader->job, step, "to hold a string, the field must be `owned` or const");
  if (place->owned && present && alb_spells(text->at, text->count, present)) return true;
  if (!alb_count_memory(reader, text->count + 1, 1, step)) return false;
  if (!place->owned) {
    const char *kept =
        alb_keep_text(reader, text, "make the field a `char *` that is `owned`", step);
    return kept && store(reader, place, kept);
  }
  char *copy =
      alb_prepare(&reader->edit) ? alb_reader_allocate(reader, text->count + 1, 1, step) : NULL;
  if (!copy) return false;
  memcpy(copy, text->at, text->count);
  copy[text->count] = '\0';
  alb_replace_object(&reader->edit, place, copy);
  return true;
}

static bool load_function(alb_reader *reader, const alb_cursor *place, const alb_datum *name,
                          const alb_step *step) {
  if (name->kind != ALB_DATUM_STRING)
    return alb_mismatch(reader, "the name of a function", name, step);
  const alb_function *function =
      alb_named_function(reader->job, place, name->at, name->count, step);
  return function && store(reader, place, alb_load_pointer((const void *)&function->address));
}

static bool load_null(alb_reader *reader, const alb_cursor *place) {
  if (!place->owned || !alb_load_pointer(place->at)) return store(reader, place, NULL);
  if (!alb_prepare(&reader->edit)) return false;
  alb_replace_object(&reader->edit, place, NULL);
  return true;
}

bool alb_load_pointer_value(alb_reader *reader, const alb_cursor *place, alb_datum *datum,
                            alb_step *step) {
  const alb_type *target = alb_pointee(place->type);
  alb_far_object *far;
  size_t count;
  if (!alb_take_datum(reader, datum, step, &far)) return false;
  if (datum->kind == ALB_DATUM_NULL) return load_null(reader, place);
  if (target->kind == ALB_KIND_FUNCTION) return load_function(reader, place, datum, step);
  if (target->kind == ALB_KIND_CHAR && datum->kind == ALB_DATUM_STRING)
    return load_string(reader, place, datum, step);
  if (target->kind == ALB_KIND_CHAR && (place->owned || place->type->target_const))
    return alb_mismatch(reader, "a string", datum, step);
  if (place->owned && datum->kind == ALB_DATUM_LINK)
    return alb_job_fail(reader->job, step,
                        "the field is `owned`, so it cannot share another's object");
  if (place->owned) return load_owned(reader, place, datum, far, step);
  if (datum->kind != ALB_DATUM_LINK)
    return alb_mismatch(reader, "null or {\"$ref\": path}, as the field is not `owned`", datum,
                        step);
  return alb_add_link(reader, place, datum, &count, step);
}
