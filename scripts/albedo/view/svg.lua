-- The SVG of one step: the message, four views, and tables of contacts and bodies.
local framing = require "albedo.view.framing"
local markup = require "albedo.view.markup"
local panel = require "albedo.view.panel"
local solids = require "albedo.view.solids"
local step = require "albedo.view.step"
local vector = require "albedo.scene.vector"
local xml = require "pl.xml"

local MARGIN, LINE, COLUMNS = 16, 17, 150
local WIDTH = 2 * panel.WIDTH + 3 * MARGIN
local MAX_MESSAGE_LINES, MAX_ROWS = 24, 12

local VIEWS = {
  { title = "Front, from +z", right = { 1, 0, 0 }, up = { 0, 1, 0 } },
  { title = "Side, from +x", right = { 0, 0, -1 }, up = { 0, 1, 0 } },
  { title = "Top, from +y", right = { 1, 0, 0 }, up = { 0, 0, -1 } },
}

local DOCUMENT = [[
<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d">
<title>%s</title>
<style>
text { font: 12px "DejaVu Sans Mono", Menlo, Consolas, monospace; fill: #1c2430; white-space: pre }
path { fill: none; stroke-linejoin: round }
.title { font: bold 18px sans-serif } .heading { font-weight: bold } .note { fill: #5b6675 }
.bad { fill: #b3261e } .tick { font-size: 10px; fill: #6f7a88 } .touch { fill: #d81b60 }
.scale { text-anchor: end } .axis { text-anchor: middle }
.name { paint-order: stroke; stroke: #fff; stroke-width: 3px; stroke-opacity: .8 }
.border { fill: none; stroke: #c3cad4 } .grid { stroke: #e9ecf1 } .rule { stroke: #1c2430 }
.dynamic { color: #1f6fd0 } .kinematic { color: #12896b } .static { color: #667180 }
.solid, .area { fill: currentColor; fill-opacity: .16 } .origin { fill: currentColor }
.solid, .edges, .guide { stroke: currentColor } .solid { stroke-width: 1.4 }
.guide { stroke-dasharray: 5 4 }
.contact circle, #head path { fill: #d81b60 } .contact path { stroke: #d81b60; stroke-width: 1.6 }
</style>
<marker id="head" viewBox="0 -3 7 6" refX="5" markerWidth="5" markerHeight="5" orient="auto">
<path d="M0 -3L7 0L0 3Z"/></marker>
<rect width="100%%" height="100%%" fill="#fff"/>
%s
</svg>
]]

---The picture as it grows downwards.
---@class albedo.view.Sheet
---@field parts string[]
---@field y integer

---@param sheet albedo.view.Sheet
---@param class string
---@param text string
local function write(sheet, class, text)
  sheet.y = sheet.y + LINE
  table.insert(sheet.parts, markup.text(MARGIN, sheet.y, class, text))
end

---@param sheet albedo.view.Sheet
---@param message string
local function write_message(sheet, message)
  local count = 0
  for line in message:gsub("\t", "  "):gmatch "[^\r\n]+" do
    while line ~= "" do
      count = count + 1
      if count > MAX_MESSAGE_LINES then return write(sheet, "bad", "…") end
      local cut = utf8.offset(line, COLUMNS + 1) or #line + 1
      write(sheet, "bad", line:sub(1, cut - 1))
      line = line:sub(cut)
    end
  end
end

---Writes the first items of a list, one to a row.
---@generic T
---@param sheet albedo.view.Sheet
---@param heading string
---@param items T[]
---@param row fun(item: T, index: integer)
local function write_list(sheet, heading, items, row)
  sheet.y = sheet.y + LINE // 2
  write(sheet, "heading", ("%s: %d"):format(heading, #items))
  for i = 1, math.min(#items, MAX_ROWS) do row(items[i], i) end
  if #items > MAX_ROWS then write(sheet, "note", ("and %d more"):format(#items - MAX_ROWS)) end
end

---@param sheet albedo.view.Sheet
---@param frame albedo.view.Frame
local function write_tables(sheet, frame)
  local names, numbers = {}, markup.numbers
  for _, body in ipairs(frame.bodies) do names[body.id] = markup.shorten(body.name, 40) end
  write_list(sheet, "Contacts", frame.contacts, function(contact, i)
    write(sheet, "touch", ("c%d  %s out of %s%s"):format(i, names[contact.a] or contact.a,
      names[contact.b] or contact.b, contact.asked and " (queried)" or ""))
    write(sheet, "", ("    depth %s m   normal (%s)   point (%s)"):format(
      markup.number(contact.depth), numbers(contact.normal), numbers(contact.point)))
  end)
  write_list(sheet, "Bodies", frame.bodies, function(body)
    local lost = not solids.drawable(body)
    write(sheet, lost and "bad" or "", ("%s: %s %s%s"):format(names[body.id], body.mode,
      body.shape.kind, lost and ", not drawn" or ""))
    write(sheet, "note", ("    pos (%s)   rot xyzw (%s)"):format(numbers(body.pos),
      numbers(body.rot)))
    if body.mode ~= "static" then
      write(sheet, "note", ("    vel (%s)   spin (%s)"):format(numbers(body.vel),
        numbers(body.spin)))
    end
  end)
end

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

---Puts first what a reader looks for: NaN, the queried or deepest contact and its bodies, and
---what can move.
---@param frame albedo.view.Frame
local function sort_by_interest(frame)
  sort_by(frame.contacts, function(contact)
    return (contact.asked or contact.depth ~= contact.depth) and math.huge or contact.depth
  end)
  local first = frame.contacts[1] or {}
  sort_by(frame.bodies, function(body)
    return (solids.drawable(body) and 0 or 4) + (body.mode == "static" and 0 or 1)
      + ((body.id == first.a or body.id == first.b) and 2 or 0)
  end)
end

---@param bounds albedo.view.Bounds
---@return number scale at which they fit all three views
local function common_scale(bounds)
  local size = framing.extents(bounds)
  return math.min((panel.WIDTH - 130) / size.x, (panel.HEIGHT - 90) / math.max(size.y, size.z))
end

---The first contact and its two bodies, seen square on to the normal.
---@param frame albedo.view.Frame
---@param scale number of the other views
---@return string
local function close_up(frame, scale)
  local contact = frame.contacts[1]
  if not contact or not solids.in_reach(contact.point) then
    return markup.text(0, 0, "note axis", contact and "c1 has no place" or "No contacts")
  end
  local pair, smallest = {}, panel.HEIGHT / scale
  for _, body in ipairs(frame.bodies) do
    if (body.id == contact.a or body.id == contact.b) and solids.drawable(body) then
      table.insert(pair, body)
      local size = framing.size(framing.body(body))
      if size > 0 then smallest = math.min(smallest, size) end
    end
  end
  local level = vector.new(contact.normal.x, 0, contact.normal.z)
  local right = solids.in_reach(level) and level:length() > 1e-3
    and level:normalized() * (level.x > 0 and 1 or -1) or vector.new(1, 0, 0)
  local camera = { right = right, up = vector.new(0, 1, 0), centre = contact.point,
    scale = 2 * panel.HEIGHT / smallest }
  local detail = { step = frame.step, time = frame.time, bodies = pair, contacts = { contact } }
  local title = ("c1, square on to its normal: depth %s m"):format(markup.number(contact.depth))
  return panel.draw(camera, detail, title, false)
end

---@param sheet albedo.view.Sheet
---@param frame albedo.view.Frame
local function draw_panels(sheet, frame)
  local bounds, drawings = framing.frame(frame), {}
  local scale, width, height = common_scale(bounds), panel.WIDTH, panel.HEIGHT
  for i, view in ipairs(VIEWS) do
    local camera = { right = vector.copy(view.right), up = vector.copy(view.up),
      centre = framing.centre(bounds), scale = scale }
    drawings[i] = panel.draw(camera, frame, view.title, true)
  end
  table.insert(drawings, close_up(frame, scale))
  for i, drawing in ipairs(drawings) do
    local place = ('x="%d" y="%d" width="%d" height="%d"'):format(
      MARGIN + (i - 1) % 2 * (width + MARGIN), sheet.y + MARGIN + (i - 1) // 2 * (height + MARGIN),
      width, height)
    table.insert(sheet.parts, ('<svg %s viewBox="%d %d %d %d">%s</svg><rect class="border" %s/>')
      :format(place, -width // 2, -height // 2, width, height, drawing, place))
  end
  sheet.y = sheet.y + 2 * (height + MARGIN)
end

---@param packed albedo.view.Step
---@param caption albedo.view.Caption
---@return string
return function(packed, caption)
  local frame, sheet = step.unpack(packed), { parts = {}, y = MARGIN }
  sort_by_interest(frame)
  write(sheet, "title", markup.shorten(caption.title, 100))
  sheet.y = sheet.y + 4
  write(sheet, "note", ("step %d, t = %s s   %s"):format(frame.step, markup.number(frame.time),
    caption.place))
  write_message(sheet, caption.message)
  draw_panels(sheet, frame)
  write_tables(sheet, frame)
  local height = sheet.y + MARGIN
  return DOCUMENT:format(WIDTH, height, WIDTH, height, xml.xml_escape(caption.title),
    table.concat(sheet.parts, "\n"))
end
