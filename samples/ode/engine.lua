-- Runs scenes on the raw ODE binding: albedo test scenes.lua --engine engine.lua
local ode = require "ode"
local vectors = require "albedo.scene.vector"

local MAX_CONTACTS, STRIDE = 8, ode.ContactGeom.size
local ALONG_Y = { math.sqrt(0.5), -math.sqrt(0.5), 0, 0 } -- ODE's capsules lie along Z
local CREEP = 0.1 -- m/s; below this the direction of a slip is mostly solver noise

local engine = {
  name = "ode",
  shapes = { "plane", "sphere", "box", "capsule", "cylinder" },
  options = { "vel", "spin", "mass", "friction", "restitution" },
}

ode.init_ode()

---@param v albedo.XYZ
---@return number, number, number
local function xyz(v) return v.x, v.y, v.z end

---@param array any
---@return albedo.Vector
local function vector(array) return vectors.new(array[1], array[2], array[3]) end

-- Scenes read `body.pos` and the like. They get copies, and may not write them.
local IS_STATE = { pos = true, rot = true, vel = true, spin = true }
local Body = {}

function Body.__index(body, key) return IS_STATE[key] and engine.state(nil, body)[key] or nil end

function Body.__newindex(_, key)
  error(("an ODE body's %s cannot be set: call a method of body.ode"):format(key), 2)
end

---Each gives the geom, and fills in the mass.
---@type table<string, fun(space: any, mass: any, options: table): any>
local solids = {}

function solids.sphere(space, mass, options)
  mass:set_sphere(1, options.radius)
  return ode.create_sphere(space, options.radius)
end

function solids.box(space, mass, options)
  mass:set_box(1, xyz(options.size))
  return ode.create_box(space, xyz(options.size))
end

function solids.capsule(space, mass, options)
  local length = math.max(options.height - 2 * options.radius, 1e-12)
  mass:set_capsule(1, 2, options.radius, length)
  return ode.create_capsule(space, options.radius, length)
end

function solids.cylinder(space, mass, options)
  mass:set_cylinder(1, 2, options.radius, options.height)
  return ode.create_cylinder(space, options.radius, options.height)
end

function engine.new_world()
  local world = ode.world_create()
  world:set_gravity(0, -9.81, 0)
  world:set_cfm(1e-7)
  local space, contacts = ode.simple_space_create(nil), ode.joint_group_create(0)
  return { ode = world, space = space, contacts = contacts, by_geom = {} }
end

function engine.free_world(world)
  world.contacts:destroy()
  world.space:destroy()
  world.ode:destroy()
end

---A plane has no ODE body, so its pose goes into its equation.
---@param plane table
local function orient_plane(plane)
  local r, n, normal = ode.rfrom_q(plane.turn), plane.normal, {}
  for row = 0, 2 do
    normal[row + 1] = r[4 * row + 1] * n.x + r[4 * row + 2] * n.y + r[4 * row + 3] * n.z
  end
  local offset = normal[1] * plane.at.x + normal[2] * plane.at.y + normal[3] * plane.at.z
  plane.geom:plane_set_params(normal[1], normal[2], normal[3], plane.offset + offset)
end

function engine.place(_, body, pos, rot)
  local turn = rot and { rot.w, xyz(rot) }
  if not body.ode then
    body.at, body.turn = pos or body.at, turn or body.turn
    return orient_plane(body)
  end
  if pos then body.ode:set_position(xyz(pos)) end
  if turn then body.ode:set_quaternion(turn) end
end

---@param world table
---@param body table gains `geom` and `ode`
---@param shape string
---@param options table
local function add_solid(world, body, shape, options)
  local mass = ode.Mass()
  body.geom, body.ode = solids[shape](world.space, mass, options), ode.body_create(world.ode)
  mass:adjust(options.mass or 1)
  body.ode:set_mass(mass)
  body.geom:set_body(body.ode)
  if options.height then body.geom:set_offset_quaternion(ALONG_Y) end
  if body.mode ~= "dynamic" then body.ode:set_kinematic() end
  if body.mode == "static" then return end
  if options.vel then body.ode:set_linear_vel(xyz(options.vel)) end
  if options.spin then body.ode:set_angular_vel(xyz(options.spin)) end
