/* The list of forms that makes a binary file describe itself. */
#include <stdalign.h>

#include "reflect/serial/format/form.h"

static void put(alb_text *out, size_t size, uint64_t bits) {
  char *at = alb_text_extend(out, size);
  if (at) alb_put_bits(at, size, bits);
}

static void put_name(alb_text *out, const char *name) {
  put(out, 2, strlen(name));
  alb_text_put(out, name);
}

static void put_identity(alb_text *out, const char *name) {
  put_name(out, name);
  put(out, 8, alb_hash(name, strlen(name)));
}

static void put_enum(alb_text *out, const alb_type *type) {
  put_identity(out, type->name);
  put(out, 1, (type->is_signed ? ALB_ENUM_SIGNED : 0) | (type->is_flags ? ALB_ENUM_FLAGS : 0));
  put(out, 4, type->count);
  for (size_t i = 0; i < type->count; i++) {
    put_name(out, type->fields[i].name);
    put(out, 8, (uint64_t)type->fields[i].value);
  }
}

static void put_record(alb_text *out, const alb_form *form) {
  put_identity(out, form->name);
  put(out, 4, form->version);
  put(out, 4, form->count);
  for (const alb_member *member = form->members; member < form->members + form->count; member++) {
    put_name(out, member->name);
    put(out, 4, member->form->index);
    put(out, 4, member->offset);
    put(out, 1, member->flag != 0);
  }
}

void alb_write_schema(const alb_job *job, alb_text *out) {
  for (size_t i = 0; i < ALB_COUNT(alb_form *, job->forms); i++) {
    const alb_form *form = ALB_ITEMS(alb_form *, job->forms)[i];
    put(out, 1, form->kind);
    put(out, 4, form->size);
    if (form->kind == ALB_FORM_ENUM) put_enum(out, form->type);
    if (form->kind == ALB_FORM_ARRAY) put(out, 4, form->element->index);
    if (form->kind == ALB_FORM_RECORD) put_record(out, form);
  }
}

/* After a read past the end, a reader gives zeros. */
typedef struct reader {
  alb_job *job;
  const char *at;
  size_t left;
  alb_text *forms;
  bool is_bad;
} reader;

static const char *take_bytes(reader *in, size_t size) {
  in->is_bad |= size > in->left;
  if (in->is_bad) return NULL;
  in->left -= size;
  in->at += size;
  return in->at - size;
}

static uint64_t take(reader *in, size_t size) {
  const char *at = take_bytes(in, size);
  return at ? alb_get_bits(at, size) : 0;
}

static void *allocate(reader *in, size_t size) {
  void *block = in->is_bad ? NULL : alb_job_allocate(in->job, size, alignof(max_align_t));
  in->is_bad |= !block;
  return block;
}

static const char *take_name(reader *in) {
  size_t length = take(in, 2);
  const char *text = take_bytes(in, length);
  in->is_bad |= !text || length > ALB_MAX_NAME || memchr(text, 0, length);
  char *copy = allocate(in, length + 1);
  return copy && text ? memcpy(copy, text, length) : "";
}

static void take_identity(reader *in, alb_form *form) {
  form->name = take_name(in);
  form->id = take(in, 8);
  in->is_bad |= form->id != alb_hash(form->name, strlen(form->name));
}

/* Each counted thing takes some bytes of the schema, so a count cannot ask for much memory. */
static size_t take_count(reader *in) {
  size_t count = take(in, 4);
  in->is_bad |= count > in->left / 10;
  return in->is_bad ? 0 : count;
}

static alb_form *take_form(reader *in, alb_form *holder) {
  size_t index = take(in, 4);
  in->is_bad |= index >= ALB_COUNT(alb_form *, *in->forms);
  alb_form *form = in->is_bad ? NULL : ALB_ITEMS(alb_form *, *in->forms)[index];
  if (form && form->depth >= holder->depth) holder->depth = form->depth + 1;
  return form;
}

static void read_enum(reader *in, alb_form *form) {
  take_identity(in, form);
  uint64_t flags = take(in, 1);
  size_t count = take_count(in);
  in->is_bad |=
      !alb_scalar_type(ALB_FORM_INT, form->size) || flags > (ALB_ENUM_SIGNED | ALB_ENUM_FLAGS);
  alb_type *type = allocate(in, sizeof *type);
  alb_field *constants = allocate(in, count * sizeof *constants);
  if (!type || !constants) return;
  *type = (alb_type){.name = form->name,
                     .kind = ALB_KIND_ENUM,
                     .size = form->size,
                     .count = count,
                     .fields = constants,
                     .is_signed = flags & ALB_ENUM_SIGNED,
                     .is_flags = flags & ALB_ENUM_FLAGS};
  for (size_t i = 0; i < count; i++) {
    constants[i].name = take_name(in);
    constants[i].value = (int64_t)take(in, 8);
  }
  form->type = type;
}

static void read_record(reader *in, alb_form *form) {
  take_identity(in, form);
  form->version = (uint32_t)take(in, 4);
  form->count = take_count(in);
  form->members = allocate(in, form->count * sizeof(alb_member));
  uint32_t flags = 0;
  for (size_t i = 0; i < form->count && !in->is_bad; i++) {
    alb_member *member = &form->members[i];
    member->name = take_name(in);
    member->form = take_form(in, form);
    member->offset = take(in, 4);
    if (take(in, 1)) member->flag = ++flags;
    if (in->is_bad || !member->form) return;
    in->is_bad = member->offset > form->size || member->form->size > form->size - member->offset;
    if (!member->flag) form->fixed_size += member->form->size;
    in->is_bad |= form->fixed_size > form->size;
  }
  form->flag_bytes = (flags + 7) / 8;
  form->fixed_size += form->flag_bytes;
  in->is_bad |= form->fixed_size > form->size;
}

static void read_form(reader *in, alb_form *form) {
  form->kind = (alb_form_kind)take(in, 1);
  form->size = take(in, 4);
  in->is_bad |= !form->size || form->size > INT32_MAX;
  switch (form->kind) {
  case ALB_FORM_BOOL:
  case ALB_FORM_INT:
  case ALB_FORM_UINT:
  case ALB_FORM_FLOAT:
    form->type = alb_scalar_type(form->kind, form->size);
    in->is_bad |= !form->type;
    break;
  case ALB_FORM_ENUM: read_enum(in, form); break;
  case ALB_FORM_TEXT: form->count = form->size; break;
  case ALB_FORM_ARRAY:
    form->element = take_form(in, form);
    if (form->element) form->count = form->size / form->element->size;
    in->is_bad |= !form->element || form->size % form->element->size;
    break;
  case ALB_FORM_RECORD: read_record(in, form); break;
  default: in->is_bad |= form->kind != ALB_FORM_SLOT || form->size != ALB_SLOT_SIZE;
  }
  in->is_bad |= form->depth > ALB_MAX_FORM_DEPTH;
}

bool alb_read_schema(alb_job *job, const char *bytes, size_t size, alb_text *forms) {
  reader in = {job, bytes, size, forms, false};
  while (in.left && !in.is_bad) {
    alb_form *form = allocate(&in, sizeof *form);
    if (form) read_form(&in, form);
    in.is_bad = in.is_bad || !alb_job_push(job, forms, (void *)&form, sizeof(alb_form *));
  }
  if (!in.is_bad || job->error.status) return !in.is_bad;
  return alb_job_fail(job, NULL, "the data is damaged: entry %zu of its schema is wrong",
                      ALB_COUNT(alb_form *, *forms));
}
