-- Finds the bodies that have left the scene by the end of a run, as when they tunnel or blow up,
-- and the step at which each was last where it belonged.
local framing = require "albedo.view.framing"
local solids = require "albedo.view.solids"
local step = require "albedo.view.step"

-- In units of the body's own size: how near to the rest is still there, how far is gone, and how
-- far it can sanely move in a step.
local NEAR, GONE, SANE_MOVE = 2, 40, 4
-- A body blows up when it moves this many times as far as in the step before.
local JUMP = 10
local MOST_TRACED = 16

---@class albedo.view.Departure
---@field step integer the last at which the body was there
---@field frame albedo.view.Frame that step
---@field body albedo.view.Body as it was then

---@alias albedo.view.Gauge fun(x: number, y: number, z: number): number

---@param bounds albedo.view.Bounds
---@return albedo.view.Gauge distance from them
local function box_gauge(bounds)
  local low, high, max = bounds.low, bounds.high, math.max
  return function(x, y, z)
    return math.sqrt(max(low.x - x, x - high.x, 0) ^ 2 + max(low.y - y, y - high.y, 0) ^ 2
      + max(low.z - z, z - high.z, 0) ^ 2)
  end
end

---@param body albedo.view.Body
---@return albedo.view.Gauge
local function gauge_of(body)
  if body.shape.kind ~= "plane" then return box_gauge(framing.body(body)) end
  local n = body.rot * { 0, 1, 0 }
  local offset = n:dot(body.pos)
  return function(x, y, z) return math.abs(n.x * x + n.y * y + n.z * z - offset) end
end

---@param last albedo.view.Frame
---@return albedo.view.Gauge? distance from the scenery or, if there is none, from most bodies
local function distance_from_scene(last)
  local gauges, moving = {}, {}
  for _, body in ipairs(last.bodies) do
    if solids.drawable(body) then
      local is_scenery = body.mode == "static" or body.shape.kind == "plane"
      if is_scenery then table.insert(gauges, gauge_of(body)) end
      if not is_scenery then table.insert(moving, framing.body(body)) end
    end
  end
  if #gauges == 0 then return moving[1] and box_gauge(assert(framing.main_group(moving))) end
  return function(x, y, z)
    local least = math.huge
    for _, gauge in ipairs(gauges) do least = math.min(least, gauge(x, y, z)) end
    return least
  end
end

---@param steps albedo.view.Step[]
---@param id integer
---@param gauge albedo.view.Gauge?
---@return { index: integer, gap: number, move: number }[] track where it has a place
local function track_of(steps, id, gauge)
  local track, before = {}, nil
  for i, packed in ipairs(steps) do
    local pos = step.position(packed, id)
    if pos then
      local move = before and (pos - before):length() / (packed.step - steps[i - 1].step) or 0
      local gap = gauge and gauge(pos.x, pos.y, pos.z) or 0
      table.insert(track, { index = i, gap = gap, move = move })
    end
    before = pos
  end
  return track
end

---It is the last step at which the body was near the rest, unless it later blew up in free flight.
---@param track { index: integer, gap: number, move: number }[]
---@param size number
---@param lost boolean whether it has no place after the end of its track
---@return integer index of a step
local function last_sane_step(track, size, lost)
  local least, home = math.huge, #track
  for _, at in ipairs(track) do least = math.min(least, at.gap) end
  while track[home].gap > math.max(NEAR * size, least + size / 2) do home = home - 1 end
  while home > 1 and track[home].move > JUMP * math.max(track[home - 1].move, SANE_MOVE * size) do
    home = home - 1
  end
  for i = home, #track do
    local move, after = track[i].move, track[i + 1]
    if move > SANE_MOVE * size then break end
    local jumps = after and after.move > math.max(JUMP * move, SANE_MOVE * size)
    if jumps or lost and not after then return track[i].index end
  end
  return track[home].index
end

---@param steps albedo.view.Step[]
---@param body albedo.view.Body as it is at the last step
---@param gauge albedo.view.Gauge?
---@param size number
---@return albedo.view.Departure?
local function departure_of(steps, body, gauge, size)
  local track = track_of(steps, body.id, gauge)
  local index = track[1] and last_sane_step(track, size, not solids.drawable(body))
  if not index or index == #steps then return nil end
  local frame = step.unpack(steps[index])
  for _, earlier in ipairs(frame.bodies) do
    if earlier.id == body.id and solids.drawable(earlier) then
      return { step = frame.step, frame = frame, body = earlier }
    end
  end
  return nil
end

---@param steps albedo.view.Step[]
---@return albedo.view.Departure[] departures the earliest first
return function(steps)
  local last, found, traced = step.unpack(steps[#steps]), {}, 0
  local gauge = distance_from_scene(last)
  for _, body in ipairs(last.bodies) do
    local size, pos = framing.size(solids.of(body.shape)), body.pos
    local is_gone = body.mode ~= "static" and size > 0 and traced < MOST_TRACED
      and (not solids.drawable(body) or gauge and gauge(pos.x, pos.y, pos.z) > GONE * size)
    if is_gone then
      found[#found + 1], traced = departure_of(steps, body, gauge, size), traced + 1
    end
  end
  table.sort(found, function(a, b)
    return a.step < b.step or a.step == b.step and a.body.id < b.body.id
  end)
  return found
end
