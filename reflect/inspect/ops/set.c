/* Writes JSON into objects, with the checks that a script's write has. */
#include "reflect/inspect/history/history.h"
#include "reflect/object/union.h"
#include "reflect/object/weak.h"

/* Writes go in place, so that each check sees those before it, and are undone on failure. */
typedef struct setting {
  alb_task *task;
  alb_edit edit;
  bool fit_only; /* no annotation limits a number */
} setting;

static bool apply(setting *self, alb_node *at, const alb_json *value);

static bool keep_bytes(setting *self, char *at, size_t size) {
  return alb_keep_bytes(&self->edit, at, size, false) || alb_task_lacks_memory(self->task);
}

static bool refuse(const setting *self, const alb_node *at, const char *reason) {
  return alb_node_fail(self->task, at, ALB_FAULT_REFUSED, "%s", reason);
}

static void *mismatch(alb_task *task, const alb_node *at, const char *wanted,
                      const alb_json *value) {
  static const char *const kinds[] = {"null",     "a boolean", "a boolean", "a number",
                                      "a string", "an array",  "an object"};
  return alb_node_fail(task, at, ALB_FAULT_REFUSED, "expected %s, got %s", wanted,
                       kinds[value->kind]);
}

/* What a member owns is freed with it, so the program's pointers to that are cleared first. */
static bool apply_tag(setting *self, alb_node *tag, int64_t value) {
  alb_pointer_check check = alb_start_pointer_check(self->task, &self->edit, tag);
  for (alb_switch each = {&tag->value, .value = value}; alb_next_member(&each);)
    if (each.was_active && !each.is_active) alb_will_end(&check, &each.member);
  return alb_finish_pointer_check(&check, true) &&
         (alb_write_tag(&self->edit, &tag->value, value) || alb_edit_failed(self->task, tag));
}

static bool apply_scalar(setting *self, alb_node *at, const alb_json *value) {
  size_t size = at->value.field ? alb_field_extent(at->value.field) : at->value.type->size;
  alb_scalar_rules rules = {at->value.type, at->value.field, at->value.checks,
                            at->readonly || self->fit_only ? ALB_FIT_ONLY : 0};
  char next[sizeof(long double) + 1];
  memcpy(next, at->value.at, size);
  alb_error error;
  bool fits = alb_json_read_scalar(value, &rules, next, &error) == ALB_OK;
  if (at->readonly) {
    bool same =
        fits &&
        (memcmp(next, at->value.at, size) == 0 ||
         !alb_compare_numbers(alb_read_number(at->value.type, at->value.field, next),
                              alb_read_number(at->value.type, at->value.field, at->value.at)));
    return same || refuse(self, at, at->readonly);
  }
  if (!fits) return refuse(self, at, error.message);
  if (at->value.field && (at->value.field->roles & ALB_ROLE_TAG))
    return apply_tag(self, at, alb_load_field(at->value.field, next));
  if (!keep_bytes(self, at->value.at, size)) return false;
  memcpy(at->value.at, next, size);
  return true;
}

static bool is_same_text(const setting *self, const alb_node *at, const alb_json *value) {
  alb_chars text = alb_node_text(self->task->registry, at);
  if (!text.start) return value->kind == ALB_JSON_NULL;
  return value->kind == ALB_JSON_STRING && value->count == text.length &&
         memcmp(value->text, text.start, text.length) == 0;
}

static bool apply_string(setting *self, alb_node *at, const alb_json *value) {
  if (value->kind != ALB_JSON_STRING) return mismatch(self->task, at, "a string", value);
  return alb_set_std_text(&self->edit, &at->value, value->text, value->count) ||
         alb_edit_failed(self->task, at);
}

