/* Two reloaders in one registry, and the rarer kinds of storage. */
/* Fixtures: reload/versions */
#define _POSIX_C_SOURCE 200809L
#include "reload_support.h"

#include <albedo/serial.h>

#include "reflect/registry/model.h"

static char yard_library[128];
static alb_reloader *yard_reloader;

static void reload_yard(const char *version) {
  bool reloaded = false;
  install_at(yard_library, version);
  assert_ok(alb_reloader_poll(yard_reloader, &reloaded, &the.error));
  assert_true(reloaded);
}

static void open_both_with(alb_allocator allocator) {
  open_game_with(allocator, NULL);
  (void)snprintf(yard_library, sizeof yard_library, "%s/yard.so", folder);
  install_at(yard_library, "yard-ONE");
  yard_reloader = alb_reloader_open(the.registry, "yard", yard_library, NULL, &the.error);
  assert_non_null(yard_reloader);
  run(L, "y = require 'yard'");
  make("yard", "Yard");
}

static int open_both(void **state) {
  (void)state;
  open_both_with(NULL);
  return 0;
}

/* It counts on being told each block's size. */
static int open_with_ledger(void **state) {
  (void)state;
  open_both_with(ledger_allocate);
  return 0;
}

static int close_both(void **state) {
  alb_release(the.registry, NULL, root("yard"));
  alb_reloader_close(yard_reloader);
  unlink(yard_library);
  close_game(state);
  assert_int_equal(the.memory.bytes, 0);
  return 0;
}

static void *give_block(const char *field, size_t size) {
  return *(void **)field_of("yard", field) = alb_allocate(&the.registry->memory, size);
}

TEST(each_library_follows_the_others_reload) {
  make("ship", "game.Ship");
  run(L, "yard.dock.ship = ship; ship:equip(); yard.price = ship.price; ship.price = y.yard_price");
  *(void **)field_of("ship", "user") = root("yard");
  reload_to("TWO");
  assert_lua(L, "yard.dock.ship.shield == 50 and yard.price(1) == 3 and ship.price(1) == 4");
  reload_yard("yard-TWO");
  assert_lua(L, "yard.dock.ship == ship and yard.price(1) == 3 and ship.price(1) >= 28");
  assert_ptr_equal(*(void **)field_of("ship", "user"), root("yard"));
  run(L, "ship.slots = {}");
  reload_to("ONE");
  reload_yard("yard-ONE");
  assert_lua(L, "yard.dock.ship.legacy == 0 and yard.price(1) == 2 and ship.price(1) == 4");
}

static int reload_game(lua_State *state) {
  (void)state;
  reload_to("TWO");
  return 0;
}

TEST(a_waiting_call_keeps_its_table_while_the_other_library_reloads) {
  lua_register(L, "reload_game", reload_game);
  run(L, "function yard.price(base)"
         "  if base == 1 then"
         "    reload_game(); assert(yard:quote{10, 20, 30} + yard:quote{40, 50, 60} == 210)"
         "    for _ = 1, 4 do collectgarbage() end"
         "  end;"
         "  return base "
         "end");
  assert_lua(L, "yard:quote{1, 2, 3} == 6");
}

TEST(a_named_text_keeps_its_identity) {
  reload_yard("yard-TWO");
  assert_lua(L, "yard:is_open() and yard.state == 'open'");
}

TEST(a_map_with_string_keys_is_built_anew) {
  run(L, "yard.index.tea = {weight = 1}; yard.index.rum = {weight = 2}; rum = yard.index.rum");
  reload_yard("yard-TWO");
  assert_lua(L, "#yard.index == 2 and yard.index.tea.weight == 1 and rum.weight == 2");
  assert_lua(L, "rum.added[3] == 0");
  alb_destroy(the.registry, NULL, root("yard"));
}

TEST(a_container_may_hold_its_elements_in_itself) {
  run(L, "yard.stack = {{weight = 1}, {weight = 2}}; second = yard.stack[2]");
  lua_getglobal(L, "second");
  *(void **)field_of("yard", "picked") = alb_lua_to(L, -1, type_named("Crate"), 0, &the.error);
  lua_pop(L, 1);
  for (int i = 0; i < 2; i++) {
    reload_yard(i ? "yard-ONE" : "yard-TWO");
    assert_lua(L, "#yard.stack == 2 and yard.stack[1].weight == 1 and second.weight == 2");
    assert_lua(L, "yard.picked == second");
  }
}

TEST(blocks_are_carried_at_their_true_sizes) {
  int *pallet = give_block("pallet", 4 * sizeof(int));
  pallet[0] = 3;
  pallet[3] = 9;
  *(void **)field_of("yard", "picked") = &pallet[3];
  ((int *)give_block("row", 5 * sizeof(int)))[1] = 7;
  *(int *)field_of("yard", "row_count") = 2;
  *(int *)field_of("yard", "row_room") = 5;
  reload_yard("yard-TWO");
  assert_lua(L, "#yard.pallet.crates == 3 and yard.pallet.crates[3].weight == 9");
  assert_lua(L, "yard.picked.weight == 9 and yard.row[2].weight == 7 and yard.row_room == 5");
}

#define pair_test(test) cmocka_unit_test_setup_teardown(test, open_both, close_both)

int main(void) {
  const struct CMUnitTest tests[] = {
      pair_test(each_library_follows_the_others_reload),
      pair_test(a_waiting_call_keeps_its_table_while_the_other_library_reloads),
      pair_test(a_named_text_keeps_its_identity),
      pair_test(a_map_with_string_keys_is_built_anew),
      pair_test(a_container_may_hold_its_elements_in_itself),
      pair_test(blocks_are_carried_at_their_true_sizes),
      cmocka_unit_test_setup_teardown(blocks_are_carried_at_their_true_sizes, open_with_ledger,
                                      close_both),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
