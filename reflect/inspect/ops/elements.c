/* The operations `insert` and `remove`. An element is made and filled in beside its list, and is
   ended once it is out of it, so that a failure leaves the list as it was. */
#include "reflect/inspect/ops/resize.h"
#include "reflect/object/factory.h"

static bool refuse(alb_task *task, const alb_spot *at, const char *reason) {
  return alb_spot_fail(task, at, ALB_FAULT_REFUSED, "%s", reason);
}

typedef struct insertion {
  alb_task *task;
  alb_spot *list;
  size_t index;
  const void *key;
  const alb_type *made; /* by the factory, for an `owned` pointer */
  const alb_json *value;
} insertion;

static bool read_place(insertion *self, const alb_json *body) {
  alb_task *task = self->task;
  bool is_map = alb_spot_is_map(self->list);
  const alb_json *key = alb_json_get(body, "key");
  if (is_map ? !key || alb_json_get(body, "index") : key != NULL)
    return alb_spot_fail(task, self->list, ALB_FAULT_BAD_REQUEST, "%s",
                         is_map ? "a map needs a 'key', and takes no 'index'"
                                : "only a map takes a 'key'");
  self->index = alb_spot_count(self->list);
  if (!is_map) return alb_task_count(task, body, "index", self->index, &self->index);
  if (!(self->key = alb_make_key(task, self->list, key))) return false;
  alb_spot entry = alb_entry_spot(self->list, self->key);
  return !entry.address || refuse(task, &entry, "there is such an entry already");
}

/* Leaves `type` as it is if the body names none. */
static bool find_named_type(alb_task *task, const alb_spot *list, const alb_json *body,
                            const alb_type **type) {
  const char *name = NULL;
  alb_error error;
  if (!alb_task_text(task, body, "type", &name)) return false;
  if (!name || (*type = alb_find_type(task->registry, name, &error))) return true;
  return error.status == ALB_ERROR_MEMORY
             ? alb_task_lacks_memory(task)
             : alb_spot_fail(task, list, ALB_FAULT_NOT_FOUND, "%s", error.message);
}

static bool read_type(insertion *self, const alb_json *body) {
  alb_task *task = self->task;
  const alb_type *element = alb_element_type(self->list->field);
  bool makes = element->kind == ALB_KIND_POINTER && self->list->owns;
  const alb_type *wanted = makes ? alb_completed(element->target) : element, *type = wanted;
  if (!find_named_type(task, self->list, body, &type)) return false;
  char spelling[ALB_SPELLING_SIZE];
  if (makes ? !alb_derives_from(type, wanted) : !alb_same_type(type, wanted))
    return alb_spot_fail(task, self->list, ALB_FAULT_REFUSED, "expected %s%s, got %s",
                         alb_spell(wanted, false, false, spelling),
                         makes ? " or a type derived from it" : "", type->name);
  if (makes && !alb_is_record(type))
    return refuse(task, self->list, "only C can make what its elements point to");
  if (!makes && type->kind == ALB_KIND_POINTER &&
      (!self->value || self->value->kind == ALB_JSON_NULL))
    return refuse(task, self->list, "a new pointer needs a link as its 'value'");
  self->made = makes ? type : NULL;
  return true;
}

static bool may_shift(alb_task *task, alb_spot *list, size_t index) {
  alb_upheaval upheaval = alb_upheaval_of(task, list);
  bool safe =
      alb_upheaval_moves(&upheaval, alb_first_to_move(list, index, true), alb_spot_count(list)) &&
      alb_upheaval_check(&upheaval);
  alb_upheaval_free(&upheaval);
  return safe;
}

static bool start_element(const insertion *self, void *bytes) {
  if (!self->made) {
    alb_run_init(alb_element_type(self->list->field), bytes);
    return true;
  }
  void *object =
      alb_allocate_recorded(self->task->registry, self->made, self->made->size, ALB_ORIGIN_OWNED);
  if (!object) return alb_task_lacks_memory(self->task);
  alb_run_init(self->made, object);
  alb_store_pointer(bytes, object);
  return true;
}

static bool fill_element(const insertion *self, void *bytes) {
  alb_spot element = alb_element_spot_at(self->list, self->index, bytes);
  element.key = self->key;
  alb_spot object = self->made ? alb_pointee_spot(self->task->registry, &element) : element;
  return !self->value || alb_apply(self->task, &object, self->value);
}

