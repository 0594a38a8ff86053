/* Each kind of bad descriptor, and each limit. */
#include "tests/unit/support/harness.h"

#include <math.h>

static void unused(void) {}

static long long no_bits(const void *object) { return !object; }
static long long swapped_bits(const void *object) { return (*(const char *)object & 1) << 1; }
static long long low_bit(const void *object) { return *(const char *)object & 1; }
static size_t no_count(void *field, size_t size) { return field ? 0 : size; }
static void *element_at(void *field, size_t size, size_t at) { return (char *)field + at * size; }

static const alb_container sequence = {.count = no_count, .get = element_at};

static alb_status try_module(const alb_module_desc *module) {
  alb_status status = alb_register(the.registry, module, &the.error);
  if (status == ALB_OK) return alb_unload(the.registry, module->name, NULL);
  assert_null(alb_module_at(the.registry, 0));
  assert_int_equal(alb_register(the.registry, module, NULL), status);
  return status;
}

#define REFUSED(part, ...) \
  assert_fails(try_module(MODULE("m", __VA_ARGS__)), ALB_ERROR_DESCRIPTOR, part)
#define BAD_TYPE(part, ...) REFUSED(part, TYPES({__VA_ARGS__}))
#define BAD_FIELDS(part, ...) REFUSED(part, TYPES(STRUCT("S", 16, FIELDS(__VA_ARGS__))))
#define BAD_WORD(part, type, ...)                                                      \
  BAD_FIELDS(part, FIELD(type, "a", 0, WORDS(__VA_ARGS__)), FIELD("float", "real", 8), \
             FIELD("int", "n", 12))
#define BAD_CALL(part, signature, ...)             \
  REFUSED(part, TYPES(STRUCT("S", 4, .count = 0)), \
          FUNCTIONS(FUNCTION(signature, "f", unused, WORDS(__VA_ARGS__))))

TEST(bad_modules) {
  assert_fails(try_module(NULL), ALB_ERROR_DESCRIPTOR, "needs a name");
  assert_fails(try_module(MODULE(NULL, .type_count = 0)), ALB_ERROR_DESCRIPTOR, "needs a name");
  assert_fails(try_module(MODULE("", .type_count = 0)), ALB_ERROR_DESCRIPTOR, "needs a name");
  assert_fails(try_module(MODULE("a.b", .type_count = 0)), ALB_ERROR_DESCRIPTOR, "no dot");
  REFUSED("module 'm': a list has a count but no entries", .type_count = 1);
  REFUSED("no entries", .function_count = 1);
  REFUSED("no entries", .spelled_function_count = 1);
  REFUSED("no entries", .variable_count = 1);
  REFUSED("no entries", .part_count = 1);
  const alb_module_desc *none = NULL, *nested = MODULE("n", .parts = &none, .part_count = 1);
  REFUSED("a part is NULL", .parts = &none, .part_count = 1);
  REFUSED("parts of its own", .parts = &nested, .part_count = 1);
}

TEST(packed_entries) {
  enum { POINTER = ALB_T_LOCAL + 1 };
  static const uint32_t types[] = {ALB_PACKED_TYPE_(ALB_KIND_POINTER, 0, 0),
                                   ALB_T_LOCAL,
                                   ALB_PACKED_TYPE_(ALB_KIND_FUNCTION, 0, 2),
                                   ALB_T_INT,
                                   POINTER,
                                   ALB_T_FLOAT};
  alb_packed_function_desc function = {unused, .name = 1, .params_named = 3,
                                       .signature = POINTER + 1};
  alb_packed_desc packed = {types,      2,   &function, 1, (const alb_attribute_desc *[]){NULL},
                            "\0f\0s,x", NULL};
  const alb_module_desc *module =
      MODULE("m", .flags = ALB_MODULE_PACKED, TYPES(STRUCT("S", 4, .count = 0)), .packed = &packed);
  assert_int_equal(try_module(module), ALB_OK);
  function.signature = POINTER + 2;
  assert_fails(try_module(module), ALB_ERROR_DESCRIPTOR, "module 'm': f: ");
  REFUSED("needs all its lists", .flags = ALB_MODULE_PACKED);
  REFUSED("needs all its lists", .flags = ALB_MODULE_PACKED, .packed = &(alb_packed_desc){0});
  REFUSED("no other functions", .flags = ALB_MODULE_PACKED, .packed = &packed,
          .functions = &(alb_function_desc){0}, .function_count = 1);
}

