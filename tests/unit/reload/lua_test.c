/* All that scripts and mods hold follows a native reload. */
/* Fixtures: reload/versions */
#define _POSIX_C_SOURCE 200809L
#include "reload_support.h"

#include <albedo/mods.h>
#include <sys/stat.h>

TEST(references_keep_their_identity_in_every_state) {
  make("ship", "Ship");
  run(L, "seen = {[ship] = true}; pos = ship.pos");
  reload_to("TWO");
  set_global(L, "again", "Ship", root("ship"));
  assert_lua(L, "rawequal(again, ship) and seen[again] and rawequal(pos, ship.pos)");
  run(L, "ship.shield = 3; pos.z = 4; ship.heading.x = 5");
  assert_lua(L, "rawequal(ship.heading, ship.heading)");
  assert_lua(other, "ship.shield == 3 and ship.pos.z == 4 and ship.heading.x == 5");
  assert_raises(L, "return ship.legacy", "Ship has no field 'legacy'");
  alb_destroy(the.registry, NULL, root("ship"));
  assert_raises(L, "return pos.x", "destroyed");
  assert_raises(other, "return ship.shield", "destroyed Ship");
}

TEST(views_follow_or_end_with_their_fields) {
  make("ship", "Ship");
  make("world", "World");
  run(L, "ship:add_item(1); ship:add_item(2); world.stock = {{}, {weight = 8}}; ship.tag = 1;"
         "slots, items, item, cargo = ship.slots, ship.items, ship.items[2], ship.load.cargo;"
         "stocked, gone, shelf, origin = world.stock[2], ship.legacy_pos, m.shelf, m.origin;"
         "slots[2] = 5; cargo.weight = 9; shelf[2].weight = 6; origin.y = 7; unit = m.unit");
  reload_to("TWO");
  assert_lua(L, "#slots == 4 and slots[2] == 5 and rawequal(slots, ship.slots)");
  assert_lua(L, "rawequal(items, ship.items) and rawequal(item, items[2]) and item.weight == 2");
  assert_lua(L, "item.size.x == 0 and cargo.weight == 9 and stocked.weight == 8");
  assert_lua(L, "shelf[2].weight == 6 and origin.y == 7 and origin == m.origin and unit.x == 2");
  assert_raises(L, "return gone.x", "destroyed Vec");
}

TEST(a_minimal_state_refuses_a_reload_until_it_closes) {
  lua_State *minimal = new_plain_state();
  assert_ok(alb_lua_open_minimal(minimal, the.registry, &the.error));
  assert_refused("TWO", "alb_lua_open_minimal cannot follow a native reload");
  assert_lua(minimal, "require 'game'.game_version() == 1");
  assert_lua(L, "m.game_version() == 1");
  lua_close(minimal);
  reload_to("ONE-BARE");
  reload_to("TWO");
  assert_lua(L, "m.game_version() == 2");
}

TEST(hot_objects_cool) {
  make("ship", "Ship");
  run(L, "for i = 1, 100 do local _ = ship.pos, ship.legacy_pos, ship.wander end; ship.pos.y = 3");
  reload_to("TWO");
  run(L, "for i = 1, 100 do assert(ship.pos.y == 3 and ship:wander() == 200 and ship.heading) end");
  assert_raises(L, "return ship.legacy_pos", "no field 'legacy_pos'");
}

TEST(types_modules_and_added_methods_stay) {
  run(L, "Ship, Kind, Pair = m.Ship, m.Kind, albedo.type 'Vec[2]'; assert(m.KIND_BOSS == 2);"
         "function Ship:double() return 2 * self.score end; function m.helper() return 1 end");
  reload_to("TWO");
  assert_lua(L, "rawequal(Ship, m.Ship) and Ship{score = 4, shield = 1}:double() == 8");
  assert_lua(L, "Kind.KIND_BOSS == 0 and m.KIND_BOSS == 0 and m.helper() == 1");
  assert_lua(L, "rawequal(m, require 'game') and Pair.size == 2 * m.Vec.size");
}

