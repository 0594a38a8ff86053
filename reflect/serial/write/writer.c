/* The file as a whole, and the order in which its parts are written. */
#include "reflect/serial/write/writer.h"

#include <stdlib.h>

#include "reflect/object/release.h"

/* Owned objects nest this deep. Any deeper go in the flat list, so nothing recurses along a chain.
 */
enum { NESTED_DEPTH = 24 };

static bool has_room(alb_writer *writer) {
  if (writer->out.too_long)
    return alb_job_fail(writer->job, NULL,
                        "the data would be over the limit of %zu bytes (max_size)",
                        writer->job->options.max_size);
  return !writer->out.failed || alb_job_out_of_memory(writer->job);
}

bool alb_reserve(alb_writer *writer, size_t size, size_t *out) {
  *out = writer->out.length;
  return alb_text_extend(&writer->out, size) || has_room(writer);
}

void alb_put_slot(alb_writer *writer, size_t out, alb_slot_kind kind, const alb_form *form,
                  size_t count, size_t offset) {
  char *slot = writer->out.bytes + out;
  alb_put_bits(slot, 1, kind);
  alb_put_bits(slot + 1, 3, form ? form->index : 0);
  alb_put_bits(slot + 4, 4, count);
  alb_put_bits(slot + 8, 8, offset);
}

bool alb_put_text(alb_writer *writer, size_t out, alb_slot_kind kind, const char *text,
                  size_t length) {
  size_t offset;
  if (length > INT32_MAX) return alb_job_fail(writer->job, NULL, "a string is over 2 GiB");
  if (!alb_reserve(writer, length, &offset)) return false;
  if (length) memcpy(writer->out.bytes + offset, text, length);
  alb_put_slot(writer, out, kind, NULL, length, offset);
  return true;
}

bool alb_put_run(alb_writer *writer, const alb_run *run) {
  alb_form *form = alb_form_of(writer->job, &run->first);
  size_t offset;
  if (!form || !alb_reserve(writer, run->count * form->size, &offset)) return false;
  alb_put_slot(writer, run->out, run->kind, form, run->count, offset);
  return alb_put_elements(writer, &run->first, form, run->count, offset, run->step,
                          run->kind == ALB_SLOT_LIST);
}

bool alb_postpone(alb_writer *writer, alb_text *queue, alb_run run) {
  run.step = alb_keep_step(writer->job, run.step);
  run.depth = writer->job->depth;
  run.where = writer->where;
  return run.step && alb_job_push(writer->job, queue, &run, sizeof run);
}

static bool goes_far(const alb_writer *writer, const alb_run *run) {
  const alb_job *job = writer->job;
  const alb_type *type = run->first.type;
  alb_form *form = type->kind == ALB_KIND_POINTER ? NULL : alb_form_of(writer->job, &run->first);
  bool is_deep = writer->where.is_far || job->depth >= NESTED_DEPTH ||
                 2 * job->depth >= job->options.max_depth;
  return is_deep && run->count && form && !form->is_plain;
}

bool alb_put_block(alb_writer *writer, const alb_run *run, alb_holding holding) {
  size_t index = ALB_COUNT(alb_run, writer->far);
  alb_step far = {.kind = ALB_STEP_FAR, .index = index};
  bool is_far = goes_far(writer, run);
  alb_run own = *run;
  if (is_far) own.step = &far;
  if (writer->job->error.status || !alb_add_block(writer, &own, holding)) return false;
  if (!is_far) return alb_put_run(writer, &own);
  alb_put_slot(writer, run->out, ALB_SLOT_FAR, NULL, 0, index);
  return alb_postpone(writer, &writer->far, own);
}

/* The list's offset is not known until it is complete, so each slot is first written to the
   header. */
static bool put_far_objects(alb_writer *writer) {
  for (size_t i;
       (i = writer->far_slots.length / ALB_SLOT_SIZE) < ALB_COUNT(alb_run, writer->far);) {
    alb_run run = ALB_ITEMS(alb_run, writer->far)[i];
    run.out = ALB_AT_FAR;
    writer->job->depth = 0;
    writer->where = (alb_nesting){true, run.where.is_hidden};
    if (!alb_put_run(writer, &run) || !alb_job_push(writer->job, &writer->far_slots,
                                                    writer->out.bytes + ALB_AT_FAR, ALB_SLOT_SIZE))
      return false;
  }
  return true;
}

static int longer_first(const void *one, const void *other) {
  const alb_run *a = one, *b = other;
  size_t a_size = a->count * a->first.type->size, b_size = b->count * b->first.type->size;
  return a_size != b_size ? (a_size < b_size) - (a_size > b_size)
                          : (a->out > b->out) - (a->out < b->out);
}

