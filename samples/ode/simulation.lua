-- Drops balls and boxes on a plane beside a pendulum, and prints where they are after 2 seconds.
local ode = require "ode"

local MAX_CONTACTS, STRIDE = 4, ode.ContactGeom.size

ode.init_ode()
local world = ode.world_create()
local space = ode.simple_space_create(nil)
local contacts = ode.joint_group_create(0)
world:set_gravity(0, -9.81, 0)
ode.create_plane(space, 0, 1, 0, 0)

local bodies = {}
for i = 1, 8 do
  local body, mass = ode.body_create(world), ode.Mass()
  if i % 2 == 0 then
    mass:set_sphere(1, 0.5)
    ode.create_sphere(space, 0.5):set_body(body)
  else
    mass:set_box(1, 1, 0.5, 0.75)
    ode.create_box(space, 1, 0.5, 0.75):set_body(body)
  end
  body:set_mass(mass)
  body:set_position(0.125 * i, 1.25 * i, 0.0625 * (i % 3))
  bodies[i] = body
end

local hinge = ode.joint_create_hinge(world, nil)
hinge:attach(bodies[8], nil)
hinge:set_hinge_anchor(3, 10, 0)
hinge:set_hinge_axis(0, 0, 1)

local touches = 0

---Joins two geoms that may touch, for one step.
---@param a any
---@param b any
local function near(a, b)
  local count, found = ode.collide(a, b, MAX_CONTACTS, STRIDE)
  for i = 1, count do
    local surface = { mode = ode.ContactBounce | ode.ContactApprox1, mu = 0.5, bounce = 0.25 }
    local joint = ode.joint_create_contact(world, contacts, { surface = surface, geom = found[i] })
    joint:attach(a:get_body(), b:get_body())
  end
  touches = touches + count
end

for _ = 1, 480 do
  space:collide(near)
  world:quick_step(1 / 240)
  contacts:empty()
end

print(("%d contacts"):format(touches))
for _, body in ipairs(bodies) do
  local at = body:get_position()
  print(("%.17g %.17g %.17g"):format(at[1], at[2], at[3]))
end
contacts:destroy()
space:destroy()
world:destroy()
ode.close_ode()
