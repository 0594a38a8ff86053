/* What the registry keeps of loads: records of objects that C may free by itself, and text. */
/* Fixtures: serial/saving */
#include "reflect/object/factory.h"
#include "saving_support.h"

static void *load(const char *text, const alb_serial_options *options) {
  return alb_decode_new(the.registry, text, strlen(text), NULL, options, &the.error);
}

static void call(const char *function, const char *type, void *object) {
  assert_ok(alb_call(the.registry, function, &(alb_value){type_named(type), object}, 1, NULL,
                     &the.error));
}

TEST(a_destroys_function_ends_the_record_of_its_own_type_only) {
  Lair *lair = load("{\"$type\": \"Lair\"}", NULL);
  call("dragon_end", "Dragon", &lair->dragon);
  assert_ptr_equal(alb_created_type(the.registry, lair), type_named("Lair"));
  call("lair_free", "Lair", lair);
  assert_null(alb_created_type(the.registry, lair));
}

enum { RING = 4096 };

/* It hands out freed bytes again, at ever other addresses, as a busy heap does. */
static void *allocate_from_ring(void *context, void *block, size_t old_size, size_t size) {
  static _Alignas(16) char ring[RING];
  static size_t next;
  if ((uintptr_t)block - (uintptr_t)ring < sizeof ring) return NULL;
  if (block || size != sizeof(Lair)) return ledger_allocate(context, block, old_size, size);
  next = (next + 16 * 7) % (sizeof ring - 16 * 5);
  return ring + next;
}

static size_t count_records(const alb_watch *tree) {
  return tree ? 1 + count_records(tree->left) + count_records(tree->right) : 0;
}

TEST(many_loads_that_c_frees_leave_memory_flat) {
  alb_registry *usual = the.registry;
  the.registry = alb_registry_create(allocate_from_ring, &the.memory);
  add_module(&saving_reflect);
  saving_allocator = allocate_from_ring;
  for (int i = 0; i < 2000; i++) {
    Lair *lair = load("{\"$type\": \"Lair\", \"deeper\": {\"deeper\": {}}}", NULL);
    call("lair_free", "Lair", lair);
    assert_null(alb_created_from(the.registry, 0));
    assert_in_range(count_records(the.registry->loaded), 1, RING / sizeof(Lair));
  }
  alb_registry_destroy(the.registry);
  the.registry = usual;
}

/* As if a dragon had been loaded here and freed, and the address were now a plain guard's. */
static Guard *guard_with_stale_record(alb_registry *registry, const alb_type *dragon) {
  Guard *guard = alb_allocate_recorded(registry, dragon, sizeof(Guard), ALB_ORIGIN_OWNED);
  alb_watch_find(registry->loaded, (uintptr_t)guard, 0, 0)->size = 4096;
  return guard;
}

TEST(a_stale_record_does_not_make_a_small_block_larger) {
  alb_registry *registry = alb_registry_create(NULL, NULL);
  assert_ok(alb_register(registry, &saving_reflect, &the.error));
  Hoard *hoard = alb_create(registry, "Hoard", NULL, NULL);
  hoard->guards = (Guard **)malloc(sizeof(Guard *)), hoard->guard_count = 1;
  Guard *guard = *hoard->guards =
      guard_with_stale_record(registry, alb_find_type(registry, "Dragon", NULL));
  alb_bytes json;
  assert_ok(
      alb_encode(registry, NULL, hoard, OPTIONS(.format = ALB_FORMAT_JSON), &json, &the.error));
  assert_contains(json.data, "\"$type\": \"Guard\"");
  alb_bytes_free(registry, &json);
  alb_release(registry, NULL, hoard);
  assert_null(alb_created_type(registry, guard));
  alb_registry_destroy(registry);
}

TEST(a_stale_record_does_not_choose_the_hooks_of_another_type) {
  Gem *gem =
      alb_allocate_recorded(the.registry, type_named("Dragon"), sizeof(Gem), ALB_ORIGIN_OWNED);
  alb_destroy(the.registry, type_named("Gem"), gem);
  assert_int_equal(dragon_count(), 0);
  assert_null(alb_created_type(the.registry, gem));
}

static void *load_motto(int number) {
  char text[100];
  (void)snprintf(text, sizeof text, "{\"$type\": \"Hoard\", \"motto\": \"%d\"}", number);
  return load(text, OPTIONS(.max_kept_text = 1000));
}

TEST(kept_text_is_bounded) {
  int count = 0;
  for (void *hoard; count < 1000 && (hoard = load_motto(count)); count++) release(hoard);
  assert_in_range(count, 2, 100);
  size_t bytes = the.memory.bytes;
  assert_gives_null(load_motto(-1), ALB_ERROR_DATA, "motto: the registry keeps over 1000 bytes");
  Hoard *known = load_motto(1);
  assert_string_equal(known->motto, "1");
  release(known);
  assert_int_equal(the.memory.bytes, bytes);
}

TEST(a_dump_keeps_to_max_memory) {
  Hoard *hoard = new_hoard(RICH);
  alb_bytes bytes = encode(hoard, ALB_FORMAT_BINARY), json;
  assert_fails(
      alb_dump(the.registry, bytes.data, bytes.size, OPTIONS(.max_memory = 500), &json, &the.error),
      ALB_ERROR_DATA, "500 bytes (max_memory)");
  release(hoard), drop(bytes);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      saving_test(a_destroys_function_ends_the_record_of_its_own_type_only),
      saving_test(many_loads_that_c_frees_leave_memory_flat),
      saving_test(a_stale_record_does_not_make_a_small_block_larger),
      saving_test(a_stale_record_does_not_choose_the_hooks_of_another_type),
      saving_test(kept_text_is_bounded),
      saving_test(a_dump_keeps_to_max_memory),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
