/* Shared by the C tests of saving. */
#ifndef SAVING_SUPPORT_H
#define SAVING_SUPPORT_H

#include <albedo/serial.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "saving.h"
#include "saving_reflect.h"
#include "tests/unit/support/harness.h"

#define HOARD type_named("Hoard")
#define FOR_FORMATS(format) \
  for (alb_format format = ALB_FORMAT_BINARY; (format) <= ALB_FORMAT_JSON; (format)++)
#define OPTIONS(...) (&(alb_serial_options){__VA_ARGS__})
#define MERGING OPTIONS(.flags = ALB_SERIAL_MERGE)
#define saving_test(test) cmocka_unit_test_setup_teardown(test, open_saving, close_saving)

static inline int open_saving(void **state) {
  open_registry(state);
  add_module(&saving_reflect);
  saving_allocator = ledger_allocate;
  saving_context = &the.memory;
  return 0;
}

static inline int close_saving(void **state) {
  assert_int_equal(dragon_count(), 0);
  return close_registry(state);
}

static inline void *make(const char *type) { return alb_create(the.registry, type, NULL, NULL); }

static inline Hoard *new_hoard(uint64_t seed) {
  Hoard *hoard = make("Hoard");
  hoard_fill(hoard, seed, make);
  return hoard;
}

static inline void release(void *object) { alb_release(the.registry, NULL, object); }

static inline alb_bytes encode(const void *object, alb_format format) {
  alb_bytes bytes;
  assert_ok(alb_encode(the.registry, NULL, object, OPTIONS(.format = format), &bytes, &the.error));
  return bytes;
}

static inline void *decode(alb_bytes bytes) {
  void *object = alb_decode_new(the.registry, bytes.data, bytes.size, NULL, NULL, &the.error);
  assert_ok(object ? ALB_OK : the.error.status);
  return object;
}

static inline alb_status decode_into(void *object, alb_bytes bytes,
                                     const alb_serial_options *options) {
  return alb_decode(the.registry, bytes.data, bytes.size, NULL, object, options, &the.error);
}

static inline alb_status edit(void *object, const char *text) {
  return decode_into(object, (alb_bytes){(char *)text, strlen(text), 0}, MERGING);
}

static inline void drop(alb_bytes bytes) { alb_bytes_free(the.registry, &bytes); }

#define assert_same_hoard(a, b) \
  assert_string_equal(hoard_difference(a, b) ? hoard_difference(a, b) : "", "")

static inline void assert_same_bytes(alb_bytes a, alb_bytes b) {
  assert_int_equal(a.size, b.size);
  assert_memory_equal(a.data, b.data, a.size);
}

#endif
