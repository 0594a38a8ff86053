-- Results that mechanics gives as a formula.
local measure = require "albedo.compare.measure"

local G = 9.81

---@param degrees number
---@return table
local function tilted(degrees) return { axis = { 0, 0, 1 }, degrees = degrees } end

---@param degrees number
---@param height number
---@return number[] point that far above a slope through the origin
local function above_slope(degrees, height)
  return { -height * math.sin(math.rad(degrees)), height * math.cos(math.rad(degrees)), 0 }
end

scene("closed forms: free fall", function(s)
  local ball = s:sphere { name = "ball", radius = 0.5 }
  s:run(1)
  measure.relative("the drop in metres", G * s.time ^ 2 / 2, -s:state(ball).pos.y, 0.05)
end)

scene("closed forms: range of a throw", function(s)
  local ball = s:sphere { name = "ball", radius = 0.5, vel = { 7, 7, 0 } }
  local now = s:state(ball).pos
  local before
  repeat
    s:step()
    before, now = now, s:state(ball).pos
  until now.y < 0 or s.time > 3
  local landing = before.x + (now.x - before.x) * before.y / (before.y - now.y)
  measure.relative("the range in metres", 2 * 7 * 7 / G, landing, 0.05)
end)

scene("closed forms: height of a bounce", function(s)
  s:ground { restitution = 0.8 }
  local ball = s:sphere { name = "ball", radius = 0.25, pos = { 0, 2.25, 0 }, restitution = 0.8 }
  local peak = 0
  s:run(0.8)
  s:run(0.7, function() peak = math.max(peak, s:state(ball).pos.y - 0.25) end)
  measure.relative("the height in metres", 0.8 ^ 2 * 2, peak, 0.1)
end)

scene("closed forms: elastic collision", function(s)
  s:gravity { 0, 0, 0 }
  s:sphere { name = "light", radius = 0.5, pos = { -1.5, 0, 0 }, vel = { 2, 0, 0 },
    restitution = 1 }
  local heavy = s:sphere { name = "heavy", radius = 0.5, mass = 3, restitution = 1 }
  s:run(0.75)
  measure.relative("the heavy ball's speed in m/s", 2 * 2 / (1 + 3), s:state(heavy).vel.x, 0.05)
end)

-- The slide is along a diagonal, where friction that acts on two fixed axes is too strong.
scene("closed forms: length of a slide", function(s)
  s:ground { friction = 0.5 }
  local crate = measure.add(s, "box", { name = "crate", size = { 1, 0.2, 1 }, pos = { 0, 0.1, 0 },
    vel = { 4, 0, 3 }, friction = 0.5 }, { vel = { 5, 0, 0 } })
  s:run(1.5)
  local pos = s:state(crate).pos
  local slid = math.sqrt(pos.x ^ 2 + pos.z ^ 2)
  measure.relative("the slide in metres", 25 / (2 * 0.5 * G), slid, 0.06)
end)

scene("closed forms: grip on a slope", function(s)
  s:ground { rot = tilted(20), friction = 0.5 }
  local start = above_slope(20, 0.1)
  local crate =
    s:box { name = "crate", size = { 1, 0.2, 1 }, pos = start, rot = tilted(20), friction = 0.5 }
  measure.over_time(s, { what = "the slip", unit = "m", limit = 0.01, seconds = 3 },
    function() return (s:state(crate).pos - start):length() end)
end)

scene("closed forms: rolling downhill", function(s)
  s:ground { rot = tilted(30), friction = 1 }
  local ball = s:sphere { name = "ball", radius = 0.5, pos = above_slope(30, 0.5), friction = 1 }
  s:run(1)
  measure.relative("the speed in m/s", 5 / 7 * G * 0.5 * s.time, s:state(ball).vel:length(), 0.02)
end)

scene("closed forms: period of a pendulum", function(s)
  local angle, radius, crossings = math.rad(5), 0.1, {}
  local bob =
    s:sphere { name = "bob", radius = radius, pos = { math.sin(angle), -math.cos(angle), 0 } }
  s:joint("hinge", bob, { anchor = { 0, 0, 0 }, axis = { 0, 0, 1 } })
  local before = math.sin(angle)
  s:run(3, function(t)
    local x = s:state(bob).pos.x
    if before > 0 and x <= 0 then table.insert(crossings, t - s.dt * x / (x - before)) end
    before = x
  end)
  local period = 2 * math.pi * math.sqrt((1 + 0.4 * radius ^ 2) / G) * (1 + angle ^ 2 / 16)
  measure.relative("the period in seconds", period,
    crossings[2] and crossings[2] - crossings[1] or math.huge, 0.01)
end)

scene("closed forms: height at rest", function(s)
  s:ground {}
  local capsule = s:capsule { name = "capsule", radius = 0.3, height = 1.6, pos = { 0, 0.5, 0 },
    rot = tilted(90) }
  s:run(2)
  measure.over_time(s, { what = "the error in height", unit = "m", limit = 0.01, seconds = 1 },
    function() return s:state(capsule).pos.y - 0.3 end)
end)
