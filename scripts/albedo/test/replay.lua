-- Recording every step would slow every run, so a failed scene is played again to record it. New
-- workers do that, where the hooks that run once more cannot disturb other scenes.
local Plan = require "albedo.test.plan"
local pool = require "albedo.test.pool"

local MOST_REPLAYS = 50 -- each file holds a copy of three.js
local SLOWDOWN = 10 -- the time limit allows for recording
local LONGEST_HANG = 5 -- seconds: nobody wants to wait out the whole limit again
local LONGEST_MESSAGE = 8000

local TOO_MANY = ("only %d failures get a replay; the rerun command writes this one's")
  :format(MOST_REPLAYS)
local UNREPEATED = "no replay: the scene went another way when it was played again by itself"

---@alias albedo.Tasks table<albedo.Result, albedo.Task>

---Plays scenes again, each for its task.
---@param first albedo.Plan the plan that they failed in
---@param files albedo.SceneFile[]
---@param tasks albedo.Tasks
---@param limit number seconds for each
---@return table<albedo.Result, albedo.Result> again by first result
---@return table<albedo.Result, integer> moments the last that each reported
---@return string? interrupt
local function play_again(first, files, tasks, limit)
  local only, by_id, again, moments = {}, {}, {}, {}
  for result in pairs(tasks) do
    local node = first.nodes[result] ---@type albedo.Node?
    by_id[first.nodes[result].id] = result
    while node do only[node.id], node = true, node.parent end
  end
  local options = setmetatable({ timeout = limit, watch = false }, { __index = first.options })
  local plan = Plan.new(files, options, only)
  local interrupt = pool(plan, {
    output = function() end,
    task = function(scene) return tasks[by_id[scene.id]] end,
    note = function(scene, note) moments[by_id[scene.id]] = note.moment end,
    result = function(result)
      local original = by_id[plan.nodes[result].id]
      if original then again[original] = result end
    end,
  })
  return again, moments, interrupt
end

---@param results albedo.Result[]
---@return albedo.Tasks ended for the scenes that failed or crashed
---@return albedo.Tasks hung for those that timed out
local function first_tasks(results)
  local ended, hung, count = {}, {}, 0
  for _, result in ipairs(results) do
    local died = result.death ~= nil and not result.outside
    if died or result.state and result.svg and not result.replay then
      count = count + 1
      if count > MOST_REPLAYS then
        result.note = TOO_MANY
      else
        local message = result.message and result.message:sub(1, LONGEST_MESSAGE)
        local tasks = result.death == "timeout" and hung or ended
        tasks[result] = { count = died, hash = result.hash, message = message }
      end
    end
  end
  return ended, hung
end

---A crash or a hang takes two more playings: one finds its last moment, and one stops there.
---@param plan albedo.Plan
---@param files albedo.SceneFile[]
---@param tasks albedo.Tasks
---@param limit number seconds for the first playing
---@param last_limit number and for the one that stops
---@return string? interrupt
local function record(plan, files, tasks, limit, last_limit)
  if not next(tasks) then return nil end
  local again, moments, interrupt = play_again(plan, files, tasks, limit)
  if interrupt then return interrupt end
  local stops = {}
  for result, task in pairs(tasks) do
    local second = again[result] or {}
    if task.count and second.death == result.death then
      stops[result] = moments[result]
        and { stop = moments[result], message = task.message, quiet = true }
    elseif second.death and not task.count then -- in a query that only the recorder makes
      stops[result] = { hash = task.hash, message = task.message, quiet = true }
    else
      result.replay = second.replay
      if not second.replay then result.note = second.note or UNREPEATED end
    end
  end
  if not next(stops) then return nil end
  local last, _, last_interrupt = play_again(plan, files, stops, last_limit)
  for result, third in pairs(last) do
    for _, field in ipairs { "state", "svg", "replay", "note" } do
      result[field] = third[field] or result[field]
    end
    if not result.death and not result.replay then result.note = result.note or UNREPEATED end
  end
  return last_interrupt
end

---Gives failed results their replays.
---@param plan albedo.Plan
---@param files albedo.SceneFile[]
---@param results albedo.Result[]
---@return string? interrupt
return function(plan, files, results)
  local ended, hung = first_tasks(results)
  local timeout = plan.options.timeout
  local brief = math.min(timeout, LONGEST_HANG)
  return record(plan, files, ended, timeout * SLOWDOWN, timeout * SLOWDOWN)
    or record(plan, files, hung, brief, brief * SLOWDOWN)
end
