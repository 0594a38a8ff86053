-- The methods of a scene that push bodies.
local check = require "albedo.scene.check"

local forces = {}

local FORCE = { at = check.vector, seconds = check.seconds }
local TORQUE = { seconds = check.seconds }
local IMPULSE = { at = check.vector }

---Applies a force or a torque before each step, for a time.
---@param stage albedo.Stage
---@param name "force"|"torque"
---@param body any
---@param value any a vector, or a function of time that gives one
---@param options table checked
local function keep_applying(stage, name, body, value, options)
  local what = "s:" .. name
  local record = stage:record(what .. ": argument 1", body)
  local constant = type(value) ~= "function" and check.vector(what .. ": the " .. name, value)
  stage:need(name, what)
  local first = stage.steps
  table.insert(stage.before_step, function()
    local last = first + (options.seconds and stage:steps_in(options.seconds) or 1)
    if stage.steps >= last or not stage:is_live(record) then return false end
    local amount = constant or check.vector(what .. ": the function's result", value(stage:now()))
    stage:call(name, what, body, amount, options.at)
    return true
  end)
end

---@param stage albedo.Stage
---@param body any
---@param force any
---@param options any
function forces.force(stage, body, force, options)
  keep_applying(stage, "force", body, force, check.options("s:force", options, FORCE))
end

---@param stage albedo.Stage
---@param body any
---@param torque any
---@param options any
function forces.torque(stage, body, torque, options)
  keep_applying(stage, "torque", body, torque, check.options("s:torque", options, TORQUE))
end

---@param stage albedo.Stage
---@param body any
---@param impulse any
---@param options any
function forces.impulse(stage, body, impulse, options)
  stage:record("s:impulse: argument 1", body)
  impulse = check.vector("s:impulse: the impulse", impulse)
  local point = check.options("s:impulse", options, IMPULSE).at
  stage:call("impulse", "s:impulse", body, impulse, point)
end

---@param stage albedo.Stage
---@param gravity any
function forces.gravity(stage, gravity)
  gravity = check.vector("s:gravity: the acceleration", gravity)
  local unneeded = not stage.engine.step and not stage.engine.gravity
  if not unneeded then stage:call("gravity", "s:gravity", gravity) end
  stage.gravity = gravity
end

return forces
