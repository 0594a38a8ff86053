/* Makes the same edits from Lua, from the inspector and by loading, and compares the results. The
   harness fails any test that leaves memory behind. In all JSON here, ' stands for ". */
/* Fixtures: object/edits */
#include "tests/unit/support/client.h"
#include "tests/unit/support/script.h"

#include <albedo/serial.h>
#include <stdlib.h>
#include <string.h>

#include "edits.h"
#include "edits_reflect.h"
#include "reflect/object/value.h"

typedef struct edit {
  const char *name, *before; /* the JSON that fills the bag first */
  const char *lua;           /* with the global `bag` */
  const char *route, *body;  /* for the inspector */
  const char *after;         /* the JSON that a load merges */
  const char *refusals[3];   /* for each way: part of its error, or NULL if it must succeed */
} edit;

enum { BY_LUA, BY_INSPECTOR, BY_LOAD };

#define ITEM "{'name':'axe','weight':3}"
#define TWO_ITEMS "[{'name':'rope','weight':1}," ITEM "]"
#define APPEND(field, old, value, lua)                                                       \
  {                                                                                          \
    "append to " field " = [" old "]", "{'" field "':[" old "]}",                            \
        "bag." field "[#bag." field " + 1] = " lua, "insert",                                \
        "{'path':'bag." field "','value':" value "}", "{'" field "':[" old "," value "]}", { \
      NULL                                                                                   \
    }                                                                                        \
  }
#define REMOVE(field, first, last)                                                             \
  {                                                                                            \
    "remove from " field, "{'" field "':[" first "," last "]}", "table.remove(bag." field ")", \
        "remove", "{'path':'bag." field "[1]'}", "{'" field "':[" first "]}", {                \
      NULL                                                                                     \
    }                                                                                          \
  }
#define SET(name, before, field, lua, json, ...)                                              \
  {                                                                                           \
    name, before, "bag." field " = " lua, "set", "{'path':'bag." field "','value':" json "}", \
        "{'" field "':" json "}", {                                                           \
      __VA_ARGS__                                                                             \
    }                                                                                         \
  }
#define SWITCH(form, member)                                                             \
  SET("switch from " form, "{'form':'" form "','as':" member "}", "form", "'FORM_SIZE'", \
      "'FORM_SIZE'", NULL)

