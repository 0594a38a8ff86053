-- Puts a scene back as it was, so that each case of s:for_all starts alike.
local mistake = require "albedo.scene.mistake"
local reference = require "albedo.scene.reference"

local undo = {}

local LISTS = { "followers", "before_step", "after_step", "plots", "joints" }
local VALUES = { "steps", "dt", "rate", "joints_made" }

---@class albedo.Mark
---@field count integer of records
---@field states table<albedo.Record, table> of the bodies that were live
---@field gravity albedo.Vector?
---@field [string] any the stage's lists and values

---@param original table
---@return table
local function copy(original)
  local result = {}
  for key, value in pairs(original) do result[key] = value end
  return result
end

---@param stage albedo.Stage
---@return albedo.Mark
function undo.mark(stage)
  local mark = { count = #stage.records, states = {}, gravity = stage.gravity }
  for _, name in ipairs(LISTS) do mark[name] = copy(stage[name]) end
  for _, name in ipairs(VALUES) do mark[name] = stage[name] end
  for _, record in ipairs(stage:live_records()) do mark.states[record] = stage:state(record) end
  return mark
end

---An engine that is only asked about pairs keeps no list of bodies, and need not be told.
---@param engine albedo.Engine
---@return boolean
local function keeps_bodies(engine)
  return (engine.step or engine.sweep or engine.raycast or engine.contacts) ~= nil
end

---@param stage albedo.Stage
---@param mark albedo.Mark
---@return any[] things the new joints and then the new bodies, each in the order made
local function made_since(stage, mark)
  local things = {}
  for joint in pairs(stage.joints) do
    if not mark.joints[joint] then things[#things + 1] = joint end
  end
  table.sort(things, function(a, b) return stage.joints[a].id < stage.joints[b].id end)
  for id = mark.count + 1, #stage.records do
    if stage:is_live(stage.records[id]) then things[#things + 1] = stage.records[id].body end
  end
  return things
end

---@param stage albedo.Stage
---@param mark albedo.Mark
local function remove_new(stage, mark)
  local engine, things = stage.engine, made_since(stage, mark)
  if not engine.remove and #things > 0 and mark.count == 0 then
    if engine.free_world then engine.free_world(stage.world) end
    stage.world, stage.gravity = engine.new_world and engine.new_world() or {}, nil
  elseif engine.remove or keeps_bodies(engine) then
    for _, thing in ipairs(things) do stage:call("remove", "s:for_all", thing) end
  end
  while #stage.records > mark.count do
    local record = table.remove(stage.records)
    stage.record_of[record.body] = nil
    reference.drop_twin(stage, record)
  end
end

---@param a albedo.XYZ|albedo.XYZW
---@param b albedo.XYZ|albedo.XYZW
---@return boolean
local function same(a, b)
  return a.x == b.x and a.y == b.y and a.z == b.z and rawget(a, "w") == rawget(b, "w")
end

---@param stage albedo.Stage
---@param record albedo.Record
---@param was table
local function restore(stage, record, was)
  if not stage:is_live(record) then
    mistake.raise("s:for_all: a case removed '%s', which the other cases need", record.name)
  end
  local now = stage:state(record)
  local moves_alike = now.mode == was.mode and same(now.vel, was.vel) and same(now.spin, was.spin)
  if not moves_alike and (stage.engine.set or stage.engine.step) then
    stage:call("set", "s:for_all", record.body, { mode = was.mode, vel = was.vel, spin = was.spin })
  end
  record.mode = was.mode
  if not (same(now.pos, was.pos) and same(now.rot, was.rot)) then
    stage:place(record, was.pos, was.rot, "s:for_all")
  end
end

---@param stage albedo.Stage
---@param mark albedo.Mark
function undo.back_to(stage, mark)
  remove_new(stage, mark)
  for _, record in ipairs(stage.records) do
    if mark.states[record] then restore(stage, record, mark.states[record]) end
  end
  for joint in pairs(mark.joints) do
    if not stage.joints[joint] then
      mistake.raise "s:for_all: a case removed a joint that the other cases need"
    end
  end
  if stage.gravity ~= mark.gravity then
    stage.part("forces").gravity(stage, mark.gravity or { 0, -9.81, 0 })
  end
  for _, name in ipairs(LISTS) do stage[name] = copy(mark[name]) end
  for _, name in ipairs(VALUES) do stage[name] = mark[name] end
  stage.gravity, stage.queries = mark.gravity, {}
end

return undo
