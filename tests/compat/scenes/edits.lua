-- The trace of this scene shows at which moment a step is recorded.
scene("edits between steps", function(s)
  local ball = s:sphere { name = "ball", radius = 0.5 }
  local lift = s:box { size = { 1, 1, 1 }, pos = { 5, 0, 0 } }
  s:follow(lift, function(t) return { 5, t, 0 } end)
  s:plot("height", function() return ball.pos.y end)
  s:run(3 * s.dt, function(t)
    s:plot("time", t)
    s:place(ball, { t, 1, 0 })
  end)
  s:impulse(ball, { 0, 0, 2 })
  s:step()
  s:remove(lift)
  s:force(ball, { 3, 0, 0 })
  s:step(2)
  ball.vel.x = 7
end)
