/* Writes values as JSON. */
#include "reflect/inspect/node.h"

enum { DEFAULT_DEPTH = 16, MAX_DEPTH = 128 };

typedef struct window {
  size_t depth, offset, limit;
} window;

static const window default_window = {DEFAULT_DEPTH, 0, ALB_DEFAULT_LIMIT};

static bool put_value(alb_task *task, alb_node *at, window view);

static void put_scalar(alb_task *task, const alb_type *type, const alb_field *field,
                       const void *at) {
  bool is_nameless =
      type->kind == ALB_KIND_ENUM && !type->is_flags &&
      !alb_enumerator(type, field ? alb_load_field(field, at) : alb_load_integer(type, at));
  if (alb_is_integer(type) || is_nameless)
    alb_task_put_number(task, "", alb_read_number(type, field, at));
  else
    alb_json_write_scalar(&task->out, type, field, at);
}

static void put_chars(alb_task *task, alb_chars text) {
  if (text.start)
    alb_json_write_string(&task->out, text.start, text.length);
  else
    alb_task_put(task, "null");
}

bool alb_put_id(alb_task *task, const char *key, alb_node *object) {
  char id[ALB_ID_SIZE];
  if (!alb_task_spend_value(task) || !alb_node_id(task, object, id)) return false;
  alb_task_put_key(task, key);
  alb_task_put_string(task, "", id);
  return true;
}

void alb_put_serial(alb_task *task, const alb_node *object) {
  alb_number serial;
  if (alb_node_serial(object, &serial)) alb_task_put_number(task, ",\"serial\":", serial);
}

static bool put_identity(alb_task *task, alb_node *object) {
  if (object->loose && !(object = alb_find_object(task, object))) return !task->fault;
  if (!alb_put_id(task, "id", object)) return false;
  if (!alb_node_is_alive(task, object)) return true;
  alb_put_serial(task, object);
  alb_chars name = alb_node_name(task->registry, object);
  if (!name.length) return true;
  alb_task_put_key(task, "name");
  put_chars(task, name);
  return true;
}

static bool put_link(alb_task *task, alb_node *pointer) {
  if (!alb_load_pointer(pointer->value.at)) {
    alb_task_put(task, "null");
    return true;
  }
  alb_node pointee = alb_pointee_node(task->registry, pointer);
  alb_task_put(task, "{\"type\":");
  alb_task_put_type(task, pointee.declared.type);
  bool leads_on =
      alb_has_fields(pointee.value.type) && !alb_points_to_withheld(task->registry, pointer);
  if (leads_on && !put_identity(task, &pointee)) return false;
  alb_task_put(task, "}");
  return true;
}

static void put_function(alb_task *task, const alb_node *at) {
  const alb_std_code *code = at->value.type->std_code;
  bool is_set = code && code->container.count(at->value.at, 0);
  alb_task_put(task, is_set ? "{\"type\":{\"kind\":\"function\"}}" : "null");
}

static window within(window view) { return (window){view.depth - 1, 0, view.limit}; }

static bool put_record(alb_task *task, alb_node *record, window view) {
  alb_task_put(task, "{");
  bool has_id = record->kind == ALB_NODE_ELEMENT && alb_node_is_object(record) && !record->loose;
  if (has_id && !alb_put_id(task, "$id", record)) return false;
  const alb_field *field;
  for (size_t i = 0; view.depth && (field = alb_flat_field(record->value.type, i)); i++) {
    if (alb_is_shadowed(record->value.type, field) ||
        alb_field_sight(record, field) != ALB_SIGHT_SHOWN)
      continue;
    alb_node part = alb_field_node(record, field);
    alb_task_put_key(task, field->name);
    if (!put_value(task, &part, within(view))) return false;
  }
  alb_task_put(task, "}");
  return true;
}

