-- Runs scenes on the raw ODE binding: albedo test scenes.lua --engine engine.lua
-- ODE has no distances and no sweeps, so scenes that need them are skipped.
local contacts = require "contacts"
local geoms = require "geoms"
local measure = require "albedo.scene.measure"
local ode = require "ode"
local vector = require "albedo.scene.vector"

local UPRIGHT_INERTIA = 1e30 -- ODE has no lock on rotation
local ZERO, UNTURNED = vector.new(0, 0, 0), vector.rotation(0, 0, 0, 1)

local BODY_OPTIONS = {
  "vel", "spin", "mass", "friction", "restitution", "damping", "spin_damping", "upright", "sensor",
}
local JOINT_OPTIONS =
  { ball = {}, fixed = {}, hinge = { "low", "high" }, slider = { "low", "high" } }

local engine = {
  name = "ode",
  precision = "double",
  shapes = {
    "plane", "sphere", "box", "capsule", "cylinder", "hull", "mesh", "heightfield", "compound",
  },
  joints = { "ball", "hinge", "slider", "fixed" },
}

ode.init_ode()

---@param v albedo.XYZ
---@return number, number, number
local function xyz(v) return v.x, v.y, v.z end

function engine.options(kind) return JOINT_OPTIONS[kind] or BODY_OPTIONS end

function engine.new_world()
  local world = ode.world_create()
  world:set_gravity(0, -9.81, 0)
  world:set_cfm(1e-7)
  world:set_contact_max_correcting_vel(0.1) -- or a body that lands is thrown up again
  world:set_contact_surface_layer(1e-7) -- or a body at rest loses touch with a mesh
  return {
    ode = world, space = ode.simple_space_create(nil), contacts = ode.joint_group_create(0),
    ray = ode.create_ray(nil, 1), bodies = {}, by_geom = {}, data = {}, found = {},
  }
end

function engine.free_world(world)
  for _, name in ipairs { "contacts", "space", "ray", "ode" } do world[name]:destroy() end
  for _, data in ipairs(world.data) do data:destroy() end
end

---ODE's position is that of the centre of mass, which need not be the body's origin.
function engine.state(_, body)
  if not body.ode then return { mode = body.mode, pos = body.at, rot = body.turn } end
  local q = body.ode:get_quaternion()
  local rot, centre = vector.rotation(q[2], q[3], q[4], q[1]), body.ode:get_position()
  return {
    mode = body.mode,
    rot = rot,
    pos = contacts.vector(centre) - (body.centre and rot * body.centre or ZERO),
    vel = contacts.vector(body.ode:get_linear_vel()),
    spin = contacts.vector(body.ode:get_angular_vel()),
  }
end

---A plane has no ODE body, so its pose goes into its equation.
---@param plane table
---@param pos albedo.Vector
---@param rot albedo.Rotation
local function place_plane(plane, pos, rot)
  local normal = rot * plane.normal
  plane.at, plane.turn = pos, rot
  plane.geoms[1]:plane_set_params(normal.x, normal.y, normal.z, plane.offset + normal:dot(pos))
end

function engine.place(world, body, pos, rot)
  local now = not (pos and rot) and engine.state(world, body) or {}
  pos, rot = pos or now.pos, rot or now.rot
  if not body.ode then return place_plane(body, pos, rot) end
  body.ode:set_position(xyz(pos + rot * (body.centre or ZERO)))
  body.ode:set_quaternion { rot.w, xyz(rot) }
end

---A static body is a kinematic one that has no velocity.
function engine.set(_, body, changes)
  local mode, vel, spin = changes.mode or body.mode, changes.vel, changes.spin
  if mode == "dynamic" and not body.mass then return nil, "unsupported", "it has no mass" end
  if not body.ode and (vel or ZERO):length() + (spin or ZERO):length() > 0 then
    return nil, "unsupported", "a plane cannot move"
  end
  body.mode = mode
  if not body.ode then return end
  if mode == "dynamic" then body.ode:set_mass(body.mass) else body.ode:set_kinematic() end
  if mode == "static" then vel, spin = ZERO, ZERO end
  if vel then body.ode:set_linear_vel(xyz(vel)) end
  if spin then body.ode:set_angular_vel(xyz(spin)) end
