/* The inspector's reads: types, values, paths, the object list, ids, and what is never sent. */
/* Fixtures: inspect/inspect */
#include "inspect_support.h"

#include <math.h>
#include <stdlib.h>

#include "reflect/json/json.h"

static void assert_is_json(void) {
  alb_memory memory = alb_memory_from(NULL, NULL);
  alb_arena arena = {.memory = &memory};
  const alb_json *tree = alb_json_parse(&arena, web.body, strlen(web.body), 400, &the.error);
  alb_arena_free(&arena);
  if (!tree) fail_msg("%s", the.error.message);
}

TEST(types_have_every_attribute_and_description) {
  assert_answers("types", NULL, "'float':{'kind':'float','size':4}");
  assert_is_json();
  assert_has("'base':'Part','fields':[{'name':'enabled'");
  assert_has("{'name':'hp','doc':'What is <left>.','attributes':{'range':[0,100],'step':0.1,"
             "'label':'Hit points','meta':{'widget':'dial'}},'type':'float','writable':true}");
  assert_has("'was':['place','at']");
  assert_has("{'name':'TEAM_BLUE','doc':'','attributes':{},'value':5}");
  assert_has("'attributes':{'flags':true}");
  assert_has("'attributes':{'when':[1],'range':[0,5]}");
  assert_has("'type':'unsigned int','writable':true,'bits':3");
  assert_has("{'kind':'array','count':2,'element':{'kind':'array','count':3,'element':'int'}}");
  assert_has("'name':'part_count','doc':'','attributes':{},'type':'int','writable':false");
  assert_has("'list':{'element':'Crate','insert':false,'remove':true}");
  assert_has("'list':{'element':'Crate','key':{'kind':'pointer','target':'char','const':true}");
  assert_has("'functions':[]");
}

static long long generation(void) {
  ask("list", "{}");
  return strtoll(strstr(web.body, "\"generation\":") + 13, NULL, 10);
}

TEST(the_generation_follows_the_types) {
  long long first = generation();
  assert_true(generation() == first);
  add_module(MODULE("other", TYPES(STRUCT("Vec3", 4, FIELDS(FIELD("int", "cell", 0))))));
  long long second = generation();
  assert_true(second != first);
  assert_answers("types", NULL, "'other.Vec3':{");
  assert_has("'inspect.Vec3':{");
  assert_answers("get", at("world.origin"), "'type':'inspect.Vec3'");
  assert_ok(alb_inspector_expose(web.inspector, "ship_move", &the.error));
  assert_true(generation() != second);
  assert_answers("types", NULL, "'functions':[{'name':'ship_move','doc':'Moves it, and says");
}

TEST(values_are_exact) {
  Numbers *numbers = &world->numbers;
  numbers->wide = -9007199254740991;
  assert_reads("world.numbers.wide", "-9007199254740991");
  numbers->wide = INT64_MIN;
  numbers->wider = UINT64_MAX;
  numbers->bits = 5;
  numbers->real = 0.1F;
  numbers->precise = -INFINITY;
  numbers->marks = (Marks)(MARK_HURT | 2);
  numbers->motto = "<b>\"\n\xff";
  numbers->grid[1][2] = 7;
  numbers->anything = numbers;
  assert_reads("world.numbers",
               "{'wide':'-9223372036854775808','wider':'18446744073709551615','narrow':0,'bits':5,"
               "'real':0.1,'precise':'-inf','on':false,'marks':['MARK_HURT', 2],'fixed':0,"
               "'motto':'<b>\\'\\n\\ufffd','grid':[[0,0,0],[0,0,7]],"
               "'anything':{'type':'void'},'number':0}");
  numbers->real = NAN;
  assert_reads("world.numbers.real", "'nan'");
  world->ships[0]->team = (Team)3;
  assert_reads("world.ships[0].team", "3");
  memset(world->ships[0]->name, 'x', sizeof world->ships[0]->name);
  assert_reads("world.ships[0].name", "'xxxxxxxxxxxx'");
}

TEST(a_union_shows_its_member_in_use) {
  assert_reads("world.shape", "{'form':'FORM_NONE','as':{}}");
  world->shape = (Shape){FORM_BALL, {.radius = 2}};
  assert_reads("world.shape", "{'form':'FORM_BALL','as':{'radius':2.0}}");
  assert_refuses("get", at("world.shape.as.mesh"), "not the active member");
  world->numbers.number = 12345;
  assert_refuses("get", at("world.numbers.ship.name"), "does not say which member");
}

