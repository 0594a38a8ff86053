/* 64-bit integers and bounds are exact on every path. The last test runs the others again under
   valgrind, whose long double has 53 bits, as it has with MSVC and on Apple's arm64. */
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "tests/unit/support/client.h"
#include "tests/unit/support/script.h"

#include <albedo/describe.h>
#include <albedo/serial.h>
#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reflect/object/number.h"

#define ODD 9007199254740993 /* 2^53 + 1, the least integer that no double holds */

#ifdef __EMSCRIPTEN__
#define HAS_INSPECTOR 0
#else
#define HAS_INSPECTOR 1
#endif

typedef struct Wide {
  int64_t any, bounded, kind;
  uint64_t top, high;
  float single;
  int level;
  union {
    int odd;
    float even;
  };
} Wide;

ALB_STRUCT(Wide, (int64_t, any, meta(id, ODD)), (int64_t, bounded, range(-ODD, ODD)),
           (int64_t, kind), (uint64_t, top),
           (uint64_t, high, range(UINT64_MAX - 2, UINT64_MAX - 1)), (float, single),
           (int, level, range(0.5, 10.5)), (int, odd, tag(kind), when(ODD)),
           (float, even, tag(kind), when(ODD - 1)));
ALB_MODULE(wide, Wide);

static Wide wide;
static const char *program;

static int open_wide(void **state) {
  (void)state;
  wide = (Wide){0};
  open_states(&wide_reflect);
  set_global(L, "wide", "Wide", &wide);
  assert_ok(alb_set_root(the.registry, "wide", type_named("Wide"), &wide, &the.error));
  if (HAS_INSPECTOR) attach_client(alb_inspector_start(the.registry, NULL, &the.error));
  return 0;
}

static int close_wide(void **state) {
  if (HAS_INSPECTOR) stop_client();
  return close_states(state);
}

#define wide_test(test) cmocka_unit_test_setup_teardown(test, open_wide, close_wide)

static alb_status load(const char *field, const char *value) {
  const char *json = text_of("{\"%s\": %s}", field, value);
  return alb_decode(the.registry, json, strlen(json), type_named("Wide"), &wide, NULL, &the.error);
}

TEST(numbers_compare_exactly) {
  const alb_number rising[] = {alb_real(-INFINITY),
                               alb_real(-0x1p64),
                               alb_signed(INT64_MIN),
                               alb_signed(INT64_MIN + 1),
                               alb_signed(-ODD),
                               alb_real(-0x1p53),
                               alb_signed(-1),
                               alb_real(-0.5),
                               alb_signed(0),
                               alb_real(0.5),
                               alb_real(0x1p53),
                               alb_signed(ODD),
                               alb_signed(INT64_MAX),
                               alb_real(0x1p63),
                               alb_unsigned((uint64_t)INT64_MAX + 2),
                               alb_unsigned(UINT64_MAX),
                               alb_real(0x1p64),
                               alb_real(INFINITY)};
  for (size_t i = 0; i < COUNT(rising); i++) {
    for (size_t k = 0; k < COUNT(rising); k++)
      assert_int_equal(alb_compare_numbers(rising[i], rising[k]), (i > k) - (i < k));
    assert_int_equal(alb_compare_numbers(rising[i], alb_real(NAN)), ALB_UNORDERED);
    assert_int_equal(alb_compare_numbers(alb_real(NAN), rising[i]), ALB_UNORDERED);
  }
}

