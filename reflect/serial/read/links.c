/* Sets the pointers that are not owned, by following their paths through the loaded objects. Only
   pointers that loading answers for are followed, and the target must be of the pointer's type. */
#include <stdlib.h>

#include "reflect/object/match.h"
#include "reflect/object/standard.h"
#include "reflect/serial/read/reader.h"

/* Where a path has led so far. */
typedef struct target {
  alb_reader *reader;
  alb_cursor value; /* if `is_list`: the first of `count` elements */
  size_t count;
  bool is_list, is_slice, is_past_end;
} target;

/* Reads a subscript such as 2:5, which ends at its bracket. */
static bool read_slice(const alb_step *step, size_t *first, size_t *last) {
  static const char digits[] = "0123456789";
  if (step->kind != ALB_STEP_LITERAL) return false;
  const char *colon = step->name + strspn(step->name, digits);
  if (colon == step->name || *colon != ':' ||
      colon + 1 + strspn(colon + 1, digits) != step->name + step->index)
    return false;
  *first = (size_t)strtoull(step->name, NULL, 10);
  *last = (size_t)strtoull(colon + 1, NULL, 10);
  return *first < *last && *last <= INT32_MAX;
}

/* How many elements a path names: more than one only if it ends in a slice. */
static size_t slice_length(const char *path, size_t length) {
  alb_path_reader in = {path, path, .end = path + length};
  alb_step step = {.kind = ALB_STEP_ROOT};
  size_t first, last;
  if (!length || path[length - 1] != ']' || !memchr(path, ':', length)) return 1;
  while (in.next < in.end && !alb_read_step(&in, &step)) continue;
  return read_slice(&step, &first, &last) ? last - first : 1;
}

bool alb_add_link(alb_reader *reader, const alb_cursor *pointer, const alb_datum *path,
                  size_t *count, alb_step *step) {
  *count = slice_length(path->at, path->count);
  alb_link link = {pointer->type,
                   pointer->at,
                   path->at,
                   path->count,
                   *count,
                   alb_keep_step(reader->job, step),
                   pointer->is_fresh,
                   alb_is_sequence(pointer->field),
                   alb_contents_kind(pointer->field) ? pointer->field->owner : NULL};
  return link.step && alb_job_push(reader->job, &reader->links, &link, sizeof link);
}

static bool enter_object(target *self) {
  alb_cursor *value = &self->value;
  if (!self->is_list && alb_contents(value->type)) {
    *value = alb_open_standard(value);
    return true;
  }
  const alb_field *field = value->field;
  if (field && alb_contents_kind(field) == ALB_STD_OPTIONAL && alb_element_count(value)) {
    *value = alb_element_cursor(value, field->element, alb_element_at(value, 0));
    return true;
  }
  if (self->is_list || value->type->kind != ALB_KIND_POINTER || !value->owned ||
      alb_is_sequence(value->field) || !alb_load_pointer(value->at))
    return false;
  const alb_field *owned = value->owned;
  *value = alb_pointee_cursor(self->reader->job->registry, value);
  value->owned = owned;
  self->is_list = value->type->kind == ALB_KIND_CHAR;
  self->count = self->is_list ? strlen(value->at) + 1 : 1;
  return true;
}

static bool enter_field(target *self, const alb_step *name) {
  alb_cursor *record = &self->value;
  while (enter_object(self)) continue;
  if (self->is_list || !alb_is_record(record->type) || record->type->save ||
      (record->field && record->field->element))
    return false;
  const alb_field *field = alb_match_field(record->type, name->name, name->index);
  if (!field || field->bit_width || !alb_is_live(field, record->field, record->at) ||
      alb_masks(field, record->field))
    return false;
  *record = alb_field_cursor(record, field);
  return true;
}

static bool arrive_at(target *self, const alb_type *type, char *at) {
  self->value = alb_element_cursor(&self->value, type, at);
  self->is_list = false;
  return at != NULL;
}

static bool enter_entry(target *self, const alb_step *quoted) {
  const alb_field *map = self->value.field;
  char *text = alb_job_allocate(self->reader->job, quoted->index, 1);
  size_t length = 0;
  for (size_t i = 1; text && i + 1 < quoted->index; text[length++] = quoted->name[i++])
    i += quoted->name[i] == '\\';
  alb_key key;
  return text && alb_key_from_text(self->reader, map, text, length, &key, NULL) &&
         arrive_at(self, map->element, alb_find_entry(&self->value, &key));
}

