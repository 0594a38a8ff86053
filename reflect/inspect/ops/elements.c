/* The operations `insert` and `remove`. An element is made and filled in beside its list, and is
   ended once it is out of it, so that a failure leaves the list as it was. */
#include "reflect/inspect/history/history.h"
#include "reflect/object/release.h"

static bool refuse(alb_task *task, const alb_node *at, const char *reason) {
  return alb_node_fail(task, at, ALB_FAULT_REFUSED, "%s", reason);
}

static bool require_resizable(alb_task *task, const alb_node *list, bool growing) {
  const char *reason = !alb_is_list(list->value.field)
                           ? "it is no list: it has no len(...) or container(...)"
                       : list->readonly ? list->readonly
                                        : alb_why_length_is_fixed(list->value.field, growing);
  if (reason)
    return alb_node_fail(task, list, ALB_FAULT_REFUSED, "cannot %s: %s",
                         growing ? "insert" : "remove", reason);
  size_t count = alb_element_count(&list->value);
  return alb_check_count(list->value.field, growing ? count + 1 : count - 1, count, &task->error) ||
         alb_edit_failed(task, list);
}

/* Ids must hear of each element that a container moves, however it lays them out. */
static bool note_positions(alb_task *task, const alb_node *list, alb_positions **out) {
  alb_edit edit = alb_task_edit(task);
  if (!list->value.field->element || !task->registry->watches) return true;
  for (size_t i = alb_element_count(&list->value); i--;)
    if (!alb_task_spend_walk(task)) return false;
  return (*out = alb_note_positions(&edit, &list->value)) || alb_task_lacks_memory(task);
}

static void invalidate_moved(alb_task *task, alb_positions *positions) {
  if (!positions) return;
  alb_update_positions(positions);
  for (const struct alb_position *each = positions->all; each < positions->all + positions->count;
       each++)
    if (each->is != each->was)
      alb_invalidate_range(task->registry, each->was, positions->list.field->element->size);
}

/* Ends an element that is out of its list, or was never in it. */
static void end_element(alb_task *task, const alb_node *list, void *element) {
  const alb_type *type = alb_element_type(list->value.field);
  alb_release_elements(task->registry, type, list->value.owned, element, 1);
  alb_invalidate_range(task->registry, element, type->size);
}

/* The ids of a list's elements, which follow them through a change that can be undone. */
typedef struct id_shift {
  alb_positions *before;
  alb_text suspended;
} id_shift;

static bool suspend_ids(alb_task *task, const alb_node *list, id_shift *shift) {
  const alb_type *type = alb_element_type(list->value.field);
  alb_edit edit = alb_task_edit(task);
  shift->suspended.memory = &task->registry->memory;
  if (type->kind == ALB_KIND_POINTER || alb_is_scalar(type) || alb_is_smart_pointer(type))
    return true;
  if (!(shift->before = alb_note_positions(&edit, &list->value)))
    return alb_task_lacks_memory(task);
  for (size_t i = 0; i < shift->before->count; i++)
    if (!alb_suspend_ids(task, &shift->suspended, shift->before->all[i].was, type->size, i))
      return false;
  return true;
}

/* The elements of a sequence have moved by `places`, from the index `first` on. */
static void resume_ids(alb_task *task, id_shift *shift, size_t first, int places) {
  if (shift->before && shift->before->list.field->key) alb_update_positions(shift->before);
  for (size_t i = 0; shift->before && i < ALB_COUNT(alb_suspended_id, shift->suspended); i++) {
    const alb_suspended_id *suspended = &ALB_ITEMS(alb_suspended_id, shift->suspended)[i];
    const alb_cursor *list = &shift->before->list;
    size_t index = suspended->element + (suspended->element < first ? 0 : (size_t)places);
    alb_resume_id(task->registry, suspended,
                  list->field->key ? shift->before->all[suspended->element].is
                                   : alb_element_at(list, index));
  }
  if (shift->suspended.bytes) alb_text_free(&shift->suspended);
}

typedef struct insertion {
  alb_task *task;
  alb_node *list;
  size_t index;
  const void *key;
  const alb_type *made; /* by the factory, for an `owned` pointer */
  const alb_json *value;
  bool keeps_ids;
} insertion;

