-- A body's shape, as a frame shows it.
local reference = require "albedo.scene.reference"
local vector = require "albedo.scene.vector"

local RING_POINTS, CAP_RINGS = 16, 4

---@param v any
---@return number[]
local function list(v)
  v = vector.copy(v)
  return { v.x, v.y, v.z }
end

---@param view table gains the surface
---@param surface albedo.Geometry
---@return table view
local function add_surface(view, surface)
  view.vertices, view.triangles = view.vertices or {}, view.triangles or {}
  local before = #view.vertices
  for i, vertex in ipairs(surface.vertices) do view.vertices[before + i] = list(vertex) end
  for _, corners in ipairs(surface.triangles) do
    table.insert(view.triangles, { before + corners[1], before + corners[2], before + corners[3] })
  end
  return view
end

---@param part table a sphere, a capsule or a cylinder
---@return albedo.Vector[]
local function round_points(part)
  local is_flat, points = part.shape == "cylinder", {}
  local half = (part.height or 2 * part.radius) / 2 - (is_flat and 0 or part.radius)
  for ring = 0, is_flat and 0 or CAP_RINGS do
    local rise = math.pi / 2 * ring / CAP_RINGS
    local radius, y = part.radius * math.cos(rise), half + part.radius * math.sin(rise)
    for i = 1, ring < CAP_RINGS and RING_POINTS or 1 do
      local angle = 2 * math.pi * i / RING_POINTS
      local x, z = radius * math.cos(angle), radius * math.sin(angle)
      table.insert(points, vector.new(x, y, z))
      table.insert(points, vector.new(x, -y, z))
    end
  end
  return points
end

---@param part table
---@return albedo.Vector[] points whose hull is the part, in its body's frame
local function outline(part)
  local own, points = part.points or part.radius and round_points(part) or {}, {}
  for i = 0, part.size and 7 or -1 do
    local size = part.size
    own[i + 1] = vector.new(size.x * ((i & 1) - 0.5), size.y * ((i >> 1 & 1) - 0.5),
      size.z * ((i >> 2) - 0.5))
  end
  local rot = vector.rotation(part.rot.x, part.rot.y, part.rot.z, part.rot.w):normalized()
  for i, point in ipairs(own) do points[i] = rot * point + part.pos end
  return points
end

local PLAIN = { plane = true, sphere = true, box = true, capsule = true, cylinder = true }

---A compound and a heightfield are shown as meshes. So is a shape of the engine's own, if its
---adapter's `geometry` gives vertices and triangles.
---@param stage albedo.Stage
---@param record albedo.Record
---@return table
return function(stage, record)
  local kind, geometry = record.kind, record.geometry
  if PLAIN[kind] then
    local size = geometry.size and list(geometry.size)
    return { kind = kind, radius = geometry.radius, height = geometry.height, size = size }
  end
  local view = { kind = kind == "hull" and kind or "mesh" }
  if kind == "compound" then
    for _, part in ipairs(geometry.parts) do
      add_surface(view, reference.surface(stage, "hull", { points = outline(part) }))
    end
    return view
  elseif kind == "hull" or kind == "heightfield" then
    geometry = reference.surface(stage, kind, geometry)
  elseif kind ~= "mesh" and stage.engine.geometry then
    geometry = select(2, stage.engine.geometry(stage.world, record.body)) or {}
  end
  return geometry.vertices and geometry.triangles and add_surface(view, geometry) or { kind = kind }
end
