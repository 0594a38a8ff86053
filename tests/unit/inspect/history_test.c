/* The inspector's history: undo and redo of writes, insertions and removals, and edits as JSON. */
/* Fixtures: inspect/inspect */
#include "inspect_support.h"

#include "tests/unit/support/script.h"

static void record(const char *route, const char *members) {
  assert_answers(route, text_of("{%s,'record':''}", members), "'result'");
}

#define record_set(path, json) record("set", "'path':'" path "','value':" json)
#define record_removal(path) record("remove", text_of("'path':'%s'", path))
#define undo() assert_answers("undo", "{}", "'result':{'op'")
#define redo() assert_answers("redo", "{}", "'result':{'op'")

TEST(an_undo_puts_back_only_what_was_written) {
  Ship *ship = world->ships[1];
  ship->pos = (Vec3){1, 99, 3}; /* The program itself is out of range. */
  record_set("world.ships[1].pos", "{'x':2,'y':5}");
  record_set("world.ships[1].name", "'Rook'");
  assert_answers("history", "{}", "'object':'Ship 1 #1','part':'pos','before':{'x':1.0,'y':99.0}");
  world->ships[1] = world->ships[0];
  world->ships[0] = ship;
  ship->pos.z = 7;
  undo();
  undo();
  assert_string_equal(ship->name, "Ship 1");
  assert_true(ship->pos.x == 1 && ship->pos.y == 99 && ship->pos.z == 7);
  assert_reply("undo", "{}", 404, "nothing to undo");
  redo();
  assert_true(ship->pos.x == 2 && ship->pos.y == 5);
  record_set("world.focus", "{'path':'world.ships[2]'}");
  assert_reply("redo", "{}", 404, "nothing to redo");
  undo();
  assert_null(world->focus);
  redo();
  assert_ptr_equal(world->focus, world->ships[2]);
}

TEST(only_a_recorded_change_makes_an_entry) {
  assert_sets("world.numbers.narrow", "1");
  record_set("world.numbers.narrow", "1");
  assert_refuses("set", "{'path':'world.numbers.narrow','value':300,'record':''}", "out of range");
  assert_answers("history", "{}", "'count':0");
}

TEST(a_drag_is_one_entry_and_can_be_cancelled) {
  const char *drag = "{'path':'world.numbers.narrow','value':%d,'record':'%s'}";
  for (int i = 1; i <= 6; i++) assert_answers("set", text_of(drag, i, i <= 3 ? "a" : "b"), "");
  assert_answers("history", "{}", "'count':2");
  assert_reply("undo", "{'cancel':'a'}", 404, "nothing to undo");
  assert_answers("undo", "{'cancel':'b'}", "");
  assert_int_equal(world->numbers.narrow, 3);
  assert_answers("history", "{}", "'count':1");
  undo();
  assert_int_equal(world->numbers.narrow, 0);
}

TEST(undoing_a_tag_brings_back_its_member) {
  world->shape = (Shape){FORM_BOX, {.box = {4, 5}}};
  record_set("world.shape.form", "'FORM_MESH'");
  world->shape.as.mesh = new_block(sizeof(int));
  record_set("world.shape.form", "'FORM_BALL'");
  assert_answers("history", "{}", "'lossy':true");
  undo();
  undo();
  assert_true(world->shape.form == FORM_BOX && world->shape.as.box.height == 5);
}

TEST(an_entry_that_fails_is_passed_over) {
  record_set("world.numbers.narrow", "5");
  record_set("world.ships[2].pos.x", "1");
  assert_answers("remove", at("world.ships[2]"), "");
  assert_reply("undo", "{}", 410, "the object has ended");
  undo();
  assert_int_equal(world->numbers.narrow, 0);
  assert_answers("history", "{}", "'problem':'the object has ended'");
}

