-- The length of a step, and changing a body's state.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local scenes = require "tests.spec.support.scenes"

local function passes(play, options)
  local result = scenes.one(play, options)
  assert.same({ "passed" }, { result.status, result.message })
end

describe("the step", function()
  it("can be swept over, and counts for falls, forces and paths", function()
    local results = scenes.play(function(scene)
      scene("falls", { hz = { 30, 49, 60 } }, function(s, case)
        local ball, pushed = s:sphere { radius = 1 }, s:sphere { radius = 1, pos = { 0, 0, 9 } }
        local led = s:sphere { radius = 1, pos = { 0, 0, -9 } }
        s:force(pushed, { 1, 0, 0 }, { seconds = 1 })
        s:follow(led, function(t) return { 3 * t, 0, -9 } end)
        s:timestep(1 / case.hz)
        s:run(2)
        assert.same({ 2, 1 / case.hz }, { s.time, s.dt })
        assert.near(-9.81 * (2 + s.dt), s:state(ball).pos.y, 1e-9)
        assert.near(1, s:state(pushed).vel.x, 1e-9)
        assert.near({ 3, 0, 0 }, s:state(led).vel, 1e-9)
      end)
    end)
    for i = 1, 3 do assert.same({ "passed" }, { results[i].status, results[i].message }) end
  end)

  it("may be given to s:step, so long as it stays the same", function()
    passes(function(s)
      s:step(1, 1 / 60)
      s:step(2, 1 / 60)
      assert.equal(3 / 60, s.time)
    end)
  end)

  for message, play in pairs {
    ["s:step: the step cannot change from 0.00416667 s"] = function(s) s:step() s:step(1, 0.1) end,
    ["s:timestep: the step cannot change"] = function(s) s:step() s:timestep(0.1) end,
    ["from 1e-6 to 1, such as 1 / 60, got 60"] = function(s) s:timestep(60) end,
    ["write s:timestep(dt)"] = function(s) s.dt = 0.1 end,
  } do
    it("is refused: " .. message, function() expect.contains(message, scenes.one(play).message) end)
  end

  it("comes from --dt, unless the scene sets it", function()
    local folder = files.temp_dir {
      ["a.lua"] = [[
        scene("given", function(s) assert.equal(1 / 60, s.dt) end)
        scene("own", function(s) s:timestep(0.1) s:step() assert.equal(0.1, s.time) end)
        scene("fails", function() error "no" end)]],
      ["b.scene.json"] = [[{ "dt": 0.5, "run": 1, "expect": [{ "body": "b", "pos.y": -7.3575 }],
        "bodies": [{ "shape": "sphere", "name": "b", "radius": 1 }] }]],
    }
    local run = build.albedo({ "test", ".", "--dt", "1/60" }, { cwd = folder })
    expect.contains("3 passed, 1 failed", run.stdout)
    expect.contains(" --dt 1/60", run.stdout)
    for _, word in ipairs { "60", "1/0", "0/0", "fast" } do
      run = build.albedo({ "test", ".", "--dt", word }, { cwd = folder })
      assert.equal(2, run.status)
      expect.contains("--dt takes seconds from 1e-6 to 1", run.stderr)
    end
  end)
end)

describe("s:set", function()
  it("changes what it is given, and takes back a whole state", function()
    passes(function(s)
      s:gravity { 0, 0, 0 }
      local ball = s:sphere { radius = 1, spin = { 0, 1, 0 } }
      local before = s:state(ball)
      s:set(ball, { vel = { 2, 0, 0 }, mode = "kinematic" })
      s:run(1)
      local after = s:state(ball)
      assert.near({ 2, 0, 0 }, after.pos, 1e-9)
      assert.same({ "kinematic", 1 }, { after.mode, after.spin.y })
      s:set(ball, before)
      assert.same(before, s:state(ball))
    end)
  end)

  it("takes a body off its path when it becomes dynamic", function()
    passes(function(s)
      local ball = s:sphere { radius = 1 }
      s:follow(ball, function() return { 0, 0, 0 } end)
      s:set(ball, { mode = "dynamic" })
      s:run(1)
      assert.is_true(s:state(ball).pos.y < -4)
    end)
  end)

  it("names a wrong field", function()
    expect.contains("s:set has no option 'velocity' (did you mean 'vel'?)",
      scenes.one(function(s) s:set(s:sphere { radius = 1 }, { velocity = 1 }) end).message)
  end)
end)
