/* The workings of <albedo/describe.h>. Nothing here is for use elsewhere. */
#ifndef ALBEDO_DESCRIBE_INTERNAL_H
#define ALBEDO_DESCRIBE_INTERNAL_H

#include <string.h>

#include "reflect.h"

/* clang-format off */

#if defined __GNUC__ || defined __clang__ || defined __TINYC__ || \
  (defined _MSC_VER && _MSC_VER >= 1939)
#define ALB_TYPEOF_ __typeof__
#elif defined __STDC_VERSION__ && __STDC_VERSION__ >= 202311L
#define ALB_TYPEOF_ typeof
#endif

/* ---- Tokens ---- */

#define ALB_CAT_(a, b) ALB_PASTE_(a, b)
#define ALB_PASTE_(a, b) a##b
#define ALB_TEXT_(...) ALB_QUOTE_(__VA_ARGS__)
#define ALB_QUOTE_(...) #__VA_ARGS__
#define ALB_OPEN_(...) __VA_ARGS__
#define ALB_NOTHING_(...)

#define ALB_1ST_(...) ALB_PICK_1ST_(__VA_ARGS__, )
#define ALB_2ND_(...) ALB_PICK_2ND_(__VA_ARGS__, , )
#define ALB_3RD_(...) ALB_PICK_3RD_(__VA_ARGS__, , , )
#define ALB_REST_(...) ALB_PICK_REST_(__VA_ARGS__)
#define ALB_PICK_1ST_(a, ...) a
#define ALB_PICK_2ND_(a, b, ...) b
#define ALB_PICK_3RD_(a, b, c, ...) c
#define ALB_PICK_REST_(a, ...) __VA_ARGS__

/* Each gives `yes` or `no`. The probe adds an argument only where a parenthesis follows it. */
#define ALB_PROBE_(...) ,
#define ALB_IF_TUPLE_(x, yes, no) ALB_3RD_(ALB_PROBE_ x, yes, no)
#define ALB_IF_EMPTY_(x, yes, no) ALB_IF_TUPLE_(x, no, ALB_IF_TUPLE_(x (), yes, no))
#define ALB_IF_VOID_(type, yes, no) ALB_IF_EMPTY_(ALB_CAT_(ALB_BLANK_, type), yes, no)
#define ALB_BLANK_void

/* Puts `x` in parentheses, unless it is. */
#define ALB_TUPLE_(x) ALB_IF_TUPLE_(x, x, (x))

/* "Ship" from "Ship" or "struct Ship". */
#define ALB_BARE_(type) ALB_2ND_(ALB_CAT_(ALB_TAG_, type), type)
#define ALB_TAG_struct ,
#define ALB_TAG_union ,
#define ALB_TAG_enum ,

/* ---- Lists ----
   These expand to m(x, index, members of the item..., ) for each item. Lists are padded with empty
   items and unrolled, not recursed over, which keeps a compiler's messages short. */

#define ALB_LIMIT_(next, error) ALB_IF_EMPTY_(next, , error)

#define ALB_APPLY_(m, ...) m(__VA_ARGS__)
#define ALB_ITEM_(m, x, i, item) ALB_IF_EMPTY_(item, ALB_NOTHING_, ALB_VISIT_)(m, x, i, item)
#define ALB_VISIT_(m, x, i, item) \
  ALB_APPLY_(m, x, (i), ALB_IF_TUPLE_(item, ALB_MEMBERS_, ALB_OPEN_)(item), )
#define ALB_MEMBERS_(tuple) ALB_OPEN_ tuple

#define ALB_AFTER_4_(...) ALB_DROP_4_(__VA_ARGS__, , , , )
#define ALB_DROP_4_(a, b, c, d, ...) __VA_ARGS__
#define ALB_AFTER_16_(...) ALB_AFTER_4_(ALB_AFTER_4_(ALB_AFTER_4_(ALB_AFTER_4_(__VA_ARGS__))))
#define ALB_AFTER_32_(...) ALB_AFTER_16_(ALB_AFTER_16_(__VA_ARGS__))
#define ALB_AFTER_64_(...) ALB_AFTER_32_(ALB_AFTER_32_(__VA_ARGS__))
#define ALB_AFTER_128_(...) ALB_AFTER_64_(ALB_AFTER_64_(__VA_ARGS__))

