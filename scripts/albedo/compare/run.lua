-- Runs the suite on one engine, in the workers of `albedo test`.
local Plan = require "albedo.test.plan"
local command_line = require "albedo.test.options"
local discover = require "albedo.test.discover"
local grades = require "albedo.compare.grades"
local measure = require "albedo.compare.measure"
local pool = require "albedo.test.pool"
local record_failures = require "albedo.test.replay"

local SUITE = debug.getinfo(1, "S").source:match "^@(.-)[^/]*$" .. "suite"
local PILE, PILE_LIMIT, PILE_SAMPLES = "repeatability: a pile", 1e-3, 20

---@class albedo.Graded
---@field adapter string as it was given
---@field name string
---@field folder string of its pictures, within the output folder
---@field cells albedo.Cell[] in the suite's order
---@field problem string? why it could not be graded

---@class albedo.Grading
---@field options albedo.TestOptions
---@field progress fun(done: integer, all: integer)
---@field interrupt string?
local Grading = {}
Grading.__index = Grading

---@param changes table options that differ for this pass
---@return albedo.Result[]
function Grading:play(changes)
  if self.interrupt then return {} end
  local options = setmetatable(changes, { __index = self.options })
  local files, results = discover.files(options), {}
  local plan = Plan.new(files, options)
  self.interrupt = pool(plan, {
    output = function() end,
    result = function(result)
      table.insert(results, result)
      self.progress(#results, plan.chosen)
    end,
  })
  if options.replay and not self.interrupt then -- a scene that crashes cannot write its own
    self.interrupt = record_failures(plan, files, results)
  end
  return results
end

---@param name string
---@return string filter
local function exactly(name) return "^" .. name:gsub("%p", "%%%0") .. "$" end

---@param title string
---@param first albedo.Result
---@param second albedo.Result?
---@return albedo.Result result that compares two runs of the pile
local function difference(title, first, second)
  local result = { name = "repeatability: " .. title, scene = PILE }
  local a, b = (first.findings or {}).path, second and (second.findings or {}).path
  if not (a and b) then return setmetatable(result, { __index = a and second or first }) end
  local series, worst = {}, 0
  for i = 1, #a do
    local sample = (i - 1) * PILE_SAMPLES // #a + 1
    local off = math.abs(a[i] - b[i])
    worst = math.max(worst, off == off and off or math.huge)
    series[sample] = worst / PILE_LIMIT
  end
  local brief = worst == 0 and "identical" or measure.show(worst, "m")
  result.findings = {
    series = series, axis = "over 2 s", brief = brief,
    -- Only the same bits are good.
    score = worst > 0 and math.max(worst / PILE_LIMIT, 2 * grades.GOOD) or 0,
    detail = worst == 0 and "two runs of a pile of 8 boxes agree in every bit"
      or ("two runs of a pile of 8 boxes part by %s (limit %g m)"):format(brief, PILE_LIMIT),
  }
  return setmetatable(result, { __index = first })
end

---Replaces the pile's result with what two more processes show: one plays it twice, and one once.
---@param results albedo.Result[]
function Grading:add_repeatability(results)
  if #results == 0 or results[#results].name ~= PILE then return end
  local pile, filter = table.remove(results), { exactly(PILE) }
  local has_run = (pile.findings or {}).path
  local twice = has_run and self:play { filter = filter, jobs = 1, ["repeat"] = 2 } or { pile }
  local once = has_run and self:play { filter = filter } or {}
  if self.interrupt then return end
  table.insert(results, difference("in one process", twice[1], twice[2]))
  table.insert(results, difference("in a new process", twice[1], once[1]))
end

---Plays again, for a replay, the engine's worst check and each group's if that is not good.
---@param cells albedo.Cell[]
function Grading:add_replays(cells)
  local groups, chosen, filter = {}, {}, {}
  for _, cell in ipairs(cells) do
    local group = cell.result.name:match "^[^:]*"
    groups[group] = grades.worst { groups[group] or cell, cell }
  end
  local worst = grades.worst(cells)
  for _, cell in pairs(groups) do
    if cell == worst or cell.grade ~= "good" then
      local name = cell.result.scene or cell.result.name
      chosen[name] = cell.result
      table.insert(filter, exactly(name))
    end
  end
  for _, again in ipairs(filter[1] and self:play { filter = filter, replay = true } or {}) do
    local result = chosen[again.name]
    if result then result.svg, result.replay, result.note = again.svg, again.replay, again.note end
  end
end

---@param graded albedo.Graded has `adapter` and `folder`, and gains the rest
---@param given albedo.CompareOptions
---@param progress fun(done: integer, all: integer)
---@return string? interrupt the signal that cut it short
return function(graded, given, progress)
  local options = assert(command_line.parse { SUITE })
  for _, name in ipairs { "filter", "jobs", "timeout", "seed", "dt" } do
    options[name] = given[name] or options[name]
  end
  options.engine = graded.adapter ~= "sandbox" and graded.adapter or nil
  options.out = given.out .. "/" .. graded.folder
  local self = setmetatable({ options = options, progress = progress }, Grading)
  local results = self:play {}
  self:add_repeatability(results)
  graded.cells = {}
  for _, result in ipairs(results) do
    graded.name = result.engine or graded.name
    if result.outside then graded.problem = graded.problem or result.message end
    if not result.outside then table.insert(graded.cells, grades.cell(result)) end
  end
  if not graded.problem then self:add_replays(graded.cells) end
  return self.interrupt
end
