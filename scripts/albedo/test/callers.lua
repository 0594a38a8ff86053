-- Where in the user's code a scene was defined, or an error arose.
local mistake = require "albedo.scene.mistake"

local callers = {}

local MOST_FRAMES = 40

---@param file string
---@return boolean
local function in_busted(file) return file:find "/busted/%a+%.lua" ~= nil end

---Stands in for busted's `getTrace`, whose `debug.traceback` searches every module for each frame's
---name. That takes a millisecond for each scene that a file defines, in every worker.
---@param level integer?
---@return table trace the first frame outside busted and luassert, with a `traceback` from there
function callers.trace(_, level)
  local first, lines = nil, {}
  for at = level or 3, math.maxinteger do
    local frame = debug.getinfo(at, "Sl")
    if not frame or #lines == MOST_FRAMES or first and in_busted(frame.source) then break end
    if frame.what ~= "C" and not in_busted(frame.source) and not frame.source:find "/luassert/" then
      first = first or frame
      table.insert(lines, ("\n\t%s:%d: in "):format(frame.short_src, frame.currentline))
    end
  end
  local trace = first or { short_src = "?", currentline = 0 } ---@type table
  trace.traceback = table.concat(lines)
  return trace
end

---The message, and the user's calls that led to it.
---@param message any
---@param trace table?
---@return string
function callers.append(message, trace)
  -- An error from a callback brings its own traceback, which reaches deeper than busted's.
  local text, traceback = tostring(message):match "^(.-)\nstack traceback:(.*)"
  local lines = { text or tostring(message) }
  local origin, past_origin = lines[1]:match "^[^\n]-:%d+", false
  for frame in (traceback or trace and trace.traceback or ""):gmatch "\n\t([^\n]-:%d+): in " do
    if past_origin and in_busted(frame) then break end
    if past_origin and frame ~= origin and not mistake.in_library(frame) then
      table.insert(lines, "called from " .. frame)
    end
    past_origin = past_origin or frame == origin
  end
  return table.concat(lines, "\n")
end

return callers
