/* What the C tests of the registry and of the Lua layer share. */
#ifndef TESTS_UNIT_SUPPORT_HARNESS_H
#define TESTS_UNIT_SUPPORT_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <albedo/reflect.h>
#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The books of an allocator that counts, and that refuses requests `fail_from` to `fail_to`. */
typedef struct ledger {
  size_t bytes, requests, refusals;
  size_t fail_from, fail_to; /* counted from 1 */
} ledger;

/* Serves as an alb_allocator and as a lua_Alloc. Its context is a ledger. */
void *ledger_allocate(void *context, void *block, size_t old_size, size_t new_size);

/* Each test gets a new registry, which must give back all its memory at the end. */
typedef struct harness {
  alb_registry *registry;
  ledger memory;
  alb_error error;
} harness;

extern harness the;

int open_registry(void **state);
int close_registry(void **state);
#define registry_test(test) cmocka_unit_test_setup_teardown(test, open_registry, close_registry)
#define TEST(name) static void name(void **state __attribute__((unused)))

/* These fail the test, with the message, if the registry refuses. */
void add_module(const alb_module_desc *module);
const alb_type *type_named(const char *name);

/* The text lasts for 15 more calls. */
const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Checks and clears `the.error`. */
void check_error(alb_status got, alb_status wanted, const char *part, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

#define assert_ok(call) check_error(call, ALB_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, part) check_error(call, status, part, __FILE__, __LINE__)
#define assert_gives_null(call, wanted, part) \
  assert_fails((call) ? ALB_OK : the.error.status, wanted, part)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_spelt(type, text) \
  assert_string_equal(alb_type_spell(type, (char[256]){0}, 256), text)

/* Descriptors written in place. */
#define LIST(type, list, counter, ...) \
  .list = (const type[]){__VA_ARGS__}, .counter = COUNT(((const type[]){__VA_ARGS__}))
#define TYPES(...) LIST(alb_type_desc, types, type_count, __VA_ARGS__)
#define FIELDS(...) LIST(alb_field_desc, fields, count, __VA_ARGS__)
#define WORDS(...) LIST(alb_attribute_desc, attributes, attribute_count, __VA_ARGS__)
#define VARIABLES(...) LIST(alb_variable_desc, variables, variable_count, __VA_ARGS__)
#define FUNCTIONS(...) \
  LIST(alb_spelled_function_desc, spelled_functions, spelled_function_count, __VA_ARGS__)
#define MODULE(its_name, ...) \
  (&(const alb_module_desc){.version = ALB_DESCRIPTOR_VERSION, .name = its_name, __VA_ARGS__})
#define STRUCT(its_name, bytes, ...) \
  { .name = its_name, .kind = ALB_KIND_STRUCT, .size = bytes, .align = 4, __VA_ARGS__ }
#define FIELD(text, its_name, ...) \
  { .spelling = text, .name = its_name, .offset = __VA_ARGS__ }
#define FUNCTION(text, its_name, ...)                                                      \
  {                                                                                        \
    .spelling = text, .function = {.name = its_name, .address = (alb_address)__VA_ARGS__ } \
  }

#endif
