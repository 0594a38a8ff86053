-- Drops balls and boxes on a slope beside a pendulum, and prints where they are after 3 seconds.
local cp = require "chipmunk"

local BALL, ORIGIN = 1, { 0, 0 }

local space = cp.space_new()
space:set_gravity { 0, -10 }
local ground = space:get_static_body()
local slope = space:add_shape(cp.segment_shape_new(ground, { -20, 1 }, { 20, -1 }, 0))
slope:set_friction(1)

local bodies, shapes = {}, { slope }
for i = 1, 8 do
  local body = space:add_body(cp.body_new(1, 0.25))
  body:set_position { 0.125 * i, 1.25 * i }
  local is_ball = i % 2 == 0
  local shape = is_ball and cp.circle_shape_new(body, 0.5, ORIGIN)
    or cp.box_shape_new(body, 1, 1, 0)
  shape:set_friction(0.5)
  shape:set_collision_type(is_ball and BALL or 0)
  table.insert(shapes, space:add_shape(shape))
  bodies[i] = body
end
local rod = space:add_constraint(cp.pin_joint_new(bodies[8], ground, ORIGIN, { 4, 10 }))

-- A ball bounces by its radius. The arbiter is valid only during each callback.
local touches, handler = 0, space:add_wildcard_handler(BALL)

---@param arbiter any
---@return integer collide a cpBool
function handler.pre_solve_func(arbiter)
  local ball = arbiter:get_shapes()
  arbiter:set_restitution(ball:get_radius())
  touches = touches + arbiter:get_count()
  return 1
end

for _ = 1, 360 do space:step(1 / 120) end

print(("%d contacts"):format(touches))
for _, body in ipairs(bodies) do
  local at = body:get_position()
  print(("%.17g %.17g"):format(at.x, at.y))
end

space:remove_constraint(rod)
rod:free()
for _, shape in ipairs(shapes) do
  space:remove_shape(shape)
  shape:free()
end
for _, body in ipairs(bodies) do
  space:remove_body(body)
  body:free()
end
