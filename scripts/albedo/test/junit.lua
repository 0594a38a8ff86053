-- Results as JUnit XML, with one suite for each file.
local dir = require "pl.dir"
local path = require "pl.path"
local report = require "albedo.test.report"
local xml = require "pl.xml"

local junit = {}

local ELEMENTS = { failure = "failure", error = "error", pending = "skipped" }
local REPLACEMENT = "\u{FFFD}"

---XML has no way to write most control characters, or bytes that are not UTF-8.
---@param text string
---@return string
local function legal(text)
  local parts, from = {}, 1
  while true do
    local _, bad = utf8.len(text, from)
    table.insert(parts, text:sub(from, bad and bad - 1))
    if not bad then break end
    from = bad + 1
  end
  local valid = table.concat(parts, REPLACEMENT):gsub("\xEF\xBF[\xBE\xBF]", REPLACEMENT)
  return (valid:gsub("[\0-\8\11\12\14-\31]", REPLACEMENT))
end

---@param tag string
---@param name string
---@param results albedo.Result[]
---@return table element
local function totals(tag, name, results)
  local counts, seconds = report.count(results), 0
  for _, result in ipairs(results) do seconds = seconds + (result.seconds or 0) end
  return xml.new(tag, {
    name = legal(name),
    tests = tostring(#results),
    failures = tostring(counts.failure),
    errors = tostring(counts.error),
    skipped = tostring(counts.pending),
    time = ("%.3f"):format(seconds),
  })
end

---@param result albedo.Result
---@return table element
local function test_case(result)
  local case = xml.new("testcase", {
    name = legal(result.name),
    classname = legal(result.file),
    file = legal(result.file),
    line = result.line and tostring(result.line),
    time = ("%.3f"):format(result.seconds or 0),
  })
  local tag = ELEMENTS[result.status]
  if tag then
    local message = legal(result.message or "")
    case:addtag(tag, { message = message:match "[^\n]*" }):text(message):up()
  end
  return case
end

---@param results albedo.Result[]
---@return string
local function document(results)
  local files, by_file = {}, {}
  for _, result in ipairs(results) do
    if not by_file[result.file] then
      by_file[result.file] = {}
      table.insert(files, result.file)
    end
    table.insert(by_file[result.file], result)
  end
  local root = totals("testsuites", "albedo test", results)
  for _, file in ipairs(files) do
    local suite = totals("testsuite", file, by_file[file])
    for _, result in ipairs(by_file[file]) do suite:add_direct_child(test_case(result)) end
    root:add_direct_child(suite)
  end
  return xml.tostring(root, "", "  ", nil, '<?xml version="1.0" encoding="UTF-8"?>') .. "\n"
end

---@param name string
---@param text string
---@return string? problem
local function write_file(name, text)
  dir.makepath(path.dirname(path.abspath(name))) -- if this fails, so does opening the file
  local file, problem = io.open(name, "wb")
  if not file then return "cannot write " .. problem end
  local _, write_problem = file:write(text)
  local _, close_problem = file:close()
  problem = write_problem or close_problem
  return problem and ("cannot write %s: %s"):format(name, problem)
end

---Leaves the file empty, making its folder if need be.
---@param name string
---@return string? problem
function junit.clear(name) return write_file(name, "") end

---@param name string
---@param results albedo.Result[]
---@return string? problem
function junit.write(name, results) return write_file(name, document(results)) end

return junit
