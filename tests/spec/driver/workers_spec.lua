-- Worker processes: sharing out scenes, and surviving them.
local build = require "tests.spec.support.build"
local driver = require "tests.spec.driver.driver"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"

local passed, passing, test = driver.passed, driver.passing, driver.run

local function scene_of(name, body)
  return ("scene(%q, function(s) %s end)\n"):format(name, body)
end

describe("a worker that dies", function()
  for _, jobs in ipairs { "1", "3" } do
    it("fails one scene, with --jobs " .. jobs, function()
      local result, folder = test({
        ["a.lua"] = passing "first"
          .. scene_of("aborts", "io.write 'last words' " .. driver.signal "sigabrt")
          .. scene_of("is killed", driver.signal "sigkill")
          .. scene_of("exits", "os.exit(0)")
          .. scene_of("scribbles", "os.execute 'echo hello >&3; sleep 600'")
          .. passing "last",
      }, "a.lua", "--jobs", jobs, "--junit", "r.xml")
      assert.equal(1, result.status)
      local _, cases = driver.junit(folder .. "/r.xml")
      assert.same({ "-", "error", "error", "error", "error", "-" }, driver.column(cases, "outcome"))
      expect.contains("a.lua:2: crashed with signal SIGABRT", cases[2].message)
      assert.equal("last words", cases[2].output)
      expect.contains("a.lua:3: crashed with signal SIGKILL", cases[3].message)
      expect.contains("a.lua:4: ended its process with exit status 0", cases[4].message)
      expect.contains("a.lua:5: wrote to descriptor 3", cases[5].message)
    end)
  end

  it("is stopped at the limit, in a scene or while loading", function()
    local result = test({
      ["a.lua"] = scene_of("hangs", "os.execute 'sleep 600'") .. passing "after",
      ["b.lua"] = "os.execute 'sleep 600'",
    }, "a.lua", "b.lua", "--timeout", "2", "--jobs", "2")
    assert.same({ 1, { "after" } }, { result.status, passed(result) })
    expect.contains("a.lua:1: timed out: still running at the limit of 2 s", result.stdout)
    expect.contains("b.lua: timed out: still running at the limit of 2 s (--timeout) while loading",
      result.stdout)
  end)

  it("fails just the block that it was loading, setting up or tearing down", function()
    local result = test({ ["a.lua"] = ([[
      describe("body", function() DIE end)
      describe("setup", function() setup(function() DIE end) it("a", function() end) end)
      describe("teardown", function() teardown(function() DIE end) it("b", function() end) end)
      describe("hook", function() before_each(function() DIE end) it("c", function() end) end)
      it("d", function() end)
    ]]):gsub("DIE", "os.exit(3)") }, "a.lua", "--jobs", "2")
    assert.same({ "teardown b", "d" }, passed(result))
    assert.same({ "body", "setup", "teardown", "hook c" }, driver.names(result, "ERROR"))
    for line, during in ipairs { " while loading", " in setup", " in teardown", "" } do
      expect.contains(("a.lua:%d: ended its process with exit status 3%s\n"):format(line, during),
        result.stdout)
    end
    expect.contains("2 passed, 4 failed, 1 skipped", result.stdout)
  end)
end)

describe("when the runner is stopped", function()
  local HANGS = passing "quick" .. scene_of("hangs", [[
    os.execute "sleep 600 & echo $! $PPID >part; mv part pids"
    while true do end]]) .. passing "never"

  for signal, status in pairs { INT = 130, TERM = 143, KILL = 137 } do
    it("by SIG" .. signal .. ", no worker is left, nor what it started", function()
      local folder = files.temp_dir { ["a.lua"] = HANGS }
      local result = driver.script(folder, ([[
        albedo test a.lua --jobs 1 --junit r.xml >out & runner=$!
        await '[ -f pids ]'
        kill -%s $runner; wait $runner; echo $?
        for pid in $(cat pids); do await "! grep -qs '^State:.[^Z]' /proc/$pid/status"; done
      ]]):format(signal))
      assert.equal(status .. "\n", result.stdout)
      if signal == "KILL" then return assert.equal("", files.read(folder .. "/r.xml")) end
      local _, cases = driver.junit(folder .. "/r.xml")
      assert.same({ "-", "skipped", "skipped", "error" }, driver.column(cases, "outcome"))
      assert.equal("interrupted by SIG" .. signal, cases[4].message)
    end)
  end
end)

