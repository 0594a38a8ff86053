-- The engine adapter for the sandbox: the only part of the scene library that knows of it.
local albedo = require "albedo"
local sandbox = require "sandbox"

local engine = {
  name = "sandbox",
  shapes = {
    "plane", "sphere", "box", "capsule", "cylinder", "hull", "mesh", "heightfield", "compound",
  },
}

-- The sandbox keeps a heightfield as a mesh.
local KINDS = { heightfield = "mesh" }

-- Fields that a scene reaches in other ways.
local NOT_OPTIONS = { shape = true, id = true, force = true, torque = true }

local JOINT_OPTIONS = {
  ball = { "collide" },
  hinge = { "collide", "low", "high" },
  slider = { "collide", "low", "high" },
}
local JOINT_RANGES = { hinge = math.pi, slider = sandbox.SANDBOX_MAX_POSITION }

---@param names string[] gains the names of the fields that a script may write
---@param T any a reflected struct
---@return string[]
local function add_writable_fields(names, T)
  for _, field in ipairs(albedo.fields(T)) do
    if not field.readonly and not NOT_OPTIONS[field.name] then table.insert(names, field.name) end
  end
  return names
end

local BODY_OPTIONS = add_writable_fields({}, sandbox.Body)

-- A kind of shape has the name of its member in the Shape union.
---@type table<string, string[]>
local SHAPE_OPTIONS = setmetatable({}, {
  __index = function(cache, shape)
    local kind = KINDS[shape] or shape
    cache[shape] = add_writable_fields({}, albedo.typeof(sandbox.Shape { kind = kind }[kind]))
    return cache[shape]
  end,
})

---@param world any
local function raise_if_failed(world)
  if world.error ~= "" then error(world.error) end
end

---@param target any
---@param names string[]
---@param options table
local function assign(target, names, options)
  for _, name in ipairs(names) do
    if options[name] ~= nil then target[name] = options[name] end
  end
end

