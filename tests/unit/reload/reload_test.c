/* Native reload carries objects over, whatever changes. Lua only serves to look at them here. */
/* Fixtures: reload/versions */
#define _POSIX_C_SOURCE 200809L
#include "reflect/object/factory.h"
#include "reload_support.h"

#include <albedo/serial.h>

TEST(changed_code_runs_and_objects_stay) {
  void *ship = make("ship", "Ship");
  const alb_type *type = type_named("Ship");
  const alb_function *version = alb_find_function(the.registry, "game_version", NULL);
  run(L, "ship:equip(); ship.score = 3");
  assert_ok(poll_for(false));
  reload_to("ONE-TUNED");
  assert_int_equal(((int (*)(void))alb_function_address(version))(), 11);
  assert_ptr_equal(root("ship"), ship);
  assert_ptr_equal(type_named("Ship"), type);
  assert_lua(L, "ship.think(ship) == 1103 and ship.price(1) == 12 and ship.ops.fire() == 110");
  assert_lua(L, "ship.name == 'Argo'");
  assert_string_equal(warnings, "");
  assert_ok(poll_for(false));
}

TEST(fields_are_carried_by_name) {
  void *ship = make("ship", "Ship");
  const alb_type *type = type_named("Ship");
  run(L, "ship.pos = {1.5, 2.5}; ship.health = 80; ship.score = -7; ship.slots = {4, 5};"
         "ship.level = 6; ship.kind = 'KIND_TANK'; ship.perks = m.PERK_FAST | m.PERK_TOUGH;"
         "ship.cache = 42; ship.cell = {8, 9}; ship.legacy = 1");
  reload_to("TWO");
  assert_ptr_not_equal(root("ship"), ship);
  assert_ptr_equal(alb_created_type(the.registry, root("ship")), type);
  assert_null(alb_created_type(the.registry, ship));
  assert_lua(L, "ship.pos.x == 1.5 and ship.pos.y == 2.5 and ship.hull == 80 and ship.score == -7");
  assert_lua(L, "table.concat(albedo.totable(ship.slots), ' ') == '4 5 0 9' and ship.level == 6");
  assert_lua(L, "ship.kind == m.KIND_HEAVY and ship.perks == 5 and ship.cache == 42");
  assert_lua(L, "ship.cell.x == 8 and ship.cell.y == 9");
  assert_contains(warnings, "Ship.legacy is removed");
}

TEST(added_fields_start_as_init_says_and_leave_no_trace) {
  make("ship", "Ship");
  reload_to("TWO");
  assert_lua(L, "ship.shield == 50 and ship.pos.z == 7 and ship.motto == 'onward'");
  assert_ptr_equal(*(void **)field_of("ship", "self_heading"), field_of("ship", "heading"));
  assert_lua(L, "ship.serial == 1 and m.ships_made == 1 and m.ships_alive == 1");
}

TEST(pointers_follow_their_targets) {
  make("a", "Ship");
  make("b", "Ship");
  int outside = 0;
  *(void **)field_of("a", "target") = root("b");
  *(void **)field_of("b", "target") = root("a");
  *(void **)field_of("a", "aim") = field_of("b", "pos");
  *(void **)field_of("a", "user") = root("b");
  *(void **)field_of("b", "user") = &outside;
  reload_to("TWO");
  assert_ptr_equal(*(void **)field_of("a", "target"), root("b"));
  assert_ptr_equal(*(void **)field_of("b", "target"), root("a"));
  assert_ptr_equal(*(void **)field_of("a", "aim"), field_of("b", "pos"));
  assert_ptr_equal(*(void **)field_of("a", "user"), root("b"));
  assert_ptr_equal(*(void **)field_of("b", "user"), &outside);
}

TEST(pointers_into_the_library_are_found_again) {
  make("ship", "Ship");
  run(L, "ship:equip()");
  reload_to("TWO");
  assert_lua(L, "ship.think == m.ship_wander and ship.think(ship) == 200 and ship.price(1) == 3");
  assert_lua(L, "ship.ops.fire() == 20 and ship.name == 'Argo'");
}

TEST(an_owned_array_keeps_its_unseen_room) {
  make("ship", "Ship");
  run(L, "ship:add_item(5); ship:add_item(6)");
  *(char **)field_of("ship", "favourite") =
      *(char **)field_of("ship", "items") + alb_type_size(type_named("Item"));
  reload_to("TWO");
  run(L, "ship:add_item(7); ship:add_item(8)");
  assert_lua(L, "#ship.items == 4 and ship.items[1].weight == 5 and ship.items[4].weight == 8");
  assert_ptr_equal(*(char **)field_of("ship", "favourite"),
                   *(char **)field_of("ship", "items") + alb_type_size(type_named("Item")));
}