end

function engine.add(world, shape, options)
  local body = {
    mode = options.mode, friction = options.friction or 0.5, restitution = options.restitution or 0,
  }
  if shape == "plane" then
    body.geom = ode.create_plane(world.space, 0, 1, 0, 0)
    body.normal, body.offset = options.normal, options.offset or 0
  else
    add_solid(world, body, shape, options)
  end
  engine.place(world, body, options.pos, options.rot)
  world.by_geom[body.geom] = body
  return setmetatable(body, Body)
end

function engine.remove(world, thing)
  if type(thing) ~= "table" then return thing:destroy() end -- a joint
  world.by_geom[thing.geom] = nil
  thing.geom:destroy()
  if thing.ode then thing.ode:destroy() end
end

function engine.state(_, body)
  local q = body.ode and body.ode:get_quaternion() or body.turn
  return {
    mode = body.mode,
    rot = { w = q[1], x = q[2], y = q[3], z = q[4] },
    pos = body.at or vector(body.ode:get_position()),
    vel = body.ode and vector(body.ode:get_linear_vel()),
    spin = body.ode and vector(body.ode:get_angular_vel()),
  }
end

function engine.contact(_, a, b)
  local count, found = ode.collide(a.geom, b.geom, MAX_CONTACTS, STRIDE)
  if count == 0 then return nil end
  local deepest = found[1]
  for i = 2, count do
    if found[i].depth > deepest.depth then deepest = found[i] end
  end
  return { point = vector(deepest.pos), normal = vector(deepest.normal), depth = deepest.depth }
end

---Friction acts along two axes; unless one follows the slip, a diagonal slide stops short.
---@param a table
---@param b table
---@param normal any
---@return number[]? direction nil if the bodies do not slide
local function slip_direction(a, b, normal)
  local still, across = vectors.new(0, 0, 0), vector(normal)
  local vel = (a.ode and vector(a.ode:get_linear_vel()) or still)
    - (b.ode and vector(b.ode:get_linear_vel()) or still)
  local slip = vel - across * vel:dot(across)
  local speed = slip:length()
  return speed > CREEP and { slip.x / speed, slip.y / speed, slip.z / speed } or nil
end

---Joins two bodies where they touch, for one step.
---@param world table
---@param a table
---@param b table
local function join_contacts(world, a, b)
  if a.mode ~= "dynamic" and b.mode ~= "dynamic" then return end
  if a.ode and b.ode and ode.are_connected_excluding(a.ode, b.ode, ode.JointTypeContact) ~= 0 then
    return
  end
  local surface = {
    mu = math.sqrt(a.friction * b.friction),
    bounce = math.max(a.restitution, b.restitution),
    bounce_vel = 0.1,
  }
  local count, found = ode.collide(a.geom, b.geom, MAX_CONTACTS, STRIDE)
  for i = 1, count do
    local slip = slip_direction(a, b, found[i].normal)
    surface.mode = ode.ContactApprox1 | ode.ContactBounce | (slip and ode.ContactFDir1 or 0)
    local contact = { surface = surface, geom = found[i], fdir1 = slip }
    ode.joint_create_contact(world.ode, world.contacts, contact):attach(a.ode, b.ode)
  end
end

function engine.step(world, dt)
  world.space:collide(function(a, b) join_contacts(world, world.by_geom[a], world.by_geom[b]) end)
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

function engine.joint(world, kind, a, b, options)
  local joint = ode["joint_create_" .. kind](world.ode, nil)
  joint:attach(a.ode, b and b.ode)
  if kind ~= "slider" then joint["set_" .. kind .. "_anchor"](joint, xyz(options.anchor)) end
  if kind ~= "ball" then joint["set_" .. kind .. "_axis"](joint, xyz(options.axis)) end
  return joint
end

return engine
