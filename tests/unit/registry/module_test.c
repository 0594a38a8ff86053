/* Modules together: order, shared types, ambiguity, unloading and the queue. */
#include "tests/unit/support/harness.h"

#include <string.h>
#include <xxhash.h>

static int counter;
static void count_one(void *object) { counter += object != NULL; }
static void count_ten(void *object) { counter += 10 * (object != NULL); }

#define VEC(type) STRUCT("Vec", 8, FIELDS(FIELD(type, "x", 0), FIELD(type, "y", 4)))
#define RING(last_type)                                                                   \
  STRUCT("Hen", 16, FIELDS(FIELD("Egg *", "egg", 0), FIELD("Hen *(*)(Hen)", "next", 8))), \
      STRUCT("Egg", 16, FIELDS(FIELD("Hen *", "hen", 0), FIELD(last_type, "size", 8)))
#define HOOK(name, function) FUNCTION("void(Vec *)", name, function, WORDS({.word = ALB_WORD_INIT}))

static const alb_module_desc *const game = MODULE(
    "game", TYPES(VEC("float")), FUNCTIONS(HOOK("game_start", count_one)),
    VARIABLES({.name = "counter", .type = ALB_T_INT, .address = &counter},
              {.name = "MAX", .type = ALB_T_INT, .storage = ALB_STORAGE_INTEGER, .integer = 9}));
static const alb_module_desc *const tools =
    MODULE("tools", TYPES(VEC("float")), FUNCTIONS(HOOK("tools_start", count_ten)));
static const alb_module_desc *const tiles = MODULE("tiles", TYPES(VEC("int")));

static void unload(const char *name) { assert_ok(alb_unload(the.registry, name, &the.error)); }

static alb_status call_with_vec(const char *function, const char *type) {
  alb_value vec = {type_named(type), (float[2]){0}};
  return alb_call(the.registry, function, &vec, 1, NULL, &the.error);
}

TEST(registries_are_separate) {
  alb_registry *other = alb_registry_create(NULL, NULL);
  add_module(game);
  assert_null(alb_find_type(other, "Vec", NULL));
  assert_ok(alb_register(other, game, &the.error));
  alb_registry_destroy(other);
  alb_registry_destroy(NULL);
  assert_ok(call_with_vec("game_start", "Vec"));
}

TEST(any_order_gives_the_same_types) {
  const alb_module_desc *modules[] = {game, tools, tiles};
  for (size_t order = 0; order < 6; order++) {
    for (size_t i = 0; i < 3; i++) add_module(modules[(order + i * (1 + order / 3)) % 3]);
    assert_string_equal(alb_module_name(alb_module_at(the.registry, 0)), modules[order % 3]->name);
    assert_ptr_equal(type_named("game.Vec"), type_named("tools.Vec"));
    assert_ptr_not_equal(type_named("game.Vec"), type_named("tiles.Vec"));
    assert_ok(call_with_vec("tools_start", "game.Vec"));
    assert_fails(call_with_vec("tools_start", "tiles.Vec"), ALB_ERROR_ARGUMENT, "got tiles.Vec");
    for (size_t i = 0; i < 3; i++) unload(modules[i]->name);
  }
}

TEST(entries_and_parts_come_in_any_order) {
  const alb_module_desc *parts[] = {
      MODULE("a", TYPES(STRUCT("Box", 16, FIELDS(FIELD("Point[2]", "corners", 0))))),
      MODULE("b", TYPES({.name = "Point", .kind = ALB_KIND_ALIAS, .target = ALB_T_LOCAL + 1},
                        VEC("float")))};
  add_module(MODULE("whole", .parts = parts, .part_count = 2));
  assert_spelt(alb_field_type(alb_field_at(type_named("whole.Box"), 0)), "Vec[2]");
  assert_null(alb_module_at(the.registry, 1));
}

