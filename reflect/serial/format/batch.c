/* Compiles a plain form into the ops of an alb_batch. */
#include "reflect/serial/format/batch.h"

#include <math.h>

typedef struct compiler {
  alb_job *job;
  alb_text ops;
  size_t last_copy, last_check; /* ops that the next may be joined to, from 1; or 0 */
} compiler;

typedef struct offsets {
  size_t memory, file;
  size_t tag_memory, tag_file; /* for a tagged union */
} offsets;

static void compile(compiler *self, const alb_form *form, const alb_cursor *place, offsets at);

static alb_op *op_at(const compiler *self, size_t number) {
  return number && !self->job->error.status ? &ALB_ITEMS(alb_op, self->ops)[number - 1] : NULL;
}

static size_t emit(compiler *self, alb_op op) {
  alb_job_push(self->job, &self->ops, &op, sizeof op);
  return ALB_COUNT(alb_op, self->ops);
}

static void emit_copy(compiler *self, offsets at, size_t size) {
  alb_op *last = op_at(self, self->last_copy);
  if (last && last->memory + last->size == at.memory && last->file + last->size == at.file)
    last->size += size;
  else
    self->last_copy = emit(
        self, (alb_op){.kind = ALB_OP_COPY, .memory = at.memory, .file = at.file, .size = size});
}

static void emit_check(compiler *self, alb_op op) {
  alb_op *last = op_at(self, self->last_check);
  if (last && op.kind == ALB_OP_FINITE && last->kind == op.kind && last->type == op.type &&
      last->file + last->size * op.type->size == op.file)
    last->size += op.size;
  else
    self->last_check = emit(self, op);
}

static void check_reals(compiler *self, alb_op op, const alb_checks *checks) {
  op.kind = ALB_OP_FINITE;
  bool bounded = checks->ranged && isfinite((float)checks->min->numbers[0]) &&
                 isfinite((float)checks->max->numbers[1]);
  if (checks->finite && !bounded) emit_check(self, op);
  if (!checks->ranged) return;
  op.kind = ALB_OP_REALS;
  op.reals.min = op.type->size == sizeof(float) ? (float)checks->min->numbers[0]
                                                : (double)checks->min->numbers[0];
  op.reals.max = op.type->size == sizeof(float) ? (float)checks->max->numbers[1]
                                                : (double)checks->max->numbers[1];
  emit_check(self, op);
}

static void check_integers(compiler *self, alb_op op, const alb_cursor *place) {
  const alb_type *type = place->type;
  bool has_rules = type->kind == ALB_KIND_BOOL || (alb_is_integer(type) && place->checks.ranged);
  if (!(place->field && place->field->bit_width) && (!has_rules || place->is_raw)) return;
  alb_scalar_rules rules = {type, place->field, place->checks, place->is_raw ? ALB_FIT_ONLY : 0};
  alb_number min, max;
  if (!alb_integer_limits(&rules, &min, &max)) min = max = alb_signed(0);
  op.kind = ALB_OP_INTEGERS;
  op.integers.min = (uint64_t)min.bits;
  op.integers.span = (uint64_t)max.bits - (uint64_t)min.bits;
  emit_check(self, op);
}

static void compile_scalars(compiler *self, const alb_form *form, const alb_cursor *place,
                            offsets at, size_t count) {
  alb_op op = {.memory = at.memory,
               .file = at.file,
               .size = count,
               .type = form->type,
               .field = place->field};
  if (place->field && place->field->bit_width) {
    op.kind = ALB_OP_BITS;
    emit(self, op);
  } else {
    emit_copy(self, at, count * form->size);
  }
  if (form->kind != ALB_FORM_FLOAT) check_integers(self, op, place);
  if (place->is_raw) return;
  if (form->kind == ALB_FORM_FLOAT) check_reals(self, op, &place->checks);
  op.kind = ALB_OP_ENUMS;
  if (form->kind == ALB_FORM_ENUM && !form->type->is_open) emit_check(self, op);
}

static void compile_within(compiler *self, alb_op op, const alb_form *form, const alb_cursor *place,
                           offsets at) {
  size_t number = emit(self, op);
  self->last_copy = self->last_check = 0;
  compile(self, form, place, at);
  self->last_copy = self->last_check = 0;
  alb_op *opened = op_at(self, number);
  if (opened) opened->inner = ALB_COUNT(alb_op, self->ops) - number;
}

static void compile_array(compiler *self, const alb_form *form, const alb_cursor *place,
                          offsets at) {
  const alb_type *array = alb_is_long_double(place->type) ? alb_long_double_bytes() : place->type;
  alb_cursor element = alb_element_cursor(place, array->target, NULL);
  alb_op loop = {.kind = ALB_OP_LOOP,
                 .memory = at.memory,
                 .file = at.file,
                 .size = form->count,
                 .type = element.type,
                 .file_stride = form->element->size};
  if (form->element->kind <= ALB_FORM_ENUM)
    compile_scalars(self, form->element, &element, at, form->count);
  else
    compile_within(self, loop, form->element, &element, (offsets){0});
}

static void list_values(compiler *self, alb_op *op, const alb_field *member) {
  int64_t *values = alb_job_allocate(self->job, member->attributes.count * sizeof *values, 1);
  const alb_attribute_desc *when;
  for (size_t i = 0; values && (when = alb_attribute(&member->attributes, ALB_WORD_WHEN, i)); i++)
    if (alb_member_is_active(member, op->field, when->integers[0]))
      values[op->value_count++] = when->integers[0];
  op->values = values;
}

