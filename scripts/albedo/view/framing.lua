-- Chooses the part of the world that a picture shows.
local solids = require "albedo.view.solids"
local step = require "albedo.view.step"
local vector = require "albedo.scene.vector"

local framing = {}

---@class albedo.view.Bounds
---@field low albedo.Vector
---@field high albedo.Vector

-- How many times larger a picture may grow to take in scenery, and the earlier steps of a run.
local SCENERY_GROWTH, RUN_GROWTH = 4, 25
-- The same for queries and joints, for step 0, and for the room around a body that is to leave.
local MARK_GROWTH, START_GROWTH, DEPARTURE_GROWTH = 10, 4, 6
-- What is so far off that it would shrink the rest this many times is left out.
local RUNAWAY = 200
local RUN_SAMPLES = 24

---@param a albedo.view.Bounds?
---@param b albedo.view.Bounds
---@return albedo.view.Bounds
local function union(a, b)
  if not a then return b end
  return { low = solids.corner(math.min, a.low, b.low),
    high = solids.corner(math.max, a.high, b.high) }
end

---@param point albedo.Vector
---@return albedo.view.Bounds
local function around(point) return { low = point, high = point } end

---@param bounds albedo.view.Bounds
---@param points albedo.Vector[]
---@return albedo.view.Bounds
function framing.with_points(bounds, points)
  for _, point in ipairs(points) do bounds = union(bounds, around(point)) end
  return bounds
end

---@param bounds albedo.view.Bounds|albedo.view.Solid
---@return albedo.Vector
function framing.extents(bounds) return bounds.high - bounds.low end

---@param bounds albedo.view.Bounds
---@return albedo.Vector
function framing.centre(bounds) return (bounds.low + bounds.high) / 2 end

---@param bounds albedo.view.Bounds|albedo.view.Solid
---@return number diagonal
function framing.size(bounds) return framing.extents(bounds):length() end

---@param body albedo.view.Body
---@return albedo.view.Bounds
function framing.body(body)
  local solid = solids.of(body.shape)
  local box = { low = solid.low, high = solid.high }
  local centre, half = solids.place(body, framing.centre(box)), framing.extents(box) / 2
  local reach = half
  if body.shape.kind ~= "sphere" then
    reach = vector.new(0, 0, 0)
    for _, axis in ipairs { { half.x, 0, 0 }, { 0, half.y, 0 }, { 0, 0, half.z } } do
      local turned = vector.copy(body.rot * axis)
      reach = reach + solids.corner(math.max, turned, -turned)
    end
  end
  return { low = centre - reach, high = centre + reach }
end

---@param body albedo.view.Body
---@param point albedo.Vector
---@return albedo.Vector nearest the point of the plane, or of the body's bounds, nearest to `point`
local function nearest_point(body, point)
  if body.shape.kind == "plane" then
    local normal = body.rot * { 0, 1, 0 }
    return point + normal * normal:dot(body.pos - point)
  end
  local bounds = framing.body(body)
  return solids.corner(math.max, bounds.low, solids.corner(math.min, bounds.high, point))
end

---Adds the nearest bit of scenery, so that a body in the air has something to be measured against.
---@param bounds albedo.view.Bounds
---@param scenery albedo.view.Body[]
---@return albedo.view.Bounds
local function with_nearest(bounds, scenery)
  local centre, best, least = framing.centre(bounds), nil, math.huge
  for _, body in ipairs(scenery) do
    local point = nearest_point(body, centre)
    local distance = (point - centre):length()
    if distance < least then best, least = point, distance end
  end
  return best and union(bounds, around(best)) or bounds
end

---@param bounds albedo.view.Bounds
---@param candidates albedo.view.Bounds[]
---@param growth number
---@return albedo.view.Bounds bounds with each candidate that keeps them within `growth`
local function grown(bounds, candidates, growth)
  local limit = framing.size(bounds) * growth
  for _, candidate in ipairs(candidates) do
    local wider = union(bounds, candidate)
    if framing.size(wider) <= limit then bounds = wider end
  end
  return bounds
end

