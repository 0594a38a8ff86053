/* Writes values as JSON. */
#include "reflect/inspect/spot.h"

enum { DEFAULT_DEPTH = 16, MAX_DEPTH = 128 };

typedef struct window {
  size_t depth, offset, limit;
} window;

static const window default_window = {DEFAULT_DEPTH, 0, ALB_DEFAULT_LIMIT};

static bool put_value(alb_job *job, alb_spot *at, window view);

static void put_scalar(alb_job *job, const alb_type *type, const alb_field *field, const void *at) {
  long double number = type->kind == ALB_KIND_FLOAT ? 0 : alb_read_number(type, field, at);
  bool is_nameless =
      type->kind == ALB_KIND_ENUM && !type->is_flags &&
      !alb_enumerator(type, field ? alb_load_field(field, at) : alb_load_integer(type, at));
  if (alb_is_integer(type) || is_nameless)
    alb_job_put_number(job, "", number);
  else
    alb_json_write_scalar(&job->out, type, field, at);
}

static void put_chars(alb_job *job, alb_chars text) {
  if (text.start)
    alb_json_write_string(&job->out, text.start, text.length);
  else
    alb_job_put(job, "null");
}

bool alb_put_id(alb_job *job, const char *key, alb_spot *object) {
  char id[ALB_ID_SIZE];
  if (!alb_spot_id(job, object, id)) return false;
  alb_job_put_key(job, key);
  alb_job_put_string(job, "", id);
  return true;
}

static bool put_identity(alb_job *job, alb_spot *object) {
  if (object->loose && !(object = alb_find_object(job, object))) return !job->fault;
  if (!alb_put_id(job, "id", object)) return false;
  alb_chars name =
      alb_spot_is_alive(job, object) ? alb_spot_name(job->registry, object) : (alb_chars){0};
  if (!name.length) return true;
  alb_job_put_key(job, "name");
  put_chars(job, name);
  return true;
}

static bool put_link(alb_job *job, alb_spot *pointer) {
  if (!alb_load_pointer(pointer->address)) {
    alb_job_put(job, "null");
    return true;
  }
  alb_spot pointee = alb_pointee_spot(job->registry, pointer);
  alb_job_put(job, "{\"type\":");
  alb_job_put_type(job, pointee.type);
  bool leads_on = alb_is_record(pointee.type) && !alb_points_to_withheld(job->registry, pointer);
  if (leads_on && !put_identity(job, &pointee)) return false;
  alb_job_put(job, "}");
  return true;
}

static window within(window view) { return (window){view.depth - 1, 0, view.limit}; }

static bool put_record(alb_job *job, alb_spot *record, window view) {
  alb_job_put(job, "{");
  bool has_id = record->step == ALB_STEP_ELEMENT && alb_spot_is_object(record) && !record->loose;
  if (has_id && !alb_put_id(job, "$id", record)) return false;
  const alb_field *field;
  for (size_t i = 0; view.depth && (field = alb_flat_field(record->type, i)); i++) {
    if (alb_is_shadowed(record->type, field) || alb_field_sight(record, field) != ALB_SIGHT_SHOWN)
      continue;
    alb_spot part = alb_field_spot(record, field);
    alb_job_put_key(job, field->name);
    if (!put_value(job, &part, within(view))) return false;
  }
  alb_job_put(job, "}");
  return true;
}

static bool put_key(alb_job *job, alb_spot *entry, window view) {
  (void)view;
  const alb_type *type = entry->outer->field->key;
  const void *key = alb_spot_key(entry);
  if (type->kind != ALB_KIND_POINTER)
    put_scalar(job, type, NULL, key);
  else
    alb_job_put_string(job, "", alb_load_pointer(key) ? alb_load_pointer(key) : "");
  return alb_job_spend_value(job);
}

static bool put_array(alb_job *job, alb_spot *elements, window view,
                      bool (*put)(alb_job *, alb_spot *, window)) {
  bool is_read = view.depth && !alb_points_to_withheld(job->registry, elements);
  size_t count = is_read ? alb_spot_count(elements) : 0;
  alb_job_put(job, "[");
  for (size_t i = view.offset; i < count && i - view.offset < view.limit; i++) {
    alb_spot element = alb_element_spot(elements, i);
    alb_job_separate(job);
    if (!element.address)
      alb_job_put(job, "null");
    else if (!put(job, &element, within(view)))
      return false;
  }
  alb_job_put(job, "]");
  return true;
}

static bool put_list(alb_job *job, alb_spot *list, window view) {
  alb_job_put_number(job, "{\"count\":", (long double)alb_spot_count(list));
  if (alb_spot_is_map(list)) {
    alb_job_put_key(job, "keys");
    if (!put_array(job, list, view, put_key)) return false;
  }
  alb_job_put_key(job, "items");
  if (!put_array(job, list, view, put_value)) return false;
  alb_job_put(job, "}");
  return true;
}

static bool put_value(alb_job *job, alb_spot *at, window view) {
  if (!alb_job_spend_value(job)) return false;
  if (alb_is_list(at->field)) return put_list(job, at, view);
  if (alb_is_scalar(at->type))
    put_scalar(job, at->type, at->field, at->address);
  else if (alb_spot_is_text(at))
    put_chars(job, alb_spot_text(job->registry, at));
  else if (at->type->kind == ALB_KIND_ARRAY)
    return put_array(job, at, view, put_value);
  else if (at->type->kind == ALB_KIND_POINTER)
    return put_link(job, at);
  else if (alb_is_record(at->type))
    return put_record(job, at, view);
  else
    alb_job_put(job, "null");
  return true;
}

static bool put_described(alb_job *job, alb_spot *at, window view) {
  alb_job_put(job, "{\"type\":");
  alb_job_put_type(job, at->type);
  if (alb_spot_is_object(at) && !alb_put_id(job, "id", at)) return false;
  if (at->readonly) alb_job_put(job, ",\"writable\":false");
  alb_job_put_key(job, "value");
  if (!put_value(job, at, view)) return false;
  alb_job_put(job, "}");
  return true;
}

/* What is done is done, so the reply must not say that it failed. */
static void put_if_room(alb_job *job, alb_spot *at, bool (*put)(alb_job *, alb_spot *, window)) {
  size_t start = job->out.length;
  if (put(job, at, default_window)) return;
  job->fault = ALB_FAULT_NONE;
  job->out.length = start;
  alb_job_put(job, "null");
}

void alb_put_outcome(alb_job *job, alb_spot *at) { put_if_room(job, at, put_described); }
void alb_put_outcome_value(alb_job *job, alb_spot *at) { put_if_room(job, at, put_value); }

bool alb_run_get(alb_job *job, const alb_json *body) {
  window view = default_window;
  if (!alb_job_count(job, body, "depth", MAX_DEPTH, &view.depth) ||
      !alb_job_count(job, body, "offset", ALB_MAX_SIZE, &view.offset) ||
      !alb_job_count(job, body, "limit", ALB_MAX_LIMIT, &view.limit))
    return false;
  alb_spot *at = alb_find_path(job, alb_json_get(body, "path"), false);
  return at && put_described(job, at, view);
}
