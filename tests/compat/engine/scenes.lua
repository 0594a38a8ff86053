scene("marbles meet", function(s)
  local a = s:sphere { radius = 1, vel = { 4, 0, 0 } }
  local b = s:sphere { radius = 1, pos = { 3, 0, 0 } }
  assert.is_nil(s:contact(a, b))
  s:run(0.5)
  assert.touching(a, b, { depth = 1, normal = { -1, 0, 0 } })
  assert.exact_contact(a, b)
end)

scene("a shape that the engine lacks is skipped", function(s) s:box { size = { 1, 1, 1 } } end)
