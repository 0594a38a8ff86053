-- The scene library, on the sandbox.
local albedo = require "albedo"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local sandbox = require "sandbox"
local scene = require("albedo.scene").define(require "busted", require "albedo.scene.sandbox")

local function xyz(v) return { v.x, v.y, v.z } end

describe("a scene's bodies", function()
  scene("take every common option", function(s)
    local body = s:capsule {
      radius = 0.25, height = 2, name = "me", pos = { 1, 2, 3 }, rot = { x = 1, w = 0 },
      vel = sandbox.Vec3(4, 5, 6), spin = { y = 7 }, mass = 80, friction = 0.25,
      restitution = 0.75, mode = "kinematic", upright = true,
    }
    assert.same({ 0.25, 2 }, { body.shape.capsule.radius, body.shape.capsule.height })
    assert.same({ { 1, 2, 3 }, { 1, 0, 0 }, { 4, 5, 6 }, { 0, 7, 0 } },
      { xyz(body.pos), xyz(body.rot), xyz(body.vel), xyz(body.spin) })
    assert.same({ "me", 80, 0.25, 0.75, sandbox.BodyMode.kinematic, true },
      { body.name, body.mass, body.friction, body.restitution, body.mode, body.upright })
  end)

  scene("act on the engine when written", function(s)
    local ball = s:sphere { radius = 1 }
    ball.vel.x = 2
    s:run(0.5)
    ball.mode = "static"
    s:run(0.5)
    assert.near(1, ball.pos.x, 1e-12)
  end)

  scene("rest on a plane at its offset", function(s)
    s:plane { normal = { 0, 3, 0 }, offset = 2 }
    local crate = s:box { size = { 1, 0.5, 1 }, pos = { 0, 2.5, 0 } }
    s:run(2)
    assert.near(2.25, crate.pos.y, 1e-6)
  end)

  scene("topple unless upright", function(s)
    s:ground()
    local free = s:capsule { radius = 0.3, height = 1.6, pos = { 0, 0.8, 0 }, vel = { 2, 0, 0 } }
    local held =
      s:capsule { radius = 0.3, height = 1.6, pos = { 0, 0.8, 5 }, vel = free.vel, upright = true }
    s:run(3)
    assert.near(0.3, free.pos.y, 1e-3)
    assert.near(0.8, held.pos.y, 1e-6)
    assert.equal(0, (held.rot:to_axis_angle()))
  end)

  scene("give contacts at their present poses, whatever their modes", function(s)
    local ground, ball = s:ground {}, s:sphere { radius = 1, pos = { 0, 2, 0 }, mode = "static" }
    assert.is_nil(s:contact(ball, ground))
    ball.pos.y = 0.75
    assert.equal(0.25, s:contact(ball, ground).depth)
    assert.same({ 0, 1, 0 }, xyz(s:contact(ball, ground).normal))
    assert.same({ 0, -1, 0 }, xyz(s:contact(ground, ball).normal))
  end)
end)