TEST(unknown_versions) {
  const alb_module_desc *newer =
      &(alb_module_desc){.version = ALB_DESCRIPTOR_VERSION + 1, .name = "m"};
  assert_fails(try_module(newer), ALB_ERROR_VERSION, "version 3");
  assert_fails(try_module(MODULE("m", .parts = &newer, .part_count = 1)), ALB_ERROR_VERSION,
               "version 3");
  assert_fails(try_module(&(alb_module_desc){.name = "m"}), ALB_ERROR_VERSION, "version 0");
}

TEST(bad_types) {
  BAD_TYPE("T: a descriptor cannot have kind 3", .name = "T", .kind = ALB_KIND_INT);
  BAD_TYPE("kind 200", .name = "T", .kind = 200);
  BAD_TYPE("no name", .kind = ALB_KIND_OPAQUE);
  BAD_TYPE("no name", .kind = ALB_KIND_ALIAS, .target = ALB_T_INT);
  BAD_TYPE("power of two", .name = "T", .kind = ALB_KIND_STRUCT, .size = 4);
  BAD_TYPE("power of two", .name = "T", .kind = ALB_KIND_UNION, .size = 6, .align = 3);
  BAD_TYPE("1, 2, 4 or 8", .name = "T", .kind = ALB_KIND_ENUM, .size = 3, .align = 1);
  BAD_TYPE("no type number 65", .kind = ALB_KIND_POINTER, .target = ALB_T_LOCAL + 1);
  BAD_TYPE("no type number 63", .kind = ALB_KIND_POINTER, .target = ALB_T_LOCAL - 1);
  BAD_TYPE("contains itself", .kind = ALB_KIND_POINTER, .target = ALB_T_LOCAL);
  BAD_TYPE("contains itself", .kind = ALB_KIND_ARRAY, .count = 1, .target = ALB_T_LOCAL);
  BAD_TYPE("aliases are nested", .name = "T", .kind = ALB_KIND_ALIAS, .target = ALB_T_LOCAL);
  BAD_TYPE("void has no size", .kind = ALB_KIND_ARRAY, .count = 1, .target = ALB_T_VOID);
  BAD_TYPE("no members", .kind = ALB_KIND_FUNCTION, .count = 1);
  REFUSED("no members", TYPES(STRUCT("S", 4, .count = 1)));
  REFUSED("no attributes", TYPES(STRUCT("S", 4, .attribute_count = 1)));
  REFUSED("no array by value", TYPES({.kind = ALB_KIND_FUNCTION, .target = ALB_T_LOCAL + 1},
                                     {.kind = ALB_KIND_ARRAY, .count = 2, .target = ALB_T_INT}));
}

TEST(bad_fields) {
  BAD_FIELDS("S: an entry has no name", FIELD("int", NULL, 0));
  BAD_FIELDS("S.a: it is described twice", FIELD("int", "a", 0), FIELD("int", "a", 4));
  BAD_FIELDS("S.a: it lies outside the 16 bytes", FIELD("int", "a", 13));
  BAD_FIELDS("lies outside", FIELD("int", "a", UINT32_MAX));
  BAD_FIELDS("S.a: it has 2 bytes, but its type has 4", FIELD("int", "a", 0, .size = 2));
  BAD_FIELDS("S.a: a type contains itself", FIELD("S", "a", 0));
  BAD_FIELDS("S.a: void has no size", FIELD("void", "a", 0));
  BAD_FIELDS("a function has no size", FIELD("int(int)", "a", 0));
  BAD_FIELDS("S.a: cannot read the type 'int['", FIELD("int[", "a", 0));
  BAD_FIELDS("must be an integer", FIELD("float", "a", 0, .read_bits = low_bit));
  BAD_FIELDS("reads nothing", FIELD("int", "a", 0, .read_bits = no_bits));
  BAD_FIELDS("little-endian", FIELD("int", "a", 0, .read_bits = swapped_bits));
  assert_fails(try_module(MODULE("m", TYPES(STRUCT("S", 4, FIELDS(FIELD("Yeti", "a", 0)))))),
               ALB_ERROR_NOT_FOUND, "S.a: no type named 'Yeti'");
}

