local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local function compile(command, source)
  local flags = { "-Wall", "-Wextra", "-Werror", "-Iinclude", "-fsyntax-only", "-" }
  return shell.run(shell.join(command, flags), { stdin = source, env = { LC_ALL = "C" } })
end

local function assert_compiles(command, source)
  assert.same({ stdout = "", stderr = "", status = 0 }, compile(command, source))
end

-- Joins `template` for 1 to `count`, with the number in place of each #.
local function repeated(template, count, separator)
  local items = {}
  for i = 1, count do items[i] = template:gsub("#", i) end
  return table.concat(items, separator)
end

-- Those for C++26 need a newer compiler, so the ports test them.
local HEADERS = {}
for _, header in ipairs(files.list "include/albedo") do
  if not header:find "^cxx26" then table.insert(HEADERS, header) end
end

for _, compiler in ipairs { "gcc", "clang" } do
  local c11 = { compiler, "-xc", "-std=c11" }

  describe("under " .. compiler, function()
    for _, header in ipairs(HEADERS) do
      it(header .. " compiles alone, as C11 and as C++17", function()
        local source = ("#include <albedo/%s>\nint main(void) { return 0; }\n"):format(header)
        if not header:find "^cxx" then -- Those are for generated C++ alone.
          assert_compiles(shell.join(c11, { "-Wpedantic" }), source)
        end
        assert_compiles({ compiler, "-xc++", "-std=c++17", "-Wpedantic" }, source)
      end)
    end

    local prelude = [[
      #include <albedo/describe.h>
      typedef struct S { float x; const char *text; int pair[2]; } S;
      int count;
      int twice(int n);
    ]]

    it("descriptions give no warning", function()
      assert_compiles(c11, '#include "tests/fixtures/registry/describe/fleet.c"')
    end)

    it("describe.h knows every word of the descriptors", function()
      local source = { prelude, "extern const alb_container list;" }
      local arguments = { NAME = "(x)", STRING = '("x")', NUMBER = "(1)", RANGE = "(0, 1)",
        CONTAINER = "(list)", META = "(key, 1)", REQUIRES = "(kind_of, 1)", PLAIN = "" }
      local table_of_words = files.read "include/albedo/describe_internal.h"
      for id in files.read("include/albedo/descriptor.h"):gmatch "\n  ALB_WORD_([%u_]+)" do
        local word = id:lower()
        local shape = table_of_words:match(("_%s ALB_WORD_%s, ALB_(%%u+)_"):format(word, id))
        assert.is_string(shape, word)
        table.insert(source, ("ALB_OPAQUE(T%s, %s%s);"):format(id, word, arguments[shape]))
      end
      assert_compiles(c11, table.concat(source, "\n"))
    end)

    it("descriptions take 256 items, 16 parameters and 8 words", function()
      assert_compiles(c11, prelude .. ([[
        struct Wide { %s; }; ALB_STRUCT(struct Wide, %s);
        _Static_assert(sizeof alb_members_Wide == 256 * sizeof(alb_field_desc), "all listed");
        void many(%s); ALB_FUNCTION((void, many), %s);
        ALB_OPAQUE(Old, %s);]]):format(repeated("int f#", 256, "; "),
        repeated("(int, f#)", 256, ", "), repeated("int", 16, ", "),
        repeated("(int, p#)", 16, ", "), repeated('was("n#")', 8, ", ")))
    end)

    for _, case in ipairs {
      { "ALB_STRUCT(S, (int, x));", "S.x does not have the type int" },
      { "ALB_STRUCT(S, (char *, text));", "S.text does not have the type char *" },
      { "ALB_STRUCT(S, (int[3], pair));", "S.pair does not have the type int[3]" },
      { "ALB_STRUCT(S, (float, y));", "no member named 'y'" },
      { "ALB_STRUCT(S, (float, x, reedonly));", "reedonly" },
      { "ALB_GLOBAL(long, count);", "count does not have the type long" },
      { "ALB_FUNCTION((float, twice), (int, n));", "twice does not have the type float" },
      { "ALB_FUNCTION((int, twice), (long, n));", "twice does not have the type int" },
      { "ALB_FUNCTION((int, twice));", "twice does not have the type int" },
      { ("enum E { %s }; ALB_ENUM(enum E, %s);"):format(
        repeated("E#", 257, ","), repeated("E#", 257, ",")), "more_than_256_items_in_a_list" },
      { ("ALB_FUNCTION((int, twice), %s);"):format(repeated("(int, p#)", 17, ",")),
        "more_than_16_parameters" },
      { ("ALB_OPAQUE(Old, %s);"):format(repeated("hidden", 9, ",")), "more_than_8_words" },
    } do
      it("refuses " .. case[1]:sub(1, 50), function()
        local result = compile(c11, prelude .. case[1])
        assert.equal(1, result.status)
        expect.contains(case[2], result.stderr)
      end)
    end
  end)
end
