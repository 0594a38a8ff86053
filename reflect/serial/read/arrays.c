/* Loads arrays that have a `len`: in place where there is room, and otherwise in a new block. */
#include "reflect/serial/read/reader.h"

/* The array as it is, and what it is to become. */
typedef struct resizing {
  const alb_cursor *place;
  alb_filling filling;
  alb_list_storage old;
  bool is_within; /* its struct */
  size_t spare;   /* elements that a new block has room for beyond those loaded */
} resizing;

static bool replace_block(alb_reader *reader, resizing *array, bool is_null, const alb_step *step) {
  alb_filling *filling = &array->filling;
  const alb_type *type = filling->first.type;
  size_t count = filling->count, kept = array->old.count < count ? array->old.count : count;
  if (!alb_count_memory(reader, count, type->size, step) ||
      !alb_edited(
          reader, step,
          alb_replace_block(&reader->edit, array->place, is_null ? SIZE_MAX : count, array->spare)))
    return false;
  char *block = alb_load_pointer(array->place->at);
  if (block && kept) alb_note_move(reader, array->old.first, block, kept * type->size);
  filling->first.at = block, filling->first.is_fresh = true;
  filling->kept = kept, filling->is_blank = block && !kept && !alb_runs_operations(type);
  if (!block || filling->is_blank) return true;
  alb_cursor added = alb_element_cursor(&filling->first, type, block + kept * type->size);
  return alb_edited(reader, step,
                    alb_runs_operations(type)
                        ? alb_start_values(&reader->edit, &added, count - kept)
                        : alb_construct_values(type, added.at, count - kept, NULL));
}

/* Hooks run on every element of an array within a struct, in use or not. Otherwise those past the
   length hold nothing, whatever their bytes. */
static bool resize_in_place(alb_reader *reader, resizing *array) {
  const alb_type *declared = array->place->type;
  size_t count = array->filling.count, old = array->old.count;
  bool is_fixed = array->is_within && declared->count,
       all_valid = is_fixed && (declared->traits & ALB_TRAIT_FINALIZE);
  alb_cursor changed = array->filling.first;
  changed.at += (count < old ? count : old) * changed.type->size;
  if (count < old)
    return alb_end_values(&reader->edit, &changed, old - count) &&
           (!all_valid || alb_start_values(&reader->edit, &changed, old - count));
  return count == old || all_valid || (is_fixed && changed.is_fresh) ||
         alb_start_values(&reader->edit, &changed, count - old);
}

static resizing look_at(const alb_reader *reader, const alb_cursor *place) {
  alb_list_storage old = alb_storage_of(reader->job->registry, place);
  return (resizing){
      place,
      {alb_element_cursor(place, alb_element_type(place->field), old.first), .is_list = true},
      old,
      place->type->kind == ALB_KIND_ARRAY,
      0};
}

/* The field may not be a capacity after all. So it keeps its value, and the block is made to fit.
 */
static void plan_spare_room(alb_reader *reader, resizing *array, alb_extent *extent) {
  const alb_type *element = array->filling.first.type;
  bool stays_null =
      extent->is_null && (element->kind == ALB_KIND_CHAR ||
                          (array->place->field->length->roles & ALB_ROLE_SHARED_LENGTH));
  if (extent->claimed <= extent->count || stays_null || !element->size) return;
  size_t spare = extent->claimed - extent->count;
  if (extent->claimed > ALB_MAX_SIZE / element->size ||
      spare > (reader->memory_limit - reader->spare_bytes) / element->size) {
    extent->claimed = 0;
    return;
  }
  reader->spare_bytes += spare * element->size;
  array->spare = spare;
}

