/* Events, timers, tasks, data for each object, and spawning. */
/* Fixtures: mods/dungeon */
#include "mods_support.h"

static void run_frames(int count, double dt) {
  while (count--) alb_mods_tick(game.mods, dt);
}

TEST(arguments_are_reflected) {
  assert_runs(
      "mod.on('all', function(n, mood, yes, text, none, enemy, fixed)\n"
      "  print(n, mood, yes, text, none, enemy == e, pcall(function() fixed.hp = 1 end) or false)\n"
      "end)\n"
      "local kept\n"
      "mod.on('hit', function(_, hit) hit.damage, kept = hit.damage * 2, hit end)\n"
      "mod.on('look', function() print(albedo.valid(kept)) end)");
  Enemy *enemy = game.world.enemies[0];
  alb_event_arg args[] = {{"float", &(float){1.5F}, 0},
                          {"Mood", &(Mood){MOOD_ANGRY}, 0},
                          {"bool", &(bool){true}, 0},
                          {"char", "hi", 0},
                          {"Enemy", NULL, 0},
                          {NULL, enemy, 0},
                          {"Enemy", enemy, ALB_EVENT_CONST}};
  assert_ok(alb_mods_emit(game.mods, "all", args, COUNT(args), &the.error));
  enemy_hurt(enemy, 10);
  emit("look");
  assert_log("a: 1.5\t1\ttrue\thi\tnil\ttrue\tfalse|a: false|");
  assert_int_equal(enemy->hp, 80);
}

TEST(the_games_mistakes_are_its_own) {
  assert_runs("mod.on('x', print) mod.on('a:x', print)");
  Vault vault = {0};
  alb_event_arg args[17] = {{"Vault", &vault, 0}, {"Valt", &vault, 0}, {NULL, &vault, 0}};
  assert_fails(alb_mods_emit(game.mods, "x", args, 1, &the.error), ALB_ERROR_ARGUMENT,
               "event 'x', argument 1: Vault is not exposed");
  assert_fails(alb_mods_emit(game.mods, "x", args + 1, 1, &the.error), ALB_ERROR_NOT_FOUND, "Valt");
  assert_fails(alb_mods_emit(game.mods, "x", args + 2, 1, &the.error), ALB_ERROR_ARGUMENT,
               "no type");
  assert_fails(alb_mods_emit(game.mods, "x", args, 17, &the.error), ALB_ERROR_ARGUMENT, "up to 16");
  assert_fails(alb_mods_emit(game.mods, "a:x", args, 0, &the.error), ALB_ERROR_ARGUMENT, "colon");
  size_t requests = the.memory.requests;
  assert_ok(alb_mods_emit(game.mods, "unheard", args, 3, &the.error));
  assert_int_equal(the.memory.requests, requests);
  assert_log("");
}

TEST(handlers_come_and_go_during_an_event) {
  write_mod("a", "local first, third\n"
                 "first = mod.on('x', function()\n"
                 "  print(1) first:cancel() first:cancel() third:cancel() collectgarbage()\n"
                 "  mod.on('x', function() print(4) end)\n"
                 "end)\n"
                 "mod.on('x', function() print(2) end)\n"
                 "third = mod.on('x', function() print(3) end)");
  write_mod("b", "mod.on('x', function() print(5) end)");
  load_mods();
  emit("x");
  assert_log("a: 1|a: 2|b: 5|");
  emit("x");
  assert_log("a: 2|a: 4|b: 5|");
}

TEST(events_nest_and_a_failure_inside_ends_the_outer_call) {
  write_mod(
      "a",
      "mod.on('outer', function() print 'in' pcall(game.world_signal, 'inner') print 'out' end)\n"
      "mod.on('inner', function() error('inner', 0) end)");
  write_mod("b", "mod.on('inner', function() print 'inner' end) mod.on('outer', print)");
  load_mods();
  emit("outer");
  assert_log("a: in|b: inner|a disabled: a/init.lua:2: inner|b: |");
}

TEST(an_event_stops_when_its_object_ends) {
  write_mod("a", "mod.on('x', game.enemy_vanish) mod.on('x', print)");
  write_mod("b", "mod.on('x', print)");
  load_mods();
  emit_enemy("x", add_enemy());
  assert_log("");
  assert_int_equal(game.world.count, 1);
}

TEST(a_mod_cannot_destroy_what_the_game_is_using) {
  write_mod(
      "a",
      "mod.on('hit', function(enemy) fails('is using', enemy.remove, enemy) mod.emit 'a:hit' end)\n"
      "mod.on('go', function() game.world_each(world, function() mod.emit 'a:hit' end) end)\n"
      "mod.on('free', function() e:remove() end)");
  write_mod("b", "mod.on('a:hit', function() fails('is using', e.remove, e) print 'kept' end)");
  load_mods();
  enemy_hurt(game.world.enemies[0], 1);
  assert_log("b: kept|");
  emit("go");
  assert_log("b: kept|");
  emit("free");
  assert_int_equal(game.world.count, 0);
}

