-- Events, rays, forces, joints, sweeps, random poses and the observer, on the sandbox.
local expect = require "tests.spec.support.expect"
local sandbox = require "sandbox"
local scenes = require "tests.spec.support.scenes"
local vector = require "albedo.scene.vector"
local scene = require("albedo.scene").define(require "busted", require "albedo.scene.sandbox")

describe("a scene's vectors", function()
  scene("mix with the engine's", function(s)
    local rot = { axis = { 0, 0, 1 }, degrees = 90 }
    local ball = s:sphere { radius = 1, pos = { 1, 0, 0 }, rot = rot }
    local up, turn = vector.new(0, 1, 0), vector.turn({ 1, 0, 0 }, math.pi / 2)
    assert.near({ 1, 2, 0 }, ball.pos + up * 2, 0)
    assert.near({ -1, 2, 0 }, 2 * up - ball.pos, 0)
    assert.near({ -1, 0, 0 }, s:state(ball).rot * up, 1e-15)
    assert.near({ 0, 0, 1 }, turn * up, 1e-15)
    assert.near({ 0, 0, 1 }, turn * ball.rot * { 1, 0, 0 }, 1e-15)
    ball.pos, ball.rot = up, turn
    assert.near({ 0, 0, 1 }, ball.rot * ball.pos, 1e-15)
  end)
end)

