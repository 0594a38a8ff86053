-- Finds the contacts of ODE's geoms, and joins bodies at them.
local ode = require "ode"
local vector = require "albedo.scene.vector"

local contacts = {}

local MAX_CONTACTS, STRIDE = 8, ode.ContactGeom.size
local CREEP = 0.1 -- m/s; below this the direction of a slip is mostly solver noise

---@param array any
---@return albedo.Vector
function contacts.vector(array) return vector.new(array[1], array[2], array[3]) end

---@param a any a geom
---@param b any
---@return any[] found ODE's own structs
function contacts.collide(a, b)
  local count, found = ode.collide(a, b, MAX_CONTACTS, STRIDE)
  return table.move(found, 1, count, 1, {})
end

---@param found any
---@param a table?
---@param b table?
---@return albedo.Contact
function contacts.plain(found, a, b)
  local point, normal = contacts.vector(found.pos), contacts.vector(found.normal)
  return { a = a, b = b, point = point, normal = normal, depth = found.depth }
end

---@param body table
---@return albedo.Vector
local function velocity(body)
  return body.ode and contacts.vector(body.ode:get_linear_vel()) or vector.new(0, 0, 0)
end

---Friction acts along two axes; unless one follows the slip, a diagonal slide stops short.
---@param a table
---@param b table
---@param normal albedo.Vector
---@return number[]? direction nil if the bodies do not slide
local function slip_direction(a, b, normal)
  local vel = velocity(a) - velocity(b)
  local slip = vel - normal * vel:dot(normal)
  local speed = slip:length()
  return speed > CREEP and { slip.x / speed, slip.y / speed, slip.z / speed } or nil
end

---@param world table
---@param a table
---@param b table
---@param found any
local function join(world, a, b, found)
  local slip = slip_direction(a, b, contacts.vector(found.normal))
  local surface = {
    mode = ode.ContactApprox1 | ode.ContactBounce | (slip and ode.ContactFDir1 or 0),
    mu = math.sqrt(a.friction * b.friction),
    bounce = math.max(a.restitution, b.restitution),
    bounce_vel = 0.1,
  }
  local contact = { surface = surface, geom = found, fdir1 = slip }
  ode.joint_create_contact(world.ode, world.contacts, contact):attach(a.ode, b.ode)
end

---Lists the contacts of two geoms that are near, and joins their bodies there for one step.
---@param world table
---@param first any
---@param second any
function contacts.meet(world, first, second)
  local a, b = world.by_geom[first], world.by_geom[second]
  if a.mode == "static" and b.mode == "static" then return end
  if a.ode and b.ode and ode.are_connected_excluding(a.ode, b.ode, ode.JointTypeContact) ~= 0 then
    return
  end
  local pushes = not (a.sensor or b.sensor) and (a.mode == "dynamic" or b.mode == "dynamic")
  for _, found in ipairs(contacts.collide(first, second)) do
    table.insert(world.found, contacts.plain(found, a, b))
    if pushes then join(world, a, b, found) end
  end
end

return contacts
