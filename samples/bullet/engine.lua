-- Runs scenes on Bullet, in single precision: albedo test ../scenes --engine engine.lua
local bt = require "bullet"
local frames = require "frames"
local queries = require "queries"
local shapes = require "shapes"
local vector = require "albedo.scene.vector"

local to_vector3, from_vector3 = frames.to_vector3, frames.from_vector3

local ZERO, ORIGIN = vector.new(0, 0, 0), frames.ORIGIN
local FLAGS = {
  dynamic = bt.CollisionObject.CF_DYNAMIC_OBJECT, static = bt.CollisionObject.CF_STATIC_OBJECT,
  kinematic = bt.CollisionObject.CF_KINEMATIC_OBJECT,
  sensor = bt.CollisionObject.CF_NO_CONTACT_RESPONSE,
}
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

-- Bullet multiplies restitutions, and scenes take the greater.
function bt.gCalculateCombinedRestitutionCallback(a, b)
  return math.max(a:getRestitution(), b:getRestitution())
end

function engine.new_world()
  local configuration = bt.DefaultCollisionConfiguration()
  local world = bt.DiscreteDynamicsWorld(bt.CollisionDispatcher(configuration),
    bt.DbvtBroadphase(), bt.SequentialImpulseConstraintSolver(), configuration)
  world:setGravity { 0, -9.81, 0 }
  world:getSolverInfo().m_numIterations = 50
  -- With the usual threshold of 4 cm, pushing a body out of the floor makes it bounce too high.
  world:getSolverInfo().m_splitImpulsePenetrationThreshold = 0
  return { bt = world, ground = bt.RigidBody(0, nil, nil), bodies = {}, joints = {}, made = 0 }
end

function engine.free_world(world) local _ <close> = world.bt end

---Bullet's own pose, at the centre of mass, and its velocities.
---@param body table
---@return bullet.Frame, albedo.Vector, albedo.Vector
local function motion_of(body)
  local pose = frames.from_transform(body.bt:getWorldTransform())
  local course = body.mode == "kinematic" and body.course
  if course then return pose, course.vel, course.spin end
  return pose, from_vector3(body.bt:getLinearVelocity()), from_vector3(body.bt:getAngularVelocity())
end

---@param world table
---@param body table
---@param pose bullet.Frame
---@param vel albedo.Vector
---@param spin albedo.Vector
local function set_motion(world, body, pose, vel, spin)
  body.bt:setLinearVelocity(to_vector3(vel))
  body.bt:setAngularVelocity(to_vector3(spin))
  body.bt:setCenterOfMassTransform(frames.to_transform(pose))
  world.bt:updateSingleAabb(body.bt)
end

---@param body table
---@param pose bullet.Frame the scene's
---@return bullet.Frame
local function at_centre(body, pose)
  return body.shape.centre and frames.within(pose, body.shape.centre) or pose
end

function engine.state(_, body)
  local pose, vel, spin = motion_of(body)
  if body.shape.centre then pose = frames.within(pose, frames.inverse(body.shape.centre)) end
  return { pos = pose.pos, rot = pose.rot, vel = vel, spin = spin, mode = body.mode }
end

function engine.place(world, body, pos, rot)
  local now = engine.state(world, body)
  local pose = at_centre(body, { pos = pos or now.pos, rot = rot or now.rot })
  set_motion(world, body, pose, now.vel, now.spin)
end

