-- Shapes as vertices, triangles and edges, in the body's own axes.
local vector = require "albedo.scene.vector"

local solids = {}

---@class albedo.view.Edge
---@field from integer
---@field to integer
---@field normals albedo.Vector[] of the triangles that meet there

---@class albedo.view.Solid
---@field vertices albedo.Vector[]
---@field triangles integer[][]
---@field low albedo.Vector a corner of its bounding box
---@field high albedo.Vector the opposite corner
---@field edges albedo.view.Edge[]?

--- Further out than this, a double cannot place a body to within a millimetre.
local REACH = 1e12
local RIM_POINTS = 32
local BOX_FACES = { { 1, 3, 4, 2 }, { 5, 6, 8, 7 }, { 1, 2, 6, 5 }, { 3, 7, 8, 4 }, { 1, 5, 7, 3 },
  { 2, 4, 8, 6 } }

---@type table<albedo.view.Shape, albedo.view.Solid>
local known = setmetatable({}, { __mode = "k" })

---Applies `pick`, such as math.min, to each component.
---@param pick fun(a: number, b: number): number
---@param a albedo.Vector
---@param b albedo.Vector
---@return albedo.Vector
function solids.corner(pick, a, b)
  return vector.new(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z))
end

---@param points number[][]
---@param triangles integer[][]
---@return albedo.view.Solid
local function solid(points, triangles)
  local vertices, low, high = {}, vector.copy(points[1]), vector.copy(points[1])
  for i, point in ipairs(points) do
    local vertex = vector.copy(point)
    vertices[i] = vertex
    low, high = solids.corner(math.min, low, vertex), solids.corner(math.max, high, vertex)
  end
  return { vertices = vertices, triangles = triangles, low = low, high = high }
end

---@param low albedo.Vector
---@param high albedo.Vector
---@return albedo.view.Solid
function solids.box(low, high)
  local vertices, triangles, ends = {}, {}, { [0] = low, high }
  for i = 0, 7 do vertices[i + 1] = { ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z } end
  for _, face in ipairs(BOX_FACES) do
    table.insert(triangles, { face[1], face[2], face[3] })
    table.insert(triangles, { face[1], face[3], face[4] })
  end
  return solid(vertices, triangles)
end

---@param x number
---@param y number
---@param z number
---@return albedo.view.Solid
local function centred_box(x, y, z) return solids.box(-vector.new(x, y, z), vector.new(x, y, z)) end

---@param shape albedo.view.Shape
---@return albedo.view.Solid
local function cylinder(shape)
  local vertices, triangles = {}, {}
  for i = 1, RIM_POINTS do
    local angle, j = 2 * math.pi * i / RIM_POINTS, i % RIM_POINTS + 1
    local x, z = shape.radius * math.cos(angle), shape.radius * math.sin(angle)
    vertices[i], vertices[RIM_POINTS + i] = { x, -shape.height / 2, z }, { x, shape.height / 2, z }
    table.insert(triangles, { i, RIM_POINTS + i, j })
    table.insert(triangles, { j, RIM_POINTS + i, RIM_POINTS + j })
    if i > 1 and j > 1 then
      table.insert(triangles, { 1, i, j })
      table.insert(triangles, { RIM_POINTS + 1, RIM_POINTS + j, RIM_POINTS + i })
    end
  end
  return solid(vertices, triangles)
end

---A compound's parts, as bodies of their own.
---@param body { shape: albedo.view.Shape, pos: albedo.Vector, rot: albedo.Rotation }
---@return albedo.view.Body[]
function solids.parts(body)
  local parts = {}
  for i, part in ipairs(body.shape.parts) do
    local q = part.rot
    parts[i] = { shape = part.shape, pos = body.pos + body.rot * part.pos,
      rot = body.rot * vector.rotation(q[2], q[3], q[4], q[1]) }
  end
  return parts
end

---@param shape albedo.view.Shape
---@return albedo.view.Solid points around all its parts
local function compound(shape)
  local points = {}
  local at_origin = { shape = shape, pos = vector.new(0, 0, 0), rot = vector.rotation(0, 0, 0, 1) }
  for _, part in ipairs(solids.parts(at_origin)) do
    for _, vertex in ipairs(solids.of(part.shape).vertices) do
      table.insert(points, solids.place(part, vertex))
    end
  end
  return solid(points, {})
end

---@param shape albedo.view.Shape
---@return albedo.view.Solid
local function build(shape)
  local kind, radius, size = shape.kind, shape.radius or 0, shape.size
  if shape.parts then return compound(shape) end
  if kind == "cylinder" then return cylinder(shape) end
  if kind == "capsule" then return centred_box(radius, shape.height / 2, radius) end
  if size then return centred_box(size[1] / 2, size[2] / 2, size[3] / 2) end
  if shape.vertices and shape.vertices[1] then
    return solid(shape.vertices, shape.triangles or {})
  end
  return centred_box(radius, radius, radius)
end

---A sphere or a capsule gives its bounding box, and a plane or an unknown kind a point.
---@param shape albedo.view.Shape
---@return albedo.view.Solid
function solids.of(shape)
  known[shape] = known[shape] or build(shape)
  return known[shape]
end

---@param subject albedo.view.Solid
---@return albedo.view.Edge[]
function solids.edges(subject)
  if subject.edges then return subject.edges end
  local edges, by_ends, vertices = {}, {}, subject.vertices
  for _, triangle in ipairs(subject.triangles) do
    local a, b, c = vertices[triangle[1]], vertices[triangle[2]], vertices[triangle[3]]
    local normal = (b - a):cross(c - a):normalized()
    for i = 1, normal:length() > 0 and 3 or 0 do
      local from, to = triangle[i], triangle[i % 3 + 1]
      local key = math.min(from, to) * #vertices + math.max(from, to)
      if not by_ends[key] then
        by_ends[key] = { from = from, to = to, normals = {} }
        table.insert(edges, by_ends[key])
      end
      table.insert(by_ends[key].normals, normal)
    end
  end
  subject.edges = edges
  return edges
end

---@param body albedo.view.Body
---@param point albedo.Vector in the body's axes
---@return albedo.Vector point in the world's
function solids.place(body, point) return body.pos + body.rot * point end

---A swept body, where its sweep stops.
---@param mark albedo.view.Mark
---@param by_id table<integer, albedo.view.Body>
---@return albedo.view.Body
function solids.ghost(mark, by_id)
  local ghost = assert(mark.ghost)
  return { shape = by_id[ghost.id].shape, pos = vector.copy(ghost.pos),
    rot = vector.rotation(table.unpack(ghost.rot)) }
end

---@param v albedo.Vector|albedo.Rotation
---@return boolean in_reach false for NaN too
function solids.in_reach(v) return v:length() <= REACH end

---@param body albedo.view.Body
---@return boolean
function solids.drawable(body)
  local subject = solids.of(body.shape)
  return solids.in_reach(body.pos) and solids.in_reach(body.rot)
    and solids.in_reach(subject.high - subject.low)
end

return solids