/* An array that nothing owns is saved as a link if it lies in the graph. Otherwise it is added to
   the graph. */
static bool put_borrowed_arrays(alb_writer *writer) {
  for (size_t i = 0, sorted = 0; i < ALB_COUNT(alb_run, writer->borrowed); i++) {
    if (i == sorted) {
      sorted = ALB_COUNT(alb_run, writer->borrowed);
      qsort(ALB_ITEMS(alb_run, writer->borrowed) + i, sorted - i, sizeof(alb_run), longer_first);
    }
    alb_run run = ALB_ITEMS(alb_run, writer->borrowed)[i];
    bool found;
    writer->job->depth = run.depth;
    writer->where = run.where;
    if (!alb_put_link(writer, &run, &found)) return false;
    if (!found && !(alb_put_array(writer, &run, ALB_HELD_BORROWED) && put_far_objects(writer)))
      return false;
  }
  return true;
}

static bool put_links(alb_writer *writer) {
  for (size_t i = 0; i < ALB_COUNT(alb_run, writer->links); i++) {
    const alb_run *link = &ALB_ITEMS(alb_run, writer->links)[i];
    const alb_type *type = link->first.type;
    bool found;
    if (!alb_put_link(writer, link, &found)) return false;
    if (!found)
      return alb_job_fail(writer->job, link->step,
                          "it points outside what is being saved: mark the field %s`transient`",
                          type->size                    ? "`owned`, `len(count)` or "
                          : type->kind == ALB_KIND_VOID ? "`len(count)` or "
                                                        : "");
  }
  return true;
}

static bool put_ending(alb_writer *writer) {
  size_t count = writer->far_slots.length / ALB_SLOT_SIZE;
  const alb_form *slot = count ? alb_slot_form(writer->job) : NULL;
  if (count && !(slot && alb_job_allow_count(writer->job, NULL, count))) return false;
  if (count) alb_put_slot(writer, ALB_AT_FAR, ALB_SLOT_LIST, slot, count, writer->out.length);
  alb_text_add(&writer->out, writer->far_slots.bytes, writer->far_slots.length);
  size_t schema = writer->out.length, end;
  alb_write_schema(writer->job, &writer->out);
  if (!alb_reserve(writer, ALB_CHECKSUM_SIZE, &end)) return false;
  char *bytes = writer->out.bytes;
  memcpy(bytes, ALB_MAGIC, ALB_MAGIC_SIZE); // NOLINT(bugprone-not-null-terminated-result)
  alb_put_bits(bytes + ALB_AT_VERSION, 8, ALB_FORMAT_VERSION);
  alb_put_bits(bytes + ALB_AT_SIZE, 8, writer->out.length);
  alb_put_bits(bytes + ALB_AT_SCHEMA, 8, schema);
  alb_put_bits(bytes + end, ALB_CHECKSUM_SIZE, alb_hash(bytes, end));
  return true;
}

static bool put_all(alb_writer *writer, const alb_type *type, const void *object) {
  alb_step root = {.kind = ALB_STEP_ROOT, .name = type->name};
  alb_run run = {.first = {.type = type, .at = (char *)object},
                 .count = 1,
                 .out = ALB_AT_ROOT,
                 .kind = alb_is_record(type) ? ALB_SLOT_TYPED : ALB_SLOT_OBJECT,
                 .step = &root};
  size_t header;
  if (!alb_reserve(writer, ALB_HEADER_SIZE, &header)) return false;
  memset(writer->out.bytes, 0, ALB_HEADER_SIZE);
  return alb_add_block(writer, &run, ALB_HELD_OWNED) && alb_put_run(writer, &run) &&
         put_far_objects(writer) && put_borrowed_arrays(writer) && put_links(writer) &&
         alb_check_listed_objects(writer) && put_ending(writer);
}

bool alb_write_binary(alb_job *job, const alb_type *type, const void *object, alb_text *out) {
  alb_writer writer = {.job = job, .out = *out, .path.memory = &job->registry->memory};
  bool written = put_all(&writer, type, object);
  for (size_t i = ALB_COUNT(alb_value, writer.stand_ins); i--;) {
    const alb_value *saved = &ALB_ITEMS(alb_value, writer.stand_ins)[i];
    alb_release_values(job->registry, saved->type, saved->address, 1);
  }
  alb_text *arrays[] = {&writer.far,       &writer.borrowed, &writer.links, &writer.far_slots,
                        &writer.stand_ins, &writer.blocks,   &writer.path,  &writer.pointer_lists};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) alb_text_free(arrays[i]);
  alb_map_free(&job->registry->memory, &writer.starts);
  job->depth = 0;
  *out = writer.out;
  return written;
}
