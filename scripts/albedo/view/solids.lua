-- Shapes as vertices, triangles and edges, in the body's own axes.
local vector = require "albedo.view.vector"

local solids = {}

---@class albedo.view.Edge
---@field from integer
---@field to integer
---@field normals number[][] of the triangles that meet there

---@class albedo.view.Solid
---@field vertices number[][]
---@field triangles integer[][]
---@field low number[] a corner of its bounding box
---@field high number[] the opposite corner
---@field edges albedo.view.Edge[]?

local RIM_POINTS = 32
local BOX_FACES = { { 1, 3, 4, 2 }, { 5, 6, 8, 7 }, { 1, 2, 6, 5 }, { 3, 7, 8, 4 }, { 1, 5, 7, 3 },
  { 2, 4, 8, 6 } }

---@type table<albedo.view.Shape, albedo.view.Solid>
local known = setmetatable({}, { __mode = "k" })

---@param vertices number[][]
---@param triangles integer[][]
---@return albedo.view.Solid
local function solid(vertices, triangles)
  local low, high = { table.unpack(vertices[1]) }, { table.unpack(vertices[1]) }
  for _, vertex in ipairs(vertices) do
    for i = 1, 3 do low[i], high[i] = math.min(low[i], vertex[i]), math.max(high[i], vertex[i]) end
  end
  return { vertices = vertices, triangles = triangles, low = low, high = high }
end

---@param low number[]
---@param high number[]
---@return albedo.view.Solid
function solids.box(low, high)
  local vertices, triangles, ends = {}, {}, { [0] = low, high }
  for i = 0, 7 do vertices[i + 1] = { ends[i & 1][1], ends[i >> 1 & 1][2], ends[i >> 2][3] } end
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
local function centred_box(x, y, z) return solids.box({ -x, -y, -z }, { x, y, z }) end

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

---@param shape albedo.view.Shape
---@return albedo.view.Solid
local function build(shape)
  local kind, radius, size = shape.kind, shape.radius or 0, shape.size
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
    local normal = vector.unit(vector.cross(vector.add(b, a, -1), vector.add(c, a, -1)))
    for i = 1, normal and 3 or 0 do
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
---@param point number[] in the body's axes
---@return number[] point in the world's
function solids.place(body, point)
  return vector.add(body.pos, vector.rotate(body.rot, point), 1)
end

---@param body albedo.view.Body
---@return boolean
function solids.drawable(body)
  local subject = solids.of(body.shape)
  return vector.drawable(body.pos) and vector.drawable(body.rot) and vector.drawable(subject.low)
    and vector.drawable(subject.high)
end

return solids
