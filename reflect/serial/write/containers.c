/* Writes the user's own containers. A map goes in the order of its keys, however it was filled. */
#include <stdlib.h>

#include "reflect/json/json.h"
#include "reflect/object/list.h"
#include "reflect/object/release.h"
#include "reflect/serial/write/writer.h"

typedef struct entry {
  alb_number number; /* of a numeric key */
  const char *text;  /* of a string key, else NULL */
  char key[sizeof(long double)];
  char *value;
  size_t index;
} entry;

static int by_key(const void *one, const void *other) {
  const entry *a = one, *b = other;
  int order = a->text ? strcmp(a->text, b->text) : alb_compare_numbers(a->number, b->number);
  return order ? order : (a->index > b->index) - (a->index < b->index);
}

static bool put_element(alb_writer *writer, const alb_cursor *element, const alb_form *form,
                        size_t out, alb_step *step) {
  alb_run run = {.first = *element, .count = 1, .kind = ALB_SLOT_OBJECT, .step = step};
  return alb_add_block(writer, &run, ALB_HELD_IN_CONTAINER) &&
         alb_put_value(writer, element, form, out, step);
}

/* A key is copied at once: the container may hand out each in the same buffer. */
static bool read_entry(alb_writer *writer, const alb_cursor *map, entry *read, alb_step *step) {
  const alb_field *field = map->field;
  memcpy(read->key, alb_key_at(map, read->index), field->key->size);
  read->value = alb_element_at(map, read->index);
  if (field->key->kind != ALB_KIND_POINTER) {
    read->number = alb_read_number(field->key, NULL, read->key);
    return alb_compare_numbers(read->number, read->number) != ALB_UNORDERED ||
           alb_job_fail(writer->job, step, "a key is NaN");
  }
  const char *text = alb_load_pointer(read->key);
  if (!text) return alb_job_fail(writer->job, step, "a key is NULL");
  read->text = alb_arena_text(&writer->job->arena, text, strlen(text));
  return read->text || alb_job_out_of_memory(writer->job);
}

/* Names a key as JSON writes it, but with no quotes. Flags go by their number. */
static bool name_key(alb_writer *writer, const alb_type *type, const entry *read, alb_step *step) {
  step->name = read->text;
  if (!read->text) {
    alb_text *text = &writer->path;
    text->length = 0;
    alb_json_write_scalar(
        text,
        type->is_flags ? alb_scalar_type(type->is_signed ? ALB_FORM_INT : ALB_FORM_UINT, type->size)
                       : type,
        NULL, read->key);
    size_t quote = !text->failed && text->bytes[0] == '"';
    step->name = text->failed ? NULL
                              : alb_arena_text(&writer->job->arena, text->bytes + quote,
                                               text->length - 2 * quote);
  }
  if (!step->name) return alb_job_out_of_memory(writer->job);
  step->index = strlen(step->name);
  return true;
}

static bool put_entry(alb_writer *writer, const alb_cursor *map, const alb_form *form, entry *read,
                      size_t out, alb_step *step) {
  alb_cursor key = {.type = map->field->key, .at = read->key};
  alb_cursor value = alb_element_cursor(map, map->field->element, read->value);
  alb_step name = {.parent = step, .kind = ALB_STEP_KEY};
  return name_key(writer, key.type, read, &name) &&
         (read->text ? alb_put_text(writer, out, ALB_SLOT_STRING, read->text, name.index)
                     : alb_put_value(writer, &key, form->members[0].form, out, &name)) &&
         put_element(writer, &value, form->members[1].form, out + form->members[1].offset, &name);
}

static bool start_list(alb_writer *writer, alb_slot_kind kind, const alb_form *form, size_t count,
                       size_t *out) {
  size_t slot = *out;
  if (!form || !alb_reserve(writer, count * form->size, out)) return false;
  memset(writer->out.bytes + *out, 0, count * form->size);
  alb_put_slot(writer, slot, kind, form, count, *out);
  return true;
}

