-- The error plots of the page. Each has scores on a logarithmic scale, over bands for the grades.
local grades = require "albedo.compare.grades"
local output = require "albedo.output"
local xml = require "pl.xml"

local plots = {}

-- The powers of ten at the bottom and the top. A score beyond them is drawn at the edge.
local LOWEST, HIGHEST = -6, 3
local COLOURS = { "#1f6fd0", "#e07000", "#7b3fc4", "#12896b", "#c2185b", "#5d4037" }

---@param index integer of an engine
---@return string
function plots.colour(index) return COLOURS[(index - 1) % #COLOURS + 1] end

---@param text string
---@return string
function plots.escape(text) return (xml.xml_escape(output.legal(text))) end

---@class albedo.PlotArea
---@field left number
---@field width number
---@field height number

local PAD = 5

---@param area albedo.PlotArea
---@param score number
---@return number
local function y_of(area, score)
  local power = math.max(LOWEST, math.min(math.log(score, 10), HIGHEST))
  return PAD + area.height * (HIGHEST - power) / (HIGHEST - LOWEST)
end

---@param area albedo.PlotArea
---@param title string
---@param parts string[]
---@return string svg
local function framed(area, title, parts)
  local bands, top = {}, 0
  for i, band in ipairs { { "poor", grades.FAIR }, { "fair", grades.GOOD }, { "good" } } do
    local bottom = band[2] and y_of(area, band[2]) or area.height + 2 * PAD
    bands[i] = ('<rect class="%s" x="%d" y="%.1f" width="%d" height="%.1f"/>'):format(band[1],
      area.left, top, area.width, bottom - top)
    top = bottom
  end
  return ('<svg viewBox="0 0 %d %d" role="img"><title>%s</title>%s%s</svg>'):format(
    area.left + area.width, area.height + 2 * PAD, plots.escape(title), table.concat(bands),
    table.concat(parts))
end

---@param area albedo.PlotArea
---@param fraction number of the way across
---@param cell albedo.Cell
---@param index integer of its engine
---@return string
local function dot(area, fraction, cell, index)
  local tip = ("%s: %s %s"):format(cell.result.name, cell.grade, cell.brief)
  return ('<circle cx="%.1f" cy="%.1f" r="3" fill="%s"><title>%s</title></circle>'):format(
    area.left + fraction * area.width, y_of(area, cell.score), plots.colour(index),
    plots.escape(tip))
end

---A dot for each engine's worst error in each check of a group.
---@param group albedo.Group
---@return string svg
function plots.group(group)
  local area, parts = { left = 40, width = 300, height = 130 }, {}
  for power = LOWEST, HIGHEST, 3 do
    local label, y = power == 0 and "limit" or "1e" .. power, y_of(area, 10 ^ power) + 4
    table.insert(parts, ('<text x="36" y="%.1f">%s</text>'):format(y, label))
  end
  for index, cells in ipairs(group.columns) do
    local aside = (index - (#group.columns + 1) / 2) * math.min(0.6 / #group.columns, #cells / 40)
    for i, cell in ipairs(cells) do
      if cell.score then table.insert(parts, dot(area, (i - 0.5 + aside) / #cells, cell, index)) end
    end
  end
  return framed(area, "The worst error of each check in " .. group.name, parts)
end

---A curve for each engine, over the cases or the time of one check. One number alone is a dot.
---@param row albedo.Row
---@return string svg
function plots.check(row)
  local area, parts, axis = { left = 0, width = 200, height = 30 }, {}, "at the end"
  for index, cell in ipairs(row.cells) do
    local found, points = cell.grade ~= "broke" and cell.result.findings or {}, {}
    for i, score in ipairs(found.series or {}) do
      points[i] = ("%.0f,%.1f"):format(area.width * (i - 0.5) / #found.series, y_of(area, score))
    end
    if points[1] then
      axis = found.axis or axis
      table.insert(parts, ('<polyline stroke="%s" points="%s"/>'):format(plots.colour(index),
        table.concat(points, " ")))
    elseif cell.score then
      table.insert(parts, dot(area, index / (#row.cells + 1), cell, index))
    end
  end
  table.insert(parts, ('<text class="axis" x="3" y="10">%s</text>'):format(plots.escape(axis)))
  return framed(area, "The errors of " .. row.name, parts)
end

return plots
