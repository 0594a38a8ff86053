/* Every runaway through the public API, in each kind of call. The game and another mod go on. */
/* Fixtures: mods/containment */
#define _GNU_SOURCE
#include <albedo/mods.h>
#include <lua.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "containment_reflect.h"
#include "jail_runaways.h"
#include "tests/unit/support/harness.h"
#include "yard.h"

#define CRATES "albedo.resize(yard.crates, 5000) "

/* Lua has no C stack left there to call the finalizers of what the script lets go. */
#define AT_DEEPEST(made)                                                                  \
  "local function weighed(crate) game.crate_weight(crate) return crate end "              \
  "local held = {} for i = 1, 100 do held[i] = " made " end "                             \
  "local nest = setmetatable({}, {__index = function(t, n) "                              \
  "if n > 0 then return t[n - 1] end held = nil collectgarbage() collectgarbage() end}) " \
  "for n = 200, 1, -1 do if held then pcall(function() return nest[n] end) end end return 0"

static const runaway albedo_runaways[] = {
    {NO_MEMORY, "albedo.resize(yard.crates, 100000000)", 0},
    {OVERRUN, FOREVER("yard.crates[#yard.crates + 1] = {n}"), 0},
    {OVERRUN, FOREVER("yard.marks[n - 1] = {n}"), 0},
    {OVERRUN, CRATES FOREVER("tostring(yard)"), 0},
    {OVERRUN, CRATES FOREVER("albedo.totable(yard)"), 0},
    {OVERRUN, CRATES FOREVER("albedo.copy(yard.crates)"), 0},
    {OVERRUN, CRATES FOREVER("albedo.equal(yard, yard)"), 0},
    {OVERRUN,
     CRATES FOREVER("albedo.scatter(yard.crates, 'weight', albedo.gather(yard.crates, 'weight'))"),
     0},
    {OVERRUN, CRATES FOREVER("table.sort(yard.crates, rawequal)"), 0},
    {RAISES, "local t = {} t.twigs = {t} yard.tree = t", ""},
    {OVERRUN, FOREVER("mod.emit('self:again')"), 0},
    {OVERRUN, FOREVER("mod.start(type, 1)"), 0},
    {OVERRUN, "mod.start(" SPIN ")", 0},
    {OVERRUN, BIG FOREVER("print(s)"), 0},
    {OVERRUN,
     "mod.on('a:b', type) local t = {} for i = 1, 60 do t = {t, t} end " FOREVER(
         "pcall(mod.emit, 'a:b', t)"),
     0},
    {RAISES, "mod.on('a:b', function() mod.emit('a:b') end) mod.emit('a:b')", ""},
#if LUA_VERSION_NUM == 504
    {RAISES, AT_DEEPEST("game.alarm_create(type)"), "stack overflow"},
    {RAISES, AT_DEEPEST("weighed(game.Crate(i))"), "stack overflow"},
#endif
    {OVERRUN, "local ring = " SPIN " " FOREVER("game.alarm_create(ring) collectgarbage()"), 0},
};

static const char *const places[] = {"main()", "mod.on('tick', main)",
                                     "mod.override(yard, 'think', main)", "mod.after(0, main)",
                                     "mod.start(function() mod.wait() main() end)"};

static char folder[256];

static const char *path_of(const char *mod, const char *file) {
  static char path[sizeof folder + 32];
  snprintf(path, sizeof path, "%s/%s%s", folder, mod, file);
  return path;
}

static void write_mod(const char *name, const char *code, const char *place) {
  mkdir(path_of(name, ""), 0700);
  FILE *file = fopen(path_of(name, "/init.lua"), "w");
  assert_non_null(file);
  fprintf(file,
          "local game, albedo, yard = require 'containment', require 'albedo', mod.root 'yard'\n"
          "local function main() %s end\n%s",
          code, place);
  fclose(file);
}

static int set_up(void **state) {
  const char *scratch = getenv("ALBEDO_SCRATCH");
  snprintf(folder, sizeof folder, "%s/containment.XXXXXX", scratch ? scratch : "/tmp");
  if (!mkdtemp(folder) || open_registry(state)) return 1;
  add_module(&containment_reflect);
  write_mod("good", "yard.beats = yard.beats + 1", places[1]);
  return 0;
}

static int tear_down(void **state) {
  for (const char *const *mod = (const char *[]){"bad", "good", NULL}; *mod; mod++) {
    unlink(path_of(*mod, "/init.lua"));
    rmdir(path_of(*mod, ""));
  }
  return rmdir(folder) || close_registry(state);
}

static alb_mods *start_game(Yard *yard, alb_mods_options options) {
  *yard = (Yard){.think = yard_think, .neighbour = yard};
  assert_ok(alb_set_root(the.registry, "yard", type_named("Yard"), yard, &the.error));
  options.memory_limit = RUNAWAY_MEMORY;
  alb_mods *mods = alb_mods_create(the.registry, &options, &the.error);
  assert_non_null(mods);
  assert_ok(alb_mods_expose(mods, "Yard Crate Branch Alarm alarm_* crate_* yard", &the.error));
  assert_ok(alb_mods_load(mods, folder, &the.error));
  return mods;
}

