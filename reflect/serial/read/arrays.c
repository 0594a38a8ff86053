/* Loads arrays that have a `len`: in place where there is room, and otherwise in a new block. */
#include "reflect/object/release.h"
#include "reflect/object/releaser.h"
#include "reflect/object/side_blocks.h"
#include "reflect/serial/format/batch.h"
#include "reflect/serial/read/reader.h"

/* The array as it is, and what it is to become. */
typedef struct resizing {
  const alb_cursor *place;
  alb_filling filling;
  size_t old_count, room;
  bool is_within, is_ours; /* it may be written, and freed */
} resizing;

static void end_block(alb_registry *registry, const alb_change *change, char *block, size_t count,
                      size_t size) {
  const alb_type *type = alb_element_type(change->field);
  size_t kept = change->old_count < change->count ? change->old_count : change->count;
  alb_release_elements(registry, type, alb_owning(change->field), block + kept * type->size,
                       count - kept);
  alb_forget_side_block(registry, block, change->at);
  alb_invalidate_range(registry, block, size);
  alb_free_elements(registry, alb_owning(change->field), block, size);
}

/* `size` is 0 if the old block was not ours. */
static void commit_block(alb_registry *registry, const alb_change *change) {
  if (change->size) end_block(registry, change, change->old, change->old_count, change->size);
}

static void undo_block(alb_registry *registry, const alb_change *change) {
  size_t kept = change->old_count < change->count ? change->old_count : change->count;
  size_t size = kept * alb_element_type(change->field)->size;
  alb_store_pointer(change->at, change->old);
  /* A container in an element has its old contents again, but perhaps in other storage. */
  if (change->made && size) memcpy(change->old, change->made, size);
  alb_move_side_blocks(registry, change->made, change->old, size);
  if (change->made)
    end_block(registry, change, change->made, change->count,
              alb_block_size(change->field, change->count));
}

/* The first elements move to the new block as they are. */
static bool replace_block(alb_reader *reader, resizing *array, bool is_null, const alb_step *step) {
  static const alb_change_kind kind = {commit_block, undo_block};
  alb_registry *registry = reader->job->registry;
  const alb_cursor *place = array->place;
  alb_filling *filling = &array->filling;
  const alb_type *type = filling->first.type;
  size_t count = filling->count, size = alb_block_size(place->field, count);
  if (!alb_charge(reader, count, type->size, step) || !alb_prepare(&reader->journal)) return false;
  char *old = filling->first.at,
       *block = is_null ? NULL : alb_allocate_block(reader, size, type->align, step);
  if (!is_null && !block) return false;
  if (block && !place->owned && !alb_add_side_block(registry, block, place->at)) {
    alb_free(&registry->memory, block, size);
    return alb_job_out_of_memory(reader->job);
  }
  size_t kept = array->old_count < count ? array->old_count : count;
  if (block) block[size - 1] = '\0';
  if (block && kept) {
    memcpy(block, old, kept * type->size);
    alb_move_side_blocks(registry, old, block, kept * type->size);
    alb_note_move(reader, old, block, kept * type->size);
    alb_start_values(type, block + kept * type->size, count - kept);
  }
  alb_note(&reader->journal,
           (alb_change){&kind, NULL, place->field, place->at, old, block,
                        (uint32_t)array->old_count, (uint32_t)count,
                        array->is_ours ? alb_block_size(place->field, array->room) : 0,
                        place->is_fresh});
  alb_store_pointer(place->at, block);
  filling->first.at = block, filling->first.is_fresh = true;
  filling->kept = kept, filling->is_blank = block && !kept;
  return true;
}

/* Hooks run on every element of an array within a struct, in use or not. Otherwise those past the
   length hold nothing, whatever their bytes. */
static bool resize_in_place(alb_reader *reader, resizing *array) {
  const alb_type *declared = array->place->type;
  size_t count = array->filling.count, old = array->old_count;
  bool is_fixed = array->is_within && declared->count,
       all_valid = is_fixed && (declared->traits & ALB_TRAIT_FINALIZE);
  alb_cursor changed = array->filling.first;
  changed.at += (count < old ? count : old) * changed.type->size;
  if (count < old)
    return alb_set_aside(&reader->journal, &changed, old - count) &&
           (!all_valid || alb_start_anew(&reader->journal, &changed, old - count));
  return count == old || all_valid || (is_fixed && changed.is_fresh) ||
         alb_start_anew(&reader->journal, &changed, count - old);
}

static resizing look_at(const alb_reader *reader, const alb_cursor *place) {
  const alb_field *field = place->field;
  const char *owner = place->at - field->offset;
  resizing array = {
      place,
      {alb_element_cursor(place, alb_element_type(field), place->at), .is_list = true},
      alb_length_of(field, owner),
      field->type->count,
      field->type->kind == ALB_KIND_ARRAY,
      true};
  if (array.is_within && !array.room) array.room = array.old_count;
  if (!array.is_within) {
    char *first = array.filling.first.at = alb_load_pointer(place->at);
    array.is_ours =
        first && (place->owned || alb_is_side_block(reader->job->registry, first, place->at));
    array.room = array.is_ours ? alb_room_of(field, owner) : 0;
  }
  if (array.old_count > array.room) array.old_count = array.room;
  return array;
}

static bool make_room(alb_reader *reader, resizing *array, alb_extent *extent,
                      const alb_step *step) {
  const alb_field *field = array->place->field;
  size_t count = array->filling.count;
  bool has_spare = array->is_within || (field->capacity && field->capacity != field->length);
  if (array->is_within && count > array->room)
    return alb_job_fail(reader->job, step, "%zu elements are too many (at most %zu)", count,
                        array->room);
  if (array->is_ours && !extent->is_null &&
      (has_spare ? count <= array->room : count == array->old_count))
    return resize_in_place(reader, array);
  bool is_null = extent->is_null || (!count && array->filling.first.type->kind != ALB_KIND_CHAR);
  if (is_null && !array->filling.first.at) return true;
  if (!array->place->is_fresh && field->owner->partial && field->length && !field->capacity &&
      array->is_ours)
    return alb_job_fail(reader->job, step,
                        "its length cannot change in a running object, as a member that is skipped "
                        "may be its capacity: "
                        "mark the field `capacity(%s)` if none is",
                        field->length->name);
  extent->has_new_block = true;
  return replace_block(reader, array, is_null, step);
}

static bool fill_bytes(alb_reader *reader, const alb_filling *filling) {
  if (!filling->count) return true;
  if (!filling->is_blank && !alb_touch(reader, &filling->first, filling->count)) return false;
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
  return field->length || extent->count == (size_t)field->value ||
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
  if (field->length || extent->is_null) return true;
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
  if (datum->kind == ALB_DATUM_STRING) return fill_bytes(reader, filling);
  if (datum->kind == ALB_DATUM_LIST && filling->count)
    return alb_fill_block(reader, filling, far, step);
  if (filling->is_blank) alb_start_values(filling->first.type, filling->first.at, filling->count);
  return true;
}