end

function engine.drive(world, body, pos, rot, dt)
  local now = engine.state(world, body)
  local turn = rot and rot * vector.rotation(-now.rot.x, -now.rot.y, -now.rot.z, now.rot.w)
  local centre = body.centre or ZERO
  local moved = pos and pos + (rot or now.rot) * centre - (now.pos + now.rot * centre)
  local angle = turn and now.rot:angle_to(rot) * (turn.w < 0 and -1 or 1)
  local spin = turn and vector.copy(turn):normalized() * (angle / dt)
  return engine.set(world, body, { mode = "kinematic", vel = moved and moved / dt, spin = spin })
end

---@param body table gains `mass`, and `centre` if that is not its origin
---@param shape string
---@param options table
local function weigh(body, shape, options)
  local solid, kg = measure(shape, options), options.mass or 1
  local d, p = solid.moments * kg, solid.products * kg
  if options.upright then d = d + { UPRIGHT_INERTIA, UPRIGHT_INERTIA, UPRIGHT_INERTIA } end
  body.mass, body.centre = ode.Mass(), solid.centre:length() > 0 and solid.centre or nil
  body.mass:set_parameters(kg, 0, 0, 0, d.x, d.y, d.z, p.z, p.y, p.x)
  body.ode:set_gyroscopic_mode(options.upright and 0 or 1)
end

---@param world table
---@param body table
---@param shape string
---@param options table
---@param part { pos: albedo.Vector, rot: albedo.Rotation } where it is in the body
local function add_geom(world, body, shape, options, part)
  local geom, offset, turn = geoms[shape](world, options)
  table.insert(body.geoms, geom)
  world.by_geom[geom] = body
  if not body.ode then return end
  local rot = part.rot * (turn or UNTURNED)
  geom:set_body(body.ode)
  geom:set_offset_position(xyz(part.pos + part.rot * (offset or ZERO) - (body.centre or ZERO)))
  geom:set_offset_quaternion { rot.w, xyz(rot) }
end

-- A scene that is written for this adapter may read `body.pos` and the like. It gets copies.
local IS_STATE = { pos = true, rot = true, vel = true, spin = true }
local Body = {}

function Body.__index(body, key) return IS_STATE[key] and engine.state(nil, body)[key] or nil end

function Body.__newindex(body, key, value)
  if IS_STATE[key] then error(("an ODE body's %s cannot be set: use s:set"):format(key), 2) end
  rawset(body, key, value)
end

function engine.add(world, shape, options)
  local is_solid = shape ~= "plane" and shape ~= "mesh" and shape ~= "heightfield"
  local body = {
    geoms = {}, ode = shape ~= "plane" and ode.body_create(world.ode) or nil,
    friction = options.friction or 0.5, restitution = options.restitution or 0,
    damping = options.damping, spin_damping = options.spin_damping, sensor = options.sensor,
    normal = options.normal, offset = options.offset,
  }
  if is_solid then weigh(body, shape, options) end
  for _, part in ipairs(options.parts or {}) do add_geom(world, body, part.shape, part, part) end
  if not options.parts then
    add_geom(world, body, shape, options, { pos = ZERO, rot = UNTURNED })
  end
  engine.place(world, body, options.pos, options.rot)
  table.insert(world.bodies, body)
  local _, lack, why = engine.set(world, body, options)
  if lack then return nil, lack, why end
  return setmetatable(body, Body)
end

function engine.remove(world, thing)
  if type(thing) ~= "table" then return thing:destroy() end -- a joint
  for i, body in ipairs(world.bodies) do
    if body == thing then table.remove(world.bodies, i) end
  end
  for _, geom in ipairs(thing.geoms) do
    world.by_geom[geom] = nil
    geom:destroy()
  end
  if thing.ode then thing.ode:destroy() end