TEST(a_bare_name_that_fits_two_is_an_error) {
  add_module(game);
  add_module(tools);
  uint64_t id = alb_type_id(type_named("Vec"));
  add_module(tiles);
  const char *advice = "say 'game.Vec' or 'tiles.Vec'";
  assert_gives_null(alb_find_type(the.registry, "Vec", &the.error), ALB_ERROR_AMBIGUOUS, advice);
  assert_gives_null(alb_find_type_id(the.registry, id, &the.error), ALB_ERROR_AMBIGUOUS, advice);
  assert_gives_null(alb_create(the.registry, "Vec", NULL, &the.error), ALB_ERROR_AMBIGUOUS, advice);
  assert_int_equal(alb_type_id(type_named("tiles.Vec")), id);
  unload("tiles");
  assert_ptr_equal(alb_find_type_id(the.registry, id, NULL), type_named("game.Vec"));
}

TEST(functions_and_variables_are_ambiguous_only_if_they_differ) {
  alb_module_desc same = *game;
  same.name = "same";
  add_module(game);
  add_module(&same);
  assert_non_null(alb_find_variable(the.registry, "MAX", NULL));
  assert_non_null(alb_find_variable(the.registry, "counter", NULL));
  assert_ok(call_with_vec("game_start", "Vec"));
  add_module(MODULE("other", FUNCTIONS(FUNCTION("void(void *)", "game_start", count_ten)),
                    VARIABLES({.name = "MAX", .type = ALB_T_INT, .storage = ALB_STORAGE_INTEGER})));
  assert_gives_null(alb_find_variable(the.registry, "MAX", &the.error), ALB_ERROR_AMBIGUOUS,
                    "other.MAX");
  assert_fails(call_with_vec("game_start", "Vec"), ALB_ERROR_AMBIGUOUS, "other.game_start");
  assert_ok(call_with_vec("other.game_start", "Vec"));
}

TEST(any_difference_in_layout_makes_another_type) {
  const alb_type_desc others[] = {
      VEC("int"),
      VEC("const float"),
      STRUCT("Vec", 12, FIELDS(FIELD("float", "x", 0), FIELD("float", "y", 4))),
      STRUCT("Vec", 8, FIELDS(FIELD("float", "x", 4), FIELD("float", "y", 0))),
      STRUCT("Vec", 8, FIELDS(FIELD("float", "u", 0), FIELD("float", "v", 4))),
      STRUCT("Vec", 8, FIELDS(FIELD("float", "x", 0)))};
  add_module(game);
  for (size_t i = 0; i < COUNT(others); i++) {
    add_module(MODULE("other", TYPES(others[i])));
    assert_ptr_not_equal(type_named("other.Vec"), type_named("game.Vec"));
    unload("other");
  }
}

TEST(cyclic_types_are_shared_whole_or_not_at_all) {
  add_module(MODULE("a", TYPES(RING("int"))));
  add_module(MODULE("b", TYPES(RING("float"))));
  add_module(MODULE("c", TYPES(RING("float"))));
  assert_ptr_not_equal(type_named("a.Hen"), type_named("b.Hen"));
  assert_ptr_equal(type_named("b.Hen"), type_named("c.Hen"));
  assert_ptr_equal(type_named("b.Egg"), type_named("c.Egg"));
  const alb_field *hen = alb_field_at(type_named("c.Egg"), 0);
  assert_ptr_equal(alb_type_target(alb_field_type(hen)), type_named("c.Hen"));
  assert_ptr_equal(alb_type_at(alb_find_module(the.registry, "c"), 0), type_named("b.Hen"));
}

TEST(two_names_with_one_hash_are_refused) {
  static const char first[] = "ppaoaghpefcloljc", second[] = "blcnpolnlbjooogi";
  assert_int_equal(XXH3_64bits(first, strlen(first)), XXH3_64bits(second, strlen(second)));
  const alb_type_desc types[] = {STRUCT(first, 4, .count = 0), STRUCT(second, 4, .count = 0)};
  const char *both = "'blcnpolnlbjooogi' and 'ppaoaghpefcloljc'";
  assert_fails(alb_register(the.registry, MODULE("a", .types = types, .type_count = 2), &the.error),
               ALB_ERROR_DUPLICATE, both);
  add_module(MODULE("a", TYPES(types[0])));
  assert_null(alb_find_type(the.registry, second, NULL));
  assert_fails(alb_register(the.registry, MODULE("b", TYPES(types[1])), &the.error),
               ALB_ERROR_DUPLICATE, both);
  unload("a");
  add_module(MODULE("b", TYPES(types[1])));
}

