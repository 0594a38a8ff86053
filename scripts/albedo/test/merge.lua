-- Joins the JUnit reports of a run's shards, and checks that they make the whole run.
local ELEMENTS = require("albedo.test.junit").ELEMENTS
local lom = require "lxp.lom"
local options = require "albedo.test.options"

local MOST_NAMED = 20

---@class albedo.ShardReport
---@field file string
---@field shard albedo.Shard
---@field facts table<string, string>
---@field results albedo.Result[]

---@param element table?
---@param tag string
---@return table[]
local function children(element, tag)
  local found = {}
  for _, child in ipairs(element or {}) do
    if child.tag == tag then table.insert(found, child) end
  end
  return found
end

---@param element table?
---@return table<string, string>
local function properties(element)
  local values = {}
  for _, property in ipairs(children(children(element, "properties")[1], "property")) do
    values[property.attr.name or ""] = property.attr.value
  end
  return values
end

---@param element table?
---@return string?
local function text_of(element)
  return element and type(element[1]) == "string" and element[1] or nil
end

---@param case table
---@return albedo.Result
local function result_of(case)
  local facts = properties(case)
  local result = {
    id = facts.id or "", order = facts.order or "", hash = facts.hash, outside = facts.outside,
    file = case.attr.file or "", name = case.attr.name or "", status = "success",
    line = math.tointeger(tonumber(case.attr.line or "")), seconds = tonumber(case.attr.time or ""),
    output = text_of(children(case, "system-out")[1]),
  }
  for status, tag in pairs(ELEMENTS) do
    local element = children(case, tag)[1]
    if element then result.status, result.message = status, text_of(element) end
  end
  return result
end

---@param name string
---@return albedo.ShardReport?
---@return string? problem
local function read(name)
  local contents, problem = require("pl.utils").readfile(name, true)
  if not contents then return nil, "cannot read " .. problem end
  if contents == "" then return nil, name .. " is empty: its shard did not finish" end
  local root, reason, line = lom.parse(contents)
  if not root then return nil, ("%s:%s: not XML: %s"):format(name, line or 1, reason) end
  local suites = children(root, "testsuite")
  local facts = properties(suites[1])
  local shard = options.shard(facts.shard or "")
  if not shard then return nil, name .. " was not written by `albedo test --shard I/N --junit`" end
  local results = {}
  for _, suite in ipairs(suites) do
    for _, case in ipairs(children(suite, "testcase")) do table.insert(results, result_of(case)) end
  end
  return { file = name, shard = shard, facts = facts, results = results }
end

---@param by_index table<integer, albedo.ShardReport>
---@param count integer
---@param complain fun(format: string, ...)
local function check_none_missing(by_index, count, complain)
  local missing = {}
  for index = 1, count do
    if not by_index[index] then
      table.insert(missing, #missing < MOST_NAMED and index .. "/" .. count or "...")
    end
    if #missing > MOST_NAMED then break end
  end
  if #missing == 1 then complain("shard %s is missing", missing[1]) end
  if #missing > 1 then complain("shards %s are missing", table.concat(missing, ", ")) end
end

---@param reports albedo.ShardReport[]
---@param complain fun(format: string, ...)
---@return albedo.ShardReport[] reports at most one for each shard, in order
local function one_of_each(reports, complain)
  local first, by_index, kept = reports[1], {}, {}
  for _, report in ipairs(reports) do
    local twin = by_index[report.shard.index]
    if report.shard.count ~= first.shard.count then
      complain("%s is shard %s, but %s is shard %s",
        report.file, report.facts.shard, first.file, first.facts.shard)
    elseif twin then
      complain("shard %s is given twice: %s and %s", report.facts.shard, twin.file, report.file)
    else
      if report.facts.suite ~= first.facts.suite then
        complain("%s and %s are from runs that found different scenes: check the paths, the "
          .. "filters and the revision", first.file, report.file)
      end
      by_index[report.shard.index] = report
      table.insert(kept, report)
    end
  end
  check_none_missing(by_index, first.shard.count, complain)
  table.sort(kept, function(a, b) return a.shard.index < b.shard.index end)
  return kept
end

---Restores the order of a run without shards, in which a block's error follows its scenes.
---@param results albedo.Result[]
local function sort(results)
  local function padded(digits) return ("0"):rep(12 - #digits) .. digits end
  local keys = {}
  for _, result in ipairs(results) do
    keys[result] = result.order:gsub("%d+", padded) .. "~" .. result.id
  end
  table.sort(results, function(a, b) return keys[a] < keys[b] end)
end

---Every shard meets the errors that are outside scenes, so each of those is kept once.
---@param reports albedo.ShardReport[]
---@param complain fun(format: string, ...)
---@return albedo.Result[] results
---@return integer scenes
local function join(reports, complain)
  local results, seen, scenes = {}, {}, 0
  for _, report in ipairs(reports) do
    for _, result in ipairs(report.results) do
      if not seen[result.id] then
        table.insert(results, result)
        scenes = scenes + (result.outside and 0 or 1)
      elseif not result.outside then
        complain("'%s' ran twice: in %s and %s", result.name, seen[result.id], report.file)
      end
      seen[result.id] = report.file
    end
  end
  sort(results)
  return results, scenes
end

---@param names string[] the reports' files
---@return albedo.Result[] results with an error at the end if they are not the whole run
return function(names)
  local reports, problems, results = {}, {}, {}
  local function complain(format, ...) table.insert(problems, format:format(...)) end
  for _, name in ipairs(names) do
    local report, problem = read(name)
    table.insert(report and reports or problems, report or problem)
  end
  if #reports > 0 then
    local scenes
    results, scenes = join(one_of_each(reports, complain), complain)
    if #problems == 0 and tostring(scenes) ~= reports[1].facts.scenes then
      complain("the reports hold %d scenes of %s", scenes, reports[1].facts.scenes)
    end
  end
  if #problems > 0 then
    local message = table.concat(problems, "\n")
    table.insert(results,
      { file = "", name = "albedo test --merge", status = "error", message = message })
  end
  return results
end
