/* What makes many objects cheap: the index of references, keeping, and light members. */
/* Fixtures: bind/crowd */
#include "tests/unit/support/script.h"

#include "crowd.h"
#include "crowd_reflect.h"

enum { WALKERS = 2000, SETTLING_CYCLES = 6 };

static Crowd *crowd;
static Walker *walker;

static int open_crowd(void **state) {
  (void)state;
  crowd = crowd_new(WALKERS);
  walker = crowd->walkers;
  int status = open_states(&crowd_reflect);
  set_global(L, "crowd", "Crowd", crowd);
  set_global(L, "w", "Walker", walker);
  set_global(other, "w", "Walker", walker);
  return status;
}

static int close_crowd(void **state) {
  close_states(state);
  crowd_free(crowd);
  assert_int_equal(crowds_alive, 0);
  return 0;
}

#define crowd_test(test) cmocka_unit_test_setup_teardown(test, open_crowd, close_crowd)

static void invalidate(const char *type, const void *object) {
  alb_invalidate(the.registry, type ? type_named(type) : NULL, object);
}

static void collect(int cycles) {
  while (cycles--) lua_gc(L, LUA_GCCOLLECT);
}

static void *find_walker(void *context, uint64_t id) {
  (void)context;
  return walker + id;
}

static int push_by_id(lua_State *state) {
  static const alb_resolver walkers = {find_walker, NULL};
  uint64_t id = (uint64_t)lua_tointeger(state, 1);
  assert_ok(alb_lua_push_id(state, type_named("Walker"), &walkers, id, 0, &the.error));
  return 1;
}

/* ---- Keeping ---- */

/* The collector frees whatever is not kept, and the second frame would then make that again. */
static void check_second_frame(const char *get) {
  lua_register(L, "by_id", push_by_id);
  lua_pushfstring(L,
                  "local e = w; function frame() for i = 1, crowd.count do\n"
                  "  e = %s; e.pos.x = e.pos.x + e.vel.y + e.id end e = w end",
                  get);
  run(L, lua_tostring(L, -1));
  lua_pop(L, 1);
  run(L, "frame()");
  for (int frame = 0; frame < 5; frame++) {
    collect(frame ? 2 : 1);
    size_t before = lua_memory.requests;
    lua_getglobal(L, "frame");
    lua_call(L, 0, 0);
    assert_in_range(lua_memory.requests - before, 0, 8); /* Lua's stack grows back. */
  }
}

TEST(a_second_frame_makes_no_reference) { check_second_frame("e.next"); }
TEST(a_second_frame_makes_no_element) { check_second_frame("crowd.walkers[i]"); }
TEST(a_second_frame_makes_no_handle) { check_second_frame("by_id(i - 1)"); }

TEST(a_second_frame_makes_nothing_under_a_generational_collector) {
  lua_gc(L, LUA_GCGEN, 0, 0);
  check_second_frame("e.next");
}

TEST(a_second_frame_makes_no_part_of_what_lua_owns) {
  run(L, "crowd = m.crowd_new(crowd.count)");
  check_second_frame("crowd.walkers[i]");
  check_second_frame("crowd:at(i - 1)");
}

TEST(a_state_makes_room_for_a_larger_crowd_that_comes_back) {
  Crowd *large = crowd_new(40000);
  set_global(L, "large", "Crowd", large);
  run(L, "function frame() for i = 0, large.count - 1 do local _ = large:at(i).id end end");
  size_t requests[3];
  for (size_t frame = 0; frame < COUNT(requests); frame++) {
    size_t before = lua_memory.requests;
    run(L, "frame()");
    requests[frame] = lua_memory.requests - before;
    collect(1);
  }
  assert_in_range(requests[1], 1000, 30000);
  assert_in_range(requests[2], 0, 100);
  invalidate("Crowd", large);
  alb_invalidate_range(the.registry, large->walkers, 40000 * sizeof(Walker));
  crowd_free(large);
}

TEST(keeping_does_not_delay_the_end_of_what_lua_owns) {
  run(L, "local own = m.crowd_new(50)\n"
         "for i, e in ipairs(own.walkers) do e.pos.x = own:at(i - 1).vel.x end");
  collect(1);
  assert_int_equal(crowds_alive, 1);
}

TEST(memory_returns_after_one_walk) {
  const char *walks[] = {"local e = w; for i = 1, n do e = e.next; e.pos.x = e.vel.x end",
                         "for i = 1, n do walkers[i].pos.x = 1 end"};
  for (size_t i = 0; i < COUNT(walks); i++) {
    run(L, "walkers, n = crowd.walkers, 2");
    run(L, walks[i]);
    collect(SETTLING_CYCLES);
    size_t before = lua_memory.bytes;
    run(L, "n = crowd.count");
    run(L, walks[i]);
    assert_true(lua_memory.bytes > before + (size_t)200 * WALKERS);
    collect(SETTLING_CYCLES);
    assert_true(lua_memory.bytes < before + 4096);
  }
}