#define ALB_EACH_4_(m, x, i, ...) ALB_FOUR_(m, x, i, __VA_ARGS__, , , , )
#define ALB_FOUR_(m, x, i, a, b, c, d, ...) \
  ALB_ITEM_(m, x, i, a) ALB_ITEM_(m, x, i + 1, b) \
  ALB_ITEM_(m, x, i + 2, c) ALB_ITEM_(m, x, i + 3, d)
#define ALB_EACH_8_(m, x, i, ...) \
  ALB_EACH_4_(m, x, i, __VA_ARGS__) ALB_EACH_4_(m, x, i + 4, ALB_AFTER_4_(__VA_ARGS__))
#define ALB_EACH_16_(m, x, i, ...) ALB_EACH_8_(m, x, i, __VA_ARGS__) \
  ALB_EACH_8_(m, x, i + 8, ALB_AFTER_4_(ALB_AFTER_4_(__VA_ARGS__)))
#define ALB_EACH_32_(m, x, i, ...) \
  ALB_EACH_16_(m, x, i, __VA_ARGS__) ALB_EACH_16_(m, x, i + 16, ALB_AFTER_16_(__VA_ARGS__))
#define ALB_EACH_64_(m, x, i, ...) \
  ALB_EACH_32_(m, x, i, __VA_ARGS__) ALB_EACH_32_(m, x, i + 32, ALB_AFTER_32_(__VA_ARGS__))
#define ALB_EACH_128_(m, x, i, ...) \
  ALB_EACH_64_(m, x, i, __VA_ARGS__) ALB_EACH_64_(m, x, i + 64, ALB_AFTER_64_(__VA_ARGS__))

#define ALB_EACH_(m, x, ...) \
  ALB_EACH_128_(m, x, 0, __VA_ARGS__) ALB_EACH_128_(m, x, 128, ALB_AFTER_128_(__VA_ARGS__)) \
  ALB_LIMIT_(ALB_1ST_(ALB_AFTER_128_(ALB_AFTER_128_(__VA_ARGS__))), more_than_256_items_in_a_list)
#define ALB_EACH_PARAM_(m, ...) ALB_EACH_16_(m, , 0, __VA_ARGS__) \
  ALB_LIMIT_(ALB_1ST_(ALB_AFTER_16_(__VA_ARGS__)), more_than_16_parameters)

/* ---- Words ----
   A word gives three things, of which `pick` takes one: an attribute, members for the descriptor
   that it stands in, and a mark for bit-fields. `p` is the attribute's parameter number.
   They have a loop of their own, since a macro cannot expand inside itself. */

#define ALB_WORDS_(pick, p, ...) ALB_EIGHT_WORDS_(pick, p, __VA_ARGS__, , , , , , , , , )
#define ALB_EIGHT_WORDS_(k, p, a, b, c, d, e, f, g, h, next, ...) \
  ALB_SLOT_(k, p, a) ALB_SLOT_(k, p, b) ALB_SLOT_(k, p, c) ALB_SLOT_(k, p, d) ALB_SLOT_(k, p, e) \
  ALB_SLOT_(k, p, f) ALB_SLOT_(k, p, g) ALB_SLOT_(k, p, h) ALB_LIMIT_(next, more_than_8_words)
#define ALB_SLOT_(pick, p, w) ALB_IF_EMPTY_(w, ALB_NOTHING_, ALB_LOOK_UP_)(pick, p, w)
#define ALB_LOOK_UP_(pick, p, w) ALB_SPLIT_(pick, p, ALB_KNOWN_WORD_##w, ALB_UNKNOWN_, , )
#define ALB_SPLIT_(...) ALB_SHAPE_(__VA_ARGS__)
#define ALB_SHAPE_(pick, p, id, shape, args, ...) \
  ALB_TAKE_(pick(ALB_FILL_(shape, id, p, ALB_IF_TUPLE_(args, ALB_OPEN_, ) args)))
#define ALB_FILL_(shape, ...) shape(__VA_ARGS__)
#define ALB_TAKE_(tuple) ALB_OPEN_ tuple

