/* What a mod sees, by every path, and what it may write. */
/* Fixtures: mods/dungeon */
#include "mods_support.h"

#define assert_refused(names, status, part) \
  assert_fails(alb_mods_expose(game.mods, names, &the.error), status, part)

static void run_with(const char *names, const char *code) {
  write_file("a/init.lua", code);
  make_host();
  assert_ok(alb_mods_expose(game.mods, names, &the.error));
  assert_ok(alb_mods_load(game.mods, game.folder, &the.error));
}

TEST(a_module_has_only_what_is_exposed) {
  assert_runs(
      "local names = {}\n"
      "for name in pairs(game) do names[#names + 1] = name end\n"
      "table.sort(names)\n"
      "local all = table.concat(names, ' ')\n"
      "assert(all == 'Enemy Grip Hit Horn Loot MAX_HP MOOD_ANGRY MOOD_CALM Mood Part Vec2 '\n"
      "  .. 'World difficulty enemy_armor enemy_carry enemy_flee enemy_hurt enemy_remove '\n"
      "  .. 'enemy_set_armor enemy_step enemy_sum enemy_vanish enemy_wander loot_free '\n"
      "  .. 'loot_new vec2_add world_each world_listen world_signal', all)\n"
      "for _, name in ipairs { 'Vault', 'Rank', 'RANK_ADMIN', 'CHEAT_CODE', 'god_mode',\n"
      "                        'raw_numbers', 'enemy_debug', 'enemy_init' } do\n"
      "  fails(name .. ' is not exposed', function() return game[name] end)\n"
      "end\n"
      "fails('not exposed', function() game.god_mode = 1 end)\n"
      "fails('since Vault * is not', function() return game.enemy_rob end)\n"
      "fails(\"'range' needs ALB(len(n)), ALB(out)\", function() return game.enemy_scan end)\n"
      "fails(\"did you mean 'enemy_hurt'\", function() return game.enemy_hrut end)\n"
      "assert(not select(2, pcall(function() return game.god_mod end)):find 'god_mode')\n"
      "game.difficulty = 3");
  assert_int_equal(difficulty, 3);
}

TEST(an_object_has_only_what_is_exposed) {
  assert_runs(
      "local hidden = { 'secret', 'vault', 'vaults', 'numbers', 'table', 'user', 'poke',\n"
      "                 'unlock', 'raw' }\n"
      "local listed, text = {}, tostring(e)\n"
      "for name in pairs(e) do listed[name] = true end\n"
      "for name in pairs(albedo.totable(e)) do listed[name] = true end\n"
      "for _, field in ipairs(albedo.fields 'Enemy') do listed[field.name] = true end\n"
      "assert(listed.hp and listed.think and listed.greet)\n"
      "for _, name in ipairs(hidden) do\n"
      "  assert(not listed[name] and not text:find(name .. ' ='), name)\n"
      "  fails('Enemy.' .. name .. ' is not exposed', function() return e[name] end)\n"
      "  fails('is not exposed', function() e[name] = nil end)\n"
      "  fails('is not exposed', mod.spawn, 'Enemy', { [name] = 1 })\n"
      "end\n"
      "fails('is not exposed', albedo.gather, { e }, 'secret')\n"
      "fails('is not exposed', albedo.scatter, { e }, 'vault.pin', { 1 })\n"
      "for _, name in ipairs { 'debug', 'level', 'scan', 'nearest', 'free', 'rob', 'init' } do\n"
      "  fails('not exposed', function() return e[name] end)\n"
      "  fails('not exposed', function() return game.Enemy[name] end)\n"
      "end\n"
      "assert(not select(2, pcall(function() return e.secre end)):find 'secret')\n"
      "e.armor = 5\n"
      "assert(e.armor == 5 and e:step(2) == 2 and (e.pos + { 1, 2 }).y == 2)\n"
      "fails('no operator', function() return e.pos * 2 end)");
}

TEST(the_albedo_table_has_no_way_around_the_checks) {
  assert_runs("local names = {}\n"
              "for name in pairs(albedo) do names[#names + 1] = name end\n"
              "table.sort(names)\n"
              "assert(table.concat(names, ' ') == 'copy equal fields gather into new resize '\n"
              "  .. 'scatter totable type typeof valid version')\n"
              "for _, f in ipairs { albedo.type, albedo.new, albedo.fields, mod.spawn } do\n"
              "  fails('Vault is not exposed', f, 'Vault')\n"
              "  fails('Vault is not exposed', f, 'dungeon.Vault')\n"
              "end\n"
              "fails('only name a type', albedo.new, 'Vault[2]')\n"
              "fails('only name a type', albedo.type, 'void *')\n"
              "assert(albedo.new('Vec2', { 1, 2 }).y == 2 and game.Horn.base == game.Part)\n"
              "fails('no root named', mod.root, 'vault')");
}

