/* The inspector's changes: set, insert, remove and call, beside scripts and short of memory. */
/* Fixtures: inspect/inspect */
#include "inspect_support.h"

#include <math.h>

#include "tests/unit/support/script.h"

TEST(a_write_reaches_the_object) {
  Numbers *numbers = &world->numbers;
  assert_answers("set", with("world.ships[1].pos", "{'y':2.5}"),
                 "{'type':'Vec3','value':{'x':0.0,'y':2.5,'z':0.0}}");
  assert_true(world->ships[1]->pos.y == 2.5F);
  assert_sets("world.numbers", "{'wide':-9223372036854775807,'wider':'18446744073709551615',"
                               "'bits':7,'real':'nan','precise':0.1,'on':true,"
                               "'marks':['MARK_SEEN','MARK_HURT'],'grid':[[1,2,3],[4,5,6]]}");
  assert_true(numbers->wide == -INT64_MAX && numbers->wider == UINT64_MAX && numbers->bits == 7);
  assert_true(isnan(numbers->real) && numbers->precise == (double)0.1 && numbers->on);
  assert_true(numbers->marks == 5 && numbers->grid[1][0] == 4);
  assert_sets("world.ships[0].team", "'TEAM_BLUE'");
  assert_sets("world.ships[0].name", "'Eleven char'");
  assert_true(world->ships[0]->team == TEAM_BLUE);
  assert_string_equal(world->ships[0]->name, "Eleven char");
}

TEST(a_write_is_checked_as_a_scripts_is) {
  static const char *const cases[][3] = {
      {"ships[0].pos.x", "10.5", "world.ships[0].pos.x: 10.5 is out of range (-10 to 10)"},
      {"ships[0].pos.x", "'nan'", "finite"},
      {"ships[0].pos.x", "'1'", "expected a number"},
      {"ships[0].pos", "[1,2,3]", "expected an object, got an array"},
      {"ships[0].pos", "{'w':1}", "Vec3 has no field 'w'"},
      {"ships[0].id", "0", "read-only"},
      {"ships[0].team", "3", "Team"},
      {"ships[0].team", "'TEAM_GREEN'", "TEAM_GREEN"},
      {"ships[0].name", "'Twelve chars'", "12 bytes is too long (at most 11)"},
      {"ships[0].name", "'a\\u0000b'", "zero byte"},
      {"ships[0].name", "null", "expected a string"},
      {"ships[0].part_count", "1", "the length of another field"},
      {"ships[0].part_room", "9", "the capacity of another field"},
      {"ships[0]", "null", "C owns"},
      {"ships", "[null,null,null]", "C owns"},
      {"nodes", "null", "C owns"},
      {"origin.x", "1", "read-only"},
      {"rival.name", "'x'", "part of a const object"},
      {"rival.parts[0].enabled", "true", "part of a const object"},
      {"numbers.narrow", "128", "out of range"},
      {"numbers.narrow", "1.5", "1.5"},
      {"numbers.wider", "-1", "out of range"},
      {"numbers.wide", "9223372036854775808", "out of range"},
      {"numbers.bits", "8", "out of range"},
      {"numbers.real", "1e39", "out of range"},
      {"numbers.on", "1", "true or false"},
      {"numbers.marks", "2", "Marks"},
      {"numbers.fixed", "1", "read-only"},
      {"numbers.motto", "'x'", "C manages this text"},
      {"numbers.grid[0]", "[1,2]", "expected 3 elements, got 2"},
      {"numbers.number", "8", "lies over a pointer"},
      {"numbers.anything", "{'path':'world'}", "expected void, got World"},
      {"shelf", "{}", "set its entries"},
      {"focus", "7", "expected a link"},
      {"focus", "{'path':'world'}", "expected Ship, got World"},
      {"focus", "{'path':'world.rival'}", "part of a const object"}};
  world->rival = world->ships[1];
  assert_answers("insert", at("world.ships[1].parts"), "");
  World before;
  Ship first;
  memcpy(&before, world, sizeof before);
  memcpy(&first, world->ships[0], sizeof first);
  for (size_t i = 0; i < COUNT(cases); i++)
    assert_not_set(text_of("world.%s", cases[i][0]), cases[i][1], cases[i][2]);
  assert_memory_equal(world, &before, sizeof before);
  assert_memory_equal(world->ships[0], &first, sizeof first);
  assert_answers("get", at("world.rival.pos"), "'writable':false");
}