TEST(bad_annotations_on_fields) {
  BAD_WORD("S.a: there is no annotation number 0", "int", {.word = 0});
  BAD_WORD("no annotation number 250", "int", {.word = 250});
  BAD_WORD("'was' needs an argument", "int", {.word = ALB_WORD_WAS});
  BAD_WORD("'meta' needs a key", "int", {.word = ALB_WORD_META});
  BAD_WORD("lower bound first", "int", {.word = ALB_WORD_RANGE, .numbers = {2, 1}});
  BAD_WORD("lower bound first", "int", {.word = ALB_WORD_RANGE, .numbers = {NAN, 1}});
  BAD_WORD("'len' needs an array", "int", {.word = ALB_WORD_LEN, .text = "n"});
  BAD_WORD("'len' names 'm'", "int *", {.word = ALB_WORD_LEN, .text = "m"});
  BAD_WORD("'len' names 'a'", "int *", {.word = ALB_WORD_LEN, .text = "a"});
  BAD_WORD("to name an integer", "int *", {.word = ALB_WORD_LEN, .text = "real"});
  BAD_WORD("a count from 0", "int *", {.word = ALB_WORD_LEN, .numbers = {-1}});
  BAD_WORD("'owned' needs a pointer", "int", {.word = ALB_WORD_OWNED});
  BAD_WORD("'base' needs a struct", "int", {.word = ALB_WORD_BASE});
  BAD_WORD("'tag' needs a union", "int", {.word = ALB_WORD_TAG, .text = "n"});
  BAD_WORD("an enum or an integer", "int", {.word = ALB_WORD_TAG, .text = "real"});
  BAD_WORD("count and get", "int *", {.word = ALB_WORD_CONTAINER});
  const alb_attribute_desc container = {.word = ALB_WORD_CONTAINER, .container = &sequence};
  BAD_WORD("element(T)", "void *", container);
  BAD_WORD("key and find", "int *", container, {.word = ALB_WORD_KEY, .text = "int"});
}

TEST(bad_annotations_on_functions) {
  BAD_CALL("f: an annotation is on parameter 2 of 1", "void(int)",
           {.word = ALB_WORD_FINITE, .param = 2});
  BAD_CALL("f.x: 'out' needs a pointer", "void(int x)", {.word = ALB_WORD_OUT, .param = 1});
  BAD_CALL("something writable", "void(const int *)", {.word = ALB_WORD_INOUT, .param = 1});
  BAD_CALL("'destroys' needs a pointer", "void(int)", {.word = ALB_WORD_DESTROYS, .param = 1});
  BAD_CALL("known before the call", "void(int *a, int *n)",
           {.word = ALB_WORD_LEN, .text = "n", .param = 1}, {.word = ALB_WORD_OUT, .param = 2});
  BAD_CALL("'owned' needs a pointer result", "int(void)", {.word = ALB_WORD_OWNED});
  BAD_CALL("the function that frees it", "S *(void)", {.word = ALB_WORD_OWNED});
  BAD_CALL("'owned' names 'f'", "S *(void)", {.word = ALB_WORD_OWNED, .text = "f"});
  BAD_CALL("no other parameter", "S *(S *s)", {.word = ALB_WORD_BORROWED, .text = "t"});
  BAD_CALL("a pointer or a struct", "S *(int n)", {.word = ALB_WORD_BORROWED, .text = "n"});
  BAD_CALL("'borrowed' names 't'", "S *(S *s)", {.word = ALB_WORD_BORROWED, .text = "s"},
           {.word = ALB_WORD_BORROWED, .text = "t"});
  BAD_CALL("'requires' names 'f'", "void(S *)",
           {.word = ALB_WORD_REQUIRES, .text = "f", .param = 1});
  BAD_CALL("'clears' needs a pointer", "void(int)", {.word = ALB_WORD_CLEARS, .param = 1});
  BAD_CALL("'method' needs", "int(int)", {.word = ALB_WORD_METHOD, .text = "x"});
  BAD_CALL("'init' needs", "void(S *, int)", {.word = ALB_WORD_INIT});
  BAD_CALL("'finalize' needs", "void(S)", {.word = ALB_WORD_FINALIZE});
  BAD_CALL("'get' needs", "int(void)", {.word = ALB_WORD_GET, .text = "x"});
  BAD_CALL("'operator' needs", "int(int, int)", {.word = ALB_WORD_OPERATOR, .text = "+"});
}

