/* Each function of <albedo/bind.h>: its results, its errors and its effect on the stack. */
/* Fixtures: bind/host */
#include "tests/unit/support/script.h"

#include "bind/object/lua_compat.h"
#include "host_reflect.h"
#include "town.h"

static Person person;

static int open_town(void **state) {
  (void)state;
  person = (Person){.age = 30};
  return open_states(&host_reflect);
}

static int close_town(void **state) {
  if (L) assert_int_equal(lua_gettop(L), 0);
  return close_states(state);
}

#define town_test(test) cmocka_unit_test_setup_teardown(test, open_town, close_town)

static alb_status push(const char *type, const void *object, unsigned flags) {
  return alb_lua_push(L, type_named(type), object, flags, &the.error);
}

static void *address_of(int index, const char *type, unsigned flags) {
  return alb_lua_to(L, index, type_named(type), flags, &the.error);
}

static alb_status call(const char *body, const alb_lua_arg *args, size_t count,
                       const alb_value *result) {
  assert_int_equal(luaL_loadstring(L, body), LUA_OK);
  alb_status status = alb_lua_call(L, args, count, result, &the.error);
  assert_int_equal(lua_gettop(L), 0);
  return status;
}

static void *resolve_person(void *context, uint64_t id) { return id == 1 ? context : NULL; }

static const alb_resolver people = {resolve_person, &person};

TEST(opens_a_state_once) {
  lua_State *plain = new_plain_state();
  lua_pushinteger(plain, 7);
  assert_fails(alb_lua_open(plain, NULL, &the.error), ALB_ERROR_ARGUMENT, "needs a registry");
  assert_ok(alb_lua_open(plain, the.registry, NULL));
  assert_fails(alb_lua_open(plain, the.registry, &the.error), ALB_ERROR_ARGUMENT, "already");
  assert_ptr_equal(alb_lua_registry(plain), the.registry);
  assert_int_equal(lua_gettop(plain), 1);
  assert_int_equal(lua_tointeger(plain, 1), 7);
  assert_lua(plain, "require('host').TRADE_SMITH == 3");
  assert_raises(plain, "require 'later'", "no module 'later' in Albedo's registry");
  add_module(MODULE("later", TYPES(STRUCT("Late", 4, FIELDS(FIELD("int", "n", 0))))));
  assert_lua(plain, "require('later').Late(4).n == 4");
  lua_close(plain);
}

TEST(a_state_that_is_not_open_is_refused) {
  lua_State *plain = new_plain_state();
  const alb_type *type = type_named("Person");
  alb_error *error = &the.error;
  assert_null(alb_lua_registry(plain));
  alb_lua_on_error(plain, NULL, NULL);
  alb_lua_claim_thread(plain);
  assert_fails(alb_lua_push_module(plain, "host", error), ALB_ERROR_ARGUMENT, "alb_lua_open");
  assert_fails(alb_lua_push(plain, type, &person, 0, error), ALB_ERROR_ARGUMENT, "alb_lua_open");
  assert_fails(alb_lua_push_id(plain, type, &people, 1, 0, error), ALB_ERROR_ARGUMENT,
               "alb_lua_open");
  lua_getglobal(plain, "print");
  assert_gives_null(alb_lua_to(plain, 1, type, 0, error), ALB_ERROR_ARGUMENT, "alb_lua_open");
  assert_fails(alb_lua_call(plain, NULL, 0, NULL, error), ALB_ERROR_ARGUMENT, "alb_lua_open");
  assert_int_equal(lua_gettop(plain), 0);
  lua_close(plain);
}

TEST(luaopen_makes_a_registry_if_there_is_none) {
  lua_State *plain = new_plain_state();
  luaL_requiref(plain, "albedo", luaopen_albedo, true);
  assert_non_null(alb_lua_registry(plain));
  assert_ptr_not_equal(alb_lua_registry(plain), the.registry);
  assert_ok(alb_register(alb_lua_registry(plain), &host_reflect, &the.error));
  assert_lua(plain, "albedo.new('Spot', {1, 2}).y == 2");
  assert_fails(alb_lua_push(plain, type_named("Person"), &person, 0, &the.error),
               ALB_ERROR_ARGUMENT, "another registry");
  lua_close(plain);
  lua_register(L, "open", luaopen_albedo);
  assert_lua(L, "open().type('Spot') == m.Spot");
}