static bool apply_text(setting *self, alb_node *at, const alb_json *value) {
  size_t capacity = at->value.type->count;
  if (at->value.type->standard == ALB_STD_STRING && !at->readonly)
    return apply_string(self, at, value);
  if (at->readonly || at->value.type->kind == ALB_KIND_POINTER || !capacity)
    return is_same_text(self, at, value) ||
           refuse(self, at, at->readonly ? at->readonly : "read-only: C manages this text");
  if (value->kind != ALB_JSON_STRING) return mismatch(self->task, at, "a string", value);
  if (!alb_json_c_string(value))
    return refuse(self, at, "the string has a zero byte, where C would end it");
  if (value->count >= capacity)
    return alb_node_fail(self->task, at, ALB_FAULT_REFUSED,
                         "a string of %u bytes is too long (at most %zu)", (unsigned)value->count,
                         capacity - 1);
  if (!keep_bytes(self, at->value.at, capacity)) return false;
  memcpy(at->value.at, value->text, value->count);
  memset(at->value.at + value->count, 0, capacity - value->count);
  return true;
}

alb_node *alb_find_pointee(alb_task *task, const alb_node *pointer, const alb_json *link) {
  const alb_json *path = alb_json_get(link, "id");
  if (!path) path = alb_json_get(link, "path");
  if (!path) return mismatch(task, pointer, "a link, with an 'id' or a 'path'", link);
  alb_node *object = alb_find_path(task, path, false);
  if (!object || !(object = alb_dereference(task, object))) return NULL;
  const alb_type *wanted = pointer->value.type->target;
  char wanted_name[ALB_SPELLING_SIZE], given_name[ALB_SPELLING_SIZE];
  if (!alb_is_record(object->value.type) || object->masked ||
      !alb_inherits(object->value.type, wanted))
    alb_node_fail(task, pointer, ALB_FAULT_REFUSED, "expected %s, got %s",
                  alb_spell(wanted, false, false, wanted_name),
                  alb_spell(object->value.type, false, false, given_name));
  else if (object->readonly && !pointer->value.type->target_const)
    alb_node_fail(task, pointer, ALB_FAULT_REFUSED, "that %s is %s", object->value.type->name,
                  object->readonly);
  else
    return object;
  return NULL;
}

/* A script's value lasts only while a script can reach it, so a pointer to it must be weak. */
static bool keep_pointer(setting *self, const alb_node *at, const alb_node *object) {
  alb_registry *registry = self->task->registry;
  if (object->moves) return refuse(self, at, "cannot point to that object: it can move");
  if (!at->in_list && !at->moves && alb_can_be_weak(registry, at->value.at))
    return alb_make_weak(registry, at->value.at, object->value.type, object->value.at) ||
           alb_task_lacks_memory(self->task);
  return !alb_watch_containing(registry->blocks, (uintptr_t)object->value.at) ||
         refuse(self, at, "only a script can point this to a script's value");
}

static bool apply_pointer(setting *self, alb_node *at, const alb_json *value) {
  alb_node *object = NULL;
  bool is_set = alb_load_pointer(at->value.at);
  /* All that `get` says of a pointer that leads to no object. */
  if (is_set && value->kind == ALB_JSON_OBJECT && value->count == 1 && alb_json_get(value, "type"))
    return true;
  if (value->kind != ALB_JSON_NULL && !(object = alb_find_pointee(self->task, at, value)))
    return false;
  void *pointer =
      object ? alb_upcast(object->value.type, at->value.type->target, object->value.at) : NULL;
  if (pointer == alb_load_pointer(at->value.at)) return true;
  if (at->readonly) return refuse(self, at, at->readonly);
  if (object && !keep_pointer(self, at, object)) return false;
  if (!keep_bytes(self, at->value.at, sizeof pointer)) return false;
  alb_store_pointer(at->value.at, pointer);
  return true;
}

static bool apply_elements(setting *self, alb_node *at, const alb_json *value) {
  if (alb_node_is_map(at)) return refuse(self, at, "a map cannot be set whole: set its entries");
  if (alb_points_to_withheld(self->task->registry, at))
    return refuse(self, at, "it points to net_transient data");
  if (alb_is_list(at->value.field) && alb_json_get(value, "items"))
    value = alb_json_get(value, "items");
  if (value->kind != ALB_JSON_ARRAY) return mismatch(self->task, at, "an array", value);
  if (value->count != alb_element_count(&at->value))
    return alb_node_fail(self->task, at, ALB_FAULT_REFUSED, "expected %zu elements, got %u",
                         alb_element_count(&at->value), (unsigned)value->count);
  size_t index = 0;
  for (const alb_json *item = value->first; item; item = item->next) {
    alb_node element = alb_element_node(at, index++);
    if (element.value.at && !apply(self, &element, item)) return false;
  }
  return true;
}

