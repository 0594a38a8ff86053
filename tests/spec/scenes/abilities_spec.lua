-- What an adapter may state, add and decline.
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local load_engine = require("albedo.scene.engine").load
local scenes = require "tests.spec.support.scenes"

local function loaded(members)
  local text = [[
    local engine = { name = "flat", %s }
    engine.add = engine.add or function(_, shape, options) return { shape = shape, o = options } end
    engine.contact = engine.contact or function() end
    return engine]]
  return load_engine(files.temp_dir { ["engine.lua"] = text:format(members) } .. "/engine.lua")
end

local function play(members, scene, observer)
  return scenes.one(scene, { engine = assert(loaded(members)), observer = observer })
end

describe("an adapter's precision", function()
  local CONTACT = [[contact = function()
    return { depth = 0.5 + 5e-6, normal = { 1, 1e-3, 0 }, point = { 0, 0, 0 } }
  end, precision = ]]

  for precision, status in pairs {
    ["nil"] = "failed", ["'double'"] = "failed", ["'single'"] = "passed",
    ["{ within = 1e-5 }"] = "failed", ["{ within = 1e-5, degrees = 0.06 }"] = "passed",
  } do
    it("sets the default tolerances: " .. precision, function()
      for _, scene in ipairs {
        function(s)
          assert.exact_contact(s:sphere { radius = 1, pos = { 1.5, 0, 0 } },
            s:sphere { radius = 1 })
        end,
        function()
          assert.near(0, 5e-6)
          assert.within_degrees(0, 1e-3)
        end,
      } do
        assert.equal(status, play(CONTACT .. precision, scene).status)
      end
    end)
  end

  it("can be read by a scene", function()
    local precision
    play("precision = 'single'", function(s) precision = s.precision end)
    assert.same({ within = 1e-5, degrees = 0.1, speed = 1e-2 }, precision)
  end)
end)

describe("an adapter", function()
  local OWN = [[shapes = { "sphere", "torus" }, joints = { "rope" },
    options = function(kind) return ({ torus = { "size" }, rope = { "length" } })[kind] or {} end,
    joint = function(_, kind, _, _, options) return { kind, options.length } end,
    methods = {
      wake = function(world, body) return type(world), body.shape end,
      drown = function() return nil, "unsupported" end,
    }]]

  it("adds shapes, joints and methods", function()
    local frame
    local result = play(OWN, function(s)
      s:needs("torus", "rope", "wake", "joint")
      local ring = s:torus { size = 2, pos = { 0, 1, 0 } }
      assert.same({ 2, 1 }, { ring.o.size, s:state(ring).pos.y })
      assert.same({ "rope", 3 }, s:joint("rope", ring, { length = 3 }))
      assert.same({ "table", "torus" }, { s:wake(ring) })
    end, { ended = function(probe) frame = probe.frame() end })
    assert.same({ "passed" }, { result.status, result.message })
    assert.equal("torus", frame.bodies[1].shape.kind)
  end)

  for message, scene in pairs {
    ["error: s:torus has no option 'sise' (did you mean 'size'?)"] = function(s)
      s:torus { sise = 1 }
    end,
    ["error: a scene has no 'wak' (did you mean 'wake'?)"] = function(s) s:wak() end,
    ["error: the kind cannot be 'rop' (did you mean 'rope'?)"] = function(s) s:joint "rop" end,
    ["skipped: has no joint 'slider'"] = function(s)
      s:joint("slider", s:torus {}, { axis = { 1, 0, 0 } })
    end,
    ["skipped: does not support this s:drown"] = function(s) s:drown() end,
    ["skipped: has no 'cone', which this scene needs"] = function(s) s:needs("torus", "cone") end,
    ["skipped: shape 'torus', which has no exact reference"] = function(s)
      assert.exact_contact(s:torus {}, s:sphere { radius = 1 })
    end,
  } do
    it("gives " .. message, function()
      local result, status, text = play(OWN, scene), message:match "(%a+): (.*)"
      assert.equal(status, result.status)
      expect.contains(text, result.message)
    end)
  end

  it("declines a body, as a 2D engine must", function()
    local flat = [[add = function(_, _, options)
      if options.pos.z ~= 0 then return nil, "unsupported", "it is off the plane" end
      return {}
    end]]
    local function at(z) return function(s) s:sphere { radius = 1, pos = { 0, 0, z } } end end
    assert.equal("passed", play(flat, at(0)).status)
    local result = play(flat, at(1))
    assert.equal("skipped", result.status)
    expect.contains("'flat' does not support this s:sphere: it is off the plane", result.message)
  end)

  local BALL = { shape = "sphere", radius = 1 }
  for lack, scene in pairs {
    ["shape 'compound'"] = function(s) s:compound { parts = { BALL } } end,
    ["shape 'heightfield'"] = function(s) s:heightfield { heights = { { 0, 0 }, { 0, 0 } } } end,
    ["option 'sensor'"] = function(s) s:sphere { radius = 1, sensor = true } end,
    ["'set'"] = function(s) s:set(s:sphere { radius = 1 }, { vel = { 1, 0, 0 } }) end,
    ["'sweep'"] = function(s) s:sweep(s:sphere { radius = 1 }, { 1, 0, 0 }) end,
    ["'distance'"] = function(s) s:distance(s:sphere { radius = 1 }, s:ground {}) end,
  } do
    it("that lists nothing has no " .. lack, function()
      expect.contains("has no " .. lack, play("", scene).message)
    end)
  end

  it("must have the shapes of a compound's parts", function()
    local function scene(s) s:compound { parts = { BALL } } end
    expect.contains("has no shape 'sphere'", play("shapes = { 'compound', 'box' }", scene).message)
  end)

  for members, message in pairs {
    ["precision = 'half'"] = 'precision must be "single", "double" or a table',
    ["precision = { witin = 1 }"] = "precision has no option 'witin' (did you mean 'within'?)",
    ["methods = { step = print }"] = "a method cannot be 'step', which every scene has",
    ["methods = { wake = 1 }"] = "methods.wake must be a function",
    ["shapes = { 'my shape' }"] = "shapes[1] must be a name that Lua can call",
    ["joints = { 'hinje' }"] = "joints[1] cannot be 'hinje' (did you mean 'hinge'?)",
  } do
    it("is refused: " .. message, function()
      expect.contains(message, select(2, loaded(members)))
    end)
  end
end)
