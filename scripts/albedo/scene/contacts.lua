-- The methods of a scene that ask what touches what. Results are copies, in the library's vectors.
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"

local contacts = {}

local FARTHEST = 1e6

---@param found albedo.Contact the engine's
---@param a any
---@param b any
---@return table
function contacts.copy(found, a, b)
  local depth = check.field(found, "depth")
  mistake.expect(type(depth) == "number", "the depth of the engine's contact", "a number", depth)
  return {
    a = a,
    b = b,
    point = check.any_vector("the point of the engine's contact", check.field(found, "point")),
    normal = check.any_vector("the normal of the engine's contact", check.field(found, "normal")),
    depth = depth,
  }
end

---@param stage albedo.Stage
---@param what string
---@param a any
---@param b any
---@return albedo.Record, albedo.Record
function contacts.pair(stage, what, a, b)
  local first = stage:record(what .. ": argument 1", a)
  local second = stage:record(what .. ": argument 2", b)
  if first == second then mistake.raise("%s needs two different bodies", what) end
  -- Reports show the latest used body first.
  if not stage.observing then first.used, second.used = second.used, first.used end
  return first, second
end

---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@return table?
local function ask(stage, a, b)
  if stage.calling then stage.calling() end
  local found, lack = stage.engine.contact(stage.world, a.body, b.body)
  if not found and lack == "unsupported" then
    stage:skip(("%s-%s collider"):format(a.kind, b.kind), "this scene")
  end
  mistake.expect(found ~= true, "what the adapter's 'contact' returns", "a contact or nil", found)
  return found and contacts.copy(found, a.body, b.body) or nil
end

---Asks the engine, and keeps the answer for pictures.
---@param stage albedo.Stage
---@param a albedo.Record
---@param b albedo.Record
---@return table?
function contacts.between(stage, a, b)
  local contact = ask(stage, a, b)
  stage:note { kind = "contact", a = a, b = b, answer = contact }
  return contact
end

---The deepest contact at the present poses, or nil. Its normal pushes `a` out of `b`.
---@param stage albedo.Stage
---@param a any
---@param b any
---@return table?
function contacts.contact(stage, a, b)
  return contacts.between(stage, contacts.pair(stage, "s:contact", a, b))
end

---Stands in for an engine's list of contacts, by asking about each pair.
---@param stage albedo.Stage
---@param only albedo.Record?
---@return table[]
local function ask_each_pair(stage, only)
  local list, live = {}, stage:live_records()
  for _, a in ipairs(only and { only } or live) do
    for _, b in ipairs(live) do
      local is_new = a.id < b.id or only and a ~= b
      if is_new and (a.mode ~= "static" or b.mode ~= "static") then
        local contact = ask(stage, a, b)
        list[#list + 1] = contact
        if contact and not stage.engine.step then -- a frame finds a simulator's contacts itself
          stage:note { kind = "contact", a = a, b = b, answer = contact }
        end
      end
    end
  end
  return list
end

---The contacts of the last step. With `body`, only its own, turned so that it is `a`.
---@param stage albedo.Stage
---@param body any?
---@return table[]
function contacts.contacts(stage, body)
  local only = body ~= nil and stage:record("s:contacts: argument 1", body) or nil
  if not stage.engine.contacts then return ask_each_pair(stage, only) end
  local list = {}
  for _, found in ipairs(stage.engine.contacts(stage.world)) do
    local a, b = found.a, found.b
    if (not only or a == body or b == body) and stage:find(a) and stage:find(b) then
      local contact = contacts.copy(found, a, b)
      if only and b == body then contact.a, contact.b, contact.normal = b, a, -contact.normal end
      list[#list + 1] = contact
    end
  end
  return list
end

---The deepest contact of each pair that touches, as a list and by a key for the pair.
---@param stage albedo.Stage
---@param a any?
---@param b any?
---@return { keys: integer[], by_key: table<integer, table> }
local function touching_pairs(stage, a, b)
  local keys, by_key = {}, {}
  local gone = a ~= nil and not stage:find(a)
  for _, contact in ipairs(gone and {} or contacts.contacts(stage, a)) do
    if b == nil or contact.b == b then
      local first, second = stage.record_of[contact.a].id, stage.record_of[contact.b].id
      local key = math.min(first, second) << 32 | math.max(first, second)
      if not by_key[key] then keys[#keys + 1] = key end
      if not by_key[key] or contact.depth > by_key[key].depth then by_key[key] = contact end
    end
  end
  table.sort(keys)
  return { keys = keys, by_key = by_key }
end

---Reports each pair that is in `these` and not in `those`.
---@param these table
---@param those table
---@param phase string
---@param report fun(phase: string, contact: table)
local function report_difference(these, those, phase, report)
  for _, key in ipairs(these.keys) do
    if not those.by_key[key] then report(phase, these.by_key[key]) end
  end
end

---Reports pairs that begin and cease to touch. Returns the list of events, which grows.
---@param stage albedo.Stage
---@param ... any up to two bodies, then a function or none
---@return table[]
function contacts.on_contact(stage, ...)
  local given, events, listener = table.pack(...), {}, nil
  if type(given[given.n]) == "function" then listener, given.n = given[given.n], given.n - 1 end
  if given.n > 2 then check.callable("s:on_contact: argument 3", given[3]) end
  for i = 1, given.n do stage:record("s:on_contact: argument " .. i, given[i]) end
  local a, b = table.unpack(given, 1, given.n)
  if b ~= nil then contacts.pair(stage, "s:on_contact", a, b) end
  local function report(phase, contact)
    local event = contacts.copy(contact, contact.a, contact.b)
    event.phase, event.time = phase, stage:now()
    events[#events + 1] = event
    if listener then listener(event) end
  end
  local before = { keys = {}, by_key = {} }
  table.insert(stage.after_step, function()
    local now = touching_pairs(stage, a, b)
    report_difference(before, now, "end", report)
    report_difference(now, before, "begin", report)
    before = now
    return true
  end)
  return events
end

---The nearest hit, or nil.
---@param stage albedo.Stage
---@param from any
---@param direction any
---@param options any
---@return albedo.Hit?
function contacts.raycast(stage, from, direction, options)
  from = check.vector("s:raycast: the start", from)
  direction = check.direction("s:raycast: the direction", direction)
  options = check.options("s:raycast", options, {
    reach = check.positive,
    ignore = function(what, body) return stage:record(what, body).body end,
  })
  if stage.calling then stage.calling() end
  local reach = options.reach or FARTHEST
  local hit = stage:call("raycast", "s:raycast", from, direction, reach, options.ignore)
  hit = hit and {
    body = hit.body,
    point = check.any_vector("the point of the engine's hit", hit.point),
    normal = check.any_vector("the normal of the engine's hit", hit.normal),
    distance = hit.distance,
  } or nil
  stage:note { kind = "ray", b = hit and stage:find(hit.body), from = from,
    motion = direction * reach, answer = hit }
  return hit
end

return contacts
