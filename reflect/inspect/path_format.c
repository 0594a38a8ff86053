/* Spells the way to a spot as a path, for replies, for ids and for errors. */
#include <stdarg.h>
#include <stdio.h>

#include "reflect/inspect/cursor.h"

enum { SHOWN_PATH = 400 }; /* of a message: the rest says what is wrong */

typedef struct trail {
  char *text;
  size_t length;
} trail;

static void add_bytes(trail *self, const char *bytes, size_t count) {
  size_t room = ALB_MAX_PATH - 1 - self->length;
  if (count > room) count = room;
  memcpy(self->text + self->length, bytes, count);
  self->length += count;
}

static void add(trail *self, const char *text) { add_bytes(self, text, strlen(text)); }

static void add_quoted(trail *self, const char *text) {
  add(self, "\"");
  for (; *text && self->length < ALB_MAX_PATH - 1; text++) {
    char escape[8];
    if (*text == '"' || *text == '\\') add(self, "\\");
    if ((unsigned char)*text >= ' ')
      add_bytes(self, text, 1);
    else if (snprintf(escape, sizeof escape, "\\u%04x", *text) > 0)
      add(self, escape);
  }
  add(self, "\"");
}

static void add_number(trail *self, alb_number number, size_t size) {
  char digits[ALB_DECIMAL_SIZE];
  if (number.kind != ALB_NUMBER_REAL)
    add_bytes(self, digits, alb_show_integer(number, digits));
  else if (number.real - number.real != 0)
    add_quoted(self, number.real > 0 ? "inf" : number.real < 0 ? "-inf" : "nan");
  else
    add_bytes(self, digits, alb_show_real(number.real, size, digits));
}

static void add_key(trail *self, const alb_type *type, const void *key) {
  const alb_field *named = type->kind == ALB_KIND_ENUM && !type->is_flags
                               ? alb_enumerator(type, alb_load_integer(type, key))
                               : NULL;
  if (named)
    add_quoted(self, named->name);
  else if (type->kind == ALB_KIND_POINTER)
    add_quoted(self, alb_load_pointer(key) ? alb_load_pointer(key) : "");
  else if (type->kind == ALB_KIND_BOOL)
    add(self, alb_load_integer(type, key) ? "true" : "false");
  else
    add_number(self, alb_read_number(type, NULL, key), type->size);
}

static void add_step(trail *self, const alb_spot *at) {
  if (at->step == ALB_STEP_POINTEE) return;
  if (at->step == ALB_STEP_FIELD) {
    add(self, ".");
    add(self, at->field->name);
    return;
  }
  if (at->step == ALB_STEP_ROOT && (at->loose || !at->root[alb_name_length(at->root)])) {
    add(self, at->root);
    return;
  }
  add(self, "[");
  if (at->step == ALB_STEP_ROOT)
    add_quoted(self, at->root);
  else if (alb_spot_is_map(at->outer))
    add_key(self, at->outer->field->key, alb_spot_key(at));
  else
    add_number(self, alb_unsigned(at->index), 0);
  add(self, "]");
}

static void add_steps(trail *self, const alb_spot *at, const alb_spot *from) {
  if (at == from) return;
  add_steps(self, at->outer, from);
  add_step(self, at);
}

const char *alb_spot_path(const alb_spot *at, const alb_spot *from, char buffer[ALB_MAX_PATH]) {
  trail self = {buffer, 0};
  add_steps(&self, at, from);
  buffer[self.length] = '\0';
  return buffer;
}

bool alb_spot_fail(alb_task *task, const alb_spot *at, alb_fault fault, const char *format, ...) {
  char buffer[ALB_MAX_PATH], cause[sizeof task->message - SHOWN_PATH - 8];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  const char *path = alb_spot_path(at, NULL, buffer);
  size_t cut = strlen(path) > SHOWN_PATH ? strlen(path) - SHOWN_PATH : 0;
  return alb_task_fail(task, fault, "%s%s: %s", cut ? "..." : "", path + cut, cause);
}

bool alb_require_sight(alb_task *task, alb_spot *record, const alb_field *field) {
  static const char *const reasons[] = {
      [ALB_SIGHT_WITHHELD] = "it is withheld, for the sake of net_transient",
      [ALB_SIGHT_INACTIVE] = "not the active member of its union",
      [ALB_SIGHT_UNTAGGED] = "it lies in a union that does not say which member is in use: "
                             "annotate that with tag(...) and when(...)"};
  alb_sight sight = alb_field_sight(record, field);
  if (sight == ALB_SIGHT_SHOWN) return true;
  alb_spot part = alb_field_spot(record, field);
  return alb_spot_fail(task, &part, ALB_FAULT_REFUSED, "%s", reasons[sight]);
}