static const edit edits[] = {
    APPEND("numbers", "1", "7", "7"),
    APPEND("numbers", "1,2,3,4,5", "7", "7"),
    APPEND("items", ITEM, "{'weight':9}", "{ weight = 9 }"),
    APPEND("boxed", ITEM, "{'weight':9}", "{ weight = 9 }"),
    APPEND("slots", ITEM, "{'weight':9}", "{ weight = 9 }"),
    APPEND("vector", ITEM, "{'weight':9}", "{ weight = 9 }"),
    APPEND("crates", "{'sizes':[1,2]}", "{}", "{}"),
    APPEND("anchors", "{'id':1},{'id':2}", "{'id':3}", "{ id = 3 }"),
    {"append to an empty list",
     "{}",
     "table.insert(bag.numbers, 7)",
     "insert",
     "{'path':'bag.numbers','value':7}",
     "{'numbers':[7]}",
     {NULL}},
    {"insert in the middle",
     "{'numbers':[1,3]}",
     "table.insert(bag.numbers, 2, 2)",
     "insert",
     "{'path':'bag.numbers','index':1,'value':2}",
     "{'numbers':[1,2,3]}",
     {NULL}},
    {"insert before values that move themselves",
     "{'anchors':[{'id':2},{'id':3}]}",
     "table.insert(bag.anchors, 1, { id = 1 })",
     "insert",
     "{'path':'bag.anchors','index':0,'value':{'id':1}}",
     "{'anchors':[{'id':1},{'id':2},{'id':3}]}",
     {NULL}},
    {"append what is out of range",
     "{'items':" TWO_ITEMS "}",
     "bag.items[3] = { weight = 101 }",
     "insert",
     "{'path':'bag.items','value':{'weight':101}}",
     "{'items':[{},{},{'weight':101}]}",
     {"out of range", "out of range", "out of range"}},
    {"append to a full array",
     "{'slots':[{},{}," ITEM "]}",
     "bag.slots[4] = {}",
     "insert",
     "{'path':'bag.slots'}",
     "{'slots':[{},{},{},{}]}",
     {"room for 3", "room for 3", "at most 3"}},
    REMOVE("numbers", "1", "2"),
    REMOVE("slots", ITEM, ITEM),
    REMOVE("items", ITEM, ITEM),
    REMOVE("boxed", ITEM, ITEM),
    REMOVE("vector", ITEM, ITEM),
    REMOVE("crates", "{'sizes':[1]}", "{'sizes':[2,3]}"),
    REMOVE("anchors", "{'id':1}", "{'id':2}"),
    {"remove from a map",
     "{'table':{'1':" ITEM ",'2':" ITEM "}}",
     "bag.table[1] = nil",
     "remove",
     "{'path':'bag.table[1]'}",
     "{'table':{'2':{}}}",
     {NULL}},
    SWITCH("FORM_TEXT", "{'text':'hello'}"),
    SWITCH("FORM_ITEM", "{'item':" ITEM "}"),
    SWITCH("FORM_CRATE", "{'crate':{'sizes':[1,2]}}"),
    SWITCH("FORM_ANCHOR", "{'anchor':{'id':5}}"),
    /* The rest are the documented differences. */
    SET("an old name", "{}", "form", "'FORM_COUNT'", "'FORM_COUNT'", "FORM_COUNT"),
    SET("a negative unsigned", "{}", "serial", "-1", "-1", NULL, "out of range", "out of range"),
    SET("an integer that rounds", "{}", "ratio", "16777217", "16777217", NULL, NULL, "16777217"),
    SET("zero out of range", "{'level':2}", "level", "0", "0", "out of range", "out of range"),
    SET("a member that needs finalizing", "{}", "form", "'FORM_ANCHOR'", "'FORM_ANCHOR'",
        "only C can start", "only C can start"),
};

/* ---- A type with operations, as a C++ class has ---- */

static int anchors_alive;

static void construct_anchor(alb_address unused, void *at, void *const *args) {
  (void)unused, (void)args;
  *(Anchor *)at = (Anchor){at, 0};
  anchors_alive++;
}

static void destroy_anchor(alb_address unused, void *at, void *const *args) {
  (void)unused, (void)args;
  assert_ptr_equal(((Anchor *)at)->self, at);
  ((Anchor *)at)->self = NULL;
  anchors_alive--;
}

static void assign_anchor(alb_address unused, void *to, void *const *args) {
  const Anchor *from = args[0];
  (void)unused;
  assert_ptr_equal(((Anchor *)to)->self, to);
  assert_ptr_equal(from->self, from);
  ((Anchor *)to)->id = from->id;
}

static void copy_anchor(alb_address unused, void *to, void *const *args) {
  construct_anchor(unused, to, args);
  assign_anchor(unused, to, args);
}

/* ---- The three ways ---- */

static Bag *bag;

static alb_status merge(const char *json) {
  char text[512];
  size_t length = strlen(json);
  for (size_t i = 0; i < length; i++) text[i] = json[i] == '\'' ? '"' : json[i];
  return alb_decode(the.registry, text, length, type_named("Bag"), bag,
                    &(alb_serial_options){.flags = ALB_SERIAL_MERGE}, &the.error);
}

static char *contents(void) {
  alb_bytes json;
  assert_ok(alb_encode(the.registry, NULL, bag, &(alb_serial_options){.format = ALB_FORMAT_JSON},
                       &json, &the.error));
  char *copy = memcpy(test_malloc(json.size + 1), json.data, json.size + 1);
  alb_bytes_free(the.registry, &json);
  return copy;
}

