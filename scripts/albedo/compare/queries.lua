-- Checks one kind of query on each pair of shapes, in random poses, against the exact reference.
local Stage = require "albedo.scene.stage"
local bodies = require "albedo.compare.bodies"
local grades = require "albedo.compare.grades"
local measure = require "albedo.compare.measure"
local vector = require "albedo.scene.vector"

local CASES = 100
local WITHIN, DEGREES = 1e-3, 1
-- An error below this share of the limits counts as none.
local FINEST = 1e-6
local START, UPRIGHT = 3, vector.rotation(0, 0, 0, 1)

-- The short name of a fault, by a word of its phrase.
local TOPICS = {
  { "length", "unit" }, { "normal", "normal" }, { "depth", "depth" }, { "missed", "missed" },
  { "past its hit", "missed" }, { "not there", "false" }, { "said to hit", "false" },
  { "stopped", "false" }, { "late", "late" }, { "early", "early" }, { "point", "point" },
}

---@class albedo.QueryCase
---@field pos albedo.Vector of the first body
---@field rot albedo.Rotation
---@field other_rot albedo.Rotation
---@field motion albedo.Vector

---@class albedo.Pair
---@field s table
---@field stage albedo.Stage
---@field a any
---@field b any
---@field on_scenery boolean
---@field is_flat boolean? the engine takes only poses in the plane z = 0

---@param pair albedo.Pair
---@param case albedo.QueryCase
local function pose(pair, case)
  pair.s:place(pair.a, case.pos, case.rot)
  if not pair.on_scenery then pair.s:place(pair.b, nil, case.other_rot) end
end

---@param random albedo.Random
---@return albedo.Rotation
local function turn_in_plane(random)
  return vector.turn({ 0, 0, 1 }, random:number(0, 2 * math.pi))
end

---A motion from well outside the second body to a point near it. Some miss, and some graze.
---@param pair albedo.Pair
---@param random albedo.Random
---@return albedo.QueryCase
local function approach(pair, random)
  local turn = pair.is_flat and turn_in_plane or random.rotation
  local from = pair.is_flat and turn(random) * vector.new(1, 0, 0) or random:direction()
  if pair.on_scenery then from = vector.new(from.x, 1 + math.abs(from.y), from.z):normalized() end
  local target = random:point(pair.on_scenery and { 0.8, 0, 0.8 } or 0.7)
  if pair.is_flat then target.z = 0 end
  return {
    pos = target + from * START, motion = from * -START, rot = turn(random),
    other_rot = pair.on_scenery and UPRIGHT or turn(random),
  }
end

---A pose in which the bodies are `gap` apart, or overlap if that is below zero.
---@param pair albedo.Pair
---@param random albedo.Random
---@param gap number
---@return albedo.QueryCase
local function near_contact(pair, random, gap)
  local stage = pair.stage
  for _ = 1, 100 do
    local case = approach(pair, random)
    pose(pair, case)
    local hit = Stage.part("reference").along(stage, stage.record_of[pair.a], case.motion, {})
    if hit then
      case.pos = case.pos + case.motion * hit.fraction + hit.normal * gap
      if pair.is_flat then case.pos.z = 0 end
      return case
    end
  end
  error "the engine's bodies are not where they were placed"
end

---@type table<string, fun(pair: albedo.Pair, random: albedo.Random): albedo.QueryCase>
local DRAW = {
  contact = function(pair, random)
    return near_contact(pair, random, -random:number(2e-3, 0.02))
  end,
  distance = function(pair, random) return near_contact(pair, random, random:number(0.01, 0.5)) end,
  sweep = approach,
}

---The faults at the widest limits that show any, with their excess as a score. One set of limits
---would not do, since they also decide whether another normal or time of impact is as good.
---@param pair albedo.Pair
---@param kind string
---@param case albedo.QueryCase
---@return albedo.Fault[] faults
---@return albedo.Explain
local function judge(pair, kind, case)
  local stage, passed = pair.stage, math.huge
  local function ask(level)
    local second = kind == "sweep" and case.motion or stage.record_of[pair.b]
    return Stage.part("exact")[kind](stage, stage.record_of[pair.a], second,
      { within = WITHIN * level, degrees = DEGREES * level })
  end
  pose(pair, case)
  local faults, explain = ask(FINEST)
  local level = FINEST
  for _, wider in ipairs(faults[1] and { grades.FAIR, grades.GOOD } or {}) do
    local beyond, explain_beyond = ask(wider)
    if beyond[1] then
      faults, explain, level = beyond, explain_beyond, wider
      break
    end
    passed = wider
  end
  for _, fault in ipairs(faults) do fault.excess = math.min(fault.excess * level, passed) end
  return faults, explain
