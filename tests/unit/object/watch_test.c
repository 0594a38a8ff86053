/* The ordered set of watches, against a plain array. */
#include "tests/unit/support/harness.h"

#include "reflect/object/watch.h"

enum { NODES = 200, ADDRESSES = 40, IDS = 3, KEYS = 3, STEPS = 20000 };

static alb_watch nodes[NODES], *tree;
static bool in_model[NODES];

static unsigned below(unsigned limit) {
  static uint64_t seed = 1;
  seed = seed * UINT64_C(6364136223846793005) + 1442695040888963407;
  return (unsigned)(seed >> 33) % limit;
}

static uint64_t rank(uintptr_t address, uint64_t id, uintptr_t key, size_t index) {
  return ((address * IDS + id) * KEYS + key) * NODES + index;
}

static uint64_t rank_of(const alb_watch *watch) {
  return rank(watch->address, watch->id, watch->key, (size_t)(watch - nodes));
}

static const alb_watch *model_from(uint64_t least) {
  const alb_watch *first = NULL;
  for (size_t i = 0; i < NODES; i++)
    if (in_model[i] && rank_of(&nodes[i]) >= least &&
        (!first || rank_of(&nodes[i]) < rank_of(first)))
      first = &nodes[i];
  return first;
}

static void change_one(void) {
  size_t i = below(NODES);
  alb_watch_remove(&tree, &nodes[i]);
  in_model[i] = below(2);
  if (in_model[i]) {
    nodes[i] = (alb_watch){.address = below(ADDRESSES), .id = below(IDS), .key = below(KEYS)};
    alb_watch_insert(&tree, &nodes[i]);
  }
  assert_int_equal(nodes[i].linked, in_model[i]);
}

static void ask_all_ways(void) {
  unsigned address = below(ADDRESSES + 1), id = below(IDS), key = below(KEYS);
  assert_ptr_equal(alb_watch_from(tree, address, id), model_from(rank(address, id, 0, 0)));
  const alb_watch *any = &nodes[below(NODES)];
  assert_ptr_equal(alb_watch_after(tree, any), model_from(rank_of(any) + 1));
  uint64_t wanted = rank(address, id, key, 0);
  const alb_watch *next = model_from(wanted), *found = alb_watch_find(tree, address, id, key);
  assert_int_equal(found != NULL, next && rank_of(next) < wanted + NODES);
  if (found) assert_true(found->linked && rank_of(found) - wanted < NODES);
}

TEST(agrees_with_the_model) {
  for (int step = 0; step < STEPS; step++) {
    change_one();
    ask_all_ways();
  }
  for (size_t i = 0; i < NODES; i++) alb_watch_remove(&tree, &nodes[i]);
  assert_null(tree);
}

TEST(finds_the_block_that_holds_an_address) {
  alb_watch blocks[NODES], *root = NULL;
  for (size_t i = 0; i < NODES; i++) {
    blocks[i] = (alb_watch){.address = 8 * i, .size = below(9)};
    alb_watch_insert(&root, &blocks[i]);
  }
  for (uintptr_t at = 0; at < 8 * NODES; at++)
    assert_ptr_equal(alb_watch_containing(root, at),
                     at % 8 < blocks[at / 8].size ? &blocks[at / 8] : NULL);
}

static int height(const alb_watch *node) {
  if (!node) return 0;
  int left = height(node->left), right = height(node->right);
  return 1 + (left > right ? left : right);
}

/* A pool's objects come in order, which would make a list of an unbalanced tree. */
TEST(stays_shallow_when_filled_in_order) {
  static alb_watch many[1 << 16];
  alb_watch *root = NULL;
  for (size_t i = 0; i < COUNT(many); i++) {
    many[i].address = 16 * i;
    alb_watch_insert(&root, &many[i]);
  }
  assert_in_range(height(root), 17, 100);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(agrees_with_the_model),
      cmocka_unit_test(finds_the_block_that_holds_an_address),
      cmocka_unit_test(stays_shallow_when_filled_in_order),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