TEST(depth_and_ranges_keep_replies_small) {
  static Vec3 points[100000];
  points[99999].x = 4;
  world->path = points;
  world->path_count = COUNT(points);
  assert_answers("get", "{'path':'world.path','offset':99999}",
                 "{'count':100000,'items':[{'x':4.0,'y':0.0,'z':0.0}]}");
  assert_answers("get", "{'path':'world.path','offset':100000}", "'items':[]");
  assert_answers("get", "{'path':'world.path','limit':2,'depth':1}", "'items':[{},{}]");
  assert_answers("get", "{'path':'world','depth':1}", "'path':{'count':100000,'items':[]}");
  assert_answers("get", "{'path':'world.numbers.grid','limit':1}", "'value':[[0]]");
  assert_answers("get", at("world"), "'origin':{");
  assert_true(strlen(web.body) < 5000);
  assert_answers("get", "{'path':'world.path','limit':6000}", "'count':100000");
  assert_reply("get", "{'path':'world.path','limit':7000}", 413, "would pass 25000 values");
  assert_is_json();
  assert_answers("list", "{}", "'total':5");
}

TEST(bad_paths_name_the_place) {
  static const char *const misspelt[] = {"",
                                         ".x",
                                         "world.",
                                         "world..ships",
                                         "world.ships[",
                                         "world[]",
                                         "world ships",
                                         "world.ships[-1]",
                                         "world.ships[1.5]",
                                         "world.ships[\\'a\\']",
                                         "@",
                                         "@xyz",
                                         "@11111111111111111",
                                         "[3]",
                                         "world.shelf[4]",
                                         "world.ships[0]x",
                                         "world.ships[[1]]",
                                         "world\\u0000.ships"};
  for (size_t i = 0; i < COUNT(misspelt); i++) assert_reply("get", at(misspelt[i]), 400, "bad_");
  assert_reply("get", at("nowhere"), 404, "there is no root 'nowhere'");
  assert_reply("get", at("world.ships[1].hul"), 404, "world.ships[1]: Ship has no field 'hul'");
  assert_reply("get", at("world.ships[3]"), 404, "there is no element 3: it has 3");
  assert_reply("get", at("world.ships[99999999999999999999999]"), 404, "no element");
  assert_reply("get", at("world.focus.name"), 404, "world.focus: it is NULL");
  assert_reply("get", at("world.origin[0]"), 404, "it is no array or list");
  assert_reply("get", at("world.pile.crates"), 404, "a list has no field");
  assert_reply("get", at("world.shelf[\\'x]\\']"), 404, "no such entry");
  assert_reply("get", at(text_of("%03000d", 0)), 413, "under 2048 bytes");
  assert_reply("get", "{'path':7}", 400, "must be a string");
  assert_reply("get", "{}", 400, "get needs 'path'");
  assert_reply("get", "{'path':'world','path':'x'}", 400, "given twice");
  assert_reply("get", "{'path':'world','deep':1}", 400, "get takes no 'deep'");
  assert_reply("get", "{'path':'world','limit':10001}", 400, "from 0 to 10000");
  assert_reply("get", "{'path':'world','depth':-1}", 400, "'depth' must be");
}

TEST(a_root_may_have_any_name) {
  Note note = {""};
  assert_ok(alb_set_root(the.registry, "a \"b\"]", type_named("Note"), &note, &the.error));
  assert_answers("list", "{'search':'NOTE'}", "'path':'[\\'a \\\\\\'b\\\\\\']\\']'");
  id root = id_of("[\\'a \\\\\\'b\\\\\\']\\']");
  assert_reads(root.text, "{'name':''}");
  alb_set_root(the.registry, "a \"b\"]", NULL, NULL, NULL);
  assert_dead(root);
}

TEST(pointers_are_links) {
  world->focus = world->ships[1];
  id ship = id_of("world.ships[1]");
  assert_reads("world.focus",
               text_of("{'type':'Ship','id':'%s','serial':1,'name':'Ship 1'}", ship.text));
  assert_reads("world.focus.id", "1");
  assert_reads("world.ships[1].target", "null");
  assert_answers("insert", "{'path':'world.focus.parts','type':'Health'}", "");
  assert_answers("get", at("world.focus.parts"), "'items':[{'type':'Health','id':'@");
  assert_reads("world.focus.parts[0].hp", "100.0");
}

