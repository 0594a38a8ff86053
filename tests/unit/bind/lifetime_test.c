/* The host's objects under scripts: invalidation, ids, stored values, closing and unloading. */
/* Fixtures: bind/lifetime */
#include "tests/unit/support/script.h"

#include <stdlib.h>

#include "lifetime_reflect.h"
#include "yard.h"

static Yard yard;
static Crate *const crate = &yard.slots[0];

static int open_yard(void **state) {
  (void)state;
  yard = (Yard){0};
  tools_alive = 0;
  return open_states(&lifetime_reflect);
}

static int close_yard(void **state) {
  close_states(state);
  assert_int_equal(tools_alive, 0);
  return 0;
}

#define yard_test(test) cmocka_unit_test_setup_teardown(test, open_yard, close_yard)
#define assert_alive(state, value) assert_lua(state, "albedo.valid(" value ")")
#define assert_ended(state, value) assert_lua(state, value " and not albedo.valid(" value ")")

static void invalidate(const char *type, const void *object) {
  alb_invalidate(the.registry, type_named(type), object);
}

TEST(one_call_reaches_every_part_in_every_state) {
  Crate *heap = calloc(1, sizeof *heap);
  lua_State *states[] = {L, other};
  for (int i = 0; i < 2; i++) {
    set_global(states[i], "c", "Crate", heap);
    set_global(states[i], "pushed", "Point", &heap->marks[1]);
    run(states[i], "points = {c.corner, c.marks[1], c:mark(2), pushed}; marks = c.marks");
  }
  invalidate("Crate", heap);
  free(heap);
  for (int i = 0; i < 2; i++) {
    assert_raises(states[i], "return c.corner", "destroyed Crate");
    assert_raises(states[i], "m.crate_mark(c, 0)", "destroyed Crate");
    assert_raises(states[i], "return marks[1]", "destroyed");
    run(states[i],
        "for _, p in ipairs(points) do\n"
        "  local ok, message = pcall(function() p.x = 1 end)\n"
        "  assert(not ok and not albedo.valid(p) and message:find 'Point', message) end");
  }
}

TEST(a_pointer_inside_ends_though_its_holder_was_never_pushed) {
  set_global(L, "inside", "Point", &crate->marks[2]);
  set_global(L, "next", "Point", &yard.slots[1].corner);
  invalidate("Crate", crate);
  assert_ended(L, "inside");
  assert_alive(L, "next");
}

TEST(base_and_derived_end_together) {
  Safe safe = {0};
  const char *names[] = {"Crate", "Safe"};
  for (int i = 0; i < 2; i++) {
    set_global(L, "safe", "Safe", &safe);
    set_global(other, "base", "Crate", &safe);
    set_global(other, "dial", "Point", &safe.dial);
    invalidate(names[i], &safe);
    assert_ended(L, "safe");
    assert_ended(other, "base");
    assert_ended(other, "dial");
  }
}

TEST(a_first_member_or_slot_does_not_end_its_holder) {
  set_global(L, "yard", "Yard", &yard);
  set_global(L, "first", "Crate", crate);
  set_global(L, "second", "Crate", crate + 1);
  set_global(L, "corner", "Point", &crate->corner);
  invalidate("Point", &crate->corner);
  assert_ended(L, "corner");
  assert_alive(L, "first");
  invalidate("Crate", crate);
  assert_ended(L, "first");
  assert_alive(L, "second");
  run(L, "yard.slots[1].corner.x = 3");
  assert_int_equal(crate->corner.x, 3);
}

TEST(an_only_member_does_not_end_its_holder) {
  Wrapper wrapper = {0};
  set_global(L, "wrapper", "Wrapper", &wrapper);
  set_global(L, "only", "Point", &wrapper.only);
  invalidate("Point", &wrapper.only);
  assert_ended(L, "only");
  assert_alive(L, "wrapper");
}

