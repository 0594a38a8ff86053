-- The methods of a scene that make, move and remove bodies.
local abilities = require "albedo.scene.abilities"
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"
local shapes = require "albedo.scene.shapes"
local vector = require "albedo.scene.vector"

local bodies = {}

local mode = check.one_of { dynamic = true, kinematic = true, static = true }

---What every adapter is given.
local PLACING = { name = check.string, mode = mode, pos = check.vector, rot = check.rotation }

---These do not bear on collision queries, so an engine that cannot step is spared them.
local MATERIAL = {
  mass = check.positive,
  friction = check.not_negative,
  restitution = check.fraction,
  damping = check.not_negative,
  spin_damping = check.not_negative,
  upright = check.boolean,
}

local MOTION = { vel = check.vector, spin = check.vector }

local SENSING = { sensor = check.boolean }

---The maker of a shape that an adapter has added. The adapter lists and checks its options.
---@type albedo.Maker
local OWN_SHAPE = { geometry = {} }

---@param ... table
---@return table
local function merge(...)
  local merged = {}
  for _, part in ipairs { ... } do
    for key, value in pairs(part) do merged[key] = value end
  end
  return merged
end

---The options that the engine lists for a shape or a joint, which it checks itself.
---@param engine albedo.Engine
---@param kind string?
---@return table<string, albedo.Check>
local function listed_options(engine, kind)
  local names, checks = engine.options or {}, {}
  if type(names) == "function" then names = names(kind) end
  for _, name in ipairs(names) do checks[name] = check.anything end
  return checks
end

---For each engine and method: the checks of its options, and what the engine lists.
---@type table<albedo.Engine, table<string, { checks: table, listed: table }>>
local known = setmetatable({}, { __mode = "k" })

---@param engine albedo.Engine
---@param method string
---@return { checks: table, listed: table }
local function options_of(engine, method)
  known[engine] = known[engine] or {}
  if not known[engine][method] then
    local maker = shapes[method] or OWN_SHAPE
    local own = not maker.shape and abilities.shapes(engine)[method] and method or nil
    local listed = listed_options(engine, own)
    local checks = merge(listed, PLACING, MATERIAL, MOTION, SENSING, maker.geometry)
    known[engine][method] = { checks = checks, listed = listed }
  end
  return known[engine][method]
end

---Skips the scene rather than let the engine ignore an option that would change the result.
---@param stage albedo.Stage
---@param what string
---@param options table
---@param listed table
local function screen_unlisted(stage, what, options, listed)
  local lacking
  for name in pairs(options) do
    if not listed[name] and (MATERIAL[name] or MOTION[name] or SENSING[name]) then
      local matters = SENSING[name] and options[name] or MOTION[name]
        or MATERIAL[name] and stage.engine.step
      options[name] = nil
      if matters then
        lacking = lacking and lacking < name and lacking or name
      end
    end
  end
  if lacking then stage:skip(("option '%s'"):format(lacking), "this " .. what) end
end

---@param stage albedo.Stage
---@param what string
---@param shape string
local function need_shape(stage, what, shape)
  if not abilities.shapes(stage.engine)[shape] then
    stage:skip(("shape '%s'"):format(shape), what)
  end
end

---@param stage albedo.Stage
---@param method string a shape of the library's or of the adapter's, or "ground"
---@param given any
---@return any body
function bodies.make(stage, method, given)
  local maker, what = shapes[method] or OWN_SHAPE, "s:" .. method
  local shape, taken = maker.shape or method, options_of(stage.engine, method)
  local options = merge(
    { mode = "dynamic", pos = vector.new(0, 0, 0), rot = vector.rotation(0, 0, 0, 1) },
    maker.defaults or {},
    check.options(what, given, taken.checks, maker.required)
  )
  if maker.finish then maker.finish(stage, options, what) end
  need_shape(stage, what, shape)
  for _, part in ipairs(shape == "compound" and options.parts or {}) do
    need_shape(stage, what, part.shape)
  end
  screen_unlisted(stage, what, options, taken.listed)
  local body = stage:call("add", what, shape, options)
  if not body then mistake.raise("%s: the adapter's 'add' returned no body", what) end
  stage:enrol(body, shape, options).made = { method = method, given = given }
  return body