static int open_bag(void **state) {
  static const alb_class_desc operations = {.construct = construct_anchor,
                                            .destroy = destroy_anchor,
                                            .copy = copy_anchor,
                                            .assign = assign_anchor};
  static alb_class class = {.own_desc = &operations};
  (void)state;
  anchors_alive = 0;
  static const alb_cxx_desc cxx = {0};
  static alb_module_desc module;
  module = edits_reflect;
  module.cxx = &cxx;
  open_states(&module);
  ((alb_type *)type_named("Anchor"))->cxx = &class;
  alb_refresh(the.registry);
  bag = alb_create(the.registry, "Bag", NULL, NULL);
  set_global(L, "bag", "Bag", bag);
  return 0;
}

static int close_bag(void **state) {
  alb_release(the.registry, NULL, bag);
  close_states(state);
  assert_int_equal(anchors_alive, 0);
  return 0;
}

static void ask_inspector(const edit *row, const char *refusal) {
  assert_ok(alb_set_root(the.registry, "bag", NULL, bag, &the.error));
  attach_client(alb_inspector_start(the.registry, NULL, &the.error));
  assert_reply(row->route, row->body, refusal ? 422 : 200, refusal ? refusal : "result");
  stop_client();
}

/* Gives the bag as JSON after the edit, or NULL if it was refused and left the bag as it was. */
static char *make_edit(const edit *row, int way) {
  const char *refusal = row->refusals[way];
  open_bag(NULL);
  assert_ok(merge(row->before));
  char *before = contents();
  if (way == BY_LUA) assert_raises(L, row->lua, refusal);
  if (way == BY_INSPECTOR) ask_inspector(row, refusal);
  if (way == BY_LOAD)
    assert_fails(merge(row->after), refusal ? ALB_ERROR_DATA : ALB_OK, refusal ? refusal : "");
  char *after = contents();
  close_bag(NULL);
  assert_int_equal(strcmp(before, after) == 0, refusal != NULL);
  test_free(before);
  if (refusal) test_free(after);
  return refusal ? NULL : after;
}

static void all_ways_agree(void **state) {
  char *first = NULL;
  for (int way = BY_LUA; way <= BY_LOAD; way++) {
    char *result = make_edit(*state, way);
    if (!result) continue;
    if (first) assert_string_equal(result, first);
    if (first) test_free(first);
    first = result;
  }
  if (first) test_free(first);
}

/* ---- What only one way can do ---- */

TEST(a_refused_load_undoes_every_edit) {
  for (const edit *row = edits; row < edits + COUNT(edits); row++) {
    assert_ok(merge(row->before));
    char *before = contents();
    /* Fields load in their own order, and `level` is the last. */
    if (!strstr(row->after, "level"))
      assert_fails(merge(text_of("{'level':11,%s", row->after + 1)), ALB_ERROR_DATA, "");
    char *after = contents();
    assert_string_equal(after, before);
    test_free(before);
    test_free(after);
  }
}

TEST(a_refused_load_leaves_bytes_that_went_to_a_new_block) {
  assert_ok(merge("{'bytes':'ab'}"));
  assert_fails(merge("{'bytes':'wxyz','level':11}"), ALB_ERROR_DATA, "out of range");
  assert_memory_equal(bag->bytes, "ab", 2);
}

TEST(appending_moves_the_block_only_now_and_then) {
  size_t before = the.memory.requests;
  run(L, "for i = 1, 10000 do bag.numbers[i] = i end");
  assert_in_range(the.memory.requests - before, 1, 20);
  assert_int_equal(bag->numbers[9999], 10000);
  assert_in_range(bag->number_room, 10000, 20000);
}

TEST(an_append_that_lacks_memory_changes_nothing) {
  assert_ok(merge("{'numbers':[1]}"));
  the.memory.fail_from = the.memory.fail_to = the.memory.requests + 1;
  assert_raises(L, "bag.numbers[2] = 2", "memory");
  assert_lua(L, "#bag.numbers == 1 and bag.numbers[1] == 1");
}

