/* <albedo/reflect.h> over a generated module: look-up, descriptions, objects and calls. */
/* Fixtures: registry/registry */
#include "tests/unit/support/harness.h"

#include <stdalign.h>
#include <string.h>
#include <xxhash.h>

#include "registry_reflect.h"
#include "zoo.h"

static int open_zoo(void **state) {
  memset(zoo_log, 0, sizeof zoo_log);
  return open_registry(state) || alb_register(the.registry, &registry_reflect, NULL) != ALB_OK;
}

#define zoo_test(test) cmocka_unit_test_setup_teardown(test, open_zoo, close_registry)

static const alb_field *animal_field(const char *name) {
  const alb_field *field = alb_find_field(type_named("Animal"), name);
  assert_non_null(field);
  return field;
}

static const alb_variable *variable_named(const char *name) {
  const alb_variable *variable = alb_find_variable(the.registry, name, NULL);
  assert_non_null(variable);
  return variable;
}

static alb_status call(const char *name, const alb_value *args, size_t count, alb_value *result) {
  return alb_call(the.registry, name, args, count, result, &the.error);
}

#define assert_builtin(type, kind)                                                            \
  do {                                                                                        \
    assert_int_equal(alb_type_kind(type_named(#type)), kind);                                 \
    assert_int_equal(alb_type_size(type_named(#type)), sizeof(type));                         \
    assert_int_equal(alb_type_align(type_named(#type)), alignof(type));                       \
    assert_ptr_equal(alb_find_type_id(the.registry, XXH3_64bits(#type, strlen(#type)), NULL), \
                     type_named(#type));                                                      \
  } while (0)

TEST(builtins_have_their_c_names) {
  assert_builtin(bool, ALB_KIND_BOOL);
  assert_builtin(char, ALB_KIND_CHAR);
  assert_builtin(signed char, ALB_KIND_INT);
  assert_builtin(unsigned short, ALB_KIND_UINT);
  assert_builtin(int, ALB_KIND_INT);
  assert_builtin(unsigned long long, ALB_KIND_UINT);
  assert_builtin(int8_t, ALB_KIND_INT);
  assert_builtin(uint64_t, ALB_KIND_UINT);
  assert_builtin(size_t, ALB_KIND_UINT);
  assert_builtin(ptrdiff_t, ALB_KIND_INT);
  assert_builtin(float, ALB_KIND_FLOAT);
  assert_builtin(long double, ALB_KIND_FLOAT);
  assert_int_equal(alb_type_kind(type_named("void")), ALB_KIND_VOID);
}

TEST(finds_by_name_and_id) {
  const alb_type *animal = type_named("Animal");
  assert_ptr_equal(type_named("registry.Animal"), animal);
  assert_ptr_equal(type_named("Beast"), animal);
  assert_string_equal(alb_type_name(animal), "Animal");
  assert_int_equal(alb_type_id(animal), XXH3_64bits("Animal", 6));
  assert_ptr_equal(alb_find_type_id(the.registry, alb_type_id(animal), NULL), animal);
  const alb_type *home = alb_field_type(animal_field("home"));
  assert_int_equal(alb_type_id(home), XXH3_64bits("Animal.home", 11));
  assert_ptr_equal(type_named("Animal.home"), home);
  assert_ptr_equal(type_named("registry.Animal.home"), home);
}

TEST(says_what_it_did_not_find) {
  const alb_registry *r = the.registry;
  alb_error *error = &the.error;
  assert_gives_null(alb_find_type(r, "Anima", error), ALB_ERROR_NOT_FOUND, "type named 'Anima'");
  assert_gives_null(alb_find_type(r, "reg.Animal", error), ALB_ERROR_NOT_FOUND, "'reg.Animal'");
  assert_gives_null(alb_find_type(r, NULL, error), ALB_ERROR_NOT_FOUND, "no type");
  assert_gives_null(alb_find_type_id(r, 0xabc, error), ALB_ERROR_NOT_FOUND, "0000000000000abc");
  assert_gives_null(alb_find_function(r, "zoo_price", error), ALB_ERROR_NOT_FOUND, "no function");
  assert_gives_null(alb_find_variable(r, "lock_end", error), ALB_ERROR_NOT_FOUND, "no variable");
  assert_null(alb_find_type_id(r, XXH3_64bits("Beast", 5), NULL));
  assert_null(alb_find_module(r, "regist"));
  assert_null(alb_find_module(r, NULL));
  assert_null(alb_find_field(type_named("Animal"), "span"));
  assert_null(alb_find_field(type_named("int"), "x"));
}

TEST(a_long_message_is_cut) {
  char name[4096] = {0};
  memset(name, 'x', sizeof name - 1);
  assert_null(alb_find_type(the.registry, name, &the.error));
  assert_int_equal(strlen(the.error.message), sizeof the.error.message - 1);
}

TEST(iterates_in_order) {
  const alb_module *module = alb_module_at(the.registry, 0);
  assert_ptr_equal(module, alb_find_module(the.registry, "registry"));
  assert_string_equal(alb_module_name(module), "registry");
  assert_null(alb_module_at(the.registry, 1));
  const char *functions[] = {"lock_start",  "lock_end",        "cage_start",  "cage_end",
                             "animal_feed", "animal_is_there", "animal_name", "badge_next"};
  for (size_t i = 0; i < COUNT(functions); i++)
    assert_string_equal(alb_function_name(alb_function_at(module, i)), functions[i]);
  assert_null(alb_function_at(module, COUNT(functions)));
  const char *types[] = {"Diet", "Habits", "Keeper", "Badge", "Animal",
                         "Bird", "Owl",    "Lock",   "Cage",  "Animal.home"};
  for (size_t i = 0; i < COUNT(types); i++)
    assert_string_equal(alb_type_name(alb_type_at(module, i)), types[i]);
  assert_null(alb_type_at(module, COUNT(types)));
  for (size_t i = 0; i < 6; i++)
    assert_ptr_equal(alb_variable_at(module, i),
                     variable_named(alb_variable_name(alb_variable_at(module, i))));
  assert_null(alb_variable_at(module, 6));
  assert_null(alb_variable_at(module, SIZE_MAX));
}

TEST(describes_a_struct) {
  const alb_type *animal = type_named("Animal");
  assert_int_equal(alb_type_kind(animal), ALB_KIND_STRUCT);
  assert_int_equal(alb_type_size(animal), sizeof(Animal));
  assert_int_equal(alb_type_align(animal), alignof(Animal));
  assert_int_equal(alb_type_count(animal), 8);
  assert_string_equal(alb_type_doc(animal), "Any animal.");
  assert_null(alb_type_target(animal));
  assert_ptr_equal(alb_field_at(animal, 5), animal_field("name"));
  assert_null(alb_field_at(animal, 8));
  assert_string_equal(alb_field_name(alb_field_at(animal, 0)), "weight");
  assert_ptr_equal(alb_field_type(animal_field("weight")), type_named("float"));
  assert_int_equal(alb_field_offset(animal_field("name")), offsetof(Animal, name));
  assert_string_equal(alb_field_doc(animal_field("weight")), "In kilograms.");
  assert_string_equal(alb_field_doc(animal_field("id")), "");
  assert_true(alb_field_is_const(animal_field("id")));
  assert_false(alb_field_is_const(animal_field("name")));
}

TEST(places_bit_fields) {
  const alb_field *mood = animal_field("mood");
  assert_int_equal(alb_field_bit_width(animal_field("id")), 0);
  assert_int_equal(alb_field_bit_width(animal_field("legs")), 4);
  assert_int_equal(alb_field_bit_width(mood), 9);
  Animal animal = {.legs = 15, .mood = 0xA5};
  uint16_t bits = 0;
  memcpy(&bits, (char *)&animal + alb_field_offset(mood), sizeof bits);
  assert_int_equal(bits >> alb_field_bit_offset(mood) & 0x1FF, 0xA5);
}

TEST(describes_arrays_and_pointers) {
  const alb_type *grid = alb_field_type(animal_field("grid"));
  assert_int_equal(alb_type_kind(grid), ALB_KIND_ARRAY);
  assert_string_equal(alb_type_name(grid), "");
  assert_int_equal(alb_type_count(grid), 2);
  assert_int_equal(alb_type_size(grid), sizeof(short[2][3]));
  assert_null(alb_field_at(grid, 0));
  assert_spelt(alb_type_target(grid), "short[3]");
  const alb_type *name = alb_field_type(animal_field("name"));
  assert_int_equal(alb_type_kind(name), ALB_KIND_POINTER);
  assert_true(alb_type_target_is_const(name));
  assert_false(alb_type_target_is_const(grid));
  const alb_type *likes = alb_field_type(animal_field("likes"));
  assert_int_equal(alb_type_kind(alb_type_target(likes)), ALB_KIND_FUNCTION);
  assert_spelt(likes, "bool (*)(const Keeper *)");
  char small[7];
  assert_string_equal(alb_type_spell(likes, small, sizeof small), "bool (");
  assert_string_equal(alb_type_spell(name, small, 0), "bool (");
}

TEST(describes_enums_unions_and_opaque_types) {
  const alb_type *diet = type_named("Diet");
  assert_int_equal(alb_type_kind(diet), ALB_KIND_ENUM);
  assert_int_equal(alb_type_count(diet), 3);
  assert_int_equal(alb_field_value(alb_field_at(diet, 0)), DIET_NONE);
  assert_int_equal(alb_field_value(alb_find_field(diet, "DIET_MEAT")), DIET_MEAT);
  assert_null(alb_attribute(alb_type_attributes(diet), ALB_WORD_FLAGS, 0));
  assert_non_null(alb_attribute(alb_type_attributes(type_named("Habits")), ALB_WORD_FLAGS, 0));
  assert_int_equal(alb_type_kind(type_named("Badge")), ALB_KIND_UNION);
  assert_int_equal(alb_field_offset(alb_field_at(type_named("Badge"), 1)), 0);
  assert_int_equal(alb_type_kind(type_named("Keeper")), ALB_KIND_OPAQUE);
  assert_int_equal(alb_type_size(type_named("Keeper")), 0);
}

TEST(gives_attributes) {
  const alb_attributes *words = alb_field_attributes(animal_field("weight"));
  assert_true(alb_attribute(words, ALB_WORD_RANGE, 0)->numbers[1] == 500);
  assert_string_equal(alb_attribute(words, ALB_WORD_WAS, 0)->text, "mass");
  assert_string_equal(alb_attribute(words, ALB_WORD_WAS, 1)->text, "kg");
  assert_null(alb_attribute(words, ALB_WORD_WAS, 2));
  assert_string_equal(alb_attribute(words, ALB_WORD_META, 0)->key, "unit");
  words = alb_type_attributes(type_named("Animal"));
  assert_true(alb_attribute(words, ALB_WORD_VERSION, 0)->numbers[0] == 3);
}

TEST(inherits_fields) {
  assert_ptr_equal(alb_type_base(type_named("Owl")), type_named("Bird"));
  assert_ptr_equal(alb_type_base(type_named("Bird")), type_named("Animal"));
  assert_null(alb_type_base(type_named("Cage")));
  assert_ptr_equal(alb_find_field(type_named("Owl"), "name"), animal_field("name"));
}

TEST(describes_functions) {
  const alb_function *feed = alb_find_function(the.registry, "registry.animal_feed", NULL);
  assert_string_equal(alb_function_doc(feed), "Adds weight.");
  const alb_type *signature = alb_function_signature(feed);
  assert_spelt(signature, "float(Animal *, float)");
  assert_ptr_equal(alb_type_target(signature), type_named("float"));
  assert_string_equal(alb_field_name(alb_field_at(signature, 1)), "amount");
  const alb_attributes *words = alb_field_attributes(alb_field_at(signature, 1));
  assert_non_null(alb_attribute(words, ALB_WORD_FINITE, 0));
  assert_null(alb_field_at(signature, 2));
  signature = alb_function_signature(alb_find_function(the.registry, "lock_start", NULL));
  assert_non_null(alb_attribute(alb_type_attributes(signature), ALB_WORD_INIT, 0));
  assert_null(alb_attribute(alb_type_attributes(signature), ALB_WORD_FINALIZE, 0));
  const alb_function *plain = alb_find_function(the.registry, "badge_next", NULL);
  assert_string_equal(alb_field_name(alb_field_at(alb_function_signature(plain), 0)), "badge");
  assert_ptr_equal(alb_function_signature(plain), alb_function_signature(plain));
}

TEST(describes_globals_and_constants) {
  const alb_variable *visitors = variable_named("zoo_visitors");
  assert_ptr_equal(alb_variable_address(visitors), &zoo_visitors);
  assert_ptr_equal(alb_variable_type(visitors), type_named("int"));
  assert_string_equal(alb_variable_doc(visitors), "How many came.");
  assert_non_null(alb_attribute(alb_variable_attributes(visitors), ALB_WORD_RANGE, 0));
  assert_false(alb_variable_is_const(visitors));
  assert_true(alb_variable_is_const(variable_named("zoo_price")));
  assert_true(alb_variable_is_const(variable_named("ZOO_CAPACITY")));
  assert_int_equal(*(int *)alb_variable_address(variable_named("ZOO_CAPACITY")), ZOO_CAPACITY);
  assert_true(*(double *)alb_variable_address(variable_named("ZOO_RATE")) == ZOO_RATE);
  assert_string_equal(alb_variable_address(variable_named("ZOO_MOTTO")), ZOO_MOTTO);
}

TEST(members_start_first_and_end_last) {
  const alb_type *type = NULL;
  Cage *cage = alb_create(the.registry, "Cage", &type, &the.error);
  assert_ptr_equal(type, type_named("Cage"));
  assert_int_equal((uintptr_t)cage % alignof(Cage), 0);
  assert_string_equal(zoo_log, "llc");
  alb_destroy(the.registry, type, cage);
  alb_destroy(the.registry, type, NULL);
  assert_string_equal(zoo_log, "llcC21");
}

TEST(creates_only_what_has_a_size) {
  alb_registry *r = the.registry;
  assert_gives_null(alb_create(r, "Keeper", NULL, &the.error), ALB_ERROR_ARGUMENT, "Keeper");
  assert_gives_null(alb_create(r, "void", NULL, &the.error), ALB_ERROR_ARGUMENT, "size");
  assert_gives_null(alb_create(r, "Yeti", NULL, &the.error), ALB_ERROR_NOT_FOUND, "Yeti");
  double *number = alb_create(r, "double", NULL, NULL);
  assert_true(*number == 0);
  alb_destroy(r, type_named("double"), number);
}

TEST(no_hook_runs_after_an_unload) {
  const alb_type *type = NULL;
  Cage *cage = alb_create(the.registry, "Cage", &type, NULL);
  assert_ok(alb_unload(the.registry, "registry", &the.error));
  alb_destroy(the.registry, type, cage);
  assert_string_equal(zoo_log, "llc");
}

TEST(calls_by_name) {
  Owl owl = {.bird.animal = {.weight = 2, .name = "Ook"}};
  float amount = 0.5F, weight = 0;
  alb_value args[] = {{type_named("Owl"), &owl}, {type_named("float"), &amount}};
  assert_ok(call("animal_feed", args, 2, &(alb_value){type_named("float"), &weight}));
  assert_true(weight == 2.5F);
  assert_ok(call("registry.animal_feed", args, 2, NULL));
  assert_true(owl.bird.animal.weight == 3);
  const char *name = NULL;
  assert_ok(call("animal_name", args, 1, &(alb_value){NULL, &name}));
  assert_string_equal(name, "Ook");
  Badge badge = {.number = 8}, next = {0};
  const alb_type *type = type_named("Badge");
  assert_ok(call("badge_next", &(alb_value){type, &badge}, 1, &(alb_value){type, &next}));
  assert_int_equal(next.number, 9);
  bool there = true;
  assert_ok(call("animal_is_there", &(alb_value){0}, 1, &(alb_value){type_named("bool"), &there}));
  assert_false(there);
}

TEST(a_wrong_call_does_not_run) {
  Animal animal = {.weight = 2};
  double wide = 1;
  alb_value self = {type_named("Animal"), &animal}, amount = {type_named("float"), &(float){1}};
  alb_value as_double = {type_named("double"), &wide}, lock = {type_named("Lock"), &(Lock){0}};
  assert_fails(call("animal_fed", NULL, 0, NULL), ALB_ERROR_NOT_FOUND, "'animal_fed'");
  assert_fails(call("animal_feed", &self, 1, NULL), ALB_ERROR_ARGUMENT, "2 arguments, got 1");
  assert_fails(call("animal_feed", (alb_value[]){self, as_double}, 2, NULL), ALB_ERROR_ARGUMENT,
               "animal_feed: argument #2: expected float, got double");
  assert_fails(call("animal_feed", (alb_value[]){lock, amount}, 2, NULL), ALB_ERROR_ARGUMENT,
               "argument #1: expected registry.Animal *, got registry.Lock");
  assert_fails(call("animal_feed", (alb_value[]){{self.type, NULL}, amount}, 2, NULL),
               ALB_ERROR_ARGUMENT, "got nothing");
  assert_fails(call("animal_feed", (alb_value[]){self, amount}, 2, &as_double), ALB_ERROR_ARGUMENT,
               "result: expected float, got double");
  assert_int_equal(alb_call(the.registry, "animal_feed", NULL, 0, NULL, NULL), ALB_ERROR_ARGUMENT);
  assert_true(animal.weight == 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      zoo_test(builtins_have_their_c_names),
      zoo_test(finds_by_name_and_id),
      zoo_test(says_what_it_did_not_find),
      zoo_test(a_long_message_is_cut),
      zoo_test(iterates_in_order),
      zoo_test(describes_a_struct),
      zoo_test(places_bit_fields),
      zoo_test(describes_arrays_and_pointers),
      zoo_test(describes_enums_unions_and_opaque_types),
      zoo_test(gives_attributes),
      zoo_test(inherits_fields),
      zoo_test(describes_functions),
      zoo_test(describes_globals_and_constants),
      zoo_test(members_start_first_and_end_last),
      zoo_test(creates_only_what_has_a_size),
      zoo_test(no_hook_runs_after_an_unload),
      zoo_test(calls_by_name),
      zoo_test(a_wrong_call_does_not_run),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
