/* The list of entries, and the operations `history`, `undo`, `redo` and `purge`. */
#include "reflect/inspect/history/history.h"

#include <stdio.h>

enum { MAX_ENTRIES = 10000, MAX_REMOVED = 100, SENT_ENTRIES = 100, MAX_LABEL = 100 };
enum { MAX_SENT_VALUE = 200 }; /* bytes of JSON */

/* ---- Entries ---- */

void alb_replace_text(alb_task *task, char **string, const char *text) {
  alb_free_string(&task->registry->memory, *string);
  *string = text ? alb_copy_string(&task->registry->memory, text) : NULL;
}

const char *alb_object_label(alb_task *task, alb_node *object, char buffer[ALB_MAX_PATH]) {
  alb_text out = {.limit = ALB_MAX_PATH - 1, .bytes = buffer, .capacity = ALB_MAX_PATH};
  alb_chars name = alb_node_name(task->registry, object);
  if (!name.length) {
    name.start = object->outer ? object->value.type->name : object->root;
    name.length = strlen(name.start);
  }
  alb_text_add(&out, name.start, name.length < MAX_LABEL ? name.length : MAX_LABEL);
  alb_number serial;
  if (alb_node_serial(object, &serial)) {
    alb_text_put(&out, " #");
    alb_json_write_number(&out, serial, 0);
  }
  buffer[out.length] = '\0';
  return buffer;
}

/* A component goes by its owner's name and its own type: "hero #1" and "Brain.speed". */
static void label_place(alb_task *task, alb_entry *entry, alb_node *object) {
  char buffer[ALB_MAX_PATH];
  alb_node *named = object;
  while (named && !alb_find_field(named->value.type, "name") && alb_nearest_object(named->outer))
    named = alb_nearest_object(named->outer);
  const char *route = entry->place.route;
  alb_replace_text(task, &entry->object, named ? alb_object_label(task, named, buffer) : "");
  (void)snprintf(buffer, sizeof buffer, "%s%s", named == object ? "" : object->value.type->name,
                 route + (named == object && *route == '.'));
  alb_replace_text(task, &entry->part, buffer);
}

alb_entry *alb_start_entry(alb_task *task, alb_entry_kind kind, alb_node *at,
                           const alb_json *body) {
  const alb_memory *memory = &task->registry->memory;
  const char *record = "";
  if (!alb_task_text(task, body, "record", &record)) return NULL;
  alb_entry *entry = alb_list_reserve(memory, &task->inspector->history.entries, 1)
                         ? alb_allocate(memory, sizeof *entry)
                         : NULL;
  if (!entry) return alb_task_lacks_memory(task);
  char buffer[ALB_MAX_PATH];
  alb_node *object = alb_nearest_object(at);
  *entry = (alb_entry){kind, .applied = true, .generation = task->inspector->generation};
  entry->record = alb_copy_string(memory, record);
  entry->place.route = alb_copy_string(memory, alb_node_path(at, object, buffer));
  entry->place.object = object ? alb_hold_id(task, object) : NULL;
  if (!entry->record || !entry->place.route || (object && !entry->place.object)) {
    alb_free_entry(task, entry);
    return alb_task_lacks_memory(task);
  }
  label_place(task, entry, object);
  return entry;
}

void alb_free_entry(alb_task *task, alb_entry *entry) {
  if (!entry) return;
  const alb_memory *memory = &task->registry->memory;
  const char *strings[] = {entry->place.route, entry->record,  entry->object,
                           entry->part,        entry->problem, entry->before,
                           entry->after,       entry->element, entry->subscript};
  for (size_t i = 0; i < sizeof strings / sizeof *strings; i++) alb_free_string(memory, strings[i]);
  alb_free_removed(task, entry->removed);
  alb_release_id(entry->place.object);
  alb_release_id(entry->id);
  alb_free(memory, entry, sizeof *entry);
}

alb_node *alb_find_place(alb_task *task, const alb_place *place, bool by_owners) {
  alb_node *object = place->object ? alb_find_held(task, place->object, by_owners) : NULL;
  return object || !place->object ? alb_follow_path(task, object, place->route) : NULL;
}

/* ---- The list ---- */

static void end_removed(alb_task *task, size_t spared, const char *reason) {
  alb_history *history = &task->inspector->history;
  for (size_t i = history->entries.count; i--;) {
    alb_entry *entry = history->entries.items[i];
    if (entry->removed && spared) {
      spared--;
    } else if (entry->removed) {
      alb_free_removed(task, entry->removed);
      entry->removed = NULL;
      alb_replace_text(task, &entry->problem, reason);
      history->revision++;
    }
  }
}

static void keep_only(alb_task *task, size_t count) {
  alb_history *history = &task->inspector->history;
  while (history->entries.count > count)
    alb_free_entry(task, history->entries.items[--history->entries.count]);
  history->position = count;
  history->revision++;
}