static bool make_room(alb_reader *reader, resizing *array, alb_extent *extent,
                      const alb_step *step) {
  const alb_field *field = array->place->field;
  size_t count = array->filling.count;
  bool has_spare = array->is_within || (field->capacity && field->capacity != field->length);
  if (array->is_within && count > array->old.room)
    return alb_job_fail(reader->job, step, "%zu elements are too many (at most %zu)", count,
                        array->old.room);
  if (field->likely_capacity) plan_spare_room(reader, array, extent);
  bool lacks_room =
      array->spare && extent->claimed > alb_likely_room_of(field, array->place->at - field->offset);
  if (array->old.is_ours && !extent->is_null && !lacks_room &&
      (has_spare ? count <= array->old.room : count == array->old.count))
    return resize_in_place(reader, array);
  bool is_null = extent->is_null || (!count && array->filling.first.type->kind != ALB_KIND_CHAR);
  is_null &= !array->spare;
  if (is_null && !array->filling.first.at) return true;
  if (!array->place->is_fresh && field->owner->partial && field->length && !field->capacity &&
      array->old.is_ours && (count != array->old.count || !array->spare))
    return alb_job_fail(reader->job, step,
                        "its length cannot change in a running object, as a member that is skipped "
                        "may be its capacity: "
                        "mark the field `capacity(%s)` if none is",
                        field->length->name);
  extent->has_new_block = true;
  return replace_block(reader, array, is_null, step);
}

/* Undoing moves the kept bytes back to the old block, so they must be as they were by then. */
static bool fill_bytes(alb_reader *reader, const resizing *array) {
  const alb_filling *filling = &array->filling;
  if (!filling->count) return true;
  alb_cursor bytes = filling->first;
  if (filling->kept) bytes.is_fresh = array->place->is_fresh;
  if (!filling->is_blank && !alb_touch(reader, &bytes, filling->count)) return false;
  memset(filling->first.at, 0, filling->count);
  if (filling->datum.count) memcpy(filling->first.at, filling->datum.at, filling->datum.count);
  return true;
}

static bool load_slice(alb_reader *reader, resizing *array, const alb_datum *path,
                       alb_extent *extent, alb_step *step) {
  const alb_field *field = array->place->field;
  if (array->place->owned || array->is_within)
    return alb_mismatch(reader, "an array of its own", path, step);
  if (!replace_block(reader, array, true, step) ||
      !alb_add_link(reader, array->place, path, &extent->count, step))
    return false;
  return field->length || field->formula || extent->count == (size_t)field->value ||
         alb_job_fail(reader->job, step, "expected %lld elements, got %zu", (long long)field->value,
                      extent->count);
}

static bool find_count(alb_reader *reader, const resizing *array, const alb_datum *datum,
                       alb_extent *extent, const alb_step *step) {
  const alb_field *field = array->place->field;
  const alb_type *element = array->filling.first.type;
  bool is_bytes = element->size == 1 && alb_is_integer(element) && !array->place->checks.ranged;
  extent->is_null = datum->kind == ALB_DATUM_NULL && !array->is_within;
  if (datum->kind == ALB_DATUM_ABSENT) return true;
  if (datum->kind != ALB_DATUM_LIST && datum->kind != ALB_DATUM_NULL &&
      !(datum->kind == ALB_DATUM_STRING && (is_bytes || element->kind == ALB_KIND_CHAR)))
    return alb_mismatch(reader, element->kind == ALB_KIND_CHAR ? "a string" : "an array", datum,
                        step);
  extent->count = datum->kind == ALB_DATUM_NULL ? 0 : datum->count;
  if (field->length || field->formula || extent->is_null) return true;
  if (extent->count > (size_t)field->value)
    return alb_job_fail(reader->job, step, "%zu elements are too many (at most %lld)",
                        extent->count, (long long)field->value);
  extent->count = (size_t)field->value;
  return true;
}

bool alb_load_counted(alb_reader *reader, const alb_cursor *place, alb_datum *datum,
                      alb_extent *extent, alb_step *step) {
  resizing array = look_at(reader, place);
  alb_filling *filling = &array.filling;
  alb_far_object *far;
  if (!alb_take_datum(reader, datum, step, &far)) return false;
  if (datum->kind == ALB_DATUM_LINK) return load_slice(reader, &array, datum, extent, step);
  if (!find_count(reader, &array, datum, extent, step)) return false;
  filling->count = extent->count;
  filling->datum = *datum;
  if (!make_room(reader, &array, extent, step)) return false;
  if (datum->kind == ALB_DATUM_STRING) return fill_bytes(reader, &array);
  if (datum->kind == ALB_DATUM_LIST && filling->count)
    return alb_fill_block(reader, filling, far, step);
  if (filling->is_blank)
    alb_construct_values(filling->first.type, filling->first.at, filling->count, NULL);
  return true;
}
