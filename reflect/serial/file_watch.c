/* Applies the edits of a file to a running object. */
#include "reflect/object/watch.h"
#include "reflect/os/file.h"
#include "reflect/serial/job.h"
#include "reflect/serial/serial.h"

/* A watch on the object tells when it ends, and follows it through a native reload. */
struct alb_file_watch {
  alb_watch object;
  alb_registry *registry;
  alb_serial_options options;
  alb_file_version version;    /* of the file when it was last read */
  uint64_t contents;           /* the hash of its bytes then, or 0 if reading failed */
  bool has_looked, may_differ; /* `may_differ`: it could have changed with the same times */
  char path[];
};

static const alb_watcher file_watcher = {0};

static size_t size_for(const char *path) { return sizeof(alb_file_watch) + strlen(path) + 1; }

alb_file_watch *alb_watch_file(alb_registry *registry, const char *path, const alb_type *type,
                               void *object, const alb_serial_options *options, alb_error *error) {
  alb_job job;
  alb_job_start(&job, registry, options);
  if (alb_job_end(&job, error)) return NULL;
  if (!type) type = alb_created_type(registry, object);
  if (!path || !type || !object)
    return alb_fail(error, ALB_ERROR_ARGUMENT, "the path, the type or the object is NULL"), NULL;
  alb_file_watch *watch = alb_allocate(&registry->memory, size_for(path));
  if (!watch) return alb_out_of_memory(error), NULL;
  watch->registry = registry;
  watch->options = job.options;
  watch->options.flags |= ALB_SERIAL_MERGE;
  memcpy(watch->path, path, strlen(path) + 1);
  alb_watch_object(registry, &watch->object, &file_watcher, watch, (alb_value){type, object});
  alb_registry_hold(registry);
  return watch;
}

static alb_status apply(alb_file_watch *watch, alb_text *text, bool is_touched, bool *applied,
                        alb_error *error) {
  uint64_t before = watch->contents;
  alb_status status = alb_slurp_file(watch->path, text, error);
  watch->contents = status ? 0 : alb_hash(text->bytes, text->length) | 1;
  if (watch->contents == before && (!status || !is_touched)) return ALB_OK;
  if (status) return status;
  alb_source source = {watch->path, text->length ? text->bytes : "", text->length, &watch->options};
  status = alb_read_into(watch->registry, &source, watch->object.type,
                         (void *)watch->object.address, error);
  *applied = !status;
  return status;
}

alb_status alb_poll_file(alb_file_watch *watch, bool *applied, alb_error *error) {
  bool unread;
  if (!applied) applied = &unread;
  *applied = false;
  if (!watch->object.linked)
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s: the object that it was for has ended",
                    watch->path);
  alb_file_version version = alb_file_version_of(watch->path);
  bool is_touched = !watch->has_looked || !alb_is_same_version(version, watch->version);
  if (!is_touched && !watch->may_differ) return ALB_OK;
  watch->version = version;
  watch->may_differ = alb_is_too_recent(&version);
  alb_text text = {.memory = &watch->registry->memory, .limit = watch->options.max_size};
  alb_status status = apply(watch, &text, is_touched, applied, error);
  alb_text_free(&text);
  watch->has_looked = status != ALB_ERROR_MEMORY; /* which is no fault of the file's */
  if (!watch->has_looked) watch->contents = 0;
  return status;
}

void alb_unwatch_file(alb_file_watch *watch) {
  if (!watch) return;
  alb_registry *registry = watch->registry;
  alb_watch_remove(&registry->watches, &watch->object);
  alb_free(&registry->memory, watch, size_for(watch->path));
  alb_registry_destroy(registry);
}
