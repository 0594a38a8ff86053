-- The everyday uses of a binding. Each case returns a function that makes `n` iterations.
-- The list part of the table gives their order.
local cases = { "get", "set", "nested", "call", "method", "value", "frame" }

function cases.get(_, n, new_body)
  local b = new_body()
  b.mass = 2
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + b.mass end
    assert(sum == 2 * n)
  end
end

function cases.set(_, n, new_body)
  local b = new_body()
  return function()
    for _ = 1, n do b.mass = 1.5 end
    assert(b.mass == 1.5)
  end
end

function cases.nested(_, n, new_body)
  local b = new_body "nested"
  b.pos.x = 2
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + b.pos.x end
    assert(sum == 2 * n)
  end
end

function cases.call(m, n)
  local add = m.add
  return function()
    local sum = 0.0
    for _ = 1, n do sum = add(sum, 1.0) end
    assert(sum == n)
  end
end

function cases.method(_, n, new_body)
  local b = new_body "method"
  return function()
    for _ = 1, n do b:push(1.0) end
  end
end

function cases.value(m, n)
  local add, a, b = m.vec3_add, m.Vec3(), m.Vec3()
  return function()
    for _ = 1, n do local _ = add(a, b) end
  end
end

function cases.frame(_, n, new_body)
  local bodies = {}
  for i = 1, 1000 do bodies[i] = new_body "nested" end
  return function()
    for _ = 1, n // 1000 do
      for i = 1, 1000 do
        local b = bodies[i]
        b.vel.y = b.vel.y - 0.01
        b.pos.x = b.pos.x + b.vel.x * 0.01
        b.pos.y = b.pos.y + b.vel.y * 0.01
      end
    end
  end
end

return cases
