/* Loads the user's own containers. Each is given its final elements before any is written, since
   that may move them. */
#include "reflect/object/release.h"
#include "reflect/serial/format/batch.h"
#include "reflect/serial/read/reader.h"

typedef struct entry {
  alb_key key;
  alb_datum value;
  alb_step step;
  bool is_new;
} entry;

static size_t count_of(const alb_field *field, char *at) {
  return field->container->count(at, field->element->size);
}

static char *element_at(const alb_field *field, char *at, size_t index) {
  return field->container->get(at, field->element->size, index);
}

/* Scripts may hold pointers to the elements, which are about to move. */
static void vacate(alb_registry *registry, const alb_field *field, char *at) {
  for (size_t i = registry->watches ? count_of(field, at) : 0; i--;)
    alb_invalidate(registry, field->element, element_at(field, at, i));
}

static bool resize(alb_registry *registry, const alb_field *field, char *at, size_t count) {
  vacate(registry, field, at);
  return field->container->resize(at, field->element->size, count);
}

static void undo_growth(alb_registry *registry, const alb_change *change) {
  const alb_field *field = change->field;
  for (size_t i = change->count; i-- > change->old_count;)
    alb_release_elements(registry, field->element, alb_owning(field),
                         element_at(field, change->at, i), 1);
  resize(registry, field, change->at, change->old_count);
}

/* `old` holds the elements that were taken out. */
static void end_taken(alb_registry *registry, const alb_change *change) {
  alb_release_elements(registry, change->field->element, alb_owning(change->field), change->old,
                       change->old_count - change->count);
}

static void undo_shrinking(alb_registry *registry, const alb_change *change) {
  size_t size = change->field->element->size;
  if (!resize(registry, change->field, change->at, change->old_count)) {
    end_taken(registry, change);
    return;
  }
  for (size_t i = change->count; i < change->old_count; i++)
    memcpy(element_at(change->field, change->at, i), change->old + (i - change->count) * size,
           size);
}

static bool set_count(alb_reader *reader, const alb_cursor *place, size_t old, size_t count,
                      const alb_step *step) {
  static const alb_change_kind growth = {.undo = undo_growth},
                               shrinking = {end_taken, undo_shrinking};
  const alb_field *field = place->field;
  size_t size = field->element->size;
  if (!field->container->resize)
    return count < old ||
           alb_job_fail(reader->job, step, "%zu elements are too many: it has %zu, and no `resize`",
                        count, old);
  char *taken = count < old
                    ? alb_job_allocate(reader->job, (old - count) * size, field->element->align)
                    : NULL;
  if ((count < old ? !taken : !alb_charge(reader, count - old, size, step)) ||
      !alb_prepare(&reader->journal))
    return false;
  for (size_t i = count; taken && i < old; i++)
    memcpy(taken + (i - count) * size, element_at(field, place->at, i), size);
  if (!resize(reader->job->registry, field, place->at, count))
    return alb_job_fail(reader->job, step, "it could not be resized to %zu", count);
  for (size_t i = old; i < count; i++)
    alb_start_values(field->element, element_at(field, place->at, i), 1);
  alb_note(&reader->journal,
           (alb_change){taken ? &shrinking : &growth, NULL, field, place->at, taken, NULL,
                        (uint32_t)old, (uint32_t)count, 0, place->is_fresh});
  return true;
}

