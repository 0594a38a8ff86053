/* Fails each allocation in turn, in the registry's allocator and in Lua's. Every failure must be
   reported as one, lose nothing, and leave all in a state where the same work then succeeds. */
/* Fixtures: bind/allocation */
#include "tests/unit/support/script.h"

#include <string.h>

#include "allocation_reflect.h"
#include "shop.h"

#ifdef __EMSCRIPTEN__ /* It has no libffi, which callbacks and calls with no thunk need. */
#define HAS_FFI 0
#else
#define HAS_FFI 1
#endif

static const char every_feature[] =
    "local albedo, m, host = require 'albedo', require 'allocation', ...\n"
    "local price = m.Price(1, 2) + m.Price{net = 3}\n"
    "assert(price.gross == 6 and m.SHOP_NAME == 'corner' and m.Kind[1] == 'KIND_PRICE')\n"
    "m.shop_minimum = price; assert(m.shop_minimum.tax == 2)\n"
    "local gift = m.Gift{label = ('long'):rep(20), code = 'abc', stars = 5, next = m.Item()}\n"
    "gift.kind = 'KIND_PRICE'; gift.price = {5, 1}\n"
    "assert(gift.price.net == 5 and gift.seal.live and #gift.label == 80)\n"
    "local seals <close> = albedo.array(m.Seal, 3)\n"
    "assert(m.seal_make().live and seals[3].live)\n"
    "local shop <close> = m.shop_new()\n"
    "select(2, m.shop_open()):free()\n"
    "assert(#shop:describe() == 60 and shop.sales[3] == 6)\n"
    "shop:feature(gift); assert(shop.favourite == gift)\n"
    "shop.shelf = {{label = 'a', next = gift}, {label = 'b'}}\n"
    "albedo.resize(shop.history, 2); shop.history[3] = price; shop.history[1].tax = 1\n"
#if HAS_FFI
    "m.shop_build(function(s) s.shelf[1].next = m.Gift() end):till().net = 1\n"
    "local labels = ''\n"
    "shop:visit(function(item) labels = labels .. item.label end); assert(labels == 'ab')\n"
    "shop.on_sale = function(p) return m.sum({1, 2}, 0) + p.net end\n"
    "assert(shop:sell(price) == 7 and shop.on_sale(price) == 7)\n"
    "host.on_sale = function() return 1 end\n"
#endif
    "assert(m.squares(4)[4] == 9 and m.sum(albedo.array('int', {4, 5}), 0) == 9)\n"
    "local copy = albedo.copy(shop.shelf[1]); assert(albedo.equal(copy, shop.shelf[1]))\n"
    "assert(albedo.totable(shop.history)[3].net == 4 and #albedo.fields(m.Item) == 7)\n"
    "for name, value in pairs(gift) do tostring(value) end\n"
    "assert(albedo.cast('const Price *', price).net == 4 and albedo.new('Price').net == 0)\n"
    "function m.Price:double() return self + self end; assert(price:double().net == 8)\n"
    "host.favourite = m.Gift()\n"
    "local _, message = pcall(function() gift.lable = 1 end)\n"
    "if not message:find 'did you mean' then error(message, 0) end\n"
    "return price";

/* Lua tries again after collecting, so it sees a failure only if two in a row fail. */
static const size_t failure_lengths[] = {1, 2, SIZE_MAX / 2};

typedef struct scenario {
  void (*prepare)(void);
  alb_status (*work)(void);
} scenario;

static Shop *host_shop;

static void start_failing(ledger *books, size_t nth, size_t length) {
  books->fail_from = books->requests + nth;
  books->fail_to = books->fail_from + length - 1;
}

static void check_failure(alb_status status) {
  /* A lack of memory in a callback or under pcall reaches the host as the script's error. */
  assert_fails(status, status == ALB_ERROR_SCRIPT ? status : ALB_ERROR_MEMORY, "not enough memory");
}

static void check_nothing_is_left(void) {
  close_states(NULL);
  assert_null(host_shop->favourite);
  assert_null(host_shop->on_sale);
  shop_free(host_shop);
  assert_int_equal(shop_things_alive, 0);
  assert_int_equal(shop_false_endings, 0);
}

/* False once the work makes fewer than `nth` allocations. */
static bool try_failure(scenario play, ledger *books, size_t nth, size_t length) {
  assert_int_equal(open_registry(NULL), 0);
  lua_memory = (ledger){0};
  host_shop = shop_new();
  play.prepare();
  start_failing(books, nth, length);
  alb_status status = play.work();
  books->fail_to = 0;
  bool was_refused = books->refusals;
  if (status != ALB_OK) {
    if (!was_refused) fail_msg("%s", the.error.message);
    check_failure(status);
    assert_ok(play.work());
  }
  if (L) assert_int_equal(lua_gettop(L), 0);
  check_nothing_is_left();
  return was_refused;
}

