/* Paths name places in messages, and the targets of pointers in saved data. */
#include "reflect/base/decimal.h"
#include "reflect/serial/job.h"

alb_step *alb_keep_step(alb_job *job, alb_step *step) {
  if (step->kept) return step->kept;
  alb_step *parent = step->parent ? alb_keep_step(job, step->parent) : NULL;
  alb_step *copy = parent || !step->parent ? alb_job_allocate(job, sizeof *copy, 1) : NULL;
  if (!copy) return NULL;
  *copy = *step;
  copy->parent = parent;
  return copy->kept = step->kept = copy;
}

static void spell_key(alb_text *out, const alb_step *step) {
  alb_text_put(out, "[\"");
  for (size_t i = 0; i < step->index; i++) {
    if (step->name[i] == '"' || step->name[i] == '\\') alb_text_put(out, "\\");
    alb_text_add(out, step->name + i, 1);
  }
  alb_text_put(out, "\"]");
}

static void spell_number(alb_text *out, const char *before, size_t number, const char *after) {
  char digits[ALB_DECIMAL_SIZE];
  alb_text_put(out, before);
  alb_text_add(out, digits, alb_show_integer(alb_unsigned(number), digits));
  alb_text_put(out, after);
}

void alb_spell_path(alb_text *out, const alb_step *step, bool from_one) {
  if (step->parent) alb_spell_path(out, step->parent, from_one);
  if (step->kind == ALB_STEP_FAR) spell_number(out, "#", step->index, "");
  if (step->kind == ALB_STEP_INDEX) spell_number(out, "[", step->index + from_one, "]");
  if (step->kind == ALB_STEP_KEY) spell_key(out, step);
  if (step->kind != ALB_STEP_FIELD) return;
  if (step->parent && step->parent->kind != ALB_STEP_ROOT) alb_text_put(out, ".");
  alb_text_put(out, step->name);
}
