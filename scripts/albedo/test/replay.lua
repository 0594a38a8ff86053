-- Recording every step would slow every run, so a failed scene is played again to record it. New
-- workers do that, where the hooks that run once more cannot disturb other scenes.
local Plan = require "albedo.test.plan"
local pool = require "albedo.test.pool"

local MOST_REPLAYS = 50 -- each file holds a copy of three.js
local SLOWDOWN = 10 -- the time limit allows for recording
local LONGEST_MESSAGE = 8000

local TOO_MANY = ("only %d failures get a replay; the rerun command writes this one's")
  :format(MOST_REPLAYS)
local UNREPEATED = "no replay: the scene went another way when it was played again by itself"

---@alias albedo.Tasks table<albedo.Result, albedo.Task>

---Plays scenes again, each for its task.
---@param first albedo.Plan the plan that they failed in
---@param files albedo.SceneFile[]
---@param tasks albedo.Tasks
---@return table<albedo.Result, albedo.Result> again by first result
---@return table<albedo.Result, integer> steps the last that each reported
---@return string? interrupt
local function play_again(first, files, tasks)
  local only, by_id, again, steps = {}, {}, {}, {}
  for result in pairs(tasks) do
    local node = first.nodes[result] ---@type albedo.Node?
    by_id[first.nodes[result].id] = result
    while node do only[node.id], node = true, node.parent end
  end
  local options = setmetatable({ timeout = first.options.timeout * SLOWDOWN, watch = false },
    { __index = first.options })
  local plan = Plan.new(files, options, only)
  local interrupt = pool(plan, {
    output = function() end,
    task = function(scene) return tasks[by_id[scene.id]] end,
    note = function(scene, note) steps[by_id[scene.id]] = note.step end,
    result = function(result)
      local original = by_id[plan.nodes[result].id]
      if original then again[original] = result end
    end,
  })
  return again, steps, interrupt
end

---@param results albedo.Result[]
---@return albedo.Tasks
local function first_tasks(results)
  local tasks, count = {}, 0
  for _, result in ipairs(results) do
    local crashed = result.death == "crash" and not result.outside
    if crashed or result.state and result.svg and not result.replay then
      count = count + 1
      if count > MOST_REPLAYS then
        result.note = TOO_MANY
      else
        local message = result.message and result.message:sub(1, LONGEST_MESSAGE)
        tasks[result] = { count = crashed, hash = result.hash, message = message }
      end
    end
  end
  return tasks
end

---Gives failed results their replays. A crash takes two more playings: one finds the last whole
---step, and one stops there.
---@param plan albedo.Plan
---@param files albedo.SceneFile[]
---@param results albedo.Result[]
---@return string? interrupt
return function(plan, files, results)
  local tasks, stops = first_tasks(results), {}
  if not next(tasks) then return nil end
  local again, steps, interrupt = play_again(plan, files, tasks)
  if interrupt then return interrupt end
  for result, task in pairs(tasks) do
    local second = again[result] or {}
    if task.count and second.death == "crash" then
      stops[result] = steps[result] and { stop = steps[result], message = task.message }
    else
      result.replay = second.replay
      if not second.replay then result.note = second.note or UNREPEATED end
    end
  end
  if not next(stops) then return nil end
  local last, _, last_interrupt = play_again(plan, files, stops)
  for result, third in pairs(last) do
    for _, field in ipairs { "state", "svg", "replay", "note" } do result[field] = third[field] end
  end
  return last_interrupt
end
