-- The methods of a scene that make, move and remove bodies.
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"
local vector = require "albedo.scene.vector"

local bodies = {}

---What every adapter is given.
local PLACING = {
  name = check.string,
  mode = check.one_of { dynamic = true, kinematic = true, static = true },
  pos = check.vector,
  rot = check.rotation,
}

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

local ROUND = { radius = check.positive, height = check.positive }

---@class albedo.Maker
---@field geometry table<string, albedo.Check>
---@field required string[]?
---@field shape string? the engine's shape, if that is not the method's name
---@field defaults table<string, any>?
---@field finish fun(stage: albedo.Stage, options: table)? checks the options together

---@param stage albedo.Stage
---@param options table
local function load_mesh(stage, options) stage.part("mesh").fill_mesh(stage, options) end

---Each is a method of the scene.
---@type table<string, albedo.Maker>
local MAKERS = {
  ground = {
    shape = "plane",
    geometry = {},
    defaults = { name = "ground", mode = "static", normal = vector.new(0, 1, 0), offset = 0 },
  },
  plane = {
    geometry = { normal = check.direction, offset = check.number },
    required = { "normal" },
    defaults = { mode = "static", offset = 0 },
  },
  sphere = { geometry = { radius = check.positive }, required = { "radius" } },
  box = { geometry = { size = check.size }, required = { "size" } },
  capsule = {
    geometry = ROUND,
    required = { "radius", "height" },
    finish = function(_, options)
      local wanted = "at least twice the radius, as it includes the caps"
      local height = options.height
      mistake.expect(height >= 2 * options.radius, "s:capsule: height", wanted, height)
    end,
  },
  cylinder = { geometry = ROUND, required = { "radius", "height" } },
  hull = {
    geometry = { points = check.list_of(check.vector, 4), file = check.string },
    finish = function(stage, options) stage.part("mesh").fill_hull(stage, options) end,
  },
  mesh = {
    geometry = {
      file = check.string,
      vertices = check.list_of(check.vector, 3),
      triangles = check.list_of(check.list_of(check.whole, 3), 1),
    },
    defaults = { mode = "static" },
    finish = load_mesh,
  },
}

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

---@param engine albedo.Engine
---@param shape string
---@return boolean
local function offers(engine, shape)
  for _, offered in ipairs(engine.shapes or { shape }) do
    if offered == shape then return true end
  end
  return false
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
    local maker = MAKERS[method]
    local own = not maker.shape and offers(engine, method) and method or nil
    local listed = listed_options(engine, own)
    local checks = merge(listed, PLACING, MATERIAL, MOTION, maker.geometry)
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
    if not listed[name] and (MATERIAL[name] or MOTION[name]) then
      options[name] = nil
      if stage.engine.step or MOTION[name] then
        lacking = lacking and lacking < name and lacking or name
      end
    end
  end
  if lacking then stage:skip(("option '%s'"):format(lacking), "this " .. what) end
end

---@param stage albedo.Stage
---@param method string
---@param given any
---@return any body
local function make(stage, method, given)
  local maker, what = MAKERS[method], "s:" .. method
  local shape, taken = maker.shape or method, options_of(stage.engine, method)
  local options = merge(
    { mode = "dynamic", pos = vector.new(0, 0, 0), rot = vector.rotation(0, 0, 0, 1) },
    maker.defaults or {},
    check.options(what, given, taken.checks, maker.required)
  )
  if maker.finish then maker.finish(stage, options) end
  if not offers(stage.engine, shape) then stage:skip(("shape '%s'"):format(shape), what) end
  screen_unlisted(stage, what, options, taken.listed)
  local body = stage.engine.add(stage.world, shape, options)
  if not body then mistake.raise("%s: the adapter's 'add' returned no body", what) end
  stage:enrol(body, shape, options)
  return body
end

for method in pairs(MAKERS) do
  bodies[method] = function(stage, options) return make(stage, method, options) end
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
  check.one_of(JOINTS)("s:joint: the kind", kind)
  if options == nil and not stage:find(b) then b, options = nil, b end
  stage:record("s:joint: argument 2", a)
  if b ~= nil then stage:record("s:joint: argument 3", b) end
  if rawequal(a, b) then mistake.raise "s:joint needs two different bodies" end
  local join, engine = stage:need("joint", "s:joint"), stage.engine
  local listed = type(engine.options) == "function" and listed_options(engine, kind) or {}
  options = check.options("s:joint", options, merge(listed, JOINTS[kind]), JOINT_NEEDS[kind])
  local joint = join(stage.world, kind, a, b, options)
  if not joint then stage:skip(("joint '%s'"):format(kind), "s:joint") end
  stage.joints_made = stage.joints_made + 1
  stage.joints[joint] = { id = stage.joints_made, kind = kind, options = options,
    a = joint_side(stage, a), b = b ~= nil and joint_side(stage, b) or nil }
  return joint
end

return bodies
