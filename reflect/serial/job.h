/* What one save, load or dump keeps until it ends. Its functions give false once `error` is set. */
#ifndef ALBEDO_REFLECT_SERIAL_JOB_H
#define ALBEDO_REFLECT_SERIAL_JOB_H

#include "albedo/serial.h"
#include "reflect/base/text.h"
#include "reflect/registry/model.h"

/* A private flag: messages count elements as scripts do. */
#define ALB_SERIAL_FROM_ONE (1U << 30)

typedef enum alb_step_kind {
  ALB_STEP_ROOT,
  ALB_STEP_FAR,
  ALB_STEP_FIELD,
  ALB_STEP_INDEX,
  ALB_STEP_KEY
} alb_step_kind;

/* The last step of a path such as ships[3].hull. Steps live on the stack unless they are kept. */
typedef struct alb_step {
  struct alb_step *parent, *kept;
  const char *name; /* of a field, a key, or the root's type */
  size_t index;     /* or the length of a key */
  uint32_t line;    /* in JSON; else 0 */
  alb_step_kind kind;
} alb_step;

typedef struct alb_job {
  alb_registry *registry;
  alb_serial_options options; /* with the defaults filled in */
  alb_arena arena;
  alb_map known;  /* forms, and whatever else is worked out only once */
  alb_text forms; /* pointers to them, each after those that it holds */
  char *batch;    /* see plan.h */
  size_t depth, memory_used;
  alb_error error;
} alb_job;

bool alb_job_start(alb_job *job, alb_registry *registry, const alb_serial_options *options);
alb_status alb_job_end(alb_job *job, alb_error *error);

bool alb_job_fail(alb_job *job, const alb_step *step, const char *format, ...) ALB_PRINTF(3);
bool alb_job_out_of_memory(alb_job *job);

/* True for ALB_OK. Else puts the place before the message that is in `job->error`. */
bool alb_job_check(alb_job *job, const alb_step *step, alb_status status);

/* Says it once for each `subject` and `id`. False only when out of memory. */
bool alb_job_warn(alb_job *job, const alb_step *step, const void *subject, uint64_t id,
                  const char *format, ...) ALB_PRINTF(5);

/* Zeroed, in the job's arena. */
void *alb_job_allocate(alb_job *job, size_t size, size_t align);
bool alb_job_push(alb_job *job, alb_text *array, const void *item, size_t size);

static inline bool alb_job_put(alb_job *job, alb_map *map, const void *key, uint64_t more,
                               const void *value) {
  return alb_map_put(&job->registry->memory, map, key, more, value) || alb_job_out_of_memory(job);
}

/* The limits. Whoever enters leaves by `job->depth--`. */
bool alb_job_enter(alb_job *job, const alb_step *step);
bool alb_job_allow_count(alb_job *job, const alb_step *step, uint64_t count);
size_t alb_job_memory_limit(const alb_job *job, size_t data_size);

/* ---- path.c ---- */

alb_step *alb_keep_step(alb_job *job, alb_step *step);
void alb_spell_path(alb_text *out, const alb_step *step, bool from_one);

#endif
