/* Loads the types of C++'s standard library, and prepares a running class for a load. */
#include "reflect/object/standard.h"

#include "reflect/serial/read/reader.h"

static bool load_string(alb_reader *reader, const alb_cursor *place, const alb_datum *datum,
                        const alb_step *step) {
  if (datum->kind != ALB_DATUM_STRING && datum->kind != ALB_DATUM_NULL)
    return alb_mismatch(reader, "a string", datum, step);
  size_t length = datum->kind == ALB_DATUM_NULL ? 0 : datum->count;
  const char *text = length ? datum->at : "";
  if (!alb_count_memory(reader, length + 1, 1, step)) return false;
  if (length && place->type->standard == ALB_STD_TEXT_VIEW)
    text = alb_keep_text(reader, datum, "make the field a std::string", step);
  return text && alb_edited(reader, step, alb_set_std_text(&reader->edit, place, text, length));
}

static bool load_optional(alb_reader *reader, const alb_cursor *list, alb_datum *datum,
                          alb_step *step) {
  if (!alb_open_datum(&reader->document, datum, step)) return false;
  size_t old = alb_element_count(list), count = datum->kind != ALB_DATUM_NULL;
  if (!alb_set_loaded_count(reader, list, count, step)) return false;
  if (!count) return true;
  alb_cursor value = alb_element_cursor(list, list->field->element, alb_element_at(list, 0));
  value.is_fresh |= !old;
  return alb_load_value(reader, &value, datum, step);
}

/* ---- Smart pointers. Each shared object is noted with its pointer, for the links to it. ---- */

static alb_value *holder_of(const alb_reader *reader, const void *object) {
  return alb_map_find(&reader->job->known, object, (uintptr_t)reader);
}

static bool note_holder(alb_reader *reader, const alb_cursor *pointer, const void *object) {
  if (pointer->type->standard == ALB_STD_UNIQUE) return true;
  alb_value *holder = alb_job_allocate(reader->job, sizeof *holder, _Alignof(alb_value));
  if (holder) *holder = (alb_value){pointer->type, pointer->at};
  return holder && alb_job_put(reader->job, &reader->job->known, object, (uintptr_t)reader, holder);
}

bool alb_share_loaded(alb_reader *reader, const alb_link *link, alb_value object, void *pointer) {
  const alb_value *holder = holder_of(reader, object.address);
  alb_cursor place = {link->smart, link->at - link->smart->fields->offset,
                      .is_fresh = link->is_fresh};
  if (!holder || holder->type->standard != link->smart->standard)
    return alb_job_fail(reader->job, link->step, "it points to an object that cannot be shared");
  return alb_edited(reader, link->step, alb_repoint(&reader->edit, &place, pointer, *holder));
}

/* Only a merge may write to an object that others share, and only once. */
static bool can_keep(const alb_reader *reader, const alb_cursor *pointer,
                     const alb_cursor *object) {
  if (alb_is_sole_owner(pointer->type, pointer->at)) return true;
  return !pointer->is_fresh && !holder_of(reader, object->at);
}

static bool make_held(alb_reader *reader, const alb_cursor *pointer, alb_cursor *object,
                      const alb_step *step) {
  alb_edit *edit = &reader->edit;
  const alb_type *type = object->type;
  if (!alb_count_memory(reader, 1, type->size, step)) return false;
  object->is_fresh = true;
  object->at = alb_check_deletable(pointer->type, type, edit->error)
                   ? alb_make_new(edit->registry, type, edit->error)
                   : NULL;
  return alb_edited(reader, step,
                    object->at &&
                        alb_repoint(edit, pointer,
                                    alb_upcast(type, alb_held_type(pointer->type), object->at),
                                    (alb_value){0}));
}

static bool load_held(alb_reader *reader, const alb_cursor *pointer, const alb_datum *datum,
                      alb_far_object *far, alb_step *step) {
  alb_cursor contents = alb_open_standard(pointer);
  alb_cursor present = alb_pointee_cursor(reader->job->registry, &contents);
  alb_filling filling = {.count = 1, .datum = *datum};
  size_t length;
  bool is_unnamed = present.at && !pointer->is_fresh && !alb_datum_type_name(datum, &length);
  if (!alb_choose_type(reader, is_unnamed ? present.type : alb_held_type(pointer->type), &filling,
                       step))
    return false;
  if (present.at && present.type == filling.first.type && can_keep(reader, pointer, &present)) {
    filling.first.at = present.at;
    filling.first.is_fresh = pointer->is_fresh;
  } else if (!make_held(reader, pointer, &filling.first, step)) {
    return false;
  }
  return note_holder(reader, pointer, filling.first.at) &&
         alb_fill_block(reader, &filling, far, step);
}

