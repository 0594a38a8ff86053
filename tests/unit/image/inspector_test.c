/* The inspector's edits of an image. The registry's allocator is a ledger, so a wrong free and a
   leak both fail a test. */
/* Fixtures: image/level */
#include "image_support.h"

#include "reflect/registry/model.h"
#include "tests/unit/support/client.h"

#define inspector_test(test) cmocka_unit_test_setup_teardown(test, open_inspector, close_inspector)
#define assert_done(route, body) assert_answers(route, body, "'result'")

static Level *level;

static int open_inspector(void **state) {
  open_registry(state);
  add_module(&level_reflect);
  use_ledger();
  bake(3, 0);
  level = map(NULL);
  assert_ok(alb_set_root(the.registry, "level", NULL, level, &the.error));
  attach_client(alb_inspector_start(the.registry, NULL, &the.error));
  return 0;
}

static int close_inspector(void **state) {
  stop_client();
  (void)remove(path);
  return close_registry(state);
}

TEST(sets_inserts_and_removes) {
  assert_done("set", "{'path':'level.props[1].kind','value':'KIND_NUMBER'}");
  level->highest = NULL;
  assert_done("insert", "{'path':'level.meshes[1].vertices','index':0}");
  assert_done("insert", "{'path':'level.sounds','index':0}");
  assert_done("remove", "{'path':'level.sounds[1]'}");
  assert_done("remove", "{'path':'level.actors[0]'}");
  assert_int_equal(level->props[1].as.number, 0);
  assert_int_equal(level->meshes[1].count, 5);
}

TEST(keeps_the_addresses_while_a_removed_element_may_come_back) {
  assert_done("remove", "{'path':'level.meshes[1]','record':''}");
  assert_done("undo", "{}");
  assert_string_equal(level->meshes[1].name, "roof");
  assert_done("redo", "{}");
  release(level);
  assert_non_null(the.registry->mappings);
  assert_reply("get", "{'path':'level'}", 404, "level");
  assert_done("purge", "{}");
  assert_null(the.registry->mappings);
}

TEST(calls_no_function_that_would_free) {
  assert_ok(alb_inspector_expose(web.inspector, "mesh_clear", &the.error));
  assert_refuses("call", "{'name':'mesh_clear','args':[{'path':'level.meshes[0]'}]}",
                 "it is in an image");
}

int main(int argc, char **argv) {
  (void)argc, name_path(argv[0]);
  const struct CMUnitTest tests[] = {
      inspector_test(sets_inserts_and_removes),
      inspector_test(keeps_the_addresses_while_a_removed_element_may_come_back),
      inspector_test(calls_no_function_that_would_free),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
