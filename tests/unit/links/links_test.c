/* Pointers that several writers store in turn, or that C moves. walk_test.c mixes all of this. */
/* Fixtures: links/depot */
#include "depot_support.h"

static Shelf *share_shelf(void) {
  Shelf *shelf = shelf_new();
  set_global(L, "shelf", "Shelf", shelf);
  set_global(other, "shelf", "Shelf", shelf);
  return shelf;
}

static void end_shelf(Shelf *shelf) {
  alb_invalidate(the.registry, type_named("Shelf"), shelf);
  shelf_free(shelf);
}

static Item *binned(const Shelf *shelf) { return shelf->bin.data; }

static void fill_bin(Shelf *shelf, size_t count) {
  assert_true(bins.resize(&shelf->bin, sizeof(Item), count));
  for (size_t i = 0; i < count; i++)
    binned(shelf)[i] = (Item){(int)i, i % 2 ? "odd" : "even", NULL};
}

static void assert_labels_are_the_games(const Shelf *shelf) {
  for (const Item *item = binned(shelf); item < binned(shelf) + shelf->bin.count; item++)
    assert_string_equal(item->label, item->id % 2 ? "odd" : "even");
}

TEST(a_field_goes_back_through_each_writer_that_is_left) {
  Shelf *shelf = share_shelf();
  run(L, "shelf.label = 'a1'");
  run(other, "shelf.label = 'b1'");
  run(L, "shelf.label = 'a2' collectgarbage() collectgarbage()");
  close_state(&L);
  assert_string_equal(shelf->label, "b1");
  close_state(&other);
  assert_string_equal(shelf->label, "shelf");
  end_shelf(shelf);
}

TEST(a_copy_of_another_states_value_is_put_back_too) {
  Shelf *shelf = share_shelf();
  Item *first = shelf->items[0], *buddy = first->buddy;
  run(L, "shelf.spare.buddy = m.Item { id = 5 }");
  run(other, "shelf.items[1].buddy = shelf.spare.buddy shelf.spare.buddy = shelf.spare.buddy");
  close_state(&other);
  assert_ptr_equal(first->buddy, buddy);
  assert_int_equal(shelf->spare->buddy->id, 5);
  close_state(&L);
  assert_null(shelf->spare->buddy);
  end_shelf(shelf);
}

TEST(an_element_that_came_as_a_plain_pointer_is_followed) {
  Shelf *shelf = share_shelf();
  fill_bin(shelf, 4);
  run(L, "shelf:each_binned(function(item) item.label = 'item ' .. item.id end)\n"
         "shelf:reverse()\n"
         "for id = 4, 40 do table.insert(shelf.bin, { id = id }) end\n"
         "albedo.resize(shelf.bin, 4) collectgarbage() collectgarbage()");
  assert_string_equal(binned(shelf)[0].label, "item 3");
  close_state(&L);
  assert_labels_are_the_games(shelf);
  end_shelf(shelf);
}

TEST(a_copy_in_a_long_list_outlives_the_pointer_that_it_copies) {
  Shelf *shelf = share_shelf();
  fill_bin(shelf, 1000);
  run(L, "for i = 1, 100 do shelf.bin[i].label = 'mine' end");
  binned(shelf)[998].label = binned(shelf)[0].label;
  run(L, "for i = 1, 2000 do shelf.bin[1].label = 'again ' .. i end");
  collect_all(L);
  assert_string_equal(binned(shelf)[998].label, "mine");
  close_state(&L);
  assert_labels_are_the_games(shelf);
  end_shelf(shelf);
}

TEST(what_the_game_removes_or_overwrites_is_collected) {
  Shelf *shelf = share_shelf();
  size_t early = 0;
  for (int round = 0; round < 40; round++) {
    fill_bin(shelf, 200);
    run(L, "for i = 1, 200 do shelf.bin[i].label = 'mine' end");
    if (round == 5 || round == 39) collect_all(L);
    if (round == 5) early = lua_memory.bytes;
  }
  assert_true(lua_memory.bytes < 2 * early);
  end_shelf(shelf);
}

/* The work is counted in the container's own `get`. */
TEST(no_series_of_changes_to_a_list_is_quadratic) {
  enum { ITEMS = 2000, MOST_VISITS = 150 * ITEMS };
  static const char *const series[] = {
      "for i = 1, n do bin[i].label = 'a' end for i = 1, n do bin[i].label = 'b' end",
      "for i = 1, n do bin[i].label = 'a' end shelf:reverse() for i = 1, n do bin[i].label = 'b' "
      "end",
      "for i = 1, n do bin[i].label = 'a' end for i = n, 1, -1 do bin[i] = nil end",
      "for i = 1, n do bin[i].label = 'a' shelf:reverse() end",
      "local one = m.Item() for i = 1, n do bin[i].buddy = one end shelf:reverse()",
      "for i = 1, n do bin[i].buddy = m.item_new() bin[i].buddy:free() assert(not bin[i].buddy) "
      "end",
      "for i = 1, n do bin[i].buddy = m.item_new() end shelf:reverse()\n"
      "for i = n, 1, -1 do local buddy = bin[i].buddy bin[i] = nil buddy:free() end"};
  for (size_t i = 0; i < COUNT(series); i++) {
    Shelf *shelf = share_shelf();
    fill_bin(shelf, ITEMS);
    visits = 0;
    run(L, "bin = shelf.bin n = #bin");
    run(L, series[i]);
    close_state(&L);
    assert_in_range(visits, ITEMS, MOST_VISITS);
    assert_labels_are_the_games(shelf);
    end_shelf(shelf);
    L = open_depot_state();
  }
}

TEST(a_long_chain_of_owners_takes_a_pointer_in_each_node) {
  run(L, "head = m.chain_new(30000) local node = head\n"
         "while node.next do node.next.previous = node node = node.next end\n"
         "assert(node.previous.next == node)\n"
         "while head do head = m.chain_pop(head) end");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      depot_test(a_field_goes_back_through_each_writer_that_is_left),
      depot_test(a_copy_of_another_states_value_is_put_back_too),
      depot_test(an_element_that_came_as_a_plain_pointer_is_followed),
      depot_test(a_copy_in_a_long_list_outlives_the_pointer_that_it_copies),
      depot_test(what_the_game_removes_or_overwrites_is_collected),
      depot_test(no_series_of_changes_to_a_list_is_quadratic),
      depot_test(a_long_chain_of_owners_takes_a_pointer_in_each_node)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
