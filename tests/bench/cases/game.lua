-- What a game's scripts do in a frame, on 10,000 enemies. `n` is a multiple of that number.
local cases = { "think", "iterate", "chain", "small", "vector", "query", "spawn" }

local COUNT = 10000

-- C hands each enemy to a script once a frame, and the script keeps none.
function cases.think(m, n)
  local world, seen = m.game_world(), 0
  local function think(e, dt)
    if e.hp > 0 then e.pos.x, seen = e.pos.x + e.vel.x * dt, seen + 1 end
  end
  return function()
    seen, world.enemies[1].pos.x = 0, 0
    m.game_think(think, n)
    assert(seen == n and world.enemies[1].pos.x == n / COUNT / 2)
  end
end

function cases.iterate(m, n)
  local world = m.game_world()
  return function()
    local sum = 0
    for _ = 1, n // COUNT do
      for _, e in ipairs(world.enemies) do sum = sum + e.pos.y + e.hp end
    end
    assert(sum == 100 * n)
  end
end

function cases.chain(m, n)
  local world = m.game_world()
  return function()
    local e, sum = world.enemies[1], 0
    for _ = 1, n do
      e = e.target
      sum = sum + e.hp
    end
    assert(sum == 100 * n)
  end
end

function cases.small(m, n)
  local world = m.game_world()
  return function()
    local e = world.enemies[1]
    for i = 1, n do
      if e.name == "grunt" then
        e.hp, e.level, e.awake, e.mood = i % 1000, e.level ~ 1, not e.awake, 1
      end
    end
    assert(e.hp == 0 and e.level == 0 and e.mood == 1)
    e.hp = 100 -- The other cases may run next in this process.
  end
end

function cases.vector(m, n)
  local world = m.game_world()
  return function()
    local e = world.enemies[1]
    e.pos.x = 0
    for _ = 1, n do e.pos = e.pos + e.vel * 0.5 end
    assert(e.pos.x == n / 2)
  end
end

function cases.query(m, n)
  return function()
    local sum = 0
    for _ = 1, n do
      local found, hit = m.game_cast(m.Vec3(1, 2, 3), 10)
      if found then sum = sum + hit.distance + hit.point.x end
    end
    assert(sum == 3 * n)
  end
end

function cases.spawn(m, n)
  return function()
    for _ = 1, n do
      local e = m.enemy_new()
      e.hp = 5
      m.enemy_free(e)
    end
  end
end

return cases
