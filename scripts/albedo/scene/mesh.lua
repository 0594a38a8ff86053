-- Completes the options of a hull or a mesh, which may name an OBJ file.
local mistake = require "albedo.scene.mistake"
local read_obj = require "albedo.scene.obj"

local mesh = {}

---Takes `file` out of the options, and reads it.
---@param stage albedo.Stage
---@param what string
---@param options table
---@return albedo.Geometry
local function take_file(stage, what, options)
  local path = options.file
  options.file = nil
  if path:sub(1, 1) ~= "/" then path = ((stage.source or ""):match "^@(.*/)" or "") .. path end
  local geometry, problem = read_obj(path)
  if not geometry then mistake.raise("%s: %s", what, problem) end
  ---@cast geometry -nil
  if what == "s:mesh" and #geometry.triangles == 0 then
    mistake.raise("s:mesh: %s has no faces", path)
  end
  return geometry
end

---@param stage albedo.Stage
---@param options table
function mesh.fill_hull(stage, options)
  if (options.file == nil) == (options.points == nil) then
    mistake.raise "s:hull needs either the option 'points' or 'file'"
  end
  options.points = options.points or take_file(stage, "s:hull", options).vertices
  local count = #options.points
  if count < 4 then mistake.raise("s:hull needs at least 4 points, got %d", count) end
end

---@param stage albedo.Stage
---@param options table
function mesh.fill_mesh(stage, options)
  if options.file and not (options.vertices or options.triangles) then
    local geometry = take_file(stage, "s:mesh", options)
    options.vertices, options.triangles = geometry.vertices, geometry.triangles
    return
  elseif options.file or not (options.vertices and options.triangles) then
    mistake.raise "s:mesh needs either the option 'file', or 'vertices' and 'triangles'"
  end
  local count = #options.vertices
  for i, corners in ipairs(options.triangles) do
    local a, b, c = table.unpack(corners)
    if #corners ~= 3 or math.min(a, b, c) < 1 or math.max(a, b, c) > count then
      mistake.raise("s:mesh: triangles[%d] must be 3 numbers from 1 to %d", i, count)
    end
  end
end

return mesh
