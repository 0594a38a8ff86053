-- The methods of a scene that move it through time, which is counted in whole steps.
local bodies = require "albedo.scene.bodies"
local mistake = require "albedo.scene.mistake"

local STEPS_PER_SECOND = 240
local DEFAULT_TIMEOUT = 10
local MAX_SECONDS = 1e6

local time = { DT = 1 / STEPS_PER_SECOND, methods = {} }

---@alias albedo.Path fun(t: number): any?, any?

---@class albedo.Follower
---@field body any
---@field path albedo.Path
---@field pos any? where the step under way takes it
---@field rot any?

---@param state albedo.SceneState
---@return number
function time.now(state) return state.steps / STEPS_PER_SECOND end

---@param what string the method and its argument
---@param seconds any
---@return integer
local function nearest_steps(what, seconds)
  local ok = type(seconds) == "number" and seconds >= 0 and seconds <= MAX_SECONDS
  mistake.expect(ok, what, "a number of seconds from 0 to 1e6", seconds)
  return math.floor(seconds * STEPS_PER_SECOND + 0.5)
end

---@param path albedo.Path
---@param t number
---@return any? pos
---@return any? rot
local function pose_at(path, t)
  local pos, rot = path(t)
  if pos == nil and rot == nil then
    mistake.raise("s:follow: the path returned no position or rotation for t = %g", t)
  end
  return pos, rot
end

-- A follower is given the velocity of its path, so that what it touches is pushed and carried.
-- It is then put exactly on the path, so that no rounding builds up.
---@param state albedo.SceneState
local function advance(state)
  local engine, world = state.engine, state.world
  for _, follower in ipairs(state.followers) do
    if engine.has(world, follower.body) then
      follower.pos, follower.rot = pose_at(follower.path, (state.steps + 1) / STEPS_PER_SECOND)
      engine.drive(world, follower.body, follower.pos, follower.rot, time.DT)
    end
  end
  engine.step(world, time.DT)
  state.steps = state.steps + 1
  for _, follower in ipairs(state.followers) do
    if engine.has(world, follower.body) then
      engine.place(world, follower.body, follower.pos, follower.rot)
    end
  end
end

---@param state albedo.SceneState
---@param count any 1 if left out
function time.methods.step(state, count)
  if count == nil then count = 1 end
  local whole = type(count) == "number" and math.tointeger(count)
  mistake.expect(whole and whole >= 0, "s:step: the count", "a whole number, 0 or more", count)
  for _ = 1, count do advance(state) end
end

---@param state albedo.SceneState
---@param seconds any
---@param each_step fun(t: number)? called after every step
function time.methods.run(state, seconds, each_step)
  local count = nearest_steps("s:run: the time", seconds)
  local callable = each_step == nil or type(each_step) == "function"
  mistake.expect(callable, "s:run: argument 2", "a function", each_step)
  for _ = 1, count do
    advance(state)
    if each_step then each_step(time.now(state)) end
  end
end

---Steps until `condition` gives a true value, and returns that. Fails the scene at the timeout.
---@param state albedo.SceneState
---@param condition fun(t: number): any
---@param timeout any
---@return any
function time.methods.wait_until(state, condition, timeout)
  mistake.expect(type(condition) == "function", "s:wait_until: argument 1", "a function", condition)
  if timeout == nil then timeout = DEFAULT_TIMEOUT end
  local deadline = state.steps + nearest_steps("s:wait_until: the timeout", timeout)
  local result = condition(time.now(state))
  while not result and state.steps < deadline do
    advance(state)
    result = condition(time.now(state))
  end
  if not result then
    local message = "%ss:wait_until: the condition was not met within %g s"
    state.fail(message:format(mistake.position(), timeout), 0)
  end
  return result
end

---Makes `body` kinematic and keeps it on `path`, in place of any earlier one. Nil lets it go.
---@param state albedo.SceneState
---@param body any
---@param path albedo.Path?
function time.methods.follow(state, body, path)
  bodies.expect(state, "s:follow: argument 1", body)
  mistake.expect(path == nil or type(path) == "function", "s:follow: the path", "a function", path)
  local followers = {} -- a new list, since a step may be walking the old one
  for _, follower in ipairs(state.followers) do
    if not rawequal(follower.body, body) then table.insert(followers, follower) end
  end
  if path then
    state.engine.place(state.world, body, pose_at(path, time.now(state)))
    table.insert(followers, { body = body, path = path })
  end
  state.followers = followers
end

return time