TEST(a_write_is_whole_or_not_at_all) {
  world->shape = (Shape){FORM_BALL, {.radius = 2}};
  World before;
  memcpy(&before, world, sizeof before);
  assert_not_set("world",
                 "{'shape':{'form':'FORM_BOX'},'focus':{'path':'world.ships[0]'},"
                 "'numbers':{'bits':3,'grid':[[1,1,1],[1,1,0.5]]}}",
                 "world.numbers.grid[1][2]: ");
  assert_memory_equal(world, &before, sizeof before);
}

TEST(what_was_read_can_be_written_back) {
  world->numbers.motto = "hi";
  world->numbers.anything = world;
  world->hold_count = 2;
  world->focus = world->ships[0];
  static const char *const paths[] = {"world.numbers", "world.hold", "world.focus", "world.ships"};
  for (size_t i = 0; i <= COUNT(paths); i++) {
    const char *path = i < COUNT(paths) ? paths[i] : under(id_of("world.focus"), "");
    assert_answers("get", at(path), "");
    const char *value = strstr(web.body, "\"value\":") + 8;
    assert_sets(path, text_of("%.*s", (int)(strstr(value, "},\"generation") - value), value));
  }
  id first = id_of("world.hold[0]");
  assert_not_set("world.hold[1]", text_of("{'$id':'%s'}", first.text), "it is not @");
}

TEST(a_tag_starts_the_new_member) {
  assert_sets("world.shape", "{'as':{'radius':3},'form':'FORM_BALL'}");
  assert_sets("world.shape.form", "'FORM_BALL'");
  assert_true(world->shape.as.radius == 3);
  assert_not_set("world.shape.as.radius", "6", "out of range");
  assert_not_set("world.shape.as", "{'box':{}}", "not the active member");
  assert_sets("world.shape.form", "'FORM_BOX'");
  assert_true(world->shape.as.box.width == 1);
  assert_sets("world.shape.form", "'FORM_MESH'");
  assert_null(world->shape.as.mesh);
  int *mesh = world->shape.as.mesh = new_block(sizeof(int));
  assert_not_set("world.shape", "{'form':'FORM_BALL','as':{'radius':6}}", "out of range");
  assert_ptr_equal(world->shape.as.mesh, mesh);
  assert_sets("world.shape.form", "'FORM_BALL'");
}

TEST(a_stored_pointer_ends_with_its_object) {
  Ship *stray = alb_create(the.registry, "Ship", NULL, NULL);
  alb_set_root(the.registry, "stray", NULL, stray, NULL);
  assert_sets("world.focus", link_to(id_of("stray")));
  assert_sets("world.rival", "{'path':'stray'}");
  assert_sets("world.rival", "{'path':'world.ships[1]'}");
  assert_ptr_equal(world->focus, stray);
  assert_answers("insert", at("world.pile"), "");
  assert_not_set("world.chosen", "{'path':'world.pile[0]'}", "it can move");
  stop_client();
  alb_destroy(the.registry, NULL, stray);
  assert_null(world->focus);
  assert_ptr_equal(world->rival, world->ships[1]);
}

