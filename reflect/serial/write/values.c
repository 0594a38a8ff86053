/* Writes what lies within an object's own bytes: the general way, with every check and message. */
#include <math.h>

#include "reflect/base/decimal.h"
#include "reflect/object/match.h"
#include "reflect/object/release.h"
#include "reflect/registry/class.h"
#include "reflect/serial/format/batch.h"
#include "reflect/serial/write/writer.h"

static bool put_long_double(alb_writer *writer, long double value, size_t out) {
  char text[ALB_DECIMAL_SIZE];
  size_t length = alb_show_number(alb_real(value), sizeof value, text);
  return alb_put_text(writer, out, isfinite(value) ? ALB_SLOT_DECIMAL : ALB_SLOT_STRING, text,
                      length);
}

static bool put_scalar(alb_writer *writer, const alb_cursor *place, size_t out, alb_step *step) {
  const alb_type *type = place->type;
  if (!alb_check_scalar(writer->job, place, step)) return false;
  if (alb_is_long_double(type))
    return put_long_double(writer, ALB_LOAD(long double, place->at), out);
  if (place->field && place->field->bit_width)
    alb_put_bits(writer->out.bytes + out, type->size,
                 (uint64_t)alb_load_field(place->field, place->at));
  else
    alb_copy_ordered(writer->out.bytes + out, place->at, type->size);
  return true;
}

static bool put_chars(alb_writer *writer, const alb_cursor *place, size_t out, alb_step *step) {
  size_t size = place->type->count;
  const char *end = memchr(place->at, 0, size);
  if (!end)
    return alb_job_fail(
        writer->job, step,
        "the string has no zero byte at its end: if it needs none, mark the field `len(%zu)`",
        size);
  memcpy(writer->out.bytes + out, place->at, (size_t)(end - place->at));
  return true;
}

bool alb_put_elements(alb_writer *writer, const alb_cursor *first, alb_form *form, size_t count,
                      size_t out, alb_step *step, bool is_list) {
  alb_job *job = writer->job;
  const alb_batch *batch;
  if (is_list && !(alb_job_allow_count(job, step, count) && alb_job_enter(job, step))) return false;
  if (!alb_batch_for(job, form, first, &batch)) return false;
  size_t done = batch ? alb_batch_save(batch, first->at, writer->out.bytes + out, count) : 0;
  if (is_list && !alb_put_pointer_list(writer, first, count, out, step, &done)) return false;
  memset(writer->out.bytes + out + done * form->size, 0, (count - done) * form->size);
  for (size_t i = done; i < count; i++) {
    alb_cursor element = alb_element_cursor(first, first->type, first->at + i * first->type->size);
    alb_step index = {.parent = step, .index = i, .kind = ALB_STEP_INDEX};
    if (!alb_put_value(writer, &element, form, out + i * form->size, is_list ? &index : step))
      return false;
  }
  job->depth -= is_list;
  return true;
}

/* A union of zeros can be saved, whichever member is in use. */
static bool check_ambiguous(alb_writer *writer, const alb_form *form, const alb_cursor *record,
                            alb_step *step) {
  for (size_t i = 0; i < form->type->count; i++) {
    const alb_field *field = &form->type->fields[i];
    if (form->uses[i] != ALB_USE_AMBIGUOUS ||
        !alb_is_live(field, alb_tagged_union(record->field), record->at))
      continue;
    if (!alb_is_zero(record->at + field->offset, alb_field_extent(field)))
      return alb_job_fail(
          writer->job, &(alb_step){.parent = step, .name = field->name, .kind = ALB_STEP_FIELD},
          "nothing says which member of this union is in use, and one has a pointer or a length: "
          "add `tag(field)` and `when(VALUE)`, or mark that member `transient`");
  }
  return true;
}

/* A field that the save should have, in a virtual base of the type; or NULL. A form has only the
   fields that lie at a fixed offset. */
