/* Fixtures: serial/targets */
/* A save from any target loads on every other. Each target's saves are stored, and the ports run
   this suite on each. STORE_SAVES=1 stores this target's anew. */
#include <albedo/mods.h>
#include <albedo/serial.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "targets.h"
#include "targets_reflect.h"
#include "tests/unit/support/harness.h"

static const char *const targets[] = {"x86-64", "i386", "arm64", "armhf", "wasm32", "windows"};

#if defined _WIN64
#define OWN_TARGET "windows"
#elif defined __x86_64__
#define OWN_TARGET "x86-64"
#elif defined __i386__
#define OWN_TARGET "i386"
#elif defined __aarch64__
#define OWN_TARGET "arm64"
#elif defined __arm__
#define OWN_TARGET "armhf"
#else
#define OWN_TARGET "wasm32"
#endif

enum { LARGEST_FILE = 16384 };

typedef struct stored {
  size_t size;
  char bytes[LARGEST_FILE];
} stored;

static FILE *open_stored(const char *target, const char *kind, const char *mode) {
  char path[128];
  snprintf(path, sizeof path, "tests/fixtures/serial/targets/stored/%s.%s", target, kind);
  FILE *file = fopen(path, mode);
  if (!file) fail_msg("cannot open %s", path);
  return file;
}

static const stored *read_stored(const char *target, const char *kind) {
  static stored found;
  FILE *file = open_stored(target, kind, "rb");
  found.size = fread(found.bytes, 1, LARGEST_FILE - 1, file);
  found.bytes[found.size] = '\0';
  fclose(file);
  return &found;
}

static void assert_is_stored(const char *kind, const void *bytes, size_t size) {
  if (getenv("STORE_SAVES")) {
    FILE *file = open_stored(OWN_TARGET, kind, "wb");
    fwrite(bytes, 1, size, file);
    fclose(file);
  }
  const stored *wanted = read_stored(OWN_TARGET, kind);
  assert_int_equal(size, wanted->size);
  assert_memory_equal(bytes, wanted->bytes, size);
}

/* ---- Objects ---- */

static Leg legs[] = {{'a', -2000000000, 4000000000U, 0.1, INT64_MIN},
                     {'\xE9', 2000000000, 0, -1e300, INT64_MAX}};
static Voyage sequel = {.name = "back"};
static const Voyage voyage = {.name = "\xC3\x85land",
                              .letter = '\xF0',
                              .is_armed = true,
                              .drift = -11,
                              .seal = 0xFEDCBA9876,
                              .offset = -123456,
                              .handle = 0xFFFF0000,
                              .sign = 0x20AC,
                              .largest = UINT64_MAX,
                              .speed = 0.1F,
                              .exact = -2.5L,
                              .third = 1 / 3.0L,
                              .tiny = 1e-300L,
                              .endless = INFINITY,
                              .bearings = {0.1L, 123456789012345678901.0L},
                              .legs = legs,
                              .leg_count = 2,
                              .longest = &legs[1],
                              .holds = {{CARGO_ORE, .ore = 4000000000U},
                                        {CARGO_NOTE, .note = "fragile"},
                                        {.cargo = CARGO_LOST}},
                              .next = &sequel};

#define assert_same(member) assert_true(got->member == voyage.member)

/* The writer or the reader may have only a double's precision. */
#define assert_close(member) \
  assert_true(fabs((double)(got->member / voyage.member - 1)) <= DBL_EPSILON)

static void assert_is_the_voyage(const Voyage *got) {
  assert_string_equal(got->name, voyage.name);
  assert_same(letter), assert_same(is_armed), assert_same(drift), assert_same(seal);
  assert_same(offset), assert_same(handle), assert_same(sign), assert_same(largest);
  assert_same(speed), assert_same(exact), assert_same(endless), assert_same(leg_count);
  assert_close(third), assert_close(tiny), assert_close(bearings[0]), assert_close(bearings[1]);
  for (size_t i = 0; i < COUNT(legs); i++) {
    assert_same(legs[i].mark), assert_same(legs[i].distance), assert_same(legs[i].stops);
    assert_same(legs[i].hours), assert_same(legs[i].started);
  }
  assert_ptr_equal(got->longest, &got->legs[1]);
  assert_same(holds[0].ore), assert_same(holds[2].cargo);
  assert_string_equal(got->holds[1].note, "fragile");
  assert_string_equal(got->next->name, "back");
}

