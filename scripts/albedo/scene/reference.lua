-- The sandbox's exact geometry, for any engine's bodies: each has a twin in a private world.
local Stage = require "albedo.scene.stage"
local check = require "albedo.scene.check"
local contacts = require "albedo.scene.contacts"
local mistake = require "albedo.scene.mistake"
local proximity = require "albedo.scene.proximity"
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
  heightfield = { "heights", "spacing" },
  compound = { "parts" },
}

---The kinds whose geometry a script cannot write.
local FIXED = { hull = true, mesh = true, heightfield = true, compound = true }

---The radius of the ball that measures how far a point is from a surface.
local PROBE = 1e-4

---The sandbox's adapter, which is loaded on first use.
---@type table<string, function>
local sandbox = setmetatable({}, {
  __index = function(functions, name)
    functions[name] = mistake.guard(Stage.part "sandbox")[name]
    return functions[name]
  end,
})

---@param stage albedo.Stage
---@return any world
local function world_of(stage)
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

---@param stage albedo.Stage
---@param record albedo.Record
function reference.drop_twin(stage, record)
  if record.twin then sandbox.remove(stage.reference_world, record.twin) end
  record.twin = nil
end

---Brings a record's shape up to date, since a script may write to it.
---@param stage albedo.Stage
---@param record albedo.Record
function reference.refresh(stage, record)
  if not stage.engine.geometry or FIXED[record.kind] or not OPTIONS[record.kind] then return end
  local kind, present = stage.engine.geometry(stage.world, record.body)
  local is_plain = OPTIONS[kind] and not FIXED[kind]
  local geometry, changed = is_plain and {} or present, kind ~= record.kind
  for _, name in ipairs(is_plain and OPTIONS[kind] or {}) do
    local value = present[name]
    geometry[name] = type(value) == "number" and value or vector.copy(value)
    changed = changed or not same(value, record.geometry[name])
  end
  if changed then
    record.kind, record.geometry, record.view = kind, geometry, nil
    reference.drop_twin(stage, record)
  end
end

---@param stage albedo.Stage
---@param kind string
---@param geometry albedo.Geometry
---@return any body
local function add(stage, kind, geometry)
  local world, options = world_of(stage), { mode = "static" }
  for _, name in ipairs(OPTIONS[kind]) do options[name] = geometry[name] end
  if kind == "hull" then options.points = geometry.points or geometry.vertices end
  return sandbox.add(world, kind, options)
end

---@param stage albedo.Stage
---@param record albedo.Record
---@return any
local function twin_of(stage, record)
  if not OPTIONS[record.kind] then
    stage:skip_because(("has its own shape '%s', which has no exact reference"):format(record.kind))
  end
  record.twin = record.twin or add(stage, record.kind, record.geometry)
  return record.twin
end

---@param stage albedo.Stage
---@param record albedo.Record
---@param shift albedo.Vector? moves it from the body's present position
---@return any twin
local function posed(stage, record, shift)
  reference.refresh(stage, record)
  local twin, state = twin_of(stage, record), stage:state(record)
  sandbox.place(stage.reference_world, twin, shift and state.pos + shift or state.pos, state.rot)
  return twin
end

---The vertices and triangles of a hull or a heightfield.
---@param stage albedo.Stage
---@param kind string
---@param geometry albedo.Geometry
---@return albedo.Geometry
function reference.surface(stage, kind, geometry)
  local body = add(stage, kind, geometry)
  local _, surface = sandbox.geometry(stage.reference_world, body)
  sandbox.remove(stage.reference_world, body)
  return surface
end

---With `shift`, `a` is moved first, and the answer is not kept for pictures.
---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@param shift albedo.Vector?
---@return table?
function reference.between(stage, a, b, shift)
  local first, second = posed(stage, a, shift), posed(stage, b)
  if not sandbox.exact(a.kind, b.kind) then
    mistake.raise("there is no exact reference for a %s and a %s", a.kind, b.kind)
  end
  local found = sandbox.contact(stage.reference_world, first, second)
  found = found and contacts.copy(found, a.body, b.body) or nil
  if not shift then
    stage:note { kind = "contact", a = a, b = b, answer = found, reference = true }
  end
  return found
end

---Likewise.
---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@param shift albedo.Vector?
---@return albedo.Gap?
function reference.gap(stage, a, b, shift)
  local first, second = posed(stage, a, shift), posed(stage, b)
  local gap = proximity.copy_gap(sandbox.distance(stage.reference_world, first, second))
  if not shift then
    stage:note { kind = "distance", a = a, b = b, answer = gap, reference = true }
  end
  return gap
end

---@param record albedo.Record
---@return boolean
function reference.is_sensor(record)
  local own = check.field(record.body, "sensor") -- a script may have written it
  if type(own) == "boolean" then return own end
  return record.made ~= nil and (record.made.given or {}).sensor == true
end

---With `trial`, the answer is not kept for pictures. The body starts `shift` away, and overlaps
---of up to `slack` are no hits.
---@param stage albedo.Stage
---@param record albedo.Record
---@param motion albedo.Vector
---@param trial { shift: albedo.Vector?, slack: number? }?
---@return albedo.SweepHit?
function reference.along(stage, record, motion, trial)
  local twin, owners = posed(stage, record, trial and trial.shift), {}
  for _, other in ipairs(stage.records) do
    if other ~= record and stage:is_live(other) and not reference.is_sensor(other) then
      owners[posed(stage, other).id] = other
    elseif other ~= record then
      reference.drop_twin(stage, other)
    end
  end
  local found = sandbox.sweep(stage.reference_world, twin, motion, trial and trial.slack)
  local other = found and owners[found.body.id]
  local hit = other and proximity.copy_hit(found, stage:record("", other.body).body)
  if not trial then
    stage:note { kind = "sweep", a = record, b = other, motion = motion, answer = hit,
      reference = true }
  end
  return hit
end

---How far a point is from a body's surface, on either side.
---@param stage albedo.Stage
---@param record albedo.Record
---@param point albedo.Vector
---@return number
function reference.off_surface(stage, record, point)
  local near = point:length() <= 1e9 -- false for NaN
  if not near then return point:length() end
  local twin, ball = posed(stage, record), add(stage, "sphere", { radius = PROBE })
  local world = stage.reference_world
  sandbox.place(world, ball, point)
  local gap = sandbox.distance(world, ball, twin)
  local contact = not gap and sandbox.contact(world, ball, twin)
  sandbox.remove(world, ball)
  return gap and gap.distance + PROBE or math.abs((contact and contact.depth or 0) - PROBE)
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

---What s:distance should give.
---@param stage albedo.Stage
---@param a any
---@param b any
---@return albedo.Gap?
function reference.reference_distance(stage, a, b)
  local first, second = contacts.pair(stage, "s:reference_distance", a, b)
  return reference.gap(stage, first, second)
end

---What s:sweep should give.
---@param stage albedo.Stage
---@param body any
---@param motion any
---@param extra nil
---@return albedo.SweepHit?
function reference.reference_sweep(stage, body, motion, extra)
  local what = "s:reference_sweep"
  return reference.along(stage, proximity.check_sweep(stage, what, body, motion, extra))
end

return reference