TEST(pushes_a_module_without_require) {
  lua_State *bare = alb_new_lua_state(ledger_allocate, &lua_memory);
  assert_ok(alb_lua_open(bare, the.registry, &the.error));
  assert_fails(alb_lua_push_module(bare, "hots", &the.error), ALB_ERROR_NOT_FOUND, "'hots'");
  assert_int_equal(alb_lua_push_module(bare, NULL, NULL), ALB_ERROR_NOT_FOUND);
  assert_ok(alb_lua_push_module(bare, "host", &the.error));
  assert_int_equal(lua_gettop(bare), 1);
  lua_getfield(bare, 1, "TRADE_BAKER");
  assert_int_equal(lua_tointeger(bare, -1), TRADE_BAKER);
  lua_close(bare);
}

TEST(pushes_references_and_copies) {
  set_global(L, "p", "Person", &person);
  set_global(L, "again", "Person", &person);
  set_global(L, "spot", "Spot", &person.spot);
  assert_ok(push("Person", &person, ALB_LUA_CONST));
  lua_setglobal(L, "fixed");
  assert_ok(push("Person", &person, ALB_LUA_COPY));
  lua_setglobal(L, "copy");
  assert_lua(L, "rawequal(p, again) and p == fixed and p ~= spot and p ~= copy");
  run(L, "p.age = 31; copy.age = 99; assert(fixed.age == 31)");
  assert_int_equal(person.age, 31);
  assert_raises(L, "fixed.spot.x = 1", "const");
  assert_raises(L, "m.person_grow(fixed, 1)", "const");
  alb_invalidate(the.registry, type_named("Person"), &person);
  assert_lua(L, "copy.age == 99 and not albedo.valid(fixed)");
}

TEST(pushes_plain_values) {
  const alb_type *pointer = alb_field_type(alb_field_at(
      alb_function_signature(alb_find_function(the.registry, "person_grow", NULL)), 0));
  set_global(L, "n", "int64_t", &(int64_t){INT64_MIN});
  set_global(L, "real", "float", &(float){0.5F});
  set_global(L, "yes", "bool", &(bool){true});
  set_global(L, "trade", "Trade", &(Trade){TRADE_SMITH});
  set_global(L, "text", "char", "hello");
  set_global(L, "none", "Person", NULL);
  set_global(L, "vault", "Vault", &person);
  assert_ok(alb_lua_push(L, pointer, &(Person *){&person}, 0, &the.error));
  lua_setglobal(L, "p");
  assert_lua(L, "n == math.mininteger and real == 0.5 and yes == true and trade == 3");
  assert_lua(L,
             "text == 'hello' and none == nil and p.age == 30 and albedo.typeof(vault) == m.Vault");
}

TEST(a_refused_push_pushes_nothing) {
  const alb_type *type = type_named("Person");
  alb_error *error = &the.error;
  assert_fails(alb_lua_push(L, NULL, &person, 0, error), ALB_ERROR_ARGUMENT, "type is NULL");
  assert_fails(push("Vault", &person, ALB_LUA_COPY), ALB_ERROR_ARGUMENT, "Vault");
  assert_fails(push("Purse", &(Purse){0}, ALB_LUA_COPY), ALB_ERROR_ARGUMENT, "Purse");
  assert_fails(alb_lua_push_id(L, NULL, &people, 1, 0, error), ALB_ERROR_ARGUMENT, "type is NULL");
  assert_fails(alb_lua_push_id(L, type, NULL, 1, 0, error), ALB_ERROR_ARGUMENT, "resolver");
  assert_fails(alb_lua_push_id(L, type, &(alb_resolver){0}, 1, 0, error), ALB_ERROR_ARGUMENT,
               "resolver");
  assert_fails(alb_lua_push_id(L, type_named("int"), &people, 1, 0, error), ALB_ERROR_ARGUMENT,
               "struct");
}

TEST(a_full_stack_is_an_error) {
  /* From Lua 5.4.5, the first refusal adds room in which to report it. */
  for (int refusals = 0; refusals < 2; refusals++)
    while (lua_checkstack(L, 1)) lua_pushnil(L);
  int top = lua_gettop(L);
  assert_fails(push("Person", &person, 0), ALB_ERROR_MEMORY, "memory");
  assert_gives_null(address_of(1, "Person", 0), ALB_ERROR_MEMORY, "memory");
  assert_fails(alb_lua_call(L, NULL, 0, NULL, &the.error), ALB_ERROR_MEMORY, "memory");
  assert_int_equal(lua_gettop(L), top - 1);
  lua_settop(L, 0);
}

