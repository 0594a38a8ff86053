-- The scenes' extensions of luassert.
local expect = require "tests.spec.support.expect"
local sandbox = require "sandbox"
local scenes = require "tests.spec.support.scenes"
local scene = require("albedo.scene").define(require "busted", require "albedo.scene.sandbox")

local NAN = 0 / 0
local QUARTER = { axis = { 0, 0, 1 }, degrees = 90 }

local function sunk(s)
  return s:sphere { name = "ball", radius = 1, pos = { 0, 0.75, 0 } }, s:ground {}
end

local function ball(s) return s:sphere { name = "ball", radius = 1 } end

describe("an assertion that holds", function()
  it("compares numbers, vectors and rotations of any make", function()
    assert.near(1, 1.05, 0.1)
    assert.near("1", "1.05", "0.1")
    assert.near(math.huge, math.huge, 0)
    assert.near({ 1, 2, 3 }, sandbox.Vec3(1, 2, 3.05), 0.1)
    assert.is_not.near(sandbox.Vec3(), { x = 0.08, y = 0.08, z = 0 }, 0.1)
    assert.near({ 0, 0, 0, 1 }, sandbox.Quat(0, 0, 0, -1), 0)
    assert.within_degrees(QUARTER, sandbox.quat_from_axis_angle({ 0, 0, 1 }, math.rad(91)), 1.001)
    assert.is_not.within_degrees({ 1, 0, 0 }, { 5, 1e-8, 0 }, 1e-7)
    assert.within_degrees(math.rad(179), math.rad(-179), 2.001)
  end)

  scene("takes as much time as it needs", function(s)
    local body = ball(s)
    assert.always(function() return body.vel.y <= 0 end, 0.5)
    assert.equal(0.5, s.time)
    assert.eventually(function(t) assert.near(1, t, 1e-9) end)
    assert.equal(1, s.time)
    assert.always(function() assert.near(0, body.pos.x, 0) end, 0.25)
    assert.always(function() assert(body.vel.y < 0) end, 0)
    assert.is_not.at_rest(body)
    body.mode, body.vel = "static", { 0, 0, 0 }
    assert.at_rest(body, { seconds = 0.75 })
    assert.equal(2, s.time)
  end)
end)

describe("an assertion that fails", function()
  -- Each is on one line, which the failure must name.
  local failures = {
    ["wanted: 1 within 0.1\ngot:    1.5, off by 0.5"] = function() assert.near(1, 1.5, 0.1) end,
    ["why\nassert.near failed"] = function() assert.near(1, 2, 0, "why") end,
    ["wanted: not 1 within 1"] = function() assert.is_not.near(1, 1, 1) end,
    ["wanted: (0, 0, 0) within 1\ngot:    (3, 4, 0), off by 5"] =
      function() assert.near({ 0, 0, 0 }, sandbox.Vec3(3, 4, 0), 1) end,
    ["nan, 0, 0)"] = function() assert.near({ 0, 0, 0 }, { NAN, 0, 0 }, 1) end,
    ["wanted: not 2 within 1"] = function() assert.is_not.near(2, NAN, 1) end,
    ["wanted: not (0, 0, 0)"] = function() assert.is_not.near({ 0, 0, 0 }, { NAN, 0, 0 }, 1) end,
    ["wanted: not (1, 0, 0)"] =
      function() assert.is_not.within_degrees({ 1, 0, 0 }, { NAN, 0, 0 }, 1) end,
    ["off by 45 degrees"] = function() assert.within_degrees({ 1, 0, 0 }, { 1, 1, 0 }, 1) end,
    ["off by 90 degrees"] = function() assert.within_degrees(QUARTER, sandbox.Quat(), 1) end,
    ["off by inf degrees"] = function() assert.within_degrees({ 1, 0, 0 }, { 0, 0, 0 }, 1) end,
    ["wanted: a contact between 'ball' and 'plane 2'\ngot:    no contact"] =
      function(s) assert.touching(ball(s), s:plane { normal = { 0, 1, 0 }, offset = -5 }) end,
    ["got:    depth 0.25, normal (0, 1, 0)"] = function(s) assert.is_not.touching(sunk(s)) end,
    ["depth off by 0.05 m"] =
      function(s) local a, b = sunk(s) assert.touching(a, b, { depth = 0.2 }) end,
    ["normal off by 180 degrees"] =
      function(s) local a, b = sunk(s) assert.touching(b, a, { normal = { 0, 1, 0 } }) end,
    ["point off by"] =
      function(s) local a, b = sunk(s) assert.touching(a, b, { point = { 1, 0, 0 } }) end,
    ["for 1 s\ngot:    at step 120 (t = 0.5 s), false, 7"] =
      function() assert.always(function(t) return t < 0.5, 7 end, 1) end,
    ["wanted: 0 within 0.1\n        got:    0.104166666667"] =
      function() assert.always(function(t) assert.near(0, t, 0.1) end, 1) end,
    ["assertion failed!"] = function() assert.always(function() assert(false) end, 1) end,
    ["no result and no assertion"] = function() assert.always(function() end, 1) end,
    ["true within 10 s\ngot:    at step 2400"] =
      function() assert.eventually(function() return nil end) end,
    ["at step 1 (t = 0.00416667 s), speed 0.0409 m/s"] = function(s) assert.at_rest(ball(s)) end,
    ["spin (0, 1, 0)"] = function(s) assert.at_rest(s:sphere { radius = 1, spin = { y = 1 } }) end,
  }
  local mistakes = {
    ["argument 1 must be 3 numbers"] = function() assert.near({ 1, 2 }, { 1, 2, 0 }, 1) end,
    ["argument 2 must be a number, got nil"] = function() assert.near(1, nil, 1) end,
    ["the tolerance must be a number, got true"] = function() assert.near(1, 1, true) end,
    ["the time must be a number of seconds"] = function() assert.always(print) end,
    ["(did you mean 'depth'?)"] =
      function(s) local a, b = sunk(s) assert.touching(a, b, { dpeth = 1 }) end,
    ["attempt to index a number"] = function() assert.eventually(function(t) return t.x end) end,
    ["no exact reference for a plane and a plane"] =
      function(s) s:reference(s:ground(), s:ground()) end,
  }
  for status, cases in pairs { failed = failures, error = mistakes } do
    for message, play in pairs(cases) do
      it("says: " .. message:gsub("%s+", " "), function()
        local result = scenes.one(play)
        expect.contains(message, result.message)
        assert.same({ status, scenes.place_of(play) },
          { result.status, result.message:match "^.-:%d+" })
      end)
    end
  end

  it("says so if it needs a scene", function()
    expect.raises("assert.always works only inside a scene", assert.always, print, 1)
  end)
end)