end

for method in pairs(shapes) do
  bodies[method] = function(stage, options) return bodies.make(stage, method, options) end
end

---@param stage albedo.Stage
---@param body any
---@param pos any?
---@param rot any?
function bodies.place(stage, body, pos, rot)
  local record = stage:record("s:place: argument 1", body)
  pos = check.optional(check.vector, "s:place: the position", pos)
  rot = check.optional(check.rotation, "s:place: the rotation", rot)
  stage:place(record, pos, rot, "s:place")
end

---@param stage albedo.Stage
---@param body any
---@return table
function bodies.state(stage, body) return stage:state(stage:record("s:state: argument 1", body)) end

local STATE = merge(MOTION, { mode = mode, pos = check.vector, rot = check.rotation })

---Takes all that s:state gives, or any part of it.
---@param stage albedo.Stage
---@param body any
---@param state any
function bodies.set(stage, body, state)
  local record = stage:record("s:set: argument 1", body)
  state = check.options("s:set", check.table("s:set: argument 2", state), STATE)
  local changes = { vel = state.vel, spin = state.spin, mode = state.mode }
  local moves = (state.vel and state.vel:length() or 0) + (state.spin and state.spin:length() or 0)
  -- An engine that cannot step has no use for a mode, and its bodies are at rest.
  if next(changes) and (stage.engine.set or stage.engine.step or moves > 0) then
    stage:call("set", "s:set", body, changes)
  end
  if state.pos or state.rot then stage:place(record, state.pos, state.rot, "s:set") end
  if state.mode and state.mode ~= "kinematic" then stage.part("time").follow(stage, body, nil) end
  record.mode = state.mode or record.mode
end

---@param stage albedo.Stage
---@param thing any a body or a joint
function bodies.remove(stage, thing)
  local record = not stage.joints[thing] and stage:record("s:remove: argument 1", thing)
  stage:need("remove", "s:remove")(stage.world, thing)
  stage.joints[thing] = nil
  if record then record.removed = true end
end

local JOINTS = {
  ball = { anchor = check.vector },
  hinge = { anchor = check.vector, axis = check.direction },
  slider = { axis = check.direction },
}
local OWN_JOINT = { anchor = check.vector, axis = check.direction }
local JOINT_NEEDS = { ball = { "anchor" }, hinge = { "anchor", "axis" }, slider = { "axis" } }

---@param stage albedo.Stage
---@param body any
---@return albedo.JointSide
local function joint_side(stage, body)
  local record = stage.record_of[body]
  local state = stage:state(record)
  return { record = record, pos = state.pos, rot = state.rot }
end

---@param stage albedo.Stage
---@param kind any
---@param a any
---@param b any nil for the world; it may also be left out
---@param options any
---@return any joint
function bodies.joint(stage, kind, a, b, options)
  local engine = stage.engine
  check.one_of(merge(JOINTS, abilities.joints(engine)))("s:joint: the kind", kind)
  if options == nil and not stage:find(b) then b, options = nil, b end
  stage:record("s:joint: argument 2", a)
  if b ~= nil then stage:record("s:joint: argument 3", b) end
  if rawequal(a, b) then mistake.raise "s:joint needs two different bodies" end
  stage:need("joint", "s:joint")
  local is_listed = type(engine.options) == "function" or not JOINTS[kind]
  local checks = merge(is_listed and listed_options(engine, kind) or {}, JOINTS[kind] or OWN_JOINT)
  options = check.options("s:joint", options, checks, JOINT_NEEDS[kind])
  local joint =
    abilities.joints(engine)[kind] and stage:call("joint", "s:joint", kind, a, b, options)
  if not joint then stage:skip(("joint '%s'"):format(kind), "s:joint") end
  stage.joints_made = stage.joints_made + 1
  stage.joints[joint] = { id = stage.joints_made, kind = kind, options = options,
    a = joint_side(stage, a), b = b ~= nil and joint_side(stage, b) or nil }
  return joint
end

return bodies
