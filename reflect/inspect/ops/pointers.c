/* Before a list or a union changes, finds the program's pointers to what would end or move. A plain
   field that points to what ends becomes NULL, as one that a script stored does. Any other such
   pointer makes the change unsafe. This looks at withheld fields too, and says nothing of their
   values. */
#include "reflect/inspect/history/history.h"
#include "reflect/object/release.h"

enum { MAX_RECURSION = 256 };

/* A class that moves itself keeps its pointers to its own parts right. */
static bool follows_its_class(const alb_node *at, const void *value) {
  for (const alb_node *outer = at->outer; outer; outer = outer->outer)
    if (outer->value.type->operations && (outer->value.type->traits & ALB_TRAIT_MOVE) &&
        (uintptr_t)value - (uintptr_t)outer->value.at < outer->value.type->size)
      return true;
  return false;
}

static bool check_pointer(alb_pointer_check *self, const alb_node *at) {
  void *value = alb_load_pointer(at->value.at);
  if (follows_its_class(at, value) && !alb_covers(&self->ending, value)) return true;
  bool ends = alb_covers(&self->ending, value);
  if (!(ends || alb_covers(&self->moving, value)) || alb_covers(&self->ending, at->value.at))
    return true;
  if (ends && at->value.field && !at->readonly && !alb_is_list(at->value.field)) {
    if (!alb_keep_bytes(self->edit, at->value.at, sizeof value, false))
      return alb_task_lacks_memory(self->task);
    if (self->kept && !alb_note_cleared(self->task, self->kept, at)) return false;
    alb_store_pointer(at->value.at, NULL);
    return true;
  }
  for (; !at->declared.field && at->outer; at = at->outer) continue;
  const alb_field *field = at->declared.field ? at->declared.field : at->value.field;
  return alb_node_fail(
      self->task, self->subject, ALB_FAULT_REFUSED, "%s.%s points to %s that would %s",
      field && field->owner ? field->owner->name : "globals", field ? field->name : "?",
      alb_is_list(self->subject->value.field) ? "an element" : "a member", ends ? "end" : "move");
}

static bool has_pointers(const alb_type *type) {
  while (type->kind == ALB_KIND_ARRAY) type = type->target;
  return type->kind == ALB_KIND_POINTER || (type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_LENGTH));
}

/* `in_list` says here that no more unowned lists are to be followed. */
static bool put_off(alb_pointer_check *self, const alb_node *record, bool in_list) {
  if (!alb_is_record(record->declared.type) || !has_pointers(record->declared.type)) return true;
  alb_node *later = ALB_PUSH(alb_node, self->pending);
  if (!later) return alb_task_lacks_memory(self->task);
  *later = alb_root_node("", record->declared.type, record->declared.at);
  later->in_list = in_list;
  return alb_task_spend_walk(self->task);
}

static bool scan_pointer(alb_pointer_check *self, alb_node *at) {
  if (!alb_load_pointer(at->value.at)) return true;
  if (!at->value.owned && !check_pointer(self, at)) return false;
  bool is_element = at->kind == ALB_NODE_ELEMENT;
  ALB_ASSERT(at->outer || !is_element);
  if (!at->value.owned && (!is_element || at->outer->in_list)) return true;
  alb_node pointee = alb_pointee_node(self->task->registry, at);
  if (alb_contents_kind(at->value.field) > ALB_STD_UNIQUE) {
    if (alb_map_find(&self->shared, pointee.value.at, 0)) return true;
    if (!alb_map_put(&self->task->registry->memory, &self->shared, pointee.value.at, 0, self))
      return alb_task_lacks_memory(self->task);
  }
  return put_off(self, &pointee, at->in_list || is_element);
}

static bool scan_node(alb_pointer_check *self, alb_node *at);

static bool scan_elements(alb_pointer_check *self, alb_node *at) {
  const alb_type *type = alb_element_node_at(at, 0, NULL).value.type;
  size_t count = alb_element_count(&at->value);
  bool is_container = at->value.field && at->value.field->element;
  if (at->value.type->kind == ALB_KIND_POINTER && !is_container && !at->value.owned) {
    if (!check_pointer(self, at)) return false;
    if (at->in_list) return true;
  }
  for (size_t i = 0; i < count && has_pointers(type); i++) {
    alb_node element = alb_element_node(at, i);
    if (!alb_task_spend_walk(self->task)) return false;
    if (!element.value.at) continue;
    bool is_deep = element.depth > MAX_RECURSION && alb_is_record(type);
    if (!(is_deep ? put_off(self, &element, true) : scan_node(self, &element))) return false;
  }
  return true;
}