static bool put_in(const insertion *self, const void *bytes) {
  return self->key ? alb_put_in_map(self->task, self->list, self->key, bytes)
                   : alb_put_in(self->task, self->list, self->index, bytes);
}

static void put_new_element(const insertion *self) {
  alb_spot element =
      self->key ? alb_entry_spot(self->list, self->key) : alb_element_spot(self->list, self->index);
  alb_spot object = self->made ? alb_pointee_spot(self->task->registry, &element) : element;
  alb_put_outcome(self->task, &object);
}

bool alb_run_insert(alb_task *task, const alb_json *body) {
  insertion self = {task, alb_find_path(task, alb_json_get(body, "path"), false),
                    .value = alb_json_get(body, "value")};
  if (!self.list || !alb_require_resizable(task, self.list, true) || !read_place(&self, body) ||
      !read_type(&self, body) || !(self.key || may_shift(task, self.list, self.index)))
    return false;
  void *bytes = alb_task_allocate_value(task, alb_element_type(self.list->field));
  if (!bytes || !start_element(&self, bytes)) return false;
  if (!fill_element(&self, bytes) || !put_in(&self, bytes)) {
    alb_end_element(task->registry, self.list, bytes);
    return false;
  }
  put_new_element(&self);
  return true;
}

static bool may_remove(alb_upheaval *upheaval, alb_spot *element) {
  alb_spot *list = element->outer;
  size_t count = alb_spot_is_map(list) ? 0 : alb_spot_count(list);
  return alb_upheaval_ends(upheaval, element) &&
         alb_upheaval_moves(upheaval, alb_first_to_move(list, element->index, false), count) &&
         alb_upheaval_check(upheaval);
}

static bool holds(const alb_task *task, alb_spot *element, const alb_type *type) {
  if (!element->address) return false;
  if (element->type->kind != ALB_KIND_POINTER) return alb_same_type(element->type, type);
  return alb_load_pointer(element->address) &&
         alb_same_type(alb_pointee_spot(task->registry, element).type, type);
}

static alb_spot *first_of_type(alb_task *task, alb_spot *list, const alb_type *type) {
  if (!alb_is_list(list->field)) {
    alb_spot_fail(task, list, ALB_FAULT_REFUSED, "with a 'type', the path must be a list's");
    return NULL;
  }
  size_t count = alb_points_to_withheld(task->registry, list) ? 0 : alb_spot_count(list);
  for (size_t i = 0; i < count; i++) {
    if (!alb_task_spend_walk(task)) return NULL;
    alb_spot element = alb_element_spot(list, i);
    if (holds(task, &element, type)) return alb_spot_keep(task, element);
  }
  alb_spot_fail(task, list, ALB_FAULT_NOT_FOUND, "it has no %s", type->name);
  return NULL;
}

static alb_spot *find_doomed(alb_task *task, const alb_json *body) {
  alb_spot *at = alb_find_path(task, alb_json_get(body, "path"), true);
  const alb_type *type = NULL;
  if (!at || !find_named_type(task, at, body, &type)) return NULL;
  return type ? first_of_type(task, at, type) : at;
}

bool alb_run_remove(alb_task *task, const alb_json *body) {
  alb_spot *element = find_doomed(task, body);
  if (!element) return false;
  if (element->step == ALB_STEP_POINTEE) element = element->outer;
  if (element->step != ALB_STEP_ELEMENT) return refuse(task, element, "it is no element of a list");
  alb_spot *list = element->outer;
  if (!alb_require_resizable(task, list, false)) return false;
  void *bytes = alb_task_allocate_value(task, element->type);
  alb_upheaval upheaval = alb_upheaval_of(task, list);
  bool done = bytes && may_remove(&upheaval, element);
  if (done) {
    alb_upheaval_clear_pointers(&upheaval, true); /* now, since some are about to move */
    done = alb_spot_is_map(list) ? alb_take_out_of_map(task, element, bytes)
                                 : alb_take_out(task, list, element->index, bytes);
    if (!done) alb_upheaval_clear_pointers(&upheaval, false);
  }
  alb_upheaval_free(&upheaval);
  if (!done) return false;
  alb_end_element(task->registry, list, bytes);
  alb_task_put(task, "null");
  return true;
}
