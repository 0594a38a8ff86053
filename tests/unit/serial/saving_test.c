/* Round trips, damage, running out of memory, and size. */
/* Fixtures: serial/saving */
#include "reflect/registry/symbols.h"
#include "saving_support.h"

enum { SEEDS = 150 };

TEST(random_hoards_come_back_the_same) {
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    Hoard *hoard = new_hoard(seed), *twin = new_hoard(seed);
    FOR_FORMATS(format) {
      alb_bytes bytes = encode(hoard, format), of_twin = encode(twin, format);
      assert_same_bytes(bytes, of_twin); /* though its addresses and padding differ */
      Hoard *loaded = decode(bytes);
      assert_same_hoard(hoard, loaded);
      assert_int_equal(loaded->gem_room, loaded->gem_count);
      alb_bytes again = encode(loaded, format);
      assert_same_bytes(bytes, again);
      drop(bytes), drop(of_twin), drop(again), release(loaded);
    }
    release(hoard), release(twin);
  }
}

TEST(any_hoard_can_be_loaded_or_merged_into_any_other) {
  Hoard *replaced = make("Hoard"), *merged = new_hoard(SEEDS);
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    Hoard *hoard = new_hoard(seed);
    alb_bytes bytes = encode(hoard, (alb_format)(seed % 2));
    replaced->cache = merged->cache = 7;
    assert_ok(decode_into(replaced, bytes, NULL));
    assert_ok(decode_into(merged, bytes, MERGING));
    assert_same_hoard(hoard, replaced);
    assert_same_hoard(hoard, merged);
    assert_int_equal(replaced->cache, 0);
    assert_int_equal(merged->cache, 7);
    drop(bytes), release(hoard);
  }
  release(replaced), release(merged);
}

TEST(a_dump_is_the_json_of_the_same_object) {
  Hoard *hoard = new_hoard(RICH);
  alb_bytes binary = encode(hoard, ALB_FORMAT_BINARY), json = encode(hoard, ALB_FORMAT_JSON), dump;
  alb_registry *empty = alb_registry_create(NULL, NULL);
  assert_ok(alb_dump(empty, binary.data, binary.size, NULL, &dump, &the.error));
  assert_string_equal(dump.data, json.data);
  alb_bytes_free(empty, &dump);
  assert_fails(alb_dump(empty, json.data, json.size, NULL, &dump, &the.error), ALB_ERROR_DATA,
               "not in Albedo's binary format");
  alb_registry_destroy(empty);
  drop(binary), drop(json), release(hoard);
}

TEST(files_of_format_1_still_load) {
  static const char *const paths[] = {"tests/fixtures/serial/saving/format1/hoard.bin",
                                      "tests/fixtures/serial/saving/format1/hoard.json"};
  Hoard *wanted = new_hoard(RICH);
  for (size_t i = 0; i < COUNT(paths); i++) {
    Hoard *loaded = alb_load_new(the.registry, paths[i], HOARD, NULL, &the.error);
    assert_ok(loaded ? ALB_OK : the.error.status);
    assert_same_hoard(wanted, loaded);
    release(loaded);
  }
  release(wanted);
}

TEST(every_cut_and_every_changed_byte_is_refused) {
  Hoard *hoard = new_hoard(RICH), *target = new_hoard(2), before = *target;
  alb_bytes bytes = encode(hoard, ALB_FORMAT_BINARY), json = encode(hoard, ALB_FORMAT_JSON);
  for (size_t i = 0; i < bytes.size; i++) {
    assert_fails(decode_into(target, (alb_bytes){bytes.data, i, 0}, NULL), ALB_ERROR_DATA,
                 i ? "cut short" : "empty");
    for (unsigned change = 1; change < 256; change = change * 16 + 15) {
      ((unsigned char *)bytes.data)[i] ^= change;
      assert_fails(decode_into(target, bytes, NULL), ALB_ERROR_DATA, "the data is ");
      ((unsigned char *)bytes.data)[i] ^= change;
    }
  }
  bytes.size++;
  assert_fails(decode_into(target, bytes, NULL), ALB_ERROR_DATA, "damaged");
  for (size_t i = 1; i < json.size - 1; i += 29)
    assert_fails(decode_into(target, (alb_bytes){json.data, i, 0}, NULL), ALB_ERROR_DATA,
                 "bad JSON");
  assert_memory_equal(target, &before, sizeof before);
  drop(bytes), drop(json), release(hoard), release(target);
}