TEST(a_link_does_not_read_what_may_be_gone) {
  world->focus = malloc(sizeof(Ship));
  Ship *volatile gone = world->focus;
  free(gone);
  assert_answers("get", at("world.focus"), "'type':'Ship','id':'@");
  assert_lacks("name");
  assert_answers("list", "{}", "'total':5");
}

TEST(the_list_has_roots_and_what_they_own) {
  world->hold_count = 1;
  world->crew[0] = world->ships[2];
  world->crew_count = 1;
  assert_answers("insert", "{'path':'world.ships[0].parts','type':'Health'}", "");
  assert_answers("insert", "{'path':'world.shelf','key':'iron'}", "");
  assert_answers("list", "{}", "'name':'world','type':'World','path':'world','depth':0}");
  assert_has("'name':'Ship 2','type':'Ship','path':'world.ships[2]','depth':1}");
  assert_has("'name':'hold[0]','type':'Crate','path':'world.hold[0]'");
  assert_has("'name':'shelf[\\'iron\\']'");
  assert_has("'total':7");
  assert_lacks("Health");
  assert_answers("list", "{'search':'crate'}", "'total':2");
  assert_answers("list", "{'search':'HOLD['}", "'total':1");
  assert_answers("list", "{'search':'nothing'}", "{'objects':[],'total':0}");
}

TEST(ten_thousand_objects_are_searched_and_paged) {
  add_ships(9997);
  assert_answers("list", "{'search':'ship 999','offset':10,'limit':5}", "'total':11");
  assert_string_equal(string_after("name"), "Ship 9999");
  id last = id_of(string_after("id"));
  assert_answers("list", "{'limit':10000,'search':'ship'}", "'path':'world.ships[9999]'");
  assert_is_json();
  assert_answers("remove", at("world.ships[0]"), "'result':null");
  assert_reads(under(last, ".name"), "'Ship 9999'");
}

static Node *new_node(const char *name) {
  Node *node = alb_create(the.registry, "Node", NULL, NULL);
  snprintf(node->name, sizeof node->name, "%s", name);
  return node;
}

TEST(cycles_end) {
  Node *a = world->nodes = new_node("a"), *b = a->next = new_node("b");
  a->peers[0] = a->peers[1] = b->peers[1] = b;
  b->peers[0] = b->next = a;
  assert_answers("list", "{'search':'node'}", "'total':2");
  id first = id_of("world.nodes");
  assert_string_equal(id_of("world.nodes.next.next.peers[0].peers[0]").text, first.text);
  assert_reads(under(first, ".next.next.name"), "'a'");
  assert_reply("remove", at("world.ships[0]"), 413, "more than 2000000 objects");
  b->next = NULL;
  assert_answers("remove", at("world.ships[0]"), "");
}

TEST(a_long_chain_is_followed_as_far_as_the_limit) {
  Node **end = &world->nodes;
  for (int i = 0; i < 5000; i++, end = &(*end)->next) *end = new_node("n");
  assert_answers("list", "{'search':'node','limit':0}", "'total':64");
  id node = id_of("world.nodes");
  char steps[5 * 250 + 1] = "";
  for (int i = 0; i < 250; i++) memcpy(steps + 5 * i, ".next", 6);
  node = id_of(under(id_of(under(node, steps)), steps));
  assert_reads(under(node, ".name"), "'n'");
  assert_reply("get", at(under(node, steps)), 413, "1024 steps");
}

TEST(an_id_stays_with_its_object) {
  Ship *first = world->ships[0];
  id ship = id_of("world.ships[0]");
  world->ships[0] = world->ships[2];
  world->ships[2] = first;
  assert_sets(under(ship, ".name"), "'Rook'");
  assert_string_equal(first->name, "Rook");
  assert_string_equal(id_of("world.ships[2]").text, ship.text);
  assert_not_set(under(ship, ".id"), "4", "world.ships[2].id: read-only");
}

TEST(an_id_outlasts_the_link_that_gave_it) {
  world->focus = world->ships[1];
  id ship = id_of("world.focus");
  world->focus = NULL;
  assert_reads(under(ship, ".id"), "1");
}

TEST(an_id_dies_with_its_object) {
  id invalidated = id_of("world.ships[0]"), reused = id_of("world.ships[1]");
  id freed = id_of("world.ships[2]");
  alb_invalidate(the.registry, NULL, world->ships[0]);
  assert_dead(invalidated);
  assert_string_not_equal(id_of("world.ships[0]").text, invalidated.text);
  world->ships[1]->id = 50;
  assert_reply("set", with(under(reused, ".name"), "'wrong'"), 410, "has ended");
  assert_string_equal(world->ships[1]->name, "Ship 1");
  assert_answers("remove", at("world.ships[2]"), "");
  assert_dead(freed);
  assert_dead((id){"@1"});
}

