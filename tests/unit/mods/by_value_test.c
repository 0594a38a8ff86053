/* Ids and resources in mods. The fixture aborts if C is ever given a stale id. */
/* Fixtures: bind/studio */
#define _POSIX_C_SOURCE 200809L
#include "tests/unit/support/harness.h"

#include <albedo/mods.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "studio_reflect.h"
#include "tests/fixtures/bind/studio/studio.h"

static const char exposed[] =
    "World Body Vec2 Timer Entity Image Texture Sprite Stage stage "
    "body_* timer_* entity_* image_* -image_raw -image_same texture_* sprite_* stage_sprite";
static char folder[256], mod_folder[300], script[320], said[2048];
static alb_mods_options options;
static alb_mods *mods;
static World world;

static void print_line(void *context, const char *mod, const char *text) {
  size_t used = strlen(said);
  (void)snprintf((char *)context + used, sizeof said - used, "%s: %s|", mod, text);
}

static void report(void *context, const alb_mod_info *mod) {
  print_line(context, mod->name, mod->reason);
}

#define assert_said(text) (assert_string_equal(said, text), *said = '\0')

static int open_studio(void **state) {
  const char *scratch = getenv("ALBEDO_SCRATCH");
  (void)snprintf(folder, sizeof folder, "%s/mods-XXXXXX", scratch ? scratch : "/tmp");
  if (open_registry(state) || !mkdtemp(folder)) return 1;
  (void)snprintf(mod_folder, sizeof mod_folder, "%s/a", folder);
  (void)snprintf(script, sizeof script, "%s/init.lua", mod_folder);
  add_module(&studio_reflect);
  world = world_shared();
  stage = (Stage){.body = body_new(world)};
  options = (alb_mods_options){.context = said, .print = print_line, .report = report};
  mods = NULL;
  *said = '\0';
  return mkdir(mod_folder, 0700);
}

static int close_studio(void **state) {
  alb_mods_destroy(mods);
  world_free(world);
  assert_int_equal(images_alive() + textures_alive(), 0);
  return unlink(script) || rmdir(mod_folder) || rmdir(folder) || close_registry(state);
}

#define studio_test(test) cmocka_unit_test_setup_teardown(test, open_studio, close_studio)

/* On a new host. The code has `m`, `albedo` and `fails(part, f, ...)`. */
static void load_mod(const char *names, const char *code) {
  FILE *file = fopen(script, "w");
  assert_non_null(file);
  (void)fprintf(file,
                "local m, albedo = require 'studio', require 'albedo' "
                "local function fails(part, ...) local ok, why = pcall(...) "
                "  if ok or not why:find(part, 1, true) then error(ok and part or why, 2) end end "
                "%s",
                code);
  assert_int_equal(fclose(file), 0);
  alb_mods_destroy(mods);
  mods = alb_mods_create(the.registry, &options, &the.error);
  assert_ok(alb_mods_expose(mods, names, &the.error));
  assert_ok(alb_mods_load(mods, folder, &the.error));
}

#define assert_runs(code) (load_mod(exposed, code), assert_said(""))

static void emit(const char *event, const char *type, const void *value) {
  assert_ok(alb_mods_emit(mods, event, &(alb_event_arg){type, value, 0}, 1, &the.error));
}

TEST(a_second_unload_is_an_error) {
  assert_runs("local image = m.image_load(2) local pixels = image.pixels\n"
              "image:unload()\n"
              "fails('destroyed Image', m.image_unload, image)\n"
              "fails('destroyed', function() return pixels[1] end)");
}

TEST(a_mod_cannot_make_up_a_resource) {
  stage.sprite.texture = texture_load();
  assert_runs("fails('Texture', m.texture_unload, {id = 1})\n"
              "fails('Texture', m.texture_bind, {id = 9})\n"
              "fails('Texture', function() m.stage.sprite.texture = {id = 9} end)\n"
              "fails('Sprite', function() m.stage.sprite = {texture = {id = 9}} end)\n"
              "fails('read-only', function() m.stage.sprite.texture.id = 9 end)\n"
              "fails('destroy', m.texture_unload, m.stage.sprite.texture)\n"
              "assert(m.stage.sprite.texture:bind() == 1)");
  texture_unload(stage.sprite.texture);
}