static bool put_key(alb_task *task, alb_node *entry, window view) {
  (void)view;
  const alb_type *type = entry->outer->value.field->key;
  const void *key = alb_node_key(entry);
  if (type->kind != ALB_KIND_POINTER)
    put_scalar(task, type, NULL, key);
  else
    alb_task_put_string(task, "", alb_load_pointer(key) ? alb_load_pointer(key) : "");
  return alb_task_spend_value(task);
}

static bool put_array(alb_task *task, alb_node *elements, window view,
                      bool (*put)(alb_task *, alb_node *, window)) {
  bool is_read = view.depth && !alb_points_to_withheld(task->registry, elements);
  size_t count = is_read ? alb_element_count(&elements->value) : 0;
  alb_task_put(task, "[");
  for (size_t i = view.offset; i < count && i - view.offset < view.limit; i++) {
    alb_node element = alb_element_node(elements, i);
    alb_task_separate(task);
    if (!element.value.at)
      alb_task_put(task, "null");
    else if (!put(task, &element, within(view)))
      return false;
  }
  alb_task_put(task, "]");
  return true;
}

static bool put_list(alb_task *task, alb_node *list, window view) {
  alb_task_put_number(task, "{\"count\":", alb_unsigned(alb_element_count(&list->value)));
  if (alb_node_is_map(list)) {
    alb_task_put_key(task, "keys");
    if (!put_array(task, list, view, put_key)) return false;
  }
  alb_task_put_key(task, "items");
  if (!put_array(task, list, view, put_value)) return false;
  alb_task_put(task, "}");
  return true;
}

static bool put_value(alb_task *task, alb_node *at, window view) {
  if (!alb_task_spend_value(task)) return false;
  if (alb_is_list(at->value.field)) return put_list(task, at, view);
  if (alb_is_scalar(at->value.type))
    put_scalar(task, at->value.type, at->value.field, at->value.at);
  else if (alb_node_is_text(at))
    put_chars(task, alb_node_text(task->registry, at));
  else if (at->value.type->kind == ALB_KIND_ARRAY)
    return put_array(task, at, view, put_value);
  else if (at->value.type->kind == ALB_KIND_POINTER)
    return put_link(task, at);
  else if (at->value.type->standard)
    put_function(task, at);
  else if (alb_is_record(at->value.type))
    return put_record(task, at, view);
  else
    alb_task_put(task, "null");
  return true;
}

bool alb_put_node(alb_task *task, alb_node *at) { return put_value(task, at, default_window); }

static bool put_described(alb_task *task, alb_node *at, window view) {
  alb_task_put(task, "{\"type\":");
  alb_task_put_type(task, at->declared.type);
  if (alb_node_is_object(at) && !alb_put_id(task, "id", at)) return false;
  if (at->readonly) alb_task_put(task, ",\"writable\":false");
  alb_task_put_key(task, "value");
  if (!put_value(task, at, view)) return false;
  alb_task_put(task, "}");
  return true;
}

/* The operation has already taken effect, so the reply must not say that it failed. */
static void put_if_room(alb_task *task, alb_node *at, bool (*put)(alb_task *, alb_node *, window)) {
  size_t start = task->out.length;
  if (put(task, at, default_window)) return;
  task->fault = ALB_FAULT_NONE;
  task->out.length = start;
  alb_task_put(task, "null");
}

void alb_put_outcome(alb_task *task, alb_node *at) { put_if_room(task, at, put_described); }
void alb_put_outcome_value(alb_task *task, alb_node *at) { put_if_room(task, at, put_value); }

bool alb_run_get(alb_task *task, const alb_json *body) {
  window view = default_window;
  if (!alb_task_count(task, body, "depth", MAX_DEPTH, &view.depth) ||
      !alb_task_count(task, body, "offset", ALB_MAX_SIZE, &view.offset) ||
      !alb_task_count(task, body, "limit", ALB_MAX_LIMIT, &view.limit))
    return false;
  alb_node *at = alb_find_path(task, alb_json_get(body, "path"), false);
  return at && put_described(task, at, view);
}