TEST(both_formats_keep_every_bit) {
  static const int64_t values[] = {ODD, -ODD, INT64_MAX, INT64_MIN, INT64_MIN + 1, -1};
  for (size_t i = 0; i < 2 * COUNT(values); i++) {
    Wide saved = {values[i / 2], ODD, ODD, (uint64_t)values[i / 2], UINT64_MAX - 1, .odd = 5};
    alb_serial_options options = {.format = i % 2 ? ALB_FORMAT_JSON : ALB_FORMAT_BINARY};
    alb_bytes bytes;
    assert_ok(alb_encode(the.registry, type_named("Wide"), &saved, &options, &bytes, &the.error));
    assert_ok(alb_decode(the.registry, bytes.data, bytes.size, type_named("Wide"), &wide, NULL,
                         &the.error));
    assert_memory_equal(&wide, &saved, offsetof(Wide, odd) + sizeof wide.odd);
    if (i == 1) assert_contains(bytes.data, "\"any\": 9007199254740993,");
    alb_bytes_free(the.registry, &bytes);
    saved.high++;
    assert_fails(alb_encode(the.registry, type_named("Wide"), &saved, &options, &bytes, &the.error),
                 ALB_ERROR_DATA, "high: 18446744073709551615 is out of range");
  }
}

TEST(json_may_write_an_integer_in_any_form) {
  static const char *const forms[] = {"9007199254740993.0", "9.007199254740993e15",
                                      "90071992547409930e-1", "\"9007199254740993\""};
  for (size_t i = 0; i < COUNT(forms); i++) {
    assert_ok(load("any", forms[i]));
    assert_int_equal(wide.any, ODD);
  }
  assert_ok(load("any", "0e999999999"));
  assert_fails(load("any", "9007199254740993.5"), ALB_ERROR_DATA, "expected an integer");
  assert_fails(load("any", "-9223372036854775809"), ALB_ERROR_DATA, "out of range");
  assert_fails(load("any", "9223372036854775808"), ALB_ERROR_DATA, "out of range");
  assert_fails(load("top", "18446744073709551616"), ALB_ERROR_DATA, "out of range");
  assert_fails(load("top", "1e999999999"), ALB_ERROR_DATA, "out of range");
}

/* NULL means that the write passes. Lua reads a decimal above INT64_MAX as a float. */
static const struct {
  const char *field, *json, *lua, *from_lua, *from_inspector, *from_load;
} edits[] = {
#define ALL(cause) cause, cause, cause
    {"bounded", "9007199254740993", "9007199254740993", ALL(NULL)},
    {"bounded", "-9007199254740993", "-9007199254740993", ALL(NULL)},
    {"bounded", "9007199254740994", "9007199254740994",
     ALL("9007199254740994 is out of range (-9007199254740993 to 9007199254740993)")},
    {"high", "18446744073709551613", "0xFFFFFFFFFFFFFFFD", ALL(NULL)},
    {"high", "18446744073709551612", "0xFFFFFFFFFFFFFFFC",
     ALL("(18446744073709551613 to 18446744073709551614)")},
    {"high", "18446744073709551615", "0xFFFFFFFFFFFFFFFF", ALL("out of range")},
    {"level", "10", "10", ALL(NULL)},
    {"level", "11", "11", ALL("11 is out of range (0.5 to 10.5)")},
    /* The documented differences: */
    {"top", "-1", "-1", NULL, "out of range for", "out of range for"},
    {"top", "-1.0", "-1.0", ALL("out of range for")},
    {"single", "16777217", "16777217", NULL, NULL, "too many digits"},
    {"level", "0", "0", "out of range", "out of range", NULL}};

TEST(every_caller_gets_the_same_answer) {
  for (size_t i = 0; i < COUNT(edits); i++) {
    const char *field = edits[i].field, *json = edits[i].json, *cause = edits[i].from_inspector;
    assert_raises(L, text_of("wide.%s = %s", field, edits[i].lua), edits[i].from_lua);
    if (HAS_INSPECTOR)
      assert_reply("set", text_of("{'path':'wide.%s','value':%s}", field, json), cause ? 422 : 200,
                   cause ? cause : "'result'");
    cause = edits[i].from_load;
    assert_fails(load(field, json), cause ? ALB_ERROR_DATA : ALB_OK, cause ? cause : "");
  }
}

TEST(a_tag_tells_neighbouring_values_apart) {
  run(L, "wide.kind = 9007199254740993; wide.odd = 3");
  assert_raises(L, "return wide.even", "even");
  run(L, "wide.kind = 9007199254740992; wide.even = 1.5");
  assert_raises(L, "return wide.odd", "odd");
}

