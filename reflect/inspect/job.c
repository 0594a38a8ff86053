/* What every operation needs: errors, memory, limits, the body's members and pieces of JSON. */
#include "reflect/inspect/job.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bool alb_job_fail(alb_job *job, alb_fault fault, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(job->message, sizeof job->message, format, arguments);
  va_end(arguments);
  job->fault = fault;
  return false;
}

bool alb_job_lacks_memory(alb_job *job) {
  return alb_job_fail(job, ALB_FAULT_NO_MEMORY, "out of memory");
}

void *alb_job_allocate(alb_job *job, size_t count, size_t size) {
  void *block = alb_arena_array(&job->arena, count, size);
  if (!block) alb_job_lacks_memory(job);
  return block;
}

void *alb_job_allocate_value(alb_job *job, const alb_type *type) {
  size_t align = type->align ? type->align : 1;
  void *block = alb_job_allocate(job, 1, type->size + align);
  return block ? alb_align_up(block, align) : NULL;
}

bool alb_job_spend_value(alb_job *job) {
  if (job->out.failed) return alb_job_lacks_memory(job);
  if (!job->values_left || job->out.length > ALB_MAX_REPLY_SIZE)
    return alb_job_fail(job, ALB_FAULT_TOO_LARGE,
                        "the reply would pass %d values or %d MiB: lower 'depth' or 'limit'",
                        ALB_MAX_REPLY_VALUES, ALB_MAX_REPLY_SIZE >> 20);
  job->values_left--;
  return true;
}

bool alb_job_spend_walk(alb_job *job) {
  if (!job->walk_left)
    return alb_job_fail(job, ALB_FAULT_TOO_LARGE, "the request would walk more than %d objects",
                        ALB_MAX_WALKED);
  job->walk_left--;
  return true;
}

bool alb_job_count(alb_job *job, const alb_json *body, const char *name, size_t most, size_t *out) {
  const alb_json *value = alb_json_get(body, name);
  if (!value) return true;
  alb_decimal number;
  if (value->kind != ALB_JSON_NUMBER ||
      !alb_parse_decimal(value->text, value->count, sizeof(double), &number) || !number.is_whole ||
      !(number.value >= 0 && number.value <= (long double)most))
    return alb_job_fail(job, ALB_FAULT_BAD_REQUEST, "'%s' must be an integer from 0 to %zu", name,
                        most);
  *out = (size_t)number.value;
  return true;
}

const char *alb_json_c_string(const alb_json *value) {
  bool is_string = value && value->kind == ALB_JSON_STRING;
  return is_string && strlen(value->text) == value->count ? value->text : NULL;
}

bool alb_job_text(alb_job *job, const alb_json *body, const char *name, const char **out) {
  const alb_json *value = alb_json_get(body, name);
  if (!value) return true;
  *out = alb_json_c_string(value);
  return *out ||
         alb_job_fail(job, ALB_FAULT_BAD_REQUEST, "'%s' must be a string with no zero byte", name);
}

void alb_job_put_string(alb_job *job, const char *before, const char *text) {
  alb_job_put(job, before);
  alb_json_write_string(&job->out, text, strlen(text));
}

/* JavaScript would round a larger integer, so that goes as a string. */
void alb_job_put_number(alb_job *job, const char *before, long double number) {
  alb_job_put(job, before);
  char digits[ALB_DECIMAL_SIZE];
  if (number >= -0x1p63L && number < 0x1p64L && number == floorl(number)) {
    const char *quote = fabsl(number) < 0x1p53L ? "" : "\"";
    alb_job_put(job, quote);
    alb_text_add(&job->out, digits, alb_show_integer(number, digits));
    alb_job_put(job, quote);
  } else if ((long double)(float)number == number) {
    alb_json_write_real(&job->out, sizeof(float), &(float){(float)number});
  } else {
    alb_json_write_real(&job->out, sizeof(double), &(double){(double)number});
  }
}

void alb_job_separate(alb_job *job) {
  if (job->out.failed || !job->out.length) return;
  char last = job->out.bytes[job->out.length - 1];
  if (last != '[' && last != '{') alb_job_put(job, ",");
}

void alb_job_put_key(alb_job *job, const char *key) {
  alb_job_separate(job);
  alb_job_put_string(job, "", key);
  alb_job_put(job, ":");
}