#define ALB_USE_(id, p, ...) ({.word = id, .param = p, __VA_ARGS__},), (), ()
#define ALB_UNKNOWN_(id, p, none) ({.word = id},), (), ()
#define ALB_PLAIN_(id, p, none) ALB_USE_(id, p, none)
#define ALB_STRING_(id, p, string) ALB_USE_(id, p, .text = "" string)
#define ALB_NAME_(id, p, name) ALB_USE_(id, p, .text = ALB_IF_EMPTY_(name, NULL, #name))
#define ALB_NUMBER_(id, p, n) ALB_USE_(id, p, ALB_NUMBERS(n, 0))
#define ALB_RANGE_(id, p, low, high) ALB_USE_(id, p, ALB_NUMBERS(low, high))
#define ALB_CONTAINER_(id, p, name) ALB_USE_(id, p, .container = &name)
/* Pasting refuses a quoted key, which would keep its quotes. */
#define ALB_META_(id, p, name, value) ALB_USE_(id, p, .key = &ALB_QUOTE_(_##name)[1], \
  .text = _Generic((value), char *: (value), default: NULL), \
  ALB_NUMBERS(_Generic((value), char *: 0, default: (value)), 0))
#define ALB_REQUIRES_(id, p, ...) ALB_REQUIREMENT_(id, p, __VA_ARGS__, , )
#define ALB_REQUIREMENT_(id, p, name, value, ...) ALB_USE_(id, p, .text = #name, \
  .key = ALB_IF_EMPTY_(value, NULL, #value), ALB_NUMBERS(value + 0, 0))
#define ALB_DOC_(id, p, string) (), (.doc = "" string,), ()
#define ALB_PARTIAL_(id, p, none) (), (.flags = ALB_TYPE_PARTIAL,), ()
#define ALB_BITS_(id, p, none) (), (), (())

#define ALB_KNOWN_WORD_base ALB_WORD_BASE, ALB_NAME_,
#define ALB_KNOWN_WORD_bits 0, ALB_BITS_,
#define ALB_KNOWN_WORD_borrowed ALB_WORD_BORROWED, ALB_NAME_,
#define ALB_KNOWN_WORD_capacity ALB_WORD_CAPACITY, ALB_NAME_,
#define ALB_KNOWN_WORD_clears ALB_WORD_CLEARS, ALB_PLAIN_,
#define ALB_KNOWN_WORD_color ALB_WORD_COLOR, ALB_PLAIN_,
#define ALB_KNOWN_WORD_container ALB_WORD_CONTAINER, ALB_CONTAINER_,
#define ALB_KNOWN_WORD_count ALB_WORD_LEN, ALB_NUMBER_,
#define ALB_KNOWN_WORD_defaults ALB_WORD_DEFAULTS, ALB_PLAIN_,
#define ALB_KNOWN_WORD_destroys ALB_WORD_DESTROYS, ALB_PLAIN_,
#define ALB_KNOWN_WORD_detached ALB_WORD_DETACHED, ALB_PLAIN_,
#define ALB_KNOWN_WORD_doc 0, ALB_DOC_,
#define ALB_KNOWN_WORD_element ALB_WORD_ELEMENT, ALB_NAME_,
#define ALB_KNOWN_WORD_finalize ALB_WORD_FINALIZE, ALB_PLAIN_,
#define ALB_KNOWN_WORD_finite ALB_WORD_FINITE, ALB_PLAIN_,
#define ALB_KNOWN_WORD_flags ALB_WORD_FLAGS, ALB_PLAIN_,
#define ALB_KNOWN_WORD_format ALB_WORD_FORMAT, ALB_NAME_,
#define ALB_KNOWN_WORD_get ALB_WORD_GET, ALB_STRING_,
#define ALB_KNOWN_WORD_group ALB_WORD_GROUP, ALB_STRING_,
#define ALB_KNOWN_WORD_handle ALB_WORD_HANDLE, ALB_NAME_,
#define ALB_KNOWN_WORD_hidden ALB_WORD_HIDDEN, ALB_PLAIN_,
#define ALB_KNOWN_WORD_indexed ALB_WORD_INDEXED, ALB_NAME_,
#define ALB_KNOWN_WORD_init ALB_WORD_INIT, ALB_PLAIN_,
#define ALB_KNOWN_WORD_inout ALB_WORD_INOUT, ALB_PLAIN_,
#define ALB_KNOWN_WORD_key ALB_WORD_KEY, ALB_NAME_,
#define ALB_KNOWN_WORD_label ALB_WORD_LABEL, ALB_STRING_,
#define ALB_KNOWN_WORD_len ALB_WORD_LEN, ALB_NAME_,
#define ALB_KNOWN_WORD_live ALB_WORD_LIVE, ALB_PLAIN_,
#define ALB_KNOWN_WORD_load ALB_WORD_LOAD, ALB_PLAIN_,
#define ALB_KNOWN_WORD_meta ALB_WORD_META, ALB_META_,
#define ALB_KNOWN_WORD_method ALB_WORD_METHOD, ALB_STRING_,
#define ALB_KNOWN_WORD_migrate ALB_WORD_MIGRATE, ALB_PLAIN_,
#define ALB_KNOWN_WORD_net_transient ALB_WORD_NET_TRANSIENT, ALB_PLAIN_,
#define ALB_KNOWN_WORD_normalized ALB_WORD_NORMALIZED, ALB_PLAIN_,
#define ALB_KNOWN_WORD_nullable ALB_WORD_NULLABLE, ALB_PLAIN_,
#define ALB_KNOWN_WORD_open ALB_WORD_OPEN, ALB_PLAIN_,
#define ALB_KNOWN_WORD_operator ALB_WORD_OPERATOR, ALB_STRING_,
#define ALB_KNOWN_WORD_out ALB_WORD_OUT, ALB_PLAIN_,
#define ALB_KNOWN_WORD_owned ALB_WORD_OWNED, ALB_NAME_,
#define ALB_KNOWN_WORD_partial 0, ALB_PARTIAL_,
#define ALB_KNOWN_WORD_range ALB_WORD_RANGE, ALB_RANGE_,
#define ALB_KNOWN_WORD_readonly ALB_WORD_READONLY, ALB_PLAIN_,
#define ALB_KNOWN_WORD_requires ALB_WORD_REQUIRES, ALB_REQUIRES_,
#define ALB_KNOWN_WORD_retained ALB_WORD_RETAINED, ALB_NAME_,
#define ALB_KNOWN_WORD_save ALB_WORD_SAVE, ALB_PLAIN_,
#define ALB_KNOWN_WORD_scoped ALB_WORD_SCOPED, ALB_PLAIN_,
#define ALB_KNOWN_WORD_set ALB_WORD_SET, ALB_STRING_,
#define ALB_KNOWN_WORD_step ALB_WORD_STEP, ALB_NUMBER_,
#define ALB_KNOWN_WORD_tag ALB_WORD_TAG, ALB_NAME_,
#define ALB_KNOWN_WORD_terminated ALB_WORD_TERMINATED, ALB_PLAIN_,
#define ALB_KNOWN_WORD_transient ALB_WORD_TRANSIENT, ALB_PLAIN_,
#define ALB_KNOWN_WORD_unowned ALB_WORD_UNOWNED, ALB_PLAIN_,
#define ALB_KNOWN_WORD_unwinds ALB_WORD_UNWINDS, ALB_PLAIN_,
#define ALB_KNOWN_WORD_userdata ALB_WORD_USERDATA, ALB_PLAIN_,
#define ALB_KNOWN_WORD_version ALB_WORD_VERSION, ALB_NUMBER_,
#define ALB_KNOWN_WORD_was ALB_WORD_WAS, ALB_STRING_,
#define ALB_KNOWN_WORD_when ALB_WORD_WHEN, ALB_NUMBER_,

/* C has no empty arrays, so each list starts with a blank that is then stepped over. */
#define ALB_ATTRIBUTES_(...) \
  .attributes = (const alb_attribute_desc[]){{.word = 0}, __VA_ARGS__} + 1, \
  .attribute_count = ALB_COUNT_((const alb_attribute_desc[]){{.word = 0}, __VA_ARGS__}) - 1,
#define ALB_ANNOTATED_(...) \
  ALB_ATTRIBUTES_(ALB_WORDS_(ALB_1ST_, 0, __VA_ARGS__)) ALB_WORDS_(ALB_2ND_, 0, __VA_ARGS__)
#define ALB_IF_BITS_(yes, no, ...) ALB_IF_TUPLE_(ALB_WORDS_(ALB_3RD_, 0, __VA_ARGS__), yes, no)

/* ---- Parts ---- */

#define ALB_COUNT_(...) (sizeof(__VA_ARGS__) / sizeof((__VA_ARGS__)[0]))

/* These need the type of an expression. A compiler that cannot give it checks only sizes, and needs
   a typedef for a parameter that is an array or a function pointer. */
#ifdef ALB_TYPEOF_
#define ALB_CHECK_TYPE_(object, type, name) _Static_assert( \
  _Generic((ALB_TYPEOF_(object) *)0, ALB_TYPEOF_(type) *: 1, default: 0), \
  name " does not have the type " ALB_TEXT_(type));