TEST(held_functions_call_the_new_code) {
  make("ship", "Ship");
  run(L, "ship:equip(); version, scale, retired = m.game_version, m.game_scale, m.game_retired;"
         "price, wander = ship.price, ship.wander; assert(scale(2) == 4 and (m.Vec() + m.Vec()))");
  for (int round = 0; round < 2; round++) {
    reload_to("TWO");
    assert_lua(L, "version() == 2 and rawequal(version, m.game_version) and scale(2, 1.5) == 3");
    assert_lua(L, "price(1) == 3 and wander(ship) == 200 and (m.Vec{x = 1} + m.Vec{x = 2}).x == 3");
    assert_raises(L, "retired()", "game_retired: a reload has removed it from module 'game'");
    run(L, "ship.slots = {}");
    reload_to("ONE");
    assert_lua(L, "version() == 1 and scale(2) == 4 and retired() == 1 and price(1) == 2");
    assert_raises(L, "scale(2, 1.5)", "expected 1 argument");
  }
  run(L, "ship.price = nil");
  reload_to("ONE-BARE");
  assert_raises(L, "price(1)", "replaced by a reload");
}

TEST(a_table_that_was_passed_earlier_holds_no_constant) {
  reload_to("TWO");
  assert_lua(L, "m.game_last_kind{m.KIND_SWARM} == m.KIND_SWARM");
  reload_to("ONE");
  assert_lua(L, "m.game_last_kind{m.KIND_BOSS} == 2");
}

TEST(values_that_lua_owns_are_carried) {
  run(L,
      "v, item, own = m.Vec(1, 2), m.Item{weight = 3}, m.Ship{score = 5}; pos = own.pos; pos.y = 6;"
      "list = albedo.array(m.Vec, 3); second = list[2]; second.x = 7; made = m.ship_new();"
      "blob = m.Blob{items = {{weight = 1}, {weight = 2}}}; made.score = 8; probe = m.Probe()");
  run(L, "grid = albedo.new 'Vec[2][3]'");
  reload_to("TWO");
  collect_all(L);
  assert_lua(L, "v.x == 1 and v.y == 2 and v.z == 0 and (v + v).y == 4 and own.shield == 50");
  assert_lua(L, "pos.y == 6 and rawequal(pos, own.pos) and second.x == 7 and list[2].x == 7");
  assert_lua(L, "#blob.items == 2 and blob.items[2].weight == 2 and made:wander() == 208");
  assert_raises(L, "return grid[2][3].x", "destroyed Vec[2][3]");
  run(L, "item.size.x = 9; item.maker = m.Ship{score = 11}; collectgarbage()");
  assert_lua(L, "item.weight == 3 and rawequal(item.size, item.size) and item.maker.score == 11");
  run(L, "own, pos, made, item = nil");
  collect_all(L);
  assert_lua(L, "m.ships_alive == 0");
  reload_to("ONE-BARE");
  assert_raises(L, "return probe.range", "destroyed Drone");
}

TEST(values_are_found_wherever_scripts_keep_them) {
  run(L, "local up = m.Vec(1, 0); function upvalue() return up end; keys = {[m.Vec(2, 0)] = true};"
         "meta = setmetatable({}, {m.Vec(3, 0)}); getmetatable('').kept = m.Vec(4, 0);"
         "co = coroutine.wrap(function(...) local v = m.Vec(5, 0); coroutine.yield();"
         "  return v.x + v.z, (...).x + (...).z end); co(m.Vec(6, 0))");
  assert_int_equal(luaL_dostring(L, "return m.Vec(7, 0)"), LUA_OK);
  reload_to("TWO");
  lua_setglobal(L, "stacked");
  run(L, "for x, v in ipairs{upvalue(), next(keys), getmetatable(meta)[1], getmetatable('').kept}"
         "do assert(v.x + v.z == x) end; local a, b = co(); assert(a == 5 and b == 6)");
  assert_lua(L, "stacked.x + stacked.z == 7");
}

TEST(a_value_that_only_a_finalizer_holds_is_an_error_to_use) {
  run(L, "local meta = {}; function meta.__gc(self) if wanted then found = self.v else "
         "setmetatable(self, meta) end end; setmetatable({v = m.Vec(1, 2)}, meta)");
  reload_to("TWO");
  run(L, "wanted = true; collectgarbage()");
  assert_raises(L, "found.x = 1", "value from before a reload has no field 'x'");
  assert_raises(L, "m.vec_add(found, found)", "expected Vec");
}

