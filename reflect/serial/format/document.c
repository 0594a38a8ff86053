/* What surrounds the root: a binary file's header, checksum and schema, or JSON's `$` keys. */
#include "reflect/object/match.h"
#include "reflect/serial/format/data.h"

/* Either half of the magic number is enough, since JSON can have neither. */
bool alb_is_binary(const char *bytes, size_t size) {
  return (size && bytes[0] == ALB_MAGIC[0]) ||
         (size >= ALB_MAGIC_SIZE && memcmp(bytes + 1, &ALB_MAGIC[1], ALB_MAGIC_SIZE - 1) == 0);
}

static bool check_format(alb_job *job, uint64_t version) {
  if (version == ALB_FORMAT_VERSION) return true;
  return !alb_fail(&job->error, version ? ALB_ERROR_VERSION : ALB_ERROR_DATA,
                   "the data is in format %llu, and this Albedo reads format %d",
                   (unsigned long long)version, ALB_FORMAT_VERSION);
}

static bool check_header(alb_job *job, const char *bytes, size_t size) {
  if (size < ALB_HEADER_SIZE + ALB_CHECKSUM_SIZE)
    return alb_job_fail(job, NULL, "the data is cut short: it has %zu bytes", size);
  if (memcmp(bytes, ALB_MAGIC, ALB_MAGIC_SIZE) != 0)
    return alb_job_fail(job, NULL,
                        "the data is damaged, or is not Albedo's: was it copied as text?");
  unsigned long long stated = alb_get_bits(bytes + ALB_AT_SIZE, 8);
  if (stated != size)
    return alb_job_fail(job, NULL, "the data is %s: it has %zu bytes, and its header says %llu",
                        stated > size ? "cut short" : "damaged", size, stated);
  size_t end = size - ALB_CHECKSUM_SIZE;
  if (alb_get_bits(bytes + end, ALB_CHECKSUM_SIZE) != alb_hash(bytes, end))
    return alb_job_fail(job, NULL, "the data is damaged: its checksum is wrong");
  return check_format(job, alb_get_bits(bytes + ALB_AT_VERSION, 8));
}

static bool open_binary(alb_document *document, const char *bytes, size_t size) {
  static const alb_form slot = {.kind = ALB_FORM_SLOT, .size = ALB_SLOT_SIZE};
  alb_job *job = document->job;
  if (!check_header(job, bytes, size)) return false;
  uint64_t schema = alb_get_bits(bytes + ALB_AT_SCHEMA, 8);
  if (schema < ALB_HEADER_SIZE || schema > size - ALB_CHECKSUM_SIZE)
    return alb_job_fail(job, NULL, "the data is damaged: it has no schema");
  document->bytes = bytes;
  document->end = document->budget = schema;
  document->root = alb_binary_datum((alb_form *)&slot, bytes + ALB_AT_ROOT);
  alb_datum far = alb_binary_datum((alb_form *)&slot, bytes + ALB_AT_FAR);
  if (!alb_read_schema(job, bytes + schema, size - ALB_CHECKSUM_SIZE - schema, &document->forms) ||
      !alb_open_datum(document, &far, NULL))
    return false;
  if (far.kind == ALB_DATUM_NULL) return true;
  document->far = far;
  return (far.kind == ALB_DATUM_LIST && far.form->kind == ALB_FORM_SLOT) ||
         alb_job_fail(job, NULL, "the data is damaged: its flat list is no list");
}

static bool read_version(alb_job *job, const alb_json *json, uint32_t *version) {
  alb_step step = {.name = json->key, .line = json->line, .kind = ALB_STEP_FIELD};
  alb_scalar_rules rules = {.type = alb_builtin(ALB_T_UINT32)};
  return alb_job_check(job, &step, alb_json_read_scalar(json, &rules, version, &job->error));
}

static bool require_kind(alb_job *job, const alb_json *json, alb_json_kind kind) {
  return !json || json->kind == kind ||
         alb_job_fail(job,
                      &(alb_step){.name = json->key, .line = json->line, .kind = ALB_STEP_FIELD},
                      "expected %s", kind == ALB_JSON_ARRAY ? "an array" : "an object");
}