#define ALB_AS_PARAM_(type) ALB_TYPEOF_(((void)0, *(ALB_TYPEOF_(type) *)0))
/* As sizeof, but 0 for a flexible array. It settles counts such as [N + 1] for the registry. */
#define ALB_SIZE_(type) (sizeof(ALB_AFTER_A_BYTE_(type)) - _Alignof(ALB_AFTER_A_BYTE_(type)))
#define ALB_AFTER_A_BYTE_(type) struct { char byte; ALB_TYPEOF_(type) member; }
#else
#define ALB_CHECK_TYPE_(object, type, name)
#define ALB_AS_PARAM_(type) type
#define ALB_SIZE_(type) sizeof(type)
#endif

/* Hidden, so that two libraries may each have a part named Vec3. */
#if defined __GNUC__ && !defined _WIN32
#define ALB_PART_(id) __attribute__((visibility("hidden"))) const alb_module_desc ALB_PART_NAME_(id)
#else
#define ALB_PART_(id) const alb_module_desc ALB_PART_NAME_(id)
#endif
#define ALB_PART_NAME_(id) ALB_CAT_(alb_part_, id)
#define ALB_DEFINE_PART_(id, ...) extern ALB_PART_(id); \
  ALB_PART_(id) = {.version = ALB_DESCRIPTOR_VERSION, .flags = ALB_MODULE_CHAR_, __VA_ARGS__}