static const char *const kinds[] = {[ALB_FORMAT_BINARY] = "bin", [ALB_FORMAT_JSON] = "json"};

TEST(this_target_writes_what_is_stored) {
  add_module(&targets_reflect);
  for (alb_format format = ALB_FORMAT_BINARY; format <= ALB_FORMAT_JSON; format++) {
    alb_bytes bytes;
    assert_ok(alb_encode(the.registry, type_named("Voyage"), &voyage,
                         &(alb_serial_options){.format = format}, &bytes, &the.error));
    assert_is_stored(kinds[format], bytes.data, bytes.size);
    alb_bytes_free(the.registry, &bytes);
  }
}

static void refuse_warning(void *target, const char *message) {
  fail_msg("%s: %s", (const char *)target, message);
}

TEST(it_loads_what_each_target_wrote) {
  add_module(&targets_reflect);
  for (size_t i = 0; i < COUNT(targets); i++) {
    for (size_t format = 0; format < COUNT(kinds); format++) {
      const stored *file = read_stored(targets[i], kinds[format]);
      alb_serial_options options = {.warn = refuse_warning, .context = (void *)targets[i]};
      Voyage *got = alb_decode_new(the.registry, file->bytes, file->size, type_named("Voyage"),
                                   &options, &the.error);
      if (!got) fail_msg("%s.%s: %s", targets[i], kinds[format], the.error.message);
      if (got) assert_is_the_voyage(got);
      alb_release(the.registry, NULL, got);
    }
  }
}

/* ---- Mods ---- */

static const char diary[] =
    "local s = mod.state\n"
    "s.starts = (s.starts or 0) + 1\n"
    "if s.starts == 1 then\n"
    "  s.least, s.real, s.text = math.mininteger, 0.1 + 2^-50, '\\0\\xFF\\r\\n'\n"
    "  s.list = { 1 << 40, -0.0, 1 / 0, [2.5] = true }\n"
    "end\n"
    "function shown()\n"
    "  return ('%d %d %a %q %d %a %s %s %d'):format(s.starts, s.least, s.real, s.text, s.list[1],\n"
    "    s.list[2], s.list[3] == math.huge, s.list[2.5], math.random(1 << 50))\n"
    "end\n";

static alb_status list_files(void *context, const char *folder, alb_mod_sink add, void *out,
                             alb_error *error) {
  (void)context, (void)error;
  const char *name = strcmp(folder, "mods") == 0 ? "diary" : "init.lua";
  add(out, name, strlen(name));
  return ALB_OK;
}

static alb_status read_file(void *context, const char *path, alb_mod_sink add, void *out,
                            alb_error *error) {
  (void)context, (void)error;
  if (strcmp(path, "mods/diary/init.lua") != 0) return ALB_ERROR_NOT_FOUND;
  add(out, diary, sizeof diary - 1);
  return ALB_OK;
}

static alb_mods *start_mods(void) {
  alb_mods_options options = {.instruction_limit = 100000, .seed = 7};
  alb_mods *mods = alb_mods_create(the.registry, &options, NULL);
  alb_mod_reader reader = {.list = list_files, .read = read_file};
  assert_ok(alb_mods_load_from(mods, "mods", &reader, &the.error));
  assert_string_equal(alb_mod_at(mods, 0)->reason, "");
  alb_mods_tick(mods, 0.1);
  return mods;
}

static const char *shown_after_restoring(alb_mods *mods, const char *target) {
  assert_ok(alb_mods_restore(mods, read_stored(target, "mods")->bytes, &the.error));
  const char *shown = alb_mods_eval(mods, "diary", "shown()", &the.error);
  assert_ok(shown ? ALB_OK : the.error.status);
  return shown;
}

TEST(so_do_mods) {
  alb_mods *mods = start_mods();
  const char *saved = alb_mods_save(mods, NULL);
  assert_is_stored("mods", saved, strlen(saved));
  char own[256];
  snprintf(own, sizeof own, "%s", shown_after_restoring(mods, OWN_TARGET));
  assert_contains(own, "2 -9223372036854775808 0x1.99999999999dap-4 ");
  for (size_t i = 0; i < COUNT(targets); i++)
    assert_string_equal(shown_after_restoring(mods, targets[i]), own);
  alb_mods_destroy(mods);
}

int main(void) {
  const struct CMUnitTest tests[] = {registry_test(this_target_writes_what_is_stored),
                                     registry_test(it_loads_what_each_target_wrote),
                                     registry_test(so_do_mods)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
