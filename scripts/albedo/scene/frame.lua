-- A scene's state as plain data, for an observer.
local appearance = require "albedo.scene.appearance"
local check = require "albedo.scene.check"
local queries = require "albedo.scene.queries"
local random = require "albedo.scene.random"
local reference = require "albedo.scene.reference"
local touching = require "albedo.scene.touching"
local vector = require "albedo.scene.vector"

local frame = {}

local MOST_USED = 4

---@param v any
---@return number[]
local function list(v)
  v = vector.copy(v)
  return { v.x, v.y, v.z }
end

---A frame shows a plane as y = 0 about its body, so its normal and offset go into the pose.
---@param state table
---@param plane albedo.Geometry
local function stand_on_plane(state, plane)
  local up, normal = vector.new(0, 1, 0), vector.copy(plane.normal):normalized()
  local axis = up:cross(normal)
  if axis:length() == 0 then axis = vector.new(1, 0, 0) end
  state.pos = state.pos + state.rot * (normal * plane.offset)
  state.rot = state.rot * vector.turn(axis, up:angle_to(normal))
end

---@param stage albedo.Stage
---@param record albedo.Record
---@return table
local function body_of(stage, record)
  reference.refresh(stage, record)
  record.view = record.view or appearance(stage, record)
  local state = stage:state(record)
  if record.kind == "plane" then stand_on_plane(state, record.geometry) end
  return {
    id = record.id,
    name = record.name,
    mode = state.mode,
    shape = record.view,
    sensor = reference.is_sensor(record) or nil,
    pos = list(state.pos),
    rot = { state.rot.w, state.rot.x, state.rot.y, state.rot.z },
    vel = list(state.vel),
    spin = list(state.spin),
  }
end

---Where a point or a direction that was given in the world, when a joint was made, is now.
---@param stage albedo.Stage
---@param side albedo.JointSide? nil for the world
---@param v any
---@param is_point boolean
---@return number[]
local function carried(stage, side, v, is_point)
  if not side then return list(v) end
  local now, was = stage:state(side.record), side.rot
  local turn = now.rot * vector.rotation(-was.x, -was.y, -was.z, was.w)
  return list(is_point and now.pos + turn * (v - side.pos) or turn * v)
end

---A joint has its anchor as each body carries it. The two part if the joint does not hold.
---@param stage albedo.Stage
---@return table[]
local function joints_of(stage)
  local joints = {}
  for _, joint in pairs(stage.joints) do
    local a, b = joint.a, joint.b
    if stage:is_live(a.record) and (not b or stage:is_live(b.record)) then
      local anchor = select(2, pcall(check.vector, "", joint.options.anchor))
      local axis = select(2, pcall(check.direction, "", joint.options.axis))
      if type(anchor) == "string" then anchor = a.pos end
      table.insert(joints, {
        id = joint.id, kind = joint.kind, a = a.record.id, b = b and b.record.id,
        anchor_a = carried(stage, a, anchor, true), anchor_b = carried(stage, b, anchor, true),
        axis = type(axis) ~= "string" and carried(stage, a, axis, false) or nil,
      })
    end
  end
  table.sort(joints, function(a, b) return a.id < b.id end)
  return joints
end

---A function that fails, as when its body has been removed, leaves a gap in its plot.
---@param stage albedo.Stage
---@return table<string, number>
local function values_of(stage)
  local values = {}
  for name, value in pairs(stage.plots) do
    if type(value) == "function" then value = select(2, pcall(value, stage:now())) end
    if type(value) == "number" then values[name] = value end
  end
  return values
end

---@param live albedo.Record[]
---@return integer[] ids of the bodies that the scene has passed to its methods, the latest first
local function latest_used(live)
  local used, ids = {}, {}
  for _, record in ipairs(live) do used[#used + 1] = record.used and record or nil end
  table.sort(used, function(a, b) return a.used > b.used end)
  for i = 1, math.min(#used, MOST_USED) do ids[i] = used[i].id end
  return ids
end

---What is asked until the result is closed is no part of the scene.
---@param stage albedo.Stage
---@return table
local function observing(stage)
  local calling = stage.calling
  stage.observing, stage.calling = true, nil
  local function resume() stage.observing, stage.calling = false, calling end
  return setmetatable({}, { __close = resume })
end

---@param stage albedo.Stage
---@param quiet boolean? the engine is not asked for contacts, so only the scene's queries show
---@return table
function frame.capture(stage, quiet)
  local _ <close> = observing(stage)
  local live, bodies, others = stage:live_records(), {}, {}
  for i, record in ipairs(live) do bodies[i] = body_of(stage, record) end
  local found = not quiet and stage.engine.step and touching.deepest(stage, bodies) or {}
  local standing = queries.standing(stage)
  for _, query in ipairs(standing) do
    query.asked = true
    table.insert(query.kind == "contact" and query.found and found or others, query)
  end
  return {
    step = stage.steps,
    time = stage:now(),
    bodies = bodies,
    contacts = found,
    asked_only = quiet and stage.engine.step ~= nil,
    queries = others,
    latest = standing[1] and standing[1].kind,
    joints = joints_of(stage),
    used = latest_used(live),
    values = values_of(stage),
  }
end

---Adds the other points of each pair that touches, from the step that has just ended.
---@param stage albedo.Stage
---@param captured table the frame from which that step began, or the one at which it ended
function frame.add_manifolds(stage, captured)
  local _ <close> = observing(stage)
  captured.contacts = touching.with_manifolds(stage, captured.contacts)
end

---For an engine with no hash of its own.
---@param stage albedo.Stage
---@return integer
function frame.hash(stage)
  local bytes = { string.pack("<j", stage.steps) }
  for _, record in ipairs(stage:live_records()) do
    local state = stage:state(record)
    for _, v in ipairs { state.pos, state.rot, state.vel, state.spin } do
      bytes[#bytes + 1] = string.pack("<dddd", v.x, v.y, v.z, rawget(v, "w") or 0)
    end
  end
  return random.hash(table.concat(bytes))
end

---@param stage albedo.Stage
---@param name any
---@param value any a number, or a function of time that gives a number or nil
function frame.plot(stage, name, value)
  check.string("s:plot: the name", name)
  if type(value) == "function" then
    check.optional(check.any_number, "s:plot: the function's result", value(stage:now()) or nil)
  else
    check.optional(check.any_number, "s:plot: the value", value)
  end
  stage.plots[name] = value
end

return frame
