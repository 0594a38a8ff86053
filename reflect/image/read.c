/* alb_map_image: the header, the layout and the bounds of the tables. */
#include "reflect/image/reader.h"
#include "reflect/object/mapped.h"
#include "reflect/object/match.h"
#include "reflect/os/mapping.h"

bool alb_start_image_job(alb_job *job, alb_registry *registry, const alb_serial_options *options) {
  alb_serial_options own = options ? *options : (alb_serial_options){0};
  unsigned flags = own.flags;
  own.flags &= ~(unsigned)ALB_IMAGE_VERIFY;
  if (!own.max_size) own.max_size = SIZE_MAX;
  if (!alb_job_start(job, registry, &own)) return false;
  job->options.flags = flags;
  return !(flags & (ALB_SERIAL_NETWORK | ALB_SERIAL_MERGE)) ||
         !alb_fail(&job->error, ALB_ERROR_ARGUMENT, "an image takes neither `network` nor `merge`");
}

static bool refuse_damage(alb_job *job, const char *what) {
  return alb_job_fail(job, NULL, "the image is damaged: %s", what);
}

static bool check_header(alb_job *job, const char *bytes, size_t size) {
  if (!size) return alb_job_fail(job, NULL, "the file is empty");
  if (memcmp(bytes, ALB_IMAGE_MAGIC, size < WORD_BYTES ? size : WORD_BYTES) != 0)
    return alb_job_fail(
        job, NULL,
        size > 4 && memcmp(bytes, ALB_IMAGE_MAGIC, 4) == 0
            ? "the image is damaged: it seems to have been copied as text"
            : "it is not an image: load a binary or JSON save, and save that as one");
  if (size < HEADER_BYTES) return alb_job_fail(job, NULL, "the image is cut short");
  if (alb_word_at(bytes, HEADER_HASH) != alb_hash(bytes, HEADER_BYTES - WORD_BYTES))
    return refuse_damage(job, "its header's checksum is wrong");
  unsigned long long format = alb_word_at(bytes, HEADER_FORMAT);
  unsigned long long whole = alb_word_at(bytes, HEADER_SIZE);
  if (format != ALB_IMAGE_FORMAT)
    return !alb_fail(&job->error, ALB_ERROR_VERSION,
                     "the image has format %llu, but this build reads only %d", format,
                     ALB_IMAGE_FORMAT);
  if (whole != size)
    return alb_job_fail(job, NULL, "the image is %s: it has %zu bytes, and should have %llu",
                        whole > size ? "cut short" : "too long", size, whole);
  return size <= job->options.max_size ||
         alb_job_fail(job, NULL, "the image is over the limit of %zu bytes (max_size)",
                      job->options.max_size);
}

static const char *table_at(const alb_image_reader *reader, size_t word) {
  return reader->bytes + alb_word_at(reader->bytes, word);
}

static bool find_tables(alb_image_reader *reader, size_t size) {
  const char *bytes = reader->bytes;
  uint64_t least = HEADER_BYTES + 1;
  for (size_t word = HEADER_LAYOUT; word <= HEADER_POINTERS; word++) {
    if (alb_word_at(bytes, word) < least || alb_word_at(bytes, word) > size)
      return refuse_damage(reader->job, "a table lies outside it");
    least = alb_word_at(bytes, word);
  }
  const char *tables = table_at(reader, HEADER_LAYOUT);
  reader->functions = table_at(reader, HEADER_FUNCTIONS);
  reader->blocks = table_at(reader, HEADER_BLOCKS);
  reader->next_pointer = table_at(reader, HEADER_POINTERS);
  reader->end = bytes + size;
  reader->block_count = (size_t)(reader->next_pointer - reader->blocks) / BLOCK_BYTES;
  if (alb_word_at(bytes, HEADER_TABLES_HASH) != alb_hash(tables, (size_t)(reader->end - tables)))
    return refuse_damage(reader->job, "its tables' checksum is wrong");
  if (!reader->block_count || (reader->next_pointer - reader->blocks) % BLOCK_BYTES ||
      (reader->end - reader->next_pointer) % POINTER_BYTES ||
      reader->functions == table_at(reader, HEADER_TYPES) || tables[-1] || reader->functions[-1] ||
      reader->blocks[-1])
    return refuse_damage(reader->job, "a table has the wrong size");
  return !reader->verifies ||
         alb_word_at(bytes, HEADER_DATA_HASH) ==
             alb_hash(bytes + HEADER_BYTES, (size_t)(tables - bytes) - HEADER_BYTES) ||
         refuse_damage(reader->job, "its data's checksum is wrong");
}

/* No two blocks share a byte, and none has the zero that ends the data. */
static bool check_blocks(const alb_image_reader *reader) {
  uint64_t least = HEADER_BYTES, end = alb_word_at(reader->bytes, HEADER_LAYOUT) - 1;
  for (size_t i = 0; i < reader->block_count; i++) {
    const char *words = reader->blocks + i * BLOCK_BYTES;
    uint64_t offset = alb_word_at(words, BLOCK_OFFSET), size = alb_word_at(words, BLOCK_SIZE);
    if (offset < least || offset > end || size > end - offset || !size || size > ALB_MAX_SIZE)
      return refuse_damage(reader->job, "a block lies outside its data, or over another");
    least = offset + size;
  }
  return true;
}

