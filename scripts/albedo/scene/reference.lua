-- The sandbox's exact geometry, for any engine's bodies: each has a twin in a private world.
local Stage = require "albedo.scene.stage"
local contacts = require "albedo.scene.contacts"
local mistake = require "albedo.scene.mistake"
local vector = require "albedo.scene.vector"

local reference = {}

local OPTIONS = {
  plane = { "normal", "offset" },
  sphere = { "radius" },
  box = { "size" },
  capsule = { "radius", "height" },
  cylinder = { "radius", "height" },
  hull = { "points" },
  mesh = { "vertices", "triangles" },
}

---@type albedo.Engine|{ exact: fun(a: string, b: string): boolean }
local sandbox

---@param stage albedo.Stage
---@return any world
local function world_of(stage)
  sandbox = sandbox or mistake.guard(Stage.part "sandbox")
  stage.reference_world = stage.reference_world or sandbox.new_world()
  return stage.reference_world
end

---@param a any a number or a vector
---@param b any
---@return boolean
local function same(a, b)
  if type(a) == "number" or a == nil or b == nil then return a == b end
  return a.x == b.x and a.y == b.y and a.z == b.z
end

---Brings a record's shape up to date, since a script may write to it. A hull or a mesh is fixed.
---@param stage albedo.Stage
---@param record albedo.Record
function reference.refresh(stage, record)
  if not stage.engine.geometry or record.kind == "hull" or record.kind == "mesh" then return end
  local kind, present = stage.engine.geometry(stage.world, record.body)
  local geometry, changed = {}, kind ~= record.kind
  for _, name in ipairs(OPTIONS[kind]) do
    local value = present[name]
    geometry[name] = type(value) == "number" and value or vector.copy(value)
    changed = changed or not same(value, record.geometry[name])
  end
  if changed then
    record.kind, record.geometry, record.view, record.twin = kind, geometry, nil, nil
  end
end

---@param stage albedo.Stage
---@param record albedo.Record
---@return any
local function twin_of(stage, record)
  local world = world_of(stage)
  if not record.twin then
    local options, geometry = { mode = "static" }, record.geometry
    for _, name in ipairs(OPTIONS[record.kind]) do options[name] = geometry[name] end
    if record.kind == "hull" then options.points = geometry.points or geometry.vertices end
    record.twin = sandbox.add(world, record.kind, options)
  end
  return record.twin
end

---The vertices and triangles of a hull.
---@param stage albedo.Stage
---@param record albedo.Record
---@return albedo.Geometry
function reference.hull_surface(stage, record)
  local twin = twin_of(stage, record)
  return (select(2, sandbox.geometry(stage.reference_world, twin)))
end

---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@param shift albedo.Vector? moves `a` first
---@return table?
function reference.between(stage, a, b, shift)
  local world = world_of(stage)
  reference.refresh(stage, a)
  reference.refresh(stage, b)
  if not sandbox.exact(a.kind, b.kind) then
    mistake.raise("there is no exact reference for a %s and a %s", a.kind, b.kind)
  end
  local first, second = stage:state(a), stage:state(b)
  sandbox.place(world, twin_of(stage, a), shift and first.pos + shift or first.pos, first.rot)
  sandbox.place(world, twin_of(stage, b), second.pos, second.rot)
  local found = sandbox.contact(world, a.twin, b.twin)
  found = found and contacts.copy(found, a.body, b.body) or nil
  if not shift then
    stage:note { kind = "contact", a = a, b = b, answer = found, reference = true }
  end
  return found
end

---What s:contact should give.
---@param stage albedo.Stage
---@param a any
---@param b any
---@return table?
function reference.reference(stage, a, b)
  local first, second = contacts.pair(stage, "s:reference", a, b)
  return reference.between(stage, first, second)
end

return reference
