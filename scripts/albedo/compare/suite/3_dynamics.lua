-- What simulators commonly get wrong: energy, stacks, the inner edges of meshes, and fast bodies.
local bodies = require "albedo.compare.bodies"
local measure = require "albedo.compare.measure"
local vector = require "albedo.scene.vector"

local G = 9.81

---@param s table
---@param seconds number
---@param energy fun(): number
local function check_energy(s, seconds, energy)
  local start = energy()
  local check = { what = "the change in energy", unit = "%", limit = 0.2, seconds = seconds }
  measure.over_time(s, check, function() return energy() / start - 1 end)
end

scene("energy: a swinging pendulum", function(s)
  local bob = s:sphere { name = "bob", radius = 0.1, pos = { 1, 1, 0 } }
  s:joint("ball", bob, { anchor = { 0, 1, 0 } })
  check_energy(s, 5, function()
    local state = s:state(bob)
    return G * state.pos.y + (state.vel:dot(state.vel) + 0.004 * state.spin:dot(state.spin)) / 2
  end)
end)

scene("energy: an elastic ball", function(s)
  s:ground { restitution = 1 }
  local ball = s:sphere { name = "ball", radius = 0.25, pos = { 0, 2.25, 0 }, restitution = 1 }
  check_energy(s, 5, function()
    local state = s:state(ball)
    return G * (state.pos.y - 0.25) + state.vel:dot(state.vel) / 2
  end)
end)

scene("energy: a tumbling box", function(s)
  s:gravity { 0, 0, 0 }
  local box = s:box { name = "box", size = { 0.2, 0.6, 1 }, spin = { 0.5, 5, 0.5 } }
  check_energy(s, 5, function()
    local state = s:state(box)
    local q = state.rot
    local w = vector.rotation(-q.x, -q.y, -q.z, q.w) * state.spin
    return ((0.36 + 1) * w.x ^ 2 + (0.04 + 1) * w.y ^ 2 + (0.04 + 0.36) * w.z ^ 2) / 24
  end)
end)

---@param s table
---@param places number[][] of cubes of 0.5 m, which should stay there
---@param top_mass number?
local function check_stack(s, places, top_mass)
  local boxes = {}
  s:ground {}
  for i, pos in ipairs(places) do
    boxes[i] = measure.add(s, "box", { name = "box " .. i, size = { 0.5, 0.5, 0.5 }, pos = pos,
      mass = i == #places and top_mass or nil }, { pos = { pos[1], pos[2], 0 } })
  end
  local start = s:state(boxes[#boxes]).pos
  measure.over_time(s, { what = "the top box's drift", unit = "m", limit = 0.05, seconds = 3 },
    function() return (s:state(boxes[#boxes]).pos - start):length() end)
end

scene("stacking: a tower of 10", function(s)
  local places = {}
  for i = 1, 10 do
    places[i] = { 0.02 * math.sin(2 * i), 0.5 * i - 0.25, 0.02 * math.cos(3 * i) }
  end
  check_stack(s, places)
end)

scene("stacking: a pyramid of 10", function(s)
  local places = {}
  for level = 0, 3 do
    for i = 0, 3 - level do
      table.insert(places, { 0.55 * (i + level / 2), 0.5 * level + 0.25, 0 })
    end
  end
  check_stack(s, places)
end)

scene("stacking: 100 kg on 1 kg", function(s)
  check_stack(s, { { 0, 0.25, 0 }, { 0.05, 0.75, 0.02 } }, 100)
end)

local function flat() return 0 end

-- Each has its lowest point 0.3 m below its centre.
local SLIDERS = {
  { "sphere", radius = 0.3 },
  { "capsule", radius = 0.15, height = 0.6, upright = true },
  { "box", size = { 0.6, 0.6, 0.6 } },
}

-- With no friction, nothing on a flat floor should change a body's velocity.
for _, floor in ipairs { "mesh", "heightfield" } do
  for _, slider in ipairs(SLIDERS) do
    scene(("inner edges: %s on a %s"):format(slider[1], floor), function(s)
      local ground = floor == "mesh" and bodies.grid(8, flat)
        or { heights = bodies.heights(8, flat) }
      ground.name, ground.friction = "floor", 0
      s[floor](s, ground)
      local vel = vector.new(3, 0, 1.1)
      local body = s[slider[1]](s, { name = slider[1], radius = slider.radius, size = slider.size,
        height = slider.height, upright = slider.upright, pos = { -3.1, 0.3, -1.3 }, vel = vel,
        friction = 0 })
      local check = { what = "the change in velocity", unit = "m/s", limit = 0.2, seconds = 2 }
      measure.over_time(s, check, function() return (s:state(body).vel - vel):length() end)
    end)
  end
end

local SPEEDS, LEAST_SAFE_SPEED = { 5, 10, 20, 35, 70, 150, 300, 500 }, 50

---Each speed is fired from three heights, since a step may happen to end inside the floor.
---@param s table
local function check_tunnelling(s)
  local balls, slowest = {}, math.huge
  for row, speed in ipairs(SPEEDS) do
    for i = 1, 3 do
      local pos = { 0.4 * row - 1.83, 0.1 + speed * s.dt * (2 + i / 3), 0.4 * i - 0.77 }
      local body = measure.add(s, "sphere",
        { name = ("%d m/s"):format(speed), radius = 0.05, pos = pos, vel = { 0, -speed, 0 } },
        { pos = { pos[1] + 0.13 * i, pos[2], 0 } })
      table.insert(balls, { speed = speed, body = body })
    end
  end
  s:run(0.25)
  for _, ball in ipairs(balls) do
    local is_above = s:state(ball.body).pos.y > 0
    if not is_above then slowest = math.min(slowest, ball.speed) end
  end
  local brief = slowest < math.huge and ("passes at %d m/s"):format(slowest) or "holds"
  measure.report { score = LEAST_SAFE_SPEED / slowest, brief = brief,
    detail = slowest == math.huge and "the floor stops a 10 cm ball at up to 500 m/s"
      or ("a 10 cm ball %s (it should be stopped up to %d m/s)"):format(brief, LEAST_SAFE_SPEED) }
end

scene("tunnelling: a 2 cm plate", function(s)
  s:box { name = "plate", size = { 4, 0.02, 4 }, mode = "static" }
  check_tunnelling(s)
end)

scene("tunnelling: a mesh", function(s)
  s:mesh(bodies.grid(4, flat))
  check_tunnelling(s)
end)