static bool read_place(insertion *self, const alb_json *body) {
  alb_task *task = self->task;
  bool is_map = alb_node_is_map(self->list);
  const alb_json *key = alb_json_get(body, "key");
  if (is_map ? !key || alb_json_get(body, "index") : key != NULL)
    return alb_node_fail(task, self->list, ALB_FAULT_BAD_REQUEST, "%s",
                         is_map ? "a map needs a 'key', and takes no 'index'"
                                : "only a map takes a 'key'");
  self->index = alb_element_count(&self->list->value);
  if (!is_map) return alb_task_count(task, body, "index", self->index, &self->index);
  if (!(self->key = alb_make_key(task, self->list, key))) return false;
  alb_node entry = alb_entry_node(self->list, self->key);
  return !entry.value.at || refuse(task, &entry, "there is such an entry already");
}

/* Leaves `type` as it is if the body names none. */
static bool find_named_type(alb_task *task, const alb_node *list, const alb_json *body,
                            const alb_type **type) {
  const char *name = NULL;
  alb_error error;
  if (!alb_task_text(task, body, "type", &name)) return false;
  if (!name || (*type = alb_find_type(task->registry, name, &error))) return true;
  return error.status == ALB_ERROR_MEMORY
             ? alb_task_lacks_memory(task)
             : alb_node_fail(task, list, ALB_FAULT_NOT_FOUND, "%s", error.message);
}

static bool read_type(insertion *self, const alb_json *body) {
  alb_task *task = self->task;
  const alb_type *element = alb_element_type(self->list->value.field);
  bool is_smart = alb_is_smart_pointer(element);
  bool makes = is_smart || (element->kind == ALB_KIND_POINTER && self->list->value.owned);
  const alb_type *wanted = is_smart ? alb_held_type(element)
                           : makes  ? alb_pointee(element)
                                    : element;
  const alb_type *type = wanted;
  if (!find_named_type(task, self->list, body, &type)) return false;
  char spelling[ALB_SPELLING_SIZE];
  if (makes ? !alb_inherits(type, wanted) : !alb_same_type(type, wanted))
    return alb_node_fail(task, self->list, ALB_FAULT_REFUSED, "expected %s%s, got %s",
                         alb_spell(wanted, false, false, spelling),
                         makes ? " or a type derived from it" : "", type->name);
  if (makes && !alb_is_record(type))
    return refuse(task, self->list, "only C can make what its elements point to");
  if (!makes && type->kind == ALB_KIND_POINTER &&
      (!self->value || self->value->kind == ALB_JSON_NULL))
    return refuse(task, self->list, "a new pointer needs a link as its 'value'");
  if (is_smart && !alb_check_deletable(element, type, &task->error))
    return alb_edit_failed(task, self->list);
  self->made = makes ? type : NULL;
  return true;
}

static bool may_shift(alb_task *task, alb_node *list, size_t index) {
  size_t count = alb_element_count(&list->value);
  alb_pointer_check check = alb_start_pointer_check(task, NULL, list);
  bool all_move =
      alb_contents_kind(list->value.field) || alb_needs_new_block(&list->value, count + 1);
  return alb_finish_pointer_check(&check, alb_will_move(&check, all_move ? 0 : index, count));
}

static bool start_element(const insertion *self, void *bytes) {
  alb_registry *registry = self->task->registry;
  alb_error *error = &self->task->error;
  const alb_type *type = alb_element_type(self->list->value.field), *made = self->made;
  if (!made) return alb_init_values(type, bytes, 1, error);
  void *object = (type->standard ? alb_make_new : alb_make_owned)(registry, made, error);
  if (!object) return false;
  if (type->standard)
    return alb_construct_pointer(type, bytes, alb_upcast(made, alb_held_type(type), object),
                                 (alb_value){0}, error);
  alb_store_pointer(bytes, alb_upcast(made, alb_pointee(type), object));
  return true;
}