TEST(what_a_script_holds_outlasts_keeping) {
  run(L, "held, element = w.next, crowd.walkers[5]; pos = held.pos\n"
         "for i, e in ipairs(crowd.walkers) do local _ = e.next end");
  collect(SETTLING_CYCLES);
  assert_lua(L, "rawequal(held, w.next) and rawequal(pos, w.next.pos)");
  assert_lua(L, "rawequal(element, crowd.walkers[5])");
}

TEST(a_kept_reference_is_not_given_for_a_new_object_at_its_address) {
  run(L, "seen = setmetatable({[w.next] = true}, {__mode = 'k'}); w.next.pos.x = 1");
  invalidate("Walker", walker + 1);
  assert_lua(L, "not seen[w.next] and w.next.pos.x == 1");
  collect(2);
  assert_lua(L, "next(seen) == nil");
}

/* ---- The index ---- */

TEST(identity_holds_while_others_come_and_go) {
  run(L, "all = {w}; for i = 2, crowd.count do all[i] = all[i - 1].next end");
  for (int i = 1; i < WALKERS; i += 3) invalidate("Walker", walker + i);
  run(L, "local e = w; for i = 1, #all do\n"
         "  assert(rawequal(e, all[i]) == (i % 3 ~= 2) and e.id == i - 1); e = e.next end");
}

TEST(an_owned_result_is_found_however_many_follow_it) {
  run(L, "all = {}; for i = 1, 20 do\n"
         "  all[i] = m.crowd_new(1); m.crowd_free(m.crowd_new(1)); m.crowd_new(1)\n"
         "  if i % 3 == 0 then collectgarbage() end\n"
         "  for _, each in ipairs(all) do assert(rawequal(each, m.crowd_self(each))) end end");
  collect(1);
  assert_int_equal(crowds_alive, 1 + 20);
}

/* ---- Light members ---- */

TEST(a_member_ends_alone_in_every_state) {
  for (int way = 0; way < 3; way++) {
    run(L, "pos, vel = w.pos, w.vel");
    run(other, "pos, vel = w.pos, w.vel");
    if (way == 2)
      alb_invalidate_range(the.registry, &walker->pos.y, sizeof(Step));
    else
      invalidate(way ? "Step" : NULL, &walker->vel);
    for (int i = 0; i < 2; i++) {
      assert_raises(i ? other : L, "return vel.x", "destroyed Step");
      assert_lua(i ? other : L, "pos.x == 0 and w.vel.x == 0 and not rawequal(vel, w.vel)");
    }
  }
}

TEST(a_member_outlives_a_number_at_its_start) {
  run(L, "vel = w.vel");
  invalidate("int", &walker->vel.x);
  assert_lua(L, "albedo.valid(vel)");
}

TEST(a_member_and_a_pointer_to_it_are_one_in_either_order) {
  assert_lua(L, "rawequal(w.vel, m.walker_vel(w))");
  assert_lua(other, "rawequal(m.walker_vel(w), w.vel)");
  run(L, "vel = w.next.vel");
  set_global(L, "again", "Step", &walker[1].vel);
  assert_lua(L, "rawequal(vel, again)");
}

TEST(only_a_pointer_lets_a_member_be_destroyed) {
  run(L, "vel = w.vel");
  run(other, "vel = w.vel");
  assert_raises(L, "m.step_forget(vel)", "part of another object");
  run(L, "m.walker_vel(w); m.step_forget(vel)");
  assert_lua(L, "not albedo.valid(vel) and w.vel.x == 0");
  assert_lua(other, "not albedo.valid(vel) and w.vel.x == 0");
}

TEST(a_promoted_member_ends_and_is_collected_with_its_parent) {
  run(L, "vel = w.next.vel; m.walker_vel(w.next); for _ = 1, 50 do local _ = vel.sum end");
  invalidate("Walker", walker + 1);
  assert_raises(L, "return vel.x", "destroyed");
  run(L, "weak = setmetatable({vel, w.next.vel}, {__mode = 'v'}); m.walker_vel(w.next); vel = nil");
  collect(SETTLING_CYCLES);
  assert_lua(L, "next(weak) == nil and m.walker_vel(w.next).x == 0");
}

TEST(a_member_keeps_what_is_borrowed_from_it_and_goes_with_its_owner) {
  run(L, "own = m.crowd_new(3); step = own:at(0).pos\n"
         "m.step_walker(step, own:at(0).next.next).next = m.Walker{id = 7}");
  collect(SETTLING_CYCLES);
  assert_lua(L, "own:at(0).next.next.next.id == 7");
  run(L, "own, step = nil");
  collect(2);
  assert_int_equal(crowds_alive, 1);
}

static int end_walker(lua_State *state) {
  invalidate("Walker", walker + lua_tointeger(state, 1));
  return 0;
}