describe("a scene's queries", function()
  scene("go on after a listener's error has been caught", function(s)
    local ball = s:sphere { radius = 0.5, pos = { 0, 0.5, 0 } }
    s:on_contact(ball, s:ground {}, function() error "from the listener" end)
    expect.raises("from the listener", s.step, s)
    s:remove(ball)
    s:step()
    assert.equal(2 / 240, s.time)
  end)

  scene("report contacts as they begin and end", function(s)
    local ground = s:ground {}
    local ball = s:sphere { radius = 0.5, pos = { 0, 1, 0 }, restitution = 0.8 }
    s:sphere { radius = 0.5, pos = { 5, 0.5, 0 } }
    local heard = {}
    local own = s:on_contact(ball, function(event) table.insert(heard, event.phase) end)
    local reversed, all = s:on_contact(ground, ball), s:on_contact()
    s:run(0.6)
    assert.same({ { "begin", "end" }, 2, 2, 3 }, { heard, #own, #reversed, #all })
    assert.is_true(own[1].a == ball and own[1].b == ground)
    assert.near({ 0, 1, 0 }, own[1].normal, 0)
    assert.near({ 0, -1, 0 }, reversed[1].normal, 0)
    assert.near(math.sqrt(1 / 9.81), own[1].time, 2 * s.dt)
    assert.same({ 1, 0 }, { #s:contacts(), #s:contacts(ball) })
  end)

  scene("let an event remove a body", function(s)
    s:ground {}
    local ball = s:sphere { radius = 1, pos = { 0, 0.9, 0 } }
    local events = s:on_contact(ball, function(e) if e.phase == "begin" then s:remove(ball) end end)
    s:step(3)
    assert.same({ 2, 1 }, { #events, #s.world.bodies })
  end)

  scene("cast rays", function(s)
    local ground, ball = s:ground {}, s:sphere { radius = 1, pos = { 0, 2, 0 } }
    local hit = s:raycast({ 0, 5, 0 }, { 0, -9, 0 })
    assert.equal(ball, hit.body)
    assert.near(2, hit.distance, 1e-12)
    assert.near({ 0, 3, 0 }, hit.point, 1e-12)
    assert.equal(ground, s:raycast({ 0, 5, 0 }, { 0, -1, 0 }, { ignore = ball }).body)
    assert.is_nil(s:raycast({ 0, 5, 0 }, { 0, -1, 0 }, { reach = 1.9 }))
  end)

  scene("follow a change of shape in the reference", function(s)
    local ground, ball = s:ground {}, s:sphere { radius = 1, pos = { 0, 0.5, 0 } }
    assert.equal(0.5, s:reference(ball, ground).depth)
    ball.shape.sphere.radius = 2
    assert.equal(1.5, s:reference(ball, ground).depth)
    local added = s.world:add(sandbox.Body { pos = { 0, 0.25, 0 } })
    assert.equal(0.25, s:reference(added, ground).depth)
  end)
end)

describe("a scene's forces", function()
  scene("last a step, or as long as asked", function(s)
    s:gravity { 0, 0, 0 }
    local ball = s:sphere { radius = 1, mass = 2 }
    s:force(ball, { 480, 0, 0 })
    s:force(ball, function(t) return { 0, t < 0.25 and 8 or 16, 0 } end, { seconds = 0.5 })
    s:run(1)
    assert.near({ 1, 3, 0 }, ball.vel, 1e-12)
    s:impulse(ball, { 0, 0, 2 }, { at = ball.pos + sandbox.Vec3(0, 1, 0) })
    assert.near({ 1, 3, 1 }, ball.vel, 1e-12)
    assert.near({ 2.5, 0, 0 }, ball.spin, 1e-12)
  end)

  scene("are borne by joints until those are removed", function(s)
    local hook = s:sphere { radius = 0.1, mode = "static" }
    local bob = s:sphere { radius = 0.1, pos = { 0, -1, 0 } }
    local joint = s:joint("ball", bob, hook, { anchor = { 0, 0, 0 } })
    s:run(0.5)
    assert.at_rest(bob)
    s:remove(joint)
    s:run(1)
    assert.near(-9.81, bob.vel.y, 1e-3)
  end)
end)

describe("a sweep", function()
  it("makes a scene for each combination, at the user's line", function()
    local seen, line = {}, debug.getinfo(1, "l").currentline + 3
    local values = { mu = { 0.5, 1 }, at = { { 1, 2, 3 }, { name = "high" }, print } }
    local results = scenes.play(function(define)
      define("slides", values, function(_, case) table.insert(seen, case.mu) end)
    end)
    assert.same({ 0.5, 1, 0.5, 1, 0.5, 1 }, seen)
    assert.same(
      { "slides [at=(1, 2, 3), mu=0.5]", "slides [at=high, mu=1]", "slides [at=#3, mu=1]" },
      { results[1].name, results[4].name, results[6].name })
    assert.equal(line, results[6].line)
  end)

  scene("refuses a misspelt parameter", { angle = { 1 } }, function(_, case)
    expect.raises("(did you mean 'angle'?)", function() return case.angel end)
  end)

  it("refuses what is no list of values", function()
    expect.raises("the parameter x must be a table, got 1", scene, "a", { x = 1 }, print)
    expect.raises("must have at least 1, got 0", scene, "a", { x = {} }, print)
    expect.raises("a sweep needs a parameter", scene, "a", {}, print)
  end)
end)

describe("random poses", function()
  local function draw(seed, before)
    local drawn, seeds
    local observer = { ended = function(probe) seeds = probe.seeds() end }
    scenes.play(function(define)
      if before then define("other", before) end
      define("poses", function(s) drawn = { s:random():pose(2) } end)
    end, { observer = observer, seed = seed })
    return drawn, seeds[1]
  end

  it("depend on the seed alone", function()
    local pose, seed = draw()
    assert.same(pose, (draw(nil, function(s) s:random():number() math.random() end)))
    assert.same(pose, (draw(seed)))
    assert.is_not.same(pose, (draw(seed + 1)))
  end)

  scene("come from SplitMix64", function(s)
    assert.equal((0xe220a8397b1dcdaf >> 11) * 2 ^ -53, s:random(0):number())
  end)

  scene("favour no direction", function(s)
    local random, sum, squares = s:random(1), vector.new(0, 0, 0), 0
    for _ = 1, 2000 do
      local turned, direction = random:rotation() * { 0, 1, 0 }, random:direction()
      sum = sum + turned + direction + random:point { 1, 1, 1 }
      squares = squares + turned.y ^ 2 + direction.y ^ 2
    end
    assert.near({ 0, 0, 0 }, sum / 2000, 0.1)
    assert.near(2 / 3, squares / 2000, 0.03)
  end)
end)

describe("an observer", function()
  local function watch(play)
    local seen = { steps = 0 }
    local observer = { stepped = function() seen.steps = seen.steps + 1 end }
    function observer.ended(probe, failed)
      seen.frame, seen.hash, seen.failed = probe.frame(), probe.hash(), failed
      seen.again = probe.frame()
    end
    scenes.one(play, { observer = observer })
    return seen
  end

  it("sees the bodies, contacts and plots of a failed scene", function()
    local seen = watch(function(s)
      s:plane { normal = { 1, 0, 0 }, offset = -2 }
      s:hull { name = "rock", points = { { -3, 0, 0 }, { x = 1 }, { y = 1 }, { z = 1 } } }
      s:remove(s:sphere { radius = 1 })
      s:plot("double", function(t) return 2 * t end)
      s:plot("fixed", 3)
      s:step(60)
      error "no"
    end)
    local wall, rock, removed = table.unpack(seen.frame.bodies)
    assert.same({ true, 60, 60, { double = 0.5, fixed = 3 } },
      { seen.failed, seen.steps, seen.frame.step, seen.frame.values })
    assert.same({ { -2, 0, 0 }, "static" }, { wall.pos, wall.mode })
    local w, x, y, z = table.unpack(wall.rot)
    assert.near({ 1, 0, 0 }, vector.rotation(x, y, z, w) * { 0, 1, 0 }, 1e-15)
    assert.same({ "rock", 4, 4 }, { rock.name, #rock.shape.vertices, #rock.shape.triangles })
    assert.equal(rock.shape, seen.again.bodies[2].shape)
    assert.is_nil(removed)
    assert.equal(3, seen.frame.contacts[1].a + seen.frame.contacts[1].b)
    assert.matches("^" .. ("%x"):rep(16) .. "$", seen.hash)
  end)

  it("sees the contact that static bodies were asked for", function()
    local seen = watch(function(s)
      s:contact(s:sphere { radius = 1, mode = "static" }, s:ground {})
    end)
    local contact = seen.frame.contacts[1]
    assert.same({ false, 1, true }, { seen.failed, contact.depth, contact.asked })
  end)

  it("does not see a contact whose body has since been put elsewhere", function()
    local seen = watch(function(s)
      local ball = s:sphere { radius = 1, mode = "static" }
      s:contact(ball, s:ground {})
      s:place(ball, { 0, 5, 0 })
    end)
    assert.same({}, seen.frame.contacts)
  end)

  it("sees every query of the step whose bodies are still where they were", function()
    local seen = watch(function(s)
      local ground, balls = s:ground {}, {}
      for i = 1, 5 do
        balls[i] = s:sphere { radius = i, pos = { 20 * i, 0, 0 }, mode = "static" }
      end
      s:contact(balls[5], ground)
      s:step()
      for i = 1, 4 do s:contact(balls[i], ground).normal.y = 7 end
      s:contact(balls[1], ground)
      s:reference(balls[1], ground)
      s:contact(balls[1], balls[2])
      s:raycast({ 20, 9, 0 }, { 0, -1, 0 })
      s:raycast({ 60, 9, 0 }, { 0, -1, 0 })
      balls[3].pos.y = 0.1
      s:remove(balls[4])
    end)
    local found = {}
    for i, contact in ipairs(seen.frame.contacts) do
      found[i] = { contact.depth, contact.normal[2], contact.reference }
    end
    assert.same({ { 1, 1 }, { 1, 1, true }, { 2, 1 } }, found)
    local ray, miss, other = table.unpack(seen.frame.queries)
    assert.same({ "ray", 8, { 20, 1, 0 } }, { ray.kind, ray.distance, ray.point })
    assert.same({ "contact", false }, { miss.kind, miss.found, other })
  end)

  it("sees sweeps from where they began, a compound's parts, and sensors", function()
    local seen = watch(function(s)
      s:compound { parts = { { shape = "box", size = { 1, 1, 1 }, pos = { 5, 0, 0 } } } }
      s:heightfield { heights = { { 0, 0 }, { 0, 1 } }, pos = { 0, -9, 0 }, sensor = true }
      local me = s:sphere { radius = 0.5, mode = "kinematic", pos = { 0, 0, 7 } }
      s:sweep(me, { 1, 0, 0 }) -- another case, since the body does not go that way
      s:place(me, { 0, 0, 0 })
      s:place(me, { 8 * s:sweep(me, { 8, 0, 0 }).fraction - 0.5, 0, 0 })
      s:sweep(me, { 0, 1, 0 })
    end)
    local wall, field = table.unpack(seen.frame.bodies)
    assert.same({ "box", { 5, 0, 0 } }, { wall.shape.parts[1].shape.kind, wall.shape.parts[1].pos })
    assert.same({ "heightfield", 2, true },
      { field.shape.kind, #field.shape.triangles, field.sensor })
    local up, across = table.unpack(seen.frame.queries)
    assert.same({ false, true, { 0, 0, 0 } }, { up.found, across.earlier, across.from })
    assert.near({ 3.5, 0, 0 }, up.from, 1e-6)
    assert.same({ 2, { 3, 1 } }, { #seen.frame.queries, seen.frame.used })
  end)

  it("sees a joint's anchor as each of its bodies carries it", function()
    local seen = watch(function(s)
      local door = s:box { size = { 2, 1, 1 }, pos = { 1, 0, 0 } }
      s:remove(s:joint("ball", door, { anchor = { 0, 0, 0 } }))
      s:joint("hinge", door, { anchor = { 0, 0, 0 }, axis = { 1, 0, 0 } })
      s:place(door, { 0, 3, 0 }, { axis = { 0, 0, 1 }, degrees = 90 })
    end)
    local joint, other = table.unpack(seen.frame.joints)
    assert.same({ "hinge", { 0, 0, 0 } }, { joint.kind, joint.anchor_b, other })
    assert.near({ 0, 2, 0 }, joint.anchor_a, 1e-15)
    assert.near({ 0, 1, 0 }, joint.axis, 1e-15)
  end)
end)
