/* Functions that are known only at run time: their signatures as text, and calls through libffi. */
#include "tests/unit/support/harness.h"

#include <stdio.h>

typedef struct Pair {
  float x, y;
} Pair;

typedef struct Wide {
  Pair pairs[5];
  int last;
} Wide;

static const alb_module_desc *const shapes =
    MODULE("shapes",
           TYPES(STRUCT("Pair", 8, FIELDS(FIELD("float", "x", 0), FIELD("float", "y", 4))),
                 STRUCT("Wide", 44, FIELDS(FIELD("Pair[5]", "pairs", 0), FIELD("int", "last", 40))),
                 STRUCT("Either", 4, FIELDS(FIELD("int", "i", 0), FIELD("float", "f", 0))),
                 STRUCT("Gap", 8, FIELDS(FIELD("int", "second", 4)))));

static signed char negate(signed char x) { return (signed char)-x; }
static long double mix(uint64_t a, float b, short c) { return (long double)a + b + c; }
static Pair swap(Pair pair) { return (Pair){pair.y, pair.x}; }
static void stretch(Pair *pair, float by) { pair->x *= by; }

static Wide bump(Wide wide) {
  wide.last += (int)wide.pairs[4].y;
  return wide;
}

static alb_status add(const char *name, const char *signature, alb_address address) {
  return alb_register_function(the.registry, "late", name, signature, address, &the.error);
}

static alb_status add_text(const char *signature) {
  static int serial;
  char name[32];
  (void)snprintf(name, sizeof name, "f%d", serial++);
  return add(name, signature, (alb_address)negate);
}

#define VALUE(type, address) ((alb_value){type_named(#type), address})
#define CALL(name, result, ...)                                                                 \
  alb_call(the.registry, name, (alb_value[]){__VA_ARGS__}, COUNT(((alb_value[]){__VA_ARGS__})), \
           result, &the.error)

TEST(passes_numbers) {
  assert_ok(add("negate", "signed char(signed char)", (alb_address)negate));
  assert_ok(add("mix", "long double (*)(uint64_t a, float b, short c)", (alb_address)mix));
  signed char small[] = {5, 0, 77};
  assert_ok(CALL("late.negate", &VALUE(int8_t, &small[1]), VALUE(signed char, small)));
  assert_memory_equal(small, ((signed char[]){5, -5, 77}), 3);
  long double sum = 0;
  assert_ok(CALL("mix", &VALUE(long double, &sum), VALUE(uint64_t, &(uint64_t){1ULL << 40}),
                 VALUE(float, &(float){0.5F}), VALUE(short, &(short){-3})));
  assert_true(sum == mix(1ULL << 40, 0.5F, -3));
  const alb_type *signature = alb_function_signature(alb_find_function(the.registry, "mix", NULL));
  assert_string_equal(alb_field_name(alb_field_at(signature, 2)), "c");
}

TEST(passes_structs) {
  add_module(shapes);
  assert_ok(add("swap", "Pair(shapes.Pair)", (alb_address)swap));
  assert_ok(add("stretch", "void(Pair *, float)", (alb_address)stretch));
  assert_ok(add("bump", "Wide(Wide)", (alb_address)bump));
  Pair pair = {1, 2}, swapped = {0};
  assert_ok(CALL("swap", &VALUE(Pair, &swapped), VALUE(Pair, &pair)));
  assert_ok(CALL("stretch", NULL, VALUE(Pair, &swapped), VALUE(float, &(float){4})));
  assert_true(swapped.x == 8 && swapped.y == 1);
  Wide wide = {.pairs[4].y = 3, .last = 4}, bumped = {0};
  assert_ok(CALL("bump", NULL, VALUE(Wide, &wide)));
  assert_ok(CALL("bump", &VALUE(Wide, &bumped), VALUE(Wide, &wide)));
  assert_int_equal(bumped.last, 7);
  assert_int_equal(wide.last, 4);
}

