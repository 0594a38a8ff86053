-- The methods of a scene that move it through time, which is counted in whole steps.
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"

local DEFAULT_TIMEOUT = 10

local time = {}

---@alias albedo.Path fun(t: number): any?, any?

---@class albedo.Follower
---@field record albedo.Record
---@field path albedo.Path
---@field pos albedo.Vector? where the step under way takes it
---@field rot albedo.Rotation?

---@param stage albedo.Stage
---@param what string the method and its argument
---@param dt any
local function set_dt(stage, what, dt)
  if check.timestep(what, dt) == stage.dt then return end
  if stage.steps > 0 then
    mistake.raise("%s cannot change from %g s after the first step: call s:timestep before it",
      what, stage.dt)
  end
  stage:set_dt(dt)
end

---@param stage albedo.Stage
---@param dt any
function time.timestep(stage, dt) set_dt(stage, "s:timestep: the step", dt) end

---@param path albedo.Path
---@param t number
---@return albedo.Vector? pos
---@return albedo.Rotation? rot
local function pose_at(path, t)
  local pos, rot = path(t)
  if pos == nil and rot == nil then
    mistake.raise("s:follow: the path returned no position or rotation for t = %g", t)
  end
  return check.optional(check.vector, "s:follow: the path's position", pos),
    check.optional(check.rotation, "s:follow: the path's rotation", rot)
end

---Calls each hook, and drops those that are done. One added meanwhile waits for the next step.
---@param hooks (fun(): boolean)[]
local function run_hooks(hooks)
  local i = 1
  for _ = 1, #hooks do
    if hooks[i]() then i = i + 1 else table.remove(hooks, i) end
  end
end

---The scene may catch a listener's error, and step again.
---@param stage albedo.Stage
local function send_events(stage)
  local _ <close> = setmetatable({}, { __close = function() stage.stepping = false end })
  stage.stepping = true
  run_hooks(stage.after_step)
end

---Time passes on an engine that cannot step, so long as nothing should move but by a path.
---@param stage albedo.Stage
local function stand_still(stage)
  for _, record in ipairs(stage.records) do
    if record.mode == "dynamic" and not record.removed then
      stage:need("step", ("the dynamic body '%s'"):format(record.name))
    end
  end
end

-- A follower is given the velocity of its path, so that what it touches is pushed and carried.
-- It is then put exactly on the path, so that no rounding builds up.
---@param stage albedo.Stage
local function advance(stage)
  local engine, world, followers = stage.engine, stage.world, stage.followers
  if stage.stepping then mistake.raise "a contact event cannot step the scene" end
  if stage.calling then stage.calling() end
  run_hooks(stage.before_step)
  if stage.leaving then stage.leaving() end
  if stage.queries[1] then stage.queries = {} end
  for _, follower in ipairs(followers) do
    if stage:is_live(follower.record) then
      local t = (stage.steps + 1) / stage.rate
      follower.pos, follower.rot = pose_at(follower.path, t)
      if engine.step then
        engine.drive(world, follower.record.body, follower.pos, follower.rot, stage.dt)
      end
    end
  end
  if engine.step then engine.step(world, stage.dt) else stand_still(stage) end
  stage.steps = stage.steps + 1
  for _, follower in ipairs(stage.followers) do
    if stage:is_live(follower.record) then
      stage:place(follower.record, follower.pos, follower.rot, "s:follow")
    end
  end
  if stage.stepped then stage.stepped() end
  if stage.after_step[1] then send_events(stage) end
end

---@param stage albedo.Stage
---@param count any 1 if left out
---@param dt any? as for s:timestep
function time.step(stage, count, dt)
  if dt ~= nil then set_dt(stage, "s:step: the step", dt) end
  for _ = 1, check.optional(check.whole, "s:step: the count", count, 1) do advance(stage) end
end

---@param stage albedo.Stage
---@param seconds any
---@param each_step fun(t: number)? called after every step
function time.run(stage, seconds, each_step)
  local count = stage:steps_in(check.seconds("s:run: the time", seconds))
  check.optional(check.callable, "s:run: argument 2", each_step)
  for _ = 1, count do
    advance(stage)
    if each_step then each_step(stage:now()) end
  end
end

---Asks now and after each step, until `condition` gives a true value or the time is up.
---@param stage albedo.Stage
---@param what string names the time, for an error
---@param seconds any
---@param condition fun(t: number): any
---@return any result the last that it gave
function time.search(stage, what, seconds, condition)
  local deadline = stage.steps + stage:steps_in(check.seconds(what, seconds))
  local result = condition(stage:now())
  while not result and stage.steps < deadline do
    advance(stage)
    result = condition(stage:now())
  end
  return result
end

---Steps until `condition` gives a true value, and returns that. Fails the scene at the timeout.
---@param stage albedo.Stage
---@param condition fun(t: number): any
---@param timeout any
---@return any
function time.wait_until(stage, condition, timeout)
  check.callable("s:wait_until: argument 1", condition)
  if timeout == nil then timeout = DEFAULT_TIMEOUT end
  local result = time.search(stage, "s:wait_until: the timeout", timeout, condition)
  if not result then
    local message = "%ss:wait_until: the condition was not met within %g s"
    stage.fail(message:format(mistake.position(), timeout), 0)
  end
  return result
end

---Makes `body` kinematic and keeps it on `path`, in place of any earlier one. Nil lets it go.
---@param stage albedo.Stage
---@param body any
---@param path albedo.Path?
function time.follow(stage, body, path)
  local record = stage:record("s:follow: argument 1", body)
  check.optional(check.callable, "s:follow: the path", path)
  local followers = {} -- a new list, since a step may be walking the old one
  for _, follower in ipairs(stage.followers) do
    if follower.record ~= record then table.insert(followers, follower) end
  end
  if path then
    local pos, rot = pose_at(path, stage:now())
    stage:place(record, pos, rot, "s:follow")
    if stage.engine.step then
      stage:need("drive", "s:follow")(stage.world, body, nil, nil, stage.dt)
    end
    record.mode = "kinematic"
    table.insert(followers, { record = record, path = path })
  end
  stage.followers = followers
end

return time