/* Each is unsafe unless it follows: it has an element's size, an offset or an address in it. */
static const char delicate[] =
    "ship:equip(); world.stock = {{}, {weight = 8}};"
    "local list, own, ops = albedo.array(m.Vec, 3), m.Ship(), m.Ops{fire = ship.ops.fire};"
    "list[3].y = 4; own:equip();"
    "return {list = list, last = list[3], stocked = world.stock[2], own = own, ops = ops,"
    "  price = ship.price}";

static void assert_followed(void) {
  assert_lua(L, "found.list[3].y == 4 and found.last.y == 4 and found.stocked.weight == 8");
  assert_lua(L, "found.own.shield == 50 and found.ops.fire() == 20 and found.price(1) == 3");
}

TEST(what_only_a_finalizer_holds_follows_if_it_must) {
  make("ship", "Ship");
  make("world", "World");
  assert_int_equal(luaL_dostring(L, delicate), LUA_OK);
  lua_setglobal(L, "held");
  run(L, "local meta = {}; function meta.__gc(self) if wanted then found = self else "
         "setmetatable(self, meta) end end; own = held.own; setmetatable(held, meta); held = nil");
  reload_to("TWO");
  run(L, "wanted = true; collectgarbage()");
  assert_followed();
}

static int reload_to_two(lua_State *state) {
  (void)state;
  reload_to("TWO");
  return 0;
}

TEST(what_only_the_hosts_stack_holds_follows_if_it_must) {
  make("ship", "Ship");
  make("world", "World");
  assert_int_equal(luaL_dostring(L, delicate), LUA_OK);
  lua_pushcfunction(L, reload_to_two);
  lua_call(L, 0, 0);
  lua_setglobal(L, "found");
  assert_followed();
}

TEST(held_members_obey_new_annotations) {
  make("gauge", "Gauge");
  run(L, "own = m.Gauge(); rests = {gauge.rest, own.rest}; marks = {gauge.marks[2], own.marks[2]}");
  make("ship", "Ship");
  *(void **)field_of("ship", "aim") = field_of("gauge", "marks");
  run(L, "aimed = gauge.marks[1]; assert(rawequal(aimed, ship.aim))");
  reload_to("ONE-STRICT");
  assert_raises(L, "aimed.x = 11", "out of range (0 to 10)");
  assert_raises(L, "rests[1].x = 1", "read-only");
  assert_raises(L, "rests[2].x = 1", "read-only");
  assert_raises(L, "marks[1].x = 11", "out of range (0 to 10)");
  assert_raises(L, "marks[2].x = 11", "out of range (0 to 10)");
  assert_lua(L, "rawequal(rests[1], gauge.rest) and rawequal(marks[1], gauge.marks[2])");
  reload_to("ONE");
  run(L, "for i = 1, 2 do rests[i].x = 1; marks[i].x = 11 end");
  assert_lua(L, "rawequal(rests[1], gauge.rest) and gauge.rest.x == 1 and own.marks[2].x == 11");
}

TEST(a_held_element_stores_a_link_at_its_new_offset) {
  make("gauge", "Gauge");
  run(L, "second = gauge.beacons[2]");
  reload_to("TWO");
  make("ship", "Ship");
  run(L, "second.owner = ship");
  assert_lua(other, "gauge.beacons[2].owner == ship");
  alb_destroy(the.registry, NULL, root("ship"));
  assert_lua(other, "gauge.beacons[2].owner == nil");
}

TEST(links_hold_and_are_put_back) {
  make("ship", "Ship");
  make("escort", "Ship");
  run(L, "ship:equip()");
  *(void **)field_of("ship", "target") = root("escort");
  run(L, "ship.target = m.Ship{score = 3}; ship.aim = m.Vec(4, 5); escort.target = ship;"
         "think = function(self) return self.shield end; ship.think = think;"
         "ship.price = function() return -1 end");
  reload_to("TWO");
  collect_all(L);
  assert_lua(L, "ship.target.score == 3 and ship.aim.y == 5 and ship.think == think");
  assert_lua(other, "ship.think(ship) == 50 and ship.price(1) == -1 and m.ships_alive == 3");
  close_state(&L);
  assert_lua(other, "ship.target == escort and ship.aim == nil and m.ships_alive == 2");
  assert_lua(other, "ship.think(ship) == 200 and ship.price(1) == 3");
}

