/* What the inspector has for tuning: nudges, pausing, plots, globals, properties and searches. */
/* Fixtures: inspect/inspect */
#include "inspect_support.h"

#include <math.h>

#define assert_nudges(path, by, json) \
  assert_answers("nudge", "{'path':'" path "','by':" by "}", "'value':" json "}")

TEST(a_nudge_adds_to_the_programs_value_within_its_limits) {
  world->numbers.wide = INT64_MIN + 1;
  world->numbers.wider = UINT64_MAX - 2;
  world->numbers.real = 100.1F;
  world->numbers.precise = 0.2;
  assert_nudges("world.numbers.wide", "-10", "'-9223372036854775808'");
  assert_nudges("world.numbers.wider", "1", "'18446744073709551614'");
  assert_nudges("world.numbers.wider", "10", "'18446744073709551615'");
  assert_nudges("world.numbers.bits", "10", "7");
  assert_nudges("world.numbers.narrow", "-3", "-3");
  assert_nudges("world.numbers.real", "0.1", "100.2");
  assert_nudges("world.numbers.precise", "0.1", "0.3");
  assert_nudges("world.ships[0].pos.x", "-50", "-10.0");
  world->numbers.real = NAN;
  assert_refuses("nudge", "{'path':'world.numbers.real','by':1}", "finite");
  assert_refuses("nudge", "{'path':'world.numbers.narrow','by':0.5}", "cannot nudge");
  assert_refuses("nudge", "{'path':'world.ships[0].id','by':1}", "read-only");
  assert_refuses("nudge", "{'path':'world.ships','by':1}", "no number");
}

TEST(globals_are_read_and_written) {
  assert_answers("types", NULL, "'globals':[{'name':");
  assert_sets("::inspect.tide", "2");
  assert_sets("::inspect.harbour.width", "3");
  assert_true(tide == 2 && harbour.width == 3);
  assert_reads(under(id_of("::inspect.harbour"), ".width"), "3.0");
  assert_not_set("::inspect.tide", "4", "::inspect.tide: 4");
  assert_not_set("::inspect.keels", "4", "read-only");
  assert_reply("get", at("::inspect.nothing"), 404, "there is no global");
  assert_reply("get", at("::tide"), 400, "::module.name");
}

TEST(properties_go_through_their_functions) {
  assert_answers("types", NULL, "'type':'Vec3','writable':true,'owner':'Ship'");
  assert_reads("world.ships[1].middle.x", "1.0");
  assert_answers("set", "{'path':'world.ships[1].middle.x','value':3,'record':''}", "");
  assert_true(world->ships[1]->pos.x == 2);
  assert_not_set("world.ships[1].middle.y", "5", "world.ships[1].middle.y: 5");
  assert_answers("undo", "{}", "");
  assert_true(world->ships[1]->pos.x == 0);
  assert_refuses("get", at("world.ships[1].rank"), "ship_is_blue");
  world->ships[1]->team = TEAM_BLUE;
  assert_reads("world.ships[1].rank", "11");
  assert_not_set("world.ships[1].rank", "1", "read-only");
  world->rival = world->ships[1];
  assert_not_set("world.rival.middle.x", "1", "const");
}

TEST(a_wide_search_finds_ids_and_components) {
  world->ships[1]->id = 45;
  assert_answers("insert", "{'path':'world.ships[2].parts','type':'Health'}", "");
  assert_answers("list", "{'search':'heal'}", "'total':0");
  assert_answers("list", "{'search':'heal','wide':true}", "'name':'Ship 2'");
  assert_has("'total':1");
  assert_answers("list", "{'search':'#45','wide':true}", "'serial':45,'name':'Ship 1'");
  assert_answers("list", "{'search':'#4','wide':true}", "'total':0");
  assert_answers("list", text_of("{'search':'%s','wide':true}", id_of("world.ships[0]").text),
                 "'name':'Ship 0'");
  assert_has("'total':1");
}

TEST(one_argument_is_checked_with_no_call) {
  assert_ok(alb_inspector_expose(web.inspector, "ship_move", &the.error));
  assert_answers("check", "{'name':'ship_move','index':2,'value':1}", "'result':null");
  assert_refuses("check", "{'name':'ship_move','index':2,'value':3}", "ship_move: scale: 3");
  assert_reply("check", "{'name':'ship_move','index':3,'value':3}", 404, "no such argument");
}

static bool note_pause(void *paused, alb_pause_request request) {
  if (request != ALB_PAUSE_ASK) *(bool *)paused = request != ALB_PAUSE_RESUME;
  return *(bool *)paused;
}

/* The client polls as it waits, so the frames are played between two pauses. */
TEST(a_plot_has_a_sample_of_each_frame_that_is_played) {
  bool paused = false;
  assert_reply("pause", "{}", 404, "no hook");
  alb_inspector_set_pause(web.inspector, note_pause, &paused);
  assert_answers("pause", "{'request':'pause'}", "{'paused':true}");
  assert_answers("samples", at("world.numbers.real"), "'values':[0.0]");
  paused = false;
  static const float frames[] = {0.1F, -7, INFINITY, 3};
  for (size_t i = 0; i < COUNT(frames); i++) {
    world->numbers.real = frames[i];
    alb_inspector_poll(web.inspector);
  }
  paused = true;
  assert_answers("samples", "{'path':'world.numbers.real','since':1}",
                 "{'next':5,'least':-7.0,'greatest':3.0,'values':[0.1,-7.0,null,3.0]}");
  assert_answers("pause", "{'request':'step'}", "{'paused':true}");
  assert_answers("samples", "{'path':'world.numbers.real','since':5}", "'values':[3.0]");
  assert_answers("samples", "{'path':'world.numbers.real','stop':true}", "null");
  assert_answers("samples", at("world.numbers.real"), "{'next':1,'least':3.0");
  assert_refuses("samples", at("world.origin"), "no number");
  assert_reply("pause", "{'request':'halt'}", 400, "ask, pause, step or resume");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      world_test(a_nudge_adds_to_the_programs_value_within_its_limits),
      world_test(globals_are_read_and_written),
      world_test(properties_go_through_their_functions),
      world_test(a_wide_search_finds_ids_and_components),
      world_test(one_argument_is_checked_with_no_call),
      world_test(a_plot_has_a_sample_of_each_frame_that_is_played),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
