-- The methods of a scene that ask how far a body is from others: distances and sweeps.
local check = require "albedo.scene.check"
local contacts = require "albedo.scene.contacts"
local mistake = require "albedo.scene.mistake"

local proximity = {}

---@param found any an engine's answer
---@param name string what it is
---@param number string the field that is a number
---@param ... string those that are vectors
---@return table
local function copy(found, name, number, ...)
  local is_record = type(found) == "table" or type(found) == "userdata"
  mistake.expect(is_record, "the engine's " .. name, "a table, a struct or nil", found)
  local function read(test, field)
    return test(("the %s of the engine's %s"):format(field, name), check.field(found, field))
  end
  local answer = { [number] = read(check.any_number, number) }
  for _, field in ipairs { ... } do answer[field] = read(check.any_vector, field) end
  return answer
end

---An engine may give an overlap as a distance below zero.
---@param found any
---@return albedo.Gap?
function proximity.copy_gap(found)
  local gap = found and copy(found, "gap", "distance", "point_a", "point_b", "normal")
  if not gap or gap.distance < 0 then return nil end
  return gap
end

---@param found any
---@param body any the scene's value for what was hit
---@return albedo.SweepHit
function proximity.copy_hit(found, body)
  local hit = copy(found, "hit", "fraction", "point", "normal")
  hit.body = body
  return hit
end

---Asks the engine, and keeps the answer for pictures.
---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@return albedo.Gap?
function proximity.between(stage, a, b)
  if stage.calling then stage.calling() end
  local gap = proximity.copy_gap(stage:call("distance", "s:distance", a.body, b.body))
  stage:note { kind = "distance", a = a, b = b, answer = gap }
  return gap
end

---Likewise.
---@param stage albedo.Stage
---@param record albedo.Record
---@param motion albedo.Vector
---@return albedo.SweepHit?
function proximity.along(stage, record, motion)
  if stage.calling then stage.calling() end
  local found = motion:length() > 0 and stage:call("sweep", "s:sweep", record.body, motion) or nil
  local hit = found and proximity.copy_hit(found, check.field(found, "body"))
  local other = hit and stage:record("the body of the engine's hit", hit.body)
  stage:note { kind = "sweep", a = record, b = other, motion = motion, answer = hit }
  return hit
end

---The shortest line between two bodies, or nil if they overlap.
---@param stage albedo.Stage
---@param a any
---@param b any
---@return albedo.Gap?
function proximity.distance(stage, a, b)
  return proximity.between(stage, contacts.pair(stage, "s:distance", a, b))
end

---Other libraries sweep from one point to another, so a third argument is refused.
---@param stage albedo.Stage
---@param what string
---@param body any
---@param motion any
---@param extra any
---@return albedo.Record, albedo.Vector
function proximity.check_sweep(stage, what, body, motion, extra)
  if extra ~= nil then
    mistake.raise("%s takes only a body and its motion: it starts where the body is", what)
  end
  return stage:record(what .. ": argument 1", body), check.vector(what .. ": the motion", motion)
end

---The first hit if the body moved by `motion`, or nil. The body stays where it is.
---@param stage albedo.Stage
---@param body any
---@param motion any
---@param extra nil
---@return albedo.SweepHit?
function proximity.sweep(stage, body, motion, extra)
  return proximity.along(stage, proximity.check_sweep(stage, "s:sweep", body, motion, extra))
end

return proximity
