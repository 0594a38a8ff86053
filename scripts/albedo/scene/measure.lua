-- For adapters: what an engine may need to be told about a solid shape.
local engine = require "albedo.scene.sandbox"
local vector = require "albedo.scene.vector"

---@class albedo.Measures
---@field centre albedo.Vector of mass
---@field moments albedo.Vector the diagonal of the inertia tensor about the centre, for 1 kg
---@field products albedo.Vector the tensor's yz, zx and xy entries
---@field vertices albedo.Vector[]? of a hull
---@field faces integer[][]? of a hull: indices from 1, anticlockwise from outside

---@param measures albedo.Measures
---@param mesh any the sandbox's, in which each face is a fan of triangles
local function add_faces(measures, mesh)
  local vertices, faces, before = {}, {}, 0
  for i, vertex in ipairs(mesh.vertices) do vertices[i] = vector.copy(vertex) end
  for i, count in ipairs(mesh.faces) do
    local first = mesh.triangles[before + 1]
    faces[i] = { first.a + 1, first.b + 1 }
    for k = 1, count do faces[i][k + 2] = mesh.triangles[before + k].c + 1 end
    before = before + count
  end
  measures.vertices, measures.faces = vertices, faces
end

---@param shape string
---@param options table as `add` gets them, or one of a compound's parts
---@return albedo.Measures
return function(shape, options)
  local world <close> = assert(engine.new_world)()
  local geometry = { mode = "static" }
  for name in ("radius height size points parts"):gmatch "%S+" do geometry[name] = options[name] end
  local body, zero = engine.add(world, shape, geometry), { 0, 0, 0 }
  local spread = (shape == "hull" or shape == "compound") and body.shape[shape] or {}
  local measures = {
    centre = vector.copy(spread.centre or zero),
    moments = vector.copy(body.inertia),
    products = vector.copy(spread.products or zero),
  }
  if shape == "hull" then add_faces(measures, world.meshes[1]) end
  return measures
end
