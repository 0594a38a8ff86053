/* Sets the pointers that are not owned, by following their paths through the loaded objects. Only
   pointers that loading answers for are followed, and the target must be of the pointer's type. */
#include "reflect/object/match.h"
#include "reflect/object/side_blocks.h"
#include "reflect/serial/read/reader.h"

typedef struct cursor {
  alb_reader *reader;
  const char *text, *end;
  const alb_type *type;
  const alb_field *field, *owned;
  char *at;
  size_t count; /* of the elements at `at`, if it is a list */
  bool is_list, is_slice, is_past_end;
} cursor;

static bool read_index(const char **text, const char *end, size_t *index) {
  const char *start = *text;
  for (*index = 0; *text < end && **text >= '0' && **text <= '9' && *index <= INT32_MAX; ++*text)
    *index = *index * 10 + (size_t)(**text - '0');
  return *text > start && *index <= INT32_MAX;
}

static bool accept(const char **text, const char *end, char c) {
  bool found = *text < end && **text == c;
  *text += found;
  return found;
}

/* How many elements a path names: more than one only if it ends as [2:5] does. */
static size_t slice_length(const char *path, size_t length) {
  const char *end = path + length, *text = end;
  size_t first, last;
  while (text > path && text[-1] != '[') text--;
  bool is_slice = read_index(&text, end, &first) && accept(&text, end, ':') &&
                  read_index(&text, end, &last) && accept(&text, end, ']');
  return is_slice && text == end && last >= first ? last - first : 1;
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
                   alb_is_sequence(pointer->field)};
  return link.step && alb_job_push(reader->job, &reader->links, &link, sizeof link);
}

static bool enter_object(cursor *self) {
  if (self->is_list || self->type->kind != ALB_KIND_POINTER || !self->owned ||
      alb_is_sequence(self->field))
    return false;
  char *object = alb_load_pointer(self->at);
  if (!object) return false;
  self->type = alb_true_type(self->reader->job->registry, alb_pointee(self->type), object);
  self->at = object;
  self->field = NULL;
  self->is_list = self->type->kind == ALB_KIND_CHAR;
  self->count = self->is_list ? strlen(object) + 1 : 1;
  return true;
}

static bool enter_field(cursor *self) {
  const char *name = self->text;
  while (self->text < self->end && *self->text != '.' && *self->text != '[') self->text++;
  while (enter_object(self)) continue;
  if (self->is_list || !alb_is_record(self->type) || self->type->save ||
      (self->field && self->field->element))
    return false;
  const alb_field *via = alb_tagged_union(self->field),
                  *field = alb_match_field(self->type, name, (size_t)(self->text - name));
  if (!field || field->bit_width || !alb_is_live(field, via, self->at)) return false;
  if ((field->roles & ALB_ROLE_MASKS_POINTER) && !alb_tag_of(field, via)) return false;
  self->type = field->type;
  self->at += field->offset;
  self->field = field;
  self->owned = alb_owning(field);
  return true;
}

static bool enter_list(cursor *self) {
  while (enter_object(self)) continue;
  if (self->is_list) return true;
  const alb_field *counted = alb_is_sequence(self->field) ? self->field : NULL;
  if (!counted && self->type->kind != ALB_KIND_ARRAY) return false;
  self->count = counted ? alb_length_of(counted, self->at - counted->offset) : self->type->count;
  if (counted && self->type->kind == ALB_KIND_POINTER) {
    char *first = alb_load_pointer(self->at);
    if (!first || !(self->owned || alb_is_side_block(self->reader->job->registry, first, self->at)))
      return false;
    self->at = first;
  }
  self->type = counted ? alb_element_type(counted) : self->type->target;
  return self->is_list = true;
}

static bool arrive_at(cursor *self, const alb_type *type, char *at) {
  self->type = type, self->at = at;
  self->field = NULL;
  self->is_list = false;
  return at && accept(&self->text, self->end, ']');
}

static bool enter_entry(cursor *self) {
  const alb_field *map = self->field;
  char *text = alb_job_allocate(self->reader->job, (size_t)(self->end - self->text), 1);
  size_t length = 0;
  for (; text && self->text < self->end && *self->text != '"'; text[length++] = *self->text++)
    if (self->text + 1 < self->end) accept(&self->text, self->end, '\\');
  alb_key key;
  return text && accept(&self->text, self->end, '"') &&
         alb_key_from_text(self->reader, map, text, length, &key, NULL) &&
         arrive_at(self, map->element, map->container->find(self->at, map->element->size, &key));
}

