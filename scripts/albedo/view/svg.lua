-- The SVG of a run's last step: the message, four views, and tables of what is in them.
local close_up = require "albedo.view.closeup"
local framing = require "albedo.view.framing"
local markup = require "albedo.view.markup"
local panel = require "albedo.view.panel"
local picture_of = require "albedo.view.picture"
local solids = require "albedo.view.solids"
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
.chosen .solid { stroke-width: 2.6 } .sensor .solid { stroke-dasharray: 2 3; fill-opacity: .05 }
.ghost .solid, .ghost .area { fill: none; stroke-dasharray: 5 4 } .ghost .edges { opacity: .4 }
.trail { stroke: currentColor; opacity: .6 } .leader { stroke: #8d98a8 } .left { color: #b3261e }
.contact, #contact { color: #d81b60 } .query, #query { color: #7b3fc4 }
.reference, #reference { color: #1c2430 } .joint { color: #9a5b00 }
text.query, text.joint, marker path, circle { fill: currentColor }
.contact > path, .query > path, .reference > path, .joint > path {
  stroke: currentColor; stroke-width: 1.6 } .dashes { stroke-dasharray: 4 4 }
</style>
%s
<rect width="100%%" height="100%%" fill="#fff"/>
%s
</svg>
]]

local MARKERS = ("contact query reference"):gsub("%a+", '<marker id="%0" viewBox="0 -3 7 6" '
  .. 'refX="5" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 -3L7 0L0 3Z"/></marker>')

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
  for whole in message:gsub("\t", "  "):gmatch "[^\r\n]+" do
    local line = whole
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
---@param marks albedo.view.Mark[]
local function write_marks(sheet, marks)
  local queries, joints = {}, {}
  for _, mark in ipairs(marks) do
    table.insert(mark.style == "joint" and joints or queries, mark)
  end
  for _, group in ipairs { { "Queries", "q", queries }, { "Joints", "j", joints } } do
    if #group[3] > 0 then
      write_list(sheet, group[1], group[3], function(mark, i)
        write(sheet, mark.style, ("%s%d  %s"):format(group[2], i, mark.title))
        if mark.details[1] then write(sheet, "", "    " .. table.concat(mark.details, "   ")) end
      end)
    end
  end
end

---@param sheet albedo.view.Sheet
---@param picture albedo.view.Picture
local function write_tables(sheet, picture)
  local names, numbers = {}, markup.numbers
  for _, body in ipairs(picture.bodies) do names[body.id] = markup.shorten(body.name, 40) end
  local heading = picture.asked_only and "Contacts that the scene asked for" or "Contacts"
  write_list(sheet, heading, picture.contacts, function(contact, i)
    local source = contact.reference and " (reference)" or contact.asked and " (queried)" or ""
    write(sheet, contact.reference and "reference" or "touch", ("c%d  %s out of %s%s"):format(i,
      names[contact.a] or contact.a, names[contact.b] or contact.b, source))
    write(sheet, "", ("    depth %s m   normal (%s)   point (%s)"):format(
      markup.number(contact.depth), numbers(contact.normal), numbers(contact.point)))
  end)
  write_marks(sheet, picture.marks)
  write_list(sheet, "Bodies", picture.bodies, function(body)
    local lost, departure = not solids.drawable(body), picture.departed[body.id]
    write(sheet, (lost or departure) and "bad" or "", ("%s: %s %s%s%s%s"):format(names[body.id],
      body.mode, body.shape.kind, body.sensor and " sensor" or "", lost and ", not drawn" or "",
      departure and ", left after step " .. departure.step or ""))
    write(sheet, "note", ("    pos (%s)   rot xyzw (%s)"):format(numbers(body.pos),
      numbers(body.rot)))
    if body.mode ~= "static" then
      write(sheet, "note", ("    vel (%s)   spin (%s)"):format(numbers(body.vel),
        numbers(body.spin)))
    end
  end)
end

---@param bounds albedo.view.Bounds
---@return number scale at which they fit all three views
local function common_scale(bounds)
  local size = framing.extents(bounds)
  return math.min((panel.WIDTH - 130) / size.x, (panel.HEIGHT - 90) / math.max(size.y, size.z))
end

---@param sheet albedo.view.Sheet
---@param picture albedo.view.Picture
local function draw_panels(sheet, picture)
  local bounds, drawings = assert(picture.bounds), {}
  local scale, width, height = common_scale(bounds), panel.WIDTH, panel.HEIGHT
  for i, view in ipairs(VIEWS) do
    local camera = { right = vector.copy(view.right), up = vector.copy(view.up),
      centre = framing.centre(bounds), scale = scale }
    drawings[i] = panel.draw(camera, picture, view.title, true)
  end
  table.insert(drawings, close_up(picture, scale))
  for i, drawing in ipairs(drawings) do
    local place = ('x="%d" y="%d" width="%d" height="%d"'):format(
      MARGIN + (i - 1) % 2 * (width + MARGIN), sheet.y + MARGIN + (i - 1) // 2 * (height + MARGIN),
      width, height)
    table.insert(sheet.parts, ('<svg %s viewBox="%d %d %d %d">%s</svg><rect class="border" %s/>')
      :format(place, -width // 2, -height // 2, width, height, drawing, place))
  end
  sheet.y = sheet.y + 2 * (height + MARGIN)
end

---@param steps albedo.view.Step[]
---@param caption albedo.view.Caption
---@return string
return function(steps, caption)
  local last, picture, sheet = steps[#steps], picture_of(steps), { parts = {}, y = MARGIN }
  write(sheet, "title", markup.shorten(caption.title, 100))
  sheet.y = sheet.y + 4
  write(sheet, "note", ("step %d, t = %s s   %s"):format(last.step, markup.number(last.time),
    caption.place))
  write_message(sheet, caption.message)
  draw_panels(sheet, picture)
  write_tables(sheet, picture)
  local height = sheet.y + MARGIN
  return DOCUMENT:format(WIDTH, height, WIDTH, height, xml.xml_escape(caption.title), MARKERS,
    table.concat(sheet.parts, "\n"))
end