TEST(a_pointer_may_be_just_past_an_array) {
  make("ship", "Ship");
  make("world", "World");
  run(L, "ship:add_item(5)");
  *(char **)field_of("ship", "favourite") =
      *(char **)field_of("ship", "items") + alb_type_size(type_named("Item"));
  *(int **)field_of("world", "counter") = (int *)field_of("ship", "slots") + 2;
  reload_to("TWO");
  assert_ptr_equal(*(char **)field_of("ship", "favourite"),
                   *(char **)field_of("ship", "items") + alb_type_size(type_named("Item")));
  assert_ptr_equal(*(int **)field_of("world", "counter"), (int *)field_of("ship", "slots") + 2);
}

TEST(a_base_pointer_leads_to_its_derived_object) {
  make("ship", "Ship");
  *(void **)field_of("ship", "parts") = make("engine", "Engine");
  *(int *)field_of("ship", "part_count") = 1;
  run(L, "engine.id = 3; engine.thrust = 900");
  reload_to("TWO");
  assert_ptr_equal(*(void **)field_of("ship", "parts"), root("engine"));
  assert_lua(L, "engine.id == 3 and engine.thrust == 900 and engine.wear == 0");
}

TEST(a_tagged_union_carries_its_active_member) {
  make("a", "Ship");
  make("b", "Ship");
  run(L, "a.tag = 1; a.load.cargo.weight = 12; b.tag = 2");
  *(void **)field_of("b", "load") = root("a");
  reload_to("TWO");
  assert_lua(L, "a.load.cargo.weight == 12 and b.load.escort == a");
}

TEST(containers_are_built_anew_in_an_owner_that_stays) {
  void *world = make("world", "World");
  make("ship", "Ship");
  run(L, "world.stock = {{weight = 1}, {weight = 2}}; world.prices.KIND_BOSS = {weight = 30};"
         "world.prices.KIND_SCOUT = {weight = 10}");
  *(char **)field_of("ship", "favourite") =
      *(char **)field_of("world", "stock") + alb_type_size(type_named("Item"));
  reload_to("TWO");
  assert_ptr_equal(root("world"), world);
  assert_lua(L, "#world.stock == 2 and world.stock[1].weight == 1 and world.stock[2].price == 0");
  assert_lua(L, "world.prices.KIND_BOSS.weight == 30 and world.prices.KIND_SCOUT.weight == 10");
  assert_lua(L, "world.prices.KIND_SWARM == nil and ship.favourite.weight == 2");
}

TEST(a_container_may_keep_its_room_beside_its_field) {
  make("full", "Rack");
  make("empty", "Rack");
  run(L, "full.items = {{}, {}, {}, {}}; full.items = {{weight = 5}}; empty.items = {{}, {}}");
  *(size_t *)field_of("empty", "count") = 0;
  reload_to("TWO");
  assert_lua(L, "#full.items == 1 and full.items[1].weight == 5 and #empty.items == 0");
  run(L, "full.items = {{}, {}, {}, {}, {}, {}}; empty.items = {{}, {weight = 2}}");
  assert_lua(L, "#full.items == 6 and empty.items[2].weight == 2");
}

TEST(what_loading_made_is_carried_and_saves_again) {
  assert_int_equal(
      luaL_dostring(
          L,
          "route = albedo.decode(m.Route, albedo.encode("
          "m.Route{stops = {{1, 2}, {3, 4}}}, 'binary')); return albedo.encode(route, 'binary')"),
      LUA_OK);
  size_t size = 0;
  const char *bytes = lua_tolstring(L, -1, &size);
  void *route = make("loaded", "Route");
  assert_ok(alb_decode(the.registry, bytes, size, type_named("Route"), route, NULL, &the.error));
  reload_to("TWO");
  assert_int_equal((uintptr_t)root("loaded") % 64, 0);
  assert_lua(L, "loaded.stops[2].y == 4 and route.stops[2].y == 4 and route.stops[2].z == 0");
  assert_lua(L, "albedo.decode(m.Route, albedo.encode(loaded, 'binary')).stops[1].x == 1");
  alb_release(the.registry, NULL, root("loaded"));
}