TEST(refuses_a_call_that_libffi_would_get_wrong) {
  add_module(shapes);
  assert_ok(add("either", "void(Either)", (alb_address)swap));
  assert_ok(add("gap", "void(Gap)", (alb_address)swap));
  assert_fails(CALL("either", NULL, VALUE(Either, (int[2]){0})), ALB_ERROR_UNSUPPORTED, "Either");
  assert_fails(CALL("gap", NULL, VALUE(Gap, (int[2]){0})), ALB_ERROR_UNSUPPORTED, "Gap by value");
}

typedef struct Page {
  char bytes[4096];
} Page;

static char last_byte(Page page) { return page.bytes[4095]; }

TEST(limits_what_is_passed_by_value) {
  add_module(MODULE("pages", TYPES({.name = "Page",
                                    .kind = ALB_KIND_STRUCT,
                                    .size = 4096,
                                    .align = 1,
                                    FIELDS(FIELD("char[4096]", "bytes", 0))},
                                   {.name = "Over",
                                    .kind = ALB_KIND_STRUCT,
                                    .size = 4097,
                                    .align = 1,
                                    FIELDS(FIELD("char[4097]", "bytes", 0))})));
  assert_ok(add("last", "char(Page)", (alb_address)last_byte));
  assert_ok(add("over", "char(Over)", (alb_address)last_byte));
  char bytes[4097] = {[4095] = 'z'}, last = 0;
  assert_ok(CALL("last", &VALUE(char, &last), VALUE(Page, bytes)));
  assert_int_equal(last, 'z');
  assert_fails(CALL("over", NULL, VALUE(Over, bytes)), ALB_ERROR_UNSUPPORTED, "char[4097]");
}

TEST(reads_c_declarations) {
  static const char *const cases[][2] = {
      {"void()", "void(void)"},
      {" int \t( void )\n", "int(void)"},
      {"unsigned f(signed x)", "unsigned int(int)"},
      {"long unsigned long int(short int, char unsigned)",
       "unsigned long long(short, unsigned char)"},
      {"_Bool(double long)", "bool(long double)"},
      {"char const *(const volatile int *restrict p)", "const char *(const int *)"},
      {"void(char *const *argv)", "void(char *const *)"},
      {"void(const struct Pair *, shapes.Wide **)", "void(const Pair *, Wide **)"},
      {"void(const float m[4][4], int rest[], int n[COUNT])",
       "void(const float (*)[4], int *, int *)"},
      {"void(int (*rows)[0x10u])", "void(int (*)[16])"},
      {"void(int compare(void *, void *))", "void(int (*)(void *, void *))"},
      {"int(const char *text, ...)", "int(const char *, ...)"},
      {"void (*(*pick)(int))(float)", "void (*(int))(float)"},
  };
  add_module(shapes);
  for (size_t i = 0; i < COUNT(cases); i++) {
    assert_ok(add_text(cases[i][0]));
    const alb_module *late = alb_find_module(the.registry, "late");
    assert_spelt(alb_function_signature(alb_function_at(late, i)), cases[i][1]);
  }
}

TEST(refuses_bad_text) {
  static const char *const cases[][2] = {
      {"", "expected a type's name at column 1"},
      {"int", "not a signature"},
      {"int(", "expected a type's name at column 5"},
      {"int(int", "expected ',' or ')' at column 8"},
      {"int(int,)", "expected a type's name at column 9"},
      {"int(int a b)", "expected ',' or ')'"},
      {"int(int) x", "unexpected text at column 10"},
      {"int(...)", "variadic"},
      {"int(int, ..., int)", "variadic"},
      {"int(int, void)", "void has no size"},
      {"int(int a[3)", "expected ']'"},
      {"int(int (*a)[N])", "count as a number"},
      {"int(int (*a)[2147483648])", "too long"},
      {"int(int (*a)[1073741824])", "larger than the limit"},
      {"int (*f(void)", "expected ')'"},
      {"int (*f)(void)[3]", "cannot read"},
  };
  for (size_t i = 0; i < COUNT(cases); i++)
    assert_fails(add_text(cases[i][0]), ALB_ERROR_DESCRIPTOR, cases[i][1]);
  assert_fails(add_text("void(Yeti *)"), ALB_ERROR_NOT_FOUND, "Yeti");
  assert_null(alb_module_at(the.registry, 0));
}