/* A pointer may be to the place just past the last element. */
static bool enter_range(target *self, size_t first, size_t last) {
  const alb_cursor *list = &self->value;
  bool is_counted = alb_is_sequence(list->field);
  bool is_container = list->field && list->field->element;
  if (!self->is_list && !is_counted && list->type->kind != ALB_KIND_ARRAY) return false;
  if (is_counted && !is_container && !alb_storage_of(self->reader->job->registry, list).is_ours)
    return false;
  const alb_type *type = self->is_list ? list->type
                         : is_counted  ? alb_element_type(list->field)
                                       : list->type->target;
  size_t count = self->is_list ? self->count : alb_element_count(list);
  if (last > count || (is_container && !count)) return false;
  self->is_past_end = first == count;
  if (self->is_list) return arrive_at(self, type, list->at + first * type->size);
  if (is_container && self->is_past_end)
    return arrive_at(self, type, alb_element_at(list, first - 1) + type->size);
  return arrive_at(self, type, alb_contiguous_elements(list, first, last));
}

static bool enter_element(target *self, const alb_step *step) {
  while (enter_object(self)) continue;
  if (self->value.field && self->value.field->key)
    return step->kind == ALB_STEP_KEY && enter_entry(self, step);
  size_t first = step->index, last = first;
  self->is_slice = read_slice(step, &first, &last);
  return (self->is_slice || step->kind == ALB_STEP_INDEX) && enter_range(self, first, last);
}

static bool enter_far(target *self, size_t index) {
  if (index >= self->reader->document.far.count) return false;
  const alb_far_object *far = &self->reader->far[index];
  self->value = (alb_cursor){far->type, far->at, .owned = far->owned};
  self->count = far->count, self->is_list = far->is_list;
  return far->type != NULL;
}

static bool follow(target *self, const alb_link *link) {
  alb_step step;
  for (alb_path_reader in = {link->path, link->path, .end = link->path + link->length};
       in.next < in.end;) {
    if (self->is_slice || self->is_past_end || alb_read_step(&in, &step)) return false;
    if (!(step.kind == ALB_STEP_FAR     ? enter_far(self, step.index)
          : step.kind == ALB_STEP_FIELD ? enter_field(self, &step)
                                        : enter_element(self, &step)))
      return false;
  }
  return true;
}

/* Gives the pointer, or NULL if the target has the wrong type. A path that ends at an owned pointer
   means its object, unless a pointer is wanted. */
static char *pointer_to(target *self, const alb_link *link) {
  const alb_type *wanted = alb_pointee(link->type);
  const alb_cursor *value = &self->value;
  if (link->is_counted && wanted->kind == ALB_KIND_VOID) wanted = alb_builtin(ALB_T_UINT8);
  if (self->is_slice || self->is_past_end) {
    bool fits = wanted->kind == ALB_KIND_VOID || alb_same_type(value->type, wanted);
    return fits && self->is_slice == link->is_counted ? value->at : NULL;
  }
  while (!alb_inherits(value->type, wanted) && enter_object(self)) continue;
  if (link->count != 1) return NULL;
  if (wanted->kind == ALB_KIND_VOID) return value->at;
  return self->is_list ? NULL : alb_upcast(value->type, wanted, value->at);
}

static bool resolve(alb_reader *reader, const alb_link *link) {
  target self = {reader, .value = reader->root};
  int shown = link->length < 200 ? (int)link->length : 200;
  char wanted[ALB_SPELLING_SIZE];
  if (!follow(&self, link))
    return reader->job->error.status != ALB_ERROR_MEMORY &&
           alb_job_fail(reader->job, link->step, "it points to '%.*s', where there is nothing",
                        shown, link->path);
  char *pointer = pointer_to(&self, link);
  if (!pointer)
    return alb_job_fail(reader->job, link->step, "it points to '%.*s', which is no %s", shown,
                        link->path, alb_spell(link->type->target, false, false, wanted));
  if (link->smart)
    return alb_share_loaded(reader, link, (alb_value){self.value.type, self.value.at}, pointer);
  /* Undoing frees objects one by one, and their hooks must find no pointer to another. */
  if (!alb_keep_bytes(&reader->edit, link->at, sizeof(void *), link->is_fresh)) return false;
  alb_store_pointer(link->at, pointer);
  return true;
}

bool alb_resolve_links(alb_reader *reader) {
  for (size_t i = 0; i < ALB_COUNT(alb_link, reader->links); i++)
    if (!resolve(reader, &ALB_ITEMS(alb_link, reader->links)[i])) return false;
  return true;
}
