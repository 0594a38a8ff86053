-- Gathers what the SVG shows: the last step in order of interest, and where its bodies came from.
local find_departures = require "albedo.view.departures"
local framing = require "albedo.view.framing"
local marks = require "albedo.view.marks"
local solids = require "albedo.view.solids"
local step = require "albedo.view.step"

local MOST_PASTS = 4

---@class albedo.view.Past
---@field body albedo.view.Body at the last step
---@field trail albedo.Vector[]
---@field start albedo.view.Body? at step 0
---@field departure albedo.view.Departure?

---@class albedo.view.Picture
---@field bodies albedo.view.Body[]
---@field contacts albedo.view.Contact[]
---@field marks albedo.view.Mark[]
---@field pasts albedo.view.Past[]
---@field asked_only boolean?
---@field latest string? the kind of the latest query
---@field departed table<integer, albedo.view.Departure>? by the body's id
---@field bounds albedo.view.Bounds?

---@generic T
---@param items T[]
---@param rank fun(item: T): number the highest go first, and equals keep their order
local function sort_by(items, rank)
  local ranks, places = {}, {}
  for i, item in ipairs(items) do ranks[item], places[item] = rank(item), i end
  table.sort(items, function(a, b)
    return ranks[a] > ranks[b] or ranks[a] == ranks[b] and places[a] < places[b]
  end)
end

---Puts first what a reader looks for: what is lost, what the scene last used, the deepest contact
---and its bodies, and what can move.
---@param frame albedo.view.Frame
---@param used integer[]
---@param departed table<integer, albedo.view.Departure>
local function sort_by_interest(frame, used, departed)
  sort_by(frame.contacts, function(contact)
    return (contact.asked or contact.depth ~= contact.depth) and math.huge or contact.depth
  end)
  local first, recency = frame.contacts[1] or {}, {}
  for i, id in ipairs(used) do recency[id] = 4 + 1 / i end
  sort_by(frame.bodies, function(body)
    local departure = departed[body.id]
    if departure then return 9 + 1 / (departure.step + 1) end
    if not solids.drawable(body) then return 8 end
    local touches = body.id == first.a or body.id == first.b
    return (recency[body.id] or touches and 2 or 0) + (body.mode == "static" and 0 or 1)
  end)
end

---@param steps albedo.view.Step[]
---@param picture albedo.view.Picture
local function add_pasts(steps, picture)
  local starts = {}
  for _, body in ipairs(#steps > 1 and steps[1].step == 0 and step.unpack(steps[1]).bodies or {}) do
    starts[body.id] = solids.drawable(body) and body or nil
  end
  for _, body in ipairs(#steps > 1 and picture.bodies or {}) do
    if body.mode ~= "static" and body.shape.kind ~= "plane" and #picture.pasts < MOST_PASTS then
      local trail = {}
      for _, packed in ipairs(steps) do trail[#trail + 1] = step.position(packed, body.id) end
      table.insert(picture.pasts, { body = body, trail = trail, start = starts[body.id],
        departure = picture.departed[body.id] })
    end
  end
end

---@param steps albedo.view.Step[]
---@return albedo.view.Picture
return function(steps)
  local last, departures, departed = steps[#steps], find_departures(steps), {}
  for _, departure in ipairs(departures) do departed[departure.body.id] = departure end
  local frame = step.unpack(last)
  sort_by_interest(frame, last.used, departed)
  local picture = { bodies = frame.bodies, contacts = frame.contacts, pasts = {},
    marks = marks.of(last, frame.bodies), latest = last.latest, departed = departed,
    asked_only = last.asked_only }
  add_pasts(steps, picture)
  local starts = {}
  for _, past in ipairs(picture.pasts) do starts[#starts + 1] = past.start end
  picture.bounds = framing.picture(frame, picture.marks, starts, departures)
  return picture
end
