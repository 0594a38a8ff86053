/* Loads the user's own containers. Each is given its final elements before any is written, since
   that may move them. */
#include "reflect/serial/read/reader.h"

typedef struct entry {
  alb_key key;
  alb_datum value;
  alb_step step;
  bool is_new;
} entry;

static bool set_count(alb_reader *reader, const alb_cursor *place, size_t old, size_t count,
                      const alb_step *step) {
  const alb_field *field = place->field;
  if (alb_why_unresizable(field, count > old))
    return count < old || alb_job_fail(reader->job, step,
                                       "%zu elements are too many: it has %zu, and %s", count, old,
                                       alb_contents_kind(field) ? alb_why_unresizable(field, true)
                                                                : "no `resize`");
  if (count > old && !alb_count_memory(reader, count - old, field->element->size, step))
    return false;
  alb_invalidate_elements(reader->job->registry, field, place->at);
  return alb_edited(reader, step, alb_resize_container(&reader->edit, place, count));
}

bool alb_set_loaded_count(alb_reader *reader, const alb_cursor *place, size_t count,
                          const alb_step *step) {
  size_t old = alb_element_count(place);
  alb_positions *positions = NULL;
  return count == old ||
         (alb_remember_elements(reader, place, &positions) &&
          set_count(reader, place, old, count, step) && alb_follow_elements(reader, positions));
}

static bool load_sequence(alb_reader *reader, const alb_cursor *place, const alb_datum *list,
                          alb_step *step) {
  const alb_field *field = place->field;
  size_t old = alb_element_count(place), count = list->count;
  if (list->kind != ALB_DATUM_LIST) return alb_mismatch(reader, "an array", list, step);
  if (!alb_set_loaded_count(reader, place, count, step)) return false;
  alb_filling filling = {
      alb_element_cursor(place, field->element,
                         count ? alb_contiguous_elements(place, 0, count) : NULL),
      count, place->is_fresh ? 0 : old, .is_list = true, .datum = *list};
  filling.first.is_fresh = true;
  if (filling.first.at) return alb_fill_values(reader, &filling, step);
  if (!alb_job_enter(reader->job, step) || !alb_fill_list(reader, &filling, place, 0, step))
    return false;
  reader->job->depth--;
  return true;
}

bool alb_key_from_text(alb_reader *reader, const alb_field *map, const char *text, size_t length,
                       alb_key *key, const alb_step *step) {
  *key = (alb_key){0};
  if (map->key->kind == ALB_KIND_POINTER) {
    if (memchr(text, 0, length))
      return alb_job_fail(reader->job, step, "the key has a zero byte, where C would end it");
    key->text = alb_arena_text(&reader->job->arena, text, length);
    return key->text || alb_job_out_of_memory(reader->job);
  }
  alb_number number;
  alb_json json = {.text = text, .count = (uint32_t)length, .kind = ALB_JSON_STRING};
  if (alb_parse_number(text, length, sizeof(float), &number)) json.kind = ALB_JSON_NUMBER;
  if (map->key->kind == ALB_KIND_BOOL && alb_spells(text, length, "true"))
    json.kind = ALB_JSON_TRUE;
  if (map->key->kind == ALB_KIND_BOOL && alb_spells(text, length, "false"))
    json.kind = ALB_JSON_FALSE;
  return alb_read_scalar(reader, &(alb_cursor){.type = map->key}, &(alb_datum){.json = &json}, key,
                         step);
}

static bool read_pair(alb_reader *reader, const alb_field *map, alb_datum *pair, entry *read) {
  alb_datum key = {0};
  if (!alb_open_datum(&reader->document, pair, &read->step)) return false;
  for (alb_item item = {0}; pair->kind == ALB_DATUM_RECORD && alb_next_item(pair, &item);) {
    if (alb_spells(item.key, item.key_length, "key")) key = item.value;
    if (alb_spells(item.key, item.key_length, "value")) read->value = item.value;
  }
  if (!key.kind || !read->value.kind)
    return alb_job_fail(reader->job, &read->step, "expected {\"key\": ..., \"value\": ...}");
  if (!alb_open_datum(&reader->document, &key, &read->step)) return false;
  if (key.kind == ALB_DATUM_STRING) {
    read->step.kind = ALB_STEP_KEY, read->step.name = key.at, read->step.index = key.count;
    return alb_key_from_text(reader, map, key.at, key.count, &read->key, &read->step);
  }
  if (map->key->kind == ALB_KIND_POINTER)
    return alb_mismatch(reader, "a string as the key", &key, &read->step);
  return alb_read_scalar(reader, &(alb_cursor){.type = map->key}, &key, &read->key, &read->step);
}

