describe("a thrown box", function()
  scene("flies", function(s)
    local box = s:box { name = "box", size = { 1, 2, 3 }, vel = { 2, 0, 0 }, spin = { 0, 1, 0 } }
    s:run(0.05)
    assert.near(0.1, box.pos.x, 1e-6)
    s:wait_until(function() return box.vel.y < -0.9 end)
    assert.near(0.1, s.time, 0.01)
  end)
end)