end

function engine.contact(_, a, b)
  local deepest
  for _, first in ipairs(a.geoms) do
    for _, second in ipairs(b.geoms) do
      for _, found in ipairs(contacts.collide(first, second)) do
        if not deepest or found.depth > deepest.depth then deepest = found end
      end
    end
  end
  return deepest and contacts.plain(deepest)
end

function engine.contacts(world) return world.found end

---The depth of a ray's contact is its distance along the ray.
function engine.raycast(world, from, direction, reach, ignore)
  local nearest
  world.ray:ray_set(from.x, from.y, from.z, xyz(direction))
  world.ray:ray_set_length(reach)
  world.ray:ray_set_closest_hit(1)
  for _, body in ipairs(world.bodies) do
    for _, geom in ipairs(body ~= ignore and not body.sensor and body.geoms or {}) do
      for _, found in ipairs(contacts.collide(world.ray, geom)) do
        if not nearest or found.depth < nearest.distance then
          local hit = contacts.plain(found)
          nearest = { body = body, point = hit.point, normal = hit.normal, distance = found.depth }
        end
      end
    end
  end
  return nearest
end

---ODE's damping is the share of a velocity that is lost in each step.
---@param body table
---@param dt number
local function damp(body, dt)
  if body.damping then body.ode:set_linear_damping(1 - math.exp(-body.damping * dt)) end
  if body.spin_damping then body.ode:set_angular_damping(1 - math.exp(-body.spin_damping * dt)) end
end

function engine.step(world, dt)
  world.found = {}
  for _, body in ipairs(world.bodies) do
    if body.mode == "dynamic" then damp(body, dt) end
  end
  world.space:collide(function(a, b) contacts.meet(world, a, b) end)
  world.ode:step(dt)
  world.contacts:empty()
end

function engine.gravity(world, gravity) world.ode:set_gravity(xyz(gravity)) end

function engine.force(_, body, force, point)
  if not body.ode then return end
  if not point then return body.ode:add_force(xyz(force)) end
  body.ode:add_force_at_pos(force.x, force.y, force.z, xyz(point))
end

function engine.torque(_, body, torque)
  if body.ode then body.ode:add_torque(xyz(torque)) end
end

---ODE has no impulses, so the velocities are worked out here. Its matrices have rows of four.
function engine.impulse(world, body, impulse, point)
  if body.mode ~= "dynamic" then return end
  local now, I = engine.state(world, body), body.mass.i
  local arm = point and point - contacts.vector(body.ode:get_position()) or ZERO
  local own = vector.rotation(-now.rot.x, -now.rot.y, -now.rot.z, now.rot.w) * arm:cross(impulse)
  local x, y, z = vector.new(I[1], I[2], I[3]), vector.new(I[5], I[6], I[7]),
    vector.new(I[9], I[10], I[11])
  local turn = (y:cross(z) * own.x + z:cross(x) * own.y + x:cross(y) * own.z) / x:dot(y:cross(z))
  engine.set(world, body,
    { vel = now.vel + impulse / body.mass.mass, spin = now.spin + now.rot * turn })
end

function engine.joint(world, kind, a, b, options)
  local joint = ode["joint_create_" .. kind](world.ode, nil)
  local function set(name, ...) joint["set_" .. kind .. name](joint, ...) end
  joint:attach(a.ode, b and b.ode)
  if kind == "fixed" then set "" end
  if kind == "ball" or kind == "hinge" then set("_anchor", xyz(options.anchor)) end
  if kind == "hinge" or kind == "slider" then set("_axis", xyz(options.axis)) end
  if options.low then set("_param", ode.ParamLoStop, options.low) end
  if options.high then set("_param", ode.ParamHiStop, options.high) end
  return joint
end

return engine
