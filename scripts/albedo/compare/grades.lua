-- Every check measures an error against a limit. Their ratio, the score, gives the grade.
local explain = require "albedo.test.explain"

local grades = {}

---The greatest scores of these two grades.
grades.GOOD, grades.FAIR = 0.1, 1

grades.NAMES = { "good", "fair", "poor", "broke", "n/a" }

---One engine's outcome in one check.
---@class albedo.Cell
---@field grade string
---@field score number? infinite if the engine broke, and nil if it lacks what the check needs
---@field brief string
---@field detail string
---@field result albedo.Result

---@param result albedo.Result
---@return albedo.Cell
function grades.cell(result)
  local found = result.findings or {}
  local cause = (result.message or ""):gsub("^[^\n]-:%d+: ", ""):gsub("\ncalled from .*", "")
  local cell = { grade = "n/a", brief = "", detail = cause, result = result }
  if found.score and not result.death then
    cell.grade = found.score <= grades.GOOD and "good" or found.score <= grades.FAIR and "fair"
      or "poor"
    cell.score, cell.brief, cell.detail = found.score, found.brief, found.detail
  elseif explain.failed(result) then
    cell.grade, cell.score, cell.brief = "broke", math.huge, result.death or "error"
  end
  return cell
end

---@param cells albedo.Cell[]
---@return albedo.Cell? worst the first of them, if several are as bad
function grades.worst(cells)
  local worst
  for _, cell in ipairs(cells) do
    if cell.score and (not worst or cell.score > worst.score) then worst = cell end
  end
  return worst
end

---@param cells albedo.Cell[]
---@return { grade: string, count: integer }[] counts of the grades that occur, the best first
function grades.count(cells)
  local counts, list = {}, {}
  for _, cell in ipairs(cells) do counts[cell.grade] = (counts[cell.grade] or 0) + 1 end
  for _, grade in ipairs(grades.NAMES) do
    list[#list + 1] = counts[grade] and { grade = grade, count = counts[grade] }
  end
  return list
end

return grades