static void end_game(Yard *yard, alb_mods *mods) {
  alb_mods_destroy(mods);
  alb_invalidate(the.registry, type_named("Yard"), yard);
  yard_clear(yard);
}

static void check_report(const runaway *script, const char *place, const alb_mod_info *bad) {
  const char *part = script->ends == RAISES      ? script->part
                     : script->ends == NO_MEMORY ? "cap of"
                                                 : "budget";
  bool is_placed = (strstr(bad->file, "init.lua") && bad->line == 2) || bad->file[0] == '[';
  if (bad->state != ALB_MOD_DISABLED || !strstr(bad->reason, part) || !is_placed ||
      !strstr(bad->traceback, "init.lua:2:"))
    fail_msg("%s\nin %s\ngave %s:%d: %s\n%s", script->code, place, bad->file, bad->line,
             bad->reason, bad->traceback);
}

static void play(const runaway *script, const char *place, bool is_lockstep) {
  bool overruns = script->ends == OVERRUN || script->ends == BACKSTOP;
  /* An emulator spends the mod's time on translating each piece of code that it first meets. */
  double budget = getenv("EMULATOR") ? 0.1 : 0.005;
  alb_mods_options options = {.time_limit = overruns ? budget : 60};
  if (is_lockstep && script->ends == OVERRUN)
    options = (alb_mods_options){.instruction_limit = RUNAWAY_INSTRUCTIONS, .time_limit = 60};
  write_mod("bad", script->code, place);
  Yard yard;
  alb_mods *mods = start_game(&yard, options);
  for (int frame = 0; frame < 3; frame++) {
    alb_mods_tick(mods, 1);
    assert_int_equal(yard.think(frame), frame + 1);
  }
  check_report(script, place, alb_mod_at(mods, 0));
  assert_int_equal(alb_mod_at(mods, 1)->state, ALB_MOD_RUNNING);
  assert_int_equal(yard.beats, 3);
  assert_ptr_equal(yard.think, yard_think);
  end_game(&yard, mods);
}

TEST(the_classic_runaways_in_every_place) {
  for (size_t i = 0; i < COUNT(classic_runaways); i++)
    for (size_t place = 0; place < 2 * COUNT(places); place++)
      play(&classic_runaways[i], places[place / 2], place % 2);
}

TEST(the_other_runaways_in_each_place_by_turns) {
  for (size_t i = 0; i < COUNT(other_runaways); i++)
    play(&other_runaways[i], places[i % COUNT(places)], i % 2);
}

TEST(albedos_own_functions) {
  for (size_t i = 0; i < 2 * COUNT(albedo_runaways); i++)
    play(&albedo_runaways[i / 2], places[i % COUNT(places)], i % 2);
}

static void assert_goes_on(const char *code, alb_mods_options options) {
  Yard yard;
  write_mod("bad", code, places[0]);
  alb_mods *mods = start_game(&yard, options);
  assert_string_equal(alb_mod_at(mods, 0)->reason, "");
  end_game(&yard, mods);
}

TEST(lockstep_prints_no_address_of_the_games) {
  assert_goes_on("assert(tostring(yard):find 'neighbour = Yard: %.%.%.', tostring(yard))",
                 (alb_mods_options){.instruction_limit = RUNAWAY_INSTRUCTIONS});
}

TEST(closing_a_mod_runs_none_of_its_code) {
  assert_goes_on("kept = game.alarm_create(" SPIN ") "
                 "co = coroutine.wrap(function() " CLOSING(SPIN) "coroutine.yield() end) co()",
                 (alb_mods_options){0});
}

#if LUA_VERSION_NUM > 504
TEST(finalizers_wait_until_there_is_room_on_the_stack) {
  alb_mods_options options = {.time_limit = 60};
  assert_goes_on(AT_DEEPEST("game.alarm_create(type)"), options);
  assert_goes_on(AT_DEEPEST("weighed(game.Crate(i))"), options);
}
#endif

TEST(an_idle_mod_takes_little_memory) {
  Yard yard;
  write_mod("bad", "", places[1]);
  size_t before = the.memory.bytes;
  alb_mods *mods = start_game(&yard, (alb_mods_options){0});
  size_t each = (the.memory.bytes - before) / 2;
  assert_in_range(each, 10000, 100000); /* its Lua state included */
  end_game(&yard, mods);
}

int main(void) {
  const struct CMUnitTest tests[] = {
    cmocka_unit_test(the_classic_runaways_in_every_place),
    cmocka_unit_test(the_other_runaways_in_each_place_by_turns),
    cmocka_unit_test(albedos_own_functions),
    cmocka_unit_test(lockstep_prints_no_address_of_the_games),
    cmocka_unit_test(an_idle_mod_takes_little_memory),
    cmocka_unit_test(closing_a_mod_runs_none_of_its_code),
#if LUA_VERSION_NUM > 504
    cmocka_unit_test(finalizers_wait_until_there_is_room_on_the_stack),
#endif
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
