-- `albedo test`.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local lom = require "lxp.lom"
local shell = require "tests.spec.support.shell"

local function passing(name) return ("scene(%q, function(s) s:step() end)\n"):format(name) end

-- Runs in a new folder that holds `contents`.
local function test(contents, ...)
  local folder = files.temp_dir(contents)
  return build.albedo({ "test", ... }, { cwd = folder }), folder
end

local function passed(result)
  local names = {}
  for name in result.stdout:gmatch "%f[^\n\0]ok +([^\n]*)" do table.insert(names, name) end
  return names
end

local MIXED = [[
describe("a ball", function()
  scene("falls", function(s) s:step() end)
  scene("floats", function(s)
    s:run(1, function() assert.near(1, s.time, 1e-9) end)
  end)
  scene("is misspelt", function(s)
    s:sphere { radios = 1 }
  end)
  scene("never lands", function(s) s:wait_until(function() end, 0.1) end)
  pending("swims")
  it("adds up", function() assert.equal(2, 1 + 1) end)
end)
]]

describe("albedo test", function()
  it("passes the sample scenes", function()
    local result = build.albedo { "test", "samples/scenes" }
    assert.equal(0, result.status, result.stdout .. result.stderr)
    assert.is_true(#passed(result) >= 6)
  end)

  it("goes on after a failure, and says where each was", function()
    local result = test({ ["a.lua"] = MIXED }, "a.lua")
    assert.equal(1, result.status)
    assert.same({ "a ball falls", "a ball adds up" }, passed(result))
    expect.contains("FAIL a ball floats (a.lua:3)\n  a.lua:4: assert.near failed", result.stdout)
    expect.contains("ERROR a ball is misspelt (a.lua:6)\n  a.lua:7: s:sphere has", result.stdout)
    expect.contains("FAIL a ball never lands (a.lua:9)\n  a.lua:9: s:wait_until", result.stdout)
    expect.contains("2 passed, 3 failed, 1 skipped", result.stdout)
  end)

  it("names the callers of a helper that fails", function()
    local text = "local function ball(s)\n s:sphere {}\nend\nscene('x', function(s)\n ball(s)\nend)"
    local result = test({ ["a.lua"] = text }, "a.lua")
    expect.contains("'radius'\n  called from a.lua:5\n\n", result.stdout)
  end)

  it("shows only the user's lines for an error in a callback", function()
    local result = test({ ["a.lua"] = [[scene("x", function(s)
      s:ground {} s:sphere { radius = 1 }
      s.world.on_contact = function() error "ouch" end
      s:step()
    end)]] }, "a.lua")
    expect.contains("\n  a.lua:3: ouch\n  called from a.lua:4\n\n", result.stdout)
  end)

  it("finds files at any depth, in order, once each", function()
    local result = test({
      ["s/b.lua"] = "require '_shared'\n" .. passing "b",
      ["s/a/deep_spec.lua"] = "\xEF\xBB\xBF" .. passing "deep":gsub("\n", "\r\n"),
      ["s/_shared.lua"] = "assert(... == '_shared')",
      ["s/.hidden/c.lua"] = passing "hidden",
      ["s/stubs.d.lua"] = passing "stubs",
      ["s/notes.txt"] = passing "notes",
      ["named.scene"] = passing "named",
    }, "s", "./s/b.lua", "named.scene")
    assert.same({ "deep", "b", "named" }, passed(result))
    assert.equal(0, result.status)
  end)

  it("filters by text or pattern on the full name", function()
    local contents = { ["a.lua"] = MIXED .. passing "head-on (50%" }
    local result = test(contents, ".", "--filter", "^a ball fa.ls$", "--filter=head-on (50%")
    assert.same({ "a ball falls", "head-on (50%" }, passed(result))
    assert.equal(0, result.status)
  end)

  it("fails when it finds no scene", function()
    for message, args in pairs {
      ["found no scene in empty"] = { "empty" },
      ["found no scene that matches --filter in a.lua"] = { "a.lua", "--filter", "zzz" },
      ["gone.lua: no such file or folder"] = { "a.lua", "gone.lua" },
    } do
      local result = test({ ["empty/e.lua"] = "", ["a.lua"] = passing "a" }, table.unpack(args))
      assert.equal(1, result.status)
      expect.contains(message, result.stdout .. result.stderr)
    end
  end)

  it("fails on an error outside a scene, and runs the other files", function()
    for message, text in pairs {
      ["bad.lua:1: unexpected symbol"] = "?",
      ["bad.lua:1: early"] = "error 'early'",
      ["bad.lua:1: hook"] = "before_each(function() error 'hook' end)\n" .. passing "x",
      ['bad.lua:1: write scene("name"'] = "scene('no function')",
      ["bad.lua:2: a scene cannot hold"] = "scene('outer', function()\n" .. passing "x" .. "end)",
    } do
      local result = test({ ["bad.lua"] = text, ["good.lua"] = passing "good" }, ".")
      assert.equal(1, result.status)
      expect.contains(message, result.stdout)
      assert.same({ "good" }, passed(result))
    end
  end)

  it("gives 2 for wrong usage, and 0 for --help", function()
    for _, args in ipairs { {}, { ".", "--junit" }, { ".", "--nonsense" } } do
      local result = test({}, table.unpack(args))
      assert.equal(2, result.status)
      expect.contains("usage: albedo test", result.stderr)
    end
    local help = test({}, "--help")
    assert.equal(0, help.status)
    expect.contains("--filter PATTERN", help.stdout)
  end)
end)

describe("albedo test --junit", function()
  local function report(contents)
    local _, folder = test(contents, ".", "--junit", "new/report.xml")
    return assert(lom.parse(files.read(folder .. "/new/report.xml")))
  end

  local function children(element, tag)
    local found = {}
    for child in lom.list_children(element, tag) do table.insert(found, child) end
    return found
  end

  it("counts and explains every result", function()
    local root = report { ["a.lua"] = MIXED, ["b.lua"] = "?" }
    assert.same({ "7", "2", "2", "1" },
      { root.attr.tests, root.attr.failures, root.attr.errors, root.attr.skipped })
    local suites = children(root, "testsuite")
    assert.same({ "./b.lua", "1" }, { suites[1].attr.name, suites[1].attr.errors })
    local cases, outcomes = children(suites[2], "testcase"), {}
    for i, case in ipairs(cases) do outcomes[i] = (children(case)[1] or { tag = "-" }).tag end
    assert.same({ "-", "failure", "error", "failure", "skipped", "-" }, outcomes)
    assert.same({ "a ball floats", "3" }, { cases[2].attr.name, cases[2].attr.line })
    expect.contains("did you mean 'radius'?", children(cases[3])[1][1])
  end)

  it("keeps any name or message as text", function()
    local text = [=[scene("<é> & '\"\0\xff", function() error "]]>\27" end)]=]
    local root = report { ["a.lua"] = text }
    local case = children(children(root)[1])[1]
    assert.equal("<é> & '\"\u{FFFD}\u{FFFD}", case.attr.name)
    expect.contains("]]>\u{FFFD}", children(case)[1][1])
  end)

  it("fails if the report cannot be written", function()
    local folder = files.temp_dir { ["a.lua"] = passing "a" }
    for _, target in ipairs { "a.lua/report.xml", "/dev/full" } do
      local result = shell.run({ build.command, "test", ".", "--junit", target }, { cwd = folder })
      assert.equal(1, result.status)
      expect.contains("cannot write " .. target, result.stderr)
    end
  end)
end)
