-- `albedo compare`: grades engines by the suite in compare/suite, and reports them side by side.
local command_line = require "albedo.test.options"
local host = require "albedo.host"
local output = require "albedo.output"
local path = require "pl.path"
local stdout = require "albedo.test.stdout"
local text = require "albedo.test.text"
local uv = require "luv"

local compare = {}

local DONE, FAILED, WRONG_USAGE = 0, 1, 2

local HELP = [[
usage: albedo compare ADAPTER... [OPTION...]

Grades physics engines by a built-in suite, prints a table, and writes a page that has them side
by side. An ADAPTER is a Lua file, a folder that holds engine.lua, or the word sandbox.

  --out DIR          where the page and its replays go (default: albedo-out/compare)
  --filter PATTERN   only the checks whose name has this text or Lua pattern in it, such as
                     contacts or capsule-hull; may be repeated
  --dt SECONDS       the length of a step (default: 1/240)
  --seed N           the seed of the random poses (default: fixed for each check)
  --jobs N           worker processes (default: one for each core)
  --timeout SECONDS  the limit for each check (default: 60; 0 is none)
  -h, --help         show this

Exit status: 0 whatever the grades, 1 an adapter did not load or the report could not be written,
2 wrong usage.
]]

---@class albedo.CompareOptions
---@field paths string[] the adapters
---@field out string
---@field filter string[]
---@field help boolean?

---@param message string?
---@param status integer?
---@return integer status
local function fail(message, status)
  io.stderr:write("albedo compare: ", message, "\n")
  return status or FAILED
end

---@param args string[]
---@return albedo.CompareOptions? options
---@return string? problem
local function parse(args)
  local parser = command_line.parser({ "out", "filter", "dt", "seed", "jobs", "timeout" }, {})
  local ok, given = parser:pparse(args)
  if not ok then return nil, given end
  if #given.paths == 0 and not given.help then return nil, "no adapter given" end
  given.out = (given.out or "albedo-out/compare"):gsub("(.)/+$", "%1")
  return given
end

---@param title string
---@return fun(done: integer?, all: integer?) progress with no arguments, it erases its line
local function progress_line(title)
  local shown = host.is_terminal(io.stderr) and (os.getenv "CI" or "") == ""
    and os.getenv "TERM" ~= "dumb"
  return function(done, all)
    if not shown then return end
    io.stderr:write("\r\27[K", done and ("[%d/%d] %s"):format(done, all, text.line(title)) or "")
  end
end

---@param options albedo.CompareOptions
---@param index integer
---@return albedo.Graded
local function grade(options, index)
  local adapter = options.paths[index]
  local is_folder = adapter ~= "sandbox" and path.isdir(adapter)
  if is_folder then adapter = path.join(adapter, "engine.lua") end
  local folder = ("%d-%s"):format(index, text.slug(adapter:gsub("%.lua$", ""):sub(-40), 40))
  local graded = { adapter = adapter, name = adapter, folder = folder, cells = {} }
  local progress = progress_line(adapter)
  local interrupt = require "albedo.compare.run"(graded, options, progress)
  progress()
  if interrupt then uv.kill(uv.os_getpid(), interrupt) end
  return graded
end

---Engines of one name, such as two builds of one, go by their adapters' paths.
---@param engines albedo.Graded[]
local function tell_apart(engines)
  local counts = {}
  for _, engine in ipairs(engines) do counts[engine.name] = (counts[engine.name] or 0) + 1 end
  for _, engine in ipairs(engines) do
    if counts[engine.name] > 1 then engine.name = engine.adapter end
  end
end

---@param engines albedo.Graded[]
---@param page string its path
---@param args string[]
---@return string? problem
local function report(engines, page, args)
  if #engines[1].cells == 0 then return "no check matches --filter" end
  tell_apart(engines)
  local groups, words = require "albedo.compare.groups"(engines), { "albedo compare" }
  for i, word in ipairs(args) do words[i + 1] = text.quote(word) end
  stdout.write(require "albedo.compare.table"(engines, groups))
  local written, problem =
    output.write(page, require "albedo.compare.page"(engines, groups, table.concat(words, " ")))
  if written then stdout.write("\npage: ", text.line(page), "\n") end
  return problem or stdout.take_problem()
end

---@param args string[] the words after `albedo compare`
---@return integer status
function compare.main(args)
  local options, problem = parse(args)
  if not options then
    return fail(problem .. "\n" .. HELP:match "[^\n]+" .. "; --help lists the options", WRONG_USAGE)
  end
  if options.help then
    stdout.write(HELP)
    problem = stdout.take_problem()
    return problem and fail(problem) or DONE
  end
  -- Emptied first: a bad path is then known at once, and a killed run leaves no stale page.
  local page, engines, status = options.out .. "/index.html", {}, DONE
  problem = select(2, output.write(page, ""))
  if problem then return fail(problem) end
  for index in ipairs(options.paths) do
    local graded = grade(options, index)
    if graded.problem then
      status = fail(text.printable(graded.adapter .. ": " .. graded.problem))
    else
      table.insert(engines, graded)
    end
  end
  problem = engines[1] and report(engines, page, args)
  return problem and fail(problem) or status
end

return compare