---Puts the body in the world, in its present mode.
---@param world table
---@param body table
local function enter(world, body)
  local rigid, options, is_static = body.bt, body.options, body.mode == "static"
  local mass = body.mode == "dynamic" and (options.mass or 1) or 0
  local function share_lost(damping) return mass > 0 and 1 - math.exp(-(damping or 0)) or 0 end
  if rigid:isInWorld() then world.bt:removeRigidBody(rigid) end
  rigid:setMassProps(mass, to_vector3((body.shape.inertia or ZERO) * mass))
  rigid:updateInertiaTensor()
  rigid:setCollisionFlags(FLAGS[body.mode] | (options.sensor and FLAGS.sensor or 0))
  rigid:setFriction(math.sqrt(options.friction or 0.5)) -- Bullet multiplies the two
  rigid:setRestitution(options.restitution or 0)
  rigid:setDamping(share_lost(options.damping), share_lost(options.spin_damping))
  rigid:setAngularFactor(options.upright and 0 or 1)
  rigid:forceActivationState(bt.DISABLE_DEACTIVATION)
  world.bt:addRigidBody(rigid, options.sensor and SENSING or is_static and FIXED or MOVING,
    is_static and ~FIXED or -1)
end

function engine.set(world, body, changes)
  local pose, vel, spin = motion_of(body)
  if changes.mode and changes.mode ~= body.mode then
    if changes.mode == "dynamic" and not body.shape.inertia then
      return nil, "unsupported", "it has no mass"
    end
    body.mode = changes.mode
    enter(world, body)
  end
  vel, spin = changes.vel or vel, changes.spin or spin
  if body.mode == "static" then vel, spin = ZERO, ZERO end
  body.course = { vel = vel, spin = spin }
  set_motion(world, body, pose, vel, spin)
end

function engine.drive(world, body, pos, rot, dt)
  local now = engine.state(world, body)
  local moved = at_centre(body, { pos = pos or now.pos, rot = rot or now.rot }).pos
    - at_centre(body, now).pos
  local turn = rot and rot * frames.inverse(now).rot
  local angle = turn and now.rot:angle_to(rot) * (turn.w < 0 and -1 or 1)
  local spin = turn and vector.copy(turn):normalized() * (angle / dt)
  engine.set(world, body, { mode = "kinematic", vel = pos and moved / dt, spin = spin })
end

function engine.add(world, kind, options)
  if kind == "cone" and not (options.radius and options.height) then
    error "a cone needs a radius and a height"
  end
  local shape = shapes.new(kind, options)
  world.made = world.made + 1
  local body =
    { bt = bt.RigidBody(0, nil, shape.bt), index = world.made, shape = shape, options = options }
  body.bt:setUserIndex(body.index)
  local _, lack, why = engine.set(world, body, options)
  if lack then return nil, lack, why end
  engine.place(world, body, options.pos, options.rot)
  world.bodies[body.index] = body
  return body
end

function engine.remove(world, thing)
  for joint in pairs(world.joints) do
    if joint == thing or joint.a == thing or joint.b == thing then
      world.bt:removeConstraint(joint.bt)
      world.joints[joint] = nil
    end
  end
  if not thing.shape then return end
  world.bt:removeRigidBody(thing.bt)
  world.bodies[thing.index] = nil
end

---Bullet leaves a kinematic body to be moved by hand, and takes its velocity from that move.
---@param world table
---@param body table
---@param dt number
local function move_by_hand(world, body, dt)
  local pose, vel, spin = motion_of(body)
  pose.pos = pose.pos + vel * dt
  if spin:length() > 0 then pose.rot = vector.turn(spin, spin:length() * dt) * pose.rot end
  set_motion(world, body, pose, vel, spin)
end

function engine.step(world, dt)
  for _, body in pairs(world.bodies) do
    if body.mode == "kinematic" then move_by_hand(world, body, dt) end
  end
  world.bt:stepSimulation(dt, 0)
end

function engine.gravity(world, gravity) world.bt:setGravity(to_vector3(gravity)) end

---@param body table
---@param point albedo.Vector?
---@return any
local function arm_to(body, point)
  return to_vector3(point and point - motion_of(body).pos or ZERO)
end

function engine.force(_, body, force, point)
  body.bt:applyForce(to_vector3(force), arm_to(body, point))
end

function engine.torque(_, body, torque) body.bt:applyTorque(to_vector3(torque)) end

