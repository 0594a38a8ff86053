/* What ends with its owner, and what C frees or sizes with no annotation to say so. */
/* Fixtures: links/depot */
#include "depot_support.h"

#include <albedo/serial.h>
#include <string.h>

TEST(a_child_reached_by_a_plain_pointer_ends_with_its_owner) {
  static const char *const endings[] = {"shelf:free()", "local _ <close> = shelf",
                                        "shelf, binned = nil"};
  for (size_t i = 0; i < COUNT(endings); i++) {
    run(L, "shelf = m.shelf_new() albedo.resize(shelf.bin, 1)\n"
           "buddy = shelf.items[1].buddy spare = buddy.buddy\n"
           "shelf:each_binned(function(item) binned = item end)");
    run(L, endings[i]);
    collect_all(L);
    assert_raises(L, "return buddy.id", "destroyed Item");
    assert_lua(L, "not albedo.valid(spare) and not albedo.valid(binned)");
  }
}

TEST(so_does_the_child_of_a_value_with_a_finalizer) {
  run(L, "do local case <close> = m.Case() buddy = case.shelf.items[1].buddy end");
  assert_lua(L, "not albedo.valid(buddy)");
}

TEST(so_does_a_child_whose_owner_a_call_from_c_destroys) {
  Shelf *shelf = shelf_new();
  set_global(L, "item", "Item", shelf->items[1]);
  assert_ok(alb_call(the.registry, "shelf_free", &(alb_value){type_named("Shelf"), shelf}, 1, NULL,
                     &the.error));
  assert_lua(L, "not albedo.valid(item)");
}

TEST(a_child_that_a_callback_wrote_is_not_written_after_its_owner) {
  run(L, "local shelf <close> = m.shelf_new()\n"
         "shelf:each(function(item) item.label, kept = 'seen', item end)");
  assert_lua(L, "not albedo.valid(kept)");
}

TEST(clearing_ends_only_what_the_owner_has_lost) {
  run(L, "shelf = m.shelf_new() buddy = shelf.items[1].buddy spare = buddy.buddy shelf:empty()");
  assert_lua(L, "not albedo.valid(buddy) and albedo.valid(spare)");
}

TEST(a_function_that_frees_one_node_leaves_the_next) {
  run(L, "head = m.chain_new(3) last = m.chain_last(head) head = m.chain_pop(head)");
  assert_lua(L, "albedo.valid(last)");
  run(L, "while head do head = m.chain_pop(head) end");
  assert_lua(L, "not albedo.valid(last)");
}

TEST(a_ring_of_owned_pointers_ends) {
  run(L, "do local ring <close> = m.ring_new() second = ring.previous end");
  assert_lua(L, "not albedo.valid(second)");
}

/* In this test and the next but one, it is the sanitized build that sees a use of freed memory. */
TEST(what_a_function_seems_to_free_is_not_written_at_close) {
  run(L, "local shelf, item = m.shelf_lent(), m.item_new()\n"
         "shelf.label, shelf.spare.label, item.label = 'a', 'b', 'c'\n"
         "shelf:each(function(each) each.label = 'd' end)\n"
         "shelf.bin[1] = { label = 'e' }\n"
         "m.shelf_dispose(shelf) m.DestroyItem(item)");
  close_state(&L);
}

TEST(the_guess_spares_what_only_holds_the_thing_freed) {
  Shelf *shelf = shelf_new();
  set_global(L, "shelf", "Shelf", shelf);
  run(L, "local item = m.item_new() shelf.label, item.label = 'mine', 'mine'\n"
         "m.shelf_destroy_item(shelf, item) m.shelf_delete(shelf, 0)");
  close_state(&L);
  assert_string_equal(shelf->label, "shelf");
  shelf_free(shelf);
}

TEST(a_value_whose_list_c_seems_to_have_freed_does_not_free_it_again) {
  run(L, "local marks = m.Marks() marks.marks[1] = 5 m.marks_deinit(marks)\n"
         "local loaded = albedo.decode(m.Shelf, albedo.encode(m.shelf_new())) "
         "m.shelf_dispose(loaded)");
  collect_all(L);
}

static int warning_count;

