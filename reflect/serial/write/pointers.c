/* Writes pointers, and arrays that have a `len`. */
#include "reflect/object/links.h"
#include "reflect/serial/write/writer.h"

static bool put_function(alb_writer *writer, const alb_cursor *place, size_t out, alb_step *step) {
  const char *name = alb_name_function(writer->job, place, step);
  return name && alb_put_text(writer, out, ALB_SLOT_STRING, name, strlen(name));
}

static bool put_string(alb_writer *writer, const alb_cursor *place, char *text, size_t out,
                       alb_step *step) {
  size_t length = strlen(text);
  alb_run run = {.first = {.type = place->type->target, .at = text},
                 .count = length + 1,
                 .kind = ALB_SLOT_LIST,
                 .step = step};
  writer->job->memory_used += length + 1;
  return (!place->owned || alb_add_block(writer, &run, ALB_HELD_OWNED)) &&
         alb_put_text(writer, out, ALB_SLOT_STRING, text, length);
}

static bool put_owned(alb_writer *writer, const alb_cursor *place, char *object, size_t out,
                      alb_step *step) {
  alb_job *job = writer->job;
  const alb_type *declared = alb_pointee(place->type);
  alb_value whole = alb_true_object(job->registry, declared, object);
  const alb_type *type = whole.type;
  bool is_dynamic = declared->cxx && (declared->cxx->flags & ALB_CLASS_DYNAMIC);
  if (!alb_check_constructible(writer, type, step)) return false;
  if (!type->size && !alb_is_record(type))
    return alb_job_fail(job, step,
                        "the size of what it points to is unknown: mark the field `transient`, or "
                        "give its struct `save` and `load` hooks");
  if (declared->is_base && !is_dynamic && !alb_owned_type(job->registry, declared, object) &&
      !alb_job_warn(job, step, place->owned, 0,
                    "alb_create did not make it, so it is saved as a plain %s", type->name))
    return false;
  alb_run run = {.first = {.type = type,
                           .at = whole.address,
                           .owned = type->kind == ALB_KIND_POINTER ? place->owned : NULL},
                 .count = 1,
                 .out = out,
                 .kind = declared->is_base || declared->base ? ALB_SLOT_TYPED : ALB_SLOT_OBJECT,
                 .step = step};
  job->memory_used += type->size;
  return alb_put_block(writer, &run, ALB_HELD_OWNED);
}

bool alb_put_pointer(alb_writer *writer, const alb_cursor *place, size_t out, alb_step *step) {
  const alb_type *target = alb_pointee(place->type);
  char *pointer = place->owned ? alb_load_pointer(place->at)
                               : alb_pointer_to_save(writer->job->registry, place->at);
  if (!pointer) return true;
  if (target->kind == ALB_KIND_FUNCTION)
    return put_function(writer, &(alb_cursor){place->type, (char *)&pointer, .field = NULL}, out,
                        step);
  if (target->kind == ALB_KIND_CHAR && (place->owned || place->type->target_const))
    return put_string(writer, place, pointer, out, step);
  if (place->owned) return put_owned(writer, place, pointer, out, step);
  return alb_postpone(writer, &writer->links,
                      (alb_run){.first = {.type = target, .at = pointer},
                                .count = 1,
                                .out = out,
                                .kind = ALB_SLOT_LINK,
                                .step = step});
}

bool alb_put_array(alb_writer *writer, const alb_run *run, alb_holding holding) {
  writer->job->memory_used += run->count * run->first.type->size + 1;
  if (!alb_is_text(run->first.type, false)) return alb_put_block(writer, run, holding);
  return alb_add_block(writer, run, holding) &&
         alb_put_text(writer, run->out, ALB_SLOT_STRING, run->first.at, run->count);
}

/* Whether another array that is saved gives the same length. */
static bool length_is_kept(const alb_writer *writer, const alb_field *field, const char *owner) {
  for (const alb_field *other = field->owner->fields;
       other < field->owner->fields + field->owner->count; other++)
    if (other->length == field->length && !alb_is_left_out(writer->job, other) &&
        alb_is_live(other, NULL, owner) &&
        (other->type->kind == ALB_KIND_ARRAY || alb_load_pointer(owner + other->offset)))
      return true;
  return false;
}

static bool check_length(alb_writer *writer, const alb_field *field, const char *owner,
                         alb_step *step) {
  alb_job *job = writer->job;
  const alb_field *length = field->length;
  size_t room = field->type->kind == ALB_KIND_ARRAY ? field->type->count : 0;
  uint64_t count = alb_length_of(field, owner);
  if (count > INT32_MAX || (room && count > room))
    return alb_job_fail(job, step, "its length, %lld, is not from 0 to %zu", (long long)count,
                        room ? room : INT32_MAX);
  if (!length) return true;
  alb_scalar_rules rules = alb_field_rules(length, ALB_AS_LOADING);
  alb_step name = {.parent = step->parent, .name = length->name, .kind = ALB_STEP_FIELD};
  return alb_job_check(job, &name, alb_check_number(&rules, alb_unsigned(count), &job->error));
}

bool alb_put_counted(alb_writer *writer, const alb_cursor *place, size_t out, alb_step *step) {
  const alb_field *field = place->field;
  const char *owner = place->at - field->offset;
  if (!check_length(writer, field, owner, step)) return false;
  bool is_within = field->type->kind == ALB_KIND_ARRAY;
  alb_run run = {.first = alb_element_cursor(place, alb_element_type(field),
                                             is_within ? place->at : alb_load_pointer(place->at)),
                 .count = alb_length_of(field, owner),
                 .out = out,
                 .kind = ALB_SLOT_LIST,
                 .step = step};
  bool is_text = alb_is_text(run.first.type, false);
  if (is_within && !field->type->count)
    writer->job->memory_used += run.count * run.first.type->size;
  if (!run.first.at && (run.count || is_text || !field->length))
    return !run.count || !field->length || length_is_kept(writer, field, owner) ||
           alb_job_fail(writer->job, step, "it is NULL, but %s is %zu", field->length->name,
                        run.count);
  if (!run.count) run.first.at = place->at;
  if (is_within || !run.count)
    return is_text ? alb_put_text(writer, out, ALB_SLOT_STRING, run.first.at, run.count)
                   : alb_put_run(writer, &run);
  return place->owned ? alb_put_array(writer, &run, ALB_HELD_OWNED)
                      : alb_postpone(writer, &writer->borrowed, run);
}