TEST(bad_values) {
  REFUSED("f: its type is not a signature", FUNCTIONS(FUNCTION("int", "f", unused)));
  REFUSED("no name", FUNCTIONS(FUNCTION("void()", "", unused)));
  REFUSED("v: a variable cannot have this type", VARIABLES({.name = "v"}));
  REFUSED("does not fit", VARIABLES({.name = "v", .type = ALB_T_INT, .storage = ALB_STORAGE_REAL}));
  REFUSED("does not fit",
          VARIABLES({.name = "v", .type = ALB_T_FLOAT, .storage = ALB_STORAGE_INTEGER}));
  REFUSED("does not fit",
          VARIABLES({.name = "v", .type = ALB_T_INT, .storage = ALB_STORAGE_BYTES}));
  REFUSED("does not fit", VARIABLES({.name = "v", .type = ALB_T_INT, .storage = 9}));
  REFUSED("cannot have 'len'",
          VARIABLES({.name = "v", .spelling = "int *", WORDS({.word = ALB_WORD_LEN})}));
}

TEST(names_used_twice) {
  const alb_type_desc type = STRUCT("S", 4, .count = 0);
  assert_fails(try_module(MODULE("m", TYPES(type, type))), ALB_ERROR_DUPLICATE,
               "'S' is described twice");
  assert_fails(try_module(MODULE("m", FUNCTIONS(FUNCTION("void()", "x", unused)),
                                 VARIABLES({.name = "x", .type = ALB_T_INT}))),
               ALB_ERROR_DUPLICATE, "'x' is described twice");
}

static alb_status try_type(alb_type_desc type) { return try_module(MODULE("m", TYPES(type))); }

TEST(limits_of_size) {
  alb_type_desc record = {.name = "S", .kind = ALB_KIND_STRUCT, .size = 1 << 16, .align = 1 << 16};
  assert_ok(try_type(record));
  record.align *= 2;
  assert_fails(try_type(record), ALB_ERROR_DESCRIPTOR, "at most 65536");
  record.align = 1;
  record.size = INT32_MAX;
  assert_ok(try_type(record));
  record.size++;
  assert_fails(try_type(record), ALB_ERROR_DESCRIPTOR, "limit of 2147483647 bytes");
  alb_type_desc array = {.kind = ALB_KIND_ARRAY, .target = ALB_T_INT32, .count = INT32_MAX / 4};
  assert_ok(try_type(array));
  array.count++;
  assert_fails(try_type(array), ALB_ERROR_DESCRIPTOR, "limit of 2147483647 bytes");
}

TEST(limit_of_parameters) {
  alb_type_ref params[65];
  for (size_t i = 0; i < COUNT(params); i++) params[i] = ALB_T_INT;
  alb_type_desc signature = {.kind = ALB_KIND_FUNCTION, .params = params, .count = 64};
  assert_ok(try_type(signature));
  signature.count++;
  assert_fails(try_type(signature), ALB_ERROR_DESCRIPTOR, "limit of 64 parameters");
}

/* Arrays of arrays, around an int, which counts as one level. */
static alb_status try_nesting(uint32_t levels, bool outermost_first) {
  static alb_type_desc types[10000];
  uint32_t count = levels - 1;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t inner = outermost_first ? i + 1 : i - 1;
    types[i] = (alb_type_desc){.kind = ALB_KIND_ARRAY, .count = 1};
    types[i].target = inner < count ? ALB_T_LOCAL + inner : ALB_T_INT;
  }
  return try_module(MODULE("m", .types = types, .type_count = count));
}

TEST(limit_of_nesting) {
  for (int order = 0; order < 2; order++) {
    assert_ok(try_nesting(128, order));
    assert_fails(try_nesting(129, order), ALB_ERROR_DESCRIPTOR, "more than 128 deep");
    assert_fails(try_nesting(10000, order), ALB_ERROR_DESCRIPTOR, "more than 128 deep");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      registry_test(bad_modules),
      registry_test(packed_entries),
      registry_test(unknown_versions),
      registry_test(bad_types),
      registry_test(bad_fields),
      registry_test(bad_annotations_on_fields),
      registry_test(bad_annotations_on_functions),
      registry_test(bad_values),
      registry_test(names_used_twice),
      registry_test(limits_of_size),
      registry_test(limit_of_parameters),
      registry_test(limit_of_nesting),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
