/* A reload that fails changes nothing, is reported once, and is tried again. */
/* Fixtures: reload/versions */
#define _GNU_SOURCE
#include "reload_support.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "reflect/registry/model.h"

static void play(void) {
  make("world", "World");
  make("ship", "Ship");
  make("tank", "Tank");
  run(L, "ship:equip(); ship:add_item(5); ship.score = 7; world.flagship = ship; tank.gallons = 1;"
         "world:grow_chain(3); world.stock = {{weight = 3}}; world.prices.KIND_TANK = {weight = 4};"
         "own, pos = m.Ship{score = 4}, ship.pos; ship.target = own; ship.aim = own.pos;"
         "m.origin.x = 2; pos.x = 6; wander = ship.price");
}

static void check_game(int version) {
  assert_int_equal(game_version(), version);
  lua_pushinteger(L, version);
  lua_setglobal(L, "version");
  assert_lua(L, "ship.think(ship) == 100 * version + 7 and ship.ops.fire() == 10 * version");
  assert_lua(L, "world.flagship == ship and ship.items[1].weight == 5 and ship.name == 'Argo'");
  assert_lua(L, "world:sum_chain() == 6 and world.stock[1].weight == 3 and m.origin.x == 2");
  assert_lua(L, "ship.target.score == 4 and pos.x == 6 and wander(1) == 1 + version");
  assert_lua(L, "world.prices[version == 2 and 'KIND_HEAVY' or 'KIND_TANK'].weight == 4");
  assert_lua(other, "ship.score == 7 and m.ships_alive == 2");
}

static void assert_unloadable(const char *part) {
  void *ship = root("ship");
  assert_fails(poll_for(false), ALB_ERROR_UNAVAILABLE, part);
  assert_ok(poll_for(false));
  assert_ptr_equal(root("ship"), ship);
}

TEST(a_file_cut_anywhere_is_refused) {
  size_t size = 0;
  char *bytes = read_version("TWO", &size);
  play();
  for (size_t length = 0; length < size; length += length < 128 ? 7 : 1021) {
    write_file(library, bytes, length);
    assert_unloadable("half-written");
  }
  write_file(library, bytes, size - 1);
  assert_unloadable("half-written");
  check_game(1);
  write_file(library, bytes, size);
  assert_ok(poll_for(true));
  check_game(2);
  free(bytes);
}

TEST(a_file_that_is_sized_but_not_yet_filled_is_refused) {
  size_t size = 0;
  char *bytes = read_version("TWO", &size);
  play();
  for (size_t filled = size - 512; filled > 64; filled /= 2) {
    memset(bytes + filled, 0, size - filled);
    write_file(library, bytes, size);
    assert_unloadable("half-written");
  }
  check_game(1);
  free(bytes);
}

