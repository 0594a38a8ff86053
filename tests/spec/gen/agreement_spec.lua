-- Puts every annotation, alone and in pairs, on declarations of many types. Whatever the generator
-- accepts must load, and the stubs must offer only the fields that a constructor takes.
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"

local prelude = [[
#include <stdint.h>
#include <albedo/container.h>
typedef struct V { float x; } V; typedef struct Opaque Opaque; typedef union U { int i; } U;
typedef struct Empty { int none[0]; } Empty; typedef void (*Hook)(void);
enum Side { LEFT, RIGHT }; typedef struct Id { int id; } ALB(handle) Id;
void id_free(Id id ALB(destroys));
void v_free(V *v ALB(destroys)); int v_test(const V *v);
#define v_drop v_free
static size_t none(void *field, size_t size) { return field && size ? 0 : 1; }
static void *at(void *field, size_t size, size_t i) { return (char *)field + size * i; }
static const void *key_at(void *field, size_t size, size_t i) { return at(field, size, i); }
static void *lookup(void *field, size_t size, const void *k) { return size && k ? field : 0; }
static const alb_container ops = {.count = none, .get = at, .key = key_at, .find = lookup};
]]

-- Arguments to try, by the table's letters or by the annotation's name.
local samples = {
  [""] = { "" }, s = { '("p")' }, n = { "(1)" }, i = { "(n)", "(o)" }, c = { "(ops)" },
  t = { "(int)", "(V *)" }, kv = { "(k, 1)" },
  nn = { "(0, 1)", "(UINT64_MAX, UINT64_MAX - 1)" },
  owned = { "", "(v_free)" }, base = { "", "(Opaque)" }, retained = { "", "(o)" },
  requires = { "(v_test)", "(v_test, 1)" }, operator = { '("+")' }, capacity = { "(room)" },
  len = { "(n)", "(3)", "(n * 2)", "(result)" }, handle = { "", "(v_test)" },
  indexed = { "(enum Side)" },
}

-- In these, ! is the annotations, $ a declarator of each type, and @ a number of its own.
local types = { "int %s", "V %s", "U %s", "V *%s", "V **%s", "const V *%s", "void *%s", "Hook %s",
  "Opaque *%s", "Empty *%s", "V *%s[2]", "Id %s" }
local places = {
  RECORD = { "struct S@ { int x; } !;" },
  ENUM = { "enum S@ { E@ } !;" },
  OPAQUE = { "typedef struct S@ S@ !;" },
  OTHER = { "enum S@ { E@ ! };" },
  GLOBAL = { "extern $ !;", name = "g@" },
  FIELD = { "struct S@ { $ !; int n, room; V *o; };",
    "struct S@ { V *x ALB(owned) !; int n, room; };", "union S@ { int n; V *x !; };", name = "x" },
  PARAMETER = { "void f@($ !, int n, V *o);", "void f@(V **x ALB(out) !, int *n ALB(out), V *o);",
    name = "x" },
  CALLBACK_PARAMETER = { "void f@(void (*g)($ !, int n, V *o));",
    "void f@(void (*g)(V **x ALB(out) !));", name = "x" },
  CALLBACK = { "typedef $ !; void f@(C@ g);", name = "(*C@)(int n, V *o)" },
  FUNCTION = { "$ !;", "int f@(const char *n, ...) !;",
    "struct S@ { int x; }; void f@(struct S@ *o) !;",
    "struct S@ { int x; }; int f@(const struct S@ *o) !;",
    "struct S@ { int x; }; struct S@ f@(void) !;",
    "struct S@ { int x; }; _Bool f@(struct S@ *o, int n) !;",
    "struct S@ { int x; }; void f@(const struct S@ *o, V *saved) !;", name = "f@(int n, V *o)" },
}
local groups = {
  PARAMETERS = "PARAMETER CALLBACK_PARAMETER", RESULTS = "FUNCTION CALLBACK",
  VALUES = "FIELD PARAMETER CALLBACK_PARAMETER GLOBAL",
  ANYTHING = "RECORD ENUM FIELD PARAMETER CALLBACK_PARAMETER GLOBAL FUNCTION OPAQUE OTHER",
}

