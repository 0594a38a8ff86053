/* The jail's libraries give what Lua's own give, and have nothing else. */
#include <stdio.h>

#include "jail_support.h"

static const alb_jail_limits roomy[] = {{.seconds = -1},
                                        {.seconds = -1, .instructions = 1LL << 40}};

/* Opening `string` replaces the strings' metatable, and the base library fills the globals. */
static int add_stock(lua_State *L) {
  static const luaL_Reg libraries[] = {{"coroutine", luaopen_coroutine},
                                       {"math", luaopen_math},
                                       {"string", luaopen_string},
                                       {"table", luaopen_table},
                                       {"utf8", luaopen_utf8}};
  enum { GLOBALS = 2, TEXT, TEXT_META, STOCK };
  lua_pushglobaltable(L);
  lua_pushliteral(L, "");
  lua_getmetatable(L, TEXT);
  lua_newtable(L);
  lua_rawseti(L, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
  lua_pushcfunction(L, luaopen_base);
  lua_call(L, 0, 1);
  for (size_t i = 0; i < COUNT(libraries); i++) {
    lua_pushcfunction(L, libraries[i].func);
    lua_call(L, 0, 1);
    lua_setfield(L, STOCK, libraries[i].name);
  }
  lua_setfield(L, GLOBALS, "stock");
  lua_setmetatable(L, TEXT);
  lua_pop(L, 1);
  lua_rawseti(L, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
  return 0;
}

static void run_file(alb_jail *jail, const char *path) {
  static char code[16384];
  FILE *file = fopen(path, "rb");
  assert_non_null(file);
  code[fread(code, 1, sizeof code - 1, file)] = '\0';
  assert_true(feof(file));
  fclose(file);
  assert_runs(jail, code);
}

static void compare_with_stock(const char *path, alb_jail_limits limits) {
  alb_jail *jail = open_jail(limits);
  assert_int_equal(alb_jail_service(jail, add_stock, NULL, 0), LUA_OK);
  run_file(jail, "tests/fixtures/mods/jail/compare.lua");
  run_file(jail, path);
  assert_true(integer_in(jail, "compared") > 10000);
  alb_jail_close(jail);
}

TEST(patterns_match_as_in_lua) {
  compare_with_stock("tests/fixtures/mods/jail/patterns.lua", roomy[0]);
}

TEST(the_other_functions_act_as_in_lua) {
  for (size_t i = 0; i < COUNT(roomy); i++)
    compare_with_stock("tests/fixtures/mods/jail/libraries.lua", roomy[i]);
}

static void assert_runs_in_both(const char *code) {
  for (size_t i = 0; i < COUNT(roomy); i++) {
    alb_jail *jail = open_jail(roomy[i]);
    assert_runs(jail, code);
    alb_jail_close(jail);
  }
}

TEST(only_the_allowed_globals_exist) {
  assert_runs_in_both(
      "local names = {} for name in pairs(_G) do names[#names + 1] = name end table.sort(names) "
      "assert(table.concat(names, ' ') == '_G _VERSION assert collectgarbage coroutine error "
      "getmetatable ipairs load math next pairs pcall rawequal rawget rawlen rawset select "
      "setmetatable string table tonumber tostring type utf8 xpcall') "
      "assert(not string.dump and not ('').dump and load('return _G')() == _G)");
}

TEST(changing_string_leaves_the_methods_of_strings) {
  assert_runs_in_both("string.upper = nil assert(('a'):upper() == 'A' and '1' + 1 == 2)");
}

TEST(a_late_finalizer_never_runs) {
  assert_runs_in_both(
      "local meta = {} local t = setmetatable({}, meta) kept = setmetatable({}, meta) "
      "meta.__gc = function() while true do end end t = nil collectgarbage()");
}

TEST(ordinary_work_on_a_megabyte_fits_an_ordinary_budget) {
  alb_jail *jail = open_jail((alb_jail_limits){.instructions = 10000000, .seconds = -1});
  assert_runs(jail, "s = ('some words, and more\\n'):rep(50000)");
  assert_runs(jail, "assert(#s:match '^%s*(.-)%s*$' == #s - 1)");
  assert_runs(jail, "assert(select(2, s:gsub('%a+', string.upper)) == 200000)");
  assert_runs(jail, "local at = 0 for i = 1, 50000 do at = s:find('\\n', at + 1, true) end");
  assert_runs(
      jail,
      "for i = 1, 100000 do s:byte(i) s:sub(i, i) utf8.len(s, i, i) utf8.offset(s, 2, i) end");
  alb_jail_close(jail);
}

TEST(lockstep_orders_keys) {
  alb_jail *jail = open_jail(roomy[1]);
  assert_runs(jail,
              "local keys = {1, 2, 2.5, 40, -3, 0, '', 'a', 'a\\0', 'b', false, true} "
              "for i = 1, 300 do keys[#keys + 1] = i % 3 == 0 and {} or i % 3 == 1 and "
              "  function() return i end or coroutine.create(next) end "
              "keys[#keys + 1] = type "
              "local t = {} for i = #keys, 1, -1 do t[keys[i]] = i end "
              "local n = 0 for k, i in pairs(t) do n = n + 1 assert(i == n and keys[i] == k) end "
              "assert(n == #keys) "
              "for i = #keys, 0, -1 do assert(next(t, keys[i]) == keys[i + 1]) end "
              "n = 0 for k, i in next, t do "
              "  n = n + 1 assert(i == 2 * n - 1) t[k] = nil t[keys[i + 1] or 1] = nil next(t) end "
              "assert(next(t) == nil and n == (#keys + 1) // 2) "
              "local step = pairs({}) assert(step({x = 1}) == 'x') "
              "for k in pairs(setmetatable({}, {__pairs = function() return next, {7} end})) do "
              "  n = k end assert(n == 1)");
  alb_jail_close(jail);
}

/* States that are open together lie at different addresses, which also seed their hashes. */
TEST(lockstep_ends_at_the_same_point_whatever_the_hashes) {
  alb_jail *jails[6];
  for (size_t i = 0; i < COUNT(jails); i++) {
    jails[i] =
        open_jail((alb_jail_limits){.memory = 128 << 10, .seconds = -1, .instructions = 500000});
    assert_false(run_in(jails[i],
                        "n = 0 local t = {} while true do "
                        "  t['k' .. math.random(90)], t[{}] = ('x'):rep(math.random(600)), 'y' "
                        "  for k, v in pairs(t) do n = n * 31 + #v + #tostring(k) "
                        "    if math.random(9) == 1 then t[k] = nil end end "
                        "  coroutine.wrap(pcall)(next, t) end"));
    assert_int_equal(alb_jail_failed(jails[i])->kind, ALB_JAIL_INSTRUCTIONS);
    assert_int_equal(integer_in(jails[i], "n"), integer_in(jails[0], "n"));
  }
  for (size_t i = 0; i < COUNT(jails); i++) alb_jail_close(jails[i]);
}

TEST(lockstep_prints_no_address) {
  alb_jail *jail = open_jail(roomy[1]);
  assert_runs(jail, "local t = {} assert(tostring(t) == 'table: 0x2') "
                    "assert(('%s %p %s'):format(type, t, t) == 'function: 0x3 0x2 table: 0x2') "
                    "assert(tostring(setmetatable({}, {__name = 'Ship'})) == 'Ship: 0x4') "
                    "assert(('%p'):format('text') == '0x1' and tostring(nil) == 'nil')");
  alb_jail_close(jail);
}

static lua_Integer next_random(alb_jail *jail) {
  assert_runs(jail, "n = math.random(0)");
  return integer_in(jail, "n");
}

TEST(random_numbers_follow_the_seed_and_can_be_restored) {
  alb_jail *a = open_jail((alb_jail_limits){.seconds = -1, .seed = 1}),
           *b = open_jail((alb_jail_limits){.seconds = -1, .seed = 1});
  alb_jail *other = open_jail((alb_jail_limits){.seconds = -1, .seed = 2});
  lua_Integer first = next_random(a);
  assert_int_equal(first, next_random(b));
  assert_int_not_equal(first, next_random(other));
  assert_runs(a, "math.randomseed()");
  assert_runs(b, "math.randomseed()");
  assert_int_equal(next_random(a), next_random(b));
  memcpy(alb_jail_random(other), alb_jail_random(a), ALB_JAIL_RANDOM_WORDS * sizeof(uint64_t));
  assert_int_equal(next_random(a), next_random(other));
  alb_jail_close(a);
  alb_jail_close(b);
  alb_jail_close(other);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      jail_test(patterns_match_as_in_lua),
      jail_test(the_other_functions_act_as_in_lua),
      jail_test(only_the_allowed_globals_exist),
      jail_test(changing_string_leaves_the_methods_of_strings),
      jail_test(a_late_finalizer_never_runs),
      jail_test(ordinary_work_on_a_megabyte_fits_an_ordinary_budget),
      jail_test(lockstep_orders_keys),
      jail_test(lockstep_ends_at_the_same_point_whatever_the_hashes),
      jail_test(lockstep_prints_no_address),
      jail_test(random_numbers_follow_the_seed_and_can_be_restored),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
