/* An image's layout is text, with a line for each field. So two builds agree just if their texts
   do, and the first line that differs says what has changed. */
#include <float.h>
#include <inttypes.h>

#include "reflect/image/format.h"
#include "reflect/object/match.h"
#include "reflect/os/mapping.h"

enum { SHOWN_LINE = 300 };

/* A type that a pointer leads to. */
typedef struct reached {
  const alb_type *type;
  const alb_field *by;
} reached;

typedef struct describer {
  alb_job *job;
  alb_text *out;
  alb_map seen;
  alb_text held, linked; /* queues of `reached` */
  bool is_held;          /* the image may hold values of the type, and not just point to them */
} describer;

static bool describe_type(describer *self, const alb_type *type, const alb_field *by);

/* An unnamed type goes by the field that holds it. */
static void put_name(alb_text *out, const alb_type *type, const alb_field *by) {
  if (!*type->name && by)
    alb_text_format(out, "%s%s%s", by->owner->name, *by->owner->name ? "." : "", by->name);
  else
    alb_text_put(out, type->name);
}

/* The name of a number gives its width only if it has 16, 32 or 64 in it. */
static void put_spelling(alb_text *out, const alb_type *type) {
  char spelling[ALB_SPELLING_SIZE];
  alb_text_put(out, alb_spell(type, false, false, spelling));
  while (type->kind == ALB_KIND_POINTER || type->kind == ALB_KIND_ARRAY) type = type->target;
  if (alb_is_long_double(type))
    alb_text_format(out, " (%d bits in %zu bytes)", LDBL_MANT_DIG, type->size);
  else if (alb_is_integer(type) && type->size > 1 &&
           (type->is_handle || !strpbrk(type->name, "136")))
    alb_text_format(out, " (%zu bytes)", type->size);
}

static void put_words(alb_text *out, const alb_field *field) {
  static const struct {
    alb_word word;
    const char *text;
  } flags[] = {{ALB_WORD_OWNED, ", owned"},
               {ALB_WORD_TRANSIENT, ", transient"},
               {ALB_WORD_TERMINATED, ", terminated"},
               {ALB_WORD_CONTAINER, ", container"}};
  for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
    if (alb_has(field, flags[i].word)) alb_text_put(out, flags[i].text);
  if (field->formula || field->length)
    alb_text_format(out, ", len(%s)", field->formula ? field->formula->text : field->length->name);
  else if (alb_has(field, ALB_WORD_LEN))
    alb_text_format(out, ", len(%" PRId64 ")", field->value);
  if (field->capacity) alb_text_format(out, ", capacity(%s)", field->capacity->name);
  if (field->tag) alb_text_format(out, ", tag(%s)", field->tag->name);
  const alb_attribute_desc *when;
  for (size_t i = 0; (when = alb_attribute(&field->attributes, ALB_WORD_WHEN, i)); i++)
    alb_text_format(out, ", when(%" PRId64 ")", (int64_t)when->integers[0]);
}

/* A member's own fields follow its line, so a change is named where it was made. */
static bool describe_use(describer *self, const alb_type *type, const alb_field *field) {
  while (type->kind == ALB_KIND_ARRAY) type = type->target;
  if (type->kind != ALB_KIND_POINTER) return describe_type(self, type, field);
  if (field && alb_has(field, ALB_WORD_TRANSIENT)) return true;
  bool holds = field && (alb_owning(field) || alb_is_sequence(field) || alb_is_terminated(field));
  reached next = {alb_pointee(type), field};
  return alb_job_push(self->job, self->is_held && holds ? &self->held : &self->linked, &next,
                      sizeof next);
}