TEST(a_removed_object_comes_back_whole) {
  Ship *ship = world->ships[1], *last = world->ships[2];
  id before = id_of("world.ships[1]");
  record("insert", "'path':'world.ships[1].parts','type':'Health'");
  record_set("world.ships[1].parts[0].hp", "40");
  ship->pin = 1234;
  ship->target = last;
  world->focus = last->target = watched = ship;
  lua_State *script = new_plain_state();
  assert_ok(alb_lua_open(script, the.registry, &the.error));
  set_global(script, "world", "World", world);
  run(script, "part = world.ships[2].parts[1]");
  record_removal(before.text);
  assert_true(world->ship_count == 2 && !world->focus && !last->target && !watched);
  assert_dead(before);
  assert_raises(script, "return part.enabled", "destroyed");
  close_state(&script);

  undo();
  assert_true(world->ship_count == 3 && world->ships[1] == ship && ship->pin == 1234);
  assert_true(world->focus == ship && last->target == ship && watched == ship);
  assert_ptr_equal(ship->target, last);
  assert_reads(under(before, ".parts[0].hp"), "40.0");
  undo();
  undo();
  assert_int_equal(ship->part_count, 0);
  redo();
  redo();
  assert_reads(under(before, ".parts[0].hp"), "40.0");
  redo();
  assert_true(world->ship_count == 2 && healths_alive == 1);
  assert_answers("purge", "{}", "");
  assert_int_equal(healths_alive, 0);
  assert_refuses("undo", "{}", "has been destroyed");
}

TEST(an_insertion_is_undone_after_the_program_has_numbered_it) {
  record("insert", "'path':'world.ships'");
  world->ships[3]->id = 8;
  undo();
  assert_int_equal(world->ship_count, 3);
}

TEST(what_ended_meanwhile_is_not_pointed_to) {
  Ship *ship = world->ships[0];
  ship->target = world->focus = world->ships[2];
  world->ships[2]->target = ship;
  world->crew[world->crew_count++] = world->ships[2];
  record_removal("world.crew[0]");
  record_removal("world.ships[0]");
  assert_answers("remove", at("world.ships[1]"), "");
  undo();
  assert_true(world->ships[0] == ship && !ship->target);
  assert_refuses("undo", "{}", "points to something that has ended");
  assert_int_equal(world->crew_count, 0);
}

TEST(elements_by_value_keep_their_ids_and_their_edits) {
  static const char *const lists[][3] = {
      {"world.hold", "world.hold[0]", "world.hold[1]"},
      {"world.pile", "world.pile[0]", "world.pile[1]"},
      {"world.loose", "world.loose[0]", "world.loose[1]"},
      {"world.shelf", "world.shelf[\\'a\\']", "world.shelf[\\'b\\']"}};
  world->hold_count = world->loose_count = 2;
  world->loose = new_block(2 * sizeof(Crate));
  for (int i = 0; i < 2; i++) {
    assert_answers("insert", at("world.pile"), "");
    assert_answers("insert", text_of("{'path':'world.shelf','key':'%c'}", 'a' + i), "");
  }
  for (size_t i = 0; i < COUNT(lists); i++) {
    id first = id_of(lists[i][1]), second = id_of(lists[i][2]);
    record("set", text_of("'path':'%s.weight','value':1", first.text));
    record("set", text_of("'path':'%s.weight','value':2", second.text));
    record_removal(lists[i][1]);
    assert_reads(under(second, ".weight"), "2");
    undo();
    assert_string_equal(id_of(lists[i][1]).text, first.text);
    assert_reads(under(first, ".weight"), "1");
    undo();
    undo();
    assert_reads(text_of("%s.weight", lists[i][1]), "0");
    assert_reads(text_of("%s.weight", lists[i][2]), "0");
  }
}

TEST(a_full_list_refuses_an_undo_until_it_has_room) {
  world->hold_count = 3;
  world->hold[0].weight = 9;
  record_removal("world.hold[0]");
  world->hold_count = 3;
  assert_refuses("undo", "{}", "room for 3");
  world->hold_count = 2;
  redo();
  undo();
  assert_true(world->hold_count == 3 && world->hold[0].weight == 9);
}

TEST(only_the_latest_removals_are_kept) {
  for (int i = 0; i < 103; i++) {
    assert_answers("insert", "{'path':'world.ships[0].parts','type':'Health'}", "");
    record_removal("world.ships[0].parts[0]");
  }
  assert_int_equal(healths_alive, 100);
}

