/* What one save, load or dump keeps until it ends. Its functions give false once `error` is set. */
#ifndef ALBEDO_REFLECT_SERIAL_JOB_H
#define ALBEDO_REFLECT_SERIAL_JOB_H

#include "albedo/serial.h"
#include "reflect/object/path.h"
#include "reflect/registry/model.h"

/* A private flag: messages count elements as scripts do. */
#define ALB_SERIAL_FROM_ONE (1U << 30)

typedef struct alb_job {
  alb_registry *registry;
  alb_serial_options options; /* with the defaults filled in */
  alb_arena arena;
  alb_map known;    /* forms, and whatever else is worked out only once */
  alb_text forms;   /* pointers to them, each after those that it holds */
  char *batch_room; /* see alb_batch_room */
  size_t depth, memory_used;
  alb_error error;
} alb_job;

bool alb_job_start(alb_job *job, alb_registry *registry, const alb_serial_options *options);
alb_status alb_job_end(alb_job *job, alb_error *error);

/* Settles the type of the caller's object. If the factory made that, it knows the true type. */
bool alb_job_find_type(alb_job *job, const alb_type **type, const void *object);

/* These go around work that must see no value that a mod has patched. */
void alb_job_lift_patches(const alb_job *job, bool lifts);

bool alb_job_refuse_null(alb_job *job, const char *what);
bool alb_job_fail(alb_job *job, const alb_step *step, const char *format, ...) ALB_PRINTF(3);
bool alb_job_out_of_memory(alb_job *job);

/* Gives true for ALB_OK. Otherwise it puts the path before the message in `job->error`. */
bool alb_job_check(alb_job *job, const alb_step *step, alb_status status);

/* Warns once for each `subject` and `id`. Gives false only when memory runs out. */
bool alb_job_warn(alb_job *job, const alb_step *step, const void *subject, uint64_t id,
                  const char *format, ...) ALB_PRINTF(5);

/* Gives zeroed memory in the job's arena. */
void *alb_job_allocate(alb_job *job, size_t size, size_t align);
bool alb_job_push(alb_job *job, alb_text *array, const void *item, size_t size);

static inline bool alb_job_put(alb_job *job, alb_map *map, const void *key, uint64_t more,
                               const void *value) {
  return alb_map_put(&job->registry->memory, map, key, more, value) || alb_job_out_of_memory(job);
}

/* These enforce the options' limits. After alb_job_enter, the caller leaves by `job->depth--`. */
bool alb_job_enter(alb_job *job, const alb_step *step);
bool alb_job_allow_count(alb_job *job, const alb_step *step, uint64_t count);
size_t alb_job_memory_limit(const alb_job *job, size_t data_size);

/* Steps live on the C stack. This copies one to the arena, with those before it. */
alb_step *alb_keep_step(alb_job *job, alb_step *step);

static inline unsigned alb_message_path_options(const alb_job *job) {
  return job->options.flags & ALB_SERIAL_FROM_ONE ? ALB_PATH_FROM_ONE : 0;
}

#endif