TEST(a_module_that_fails_late_leaves_nothing) {
  add_module(game);
  add_module(tiles);
  unload("tiles");
  size_t before = the.memory.bytes;
  const alb_module_desc *broken =
      MODULE("broken", TYPES(VEC("int"), RING("int")),
             FUNCTIONS(HOOK("fine", count_ten),
                       FUNCTION("void(int)", "bad", count_ten, WORDS({.word = ALB_WORD_INIT}))));
  assert_fails(alb_register(the.registry, broken, &the.error), ALB_ERROR_DESCRIPTOR, "bad");
  assert_int_equal(the.memory.bytes, before);
  assert_null(alb_find_module(the.registry, "broken"));
  assert_null(alb_find_type(the.registry, "Hen", NULL));
  assert_null(alb_find_function(the.registry, "fine", NULL));
  assert_ptr_equal(type_named("Vec"), type_named("game.Vec"));
}

TEST(names_and_tables_are_copied) {
  char text[] = "word";
  alb_attribute_desc meta = {.word = ALB_WORD_META, .key = text, .text = text};
  alb_field_desc field =
      FIELD("int", text, 0, .doc = text, .attributes = &meta, .attribute_count = 1);
  alb_type_desc type = STRUCT(text, 4, .doc = text, .fields = &field, .count = 1);
  add_module(MODULE(
      text, .types = &type, .type_count = 1,
      FUNCTIONS(FUNCTION("void(int)", text, count_one, .doc = text, .params_named = text)),
      VARIABLES(
          {.name = "WORD", .spelling = "char[5]", .storage = ALB_STORAGE_BYTES, .address = text})));
  memset(text, 'x', strlen(text));
  meta = (alb_attribute_desc){0};
  field = (alb_field_desc){0};
  type = (alb_type_desc){0};
  const alb_field *kept = alb_field_at(type_named("word.word"), 0);
  const alb_function *function = alb_find_function(the.registry, "word", NULL);
  const alb_attribute_desc *word = alb_attribute(alb_field_attributes(kept), ALB_WORD_META, 0);
  const char *copies[] = {alb_type_name(type_named("word")),
                          alb_field_name(kept),
                          word->key,
                          word->text,
                          alb_function_name(function),
                          alb_field_name(alb_field_at(alb_function_signature(function), 0)),
                          alb_variable_address(alb_find_variable(the.registry, "WORD", NULL))};
  for (size_t i = 0; i < COUNT(copies); i++) assert_string_equal(copies[i], "word");
}

TEST(docs_go_with_their_module) {
  alb_field_desc mute_field = FIELD("int", "x", 0), field = FIELD("int", "x", 0, .doc = "Across.");
  alb_type_desc mute = STRUCT("Dot", 4, .fields = &mute_field, .count = 1);
  alb_type_desc told = STRUCT("Dot", 4, .doc = "A dot.", .fields = &field, .count = 1);
  const alb_module_desc *second =
      MODULE("second", .types = &told, .type_count = 1,
             FUNCTIONS(FUNCTION("void(int)", "f", count_one, .doc = "Counts.")));
  add_module(MODULE("first", .types = &mute, .type_count = 1));
  add_module(second);
  const alb_type *dot = type_named("Dot");
  const alb_function *function = alb_find_function(the.registry, "f", NULL);
  assert_string_equal(alb_type_doc(dot), "A dot.");
  assert_string_equal(alb_function_doc(function), "Counts.");
  assert_ok(alb_unload(the.registry, "second", &the.error));
  assert_string_equal(alb_type_doc(dot), "");
  assert_string_equal(alb_field_doc(alb_field_at(dot, 0)), "");
  assert_string_equal(alb_function_doc(function), "");
  add_module(second);
  assert_ok(alb_unload(the.registry, "first", &the.error));
  assert_string_equal(alb_field_doc(alb_field_at(dot, 0)), "Across.");
}

