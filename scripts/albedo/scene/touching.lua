-- The contacts at the poses of a frame. An engine's own list is of the poses at which its last
-- step looked, so each pair that is near enough to touch is asked about anew.
local contacts = require "albedo.scene.contacts"

local touching = {}

-- Engines report contacts a little before shapes meet.
local MARGIN = 1.05
-- A body at rest may still move this much in a step, which no picture shows.
local SAME_PLACE, SAME_DEPTH = 1e-7, 1e-9

---@param v number[]
---@return number
local function length(v) return math.sqrt(v[1] ^ 2 + v[2] ^ 2 + v[3] ^ 2) end

---@type table<albedo.view.Shape, number>
local reaches = setmetatable({}, { __mode = "k" })

---How far a shape extends from its body's position. A plane or an unknown kind has no limit.
---@param shape albedo.view.Shape
---@return number
local function reach_of(shape)
  if reaches[shape] then return reaches[shape] end
  local reach = math.huge
  if shape.vertices then
    reach = 0
    for _, vertex in ipairs(shape.vertices) do reach = math.max(reach, length(vertex)) end
  elseif shape.parts then
    reach = 0
    for _, part in ipairs(shape.parts) do
      reach = math.max(reach, length(part.pos) + reach_of(part.shape))
    end
  elseif shape.kind == "box" then
    reach = length(shape.size) / 2
  elseif shape.kind == "sphere" or shape.kind == "capsule" or shape.kind == "cylinder" then
    reach = length { shape.radius, (shape.height or 0) / 2, 0 }
  end
  reaches[shape] = reach * MARGIN
  return reaches[shape]
end

---@param bodies table[] a frame's
---@return { body: table, reach: number, low: number }[] balls around them, in order of least x
local function sorted_balls(bodies)
  local balls = {}
  for _, body in ipairs(bodies) do
    -- An engine may abort if it is asked about a pose that is not finite.
    if length(body.pos) + length(body.rot) < math.huge then
      local reach = reach_of(body.shape)
      table.insert(balls, { body = body, reach = reach, low = body.pos[1] - reach })
    end
  end
  table.sort(balls, function(a, b)
    return a.low < b.low or a.low == b.low and a.body.id < b.body.id
  end)
  return balls
end

---Calls `visit` with each two bodies that may touch. The first is the later made, unless that is
---static.
---@param bodies table[] a frame's
---@param visit fun(a: table, b: table)
local function each_near_pair(bodies, visit)
  local balls = sorted_balls(bodies)
  for i, one in ipairs(balls) do
    local a, p = one.body, one.body.pos
    for j = i + 1, #balls do
      local other = balls[j]
      if other.low > p[1] + one.reach then break end
      local b, q = other.body, other.body.pos
      local square = (p[1] - q[1]) ^ 2 + (p[2] - q[2]) ^ 2 + (p[3] - q[3]) ^ 2
      if square <= (one.reach + other.reach) ^ 2 and (a.mode ~= "static" or b.mode ~= "static") then
        local in_order = b.mode == "static" or a.mode ~= "static" and a.id > b.id
        if in_order then visit(a, b) else visit(b, a) end
      end
    end
  end
end

---@param stage albedo.Stage
---@param contact table as a scene gets it
---@return table contact as a frame has it
local function plain(stage, contact)
  local p, n = contact.point, contact.normal
  return {
    a = stage.record_of[contact.a].id, b = stage.record_of[contact.b].id,
    point = { p.x, p.y, p.z }, normal = { n.x, n.y, n.z }, depth = contact.depth,
  }
end

---The deepest contact of each pair. A pair about which the engine raises an error has none.
---@param stage albedo.Stage
---@param bodies table[] a frame's
---@return table[]
function touching.deepest(stage, bodies)
  local found = {}
  local function ask(a, b)
    a, b = stage.records[a.id].body, stage.records[b.id].body
    local contact = stage.engine.contact(stage.world, a, b)
    if contact then table.insert(found, plain(stage, contacts.copy(contact, a, b))) end
  end
  each_near_pair(bodies, function(a, b) pcall(ask, a, b) end)
  return found
end

---@param contact table
---@return integer
local function pair_key(contact)
  return math.min(contact.a, contact.b) << 32 | math.max(contact.a, contact.b)
end

---@param listed table[] the engine's contacts of one pair
---@param deepest table
---@return integer? index of the one that is the same as `deepest`
local function find_same(listed, deepest)
  for i, contact in ipairs(listed) do
    local p, q = contact.point, deepest.point
    local off = length { p[1] - q[1], p[2] - q[2], p[3] - q[3] }
    if off <= SAME_PLACE and math.abs(contact.depth - deepest.depth) <= SAME_DEPTH then return i end
  end
  return nil
end

---Adds each pair's other points from the engine's list, if that was made at the frame's poses. It
---was, if it holds the pair's deepest contact.
---@param stage albedo.Stage
---@param found table[] a frame's contacts
---@return table[]
function touching.with_manifolds(stage, found)
  if not stage.engine.contacts then return found end
  local listed, all = {}, {}
  for _, contact in ipairs(contacts.contacts(stage)) do
    contact = plain(stage, contact)
    listed[pair_key(contact)] = listed[pair_key(contact)] or {}
    table.insert(listed[pair_key(contact)], contact)
  end
  for _, contact in ipairs(found) do
    table.insert(all, contact)
    local others = not contact.asked and listed[pair_key(contact)] or {}
    local same = find_same(others, contact)
    for i, other in ipairs(same and others or {}) do
      if i ~= same then table.insert(all, other) end
    end
  end
  return all
end

return touching
