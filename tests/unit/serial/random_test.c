/* Random graphs of random types go through both formats, and must come back the same.
   RANDOM_SEEDS=FIRST-LAST in the environment chooses other seeds. */
/* Fixtures: serial/random */
#include <albedo/serial.h>

#include "tests/fixtures/serial/random/random.h"

static unsigned long long first_seed = 1, last_seed = 150, seed;
static const shape *root;
static const char *stage;

/* Shows the first line that differs. */
static void assert_listed_as(const char *wanted, const void *object) {
  char *got = list_graph(root, object);
  size_t same = 0, start = 0;
  for (; wanted[same] && wanted[same] == got[same]; same++)
    if (wanted[same] == '\n') start = same + 1;
  if (wanted[same] != got[same])
    fail_msg("wanted '%.*s', got '%.*s'", (int)strcspn(wanted + start, "\n"), wanted + start,
             (int)strcspn(got + start, "\n"), got + start);
  free(got);
}

static alb_bytes encode(const void *object, alb_format format) {
  alb_bytes bytes;
  assert_ok(alb_encode(the.registry, type_named(root->name), object,
                       &(alb_serial_options){.format = format}, &bytes, &the.error));
  return bytes;
}

static void *decode(alb_bytes bytes) {
  void *object = alb_decode_new(the.registry, bytes.data, bytes.size, NULL, NULL, &the.error);
  assert_ok(object ? ALB_OK : the.error.status);
  return object;
}

static alb_status decode_into(void *object, alb_bytes bytes, alb_serial_options options) {
  return alb_decode(the.registry, bytes.data, bytes.size, NULL, object, &options, &the.error);
}

static void check_new_object(alb_bytes bytes, alb_format format, const char *wanted) {
  stage = "loading a new object";
  void *loaded = decode(bytes);
  assert_listed_as(wanted, loaded);
  stage = "saving what was loaded";
  alb_bytes again = encode(loaded, format);
  assert_int_equal(again.size, bytes.size);
  assert_memory_equal(again.data, bytes.data, bytes.size);
  alb_bytes_free(the.registry, &again);
  alb_release(the.registry, NULL, loaded);
}

/* The target holds another graph. A load that a limit stops part of the way must leave that. */
static void check_loading_into(alb_bytes bytes, alb_bytes earlier, unsigned flags,
                               const char *wanted) {
  stage = "loading the target";
  void *target = decode(earlier);
  char *before = list_graph(root, target);
  stage = flags ? "a merge that is refused" : "a load into an object that is refused";
  alb_serial_options tight = {.flags = flags, .max_memory = 1 + random_below(bytes.size / 4)};
  assert_listed_as(decode_into(target, bytes, tight) == ALB_OK ? wanted : before, target);
  the.error = (alb_error){0};
  free(before);

  stage = flags ? "merging" : "loading into an object";
  assert_ok(decode_into(target, bytes, (alb_serial_options){.flags = flags}));
  assert_listed_as(wanted, target);
  alb_release(the.registry, NULL, target);
}

static size_t random_depth(void) { return one_in(3) ? 1 + random_below(5) : 10 + random_below(60); }

/* Gives whether the graph was deep enough for the flat list. */
static bool check_seed(alb_format format) {
  seed_random(seed);
  stage = "saving";
  root = register_random_types();
  const void *graph = make_graph(root, random_depth());
  char *wanted = list_graph(root, graph);
  alb_bytes bytes = encode(graph, format),
            earlier = encode(make_graph(root, random_depth()), format);
  free_graphs();

  check_new_object(bytes, format, wanted);
  check_loading_into(bytes, earlier, 0, wanted);
  check_loading_into(bytes, earlier, ALB_SERIAL_MERGE, wanted);
  bool is_deep = format == ALB_FORMAT_JSON && strstr(bytes.data, "\"$objects\"");
  alb_bytes_free(the.registry, &bytes);
  alb_bytes_free(the.registry, &earlier);
  free(wanted);
  return is_deep;
}

/* Gives how many graphs were deep. Each seed's registry must give back all its memory. */
static size_t check_seeds(alb_format format, uint64_t first, uint64_t last) {
  size_t deep = 0;
  for (seed = first; seed <= last; seed++) {
    open_registry(NULL);
    deep += check_seed(format);
    stage = "freeing";
    assert_int_equal(close_registry(NULL), 0);
  }
  stage = NULL;
  return deep;
}

static int name_failure(void **state) {
  (void)state;
  if (stage) print_error("# It failed at seed %llu, in %s.\n", seed, stage);
  return 0;
}

TEST(random_graphs_come_back_from_binary) { check_seeds(ALB_FORMAT_BINARY, first_seed, last_seed); }

TEST(random_graphs_come_back_from_json) {
  size_t deep = check_seeds(ALB_FORMAT_JSON, first_seed, last_seed);
  assert_true(deep >= (last_seed - first_seed) / 10);
}

/* These rare graphs have side blocks: under a union that a load switches, and in the elements of
   containers that a merge moves. */
TEST(side_blocks_are_freed_after_they_have_moved) {
  static const uint64_t seeds[] = {489, 533, 565, 626, 703, 925};
  for (size_t i = 0; i < COUNT(seeds); i++) check_seeds(ALB_FORMAT_BINARY, seeds[i], seeds[i]);
}

int main(void) {
  char *seeds = getenv("RANDOM_SEEDS");
  if (seeds) last_seed = first_seed = strtoull(seeds, &seeds, 10);
  if (seeds && *seeds == '-') last_seed = strtoull(seeds + 1, NULL, 10);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_teardown(random_graphs_come_back_from_binary, name_failure),
      cmocka_unit_test_teardown(random_graphs_come_back_from_json, name_failure),
      cmocka_unit_test_teardown(side_blocks_are_freed_after_they_have_moved, name_failure),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
