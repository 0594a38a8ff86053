-- The scenes' extensions of luassert. Each returns whether it holds, and a function that gives
-- what was wanted and what was got, so that an assertion that passes formats nothing.
local Stage = require "albedo.scene.stage"
local check = require "albedo.scene.check"
local faults = require "albedo.scene.faults"
local mistake = require "albedo.scene.mistake"
local vector = require "albedo.scene.vector"

local assertions = {}

---@alias albedo.Explain fun(): string, string

local REST_SECONDS, TIMEOUT = 0.25, 10

---A third result has the errors that were measured. A fourth says that one of them is NaN.
---@type table<string, fun(...): any, albedo.Explain, albedo.Faults?, boolean?>
local judges = {}

---The place of the optional message among each one's arguments.
local MESSAGE_AT = {
  near = 4, within_degrees = 4, touching = 4, exact_contact = 4, always = 3, eventually = 3,
  at_rest = 3, exact_distance = 4, exact_sweep = 4,
}

---In the others, a message may stand in place of the limits.
local NEEDS_NUMBER = { near = true, within_degrees = true, always = true }

local show = faults.show

---@param name string
---@return albedo.Stage
local function playing(name)
  return Stage.current or mistake.raise("assert.%s works only inside a scene", name) --[[@as any]]
end

---@param value any
---@return boolean
local function is_rotation(value) return check.is_turn(value) or vector.w(value) ~= nil end

---@param what string
---@param wanted any
---@param got any
---@return albedo.Rotation, albedo.Rotation
local function rotations(what, wanted, got)
  local read = check.is_turn(got) and check.rotation or check.any_rotation
  return check.rotation(what .. ": argument 1", wanted), read(what .. ": argument 2", got)
end

---@param phrase string
---@param off number
---@param limit number
---@return albedo.Faults?, boolean
local function measured(phrase, off, limit)
  if off <= limit then return nil, false end
  local found = faults.new()
  found:compare(phrase, off, limit)
  return found, off ~= off
end

function judges.near(wanted, got, tolerance)
  if tolerance == nil and Stage.current then tolerance = Stage.current.precision.within end
  tolerance = check.any_number("assert.near: the tolerance", tonumber(tolerance) or tolerance)
  local off, holds
  if tonumber(wanted) then -- as luassert has it
    wanted = tonumber(wanted)
    got = check.any_number("assert.near: argument 2", tonumber(got) or got)
    off, holds = math.abs(got - wanted), got >= wanted - tolerance and got <= wanted + tolerance
  else
    if is_rotation(wanted) then
      wanted, got = rotations("assert.near", wanted, got)
      off = wanted:angle_to(got)
    else
      wanted = check.vector("assert.near: argument 1", wanted)
      got = check.any_vector("assert.near: argument 2", got)
      off = (got - wanted):length()
    end
    holds = off <= tolerance
  end
  return holds, function()
    return ("%s within %g"):format(show(wanted), tolerance),
      ("%s, off by %.3g"):format(show(got), off)
  end, measured("off by %.3g", off, tolerance)
end

function judges.within_degrees(wanted, got, degrees)
  local what = "assert.within_degrees"
  local off
  if degrees == nil and Stage.current then degrees = Stage.current.precision.degrees end
  check.not_negative(what .. ": the tolerance", degrees)
  if type(wanted) == "number" then
    local turn = check.any_number(what .. ": argument 2", got) - wanted
    off = math.deg(math.abs((turn + math.pi) % (2 * math.pi) - math.pi))
  elseif is_rotation(wanted) then
    wanted, got = rotations(what, wanted, got)
    off = math.deg(wanted:angle_to(got))
  else
    wanted = check.direction(what .. ": argument 1", wanted)
    got = check.any_vector(what .. ": argument 2", got)
    off = faults.degrees_between(wanted, got)
  end
  return off <= degrees, function()
    return ("%s within %g degrees"):format(show(wanted), degrees),
      ("%s, off by %.3g degrees"):format(show(got), off)
  end, measured("off by %.3g degrees", off, degrees)
end

local LIMITS = { within = check.not_negative, degrees = check.not_negative }
local WANTED = {
  within = check.not_negative, degrees = check.not_negative,
  depth = check.number, normal = check.direction, point = check.vector,
}

---Checks the options of an assertion. A limit that is left out comes from the engine's precision.
---@param name string
---@param given any
---@param checks table<string, albedo.Check>
---@return table
local function limits_of(name, given, checks)
  local limits, precision = check.options("assert." .. name, given, checks), playing(name).precision
  limits.within, limits.degrees =
    limits.within or precision.within, limits.degrees or precision.degrees
  return limits
end

function judges.touching(a, b, wanted)
  local stage = playing "touching"
  a, b = Stage.part("contacts").pair(stage, "assert.touching", a, b)
  wanted = limits_of("touching", wanted, WANTED)
  local holds, found, explain = Stage.part("exact").touching(stage, a, b, wanted)
  return holds, explain, found
end

for _, query in ipairs { "contact", "distance" } do
  local name = "exact_" .. query
  judges[name] = function(a, b, limits)
    local stage = playing(name)
    a, b = Stage.part("contacts").pair(stage, "assert." .. name, a, b)
    local found, explain = Stage.part("exact")[query](stage, a, b, limits_of(name, limits, LIMITS))
    return #found == 0, explain, found
  end