TEST(components_come_and_go_by_type_name) {
  Ship *ship = world->ships[0];
  assert_answers("insert", "{'path':'world.ships[0].parts','type':'Health','value':{'hp':20}}",
                 "'value':{'enabled':false,'hp':20.0}");
  id health = id_of(string_after("id"));
  for (int i = 0; i < 5; i++)
    assert_answers("insert", "{'path':'world.ships[0].parts','type':'Label','index':0}", "'Label'");
  assert_true(ship->part_count == 6 && ship->part_room >= 6 && healths_alive == 1);
  assert_ptr_equal(alb_created_type(the.registry, ship->parts[5]), type_named("Health"));
  ((Label *)ship->parts[0])->text = memcpy(new_block(3), "hi", 3);
  assert_answers("remove", at("world.ships[0].parts[0]"), "");
  assert_reads(under(health, ".hp"), "20.0");
  assert_answers("remove", at(health.text), "");
  assert_true(ship->part_count == 4 && healths_alive == 0);
  assert_reply("remove", at(health.text), 410, "dead");
}

TEST(a_component_is_removed_by_its_type_name) {
  const char *parts = "{'path':'world.ships[0].parts','type':'%s'}";
  static const char *const types[] = {"Label", "Health", "Label"};
  for (size_t i = 0; i < COUNT(types); i++) assert_answers("insert", text_of(parts, types[i]), "");
  const Ship *ship = world->ships[0];
  const Part *last = ship->parts[2];
  assert_reply("remove", text_of(parts, "Part"), 404, "world.ships[0].parts: it has no Part");
  assert_reply("remove", text_of(parts, "Nothing"), 404, "Nothing");
  assert_refuses("remove", "{'path':'world.ships[0].parts[1]','type':'Health'}", "a list's");
  assert_answers("remove", text_of(parts, "Health"), "'result':null");
  assert_true(ship->part_count == 2 && healths_alive == 0);
  assert_answers("remove", text_of(parts, "Label"), "");
  assert_true(ship->part_count == 1 && ship->parts[0] == last);
}

TEST(a_bad_insertion_changes_nothing) {
  const char *parts = "{'path':'world.ships[0].parts',%s}";
  assert_refuses("insert", text_of(parts, "'type':'Ship'"), "expected Part or a type derived");
  assert_reply("insert", text_of(parts, "'type':'Nothing'"), 404, "Nothing");
  assert_reply("insert", text_of(parts, "'index':1"), 400, "from 0 to 0");
  assert_reply("insert", text_of(parts, "'key':1"), 400, "only a map");
  assert_refuses("insert", text_of(parts, "'type':'Health','value':{'hp':101}"),
                 "world.ships[0].parts[0].hp: 101");
  assert_true(world->ships[0]->part_count == 0 && healths_alive == 0);
  assert_refuses("insert", at("world.loose"), "annotate it with capacity(...)");
  assert_refuses("insert", at("world.path"), "not marked owned");
  assert_refuses("insert", at("world.numbers.grid"), "it is no list");
  assert_refuses("insert", at("world.crew"), "needs a link");
  assert_refuses("insert", "{'path':'world.hold','type':'Ship'}", "expected Crate, got Ship");
  assert_refuses("remove", at("world.numbers.grid[0]"), "it is no list");
  assert_refuses("remove", at("world.origin"), "no element of a list");
  assert_refuses("remove", at(id_of("world").text), "no element of a list");
  world->rival = world->ships[0];
  assert_refuses("insert", at("world.rival.parts"), "const");
}

TEST(elements_keep_their_order) {
  static const char *const lists[] = {"world.hold", "world.pile"};
  for (size_t i = 0; i < COUNT(lists); i++) {
    const char *insert = "{'path':'%s','index':%d,'value':{'weight':%d}}";
    assert_answers("insert", text_of(insert, lists[i], 0, 3), "'weight':3");
    id shifted = id_of(string_after("id"));
    assert_answers("insert", text_of(insert, lists[i], 0, 1), "");
    assert_answers("insert", text_of(insert, lists[i], 1, 2), "");
    assert_dead(shifted);
    assert_answers("remove", at(text_of("%s[0]", lists[i])), "");
    assert_reads(text_of("%s[0].weight", lists[i]), "2");
    assert_reads(text_of("%s[1].weight", lists[i]), "3");
  }
  assert_answers("insert", at("world.hold"), "");
  assert_refuses("insert", at("world.hold"), "it has room for 3 elements");
  world->pile.stuck = true;
  assert_refuses("insert", at("world.pile"), "could not be resized to 3");
  assert_refuses("remove", at("world.pile[0]"), "could not be resized to 1");
  assert_true(world->pile.crates[0].weight == 2 && world->pile.crates[1].weight == 3);
  world->pile.stuck = false;
}

