-- Makes Bullet's shapes from the options of a scene's.
local albedo = require "albedo"
local bt = require "bullet"
local frames = require "frames"
local measure = require "albedo.scene.measure"
local vector = require "albedo.scene.vector"

local shapes = {}

local ORIGIN, to_vector3 = frames.ORIGIN, frames.to_vector3

-- Bullet rounds a box by its margin, 4 cm at first, and grows a hull by it. Scenes mean sharp ones.
-- With no margin at all, its sweeps go wrong twice as often.
local MARGIN = 1e-4

---@type table<string, fun(options: table): any>
local makers = {}

function makers.sphere(options) return bt.SphereShape(options.radius) end
function makers.box(options) return bt.BoxShape(to_vector3(options.size / 2)) end
function makers.cone(options) return bt.ConeShape(options.radius, options.height) end

function makers.plane(options)
  return bt.StaticPlaneShape(to_vector3(options.normal), options.offset)
end

function makers.capsule(options)
  return bt.CapsuleShape(options.radius, options.height - 2 * options.radius)
end

function makers.cylinder(options)
  return bt.CylinderShape(bt.Vector3(options.radius, options.height / 2, options.radius))
end

function makers.hull(options)
  local hull = bt.ConvexHullShape()
  for _, point in ipairs(options.points) do hull:addPoint(to_vector3(point), false) end
  hull:recalcLocalAabb()
  return hull
end

function makers.mesh(options)
  local mesh, corners = bt.TriangleMesh(), {}
  for i, vertex in ipairs(options.vertices) do corners[i] = to_vector3(vertex) end
  for _, triangle in ipairs(options.triangles) do
    mesh:addTriangle(corners[triangle[1]], corners[triangle[2]], corners[triangle[3]])
  end
  return bt.BvhTriangleMeshShape(mesh, false)
end

---Bullet centres a heightfield between its limits, so they are given as equal and opposite.
function makers.heightfield(options)
  local heights, reach = {}, 0
  for _, row in ipairs(options.heights) do
    for _, height in ipairs(row) do
      heights[#heights + 1], reach = height, math.max(reach, math.abs(height))
    end
  end
  local field = bt.HeightfieldTerrainShape(#options.heights[1], #options.heights,
    albedo.array("float", heights), -reach, reach, 1, false)
  field:setLocalScaling { options.spacing, 1, options.spacing }
  return field
end

---@param kind string
---@param options table
---@return any
local function make(kind, options)
  local shape = makers[kind](options)
  if kind ~= "sphere" and kind ~= "capsule" then shape:setMargin(MARGIN) end
  return shape
end

---@class bullet.Shape
---@field bt any
---@field pieces { bt: any, frame: bullet.Frame }[]? its convex shapes, within the body
---@field inertia albedo.Vector? for 1 kg
---@field centre bullet.Frame? Bullet's frame for the body, if that is not the scene's

---@param solid table as `measure` gives it
---@return bullet.Frame, albedo.Vector # the principal axes, and the moments about them
local function principal_axes(solid)
  local d, p = solid.moments, solid.products
  local tensor, axes = bt.Matrix3x3(d.x, p.z, p.y, p.z, d.y, p.x, p.y, p.x, d.z), bt.Matrix3x3()
  tensor:diagonalize(axes, 1e-6, 20)
  return { pos = solid.centre, rot = frames.from_transform(bt.Transform(axes)).rot },
    vector.new(tensor[0]:x(), tensor[1]:y(), tensor[2]:z())
end

---Bullet's body is at the centre of mass and along the principal axes. So the parts of a hull or
---a compound are moved to meet it.
---@param kind string
---@param options table
---@return bullet.Shape
local function off_centre(kind, options)
  local centre, inertia = principal_axes(measure(kind, options))
  local compound, pieces = bt.CompoundShape(), {}
  local whole = { shape = kind, points = options.points, pos = ORIGIN.pos, rot = ORIGIN.rot }
  for i, part in ipairs(options.parts or { whole }) do
    local piece = { bt = make(part.shape, part), frame = { pos = part.pos, rot = part.rot } }
    local from_centre = frames.within(frames.inverse(centre), piece.frame)
    compound:addChildShape(frames.to_transform(from_centre), piece.bt)
    pieces[i] = piece
  end
  return { bt = compound, pieces = pieces, inertia = inertia, centre = centre }
end

---@param shape any
---@return albedo.Vector
local function own_inertia(shape)
  local inertia = bt.Vector3()
  shape:calculateLocalInertia(1, inertia)
  return frames.from_vector3(inertia)
end

---@param kind string
---@param options table
---@return bullet.Shape
function shapes.new(kind, options)
  if kind == "hull" or kind == "compound" then return off_centre(kind, options) end
  local shape = make(kind, options)
  if not shape:isConvex() then return { bt = shape } end
  local inertia = kind == "cone" and own_inertia(shape) or measure(kind, options).moments
  return { bt = shape, pieces = { { bt = shape, frame = ORIGIN } }, inertia = inertia }
end

return shapes
