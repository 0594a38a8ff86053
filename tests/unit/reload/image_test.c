/* A native reload while an image is mapped. */
/* Fixtures: reload/versions */
#define _POSIX_C_SOURCE 200809L
#include "reload_support.h"

static void map_from(const char *type, const char *json) {
  char path[160];
  (void)snprintf(path, sizeof path, "%s/saved.image", folder);
  assert_int_equal(luaL_loadstring(L, "local path, T, json = ...\n"
                                      "local source <close> = albedo.decode(T, json)\n"
                                      "albedo.save(path, source, 'image')\n"
                                      "mapped = albedo.map(T, path)"),
                   LUA_OK);
  lua_pushstring(L, path);
  lua_pushstring(L, type);
  lua_pushstring(L, json);
  if (lua_pcall(L, 3, 0, 0)) fail_msg("%s", lua_tostring(L, -1));
  assert_int_equal(unlink(path), 0);
}

TEST(a_changed_layout_waits_for_the_image_to_end) {
  map_from("World", "{\"chain\": {\"value\": 4}}");
  assert_refused("TWO", "Link has changed, but a mapped image holds one: unmap it first");
  run(L, "assert(mapped.chain.value == 4); albedo.unmap(mapped)");
  reload_to("TWO");
}

TEST(its_function_pointers_follow_new_code) {
  map_from("Ops", "{\"fire\": \"game_version\"}");
  reload_to("ONE-TUNED");
  reload_to("ONE");
  assert_lua(L, "mapped.fire == m.game_version and mapped.fire() == m.game_version()");
}

int main(void) {
  const struct CMUnitTest tests[] = {game_test(a_changed_layout_waits_for_the_image_to_end),
                                     game_test(its_function_pointers_follow_new_code)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