local function read_table()
  local rows = {}
  local text = files.read "reflect/registry/annotations.def"
  for name, bits, letters in text:gmatch '\nANNOTATION%((%S+), %S+ ([^"]+)"([^"]*)"' do
    local row = { name = name, places = {}, uses = {} }
    for bit in bits:gmatch "ON_([%u_]+)" do
      for place in (groups[bit] or bit):gmatch "%S+" do row.places[place] = true end
    end
    for i, arguments in ipairs(samples[name] or samples[letters:match "%a*"]) do
      row.uses[i] = name .. arguments
    end
    rows[#rows + 1] = row
  end
  return rows
end

-- These have no bearing on any other annotation, so they go in no pair.
local inert = " was hidden meta label group step color normalized transient net_transient "

local function goes_in_pairs(row, place)
  return row.places[place] and not inert:find(" " .. row.name .. " ", 1, true)
end

local function declarations(place)
  local list = {}
  for _, template in ipairs(places[place]) do
    for _, type in ipairs(template:find "%$" and types or { "" }) do
      local is_array_result = type:find "%[" and places[place].name:find "%("
      if not is_array_result then
        list[#list + 1] = template:gsub("%$", type:format(places[place].name))
      end
    end
  end
  return list
end

local function make_cases(rows, place)
  local cases = {}
  local function add(words, row)
    for _, declaration in ipairs(declarations(place)) do
      local text = declaration:gsub("!", "ALB(" .. words .. ")"):gsub("@", #cases + 1)
      cases[#cases + 1] = { text = text, row = row }
    end
  end
  for i, row in ipairs(rows) do
    for _, use in ipairs(row.uses) do
      add(use, row)
      for j = i + 1, #rows do
        if goes_in_pairs(row, place) and goes_in_pairs(rows[j], place) then
          for _, other in ipairs(rows[j].uses) do add(use .. ", " .. other) end
        end
      end
    end
  end
  return cases
end

--- Drops the lines that the generator refuses until it accepts the rest. It stops after each stage
--- that finds errors, so this takes a few rounds.
local function accepted(cases)
  while true do
    local lines = {}
    for i, case in ipairs(cases) do lines[i] = case.text end
    local game = project.new(prelude .. "#line 1\n" .. table.concat(lines, "\n"))
    local result = game:gen()
    if result.status == 0 then return cases, game end
    local refused, kept = {}, {}
    for line in result.stderr:gmatch "game%.h:(%d+): error" do refused[tonumber(line)] = true end
    assert(next(refused), result.stderr)
    for i, case in ipairs(cases) do
      if not refused[i] then kept[#kept + 1] = case end
    end
    cases = kept
  end
end

-- A constructor says "read-only" before it looks at the value.
local try_offered_fields = [[
  local stubs, tried = io.open "game.d.lua":read "a", 0
  for name, fields in stubs:gmatch "@class game%.init%.(%w+)(.-)\n\n" do
    for field in fields:gmatch "@field (%w+)" do
      local _, message = pcall(m[name], { [field] = print })
      assert(not tostring(message):find "read%-only", message)
      tried = tried + 1
    end
  end
  for _ in pairs(m) do end
  print(tried)
]]

describe("the generator and the registry", function()
  local rows = read_table()

  for place in pairs(places) do
    it("agree on the annotations at the place " .. place, function()
      local cases, game = accepted(make_cases(rows, place))
      local seen = {}
      for _, case in ipairs(cases) do seen[case.row or case] = true end
      for _, row in ipairs(rows) do
        -- These need a partner, or else go to the typedef and not to its signature.
        local is_excused = row.name == "element" or row.name == "key" or row.name == "capacity"
          or row.name == "live"
          or place == "CALLBACK" and row.places.OTHER
        if not is_excused then assert.equal(row.places[place], seen[row], row.name) end
      end
      local result = game:albedo { "build", "game", "game.h", "--", "-O0" }
      assert.equal(0, result.status, result.stderr)
      assert.is_true(tonumber(game:run(try_offered_fields)) > 0)
    end)
  end

  it("share their table with the macros of describe.h", function()
    local macros = files.read "include/albedo/describe_internal.h"
    for _, row in ipairs(rows) do
      local macro = ("ALB_KNOWN_WORD_%s ALB_WORD_%s,"):format(row.name, row.name:upper())
      assert.truthy(macros:find(macro, 1, true), row.name)
    end
  end)
end)
