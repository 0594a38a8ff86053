-- One step of a scene, packed so that thousands of them fit in memory.
local output = require "albedo.output"
local solids = require "albedo.view.solids"
local vector = require "albedo.scene.vector"

local step = {}

---@class albedo.view.Shape
---@field kind string
---@field radius number?
---@field height number?
---@field size number[]?
---@field vertices number[][]?
---@field triangles integer[][]?
---@field parts { shape: albedo.view.Shape, pos: number[], rot: number[] }[]? rot has w first

---What a body is, which seldom changes.
---@class albedo.view.Role
---@field id integer
---@field name string
---@field mode string
---@field shape albedo.view.Shape
---@field sensor boolean?
---@field color integer? 0xRRGGBB, which the replay takes in place of the colour of its mode

---@class albedo.view.Body: albedo.view.Role
---@field pos albedo.Vector
---@field rot albedo.Rotation
---@field vel albedo.Vector
---@field spin albedo.Vector

---@class albedo.view.Contact
---@field a integer
---@field b integer
---@field point albedo.Vector
---@field normal albedo.Vector
---@field depth number
---@field asked boolean whether the scene asked for it, so that a failure is likely about it
---@field reference boolean it is the exact reference's, not the engine's

---A step unpacked.
---@class albedo.view.Frame
---@field step integer
---@field time number
---@field bodies albedo.view.Body[]
---@field contacts albedo.view.Contact[]

---@class albedo.view.Step
---@field step integer
---@field time number
---@field cast albedo.view.Role[] shared between steps with the same bodies
---@field bodies string BODY for each of the cast
---@field contacts string CONTACT for each
---@field queries table[] as the frame had them
---@field joints table[]
---@field used integer[] the bodies that the scene used last
---@field asked_only boolean? the engine may have contacts that the scene did not ask for
---@field latest string? the kind of its latest query
---@field values table<string, number>
---@field bytes integer about how much memory it takes

step.BODY = ("d"):rep(13)
step.CONTACT = ("d"):rep(10)

local ZERO, IDENTITY, NO_SHAPE = { 0, 0, 0 }, { 1, 0, 0, 0 }, { kind = "unknown" }
local ROLE_BYTES, VALUE_BYTES, MARK_BYTES = 160, 48, 700
local NONE = {}
-- The last number of a contact says where it comes from.
local FOUND, ASKED, REFERENCE = 0, 1, 2

---@param role albedo.view.Role?
---@param body table
---@return albedo.view.Role role the same table, if it still fits the body
local function role_of(role, body)
  local name, mode, shape = body.name or "", body.mode or "dynamic", body.shape or NO_SHAPE
  if role and role.id == body.id and role.name == name and role.mode == mode
      and role.shape == shape and role.color == body.color and role.sensor == body.sensor then
    return role
  end
  return { id = body.id, name = name, mode = mode, shape = shape, color = body.color,
    sensor = body.sensor }
end

---@param bodies table[]
---@param before albedo.view.Role[]
---@return albedo.view.Role[] cast `before`, if nothing has changed
local function cast_of(bodies, before)
  local by_id, cast, same = {}, {}, #bodies == #before
  for _, role in ipairs(before) do by_id[role.id] = role end
  for i, body in ipairs(bodies) do
    cast[i] = role_of(by_id[body.id], body)
    same = same and cast[i] == before[i]
  end
  return same and before or cast
end

---@param bodies table[]
---@return string
local function pack_bodies(bodies)
  local parts = {}
  for i, body in ipairs(bodies) do
    local p, q, v, w = body.pos, body.rot or IDENTITY, body.vel or ZERO, body.spin or ZERO
    parts[i] = step.BODY:pack(p[1], p[2], p[3], q[1], q[2], q[3], q[4], v[1], v[2], v[3],
      w[1], w[2], w[3])
  end
  return table.concat(parts)
end

---@param contacts table[]
---@return table[] contacts without those that the scene has also asked for
local function without_doubles(contacts)
  local asked, kept = {}, {}
  local function key(contact)
    return ("jjd"):pack(math.min(contact.a, contact.b), math.max(contact.a, contact.b),
      contact.depth)
  end
  for _, contact in ipairs(contacts) do
    if contact.asked and not contact.reference then asked[key(contact)] = true end
  end
  if not next(asked) then return contacts end
  for _, contact in ipairs(contacts) do
    if not contact.asked and asked[key(contact)] then
      asked[key(contact)] = nil
    else
      table.insert(kept, contact)
    end
  end
  return kept
end

