#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

harness the;

const char *text_of(const char *format, ...) {
  static char texts[16][4096];
  static size_t next;
  char *text = texts[next++ % COUNT(texts)];
  va_list args;
  va_start(args, format);
  int length = vsnprintf(text, sizeof *texts, format, args);
  va_end(args);
  assert_in_range(length, 0, sizeof *texts - 1);
  return text;
}

void *ledger_allocate(void *context, void *block, size_t old_size, size_t new_size) {
  ledger *books = context;
  if (!block) old_size = 0; /* Lua passes the kind of object there */
  if (new_size > old_size && ++books->requests >= books->fail_from &&
      books->requests <= books->fail_to) {
    books->refusals++;
    return NULL;
  }
  books->bytes += new_size - old_size;
  if (new_size) return realloc(block, new_size);
  free(block);
  return NULL;
}

int open_registry(void **state) {
  (void)state;
  the = (harness){0};
  the.registry = alb_registry_create(ledger_allocate, &the.memory);
  return !the.registry;
}

int close_registry(void **state) {
  (void)state;
  alb_registry_destroy(the.registry);
  assert_int_equal(the.memory.bytes, 0);
  return 0;
}

void add_module(const alb_module_desc *module) {
  assert_ok(alb_register(the.registry, module, &the.error));
}

const alb_type *type_named(const char *name) {
  alb_error error;
  const alb_type *type = alb_find_type(the.registry, name, &error);
  if (!type) fail_msg("%s", error.message);
  return type;
}

void check_contains(const char *text, const char *part, const char *file, int line) {
  if (!text || !strstr(text, part)) _assert_string_equal(text ? text : "(null)", part, file, line);
}

void check_error(alb_status got, alb_status wanted, const char *part, const char *file, int line) {
  if (got != wanted) print_error("expected '%s', got '%s'\n", part, the.error.message);
  _assert_int_equal(got, wanted, file, line);
  if (wanted == ALB_OK) return;
  _assert_int_equal(the.error.status, wanted, file, line);
  check_contains(the.error.message, part, file, line);
  the.error = (alb_error){0};
}
