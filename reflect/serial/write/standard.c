/* Writes the types of C++'s standard library as their nearest kin in C are written: a string, an
   array, or an `owned` pointer. So the data loads into either. */
#include "reflect/object/standard.h"

#include "reflect/serial/write/writer.h"

static bool put_string(alb_writer *writer, const alb_cursor *place, size_t out) {
  size_t length = 0;
  const char *text = alb_std_text(place->type, place->at, &length);
  writer->job->memory_used += length + 1;
  return alb_put_text(writer, out, ALB_SLOT_STRING, text, length);
}

bool alb_check_constructible(alb_writer *writer, const alb_type *type, alb_step *step) {
  const char *reason = alb_why_unconstructible(type);
  return !reason || alb_job_fail(writer->job, step,
                                 "it could not be loaded, as %s %s: mark the field `transient`",
                                 *type->name ? type->name : "its element", reason);
}

static bool put_optional(alb_writer *writer, const alb_cursor *list, size_t out, alb_step *step) {
  if (!alb_element_count(list)) return true;
  alb_run run = {.first = alb_element_cursor(list, list->field->element, alb_element_at(list, 0)),
                 .count = 1,
                 .out = out,
                 .kind = ALB_SLOT_OBJECT,
                 .step = step};
  return alb_check_constructible(writer, run.first.type, step) && alb_put_run(writer, &run);
}

/* The first pointer to a shared object holds it, and the others are links to that. */
static bool put_smart_pointer(alb_writer *writer, const alb_cursor *pointer, size_t out,
                              alb_step *step) {
  alb_job *job = writer->job;
  const alb_type *smart = pointer->field->owner;
  alb_cursor object = alb_pointee_cursor(job->registry, pointer);
  if (!object.at) return true;
  if (smart->standard != ALB_STD_UNIQUE && alb_map_find(&writer->starts, object.at, 1))
    return alb_postpone(
        writer, &writer->links,
        (alb_run){.first = object, .count = 1, .out = out, .kind = ALB_SLOT_LINK, .step = step});
  alb_error why;
  if (!alb_check_deletable(smart, object.type, &why))
    return alb_job_fail(job, step, "it could not be loaded, as %s: mark the field `transient`",
                        why.message);
  return (smart->standard == ALB_STD_UNIQUE ||
          alb_job_put(job, &writer->starts, object.at, 1, object.at)) &&
         alb_put_pointer(writer, pointer, out, step);
}

bool alb_put_standard(alb_writer *writer, const alb_cursor *place, size_t out, alb_step *step) {
  const alb_type *type = place->type;
  alb_cursor contents = alb_open_standard(place);
  if (!alb_require_std_code(type, &writer->job->error))
    return alb_job_check(writer->job, step, writer->job->error.status);
  if (alb_is_std_text(type)) return put_string(writer, place, out);
  if (alb_is_smart_pointer(type)) return put_smart_pointer(writer, &contents, out, step);
  if (type->standard == ALB_STD_OPTIONAL) return put_optional(writer, &contents, out, step);
  if (type->standard != ALB_STD_SPAN && type->standard != ALB_STD_FUNCTION)
    return alb_put_container(writer, &contents, out, step);
  return !type->std_code->container.count(place->at, 0) ||
         alb_job_fail(writer->job, step, "a %s cannot be saved: mark the field `transient`",
                      type->name);
}
