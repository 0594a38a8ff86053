-- Results as lines on standard output. A terminal also gets colour, and a last line of progress.
local explain = require "albedo.test.explain"
local host = require "albedo.host"
local stdout = require "albedo.test.stdout"
local text = require "albedo.test.text"
local uv = require "luv"

local LABELS = { success = "ok", failure = "FAIL", error = "ERROR", pending = "skip" }
local COLOURS = { success = 32, failure = 31, error = 31, pending = 33 }
local REDRAW_MS = 100
local ERASE, NO_WRAP, WRAP = "\r\27[K", "\27[?7l", "\27[?7h"

---@class albedo.Reporter: albedo.Listener
---@field finish fun(results: albedo.Result[]) once all results are complete

---@param name string
---@return boolean
local function is_set(name) return (os.getenv(name) or "") ~= "" end

---@param result albedo.Result
---@param coloured boolean
---@param width integer
---@return string
local function label(result, coloured, width)
  local word = ("%-" .. width .. "s"):format(LABELS[result.status])
  return coloured and ("\27[%dm%s\27[m"):format(COLOURS[result.status], word) or word
end

---@param result albedo.Result
---@param coloured boolean
---@return string
local function lines_of(result, coloured)
  local lines = ("%s %s%s\n"):format(label(result, coloured, 5), text.line(result.name),
    result.hash and ("  [%s]"):format(text.line(result.hash)) or "")
  if result.status == "pending" and result.message then
    lines = lines .. text.indent(result.message, "      ")
  end
  if result.output then lines = lines .. text.indent(result.output, "      | ") end
  if result.replay and not explain.failed(result) then
    local written = ("picture: %s\nreplay:  %s"):format(result.svg, result.replay)
    lines = lines .. text.indent(written, "      ")
  end
  return lines
end

---Explains what went wrong, then gives the totals.
---@param results albedo.Result[]
---@param coloured boolean
local function summarize(results, coloured)
  for _, result in ipairs(results) do
    if explain.failed(result) then
      local place = result.line and (" (%s:%d)"):format(result.file, result.line) or ""
      stdout.write("\n", label(result, coloured, 1), " ", text.line(result.name .. place), "\n",
        text.indent(explain.failure(result), "  "))
    end
  end
  local counts = explain.count(results)
  local totals = "\n%d passed, %d failed, %d skipped\n"
  stdout.write(totals:format(counts.success, counts.failure + counts.error, counts.pending))
end

---Adds the line of progress, which names the scene that has been running longest.
---@param reporter albedo.Reporter
---@param plan albedo.Plan
---@return fun(lines: string) write
local function show_progress(reporter, plan)
  local running, done, failed, shown = {}, 0, 0, false
  local timer = uv.new_timer()
  ---@param lines string
  local function write(lines)
    stdout.write(shown and ERASE or "", lines)
    shown = false
  end
  local function draw()
    local oldest, since = nil, uv.now() + 1
    for scene, began in pairs(running) do
      if began < since then oldest, since = scene, began end
    end
    local seconds = (uv.now() - since) // 1000
    local doing = oldest and ("%s (%d s)"):format(text.line(oldest.name), seconds)
      or failed > 0 and done == plan.chosen and "writing replays" or "loading"
    write(("%s[%d/%d] %d failed: %s%s\r"):format(NO_WRAP, done, plan.chosen, failed, doing, WRAP))
    shown = true
  end
  timer:start(REDRAW_MS, REDRAW_MS, draw)
  timer:unref()
  function reporter.began(scene) running[scene] = uv.now() end
  function reporter.ended(result)
    running[plan.nodes[result] or result] = nil
    done, failed = done + 1, failed + (explain.failed(result) and 1 or 0)
  end
  local finish = reporter.finish
  function reporter.finish(results)
    timer:close()
    uv.run()
    write ""
    finish(results)
  end
  return function(lines)
    write(lines)
    if next(running) then draw() end
  end
end

---@param plan albedo.Plan? the run whose progress to show
---@return albedo.Reporter
return function(plan)
  local terminal = host.is_terminal(io.stdout) and not is_set "CI" and os.getenv "TERM" ~= "dumb"
  local coloured = terminal and not is_set "NO_COLOR"
  local write = stdout.write
  local reporter = {
    output = function(output) write(text.indent(output, "      | ")) end,
    result = function(result)
      if not result.unrun then write(lines_of(result, coloured)) end
    end,
    finish = function(results)
      if #results > 0 then summarize(results, coloured) end
    end,
  }
  if terminal and plan then write = show_progress(reporter, plan) end
  return reporter
end
