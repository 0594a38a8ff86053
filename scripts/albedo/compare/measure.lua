-- How the scenes of the suite report an error.
local Stage = require "albedo.scene.stage"
local findings = require "albedo.test.findings"
local grades = require "albedo.compare.grades"

local measure = {}

local MOST_SAMPLES = 60

---@return albedo.Stage
function measure.stage() return (assert(Stage.current)) end

---The latest scene that was moved into the plane.
---@type albedo.Stage?
local flattened

---Calls `in_space`. If the engine declines, as a 2D one does, it calls `in_plane` instead.
---@generic T
---@param in_space fun(): T
---@param in_plane fun(): T
---@return T
function measure.in_space_or_plane(in_space, in_plane)
  local stage = measure.stage()
  local ok, result = pcall(in_space)
  if ok then return result end
  if stage.outcome ~= "skipped" then error(result, 0) end
  stage.outcome, flattened = nil, stage
  return in_plane()
end

---Makes a body. A 2D engine gets it with the options in `flat`.
---@param s table
---@param shape string
---@param options table
---@param flat table
---@return any body
function measure.add(s, shape, options, flat)
  return measure.in_space_or_plane(function() return s[shape](s, options) end, function()
    for name, value in pairs(flat) do options[name] = value end
    return s[shape](s, options)
  end)
end

---Fails the scene if the grade is poor, so that it gets its pictures.
---@param found albedo.Findings
function measure.report(found)
  if found.brief and flattened == measure.stage() then found.brief = found.brief .. " (2D)" end
  findings.current = found
  if found.score and found.score > grades.FAIR then measure.stage().fail(found.detail, 0) end
end

---@param value number
---@param unit string "%" shows a fraction as a percentage
---@return string
function measure.show(value, unit)
  if value ~= value then return "NaN" end
  local digits = ("%.2g"):format(unit == "%" and 100 * value or value)
  if digits:find "e%+0[2-5]$" then digits = ("%.0f"):format(tonumber(digits)) end
  return digits .. ((unit == "%" or unit == "°") and "" or " ") .. unit
end

---@param off number
---@param limit number
---@return number score infinite for NaN
local function score_of(off, limit) return off == off and off / limit or math.huge end

---Reports how far a result is from its closed form, as a fraction of that.
---@param what string names the quantity and its unit
---@param wanted number
---@param got number
---@param limit number a fraction
function measure.relative(what, wanted, got, limit)
  local off = math.abs(got / wanted - 1)
  measure.report {
    score = score_of(off, limit), brief = measure.show(off, "%"),
    detail = ("%s is %.5g, not %.5g: off by %s (limit %s)"):format(what, got, wanted,
      measure.show(off, "%"), measure.show(limit, "%")),
  }
end

---Steps a scene, and reports the greatest value of an error that should stay zero.
---@param s table
---@param check { what: string, unit: string, limit: number, seconds: number }
---@param error_now fun(): number
function measure.over_time(s, check, error_now)
  local series, worst, worst_time = {}, 0, 0
  s:run(check.seconds, function(t)
    local off = math.abs(error_now())
    local sample = math.min(math.ceil(t / check.seconds * MOST_SAMPLES), MOST_SAMPLES)
    for i = #series + 1, sample do series[i] = 0 end
    series[sample] = math.max(series[sample], score_of(off, check.limit))
    if score_of(off, 1) > score_of(worst, 1) then worst, worst_time = off, t end
    s:plot(check.what, off)
  end)
  local brief = measure.show(worst, check.unit)
  measure.report {
    score = score_of(worst, check.limit), brief = brief, series = series,
    axis = ("over %g s"):format(check.seconds),
    detail = ("%s reaches %s, at t = %.3g s (limit %s)"):format(check.what, brief, worst_time,
      measure.show(check.limit, check.unit)),
  }
end

return measure