---@param kind "hull"|"mesh"|"heightfield"
---@param options albedo.Geometry
---@param file albedo.ParsedObj?
---@return any mesh
local function new_mesh(kind, options, file)
  local mesh, problem
  if file then
    mesh, problem = sandbox.mesh_new_packed(file.vertices, file.triangles)
  elseif kind == "hull" then
    mesh, problem = sandbox.mesh_new_hull(options.points)
  elseif kind == "heightfield" then
    local heights, columns = {}, #options.heights[1]
    for _, row in ipairs(options.heights) do table.move(row, 1, columns, #heights + 1, heights) end
    mesh, problem = sandbox.mesh_new_heightfield(heights, columns, options.spacing)
  else
    local triangles = {}
    for i, t in ipairs(options.triangles) do triangles[i] = { t[1] - 1, t[2] - 1, t[3] - 1 } end
    mesh, problem = sandbox.mesh_new(options.vertices, triangles)
  end
  return mesh or error(("%s %s"):format(kind, problem))
end

---@type table<albedo.ParsedObj, any>
local file_meshes = setmetatable({}, { __mode = "k" })

---A mesh from a file is built once, for all scenes.
---@param world any
---@param kind "hull"|"mesh"|"heightfield"
---@param options albedo.Geometry
---@return integer id
local function add_mesh(world, kind, options)
  local file = kind == "mesh" and (getmetatable(options.vertices) or {}).parsed
  if file then
    file_meshes[file] = file_meshes[file] or new_mesh(kind, options, file)
    return world:add_mesh(file_meshes[file])
  end
  local mesh <close> = new_mesh(kind, options)
  return world:add_mesh(mesh)
end

---@param mesh any
---@return albedo.Geometry
local function surface_of(mesh)
  local triangles = {}
  for i, t in ipairs(mesh.triangles) do triangles[i] = { t.a + 1, t.b + 1, t.c + 1 } end
  return { vertices = albedo.totable(mesh.vertices), triangles = triangles }
end

function engine.new_world() return sandbox.world_new() or error "out of memory" end

function engine.free_world(world)
  if albedo.valid(world) then world:free() end
end

function engine.options(shape)
  if JOINT_OPTIONS[shape] then return JOINT_OPTIONS[shape] end
  local names = table.move(BODY_OPTIONS, 1, #BODY_OPTIONS, 1, {})
  local own = shape and SHAPE_OPTIONS[shape] or {}
  return table.move(own, 1, #own, #names + 1, names)
end

---@param world any
---@param target any the Shape of a body or of a part
---@param shape string
---@param options table
local function fill_shape(world, target, shape, options)
  local kind = KINDS[shape] or shape
  target.kind = kind
  assign(target[kind], SHAPE_OPTIONS[shape], options)
  if kind == "hull" or kind == "mesh" then
    target[kind].id = add_mesh(world, shape, options)
    raise_if_failed(world)
  elseif kind == "compound" then
    local parts = {}
    for i, part in ipairs(options.parts) do
      parts[i] = sandbox.Part { pos = part.pos, rot = part.rot }
      fill_shape(world, parts[i].shape, part.shape, part)
    end
    target.compound.id = world:add_compound(parts)
    raise_if_failed(world)
  end
end

function engine.add(world, shape, options)
  local description = sandbox.Body()
  fill_shape(world, description.shape, shape, options)
  assign(description, BODY_OPTIONS, options)
  local body = world:add(description)
  raise_if_failed(world)
  return body
end

function engine.remove(world, thing)
  local remove = albedo.typeof(thing) == sandbox.Joint and world.remove_joint or world.remove
  remove(world, thing)
  raise_if_failed(world)
end

function engine.state(_, body)
  local mode = sandbox.BodyMode[body.mode]
  return { pos = body.pos, rot = body.rot, vel = body.vel, spin = body.spin, mode = mode }
end

function engine.set(_, body, changes) assign(body, { "mode", "vel", "spin" }, changes) end

---`body` may also be a part of a compound.
function engine.geometry(world, body)
  local kind = sandbox.ShapeKind[body.shape.kind]
  local shape, parts = body.shape[kind], {}
  if kind == "hull" or kind == "mesh" then return kind, surface_of(world.meshes[shape.id]) end
  if kind ~= "compound" then return kind, albedo.totable(shape) end
  for i, part in ipairs(world.compounds[shape.id].parts) do
    local name, options = engine.geometry(world, part)
    options.shape, options.points = name, options.vertices
    options.pos, options.rot = albedo.totable(part.pos), albedo.totable(part.rot)
    parts[i] = options
  end
  return kind, { parts = parts }
end

function engine.has(world, value)
  return type(value) == "userdata"
    and albedo.valid(value)
    and albedo.typeof(value) == sandbox.Body
    and world:find(value.id) == value
end

function engine.step(world, dt)
  if not world:step(dt) then raise_if_failed(world) end
end

function engine.place(_, body, pos, rot)
  if pos ~= nil then body.pos = pos end
  if rot ~= nil then body.rot = rot end
end

function engine.drive(_, body, pos, rot, dt)
  body.mode = "kinematic"
  local target = sandbox.Body { pos = pos, rot = rot } -- a bad value is then reported by field
  if pos ~= nil then body.vel = (target.pos - body.pos) / dt end
  if rot ~= nil then
    local angle, axis = (target.rot * body.rot:conjugate()):to_axis_angle()
    body.spin = axis * (angle / dt)
  end
end

function engine.contact(world, a, b)
  local touching, contact = world:contact(a, b)
  raise_if_failed(world)
  return touching and contact or nil
end

---Whether `contact` has an exact answer for these kinds of shape.
---@param a string
---@param b string
---@return boolean
function engine.exact(a, b)
  a, b = KINDS[a] or a, KINDS[b] or b
  return a ~= b or a ~= "plane" and a ~= "mesh"
end

function engine.distance(world, a, b)
  local apart, gap = world:distance(a, b)
  raise_if_failed(world)
  return apart and gap or nil
end

---@param slack number? overlaps no deeper than this are no hits; only the reference passes it
function engine.sweep(world, body, motion, slack)
  local struck, hit = world:sweep(body, motion, slack or 0)
  raise_if_failed(world)
  if not struck then return nil end
  local other = world:find(hit.body)
  return { body = other, fraction = hit.fraction, point = hit.point, normal = hit.normal }
end

function engine.contacts(world)
  local list = {}
  for _, found in ipairs(world.contacts) do
    local contact = albedo.totable(found)
    contact.a, contact.b = world:find(contact.a), world:find(contact.b)
    if contact.a and contact.b then list[#list + 1] = contact end
  end
  return list
end

function engine.raycast(world, from, direction, reach, ignore)
  local struck, hit = world:raycast(from, direction, reach, ignore)
  raise_if_failed(world)
  if not struck then return nil end
  local body = world:find(hit.body)
  return { body = body, point = hit.point, normal = hit.normal, distance = hit.distance }
end

function engine.gravity(world, gravity) world.gravity = gravity end

function engine.force(_, body, force, point) body:add_force(force, point or body.centre) end

function engine.torque(_, body, torque) body.torque = body.torque + torque end

function engine.impulse(_, body, impulse, point) body:add_impulse(impulse, point or body.centre) end

---The fields of a joint that its options set. A stop that is left out is at the end of the range.
---@param kind string
---@param options table
---@return any
local function joint_settings(kind, options)
  local range = JOINT_RANGES[kind] or 0
  local settings = sandbox.Joint { low = -range, high = range }
  assign(settings, JOINT_OPTIONS[kind], options)
  if settings.low < -range or settings.low > settings.high or settings.high > range then
    error(("a %s's low and high must be in that order, from %g to %g"):format(kind, -range, range))
  end
  settings.limited = options.low ~= nil or options.high ~= nil
  return settings
end

function engine.joint(world, kind, a, b, options)
  local settings = joint_settings(kind, options)
  local joint = world:add_joint(kind, a, b, options.anchor or a.centre, options.axis or {})
  raise_if_failed(world)
  assign(joint, { "collide", "limited", "low", "high" }, settings)
  return joint
end

function engine.hash(world) return world:hash() end

return engine --[[@as albedo.Engine]]
