/* The inspector follows objects through a native reload. */
/* Fixtures: reload/versions */
#define _DEFAULT_SOURCE
#include "reload_support.h"

#include "tests/unit/support/client.h"

typedef struct id {
  char text[24];
} id;

static const char *at(id object, const char *rest) {
  return text_of("{'path':'%s%s'}", object.text, rest);
}

static id id_of(const char *path) {
  id found;
  assert_answers("get", text_of("{'path':'%s'}", path), "");
  (void)snprintf(found.text, sizeof found.text, "%s", string_after("id"));
  return found;
}

static long long generation(void) {
  return strtoll(strstr(web.body, "\"generation\":") + strlen("\"generation\":"), NULL, 10);
}

TEST(ids_follow_objects_that_move) {
  void *before = make("ship", "Ship");
  run(L, "ship.health = 80; ship:add_item(3); ship:add_item(4)");
  attach_client(alb_inspector_start(the.registry, NULL, &the.error));
  assert_answers("insert", "{'path':'ship.parts','type':'Engine','value':{'thrust':9}}", "");
  id ship = id_of("ship"), item = id_of("ship.items[1]"), engine = id_of("ship.parts[0]");
  long long first = generation();
  reload_to("TWO");
  assert_ptr_not_equal(root("ship"), before);
  assert_answers("get", at(ship, ".hull"), "'value':80.0");
  assert_true(generation() != first);
  assert_answers("get", at(item, ""), "'weight':4}");
  assert_answers("get", at(engine, ""), "{'wear':0.0,'id':0,'thrust':9}");
  assert_answers("set", text_of("{'path':'%s.shield','value':7}", ship.text), "");
  assert_lua(L, "ship.shield == 7");
  assert_answers("types", NULL, "{'name':'shield'");
  assert_string_equal(id_of("ship.items[1]").text, item.text);
  assert_answers("remove", at(engine, ""), "");
  assert_lua(L, "#ship.parts == 0");
  stop_client();
}

TEST(a_write_is_undone_after_a_reload_but_a_removal_is_final) {
  make("ship", "Ship");
  attach_client(alb_inspector_start(the.registry, NULL, &the.error));
  assert_answers("insert", "{'path':'ship.parts','type':'Engine'}", "");
  assert_answers("set", "{'path':'ship.pos','value':{'x':4},'record':''}", "");
  assert_answers("remove", "{'path':'ship.parts[0]','record':''}", "");
  reload_to("TWO");
  assert_refuses("undo", "{}", "the code has been reloaded since");
  assert_answers("undo", "{}", "");
  assert_lua(L, "ship.pos.x == 0 and #ship.parts == 0");
  stop_client();
}

TEST(exposed_functions_are_the_new_ones) {
  attach_client(alb_inspector_start(the.registry, NULL, &the.error));
  assert_ok(alb_inspector_expose(web.inspector, "game_version", &the.error));
  assert_ok(alb_inspector_expose(web.inspector, "game_retired", &the.error));
  assert_answers("call", "{'name':'game_version'}", "'value':1,");
  reload_to("TWO");
  assert_answers("call", "{'name':'game_version'}", "'value':2,");
  assert_reply("call", "{'name':'game_retired'}", 404, "game_retired");
  assert_answers("types", NULL, "game_version");
  assert_lacks("game_retired");
  stop_client();
}

TEST(a_stored_pointer_stays_weak) {
  make("a", "Ship");
  make("b", "Ship");
  attach_client(alb_inspector_start(the.registry, NULL, &the.error));
  assert_answers("set", "{'path':'a.target','value':{'path':'b'}}", "");
  reload_to("TWO");
  assert_ptr_equal(*(void **)field_of("a", "target"), root("b"));
  alb_destroy(the.registry, NULL, root("b"));
  assert_null(*(void **)field_of("a", "target"));
  stop_client();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(ids_follow_objects_that_move),
      game_test(a_write_is_undone_after_a_reload_but_a_removal_is_final),
      game_test(exposed_functions_are_the_new_ones), game_test(a_stored_pointer_stays_weak)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
