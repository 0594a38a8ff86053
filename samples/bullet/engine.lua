-- Runs scenes on Bullet, in single precision: albedo test ../scenes --engine engine.lua
local bullet = require "bullet"
local shapes = require "shapes"
local vector = require "albedo.scene.vector"

local ZERO, ORIGIN = vector.new(0, 0, 0), shapes.ORIGIN
local FLAGS = { dynamic = 0, static = 1, kinematic = 2, sensor = 4 } -- Bullet's collision flags
local FIXED, MOVING, SENSING = 2, 4, 8 -- the groups of bodies; rays and sweeps are in group 1
local FARTHEST = 1e4 -- of a ray or a distance; single precision serves no further

local BODY_OPTIONS = {
  "vel", "spin", "mass", "friction", "restitution", "damping", "spin_damping", "upright", "sensor",
}
local OPTIONS = {
  cone = { "radius", "height", table.unpack(BODY_OPTIONS) },
  ball = { "collide" }, fixed = { "collide" },
  hinge = { "collide", "low", "high" }, slider = { "collide", "low", "high" },
}

local engine = {
  name = "bullet",
  precision = { within = 1e-3, degrees = 1, speed = 1e-2 },
  shapes = {
    "plane", "sphere", "box", "capsule", "cylinder", "hull", "mesh", "heightfield", "compound",
    "cone",
  },
  joints = { "ball", "hinge", "slider", "fixed" },
}

function engine.options(kind) return OPTIONS[kind] or BODY_OPTIONS end

function engine.new_world()
  local world = { bt = bullet.world_new(), bodies = {}, joints = {} }
  world.bt:set_gravity { 0, -9.81, 0 }
  -- With the usual threshold of 4 cm, pushing a body out of the floor makes it bounce too high.
  world.bt:tune(50, 0)
  return world
end

function engine.free_world(world) world.bt:free() end

---Bullet's own pose, at the centre of mass, and its velocities.
---@param world table
---@param body table
---@return bullet.Frame, albedo.Vector, albedo.Vector
local function motion_of(world, body)
  local motion = world.bt:get_motion(body.index)
  local q = motion.pose.rot
  local rot = vector.rotation(q.x, q.y, q.z, q.w):normalized()
  local moving = body.mode == "kinematic" and body.course or motion
  return { pos = vector.copy(motion.pose.pos), rot = rot }, vector.copy(moving.vel),
    vector.copy(moving.spin)
end

---@param body table
---@param pose bullet.Frame the scene's
---@return bullet.Frame
local function at_centre(body, pose)
  return body.shape.centre and shapes.within(pose, body.shape.centre) or pose
end

function engine.state(world, body)
  local pose, vel, spin = motion_of(world, body)
  if body.shape.centre then pose = shapes.within(pose, shapes.inverse(body.shape.centre)) end
  return { pos = pose.pos, rot = pose.rot, vel = vel, spin = spin, mode = body.mode }
end

function engine.place(world, body, pos, rot)
  local now = engine.state(world, body)
  local pose = at_centre(body, { pos = pos or now.pos, rot = rot or now.rot })
  world.bt:set_motion(body.index, { pose = pose, vel = now.vel, spin = now.spin })
end

---@param body table
---@return table
local function material_of(body)
  local options, is_static = body.options, body.mode == "static"
  local mass = body.mode == "dynamic" and (options.mass or 1) or 0
  local function share_lost(damping) return mass > 0 and 1 - math.exp(-(damping or 0)) or 0 end
  return {
    mass = mass,
    inertia = (body.shape.inertia or ZERO) * mass,
    friction = math.sqrt(options.friction or 0.5), -- Bullet multiplies the two
    restitution = options.restitution or 0,
    damping = share_lost(options.damping),
    spin_damping = share_lost(options.spin_damping),
    angular_factor = options.upright and 0 or 1,
    flags = FLAGS[body.mode] | (options.sensor and FLAGS.sensor or 0),
    group = options.sensor and SENSING or is_static and FIXED or MOVING,
    mask = is_static and ~FIXED or -1,
  }
