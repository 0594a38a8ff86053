/* The functions of <albedo/serial.h> that save and load. */
#include "reflect/serial/serial.h"

#include "reflect/os/file.h"
#include "reflect/serial/read/reader.h"
#include "reflect/serial/write/writer.h"

void alb_bytes_free(alb_registry *registry, alb_bytes *bytes) {
  if (!bytes) return;
  alb_free(&registry->memory, bytes->data, bytes->capacity);
  *bytes = (alb_bytes){0};
}

static alb_text new_text(const alb_job *job) {
  return (alb_text){.memory = &job->registry->memory, .limit = job->options.max_size};
}

#ifdef ALB_NO_JSON
static bool dump(alb_job *job, const char *bytes, size_t size, alb_text *out,
                 const char *limit_name) {
  (void)bytes, (void)size, (void)out, (void)limit_name;
  return !alb_fail(&job->error, ALB_ERROR_UNAVAILABLE, "this Albedo was built without JSON");
}
#else
static bool dump(alb_job *job, const char *bytes, size_t size, alb_text *out,
                 const char *limit_name) {
  alb_document document;
  if (out->limit > INT32_MAX) out->limit = INT32_MAX; /* loading reads no more than this */
  bool dumped = alb_open_document(job, bytes, size, &document) &&
                alb_dump_document(&document, out, limit_name);
  alb_close_document(&document);
  return dumped;
}
#endif

static bool write_json(alb_job *job, const alb_type *type, const void *object, alb_text *out) {
  alb_text binary = {.memory = out->memory, .limit = out->limit > 1U << 30 ? out->limit : 1U << 30};
  job->options.max_size = binary.limit;
  bool written = alb_write_binary(job, type, object, &binary) &&
                 dump(job, binary.bytes, binary.length, out, "max_size");
  alb_text_free(&binary);
  return written;
}

static bool encode(alb_job *job, const alb_type *type, const void *object, alb_text *out) {
  *out = new_text(job);
  if (!alb_job_find_type(job, &type, object)) return false;
  bool is_json = job->options.format == ALB_FORMAT_JSON;
  alb_job_lift_patches(job, true);
  bool written = (is_json ? write_json : alb_write_binary)(job, type, object, out);
  alb_job_lift_patches(job, false);
  if (!written) return false;
  size_t limit = alb_job_memory_limit(job, out->length);
  return job->memory_used <= limit ||
         alb_job_fail(job, NULL,
                      "loading it would take %zu bytes, over the limit of %zu (max_memory)",
                      job->memory_used, limit);
}

static alb_status hand_over(alb_job *job, alb_text *text, alb_bytes *out, alb_error *error) {
  if (job->error.status) alb_text_free(text);
  if (out) *out = (alb_bytes){text->bytes, text->length, text->capacity};
  return alb_job_end(job, error);
}

alb_status alb_encode(alb_registry *registry, const alb_type *type, const void *object,
                      const alb_serial_options *options, alb_bytes *out, alb_error *error) {
  alb_job job;
  alb_text text = {0};
  if (alb_job_start(&job, registry, options) && (out || alb_job_refuse_null(&job, "out")))
    encode(&job, type, object, &text);
  return hand_over(&job, &text, out, error);
}

alb_status alb_save(alb_registry *registry, const char *path, const alb_type *type,
                    const void *object, const alb_serial_options *options, alb_error *error) {
  alb_job job;
  alb_text text = {0};
  if (alb_job_start(&job, registry, options) && (path || alb_job_refuse_null(&job, "the path")) &&
      encode(&job, type, object, &text))
    alb_replace_file(path, text.bytes, text.length, &job.error);
  alb_text_free(&text);
  return alb_job_end(&job, error);
}

alb_status alb_dump(alb_registry *registry, const void *data, size_t size,
                    const alb_serial_options *options, alb_bytes *out, alb_error *error) {
  alb_job job;
  bool is_ready = alb_job_start(&job, registry, options) &&
                  ((out && (data || !size)) || alb_job_refuse_null(&job, out ? "the data" : "out"));
  alb_text text = new_text(&job);
  size_t memory_limit = alb_job_memory_limit(&job, size);
  if (memory_limit < text.limit) text.limit = memory_limit;
  if (is_ready && (!size || alb_is_binary(data, size) ||
                   alb_job_fail(&job, NULL, "it is not in Albedo's binary format")))
    dump(&job, data, size, &text, text.limit == memory_limit ? "max_memory" : "max_size");
  return hand_over(&job, &text, out, error);
}

/* Warnings name the file, as errors do. */
static void warn_of_file(void *context, const char *message) {
  const alb_source *source = context;
  alb_error warning;
  alb_fail(&warning, ALB_OK, "%s: %s", source->path, message);
  source->options->warn(source->options->context, warning.message);
}

static void *read_source(alb_job *job, const alb_source *source, const alb_type *type,
                         void *object) {
  alb_text file = new_text(job);
  bool is_file = source->path && !source->data;
  if (is_file && alb_slurp_file(source->path, &file, &job->error))
    return alb_text_free(&file), NULL;
  if (source->path && job->options.warn)
    job->options.warn = warn_of_file, job->options.context = (void *)source;
  object = alb_read_data(job, is_file ? file.bytes : source->data,
                         is_file ? file.length : source->size, type, object);
  alb_text_free(&file);
  alb_error cause = job->error;
  if (!object && source->path && cause.status != ALB_ERROR_MEMORY)
    alb_fail(&job->error, cause.status, "%s: %s", source->path, cause.message);
  return object;
}

static bool start_reading(alb_job *job, alb_registry *registry, const alb_source *source) {
  return alb_job_start(job, registry, source->options) &&
         (source->path || source->data || alb_job_refuse_null(job, "the path or the data"));
}

alb_status alb_read_into(alb_registry *registry, const alb_source *source, const alb_type *type,
                         void *object, alb_error *error) {
  alb_job job;
  if (start_reading(&job, registry, source) && alb_job_find_type(&job, &type, object)) {
    alb_job_lift_patches(&job, true);
    read_source(&job, source, type, object);
    alb_job_lift_patches(&job, false);
  }
  return alb_job_end(&job, error);
}

static void *read_new(alb_registry *registry, const alb_source *source, const alb_type *type,
                      alb_error *error) {
  alb_job job;
  void *object = start_reading(&job, registry, source)
                     ? read_source(&job, source, type ? alb_completed(type) : NULL, NULL)
                     : NULL;
  alb_job_end(&job, error);
  return object;
}

alb_status alb_decode(alb_registry *registry, const void *data, size_t size, const alb_type *type,
                      void *object, const alb_serial_options *options, alb_error *error) {
  return alb_read_into(registry, &(alb_source){NULL, size ? data : "", size, options}, type, object,
                       error);
}

alb_status alb_load(alb_registry *registry, const char *path, const alb_type *type, void *object,
                    const alb_serial_options *options, alb_error *error) {
  return alb_read_into(registry, &(alb_source){path, NULL, 0, options}, type, object, error);
}

void *alb_decode_new(alb_registry *registry, const void *data, size_t size, const alb_type *type,
                     const alb_serial_options *options, alb_error *error) {
  return read_new(registry, &(alb_source){NULL, size ? data : "", size, options}, type, error);
}

void *alb_load_new(alb_registry *registry, const char *path, const alb_type *type,
                   const alb_serial_options *options, alb_error *error) {
  return read_new(registry, &(alb_source){path, NULL, 0, options}, type, error);
}