/* Not every file system tells of writers. One that does refuses this lease. */
TEST(a_file_that_is_open_for_writing_waits) {
  install("TWO");
  int writer = open(library, O_WRONLY), reader = open(library, O_RDONLY);
  bool is_told = fcntl(reader, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  close(reader);
  assert_ok(poll_for(!is_told));
  close(writer);
  assert_ok(poll_for(is_told));
  assert_int_equal(game_version(), 2);
}

TEST(a_missing_or_foreign_file_is_refused) {
  play();
  unlink(library);
  assert_unloadable("No such file");
  write_file(library, "int main;", 9);
  assert_unloadable("not a shared library");
  unlink(library);
  assert_int_equal(mkfifo(library, 0600), 0);
  assert_unloadable("not a regular file");
  install("ONE-UNRESOLVED");
  assert_unloadable("undefined symbol: nowhere");
  check_game(1);
  reload_to("TWO");
  check_game(2);
}

/* Installs ONE with every `text` in it changed to another of that length. */
static void install_edited(const char *text, const char *edited) {
  size_t size = 0, length = strlen(text) + 1;
  char *bytes = read_version("ONE", &size);
  for (char *at = bytes; at + length <= bytes + size; at++)
    if (memcmp(at, text, length) == 0) memcpy(at, edited, length);
  write_file(library, bytes, size);
  free(bytes);
}

TEST(another_module_or_a_bad_descriptor_is_refused) {
  play();
  install_edited("game_reflect", "fame_reflect");
  assert_fails(poll_for(false), ALB_ERROR_NOT_FOUND, "no descriptor named game_reflect");
  install_edited("game", "fame");
  assert_fails(poll_for(false), ALB_ERROR_DESCRIPTOR, "is not module 'game'");
  install_edited("Either", "Secret");
  assert_fails(poll_for(false), ALB_ERROR_DUPLICATE, "'Secret' is described twice");
  check_game(1);
}

TEST(a_rewrite_that_keeps_the_size_and_time_is_noticed) {
  struct stat before;
  assert_int_equal(stat(library, &before), 0);
  install_edited("legacy_pos", "legacy_pot");
  assert_int_equal(
      utimensat(AT_FDCWD, library, (struct timespec[]){before.st_atim, before.st_mtim}, 0), 0);
  assert_ok(poll_for(true));
  assert_non_null(alb_find_field(type_named("Ship"), "legacy_pot"));
  assert_int_equal(chmod(library, 0700), 0);
  assert_ok(poll_for(false));
}

TEST(a_value_that_no_longer_fits_is_refused) {
  play();
  run(L, "ship.score = 300");
  assert_refused("ONE-NARROW", "Ship.score: 300 is out of range for int8_t");
  run(L, "ship.score = 7; own.score = 200");
  assert_refused("ONE-NARROW", "Ship.score: 200");
  run(L, "own.score = 4");
  check_game(1);
  reload_to("ONE-NARROW");
  check_game(1);
}

TEST(what_a_smaller_type_cannot_hold_is_refused) {
  make("ship", "Ship");
  reload_to("TWO");
  assert_refused("ONE", "Ship.slots has 4 elements, which do not fit in 2");
  run(L, "ship.slots = {}; ship.kind = 'KIND_SWARM'");
  assert_refused("ONE", "Ship.kind: Kind has no constant 'KIND_SWARM'");
  run(L, "ship.kind = 'KIND_BOSS'; ship.level = 8");
  assert_refused("ONE", "Ship.level: 8 is out of range for its bit-field");
  run(L, "ship.level = 7");
  reload_to("ONE");
  assert_lua(L, "ship.kind == 2 and ship.level == 7");
}

TEST(a_migrate_hook_may_refuse) {
  play();
  run(L, "tank.gallons = -1");
  assert_refused("TWO", "tank_migrate returned false");
  check_game(1);
  assert_lua(L, "tank.gallons == -1");
  assert_string_equal(warnings, "");
}

TEST(a_pointer_with_nowhere_to_go_is_refused) {
  play();
  assert_refused("ONE-BARE", "Ship.price points to markup, which the new library lacks");
  run(L, "world:use_static()");
  assert_refused("ONE-TUNED", "a variable that is not carried over");
  *(void **)field_of("world", "counter") = field_of("ship", "legacy");
  assert_refused("TWO", "World.counter points to a field or variable that is removed");
  *(void **)field_of("world", "counter") = field_of("ship", "score");
  assert_refused("TWO", "World.counter points to what is now int64_t");
  run(L, "world.counter = nil; world.rule = m.game_retired");
  assert_refused("TWO", "World.rule points to game_retired, which the new library lacks");
  *(alb_address *)field_of("world", "rule") =
      alb_function_address(alb_find_function(the.registry, "game_scale", NULL));
  assert_refused("TWO", "World.rule points to game_scale, whose signature no longer fits");
  check_game(1);
}

TEST(declaring_a_static_function_mends_a_change_of_its_name_or_signature) {
  play();
  assert_refused("ONE-TAXED", "markup, which may not fit the pointer's new signature: declare it");
  reload_to("ONE-TAXED-DECLARED");
  assert_lua(L, "ship.price == m.ship_price and ship.price(2, 3) == 5");
}

TEST(a_value_outside_a_new_range_is_kept_with_one_warning) {
  make("gauge", "Gauge");
  make("twin", "Gauge");
  run(L, "gauge.level = 5; gauge.marks[1].x = 10; m.pace = 3");
  reload_to("ONE-STRICT");
  reload_to("ONE");
  assert_string_equal(warnings, "");
  run(L, "gauge.level = 7; twin.level = 7; gauge.marks[2].y = -1; gauge.drift = 1 / 0; m.pace = 4");
  reload_to("ONE-STRICT");
  assert_lua(L, "gauge.level == 7 and m.pace == 4");
  lua_pushstring(L, warnings);
  lua_setglobal(L, "said");
  run(L, "causes, count = {}, 0; for name, cause in said:gmatch '(%S+) keeps [^:]*: ([^\\n]*)' do "
         "causes[name], count = cause, count + 1 end");
  assert_lua(L, "count == 4 and causes['Gauge.level'] == '7 is out of range (0 to 5)'");
  assert_lua(L, "causes['Vec.y']:find '^-1 ' and causes['Gauge.drift']:find 'inf' and causes.pace");
}

TEST(a_changed_type_in_the_hosts_memory_is_refused) {
  float vec[2] = {1, 2};
  play();
  assert_ok(alb_set_root(the.registry, "spot", type_named("Vec"), vec, &the.error));
  assert_refused("TWO", "Vec has changed, but root 'spot' holds one in the host's memory");
  reload_to("ONE-TUNED");
  alb_invalidate(the.registry, NULL, vec);
  set_global(other, "spot", "Vec", vec);
  assert_refused("TWO", "a script refers to one in the host's memory");
  run(other, "spot = nil");
  *(void **)field_of("ship", "aim") = vec;
  assert_refused("TWO", "Ship.aim points to one that cannot move");
  check_game(11);
}

TEST(an_object_whose_type_is_in_doubt_is_refused) {
  make("probe", "Probe");
  assert_refused("ONE-BARE", "Probe is removed, but objects of it exist");
  make("either", "Either");
  run(L, "either.real = 1.5");
  assert_refused("TWO", "nothing tells which member is in use");
  run(L, "either.whole = 0");
  make("ship", "Ship");
  void *engine = calloc(1, alb_type_size(type_named("Engine")));
  *(void **)field_of("ship", "parts") = engine;
  *(int *)field_of("ship", "part_count") = 1;
  assert_refused("TWO", "Engine has changed, and Ship.parts may point to one");
  free(engine);
}

TEST(a_field_of_another_kind_or_a_lost_hidden_member_is_refused) {
  void *probe = make("probe", "Probe");
  assert_refused("ONE-NARROW", "Probe.range was int and is now Vec");
  alb_destroy(the.registry, NULL, probe);
  make("secret", "Secret");
  run(L, "secret:set()");
  assert_refused("ONE-NARROW", "Secret has members that are not reflected, at offset 8");
}

TEST(a_callback_that_takes_a_changed_struct_by_value_is_refused) {
  make("world", "World");
  run(L, "world.judge = function(place) return math.floor(place.y) end");
  assert_refused("TWO", "World.judge points to a function outside the library");
  assert_lua(other, "world.judge{y = 3} == 3");
  run(L, "world.judge = nil");
  reload_to("TWO");
  run(L, "world.judge = function(place) return math.floor(place.z) end");
  assert_lua(other, "world.judge{z = 4} == 4");
}

static int poll_inside(void) { return (int)poll_for(false); }

static int poll_for_lua(lua_State *state) {
  assert_ok(poll_for(lua_toboolean(state, 1)));
  return 0;
}

TEST(a_reload_waits_for_calls_into_the_library) {
  install("TWO");
  alb_address call = alb_function_address(alb_find_function(the.registry, "game_call_back", NULL));
  assert_int_equal(((int (*)(int (*)(void)))call)(poll_inside), 1);
  lua_register(L, "poll", poll_for_lua);
  assert_lua(L, "m.game_call_back(function() poll(false); return 0 end) == 1");
  run(L, "setmetatable({}, {__gc = function() poll(false) end}); collectgarbage()");
  run(L, "local v = m.Vec(1, 2); poll(true); assert(v.y == 2 and v.z == 0)");
}

TEST(opening_fails_cleanly) {
  assert_gives_null(alb_reloader_open(the.registry, "game", library, NULL, &the.error),
                    ALB_ERROR_DUPLICATE, "another module is named 'game'");
  assert_gives_null(alb_reloader_open(the.registry, "other", library, NULL, &the.error),
                    ALB_ERROR_NOT_FOUND, "no descriptor named other_reflect");
  assert_gives_null(alb_reloader_open(the.registry, "game", folder, NULL, &the.error),
                    ALB_ERROR_UNAVAILABLE, "not a regular file");
  assert_gives_null(alb_reloader_open(the.registry, NULL, library, NULL, &the.error),
                    ALB_ERROR_ARGUMENT, "needs a registry");
  assert_ok(alb_unload(the.registry, "game", &the.error));
  install("TWO");
  assert_unloadable("its module has been unloaded");
}

/* The library allocates with malloc, so the sizes that this is told are not checked. */
static int open_with_ledger(void **state) {
  (void)state;
  open_game_with(ledger_allocate, NULL);
  return 0;
}

static void fail_each_allocation(ledger *books) {
  play();
  void *ship = root("ship");
  for (size_t spared = 0;; spared++) {
    install("TWO");
    books->fail_from = books->requests + spared + 1;
    books->fail_to = SIZE_MAX;
    alb_status status = poll_for(true);
    books->fail_to = 0;
    if (status == ALB_OK) break;
    assert_fails(status, ALB_ERROR_MEMORY, "cannot reload");
    assert_ptr_equal(root("ship"), ship);
    check_game(1);
  }
  assert_true(books->refusals > 10);
  check_game(2);
}

TEST(each_allocation_of_the_registrys_may_fail) { fail_each_allocation(&the.memory); }
TEST(each_allocation_of_luas_may_fail) { fail_each_allocation(&lua_memory); }

TEST(each_allocation_of_opening_may_fail) {
  make_folder();
  install("ONE");
  for (reloader = NULL; !reloader;) {
    size_t spared = the.memory.refusals;
    the.memory.fail_from = the.memory.fail_to = the.memory.requests + spared + 1;
    reloader = alb_reloader_open(the.registry, "game", library, NULL, &the.error);
    if (!reloader) assert_fails(the.error.status, ALB_ERROR_MEMORY, "cannot load");
  }
  the.memory.fail_to = 0;
  reload_to("TWO");
  alb_reloader_close(reloader);
  assert_null(alb_find_module(the.registry, "game"));
  unlink(library);
  assert_int_equal(rmdir(folder), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(a_file_cut_anywhere_is_refused),
      game_test(a_file_that_is_sized_but_not_yet_filled_is_refused),
      game_test(a_file_that_is_open_for_writing_waits),
      game_test(a_missing_or_foreign_file_is_refused),
      game_test(another_module_or_a_bad_descriptor_is_refused),
      game_test(a_rewrite_that_keeps_the_size_and_time_is_noticed),
      game_test(a_value_that_no_longer_fits_is_refused),
      game_test(what_a_smaller_type_cannot_hold_is_refused),
      game_test(a_migrate_hook_may_refuse),
      game_test(a_pointer_with_nowhere_to_go_is_refused),
      game_test(declaring_a_static_function_mends_a_change_of_its_name_or_signature),
      game_test(a_value_outside_a_new_range_is_kept_with_one_warning),
      game_test(a_changed_type_in_the_hosts_memory_is_refused),
      game_test(an_object_whose_type_is_in_doubt_is_refused),
      game_test(a_field_of_another_kind_or_a_lost_hidden_member_is_refused),
      game_test(a_callback_that_takes_a_changed_struct_by_value_is_refused),
      game_test(a_reload_waits_for_calls_into_the_library),
      game_test(opening_fails_cleanly),
      cmocka_unit_test_setup_teardown(each_allocation_of_the_registrys_may_fail, open_with_ledger,
                                      close_game),
      game_test(each_allocation_of_luas_may_fail),
      registry_test(each_allocation_of_opening_may_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