TEST(a_link_still_hears_of_its_targets_end_and_lets_go) {
  make("ship", "Ship");
  make("escort", "Ship");
  run(L, "escort.target = ship; ship.target = m.Ship()");
  reload_to("TWO");
  run(L, "ship.target = nil");
  collect_all(L);
  assert_lua(L, "m.ships_alive == 2");
  alb_destroy(the.registry, NULL, root("ship"));
  assert_lua(L, "escort.target == nil");
}

static void *resolve_root(void *name, uint64_t id) { return id == 1 ? root(name) : NULL; }

TEST(a_handle_follows_its_resolver) {
  static const alb_resolver by_name = {resolve_root, "ship"};
  make("ship", "Ship");
  assert_ok(alb_lua_push_id(L, type_named("Ship"), &by_name, 1, 0, &the.error));
  lua_setglobal(L, "handle");
  run(L, "pos = handle.pos; pos.y = 2");
  reload_to("TWO");
  assert_ok(alb_lua_push_id(L, type_named("Ship"), &by_name, 1, 0, &the.error));
  lua_setglobal(L, "again");
  assert_lua(L, "rawequal(handle, again) and handle.shield == 50 and pos.y == 2");
}

static char printed[256];

static void note_print(void *context, const char *mod, const char *text) {
  (void)mod;
  (void)snprintf(context, sizeof printed, "%s", text);
}

TEST(a_mod_keeps_its_overrides_and_data) {
  static const char source[] =
      "local game = require 'game'\n"
      "local ship = mod.root 'ship'; mod.data(ship).mark = 'kept'; local v = game.Vec(1, 2)\n"
      "mod.override(ship, 'price', function(earlier, base) return 100 * earlier(base) end)\n"
      "mod.on('tick', function() print(mod.data(ship).mark, ship.shield, v.y + v.z) end)";
  char mod[128], init[160];
  (void)snprintf(mod, sizeof mod, "%s/greed", folder);
  (void)snprintf(init, sizeof init, "%s/init.lua", mod);
  assert_int_equal(mkdir(mod, 0700), 0);
  write_file(init, source, strlen(source));
  make("ship", "Ship");
  run(L, "ship:equip()");
  alb_mods_options options = {.context = printed, .print = note_print};
  alb_mods *mods = alb_mods_create(the.registry, &options, &the.error);
  assert_ok(alb_mods_expose(mods, "Ship Vec ship", &the.error));
  assert_ok(alb_mods_load(mods, folder, &the.error));
  assert_string_equal(alb_mod_at(mods, 0)->reason, "");
  assert_refused("ONE-BARE", "Ship.price points to markup");
  reload_to("TWO");
  alb_mods_tick(mods, 1);
  assert_string_equal(printed, "kept\t50\t2.0");
  assert_lua(L, "ship.price(1) == 300");
  alb_mods_destroy(mods);
  assert_lua(L, "ship.price(1) == 3");
  unlink(init);
  rmdir(mod);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(references_keep_their_identity_in_every_state),
      game_test(views_follow_or_end_with_their_fields),
      game_test(a_minimal_state_refuses_a_reload_until_it_closes),
      game_test(hot_objects_cool),
      game_test(types_modules_and_added_methods_stay),
      game_test(held_functions_call_the_new_code),
      game_test(a_table_that_was_passed_earlier_holds_no_constant),
      game_test(values_that_lua_owns_are_carried),
      game_test(values_are_found_wherever_scripts_keep_them),
      game_test(a_value_that_only_a_finalizer_holds_is_an_error_to_use),
      game_test(what_only_a_finalizer_holds_follows_if_it_must),
      game_test(what_only_the_hosts_stack_holds_follows_if_it_must),
      game_test(held_members_obey_new_annotations),
      game_test(a_held_element_stores_a_link_at_its_new_offset),
      game_test(links_hold_and_are_put_back),
      game_test(a_link_still_hears_of_its_targets_end_and_lets_go),
      game_test(a_handle_follows_its_resolver),
      game_test(a_mod_keeps_its_overrides_and_data),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