static void count_warning(void *context, const char *message) {
  (void)context;
  assert_contains(message, "capacity seems to be its capacity");
  warning_count++;
}

static void load_list(List *list, const char *json, unsigned flags) {
  alb_serial_options options = {.flags = flags, .warn = count_warning};
  assert_ok(
      alb_decode(the.registry, json, strlen(json), type_named("List"), list, &options, &the.error));
}

static void fill_and_release(List *list, int capacity) {
  assert_int_equal(list->capacity, capacity);
  for (int i = 0; i < 200; i++) list_push(list, i);
  assert_int_equal(list->numbers[list->count - 1], 199);
  alb_release(the.registry, type_named("List"), list);
}

TEST(a_loaded_list_has_the_room_that_an_unmarked_capacity_claims) {
  static const char *const texts[] = {
      "{\"numbers\": [1], \"capacity\": 64}", "{\"capacity\": 64, \"numbers\": []}",
      "{\"capacity\": 64, \"numbers\": null}", "{\"capacity\": 64}"};
  List list = {0};
  for (size_t i = 0; i < COUNT(texts); i++) {
    load_list(&list, texts[i], 0);
    fill_and_release(&list, 64);
  }
  run(L, "local list = albedo.decode(m.List, '{\"numbers\": [1], \"capacity\": 64}')\n"
         "list = albedo.decode(m.List, albedo.encode(list))\n"
         "for i = 1, 63 do list:push(i) end assert(list.capacity == 64)");
}

TEST(so_has_a_merged_one) {
  List list = {0};
  list_push(&list, 7);
  load_list(&list, "{\"capacity\": 150}", ALB_SERIAL_MERGE);
  assert_int_equal(list.numbers[0], 7);
  fill_and_release(&list, 150);
  load_list(&list, "{\"numbers\": [1], \"capacity\": 2}", 0);
  load_list(&list, "{\"numbers\": [1, 2, 3]}", ALB_SERIAL_MERGE);
  fill_and_release(&list, 3);
}

TEST(a_claim_that_is_too_large_is_cut_with_a_warning) {
  List list = {0};
  warning_count = 0;
  load_list(&list, "{\"numbers\": [1, 2], \"capacity\": 2000000000}", 0);
  assert_int_equal(warning_count, 1);
  fill_and_release(&list, 2);
}

/* The harness's allocator checks the size of each block that it gets back. */
TEST(the_spare_room_is_freed_by_its_size) {
  add_module(&depot_reflect);
  List list = {0};
  load_list(&list, "{\"numbers\": [1], \"capacity\": 9}", 0);
  load_list(&list, "{\"numbers\": [1, 2], \"capacity\": 20}", ALB_SERIAL_MERGE);
  const char bad[] = "{\"numbers\": [1, 2, 3], \"count\": 5, \"capacity\": 30}";
  assert_fails(alb_decode(the.registry, bad, sizeof bad - 1, type_named("List"), &list,
                          &(alb_serial_options){.flags = ALB_SERIAL_MERGE}, &the.error),
               ALB_ERROR_DATA, "count");
  assert_int_equal(list.capacity, 20);
  alb_release(the.registry, type_named("List"), &list);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      depot_test(a_child_reached_by_a_plain_pointer_ends_with_its_owner),
      depot_test(so_does_the_child_of_a_value_with_a_finalizer),
      depot_test(so_does_a_child_whose_owner_a_call_from_c_destroys),
      depot_test(a_child_that_a_callback_wrote_is_not_written_after_its_owner),
      depot_test(clearing_ends_only_what_the_owner_has_lost),
      depot_test(a_function_that_frees_one_node_leaves_the_next),
      depot_test(a_ring_of_owned_pointers_ends),
      depot_test(what_a_function_seems_to_free_is_not_written_at_close),
      depot_test(the_guess_spares_what_only_holds_the_thing_freed),
      depot_test(a_value_whose_list_c_seems_to_have_freed_does_not_free_it_again),
      depot_test(a_loaded_list_has_the_room_that_an_unmarked_capacity_claims),
      depot_test(so_has_a_merged_one),
      depot_test(a_claim_that_is_too_large_is_cut_with_a_warning),
      registry_test(the_spare_room_is_freed_by_its_size)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