TEST(a_new_object_at_the_same_address_is_another) {
  set_global(L, "old", "Crate", crate);
  run(L, "old_corner = old.corner; seen = {[old] = true}");
  invalidate("Crate", crate);
  set_global(L, "new", "Crate", crate);
  assert_lua(L, "new ~= old and not seen[new] and new.corner.x == 0");
  assert_ended(L, "old");
  assert_ended(L, "old_corner");
  run(L, "old, old_corner, seen = nil");
  collect_all(L);
  set_global(L, "again", "Crate", crate);
  assert_lua(L, "rawequal(new, again) and albedo.valid(new)");
}

TEST(ends_a_range_or_whatever_is_at_an_address) {
  const char *names[] = {"a", "b", "c", "d"};
  for (int i = 0; i < 4; i++) set_global(L, names[i], "Crate", crate + i);
  set_global(L, "inside", "Point", &crate->marks[1]);
  alb_invalidate_range(the.registry, crate, 0);
  invalidate("Crate", NULL);
  alb_invalidate_range(the.registry, crate + 1, 2 * sizeof *crate);
  assert_lua(L, "albedo.valid(a) and not albedo.valid(b) and not albedo.valid(c)");
  alb_invalidate(the.registry, NULL, crate);
  assert_ended(L, "a");
  assert_ended(L, "inside");
  assert_alive(L, "d");
}

TEST(what_is_borrowed_ends_with_its_owner) {
  crate->target = &origin;
  set_global(L, "c", "Crate", crate);
  run(L, "anchor = c:anchor(); c = nil");
  set_global(other, "anchor", "Point", &origin);
  collect_all(L);
  invalidate("Crate", crate);
  assert_ended(L, "anchor");
  assert_ended(other, "anchor");
}

TEST(every_way_of_destroying_reaches_other_states) {
  const alb_type *type = NULL;
  Point *made = alb_create(the.registry, "Point", &type, NULL);
  set_global(other, "made", "Point", made);
  alb_destroy(the.registry, type, made);
  assert_ended(other, "made");
  Tool *tool = tool_new();
  set_global(other, "tool", "Tool", tool);
  assert_ok(alb_call(the.registry, "tool_free", &(alb_value){type_named("Tool"), tool}, 1, NULL,
                     &the.error));
  assert_ended(other, "tool");
  tool = tool_new();
  set_global(L, "tool", "Tool", tool);
  set_global(other, "tool", "Tool", tool);
  run(L, "tool:free()");
  assert_ended(other, "tool");
}

static void *global_address(lua_State *state, const char *name, const char *type) {
  lua_getglobal(state, name);
  void *address = alb_lua_to(state, -1, type_named(type), 0, NULL);
  lua_pop(state, 1);
  assert_non_null(address);
  return address;
}

TEST(an_owned_object_that_the_host_frees_is_not_freed_again) {
  run(L, "tool = m.tool_new()");
  Tool *tool = global_address(L, "tool", "Tool");
  invalidate("Tool", tool);
  tool_free(tool);
  assert_ended(L, "tool");
}

TEST(what_one_state_owns_ends_in_the_other) {
  run(L, "tool, value, last = m.tool_new(), m.Point(), m.Point()");
  set_global(other, "tool", "Tool", global_address(L, "tool", "Tool"));
  set_global(other, "value", "Point", global_address(L, "value", "Point"));
  set_global(other, "last", "Point", global_address(L, "last", "Point"));
  run(L, "tool, value = nil");
  collect_all(L);
  assert_ended(other, "tool");
  assert_ended(other, "value");
  assert_alive(other, "last");
  close_state(&L);
  assert_ended(other, "last");
}

typedef struct pool {
  Crate *crates;
  uint64_t count;
} pool;

static void *find_crate(void *context, uint64_t id) {
  const pool *from = context;
  return id < from->count ? &from->crates[id] : NULL;
}

static void move_pool(pool *moved, uint64_t count) {
  Crate *crates = calloc(count, sizeof *crates);
  for (uint64_t i = 0; i < count && i < moved->count; i++) crates[i] = moved->crates[i];
  free(moved->crates);
  *moved = (pool){crates, count};
}

static void set_id(lua_State *state, const char *name, const alb_resolver *resolver, uint64_t id,
                   unsigned flags) {
  assert_ok(alb_lua_push_id(state, type_named("Crate"), resolver, id, flags, &the.error));
  lua_setglobal(state, name);
}