describe("a scene's time", function()
  scene("is counted in steps", function(s)
    assert.same({ 0, 1 / 240 }, { s.time, s.dt })
    local times = {}
    s:run(1, function(t) table.insert(times, t) end)
    assert.same({ 240, s.dt, 1, 1 }, { #times, times[1], times[240], s.time })
    for _ = 1, 10 do s:run(0.1) end
    s:step()
    s:step(239)
    assert.same({ 3, 720 }, { s.time, s.world.steps })
  end)

  scene("waits no longer than it must", function(s)
    assert.equal("now", s:wait_until(function() return "now" end))
    assert.equal(0, s.time)
    s:wait_until(function(t) return t >= 0.5 end, 0.5)
    assert.equal(0.5, s.time)
    expect.raises("not met within 0.25 s", s.wait_until, s, function() end, 0.25)
    assert.equal(0.75, s.time)
  end)

  scene("leaves a follower on its path, at the path's velocity", function(s)
    local function path(t)
      return { 3 * t, 1, 0 }, sandbox.quat_from_axis_angle({ 0, 1, 0 }, 2 * t)
    end
    local function on_path(body)
      local pos, rot = path(s.time)
      assert.same(pos, xyz(body.pos))
      assert.is_true(albedo.equal(rot, body.rot))
    end
    local crate = s:box { size = { 1, 1, 1 } }
    s:run(0.25)
    s:follow(crate, path)
    on_path(crate)
    s:run(4, function()
      on_path(crate)
      assert.near(3, crate.vel.x, 1e-9)
      assert.near(2, crate.spin.y, 1e-9)
    end)
  end)

  scene("lets a follower change paths, go free or be removed", function(s)
    local ball, other = s:sphere { radius = 1 }, s:sphere { radius = 1 }
    s:follow(other, function() return { 0, 9, 0 } end)
    s:follow(ball, function() return { 0, -9, 0 } end)
    s:follow(ball, function(t) return { t * t, 0, 0 } end)
    s:run(1)
    assert.same({ 1, 0, 0 }, xyz(ball.pos))
    s:follow(ball, nil)
    s.world:remove(other)
    s:run(1)
    assert.near(3, ball.pos.x, 0.01)
  end)
end)

describe("a mistake in a scene", function()
  -- Each is on one line, which the error must name.
  local mistakes = {
    ["s:sphere has no option 'raduis' (did you mean 'radius'?)"] =
      function(s) s:sphere { raduis = 1 } end,
    ["(did you mean 'pos'?)"] = function(s) s:sphere { radius = 1, position = {} } end,
    ["no option 'colour' (there are: damping, "] = function(s) s:ground { colour = 1 } end,
    ["s:ground has no option 'normal'"] = function(s) s:ground { normal = { 1, 0, 0 } } end,
    ["s:box has no option 'radius'"] = function(s) s:box { radius = 1 } end,
    ["s:sphere has no option 'id'"] = function(s) s:sphere { radius = 1, id = 1 } end,
    ["s:capsule needs the option 'height'"] = function(s) s:capsule { radius = 1 } end,
    ["each option must be named, got 2"] = function(s) s:sphere { 2 } end,
    ["the options must be a table, got 1"] = function(s) s:sphere(1) end,
    ["radius must be a finite number above 0, got -1"] = function(s) s:sphere { radius = -1 } end,
    ["mass must be a finite number above 0, got the string '1'"] =
      function(s) s:ground { mass = "1" } end,
    ["statik"] = function(s) s:ground { mode = "statik" } end,
    ["size.z must be a finite number"] = function(s) s:box { size = { x = 1, y = 1 } } end,
    ["at least twice the radius"] = function(s) s:capsule { radius = 1, height = 1 } end,
    ["a plane must be static or kinematic"] = function(s) s:ground { mode = "dynamic" } end,
    ["body 'ground': vel.x is 1e+300"] = function(s) s:ground().vel.x = 1e300 s:step() end,
    ["a scene has no 'shpere' (did you mean 'sphere'?)"] = function(s) s:shpere {} end,
    ["write s:run(...), with a colon"] = function(s) s.run(1) end,
    ["s.dt cannot be set"] = function(s) s.dt = 0.1 end,
    ["s:run: the time must be a number of seconds"] = function(s) s:run(0 / 0) end,
    ["s:run: argument 2 must be a function, got 3"] = function(s) s:run(1, 3) end,
    ["must be a whole number, 0 or more, got 0.5"] = function(s) s:step(0.5) end,
    ["s:wait_until: argument 1 must be a function"] = function(s) s:wait_until(true) end,
    ["not met within 10 s"] = function(s) s:wait_until(function() end) end,
    ["the path returned no position"] = function(s) s:follow(s:ground(), function() end) end,
    ["position must be 3 numbers"] =
      function(s) s:follow(s:ground(), function(t) return t, 0, 0 end) end,
    ["argument 2 must be a body that is in this scene"] = function(s) s:contact(s:ground()) end,
    ["s:state: argument 1, 'ground', has been removed"] =
      function(s) local ground = s:ground() s:remove(ground) s:state(ground) end,
    ["argument 1 must be a body that is in this scene"] = function(s) s:follow(sandbox.Body()) end,
    ["pos must be 3 numbers {x, y, z}, got a table of 2"] =
      function(s) s:ground { pos = { 1, 2 } } end,
    ["rot must be 4 numbers"] = function(s) s:ground { rot = { 0, 1, 0 } } end,
    ["vel has no 'Y'"] = function(s) s:ground { vel = { Y = 1 } } end,
    ["pos.y must be a finite number, got nan"] = function(s) s:ground { pos = { 0, 0 / 0, 0 } } end,
    ["(did you mean 'degrees'?)"] = function(s) s:ground { rot = { axis = {}, Degree = 1 } } end,
    ["(did you mean 'restitution'?)"] = function(s) s:ground { bounce = 1 } end,
    ["points[2] must be 3 numbers"] = function(s) s:hull { points = { { 0, 0, 0 }, { 1 } } } end,
    ["s:hull needs either"] = function(s) s:hull {} end,
    ["tests/spec/scenes/none.obj: No such file"] = function(s) s:mesh { file = "none.obj" } end,
    ["got the zero vector"] = function(s) s:raycast({ 0, 0, 0 }, { 0, 0, 0 }) end,
    ["(did you mean 'hinge'?)"] = function(s) s:joint("hing", s:ground(), {}) end,
    ["s:joint needs the option 'axis'"] = function(s) s:joint("slider", s:ground(), {}) end,
    ["(did you mean 'seconds'?)"] = function(s) s:force(s:ground(), {}, { second = 1 }) end,
    ["a generator has no 'poze'"] = function(s) s:random():poze() end,
    ["s:plot: the value must be a number"] = function(s) s:plot("pos", s:ground().pos) end,
    ["3 numbers, got 1, 2, nil"] = function(s) s:state(s:ground()).pos:dot { 1, 2 } end,
    ["two different bodies"] = function(s) local a = s:ground() s:contact(a, a) end,
  }
  for message, mistake in pairs(mistakes) do
    scene("says: " .. message, function(s)
      local where = debug.getinfo(mistake, "S")
      local got = expect.raises(message, mistake, s)
      assert.equal(where.short_src .. ":" .. where.linedefined, got:match "^.-:%d+")
      assert.is_nil(got:find "albedo/scene")
    end)
  end

  it("is put at the scene's line when a tail call has erased its own", function()
    local folder = files.temp_dir { ["a.lua"] = "\nscene('a', function(s) return s:ground(1) end)" }
    local result = build.albedo({ "test", "a.lua" }, { cwd = folder })
    expect.contains("a.lua:2: s:ground: the options must be a table", result.stdout)
  end)

  local kept, ball
  scene("cannot reach a scene", function(s)
    kept, ball = s, s:sphere { radius = 1 }
    assert.is_true(albedo.valid(ball))
  end)
  it("that has ended", function()
    assert.is_false(albedo.valid(ball))
    expect.raises("this scene has ended", kept.step, kept)
  end)
end)