static bool scan_node(alb_pointer_check *self, alb_node *at) {
  if (alb_node_has_elements(at)) return scan_elements(self, at);
  if (at->value.type->kind == ALB_KIND_POINTER) return scan_pointer(self, at);
  const alb_field *field;
  for (size_t i = 0; alb_is_record(at->value.type) && (field = alb_flat_field(at->value.type, i));
       i++) {
    if (!(field->element || has_pointers(field->type)) || !alb_field_is_usable(at, field)) continue;
    alb_node part = alb_field_node(at, field);
    if (!scan_node(self, &part)) return false;
  }
  return true;
}

alb_pointer_check alb_start_pointer_check(alb_task *task, alb_edit *edit, alb_node *subject) {
  alb_text empty = {.memory = &task->registry->memory};
  return (alb_pointer_check){task, subject, empty, empty, {0}, empty, edit, NULL};
}

void alb_will_end(alb_pointer_check *self, const alb_cursor *value) {
  bool is_plain_pointer = value->type->kind == ALB_KIND_POINTER && !value->owned;
  if (!value->field && !is_plain_pointer)
    alb_add_range(&self->ending, value->at, value->type->size);
  alb_survey(self->task->registry, value,
             &(alb_surveyor){alb_add_range, NULL, &self->ending, NULL});
}

/* Nothing is expected to point to a list's pointers. */
bool alb_will_move(alb_pointer_check *self, size_t first, size_t end) {
  const alb_type *type = alb_element_type(self->subject->value.field);
  if (type->kind == ALB_KIND_POINTER || type->standard) return true;
  for (size_t i = first; i < end; i++) {
    if (!alb_task_spend_walk(self->task)) return false;
    alb_add_range(&self->moving, alb_element_at(&self->subject->value, i), type->size);
  }
  return true;
}

/* Of the globals, only a plain pointer that can be cleared is looked at. */
static bool check_globals(alb_pointer_check *self) {
  alb_global_walk each = {.registry = self->task->registry};
  for (const alb_variable *variable; (variable = alb_next_global(&each));) {
    if (variable->field.type->kind != ALB_KIND_POINTER || alb_is_list(&variable->field) ||
        alb_why_unwritable(&variable->field) ||
        !alb_covers(&self->ending, alb_load_pointer(variable->address)))
      continue;
    const alb_node *pointer = alb_global_node(self->task, variable);
    if (!pointer || !check_pointer(self, pointer)) return false;
  }
  return true;
}

static bool check_all(alb_pointer_check *self) {
  if (self->ending.failed || self->moving.failed) return alb_task_lacks_memory(self->task);
  if (!self->ending.length && !self->moving.length) return true;
  alb_order_ranges(&self->ending);
  alb_order_ranges(&self->moving);
  const char *name;
  bool going = check_globals(self);
  for (size_t i = 0; going && (name = alb_root_at(self->task->registry, i)); i++) {
    alb_node root = alb_named_root_node(self->task->registry, name);
    going = put_off(self, &root, false);
  }
  /* The list may lie behind an unowned pointer, where no root's scan goes. */
  if (going && self->subject->borrowed)
    going = scan_node(self, self->subject->outer ? self->subject->outer : self->subject);
  while (going && self->pending.length) {
    self->pending.length -= sizeof(alb_node);
    alb_node next = ALB_ITEMS(alb_node, self->pending)[ALB_COUNT(alb_node, self->pending)];
    going = scan_node(self, &next);
  }
  return going;
}

bool alb_finish_pointer_check(alb_pointer_check *self, bool going) {
  going = going && check_all(self);
  alb_text_free(&self->ending);
  alb_text_free(&self->moving);
  alb_text_free(&self->pending);
  alb_map_free(&self->task->registry->memory, &self->shared);
  return going;
}
