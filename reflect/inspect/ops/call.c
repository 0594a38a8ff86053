/* The operations `call` and `check`. */
#include <stdio.h>

#include "reflect/inspect/node.h"
#include "reflect/object/identity.h"
#include "reflect/object/mapped.h"
#include "reflect/object/watch.h"

enum { LABEL_SIZE = 160 };

typedef struct invocation {
  alb_task *task;
  const alb_function *function;
  const alb_type *signature;
  void *addresses[ALB_MAX_PARAMS];
} invocation;

/* A zeroed value, whose errors name the argument. */
static alb_node *new_value(const invocation *self, size_t index, const alb_type *type) {
  char *label = alb_task_allocate(self->task, LABEL_SIZE, 1);
  void *bytes = label ? alb_task_allocate_value(self->task, type) : NULL;
  if (!bytes) return NULL;
  const alb_field *param = &self->signature->fields[index];
  if (*param->name)
    (void)snprintf(label, LABEL_SIZE, "%s: %s", self->function->name, param->name);
  else
    (void)snprintf(label, LABEL_SIZE, "%s: argument #%zu", self->function->name, index + 1);
  alb_node value = alb_loose_node(label, type, bytes);
  value.value.checks = param->checks;
  return alb_node_keep(self->task, value);
}

static bool fill(alb_task *task, alb_node *value, const alb_json *given) {
  if (!alb_init_values(value->value.type, value->value.at, 1, &task->error))
    return alb_edit_failed(task, value);
  return !given || alb_apply(task, value, given);
}

static bool is_link(const alb_json *given) {
  const char *id = alb_json_c_string(alb_json_get(given, "id"));
  return (id && *id == '@') ||
         (alb_json_c_string(alb_json_get(given, "path")) && given->count == 1);
}

/* What only reads a struct, such as a `const Vec3 *`, may be given a value. */
static bool takes_value(const alb_field *param, const alb_json *given) {
  const alb_type *target = alb_completed(param->type->target);
  if (!given || alb_is_output(param)) return true;
  return param->type->target_const && alb_is_record(target) && given->kind == ALB_JSON_OBJECT &&
         !(target->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE | ALB_TRAIT_FLEXIBLE)) &&
         !is_link(given);
}

static const void *find_target(const invocation *self, size_t index, const alb_node *pointer,
                               const alb_json *given) {
  const alb_field *param = &self->signature->fields[index];
  if (takes_value(param, given)) {
    alb_node *value = new_value(self, index, alb_completed(param->type->target));
    return value && fill(self->task, value, given) ? value->value.at : NULL;
  }
  if (param->type->target->kind != ALB_KIND_CHAR) {
    const alb_node *object = alb_find_pointee(self->task, pointer, given);
    return object ? alb_upcast(object->value.type, param->type->target, object->value.at) : NULL;
  }
  const char *text = alb_json_c_string(given);
  if (!text)
    alb_node_fail(self->task, pointer, ALB_FAULT_REFUSED, "expected a string with no zero byte");
  return text;
}

static bool meets(alb_task *task, const alb_node *pointer, const alb_attribute_desc *use,
                  const alb_function *test) {
  const alb_type *type = test->signature->target;
  union {
    long double widest;
    void *pointer;
  } result = {0};
  alb_error error = {.message = "it is missing from its library"};
  bool needs_address = test->signature->fields->type->kind != pointer->value.type->kind;
  void *args[] = {needs_address ? (void *)&pointer->value.at : pointer->value.at};
  if (!test->address || alb_invoke(test->signature, test->address, &result, args, &error) != ALB_OK)
    return alb_node_fail(task, pointer, ALB_FAULT_REFUSED, "%s: %s", test->name, error.message);
  int64_t given =
      type->kind == ALB_KIND_POINTER ? result.pointer != NULL : alb_load_integer(type, &result);
  return alb_meets(use, given) ||
         alb_node_fail(task, pointer, ALB_FAULT_REFUSED, "expected one for which %s is %s",
                       test->name, use->key ? use->key : "true");
}

bool alb_check_requirements(alb_task *task, const alb_field *param, const alb_node *argument) {
  for (size_t i = 0; i < param->attributes.count; i++) {
    const alb_attribute_desc *use = &param->attributes.items[i];
    if (use->word == ALB_WORD_REQUIRES && !meets(task, argument, use, param->named[i]))
      return false;
  }
  return true;
}

static bool pass_pointer(const invocation *self, size_t index, const alb_node *pointer,
                         const alb_json *given) {
  const alb_field *param = &self->signature->fields[index];
  if (given && given->kind == ALB_JSON_NULL)
    return alb_has(param, ALB_WORD_NULLABLE) ||
           alb_node_fail(self->task, pointer, ALB_FAULT_REFUSED, "it cannot be null");
  const void *target = find_target(self, index, pointer, given);
  if (!target) return false;
  alb_store_pointer(pointer->value.at, target);
  if (alb_would_free_mapped(self->task->registry, self->function, param, pointer->value.at))
    return alb_node_fail(self->task, pointer, ALB_FAULT_REFUSED, ALB_MAPPED_REFUSAL);
  return alb_check_requirements(self->task, param, pointer);
}