TEST(each_allocation_of_a_removal_and_its_undo_may_fail) {
  Ship *ship = world->ships[1];
  assert_answers("insert", "{'path':'world.ships[1].parts','type':'Health'}", "");
  ship->target = world->ships[0];
  world->focus = ship;
  for (int count = 3; count >= 2; count--) {
    for (size_t n = 1; world->ship_count == count; n++) {
      assert_ptr_equal(world->focus, count == 3 ? ship : NULL);
      if (count == 2) ask("redo", "{}");
      the.memory.fail_from = the.memory.fail_to = the.memory.requests + n;
      ask(count == 3 ? "remove" : "undo",
          count == 3 ? "{'path':'world.ships[1]','record':''}" : "{}");
      the.memory.fail_from = the.memory.fail_to = 0;
    }
  }
  assert_true(world->ships[1] == ship && ship->target == world->ships[0] && healths_alive == 1);
}

/* The text of the first document of the latest reply. It has no escapes but \n and \". */
static void merge_document(const char *type, void *object) {
  char text[4000];
  size_t length = 0;
  for (const char *next = strstr(web.body, "\"text\":\"") + 8; *next != '"'; next++)
    text[length++] = *next != '\\' ? *next : *++next == 'n' ? '\n' : *next;
  alb_serial_options options = {.flags = ALB_SERIAL_MERGE};
  assert_ok(alb_decode(the.registry, text, length, type_named(type), object, &options, &the.error));
}

TEST(the_edits_of_a_root_merge_into_another) {
  Ship *other = alb_create(the.registry, "Ship", NULL, NULL);
  assert_ok(alb_set_root(the.registry, "ship", NULL, world->ships[0], &the.error));
  assert_ok(alb_set_root(the.registry, "world", NULL, NULL, &the.error));
  record_set("ship.pos.x", "0.1");
  record_set("ship.team", "'TEAM_BLUE'");
  record_set("ship.target", "{'path':'ship'}");
  record("insert", "'path':'ship.parts','type':'Health','value':{'hp':7}");
  record_set("ship.middle.z", "2");
  record_set("ship.name", "'Undone'");
  undo();
  world->ships[0]->pos.x = 9;
  other->pos.y = 4;
  assert_answers("edits", "{}", "middle.z: left out, as a file cannot set a property");
  merge_document("Ship", other);
  assert_true(other->pos.x == (float)0.1 && other->pos.y == 4 && other->team == TEAM_BLUE);
  assert_true(other->target == other && !*other->name && other->part_count == 1);
  assert_true(((Health *)other->parts[0])->hp == 7);
  assert_answers("edits", "{'lists':false}", "parts: left out, as it is in a list");
  assert_lacks("Health");
  alb_release(the.registry, NULL, other);
}

TEST(the_edits_of_a_union_and_of_a_global_merge) {
  Shape shape = {FORM_BALL, {.radius = 1}}, other = {0};
  assert_ok(alb_set_root(the.registry, "shape", type_named("Shape"), &shape, &the.error));
  record_set("shape.as.radius", "3");
  assert_answers("edits", "{}", "'root':'shape'");
  merge_document("Shape", &other);
  assert_true(other.form == FORM_BALL && other.as.radius == 3);
  undo();
  record_set("::inspect.tide", "1.5");
  assert_answers("edits", "{}", "'root':'::inspect.tide'");
  merge_document("float", &other.as.radius);
  assert_true(other.as.radius == 1.5F);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      world_test(an_undo_puts_back_only_what_was_written),
      world_test(only_a_recorded_change_makes_an_entry),
      world_test(a_drag_is_one_entry_and_can_be_cancelled),
      world_test(undoing_a_tag_brings_back_its_member),
      world_test(an_entry_that_fails_is_passed_over),
      world_test(a_removed_object_comes_back_whole),
      world_test(an_insertion_is_undone_after_the_program_has_numbered_it),
      world_test(what_ended_meanwhile_is_not_pointed_to),
      world_test(elements_by_value_keep_their_ids_and_their_edits),
      world_test(a_full_list_refuses_an_undo_until_it_has_room),
      world_test(only_the_latest_removals_are_kept),
      world_test(each_allocation_of_a_removal_and_its_undo_may_fail),
      world_test(the_edits_of_a_root_merge_into_another),
      world_test(the_edits_of_a_union_and_of_a_global_merge),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