/* Types. `head` is (type, words...). */

#define ALB_LIST_NAME_(head) ALB_CAT_(alb_members_, ALB_BARE_(ALB_1ST_ head))
#define ALB_LAYOUT_(head) .size = sizeof(ALB_1ST_ head), .align = _Alignof(ALB_1ST_ head), \
  .count = ALB_COUNT_(ALB_LIST_NAME_(head)),
#define ALB_TYPE_(which, head, ...) ALB_DEFINE_PART_(ALB_BARE_(ALB_1ST_ head), .type_count = 1, \
  .types = &(const alb_type_desc){.name = ALB_TEXT_(ALB_BARE_(ALB_1ST_ head)), .kind = which, \
                                  ALB_ANNOTATED_(ALB_REST_(ALB_OPEN_ head, )) __VA_ARGS__})

#define ALB_READER_NAME_(owner, field) ALB_CAT_(ALB_CAT_(alb_bits_, ALB_BARE_(owner)), _in_##field)
#define ALB_READER_(owner, type, field) \
  static long long ALB_READER_NAME_(owner, field)(const void *alb_object) { \
    return (long long)((const owner *)alb_object)->field; \
  }
#define ALB_CHECK_FIELD_(owner, type, field) \
  ALB_CHECK_TYPE_(((owner *)0)->field, type, #owner "." #field)
#define ALB_PREPARE_FIELD_(owner, i, type, field, ...) \
  ALB_IF_BITS_(ALB_READER_, ALB_CHECK_FIELD_, __VA_ARGS__)(owner, type, field)

#define ALB_AT_BITS_(owner, type, field) .read_bits = ALB_READER_NAME_(owner, field)
#define ALB_AT_OFFSET_(owner, type, field) .offset = offsetof(owner, field), .size = ALB_SIZE_(type)
#define ALB_FIELD_(owner, i, type, field, ...) {.name = #field, .spelling = #type, \
  ALB_IF_BITS_(ALB_AT_BITS_, ALB_AT_OFFSET_, __VA_ARGS__)(owner, type, field), \
  ALB_ANNOTATED_(__VA_ARGS__)},