end

function engine.set(world, body, changes)
  local pose, vel, spin = motion_of(world, body)
  if changes.mode and changes.mode ~= body.mode then
    if changes.mode == "dynamic" and not body.shape.inertia then
      return nil, "unsupported", "it has no mass"
    end
    body.mode = changes.mode
    world.bt:set_material(body.index, material_of(body))
  end
  vel, spin = changes.vel or vel, changes.spin or spin
  if body.mode == "static" then vel, spin = ZERO, ZERO end
  body.course = { vel = vel, spin = spin }
  world.bt:set_motion(body.index, { pose = pose, vel = vel, spin = spin })
end

function engine.drive(world, body, pos, rot, dt)
  local now = engine.state(world, body)
  local moved = at_centre(body, { pos = pos or now.pos, rot = rot or now.rot }).pos
    - at_centre(body, now).pos
  local turn = rot and rot * shapes.inverse(now).rot
  local angle = turn and now.rot:angle_to(rot) * (turn.w < 0 and -1 or 1)
  local spin = turn and vector.copy(turn):normalized() * (angle / dt)
  engine.set(world, body, { mode = "kinematic", vel = pos and moved / dt, spin = spin })
end

function engine.add(world, kind, options)
  if kind == "cone" and not (options.radius and options.height) then
    error "a cone needs a radius and a height"
  end
  local shape = shapes.new(world.bt, kind, options)
  local body = { index = world.bt:body(shape.index), shape = shape, options = options }
  local _, lack, why = engine.set(world, body, options)
  if lack then return nil, lack, why end
  engine.place(world, body, options.pos, options.rot)
  world.bodies[body.index] = body
  return body
end

function engine.remove(world, thing)
  for joint in pairs(world.joints) do
    if joint == thing or joint.a == thing or joint.b == thing then
      world.bt:remove_joint(joint.index)
      world.joints[joint] = nil
    end
  end
  if not thing.shape then return end
  world.bt:remove_body(thing.index)
  world.bodies[thing.index] = nil
end

---Bullet leaves a kinematic body to be moved by hand, and takes its velocity from that move.
---@param world table
---@param body table
---@param dt number
local function move_by_hand(world, body, dt)
  local pose, vel, spin = motion_of(world, body)
  pose.pos = pose.pos + vel * dt
  if spin:length() > 0 then pose.rot = vector.turn(spin, spin:length() * dt) * pose.rot end
  world.bt:set_motion(body.index, { pose = pose, vel = vel, spin = spin })
end

function engine.step(world, dt)
  for _, body in pairs(world.bodies) do
    if body.mode == "kinematic" then move_by_hand(world, body, dt) end
  end
  world.bt:step(dt)
end

function engine.gravity(world, gravity) world.bt:set_gravity(gravity) end

---@param world table
---@param body table
---@param push albedo.Vector
---@param point albedo.Vector?
---@return albedo.Vector
local function moment_of(world, body, push, point)
  return point and (point - motion_of(world, body).pos):cross(push) or ZERO
end

function engine.force(world, body, force, point)
  world.bt:push(body.index, force, moment_of(world, body, force, point), ZERO, ZERO)
end

function engine.torque(world, body, torque) world.bt:push(body.index, ZERO, torque, ZERO, ZERO) end

function engine.impulse(world, body, impulse, point)
  world.bt:push(body.index, ZERO, ZERO, impulse, moment_of(world, body, impulse, point))
end

---@param from albedo.Vector
---@param to albedo.Vector
---@return albedo.Rotation
local function turn_between(from, to)
  local axis = from:cross(to)
  return vector.turn(axis:length() > 0 and axis or { 0, 1, 0 }, from:angle_to(to))
end