TEST(a_maps_entries_go_by_key) {
  assert_answers("insert", "{'path':'world.shelf','key':'tin','value':{'weight':9}}", "");
  id tin = id_of("world.shelf[\\'tin\\']");
  assert_answers("insert", "{'path':'world.shelf','key':'iron'}", "");
  assert_dead(tin);
  assert_sets("world.shelf[\\'iron\\'].weight", "4");
  assert_answers("get", at("world.shelf"), "{'count':2,'keys':['iron','tin'],'items':[{'$id'");
  assert_refuses("insert", "{'path':'world.shelf','key':'tin'}", "such an entry already");
  assert_refuses("insert", "{'path':'world.shelf','key':'far too long'}", "could not take");
  assert_reply("insert", at("world.shelf"), 400, "a map needs a 'key'");
  assert_answers("remove", at(id_of("world.shelf[\\'iron\\']").text), "");
  assert_true(world->shelf.count == 1 && world->shelf.slots[0].crate.weight == 9);
  tin = id_of("world.shelf[\\'tin\\']");
  memcpy(world->shelf.slots[0].key, "zinc", 5);
  assert_dead(tin);
}

TEST(no_pointer_is_left_dangling) {
  Ship *doomed = world->ships[1], *last = world->ships[2];
  world->focus = last->target = doomed->target = doomed;
  assert_answers("insert", with("world.crew", "{'path':'world.ships[1]'}"), "");
  id ship = id_of("world.crew[0]");
  assert_refuses("remove", at(ship.text), "World.crew points to an element that would end");
  assert_ptr_equal(world->focus, doomed);
  assert_answers("remove", at("world.crew[0]"), "");
  assert_ptr_equal(world->focus, doomed);
  assert_answers("remove", at(ship.text), "");
  assert_true(!world->focus && !last->target && world->ships[1] == last);
  world->hold_count = 2;
  world->chosen = &world->hold[1];
  assert_refuses("remove", at("world.hold[0]"),
                 "World.chosen points to an element that would move");
  assert_refuses("insert", "{'path':'world.hold','index':1}", "would move");
  assert_answers("remove", at("world.hold[1]"), "");
  assert_null(world->chosen);
}

TEST(scripts_hear_of_a_removal) {
  lua_State *script = new_plain_state();
  assert_ok(alb_lua_open(script, the.registry, &the.error));
  set_global(script, "world", "World", world);
  assert_answers("insert", "{'path':'world.ships[1].parts','type':'Health'}", "");
  run(script, "ship, last, part = world.ships[2], world.ships[3], world.ships[2].parts[1]");
  assert_answers("remove", at("world.ships[1]"), "");
  assert_raises(script, "return ship.id", "destroyed");
  assert_raises(script, "return part.enabled", "destroyed");
  assert_lua(script, "last.id == 2 and #world.ships == 2");
  close_state(&script);
}

static const char *call_of(const char *name, const char *args) {
  return text_of("{'name':'%s','args':[%s]}", name, args);
}

