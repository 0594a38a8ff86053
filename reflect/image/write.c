/* alb_save_image: the header and the tables around the blocks. */
#include "reflect/image/writer.h"
#include "reflect/os/file.h"

static void start_table(alb_image_writer *writer, size_t word) {
  if (!writer->out.failed) alb_set_word(writer->out.bytes, word, writer->out.length);
}

static bool put_tables(alb_image_writer *writer) {
  alb_text *out = &writer->out;
  alb_text_add(out, "", 1); /* so no string can run out of the data */
  start_table(writer, HEADER_LAYOUT);
  if (!alb_describe_layout(writer->job, &writer->types, out)) return false;
  start_table(writer, HEADER_TYPES);
  for (size_t i = 0; i < writer->types.count; i++) {
    char name[ALB_SPELLING_SIZE];
    alb_spell(writer->types.items[i], false, false, name);
    alb_text_add(out, name, strlen(name) + 1);
  }
  start_table(writer, HEADER_FUNCTIONS);
  alb_text_add(out, writer->functions.bytes, writer->functions.length);
  start_table(writer, HEADER_BLOCKS);
  for (size_t i = 0; i < writer->blocks.count; i++) {
    const alb_source_block *block = writer->blocks.items[i];
    char words[BLOCK_BYTES];
    alb_set_word(words, BLOCK_OFFSET, block->out);
    alb_set_word(words, BLOCK_SIZE, block->size);
    alb_text_add(out, words, sizeof words);
  }
  start_table(writer, HEADER_POINTERS);
  alb_text_add(out, writer->pointers.bytes, writer->pointers.length);
  return !out->failed;
}

static void finish_header(char *bytes, size_t size) {
  size_t tables = (size_t)alb_word_at(bytes, HEADER_LAYOUT);
  memcpy(bytes, ALB_IMAGE_MAGIC, WORD_BYTES); // NOLINT(bugprone-not-null-terminated-result)
  alb_set_word(bytes, HEADER_FORMAT, ALB_IMAGE_FORMAT);
  alb_set_word(bytes, HEADER_SIZE, size);
  alb_set_word(bytes, HEADER_DATA_HASH, alb_hash(bytes + HEADER_BYTES, tables - HEADER_BYTES));
  alb_set_word(bytes, HEADER_TABLES_HASH, alb_hash(bytes + tables, size - tables));
  alb_set_word(bytes, HEADER_HASH, alb_hash(bytes, HEADER_BYTES - WORD_BYTES));
}

/* A class is refused before any of its bytes are taken for data. */
static bool check_types(alb_image_writer *writer) {
  alb_text unused = {.memory = writer->out.memory};
  bool is_fit = alb_describe_layout(writer->job, &writer->types, &unused);
  alb_text_free(&unused);
  return is_fit;
}

static bool write_image(alb_image_writer *writer, const alb_type *type, const void *object) {
  alb_job *job = writer->job;
  alb_step root = {.name = type->name, .kind = ALB_STEP_ROOT};
  if (!alb_list_push(&job->registry->memory, &writer->types, (void *)type))
    return alb_job_out_of_memory(job);
  alb_text_add(&writer->out, (char[HEADER_BYTES]){0}, HEADER_BYTES);
  alb_job_lift_patches(job, true);
  bool written =
      check_types(writer) &&
      alb_add_image_object(writer, &(alb_cursor){type, (char *)object, .field = NULL}, &root) &&
      alb_write_blocks(writer) && alb_write_links(writer);
  alb_job_lift_patches(job, false);
  if (written && put_tables(writer))
    return finish_header(writer->out.bytes, writer->out.length), true;
  if (job->error.status) return false;
  if (!writer->out.too_long) return alb_job_out_of_memory(job);
  return alb_job_fail(job, NULL, "the image is over the limit of %zu bytes (max_size)",
                      writer->out.limit);
}

static void free_writer(alb_image_writer *writer) {
  const alb_memory *memory = writer->out.memory;
  alb_text *texts[] = {&writer->pointers, &writer->functions, &writer->slices, &writer->links};
  for (size_t i = 0; i < sizeof texts / sizeof(alb_text *); i++)
    if (texts[i]->memory) alb_text_free(texts[i]);
  alb_list_free(memory, &writer->blocks);
  alb_list_free(memory, &writer->types);
  alb_map_free(memory, &writer->known);
}

bool alb_write_image(alb_job *job, const alb_type *type, const void *object, alb_text *out) {
  alb_image_writer writer = {job, .out = {&job->registry->memory, .limit = job->options.max_size}};
  bool written = write_image(&writer, type, object);
  *out = writer.out;
  free_writer(&writer);
  return written;
}

alb_status alb_save_image(alb_registry *registry, const char *path, const alb_type *type,
                          const void *object, const alb_serial_options *options, alb_error *error) {
  alb_job job;
  alb_text out = {.memory = &registry->memory};
  if (alb_start_image_job(&job, registry, options) &&
      (path || alb_job_refuse_null(&job, "the path")) && alb_job_find_type(&job, &type, object) &&
      alb_write_image(&job, type, object, &out))
    alb_replace_file(path, out.bytes, out.length, &job.error);
  alb_text_free(&out);
  return alb_job_end(&job, error);
}