static bool put_map(alb_writer *writer, const alb_cursor *map, alb_form *value, size_t count,
                    size_t out, alb_step *step) {
  alb_job *job = writer->job;
  alb_form *key = alb_form_of(job, &(alb_cursor){.type = map->field->key});
  const alb_form *form = key ? alb_entry_form(job, map->field, key, value) : NULL;
  if (!start_list(writer, ALB_SLOT_MAP, form, count, &out)) return false;
  entry *entries = alb_job_allocate(job, count * sizeof *entries, _Alignof(entry));
  if (!entries) return false;
  for (size_t i = 0; i < count; i++) {
    entries[i].index = i;
    if (!read_entry(writer, map, &entries[i], step)) return false;
  }
  qsort(entries, count, sizeof *entries, by_key);
  for (size_t i = 0; i < count; i++)
    if (!put_entry(writer, map, form, &entries[i], out + i * form->size, step)) return false;
  return true;
}

static bool put_scattered(alb_writer *writer, const alb_cursor *list, const alb_form *form,
                          size_t count, size_t out, alb_step *step) {
  if (!start_list(writer, ALB_SLOT_LIST, form, count, &out)) return false;
  for (size_t i = 0; i < count; i++) {
    alb_cursor element = alb_element_cursor(list, list->field->element, alb_element_at(list, i));
    alb_step index = {.parent = step, .index = i, .kind = ALB_STEP_INDEX};
    if (!put_element(writer, &element, form, out + i * form->size, &index)) return false;
  }
  return true;
}

/* A container that cannot grow loads only if a new struct has all its elements from the start. */
static bool check_loadable(alb_writer *writer, const alb_field *field, size_t count,
                           alb_step *step) {
  alb_job *job = writer->job;
  const alb_container *container = field->container;
  if (alb_contents_kind(field) == ALB_STD_ARRAY) return true;
  if (count && !alb_check_constructible(writer, field->element, step)) return false;
  if (alb_contents_kind(field))
    return !count || !alb_why_unresizable(field, true) ||
           alb_job_fail(job, step, "it could not be loaded, as %s: mark the field `transient`",
                        alb_why_unresizable(field, true));
  if (field->key ? container->insert != NULL : container->resize != NULL) return true;
  size_t *initial = alb_map_find(&job->known, field, 1);
  if (!initial) {
    char *made = alb_job_allocate(job, field->owner->size, field->owner->align);
    initial = made ? alb_job_allocate(job, sizeof *initial, 1) : NULL;
    if (!initial || !alb_job_put(job, &job->known, field, 1, initial)) return false;
    if (!alb_construct_values(field->owner, made, 1, &job->error))
      return alb_job_check(job, step, job->error.status);
    *initial = container->count(made + field->offset, field->element->size);
    alb_release_values(job->registry, field->owner, made, 1);
  }
  return count == *initial ||
         alb_job_fail(
             job, step,
             "it could not be loaded: give its container `%s`, or mark the field `transient`",
             field->key ? "insert" : "resize");
}

bool alb_put_container(alb_writer *writer, const alb_cursor *place, size_t out, alb_step *step) {
  alb_job *job = writer->job;
  const alb_field *field = place->field;
  if (!field->container) return alb_job_fail(job, step, "the module of its container is unloaded");
  size_t size = field->element->size, count = field->container->count(place->at, size);
  if (!alb_job_allow_count(job, step, count) || !check_loadable(writer, field, count, step))
    return false;
  job->memory_used += count * size;
  char *first = count && !field->key ? alb_contiguous_elements(place, 0, count) : NULL;
  alb_run run = {.first = alb_element_cursor(place, field->element, first),
                 .count = count,
                 .out = out,
                 .kind = ALB_SLOT_LIST,
                 .step = step};
  if (first && alb_contents_kind(field) == ALB_STD_ARRAY) return alb_put_run(writer, &run);
  if (first) return alb_add_block(writer, &run, ALB_HELD_IN_CONTAINER) && alb_put_run(writer, &run);
  alb_form *form = alb_form_of(job, &run.first);
  if (!form || !alb_job_enter(job, step)) return false;
  bool written = field->key ? put_map(writer, place, form, count, out, step)
                            : put_scattered(writer, place, form, count, out, step);
  job->depth--;
  return written;
}
