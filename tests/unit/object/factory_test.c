/* What the registry knows of objects: the factory's types, and named roots. */
#include "tests/unit/support/harness.h"

static int finalized;

static void count_finalized(void *object) {
  (void)object;
  finalized++;
}

static int open_parts(void **state) {
  open_registry(state);
  finalized = 0;
  add_module(MODULE("parts",
                    TYPES(STRUCT("Part", 4, FIELDS(FIELD("int", "id", 0))),
                          STRUCT("Wheel", 8,
                                 FIELDS(FIELD("Part", "part", 0, WORDS({.word = ALB_WORD_BASE})),
                                        FIELD("float", "radius", 4))),
                          {.name = "Page", .kind = ALB_KIND_STRUCT, .size = 4096, .align = 4096}),
                    FUNCTIONS(FUNCTION("void(Wheel *)", "wheel_end", count_finalized,
                                       WORDS({.word = ALB_WORD_FINALIZE})))));
  return 0;
}

#define parts_test(test) cmocka_unit_test_setup_teardown(test, open_parts, close_registry)

static void *create(const char *name) {
  void *object = alb_create(the.registry, name, NULL, &the.error);
  assert_non_null(object);
  return object;
}

TEST(an_object_is_known_and_destroyed_as_what_it_was_made) {
  const alb_type *known_as[] = {type_named("Wheel"), type_named("Part"), NULL};
  for (size_t i = 0; i < COUNT(known_as); i++) {
    char *wheel = create("Wheel");
    alb_invalidate(the.registry, NULL, wheel);
    assert_ptr_equal(alb_created_type(the.registry, wheel), type_named("Wheel"));
    assert_null(alb_created_type(the.registry, wheel + 4));
    alb_destroy(the.registry, known_as[i], wheel);
    assert_null(alb_created_type(the.registry, wheel));
    assert_int_equal(finalized, i + 1);
  }
}

TEST(an_over_aligned_object_is_aligned) {
  void *page = create("Page");
  assert_int_equal((uintptr_t)page % 4096, 0);
  alb_destroy(the.registry, NULL, page);
}

TEST(roots_are_named_replaced_and_removed) {
  int first = 0, second = 0;
  assert_ok(alb_set_root(the.registry, "a", type_named("Part"), &first, &the.error));
  assert_ok(alb_set_root(the.registry, "b", type_named("Part"), &first, &the.error));
  assert_ok(alb_set_root(the.registry, "a", type_named("Part"), &second, &the.error));
  assert_ptr_equal(alb_find_root(the.registry, "a").address, &second);
  assert_string_equal(alb_root_at(the.registry, 0), "a");
  assert_string_equal(alb_root_at(the.registry, 1), "b");
  assert_ok(alb_set_root(the.registry, "a", NULL, NULL, &the.error));
  assert_null(alb_find_root(the.registry, "a").address);
  assert_string_equal(alb_root_at(the.registry, 0), "b");
  assert_null(alb_root_at(the.registry, 1));
}

TEST(a_root_ends_with_its_object) {
  void *wheel = create("Wheel");
  assert_ok(alb_set_root(the.registry, "wheel", NULL, wheel, &the.error));
  assert_ptr_equal(alb_find_root(the.registry, "wheel").type, type_named("Wheel"));
  alb_destroy(the.registry, NULL, wheel);
  assert_null(alb_find_root(the.registry, "wheel").address);
  assert_null(alb_root_at(the.registry, 0));
}

TEST(a_bad_root_is_refused) {
  int number = 0;
  assert_fails(alb_set_root(the.registry, "", type_named("Part"), &number, &the.error),
               ALB_ERROR_ARGUMENT, "needs a name");
  assert_fails(alb_set_root(the.registry, "n", type_named("int"), &number, &the.error),
               ALB_ERROR_ARGUMENT, "root 'n' needs a struct");
  assert_fails(alb_set_root(the.registry, "n", NULL, &number, &the.error), ALB_ERROR_ARGUMENT,
               "root 'n' needs a struct");
}

TEST(each_allocation_may_fail) {
  for (size_t failing = 1; failing <= 4; failing++) {
    the.memory.fail_from = the.memory.fail_to = the.memory.requests + failing;
    void *part = alb_create(the.registry, "Part", NULL, &the.error);
    alb_status status =
        part ? alb_set_root(the.registry, "part", NULL, part, &the.error) : the.error.status;
    assert_fails(status, ALB_ERROR_MEMORY, "memory");
    assert_null(alb_root_at(the.registry, 0));
    alb_destroy(the.registry, NULL, part);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      parts_test(an_object_is_known_and_destroyed_as_what_it_was_made),
      parts_test(an_over_aligned_object_is_aligned),
      parts_test(roots_are_named_replaced_and_removed),
      parts_test(a_root_ends_with_its_object),
      parts_test(a_bad_root_is_refused),
      parts_test(each_allocation_may_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