TEST(an_id_follows_its_object) {
  pool crates = {0};
  alb_resolver resolver = {find_crate, &crates};
  move_pool(&crates, 2);
  set_id(L, "c", &resolver, 1, 0);
  set_id(L, "again", &resolver, 1, 0);
  set_id(L, "fixed", &resolver, 1, ALB_LUA_CONST);
  set_id(L, "first", &resolver, 0, 0);
  run(L, "corner, element, returned = c.corner, c.marks[1], c:mark(2); corner.x = 1");
  move_pool(&crates, 50);
  run(L, "corner.y, element.x, returned.x = 2, 3, 4");
  assert_memory_equal(&crates.crates[1], (&(Crate){{1, 2}, {{3, 0}, {0, 0}, {4, 0}}, NULL}),
                      sizeof(Crate));
  assert_lua(L, "rawequal(c, again) and c == fixed and c ~= first and fixed.corner.y == 2");
  assert_raises(L, "fixed.corner.x = 0", "const");
  move_pool(&crates, 1);
  assert_raises(L, "return returned.x", "destroyed Crate");
  assert_ended(L, "c");
  alb_invalidate(the.registry, NULL, &resolver);
  free(crates.crates);
  assert_ended(L, "first");
}

TEST(an_invalidated_id_ends_for_good) {
  static pool crates = {yard.slots, 4};
  static const alb_resolver resolvers[] = {{find_crate, &crates}, {find_crate, &crates}};
  set_id(L, "old", resolvers, 0, 0);
  set_id(other, "old", resolvers, 0, ALB_LUA_CONST);
  set_id(L, "next", resolvers, 1, 0);
  set_id(L, "unrelated", resolvers + 1, 0, 0);
  alb_invalidate_id(the.registry, resolvers, 0);
  set_id(L, "new", resolvers, 0, 0);
  assert_ended(L, "old");
  assert_ended(other, "old");
  assert_lua(L, "albedo.valid(new) and albedo.valid(next) and new ~= old");
  alb_invalidate(the.registry, NULL, resolvers);
  assert_ended(L, "next");
  assert_alive(L, "unrelated");
}

TEST(a_stored_value_lives_as_long_as_its_holder) {
  set_global(L, "c", "Crate", crate);
  run(L, "weak = setmetatable({m.Point(5, 6)}, {__mode = 'v'}); c.target = weak[1]; c = nil");
  collect_all(L);
  assert_int_equal(crate->target->y, 6);
  set_global(L, "c", "Crate", crate);
  assert_lua(L, "rawequal(c.target, weak[1])");
  invalidate("Crate", crate);
  collect_all(L);
  assert_lua(L, "weak[1] == nil");
}

TEST(a_stored_value_follows_a_holder_that_moves) {
  pool crates = {0};
  alb_resolver resolver = {find_crate, &crates};
  move_pool(&crates, 2);
  set_id(L, "a", &resolver, 0, 0);
  set_id(L, "b", &resolver, 1, 0);
  run(L, "a.target, b.target = m.Point(5, 6), m.tool_new().tip; a, b = nil");
  collect_all(L);
  assert_int_equal(tools_alive, 1);
  alb_invalidate_id(the.registry, &resolver, 1);
  move_pool(&crates, 1);
  collect_all(L);
  assert_int_equal(tools_alive, 0);
  assert_int_equal(crates.crates->target->y, 6);
  close_state(&L);
  assert_null(crates.crates->target);
  free(crates.crates);
}

TEST(closing_puts_back_only_what_pointed_into_lua) {
  Point own = {0}, doomed = {0};
  yard.slots[0].target = yard.slots[1].target = yard.slots[2].target = &origin;
  yard.slots[3].target = &doomed;
  set_global(L, "yard", "Yard", &yard);
  set_global(L, "own", "Point", &own);
  run(L, "for _, c in ipairs(yard.slots) do c.target = m.Point(); c.target = m.Point() end\n"
         "yard.slots[2].target = own");
  yard.slots[2].target = &own;
  invalidate("Point", &doomed);
  close_state(&L);
  assert_ptr_equal(yard.slots[0].target, &origin);
  assert_ptr_equal(yard.slots[1].target, &own);
  assert_ptr_equal(yard.slots[2].target, &own);
  assert_null(yard.slots[3].target);
}

