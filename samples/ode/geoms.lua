-- Makes ODE's geoms from the options of a scene's shapes.
local albedo = require "albedo"
local measure = require "albedo.scene.measure"
local ode = require "ode"
local vector = require "albedo.scene.vector"

local ALONG_Y = vector.turn({ 1, 0, 0 }, -math.pi / 2) -- ODE's capsules and cylinders lie along Z
local THICKNESS = 1 -- how far a heightfield is solid below its lowest point

---@param list number[]
---@param ... number
local function append(list, ...) table.move({ ... }, 1, select("#", ...), #list + 1, list) end

---Each gives the geom, and perhaps its offset and rotation within the shape.
---@type table<string, fun(world: table, options: table): any, albedo.Vector?, albedo.Rotation?>
local geoms = {}

function geoms.plane(world) return ode.create_plane(world.space, 0, 1, 0, 0) end

function geoms.sphere(world, options) return ode.create_sphere(world.space, options.radius) end

function geoms.box(world, options)
  return ode.create_box(world.space, options.size.x, options.size.y, options.size.z)
end

function geoms.capsule(world, options)
  local length = math.max(options.height - 2 * options.radius, 1e-12)
  return ode.create_capsule(world.space, options.radius, length), nil, ALONG_Y
end

function geoms.cylinder(world, options)
  return ode.create_cylinder(world.space, options.radius, options.height), nil, ALONG_Y
end

---ODE's hull must hold its own origin, so it is made about its centre of mass.
function geoms.hull(world, options)
  local hull, points, planes, polygons = measure("hull", options), {}, {}, {}
  for _, vertex in ipairs(hull.vertices) do
    local p = vertex - hull.centre
    append(points, p.x, p.y, p.z)
  end
  for _, face in ipairs(hull.faces) do
    local first, area = hull.vertices[face[1]], vector.new(0, 0, 0)
    append(polygons, #face)
    for i, corner in ipairs(face) do
      local from, to = hull.vertices[corner], hull.vertices[face[i % #face + 1]]
      area = area + (from - first):cross(to - first)
      append(polygons, corner - 1)
    end
    local n = area:normalized()
    append(planes, n.x, n.y, n.z, n:dot(first - hull.centre))
  end
  return ode.create_convex(world.space, albedo.array("double", planes), #hull.faces,
    albedo.array("double", points), #hull.vertices, albedo.array("unsigned int", polygons)),
    hull.centre
end

function geoms.mesh(world, options)
  local vertices, corners, data = {}, {}, ode.geom_tri_mesh_data_create()
  for _, v in ipairs(options.vertices) do append(vertices, v.x, v.y, v.z) end
  for _, t in ipairs(options.triangles) do append(corners, t[1] - 1, t[2] - 1, t[3] - 1) end
  table.insert(world.data, data)
  data:build_double(albedo.array("double", vertices), 3 * 8, #options.vertices,
    albedo.array("unsigned int", corners), #corners, 3 * 4)
  -- Without the angles, ODE aborts when a hull meets the mesh.
  data:preprocess2(1 << ode.TRIDATAPREPROCESS_BUILD_FACE_ANGLES, nil)
  return ode.create_tri_mesh(world.space, data, nil, nil, nil)
end

function geoms.heightfield(world, options)
  local rows, columns, heights = #options.heights, #options.heights[1], {}
  for _, row in ipairs(options.heights) do table.move(row, 1, columns, #heights + 1, heights) end
  local data, spacing = ode.geom_heightfield_data_create(), options.spacing
  table.insert(world.data, data)
  data:build_double(albedo.array("double", heights), 1, (columns - 1) * spacing,
    (rows - 1) * spacing, columns, rows, 1, 0, THICKNESS, 0)
  return ode.create_heightfield(world.space, data, 1)
end

return geoms
