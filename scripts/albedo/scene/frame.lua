-- A scene's state as plain data, for an observer.
local check = require "albedo.scene.check"
local contacts = require "albedo.scene.contacts"
local random = require "albedo.scene.random"
local reference = require "albedo.scene.reference"
local vector = require "albedo.scene.vector"

local frame = {}

---@param v any
---@return number[]
local function list(v)
  v = vector.copy(v)
  return { v.x, v.y, v.z }
end

---@param stage albedo.Stage
---@param record albedo.Record
---@return table
local function view_of(stage, record)
  local geometry = record.geometry
  if record.kind == "hull" then geometry = reference.hull_surface(stage, record) end
  local view = { kind = record.kind, radius = geometry.radius, height = geometry.height }
  if geometry.size then view.size = list(geometry.size) end
  if geometry.vertices then
    view.vertices, view.triangles = {}, {}
    for i, vertex in ipairs(geometry.vertices) do view.vertices[i] = list(vertex) end
    for i, corners in ipairs(geometry.triangles) do
      view.triangles[i] = { corners[1], corners[2], corners[3] }
    end
  end
  return view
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
  record.view = record.view or view_of(stage, record)
  local state = stage:state(record)
  if record.kind == "plane" then stand_on_plane(state, record.geometry) end
  return {
    id = record.id,
    name = record.name,
    mode = state.mode,
    shape = record.view,
    pos = list(state.pos),
    rot = { state.rot.w, state.rot.x, state.rot.y, state.rot.z },
    vel = list(state.vel),
    spin = list(state.spin),
  }
end

---Those of the last step, and the one that the scene has just asked for, which a failure is about.
---@param stage albedo.Stage
---@return table[]
local function contacts_of(stage)
  local found, asked = stage.engine.contacts and contacts.contacts(stage) or {}, stage.asked
  if asked and asked.step >= stage.steps - (stage.engine.contacts and 0 or 1) then
    found[#found + 1] = asked.contact
  end
  for i, contact in ipairs(found) do
    found[i] = {
      a = stage.record_of[contact.a].id,
      b = stage.record_of[contact.b].id,
      point = list(contact.point),
      normal = list(contact.normal),
      depth = contact.depth,
      asked = asked and contact == asked.contact or nil,
    }
  end
  return found
end

---A function that fails, as when its body has been removed, leaves a gap in its plot.
---@param stage albedo.Stage
---@return table<string, number>
local function values_of(stage)
  local values, asked, calling = {}, stage.asked, stage.calling
  stage.calling = nil -- what a plot asks is no part of the scene
  for name, value in pairs(stage.plots) do
    if type(value) == "function" then value = select(2, pcall(value, stage:now())) end
    if type(value) == "number" then values[name] = value end
  end
  stage.asked, stage.calling = asked, calling
  return values
end

---@param stage albedo.Stage
---@return table
function frame.capture(stage)
  local touching, bodies = contacts_of(stage), {}
  for i, record in ipairs(stage:live_records()) do bodies[i] = body_of(stage, record) end
  return {
    step = stage.steps,
    time = stage:now(),
    bodies = bodies,
    contacts = touching,
    values = values_of(stage),
  }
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
