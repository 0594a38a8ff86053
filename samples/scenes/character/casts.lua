-- Random sweeps and distances of a character, against the exact reference.
local function character(s, options)
  return s:capsule { name = "me", radius = 0.3, height = 1.6, pos = options.pos,
    mode = "kinematic" }
end

describe("among boulders, a character", function()
  scene("is swept to the first that it meets", function(s)
    s:for_all(100, function(random)
      local boulders = {}
      for i = 1, random:integer(1, 6) do
        boulders[i] = { radius = random:number(0.2, 1), pos = random:point(2), mode = "static" }
      end
      return { boulders = boulders, pos = random:point(1) + { -5, 0, 0 } }
    end, function(case)
      for _, boulder in ipairs(case.boulders) do s:sphere(boulder) end
      assert.exact_sweep(character(s, case), { 10, 0, 0 })
    end)
  end)

  scene("knows how far away one is", function(s)
    local boulder = s:sphere { radius = 1, mode = "static" }
    s:for_all(100, function(random) return { pos = random:point(4) } end, function(case)
      assert.exact_distance(character(s, case), boulder)
    end)
  end)
end)