end

function judges.exact_sweep(body, motion, limits)
  local stage = playing "exact_sweep"
  local record = stage:record("assert.exact_sweep: argument 1", body)
  motion = check.vector("assert.exact_sweep: the motion", motion)
  limits = limits_of("exact_sweep", limits, LIMITS)
  local found, explain = Stage.part("exact").sweep(stage, record, motion, limits)
  return #found == 0, explain, found
end

---@param stage albedo.Stage
---@return string
local function moment(stage) return ("at step %d (t = %.6g s)"):format(stage.steps, stage:now()) end

---Whether a condition holds now. One that returns nothing holds if it made an assertion.
---@param condition function
---@param t number
---@return boolean holds
---@return string? got what it gave instead
local function ask(condition, t)
  local luassert, asserted = getmetatable(require "luassert"), false
  local plain, named = luassert.__call, luassert.__index -- assert(x) and assert.NAME(x)
  local function noting(use)
    return function(...)
      asserted = true
      return use(...)
    end
  end
  luassert.__call, luassert.__index = noting(plain), noting(named)
  local results = table.pack(pcall(condition, t))
  luassert.__call, luassert.__index = plain, named
  local ok, value, detail = table.unpack(results)
  if not ok then
    if (getmetatable(value) or {}).__type ~= "failure" then error(value, 0) end
    return false, (("this failure:\n" .. tostring(value)):gsub("\n", "\n        "))
  end
  if results.n == 1 then return asserted, asserted and "true" or "no result and no assertion" end
  return value and true or false, show(value) .. (detail ~= nil and ", " .. show(detail) or "")
end

---Steps until the condition's truth is `sought`, or the time is up.
---@param name string
---@param condition any
---@param seconds any
---@param sought boolean
---@return boolean found
---@return string got
local function seek(name, condition, seconds, sought)
  local stage, what, last = playing(name), "assert." .. name, nil
  check.callable(what .. ": argument 1", condition)
  local found = Stage.part("time").search(stage, what .. ": the time", seconds, function(t)
    local holds, got = ask(condition, t)
    last = got
    return holds == sought
  end)
  return found, ("%s, %s"):format(moment(stage), last)
end

function judges.always(condition, seconds)
  local broken, got = seek("always", condition, seconds, false)
  return not broken, function() return ("true at every step for %g s"):format(seconds), got end
end

function judges.eventually(condition, seconds)
  if seconds == nil then seconds = TIMEOUT end
  local met, got = seek("eventually", condition, seconds, true)
  return met, function() return ("true within %g s"):format(seconds), got end
end

local REST = { within = check.not_negative, seconds = check.seconds }

function judges.at_rest(body, options)
  local stage, what = playing "at_rest", "assert.at_rest"
  local record = stage:record(what .. ": argument 1", body)
  options = check.options(what, options, REST)
  local limit, seconds = options.within or stage.precision.speed, options.seconds or REST_SECONDS
  local last, speed = stage:state(record), 0
  local moved = Stage.part("time").search(stage, what, seconds, function()
    local state = stage:state(record)
    -- An engine may move a body out of an overlap, or along a path, and give it no velocity.
    speed = math.max(state.vel:length(), (state.pos - last.pos):length() / stage.dt)
    last = state
    local still = speed <= limit and state.spin:length() <= limit
    return not still
  end)
  return not moved, function()
    return ("'%s' at rest for %g s, within %g m/s and rad/s"):format(record.name, seconds, limit),
      ("%s, speed %.3g m/s, vel %s, spin %s"):format(moment(stage), speed, last.vel, last.spin)
  end
end

---For s:for_all. What fails within assert.always says more than assert.always does.
---@param stage albedo.Stage
---@param name string
---@param call albedo.Call?
---@param negated boolean
---@param found albedo.Faults?
local function note_failure(stage, name, call, negated, found)
  if name == "always" and stage.failed then return end
  ---@type any, any
  local failed, caller = call or {}, call and mistake.caller() or {}
  failed.name, failed.negated, failed.faults = name, negated, found
  failed.source, failed.line = caller.source, caller.currentline
  stage.failed = failed
end

---The callback of every assertion. luassert shows the first of `arguments` if it fails.
---@param name string
---@param state table luassert's
---@param arguments table
---@return boolean
function assertions.judge(name, state, arguments)
  local at = MESSAGE_AT[name]
  if not NEEDS_NUMBER[name] and type(arguments[at - 1]) == "string" and arguments[at] == nil then
    arguments[at - 1], arguments[at] = nil, arguments[at - 1]
  end
  local log = Stage.current and Stage.current.transcript
  local call = log and log:call(name, table.unpack(arguments, 1, at - 1))
  local holds, explain, found, is_nan = judges[name](arguments[1], arguments[2], arguments[3])
  if not holds and is_nan then holds = not state.mod end -- NaN is neither near nor far
  holds = holds and true or false
  if holds ~= state.mod then
    local wanted, got = explain()
    if Stage.current then note_failure(Stage.current, name, call, not state.mod, found) end
    local negated = state.mod and "" or "not "
    state.failure_message = arguments[at] or rawget(state, "failure_message")
    arguments[1] = ("assert.%s failed\nwanted: %s%s\ngot:    %s"):format(name, negated, wanted, got)
    arguments.n, arguments.nofmt = 1, { true }
  end
  return holds
end

return assertions