TEST(an_id_dies_when_its_object_is_freed_with_no_word) {
  world->nodes = calloc(1, sizeof(Node));
  id node = id_of("world.nodes");
  free(world->nodes);
  world->nodes = NULL;
  assert_dead(node);
}

TEST(an_element_that_another_replaces_is_dead) {
  world->hold[1].id = 1;
  world->hold_count = 2;
  assert_answers("get", at("world.hold"), "'items':[{'$id':'@");
  id first = id_of(string_after("$id")), second = id_of("world.hold[1]");
  world->hold[0] = world->hold[--world->hold_count];
  assert_dead(first);
  assert_dead(second);
}

TEST(ids_that_go_unused_are_dropped) {
  id kept = id_of("world.ships[0]"), unused = id_of("world.ships[1]");
  world->loose = new_block(10000 * sizeof(Crate));
  world->loose_count = 10000;
  size_t most = 0;
  for (int round = 0; round < 21; round++) {
    alb_invalidate_range(the.registry, world->loose, 10000 * sizeof(Crate));
    assert_answers("get", "{'path':'world.loose','limit':10000,'depth':1}", "");
    assert_reads(under(kept, ".id"), "0");
    if (round == 6) most = the.memory.bytes;
  }
  assert_true(the.memory.bytes < most + most / 2);
  assert_dead(unused);
}

TEST(net_transient_data_is_never_sent) {
  Vault *vault = &world->vault;
  *vault = (Vault){{"777"},
                   777,
                   new_block(sizeof(Note)),
                   1,
                   {1},
                   777,
                   {777},
                   &vault->hidden_note,
                   vault->hidden_note.name,
                   {{"777", 3}}};
  vault->notes[0] = (Note){"777"};
  world->ships[0]->pin = 777;
  assert_answers("get", at("world.vault"),
                 "{'note_count':1,'view':{'type':'Note'},'text_view':null,'spies':[{'$id':");
  assert_has("','rank':3}]}");
  assert_answers("get", at("world.ships[0].target"), "");
  assert_answers("get", at(id_of("world.ships[0]").text), "'part_room':0}");
  static const char *const paths[] = {"code",      "hidden_note.name", "notes",       "notes[0]",
                                      "notes[5]",  "digits",           "digit_count", "alias",
                                      "view.name", "spies[0].name"};
  static const char *const routes[] = {"get", "insert", "remove"};
  for (size_t i = 0; i < COUNT(paths); i++) {
    const char *path = text_of("world.vault.%s", paths[i]);
    for (size_t r = 0; r < COUNT(routes); r++) assert_refuses(routes[r], at(path), "net_transient");
    assert_not_set(path, "777", "net_transient");
  }
  assert_not_set("world.vault", "{'code':777}", "net_transient");
  assert_answers("list", "{'search':'777'}", "'total':0");
  assert_answers("list", "{'search':'spy'}", "'name':'spies[0]'");
  assert_answers("list", "{'search':'note'}", "'total':0");
  assert_ok(alb_inspector_expose(web.inspector, "vault_spy", &the.error));
  assert_answers("call", "{'name':'vault_spy','args':[{'path':'world.vault'}]}",
                 "'value':{'rank':3}");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      world_test(types_have_every_attribute_and_description),
      world_test(the_generation_follows_the_types),
      world_test(values_are_exact),
      world_test(a_union_shows_its_member_in_use),
      world_test(depth_and_ranges_keep_replies_small),
      world_test(bad_paths_name_the_place),
      world_test(a_root_may_have_any_name),
      world_test(pointers_are_links),
      world_test(a_link_does_not_read_what_may_be_gone),
      world_test(the_list_has_roots_and_what_they_own),
      world_test(ten_thousand_objects_are_searched_and_paged),
      world_test(cycles_end),
      world_test(a_long_chain_is_followed_as_far_as_the_limit),
      world_test(an_id_stays_with_its_object),
      world_test(an_id_outlasts_the_link_that_gave_it),
      world_test(an_id_dies_with_its_object),
      world_test(an_id_dies_when_its_object_is_freed_with_no_word),
      world_test(an_element_that_another_replaces_is_dead),
      world_test(ids_that_go_unused_are_dropped),
      world_test(net_transient_data_is_never_sent),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
