-- Random cases, and how one that fails is shrunk and printed.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local scenes = require "tests.spec.support.scenes"

local function passes(play, options)
  local result = scenes.one(play, options)
  assert.same({ "passed" }, { result.status, result.message })
end

-- Returns the last case that was checked, which is the smallest, and the report.
local function shrunk(draw, holds, n)
  local last
  local result = scenes.one(function(s)
    s:for_all(n or 200, draw, function(case)
      last = case
      assert.is_true(holds(case))
    end)
  end)
  assert.equal("failed", result.status, result.message)
  return last, result.message
end

-- Plays the scene in a report, which must fail too. Returns its text and its message.
local function pasted(report)
  local text = assert(report:match "\n(scene%(.-\nend%))\n", report)
  local result = scenes.play(function(scene)
    assert(load(text, "=pasted", "t", setmetatable({ scene = scene, assert = assert }, {
      __index = _G,
    })))()
  end)[1]
  assert.equal("failed", result.status, text .. "\n" .. tostring(result.message))
  return text, result.message
end

describe("random:integer", function()
  it("gives each whole number from low to high about equally often", function()
    passes(function(s)
      local random, counts = s:random(1), { [-1] = 0, [0] = 0, 0, 0, 0 }
      for _ = 1, 5000 do
        local n = random:integer(-1, 3)
        counts[n] = counts[n] + 1
      end
      for n = -1, 3 do assert.near(1000, counts[n], 100) end
      assert.equal("integer", math.type(random:integer(7.0, 7.0)))
      assert.is_true(math.abs(random:integer(math.mininteger, math.maxinteger)) > 1 << 40)
    end)
  end)

  for message, bounds in pairs {
    ["high must be at least 2, got 1"] = { 2, 1 },
    ["low must be a whole number, got 0.5"] = { 0.5, 1 },
    ["high must be a whole number, got nil"] = { 6 },
  } do
    it("says: " .. message, function()
      local function play(s) s:random():integer(bounds[1], bounds[2]) end
      expect.contains(message, scenes.one(play).message)
    end)
  end
end)