function engine.impulse(_, body, impulse, point)
  body.bt:applyImpulse(to_vector3(impulse), arm_to(body, point))
end

---@param from albedo.Vector
---@param to albedo.Vector
---@return albedo.Rotation
local function turn_between(from, to)
  local axis = from:cross(to)
  return vector.turn(axis:length() > 0 and axis or { 0, 1, 0 }, from:angle_to(to))
end

---Each gets two bodies, and the joint's transform within each.
---@type table<string, fun(a: any, b: any, on_a: any, on_b: any, options: table): any>
local joints = {}

function joints.fixed(a, b, on_a, on_b) return bt.FixedConstraint(a, b, on_a, on_b) end

function joints.ball(a, b, on_a, on_b)
  return bt.Point2PointConstraint(a, b, on_a:getOrigin(), on_b:getOrigin())
end

function joints.hinge(a, b, on_a, on_b, options)
  local hinge = bt.HingeConstraint(a, b, on_a, on_b)
  if options.low or options.high then
    hinge:setLimit(options.low or -math.pi, options.high or math.pi)
  end
  return hinge
end

function joints.slider(a, b, on_a, on_b, options)
  local slider = bt.SliderConstraint(b, a, on_b, on_a, true)
  if options.low or options.high then
    slider:setLowerLinLimit(options.low or -FARTHEST)
    slider:setUpperLinLimit(options.high or FARTHEST)
  end
  return slider
end

---A hinge turns about its frames' Z, and a slider moves along their X.
function engine.joint(world, kind, a, b, options)
  local along = kind == "hinge" and vector.new(0, 0, 1) or vector.new(1, 0, 0)
  local of_a, of_b = motion_of(a), b and motion_of(b) or ORIGIN
  local frame =
    { pos = options.anchor or of_a.pos, rot = turn_between(along, options.axis or along) }
  local function on(pose) return frames.to_transform(frames.within(frames.inverse(pose), frame)) end
  local constraint = joints[kind](a.bt, b and b.bt or world.ground, on(of_a), on(of_b), options)
  world.bt:addConstraint(constraint, not options.collide)
  local joint = { bt = constraint, a = a, b = b }
  world.joints[joint] = true
  return joint
end

---@param world table
---@param a table
---@param b table
---@param reach number
---@return albedo.Gap?
local function nearest(world, a, b, reach)
  local point = queries.nearest(world.bt, a.bt, b.bt, reach)
  if not point then return nil end
  local on_a, on_b, normal = point.on_a, point.on_b, point.normal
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
  local list = {}
  for _, p in ipairs(queries.manifolds(world.bt)) do
    local a, b = world.bodies[p.a], world.bodies[p.b]
    -- Bullet keeps points that are up to 2 cm apart, and those of a body that has left a sensor.
    local is_stale = (a.options.sensor or b.options.sensor) and not engine.contact(world, a, b)
    if p.distance <= engine.precision.within and not is_stale then
      table.insert(list, {
        a = a, b = b, normal = p.normal,
        point = (p.on_a + p.on_b) / 2, depth = math.max(0, -p.distance),
      })
    end
  end
  return list
end

function engine.raycast(world, from, direction, reach, ignore)
  reach = math.min(reach, FARTHEST)
  local hit =
    queries.ray(world.bt, from, from + direction * reach, ~SENSING, ignore and ignore.index)
  return hit and {
    body = world.bodies[hit.body], point = hit.point, normal = hit.normal,
    distance = hit.fraction * reach,
  }
end

function engine.sweep(world, body, motion)
  if not body.shape.pieces then return nil, "unsupported", "only a convex shape can be swept" end
  local pose = engine.state(world, body)
  local hit = queries.sweep(world.bt, body.shape.pieces, pose, motion, ~SENSING, body.index)
  return hit and {
    body = world.bodies[hit.body], fraction = hit.fraction, point = hit.point, normal = hit.normal,
  }
end

return engine