void alb_add_to_history(alb_task *task, alb_entry *entry) {
  alb_history *history = &task->inspector->history;
  keep_only(task, history->position);
  if (history->entries.count == MAX_ENTRIES) {
    alb_entry *oldest = history->entries.items[0];
    alb_list_remove(&history->entries, oldest);
    alb_free_entry(task, oldest);
  }
  alb_list_push(&task->registry->memory, &history->entries, entry);
  history->position = history->entries.count;
  if (entry->removed) end_removed(task, MAX_REMOVED, "only the latest 100 removals are kept");
}

alb_entry *alb_newest_entry(const alb_task *task) {
  const alb_history *history = &task->inspector->history;
  bool is_done = history->position && history->position == history->entries.count;
  return is_done ? history->entries.items[history->position - 1] : NULL;
}

void alb_purge_history(alb_task *task, const char *reason) { end_removed(task, 0, reason); }

void alb_forget_history(alb_inspector *inspector) {
  alb_task task = alb_start_task(inspector);
  keep_only(&task, 0);
  alb_list_free(&inspector->registry->memory, &inspector->history.entries);
  alb_end_task(&task);
}

/* ---- Operations ---- */

static void put_text(alb_task *task, const char *key, const char *text) {
  if (!text) return;
  alb_task_put_key(task, key);
  alb_task_put_string(task, "", text);
}

static void put_json(alb_task *task, const char *key, const char *json) {
  if (!json || strlen(json) > MAX_SENT_VALUE) return;
  alb_task_put_key(task, key);
  alb_task_put(task, json);
}

static void put_entry(alb_task *task, const alb_entry *entry) {
  static const char *const kinds[] = {"set", "insert", "remove"};
  alb_task_put(task, "{");
  put_text(task, "op", kinds[entry->kind]);
  put_text(task, "object", entry->object);
  put_text(task, "part", entry->part);
  put_text(task, "element", entry->element);
  put_json(task, "before", entry->before);
  put_json(task, "after", entry->after);
  put_json(task, "lossy", entry->lossy ? "true" : NULL);
  put_json(task, "kept", entry->removed ? "true" : NULL);
  put_text(task, "problem", entry->problem);
  alb_task_put(task, "}");
}

bool alb_run_history(alb_task *task, const alb_json *body) {
  const alb_history *history = &task->inspector->history;
  size_t since = SIZE_MAX, revision = history->revision % ALB_MAX_SIZE;
  if (!alb_task_count(task, body, "since", ALB_MAX_SIZE, &since)) return false;
  if (since == revision) {
    alb_task_put(task, "null");
    return true;
  }
  size_t first = history->position > SENT_ENTRIES ? history->position - SENT_ENTRIES : 0;
  alb_task_put_number(task, "{\"revision\":", alb_unsigned(revision));
  alb_task_put_number(task, ",\"count\":", alb_unsigned(history->entries.count));
  alb_task_put_number(task, ",\"position\":", alb_unsigned(history->position));
  alb_task_put_number(task, ",\"first\":", alb_unsigned(first));
  alb_task_put(task, ",\"entries\":[");
  for (size_t i = first; i < history->entries.count && i < history->position + SENT_ENTRIES; i++) {
    alb_task_separate(task);
    put_entry(task, history->entries.items[i]);
  }
  alb_task_put(task, "]}");
  return true;
}

/* An entry that fails is passed over all the same, or it would bar the way to all the others. */
static bool replay(alb_task *task, alb_entry *entry, bool forward) {
  bool done = entry->applied == forward ||
              (entry->kind == ALB_ENTRY_SET ? alb_replay_write(task, entry, forward)
                                            : alb_replay_list_change(task, entry, forward));
  if (task->fault == ALB_FAULT_DEAD) alb_task_fail(task, ALB_FAULT_DEAD, "the object has ended");
  if (done) entry->applied = forward;
  bool is_lost = entry->kind != ALB_ENTRY_SET && !entry->removed &&
                 entry->applied == (entry->kind == ALB_ENTRY_REMOVE);
  if (!is_lost) alb_replace_text(task, &entry->problem, done ? NULL : task->message);
  task->inspector->history.revision++;
  if (done) put_entry(task, entry);
  return done;
}

bool alb_run_undo(alb_task *task, const alb_json *body) {
  alb_history *history = &task->inspector->history;
  const char *cancelled = NULL;
  if (!alb_task_text(task, body, "cancel", &cancelled)) return false;
  const alb_entry *newest = alb_newest_entry(task);
  if (!history->position || (cancelled && (!newest || strcmp(newest->record, cancelled) != 0)))
    return alb_task_fail(task, ALB_FAULT_NOT_FOUND, "there is nothing to undo");
  bool done = replay(task, history->entries.items[--history->position], false);
  if (done && cancelled) keep_only(task, history->position);
  return done;
}

bool alb_run_redo(alb_task *task, const alb_json *body) {
  (void)body;
  alb_history *history = &task->inspector->history;
  if (history->position == history->entries.count)
    return alb_task_fail(task, ALB_FAULT_NOT_FOUND, "there is nothing to redo");
  return replay(task, history->entries.items[history->position++], true);
}

bool alb_run_purge(alb_task *task, const alb_json *body) {
  (void)body;
  alb_purge_history(task, "the element has been destroyed");
  alb_task_put(task, "null");
  return true;
}