---An engine's contact is turned round if it would push a static body, so that arrows point up
---from a floor. One that the scene asked for stays as the scene saw it.
---@param contacts table[]
---@param cast albedo.view.Role[]
---@return string
local function pack_contacts(contacts, cast)
  local parts, static = {}, {}
  for _, role in ipairs(cast) do static[role.id] = role.mode == "static" end
  for i, contact in ipairs(without_doubles(contacts)) do
    local a, b, p, n = contact.a, contact.b, contact.point, contact.normal
    if static[a] and not static[b] and not contact.asked then
      a, b, n = b, a, { -n[1], -n[2], -n[3] }
    end
    parts[i] = step.CONTACT:pack(a, b, p[1], p[2], p[3], n[1], n[2], n[3], contact.depth,
      contact.reference and REFERENCE or contact.asked and ASKED or FOUND)
  end
  return table.concat(parts)
end

---@param frame table as a scene's probe gives it
---@param before albedo.view.Step? the step to share a cast with
---@return albedo.view.Step
function step.pack(frame, before)
  local old_cast = before and before.cast or {}
  local cast = cast_of(frame.bodies, old_cast)
  local bodies, contacts = pack_bodies(frame.bodies), pack_contacts(frame.contacts or {}, cast)
  local values, bytes = {}, #bodies + #contacts + (cast == old_cast and 0 or #cast * ROLE_BYTES)
  for name, value in pairs(frame.values or {}) do
    values[name], bytes = value, bytes + VALUE_BYTES
  end
  local queries, joints = frame.queries or NONE, frame.joints or NONE
  return { step = frame.step, time = frame.time, cast = cast, bodies = bodies,
    contacts = contacts, values = values, queries = queries, joints = joints,
    used = frame.used or NONE, latest = frame.latest, asked_only = frame.asked_only,
    bytes = bytes + (#queries + #joints) * MARK_BYTES }
end

---@type table<albedo.view.Role[], table<integer, integer>>
local offsets = setmetatable({}, { __mode = "k" })

---One body's position, without the cost of unpacking the others.
---@param packed albedo.view.Step
---@param id integer
---@return albedo.Vector? pos nil if it is not in this step, or has no place
function step.position(packed, id)
  local cast = packed.cast
  if not offsets[cast] then
    offsets[cast] = {}
    for i, role in ipairs(cast) do offsets[cast][role.id] = (i - 1) * step.BODY:packsize() + 1 end
  end
  if not offsets[cast][id] then return nil end
  local x, y, z, w, i, j, k = ("ddddddd"):unpack(packed.bodies, offsets[cast][id])
  local pos = vector.new(x, y, z)
  return solids.in_reach(pos) and solids.in_reach(vector.rotation(i, j, k, w)) and pos or nil
end

---Calls `fn` with a list of the numbers of each record in `packed`, and returns the results.
---@generic T
---@param format string step.BODY or step.CONTACT
---@param packed string
---@param fn fun(numbers: number[], index: integer): T
---@return T[]
function step.map(format, packed, fn)
  local results, size = {}, format:packsize()
  for i = 1, #packed // size do
    local numbers = { format:unpack(packed, (i - 1) * size + 1) }
    numbers[#numbers] = nil -- the next position
    results[i] = fn(numbers, i)
  end
  return results
end

---What the pictures call a body.
---@param role albedo.view.Role
---@return string
function step.label(role)
  return output.legal(role.name ~= "" and role.name or role.shape.kind .. " " .. role.id)
end

---@param packed albedo.view.Step
---@return albedo.view.Frame
function step.unpack(packed)
  local bodies = step.map(step.BODY, packed.bodies, function(n, i)
    local role = packed.cast[i]
    return { id = role.id, name = step.label(role), mode = role.mode, shape = role.shape,
      sensor = role.sensor,
      pos = vector.new(n[1], n[2], n[3]), rot = vector.rotation(n[5], n[6], n[7], n[4]),
      vel = vector.new(n[8], n[9], n[10]), spin = vector.new(n[11], n[12], n[13]) }
  end)
  local contacts = step.map(step.CONTACT, packed.contacts, function(n)
    return { a = math.tointeger(n[1]), b = math.tointeger(n[2]), depth = n[9],
      asked = n[10] ~= FOUND, reference = n[10] == REFERENCE,
      point = vector.new(n[3], n[4], n[5]), normal = vector.new(n[6], n[7], n[8]) }
  end)
  return { step = packed.step, time = packed.time, bodies = bodies, contacts = contacts }
end

return step