#define ALB_RECORD_(which, head, ...) \
  ALB_EACH_(ALB_PREPARE_FIELD_, ALB_1ST_ head, __VA_ARGS__) \
  static const alb_field_desc ALB_LIST_NAME_(head)[] = { \
    ALB_EACH_(ALB_FIELD_, ALB_1ST_ head, __VA_ARGS__)}; \
  ALB_TYPE_(which, head, ALB_LAYOUT_(head) .fields = ALB_LIST_NAME_(head))

#define ALB_ENUMERATOR_(owner, i, id, ...) \
  {.name = #id, .value = (long long)(owner)id, ALB_ANNOTATED_(__VA_ARGS__)},
#define ALB_ENUM_(head, ...) \
  static const alb_enumerator_desc ALB_LIST_NAME_(head)[] = { \
    ALB_EACH_(ALB_ENUMERATOR_, ALB_1ST_ head, __VA_ARGS__)}; \
  ALB_TYPE_(ALB_KIND_ENUM, head, ALB_LAYOUT_(head) .enumerators = ALB_LIST_NAME_(head), \
            .flags = (ALB_1ST_ head)-1 < (ALB_1ST_ head)1 ? ALB_TYPE_SIGNED : 0)

/* Functions. `head` is (result, name, words...). */

#define ALB_PARAM_TYPE_(x, i, type, ...) , type
#define ALB_PARAM_NAME_(x, i, type, id, ...) "," #id
#define ALB_PARAM_WORDS_(x, i, type, id, ...) ALB_WORDS_(ALB_1ST_, i + 1, __VA_ARGS__)
#define ALB_PARAM_VALUE_(x, i, type, ...) , *(ALB_AS_PARAM_(type) *)alb_args[i]
#define ALB_JOINED_(m, ...) (ALB_REST_(ALB_EACH_PARAM_(m, __VA_ARGS__)))
#define ALB_PARAMS_(m, none, ...) \
  ALB_IF_EMPTY_(ALB_1ST_(__VA_ARGS__), none ALB_NOTHING_, ALB_JOINED_)(m, __VA_ARGS__)

#define ALB_CALL_VOID_(result, call) call;
#define ALB_CALL_VALUE_(result, call) \
  result alb_returned = call; \
  memcpy(alb_result, &alb_returned, sizeof alb_returned);

#define ALB_FUNCTION_(head, ...) ALB_DEFINE_FUNCTION_(ALB_1ST_ head, ALB_2ND_ head, \
  (ALB_REST_(ALB_REST_(ALB_OPEN_ head, ))), ALB_PARAMS_(ALB_PARAM_TYPE_, (void), __VA_ARGS__), \
  __VA_ARGS__)
#define ALB_DEFINE_FUNCTION_(result, id, words, types, ...) \
  ALB_CHECK_TYPE_(id, result types, ALB_TEXT_(id)) \
  static void ALB_CAT_(alb_thunk_, id)(alb_address alb_callee, void *alb_result, \
                                       void *const *alb_args) { \
    (void)alb_result, (void)alb_args; \
    ALB_IF_VOID_(result, ALB_CALL_VOID_, ALB_CALL_VALUE_)(result, \
      ((result (*) types)alb_callee) ALB_PARAMS_(ALB_PARAM_VALUE_, (), __VA_ARGS__)) \
  } \
  ALB_DEFINE_PART_(id, .spelled_function_count = 1, \
    .spelled_functions = &(const alb_spelled_function_desc){ \
      .spelling = ALB_TEXT_(result types), .thunk = ALB_CAT_(alb_thunk_, id), \
      .function = {.name = ALB_TEXT_(id), .address = (alb_address)id, \
        .params_named = &(ALB_EACH_PARAM_(ALB_PARAM_NAME_, __VA_ARGS__) "\0")[1], \
        ALB_ATTRIBUTES_(ALB_WORDS_(ALB_1ST_, 0, ALB_OPEN_ words) \
                        ALB_EACH_PARAM_(ALB_PARAM_WORDS_, __VA_ARGS__)) \
        ALB_WORDS_(ALB_2ND_, 0, ALB_OPEN_ words)}})