TEST(pushes_to_a_coroutine_that_waits) {
  lua_State *coroutine = lua_newthread(L);
  int results = 0;
  assert_int_equal(luaL_loadstring(coroutine, "coroutine.yield().age = 44"), LUA_OK);
  assert_int_equal(lua_resume(coroutine, L, 0, &results), LUA_YIELD);
  assert_int_equal(alb_lua_push(coroutine, NULL, &person, 0, NULL), ALB_ERROR_ARGUMENT);
  assert_ok(alb_lua_push(coroutine, type_named("Person"), &person, 0, &the.error));
  assert_int_equal(lua_resume(coroutine, L, 1, &results), LUA_OK);
  assert_int_equal(person.age, 44);
  lua_pop(L, 1);
}

TEST(gives_addresses_back) {
  Mayor mayor = {0};
  assert_ok(push("Mayor", &mayor, 0));
  assert_ok(push("Person", &person, ALB_LUA_CONST));
  assert_ok(alb_lua_push_id(L, type_named("Person"), &people, 1, 0, &the.error));
  assert_int_equal(luaL_dostring(L, "return m.Person{age = 5, spot = {1, 2}}.spot, {x = 1}"), 0);
  assert_ptr_equal(address_of(1, "Mayor", 0), &mayor);
  assert_ptr_equal(address_of(-5, "Person", 0), &mayor);
  assert_ptr_equal(address_of(2, "Person", ALB_LUA_CONST), &person);
  assert_ptr_equal(address_of(3, "Person", 0), &person);
  assert_true(((Spot *)address_of(4, "Spot", 0))->y == 2);
  assert_gives_null(address_of(2, "Person", 0), ALB_ERROR_ARGUMENT, "const");
  assert_gives_null(address_of(3, "Mayor", 0), ALB_ERROR_ARGUMENT, "expected Mayor");
  assert_gives_null(address_of(3, "Spot", 0), ALB_ERROR_ARGUMENT, "got Person");
  assert_gives_null(address_of(5, "Spot", 0), ALB_ERROR_ARGUMENT, "got table");
  assert_gives_null(address_of(6, "Spot", 0), ALB_ERROR_ARGUMENT, "expected Spot");
  assert_null(alb_lua_to(L, 1, NULL, 0, NULL));
  assert_int_equal(lua_gettop(L), 5);
  lua_settop(L, 0);
}

TEST(a_destroyed_object_has_no_address) {
  assert_ok(push("Person", &person, 0));
  alb_invalidate(the.registry, type_named("Person"), &person);
  assert_gives_null(address_of(1, "Person", 0), ALB_ERROR_UNAVAILABLE, "destroyed Person");
  lua_pop(L, 1);
}

TEST(calls_a_script) {
  alb_lua_arg args[] = {{type_named("Person"), &person, 0},
                        {type_named("int"), &(int){2}, 0},
                        {type_named("char"), "abc", 0},
                        {type_named("Spot"), NULL, 0}};
  int sum = 0;
  assert_ok(call("local p, n, text = ...; p.age = 1; return n + #text + select('#', ...), 'more'",
                 args, COUNT(args), &(alb_value){type_named("int"), &sum}));
  assert_int_equal(sum, 9);
  assert_int_equal(person.age, 1);
  Spot spot = {0};
  assert_ok(call("return {y = 3}", NULL, 0, &(alb_value){type_named("Spot"), &spot}));
  assert_true(spot.y == 3);
  assert_ok(call("return 1, 2, 3", NULL, 0, NULL));
}

TEST(a_wrong_result_is_not_stored) {
  uint8_t small = 7;
  alb_value result = {type_named("uint8_t"), &small};
  assert_fails(call("return 256", NULL, 0, &result), ALB_ERROR_SCRIPT, "256");
  assert_fails(call("return '1'", NULL, 0, &result), ALB_ERROR_SCRIPT, "got string");
  assert_fails(call("", NULL, 0, &result), ALB_ERROR_SCRIPT, "got nil");
  assert_int_equal(small, 7);
  result = (alb_value){type_named("Person"), &person};
  assert_fails(call("return {spot = {1, 1}, age = 200}", NULL, 0, &result), ALB_ERROR_SCRIPT,
               "age");
  assert_true(person.spot.x == 0);
}