/* Taken for some other type, each of these would make a wrong call. */
TEST(refuses_keywords_that_make_no_type) {
  static const char *const cases[] = {
      "void(unsigned double)",   "void(short long)",      "void(signed unsigned)",
      "void(long long long)",    "void(int char)",        "void(long float)",
      "void(unsigned __int128)", "void(double _Complex)", "void(size_t int)"};
  for (size_t i = 0; i < COUNT(cases); i++)
    assert_fails(add_text(cases[i]), ALB_ERROR_DESCRIPTOR, cases[i]);
}

static alb_status add_repeated(const char *start, const char *piece, int count, const char *end) {
  static char text[1 << 16];
  char *at = text + sprintf(text, "%s", start);
  while (count--) at += sprintf(at, "%s", piece);
  (void)sprintf(at, "%s", end);
  return add_text(text);
}

TEST(limits_the_text) {
  assert_ok(add_repeated("void(", "int,", 63, "int)"));
  assert_fails(add_repeated("void(", "int,", 64, "int)"), ALB_ERROR_DESCRIPTOR, "too many");
  assert_ok(add_repeated("void(int", "*", 100, ")"));
  assert_fails(add_repeated("void(int", "*", 9000, ")"), ALB_ERROR_DESCRIPTOR, "128 deep");
  assert_fails(add_repeated("void(int", "[1]", 9000, ")"), ALB_ERROR_DESCRIPTOR, "too deep");
  assert_fails(add_repeated("", "int(", 9000, ""), ALB_ERROR_DESCRIPTOR, "too deep");
  assert_fails(add_repeated("int", "(*", 9000, ""), ALB_ERROR_DESCRIPTOR, "too deep");
  assert_fails(add_repeated("void(", "x", 256, ")"), ALB_ERROR_DESCRIPTOR, "255 bytes");
}

TEST(a_refused_function_leaves_its_module_as_it_was) {
  alb_address address = (alb_address)negate;
  assert_ok(add("negate", "int8_t(int8_t)", address));
  assert_fails(add("negate", "void(int *)", address), ALB_ERROR_DUPLICATE, "'negate'");
  assert_fails(add("other", "void(int *, ", address), ALB_ERROR_DESCRIPTOR, "'late': other");
  assert_fails(add("other", NULL, address), ALB_ERROR_ARGUMENT, "a signature");
  assert_fails(add(NULL, "void()", address), ALB_ERROR_ARGUMENT, "a name");
  assert_fails(add("other", "void()", NULL), ALB_ERROR_ARGUMENT, "an address");
  assert_int_equal(alb_register_function(the.registry, "a.b", "f", "void()", address, NULL),
                   ALB_ERROR_ARGUMENT);
  assert_null(alb_function_at(alb_find_module(the.registry, "late"), 1));
  assert_ok(CALL("negate", NULL, VALUE(int8_t, &(int8_t){1})));
  assert_ok(alb_unload(the.registry, "late", &the.error));
  assert_fails(CALL("negate", NULL, VALUE(int8_t, &(int8_t){1})), ALB_ERROR_NOT_FOUND, "negate");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      registry_test(passes_numbers),
      registry_test(passes_structs),
      registry_test(refuses_a_call_that_libffi_would_get_wrong),
      registry_test(limits_what_is_passed_by_value),
      registry_test(reads_c_declarations),
      registry_test(refuses_bad_text),
      registry_test(refuses_keywords_that_make_no_type),
      registry_test(limits_the_text),
      registry_test(a_refused_function_leaves_its_module_as_it_was),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