TEST(a_loaded_object_is_reached_only_through_its_owner) {
  const char *text =
      "{\"parts\": [{\"$type\": \"Engine\", \"thrust\": 9}, {\"$type\": \"Engine\"}]}";
  assert_ok(
      alb_decode(the.registry, text, strlen(text), NULL, make("ship", "Ship"), NULL, &the.error));
  void **parts = (void **)field_of("ship", "parts"), *freed = parts[1];
  free(freed);
  parts[1] = NULL;
  reload_to("TWO");
  void *engine = *(void **)field_of("ship", "parts");
  assert_ptr_equal(alb_created_type(the.registry, engine), type_named("Engine"));
  set_global(L, "engine", "Engine", engine);
  assert_lua(L, "engine.thrust == 9 and engine.wear == 0");
  assert_int_equal(alb_origin_of(the.registry, engine), ALB_ORIGIN_OWNED);
  alb_destroy(the.registry, NULL, engine);
  *(void **)field_of("ship", "parts") = NULL;
}

TEST(a_loaded_root_that_a_script_destroys_is_forgotten) {
  run(L, "for i = 1, 3 do m.ship_free((albedo.decode(m.Ship, '{}'))) end");
  assert_null(alb_created_from(the.registry, 0));
  reload_to("TWO");
}

TEST(a_long_list_takes_no_stack) {
  make("world", "World");
  run(L, "world:grow_chain(200000)");
  reload_to("TWO");
  assert_lua(L, "world:sum_chain() == 200000 * 200001 // 2");
}

TEST(globals_are_carried_and_constants_are_not) {
  make("ship", "Ship");
  *(void **)alb_variable_address(alb_find_variable(the.registry, "leader", NULL)) = root("ship");
  const alb_variable *origin = alb_find_variable(the.registry, "origin", NULL);
  *(void **)field_of("ship", "aim") = alb_variable_address(origin);
  run(L, "m.origin.y = 4; m.shelf[2].weight = 6");
  reload_to("TWO");
  assert_lua(L,
             "m.leader == ship and m.origin.y == 4 and m.shelf[2].weight == 6 and m.unit.x == 2");
  assert_ptr_equal(*(void **)field_of("ship", "aim"), alb_variable_address(origin));
}

TEST(a_new_version_runs_its_migrate_hook) {
  make("tank", "Tank");
  run(L, "tank.gallons = 10; tank.spare = 2");
  *(const char **)field_of("tank", "label") = "abc";
  int *cans = malloc(2 * sizeof *cans);
  cans[0] = 100;
  cans[1] = 200;
  *(int **)field_of("tank", "cans") = cans;
  *(int *)field_of("tank", "can_count") = 2;
  void *ship = make("ship", "Ship");
  *(void **)field_of("tank", "ship") = ship;
  reload_to("TWO");
  assert_lua(L, "tank.litres == 40 + 3 + 300 + 50 and tank.spare == 2");
  assert_null(strstr(warnings, "gallons"));
}

TEST(a_renamed_type_keeps_its_objects) {
  make("probe", "Probe");
  run(L, "probe.range = 5");
  reload_to("TWO");
  assert_string_equal(alb_type_name(alb_find_root(the.registry, "probe").type), "Drone");
  assert_lua(L, "probe.range == 5 and probe.charge == 0");
}

TEST(unreflected_members_are_kept) {
  make("secret", "Secret");
  run(L, "secret:set(); secret.shown = 1; secret.last = 2");
  reload_to("TWO");
  assert_lua(L, "secret:get() == 'unseen' and secret.shown == 1 and secret.last == 2");
}

typedef struct host_state {
  void *thing, *ship, *cell;
} host_state;
static host_state held;

static const alb_module_desc *const host =
    MODULE("host",
           TYPES(STRUCT("Point", 8, FIELDS(FIELD("int", "x", 0), FIELD("int", "y", 4))),
                 {.name = "Ship", .kind = ALB_KIND_OPAQUE},
                 {.name = "Dock",
                  .kind = ALB_KIND_STRUCT,
                  .size = sizeof(void *) + 8,
                  .align = _Alignof(void *),
                  FIELDS(FIELD("Ship *", "ship", 0), FIELD("int[2]", "berths", sizeof(void *)))},
                 STRUCT("Held", sizeof(host_state),
                        FIELDS(FIELD("void *", "thing", 0),
                               FIELD("Ship *", "ship", offsetof(host_state, ship)),
                               FIELD("Point *", "cell", offsetof(host_state, cell))))),
           VARIABLES({.name = "held", .address = &held, .spelling = "Held"}));

static int open_with_host(void **state) {
  (void)state;
  open_game_with(NULL, host);
  return 0;
}

static int open_before_host(void **state) {
  open_game(state);
  add_module(host);
  return 0;
}

