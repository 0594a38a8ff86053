-- Each scene steps its bodies in turns with a twin world that C steps, so that a busy machine slows
-- both alike. It adds a line with both CPU times to the file PILE_RESULTS.
local sandbox = require "sandbox"

local BODIES, STEPS, STEPS_IN_A_TURN = 1000, 480, 10

local MAKERS = {
  function(s, pos) return s:sphere { radius = 0.4, pos = pos } end,
  function(s, pos) return s:box { size = { 0.7, 0.7, 0.7 }, pos = pos } end,
  function(s, pos) return s:capsule { radius = 0.25, height = 0.9, pos = pos } end,
}

local function add_bodies(s)
  for i = 0, BODIES - 1 do
    local layer = i // 100
    MAKERS[i % 3 + 1](s, { i % 10 + 0.03 * layer, 0.5 + layer, i // 10 % 10 + 0.02 * layer })
  end
end

local function seconds(work, ...)
  local start = os.clock()
  work(...)
  return os.clock() - start
end

local function race(s, label, take_turn)
  local twin <close> = sandbox.world_new()
  for _, body in ipairs(s.world.bodies) do assert(twin:add(body)) end
  local in_scene, in_c = 0, 0
  for _ = 1, STEPS // STEPS_IN_A_TURN do
    in_scene = in_scene + seconds(take_turn)
    in_c = in_c + seconds(twin.run, twin, STEPS_IN_A_TURN, s.dt)
  end
  assert.equal(twin:hash(), s.world:hash())
  local file <close> = assert(io.open(os.getenv "PILE_RESULTS", "a"))
  file:write(("%s\t%f\t%f\n"):format(label, in_scene / STEPS * 1e6, in_c / STEPS * 1e6))
end

scene("a pile", function(s)
  s:ground {}
  add_bodies(s)
  race(s, "a pile", function() s:step(STEPS_IN_A_TURN) end)
end)

-- With no contacts a step is at its cheapest, so the scene's share is at its greatest.
scene("a watched fall", function(s)
  add_bodies(s)
  local watched, lowest = s.world.bodies[1], math.huge
  local function watch() lowest = math.min(lowest, watched.pos.y) end
  race(s, "a watched fall", function() s:run(STEPS_IN_A_TURN * s.dt, watch) end)
  assert.is_true(lowest < 0)
end)
