/* Fixtures: registry/describe */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <albedo/describe.h>
#include <cmocka.h>

#include "describe_reflect.h"
#include "fleet.h"

/* The parts are in tests/fixtures/registry/describe/fleet.c. */
ALB_MODULE(fleet, Ship, Vec3, Mood, Lights, Cargo, Dock, constant_FLEET_MAX_HULL,
           constant_FLEET_MOTTO, constant_FLEET_DRAG, fleet_size, fleet_home, ship_new, ship_free,
           ship_init, ship_scan, vec3_scale, sum3, same, digits);

struct Tuned {
  double gain;
  int secret;
  char unit[FLEET_NAME_SIZE + 1];
  short taps[];
};
ALB_STRUCT((struct Tuned, partial, version(3)),
           (double, gain, meta(unit, "dB"), meta(order, 2), label("Gain"), step(0.5), finite),
           (char[FLEET_NAME_SIZE + 1], unit), (short[], taps));
ALB_MODULE(early, Tuned);
ALB_QUEUE(early);

typedef struct Node Node;
typedef struct Leaf Leaf;
static int node_kind(const Node *node) { return node != NULL; }
static void leaf_pick(Leaf *leaf) { (void)leaf; }
ALB_OPAQUE(Node);
ALB_OPAQUE(Leaf, base(Node));
ALB_FUNCTION((int, node_kind, method("sort")), (const Node *, node));
ALB_FUNCTION((void, leaf_pick),
             (Leaf *, leaf, requires(node_kind), requires(node_kind, 1 + 2), clears, detached));
ALB_MODULE(tree, Leaf, Node, node_kind, leaf_pick);

static alb_registry *registry;
static alb_error error;

static void assert_ok(alb_status status) {
  if (status != ALB_OK) fail_msg("%s", error.message);
}

static int set_up(void **state) {
  (void)state;
  registry = alb_registry_create(NULL, NULL);
  assert_ok(alb_register(registry, &fleet_reflect, &error));
  return 0;
}

static int tear_down(void **state) {
  (void)state;
  alb_registry_destroy(registry);
  return 0;
}

static const alb_type *type(const char *name) {
  const alb_type *found = alb_find_type(registry, name, &error);
  assert_ok(found ? ALB_OK : error.status);
  return found;
}

static const alb_field *ship_field(const char *name) { return alb_find_field(type("Ship"), name); }

static const alb_attribute_desc *word(const alb_field *field, alb_word wanted) {
  return alb_attribute(alb_field_attributes(field), wanted, 0);
}

static void structs_have_the_compilers_layout(void **state) {
  (void)state;
  assert_int_equal(alb_type_size(type("Ship")), sizeof(Ship));
  assert_int_equal(alb_type_align(type("Ship")), _Alignof(Ship));
  assert_int_equal(alb_type_count(type("Ship")), 17);
  assert_int_equal(alb_field_offset(ship_field("on_hit")), offsetof(Ship, on_hit));
  assert_int_equal(alb_field_bit_width(ship_field("armed")), 1);
  assert_int_equal(alb_field_bit_width(ship_field("trim")), 5);
  assert_int_equal(alb_type_count(alb_field_type(ship_field("name"))), FLEET_NAME_SIZE);
  assert_ptr_equal(alb_field_type(ship_field("pos")), type("Vec3"));
  assert_ptr_equal(alb_type_target(alb_field_type(ship_field("dock"))), type("Dock"));
  assert_int_equal(alb_type_kind(type("Dock")), ALB_KIND_OPAQUE);
  assert_int_equal(alb_type_kind(type("Cargo")), ALB_KIND_UNION);
}

static void words_and_docs_arrive(void **state) {
  (void)state;
  assert_string_equal(alb_type_doc(type("Ship")), "A vessel.");
  assert_string_equal(alb_type_doc(type("Dock")), "A berth.");
  assert_string_equal(alb_field_doc(ship_field("hull")), "Hit points.");
  assert_true(word(ship_field("hull"), ALB_WORD_RANGE)->numbers[1] == FLEET_MAX_HULL);
  assert_string_equal(word(ship_field("hull"), ALB_WORD_WAS)->text, "health");
  assert_string_equal(word(ship_field("route"), ALB_WORD_LEN)->text, "route_count");
  assert_non_null(word(ship_field("id"), ALB_WORD_READONLY));
  assert_null(word(ship_field("hull"), ALB_WORD_READONLY));
}

static void enums_keep_values_and_words(void **state) {
  (void)state;
  assert_true(alb_field_value(alb_field_at(type("Mood"), 0)) == -1);
  assert_string_equal(alb_field_doc(alb_field_at(type("Mood"), 1)), "At rest.");
  assert_string_equal(alb_field_name(alb_field_at(type("Mood"), 2)), "MOOD_GLAD");
  assert_non_null(alb_attribute(alb_type_attributes(type("Lights")), ALB_WORD_FLAGS, 0));
}

static void *variable(const char *name, const char *spelling, bool is_const) {
  char buffer[64];
  const alb_variable *found = alb_find_variable(registry, name, NULL);
  assert_non_null(found);
  assert_string_equal(alb_type_spell(alb_variable_type(found), buffer, sizeof buffer), spelling);
  assert_int_equal(alb_variable_is_const(found), is_const);
  return alb_variable_address(found);
}

static void constants_and_globals_have_their_values(void **state) {
  (void)state;
  assert_int_equal(*(int *)variable("FLEET_MAX_HULL", "int", true), 100);
  assert_true(*(float *)variable("FLEET_DRAG", "float", true) == 0.25f);
  assert_string_equal(*(const char **)variable("FLEET_MOTTO", "const char *", true), FLEET_MOTTO);
  assert_ptr_equal(variable("fleet_home", "Vec3", true), &fleet_home);
}