/* A value that was read from an element must not be written to another that took its place. */
static bool check_identity(alb_task *task, const alb_node *record, const alb_json *id) {
  const alb_node *object = alb_find_path(task, id, false);
  return object && (object->value.at == record->value.at ||
                    alb_node_fail(task, record, ALB_FAULT_REFUSED, "it is not %s", id->text));
}

static bool apply_member(setting *self, alb_node *record, const alb_json *member) {
  if (strlen(member->key) != member->key_length)
    return refuse(self, record, "a field's name has a zero byte");
  if (strcmp(member->key, "$id") == 0) return check_identity(self->task, record, member);
  const alb_field *field = alb_shown_field(self->task, record, member->key, ALB_FAULT_REFUSED);
  if (!field) return false;
  alb_node part = alb_field_node(record, field);
  return apply(self, &part, member);
}

/* Tags go first, wherever they were written. */
static bool apply_record(setting *self, alb_node *record, const alb_json *value) {
  if (value->kind != ALB_JSON_OBJECT) return mismatch(self->task, record, "an object", value);
  for (int tags = 1; tags >= 0; tags--)
    for (const alb_json *member = value->first; member; member = member->next) {
      const alb_field *field = alb_find_field(record->value.type, member->key);
      bool is_tag = field && (field->roles & ALB_ROLE_TAG);
      if (is_tag == tags && !apply_member(self, record, member)) return false;
    }
  return true;
}

static bool apply(setting *self, alb_node *at, const alb_json *value) {
  if (alb_node_has_elements(at)) return apply_elements(self, at, value);
  if (alb_is_scalar(at->value.type)) return apply_scalar(self, at, value);
  if (alb_node_is_text(at)) return apply_text(self, at, value);
  if (at->value.type->kind == ALB_KIND_POINTER) return apply_pointer(self, at, value);
  if (at->value.type->standard) return true; /* A function stays as `get` showed it. */
  return alb_is_record(at->value.type) ? apply_record(self, at, value)
                                       : refuse(self, at, "its type is opaque");
}

static bool write_whole(alb_task *task, alb_node *at, const alb_json *value, bool fit_only) {
  setting self = {task, alb_task_edit(task), fit_only};
  if (at->readonly) return refuse(&self, at, at->readonly);
  return alb_end_edit(&self.edit, apply(&self, at, value)) &&
         (!at->property || alb_store_property(task, at));
}

bool alb_apply(alb_task *task, alb_node *at, const alb_json *value) {
  return write_whole(task, at, value, false);
}

/* A setter may count on its parameter's range. */
bool alb_restore(alb_task *task, alb_node *at, const alb_json *value) {
  return write_whole(task, at, value, !at->property);
}

void alb_point_back(alb_task *task, const alb_node *pointer, void *target) {
  setting self = {.task = task};
  alb_node object = alb_loose_node("", alb_pointee(pointer->value.type), target);
  if (keep_pointer(&self, pointer, &object)) alb_store_pointer(pointer->value.at, target);
}

bool alb_set(alb_task *task, alb_node *at, const alb_json *value, const alb_json *body) {
  if (!alb_json_get(body, "record")) return alb_apply(task, at, value);
  return alb_record_write(task, at, value, body);
}

bool alb_run_set(alb_task *task, const alb_json *body) {
  alb_sweep_weak(task->registry);
  alb_node *at = alb_find_path(task, alb_json_get(body, "path"), false);
  if (!at || !alb_set(task, at, alb_json_get(body, "value"), body)) return false;
  alb_put_outcome(task, at);
  return true;
}