TEST(mods_send_each_other_copies) {
  write_mod("a",
            "mod.on('b:x', function(t, none, enemy, pos, path, text)\n"
            "  assert(t.self == t and t.list[2] == 2.5 and t[e] == math.mininteger and t[false])\n"
            "  assert(none == nil and enemy == e and text == 'a\\0 %\"\\255' and path[1].y == 4)\n"
            "  assert(albedo.typeof(pos) == game.Vec2 and pos.x == 1 and not getmetatable(t))\n"
            "  t.list[2], pos.x, enemy.hp = 0, 0, 5\n"
            "  print 'got'\n"
            "end)");
  write_mod(
      "b",
      "local t = setmetatable({ list = { 1, 2.5 }, [e] = math.mininteger, [false] = true }, {})\n"
      "t.self, e.pos.x, e.path = t, 1, { { 3, 4 } }\n"
      "for _ = 1, 2 do mod.emit('b:x', t, nil, e, e.pos, e.path, 'a\\0 %\"\\255') end\n"
      "assert(t.list[2] == 2.5 and e.pos.x == 1 and e.hp == 5)\n"
      "fails(\"such as 'b:tick'\", mod.emit, 'tick')\n"
      "fails('a function cannot be sent', mod.emit, 'b:x', { { print } })\n"
      "fails('over the limit', mod.emit, 'b:x', ('x'):rep(2 << 20))");
  load_mods();
  assert_log("a: got|a: got|");
}

TEST(a_failing_receiver_spares_the_sender) {
  write_mod("a", "mod.on('b:x', function() while true do end end)");
  write_mod("b", "mod.emit 'b:x' print 'sent'");
  game.options.time_limit = 0.1;
  load_mods();
  assert_int_equal(mod_info("a")->state, ALB_MOD_DISABLED);
  assert_logged("|b: sent|");
}

TEST(endless_events_between_mods_are_stopped) {
  write_mod("a", "mod.on('x:ping', function() mod.emit 'x:pong' mod.emit 'x:pong' end)");
  write_mod("b", "mod.on('x:pong', function() mod.emit 'x:ping' mod.emit 'x:ping' end)");
  write_mod("c", "mod.on('tick', function() mod.emit 'x:ping' print 'on' end)");
  load_mods();
  run_frames(1, 1);
  assert_logged("stack overflow");
  run_frames(1, 1);
  assert_log("c: on|");
}

TEST(a_mods_handlers_share_one_budget) {
  game.options.instruction_limit = 20000;
  assert_runs("local function f() mod.on('tick', f) for _ = 1, 100 do end end f()");
  run_frames(12, 1);
  assert_logged("instructions");
}

TEST(timers_run_on_game_time_in_order) {
  assert_runs("local function say(text) return function() print(text, ('%.2f'):format(mod.time())) "
              "end end\n"
              "mod.after(1, say 'one')\n"
              "mod.after(0.995, say 'first')\n"
              "mod.after(1, function() mod.after(0, say 'next') end)\n"
              "mod.after(0.1, say 'never'):cancel()\n"
              "local count, every = 0\n"
              "every = mod.every(0.5, function()\n"
              "  say 'every' ()\n"
              "  count = count + 1\n"
              "  if count == 3 then every:cancel() end\n"
              "end)\n"
              "for _, time in ipairs { -1, 0 / 0, 1 / 0 } do fails('a time of', mod.after, time, "
              "print) end\n"
              "fails('a time of', mod.every, 0, print)\n"
              "fails('number expected', mod.after, '1', print)");
  run_frames(300, 1.0 / 60);
  assert_log("a: every\t0.50|a: first\t1.00|a: one\t1.00|a: every\t1.00|a: next\t1.02|"
             "a: every\t1.50|");
}

TEST(a_long_frame_fires_a_timer_once_and_a_bad_one_takes_no_time) {
  assert_runs("mod.every(1, function() print(mod.time()) end)");
  run_frames(1, 10.5);
  run_frames(1, -1);
  run_frames(1, 0.5);
  assert_log("a: 10.5|a: 11.0|");
}

TEST(tasks_wait_on_game_time) {
  write_mod("a", "local other = mod.start(function() mod.wait(3) print 'never' end)\n"
                 "mod.start(function(a, b)\n"
                 "  print(a + b)\n"
                 "  mod.wait(2)\n"
                 "  print(mod.time())\n"
                 "  other:cancel()\n"
                 "  fails('mod.start', coroutine.wrap(mod.wait))\n"
                 "  fails('mod.start', table.sort, { 1, 2 }, mod.wait)\n"
                 "  pcall(mod.wait)\n"
                 "  coroutine.yield(1)\n"
                 "  print(mod.time())\n"
                 "  error 'late'\n"
                 "end, 1, 2)\n"
                 "fails('mod.start', mod.wait)");
  load_mods();
  run_frames(6, 1);
  assert_log("a: 3|a: 2.0|a: 4.0|a disabled: a/init.lua:12: late|");
  assert_contains(mod_info("a")->traceback, "a/init.lua:12: in the function at line 2");
}

