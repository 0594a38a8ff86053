/* Properties: functions with `get` and `set`. A path through one calls the getter, and goes on in a
   copy of its value. A write changes the copy, and gives all of it to the setter. */
#include "reflect/inspect/node.h"
#include "reflect/object/identity.h"
#include "reflect/registry/deferred.h"

typedef struct alb_property {
  alb_field field;
  const alb_function *getter;
  alb_node *receiver;
  void *value;
} alb_property;

/* The first function with this word and name whose receiver is just this type. */
static const alb_function *find_accessor(const alb_registry *registry, const alb_type *type,
                                         alb_word word, const char *name) {
  const alb_module *module;
  for (size_t m = 0; (module = alb_module_at(registry, m)); m++) {
    size_t index = 0;
    for (const alb_function *each; (each = alb_next_annotated(module, &index));) {
      const char *own = alb_property_name(each, word);
      if (own && strcmp(own, name) == 0 && alb_receiver(each) == type) return each;
    }
  }
  return NULL;
}

static bool is_usable(const alb_function *function, size_t param_count) {
  return function->signature->count == param_count && alb_check_callable(function, NULL) == ALB_OK;
}

/* The setter must take the getter's type, by value or by a pointer to const. */
static const alb_function *find_setter(const alb_registry *registry, const alb_function *getter) {
  const alb_type *type = getter->signature->target;
  const alb_function *setter = find_accessor(registry, alb_receiver(getter), ALB_WORD_SET,
                                             alb_property_name(getter, ALB_WORD_GET));
  if (!setter || !is_usable(setter, 2) || type->is_handle || type->kind == ALB_KIND_POINTER ||
      (type->traits & ALB_TRAIT_POINTER))
    return NULL;
  const alb_type *taken = setter->signature->fields[1].type;
  if (taken->kind == ALB_KIND_POINTER && taken->target_const) taken = alb_pointee(taken);
  return alb_same_type(taken, type) ? setter : NULL;
}

bool alb_describe_property(const alb_registry *registry, const alb_function *getter,
                           alb_field *field) {
  const char *name = alb_property_name(getter, ALB_WORD_GET);
  const alb_field *result = getter->signature->result;
  if (!name || !is_usable(getter, 1) || result->type->kind == ALB_KIND_VOID ||
      alb_has(result, ALB_WORD_HIDDEN) || alb_find_field(alb_receiver(getter), name))
    return false;
  const alb_function *setter = find_setter(registry, getter);
  *field = (alb_field){.name = name,
                       .doc = getter->doc,
                       .type = result->type,
                       .owner = (alb_type *)alb_receiver(getter),
                       .checks.readonly = true};
  if (!setter) return true;
  field->checks = setter->signature->fields[1].checks;
  field->attributes = setter->signature->fields[1].attributes;
  return true;
}

/* `argument` is the setter's second, or NULL. */
static bool call_accessor(alb_task *task, const alb_property *self, const alb_function *function,
                          void *result, void *argument) {
  const alb_field *param = function->signature->fields;
  void *object =
      alb_upcast(self->receiver->value.type, self->field.owner, self->receiver->value.at);
  alb_node first = alb_loose_node(function->name, param->type,
                                  param->type->kind == ALB_KIND_POINTER ? (void *)&object : object);
  if (!alb_handle_is_valid(self->field.owner, object))
    return alb_node_fail(task, self->receiver, ALB_FAULT_REFUSED, "it is not a valid handle");
  return alb_check_requirements(task, param, &first) &&
         alb_task_invoke(task, function, result, (void *[]){first.value.at, argument});
}

static alb_node *read_property(alb_task *task, alb_property *self) {
  const alb_type *param = self->getter->signature->fields[0].type;
  if (self->receiver->is_const && param->kind == ALB_KIND_POINTER && !param->target_const)
    return alb_node_fail(task, self->receiver, ALB_FAULT_REFUSED, "%s cannot take a const object",
                         self->getter->name);
  self->value = alb_task_allocate_value(task, self->field.type);
  if (!self->value || !call_accessor(task, self, self->getter, self->value, NULL)) return NULL;
  alb_node value = alb_field_node(self->receiver, &self->field);
  value.value.at = value.declared.at = self->value;
  value.value.checks = self->field.checks;
  value.property = self;
  value.loose = value.moves = true;
  if (self->receiver->property && !value.readonly)
    value.readonly = "read-only: it is a property of a property";
  return alb_node_keep(task, value);
}

alb_node *alb_find_property(alb_task *task, alb_node *record, const char *name) {
  alb_property found = {.receiver = record};
  const alb_type *type =
      alb_is_list(record->value.field) || record->masked ? NULL : record->value.type;
  for (; type && !found.getter; type = type->base)
    found.getter = find_accessor(task->registry, type, ALB_WORD_GET, name);
  if (!found.getter || !alb_describe_property(task->registry, found.getter, &found.field))
    return NULL;
  alb_property *kept = alb_task_allocate(task, 1, sizeof *kept);
  if (!kept) return NULL;
  *kept = found;
  return read_property(task, kept);
}

bool alb_store_property(alb_task *task, const alb_node *part) {
  alb_property *self = part->property;
  const alb_function *setter = find_setter(task->registry, self->getter);
  bool by_pointer = setter->signature->fields[1].type->kind == ALB_KIND_POINTER;
  void *ignored = alb_task_allocate_value(task, setter->signature->target);
  return ignored &&
         call_accessor(task, self, setter, ignored,
                       by_pointer ? (void *)&self->value : self->value) &&
         call_accessor(task, self, self->getter, self->value, NULL);
}
