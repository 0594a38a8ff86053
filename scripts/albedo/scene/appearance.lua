-- A body's shape, as a frame shows it.
local reference = require "albedo.scene.reference"
local vector = require "albedo.scene.vector"

local PLAIN = { plane = true, sphere = true, box = true, capsule = true, cylinder = true }

---@param v any
---@return number[]
local function list(v)
  v = vector.copy(v)
  return { v.x, v.y, v.z }
end

---@param kind string
---@param surface albedo.Geometry
---@return albedo.view.Shape
local function faceted(kind, surface)
  local vertices, triangles = {}, {}
  for i, vertex in ipairs(surface.vertices) do vertices[i] = list(vertex) end
  for i, corners in ipairs(surface.triangles) do
    triangles[i] = { corners[1], corners[2], corners[3] }
  end
  return { kind = kind, vertices = vertices, triangles = triangles }
end

---@param stage albedo.Stage
---@param kind string
---@param geometry albedo.Geometry
---@return albedo.view.Shape? shape nil for a kind of the engine's own
local function standard(stage, kind, geometry)
  if PLAIN[kind] then
    local size = geometry.size and list(geometry.size)
    return { kind = kind, radius = geometry.radius, height = geometry.height, size = size }
  end
  if kind == "mesh" then return faceted(kind, geometry) end
  if kind == "hull" or kind == "heightfield" then
    return faceted(kind, reference.surface(stage, kind, geometry))
  end
  if kind ~= "compound" then return nil end
  local parts = {}
  for i, part in ipairs(geometry.parts) do
    local q = vector.rotation(part.rot.x, part.rot.y, part.rot.z, part.rot.w):normalized()
    parts[i] = { shape = standard(stage, part.shape, part), pos = list(part.pos),
      rot = { q.w, q.x, q.y, q.z } }
  end
  return { kind = kind, parts = parts }
end

---A shape of the engine's own is drawn if its adapter's `geometry` gives vertices and triangles.
---@param stage albedo.Stage
---@param record albedo.Record
---@return albedo.view.Shape
return function(stage, record)
  local shape, ask = standard(stage, record.kind, record.geometry), stage.engine.geometry
  if shape then return shape end
  local own = ask and select(2, ask(stage.world, record.body)) or record.geometry
  return own.vertices and own.triangles and faceted(record.kind, own) or { kind = record.kind }
end