static void seal(alb_bytes bytes) {
  memcpy(bytes.data + bytes.size - 8, &(uint64_t){alb_hash(bytes.data, bytes.size - 8)}, 8);
}

/* It may load, as other data. If it does not, the target is as it was. */
TEST(a_changed_byte_with_a_right_checksum_does_no_harm) {
  Hoard *hoard = new_hoard(RICH), *wanted = new_hoard(2), *target = new_hoard(2);
  alb_bytes bytes = encode(hoard, ALB_FORMAT_BINARY);
  size_t refusals = 0;
  for (size_t i = 0; i < bytes.size - 8; i++) {
    ((unsigned char *)bytes.data)[i] ^= 1U << i % 8;
    seal(bytes);
    if (decode_into(target, bytes, i % 3 ? NULL : MERGING)) {
      assert_same_hoard(wanted, target);
      refusals++;
    } else {
      release(target);
      target = new_hoard(2);
    }
    ((unsigned char *)bytes.data)[i] ^= 1U << i % 8;
  }
  assert_true(refusals > bytes.size / 4);
  bytes.data[8] = 2;
  seal(bytes);
  assert_fails(decode_into(target, bytes, NULL), ALB_ERROR_VERSION, "format 2");
  drop(bytes), release(hoard), release(wanted), release(target);
}

static void refuse_request(size_t number) {
  the.memory.refusals = 0;
  the.memory.fail_from = the.memory.fail_to = number ? the.memory.requests + number : 0;
}

TEST(saving_survives_each_failed_allocation) {
  Hoard *hoard = new_hoard(RICH);
  FOR_FORMATS(format) {
    alb_bytes wanted = encode(hoard, format), bytes;
    size_t in_use = the.memory.bytes;
    for (size_t number = 1; number == 1 || the.memory.refusals; number++) {
      refuse_request(number);
      alb_status status =
          alb_encode(the.registry, HOARD, hoard, OPTIONS(.format = format), &bytes, &the.error);
      assert_fails(status, the.memory.refusals ? ALB_ERROR_MEMORY : ALB_OK, "not enough memory");
      if (!status) assert_same_bytes(bytes, wanted);
      drop(bytes);
      assert_int_equal(the.memory.bytes, in_use);
    }
    refuse_request(0);
    drop(wanted);
  }
  release(hoard);
}

/* Some failures are the containers' own, and freeing can do without memory. */
static void load_short_of_memory(const Hoard *wanted, alb_bytes bytes,
                                 const alb_serial_options *options) {
  Hoard *before = new_hoard(2);
  for (size_t number = 1, refusals = 1; refusals; number++) {
    Hoard *target = new_hoard(2);
    size_t in_use = the.memory.bytes;
    refuse_request(number);
    alb_status status = decode_into(target, bytes, options);
    refusals = the.memory.refusals;
    refuse_request(0);
    if (status && status != ALB_ERROR_MEMORY) assert_contains(the.error.message, "could not");
    assert_true(refusals || !status);
    assert_same_hoard(status ? before : wanted, target);
    if (status) assert_int_equal(the.memory.bytes, in_use);
    release(target);
  }
  release(before);
}

