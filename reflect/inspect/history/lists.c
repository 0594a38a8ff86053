/* The entries for insertions and removals. Each is the other's undo. */
#include "reflect/inspect/history/history.h"

/* The object that an element is or owns, or NULL. */
static alb_node *object_of(alb_task *task, alb_node *element) {
  if (element->value.type->kind != ALB_KIND_POINTER)
    return alb_node_is_object(element) ? element : NULL;
  if (!element->value.owned || !alb_load_pointer(element->value.at)) return NULL;
  alb_node pointee = alb_pointee_node(task->registry, element);
  return alb_node_is_object(&pointee) ? alb_node_keep(task, pointee) : NULL;
}

static bool note_element(alb_task *task, alb_entry *entry, alb_node *element) {
  char buffer[ALB_MAX_PATH];
  alb_node *object = object_of(task, element);
  entry->index = element->index;
  if (!task->fault && object) entry->id = alb_hold_id(task, object);
  if (task->fault) return false;
  alb_replace_text(task, &entry->subscript, alb_node_path(element, element->outer, buffer));
  alb_replace_text(task, &entry->element, object ? alb_object_label(task, object, buffer) : buffer);
  return entry->subscript || alb_task_lacks_memory(task);
}

void alb_record_insertion(alb_task *task, alb_entry *entry, alb_node *element) {
  if (!note_element(task, entry, element)) task->fault = ALB_FAULT_NONE; /* The element is in. */
  alb_add_to_history(task, entry);
}

static bool remove_element(alb_task *task, alb_entry *entry, alb_node *element) {
  alb_removed *kept = alb_start_removal(task, element);
  if (!kept || !alb_take_out(task, element, kept)) {
    alb_free_removed(task, kept);
    return false;
  }
  entry->index = element->index;
  entry->removed = kept;
  return true;
}

bool alb_record_removal(alb_task *task, alb_node *element, const alb_json *body) {
  alb_entry *entry = alb_start_entry(task, ALB_ENTRY_REMOVE, element->outer, body);
  if (!entry || !note_element(task, entry, element) || !remove_element(task, entry, element)) {
    alb_free_entry(task, entry);
    return false;
  }
  alb_add_to_history(task, entry);
  return true;
}

/* An object is found wherever it is in the list by now. Any other element goes by its subscript. */
static alb_node *find_element(alb_task *task, const alb_entry *entry, alb_node *list) {
  if (!entry->id) return alb_follow_path(task, list, entry->subscript);
  alb_node *element = alb_find_held(task, entry->id, true);
  if (element && element->kind == ALB_NODE_POINTEE) element = element->outer;
  if (!element || (element->kind == ALB_NODE_ELEMENT && element->outer->value.at == list->value.at))
    return element;
  return alb_node_fail(task, list, ALB_FAULT_REFUSED, "the element has left it");
}

static const void *find_key(alb_task *task, const alb_entry *entry, const alb_node *map) {
  const char *text =
      alb_arena_text(&task->arena, entry->subscript + 1, strlen(entry->subscript) - 2);
  const alb_json *key = text ? alb_task_parse(task, text) : alb_task_lacks_memory(task);
  return key ? alb_make_key(task, map, key) : NULL;
}

static bool return_element(alb_task *task, alb_entry *entry, alb_node *list) {
  if (!entry->removed)
    return alb_task_fail(task, ALB_FAULT_REFUSED, "%s",
                         entry->problem ? entry->problem : "it is gone");
  const void *key = alb_node_is_map(list) ? find_key(task, entry, list) : NULL;
  if (task->fault || !alb_put_back(task, list, entry->index, key, entry->removed)) return false;
  alb_free_removed(task, entry->removed);
  entry->removed = NULL;
  return true;
}

bool alb_replay_list_change(alb_task *task, alb_entry *entry, bool forward) {
  if (!entry->subscript) return alb_task_lacks_memory(task);
  alb_node *list = alb_find_place(task, &entry->place, false);
  if (!list) return false;
  if (forward == (entry->kind == ALB_ENTRY_INSERT)) return return_element(task, entry, list);
  alb_node *element = find_element(task, entry, list);
  return element && remove_element(task, entry, element);
}
