-- `albedo test`.
local build = require "tests.spec.support.build"
local driver = require "tests.spec.driver.driver"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"

local passed, passing, test = driver.passed, driver.passing, driver.run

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
    local result = build.albedo { "test", "samples/scenes", "--out", files.temp_dir() }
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
    expect.contains("'radius'\n  called from a.lua:5\n  at step", result.stdout)
  end)

  it("shows only the user's lines for an error in a callback", function()
    local result = test({ ["a.lua"] = [[scene("x", function(s)
      s:ground {} s:sphere { radius = 1 }
      s.world.on_contact = function() error "ouch" end
      s:step()
    end)]] }, "a.lua")
    expect.contains("\n  a.lua:3: ouch\n  called from a.lua:4\n  at step", result.stdout)
  end)

  it("finds files at any depth, in order, once each", function()
    local result = test({
      ["s/b.lua"] = "require '_shared'\n" .. passing "b",
      ["s/a/deep_spec.lua"] = "\xEF\xBB\xBF" .. passing "deep":gsub("\n", "\r\n"),
      ["s/_shared.lua"] = "assert(... == '_shared')",
      ["s/.hidden/c.lua"] = passing "hidden",
      ["s/stubs.d.lua"] = passing "stubs",
      ["s/c.scene.json"] = files.read(files.root .. "/samples/scenes/landing.scene.json"),
      ["s/other.json"] = "?",
      ["s/notes.txt"] = passing "notes",
      ["named.scene"] = passing "named",
    }, "s", "./s/b.lua", "named.scene")
    assert.same({ "deep", "b", "a capsule lands on a crate", "named" }, passed(result))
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

  it("lists scenes without running them or their hooks", function()
    local text = "setup(function() os.exit(1) end)\n" .. passing "x" .. passing "x"
    local result = test({ ["a.lua"] = MIXED, ["b.lua"] = text }, "a.lua", "b.lua", "--list",
      "--filter", "a ball f", "--filter", "^x")
    assert.equal(0, result.status)
    assert.equal("a.lua:2: a ball falls\na.lua:3: a ball floats\nb.lua:2: x\nb.lua:3: x (2)\n",
      result.stdout)
    assert.equal(1, test({ ["a.lua"] = "?" }, ".", "--list").status)
  end)

  it("runs on a user's engine, and fails once if that does not load", function()
    local contents = {
      ["a.lua"] = "scene('moves', function(s) s:raycast({ 0, 1, 0 }, { 0, -1, 0 }) end)\n"
        .. "scene('still', function(s) s:sphere { radius = 1 } end)",
      ["b.lua"] = passing "b",
      ["_mine.lua"] = "return { add = function() return {} end, contact = function() end }",
      ["_crash.lua"] = driver.signal "sigabrt",
    }
    local result, folder = test(contents, "a.lua", "--engine", "_mine.lua")
    assert.same({ 0, { "still" }, { "moves" } },
      { result.status, passed(result), driver.names(result, "skip") })
    for engine, message in pairs {
      ["gone.lua"] = "cannot open gone.lua",
      ["_crash.lua"] = "a worker crashed with signal SIGABRT while loading the engine",
    } do
      result = driver.run_in(folder, ".", "--engine", engine, "--jobs", "2")
      assert.equal(1, result.status)
      expect.contains(message, result.stdout)
      expect.contains("0 passed, 1 failed", result.stdout)
    end
  end)

  it("fails if its output is lost, and still writes its report", function()
    local folder = files.temp_dir { ["a.lua"] = "it('a', function() print(('x'):rep(1e5)) end)" }
    for _, words in ipairs { "a.lua --shard 1/1 --junit a.xml", "a.lua --tap", "a.lua --list",
      "--merge a.xml", "--help" } do
      local result = driver.script(folder, "albedo test " .. words .. " >/dev/full")
      assert.same({ 1, "albedo test: cannot write to standard output: No space left on device\n" },
        { result.status, result.stderr })
    end
  end)

  it("shows first the bodies that a failure is about", function()
    local result = test({ ["a.lua"] = [[scene("x", function(s)
      local balls = {}
      for i = 1, 30 do balls[i] = s:sphere { radius = 1, pos = { 3 * i, 5, 0 } } end
      local ground = s:ground {}
      s:state(balls[20])
      assert.touching(balls[25], ground)
    end)]] }, "a.lua")
    assert.matches("t = 0 s\n    sphere 25:[^\n]*\n    ground:[^\n]*\n    sphere 20:[^\n]*\n"
      .. "    sphere 1:", result.stdout)
  end)

  it("gives 2 for wrong usage, and 0 for --help", function()
    for message, args in pairs {
      ["no scene file or folder given"] = {},
      ["'--junit' requires an argument"] = { ".", "--junit" },
      ["unknown option '--worker'"] = { "--worker" },
      ["--jobs takes a whole number from 1 to 1024, not '0'"] = { ".", "--jobs", "0" },
      ["--shard takes I/N with I from 1 to N, such as 2/4, not '0/2'"] = { ".", "--shard=0/2" },
      ["not '3/2'"] = { ".", "--shard=3/2" },
      ["--timeout takes seconds from 0 to 1e6, not '5s'"] = { ".", "--timeout", "5s" },
      ["--record needs --golden"] = { ".", "--record" },
      ["--shard does not go with --merge"] = { "--merge", "a.xml", "--shard", "1/1" },
    } do
      local result = test({}, table.unpack(args))
      assert.equal(2, result.status)
      expect.contains(message, result.stderr)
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
    return driver.junit(folder .. "/new/report.xml")
  end

  it("counts and explains every result", function()
    local root, cases = report { ["a.lua"] = MIXED, ["b.lua"] = "?" }
    assert.same({ "7", "2", "2", "1" },
      { root.attr.tests, root.attr.failures, root.attr.errors, root.attr.skipped })
    local last = driver.children(root, "testsuite")[2]
    assert.same({ "./b.lua", "1" }, { last.attr.name, last.attr.errors })
    assert.same({ "-", "failure", "error", "failure", "skipped", "-", "error" },
      driver.column(cases, "outcome"))
    assert.same({ "a ball floats", "3" }, { cases[2].name, cases[2].line })
    expect.contains("did you mean 'radius'?", cases[3].message)
  end)

  it("gives Jenkins a package and a class for each file", function()
    local root = report { ["a.lua"] = passing "a", ["v1.2/b.c.lua"] = passing "b",
      ["v1.2/d.scene.json"] = "?" }
    local names = {}
    for i, suite in ipairs(driver.children(root, "testsuite")) do
      names[i] = driver.children(suite, "testcase")[1].attr.classname
    end
    assert.same({ "a", "v1_2.b_c", "v1_2.d" }, names)
  end)

  it("keeps any name, message or output as text", function()
    local text = [=[scene("<é> & '\"\0\xff", function() print "</a>\1" error "]]>\27" end)]=]
    local _, cases = report { ["a.lua"] = text }
    assert.equal("<é> & '\"\u{FFFD}\u{FFFD}", cases[1].name)
    expect.contains("]]>\u{FFFD}", cases[1].message)
    assert.equal("</a>\u{FFFD}\n", cases[1].output)
  end)

  it("fails if the report cannot be written", function()
    for _, target in ipairs { "a.lua/report.xml", "/dev/full" } do
      local result = test({ ["a.lua"] = passing "a" }, ".", "--junit", target)
      assert.equal(1, result.status)
      expect.contains("cannot write " .. target, result.stderr)
    end
  end)
end)

describe("albedo test --tap", function()
  it("prints nothing but TAP, whatever scenes print or are called", function()
    local result = test({ ["a.lua"] = [[
      it("a # TODO\nb", function() print "not ok 9\n1..9" end)
      it("fails", function() assert(false, "no\nok 7") end)
      pending "later"
    ]] }, "a.lua", "--tap")
    assert.equal(1, result.status)
    assert.equal("TAP version 13\nok 1 - a \\# TODO b\nnot ok 2 - fails\n"
      .. "ok 3 - later # SKIP pending\n1..3\n", (result.stdout:gsub("%f[^\n]# [^\n]*\n", "")))
    expect.contains("\n# | not ok 9\n", result.stdout)
    expect.contains("\n# a.lua:2: no\n# ok 7\n# rerun:", result.stdout)
  end)
end)

describe("albedo test on a terminal", function()
  local function on_terminal(variables)
    local text = "it('slow', function() require 'luv'.sleep(600) end)"
    local folder = files.temp_dir { ["a.lua"] = text }
    return driver.script(folder, variables .. " script -qec 'albedo test a.lua' /dev/null").stdout
  end

  it("shows progress, and erases it", function()
    local output = on_terminal "CI= NO_COLOR= TERM=xterm"
    expect.contains("[0/1] 0 failed: slow (", output)
    expect.contains("\r\27[K\27[32mok   \27[m slow\r\n", output)
  end)

  it("prints plain lines in CI", function()
    assert.equal("ok    slow\r\n\r\n1 passed, 0 failed, 0 skipped\r\n", on_terminal "CI=true")
  end)
end)

describe("albedo test --watch", function()
  it("runs again when a module, or the set of files, changes", function()
    local folder = files.temp_dir {
      ["s/a.lua"] = "io.open('log', 'w'):close() io.open('log'):close()\n"
        .. "it(require 'lib.name', function() end)",
      ["lib/name.lua"] = "return 'first'",
    }
    local result = driver.script(folder, [[
      albedo test s --watch >out 2>err & runner=$!
      trap 'kill $runner' EXIT
      await 'grep -q Watching err'
      echo "return 'second'" >lib/name.lua
      await '[ $(grep -c Watching err) = 2 ]'
      echo "it('third', function() end)" >s/b.lua
      await '[ $(grep -c Watching err) = 3 ]'
      sleep 0.6
      grep -h '^ok\|changed' out err]])
    assert.equal("ok    first\nok    second\nok    second\nok    third\n"
      .. "./lib/name.lua changed.\ns/b.lua changed.\n", result.stdout)
  end)
end)
