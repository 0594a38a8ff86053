/* Images under scripts and the inspector. The registry's allocator is a ledger, so a wrong free and
   a leak both fail a test. */
/* Fixtures: image/level */
#include "image_support.h"

#include "reflect/object/mapped.h"
#include "tests/unit/support/script.h"

#define script_test(test) cmocka_unit_test_setup_teardown(test, open_scripts, close_scripts)

static int open_scripts(void **state) {
  (void)state;
  open_states(&level_reflect);
  use_ledger();
  bake(3, 0);
  lua_pushstring(L, path);
  lua_setglobal(L, "path");
  run(L, "level = albedo.map(m.Level, path)");
  return 0;
}

static int close_scripts(void **state) {
  close_state(&L);
  assert_null(the.registry->mappings);
  (void)remove(path);
  return close_states(state);
}

TEST(reads_and_writes_in_place) {
  assert_lua(L, "level.meshes[2].name == 'roof' and #level.meshes[2].vertices == 4");
  assert_lua(L, "level.self == level and level.first.previous == level.last");
  assert_lua(L, "level.score(4) == 8 and level.tags[2] == 'stone' and #level.palette == 6");
  run(L, "level.meshes[2].vertices[3].z = 9; assert(level.highest[1] == 9)");
  assert_lua(L, "albedo.map(nil, path, { verify = true }).highest[1] == 2");
}

TEST(unmapping_ends_every_object_in_every_state) {
  Level *root = alb_mapping_at(the.registry, (void *)the.registry->mappings->address)->root;
  set_global(other, "node", "Node", root->last);
  run(L, "last, vertex = level.last, level.meshes[1].vertices[1]; albedo.unmap(level)");
  assert_null(the.registry->mappings);
  assert_raises(L, "return level.width", "destroyed");
  assert_raises(L, "return last.value", "destroyed");
  assert_lua(L, "not albedo.valid(vertex)");
  assert_lua(other, "not albedo.valid(node)");
  assert_raises(L, "albedo.unmap(level)", "destroyed");
}

TEST(closing_and_collecting_unmap) {
  run(L, "do local closed <close> = albedo.map(m.Level, path); first = closed.first end");
  assert_lua(L, "not albedo.valid(first)");
  run(L, "last, level = level.last, nil");
  collect_all(L);
  collect_all(L);
  assert_lua(L, "last.value == 2");
  run(L, "last = nil");
  collect_all(L);
  collect_all(L);
  assert_null(the.registry->mappings);
}

TEST(a_copy_loses_its_pointers_into_an_image_that_ends) {
  run(L, "local bytes = albedo.encode(m.Label { text = 'hello' })"
         "albedo.save(path, albedo.decode(m.Label, bytes), 'image')"
         "local label <close> = albedo.map(m.Label, path)"
         "copy = albedo.copy(label); assert(copy.text == 'hello')");
  assert_lua(L, "copy.text == nil");
}

TEST(lists_grow_and_shrink) {
  int finalized = sounds_finalized();
  run(L, "local vertices = level.meshes[1].vertices\n"
         "for i = 1, 20 do vertices[#vertices + 1] = { x = i } end\n"
         "level.meshes[3] = { vertices = {} }\n"
         "albedo.resize(level.meshes[3].vertices, 9)\n"
         "assert(level.meshes[1].vertices[24].x == 20 and level.meshes[2].name == 'roof')\n"
         "albedo.resize(level.meshes[2].vertices, 0)\n"
         "albedo.resize(level.meshes, 1)\n"
         "albedo.resize(level.actors, 0)\n"
         "level.props[2].kind = 'KIND_NUMBER'\n"
         "albedo.resize(level.sounds, 2)\n"
         "assert(level.sounds[1].samples[3] == 0x101)\n"
         "albedo.unmap(level)");
  /* Only the new sound is finalized: the other has moved, but its samples have not. */
  assert_int_equal(sounds_finalized(), finalized + 1);
}

TEST(takes_loads_into_its_parts) {
  run(L, "albedo.decode(level.meshes[1], albedo.encode(level.meshes[2]))\n"
         "albedo.decode(level.sounds[1], albedo.encode(level.sounds[1]))\n"
         "assert(level.meshes[1].name == 'roof' and #level.sounds[1].samples == 3)");
}

TEST(gives_no_part_to_a_function_that_frees) {
  assert_raises(L, "m.mesh_free(level.props[3].as.mesh)", "but it is in an image");
  assert_raises(L, "m.mesh_clear(level.meshes[1])", "but it is in an image");
  run(L, "level.meshes[3] = {}");
  assert_raises(L, "m.mesh_clear(level.meshes[1])", "owns a part of one");
  run(L, "m.mesh_clear(level.meshes[3])");
  run(L, "do local popped <close> = m.level_pop(level); assert(popped.value == 0) end");
  assert_lua(L, "level.first.value == 1");
}

TEST(stays_while_a_call_uses_it) {
  assert_raises(L, "m.node_visit(level.last, function() albedo.unmap(level) end)",
                "a C call in progress is using");
  assert_lua(L, "level.last.value == 2");
}

TEST(maps_an_array) {
  run(L, "level.tiles[2].height = 50; albedo.save(path, level.tiles, 'image')");
  assert_lua(L, "albedo.map('Tile[2]', path)[2].height == 50");
  assert_raises(L, "albedo.map('Tile[3]', path)", "the image holds a Tile[2], not a Tile[3]");
}

TEST(says_what_is_misused) {
  assert_raises(L, "albedo.unmap(level.first)", "expected a result of albedo.map");
  assert_raises(L, "albedo.unmap(m.Node())", "expected a result of albedo.map");
  assert_raises(L, "albedo.unmap()", "expected a result of albedo.map");
  assert_raises(L, "albedo.encode(level, 'image')", "only albedo.save writes an image");
  assert_raises(L, "albedo.save(path, level, 'image', { network = true })", "neither `network`");
  assert_raises(L, "albedo.load(m.Level, path, { verify = true })", "only albedo.map has");
  assert_raises(L, "albedo.load(m.Level, path)", "it is an image");
  assert_raises(L, "albedo.map(m.Level, path, { max_size = 9 })", "over the limit of 9 bytes");
}

int main(int argc, char **argv) {
  (void)argc, name_path(argv[0]);
  const struct CMUnitTest tests[] = {
      script_test(reads_and_writes_in_place),
      script_test(unmapping_ends_every_object_in_every_state),
      script_test(closing_and_collecting_unmap),
      script_test(a_copy_loses_its_pointers_into_an_image_that_ends),
      script_test(lists_grow_and_shrink),
      script_test(takes_loads_into_its_parts),
      script_test(gives_no_part_to_a_function_that_frees),
      script_test(stays_while_a_call_uses_it),
      script_test(maps_an_array),
      script_test(says_what_is_misused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
