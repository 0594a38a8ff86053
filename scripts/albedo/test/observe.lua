-- Watches each scene in a worker, for its hash, its last poses, its pictures and its golden trace.
local mistake = require "albedo.scene.mistake"
local uv = require "luv"

local MOST_BODIES, REACH = 12, 1e12
local HOME = uv.cwd()

---What a scene that has failed is played again for.
---@class albedo.Task
---@field count boolean? report each moment, so that the last before a crash or a hang is known
---@field stop integer? end at this moment, and picture it
---@field hash string? write the replay, if the scene fails with this hash again
---@field message string? of the failure
---@field quiet boolean? the engine has crashed or hung, so it is asked only what the scene asks

---@class albedo.Grant
---@field title string
---@field stem string
---@field seed integer?
---@field task albedo.Task?

---@class albedo.EndState
---@field step integer
---@field time number
---@field seeds integer[]
---@field bodies table[] as in a frame, less their shapes
---@field more integer the bodies left out

---One scene's playing.
---@class albedo.Take
---@field grant albedo.Grant
---@field task albedo.Task
---@field moments integer how many have passed
---@field recorder table?
---@field left table? the frame from which the step under way began
---@field trace albedo.Trace?
---@field mismatch string? how it left its golden trace
---@field hash string?
---@field frame table? the last
---@field seeds integer[]?

---@class albedo.SceneObserver
---@field hooks albedo.Observer
---@field channel albedo.Channel
---@field settings albedo.TestOptions
---@field fail fun(message: string, level: integer)
---@field take albedo.Take
local Observer = {}
Observer.__index = Observer

---The scene's file in a folder of the command line's, even if a scene has left the current folder.
---@param folder string
---@param ending string
---@return string
function Observer:file(folder, ending)
  local file = ("%s/%s.%s"):format(folder:gsub("/+$", ""), self.take.grant.stem, ending)
  return (file:find "^/" or uv.cwd() == HOME) and file or HOME .. "/" .. file
end

---A moment is the start or the end of a step, or the start of a query.
function Observer:moment()
  local take = self.take
  take.moments = take.moments + 1
  if take.task.count then self.channel.tell("note", { moment = take.moments }) end
  -- Not a failure, which assert.eventually would take for "not yet".
  if take.task.stop and take.moments >= take.task.stop then error("stopped for its picture", 0) end
end

---The trace is opened at its first use, since a scene may begin by setting the length of a step.
---@param probe albedo.Probe
---@return albedo.Trace?
function Observer:trace(probe)
  local take, settings = self.take, self.settings
  if settings.golden and not take.trace and not (settings.record and take.grant.task) then
    local path = self:file(settings.golden, "jsonl")
    take.trace = require("albedo.test.golden").open(path, take.grant.title, probe.dt, settings)
  end
  return take.trace
end

---Fails the scene if it has left its golden trace.
---@param frame table
function Observer:compare(frame)
  local take = self.take
  take.mismatch = take.trace:add(frame)
  if take.mismatch then self.fail(mistake.position() .. take.mismatch, 0) end
end

---A step's frame is taken as the scene leaves it, so that it holds all that the scene did there.
---@param probe albedo.Probe
function Observer:leaving(probe)
  local take, trace = self.take, self:trace(probe)
  local compared = trace and trace.moment == "leaving" and not take.mismatch
  if not (take.recorder or compared) then return end
  local frame = probe.frame(take.task.quiet or not take.recorder)
  take.left = take.recorder and frame
  if compared then self:compare(frame) end
end

---@param probe albedo.Probe
function Observer:stepped(probe)
  local take = self.take
  if take.left then
    probe.add_manifolds(take.left)
    take.recorder:add(take.left)
  end
  self:moment()
  if take.trace and take.trace.moment == "stepped" and not take.mismatch then
    self:compare(probe.frame(true))
  end
end

function Observer:started()
  local take = self.take
  if take.task.hash or take.task.stop or self.settings.replay and not take.grant.task then
    take.recorder = require("albedo.view").recorder()
  end
end

---@param probe albedo.Probe
---@param failed boolean
function Observer:ended(probe, failed)
  local take = self.take
  take.hash, take.seeds = probe.hash(), probe.seeds()
  if self:trace(probe) or failed or take.recorder then
    -- A crash in a query of ours must not replace the result of a scene's first playing.
    local may_ask = take.recorder and not take.task.quiet
    take.frame = probe.frame(not may_ask)
    if may_ask then probe.add_manifolds(take.frame) end
  end
end

