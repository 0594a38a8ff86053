-- Makes Bullet's shapes from the options of a scene's.
local bullet = require "bullet"
local measure = require "albedo.scene.measure"
local vector = require "albedo.scene.vector"

local shapes = {}

-- Bullet rounds a box by its margin, 4 cm at first, and grows a hull by it. Scenes mean sharp ones.
-- With no margin at all, its sweeps go wrong twice as often.
local MARGIN = 1e-4

---@alias bullet.Frame { pos: albedo.Vector, rot: albedo.Rotation }

---@type bullet.Frame
local ORIGIN = { pos = vector.new(0, 0, 0), rot = vector.rotation(0, 0, 0, 1) }
shapes.ORIGIN = ORIGIN

---@param outer bullet.Frame
---@param inner bullet.Frame given within `outer`
---@return bullet.Frame
function shapes.within(outer, inner)
  return { pos = outer.pos + outer.rot * inner.pos, rot = outer.rot * inner.rot }
end

---@param frame bullet.Frame
---@return bullet.Frame
function shapes.inverse(frame)
  local rot = vector.rotation(-frame.rot.x, -frame.rot.y, -frame.rot.z, frame.rot.w)
  return { pos = -(rot * frame.pos), rot = rot }
end

---@type table<string, fun(bt: any, options: table): integer>
local makers = {}

function makers.plane(bt, options) return bt:plane(options.normal, options.offset) end
function makers.sphere(bt, options) return bt:sphere(options.radius) end
function makers.box(bt, options) return bt:box(options.size / 2) end
function makers.hull(bt, options) return bt:hull(options.points) end
function makers.cone(bt, options) return bt:cone(options.radius, options.height) end

function makers.capsule(bt, options)
  return bt:capsule(options.radius, options.height - 2 * options.radius)
end

function makers.cylinder(bt, options)
  return bt:cylinder { options.radius, options.height / 2, options.radius }
end

function makers.mesh(bt, options)
  local corners = {}
  for _, triangle in ipairs(options.triangles) do
    for _, corner in ipairs(triangle) do corners[#corners + 1] = options.vertices[corner] end
  end
  return bt:mesh(corners)
end

---Bullet centres a heightfield between its limits, so they are given as equal and opposite.
function makers.heightfield(bt, options)
  local heights, reach = {}, 0
  for _, row in ipairs(options.heights) do
    for _, height in ipairs(row) do
      heights[#heights + 1], reach = height, math.max(reach, math.abs(height))
    end
  end
  return bt:heightfield(heights, #options.heights[1], options.spacing, reach)
end

---@param bt any
---@param kind string
---@param options table
---@return integer
local function make(bt, kind, options)
  local shape = makers[kind](bt, options)
  if kind ~= "sphere" and kind ~= "capsule" then bt:set_margin(shape, MARGIN) end
  return shape
end

---@class bullet.Shape
---@field index integer
---@field pieces { index: integer, frame: bullet.Frame }[]? its convex shapes, within the body
---@field inertia albedo.Vector? for 1 kg
---@field centre bullet.Frame? Bullet's frame for the body, if that is not the scene's

---Bullet's body is at the centre of mass and along the principal axes. So the parts of a hull or
---a compound are moved to meet it.
---@param bt any
---@param kind string
---@param options table
---@return bullet.Shape
local function off_centre(bt, kind, options)
  local solid = measure(kind, options)
  local axes, inertia = bullet.diagonalize(solid.moments, solid.products)
  local centre = { pos = solid.centre, rot = vector.rotation(axes.x, axes.y, axes.z, axes.w) }
  centre.rot = centre.rot:normalized()
  local shape =
    { index = bt:compound(), pieces = {}, inertia = vector.copy(inertia), centre = centre }
  local whole = { shape = kind, points = options.points, pos = ORIGIN.pos, rot = ORIGIN.rot }
  for i, part in ipairs(options.parts or { whole }) do
    local index = make(bt, part.shape, part)
    local frame = { pos = part.pos, rot = part.rot }
    bt:add_child(shape.index, index, shapes.within(shapes.inverse(centre), frame))
    shape.pieces[i] = { index = index, frame = frame }
  end
  return shape
end

---@param bt any
---@param kind string
---@param options table
---@return bullet.Shape
function shapes.new(bt, kind, options)
  if kind == "hull" or kind == "compound" then return off_centre(bt, kind, options) end
  local index = make(bt, kind, options)
  if kind == "plane" or kind == "mesh" or kind == "heightfield" then return { index = index } end
  local inertia =
    kind == "cone" and vector.copy(bt:inertia(index, 1)) or measure(kind, options).moments
  return { index = index, pieces = { { index = index, frame = ORIGIN } }, inertia = inertia }
end

return shapes