static bool fill_element(const insertion *self, void *bytes) {
  alb_node element = alb_element_node_at(self->list, self->index, bytes);
  element.key = self->key;
  alb_node object = self->made ? alb_pointee_node(self->task->registry, &element) : element;
  return !self->value || alb_apply(self->task, &object, self->value);
}

static bool move_in(const insertion *self, void *bytes) {
  alb_task *task = self->task;
  const alb_cursor *list = &self->list->value;
  alb_edit edit = {task->registry, .error = &task->error};
  alb_positions *positions = NULL;
  if (!note_positions(task, self->list, &positions)) return false;
  if (self->key ? !alb_add_entry(&edit, list, self->key, bytes)
                : !alb_insert_element(&edit, list, self->index, bytes))
    return alb_edit_failed(task, self->list);
  invalidate_moved(task, positions);
  return true;
}

static bool put_in(const insertion *self, void *bytes) {
  id_shift shift = {0};
  bool done =
      (!self->keeps_ids || suspend_ids(self->task, self->list, &shift)) && move_in(self, bytes);
  resume_ids(self->task, &shift, self->index, done);
  return done;
}

static alb_node new_element(const insertion *self) {
  return self->key ? alb_entry_node(self->list, self->key)
                   : alb_element_node(self->list, self->index);
}

static bool insert(const insertion *self) {
  void *bytes = alb_task_allocate_value(self->task, alb_element_type(self->list->value.field));
  if (!bytes) return false;
  if (!start_element(self, bytes)) return alb_edit_failed(self->task, self->list);
  if (fill_element(self, bytes) && put_in(self, bytes)) return true;
  end_element(self->task, self->list, bytes);
  return false;
}

bool alb_run_insert(alb_task *task, const alb_json *body) {
  insertion self = {task, alb_find_path(task, alb_json_get(body, "path"), false),
                    .value = alb_json_get(body, "value"),
                    .keeps_ids = alb_json_get(body, "record")};
  if (!self.list || !require_resizable(task, self.list, true) || !read_place(&self, body) ||
      !read_type(&self, body) || !(self.key || may_shift(task, self.list, self.index)))
    return false;
  alb_entry *entry =
      self.keeps_ids ? alb_start_entry(task, ALB_ENTRY_INSERT, self.list, body) : NULL;
  if ((self.keeps_ids && !entry) || !insert(&self)) {
    alb_free_entry(task, entry);
    return false;
  }
  alb_node element = new_element(&self);
  alb_node object = self.made ? alb_pointee_node(task->registry, &element) : element;
  if (entry) alb_record_insertion(task, entry, &element);
  alb_put_outcome(task, &object);
  alb_note_inserted(&object);
  return true;
}

bool alb_put_back(alb_task *task, alb_node *list, size_t index, const void *key,
                  alb_removed *kept) {
  insertion self = {task, list, index, key, .keeps_ids = true};
  if (!alb_is_list(list->value.field)) return require_resizable(task, list, true);
  size_t count = alb_element_count(&list->value);
  if (index > count) self.index = count;
  if (!alb_left_room(kept, list) && !require_resizable(task, list, true)) return false;
  if (key && alb_find_entry(&list->value, key))
    return refuse(task, list, "it has another entry with that key by now");
  if (!(key || may_shift(task, list, self.index)) || !alb_mend_pointers(task, kept) ||
      !put_in(&self, alb_removed_bytes(kept)))
    return false;
  alb_finish_return(task, kept, new_element(&self).declared.at);
  return true;
}

/* The pointers to the element are cleared first, since some of them are about to move. */
static bool clear_pointers(alb_task *task, alb_edit *edit, alb_node *element, alb_removed *kept) {
  alb_node *list = element->outer;
  size_t count = alb_node_is_map(list) ? 0 : alb_element_count(&list->value);
  size_t first = count && alb_needs_new_block(&list->value, count - 1) ? 0 : element->index + 1;
  alb_pointer_check check = alb_start_pointer_check(task, edit, list);
  check.kept = kept;
  alb_will_end(&check, &element->declared);
  return alb_finish_pointer_check(&check, alb_will_move(&check, first, count));
}

