/* Writes a binary document as JSON, by its own schema alone. This is also how JSON is saved. */
#include "reflect/serial/format/data.h"

/* A few numbers share a line. All else has a line of its own, so that diffs stay small. */
enum { FIELDS_ON_A_LINE = 4, NUMBERS_ON_A_LINE = 16 };

typedef struct dumper {
  alb_document *document;
  alb_text *out;
  size_t indent;
} dumper;

static bool dump(dumper *self, alb_datum *datum);

static void new_line(const dumper *self) {
  char *at = alb_text_extend(self->out, 1 + 2 * self->indent);
  if (at) *(char *)memset(at, ' ', 1 + 2 * self->indent) = '\n';
}

static void separate(const dumper *self, bool is_first, bool breaks) {
  if (!is_first) alb_text_add(self->out, ", ", breaks ? 1 : 2);
  if (breaks) new_line(self);
}

static void put_key(const dumper *self, const char *key, size_t length) {
  alb_json_write_string(self->out, key, length);
  alb_text_add(self->out, ": ", 2);
}

static bool open_bracket(dumper *self, const char *bracket) {
  alb_text_put(self->out, bracket);
  return ++self->indent <= 2 * self->document->job->options.max_depth + 2 ||
         alb_job_fail(self->document->job, NULL, "the data is nested too deeply (max_depth)");
}

static bool close_bracket(dumper *self, const char *bracket, bool breaks) {
  self->indent--;
  if (breaks) new_line(self);
  alb_text_put(self->out, bracket);
  return !self->out->failed;
}

static void put_bytes(const dumper *self, const alb_datum *text) {
  if (alb_is_utf8(text->at, text->count)) {
    alb_json_write_string(self->out, text->at, text->count);
    return;
  }
  alb_text_put(self->out, "{\"$bytes\": \"");
  for (size_t i = 0; i < text->count; i++)
    alb_text_format(self->out, "%02x", (unsigned char)text->at[i]);
  alb_text_put(self->out, "\"}");
}

static void put_scalar(const dumper *self, const alb_datum *scalar) {
  uint64_t bits = 0;
  alb_copy_ordered(&bits, scalar->at, scalar->form->size);
  alb_json_write_scalar(self->out, scalar->form->type, NULL, &bits);
}

static bool put_members(dumper *self, const alb_datum *record, bool is_first, bool breaks) {
  if (record->is_typed) {
    separate(self, is_first, breaks);
    put_key(self, "$type", 5);
    alb_json_write_string(self->out, record->form->name, strlen(record->form->name));
  }
  is_first &= !record->is_typed;
  for (alb_item item = {0}; alb_next_item(record, &item); is_first = false) {
    separate(self, is_first, breaks);
    put_key(self, item.key, item.key_length);
    if (!dump(self, &item.value)) return false;
  }
  return true;
}

static bool put_record(dumper *self, const alb_datum *record) {
  const alb_form *form = record->form;
  bool breaks = form->count > FIELDS_ON_A_LINE;
  for (size_t i = 0; !breaks && i < form->count; i++)
    breaks = form->members[i].form->kind > ALB_FORM_FLOAT;
  breaks &= alb_next_item(record, &(alb_item){0}) || record->is_typed;
  return open_bracket(self, "{") && put_members(self, record, true, breaks) &&
         close_bracket(self, "}", breaks);
}

static bool put_list(dumper *self, const alb_datum *list) {
  bool has_numbers = list->form->kind <= ALB_FORM_FLOAT;
  bool breaks = list->count > (has_numbers ? NUMBERS_ON_A_LINE : 0);
  if (!open_bracket(self, "[")) return false;
  for (alb_item item = {0}; alb_next_item(list, &item);) {
    separate(self, item.number == 1,
             breaks && (!has_numbers || item.number % NUMBERS_ON_A_LINE == 1));
    if (!dump(self, &item.value)) return false;
  }
  return close_bracket(self, "]", breaks);
}

static alb_datum part_of(const alb_item *entry, size_t index) {
  const alb_member *member = &entry->value.form->members[index];
  return alb_binary_datum(member->form, entry->value.at + member->offset);
}

