/* Objects with ids: a pool that moves to a new block at each spawn. */
/* Fixtures: mods/dungeon */
#include <stdlib.h>

#include "mods_support.h"

static Enemy *pool;
static size_t pool_size;

static void *resolve(void *context, uint64_t id) {
  (void)context;
  for (size_t i = 0; i < pool_size; i++)
    if ((uint64_t)pool[i].id == id) return &pool[i];
  return NULL;
}

static const alb_resolver resolver = {resolve, NULL};

static const alb_resolver *identify(void *context, const alb_type *type, const void *object,
                                    uint64_t *id) {
  (void)context;
  bool is_inside = (uintptr_t)object - (uintptr_t)pool < pool_size * sizeof *pool;
  if (!is_inside || type != type_named("Enemy")) return NULL;
  *id = (uint64_t)((const Enemy *)object)->id;
  return &resolver;
}

static void *find_object(void *context, const alb_type *type, uint64_t id) {
  (void)type;
  return resolve(context, id);
}

static void *spawn(void *context, const alb_type *type, void *object, alb_error *error) {
  (void)context, (void)type, (void)error;
  Enemy *moved = calloc(pool_size + 1, sizeof *moved);
  assert_non_null(moved);
  if (pool_size) memcpy(moved + 1, pool, pool_size * sizeof *pool);
  moved[0] = *(Enemy *)object;
  moved[0].id = ++game.next_id;
  free(pool);
  game.world.crowd_size = (int)++pool_size;
  return pool = game.world.crowd = boss = moved;
}

static Enemy *pooled(uint64_t id) { return resolve(NULL, id); }
static void send(const char *event, uint64_t id) {
  assert_ok(alb_mods_emit(game.mods, event, &(alb_event_arg){"Enemy", pooled(id), 0}, 1, NULL));
}

static void end_pooled(uint64_t id) {
  pooled(id)->id = 0;
  alb_invalidate_id(the.registry, &resolver, id);
}

/* The pool starts with the enemy of id 2. */
static int open_pool(void **state) {
  if (open_game(state)) return 1;
  game.options.identify = identify;
  game.options.find_object = find_object;
  game.options.spawn = spawn;
  spawn(NULL, NULL, game.world.enemies[0], NULL);
  return 0;
}

static int close_pool(void **state) {
  int failed = close_game(state);
  free(pool);
  pool = boss = NULL;
  pool_size = 0;
  return failed;
}

TEST(an_object_is_one_however_it_comes_and_wherever_it_goes) {
  assert_runs("local old, pos = game.boss, game.boss.pos\n"
              "local new = mod.spawn('Enemy', { hp = 7, armor = 3 })\n"
              "assert(rawequal(new, game.boss) and new.armor == 3)\n"
              "mod.spawn 'Enemy'\n"
              "old.hp, pos.x = new.hp + 1, 5\n"
              "fails('move', function() e.target = new end)\n"
              "mod.on('x', function(enemy) print(rawequal(enemy, old), albedo.valid(new)) end)");
  assert_true(pooled(2)->hp == 8 && pooled(2)->pos.x == 5);
  send("x", 2);
  end_pooled(3);
  send("x", 4);
  assert_log("a: true\ttrue|a: false\tfalse|");
}

TEST(an_event_follows_its_argument) {
  write_mod("a",
            "mod.on('x', function(it) mod.spawn 'Enemy' fails('is using', it.remove, it) end)");
  write_mod("b", "mod.on('x', function(it) print(it.id) end)");
  load_mods();
  send("x", 2);
  assert_log("b: 2|");
}

TEST(data_and_state_follow_over_reloads_and_saves_and_end_with_the_id) {
  write_mod("b", "mod.on('a:it', function(it) mod.spawn 'Enemy' print(it.id) end)");
  assert_runs("mod.on('x', function(it)\n"
              "  mod.state.it = mod.state.it or it\n"
              "  mod.data(it).n = (mod.data(it).n or 0) + 1\n"
              "  mod.emit('a:it', it)\n"
              "  print(mod.data(world.crowd[#world.crowd]).n, rawequal(mod.state.it, it))\n"
              "end)");
  send("x", 2);
  assert_ok(alb_mods_reload(game.mods, "a", NULL));
  send("x", 2);
  assert_ok(alb_mods_restore(game.mods, alb_mods_save(game.mods, NULL), NULL));
  send("x", 2);
  assert_log("b: 2|a: 1\ttrue|a running|b: 2|a: 2\ttrue|b: 2|a: 3\ttrue|");
  Enemy *reused = pooled(2);
  end_pooled(2);
  reused->id = 2;
  send("x", 2);
  assert_log("b: 2|a: 1\tfalse|");
}

TEST(an_override_follows_and_is_put_back) {
  assert_runs("mod.override(game.boss, 'think', function(f, self, n)\n"
              "  mod.spawn 'Enemy'\n"
              "  assert(n > 0)\n"
              "  return f(self, n) + 1\n"
              "end)\n"
              "mod.spawn 'Enemy'\n"
              "mod.override(world.crowd[2], 'think', function(f, ...) return f(...) * 10 end)");
  assert_int_equal(enemy_step(pooled(2), 1), 20);
  assert_int_equal(pooled(2)->thoughts, 1);
  assert_int_equal(enemy_step(pooled(2), -1), 0); /* the game's function would get a stale `self` */
  assert_logged("assertion failed");
  assert_true(pooled(2)->think == enemy_wander && pooled(2)->thoughts == 1);
}

TEST(a_pointer_to_a_mods_value_is_put_back_after_a_move) {
  assert_runs("game.boss.title = 'chief' mod.spawn 'Enemy' collectgarbage()");
  assert_string_equal(pooled(2)->title, "chief");
  assert_ok(alb_mods_disable(game.mods, "a", "", NULL));
  assert_string_equal(pooled(2)->title, "grunt");
}

TEST(a_callback_gets_an_object_by_its_id_each_time) {
  Enemy *first = game.world.enemies[0];
  game.world.enemies[0] = pooled(2);
  assert_runs("local old, seen = game.boss, {}\n"
              "for i = 1, 2 do world:each(function(enemy) seen[i] = seen[i] or enemy end) end\n"
              "mod.spawn 'Enemy'\n"
              "assert(rawequal(seen[1], old) and rawequal(seen[2], old) and old.id == 2)");
  game.world.enemies[0] = first;
}

#define pool_test(test) cmocka_unit_test_setup_teardown(test, open_pool, close_pool)

int main(void) {
  const struct CMUnitTest tests[] = {
      pool_test(an_object_is_one_however_it_comes_and_wherever_it_goes),
      pool_test(a_callback_gets_an_object_by_its_id_each_time),
      pool_test(an_event_follows_its_argument),
      pool_test(data_and_state_follow_over_reloads_and_saves_and_end_with_the_id),
      pool_test(an_override_follows_and_is_put_back),
      pool_test(a_pointer_to_a_mods_value_is_put_back_after_a_move),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