static const alb_field *in_virtual_base(const alb_job *job, const alb_type *type, bool is_virtual) {
  for (size_t i = type->base != NULL; is_virtual && i < type->count; i++)
    if (!alb_is_left_out(job, &type->fields[i])) return &type->fields[i];
  const alb_field *found = NULL;
  for (size_t i = 0; !found && type->cxx && i < type->cxx->base_count; i++) {
    const alb_base *base = &type->cxx->bases[i];
    found = in_virtual_base(job, base->type, is_virtual || base->is_virtual);
  }
  return found;
}

static bool check_bases(alb_writer *writer, const alb_type *type, alb_step *step) {
  const alb_field *field = in_virtual_base(writer->job, type, false);
  return !field || alb_job_fail(writer->job, step,
                                "%s.%s is in a virtual base, so it cannot be saved: mark it "
                                "`transient`, or give %s `save` and `load` hooks",
                                field->owner->name, field->name, type->name);
}

static bool put_members(alb_writer *writer, const alb_cursor *record, const alb_form *form,
                        size_t out, alb_step *step) {
  if (form->type->cxx && !check_bases(writer, form->type, step)) return false;
  if (!check_ambiguous(writer, form, record, step) || !alb_job_enter(writer->job, step))
    return false;
  for (const alb_member *member = form->members; member < form->members + form->count; member++) {
    const alb_field *field = member->field;
    if (member->flag && !alb_is_live(field, alb_tagged_union(record->field), record->at)) continue;
    if (member->flag)
      ((unsigned char *)writer->out.bytes)[out + (member->flag - 1) / 8] |=
          1U << (member->flag - 1) % 8;
    alb_cursor place = alb_member_cursor(record, field, form->uses[field - form->type->fields]);
    alb_step name = {.parent = step, .name = field->name, .kind = ALB_STEP_FIELD};
    if (!alb_put_value(writer, &place, member->form, out + member->offset, &name)) return false;
  }
  writer->job->depth--;
  return true;
}

/* The struct that the hook fills lasts until the end, since what it points to may be written
   later. */
static bool put_through_hook(alb_writer *writer, const alb_cursor *place, const alb_form *form,
                             size_t out, alb_step *step) {
  alb_job *job = writer->job;
  alb_value saved = {form->type, alb_job_allocate(job, form->type->size, form->type->align)};
  if (!saved.address) return false;
  if (!alb_construct_values(form->type, saved.address, 1, &job->error))
    return alb_job_check(job, step, job->error.status);
  if (!alb_job_push(job, &writer->stand_ins, &saved, sizeof saved))
    return alb_release_values(job->registry, saved.type, saved.address, 1), false;
  job->memory_used += form->type->size;
  if (!alb_job_check(job, step,
                     alb_run_hook(place->type->save, place->at, saved.address, 0, &job->error)))
    return false;
  alb_nesting outside = writer->where;
  writer->where.is_hidden = true;
  bool written =
      put_members(writer, &(alb_cursor){.type = form->type, .at = saved.address}, form, out, step);
  writer->where = outside;
  return written;
}

bool alb_put_value(alb_writer *writer, const alb_cursor *place, const alb_form *form, size_t out,
                   alb_step *step) {
  const alb_type *type = place->type;
  if (place->field && alb_is_sequence(place->field))
    return (place->field->element ? alb_put_container : alb_put_counted)(writer, place, out, step);
  if (type->standard) return alb_put_standard(writer, place, out, step);
  if (form->kind == ALB_FORM_ARRAY) {
    const alb_type *array = alb_is_long_double(type) ? alb_long_double_bytes() : type;
    alb_cursor first = alb_element_cursor(place, array->target, place->at);
    return alb_put_elements(writer, &first, form->element, form->count, out, step, true);
  }
  if (alb_is_scalar(type)) return put_scalar(writer, place, out, step);
  if (form->kind == ALB_FORM_TEXT) return put_chars(writer, place, out, step);
  if (type->kind == ALB_KIND_POINTER) return alb_put_pointer(writer, place, out, step);
  if (form->kind != ALB_FORM_RECORD)
    return alb_job_fail(writer->job, step,
                        "its length is unknown: mark the field `len(count)` or `transient`");
  return (type->save && !place->is_raw ? put_through_hook : put_members)(writer, place, form, out,
                                                                         step);
}