static bool pass_value(const invocation *self, size_t index, alb_node *value,
                       const alb_json *given) {
  const alb_field *param = &self->signature->fields[index];
  const alb_type *type = param->type;
  if (!fill(self->task, value, given)) return false;
  if (type->is_handle && alb_has(param, ALB_WORD_NULLABLE) &&
      alb_key_is_zero(type, value->value.at))
    return true;
  bool is_the_test = type->is_valid && alb_same_function(type->is_valid, self->function);
  if (!is_the_test && !alb_handle_is_valid(type, value->value.at))
    return alb_node_fail(self->task, value, ALB_FAULT_REFUSED, "%s says that it is not valid",
                         type->is_valid->name);
  return alb_check_requirements(self->task, param, value);
}

/* `given` is NULL for a parameter that is `out`. */
static bool pass_argument(invocation *self, size_t index, const alb_json *given) {
  alb_node *value = new_value(self, index, self->signature->fields[index].type);
  if (!value) return false;
  self->addresses[index] = value->value.at;
  return value->value.type->kind == ALB_KIND_POINTER ? pass_pointer(self, index, value, given)
                                                     : pass_value(self, index, value, given);
}

static bool pass_arguments(invocation *self, const alb_json *args) {
  const alb_type *signature = self->signature;
  size_t wanted = 0, count = args ? args->count : 0;
  for (size_t i = 0; i < signature->count; i++)
    wanted += !alb_has(&signature->fields[i], ALB_WORD_OUT);
  if (count != wanted)
    return alb_task_fail(self->task, ALB_FAULT_REFUSED, "%s: expected %zu arguments, got %zu",
                         self->function->name, wanted, count);
  const alb_json *next = args ? args->first : NULL;
  for (size_t i = 0; i < signature->count; i++) {
    const alb_json *given = alb_has(&signature->fields[i], ALB_WORD_OUT) ? NULL : next;
    if (given) next = given->next;
    if (!pass_argument(self, i, given)) return false;
  }
  return true;
}

static void put_loose(alb_task *task, const char *key, const alb_type *type, void *address) {
  alb_node value = alb_loose_node(key, type, address);
  alb_task_put_key(task, key);
  if (address)
    alb_put_outcome_value(task, &value);
  else
    alb_task_put(task, "null");
}

static void put_results(const invocation *self, void *result) {
  alb_task_put(self->task, "{");
  put_loose(self->task, "value", self->signature->target, result);
  alb_task_put(self->task, ",\"out\":{");
  for (size_t i = 0; i < self->signature->count; i++) {
    const alb_field *param = &self->signature->fields[i];
    char number[ALB_DECIMAL_SIZE];
    (void)snprintf(number, sizeof number, "%zu", i + 1);
    if (alb_is_output(param))
      put_loose(self->task, *param->name ? param->name : number, alb_completed(param->type->target),
                alb_load_pointer(self->addresses[i]));
  }
  alb_task_put(self->task, "}}");
}

static const alb_function *find_exposed(alb_task *task, const char *name) {
  if (!alb_is_exposed(task->inspector, name))
    return alb_task_fail(task, ALB_FAULT_NOT_FOUND, "no function '%.200s' is exposed", name);
  alb_error error;
  const alb_function *function = alb_find_callable(task->registry, name, &error);
  if (!function)
    alb_task_fail(task,
                  error.status == ALB_ERROR_MEMORY ? ALB_FAULT_NO_MEMORY : ALB_FAULT_NOT_FOUND,
                  "%s", error.message);
  return function;
}

bool alb_task_invoke(alb_task *task, const alb_function *function, void *result,
                     void *const *args) {
  alb_error error;
  return alb_invoke(function->signature, function->address, result, args, &error) == ALB_OK ||
         alb_task_fail(task,
                       error.status == ALB_ERROR_MEMORY ? ALB_FAULT_NO_MEMORY : ALB_FAULT_REFUSED,
                       "%s", error.message);
}

bool alb_run_check(alb_task *task, const alb_json *body) {
  const char *name = "";
  size_t left = 0;
  if (!alb_task_text(task, body, "name", &name) ||
      !alb_task_count(task, body, "index", ALB_MAX_PARAMS, &left))
    return false;
  invocation self = {task, .function = find_exposed(task, name)};
  if (!self.function) return false;
  self.signature = self.function->signature;
  alb_task_put(task, "null");
  for (size_t i = 0; i < self.signature->count; i++)
    if (!alb_has(&self.signature->fields[i], ALB_WORD_OUT) && !left--)
      return pass_argument(&self, i, alb_json_get(body, "value"));
  return alb_task_fail(task, ALB_FAULT_NOT_FOUND, "%s takes no such argument", name);
}

bool alb_run_call(alb_task *task, const alb_json *body) {
  const char *name = "";
  const alb_json *args = alb_json_get(body, "args");
  if (!alb_task_text(task, body, "name", &name)) return false;
  if (args && args->kind != ALB_JSON_ARRAY)
    return alb_task_fail(task, ALB_FAULT_BAD_REQUEST, "'args' must be an array");
  invocation self = {task, .function = find_exposed(task, name)};
  if (!self.function) return false;
  const alb_type *signature = self.signature = self.function->signature;
  void *result = alb_task_allocate_value(task, signature->target);
  if (!result || !pass_arguments(&self, args)) return false;
  if (!alb_task_invoke(task, self.function, result, self.addresses)) return false;
  for (size_t i = 0; i < signature->count; i++)
    if (alb_has(&signature->fields[i], ALB_WORD_CLEARS))
      alb_end_children(task->registry, (uintptr_t)alb_load_pointer(self.addresses[i]));
  put_results(&self, result);
  return true;
}