static void fail_each(scenario play, ledger *books) {
  shop_things_alive = shop_false_endings = 0;
  L = NULL;
  for (size_t i = 0; i < COUNT(failure_lengths); i++) {
    size_t nth = 1;
    while (try_failure(play, books, nth, failure_lengths[i])) nth++;
    assert_true(nth > 1);
  }
}

TEST(creating_a_registry) {
  assert_null(alb_registry_create(ledger_allocate, &(ledger){.fail_from = 1, .fail_to = 1}));
}

/* With another module there first, the types have to be matched too. */
static void add_twin_module(void) {
  static alb_module_desc twin;
  twin = allocation_reflect;
  twin.name = "twin";
  add_module(&twin);
}

static alb_status register_shop(void) {
  alb_status status = alb_register(the.registry, &allocation_reflect, &the.error);
  assert_int_equal(alb_module_at(the.registry, 1) != NULL, status == ALB_OK);
  assert_non_null(type_named("Shop"));
  return status;
}

TEST(registering) { fail_each((scenario){add_twin_module, register_shop}, &the.memory); }

static alb_status add_function(const char *module) {
  alb_status status = alb_register_function(the.registry, module, "add", "Price(Price a, Price b)",
                                            (alb_address)price_add, &the.error);
  return status == ALB_ERROR_DUPLICATE ? ALB_OK : status; /* from an earlier try */
}

static alb_status use_registry(void) {
  if (add_function("twin") || add_function("late")) return the.error.status;
#if HAS_FFI
  alb_value price = {type_named("Price"), &(Price){1, 2}};
  if (alb_call(the.registry, "late.add", (alb_value[]){price, price}, 2, &price, &the.error))
    return the.error.status;
  assert_true(((Price *)price.address)->tax == 4);
#endif
  Gift *gift = alb_create(the.registry, "Gift", NULL, &the.error);
  alb_destroy(the.registry, type_named("Gift"), gift);
  return gift ? ALB_OK : the.error.status;
}

TEST(using_the_registry) { fail_each((scenario){add_twin_module, use_registry}, &the.memory); }

static void make_state(void) {
  add_module(&allocation_reflect);
  L = new_plain_state();
}

static alb_status open_state(void) {
  alb_status status = alb_lua_open(L, the.registry, &the.error);
  if (status != ALB_OK) return status;
  lua_memory.fail_to = 0;
  assert_lua(L, "require('albedo').new(require('allocation').Gift).seal.live");
  return ALB_OK;
}

TEST(opening_a_state) { fail_each((scenario){make_state, open_state}, &lua_memory); }

static void load_script(void) {
  make_state();
  assert_ok(alb_lua_open(L, the.registry, &the.error));
  if (luaL_loadbuffer(L, every_feature, strlen(every_feature), "=script"))
    fail_msg("%s", lua_tostring(L, -1));
  lua_setglobal(L, "script");
}

static alb_status run_script(void) {
  Price price = {0};
  lua_getglobal(L, "script");
  alb_status status = alb_lua_call(L, &(alb_lua_arg){type_named("Shop"), host_shop, 0}, 1,
                                   &(alb_value){type_named("Price"), &price}, &the.error);
  assert_true(price.net == (status == ALB_OK ? 4 : 0));
  return status;
}

TEST(a_script_with_lua_failing) { fail_each((scenario){load_script, run_script}, &lua_memory); }
TEST(a_script_with_the_registry_failing) {
  fail_each((scenario){load_script, run_script}, &the.memory);
}

static void *find_shop(void *context, uint64_t id) { return id ? *(Shop **)context : NULL; }

static alb_status use_host_api(void) {
  static const alb_resolver shops = {find_shop, &host_shop};
  const alb_type *shop = type_named("Shop"), *price = type_named("Price");
  bool failed = alb_lua_push_module(L, "allocation", &the.error) ||
                alb_lua_push(L, shop, host_shop, ALB_LUA_CONST, &the.error) ||
                alb_lua_push_id(L, shop, &shops, 1, 0, &the.error) ||
                alb_lua_push(L, price, &shop_minimum, ALB_LUA_COPY, &the.error) ||
                !alb_lua_to(L, -1, price, 0, &the.error);
  lua_settop(L, 0);
  return failed ? the.error.status : ALB_OK;
}

TEST(the_host_api) { fail_each((scenario){load_script, use_host_api}, &lua_memory); }

TEST(closing_with_no_memory) {
  shop_things_alive = 0;
  assert_int_equal(open_registry(NULL), 0);
  lua_memory = (ledger){0};
  host_shop = shop_new();
  load_script();
  assert_ok(run_script());
  start_failing(&lua_memory, 1, SIZE_MAX / 2);
  start_failing(&the.memory, 1, SIZE_MAX / 2);
  check_nothing_is_left();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(creating_a_registry),
      cmocka_unit_test(registering),
      cmocka_unit_test(using_the_registry),
      cmocka_unit_test(opening_a_state),
      cmocka_unit_test(a_script_with_lua_failing),
      cmocka_unit_test(a_script_with_the_registry_failing),
      cmocka_unit_test(the_host_api),
      cmocka_unit_test(closing_with_no_memory),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