static bool read_entries(alb_reader *reader, const alb_field *map, const alb_datum *datum,
                         entry *read, alb_step *step) {
  for (alb_item item = {0}; alb_next_item(datum, &item); read++) {
    read->step = alb_item_step(step, &item);
    if (datum->kind == ALB_DATUM_LIST) {
      if (!read_pair(reader, map, &item.value, read)) return false;
      continue;
    }
    read->step.kind = ALB_STEP_KEY, read->step.name = item.key, read->step.index = item.key_length;
    read->value = item.value;
    if (!alb_key_from_text(reader, map, item.key, item.key_length, &read->key, &read->step))
      return false;
  }
  return true;
}

static bool insert(alb_reader *reader, const alb_cursor *place, entry *added) {
  const alb_field *map = place->field;
  if (!map->container->insert && !alb_contents_kind(map))
    return alb_job_fail(reader->job, &added->step, "the map has no such key, and no `insert`");
  if (!alb_count_memory(reader, 1, map->element->size, &added->step)) return false;
  added->is_new = true;
  return alb_edited(reader, &added->step, alb_add_entry(&reader->edit, place, &added->key, NULL));
}

/* `kept` has the addresses of the elements that the data names. A removal may move any entry, so
   the others are known by the keys of their `positions`, which a fresh map does not have yet. */
static bool remove_others(alb_reader *reader, alb_cursor place, const alb_map *kept,
                          alb_positions *positions) {
  if (alb_element_count(&place) <= kept->count || alb_why_unresizable(place.field, false) ||
      alb_why_unresizable(place.field, true))
    return true;
  if (!positions && !(positions = alb_note_positions(&reader->edit, &place))) return false;
  alb_update_positions(positions);
  alb_invalidate_elements(reader->job->registry, place.field, place.at);
  for (struct alb_position *each = positions->all; each < positions->all + positions->count; each++)
    if (each->is && !alb_map_find(kept, each->is, 0) &&
        !alb_remove_entry(&reader->edit, &place, &each->key))
      return false;
  return true;
}

static bool set_keys(alb_reader *reader, const alb_cursor *place, entry *entries, size_t count,
                     alb_map *kept) {
  const alb_field *map = place->field;
  bool has_grown = false;
  for (entry *next = entries; next < entries + count; next++) {
    if (alb_find_entry(place, &next->key)) continue;
    if (!has_grown) alb_invalidate_elements(reader->job->registry, map, place->at);
    has_grown = true;
    if (!insert(reader, place, next)) return false;
  }
  for (entry *next = entries; next < entries + count; next++) {
    char *element = alb_find_entry(place, &next->key);
    if (!element) return alb_job_fail(reader->job, &next->step, "the map cannot find this key");
    if (alb_map_find(kept, element, 0))
      return alb_job_fail(reader->job, &next->step, "it is given twice");
    if (!alb_job_put(reader->job, kept, element, 0, next)) return false;
  }
  return true;
}

static bool load_map(alb_reader *reader, const alb_cursor *place, const alb_datum *datum,
                     alb_step *step) {
  const alb_field *map = place->field;
  if (datum->kind != ALB_DATUM_LIST && !(datum->kind == ALB_DATUM_RECORD && datum->json))
    return alb_mismatch(reader, "a map", datum, step);
  if (!alb_job_allow_count(reader->job, step, datum->count) || !alb_job_enter(reader->job, step))
    return false;
  entry *entries = alb_job_allocate(reader->job, datum->count * sizeof *entries, _Alignof(entry));
  alb_map kept = {0};
  alb_positions *positions = NULL;
  bool loaded = entries && read_entries(reader, map, datum, entries, step) &&
                alb_remember_elements(reader, place, &positions) &&
                set_keys(reader, place, entries, datum->count, &kept) &&
                remove_others(reader, *place, &kept, positions) &&
                alb_follow_elements(reader, positions);
  alb_map_free(&reader->job->registry->memory, &kept);
  for (entry *next = entries; loaded && next < entries + datum->count; next++) {
    alb_cursor element = alb_element_cursor(place, map->element, alb_find_entry(place, &next->key));
    element.is_fresh |= next->is_new;
    loaded = alb_load_value(reader, &element, &next->value, &next->step);
  }
  reader->job->depth--;
  return loaded;
}

bool alb_load_container(alb_reader *reader, const alb_cursor *place, alb_datum *datum,
                        alb_step *step) {
  alb_far_object *far;
  if (!place->field->container)
    return alb_job_fail(reader->job, step, "the module of its container is unloaded");
  if (!alb_take_datum(reader, datum, step, &far)) return false;
  return (place->field->key ? load_map : load_sequence)(reader, place, datum, step);
}