function engine.joint(world, kind, a, b, options)
  local along = kind == "hinge" and vector.new(0, 0, 1) or vector.new(1, 0, 0)
  local of_a, of_b = motion_of(world, a), b and motion_of(world, b) or ORIGIN
  local frame =
    { pos = options.anchor or of_a.pos, rot = turn_between(along, options.axis or along) }
  local range = kind == "hinge" and math.pi or FARTHEST
  local low, high = options.low or -range, options.high or range
  if not (options.low or options.high) then low, high = 1, -1 end
  local index = world.bt:joint(kind, a.index, shapes.within(shapes.inverse(of_a), frame),
    b and b.index or -1, shapes.within(shapes.inverse(of_b), frame), low, high,
    options.collide or false)
  local joint = { index = index, a = a, b = b }
  world.joints[joint] = true
  return joint
end

---The point of the last query with the least distance or fraction, of those that are wanted.
---@param world table
---@param count integer
---@param is_wanted (fun(point: any): boolean)?
---@return any?
local function least(world, count, is_wanted)
  local best
  for i = 0, count - 1 do
    local point = world.bt:point(i)
    local is_better = not best or point.distance < best.distance
    if is_better and (not is_wanted or is_wanted(point)) then best = point end
  end
  return best
end

---@param world table
---@param a table
---@param b table
---@param reach number
---@return albedo.Gap?
local function nearest(world, a, b, reach)
  local point = least(world, world.bt:pair(a.index, b.index, reach))
  if not point then return nil end
  local on_a, on_b, normal =
    vector.copy(point.on_a), vector.copy(point.on_b), vector.copy(point.normal)
  if point.a ~= a.index then on_a, on_b, normal = on_b, on_a, -normal end
  return { distance = point.distance, point_a = on_a, point_b = on_b, normal = normal }
end

function engine.contact(world, a, b)
  if not a.shape.pieces and not b.shape.pieces then return nil, "unsupported" end
  local gap = nearest(world, a, b, 0)
  if not gap or gap.distance > 0 then return nil end
  return { point = (gap.point_a + gap.point_b) / 2, normal = gap.normal, depth = -gap.distance }
end

function engine.distance(world, a, b)
  if not a.shape.pieces and not b.shape.pieces then
    return nil, "unsupported", "one of the bodies must be convex"
  end
  return nearest(world, a, b, FARTHEST)
end

function engine.contacts(world)
  local points, list = {}, {}
  for i = 1, world.bt:manifolds() do points[i] = world.bt:point(i - 1) end
  for _, p in ipairs(points) do
    local a, b = world.bodies[p.a], world.bodies[p.b]
    -- Bullet keeps points that are up to 2 cm apart, and those of a body that has left a sensor.
    local is_stale = (a.options.sensor or b.options.sensor) and not engine.contact(world, a, b)
    if p.distance <= engine.precision.within and not is_stale then
      table.insert(list, {
        a = a, b = b, normal = p.normal,
        point = (vector.copy(p.on_a) + p.on_b) / 2, depth = math.max(0, -p.distance),
      })
    end
  end
  return list
end

function engine.raycast(world, from, direction, reach, ignore)
  reach = math.min(reach, FARTHEST)
  local count = world.bt:ray(from, from + direction * reach, ~SENSING)
  local hit = least(world, count, function(point) return world.bodies[point.b] ~= ignore end)
  return hit and {
    body = world.bodies[hit.b], point = hit.on_b, normal = hit.normal,
    distance = hit.distance * reach,
  }
end

function engine.sweep(world, body, motion)
  if not body.shape.pieces then return nil, "unsupported", "only a convex shape can be swept" end
  local pose, first = engine.state(world, body), nil
  local function is_ahead(point) return motion:dot(point.normal) < 0 end
  for _, piece in ipairs(body.shape.pieces) do
    local from = shapes.within(pose, piece.frame)
    local to = { pos = from.pos + motion, rot = from.rot }
    local hit = least(world, world.bt:sweep(piece.index, from, to, ~SENSING, body.index), is_ahead)
    if hit and (not first or hit.distance < first.distance) then first = hit end
  end
  return first and {
    body = world.bodies[first.b], fraction = first.distance, point = first.on_b,
    normal = first.normal,
  }
end

return engine