describe("workers", function()
  it("share the scenes of one file, and report in its order", function()
    local result = test({ ["a.lua"] = [[
      local function await(name) while not io.open(name) do require "luv".sleep(10) end end
      describe("two", function()
        it("waits for the last", function() await "done" end)
        for i = 1, 3 do it(i, function() end) end
        it("last", function() io.open("done", "w"):close() end)
      end)
    ]] }, ".", "--jobs", "2")
    assert.same({ "two waits for the last", "two 1", "two 2", "two 3", "two last" }, passed(result))
  end)

  it("run each scene once", function()
    local _, folder = test({ ["a.lua"] = [[
      for block = 0, 9 do
        describe(block, function()
          describe("inner", function()
            for i = 1, 20 do
              it(i, function() io.open("log", "a"):write(block * 20 + i, "\n"):close() end)
            end
          end)
        end)
      end
    ]] }, ".", "--jobs", "3")
    assert.equal(0, driver.script(folder, "sort -n log | cmp - <(seq 200)").status)
  end)

  it("run hooks as busted does", function()
    local text = [[
      local function say(word) return function() io.write(word, " ") end end
      setup(say "setup") teardown(say "teardown") lazy_setup(say "lazy") after_each(say "after")
      local made
      describe("outer", function()
        setup(function() made = "made" end)
        before_each(say "before")
        describe("inner", function()
          it(made, function() finally(say "finally") say(made)() end)
        end)
        pending("never", say "never")
        it("next", say "next")
      end)
      insulate("a", function() _G.leak = 1 it("sets", say "sets") end)
      it("reads", function() say(tostring(_G.leak))() end)
    ]]
    local result, folder = test({ ["a.lua"] = text }, ".", "--jobs", "1")
    local printed = ""
    for words in result.stdout:gmatch "| ([^\n]*)" do printed = printed .. words end
    files.write(folder .. "/quiet.lua", "return function() return { subscribe = type } end")
    local stock = driver.script(folder,
      build.lua .. ' "$(command -v busted)" -o ./quiet.lua a.lua')
    expect.contains("setup lazy before made finally after", stock.stdout)
    assert.equal(stock.stdout, printed)
  end)

  it("blame a failed hook on each scene that needed it", function()
    local result = test({ ["a.lua"] = [[
      for _, hook in ipairs { "lazy_setup", "after_each" } do
        describe(hook, function()
          local hooks = { lazy_setup = lazy_setup, after_each = after_each }
          hooks[hook](function() error "broken" end)
          it("a", function() end) it("b", function() end)
        end)
      end
    ]] }, "a.lua", "--jobs", "1")
    assert.same({ "lazy_setup a", "lazy_setup b", "after_each a", "after_each b" },
      driver.names(result, "ERROR"))
    assert.equal(4, select(2, result.stdout:gsub("a.lua:4: broken", "")))
  end)

  it("give each scene the same hash alone, in a suite and at any --jobs", function()
    local folder = files.temp_dir { ["a.lua"] = [[
      for name, height in pairs { low = 1, middle = 2, high = 3, higher = 4, top = 5 } do
        scene(name, function(s)
          s:ground {}
          for _, y in pairs { a = 0, b = 1.1, c = 2.2, d = 3.3 } do
            s:box { size = { 1, 1, 1 }, pos = { math.random() / 2, height + y, 0 } }
          end
          s:run(1.5)
        end)
      end
    ]] }
    local one = driver.run_in(folder, ".", "--jobs", "1").stdout
    assert.equal(one, driver.run_in(folder, ".", "--jobs", "3").stdout)
    local alone = driver.run_in(folder, ".", "--filter", "top").stdout
    local hash = alone:match "^ok    top  %[(%x+)%]\n"
    expect.contains(("top  [%s]"):format(hash), one)
    assert.equal(1, select(2, one:gsub(hash, "")))
  end)

  it("refuse a file whose scenes change from one loading to the next", function()
    local text = "for i = 1, 2 do it(i .. ' ' .. require 'luv'.os_getpid(), os.exit) end"
    local result = test({ ["a.lua"] = text }, "a.lua", "--jobs", "1")
    expect.contains("a.lua: defines other scenes each time it is loaded", result.stdout)
  end)

  it("keep the start and the end of a flood of output", function()
    local text = "it('loud', function() for i = 1, 2e4 do print(('%99d'):format(i)) end end)"
    local result = test({ ["a.lua"] = text .. passing "next" }, ".")
    assert.same({ "loud", "next" }, passed(result))
    expect.contains(" 1\n", result.stdout)
    expect.contains(("| [%d bytes left out]\n"):format(2000000 - 512 * 1024), result.stdout)
    expect.contains(" 20000\nok    next", result.stdout)
  end)
end)