static const alb_field *parameter(const char *function, size_t index) {
  return alb_field_at(alb_function_signature(alb_find_function(registry, function, NULL)), index);
}

static void parameters_have_names_and_words(void **state) {
  (void)state;
  assert_string_equal(alb_field_name(parameter("ship_scan", 1)), "range");
  assert_non_null(word(parameter("ship_scan", 1), ALB_WORD_OUT));
  assert_null(word(parameter("ship_scan", 0), ALB_WORD_OUT));
  assert_true(word(parameter("sum3", 0), ALB_WORD_LEN)->numbers[0] == 3);
  assert_null(parameter("ship_new", 0));
}

static void thunks_pass_structs_and_pointers(void **state) {
  (void)state;
  Vec3 v = {1, 2, 3}, scaled;
  float two = 2;
  const alb_value args[] = {{type("Vec3"), &v}, {type("float"), &two}};
  assert_ok(alb_call(registry, "vec3_scale", args, 2, &(alb_value){type("Vec3"), &scaled}, &error));
  assert_true(scaled.x == 2 && scaled.z == 6);

  Ship *ship = NULL;
  assert_ok(alb_call(registry, "ship_new", NULL, 0, &(alb_value){NULL, &ship}, &error));
  assert_int_equal(fleet_size, 1);
  assert_ok(alb_call(registry, "ship_free", &(alb_value){type("Ship"), ship}, 1, NULL, &error));
  assert_int_equal(fleet_size, 0);
}

#define ARG(T, value)        \
  {                          \
    type(#T), &(T) { value } \
  }

static void thunks_pass_twelve_parameters_in_order(void **state) {
  (void)state;
  const alb_value args[] = {ARG(char, 1),         ARG(short, 2),     ARG(int, 3),
                            ARG(long, 4),         ARG(float, 5),     ARG(double, 6),
                            ARG(bool, true),      ARG(uint8_t, 8),   ARG(int64_t, 9),
                            ARG(unsigned int, 0), ARG(long long, 7), ARG(Mood, MOOD_GLAD)};
  double number = 0;
  assert_ok(alb_call(registry, "digits", args, 12, &(alb_value){type("double"), &number}, &error));
  assert_true(number == 123456189071.0);
}

static void an_init_function_is_a_hook(void **state) {
  (void)state;
  Ship *ship = alb_create(registry, "Ship", NULL, &error);
  assert_true(ship->hull == FLEET_MAX_HULL);
  alb_destroy(registry, type("Ship"), ship);
}

static void described_and_generated_types_are_one(void **state) {
  (void)state;
  assert_ok(alb_register(registry, &describe_reflect, &error));
  assert_ptr_equal(type("fleet.Vec3"), type("describe.Vec3"));
  assert_ptr_equal(type("fleet.Mood"), type("describe.Mood"));
  assert_ptr_equal(type("fleet.Lights"), type("describe.Lights"));
  assert_ptr_equal(type("fleet.Cargo"), type("describe.Cargo"));
  assert_ptr_equal(type("fleet.Ship"), type("describe.Ship"));
}

static void a_queued_module_waits_for_the_host(void **state) {
  (void)state;
  assert_null(alb_find_module(registry, "early"));
  assert_ok(alb_register_queued(registry, &error));

  const alb_attributes *gain = alb_field_attributes(alb_field_at(type("early.Tuned"), 0));
  assert_string_equal(alb_attribute(gain, ALB_WORD_META, 0)->key, "unit");
  assert_string_equal(alb_attribute(gain, ALB_WORD_META, 0)->text, "dB");
  assert_null(alb_attribute(gain, ALB_WORD_META, 1)->text);
  assert_true(alb_attribute(gain, ALB_WORD_META, 1)->numbers[0] == 2);
  assert_int_equal(alb_type_count(alb_field_type(alb_field_at(type("Tuned"), 1))), 17);
  assert_int_equal(alb_type_count(alb_field_type(alb_field_at(type("Tuned"), 2))), 0);
  assert_int_equal(early_reflect.parts[0]->types[0].flags, ALB_TYPE_PARTIAL);
}

static void handles_have_bases_and_requirements(void **state) {
  (void)state;
  assert_ok(alb_register(registry, &tree_reflect, &error));
  assert_ptr_equal(alb_type_base(type("Leaf")), type("Node"));
  const alb_type *signature =
      alb_function_signature(alb_function_at(alb_find_module(registry, "tree"), 1));
  const alb_attributes *leaf = alb_field_attributes(alb_field_at(signature, 0));
  assert_null(alb_attribute(leaf, ALB_WORD_REQUIRES, 0)->key);
  assert_string_equal(alb_attribute(leaf, ALB_WORD_REQUIRES, 1)->key, "1 + 2");
  assert_true(alb_attribute(leaf, ALB_WORD_REQUIRES, 1)->numbers[0] == 3);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(structs_have_the_compilers_layout),
      TEST(words_and_docs_arrive),
      TEST(enums_keep_values_and_words),
      TEST(constants_and_globals_have_their_values),
      TEST(parameters_have_names_and_words),
      TEST(thunks_pass_structs_and_pointers),
      TEST(thunks_pass_twelve_parameters_in_order),
      TEST(an_init_function_is_a_hook),
      TEST(described_and_generated_types_are_one),
      TEST(handles_have_bases_and_requirements),
      TEST(a_queued_module_waits_for_the_host),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
