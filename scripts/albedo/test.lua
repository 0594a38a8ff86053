-- `albedo test`: finds scene files, runs them in worker processes, and reports.
-- Modules are loaded where they are used, since a short run is mostly start-up.
local stdout = require "albedo.test.stdout"

local test = {}

local PASSED, FAILED, WRONG_USAGE = 0, 1, 2

---@param message string?
---@return integer status
local function fail(message)
  io.stderr:write("albedo test: ", message, "\n")
  return FAILED
end

---@param result albedo.Result
---@return boolean
local function failed(result) return require("albedo.test.explain").failed(result) end

---For --list: scenes go to standard output, and errors to standard error.
---@return albedo.Reporter
local function lister()
  local line = require("albedo.test.text").line
  local function ignore() end
  ---@param result albedo.Result
  local function list(result)
    if failed(result) then
      fail(result.message)
    else
      stdout.write(line(("%s:%d: %s"):format(result.file, result.line or 0, result.name)), "\n")
    end
  end
  return { result = list, output = ignore, finish = ignore }
end

---@param options albedo.TestOptions
---@param plan albedo.Plan?
---@return albedo.Reporter
local function new_reporter(options, plan)
  if options.list then return lister() end
  if options.tap then return require "albedo.test.tap"() end
  return require "albedo.test.report"(plan)
end

---@param options albedo.TestOptions
---@param results albedo.Result[]
---@param facts albedo.ShardFacts?
---@return integer status
local function conclude(options, results, facts)
  if options.junit then
    local written, problem = require("albedo.test.junit").write(options.junit, results, facts)
    if not written then return fail(problem) end
  end
  local lost = stdout.take_problem()
  if lost then return fail(lost) end
  for _, result in ipairs(results) do
    if failed(result) then return FAILED end
  end
  if #results > 0 or facts and facts.scenes ~= "0" then return PASSED end
  local flags = {}
  for _, name in ipairs { "pattern", "exclude", "filter", "tags", "exclude_tags" } do
    if #options[name] > 0 then table.insert(flags, require("albedo.test.options").flag(name)) end
  end
  local filtered = #flags > 0 and " that matches " .. table.concat(flags, " and ") or ""
  return fail(("found no scene%s in %s"):format(filtered, table.concat(options.paths, ", ")))
end

---@param plan albedo.Plan
---@return albedo.ShardFacts?
local function shard_facts(plan)
  local shard = plan.options.shard
  return shard and {
    shard = shard.index .. "/" .. shard.count,
    scenes = tostring(plan.total),
    suite = ("%016x"):format(plan.digest),
  }
end

---@param plan albedo.Plan
---@param files albedo.SceneFile[]
---@param reporter albedo.Reporter
---@param early albedo.Process?
---@return albedo.Result[] results
---@return string? interrupt
local function play(plan, files, reporter, early)
  local results, show, rerun = {}, reporter.result, nil
  function reporter.result(result)
    if failed(result) then
      rerun = rerun or require "albedo.test.rerun"(plan.options)
      result.rerun = rerun(result)
    end
    table.insert(results, result)
    show(result)
  end
  local interrupt = require "albedo.test.pool"(plan, reporter, early)
  if rerun and not interrupt then interrupt = require "albedo.test.replay"(plan, files, results) end
  return results, interrupt
end

---@param options albedo.TestOptions
---@param note fun(node: albedo.Node, note: table)?
---@param early albedo.Process?
---@return integer status
local function run(options, note, early)
  -- Emptied first: a bad path is then known at once, and a killed run leaves no stale report.
  if options.junit then
    local written, problem = require("albedo.output").write(options.junit, "")
    if not written and early then early:discard() end
    if not written then return fail(problem) end
  end

  local files = require("albedo.test.discover").files(options)
  local plan = require("albedo.test.plan").new(files, options)
  local reporter = new_reporter(options, plan)
  reporter.note = note
  local results, interrupt = play(plan, files, reporter, early)
  reporter.finish(results)
  local status = conclude(options, results, shard_facts(plan))
  if interrupt then -- ends by that signal, which tells a shell to leave its loop too
    local uv = require "luv"
    uv.kill(uv.os_getpid(), interrupt)
  end
  return status
end

---@param options albedo.TestOptions
---@return integer status
local function merge(options)
  local results, reporter = require "albedo.test.merge"(options.paths), new_reporter(options)
  for _, result in ipairs(results) do
    if options.strict then require("albedo.test.explain").fail_if_skipped(result) end
    reporter.result(result)
  end
  reporter.finish(results)
  return conclude(options, results)
end

---@param args string[] the words after `albedo test`
---@return integer status
function test.main(args)
  if args[1] == "--worker" and os.getenv(require("albedo.test.wire").MARK) then
    require "albedo.test.worker"()
  end
  -- The first worker loads busted while this process reads its arguments and finds the files.
  local early = require("albedo.test.process").start()
  local command_line = require "albedo.test.options"
  local options, problem = command_line.parse(args)
  if early and (not options or options.help or options.watch or options.merge) then
    early:discard()
  end
  if not options then
    fail(problem .. "\n" .. command_line.HELP:match "[^\n]+" .. "; --help lists the options")
    return WRONG_USAGE
  end
  if options.help then
    stdout.write(command_line.HELP)
    local lost = stdout.take_problem()
    return lost and fail(lost) or PASSED
  end
  if options.watch then
    require("albedo.test.watch").forever(options, function(note) run(options, note) end)
  end
  return options.merge and merge(options) or run(options, nil, early)
end

return test