TEST(only_exposed_functions_are_called) {
  const char *move = "{'path':'world.ships[0]'},{'x':3},0.5";
  assert_reply("call", call_of("ship_move", move), 404, "no function 'ship_move' is exposed");
  assert_ok(alb_inspector_expose(web.inspector, "ship_move", &the.error));
  assert_answers("call", call_of("ship_move", move),
                 "{'value':1.5,'out':{'now':{'x':1.5,'y':0.0,'z':0.0}}}");
  assert_answers("call",
                 call_of("ship_move", "{'path':'world.ships[0]'},{'path':'world.origin'},1"),
                 "'value':0.0");
  assert_refuses("call", call_of("ship_move", "{'path':'world.ships[0]'},{},3"),
                 "ship_move: scale: 3");
  assert_refuses("call", call_of("ship_move", "null,{},1"), "ship_move: ship: it cannot be null");
  assert_refuses("call", call_of("ship_move", "{'path':'world'},{},1"), "expected Ship, got World");
  assert_refuses("call", call_of("ship_move", "1"), "expected 3 arguments, got 1");
  assert_reply("call", call_of("ship_move", "{'id':'@1'},{},1"), 410, "dead");
  assert_reply("call", "{'name':'ship_move','args':{}}", 400, "must be an array");
  assert_true(world->ships[0]->pos.x == 1.5F);
}

TEST(calls_take_and_give_objects) {
  assert_ok(alb_inspector_expose(web.inspector, "world_find", &the.error));
  assert_ok(alb_inspector_expose(web.inspector, "ship_salute", &the.error));
  assert_answers("call", call_of("world_find", "{'path':'world'},'Ship 2'"), "'name':'Ship 2'");
  id ship = id_of(string_after("id"));
  assert_answers("types", NULL, "'params':[{'name':'world',");
  assert_answers("call", call_of("world_find", "{'path':'world'},'Nobody'"), "'value':null");
  assert_answers("call", call_of("ship_salute", "null,4"), "{'value':-1,'out':{'count':5}}");
  assert_refuses("call", call_of("ship_salute", text_of("%s,0", link_to(ship))),
                 "for which ship_is_blue is true");
  world->ships[2]->team = TEAM_BLUE;
  assert_answers("call", call_of("ship_salute", text_of("%s,0", link_to(ship))), "'value':2");
}

TEST(some_functions_cannot_be_exposed) {
  static const char *const cases[][2] = {{"ship_scrap", "parameter #1 has 'destroys'"},
                                         {"health_end", "it ends its argument"},
                                         {"world_fill", "cannot carry parameter #1, a int *"},
                                         {"ship_copy", "nothing would end its result"}};
  for (size_t i = 0; i < COUNT(cases); i++)
    assert_fails(alb_inspector_expose(web.inspector, cases[i][0], &the.error), ALB_ERROR_ARGUMENT,
                 cases[i][1]);
  assert_fails(alb_inspector_expose(web.inspector, "nothing", &the.error), ALB_ERROR_NOT_FOUND, "");
}

TEST(a_batch_answers_each_operation) {
  assert_answers(
      "batch",
      "[{'op':'set','path':'world.numbers.narrow','value':3},{'op':'types'},7,"
      "{'op':'set','path':'world.origin.x','value':1},"
      "{'op':'get','path':'world.numbers.narrow'}]",
      "{'result':[{'result':{'type':'int8_t','value':3}},{'error':{'code':'bad_request'");
  assert_has("read-only'}},{'result':{'type':'int8_t','value':3}}],'generation':");
  assert_answers("batch", "[]", "'result':[]");
  assert_reply("batch", "{}", 400, "takes a JSON array");
  char many[2 * 257 + 2] = "";
  for (size_t i = 0; i < 257; i++) memcpy(many + 2 * i, i ? ",0]" : "[0]", 4);
  assert_reply("batch", many, 413, "at most 256");
}

/* Sends an operation three times, and then a write. */
static void assert_batch_stops_after_two(const char *operation) {
  const char *write = "{'op':'set','path':'world.numbers.narrow','value':3}";
  assert_answers("batch", text_of("[%s,%s,%s,%s]", operation, operation, operation, write),
                 "'result':[{'result':");
  const char *second = strstr(web.body, "},{\"result\":");
  assert_true(second && !strstr(second + 1, "},{\"result\":"));
  assert_has("send the rest again'}},{'error':{'code':'unavailable'");
  assert_int_equal(world->numbers.narrow, 0);
}