TEST(a_pointer_to_a_base_has_the_nearest_exposed_type) {
  Enemy *enemy = game.world.enemies[0];
  Part *horn = alb_create(the.registry, "Horn", NULL, NULL);
  Part *wire = alb_create(the.registry, "Wire", NULL, NULL);
  assert_runs("mod.on('look', function(part) print(albedo.typeof(part or e.part)) end)");
  enemy->part = horn;
  emit("look");
  enemy->part = wire;
  emit("look");
  assert_ok(alb_mods_emit(game.mods, "look", &(alb_event_arg){.object = wire}, 1, &the.error));
  assert_log("a: Horn|a: Part|a: Part|");
  run_with("Horn", "print(require('dungeon').Horn.base)");
  assert_log("a: nil|");
  alb_destroy(the.registry, NULL, horn);
  alb_destroy(the.registry, NULL, wire);
}

TEST(a_module_with_nothing_exposed_is_not_there) {
  run_with("world", "require 'dungeon'");
  assert_logged("module 'dungeon' not found");
  run_with("world", "mod.root 'world'");
  assert_logged("World is not exposed");
  run_with("dungeon.* -dungeon.Vault, -RANK_ADMIN",
           "local m = require 'dungeon' print(m.RANK_USER, m.god_mode) return m.RANK_ADMIN");
  assert_logged("a: 0\t0|a disabled: a/init.lua:1: RANK_ADMIN is not exposed");
}

TEST(exposing_an_unchecked_function_says_what_it_needs) {
  make_host();
  assert_refused("enemy_scan", ALB_ERROR_ARGUMENT,
                 "cannot expose enemy_scan, which is unchecked: "
                 "'range' needs ALB(len(n)), ALB(out) or ALB(inout)");
  assert_refused("enemy_fill", ALB_ERROR_ARGUMENT, "'bytes' needs ALB(len(n)) or ALB(userdata)");
  assert_refused("dungeon.enemy_nearest", ALB_ERROR_ARGUMENT, "or ALB(borrowed(parameter))");
  assert_refused("enemy_free", ALB_ERROR_ARGUMENT, "ALB(destroys)");
  assert_refused("world_choose", ALB_ERROR_ARGUMENT, "the callback 'chooser' gives a pointer");
}

TEST(functions_described_by_hand_are_judged_too) {
  static const char *const signatures[][2] = {{"raw", "void(int *where)"},
                                              {"list", "void(Enemy *first, int count)"},
                                              {"calls", "void(void (*back)(void *))"},
                                              {"sound", "int(Enemy *enemy, int input)"}};
  for (size_t i = 0; i < COUNT(signatures); i++)
    assert_ok(alb_register_function(the.registry, "extra", signatures[i][0], signatures[i][1],
                                    (alb_address)enemy_wander, &the.error));
  make_host();
  assert_refused("raw", ALB_ERROR_ARGUMENT, "'where' needs");
  assert_refused("list", ALB_ERROR_ARGUMENT, "'first' needs ALB(len(count))");
  assert_refused("calls", ALB_ERROR_ARGUMENT, "in the callback 'back', parameter 1 needs");
  run_with("Enemy extra.*", "for name in pairs(require 'extra') do print(name) end");
  assert_log("a: sound|");
}

TEST(a_wrong_name_exposes_nothing) {
  make_host();
  assert_refused("Vec2 Enemey", ALB_ERROR_NOT_FOUND, "(did you mean 'Enemy'?)");
  assert_refused("ship_*", ALB_ERROR_NOT_FOUND, "'ship_*' names no type");
  assert_refused("Enemy.targt", ALB_ERROR_NOT_FOUND, "(did you mean 'target'?)");
  assert_refused("Ship.x", ALB_ERROR_NOT_FOUND, "no type named 'Ship'");
  write_file("a/init.lua", "require('albedo').type 'Vec2'");
  assert_ok(alb_mods_load(game.mods, game.folder, &the.error));
  assert_logged("Vec2 is not exposed");
  assert_refused("Vec2", ALB_ERROR_UNAVAILABLE, "before alb_mods_load");
}

TEST(writes_keep_to_range_and_readonly) {
  assert_runs("fails('Enemy.hp', function() e.hp = 101 end)\n"
              "fails('read-only', function() e.id = 5 end)\n"
              "fails('finite', function() e.pos.x = 0 / 0 end)\n"
              "e.hp, e.pos, e.mood, e.path = 7, { 1, 2 }, 'MOOD_ANGRY', { { 3, 4 } }");
  const Enemy *enemy = game.world.enemies[0];
  assert_true(enemy->hp == 7 && enemy->pos.y == 2 && enemy->steps == 1);
}

