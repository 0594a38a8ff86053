#include "reflect/serial/job.h"

enum {
  DEFAULT_SIZE = 1 << 30,
  DEFAULT_DEPTH = 200,
  MAX_DEPTH = 1000, /* keeps the stack under a megabyte */
  DEFAULT_COUNT = 100 * 1000 * 1000,
  DEFAULT_KEPT_TEXT = 64 << 20,
  MEMORY_ALLOWANCE = 16 << 20,
  MEMORY_PER_BYTE = 256,
  SHOWN_PATH = 300
};

bool alb_job_start(alb_job *job, alb_registry *registry, const alb_serial_options *options) {
  *job = (alb_job){
      .registry = registry, .arena.memory = &registry->memory, .forms.memory = &registry->memory};
  alb_serial_options *own = &job->options;
  if (options) *own = *options;
  if (!own->max_size) own->max_size = DEFAULT_SIZE;
  if (!own->max_depth) own->max_depth = DEFAULT_DEPTH;
  if (!own->max_count) own->max_count = DEFAULT_COUNT;
  if (!own->max_kept_text) own->max_kept_text = DEFAULT_KEPT_TEXT;
  if (own->max_size > SIZE_MAX / 4) own->max_size = SIZE_MAX / 4;
  if (own->max_count > INT32_MAX) own->max_count = INT32_MAX;
  if (own->max_depth > MAX_DEPTH)
    alb_fail(&job->error, ALB_ERROR_ARGUMENT, "max_depth is at most %d", MAX_DEPTH);
  if ((unsigned)own->format > ALB_FORMAT_JSON ||
      own->flags & ~(ALB_SERIAL_NETWORK | ALB_SERIAL_MERGE | ALB_SERIAL_FROM_ONE))
    alb_fail(&job->error, ALB_ERROR_ARGUMENT, "the options have an unknown format or flag");
  return !job->error.status;
}

alb_status alb_job_end(alb_job *job, alb_error *error) {
  alb_arena_free(&job->arena);
  alb_map_free(&job->registry->memory, &job->known);
  alb_text_free(&job->forms);
  if (error && job->error.status) *error = job->error;
  return job->error.status;
}

bool alb_job_refuse_null(alb_job *job, const char *what) {
  return !alb_fail(&job->error, ALB_ERROR_ARGUMENT, "%s is NULL", what);
}

bool alb_job_find_type(alb_job *job, const alb_type **type, const void *object) {
  const alb_type *made = alb_created_type(job->registry, object);
  if (made && (!*type || ((*type)->is_base && alb_derives_from(made, *type)))) *type = made;
  if (!object || !*type) return alb_job_refuse_null(job, object ? "the type" : "the object");
  *type = alb_completed(*type);
  return (*type)->size || alb_is_record(*type) ||
         !alb_fail(&job->error, ALB_ERROR_ARGUMENT, "the size of %s is unknown", (*type)->name);
}

void alb_job_lift_patches(const alb_job *job, bool lifts) {
  for (alb_listener *each = job->registry->listeners; each; each = each->next)
    if (each->lift_patches) each->lift_patches(each, lifts);
}

/* A long path loses its start. */
static void place_message(const alb_job *job, const alb_step *step, alb_error *message) {
  alb_text path = {.memory = &job->registry->memory};
  alb_write_path(&path, step, alb_message_path_options(job));
  if (step->kind == ALB_STEP_ROOT) alb_text_put(&path, step->name);
  size_t cut = path.length > SHOWN_PATH ? path.length - SHOWN_PATH : 0;
  char line[32] = "";
  if (step->line) (void)snprintf(line, sizeof line, "line %lu: ", (unsigned long)step->line);
  alb_error cause = *message;
  alb_fail(message, cause.status, "%s%s%s%s%s", line, cut ? "..." : "",
           path.length ? path.bytes + cut : "", path.length ? ": " : "", cause.message);
  if (path.failed) alb_out_of_memory(message);
  alb_text_free(&path);
}

bool alb_job_check(alb_job *job, const alb_step *step, alb_status status) {
  if (status && step && status != ALB_ERROR_MEMORY) place_message(job, step, &job->error);
  return !status;
}

bool alb_job_fail(alb_job *job, const alb_step *step, const char *format, ...) {
  ALB_FORMAT(job->error.message, format);
  job->error.status = ALB_ERROR_DATA;
  return alb_job_check(job, step, ALB_ERROR_DATA);
}

bool alb_job_out_of_memory(alb_job *job) { return !alb_out_of_memory(&job->error); }

bool alb_job_warn(alb_job *job, const alb_step *step, const void *subject, uint64_t id,
                  const char *format, ...) {
  id |= UINT64_C(1) << 63; /* no other key of `known` has this bit */
  if (!job->options.warn || alb_map_find(&job->known, subject, id)) return true;
  if (!alb_job_put(job, &job->known, subject, id, subject)) return false;
  alb_error warning = {.status = ALB_OK};
  ALB_FORMAT(warning.message, format);
  place_message(job, step, &warning);
  if (warning.status) return alb_job_out_of_memory(job);
  job->options.warn(job->options.context, warning.message);
  return true;
}

void *alb_job_allocate(alb_job *job, size_t size, size_t align) {
  void *block = alb_arena_aligned(&job->arena, size, align);
  if (!block) alb_job_out_of_memory(job);
  return block;
}

alb_step *alb_keep_step(alb_job *job, alb_step *step) {
  if (step->kept) return step->kept;
  alb_step *parent = step->parent ? alb_keep_step(job, step->parent) : NULL;
  alb_step *copy = parent || !step->parent ? alb_job_allocate(job, sizeof *copy, 1) : NULL;
  if (!copy) return NULL;
  *copy = *step;
  copy->parent = parent;
  return copy->kept = step->kept = copy;
}

bool alb_job_push(alb_job *job, alb_text *array, const void *item, size_t size) {
  array->memory = &job->registry->memory;
  alb_text_add(array, item, size);
  return !array->failed || alb_job_out_of_memory(job);
}

bool alb_job_enter(alb_job *job, const alb_step *step) {
  if (job->depth >= job->options.max_depth)
    return alb_job_fail(job, step, "nested more than %zu deep (max_depth)", job->options.max_depth);
  job->depth++;
  return true;
}

bool alb_job_allow_count(alb_job *job, const alb_step *step, uint64_t count) {
  return count <= job->options.max_count ||
         alb_job_fail(job, step, "%llu elements are over the limit of %zu (max_count)",
                      (unsigned long long)count, job->options.max_count);
}

size_t alb_job_memory_limit(const alb_job *job, size_t data_size) {
  size_t most = SIZE_MAX / 4;
  if (job->options.max_memory)
    return job->options.max_memory < most ? job->options.max_memory : most;
  return data_size < most / MEMORY_PER_BYTE ? MEMORY_ALLOWANCE + MEMORY_PER_BYTE * data_size : most;
}