TEST(loading_survives_each_failed_allocation) {
  Hoard *hoard = new_hoard(RICH);
  FOR_FORMATS(format) {
    alb_bytes bytes = encode(hoard, format);
    load_short_of_memory(hoard, bytes, NULL);
    load_short_of_memory(hoard, bytes, MERGING);
    for (size_t number = 1, refusals = 1; refusals; number++) {
      refuse_request(number);
      Hoard *made = alb_decode_new(the.registry, bytes.data, bytes.size, HOARD, NULL, NULL);
      refusals = the.memory.refusals;
      refuse_request(0);
      if (made || !refusals) assert_same_hoard(hoard, made);
      release(made);
    }
    drop(bytes);
  }
  release(hoard);
}

TEST(a_migration_survives_each_failed_allocation_and_a_refusal) {
  char text[] = "{\"$version\": 0, \"deep\": 0.5, \"title\": \"old\", \"motto\": \"new\", "
                "\"chain\": {\"next\": {}},"
                "\"xs\": [1, 2], \"chests\": [1], \"guards\": [{\"$type\": \"Dragon\"}]}";
  alb_bytes bytes = {text, strlen(text), 0};
  size_t in_use = the.memory.bytes;
  assert_gives_null(alb_decode_new(the.registry, text, bytes.size, HOARD, NULL, &the.error),
                    ALB_ERROR_DATA, "hoard_migrate returned false");
  assert_int_equal(the.memory.bytes, in_use);
  *strchr(text, '0') = '1';
  for (size_t number = 1, refusals = 1; refusals; number++) {
    refuse_request(number);
    Hoard *made = alb_decode_new(the.registry, text, bytes.size, HOARD, NULL, NULL);
    refusals = the.memory.refusals;
    refuse_request(0);
    assert_true(made ? made->wide == 6 && made->xs[1] == 2 && !made->deep : refusals);
    release(made);
  }
}

static Link *new_chain(int length) {
  Link *first = make("Link"), *last = first;
  for (int i = 1; i < length; i++, last = last->next) {
    last->next = ledger_allocate(&the.memory, NULL, 0, sizeof(Link));
    *last->next = (Link){NULL, i % 1000 ? NULL : last, i};
  }
  return first;
}

static void check_chain(int length, alb_format format) {
  Link *chain = new_chain(length);
  alb_bytes bytes = encode(chain, format);
  release(chain);
  chain = decode(bytes);
  int count = 1;
  for (const Link *link = chain; link->next; link = link->next, count++)
    if (link->next->value != count || link->next->previous != (count % 1000 ? NULL : link))
      fail_msg("link %d is wrong", count);
  assert_int_equal(count, length);
  the.memory.fail_from = 1, the.memory.fail_to = SIZE_MAX; /* freeing it needs no memory */
  drop(bytes), release(chain);
  refuse_request(0);
}

/* With sanitizers, a tenth is still far more than the stack could take. */
TEST(a_chain_of_a_million_links_loads) {
  FOR_FORMATS(format) {
#ifdef __SANITIZE_ADDRESS__
    check_chain(100000, format);
#else
    check_chain(1000000, format);
#endif
  }
}

TEST(saving_refuses_what_loading_would_for_each_limit) {
  static const struct {
    alb_serial_options options;
    const char *name;
  } limits[] = {{{.max_size = 500}, "max_size"},
                {{.max_depth = 3}, "max_depth"},
                {{.max_count = 2}, "max_count"},
                {{.max_memory = 100}, "max_memory"}};
  Hoard *hoard = new_hoard(RICH);
  FOR_FORMATS(format) {
    alb_bytes bytes = encode(hoard, format), unused;
    for (size_t i = 0; i < COUNT(limits); i++) {
      alb_serial_options options = limits[i].options;
      options.format = format;
      assert_fails(alb_encode(the.registry, HOARD, hoard, &options, &unused, &the.error),
                   ALB_ERROR_DATA, limits[i].name);
      assert_fails(decode_into(hoard, bytes, &options), ALB_ERROR_DATA, limits[i].name);
    }
    drop(bytes);
  }
  release(hoard);
}