TEST(the_hosts_pointers_follow_and_its_types_cannot_change) {
  make("ship", "game.Ship");
  held = (host_state){root("ship"), root("ship"), field_of("ship", "cell")};
  const alb_type *point = type_named("host.Point");
  struct {
    void *ship;
    int berths[2];
  } dock = {root("ship"), {1, 2}};
  set_global(L, "dock", "Dock", &dock);
  run(L, "berths = dock.berths");
  assert_refused("ONE-SHARED", "Point has changed, but module 'host' has it too");
  for (int i = 0; i < 3; i++) {
    reload_to(i % 2 ? "ONE" : "TWO");
    assert_ptr_equal(held.thing, root("ship"));
    assert_ptr_equal(held.ship, root("ship"));
    assert_ptr_equal(held.cell, field_of("ship", "cell"));
    assert_ptr_equal(type_named("game.Point"), point);
    assert_ptr_equal(dock.ship, root("ship"));
    assert_ptr_equal(type_named("game.Dock"), type_named("host.Dock"));
    assert_lua(L, "dock.ship == ship and berths[2] == 2 and rawequal(berths, dock.berths)");
    run(L, "ship.slots = {}");
  }
  alb_invalidate(the.registry, NULL, &dock);
}

static size_t count_lines(const char *path, const char *part) {
  char line[1024];
  size_t count = 0;
  FILE *file = fopen(path, "r");
  while (fgets(line, sizeof line, file)) count += strstr(line, part) != NULL;
  assert_int_equal(fclose(file), 0);
  return count;
}

TEST(two_hundred_reloads_keep_the_game_and_leave_no_code_behind) {
  make("world", "World");
  make("ship", "Ship");
  run(L,
      "ship:equip(); ship:add_item(5); world.flagship = ship; world:grow_chain(10);"
      "world.stock = {{weight = 3}}; own, pos, wander = m.Ship{score = 4}, ship.pos, m.ship_wander;"
      "ship.target = own; own.think = function() return 1 end; made = m.ship_new()");
  size_t mappings = count_lines("/proc/self/maps", "game.so"), lua_bytes = 0;
  int free_file = dup(0);
  close(free_file);
  for (int i = 1; i <= 200; i++) {
    reload_to(i % 2 ? "TWO" : "ONE");
    run(L, "pos.x = pos.x + 1; assert(wander(own) == 100 * m.game_version() + 4);"
           "for _, s in ipairs{ship, own, made} do s.slots = {} end");
    collect_all(L);
    if (i == 10) lua_bytes = lua_memory.bytes;
  }
  assert_lua(L,
             "world.flagship.pos.x == 200 and ship.items[1].weight == 5 and ship.name == 'Argo'");
  assert_lua(L, "world:sum_chain() == 55 and world.stock[1].weight == 3 and m.ships_alive == 3");
  assert_lua(L, "rawequal(ship.target, own) and own.think(own) == 1 and ship.ops.fire() == 10");
  assert_int_equal(count_lines("/proc/self/maps", "game.so"), mappings);
  assert_int_equal(dup(0), free_file);
  close(free_file);
  assert_in_range(lua_memory.bytes, 0, lua_bytes + 190 * 1024);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(changed_code_runs_and_objects_stay),
      game_test(fields_are_carried_by_name),
      game_test(added_fields_start_as_init_says_and_leave_no_trace),
      game_test(pointers_follow_their_targets),
      game_test(pointers_into_the_library_are_found_again),
      game_test(an_owned_array_keeps_its_unseen_room),
      game_test(a_pointer_may_be_just_past_an_array),
      game_test(a_base_pointer_leads_to_its_derived_object),
      game_test(a_tagged_union_carries_its_active_member),
      game_test(containers_are_built_anew_in_an_owner_that_stays),
      game_test(a_container_may_keep_its_room_beside_its_field),
      game_test(what_loading_made_is_carried_and_saves_again),
      game_test(a_loaded_object_is_reached_only_through_its_owner),
      game_test(a_loaded_root_that_a_script_destroys_is_forgotten),
      game_test(a_long_list_takes_no_stack),
      game_test(globals_are_carried_and_constants_are_not),
      game_test(a_new_version_runs_its_migrate_hook),
      game_test(a_renamed_type_keeps_its_objects),
      game_test(unreflected_members_are_kept),
      cmocka_unit_test_setup_teardown(the_hosts_pointers_follow_and_its_types_cannot_change,
                                      open_with_host, close_game),
      cmocka_unit_test_setup_teardown(the_hosts_pointers_follow_and_its_types_cannot_change,
                                      open_before_host, close_game),
      game_test(two_hundred_reloads_keep_the_game_and_leave_no_code_behind),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
