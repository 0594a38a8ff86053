-- `albedo test`: finds scene files, runs them on busted, and reports.
local argparse = require "argparse"
local discover = require "albedo.test.discover"
local report = require "albedo.test.report"

local test = {}

local PASSED, FAILED, WRONG_USAGE = 0, 1, 2

local HELP = [[
usage: albedo test PATH... [--junit FILE] [--filter PATTERN]

Runs physics scenes on the sandbox. A PATH is a scene file or a folder. A folder gives every
*.lua file at any depth, except *.d.lua and files or folders whose names start with . or _

  --junit FILE       also write a JUnit XML report
  --filter PATTERN   run only the scenes whose full name has this text or Lua pattern in it;
                     may be repeated
  -h, --help         show this

Exit status: 0 all passed, 1 something failed or no scene was found, 2 wrong usage.
]]

---@class albedo.TestOptions
---@field paths string[]
---@field filters string[]
---@field junit string?
---@field help boolean?

---@param args string[]
---@return albedo.TestOptions? options
---@return string? problem
local function parse(args)
  local parser = argparse("albedo test"):add_help(false)
  parser:argument("paths"):args "*"
  parser:option "--junit"
  parser:option("--filter"):count("*"):target "filters"
  parser:flag "-h --help"
  local ok, options = parser:pparse(args)
  if not ok then return nil, options end
  if #options.paths == 0 and not options.help then return nil, "no scene file or folder given" end
  return options
end

---@param message string?
---@return integer status
local function fail(message)
  io.stdout:flush()
  io.stderr:write("albedo test: ", message, "\n")
  return FAILED
end

---@param options albedo.TestOptions
---@return albedo.Result[]
local function run_all(options)
  local results = {}
  ---@param result albedo.Result
  local function record(result)
    table.insert(results, result)
    report.progress(result)
  end
  local files, unreadable = discover(options.paths)
  for _, result in ipairs(unreadable) do record(result) end
  require "albedo.test.run"(files, options.filters, require "albedo.scene.sandbox", record)
  return results
end

---@param options albedo.TestOptions
---@return integer status
local function run_and_report(options)
  local junit = options.junit and require "albedo.test.junit"
  -- Emptied first: a bad path is then known at once, and a crash leaves no stale report.
  local problem = junit and junit.clear(options.junit)
  if problem then return fail(problem) end

  local results = run_all(options)
  if #results > 0 then report.summary(results) end
  problem = junit and junit.write(options.junit, results)
  if problem then return fail(problem) end
  if #results == 0 then
    local filtered = #options.filters > 0 and " that matches --filter" or ""
    return fail(("found no scene%s in %s"):format(filtered, table.concat(options.paths, ", ")))
  end
  local counts = report.count(results)
  return counts.failure + counts.error == 0 and PASSED or FAILED
end

---@param args string[] the words after `albedo test`
---@return integer status
function test.main(args)
  local options, problem = parse(args)
  if not options then
    fail(problem .. "\n" .. HELP:match "[^\n]+")
    return WRONG_USAGE
  end
  if options.help then
    io.stdout:write(HELP)
    return PASSED
  end
  return run_and_report(options)
end

return test