static bool load_sequence(alb_reader *reader, const alb_cursor *place, const alb_datum *list,
                          alb_step *step) {
  const alb_field *field = place->field;
  size_t old = count_of(field, place->at), count = list->count;
  if (list->kind != ALB_DATUM_LIST) return alb_mismatch(reader, "an array", list, step);
  alb_anchors *anchors = NULL;
  if (count != old &&
      !(alb_anchor_elements(reader, place, &anchors) && set_count(reader, place, old, count, step)))
    return false;
  alb_follow_elements(reader, anchors);
  alb_filling filling = {
      alb_element_cursor(place, field->element,
                         count ? alb_contiguous_elements(field, place->at, count) : NULL),
      count, place->is_fresh ? 0 : old, .is_list = true, .datum = *list};
  filling.first.is_fresh = true;
  if (filling.first.at) return alb_fill_values(reader, &filling, step);
  if (!alb_job_enter(reader->job, step)) return false;
  for (alb_item item = {0}; alb_next_item(list, &item);) {
    alb_step index = {.parent = step,
                      .index = item.number - 1,
                      .line = alb_line_of(&item.value),
                      .kind = ALB_STEP_INDEX};
    filling.first.at = element_at(field, place->at, index.index);
    filling.first.is_fresh = index.index >= filling.kept;
    if (!alb_load_value(reader, &filling.first, &item.value, &index)) return false;
  }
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

bool alb_copy_key(alb_reader *reader, const alb_cursor *map, size_t index, alb_key *key) {
  const alb_field *field = map->field;
  memcpy(key, field->container->key(map->at, field->element->size, index), field->key->size);
  return field->key->kind != ALB_KIND_POINTER ||
         alb_key_from_text(reader, field, key->text, strlen(key->text), key, NULL);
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
    read->step = (alb_step){.parent = step,
                            .index = item.number - 1,
                            .line = alb_line_of(&item.value),
                            .kind = ALB_STEP_INDEX};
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

static char *find(const alb_field *map, char *at, const void *key) {
  return map->container->find(at, map->element->size, key);
}

/* `made` is the key. */
static void undo_insertion(alb_registry *registry, const alb_change *change) {
  const alb_field *map = change->field;
  char *element = find(map, change->at, change->made);
  if (!element) return;
  alb_release_elements(registry, map->element, alb_owning(map), element, 1);
  memset(element, 0, map->element->size);
  if (map->container->remove) map->container->remove(change->at, map->element->size, change->made);
}

static void undo_removal(alb_registry *registry, const alb_change *change) {
  char *element =
      change->field->container->insert(change->at, change->field->element->size, change->made);
  if (element)
    memcpy(element, change->old, change->field->element->size);
  else
    end_taken(registry, change);
}

static bool insert(alb_reader *reader, const alb_cursor *place, entry *added) {
  static const alb_change_kind kind = {.undo = undo_insertion};
  const alb_field *map = place->field;
  if (!map->container->insert)
    return alb_job_fail(reader->job, &added->step, "the map has no such key, and no `insert`");
  if (!alb_charge(reader, 1, map->element->size, &added->step) || !alb_prepare(&reader->journal))
    return false;
  char *element = map->container->insert(place->at, map->element->size, &added->key);
  if (!element)
    return alb_job_fail(reader->job, &added->step, "the map could not take another entry");
  alb_start_values(map->element, element, 1);
  alb_note(&reader->journal,
           (alb_change){&kind, .field = map, .at = place->at, .made = (char *)&added->key,
                        .is_fresh = place->is_fresh});
  added->is_new = true;
  return true;
}

/* Notes the key and the value of an entry that is to go, before any is moved by a removal. */
static bool copy_entry(alb_reader *reader, const alb_cursor *place, size_t index,
                       alb_change *removal) {
  static const alb_change_kind kind = {end_taken, undo_removal};
  const alb_field *map = place->field;
  alb_key *key = alb_job_allocate(reader->job, sizeof *key, _Alignof(alb_key));
  char *value = key ? alb_job_allocate(reader->job, map->element->size, map->element->align) : NULL;
  if (!value) return false;

  memcpy(value, element_at(map, place->at, index), map->element->size);
  *removal =
      (alb_change){&kind, NULL, map, place->at, value, (char *)key, 1, 0, 0, place->is_fresh};
  return alb_copy_key(reader, place, index, key);
}

/* `kept` has the addresses of the elements that the data names. */
static bool remove_others(alb_reader *reader, const alb_cursor *place, const alb_map *kept) {
  const alb_field *map = place->field;
  size_t count = count_of(map, place->at), going = 0;
  if (count <= kept->count || !map->container->remove || !map->container->insert) return true;
  alb_change *removals = alb_job_allocate(reader->job, count * sizeof *removals, 1);
  for (size_t i = 0; removals && i < count; i++)
    if (!alb_map_find(kept, element_at(map, place->at, i), 0) &&
        !copy_entry(reader, place, i, &removals[going++]))
      return false;
  vacate(reader->job->registry, map, place->at);
  for (size_t i = 0; removals && i < going; i++) {
    if (!alb_prepare(&reader->journal)) return false;
    map->container->remove(place->at, map->element->size, removals[i].made);
    alb_note(&reader->journal, removals[i]);
  }
  return removals != NULL;
}

static bool set_keys(alb_reader *reader, const alb_cursor *place, entry *entries, size_t count,
                     alb_map *kept) {
  const alb_field *map = place->field;
  bool is_vacated = false;
  for (entry *next = entries; next < entries + count; next++) {
    if (find(map, place->at, &next->key)) continue;
    if (!is_vacated) vacate(reader->job->registry, map, place->at);
    is_vacated = true;
    if (!insert(reader, place, next)) return false;
  }
  for (entry *next = entries; next < entries + count; next++) {
    char *element = find(map, place->at, &next->key);
    if (!element) return alb_job_fail(reader->job, &next->step, "the map cannot find this key");
    if (alb_map_find(kept, element, 0))
      return alb_job_fail(reader->job, &next->step, "it is given twice");
    if (!alb_job_put(reader->job, kept, element, 0, next)) return false;
  }
  return remove_others(reader, place, kept);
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
  alb_anchors *anchors = NULL;
  bool loaded = entries && read_entries(reader, map, datum, entries, step) &&
                alb_anchor_elements(reader, place, &anchors) &&
                set_keys(reader, place, entries, datum->count, &kept);
  alb_map_free(&reader->job->registry->memory, &kept);
  alb_follow_elements(reader, anchors);
  for (entry *next = entries; loaded && next < entries + datum->count; next++) {
    alb_cursor element = alb_element_cursor(place, map->element, find(map, place->at, &next->key));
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
