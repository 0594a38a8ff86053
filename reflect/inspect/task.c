/* What every operation needs: errors, memory, limits, the body's members and pieces of JSON. */
#include "reflect/inspect/task.h"

alb_task alb_start_task(alb_inspector *inspector) {
  const alb_memory *memory = &inspector->registry->memory;
  alb_task task = {inspector, inspector->registry, .arena = {.memory = memory},
                   .out = {.memory = memory}};
  alb_start_operation(&task);
  return task;
}

void alb_start_operation(alb_task *task) {
  task->fault = ALB_FAULT_NONE;
  task->values_left = ALB_MAX_RESULT_VALUES;
  task->walk_left = ALB_MAX_WALKED;
}

void alb_end_task(alb_task *task) {
  alb_arena_free(&task->arena);
  alb_text_free(&task->out);
}

void *alb_task_fail(alb_task *task, alb_fault fault, const char *format, ...) {
  ALB_FORMAT(task->message, format);
  task->fault = fault;
  return NULL;
}

void *alb_task_lacks_memory(alb_task *task) {
  return alb_task_fail(task, ALB_FAULT_NO_MEMORY, "out of memory");
}

void *alb_task_allocate(alb_task *task, size_t count, size_t size) {
  void *block = alb_arena_array(&task->arena, count, size);
  return block ? block : alb_task_lacks_memory(task);
}

void *alb_task_allocate_value(alb_task *task, const alb_type *type) {
  void *block = alb_arena_aligned(&task->arena, type->size, type->align);
  return block ? block : alb_task_lacks_memory(task);
}

bool alb_task_spend_value(alb_task *task) {
  if (task->out.failed) return alb_task_lacks_memory(task);
  if (!task->values_left || task->out.length > ALB_MAX_REPLY_SIZE)
    return alb_task_fail(task, ALB_FAULT_TOO_LARGE,
                         "the reply would pass %d values or %d MiB: lower 'depth' or 'limit'",
                         ALB_MAX_RESULT_VALUES, ALB_MAX_REPLY_SIZE >> 20);
  task->values_left--;
  return true;
}

bool alb_task_spend_walk(alb_task *task) {
  if (!task->walk_left)
    return alb_task_fail(task, ALB_FAULT_TOO_LARGE, "the request would walk more than %d objects",
                         ALB_MAX_WALKED);
  task->walk_left--;
  return true;
}

bool alb_task_count(alb_task *task, const alb_json *body, const char *name, size_t most,
                    size_t *out) {
  const alb_json *value = alb_json_get(body, name);
  if (!value) return true;
  if (value->kind == ALB_JSON_NUMBER && alb_parse_index(value->text, value->count, most + 1, out))
    return true;
  return alb_task_fail(task, ALB_FAULT_BAD_REQUEST, "'%s' must be an integer from 0 to %zu", name,
                       most);
}

bool alb_task_flag(alb_task *task, const alb_json *body, const char *name, bool *out) {
  const alb_json *value = alb_json_get(body, name);
  if (!value) return true;
  *out = value->kind == ALB_JSON_TRUE;
  return *out || value->kind == ALB_JSON_FALSE ||
         alb_task_fail(task, ALB_FAULT_BAD_REQUEST, "'%s' must be true or false", name);
}

const alb_json *alb_task_parse(alb_task *task, const char *text) {
  const alb_json *value =
      alb_json_parse(&task->arena, text, strlen(text), ALB_MAX_DEPTH + 1, &task->error);
  if (value) return value;
  if (task->error.status == ALB_ERROR_MEMORY) return alb_task_lacks_memory(task);
  return alb_task_fail(task, ALB_FAULT_REFUSED, "%s", task->error.message);
}

const char *alb_json_c_string(const alb_json *value) {
  bool is_string = value && value->kind == ALB_JSON_STRING;
  return is_string && strlen(value->text) == value->count ? value->text : NULL;
}

bool alb_task_text(alb_task *task, const alb_json *body, const char *name, const char **out) {
  const alb_json *value = alb_json_get(body, name);
  if (!value) return true;
  *out = alb_json_c_string(value);
  return *out || alb_task_fail(task, ALB_FAULT_BAD_REQUEST,
                               "'%s' must be a string with no zero byte", name);
}

void alb_task_put_string(alb_task *task, const char *before, const char *text) {
  alb_task_put(task, before);
  alb_json_write_string(&task->out, text, strlen(text));
}

/* JavaScript would round a larger integer, so that goes as a string. */
void alb_task_put_number(alb_task *task, const char *before, alb_number number) {
  alb_task_put(task, before);
  int64_t limit = INT64_C(1) << 53;
  bool is_large =
      number.kind == ALB_NUMBER_UINT ||
      (number.kind == ALB_NUMBER_INT && (number.bits <= -limit || number.bits >= limit));
  if (is_large) alb_task_put(task, "\"");
  alb_json_write_number(&task->out, number, 0);
  if (is_large) alb_task_put(task, "\"");
}

void alb_task_separate(alb_task *task) {
  if (task->out.failed || !task->out.length) return;
  char last = task->out.bytes[task->out.length - 1];
  if (last != '[' && last != '{') alb_task_put(task, ",");
}

void alb_task_put_key(alb_task *task, const char *key) {
  alb_task_separate(task);
  alb_task_put_string(task, "", key);
  alb_task_put(task, ":");
}
