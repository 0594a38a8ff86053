/* Lists of owned pointers to plain objects, which are saved and loaded in batches. */
/* Fixtures: serial/saving */
#include "reflect/registry/symbols.h"
#include "saving_support.h"

enum { MANY = 500 }; /* several batches */

static void *allocate(size_t size) {
  return memset(ledger_allocate(&the.memory, NULL, 0, size), 0, size);
}

static Vault *new_vault(size_t count, size_t hole) {
  Vault *vault = make("Vault");
  *vault = (Vault){(Gem **)allocate(count * sizeof(Gem *)), count, NULL, NULL};
  for (size_t i = 0; i < count; i++) {
    if (i == hole) continue;
    vault->gems[i] = allocate(sizeof(Gem));
    *vault->gems[i] = (Gem){"ruby", 1 + (double)i / 8, .cut = i % 7, .size = {[2] = (float)i}};
  }
  return vault;
}

static void assert_same_vault(const Vault *a, const Vault *b) {
  assert_int_equal(a->count, b->count);
  for (size_t i = 0; i < a->count; i++) {
    const Gem *x = a->gems[i], *y = b->gems[i];
    assert_true(x && y ? x->carats == y->carats && x->cut == y->cut && x->size[2] == y->size[2] &&
                             strcmp(x->name, y->name) == 0
                       : x == y);
  }
}

TEST(a_list_comes_back_with_its_holes_and_links) {
  const size_t holes[] = {0, 1, MANY / 2, MANY - 1, MANY};
  for (size_t i = 0; i < 2 * COUNT(holes); i++) FOR_FORMATS(format) {
      Vault *vault = new_vault(MANY, holes[i / 2]);
      if (i % 2) vault->weighed = &vault->gems[7]->carats;
      alb_bytes bytes = encode(vault, format);
      Vault *copy = decode(bytes);
      assert_same_vault(vault, copy);
      assert_ptr_equal(copy->weighed, i % 2 ? &copy->gems[7]->carats : NULL);
      release(vault), release(copy), drop(bytes);
    }
}

static void assert_unsaved(const Vault *vault, const char *part) {
  alb_bytes bytes;
  assert_fails(alb_encode(the.registry, NULL, vault, NULL, &bytes, &the.error), ALB_ERROR_DATA,
               part);
}

TEST(saving_names_a_bad_object_or_one_with_two_owners) {
  Vault *vault = new_vault(MANY, MANY);
  Gem *gem = vault->gems[400];
  gem->carats = 101;
  assert_unsaved(vault, "gems[400].carats: 101 is out of range");
  gem->carats = 1;
  vault->gems[400] = vault->gems[3];
  assert_unsaved(vault, "gems[400]: it is `owned`, but points to gems[3]");
  vault->gems[400] = vault->spare = gem;
  assert_unsaved(vault, "gems[400]: it is `owned`, but points to spare");
  vault->spare = NULL;
  release(vault);
}

static void seal(alb_bytes bytes) {
  memcpy(bytes.data + bytes.size - 8, &(uint64_t){alb_hash(bytes.data, bytes.size - 8)}, 8);
}

TEST(loading_names_a_bad_object_and_keeps_to_its_limit) {
  Vault *vault = new_vault(MANY, MANY), *target = new_vault(5, 5), *before = new_vault(5, 5);
  alb_bytes bytes = encode(vault, ALB_FORMAT_BINARY);
  assert_fails(
      decode_into(target, bytes, OPTIONS(.max_memory = MANY * sizeof(Gem *) + 300 * sizeof(Gem))),
      ALB_ERROR_DATA, "gems[300]: the objects would be over the limit");
  char *at = bytes.data;
  while (memcmp(at, (const char *)&vault->gems[400]->carats, sizeof(double)) != 0) at++;
  memcpy(at, &(double){101}, sizeof(double));
  seal(bytes);
  assert_fails(decode_into(target, bytes, NULL), ALB_ERROR_DATA, "gems[400].carats: 101");
  assert_same_vault(before, target);
  release(vault), release(target), release(before), drop(bytes);
}

TEST(a_forged_list_loads_or_changes_nothing) {
  Vault *vault = new_vault(6, 6);
  alb_bytes bytes = encode(vault, ALB_FORMAT_BINARY);
  for (size_t i = 0; i < 8 * (bytes.size - 8); i += 3) {
    Vault *target = new_vault(6, 6);
    unsigned char *byte = (unsigned char *)bytes.data + i / 8;
    *byte ^= 1U << i % 8, seal(bytes);
    if (decode_into(target, bytes, NULL)) assert_same_vault(vault, target);
    *byte ^= 1U << i % 8;
    release(target);
  }
  release(vault), drop(bytes);
}

TEST(a_list_survives_each_failed_allocation) {
  Vault *vault = new_vault(20, 20), *target = new_vault(5, 5), *before = new_vault(5, 5);
  for (size_t n = 1;; n++) {
    alb_bytes bytes;
    the.memory.fail_from = the.memory.fail_to = the.memory.requests + n;
    alb_status status = alb_encode(the.registry, NULL, vault, NULL, &bytes, &the.error);
    if (!status) status = decode_into(target, bytes, NULL);
    the.memory.fail_from = the.memory.fail_to = 0;
    drop(bytes);
    assert_same_vault(status ? before : vault, target);
    if (!status) break;
    assert_int_equal(status, ALB_ERROR_MEMORY);
  }
  release(vault), release(target), release(before);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      saving_test(a_list_comes_back_with_its_holes_and_links),
      saving_test(saving_names_a_bad_object_or_one_with_two_owners),
      saving_test(loading_names_a_bad_object_and_keeps_to_its_limit),
      saving_test(a_forged_list_loads_or_changes_nothing),
      saving_test(a_list_survives_each_failed_allocation),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