TEST(a_task_has_a_budget) {
  game.options.time_limit = 0.05;
  assert_runs("mod.start(function() mod.wait() while true do end end)");
  run_frames(1, 1);
  assert_logged("a disabled: a/init.lua:1:");
}

TEST(data_belongs_to_one_mod_and_goes_with_its_object) {
  write_mod("a", "local seen = setmetatable({}, { __mode = 'k' })\n"
                 "mod.on('x', function(enemy)\n"
                 "  local data = mod.data(enemy)\n"
                 "  assert(data ~= mod.data(enemy.pos))\n"
                 "  data.count, seen[data] = (data.count or 0) + 1, true\n"
                 "  print(data.count)\n"
                 "end)\n"
                 "mod.on('look', function() collectgarbage() print(next(seen) ~= nil) end)\n"
                 "fails(\"a value of the mod's\", mod.data, game.Vec2())\n"
                 "fails('expected a game object', mod.data, {})\n"
                 "fails('can move', mod.data, world.crowd[1])");
  write_mod("b", "mod.on('x', function(enemy) assert(not next(mod.data(enemy))) end)");
  Enemy crowd = {0}, *enemy = add_enemy();
  game.world.crowd = &crowd;
  game.world.crowd_size = 1;
  load_mods();
  emit_enemy("x", enemy);
  emit("look");
  emit_enemy("x", enemy);
  alb_invalidate(the.registry, NULL, enemy);
  emit("look");
  emit_enemy("x", enemy);
  assert_log("a: 1|a: true|a: 2|a: false|a: 1|");
}

TEST(the_game_owns_what_mods_spawn) {
  write_mod("a",
            "mod.on('spawned', function(enemy) print(enemy.hp, enemy.pos.y) end)\n"
            "local made = mod.spawn('Enemy', { hp = 5, pos = { 1, 2 }, armor = 3, target = e,\n"
            "                                  think = function() return 9 end })\n"
            "assert(made == world.enemies[2] and made:step(0) == 9)\n"
            "fails('Enemy.hp', mod.spawn, game.Enemy, { hp = -1 })\n"
            "fails('read-only', mod.spawn, 'Enemy', { id = 1 })\n"
            "fails(\"did you mean 'hp'\", mod.spawn, 'Enemy', { hpp = 1 })\n"
            "fails(\"no type named 'Dragon'\", mod.spawn, 'Dragon')\n"
            "fails('no struct', mod.spawn, 'Mood')\n"
            "print(mod.spawn 'Loot')");
  load_mods();
  assert_log("a: 5\t2.0|a: nil\tthe game refused it|");
  write_mod("a", "for _ = 1, 6 do assert(mod.spawn 'Enemy') end print(mod.spawn 'Enemy')");
  load_mods();
  assert_log("a: nil\tthe world is full|");
  const Enemy *made = game.world.enemies[1];
  assert_true(made->secret == 3 && made->think == enemy_wander);
}

TEST(a_spawned_object_may_end_at_once) {
  assert_runs("mod.on('spawned', game.enemy_vanish)\n"
              "assert(not albedo.valid(mod.spawn('Enemy', { think = print, armor = 1 })))");
}

static void *copy_to_pool(void *context, const alb_type *type, void *object, alb_error *error) {
  (void)type;
  (void)error;
  return memcpy(context, object, sizeof(Enemy));
}

TEST(the_game_may_keep_a_copy) {
  static Enemy pool;
  game.options = (alb_mods_options){.context = &pool, .spawn = copy_to_pool, .time_limit = 20};
  write_mod("a",
            "mod.spawn('Enemy', { hp = 5, think = function(self) return self.hp end }).hp = 6");
  load_mods();
  assert_int_equal(pool.think(&pool, 0), 6);
  make_host();
  assert_true(pool.think == enemy_wander);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(arguments_are_reflected),
      game_test(the_games_mistakes_are_its_own),
      game_test(handlers_come_and_go_during_an_event),
      game_test(events_nest_and_a_failure_inside_ends_the_outer_call),
      game_test(an_event_stops_when_its_object_ends),
      game_test(a_mod_cannot_destroy_what_the_game_is_using),
      game_test(mods_send_each_other_copies),
      game_test(a_failing_receiver_spares_the_sender),
      game_test(endless_events_between_mods_are_stopped),
      game_test(a_mods_handlers_share_one_budget),
      game_test(timers_run_on_game_time_in_order),
      game_test(a_long_frame_fires_a_timer_once_and_a_bad_one_takes_no_time),
      game_test(tasks_wait_on_game_time),
      game_test(a_task_has_a_budget),
      game_test(data_belongs_to_one_mod_and_goes_with_its_object),
      game_test(the_game_owns_what_mods_spawn),
      game_test(a_spawned_object_may_end_at_once),
      game_test(the_game_may_keep_a_copy),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