static bool describe_field(describer *self, const alb_field *field, const alb_field *by) {
  put_name(self->out, field->owner, by);
  alb_text_format(self->out, ".%s: ", field->name);
  put_spelling(self->out, field->type);
  alb_text_format(self->out, " at %zu", field->offset);
  if (field->bit_width)
    alb_text_format(self->out, ", %d bits from bit %d", field->bit_width, field->bit_offset);
  put_words(self->out, field);
  alb_text_put(self->out, "\n");
  return describe_use(self, field->type, field);
}

static bool refuse_type(describer *self, const alb_type *type, const alb_field *by,
                        const char *why) {
  if (!by) return alb_job_fail(self->job, NULL, "an image cannot hold a %s: %s", type->name, why);
  return alb_job_fail(self->job, NULL, "%s.%s: an image cannot hold a %s: %s", by->owner->name,
                      by->name, type->name, why);
}

static bool describe_type(describer *self, const alb_type *type, const alb_field *by) {
  if (alb_needs_constructor(type) && self->is_held)
    return refuse_type(self, type, by,
                       "it is a C++ class that is more than the bytes of its public fields");
  if (type->align > ALB_MAPPING_ALIGN && self->is_held)
    return refuse_type(self, type, by, "it is aligned to more than 4096 bytes");
  bool is_enum = type->kind == ALB_KIND_ENUM;
  if (!(is_enum || alb_is_record(type)) || alb_map_find(&self->seen, type, 0)) return true;
  if (!alb_job_put(self->job, &self->seen, type, 0, type)) return false;
  for (const alb_field *field = type->fields; field && field < type->fields + type->count;
       field++) {
    if (!is_enum && !describe_field(self, field, by)) return false;
    if (is_enum)
      alb_text_format(self->out, "%s.%s: %" PRId64 "\n", type->name, field->name, field->value);
  }
  put_name(self->out, type, by);
  alb_text_format(self->out, ": %zu bytes, aligned to %zu, version %" PRIu32 "\n", type->size,
                  type->align, alb_type_version(type));
  return true;
}

static bool describe_queue(describer *self, const alb_text *queue) {
  for (size_t i = 0; i < ALB_COUNT(reached, *queue); i++) {
    reached next = ALB_ITEMS(reached, *queue)[i];
    if (!describe_use(self, next.type, next.by)) return false;
  }
  return true;
}

bool alb_describe_layout(alb_job *job, const alb_list *types, alb_text *out) {
  describer self = {job, out, .is_held = true};
  alb_text_format(out, "the platform: %s-endian, with pointers of %zu bytes\n",
                  alb_is_little_endian() ? "little" : "big", sizeof(void *));
  bool described = true;
  for (size_t i = 0; described && i < types->count; i++)
    described = describe_use(&self, types->items[i], NULL);
  described = described && describe_queue(&self, &self.held);
  self.is_held = false;
  described = described && describe_queue(&self, &self.linked);
  alb_map_free(&job->registry->memory, &self.seen);
  if (self.held.memory) alb_text_free(&self.held);
  if (self.linked.memory) alb_text_free(&self.linked);
  return described;
}

static int line_length(const char *text, size_t size) {
  size_t length = 0;
  while (length < size && length < SHOWN_LINE && text[length] >= ' ') length++;
  return (int)length;
}

bool alb_match_layout(alb_job *job, const alb_list *types, const char *saved, size_t size) {
  alb_text own = {.memory = &job->registry->memory};
  bool matches =
      alb_describe_layout(job, types, &own) && (!own.failed || alb_job_out_of_memory(job));
  size_t same = 0, line = 0;
  while (matches && same < size && same < own.length && saved[same] == own.bytes[same])
    if (saved[same++] == '\n') line = same;
  if (matches && (same < size || same < own.length))
    matches = !alb_fail(&job->error, ALB_ERROR_VERSION,
                        "the layout differs, so bake the image again: it has \"%.*s\" where this "
                        "build has \"%.*s\"",
                        line_length(saved + line, size - line), saved + line,
                        line_length(own.bytes + line, own.length - line), own.bytes + line);
  alb_text_free(&own);
  return matches;
}