static const alb_type *find_root_type(alb_job *job, const alb_type *wanted, const char *name) {
  char own[ALB_SPELLING_SIZE];
  if (wanted && strcmp(alb_spell(wanted, false, false, own), name) == 0) return wanted;
  const alb_type *type = alb_match_subtype(job->registry, wanted, name, strlen(name), &job->error);
  if (type || job->error.status == ALB_ERROR_MEMORY) return type;
  if (wanted)
    alb_job_fail(job, NULL, "the image holds a %.200s, not a %s", name, own);
  else if (job->error.status != ALB_ERROR_AMBIGUOUS)
    alb_job_fail(job, NULL, "the image holds a %.200s, which no module has", name);
  return NULL;
}

/* Where two modules have a type of this name, the root's own is meant. */
static const alb_type *find_derived_type(alb_job *job, const alb_type *root, const char *name) {
  while (root->kind == ALB_KIND_ARRAY) root = root->target;
  const alb_type *type = root->module ? alb_match_type(root->module, name, strlen(name)) : NULL;
  if (!type) type = alb_match_subtype(job->registry, NULL, name, strlen(name), &job->error);
  if (type && type->base) return type;
  if (job->error.status != ALB_ERROR_MEMORY)
    alb_job_fail(job, NULL, "the image holds a %.200s, which is no derived type of this build",
                 name);
  return NULL;
}

static bool check_layout(alb_image_reader *reader, const alb_type *wanted) {
  alb_job *job = reader->job;
  const char *layout = table_at(reader, HEADER_LAYOUT), *names = table_at(reader, HEADER_TYPES);
  for (const char *name = names; name < reader->functions; name += strlen(name) + 1) {
    const alb_type *type = name == names ? find_root_type(job, wanted, name)
                                         : find_derived_type(job, reader->types.items[0], name);
    if (!type) return false;
    if (!alb_list_push(&job->registry->memory, &reader->types, (void *)alb_completed(type)))
      return alb_job_out_of_memory(job);
  }
  return alb_match_layout(job, &reader->types, layout, (size_t)(names - layout));
}

static void *patch(alb_image_reader *reader) {
  alb_registry *registry = reader->job->registry;
  reader->claims = alb_allocate(&registry->memory, reader->block_count * sizeof *reader->claims);
  if (!reader->claims) return alb_job_out_of_memory(reader->job), NULL;
  size_t size = alb_patch_blocks(reader);
  alb_free(&registry->memory, reader->claims, reader->block_count * sizeof *reader->claims);
  alb_value root = {reader->types.items[0],
                    reader->bytes + alb_word_at(reader->blocks, BLOCK_OFFSET)};
  if (!size) return NULL;
  if (alb_record_existing(registry, root, size, ALB_ORIGIN_ROOT)) return root.address;
  return alb_job_out_of_memory(reader->job), NULL;
}

void *alb_open_image_bytes(alb_job *job, char *bytes, size_t size, void (*unmap)(char *, size_t),
                           const alb_type *type) {
  alb_registry *registry = job->registry;
  alb_mapping *mapping =
      check_header(job, bytes, size) ? alb_add_mapping(registry, bytes, size, unmap) : NULL;
  if (!mapping) {
    if (bytes) unmap(bytes, size);
    if (!job->error.status) alb_job_out_of_memory(job);
    return NULL;
  }
  alb_image_reader reader = {job, bytes, job->options.flags & ALB_IMAGE_VERIFY,
                             .links.memory = &registry->memory};
  bool is_sound =
      find_tables(&reader, size) && check_blocks(&reader) && check_layout(&reader, type);
  void *root = mapping->root = is_sound ? patch(&reader) : NULL;
  alb_list_free(&registry->memory, &reader.types);
  alb_text_free(&reader.links);
  if (!root) alb_end_mapping(registry, mapping);
  return root;
}

void *alb_map_image(alb_registry *registry, const char *path, const alb_type *type,
                    const alb_serial_options *options, alb_error *error) {
  alb_job job;
  char *bytes;
  size_t size;
  void *root = NULL;
  if (alb_start_image_job(&job, registry, options) &&
      (path || alb_job_refuse_null(&job, "the path")) &&
      !alb_map_file(path, &bytes, &size, &job.error)) {
    root =
        alb_open_image_bytes(&job, bytes, size, alb_unmap_file, type ? alb_completed(type) : NULL);
    alb_error cause = job.error;
    if (!root && cause.status != ALB_ERROR_MEMORY)
      alb_fail(&job.error, cause.status, "%s: %s", path, cause.message);
  }
  alb_job_end(&job, error);
  return root;
}
