/* Writes JSON into objects, with the checks that a script's write has. */
#include "reflect/inspect/cursor.h"
#include "reflect/object/weak.h"

static bool apply(alb_edit *edit, alb_spot *at, const alb_json *value);

static bool refuse(const alb_edit *edit, const alb_spot *at, const char *reason) {
  return alb_spot_fail(edit->task, at, ALB_FAULT_REFUSED, "%s", reason);
}

static bool mismatch(alb_task *task, const alb_spot *at, const char *wanted,
                     const alb_json *value) {
  static const char *const kinds[] = {"null",     "a boolean", "a boolean", "a number",
                                      "a string", "an array",  "an object"};
  return alb_spot_fail(task, at, ALB_FAULT_REFUSED, "expected %s, got %s", wanted,
                       kinds[value->kind]);
}

static bool apply_scalar(alb_edit *edit, alb_spot *at, const alb_json *value) {
  size_t size = at->field ? alb_field_extent(at->field) : at->type->size;
  alb_scalar_rules rules = {at->type, at->field, at->checks, at->readonly ? ALB_FIT_ONLY : 0};
  char next[sizeof(long double) + 1];
  memcpy(next, at->address, size);
  alb_error error;
  bool fits = alb_json_read_scalar(value, &rules, next, &error) == ALB_OK;
  if (at->readonly) {
    bool same = fits && (memcmp(next, at->address, size) == 0 ||
                         !alb_compare_numbers(alb_read_number(at->type, at->field, next),
                                              alb_read_number(at->type, at->field, at->address)));
    return same || refuse(edit, at, at->readonly);
  }
  if (!fits) return refuse(edit, at, error.message);
  bool is_tag = at->field && (at->field->roles & ALB_ROLE_TAG);
  if (is_tag && !alb_switch_members(edit, at, alb_load_field(at->field, next))) return false;
  if (!alb_edit_save(edit, at->address, size)) return false;
  if (is_tag)
    alb_store_field(at->field, at->address, alb_load_field(at->field, next));
  else
    memcpy(at->address, next, size);
  return true;
}

static bool is_same_text(const alb_edit *edit, const alb_spot *at, const alb_json *value) {
  alb_chars text = alb_spot_text(edit->task->registry, at);
  if (!text.start) return value->kind == ALB_JSON_NULL;
  return value->kind == ALB_JSON_STRING && value->count == text.length &&
         memcmp(value->text, text.start, text.length) == 0;
}

static bool apply_text(alb_edit *edit, alb_spot *at, const alb_json *value) {
  size_t capacity = at->type->count;
  if (at->readonly || at->type->kind == ALB_KIND_POINTER || !capacity)
    return is_same_text(edit, at, value) ||
           refuse(edit, at, at->readonly ? at->readonly : "read-only: C manages this text");
  if (value->kind != ALB_JSON_STRING) return mismatch(edit->task, at, "a string", value);
  if (!alb_json_c_string(value))
    return refuse(edit, at, "the string has a zero byte, where C would end it");
  if (value->count >= capacity)
    return alb_spot_fail(edit->task, at, ALB_FAULT_REFUSED,
                         "a string of %u bytes is too long (at most %zu)", (unsigned)value->count,
                         capacity - 1);
  if (!alb_edit_save(edit, at->address, capacity)) return false;
  memcpy(at->address, value->text, value->count);
  memset(at->address + value->count, 0, capacity - value->count);
  return true;
}

alb_spot *alb_find_pointee(alb_task *task, const alb_spot *pointer, const alb_json *link) {
  const alb_json *path = alb_json_get(link, "id");
  if (!path) path = alb_json_get(link, "path");
  if (!path) {
    mismatch(task, pointer, "a link, with an 'id' or a 'path'", link);
    return NULL;
  }
  alb_spot *object = alb_find_path(task, path, false);
  if (!object || !(object = alb_dereference(task, object))) return NULL;
  const alb_type *wanted = pointer->type->target;
  char wanted_name[ALB_SPELLING_SIZE], given_name[ALB_SPELLING_SIZE];
  if (!alb_is_record(object->type) || object->masked || !alb_derives_from(object->type, wanted))
    alb_spot_fail(task, pointer, ALB_FAULT_REFUSED, "expected %s, got %s",
                  alb_spell(wanted, false, false, wanted_name),
                  alb_spell(object->type, false, false, given_name));
  else if (object->readonly && !pointer->type->target_const)
    alb_spot_fail(task, pointer, ALB_FAULT_REFUSED, "that %s is %s", object->type->name,
                  object->readonly);
  else
    return object;
  return NULL;
}

