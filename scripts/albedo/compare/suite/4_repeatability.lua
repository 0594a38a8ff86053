-- A pile, in which any difference between two runs soon grows. The runner plays it again and
-- compares the paths.
local measure = require "albedo.compare.measure"

scene("repeatability: a pile", function(s)
  local random, pile, path = s:random(1), {}, {}
  s:ground {}
  for i = 1, 8 do
    local pos, rot = random:pose { 0.2, 0, 0.2 }
    pos.y = 0.75 * i - 0.25
    pile[i] = measure.add(s, "box", { size = { 0.5, 0.3, 0.4 }, pos = pos, rot = rot },
      { pos = { pos.x, pos.y, 0 }, rot = { axis = { 0, 0, 1 }, degrees = 37 * i } })
  end
  for _ = 1, 20 do
    s:run(0.1)
    for _, box in ipairs(pile) do
      local pos = s:state(box).pos
      table.move({ pos.x, pos.y, pos.z }, 1, 3, #path + 1, path)
    end
  end
  measure.report { path = path }
end)