static bool list_far_values(alb_document *document, const alb_json *list) {
  if (!list) return true;
  document->far.count = list->count;
  document->far_values =
      (const alb_json **)alb_job_allocate(document->job, list->count * sizeof(alb_json *), 1);
  size_t count = 0;
  for (const alb_json *value = list->first; value && document->far_values; value = value->next)
    document->far_values[count++] = value;
  return document->far_values && alb_job_allow_count(document->job, NULL, count);
}

/* JSON is allowed extra depth, because a map's pairs and a pointer's "$ref" add levels. */
static bool open_json(alb_document *document, const char *text, size_t size) {
  alb_job *job = document->job;
  const alb_json *root =
      alb_json_parse(&job->arena, text, size, 2 * job->options.max_depth + 6, &job->error);
  if (!root) return false;
  const alb_json *format = alb_json_get(root, "$albedo"), *value = alb_json_get(root, "$value"),
                 *far = alb_json_get(root, "$objects");
  uint32_t version = ALB_FORMAT_VERSION;
  document->has_envelope = format != NULL;
  document->versions = alb_json_get(root, "$versions");
  document->root = alb_json_datum(value ? value : root);
  return (!format || read_version(job, format, &version)) && check_format(job, version) &&
         require_kind(job, far, ALB_JSON_ARRAY) &&
         require_kind(job, document->versions, ALB_JSON_OBJECT) && list_far_values(document, far);
}

bool alb_open_document(alb_job *job, const char *bytes, size_t size, alb_document *document) {
  *document = (alb_document){.job = job, .forms.memory = &job->registry->memory};
  if (size > job->options.max_size)
    return alb_job_fail(job, NULL, "the data is over the limit of %zu bytes (max_size)",
                        job->options.max_size);
  if (!size) return alb_job_fail(job, NULL, "the data is empty");
  if (size >= 4 && memcmp(bytes, "\211ALI", 4) == 0)
    return alb_job_fail(job, NULL, "it is an image, which can only be mapped");
  return (alb_is_binary(bytes, size) ? open_binary : open_json)(document, bytes, size);
}

void alb_close_document(alb_document *document) { alb_text_free(&document->forms); }

alb_datum alb_far_datum(const alb_document *document, size_t index) {
  if (document->far_values) return alb_json_datum(document->far_values[index]);
  return alb_binary_datum(document->far.form, document->far.at + index * ALB_SLOT_SIZE);
}

/* The entry of "$versions" for the type, or the object itself if it has none. */
static const alb_json *listed_version(const alb_document *document, const alb_type *type) {
  alb_job *job = document->job;
  const alb_json *found = alb_map_find(&job->known, document->versions, (uintptr_t)type);
  if (found) return found;
  found = alb_json_get(document->versions, type->name);
  for (const alb_json *entry = document->versions->first; entry && !found; entry = entry->next)
    if (alb_type_answers_to(type, entry->key, entry->key_length)) found = entry;
  if (!found) found = document->versions;
  return alb_job_put(job, &job->known, document->versions, (uintptr_t)type, found) ? found : NULL;
}

/* JSON with no `$albedo` key was typed by a user, and is taken to be for this build. */
bool alb_datum_version(const alb_document *document, const alb_datum *record, const alb_type *type,
                       uint32_t current, const alb_step *step, uint32_t *version) {
  *version = !record->json ? record->form->version : document->has_envelope ? 0 : current;
  const alb_json *given = alb_json_get(record->json, "$version");
  if (!given && document->versions && !(given = listed_version(document, type))) return false;
  if (given && given != document->versions && !read_version(document->job, given, version))
    return false;
  if (*version <= current) return true;
  alb_fail(&document->job->error, ALB_ERROR_VERSION,
           "the data has version %lu of %s, and this build knows only up to %lu",
           (unsigned long)*version, type->name, (unsigned long)current);
  return alb_job_check(document->job, step, ALB_ERROR_VERSION);
}
