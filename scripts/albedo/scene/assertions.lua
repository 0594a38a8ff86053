-- The scenes' extensions of luassert. Each returns whether it holds, and a function that gives
-- what was wanted and what was got, so that an assertion that passes formats nothing.
local Stage = require "albedo.scene.stage"
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"
local vector = require "albedo.scene.vector"

local assertions = {}

---@alias albedo.Explain fun(): string, string

local WITHIN, DEGREES = 1e-6, 0.01
local REST_SPEED, REST_SECONDS, TIMEOUT = 1e-3, 0.25, 10

---A third result is the distance that was measured, if there is one.
---@type table<string, fun(...): any, albedo.Explain, number?>
local judges = {}

---The place of the optional message among each one's arguments.
local MESSAGE_AT = {
  near = 4, within_degrees = 4, touching = 4, exact_contact = 4, always = 3, eventually = 3,
  at_rest = 3,
}

---@param value any
---@return string
local function show(value)
  return type(value) == "number" and ("%.12g"):format(value) or tostring(value)
end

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

function judges.near(wanted, got, tolerance)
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
  end, off
end

---In degrees. A zero vector points nowhere, so it is near nothing.
---@param wanted albedo.Vector
---@param got albedo.Vector
---@return number
local function degrees_between(wanted, got)
  return got:length() ~= 0 and math.deg(wanted:angle_to(got)) or math.huge
end

function judges.within_degrees(wanted, got, degrees)
  local what = "assert.within_degrees"
  local off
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
    off = degrees_between(wanted, got)
  end
  return off <= degrees, function()
    return ("%s within %g degrees"):format(show(wanted), degrees),
      ("%s, off by %.3g degrees"):format(show(got), off)
  end, off
end

---@param contact table? whole, or the parts that are wanted
---@return string
local function show_contact(contact)
  if not contact then return "no contact" end
  local parts = {}
  for _, name in ipairs { "depth", "normal", "point" } do
    if contact[name] then parts[#parts + 1] = name .. " " .. show(contact[name]) end
  end
  return #parts > 0 and table.concat(parts, ", ") or "a contact"
end

---How `got` falls short of `wanted`, as a list of phrases.
---@param wanted table
---@param got table
---@param limits { within: number?, degrees: number? }
---@return string[]
local function contact_faults(wanted, got, limits)
  local faults, within = {}, limits.within or WITHIN
  local function compare(phrase, off, limit)
    local holds = off <= limit -- false for NaN
    if not holds then faults[#faults + 1] = (phrase .. " (limit %g)"):format(off, limit) end
  end
  if wanted.depth then
    compare("depth off by %.3g m", math.abs(got.depth - wanted.depth), within)
  end
  if wanted.normal then
    local degrees = limits.degrees or DEGREES
    compare("normal off by %.3g degrees", degrees_between(wanted.normal, got.normal), degrees)
    compare("normal's length off by %.3g", math.abs(got.normal:length() - 1), 1e-3)
  end
  if wanted.point then
    compare("point off by %.3g m", (got.point - wanted.point):length(), within)
  end
  return faults
end

---@param a albedo.Record
---@param b albedo.Record
---@param wanted table?
---@param got table?
---@param faults string[]
---@return albedo.Explain
local function explain_contact(a, b, wanted, got, faults)
  return function()
    return ("%s between '%s' and '%s'"):format(show_contact(wanted), a.name, b.name),
      table.concat({ show_contact(got), table.unpack(faults) }, "\n        ")
  end
end

local LIMITS = { within = check.not_negative, degrees = check.not_negative }
local WANTED = {
  within = check.not_negative, degrees = check.not_negative,
  depth = check.number, normal = check.direction, point = check.vector,
}

function judges.touching(a, b, wanted)
  local stage, contacts = playing "touching", Stage.part "contacts"
  a, b = contacts.pair(stage, "assert.touching", a, b)
  wanted = check.options("assert.touching", wanted, WANTED)
  local got = contacts.between(stage, a, b)
  local faults = got and contact_faults(wanted, got, wanted) or {}
  return got and #faults == 0, explain_contact(a, b, wanted, got, faults)
end

---Whether moving `a` along `normal` by the least depth parts the bodies, to within the limit on the
---angle. Several normals do so where a body is equally deep behind two faces.
---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@param normal albedo.Vector
---@param depth number
---@param degrees number
---@return boolean
local function is_as_good(stage, a, b, normal, depth, degrees)
  local is_unit = math.abs(normal:length() - 1) <= 1e-3
  if not is_unit or depth < WITHIN then return false end
  local left = Stage.part("reference").between(stage, a, b, normal:normalized() * depth)
  return not left or left.depth <= depth * (1 - math.cos(math.rad(degrees))) / 2 + 1e-14
end

function judges.exact_contact(a, b, limits)
  local stage, contacts = playing "exact_contact", Stage.part "contacts"
  a, b = contacts.pair(stage, "assert.exact_contact", a, b)
  limits = check.options("assert.exact_contact", limits, LIMITS)
  local got, exact = contacts.between(stage, a, b), Stage.part("reference").between(stage, a, b)
  local wanted = exact and { depth = exact.depth, normal = exact.normal }
  if not (got and wanted) then -- a graze may be seen by one and not the other
    local depth = (got or wanted or { depth = 0 }).depth
    return math.abs(depth) <= (limits.within or WITHIN), explain_contact(a, b, wanted, got, {})
  end
  local faults = contact_faults(wanted, got, limits)
  local degrees = limits.degrees or DEGREES
  if #faults > 0 and is_as_good(stage, a, b, got.normal, wanted.depth, degrees) then
    faults = contact_faults({ depth = wanted.depth }, got, limits)
  end
  return #faults == 0, explain_contact(a, b, wanted, got, faults)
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
  local limit, seconds = options.within or REST_SPEED, options.seconds or REST_SECONDS
  local last, speed = stage:state(record), 0
  local moved = Stage.part("time").search(stage, what, seconds, function()
    local state = stage:state(record)
    -- An engine may move a body out of an overlap, or along a path, and give it no velocity.
    speed = math.max(state.vel:length(), (state.pos - last.pos):length() / Stage.DT)
    last = state
    local still = speed <= limit and state.spin:length() <= limit
    return not still
  end)
  return not moved, function()
    return ("'%s' at rest for %g s, within %g m/s and rad/s"):format(record.name, seconds, limit),
      ("%s, speed %.3g m/s, vel %s, spin %s"):format(moment(stage), speed, last.vel, last.spin)
  end
end

---The callback of every assertion. luassert shows the first of `arguments` if it fails.
---@param name string
---@param state table luassert's
---@param arguments table
---@return boolean
function assertions.judge(name, state, arguments)
  local holds, explain, off = judges[name](arguments[1], arguments[2], arguments[3])
  if not holds and off ~= off then holds = not state.mod end -- NaN is neither near nor far
  holds = holds and true or false
  if holds ~= state.mod then
    local wanted, got = explain()
    local negated = state.mod and "" or "not "
    state.failure_message = arguments[MESSAGE_AT[name]] or rawget(state, "failure_message")
    arguments[1] = ("assert.%s failed\nwanted: %s%s\ngot:    %s"):format(name, negated, wanted, got)
    arguments.n, arguments.nofmt = 1, { true }
  end
  return holds
end

return assertions
