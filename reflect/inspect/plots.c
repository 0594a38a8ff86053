/* Samples numbers once a frame, for the page's plots. */
#include <math.h>

#include "reflect/inspect/node.h"

enum { MAX_PLOTS = 16, KEPT_SAMPLES = 1024, UNREAD_SECONDS = 10 };

typedef struct plot {
  char *path;
  uint64_t read_at; /* in nanoseconds */
  size_t count;     /* of all samples so far */
  double least, greatest;
  double samples[KEPT_SAMPLES]; /* a ring; NaN where there was no finite number */
} plot;

static alb_node *find_number(alb_task *task, const char *path) {
  alb_json text = {.text = path, .count = (uint32_t)strlen(path), .kind = ALB_JSON_STRING};
  alb_node *at = alb_find_path(task, &text, false);
  if (!at || (alb_is_scalar(at->value.type) && !alb_is_list(at->value.field))) return at;
  return alb_node_fail(task, at, ALB_FAULT_REFUSED, "it is no number");
}

/* `at` may be NULL. */
static void add_sample(plot *self, const alb_node *at) {
  double value = NAN;
  if (at) {
    alb_number number = alb_read_number(at->value.type, at->value.field, at->value.at);
    value = (double)alb_round_to_real(number, sizeof value);
  }
  if (!isfinite(value)) value = NAN;
  if (isnan(self->least) || value < self->least) self->least = value;
  if (isnan(self->greatest) || value > self->greatest) self->greatest = value;
  self->samples[self->count++ % KEPT_SAMPLES] = value;
}

static void drop_plot(alb_inspector *inspector, plot *self) {
  const alb_memory *memory = &inspector->registry->memory;
  alb_list_remove(&inspector->plots, self);
  alb_free_string(memory, self->path);
  alb_free(memory, self, sizeof *self);
  if (!inspector->plots.count) inspector->steps = 0;
}

void alb_sample_plots(alb_inspector *inspector) {
  alb_task task = alb_start_task(inspector);
  uint64_t now = alb_nanoseconds();
  bool played = alb_has_played(inspector);
  for (size_t i = inspector->plots.count; i--;) {
    plot *each = inspector->plots.items[i];
    alb_start_operation(&task);
    if (now - each->read_at > 1000 * ALB_MILLISECOND * UNREAD_SECONDS)
      drop_plot(inspector, each);
    else if (played)
      add_sample(each, find_number(&task, each->path));
  }
  alb_end_task(&task);
}

void alb_forget_plots(alb_inspector *inspector) {
  while (inspector->plots.count) drop_plot(inspector, inspector->plots.items[0]);
  alb_list_free(&inspector->registry->memory, &inspector->plots);
}

static plot *find_plot(const alb_inspector *inspector, const char *path) {
  for (size_t i = 0; i < inspector->plots.count; i++) {
    plot *each = inspector->plots.items[i];
    if (strcmp(each->path, path) == 0) return each;
  }
  return NULL;
}

static plot *start_plot(alb_task *task, const char *path, const alb_node *at) {
  const alb_memory *memory = &task->registry->memory;
  alb_list *plots = &task->inspector->plots;
  if (plots->count == MAX_PLOTS)
    return alb_task_fail(task, ALB_FAULT_TOO_LARGE, "at most %d numbers can be plotted", MAX_PLOTS);
  plot *self = alb_list_reserve(memory, plots, 1) ? alb_allocate(memory, sizeof *self) : NULL;
  if (!self || !(self->path = alb_copy_string(memory, path))) {
    alb_free(memory, self, sizeof *self);
    return alb_task_lacks_memory(task);
  }
  self->least = self->greatest = NAN;
  add_sample(self, at);
  alb_list_push(memory, plots, self);
  return self;
}

static void put_sample(alb_task *task, double value, const alb_type *type) {
  bool is_single = type->kind == ALB_KIND_FLOAT && type->size == sizeof(float);
  if (isnan(value))
    alb_task_put(task, "null");
  else
    alb_json_write_number(&task->out, alb_real(value), is_single ? sizeof(float) : sizeof value);
}

static void put_samples(alb_task *task, const plot *self, size_t since, const alb_type *type) {
  if (since > self->count) since = 0;
  if (self->count - since > KEPT_SAMPLES) since = self->count - KEPT_SAMPLES;
  alb_task_put_number(task, "{\"next\":", alb_unsigned(self->count));
  alb_task_put_key(task, "least");
  put_sample(task, self->least, type);
  alb_task_put_key(task, "greatest");
  put_sample(task, self->greatest, type);
  alb_task_put(task, ",\"values\":[");
  for (size_t i = since; i < self->count; i++) {
    alb_task_separate(task);
    put_sample(task, self->samples[i % KEPT_SAMPLES], type);
  }
  alb_task_put(task, "]}");
}

bool alb_run_samples(alb_task *task, const alb_json *body) {
  const char *path = "";
  size_t since = 0;
  bool stop = false;
  if (!alb_task_text(task, body, "path", &path) || !alb_task_flag(task, body, "stop", &stop) ||
      !alb_task_count(task, body, "since", SIZE_MAX / 16, &since))
    return false;
  plot *self = find_plot(task->inspector, path);
  if (stop) {
    if (self) drop_plot(task->inspector, self);
    alb_task_put(task, "null");
    return true;
  }
  const alb_node *at = find_number(task, path);
  if (!at || (!self && !(self = start_plot(task, path, at)))) return false;
  self->read_at = alb_nanoseconds();
  put_samples(task, self, since, at->value.type);
  return true;
}
