-- Scenes written in JSON. Each part is played as a call from its own line of the file, so that
-- mistakes and failures read as they do in Lua.
local Stage = require "albedo.scene.stage"
local check = require "albedo.scene.check"
local decode = require "albedo.scene.json_text"
local luassert = require "luassert"
local mistake = require "albedo.scene.mistake"
local read_text = require "albedo.scene.text"

local json = {}

local MAX_MEGABYTES = 4
local WITHIN = 1e-3

local shape_name = check.one_of {
  ground = true, plane = true, sphere = true, box = true, capsule = true, cylinder = true,
  hull = true, mesh = true, heightfield = true, compound = true,
}

local object = check.that("an object", function(value)
  return type(value) == "table" and not getmetatable(value).is_list
end)

---@param value table an object or a list from the file
---@return fun(fn: any, ...): any
local function calling_from(value)
  local origin = getmetatable(value)
  return mistake.calling_from(origin.source, origin.line)
end

---@param what string
---@param value any
---@return table
local function body_entry(what, value)
  if object(what, value).shape == nil then mistake.raise("%s needs the option 'shape'", what) end
  mistake.at_entry(value, "shape", shape_name, what .. ": shape", value.shape)
  return value
end

local STATE = { pos = check.vector, vel = check.vector, spin = check.vector, rot = check.rotation }
for _, name in ipairs { "pos", "vel", "spin" } do
  for axis in ("xyz"):gmatch "." do STATE[name .. "." .. axis] = check.number end
end

---@param names table<string, any> of the scene's bodies
---@return albedo.Check
local function expectation(names)
  local body = check.one_of(names)
  local checks = {
    body = body, touching = body, apart = body, at = check.seconds, at_rest = check.boolean,
    within = check.not_negative, degrees = check.not_negative, comment = check.string,
    normal = check.direction, depth = check.number,
  }
  for name, test in pairs(STATE) do checks[name] = test end
  return function(what, value)
    local wanted = check.options(what, object(what, value), checks, { "body" })
    if (wanted.normal or wanted.depth) and not wanted.touching then
      mistake.raise("%s: 'normal' and 'depth' need 'touching'", what)
    end
    local says = wanted.touching or wanted.apart or wanted.at_rest ~= nil
    for name in pairs(STATE) do says = says or wanted[name] end
    if not says then mistake.raise("%s expects nothing of '%s'", what, wanted.body) end
    return setmetatable(wanted, getmetatable(value))
  end
end

local SCENE = {
  name = check.string, comment = check.string, ["$schema"] = check.string, run = check.seconds,
  gravity = check.vector, bodies = check.list_of(body_entry, 1), expect = check.anything,
  dt = check.timestep,
}

---@param bodies table[]
---@return table<string, boolean>
local function names_of(bodies)
  local names = {}
  for _, body in ipairs(bodies) do
    local name = body.name or body.shape == "ground" and "ground"
    if body.name and names[name] then
      mistake.at_entry(body, "name", mistake.raise, "two bodies are named '%s'", name)
    end
    if type(name) == "string" then names[name] = true end
  end
  return names
end

---Checks all but the bodies' options, some of which are for the engine to judge.
---@param what string
---@param value any
---@return table
local function scene_entry(what, value)
  local plan = check.options(what, object(what, value), SCENE, { "bodies" })
  local expectations = check.list_of(expectation(names_of(plan.bodies)), 0)
  plan.expect = mistake.at_entry(value, "expect", expectations, "expect", plan.expect or {})
  plan.run = plan.run or 0
  for _, wanted in ipairs(plan.expect) do
    wanted.at = wanted.at or plan.run
    if wanted.at > plan.run then
      mistake.at_entry(wanted, "at", mistake.raise, "'at' is after the run of %g s", plan.run)
    end
  end
  return setmetatable(plan, getmetatable(value))
end

---@param s table
---@param wanted table
---@param bodies table<string, any> by name
local function verify(s, wanted, bodies)
  local call, body = calling_from(wanted), bodies[wanted.body]
  local within = wanted.within or math.max(WITHIN, s.precision.within)
  local state, keys = call(s.state, s, body), {}
  for key in pairs(wanted) do keys[#keys + 1] = STATE[key] and key or nil end
  table.sort(keys)
  for _, key in ipairs(keys) do
    local name, axis = key:match "(%a+)%.?(%a?)"
    local got, label = state[name][axis] or state[name], wanted.body .. "." .. key
    if name == "rot" and wanted.degrees then
      call(luassert.within_degrees, wanted.rot, got, wanted.degrees, label)
    else
      call(luassert.near, wanted[key], got, within, label)
    end
  end
  if wanted.touching then
    call(luassert.touching, body, bodies[wanted.touching],
      { normal = wanted.normal, depth = wanted.depth, within = within, degrees = wanted.degrees })
  end
  if wanted.apart then call(luassert.is_not.touching, body, bodies[wanted.apart]) end
  if wanted.at_rest ~= nil then
    local claim = wanted.at_rest and luassert.at_rest or luassert.is_not.at_rest
    call(claim, body, { within = within, seconds = 0 })
  end
end

---@param s table
---@param plan table
local function play(s, plan)
  local call, bodies = calling_from(plan), {}
  if plan.dt then call(s.timestep, s, plan.dt) end
  if plan.gravity then call(s.gravity, s, plan.gravity) end
  for _, entry in ipairs(plan.bodies) do
    local options = setmetatable({}, getmetatable(entry))
    for key, value in pairs(entry) do options[key] = value end
    options.shape, options.comment = nil, nil
    local body = calling_from(entry)(s[entry.shape], s, options)
    for name in pairs(names_of { entry }) do bodies[name] = bodies[name] or body end
  end
  local order = {}
  for i in ipairs(plan.expect) do order[i] = i end
  table.sort(order, function(i, j)
    local first, second = plan.expect[i].at, plan.expect[j].at
    return first < second or first == second and i < j
  end)
  local function steps_in(t) return Stage.current:steps_in(t) end
  local function run_until(t) call(s.step, s, steps_in(t) - steps_in(s.time)) end
  for _, i in ipairs(order) do
    run_until(plan.expect[i].at)
    verify(s, plan.expect[i], bodies)
  end
  run_until(plan.run)
end

---@param document table one scene, or a list of them
---@return table[]
local function plans_in(document)
  if getmetatable(document).is_list then
    return check.list_of(scene_entry, 1)("scenes", document)
  end
  return { scene_entry("the scene", document) }
end

---As `loadfile` for a Lua scene file: the chunk defines the scenes, through the global `scene`.
---@param path string
---@return function? chunk
---@return string? problem
function json.load(path)
  local text, problem = read_text(path, MAX_MEGABYTES)
  if not text then return nil, problem end
  local document, fault = decode(text, path)
  if type(document) ~= "table" then
    return nil, fault or path .. ":1: expected a scene, which is an object, or a list of them"
  end
  local ok, plans = pcall(calling_from(document), plans_in, document)
  if not ok then return nil, plans end
  local stem = path:match("[^/]*$"):gsub("%.[jJ][sS][oO][nN]$", "")
  stem = stem:lower():find "%.scene$" and stem:sub(1, -#".scene" - 1) or stem
  return function()
    for i, plan in ipairs(plans) do
      local name = plan.name ~= "" and plan.name or #plans > 1 and stem .. " " .. i or stem
      calling_from(plan)(_ENV.scene, name, function(s) play(s, plan) end)
    end
  end
end

return json
