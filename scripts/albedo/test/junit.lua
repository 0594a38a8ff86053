-- Results as JUnit XML, with one suite for each file.
local explain = require "albedo.test.explain"
local output = require "albedo.output"
local text = require "albedo.test.text"
local xml = require "pl.xml"

local junit = {}

junit.ELEMENTS = { failure = "failure", error = "error", pending = "skipped" }

---What merging needs to know of a shard's run.
---@class albedo.ShardFacts
---@field shard string "I/N"
---@field scenes string how many there are in all shards
---@field suite string a digest of which those are

---An element whose attributes keep their order, so that a report is the same each time.
---@param tag string
---@param attributes { [1]: string, [2]: any }[] names and values; those with no value are left out
---@return table element
local function new_element(tag, attributes)
  local element = xml.new(tag)
  for _, attribute in ipairs(attributes) do
    local name, value = attribute[1], attribute[2]
    if value then
      table.insert(element.attr, name)
      element.attr[name] = text.line(tostring(value))
    end
  end
  return element
end

---@param element table
---@param facts table
---@param names string[] of the facts to add, if they are there
local function add_properties(element, facts, names)
  local properties = xml.new "properties"
  for _, name in ipairs(names) do
    if facts[name] then
      local property = new_element("property", { { "name", name }, { "value", facts[name] } })
      properties:add_direct_child(property)
    end
  end
  if #properties > 0 then element:add_direct_child(properties) end
end

---@param tag string
---@param name string
---@param results albedo.Result[]
---@return table element
local function totals(tag, name, results)
  local counts, seconds = explain.count(results), 0
  for _, result in ipairs(results) do seconds = seconds + (result.seconds or 0) end
  return new_element(tag, {
    { "name", name },
    { "tests", #results },
    { "failures", counts.failure },
    { "errors", counts.error },
    { "skipped", counts.pending },
    { "time", ("%.3f"):format(seconds) },
  })
end

---Jenkins takes what follows the last dot as the class, and the rest as its package.
---@param file string
---@return string name such as "scenes.character.steps" for scenes/character/steps.lua
local function class_name(file)
  local ending = file:lower():find "%.scene%.json$" or file:match "[^/]()%.[^./]*$"
  local parts = {}
  for part in file:sub(1, (ending or 0) - 1):gmatch "[^/]+" do
    if part ~= "." and part ~= ".." then table.insert(parts, (part:gsub("%.", "_"))) end
  end
  return #parts > 0 and table.concat(parts, ".") or "albedo"
end

---@param result albedo.Result
---@param sharded boolean
---@return table element
local function test_case(result, sharded)
  local case = new_element("testcase", {
    { "name", result.name },
    { "classname", class_name(result.file) },
    { "file", result.file },
    { "line", result.line },
    { "time", ("%.3f"):format(result.seconds or 0) },
  })
  add_properties(case, result, sharded and { "hash", "id", "order", "outside" } or { "hash" })
  local tag = junit.ELEMENTS[result.status]
  if tag then
    local message = text.printable(explain.failure(result))
    case:addtag(tag, { message = message:match "[^\n]*" }):text(message):up()
  end
  if result.output then case:addtag("system-out"):text(text.printable(result.output)):up() end
  return case
end

---@param results albedo.Result[]
---@param facts albedo.ShardFacts?
---@return string
local function document(results, facts)
  local names, by_file = {}, {}
  for _, result in ipairs(results) do
    if not by_file[result.file] then
      by_file[result.file] = {}
      table.insert(names, result.file)
    end
    table.insert(by_file[result.file], result)
  end
  if facts and #names == 0 then names[1], by_file[""] = "", {} end -- a suite to hold the facts
  local root = totals("testsuites", "albedo test", results)
  for _, file in ipairs(names) do
    local suite = totals("testsuite", file ~= "" and file or "albedo test", by_file[file])
    add_properties(suite, facts or {}, { "shard", "scenes", "suite" })
    for _, result in ipairs(by_file[file]) do
      suite:add_direct_child(test_case(result, facts ~= nil))
    end
    root:add_direct_child(suite)
  end
  return xml.tostring(root, "", "  ", nil, '<?xml version="1.0" encoding="UTF-8"?>') .. "\n"
end

---@param name string
---@param results albedo.Result[]
---@param facts albedo.ShardFacts?
---@return true? written
---@return string? problem
function junit.write(name, results, facts) return output.write(name, document(results, facts)) end

return junit