TEST(a_heavy_batch_leaves_the_rest_for_another_frame) {
  world->loose = new_block(30000 * sizeof(Crate));
  world->loose_count = 30000;
  assert_batch_stops_after_two("{'op':'get','path':'world.loose','limit':1000}");
  assert_batch_stops_after_two("{'op':'list','limit':1}");
}

static const char *pick(const char *const *choices, size_t count) {
  static uint64_t state = 9;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return choices[(state >> 33) % count];
}

#define PICK(...) pick((const char *const[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__})))

static const char *random_operation(id recent) {
  const char *path =
      text_of("%s%s%s",
              PICK("world", recent.text, "world.ships", "world.ships[1]", "world.ships[0].parts",
                   "world.focus", "world.crew", "world.hold", "world.pile", "world.chosen",
                   "world.shelf", "world.shape", "world.vault"),
              PICK("", "", "", "", "[0]", "[1]", ".parts", ".target", ".form", ".as", "[\\'a\\']"),
              PICK("", "", "", "", "", "", "[0]", ".pos", ".weight", ".hp", ".name"));
  const char *value = PICK("null", "7", "60", "-1e99", "'FORM_BOX'", "'FORM_MESH'", "{}", "[]",
                           "{'hp':7}", "{'weight':60}", "{'x':1,'y':11}", link_to(recent),
                           "{'path':'world.ships[0]'}", "{'path':'world.hold[1]'}");
  const char *more = PICK("", "", ",'index':0", ",'key':'a'", ",'key':'b'", ",'type':'Health'");
  const char *op = PICK("get", "set", "set", "insert", "insert", "insert", "remove");
  bool is_insert = *op == 'i', has_value = *op == 's' || (is_insert && *PICK("", "", "yes"));
  return text_of("{'op':'%s','path':'%s'%s%s%s}", op, path, is_insert ? more : "",
                 has_value ? ",'value':" : "", has_value ? value : "");
}

static void assert_is_a_ship(const Ship *ship) {
  bool found = !ship;
  for (int i = 0; i < world->ship_count; i++) found |= world->ships[i] == ship;
  assert_true(found);
}

static void assert_world_is_sound(void) {
  int healths = 0;
  for (int i = 0; i < world->ship_count; i++) {
    const Ship *ship = world->ships[i];
    assert_is_a_ship(ship->target);
    assert_true(ship->pos.y <= 10 && ship->part_count <= ship->part_room);
    for (int p = 0; p < ship->part_count; p++)
      healths += alb_created_type(the.registry, ship->parts[p]) == type_named("Health");
  }
  assert_int_equal(healths, healths_alive);
  assert_is_a_ship(world->focus);
  for (int i = 0; i < world->crew_count; i++) assert_is_a_ship(world->crew[i]);
  for (size_t i = 0; i < world->pile.count; i++) assert_true(world->pile.crates[i].weight <= 50);
  assert_true(!world->chosen || (size_t)(world->chosen - world->hold) < world->hold_count);
}

TEST(random_operations_keep_the_world_sound) {
  world->vault.hidden_note = (Note){"zebra"};
  id recent = id_of("world.ships[0]");
  int done = 0;
  for (int round = 0; round < 400; round++) {
    char batch[4000] = "";
    for (size_t i = 0, length = 0; i < 16; i++) {
      const char *next = text_of("%c%s]", i ? ',' : '[', random_operation(recent));
      memcpy(batch + length, next, strlen(next) + 1);
      length += strlen(next) - 1;
    }
    assert_answers("batch", batch, "");
    assert_lacks("zebra");
    assert_world_is_sound();
    for (const char *rest = web.body; (rest = strstr(rest + 1, "{\"result\":null}"));) done++;
    if (strstr(web.body, "\"id\":\"@"))
      snprintf(recent.text, sizeof recent.text, "%s", string_after("id"));
  }
  assert_true(done > 10); /* removals */
}

