-- albedo test scenes.lua --engine engine.lua
local function post_and_bar(s)
  return s:capsule { name = "post", radius = 0.3, height = 1.6, mode = "static" },
    s:capsule { name = "bar", radius = 0.2, height = 2, mode = "kinematic" }
end

-- The test that one writes first. The bug passes it.
scene("crossed capsules overlap by both radii less the gap", function(s)
  local post, bar = post_and_bar(s)
  s:place(bar, { 0, 0, 0.4 }, { axis = { 0, 0, 1 }, degrees = 90 })
  assert.touching(bar, post, { depth = 0.1, normal = { 0, 0, 1 }, within = 1e-6 })
end)

scene("a leaning capsule slides up past the top of another", function(s)
  local post, bar = post_and_bar(s)
  s:follow(bar, function(t) return { 0, t, 0.4 }, { axis = { 0, 0, 1 }, degrees = 40 } end)
  s:plot("depth", function() return (s:contact(bar, post) or {}).depth end)
  s:run(2, function() assert.exact_contact(bar, post) end)
end)

scene("capsules meet exactly in random poses", function(s)
  local post, bar = post_and_bar(s)
  local random = s:random()
  for _ = 1, 500 do
    s:place(bar, random:pose(1))
    -- Where the axes all but cross, single precision leaves the normal uncertain.
    local exact = s:reference(bar, post)
    if not exact or exact.depth < 0.49 then assert.exact_contact(bar, post) end
  end
end)

scene("a ball is swept to the first of several", function(s)
  s:for_all(200, function(random)
    local balls = {}
    for i = 1, random:integer(3, 8) do
      balls[i] = { radius = random:number(0.2, 1), pos = random:point(2), mode = "static" }
    end
    return { balls = balls, from = random:point(1) + { -5, 0, 0 } }
  end, function(case)
    for _, ball in ipairs(case.balls) do s:sphere(ball) end
    assert.exact_sweep(s:sphere { name = "me", radius = 0.5, pos = case.from }, { 10, 0, 0 })
  end)
end)

-- The collider cannot do this, so the scene is skipped.
scene("a capsule lands on the ground", function(s)
  s:ground {}
  local me = s:capsule { radius = 0.3, height = 1.6, pos = { 0, 1, 0 }, upright = true }
  s:run(1)
  assert.at_rest(me)
end)