TEST(what_a_mod_loaded_goes_with_it) {
  assert_runs("image, texture = m.image_load(2), m.texture_load()\n"
              "fails('the game keeps this', m.sprite_set_image, m.stage.sprite, image)\n"
              "fails('a mod cannot', function() m.stage.sprite.image = image end)");
  assert_int_equal(images_alive() + textures_alive(), 2);
  assert_ok(alb_mods_disable(mods, "a", "", &the.error));
  alb_mods_tick(mods, 1);
  assert_int_equal(images_alive() + textures_alive(), 0);
}

TEST(an_id_in_an_event_outlasts_it_and_goes_stale) {
  assert_runs("local kept\n"
              "mod.on('hit', function(body)\n"
              "  fails('destroy', m.body_free, body)\n"
              "  print(body == m.stage.body, body == kept) kept = body\n"
              "end)\n"
              "mod.on('tick', function() fails('destroyed Body', m.body_sleep, kept) end)");
  for (int i = 0; i < 2; i++) emit("hit", "Body", (Body[]){stage.body});
  body_free(stage.body);
  alb_mods_tick(mods, 1);
  assert_said("a: true\tfalse|a: true\ttrue|");
}

TEST(a_resource_in_an_event_stays_the_games) {
  Image image = image_raw(2);
  assert_runs("mod.on('drawn', function(image)\n"
              "  fails('destroy', m.image_unload, image) print(image:sum())\n"
              "end)");
  emit("drawn", "Image", &image);
  assert_said("a: 4|");
  image_unload(image);
}

TEST(an_override_gets_an_id) {
  assert_runs("m.stage.on_hit = function(body)\n"
              "  fails('destroy', m.body_free, body) print(body == m.stage.body)\n"
              "end");
  stage.on_hit(stage.body);
  assert_said("a: true|");
}

TEST(ids_are_saved_with_what_a_mod_keeps_of_them) {
  static char saved[1024];
  static const char code[] =
      "local body, boss = m.stage.body, m.stage.boss\n"
      "print(mod.state.body == body, mod.state.boss == boss, mod.data(boss).hits)\n"
      "mod.state.body, mod.state.boss, mod.data(boss).hits = body, boss, 3 collectgarbage()";
  stage.boss = entity_new();
  load_mod(exposed, code);
  assert_said("a: false\tfalse\tnil|");
  (void)snprintf(saved, sizeof saved, "%s", alb_mods_save(mods, &the.error));
  assert_ok(alb_mods_restore(mods, saved, &the.error));
  assert_said("a: true\ttrue\t3|");
  body_free(stage.body);
  stage.body = body_new(world);
  assert_ok(alb_mods_restore(mods, saved, &the.error));
  assert_said("a: false\ttrue\t3|");
  entity_delete(stage.boss);
}

TEST(an_unowned_result_is_exposed) { assert_runs("assert(m.stage_sprite() == m.stage.sprite)"); }

TEST(a_newly_unchecked_function_warns_or_is_hidden) {
  static const char code[] = "print(pcall(function() return m.stage_width({width = 3}, 1) end))";
  load_mod("Texture stage_w*", "print(m.stage_width ~= nil)");
  assert_said("albedo: warning: mods can call stage_width, which is unchecked: 'textures' needs "
              "ALB(len(size)), or ALB(len(1)) if it is only one (hide_unchecked hides it)|"
              "a: true|");
  options.hide_unchecked = true;
  load_mod("Texture stage_w*", code);
  check_contains(said, "a: false\t", __FILE__, __LINE__);
  assert_null(strstr(said, "warning"));
  mods = (alb_mods_destroy(mods), alb_mods_create(the.registry, &options, &the.error));
  assert_fails(alb_mods_expose(mods, "Texture stage_width", &the.error), ALB_ERROR_ARGUMENT,
               "'textures' needs ALB(len(size))");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      studio_test(a_second_unload_is_an_error),
      studio_test(a_mod_cannot_make_up_a_resource),
      studio_test(what_a_mod_loaded_goes_with_it),
      studio_test(an_id_in_an_event_outlasts_it_and_goes_stale),
      studio_test(a_resource_in_an_event_stays_the_games),
      studio_test(an_override_gets_an_id),
      studio_test(ids_are_saved_with_what_a_mod_keeps_of_them),
      studio_test(an_unowned_result_is_exposed),
      studio_test(a_newly_unchecked_function_warns_or_is_hidden),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