TEST(a_name_belongs_to_one_descriptor) {
  add_module(game);
  add_module(game);
  assert_fails(alb_register(the.registry, MODULE("game", TYPES(VEC("int"))), &the.error),
               ALB_ERROR_DUPLICATE, "'game'");
  unload("game");
  assert_ok(call_with_vec("game_start", "Vec"));
  unload("game");
  assert_fails(alb_unload(the.registry, "game", &the.error), ALB_ERROR_NOT_FOUND, "'game'");
  assert_int_equal(alb_unload(the.registry, NULL, NULL), ALB_ERROR_NOT_FOUND);
  add_module(MODULE("game", TYPES(VEC("int"))));
  assert_spelt(alb_field_type(alb_field_at(type_named("Vec"), 0)), "int");
}

TEST(handles_outlive_their_module) {
  add_module(game);
  const alb_module *module = alb_module_at(the.registry, 0);
  const alb_type *vec = type_named("Vec");
  unload("game");
  assert_null(alb_module_at(the.registry, 0));
  assert_null(alb_find_type_id(the.registry, alb_type_id(vec), NULL));
  assert_null(alb_find_function(the.registry, "game.game_start", NULL));
  assert_string_equal(alb_module_name(module), "game");
  assert_string_equal(alb_field_name(alb_field_at(vec, 1)), "y");
  assert_spelt(alb_function_signature(alb_function_at(module, 0)), "void(Vec *)");
  assert_null(alb_variable_address(alb_variable_at(module, 0)));
}

static int count_of_a_new_vec(void) {
  counter = 0;
  alb_destroy(the.registry, type_named("Vec"), alb_create(the.registry, "Vec", NULL, NULL));
  return counter;
}

TEST(a_shared_type_stays_and_takes_the_hook_that_is_left) {
  add_module(game);
  add_module(tools);
  const alb_type *vec = type_named("Vec");
  assert_int_equal(count_of_a_new_vec(), 1);
  unload("game");
  assert_ptr_equal(type_named("Vec"), vec);
  assert_int_equal(count_of_a_new_vec(), 10);
  add_module(game);
  assert_ptr_equal(type_named("game.Vec"), vec);
}

TEST(what_the_library_lacks_is_unavailable) {
  add_module(MODULE("m", FUNCTIONS(FUNCTION("void()", "absent", 0)),
                    VARIABLES({.name = "gone", .type = ALB_T_INT})));
  assert_fails(alb_call(the.registry, "absent", NULL, 0, NULL, &the.error), ALB_ERROR_UNAVAILABLE,
               "absent");
  assert_null(alb_variable_address(alb_find_variable(the.registry, "gone", NULL)));
}

TEST(the_queue_drops_only_the_module_that_fails) {
  alb_queued entries[] = {
      {.module = game}, {.module = MODULE("bad", .type_count = 1)}, {.module = tiles}};
  for (size_t i = 0; i < COUNT(entries); i++) alb_queue(&entries[i]);
  alb_queue(&entries[0]);
  assert_null(alb_module_at(the.registry, 0));
  assert_fails(alb_register_queued(the.registry, &the.error), ALB_ERROR_DESCRIPTOR, "'bad'");
  assert_null(alb_find_module(the.registry, "tiles"));
  assert_ok(alb_register_queued(the.registry, NULL));
  unload("game");
  unload("tiles");
  assert_ok(alb_register_queued(the.registry, NULL));
  assert_null(alb_module_at(the.registry, 0));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      registry_test(registries_are_separate),
      registry_test(any_order_gives_the_same_types),
      registry_test(entries_and_parts_come_in_any_order),
      registry_test(a_bare_name_that_fits_two_is_an_error),
      registry_test(functions_and_variables_are_ambiguous_only_if_they_differ),
      registry_test(any_difference_in_layout_makes_another_type),
      registry_test(cyclic_types_are_shared_whole_or_not_at_all),
      registry_test(two_names_with_one_hash_are_refused),
      registry_test(a_module_that_fails_late_leaves_nothing),
      registry_test(names_and_tables_are_copied),
      registry_test(docs_go_with_their_module),
      registry_test(a_name_belongs_to_one_descriptor),
      registry_test(handles_outlive_their_module),
      registry_test(a_shared_type_stays_and_takes_the_hook_that_is_left),
      registry_test(what_the_library_lacks_is_unavailable),
      registry_test(the_queue_drops_only_the_module_that_fails),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