/* A finalizer is always waiting, and the collector takes a step at each allocation. */
TEST(finalizers_may_get_or_end_what_is_being_made) {
  lua_register(L, "finish", end_walker);
  run(L, "local e, got, runs = w, nil, 0\n"
         "local acts = {function() got = e.vel end, function() got = m.walker_vel(e) end,\n"
         "              function() finish(e.id) end}\n"
         "local meta = {__gc = function() runs = runs + 1; pcall(acts[runs % 3 + 1]) end}\n"
         "collectgarbage('generational', 1, 1000)\n"
         "for i = 1, crowd.count - 1 do\n"
         "  got = nil\n"
         "  e = crowd.walkers[i].next\n"
         "  got = nil\n"
         "  setmetatable({}, meta)\n"
         "  local ok, vel = pcall(function() return e.vel end)\n"
         "  local _, again = pcall(m.walker_vel, e)\n"
         "  if albedo.valid(e) then\n"
         "    assert(ok and rawequal(vel, again) and rawequal(vel, got or vel))\n"
         "  else\n"
         "    assert(not (ok and albedo.valid(vel)))\n"
         "  end\n"
         "end\n"
         "assert(runs > 30, runs)");
}

/* ---- Hot objects ---- */

TEST(only_a_few_objects_are_hot_and_each_gives_its_own_members) {
  run(L, "all, hot = {w}, 0; for i = 2, 500 do all[i] = all[i - 1].next end\n"
         "for i, e in ipairs(all) do for _ = 1, 50 do e.pos.x = i end end\n"
         "for i, e in ipairs(all) do\n"
         "  if type(debug.getmetatable(e).__index) == 'table' then hot = hot + 1 end\n"
         "  assert(e.id == i - 1 and e.pos.x == i) end");
  assert_lua(L, "hot == 64");
  for (int i = 0; i < 500; i++) assert_int_equal(walker[i].pos.x, i + 1);
}

TEST(a_loop_makes_its_objects_hot_only_if_it_is_short) {
  run(L, "function count_hot(n)\n"
         "  local all, hot = {}, 0; for i = 1, n do all[i] = m.Walker() end\n"
         "  for round = 1, 20 do for i, e in ipairs(all) do\n"
         "    for _ = 1, 4 do e.pos.x, e.vel.x = i, round end end end\n"
         "  for i, e in ipairs(all) do\n"
         "    if type(debug.getmetatable(e).__index) == 'table' then hot = hot + 1 end\n"
         "    assert(e.pos.x == i and e.vel.x == 20) end\n"
         "  return hot end");
  assert_lua(L, "count_hot(2500) == 0 and count_hot(700) == 700");
}

TEST(each_hot_object_of_a_loop_raises_once_it_has_ended) {
  run(L, "all = {w}; for i = 2, 600 do all[i] = all[i - 1].next end\n"
         "for _ = 1, 100 do for _, e in ipairs(all) do local _ = e.pos end end\n"
         "assert(type(debug.getmetatable(all[600]).__index) == 'table')");
  alb_invalidate_range(the.registry, walker, 600 * sizeof *walker);
  run(L, "for _, e in ipairs(all) do assert(not pcall(function() return e.pos end)) end");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      crowd_test(a_second_frame_makes_no_reference),
      crowd_test(a_second_frame_makes_no_element),
      crowd_test(a_second_frame_makes_no_handle),
      crowd_test(a_second_frame_makes_nothing_under_a_generational_collector),
      crowd_test(a_second_frame_makes_no_part_of_what_lua_owns),
      crowd_test(a_state_makes_room_for_a_larger_crowd_that_comes_back),
      crowd_test(keeping_does_not_delay_the_end_of_what_lua_owns),
      crowd_test(memory_returns_after_one_walk),
      crowd_test(what_a_script_holds_outlasts_keeping),
      crowd_test(a_kept_reference_is_not_given_for_a_new_object_at_its_address),
      crowd_test(identity_holds_while_others_come_and_go),
      crowd_test(an_owned_result_is_found_however_many_follow_it),
      crowd_test(a_member_ends_alone_in_every_state),
      crowd_test(a_member_outlives_a_number_at_its_start),
      crowd_test(a_member_and_a_pointer_to_it_are_one_in_either_order),
      crowd_test(only_a_pointer_lets_a_member_be_destroyed),
      crowd_test(a_promoted_member_ends_and_is_collected_with_its_parent),
      crowd_test(a_member_keeps_what_is_borrowed_from_it_and_goes_with_its_owner),
      crowd_test(finalizers_may_get_or_end_what_is_being_made),
      crowd_test(only_a_few_objects_are_hot_and_each_gives_its_own_members),
      crowd_test(a_loop_makes_its_objects_hot_only_if_it_is_short),
      crowd_test(each_hot_object_of_a_loop_raises_once_it_has_ended),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