TEST(whatever_saves_within_a_limit_loads_within_it) {
  size_t saved = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    Hoard *hoard = new_hoard(seed);
    alb_serial_options options = {
        .format = (alb_format)(seed % 2), .max_depth = 4 + seed % 9, .max_memory = 500 + seed * 10};
    alb_bytes bytes;
    if (!alb_encode(the.registry, HOARD, hoard, &options, &bytes, NULL)) {
      assert_ok(decode_into(hoard, bytes, &options));
      saved++;
    }
    drop(bytes), release(hoard);
  }
  assert_in_range(saved, SEEDS / 5, SEEDS - 10);
}

TEST(an_object_is_loaded_as_the_type_that_the_data_names) {
  Dragon *dragon = make("Dragon");
  Guard guard = {.post = 4};
  alb_bytes bytes;
  assert_ok(alb_encode(the.registry, type_named("Guard"), dragon, NULL, &bytes, &the.error));
  void *loaded =
      alb_decode_new(the.registry, bytes.data, bytes.size, type_named("Guard"), NULL, NULL);
  assert_ptr_equal(alb_created_type(the.registry, loaded), type_named("Dragon"));
  assert_fails(alb_decode(the.registry, bytes.data, bytes.size, type_named("Guard"), &guard, NULL,
                          &the.error),
               ALB_ERROR_DATA, "holds a Dragon");
  assert_gives_null(alb_decode_new(the.registry, bytes.data, bytes.size, HOARD, NULL, &the.error),
                    ALB_ERROR_DATA, "expected Hoard, got Dragon");
  assert_gives_null(alb_decode_new(the.registry, "{}", 2, NULL, NULL, &the.error), ALB_ERROR_DATA,
                    "names no type");
  assert_int_equal(guard.post, 4);
  drop(bytes), release(dragon), release(loaded);
}

TEST(the_factory_knows_a_loaded_object_that_needs_finalizing) {
  Lair *lair = make("Lair");
  assert_ok(edit(lair, "{\"deeper\": {}}"));
  assert_ptr_equal(alb_created_type(the.registry, lair->deeper), type_named("Lair"));
  alb_destroy(the.registry, NULL, lair->deeper);
  alb_destroy(the.registry, NULL, lair);
}

TEST(wrong_arguments_are_errors) {
  Gem gem = {0};
  alb_bytes bytes;
  assert_fails(alb_encode(the.registry, NULL, &gem, NULL, &bytes, &the.error), ALB_ERROR_ARGUMENT,
               "the type is NULL");
  assert_fails(alb_encode(the.registry, HOARD, NULL, NULL, &bytes, &the.error), ALB_ERROR_ARGUMENT,
               "the object is NULL");
  assert_fails(alb_load(the.registry, NULL, type_named("Gem"), &gem, NULL, &the.error),
               ALB_ERROR_ARGUMENT, "the path");
  assert_fails(alb_encode(the.registry, type_named("Gem"), &gem, OPTIONS(.max_depth = 1001), &bytes,
                          &the.error),
               ALB_ERROR_ARGUMENT, "at most 1000");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      saving_test(random_hoards_come_back_the_same),
      saving_test(any_hoard_can_be_loaded_or_merged_into_any_other),
      saving_test(a_dump_is_the_json_of_the_same_object),
      saving_test(files_of_format_1_still_load),
      saving_test(every_cut_and_every_changed_byte_is_refused),
      saving_test(a_changed_byte_with_a_right_checksum_does_no_harm),
      saving_test(saving_survives_each_failed_allocation),
      saving_test(loading_survives_each_failed_allocation),
      saving_test(a_migration_survives_each_failed_allocation_and_a_refusal),
      saving_test(a_chain_of_a_million_links_loads),
      saving_test(saving_refuses_what_loading_would_for_each_limit),
      saving_test(whatever_saves_within_a_limit_loads_within_it),
      saving_test(an_object_is_loaded_as_the_type_that_the_data_names),
      saving_test(the_factory_knows_a_loaded_object_that_needs_finalizing),
      saving_test(wrong_arguments_are_errors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