---Gets ready for a scene. Watching steps has a cost, so it is done only if there is a reason.
---@param grant albedo.Grant
function Observer:expect(grant)
  self.take = { grant = grant, task = grant.task or {}, moments = 0 }
  local watched = grant.task or self.settings.replay or self.settings.golden
  self.hooks.leaving = watched and function(probe) self:leaving(probe) end or nil
  self.hooks.stepped = watched and function(probe) self:stepped(probe) end or nil
  self.hooks.calling = grant.task and function() self:moment() end or nil
end

---@param body table a frame's
---@return string
local function name_of(body)
  if body.name and body.name ~= "" then return body.name end
  return ("%s %s"):format(body.shape and body.shape.kind or "body", body.id)
end

---@param frame table
---@param message string
---@return table[] bodies those that the failure is likely about first, and static ones last
local function by_interest(frame, message)
  local ranks, bodies = {}, table.move(frame.bodies, 1, #frame.bodies, 1, {})
  for place, id in ipairs(frame.used) do ranks[id] = 2 + place / (#frame.used + 1) end
  for _, body in ipairs(bodies) do
    local p = body.pos
    local has_place = math.abs(p[1]) + math.abs(p[2]) + math.abs(p[3]) <= REACH -- false for NaN
    local named_at = message:find("'" .. name_of(body) .. "'", 1, true)
    ranks[body.id] = named_at and named_at / #message or not has_place and 1
      or ranks[body.id] or body.mode == "static" and 4 or 3
  end
  table.sort(bodies, function(a, b)
    return ranks[a.id] < ranks[b.id] or ranks[a.id] == ranks[b.id] and a.id < b.id
  end)
  return bodies
end

---@param take albedo.Take
---@param message string
---@return albedo.EndState
local function end_state(take, message)
  local frame, bodies = assert(take.frame), {}
  for i, body in ipairs(by_interest(frame, message)) do
    if i > MOST_BODIES then break end
    bodies[i] =
      { name = name_of(body), pos = body.pos, rot = body.rot, vel = body.vel, spin = body.spin }
  end
  local more = #frame.bodies - #bodies
  return { step = frame.step, time = frame.time, seeds = take.seeds, bodies = bodies, more = more }
end

---@param result table
---@param where debuginfo
function Observer:write_pictures(result, where)
  local take = self.take
  local recorder = take.recorder or require("albedo.view").recorder()
  recorder:add(take.frame)
  local info = {
    title = take.grant.title, message = take.task.message or result.message,
    file = where.short_src, line = where.currentline,
  }
  local svg, replay = self:file(self.settings.out, "svg"), self:file(self.settings.out, "html")
  -- A scene that is played again has its SVG written again, now with the earlier steps.
  local ok, problem = recorder:write_svg(svg, info)
  result.svg, result.note = ok and svg or nil, problem
  if take.recorder then
    ok, problem = recorder:write_replay(replay, info)
    result.replay, result.note = ok and replay or nil, problem or result.note
  end
end

---@param result table
---@param where debuginfo
function Observer:close_trace(result, where)
  local take = self.take
  local passed = result.status == "success"
  local problem = take.trace:close(passed and not take.mismatch and take.frame or nil)
  problem = take.mismatch or problem -- the scene may have caught the error
  if not passed or not problem then return end
  result.status = "failure"
  result.message = ("%s:%d: %s"):format(where.short_src, where.currentline, problem)
end

---Adds what was seen to the result of a scene, and writes its files.
---@param result table
---@param where debuginfo where the scene is defined
function Observer:complete(result, where)
  local take = self.take
  if take.trace then self:close_trace(result, where) end
  if result.status == "pending" then return end
  result.hash = take.hash
  local failed = result.status ~= "success"
  if not take.frame or not (failed or self.settings.replay) then return end
  if failed then result.state = end_state(take, take.task.message or result.message or "") end
  local strayed = take.task.hash and not (failed and take.task.hash == take.hash)
  if take.task.count or strayed then return end
  local ok, problem = pcall(self.write_pictures, self, result, where)
  if not ok then result.note = tostring(problem) end
  if result.note and not failed then result.status, result.message = "error", result.note end
end

---@param channel albedo.Channel
---@param settings albedo.TestOptions
---@param fail fun(message: string, level: integer) fails a scene
---@return albedo.SceneObserver
return function(channel, settings, fail)
  local self = setmetatable({ channel = channel, settings = settings, fail = fail }, Observer)
  self.hooks = {
    started = function() self:started() end,
    ended = function(probe, failed) self:ended(probe, failed) end,
  }
  return self
end