/* An entry of a map is destroyed when the edit is committed. */
static bool take_out(alb_task *task, alb_edit *edit, alb_node *element) {
  alb_node *list = element->outer;
  alb_key key;
  if (alb_node_is_map(list)) {
    if (element->key) memcpy(&key, element->key, list->value.field->key->size);
    return (element->key || alb_copy_key(edit, &list->value, element->index, &key)) &&
           alb_remove_entry(edit, &list->value, &key);
  }
  void *bytes =
      alb_edit_allocate(edit, element->declared.type->size, element->declared.type->align);
  alb_edit at_once = {task->registry, .error = &task->error};
  if (!bytes || !alb_take_element(&at_once, &list->value, element->index, bytes)) return false;
  end_element(task, list, bytes);
  return true;
}

/* Moves the element to where it waits for an undo. */
static bool set_aside(alb_task *task, alb_node *element, alb_removed *kept) {
  alb_node *list = element->outer;
  alb_edit edit = alb_task_edit(task), at_once = {task->registry, .error = &task->error};
  if (!alb_node_is_map(list))
    return alb_take_element(&at_once, &list->value, element->index, alb_removed_bytes(kept));
  alb_key key;
  if (!element->key && !alb_copy_key(&edit, &list->value, element->index, &key)) return false;
  return alb_take_entry(&at_once, &list->value, element->key ? element->key : &key,
                        alb_removed_bytes(kept));
}

bool alb_take_out(alb_task *task, alb_node *element, alb_removed *kept) {
  alb_node *list = element->outer;
  alb_edit edit = alb_task_edit(task);
  alb_positions *positions = NULL;
  id_shift shift = {0};
  bool done =
      require_resizable(task, list, false) && note_positions(task, list, &positions) &&
      clear_pointers(task, &edit, element, kept) &&
      (!kept || (alb_prepare_removal(task, kept, element) && suspend_ids(task, list, &shift))) &&
      ((kept ? set_aside(task, element, kept) : take_out(task, &edit, element)) ||
       alb_edit_failed(task, list));
  if (done) invalidate_moved(task, positions);
  if (kept) alb_finish_removal(task, kept, list, done);
  resume_ids(task, &shift, element->index, done ? -1 : 0);
  return alb_end_edit(&edit, done);
}

static bool holds(const alb_task *task, alb_node *element, const alb_type *type) {
  if (!element->value.at) return false;
  if (element->value.type->kind != ALB_KIND_POINTER)
    return alb_same_type(element->value.type, type);
  return alb_load_pointer(element->value.at) &&
         alb_same_type(alb_pointee_node(task->registry, element).value.type, type);
}

static alb_node *first_of_type(alb_task *task, alb_node *list, const alb_type *type) {
  if (!alb_is_list(list->value.field))
    return alb_node_fail(task, list, ALB_FAULT_REFUSED, "with a 'type', the path must be a list's");
  size_t count = alb_points_to_withheld(task->registry, list) ? 0 : alb_element_count(&list->value);
  for (size_t i = 0; i < count; i++) {
    if (!alb_task_spend_walk(task)) return NULL;
    alb_node element = alb_element_node(list, i);
    if (holds(task, &element, type)) return alb_node_keep(task, element);
  }
  return alb_node_fail(task, list, ALB_FAULT_NOT_FOUND, "it has no %s", type->name);
}

static alb_node *find_doomed(alb_task *task, const alb_json *body) {
  alb_node *at = alb_find_path(task, alb_json_get(body, "path"), true);
  const alb_type *type = NULL;
  if (!at || !find_named_type(task, at, body, &type)) return NULL;
  return type ? first_of_type(task, at, type) : at;
}

bool alb_run_remove(alb_task *task, const alb_json *body) {
  alb_node *element = find_doomed(task, body);
  if (!element) return false;
  if (element->kind == ALB_NODE_POINTEE) element = element->outer;
  if (element->kind != ALB_NODE_ELEMENT) return refuse(task, element, "it is no element of a list");
  if (!require_resizable(task, element->outer, false) ||
      !(alb_json_get(body, "record") ? alb_record_removal(task, element, body)
                                     : alb_take_out(task, element, NULL)))
    return false;
  alb_task_put(task, "null");
  return true;
}