/* Variables. */

#define ALB_VARIABLE_(part, ...) ALB_DEFINE_PART_(part, .variable_count = 1, \
  .variables = &(const alb_variable_desc){__VA_ARGS__})

#define ALB_GLOBAL_(type, id, ...) ALB_CHECK_TYPE_(id, type, #id) \
  ALB_LOCATOR_(alb_locate_##id, id) \
  ALB_VARIABLE_(id, .name = #id, .spelling = #type, .storage = ALB_STORAGE_OF_GLOBALS_, \
                ALB_GLOBAL_AT_(alb_locate_##id, id), ALB_ANNOTATED_(__VA_ARGS__))

/* Gives m(type, value) for the type that the value has. */
#define ALB_BY_TYPE_(m, value) _Generic(value, char *: m(char *, value), \
  const char *: m(const char *, value), bool: m(bool, value), char: m(char, value), \
  signed char: m(signed char, value), unsigned char: m(unsigned char, value), \
  short: m(short, value), unsigned short: m(unsigned short, value), int: m(int, value), \
  unsigned int: m(unsigned int, value), long: m(long, value), \
  unsigned long: m(unsigned long, value), long long: m(long long, value), \
  unsigned long long: m(unsigned long long, value), float: m(float, value), \
  double: m(double, value), long double: m(long double, value))
#define ALB_SPELL_(type, value) #type
#define ALB_COPY_(type, value) &(type const){_Generic(value, type: value, default: 0)}
#define ALB_CONSTANT_(part, string, value, ...) ALB_VARIABLE_(part, .name = string, \
  .spelling = _Generic(value, char *: "const char *", default: ALB_BY_TYPE_(ALB_SPELL_, value)), \
  .storage = ALB_STORAGE_BYTES, .address = ALB_BY_TYPE_(ALB_COPY_, value), \
  ALB_ANNOTATED_(__VA_ARGS__))

/* ---- Modules ---- */

#define ALB_DECLARE_PART_(x, i, id, ...) extern ALB_PART_(id);
#define ALB_LIST_PART_(x, i, id, ...) &ALB_PART_NAME_(id),
#define ALB_MODULE_(id, string, ...) \
  ALB_EACH_(ALB_DECLARE_PART_, , __VA_ARGS__) \
  static const alb_module_desc *const alb_parts_##id[] = { \
    ALB_EACH_(ALB_LIST_PART_, , __VA_ARGS__)}; \
  extern ALB_API const alb_module_desc id; \
  const alb_module_desc id = {.version = ALB_DESCRIPTOR_VERSION, .name = string, \
                              .parts = alb_parts_##id, .part_count = ALB_COUNT_(alb_parts_##id)}

/* C11 has no way to run a function before main. glibc's headers erase __attribute__ under tcc. */
#if defined __GNUC__ || defined __clang__ || defined __TINYC__
#define ALB_BEFORE_MAIN_(name) __attribute((constructor)) static void name(void)
#elif defined _MSC_VER
#define ALB_BEFORE_MAIN_(name) static void name(void); \
  __pragma(section(".CRT$XCU", read)) __pragma(comment(linker, "/include:" ALB_C_PREFIX_ #name "_")) \
  __declspec(allocate(".CRT$XCU")) void (*name##_)(void) = name; \
  static void name(void)
#ifdef _M_IX86
#define ALB_C_PREFIX_ "_"
#else
#define ALB_C_PREFIX_ ""
#endif
#else
#define ALB_BEFORE_MAIN_(name) \
  _Static_assert(0, "this compiler cannot do ALB_QUEUE: call alb_register"); static void name(void)
#endif

#define ALB_QUEUE_(id) \
  extern const alb_module_desc id; \
  static alb_queued alb_queued_##id; \
  ALB_BEFORE_MAIN_(alb_queue_##id) { alb_queue(&alb_queued_##id); } \
  static alb_queued alb_queued_##id = {.module = &id}

/* clang-format on */

#endif