describe("shrinking", function()
  it("finds the least integer that fails", function()
    local function integer(low, high)
      return function(random) return random:integer(low, high) end
    end
    assert.equal(123457, shrunk(integer(0, 1 << 40), function(n) return n < 123457 end))
    assert.equal(-5, shrunk(integer(-9, 99), function(n) return n % 7 ~= 2 end))
    assert.equal(1, shrunk(integer(math.mininteger, math.maxinteger), function(n) return n < 1 end))
  end)

  it("rounds numbers, within their range", function()
    local function number(random) return random:number(1.25, 9) end
    assert.equal(3.15, shrunk(number, function(x) return x < 3.141 or x > 3.159 end, 2000))
    assert.equal(1.3, shrunk(number, function(x) return x > 1.39 end))
  end)

  it("simplifies directions and rotations", function()
    local case = shrunk(function(random) return { random:direction(), random:rotation() } end,
      function(case) return case[1].z > -0.5 or (case[2] * { 0, 1, 0 }).y > 0.5 end)
    assert.near({ 0, 0, -1 }, case[1], 0)
    assert.near({ axis = { 1, 0, 0 }, degrees = 90 }, case[2], 1e-15)
  end)

  it("takes elements out of the middle of a list", function()
    local list = shrunk(function(random)
      local list = {}
      for i = 1, random:integer(0, 30) do list[i] = { random:integer(0, 99), random:point(1) } end
      return list
    end, function(list)
      local seen = {}
      for _, item in ipairs(list) do seen[item[1]] = true end
      return not (seen[77] and seen[88])
    end)
    assert.same({ 2, 77 + 88 }, { #list, list[1][1] + list[2][1] })
  end)

  it("does not stray to a case that fails in another way", function()
    local message = scenes.one(function(s)
      s:for_all(20, function(random) return random:number(0, 5) end, function(radius)
        s:sphere { radius = radius } -- a radius of 0 is an error
        assert.is_true(radius > 9)
      end)
    end).message
    assert.matches("local case = [1-5]\n", message)
  end)
end)

describe("s:for_all", function()
  it("starts each case from the same scene, and leaves that", function()
    passes(function(s)
      local ball, count = s:sphere { radius = 0.5, vel = { 1, 0, 0 } }, 0
      s:run(0.5)
      local before = s:state(ball)
      s:for_all(5, function(random) return random:point(9) end, function(pos)
        assert.same({ before, 0.5, 1 }, { s:state(ball), s.time, #s.world.bodies })
        s:joint("ball", ball, s:box { size = { 1, 1, 1 }, pos = pos }, { anchor = pos })
        s:gravity { 0, 5, 0 }
        s:force(ball, { 9, 0, 0 }, { seconds = 9 })
        s:run(0.1)
        s:follow(ball, function() return pos end)
        count = count + 1
      end)
      s:run(0.5)
      assert.near({ 1, -9.81, 0 }, s:state(ball).vel, 1e-9)
      assert.same({ 5, 0 }, { count, #s.world.joints })
    end)
  end)

  it("reports the share that fail, and the worst error", function()
    local count, worst = 0, 0
    local message = scenes.one(function(s)
      local random = s:random(3)
      for _ = 1, 400 do
        local x = random:number()
        count, worst = count + (x > 0.75 and 1 or 0), math.max(worst, x)
      end
      s:for_all(400, function(own) return own:number() end, function(x) assert.near(0, x, 0.75) end)
    end, { seed = 3 }).message
    expect.contains(("failed in %d of 400 cases (%.3g%%)"):format(count, count / 4), message)
    expect.contains(("worst:  off by %.3g (limit 0.75)"):format(worst), message)
  end)

  it("prints only the bodies and the moves that matter", function()
    local text = pasted(scenes.one(function(s)
      s:timestep(1 / 60)
      s:sphere { name = "far", radius = 1, pos = { 99, 0, 0 } }
      local wall = s:box { name = "the wall", size = { 1, 1, 1 }, mode = "static" }
      s:for_all(50, function(random) return { random:pose(1) } end, function(pose)
        for i = 1, 5 do s:sphere { radius = 0.1, pos = { 0, 9, i } } end
        local me = s:capsule { name = "end", radius = 0.1, height = 1, mode = "kinematic" }
        s:run(0.1, function(t) s:place(me, { t, 9, 9 }) end)
        s:place(me, pose[1] + { 0, 0.25, 0 }, pose[2])
        assert.is_not.touching(me, wall)
      end)
    end).message)
    assert.equal([[
scene("one, shrunk", function(s)
  s:timestep(1 / 60)
  local the_wall = s:box { name = "the wall", size = { 1, 1, 1 }, mode = "static" }
  local body = s:capsule { name = "end", radius = 0.1, height = 1, mode = "kinematic" }
  assert.is_not.touching(body, the_wall)
end)]], text)
  end)

  it("prints the steps that matter, and numbers at full precision", function()
    local report = scenes.one(function(s)
      s:ground {}
      s:for_all(5, function(random) return random:number(1, 2) end, function(height)
        local ball = s:sphere { radius = 0.1 + 0.2, pos = { 0, height + 1 / 3, 0 } }
        s:run(1)
        assert.touching(ball, s:sphere { radius = 0.5, pos = { 0, 1, 0 } },
          { normal = { 0, 1, 0 } })
      end)
    end).message
    local text, message = pasted(report)
    expect.contains("radius = 0.30000000000000004", text)
    expect.contains(message:match "wanted.*", report)
  end)

  it("prints the check itself, where an assertion has only its results", function()
    local report = scenes.one(function(s)
      local floor, limits = s:ground {}, { least = 0.75 }
      s:for_all(50, function(random) return { random:pose(1) } end, function(pose)
        local rod =
          s:capsule { radius = 0.1, height = 1, pos = pose[1] + { 0, 2, 0 }, rot = pose[2] }
        assert.is_true(s:distance(rod, floor).distance > limits.least)
      end)
    end).message
    local text = pasted(report)
    expect.contains('local floor = s:ground { mode = "static" }', text)
    expect.contains("vector.new(0, -", text)
  end)

  it("takes a result of false for a failure", function()
    local report = scenes.one(function(s)
      s:for_all(50, function(random) return random:integer(1, 9) end, function(n) return n < 5 end)
    end).message
    expect.contains("local case = 5\n", (pasted(report)))
  end)

  it("shrinks an error too, but passes on one that every case has", function()
    local function play(limit)
      return scenes.one(function(s)
        s:for_all(50, function(random) return random:integer(1, 99) end, function(n)
          if n >= limit then error "too much" end
        end)
      end)
    end
    assert.equal("error", play(40).status)
    expect.contains("local case = 40\n", play(40).message)
    assert.matches("^[^\n]*too much$", play(1).message)
  end)

  for message, play in pairs {
    ["the count must be a whole number from 1 to 1e6, got 0"] = function(s) s:for_all(0) end,
    ["s:for_all: check must be a function"] = function(s) s:for_all(1, print) end,
    ["has no 'intger' (did you mean 'integer'?)"] = function(s)
      s:for_all(9, function(random) return random:intger() end, print)
    end,
    ["a case removed 'ground'"] = function(s)
      local ground = s:ground {}
      s:for_all(2, type, function() s:remove(ground) end)
    end,
    ["within a case of another"] = function(s)
      s:for_all(1, type, function() s:for_all(1, type, type) end)
    end,
    ["has no 'fixed', which this scene needs"] = function(s)
      s:for_all(9, type, function() s:needs "fixed" end)
    end,
  } do
    it("says: " .. message, function() expect.contains(message, scenes.one(play).message) end)
  end

  it("leaves the smallest case for the report and the replay, with its bodies first", function()
    local folder = files.temp_dir { ["a.lua"] = [[
      scene("falls", function(s)
        for i = 1, 20 do s:sphere { radius = 0.1, pos = { i, 9, 0 } } end
        local floor = s:ground { name = "floor" }
        s:for_all(9, function(random) return random:number(1, 3) end, function(y)
          local me = s:sphere { name = "me", radius = 0.5, pos = { 0, y, 0 } }
          s:run(0.05)
          assert.is_true(s:state(me).vel.y > 0 or s:contact(me, floor) ~= nil)
        end)
      end)]] }
    local run = build.albedo({ "test", "a.lua" }, { cwd = folder })
    assert.matches("at step 12, t = 0.05 s\n +[mf]%a+: [^\n]*\n +[mf]%a+: ", run.stdout)
    assert.matches("replay: +albedo%-out/", run.stdout)
  end)
end)