end

---@param fault albedo.Fault
---@return string
local function topic_of(fault)
  for _, topic in ipairs(TOPICS) do
    if fault.kind:find(topic[1], 1, true) then return topic[2] end
  end
  return "distance"
end

---@param by_topic table<string, albedo.Fault> the worst of each
---@param score number
---@return string brief the two worst, if both have the grade of the check
---@return string detail
local function summarize(by_topic, score)
  local faults, briefs, details = {}, {}, {}
  local floor = score > grades.FAIR and grades.FAIR or score > grades.GOOD and grades.GOOD or score
  for _, fault in pairs(by_topic) do
    if fault.excess > floor or fault.excess == score then table.insert(faults, fault) end
  end
  table.sort(faults, function(a, b)
    return a.excess > b.excess or a.excess == b.excess and a.kind < b.kind
  end)
  for i, fault in ipairs(faults) do
    local unit = fault.kind:find "degrees" and "°" or "m"
    briefs[i], details[i] = topic_of(fault) .. " " .. measure.show(fault.off, unit),
      fault.kind:format(fault.off)
  end
  if not faults[1] then return "exact", "no error is over 1e-9 m or 1e-6 degrees" end
  return table.concat(briefs, ", ", 1, math.min(#briefs, 2)), table.concat(details, "; ")
end

---It ends on its worst case, which its pictures then show.
---@param pair albedo.Pair
---@param kind string
local function check(pair, kind)
  local random, series, by_topic, worst, over = pair.s:random(), {}, {}, nil, 0
  for i = 1, CASES do
    local case, score = DRAW[kind](pair, random), 0
    for _, fault in ipairs((judge(pair, kind, case))) do
      local topic = topic_of(fault)
      if fault.excess >= (by_topic[topic] or fault).excess then by_topic[topic] = fault end
      score = math.max(score, fault.excess)
    end
    series[i], over = score, over + (score > grades.FAIR and 1 or 0)
    if not worst or score > worst.score then worst = { case = case, score = score } end
  end
  table.sort(series)
  local brief, detail = summarize(by_topic, worst.score)
  local wanted, got = select(2, judge(pair, kind, worst.case))()
  if over > 0 then
    detail = ("%s\n%d of %d cases are over the limit. The worst:\nwanted: %s\ngot:    %s")
      :format(detail, over, CASES, wanted, got)
  end
  measure.report { score = worst.score, brief = brief, detail = detail, series = series,
    axis = ("%d cases, sorted"):format(CASES) }
end

-- These shapes are their own mirror images in z, so their answers in the plane are those of 2D.
local MIRRORED = { sphere = true, capsule = true, box = true, cylinder = true, plane = true }

---@param s table
---@param body any
---@return boolean
local function declines_depth(s, body)
  return measure.in_space_or_plane(function()
    s:place(body, { 0, 0, 1 }, { axis = { 1, 0, 0 }, degrees = 30 })
    return false
  end, function() return true end)
end

---Defines a scene for each pair of shapes.
---@param scene function
---@param kind "contact"|"distance"|"sweep"
return function(scene, kind)
  local function define(first, second, on_scenery)
    scene(("%ss: %s-%s"):format(kind, first, second), function(s)
      local a = bodies.add(s, first, first, "dynamic")
      local b = bodies.add(s, second, first == second and "other " .. second or second, "static")
      local is_flat = MIRRORED[first] and MIRRORED[second] and declines_depth(s, a)
      check({ s = s, stage = measure.stage(), a = a, b = b, on_scenery = on_scenery,
        is_flat = is_flat }, kind)
    end)
  end
  for i, first in ipairs(bodies.MOVERS) do
    for j = i, #bodies.MOVERS do define(first, bodies.MOVERS[j], false) end
    for _, second in ipairs(bodies.SCENERY) do define(first, second, true) end
  end
end