TEST(the_games_pointers_cannot_be_changed) {
  Enemy *enemy = game.world.enemies[0];
  boss = enemy->leader = enemy->allies[0] = enemy->grip.held = add_enemy();
  assert_runs(
      "local fixed, whole = 'does not let mods change', 'the game manages part of it'\n"
      "for _, value in ipairs { e, false } do\n"
      "  value = value or nil\n"
      "  fails(fixed, function() e.leader = value end)\n"
      "  fails(fixed, function() e.allies[1] = value end)\n"
      "  fails(fixed, function() e.grip.held = value end)\n"
      "  fails(fixed, function() game.boss = value end)\n"
      "  fails(fixed, function() world.enemies[1] = value end)\n"
      "end\n"
      "fails(fixed, function() e.kind = 'elf' end)\n"
      "fails(whole, function() e.allies = {} end)\n"
      "fails(whole, function() e.grip = { strength = 1 } end)\n"
      "fails(whole, function() e.grip = e.leader.grip end)\n"
      "fails(whole, function() e.grips[1] = {} end)\n"
      "fails(whole, function() world.enemies[3] = e end)\n"
      "fails(whole, function() world.enemies[2] = nil end)\n"
      "fails(whole, function() world.enemies = {} end)\n"
      "fails(whole, albedo.resize, world.enemies, 5)\n"
      "fails(whole, function() e.stance = 'MOOD_ANGRY' end)\n"
      "e.grip.strength, e.leader.hp = 1, 2\n"
      "fails('expected Enemy, got nil', game.enemy_sum, e.allies)\n"
      "assert(game.enemy_sum { e, e.leader } == 102 and game.enemy_sum(world.enemies) == 102)");
  assert_true(boss == enemy->leader && boss == enemy->allies[0] && boss == enemy->grip.held);
  assert_int_equal(game.world.count, 2);
  boss = NULL;
}

TEST(a_mod_cannot_forge_what_the_game_manages) {
  assert_runs("for _, name in ipairs { 'Enemy', 'World', 'Grip', 'Part', 'Horn' } do\n"
              "  fails('see mod.spawn', game[name])\n"
              "end\n"
              "fails('see mod.spawn', albedo.copy, e)\n"
              "fails('see mod.spawn', game.enemy_armor, {})\n"
              "fails(\"game's own objects\", e.carry, e, game.Loot())\n"
              "fails(\"game's own objects\", e.carry, e, game.loot_new())\n"
              "assert(game.Loot { gold = 1 }.gold == 1 and albedo.copy(e.pos).x == 0)");
}

TEST(pointers_to_a_mods_values_are_undone) {
  Enemy *first = game.world.enemies[0], *second = add_enemy();
  Loot own = {1};
  first->loot = &own;
  write_mod("a", "e.loot, e.title, e.target = game.Loot { gold = 5 }, 'chief', world.enemies[2]\n"
                 "mod.on('fail', function() error 'stop' end)");
  write_mod("b", "local loot = e.loot\n"
                 "world.enemies[2].loot = loot\n"
                 "mod.on('look', function() print(albedo.valid(loot), e.target) end)");
  load_mods();
  assert_true(second->loot->gold == 5 && first->target == second);
  const char *title = first->title;
  emit("fail");
  assert_logged("a disabled");
  assert_ptr_equal(first->loot, &own);
  assert_string_equal(first->title, "grunt");
  assert_null(second->loot);
  assert_string_equal(title, "chief"); /* until the next frame */
  first->target = NULL;
  emit("look");
  assert_log("b: false\tnil|");
  alb_invalidate(the.registry, NULL, &own);
}

TEST(a_function_pointer_gives_no_unchecked_function) {
  game.world.enemies[0]->on_death = enemy_free;
  assert_runs("fails('unchecked', e.on_death, e)\n"
              "fails('unchecked', mod.override, e, 'on_death', print)\n"
              "assert(e.think == game.enemy_wander and e:greet() == 'orc')");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(a_module_has_only_what_is_exposed),
      game_test(an_object_has_only_what_is_exposed),
      game_test(the_albedo_table_has_no_way_around_the_checks),
      game_test(a_pointer_to_a_base_has_the_nearest_exposed_type),
      game_test(a_module_with_nothing_exposed_is_not_there),
      game_test(exposing_an_unchecked_function_says_what_it_needs),
      game_test(functions_described_by_hand_are_judged_too),
      game_test(a_wrong_name_exposes_nothing),
      game_test(writes_keep_to_range_and_readonly),
      game_test(the_games_pointers_cannot_be_changed),
      game_test(a_mod_cannot_forge_what_the_game_manages),
      game_test(pointers_to_a_mods_values_are_undone),
      game_test(a_function_pointer_gives_no_unchecked_function),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
