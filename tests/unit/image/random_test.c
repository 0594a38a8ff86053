/* Random graphs of random types must come back the same from an image, and take edits there.
   RANDOM_SEEDS=FIRST-LAST in the environment chooses other seeds. */
/* Fixtures: serial/random */
#include "forging.h"
#include "reflect/image/writer.h"
#include "tests/fixtures/serial/random/random.h"

static unsigned long long first_seed = 1, last_seed = 60, seed;
static const shape *root;

static void assert_listed_as(char *wanted, const void *object) {
  char *got = list_graph(root, object);
  assert_string_equal(got, wanted);
  free(got);
  free(wanted);
}

static alb_text write_image(const void *object) {
  alb_job job;
  alb_text bytes;
  alb_start_image_job(&job, the.registry, NULL);
  alb_write_image(&job, type_named(root->name), object, &bytes);
  assert_ok(alb_job_end(&job, &the.error));
  return bytes;
}

static void *open_image(alb_text bytes, unsigned flags) {
  void *object = open_copy(the.registry, bytes.bytes, bytes.length, false, flags, &the.error);
  assert_ok(object ? ALB_OK : the.error.status);
  return object;
}

static void check_loading_into(void *mapped, unsigned flags) {
  const void *graph = make_graph(root, 1 + random_below(5));
  const alb_type *type = type_named(root->name);
  alb_bytes bytes;
  assert_ok(alb_encode(the.registry, type, graph, NULL, &bytes, &the.error));
  assert_ok(alb_decode(the.registry, bytes.data, bytes.size, type, mapped,
                       &(alb_serial_options){.flags = flags}, &the.error));
  assert_listed_as(list_graph(root, graph), mapped);
  alb_bytes_free(the.registry, &bytes);
}

static void check_forgeries(alb_text bytes) {
  for (int i = 0; i < 10; i++) {
    char *byte = bytes.bytes + random_below(bytes.length), was = *byte;
    *byte = (char)(was ^ 1 << random_below(8));
    void *forged = open_copy(the.registry, bytes.bytes, bytes.length, true, 0, NULL);
    assert_true(!forged || leads_nowhere_else(the.registry, forged));
    alb_release(the.registry, NULL, forged);
    *byte = was;
  }
}

/* The registry's allocator is a ledger, so a wrong free and a leak both fail. */
TEST(random_graphs_come_back) {
  avoids_containers = true;
  for (seed = first_seed; seed <= last_seed; seed++) {
    open_registry(NULL);
    seed_random(seed);
    root = register_random_types();
    const void *graph = make_graph(root, 1 + random_below(30));
    alb_text bytes = write_image(graph);
    void *mapped = open_image(bytes, seed % 2 ? ALB_IMAGE_VERIFY : 0);
    assert_listed_as(list_graph(root, graph), mapped);
    check_loading_into(mapped, one_in(2) ? ALB_SERIAL_MERGE : 0);
    check_forgeries(bytes);
    alb_text_free(&bytes);
    free_graphs();
    assert_int_equal(close_registry(NULL), 0);
  }
}

static int name_failure(void **state) {
  (void)state;
  if (seed <= last_seed) print_error("# It failed at seed %llu.\n", seed);
  return 0;
}

int main(void) {
  char *seeds = getenv("RANDOM_SEEDS");
  if (seeds) last_seed = first_seed = strtoull(seeds, &seeds, 10);
  if (seeds && *seeds == '-') last_seed = strtoull(seeds + 1, NULL, 10);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_teardown(random_graphs_come_back, name_failure)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
