/* Descriptors of version 1 keep loading, whichever headers they were built with. */
/* Fixtures: registry/version1 */
#include "tests/unit/support/harness.h"

extern const alb_module_desc released_reflect, rebuilt_reflect;

static void check_notes(const alb_attributes *attributes, const char *name) {
  const alb_attribute_desc *size = alb_attribute(attributes, ALB_WORD_META, 0);
  assert_true(size->numbers[0] == -7);
  assert_true(size->kinds[0] == ALB_NUMBER_INT && size->integers[0] == -7);
  assert_string_equal(alb_attribute(attributes, ALB_WORD_META, 1)->text, name);
}

static void check_module(void) {
  const alb_module *module = alb_find_module(the.registry, "old");
  size_t count = 0;
  const alb_type *type;
  for (size_t t = 0; (type = alb_type_at(module, t)); t++, count++) {
    check_notes(alb_type_attributes(type), alb_type_name(type));
    const alb_field *field;
    for (size_t i = 0; (field = alb_field_at(type, i)); i++, count++)
      check_notes(alb_field_attributes(field), alb_field_name(field));
  }
  const alb_function *function;
  for (size_t i = 0; (function = alb_function_at(module, i)); i++, count++)
    check_notes(alb_type_attributes(alb_function_signature(function)), alb_function_name(function));
  const alb_variable *variable;
  for (size_t i = 0; (variable = alb_variable_at(module, i)); i++)
    if (!alb_variable_is_const(variable))
      count++, check_notes(alb_variable_attributes(variable), alb_variable_name(variable));
  assert_int_equal(count, 12);
}

TEST(a_binary_built_with_the_old_headers_is_upgraded) {
  add_module(&released_reflect);
  add_module(&released_reflect); /* it is still known as the same descriptor */
  check_module();
}

TEST(an_old_source_builds_with_the_new_headers) {
  add_module(&rebuilt_reflect);
  check_module();
}

TEST(an_upgrade_may_run_out_of_memory_at_any_point) {
  size_t failures = 0;
  for (;; failures++) {
    the.memory.fail_from = the.memory.fail_to = the.memory.requests + failures + 1;
    alb_status status = alb_register(the.registry, &released_reflect, &the.error);
    if (status == ALB_OK) break;
    assert_fails(status, ALB_ERROR_MEMORY, "memory");
  }
  the.memory.fail_from = the.memory.fail_to = 0;
  assert_true(failures > 0);
  check_module();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      registry_test(a_binary_built_with_the_old_headers_is_upgraded),
      registry_test(an_old_source_builds_with_the_new_headers),
      registry_test(an_upgrade_may_run_out_of_memory_at_any_point),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
