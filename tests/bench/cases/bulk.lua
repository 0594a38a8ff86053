-- Core cases the way Albedo lets a script speed them up.
local albedo = require "albedo"

local cases = {}

local COUNT = 1000

-- `frame`, on whole fields at a time.
local function frames(bodies, n)
  local gather, scatter = albedo.gather, albedo.scatter
  local lists = { {}, {}, {}, {} }
  local last = bodies[COUNT].pos
  return function()
    local vx, vy, px, py = table.unpack(lists)
    local before = last.y
    for _ = 1, n // COUNT do
      gather(bodies, "vel.x", vx)
      gather(bodies, "vel.y", vy)
      gather(bodies, "pos.x", px)
      gather(bodies, "pos.y", py)
      for i = 1, COUNT do
        local fall = vy[i] - 0.01
        vy[i] = fall
        px[i] = px[i] + vx[i] * 0.01
        py[i] = py[i] + fall * 0.01
      end
      scatter(bodies, "vel.y", vy)
      scatter(bodies, "pos.x", px)
      scatter(bodies, "pos.y", py)
    end
    assert(last.y < before)
  end
end

function cases.array(m, n) return frames(albedo.array(m.Body, COUNT), n) end

function cases.pointer(m, n) return frames(m.host_world().counted, n) end

function cases.container(m, n) return frames(m.host_world().contained, n) end

function cases.list(_, n, new_body)
  local bodies = {}
  for i = 1, COUNT do bodies[i] = new_body() end
  return frames(bodies, n)
end

function cases.into(m, n)
  local into, add, a, b, sum = albedo.into, m.vec3_add, m.Vec3(1, 0, 0), m.Vec3(2, 0, 0), m.Vec3()
  return function()
    for _ = 1, n do into(sum, add, a, b) end
    assert(sum.x == 3)
  end
end

return cases
