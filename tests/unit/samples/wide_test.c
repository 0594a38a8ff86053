/* The sandbox's 128-bit integers, against the compiler's own where it has them. */
#include "samples/sandbox/wide.h"
#include "tests/unit/support/harness.h"

TEST(known_products) {
  Wide product = wide_times(wide_of(INT64_MAX), -INT64_MAX);
  assert_true(product.high == 0xC000000000000000 && product.low == UINT64_MAX);
  assert_true(wide_to_double(product) == -0x1p126);
  assert_int_equal(wide_sign(wide_add(product, wide_times(product, -1))), 0);
}

#ifdef __SIZEOF_INT128__
static int64_t draw(uint64_t *seed) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (int64_t)*seed >> (22 + (*seed >> 20) % 42);
}

TEST(random_sums_of_products) {
  uint64_t seed = 1;
  for (int i = 0; i < 100000; i++) {
    int64_t a = draw(&seed), b = draw(&seed), c = draw(&seed), d = draw(&seed);
    __int128 wanted = (__int128)a * b * c + d;
    Wide got = wide_add(wide_times(wide_times(wide_of(a), b), c), wide_of(d));
    assert_true(got.low == (uint64_t)wanted && got.high == (uint64_t)(wanted >> 64));
    assert_int_equal(wide_sign(got), (wanted > 0) - (wanted < 0));
    assert_true(wide_to_double(got) == (double)wanted);
  }
}
#endif

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(known_products),
#ifdef __SIZEOF_INT128__
      cmocka_unit_test(random_sums_of_products),
#endif
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