/* A script's value lasts only while a script can reach it, so a pointer to it must be weak. */
static bool keep_pointer(alb_edit *edit, const alb_spot *at, const alb_spot *object) {
  alb_registry *registry = edit->task->registry;
  if (object->moves) return refuse(edit, at, "cannot point to that object: it can move");
  if (!at->in_list && !at->moves && alb_can_be_weak(registry, at->address))
    return alb_make_weak(registry, at->address, object->type, object->address) ||
           alb_task_lacks_memory(edit->task);
  return !alb_watch_containing(registry->blocks, (uintptr_t)object->address) ||
         refuse(edit, at, "only a script can point this to a script's value");
}

static bool apply_pointer(alb_edit *edit, alb_spot *at, const alb_json *value) {
  alb_spot *object = NULL;
  bool is_set = alb_load_pointer(at->address);
  /* All that `get` says of a pointer that leads to no object. */
  if (is_set && value->kind == ALB_JSON_OBJECT && value->count == 1 && alb_json_get(value, "type"))
    return true;
  if (value->kind != ALB_JSON_NULL && !(object = alb_find_pointee(edit->task, at, value)))
    return false;
  void *pointer = object ? object->address : NULL;
  if (pointer == alb_load_pointer(at->address)) return true;
  if (at->readonly) return refuse(edit, at, at->readonly);
  if (object && !keep_pointer(edit, at, object)) return false;
  if (!alb_edit_save(edit, at->address, sizeof pointer)) return false;
  alb_store_pointer(at->address, pointer);
  return true;
}

static bool apply_elements(alb_edit *edit, alb_spot *at, const alb_json *value) {
  if (alb_spot_is_map(at)) return refuse(edit, at, "a map cannot be set whole: set its entries");
  if (alb_points_to_withheld(edit->task->registry, at))
    return refuse(edit, at, "it points to net_transient data");
  if (alb_is_list(at->field) && alb_json_get(value, "items")) value = alb_json_get(value, "items");
  if (value->kind != ALB_JSON_ARRAY) return mismatch(edit->task, at, "an array", value);
  if (value->count != alb_spot_count(at))
    return alb_spot_fail(edit->task, at, ALB_FAULT_REFUSED, "expected %zu elements, got %u",
                         alb_spot_count(at), (unsigned)value->count);
  size_t index = 0;
  for (const alb_json *item = value->first; item; item = item->next) {
    alb_spot element = alb_element_spot(at, index++);
    if (element.address && !apply(edit, &element, item)) return false;
  }
  return true;
}

/* A value that was read from an element must not be written to another that took its place. */
static bool check_identity(alb_task *task, const alb_spot *record, const alb_json *id) {
  const alb_spot *object = alb_find_path(task, id, false);
  return object && (object->address == record->address ||
                    alb_spot_fail(task, record, ALB_FAULT_REFUSED, "it is not %s", id->text));
}

static bool apply_member(alb_edit *edit, alb_spot *record, const alb_json *member) {
  if (strlen(member->key) != member->key_length)
    return refuse(edit, record, "a field's name has a zero byte");
  if (strcmp(member->key, "$id") == 0) return check_identity(edit->task, record, member);
  const alb_field *field = alb_shown_field(edit->task, record, member->key, ALB_FAULT_REFUSED);
  if (!field) return false;
  alb_spot part = alb_field_spot(record, field);
  return apply(edit, &part, member);
}

/* Tags go first, wherever they were written. */
static bool apply_record(alb_edit *edit, alb_spot *record, const alb_json *value) {
  if (value->kind != ALB_JSON_OBJECT) return mismatch(edit->task, record, "an object", value);
  for (int tags = 1; tags >= 0; tags--)
    for (const alb_json *member = value->first; member; member = member->next) {
      const alb_field *field = alb_find_field(record->type, member->key);
      bool is_tag = field && (field->roles & ALB_ROLE_TAG);
      if (is_tag == tags && !apply_member(edit, record, member)) return false;
    }
  return true;
}

static bool apply(alb_edit *edit, alb_spot *at, const alb_json *value) {
  if (alb_spot_has_elements(at)) return apply_elements(edit, at, value);
  if (alb_is_scalar(at->type)) return apply_scalar(edit, at, value);
  if (alb_spot_is_text(at)) return apply_text(edit, at, value);
  if (at->type->kind == ALB_KIND_POINTER) return apply_pointer(edit, at, value);
  return alb_is_record(at->type) ? apply_record(edit, at, value)
                                 : refuse(edit, at, "its type is opaque");
}

bool alb_apply(alb_task *task, alb_spot *at, const alb_json *value) {
  alb_edit edit = {.task = task};
  if (at->readonly) return refuse(&edit, at, at->readonly);
  if (apply(&edit, at, value)) return true;
  alb_edit_undo(&edit);
  return false;
}

bool alb_run_set(alb_task *task, const alb_json *body) {
  alb_sweep_weak(task->registry);
  alb_spot *at = alb_find_path(task, alb_json_get(body, "path"), false);
  if (!at || !alb_apply(task, at, alb_json_get(body, "value"))) return false;
  alb_put_outcome(task, at);
  return true;
}
