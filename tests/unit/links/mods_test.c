/* Overrides of unions, copies of overrides, and saves while a mod's values are in the game. */
/* Fixtures: links/depot */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */

#include "depot_support.h"

#include <albedo/mods.h>
#include <albedo/serial.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static alb_mods *mods;
static char folder[64], mod_folder[80], mod_file[96], failure[512];

static void report(void *context, const alb_mod_info *mod) {
  (void)context;
  (void)snprintf(failure, sizeof failure, "%s", mod->reason);
}

/* The code is the body of a handler that gets `it`. */
static void start_mod(const char *code) {
  (void)snprintf(folder, sizeof folder, "/tmp/albedo-links-XXXXXX");
  assert_non_null(mkdtemp(folder));
  (void)snprintf(mod_folder, sizeof mod_folder, "%s/a", folder);
  (void)snprintf(mod_file, sizeof mod_file, "%s/init.lua", mod_folder);
  assert_int_equal(mkdir(mod_folder, 0700), 0);
  FILE *file = fopen(mod_file, "w");
  assert_non_null(file);
  assert_true(fprintf(file, "mod.on('it', function(it)\n%s\nend)", code) > 0 && !fclose(file));
  *failure = '\0';
  mods = alb_mods_create(the.registry, &(alb_mods_options){.report = report, .time_limit = 60},
                         &the.error);
  assert_ok(alb_mods_expose(mods, "Actor Action Item Item.label Item.buddy", &the.error));
  assert_ok(alb_mods_load(mods, folder, &the.error));
  assert_false(unlink(mod_file) || rmdir(mod_folder) || rmdir(folder));
}

static void give(const char *type, void *object) {
  assert_ok(alb_mods_emit(mods, "it", &(alb_event_arg){type, object, 0}, 1, &the.error));
  assert_string_equal(failure, "");
}

static void end_actor(Actor *actor) {
  alb_invalidate(the.registry, type_named("Actor"), actor);
  alb_mods_tick(mods, 1);
}

TEST(a_member_of_a_union_of_functions_can_be_overridden) {
  Actor actor = {.health = 5, .action.with_actor = actor_health};
  start_mod("local earlier = it.action.with_actor\n"
            "it.action.with_actor = function(actor) return earlier(actor) + 1 end\n"
            "mod.override(it.action, 'also_with_actor', function(f, a) return f(a) * 2 end)\n"
            "assert(it.action.with_actor(it) == 12)");
  give("Actor", &actor);
  assert_int_equal(actor.action.with_actor(&actor), 12);
  alb_mods_destroy(mods);
  assert_true(actor.action.with_actor == actor_health);
}

TEST(but_not_one_that_the_union_is_known_not_to_hold) {
  Actor actor = {.action.with_actor = actor_health};
  start_mod("local function fails(part, f, ...) assert(select(2, pcall(f, ...)):find(part)) end\n"
            "fails('another member', mod.override, it.action, 'plain', print)\n"
            "fails('another member', it.action.plain)\n"
            "fails('not exposed', function() return it.mixed end)");
  give("Actor", &actor);
  assert_true(actor.action.with_actor == actor_health);
  alb_mods_destroy(mods);
}

static const char override_all[] = "local health = it.health\n"
                                   "local function answer() return 1000 + health end\n"
                                   "it.think, it.collide, it.idle = answer, answer, answer";

static Actor new_actor(int health) {
  return (Actor){health, .think = actor_health, .collide = actor_health, .idle = actor_zero};
}

TEST(a_stale_copy_never_runs_another_objects_override) {
  start_mod(override_all);
  Actor actor, clone = {0};
  bool is_reused = false;
  for (int i = 0; i < 1000; i++) {
    actor = new_actor(i);
    give("Actor", &actor);
    if (!i) clone = actor;
    assert_int_equal(actor.think(&actor), 1000 + i);
    assert_true(!i || actor.idle != clone.idle);
    if (i && actor.think == clone.think) {
      assert_int_equal(clone.think(&clone), 0);
      is_reused = true;
    }
    end_actor(&actor);
  }
  assert_true(is_reused);
  alb_mods_destroy(mods);
}

TEST(a_field_that_passes_another_object_keeps_working) {
  start_mod(override_all);
  for (int i = 0; i < 1000; i++) {
    Actor actor = new_actor(i), another = {0};
    give("Actor", &actor);
    assert_int_equal(actor.collide(&another), 1000 + i);
    end_actor(&actor);
  }
  alb_mods_destroy(mods);
}

TEST(an_object_that_is_overridden_again_gets_the_same_pointer) {
  start_mod("it.idle = function() return 1 end it.idle = nil it.idle = function() return 2 end");
  Actor actor = new_actor(0);
  give("Actor", &actor);
  int (*first)(void) = actor.idle;
  give("Actor", &actor);
  assert_true(actor.idle == first && first() == 2);
  alb_mods_destroy(mods);
}

TEST(a_save_holds_what_a_mods_values_have_replaced) {
  Item item = {1, "the game's", &item};
  alb_bytes before, after;
  assert_ok(alb_encode(the.registry, type_named("Item"), &item, NULL, &before, &the.error));
  start_mod("it.label, it.buddy = 'mine', require 'depot'.Item { id = 2 }");
  give("Item", &item);
  assert_ok(alb_encode(the.registry, type_named("Item"), &item, NULL, &after, &the.error));
  assert_int_equal(after.size, before.size);
  assert_memory_equal(after.data, before.data, before.size);
  assert_int_equal(item.buddy->id, 2);
  alb_bytes_free(the.registry, &before);
  alb_bytes_free(the.registry, &after);
  alb_mods_destroy(mods);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      depot_test(a_member_of_a_union_of_functions_can_be_overridden),
      depot_test(but_not_one_that_the_union_is_known_not_to_hold),
      depot_test(a_stale_copy_never_runs_another_objects_override),
      depot_test(a_field_that_passes_another_object_keeps_working),
      depot_test(an_object_that_is_overridden_again_gets_the_same_pointer),
      depot_test(a_save_holds_what_a_mods_values_have_replaced)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
