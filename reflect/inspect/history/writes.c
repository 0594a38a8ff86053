/* The entries for writes. Each keeps the parts that were written as JSON, from before and after, so
   it leaves the rest of the object alone, and lasts through a native reload. */
#include "reflect/inspect/history/history.h"

typedef struct snapshot {
  alb_task *task;
  bool lossy;
} snapshot;

/* `shape` is the value that was written, and says which parts to take. With NULL, all are taken. */
static bool put_parts(snapshot *self, alb_node *at, const alb_json *shape);

/* Whether `set` could give the part its value again once its union's member has started afresh. */
static bool can_restore(const alb_node *part) {
  const alb_type *type = part->value.type;
  if (part->readonly || alb_is_list(part->value.field)) return false;
  return type->kind != ALB_KIND_POINTER || alb_is_record(alb_pointee(type));
}

static bool put_field(snapshot *self, alb_node *record, const alb_field *field,
                      const alb_json *shape) {
  const alb_json *own = alb_json_get(shape, field->name);
  bool is_switched = shape && field->tag && alb_json_get(shape, field->tag->name);
  alb_sight sight = alb_field_sight(record, field);
  if ((shape && !own && !is_switched) || sight == ALB_SIGHT_INACTIVE) return true;
  alb_node part = alb_field_node(record, field);
  if (is_switched) own = NULL;
  if (sight != ALB_SIGHT_SHOWN || (own ? part.readonly != NULL : !can_restore(&part))) {
    self->lossy |= !own && !alb_is_zero(part.value.at, alb_field_extent(field));
    return true;
  }
  alb_task_put_key(self->task, field->name);
  return put_parts(self, &part, own);
}

static bool put_record(snapshot *self, alb_node *record, const alb_json *shape) {
  alb_task_put(self->task, "{");
  const alb_field *field;
  for (size_t i = 0; (field = alb_flat_field(record->value.type, i)); i++)
    if (!alb_is_shadowed(record->value.type, field) && !put_field(self, record, field, shape))
      return false;
  alb_task_put(self->task, "}");
  return true;
}

static bool put_elements(snapshot *self, alb_node *at, const alb_json *shape) {
  if (alb_json_get(shape, "items")) shape = alb_json_get(shape, "items");
  const alb_json *item = shape && shape->kind == ALB_JSON_ARRAY ? shape->first : NULL;
  size_t count =
      alb_points_to_withheld(self->task->registry, at) ? 0 : alb_element_count(&at->value);
  alb_task_put(self->task, "[");
  for (size_t i = 0; i < count; i++, item = item ? item->next : NULL) {
    alb_node element = alb_element_node(at, i);
    alb_task_separate(self->task);
    if (!element.value.at)
      alb_task_put(self->task, "null");
    else if (!put_parts(self, &element, item))
      return false;
  }
  alb_task_put(self->task, "]");
  return true;
}

static bool put_parts(snapshot *self, alb_node *at, const alb_json *shape) {
  if (alb_node_has_elements(at)) return put_elements(self, at, shape);
  return alb_has_fields(at->value.type) ? put_record(self, at, shape)
                                        : alb_put_node(self->task, at);
}

/* The JSON is made at the end of the reply, and then taken off it. */
static char *take_snapshot(snapshot *self, alb_node *at, const alb_json *shape) {
  alb_task *task = self->task;
  size_t start = task->out.length;
  bool done = put_parts(self, at, shape);
  char *json = NULL;
  if (done && !task->out.failed) {
    task->out.bytes[task->out.length] = '\0';
    json = alb_copy_string(&task->registry->memory, task->out.bytes + start);
  }
  task->out.length = start;
  return json || !done ? json : alb_task_lacks_memory(task);
}

/* The writes of one drag have one name, and make one entry. */
static bool continues(const alb_entry *entry, const alb_entry *newest, const alb_json *value) {
  return newest && newest->kind == ALB_ENTRY_SET && *entry->record &&
         strcmp(entry->record, newest->record) == 0 &&
         entry->place.object == newest->place.object &&
         strcmp(entry->place.route, newest->place.route) == 0 &&
         (value->kind != ALB_JSON_OBJECT ||
          (newest->after && strcmp(entry->before, newest->after) == 0));
}

static void finish_entry(alb_task *task, alb_entry *entry, const alb_json *value) {
  alb_entry *newest = alb_newest_entry(task);
  if (continues(entry, newest, value)) {
    alb_replace_text(task, &newest->after, entry->after);
    task->inspector->history.revision++;
  } else if (!entry->after || strcmp(entry->before, entry->after) != 0) {
    alb_add_to_history(task, entry);
    return;
  }
  alb_free_entry(task, entry);
}

/* A tag changes the members beside it, so its entry is for the struct that holds them. */
bool alb_record_write(alb_task *task, alb_node *at, const alb_json *value, const alb_json *body) {
  bool is_tag = at->value.field && (at->value.field->roles & ALB_ROLE_TAG);
  alb_json member = {.key = is_tag ? at->value.field->name : "", .kind = ALB_JSON_NULL};
  member.key_length = (uint32_t)strlen(member.key);
  alb_json holder = {.first = &member, .count = 1, .kind = ALB_JSON_OBJECT};
  const alb_json *shape = is_tag ? &holder : value;
  alb_node *whole = is_tag ? at->outer : at;
  alb_entry *entry = alb_start_entry(task, ALB_ENTRY_SET, whole, body);
  snapshot before = {task, false}, after = before;
  if (!entry || !(entry->before = take_snapshot(&before, whole, shape)) ||
      !alb_apply(task, at, value)) {
    alb_free_entry(task, entry);
    return false;
  }
  entry->lossy = before.lossy;
  entry->after = take_snapshot(&after, whole, shape);
  task->fault = ALB_FAULT_NONE; /* The write stands, even if it cannot be redone. */
  finish_entry(task, entry, shape);
  return true;
}

/* An old value need not be in its range, unless the types have changed since. */
bool alb_replay_write(alb_task *task, const alb_entry *entry, bool forward) {
  const char *json = forward ? entry->after : entry->before;
  if (!json) return alb_task_fail(task, ALB_FAULT_REFUSED, "its value could not be kept");
  alb_node *at = alb_find_place(task, &entry->place, false);
  const alb_json *value = at ? alb_task_parse(task, json) : NULL;
  if (!value) return false;
  return (entry->generation == task->inspector->generation ? alb_restore : alb_apply)(task, at,
                                                                                      value);
}
