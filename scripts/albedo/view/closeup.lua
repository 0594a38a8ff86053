-- The fourth view of the SVG, which shows what a failure is most likely about.
local framing = require "albedo.view.framing"
local markup = require "albedo.view.markup"
local panel = require "albedo.view.panel"
local solids = require "albedo.view.solids"
local vector = require "albedo.scene.vector"

local UP = vector.new(0, 1, 0)

---A contact or a hit, and the reference's answer to the same question.
---@class albedo.view.Focus
---@field name string
---@field facts string
---@field ids table<integer, true>
---@field point albedo.Vector
---@field normal albedo.Vector
---@field exact albedo.Vector? the reference's normal
---@field contacts albedo.view.Contact[]
---@field marks albedo.view.Mark[]

---@param contacts albedo.view.Contact[]
---@return albedo.view.Focus
local function contact_focus(contacts)
  local first = contacts[1]
  local focus = { name = "c1", facts = ("depth %s m"):format(markup.number(first.depth)),
    ids = { [first.a] = true, [first.b] = true }, point = first.point, normal = first.normal,
    contacts = { first }, marks = {} }
  for _, other in ipairs(first.reference and {} or contacts) do
    if other.reference and focus.ids[other.a] and focus.ids[other.b] then
      focus.exact, focus.contacts[2] = other.a == first.a and other.normal or -other.normal, other
    end
  end
  return focus
end

---@param marks albedo.view.Mark[]
---@return albedo.view.Focus? focus on the latest query, if that or its reference has found a point
local function query_focus(marks)
  local first, second = marks[1], marks[2]
  if not first or first.style == "joint" then return nil end
  local pair = { first }
  if second and second.style == "reference" and second.kind == first.kind then pair[2] = second end
  local focus = { name = "q1", facts = first.kind, ids = {}, contacts = {}, marks = pair }
  for _, mark in ipairs(pair) do
    local ends = mark.kind == "distance" and mark.lines[1]
    local hit = mark.arrows[1] or ends and { ends[2], vector.copy(ends[1]) - ends[2] }
    focus.ids[mark.a or 0], focus.ids[mark.b or 0] = true, true
    if hit and focus.point then focus.exact = vector.copy(hit[2]) end
    if hit and not focus.point then
      focus.point, focus.normal = vector.copy(hit[1]), vector.copy(hit[2])
    end
  end
  return focus.point and focus
end

---The picture holds the normal, and either the reference's normal or +y.
---@param focus albedo.view.Focus
---@return albedo.Vector right
---@return albedo.Vector up
local function directions(focus)
  local normal = focus.normal:normalized()
  local toward = focus.exact and normal:cross(focus.exact:normalized())
  if not (toward and toward:length() > 1e-4) then toward = normal:cross(UP) end
  if not (solids.in_reach(toward) and toward:length() > 1e-4) then
    return vector.new(1, 0, 0), UP
  end
  toward = toward:normalized() * (toward.z > 0 and 1 or -1)
  local right = UP:cross(toward)
  right = right:length() > 1e-3 and right:normalized() or vector.new(1, 0, 0)
  return right, toward:cross(right)
end

---@param picture albedo.view.Picture
---@param focus albedo.view.Focus
---@param scale number of the other views
---@return string
local function draw_focus(picture, focus, scale)
  local pair, smallest = {}, panel.HEIGHT / scale
  for _, body in ipairs(picture.bodies) do
    if focus.ids[body.id] and solids.drawable(body) then
      table.insert(pair, body)
      local size = framing.size(framing.body(body))
      if size > 0 then smallest = math.min(smallest, size) end
    end
  end
  local is_gap = focus.facts == "distance" -- its normal is as long as the gap, which must fit
  if is_gap then smallest = math.max(smallest, 5 * focus.normal:length()) end
  local right, up = directions(focus)
  local camera =
    { right = right, up = up, centre = focus.point, scale = 2 * panel.HEIGHT / smallest }
  local title = ("%s, square on to its normal: %s"):format(focus.name, focus.facts)
  if focus.exact then
    title = ("%s and its reference: their normals are %.3g° apart"):format(focus.name,
      math.deg(focus.normal:angle_to(focus.exact)))
  end
  local detail = { bodies = pair, contacts = focus.contacts, marks = focus.marks, pasts = {} }
  return panel.draw(camera, detail, title, false)
end

---@param picture albedo.view.Picture
---@param past albedo.view.Past of a body that has left
---@return string
local function draw_whole_path(picture, past)
  local bounds = framing.with_points(framing.body(past.departure.body), past.trail)
  local size = framing.extents(bounds)
  local right = size.z > size.x and vector.new(0, 0, -1) or vector.new(1, 0, 0)
  local width = math.max(size.x, size.z)
  local scale = math.min((panel.WIDTH - 160) / width, (panel.HEIGHT - 100) / size.y)
  local title = "The whole path of " .. markup.shorten(past.body.name, 40)
  return panel.draw({ right = right, up = UP, centre = framing.centre(bounds), scale = scale },
    { bodies = picture.bodies, contacts = {}, marks = {}, pasts = { past } }, title, true)
end

---@param picture albedo.view.Picture
---@param scale number of the other views
---@return string svg centred on 0, 0
return function(picture, scale)
  local past, contact = picture.pasts[1], picture.contacts[1]
  if past and past.departure then return draw_whole_path(picture, past) end
  local focus = not (contact and contact.asked and picture.latest == "contact")
    and query_focus(picture.marks) or contact and contact_focus(picture.contacts)
  if focus and solids.in_reach(focus.point) then return draw_focus(picture, focus, scale) end
  return markup.text(0, 0, "note axis", contact and "c1 has no place"
    or picture.asked_only and "No contact was asked for" or "No contacts")
end