---@param all albedo.view.Bounds[] not empty
---@return albedo.Vector point of two middle values, the one nearer to zero
local function median_centre(all)
  local median = vector.new(0, 0, 0)
  for _, axis in ipairs { "x", "y", "z" } do
    local values = {}
    for i, bounds in ipairs(all) do values[i] = (bounds.low[axis] + bounds.high[axis]) / 2 end
    table.sort(values)
    local lower, upper = values[(#all + 1) // 2], values[#all // 2 + 1]
    median[axis] = math.abs(lower) < math.abs(upper) and lower or upper
  end
  return median
end

---@param all albedo.view.Bounds[] is sorted in place
---@return albedo.view.Bounds? bounds of all but the runaways, which are at most half
function framing.main_group(all)
  if #all == 0 then return nil end
  local middle, distances = median_centre(all), {}
  for _, bounds in ipairs(all) do
    distances[bounds] = (framing.centre(bounds) - middle):length()
  end
  table.sort(all, function(a, b) return distances[a] < distances[b] end)
  local group = all[1]
  for i = 2, #all do
    local size = framing.size(group)
    if i > (#all + 1) // 2 and size > 0 and distances[all[i]] > RUNAWAY * size then break end
    group = union(group, all[i])
  end
  return group
end

---@param frame albedo.view.Frame
---@return albedo.view.Bounds[] moving
---@return albedo.view.Bounds[] fixed
---@return albedo.view.Body[] scenery the fixed bodies, and planes
local function sort_bodies(frame)
  local moving, fixed, scenery = {}, {}, {}
  for _, body in ipairs(frame.bodies) do
    if solids.drawable(body) then
      local is_plane, is_static = body.shape.kind == "plane", body.mode == "static"
      if is_plane or is_static then table.insert(scenery, body) end
      if not is_plane then table.insert(is_static and fixed or moving, framing.body(body)) end
    end
  end
  return moving, fixed, scenery
end

---The bodies that can move, and whatever scenery is small enough to show with them.
---@param frame albedo.view.Frame
---@return albedo.view.Bounds? bounds nil if there is nothing but planes to draw
local function subject(frame)
  local moving, fixed, scenery = sort_bodies(frame)
  local group = framing.main_group(moving)
  if not group then return framing.main_group(fixed) end
  return grown(with_nearest(group, scenery), fixed, SCENERY_GROWTH)
end

---The place from which the first body left, with some room, and what was near it.
---@param departure albedo.view.Departure
---@return albedo.view.Bounds
local function place_of(departure)
  local moving, fixed, scenery = sort_bodies(departure.frame)
  local body = framing.body(departure.body)
  local room = framing.extents(body)
  local bounds = { low = body.low - room, high = body.high + room }
  bounds = grown(bounds, { with_nearest(bounds, scenery) }, DEPARTURE_GROWTH)
  return grown(bounds, table.move(fixed, 1, #fixed, #moving + 1, moving), DEPARTURE_GROWTH)
end

---@param bounds albedo.view.Bounds
---@param frame albedo.view.Frame
---@param marks albedo.view.Mark[]
---@return albedo.view.Bounds bounds with the points of marks, and the places that sweeps reach
local function with_marks(bounds, frame, marks)
  local by_id, candidates = {}, {}
  for _, body in ipairs(frame.bodies) do by_id[body.id] = body end
  for _, mark in ipairs(marks) do
    for _, dot in ipairs(mark.dots) do table.insert(candidates, around(vector.copy(dot))) end
    if mark.ghost then table.insert(candidates, framing.body(solids.ghost(mark, by_id))) end
  end
  return grown(bounds, candidates, MARK_GROWTH)
end

---@param bounds albedo.view.Bounds?
---@return albedo.view.Bounds bounds that have a size
local function or_default(bounds)
  if bounds and framing.size(bounds) > 0 then return bounds end
  local centre, one = bounds and bounds.low or vector.new(0, 0, 0), { 1, 1, 1 }
  return { low = centre - one, high = centre + one }
end

---@param frame albedo.view.Frame the last
---@param marks albedo.view.Mark[] its own
---@param starts albedo.view.Body[] bodies as they were at step 0
---@param departures albedo.view.Departure[]
---@return albedo.view.Bounds
function framing.picture(frame, marks, starts, departures)
  if departures[1] then return place_of(departures[1]) end
  local candidates = {}
  for i, body in ipairs(starts) do candidates[i] = framing.body(body) end
  return grown(with_marks(or_default(subject(frame)), frame, marks), candidates, START_GROWTH)
end

---The end of a run, or the last of it before it blew up, and as much of the rest as fits.
---@param steps albedo.view.Step[]
---@param marks albedo.view.Mark[] of the last step
---@param departures albedo.view.Departure[]
---@return albedo.view.Bounds
function framing.run(steps, marks, departures)
  if departures[1] then return place_of(departures[1]) end
  local samples, least = {}, math.huge
  for i = #steps, 1, -(#steps // RUN_SAMPLES + 1) do
    local bounds = subject(step.unpack(steps[i]))
    if bounds then
      table.insert(samples, or_default(bounds))
      least = math.min(least, framing.size(samples[#samples]))
    end
  end
  for _, bounds in ipairs(samples) do
    if framing.size(bounds) <= RUNAWAY * least then
      return with_marks(grown(bounds, samples, RUN_GROWTH), step.unpack(steps[#steps]), marks)
    end
  end
  return with_marks(or_default(nil), step.unpack(steps[#steps]), marks)
end

return framing
