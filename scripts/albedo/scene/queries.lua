-- What a scene has asked at its present step, and the answers, for pictures.
local vector = require "albedo.scene.vector"

local queries = {}

local MOST_KEPT = 256
-- A body that is swept and then moved, as a controller's is, leaves this many sweeps behind.
local MOST_EARLIER_SWEEPS = 8
-- It may end this far from the sweep's line: a skin in metres, and a share of the motion.
local SKIN, ASIDE = 0.05, 0.1

---@class albedo.Query
---@field kind "contact"|"distance"|"ray"|"sweep"
---@field a albedo.Record? the first of a pair, or the body that is swept
---@field b albedo.Record? the second of a pair, or the body that was hit
---@field from albedo.Vector? a ray's start
---@field motion albedo.Vector? a sweep's; for a ray, its direction times its reach
---@field answer table? as the scene's method gives it; nil if nothing was found
---@field reference boolean? the answer is the exact reference's, not the engine's
---@field pose_a string?
---@field pose_b string?

local POSE = "ddddddd"

---@param v albedo.XYZ?
---@return number[]?
local function list(v) return v and { v.x, v.y, v.z } end

---@param source { pos: albedo.XYZ, rot: albedo.XYZW }
---@return string
local function pack_pose(source)
  local pos, rot = source.pos, source.rot
  return POSE:pack(pos.x, pos.y, pos.z, rot.x, rot.y, rot.z, rot.w)
end

---A scene may write to a body's own fields, so only its pose tells that it has moved.
---@param stage albedo.Stage
---@param record albedo.Record
---@return string packed
local function pose_of(stage, record)
  local engine = stage.engine
  local source = engine.state and engine.state(stage.world, record.body) or record.body
  -- This is several times as fast as stage:state, which also takes lists and missing fields.
  local is_plain, packed = pcall(pack_pose, source)
  if is_plain then return packed end
  local has_state, state = pcall(stage.state, stage, record) -- a query itself needs none
  return pack_pose(has_state and state or record)
end

---Keeps a query until the next step. Its answer is copied, since the scene may change its own.
---@param stage albedo.Stage
---@param query albedo.Query
function queries.note(stage, query)
  if stage.observing then return end
  local given = query.answer
  query.answer = given and {
    depth = given.depth, distance = given.distance, fraction = given.fraction,
    normal = list(given.normal), point = list(given.point), point_a = list(given.point_a),
    point_b = list(given.point_b),
  }
  -- Reports show the latest used body first, and that should not be the one that was hit.
  if query.kind == "sweep" then stage:record("", query.a.body) end
  query.pose_a = query.a and pose_of(stage, query.a)
  query.pose_b = query.b and pose_of(stage, query.b)
  local kept = stage.queries
  if #kept == 2 * MOST_KEPT then kept = table.move(kept, MOST_KEPT + 1, #kept, 1, {}) end
  kept[#kept + 1], stage.queries = query, kept
end

---@param query albedo.Query
---@return table shown as a frame has it
local function plain(query)
  local shown = {
    kind = query.kind, a = query.a and query.a.id, b = query.b and query.b.id,
    from = list(query.from), motion = list(query.motion), reference = query.reference or nil,
    found = query.answer ~= nil,
  }
  for name, value in pairs(query.answer or {}) do shown[name] = value end
  if query.kind == "sweep" then
    local x, y, z, i, j, k, w = POSE:unpack(query.pose_a)
    shown.from, shown.rot = { x, y, z }, { w, i, j, k }
  end
  return shown
end

---Equal for two queries that ask the same thing.
---@param query albedo.Query
---@return string
local function key_of(query)
  local a, b = query.a and query.a.id or 0, query.b and query.b.id or 0
  local from, motion = query.from or vector.new(0, 0, 0), query.motion
  local key = ("%s %s %d %d"):format(query.kind, not query.reference, math.min(a, b),
    math.max(a, b))
  if not motion then return key end
  return key .. (query.pose_a or "")
    .. ("dddddd"):pack(from.x, from.y, from.z, motion.x, motion.y, motion.z)
end

---An assertion asks the reference last, but the engine's answer is the one to read first.
---@param later table?
---@param query table
---@return boolean whether `later` is the reference's answer to the same question
local function checks(later, query)
  return later ~= nil and later.reference and not query.reference and later.kind == query.kind
    and later.a == query.a
end

---Whether the body went on along a sweep, as opposed to being put somewhere else for a new case.
---@param sweep albedo.Query
---@param later string its next pose
---@return boolean
local function leads_to(sweep, later)
  local motion = assert(sweep.motion)
  local moved = vector.new(POSE:unpack(later)) - vector.new(POSE:unpack(sweep.pose_a))
  local share = math.max(0, math.min(moved:dot(motion) / (motion:dot(motion) + 1e-300), 1))
  return (moved - motion * share):length() <= SKIN + ASIDE * motion:length()
end

---The queries of this step whose bodies are still where they were, the latest first.
---@param stage albedo.Stage
---@return table[]
function queries.standing(stage)
  local poses = setmetatable({}, {
    __index = function(known, record)
      known[record] = stage:is_live(record) and pose_of(stage, record)
      return known[record]
    end,
  })
  -- Each body's pose at the earliest sweep that leads to where it is; false once one does not.
  local traced = setmetatable({}, { __index = poses })
  local standing, seen, earlier, kept = {}, {}, 0, stage.queries
  for i = #kept, math.max(#kept - MOST_KEPT + 1, 1), -1 do
    local query = kept[i]
    local a, b, key = query.a, query.b, key_of(query)
    local moved, lingers = a and poses[a] ~= query.pose_a, false
    if a and moved and query.kind == "sweep" then
      lingers = traced[a] and earlier < MOST_EARLIER_SWEEPS and leads_to(query, traced[a])
      traced[a] = lingers and query.pose_a
    end
    if not seen[key] and (not moved or lingers) and (not b or poses[b] == query.pose_b) then
      seen[key], earlier = true, earlier + (moved and 1 or 0)
      local shown = plain(query)
      shown.earlier = moved or nil
      table.insert(standing, #standing + (checks(standing[#standing], shown) and 0 or 1), shown)
    end
  end
  return standing
end

return queries
