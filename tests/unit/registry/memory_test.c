/* Ordinary use leaves memory flat, with Lua's collector left to itself. */
#include "tests/unit/support/script.h"

#include <stdlib.h>

enum { MILLION = 1000000, MANY = 200000, FEW = 20000 };

typedef struct Node {
  struct Node *next;
  int (*visit)(int);
} Node;

static Node nodes[MILLION];

static Node *node_new(void) { return calloc(1, sizeof(Node)); }
static void *find_node(void *context, uint64_t id) { return (Node *)context + id; }

static const alb_resolver resolver = {find_node, nodes};
static const alb_module_desc *const graph =
    MODULE("graph",
           TYPES(STRUCT("Node", sizeof(Node),
                        FIELDS(FIELD("Node *", "next", 0),
                               FIELD("int (*)(int)", "visit", offsetof(Node, visit))))),
           FUNCTIONS(FUNCTION("Node *(void)", "node_new", node_new,
                              WORDS({.word = ALB_WORD_OWNED, .release = free}))));

static int open_graph(void **state) {
  (void)state;
  return open_states(graph);
}

#define graph_test(test) cmocka_unit_test_setup_teardown(test, open_graph, close_states)

static size_t peak_over(void (*step)(size_t index), size_t count) {
  size_t peak = 0;
  for (size_t i = 0; i < count; i++) {
    step(i);
    size_t bytes = lua_memory.bytes + the.memory.bytes;
    if (peak < bytes) peak = bytes;
  }
  return peak;
}

static void check_flat(void (*step)(size_t index), size_t count) {
  size_t early = peak_over(step, FEW);
  assert_in_range(peak_over(step, count), 0, 2 * early);
}

/* Each address is new, so nothing that is kept by address can be used again. */
static void push_and_invalidate(size_t index) {
  const alb_type *node = type_named("Node");
  assert_ok(alb_lua_push(L, node, &nodes[index], 0, &the.error));
  alb_invalidate(the.registry, node, &nodes[index]);
  lua_pop(L, 1);
}

static void push_and_forget(size_t index) { set_global(L, "node", "Node", &nodes[index]); }

static void push_and_invalidate_id(size_t index) {
  assert_ok(alb_lua_push_id(L, type_named("Node"), &resolver, index, 0, &the.error));
  alb_invalidate_id(the.registry, &resolver, index);
  lua_pop(L, 1);
}

static void call_step(size_t index) {
  lua_getglobal(L, "step");
  alb_lua_arg node = {type_named("Node"), &nodes[index], ALB_LUA_SCOPED};
  assert_ok(alb_lua_call(L, &node, 1, NULL, &the.error));
  nodes[index] = (Node){0};
}

static void check_script_is_flat(const char *step) {
  run(L, step);
  check_flat(call_step, MANY);
}

TEST(a_million_objects_pushed_and_invalidated) { check_flat(push_and_invalidate, MILLION); }
TEST(objects_pushed_and_forgotten) { check_flat(push_and_forget, MANY); }
TEST(ids_pushed_and_invalidated) { check_flat(push_and_invalidate_id, MANY); }
TEST(owned_results) { check_script_is_flat("function step() m.node_new() end"); }
TEST(stored_values) { check_script_is_flat("function step(node) node.next = m.Node() end"); }
TEST(stored_functions) {
  check_script_is_flat("function step(node) node.visit = function() return node end end");
}

TEST(under_the_generational_collector) {
  lua_gc(L, LUA_GCGEN, 0, 0);
  check_flat(push_and_invalidate, MANY);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      graph_test(a_million_objects_pushed_and_invalidated),
      graph_test(objects_pushed_and_forgotten),
      graph_test(ids_pushed_and_invalidated),
      graph_test(owned_results),
      graph_test(stored_values),
      graph_test(stored_functions),
      graph_test(under_the_generational_collector),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
