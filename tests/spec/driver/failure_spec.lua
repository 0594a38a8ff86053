-- What a failure shows, and the files that it leaves.
local driver = require "tests.spec.driver.driver"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"

local test = driver.run

local FALLS = [[
scene("hovers", function(s)
  local ball = s:sphere { name = "ball", radius = 1, pos = { 2, 0, 0 }, vel = { 1, 0, 0 } }
  s:gravity { 0, 0, 0 }
  s:random()
  s:run(0.5)
  %s
end)
]]
local WRONG = FALLS:format "assert.near(7, ball.pos.x, 0.25)"

local function written(result, label) return result.stdout:match(label .. ": +([^\n]+)") end

describe("a failure", function()
  it("shows its line, step, time, poses, values and seeds, and where its files are", function()
    local result, folder = test({ ["a.lua"] = WRONG }, "a.lua", "--seed", "42", "--out", "x/y")
    for _, part in ipairs {
      "FAIL hovers (a.lua:1)\n  a.lua:6: ", "wanted: 7", "got:    2.5", "at step 120, t = 0.5 s",
      "ball: pos (2.5, 0, 0) rot (0, 0, 0, 1) vel (1, 0, 0)\n", "seeds:   42\n",
      "picture: x/y/a.hovers.", " test a.lua --filter '^hovers$' --seed 42 --out x/y\n",
    } do
      expect.contains(part, result.stdout)
    end
    expect.contains("<svg", files.read(folder .. "/" .. written(result, "picture")))
    expect.contains("hovers", files.read(folder .. "/" .. written(result, "replay")))
  end)

  it("shows the last whole step before a crash", function()
    local result, folder = test({ ["a.lua"] = FALLS:format(driver.signal "sigabrt") }, "a.lua")
    expect.contains("the last whole step was 120, t = 0.5 s\n    ball: pos (2.5,", result.stdout)
    expect.contains("SIGABRT", files.read(folder .. "/" .. written(result, "picture")))
    assert.is_true(files.exists(folder .. "/" .. written(result, "replay")))
  end)

  it("shows how far a scene got before it hung", function()
    local text = FALLS:format "while true do end"
    local result, folder = test({ ["a.lua"] = text }, "a.lua", "--timeout", "2")
    expect.contains("it got as far as step 120, t = 0.5 s\n    ball: pos (2.5,", result.stdout)
    expect.contains("timed out", files.read(folder .. "/" .. written(result, "picture")))
  end)

  it("shows the poses and the seed with which a collider crashed", function()
    local result = test({
      ["engine.lua"] = ([[return {
        add = function(_, _, options) return { pos = options.pos } end,
        place = function(_, body, pos) body.pos = pos end,
        contact = function(_, a) if a.pos.x == 7 then %s end end,
      }]]):format(driver.signal "sigabrt"),
      ["a.lua"] = [[scene("sweeps", function(s)
        local a = s:sphere { name = "a", radius = 1, mode = "static" }
        local b = s:sphere { radius = 1, mode = "static" }
        s:random(42)
        s:plot("asks too", function() s:contact(b, a) end)
        s:step(3)
        local x = 0
        assert.eventually(function()
          x = x + 1
          s:place(a, { x, 0, 0 })
          return s:contact(a, b)
        end)
      end)]],
    }, "a.lua", "--engine", "engine.lua")
    expect.contains("the last whole step was 9, t = 0.0375 s\n    a: pos (7, 0, 0)", result.stdout)
    expect.contains("seeds:   42", result.stdout)
  end)

  it("gives a command that reruns just that scene, and its own file names", function()
    local folder = files.temp_dir { ["-it's $a.lua"] = [[
      for _, name in ipairs { "a", "a", "a b", "../50% [x]*'\"$(touch no)`\n\0\xff\u{85}é" } do
        scene(name, function() error "no" end)
      end
    ]] }
    local all = driver.script(folder, "albedo test .")
    local names, count = driver.names(all, "ERROR"), 0
    for command in all.stdout:gmatch "rerun: +([^\n]+)" do
      count = count + 1
      assert.same({ names[count] }, driver.names(driver.script(folder, command), "ERROR"))
    end
    assert.equal(4, count)
    assert.same({ "-it's $a.lua", "albedo-out" }, files.list(folder))
    assert.equal(8, #files.list(folder .. "/albedo-out", "^it%-s%-a%.[%w-]+%.%x+%.%a+$"))
  end)

  it("has no replay of another run, if it does not repeat", function()
    local text = "local runs = 0\nbefore_each(function() runs = runs + 1 end)\n"
      .. driver.passing "first" .. FALLS:format "assert(runs == 1)"
      .. "it('third', function() assert.equal(3, runs) end)"
    local result, folder = test({ ["a.lua"] = text }, "a.lua", "--jobs", "1")
    assert.same({ "first", "third" }, driver.passed(result))
    expect.contains("no replay: the scene went another way", result.stdout)
    assert.same({ written(result, "picture"):match "[^/]*$" }, files.list(folder .. "/albedo-out"))
  end)

  it("is still reported when its files cannot be written", function()
    local result = test({ ["a.lua"] = WRONG }, "a.lua", "--out", "a.lua")
    expect.contains("wanted: 7", result.stdout)
    expect.contains("note:    cannot write a.lua/", result.stdout)
  end)
end)

describe("a passing scene", function()
  it("writes files only with --replay", function()
    local _, folder = test({ ["a.lua"] = FALLS:format "require 'lfs'.chdir '..'" }, ".")
    assert.same({ "a.lua" }, files.list(folder))
    assert.equal(0, driver.run_in(folder, ".", "--replay").status)
    assert.equal(2, #files.list(folder .. "/albedo-out"))
    assert.equal(1, driver.run_in(folder, ".", "--replay", "--out", "a.lua").status)
  end)
end)
