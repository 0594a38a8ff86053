-- Uses 1,000 references out of a crowd of live ones. The case "get 10000" has a crowd of 10,000.
local cases = { sizes = { 10000, 100000 }, "get", "set", "nested", "method", "push" }

local USED = 1000
local crowd = {}

local loops = {
  get = function(bodies) for i = 1, USED do local _ = bodies[i].mass end end,
  set = function(bodies) for i = 1, USED do bodies[i].mass = 1.5 end end,
  nested = function(bodies) for i = 1, USED do local _ = bodies[i].pos.x end end,
  method = function(bodies) for i = 1, USED do bodies[i]:push(1.0) end end,
  -- C returns an object that the script already holds.
  push = function(_, indices, host_body) for i = 1, USED do host_body(indices[i]) end end,
}

-- Crowds of different sizes have no body in common, so neither finds the other's caches.
local function sample(m, size)
  if #crowd ~= size then
    crowd = {}
    for i = 1, size do crowd[i] = m.host_body(size + i - 1) end
  end
  local bodies, indices = {}, {}
  for i = 1, USED do
    local place = i * (size // USED)
    bodies[i], indices[i] = crowd[place], size + place - 1
  end
  return bodies, indices
end

for _, size in ipairs(cases.sizes) do
  for name, loop in pairs(loops) do
    cases[name .. " " .. size] = function(m, n)
      local host_body, bodies, indices = m.host_body, sample(m, size)
      return function()
        for _ = 1, n // USED do loop(bodies, indices, host_body) end
      end
    end
  end
end

return cases