static bool load_smart_pointer(alb_reader *reader, const alb_cursor *pointer, alb_datum *datum,
                               alb_step *step) {
  alb_cursor contents = alb_open_standard(pointer);
  alb_far_object *far;
  size_t count;
  if (!alb_take_datum(reader, datum, step, &far)) return false;
  if (datum->kind == ALB_DATUM_NULL)
    return !alb_load_pointer(contents.at) ||
           alb_edited(reader, step, alb_repoint(&reader->edit, pointer, NULL, (alb_value){0}));
  if (datum->kind != ALB_DATUM_LINK) return load_held(reader, pointer, datum, far, step);
  if (pointer->type->standard == ALB_STD_UNIQUE)
    return alb_job_fail(reader->job, step, "a %s cannot share another's object",
                        pointer->type->name);
  return alb_add_link(reader, &contents, datum, &count, step);
}

bool alb_load_standard(alb_reader *reader, const alb_cursor *place, alb_datum *datum,
                       alb_step *step) {
  const alb_type *type = place->type;
  alb_cursor contents = alb_open_standard(place);
  alb_far_object *far;
  if (!alb_edited(reader, step, alb_require_std_code(type, &reader->job->error))) return false;
  if (alb_is_smart_pointer(type)) return load_smart_pointer(reader, place, datum, step);
  if (type->standard == ALB_STD_OPTIONAL) return load_optional(reader, &contents, datum, step);
  if (alb_is_std_list(type) && type->standard != ALB_STD_SPAN)
    return alb_load_container(reader, &contents, datum, step);
  if (!alb_take_datum(reader, datum, step, &far)) return false;
  if (alb_is_std_text(type)) return load_string(reader, place, datum, step);
  return datum->kind == ALB_DATUM_NULL ||
         alb_job_fail(reader->job, step, "a %s cannot be loaded", type->name);
}

/* ---- Resetting ---- */

static bool take_default(alb_reader *reader, const alb_cursor *place, char *model) {
  const alb_type *type = place->type;
  if (alb_why_immovable(type)) return true;
  char *value = alb_job_allocate(reader->job, type->size, type->align);
  if (!value || !alb_move_construct(type, value, model, &reader->job->error)) return false;
  if (alb_replace_value(&reader->edit, place, value)) return true;
  alb_finalize_values(type, value, 1);
  return false;
}

static bool reset_fields(alb_reader *reader, const alb_cursor *record, char *model);

/* A plain pointer in the model may lead into the model itself, so none is taken. */
static bool reset_field(alb_reader *reader, const alb_cursor *place, char *model) {
  const alb_field *field = place->field;
  const alb_type *type = place->type;
  if (alb_is_left_out(reader->job, field) || field->roles || field->is_const ||
      alb_is_sequence(field) || type->standard == ALB_STD_SPAN ||
      type->standard == ALB_STD_FUNCTION)
    return true;
  if (type->standard) return take_default(reader, place, model);
  if (alb_is_record(type)) return reset_fields(reader, place, model);
  if (type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_OPERATIONS | ALB_TRAIT_FINALIZE)) return true;
  if (!alb_touch(reader, place, alb_field_extent(field))) return false;
  alb_copy_field(field, place->at, model);
  return true;
}

static bool reset_fields(alb_reader *reader, const alb_cursor *record, char *model) {
  for (size_t i = 0; i < record->type->count; i++) {
    const alb_field *field = &record->type->fields[i];
    alb_cursor place = alb_field_cursor(record, field);
    if (!reset_field(reader, &place, model + field->offset)) return false;
  }
  return true;
}

bool alb_reset_class(alb_reader *reader, const alb_cursor *object, const alb_step *step) {
  alb_cursor model;
  if (alb_why_unconstructible(object->type) || object->type->standard) return true;
  return alb_make_stand_in(reader, object->type, &model, step) &&
         alb_edited(reader, step, reset_fields(reader, object, model.at));
}