TEST(an_error_comes_back_with_its_traceback) {
  run(L, "function deep() error 'boom' end");
  assert_fails(call("deep()", NULL, 0, NULL), ALB_ERROR_SCRIPT, "boom\nstack traceback:");
  assert_fails(call("deep()", NULL, 0, NULL), ALB_ERROR_SCRIPT, "'deep'");
  assert_fails(call("error {}", NULL, 0, NULL), ALB_ERROR_SCRIPT, "error");
  assert_fails(call("coroutine.yield()", NULL, 0, NULL), ALB_ERROR_SCRIPT, "yield");
  lua_pushnil(L);
  assert_fails(alb_lua_call(L, NULL, 0, NULL, &the.error), ALB_ERROR_SCRIPT, "call a nil value");
}

TEST(the_hosts_mistake_is_not_the_scripts) {
  alb_lua_arg args[65] = {{0}};
  assert_fails(call("ran = true", args, 1, NULL), ALB_ERROR_ARGUMENT, "type is NULL");
  for (size_t i = 0; i < COUNT(args); i++) args[i].type = type_named("Spot");
  assert_ok(call("assert(select('#', ...) == 64)", args, 64, NULL));
  assert_fails(call("ran = true", args, 65, NULL), ALB_ERROR_ARGUMENT, "64");
  assert_fails(call("ran = true", NULL, 0, &(alb_value){type_named("int"), NULL}),
               ALB_ERROR_ARGUMENT, "address");
  assert_lua(L, "not ran");
}

TEST(a_scoped_argument_ends_with_the_call) {
  alb_lua_arg arg = {type_named("Person"), &person, ALB_LUA_SCOPED};
  assert_ok(call("kept = (...).spot; kept.x = 1", &arg, 1, NULL));
  assert_raises(L, "return kept.x", "destroyed Person");
  assert_fails(call("kept = ...; kept.age = 2; error 'boom'", &arg, 1, NULL), ALB_ERROR_SCRIPT,
               "boom");
  assert_raises(L, "return kept.age", "destroyed Person");
}

static size_t requests(void) { return lua_memory.requests + the.memory.requests; }

static size_t requests_in_loop(lua_Integer rounds) {
  size_t before = requests();
  lua_getglobal(L, "loop");
  lua_pushinteger(L, rounds);
  assert_int_equal(lua_pcall(L, 1, 0, 0), LUA_OK);
  return requests() - before;
}

TEST(the_hot_path_allocates_nothing) {
  set_global(L, "p", "Person", &person);
  assert_ok(alb_lua_push_id(L, type_named("Person"), &people, 1, 0, &the.error));
  lua_setglobal(L, "moving");
  run(L, "local objects, spot = {p, moving, m.Person(), m.Mayor()}, m.Spot(1, 2)\n"
         "function loop(n) for i = 1, n do\n"
         "  local o = objects[i % 4 + 1]\n"
         "  o.age = o.age % 100; o.spot.x = o.spot.y; o.luck[2] = #o.luck; o.spot = spot\n"
         "  o:grow(1); m.spot_dot(o.spot, spot); spot:dot(spot); local _ = m.TRADE_SMITH\n"
         "end end");
  requests_in_loop(100); /* long enough for an object to get its cache */
  assert_int_equal(requests_in_loop(10000), 0);
}

TEST(pushing_a_known_object_allocates_nothing) {
  set_global(L, "p", "Person", &person);
  size_t before = requests();
  for (int i = 0; i < 1000; i++) set_global(L, "p", "Person", &person);
  alb_invalidate(the.registry, type_named("Person"), &person);
  assert_int_equal(requests(), before);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      town_test(opens_a_state_once),
      town_test(a_state_that_is_not_open_is_refused),
      town_test(luaopen_makes_a_registry_if_there_is_none),
      town_test(pushes_a_module_without_require),
      town_test(pushes_references_and_copies),
      town_test(pushes_plain_values),
      town_test(a_refused_push_pushes_nothing),
      town_test(a_full_stack_is_an_error),
      town_test(pushes_to_a_coroutine_that_waits),
      town_test(gives_addresses_back),
      town_test(a_destroyed_object_has_no_address),
      town_test(calls_a_script),
      town_test(a_wrong_result_is_not_stored),
      town_test(an_error_comes_back_with_its_traceback),
      town_test(the_hosts_mistake_is_not_the_scripts),
      town_test(a_scoped_argument_ends_with_the_call),
      town_test(the_hot_path_allocates_nothing),
      town_test(pushing_a_known_object_allocates_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