static bool enter_container(cursor *self, size_t first, size_t last) {
  const alb_container *container = self->field->container;
  const alb_type *type = self->field->element;
  size_t count = container->count(self->at, type->size);
  if (last > count || !count) return false;
  self->is_past_end = first == count;
  char *at = container->get(self->at, type->size, first - self->is_past_end);
  for (size_t i = first + 1; i < last; i++)
    if ((uintptr_t)container->get(self->at, type->size, i) !=
        (uintptr_t)at + (i - first) * type->size)
      return false;
  return arrive_at(self, type, at + self->is_past_end * type->size);
}

static bool enter_element(cursor *self) {
  const alb_field *container = self->field && self->field->element ? self->field : NULL;
  if (container && !container->container) return false;
  if (container && container->key) return accept(&self->text, self->end, '"') && enter_entry(self);
  size_t first, last;
  if (!read_index(&self->text, self->end, &first)) return false;
  last = first;
  self->is_slice = accept(&self->text, self->end, ':');
  if (self->is_slice && !(read_index(&self->text, self->end, &last) && last > first)) return false;
  if (container) return enter_container(self, first, last);
  if (!enter_list(self) || last > self->count) return false;
  self->is_past_end = first == self->count;
  return arrive_at(self, self->type, self->at + first * self->type->size);
}

static bool start_at_far(cursor *self) {
  size_t index;
  if (!read_index(&self->text, self->end, &index) || index >= self->reader->document.far.count)
    return false;
  const alb_far_object *far = &self->reader->far[index];
  self->type = far->type, self->owned = far->owned, self->at = far->at;
  self->count = far->count, self->is_list = far->is_list;
  return far->type != NULL;
}

static bool follow(cursor *self) {
  bool is_far = accept(&self->text, self->end, '#');
  if (is_far && !start_at_far(self)) return false;
  for (bool is_first = !is_far; self->text < self->end; is_first = false) {
    if (self->is_slice || self->is_past_end) return false;
    if (accept(&self->text, self->end, '[')
            ? !enter_element(self)
            : !((is_first || accept(&self->text, self->end, '.')) && enter_field(self)))
      return false;
  }
  return true;
}

/* A path that ends at an owned pointer means its object, unless a pointer is wanted. */
static bool fits(cursor *self, const alb_link *link) {
  const alb_type *wanted = alb_pointee(link->type);
  if (link->is_counted && wanted->kind == ALB_KIND_VOID) wanted = alb_builtin(ALB_T_UINT8);
  if (self->is_slice || self->is_past_end)
    return self->is_slice == link->is_counted &&
           (wanted->kind == ALB_KIND_VOID || alb_same_type(self->type, wanted));
  while (!alb_derives_from(self->type, wanted) && enter_object(self)) continue;
  return link->count == 1 && (wanted->kind == ALB_KIND_VOID ||
                              (!self->is_list && alb_derives_from(self->type, wanted)));
}

static bool resolve(alb_reader *reader, const alb_link *link) {
  cursor self = {reader, link->path, link->path + link->length, reader->root.type,
                 .at = reader->root.address};
  int shown = link->length < 200 ? (int)link->length : 200;
  char wanted[ALB_SPELLING_SIZE];
  if (!follow(&self))
    return reader->job->error.status != ALB_ERROR_MEMORY &&
           alb_job_fail(reader->job, link->step, "it points to '%.*s', where there is nothing",
                        shown, link->path);
  if (!fits(&self, link))
    return alb_job_fail(reader->job, link->step, "it points to '%.*s', which is no %s", shown,
                        link->path, alb_spell(link->type->target, false, false, wanted));
  /* Undoing frees objects one by one, and their hooks must find no pointer to another. */
  if (!alb_keep_bytes(&reader->journal, link->at, sizeof(void *), link->is_fresh)) return false;
  alb_store_pointer(link->at, self.at);
  return true;
}

bool alb_resolve_links(alb_reader *reader) {
  for (size_t i = 0; i < ALB_COUNT(alb_link, reader->links); i++)
    if (!resolve(reader, &ALB_ITEMS(alb_link, reader->links)[i])) return false;
  return true;
}