static void compile_member(compiler *self, const alb_form *form, const alb_member *member,
                           const alb_cursor *record, offsets at) {
  const alb_field *field = member->field;
  alb_cursor place = alb_member_cursor(record, field, form->uses[field - form->type->fields]);
  offsets own = {at.memory + field->offset, at.file + member->offset, at.tag_memory, at.tag_file};
  for (const alb_member *tag = form->members; tag < form->members + form->count; tag++)
    if (tag->field == field->tag)
      own.tag_memory = at.memory + tag->field->offset, own.tag_file = at.file + tag->offset;
  if (!member->flag) {
    compile(self, member->form, &place, own);
    return;
  }
  const alb_field *tag = alb_tag_of(field, alb_tagged_union(record->field));
  alb_op op = {.kind = ALB_OP_CASE,
               .file = at.file + (member->flag - 1) / 8,
               .type = tag->type,
               .field = tag,
               .tag_memory = own.tag_memory,
               .tag_file = own.tag_file,
               .flag = (unsigned char)(1U << (member->flag - 1) % 8)};
  list_values(self, &op, field);
  compile_within(self, op, member->form, &place, own);
}

static void clear_variants(compiler *self, const alb_form *form, offsets at) {
  size_t number = 0;
  for (const alb_member *member = form->members; member < form->members + form->count; member++) {
    size_t start = at.memory + member->field->offset, size = alb_field_extent(member->field);
    alb_op *last = op_at(self, number);
    if (member->flag && last && last->memory == start)
      last->size = size > last->size ? size : last->size;
    else if (member->flag)
      number = emit(self, (alb_op){.kind = ALB_OP_CLEAR, .memory = start, .size = size});
  }
  self->last_copy = 0;
}

static void compile_record(compiler *self, const alb_form *form, const alb_cursor *place,
                           offsets at) {
  if (form->flag_bytes) {
    emit(self, (alb_op){.kind = ALB_OP_BLANK, .file = at.file, .size = form->flag_bytes});
    clear_variants(self, form, at);
  }
  if (form->size > form->fixed_size)
    emit(self, (alb_op){.kind = ALB_OP_BLANK,
                        .file = at.file + form->fixed_size,
                        .size = form->size - form->fixed_size});
  for (size_t i = 0; i < form->count; i++) compile_member(self, form, &form->members[i], place, at);
}

static void compile(compiler *self, const alb_form *form, const alb_cursor *place, offsets at) {
  if (form->kind == ALB_FORM_RECORD)
    compile_record(self, form, place, at);
  else if (form->kind == ALB_FORM_ARRAY)
    compile_array(self, form, place, at);
  else if (form->kind == ALB_FORM_TEXT)
    emit(self,
         (alb_op){.kind = ALB_OP_TEXT, .memory = at.memory, .file = at.file, .size = form->size});
  else
    compile_scalars(self, form, place, at, 1);
}

static alb_batch *make_batch(alb_job *job, alb_form *form, const alb_cursor *first) {
  compiler self = {.job = job, .ops.memory = &job->registry->memory};
  compile(&self, form, first, (offsets){0});
  alb_batch *batch =
      job->error.status ? NULL : alb_job_allocate(job, sizeof *batch + self.ops.length, 1);
  if (batch) {
    size_t stride = first->type->size;
    *batch = (alb_batch){
        first->checks, form->batches, (const alb_op *)(batch + 1), ALB_COUNT(alb_op, self.ops),
        stride,        form->size,    alb_batch_size(stride)};
    if (self.ops.bytes) memcpy(batch + 1, self.ops.bytes, self.ops.length);
    form->batches = batch;
  }
  alb_text_free(&self.ops);
  return batch;
}

static bool same_checks(const alb_checks *a, const alb_checks *b) {
  return a->finite == b->finite && a->ranged == b->ranged &&
         (!a->ranged || (a->min == b->min && a->max == b->max));
}

bool alb_batch_for(alb_job *job, alb_form *form, const alb_cursor *first, const alb_batch **batch) {
  *batch = NULL;
  if (!form->is_plain || first->is_raw || !alb_is_little_endian() ||
      job->depth + form->depth > job->options.max_depth)
    return true;
  for (*batch = form->batches; *batch; *batch = (*batch)->next)
    if (same_checks(&(*batch)->checks, &first->checks)) return true;
  *batch = make_batch(job, form, first);
  return *batch != NULL;
}

const alb_type *alb_listed_type(const alb_cursor *first, size_t count) {
  if (first->type->kind != ALB_KIND_POINTER || !first->owned || count < ALB_LEAST_LISTED)
    return NULL;
  const alb_type *type = alb_pointee(first->type);
  bool fits = type->size && type->size <= ALB_BATCH_BYTES / ALB_LEAST_LISTED;
  return fits && alb_is_record(type) && !alb_needs_record(type) ? type : NULL;
}

char *alb_batch_room(alb_job *job) {
  if (!job->batch_room)
    job->batch_room = alb_job_allocate(job, (size_t)2 * ALB_BATCH_BYTES, _Alignof(max_align_t));
  return job->batch_room;
}
