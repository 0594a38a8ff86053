-- Pictures of a scene: an SVG of its last step, and an HTML replay.
local output = require "albedo.output"
local recording = require "albedo.view.recording"
local replay = require "albedo.view.replay"
local svg = require "albedo.view.svg"

local view = {}

---@class albedo.view.Info
---@field title string?
---@field message string? why the scene failed; nil if it did not
---@field file string?
---@field line integer?

---@class albedo.view.Caption
---@field title string
---@field message string
---@field place string

---@class albedo.view.Recorder
---@field private recording albedo.view.Recording
local Recorder = {}
Recorder.__index = Recorder

local NO_STEPS = "cannot write %s: no step was recorded"

---@param info albedo.view.Info?
---@return albedo.view.Caption
local function caption(info)
  info = info or {}
  local place = info.file and info.file .. (info.line and ":" .. info.line or "")
  return {
    title = output.legal(tostring(info.title or "scene")),
    message = output.legal(tostring(info.message or "")),
    place = output.legal(place or ""),
  }
end

---Adds a step. A second frame of the same step replaces the first.
---@param frame table as a scene's probe gives it
function Recorder:add(frame) self.recording:add(frame) end

---@param path string
---@param info albedo.view.Info?
---@return true? written
---@return string? problem
function Recorder:write_svg(path, info)
  local steps = self.recording:steps()
  if #steps == 0 then return nil, NO_STEPS:format(path) end
  return output.write(path, svg(steps, caption(info)))
end

---@param path string
---@param info albedo.view.Info?
---@return true? written
---@return string? problem
function Recorder:write_replay(path, info)
  local steps = self.recording:steps()
  if #steps == 0 then return nil, NO_STEPS:format(path) end
  local page, problem = replay(steps, caption(info))
  if not page then return nil, ("cannot write %s: %s"):format(path, problem) end
  return output.write(path, page)
end

---@return albedo.view.Recorder
function view.recorder() return setmetatable({ recording = recording() }, Recorder) end

return view
