-- What an adapter says that its engine can do.
local check = require "albedo.scene.check"

local abilities = {}

---What an adapter has if it gives no list. Shapes that came later must be listed.
abilities.USUAL_SHAPES = { "plane", "sphere", "box", "capsule", "cylinder", "hull", "mesh" }
abilities.USUAL_JOINTS = { "ball", "hinge", "slider" }

---The default tolerances, in metres, in degrees, and in m/s or rad/s for a body at rest.
---@alias albedo.Precision { within: number, degrees: number, speed: number }

---@type table<string, albedo.Precision>
abilities.PRECISIONS = {
  double = { within = 1e-6, degrees = 0.01, speed = 1e-3 },
  single = { within = 1e-5, degrees = 0.1, speed = 1e-2 },
}

---@param list string[]
---@return table<string, boolean>
local function set_of(list)
  local set = {}
  for _, name in ipairs(list) do set[name] = true end
  return set
end

---@param engine albedo.Engine
---@return table<string, boolean>
function abilities.shapes(engine) return set_of(engine.shapes or abilities.USUAL_SHAPES) end

---@param engine albedo.Engine
---@return table<string, boolean>
function abilities.joints(engine)
  return set_of(engine.joint and (engine.joints or abilities.USUAL_JOINTS) or {})
end

---@param engine albedo.Engine
---@return albedo.Precision copy
function abilities.precision(engine)
  local stated, precision = engine.precision or "double", {}
  local given = abilities.PRECISIONS[stated] or stated
  for name, default in pairs(abilities.PRECISIONS.double) do
    precision[name] = given[name] or default
  end
  return precision
end

---@param engine albedo.Engine
---@param name string
---@return boolean
local function has(engine, name)
  local options = engine.options or {}
  if type(options) == "function" then options = options() end
  return type(engine[name]) == "function" or (engine.methods or {})[name] ~= nil
    or abilities.shapes(engine)[name] or abilities.joints(engine)[name]
    or set_of(options)[name] or false
end

---Skips the scene unless the engine has each shape, joint, option, method or function named.
---@param stage albedo.Stage
---@param ... any
function abilities.needs(stage, ...)
  for i = 1, math.max(1, select("#", ...)) do
    local name = check.string("s:needs: argument " .. i, (select(i, ...)))
    if not has(stage.engine, name) then stage:skip(("'%s'"):format(name), "this scene") end
  end
end

return abilities