/* Tells whether a map can be a JSON object. Otherwise it is written as a list of pairs. */
static bool has_plain_keys(const dumper *self, const alb_datum *map) {
  const alb_form *form = map->form;
  if (!map->is_map || form->kind != ALB_FORM_RECORD || form->count != 2 || form->flag_bytes)
    return false;
  alb_document trial = *self->document;
  for (alb_item entry = {0}; alb_next_item(map, &entry);) {
    alb_datum key = part_of(&entry, 0);
    if (!alb_open_datum(&trial, &key, NULL)) return false;
    bool is_plain = key.kind == ALB_DATUM_STRING
                        ? alb_is_utf8(key.at, key.count) && !(key.count && key.at[0] == '$')
                        : key.kind == ALB_DATUM_SCALAR && key.form->kind != ALB_FORM_FLOAT &&
                              !key.form->type->is_flags;
    if (!is_plain) return false;
  }
  return true;
}

static bool put_map(dumper *self, const alb_datum *map) {
  if (!open_bracket(self, "{")) return false;
  for (alb_item entry = {0}; alb_next_item(map, &entry);) {
    alb_datum key = part_of(&entry, 0), value = part_of(&entry, 1);
    separate(self, entry.number == 1, true);
    size_t start = self->out->length;
    if (!dump(self, &key)) return false;
    if (self->out->bytes[start] != '"' && alb_text_extend(self->out, 1)) {
      memmove(self->out->bytes + start + 1, self->out->bytes + start,
              self->out->length - 1 - start);
      self->out->bytes[start] = '"';
      alb_text_put(self->out, "\"");
    }
    alb_text_put(self->out, ": ");
    if (!dump(self, &value)) return false;
  }
  return close_bracket(self, "}", map->count);
}

static bool dump(dumper *self, alb_datum *datum) {
  alb_job *job = self->document->job;
  alb_number number;
  if (!alb_open_datum(self->document, datum, NULL)) return false;
  switch (datum->kind) {
  case ALB_DATUM_RECORD: return put_record(self, datum);
  case ALB_DATUM_LIST:
    return has_plain_keys(self, datum) ? put_map(self, datum)
                                       : !job->error.status && put_list(self, datum);
  case ALB_DATUM_SCALAR: put_scalar(self, datum); break;
  case ALB_DATUM_STRING: put_bytes(self, datum); break;
  case ALB_DATUM_FAR: alb_text_format(self->out, "{\"$object\": %zu}", datum->count); break;
  case ALB_DATUM_DECIMAL:
    if (!alb_parse_number(datum->at, datum->count, sizeof(float), &number))
      return alb_job_fail(job, NULL, "the data is damaged: a number is wrong");
    alb_text_add(self->out, datum->at, datum->count);
    break;
  case ALB_DATUM_LINK:
    alb_text_put(self->out, "{\"$ref\": ");
    put_bytes(self, datum);
    alb_text_put(self->out, "}");
    break;
  default: alb_text_put(self->out, "null");
  }
  return !self->out->failed;
}

/* A type may have several forms, all with one name. */
static bool put_versions(const dumper *self) {
  alb_job *job = self->document->job;
  bool is_first = true;
  for (size_t i = 0; i < ALB_COUNT(alb_form *, self->document->forms); i++) {
    const alb_form *form = ALB_ITEMS(alb_form *, self->document->forms)[i];
    if (!form->version || alb_map_find(&job->known, self, form->id >> 1)) continue;
    if (!alb_job_put(job, &job->known, self, form->id >> 1, form)) return false;
    separate(self, false, is_first);
    if (is_first) alb_text_put(self->out, "\"$versions\": {");
    put_key(self, form->name, strlen(form->name));
    alb_text_format(self->out, "%lu", (unsigned long)form->version);
    is_first = false;
  }
  if (!is_first) alb_text_put(self->out, "}");
  return true;
}

static bool put_under(dumper *self, const char *key, alb_datum *value) {
  separate(self, false, true);
  put_key(self, key, strlen(key));
  return dump(self, value);
}

bool alb_dump_document(alb_document *document, alb_text *out, const char *limit_name) {
  dumper self = {document, out, 1};
  alb_datum *root = &document->root;
  alb_text_format(out, "{\n  \"$albedo\": %d", ALB_FORMAT_VERSION);
  bool done = alb_open_datum(document, root, NULL) && put_versions(&self) &&
              (root->kind == ALB_DATUM_RECORD ? put_members(&self, root, false, true)
                                              : put_under(&self, "$value", root)) &&
              (!document->far.count || put_under(&self, "$objects", &document->far)) &&
              close_bracket(&self, "}\n", true);
  if (done || document->job->error.status) return done;
  if (!out->too_long) return alb_job_out_of_memory(document->job);
  return alb_job_fail(document->job, NULL, "the JSON would be over the limit of %zu bytes (%s)",
                      out->limit, limit_name);
}