TEST(annotations_are_reported_exactly) {
  const alb_field *high = alb_find_field(type_named("Wide"), "high");
  const alb_attribute_desc *range = alb_attribute(alb_field_attributes(high), ALB_WORD_RANGE, 0);
  assert_true(range->kinds[1] == ALB_NUMBER_UINT && (uint64_t)range->integers[1] == UINT64_MAX - 1);
  assert_true(range->numbers[1] > 1.8e19);
  run(L, "fields = albedo.fields(m.Wide)");
  assert_lua(L, "fields[1].attributes.meta.id == 9007199254740993");
  assert_lua(L, "fields[2].attributes.range[1] == -9007199254740993");
  assert_lua(L, "fields[5].attributes.range[2] == 0xFFFFFFFFFFFFFFFE");
}

TEST(the_inspector_reports_them_exactly) {
#if HAS_INSPECTOR
  assert_answers("types", NULL, "'range':['-9007199254740993','9007199254740993']");
  assert_has("'range':['18446744073709551613','18446744073709551614']");
  wide.any = ODD;
  assert_answers("get", "{'path':'wide.any'}", "'value':'9007199254740993'");
#else
  skip();
#endif
}

/* Native reload, and a binary save from another build, convert a field whose type has changed. */
TEST(a_change_of_type_keeps_the_value_or_is_refused) {
  const alb_type *from = alb_builtin(ALB_T_UINT64);
  alb_scalar_rules rules = {alb_builtin(ALB_T_INT64), .options = ALB_AS_LOADING | ALB_FIT_ONLY};
  int64_t to = 0;
  assert_ok(alb_convert_scalar(from, NULL, &(uint64_t){INT64_MAX}, &rules, &to, &the.error));
  assert_int_equal(to, INT64_MAX);
  assert_fails(
      alb_convert_scalar(from, NULL, &(uint64_t){UINT64_C(1) << 63}, &rules, &to, &the.error),
      ALB_ERROR_DATA, "out of range");
  rules.type = alb_builtin(ALB_T_DOUBLE);
  assert_fails(alb_convert_scalar(from, NULL, &(uint64_t){ODD}, &rules, &to, &the.error),
               ALB_ERROR_DATA, "9007199254740993 has too many digits");
}

TEST(long_double_is_narrow) {
  volatile int64_t odd = ODD;
  volatile long double real = (long double)odd;
  assert_int_equal((int64_t)real, ODD - 1);
}

TEST(all_passes_with_a_narrow_long_double) {
#if defined(__SANITIZE_ADDRESS__) || !(defined(__x86_64__) || defined(__i386__))
  skip(); /* valgrind cannot run ASan's programs, and narrows only the x87's numbers */
#endif
  pid_t child = fork();
  if (!child) {
    unsetenv("CMOCKA_MESSAGE_OUTPUT"); /* its results must not count as this suite's */
    execlp("valgrind", "valgrind", "-q", "--tool=none", program, "narrow", (char *)NULL);
    _exit(127);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

int main(int argc, char **argv) {
  program = argv[0];
  struct CMUnitTest tests[] = {
      cmocka_unit_test(numbers_compare_exactly),
      wide_test(both_formats_keep_every_bit),
      wide_test(json_may_write_an_integer_in_any_form),
      wide_test(every_caller_gets_the_same_answer),
      wide_test(a_tag_tells_neighbouring_values_apart),
      wide_test(annotations_are_reported_exactly),
      wide_test(the_inspector_reports_them_exactly),
      wide_test(a_change_of_type_keeps_the_value_or_is_refused),
      cmocka_unit_test(all_passes_with_a_narrow_long_double),
  };
  if (argc > 1)
    tests[COUNT(tests) - 1] = (struct CMUnitTest)cmocka_unit_test(long_double_is_narrow);
  return cmocka_run_group_tests(tests, NULL, NULL);
}