TEST(a_length_that_is_too_small_refuses) {
  assert_raises(L, "for i = 1, 256 do bag.crates[i] = {} end", "out of range for crate_count");
  assert_int_equal(bag->crate_count, 255);
}

TEST(elements_follow_their_block_and_pointers_into_it_end) {
  assert_ok(merge("{'items':[" ITEM "],'boxed':[" ITEM "]}"));
  run(L, "element, pointer, boxed = bag.items[1], bag:first_item(), bag.boxed[1]");
  run(L, "bag.items[2] = {} bag.boxed[2] = {}");
  assert_lua(L, "element.name == 'axe' and boxed.name == 'axe' and not albedo.valid(pointer)");
  run(L, "albedo.resize(bag.items, 0) albedo.resize(bag.boxed, 0)");
  assert_lua(L, "not albedo.valid(element) and not albedo.valid(boxed)");
  assert_raises(L, "albedo.resize(bag.boxed, 1)", "C owns what it points to");
}

TEST(nothing_is_freed_while_c_is_using_it) {
  assert_ok(merge("{'items':[" ITEM "],'boxed':[" ITEM "]}"));
  assert_raises(L, "bag:visit(function() bag.items[2] = {} end)", "a C call in progress");
  assert_raises(L, "bag.boxed[1]:visit(function() bag.boxed[1] = nil end)", "a C call in progress");
  assert_lua(L, "#bag.items == 1 and #bag.boxed == 1");
}

TEST(a_scripts_value_frees_the_lists_that_the_script_grew) {
  collect_all(L);
  size_t before = the.memory.bytes;
  run(L, "local mine = m.Bag { numbers = { 1, 2 }, crates = { { sizes = { 3 } } }, boxed = { {} } }"
         "mine.crates[1].sizes[2] = 4 "
         "assert(#mine.numbers == 2 and mine.crates[1].sizes[2] == 4 and #mine.boxed == 1)");
  collect_all(L);
  assert_int_equal(the.memory.bytes, before);
  run(L, "kept = m.Crate { sizes = { 1 } } kept.sizes = { 5, 6, 7, 8, 9 } assert(kept.count == 5)");
}

TEST(the_inspector_clears_pointers_to_what_a_switch_frees) {
  assert_ok(merge("{'form':'FORM_CRATE','as':{'crate':{'sizes':[1,2]}}}"));
  bag->chosen = &bag->as.crate.sizes[1];
  ask_inspector(&(edit){.route = "set", .body = "{'path':'bag','value':{'form':0,'level':11}}"},
                "out of range");
  assert_ptr_equal(bag->chosen, &bag->as.crate.sizes[1]);
  ask_inspector(&(edit){.route = "set", .body = "{'path':'bag.form','value':0}"}, NULL);
  assert_null(bag->chosen);
}

#define bag_test(test) cmocka_unit_test_setup_teardown(test, open_bag, close_bag)

int main(void) {
  struct CMUnitTest tests[9 + COUNT(edits)] = {
      bag_test(a_refused_load_undoes_every_edit),
      bag_test(a_refused_load_leaves_bytes_that_went_to_a_new_block),
      bag_test(appending_moves_the_block_only_now_and_then),
      bag_test(an_append_that_lacks_memory_changes_nothing),
      bag_test(a_length_that_is_too_small_refuses),
      bag_test(elements_follow_their_block_and_pointers_into_it_end),
      bag_test(nothing_is_freed_while_c_is_using_it),
      bag_test(a_scripts_value_frees_the_lists_that_the_script_grew),
      bag_test(the_inspector_clears_pointers_to_what_a_switch_frees),
  };
  for (size_t i = 0; i < COUNT(edits); i++)
    tests[9 + i] =
        (struct CMUnitTest){edits[i].name, all_ways_agree, .initial_state = (void *)&edits[i]};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