static void store_from_both_states(void) {
  crate->target = &origin;
  set_global(L, "c", "Crate", crate);
  set_global(other, "c", "Crate", crate);
  run(L, "c.target = m.Point(1)");
  run(other, "c.target = m.Point(2)");
}

TEST(two_states_put_a_field_back_last_first) {
  store_from_both_states();
  close_state(&other);
  assert_int_equal(crate->target->x, 1);
  close_state(&L);
  assert_ptr_equal(crate->target, &origin);
}

TEST(two_states_put_a_field_back_first_first) {
  store_from_both_states();
  close_state(&L);
  assert_int_equal(crate->target->x, 2);
  close_state(&other);
  assert_ptr_equal(crate->target, &origin);
}

TEST(closing_does_not_touch_a_holder_that_has_ended) {
  Crate *heap = calloc(1, sizeof *heap);
  set_global(L, "c", "Crate", heap);
  run(L, "c.target = m.tool_new().tip");
  invalidate("Crate", heap);
  free(heap);
  close_state(&L);
  assert_int_equal(tools_alive, 0);
}

TEST(states_outlive_the_registry) {
  set_global(L, "c", "Crate", crate);
  alb_registry_destroy(the.registry);
  the.registry = NULL;
  close_state(&other);
  run(L, "c.target = m.tool_new().tip; c.corner.x = 4");
  close_state(&L);
  assert_int_equal(the.memory.bytes, 0);
  assert_null(crate->target);
}

TEST(the_registry_outlives_its_states) {
  set_global(L, "c", "Crate", crate);
  close_state(&L);
  close_state(&other);
  invalidate("Crate", crate);
  assert_ok(alb_unload(the.registry, "lifetime", &the.error));
}

TEST(nothing_calls_into_an_unloaded_module) {
  set_global(L, "c", "Crate", crate);
  run(L, "tool, new, mark, origin = m.tool_new(), m.tool_new, c.mark, m.origin; c:mark(0)");
  Tool *tool = global_address(L, "tool", "Tool");
  assert_ok(alb_unload(the.registry, "lifetime", &the.error));
  assert_raises(L, "new()", "unloaded");
  assert_raises(L, "mark(c, 0)", "unloaded");
  assert_raises(L, "c:mark(0)", "mark");
  assert_raises(L, "return m.tool_new", "'lifetime' has been unloaded");
  assert_ended(L, "origin");
  run(L, "c.corner.x = 2; tool = nil");
  collect_all(L);
  assert_int_equal(tools_alive, 1);
  tool_free(tool);
  add_module(&lifetime_reflect);
  assert_lua(L, "m.tool_new().tip.x == 0 and m.tools_alive == 1");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      yard_test(one_call_reaches_every_part_in_every_state),
      yard_test(a_pointer_inside_ends_though_its_holder_was_never_pushed),
      yard_test(base_and_derived_end_together),
      yard_test(a_first_member_or_slot_does_not_end_its_holder),
      yard_test(an_only_member_does_not_end_its_holder),
      yard_test(a_new_object_at_the_same_address_is_another),
      yard_test(ends_a_range_or_whatever_is_at_an_address),
      yard_test(what_is_borrowed_ends_with_its_owner),
      yard_test(every_way_of_destroying_reaches_other_states),
      yard_test(an_owned_object_that_the_host_frees_is_not_freed_again),
      yard_test(what_one_state_owns_ends_in_the_other),
      yard_test(an_id_follows_its_object),
      yard_test(an_invalidated_id_ends_for_good),
      yard_test(a_stored_value_lives_as_long_as_its_holder),
      yard_test(a_stored_value_follows_a_holder_that_moves),
      yard_test(closing_puts_back_only_what_pointed_into_lua),
      yard_test(two_states_put_a_field_back_last_first),
      yard_test(two_states_put_a_field_back_first_first),
      yard_test(closing_does_not_touch_a_holder_that_has_ended),
      yard_test(states_outlive_the_registry),
      yard_test(the_registry_outlives_its_states),
      yard_test(nothing_calls_into_an_unloaded_module),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
