/* The operation `nudge`. It adds to a number between two frames, so no change of the program's is
   lost, as it would be between a `get` and a `set`. */
#include <math.h>

#include "reflect/inspect/node.h"

/* Stops at the ends of the type and of the range. */
static alb_number add_integers(const alb_scalar_rules *rules, alb_number from, int64_t by) {
  alb_number min, max;
  if (!alb_integer_limits(rules, &min, &max)) return from;
  if (alb_compare_numbers(from, min) < 0) return min;
  if (alb_compare_numbers(from, max) > 0) return max;
  uint64_t bits = (uint64_t)from.bits, distance = by < 0 ? -(uint64_t)by : (uint64_t)by;
  if (by < 0 && distance > bits - (uint64_t)min.bits) return min;
  if (by > 0 && distance > (uint64_t)max.bits - bits) return max;
  return alb_integer((int64_t)(bits + (uint64_t)by), alb_is_negative(min));
}

/* Keeps six digits of the step, so that 0.1 and 0.2 make 0.3. */
static double drop_noise(double sum, double step) {
  double scale = 1, size = step < 0 ? -step : step;
  while (size * scale < 1e5 && scale < 1e22) scale *= 10;
  double scaled = sum * scale;
  if (!(scaled > -1e15 && scaled < 1e15)) return sum;
  return (double)(int64_t)(scaled + (scaled < 0 ? -0.5 : 0.5)) / scale;
}

static alb_number add_reals(const alb_checks *checks, double from, double by) {
  alb_number sum = alb_real(drop_noise(from + by, by));
  if (checks->ranged && alb_compare_numbers(sum, alb_argument(checks->min, 0)) == -1)
    return alb_argument(checks->min, 0);
  if (checks->ranged && alb_compare_numbers(sum, alb_argument(checks->max, 1)) == 1)
    return alb_argument(checks->max, 1);
  return sum;
}

/* The number as a client would send it. A real has the shortest digits of a float of `size`. */
static const alb_json *as_json(alb_task *task, alb_number number, size_t size) {
  char digits[ALB_DECIMAL_SIZE + 2] = "";
  alb_text out = {.limit = sizeof digits - 1, .bytes = digits, .capacity = sizeof digits};
  alb_json_write_number(&out, number, size);
  digits[out.length] = '\0';
  return alb_task_parse(task, digits);
}

static bool read_as(alb_task *task, const alb_json *value, alb_type_ref type, void *out) {
  alb_scalar_rules rules = {.type = alb_builtin(type)};
  return value && (alb_json_read_scalar(value, &rules, out, &task->error) == ALB_OK ||
                   alb_task_fail(task, ALB_FAULT_REFUSED, "cannot nudge: %s", task->error.message));
}

static const alb_json *nudged(alb_task *task, const alb_node *at, const alb_json *by) {
  const alb_cursor *value = &at->value;
  alb_number from = alb_read_number(value->type, value->field, value->at);
  if (value->type->kind != ALB_KIND_FLOAT) {
    alb_scalar_rules rules = {value->type, value->field, value->checks, 0};
    int64_t step = 0;
    if (!read_as(task, by, ALB_T_INT64, &step)) return NULL;
    return as_json(task, add_integers(&rules, from, step), 0);
  }
  double start = 0, step = 0;
  if (!read_as(task, by, ALB_T_DOUBLE, &step) ||
      !read_as(task, as_json(task, from, value->type->size), ALB_T_DOUBLE, &start))
    return NULL;
  if (!isfinite(start + step))
    return alb_node_fail(task, at, ALB_FAULT_REFUSED, "only a finite number can be nudged");
  return as_json(task, add_reals(&value->checks, start, step), sizeof start);
}

bool alb_run_nudge(alb_task *task, const alb_json *body) {
  alb_node *at = alb_find_path(task, alb_json_get(body, "path"), false);
  if (!at) return false;
  if (!alb_is_scalar(at->value.type) || at->value.type->kind == ALB_KIND_BOOL)
    return alb_node_fail(task, at, ALB_FAULT_REFUSED, "it is no number");
  const alb_json *value = nudged(task, at, alb_json_get(body, "by"));
  if (!value || !alb_set(task, at, value, body)) return false;
  alb_put_outcome(task, at);
  return true;
}