static int ships_and_parts(void) {
  return 100 * world->ship_count + world->ships[0]->part_count + 10 * world->shelf.count;
}

/* A change may be made, and its reply then fail: that shows in what the next try says. */
static void fail_each_allocation(const char *route, const char *body, int change) {
  int before = ships_and_parts();
  for (size_t n = 1;; n++) {
    size_t refusals = the.memory.refusals;
    the.memory.fail_from = the.memory.fail_to = the.memory.requests + n;
    int status = ask(route, body);
    the.memory.fail_from = the.memory.fail_to = 0;
    if (status != 200) check_reply(status, 500, "no_memory", __FILE__, __LINE__);
    if (ships_and_parts() != before || the.memory.refusals == refusals) break;
  }
  assert_int_equal(ships_and_parts(), before + change);
}

TEST(each_allocation_may_fail) {
  assert_ok(alb_inspector_expose(web.inspector, "world_find", &the.error));
  world->focus = world->ships[1];
  fail_each_allocation("types", NULL, 0);
  fail_each_allocation("list", "{'search':'ship'}", 0);
  fail_each_allocation("insert", "{'path':'world.ships[0].parts','type':'Health','value':{}}", 1);
  fail_each_allocation("insert", "{'path':'world.shelf','key':'a'}", 10);
  fail_each_allocation("insert", "{'path':'world.ships','index':1}", 100);
  fail_each_allocation("get", "{'path':'world'}", 0);
  fail_each_allocation("set", "{'path':'world.rival','value':{'path':'world.ships[0]'}}", 0);
  fail_each_allocation("call", "{'name':'world_find','args':[{'path':'world'},'Ship 2']}", 0);
  id ship = id_of("world.focus");
  world->focus = world->ships[3];
  fail_each_allocation("remove", at(ship.text), -100);
  fail_each_allocation("remove", "{'path':'world.shelf[\\'a\\']'}", -10);
  fail_each_allocation("remove", "{'path':'world.ships[0].parts[0]'}", -1);
}

TEST(starting_may_run_out_of_memory) {
  alb_inspector *second = NULL;
  for (size_t n = 1; !second; n++) {
    size_t bytes = the.memory.bytes;
    the.memory.fail_from = the.memory.fail_to = the.memory.requests + n;
    second = alb_inspector_start(the.registry, NULL, &the.error);
    if (!second) assert_true(the.error.status == ALB_ERROR_MEMORY && the.memory.bytes == bytes);
  }
  the.memory.fail_from = the.memory.fail_to = the.memory.requests + 2;
  assert_fails(alb_inspector_expose(second, "ship_move", &the.error), ALB_ERROR_MEMORY, "");
  assert_ok(alb_inspector_expose(second, "ship_move", &the.error));
  alb_inspector_stop(second);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      world_test(a_write_reaches_the_object),
      world_test(a_write_is_checked_as_a_scripts_is),
      world_test(a_write_is_whole_or_not_at_all),
      world_test(what_was_read_can_be_written_back),
      world_test(a_tag_starts_the_new_member),
      world_test(a_stored_pointer_ends_with_its_object),
      world_test(components_come_and_go_by_type_name),
      world_test(a_component_is_removed_by_its_type_name),
      world_test(a_bad_insertion_changes_nothing),
      world_test(elements_keep_their_order),
      world_test(a_maps_entries_go_by_key),
      world_test(no_pointer_is_left_dangling),
      world_test(scripts_hear_of_a_removal),
      world_test(only_exposed_functions_are_called),
      world_test(calls_take_and_give_objects),
      world_test(some_functions_cannot_be_exposed),
      world_test(a_batch_answers_each_operation),
      world_test(a_heavy_batch_leaves_the_rest_for_another_frame),
      world_test(random_operations_keep_the_world_sound),
      world_test(each_allocation_may_fail),
      world_test(starting_may_run_out_of_memory),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
