-- One orthographic view in the SVG: a grid, bodies and their pasts, marks, contacts and a scale.
local markup = require "albedo.view.markup"
local new_labels = require "albedo.view.labels"
local outlines = require "albedo.view.outlines"
local solids = require "albedo.view.solids"
local vector = require "albedo.scene.vector"

local panel = { WIDTH = 560, HEIGHT = 340 }

local RIGHT, BOTTOM = panel.WIDTH // 2, panel.HEIGHT // 2
local BODY_LABELS, CONTACT_LABELS, CROWD, ARROW = 12, 4, 48, 44
-- How much longer the reference's arrows are, and the least move that shows, in pixels.
local LONGER, LEAST_MOVE = 1.5, 6
local AXES = { x = { 1, 0, 0 }, y = { 0, 1, 0 }, z = { 0, 0, 1 } }
local MODES = { static = "static", kinematic = "kinematic" }

---@param pixel number[]
---@return boolean
local function inside(pixel) return math.abs(pixel[1]) < RIGHT and math.abs(pixel[2]) < BOTTOM end

---@param camera albedo.view.Camera
---@return number metres 1, 2 or 5 times a power of ten, and at least 50 pixels
local function cell_size(camera)
  local least = 50 / camera.scale
  local power = 10 ^ math.floor(math.log(least, 10))
  for _, factor in ipairs { 1, 2, 5 } do
    if factor * power >= least then return factor * power end
  end
  return 10 * power
end

---Calls `draw(pixels from the centre, coordinate)` for each grid line across `axis`.
---@param camera albedo.view.Camera
---@param axis albedo.Vector
---@param reach number pixels
---@param draw fun(offset: number, label: string)
local function grid_lines(camera, axis, reach, draw)
  local cell, centre = cell_size(camera), camera.centre:dot(axis)
  local sign, count = axis.x + axis.y + axis.z, math.ceil(reach / camera.scale / cell)
  for i = -count, count do
    local value = (centre // cell + i + 1) * cell
    local offset = (value - centre) * camera.scale
    if math.abs(offset) < reach - 24 then draw(offset, ("%.10g"):format(sign * value + 0.0)) end
  end
end

---@param camera albedo.view.Camera aligned with the world's axes
---@param out string[]
local function grid(camera, out)
  grid_lines(camera, camera.right, RIGHT - 20, function(x, label)
    table.insert(out, ('<path class="grid" d="M%.1f %dV%d"/>'):format(x, -BOTTOM, BOTTOM))
    table.insert(out, markup.text(x + 3, BOTTOM - 4, "tick", markup.shorten(label, 9)))
  end)
  grid_lines(camera, camera.up, BOTTOM, function(y, label)
    table.insert(out, ('<path class="grid" d="M%d %.1fH%d"/>'):format(-RIGHT, -y, RIGHT))
    table.insert(out, markup.text(4 - RIGHT, -y - 3, "tick", label))
  end)
end

---The scale bar, and which way the world's axes point.
---@param camera albedo.view.Camera
---@param out string[]
local function legend(camera, out)
  local cell = cell_size(camera)
  table.insert(out, ('<path class="rule" d="M%d %dv4h%.1fv-4"/>'):format(
    RIGHT - 12, 22 - BOTTOM, -cell * camera.scale))
  table.insert(out, markup.text(RIGHT - 12, 18 - BOTTOM, "scale", markup.number(cell) .. " m"))
  for _, name in ipairs { "x", "y", "z" } do
    local x, y = outlines.direction(camera, vector.copy(AXES[name]))
    if x * x + y * y > 0.05 then
      local left, top = RIGHT - 44, BOTTOM - 50
      table.insert(out, ('<path class="rule" d="M%d %dl%.1f %.1f"/>'):format(
        left, top, 22 * x, 22 * y))
      table.insert(out, markup.text(left + 30 * x, top + 30 * y + 4, "axis", name))
    end
  end
end

---@param pixel number[]
---@param radius number
---@return string
local function dot(pixel, radius)
  if not inside(pixel) then return "" end
  return ('<circle cx="%.1f" cy="%.1f" r="%.1f"/>'):format(pixel[1], pixel[2], radius)
end

---@param camera albedo.view.Camera
---@param pixel number[]
---@param normal albedo.Vector
---@param length number if the normal lies in the picture
---@param style string
---@return string
local function arrow(camera, pixel, normal, length, style)
  local x, y = outlines.direction(camera, normal:normalized())
  local shows = inside(pixel) and x * x + y * y > 0.01 -- false for NaN
  return shows and ('<path d="M%.1f %.1fl%.1f %.1f" marker-end="url(#%s)"/>'):format(
    pixel[1], pixel[2], x * length, y * length, style) or ""
end

---The reference's arrow is longer and lies beneath, so that both show where they agree.
---@param camera albedo.view.Camera
---@param contacts albedo.view.Contact[]
---@param labels albedo.view.Labels
---@return string
local function draw_contacts(camera, contacts, labels)
  local groups, length = {}, #contacts > CROWD and ARROW / 3 or ARROW
  for i, contact in ipairs(contacts) do
    local pixel = outlines.project(camera, contact.point)
    if inside(pixel) then
      local style = contact.reference and "reference" or "contact"
      local size = contact.reference and LONGER * length or length
      table.insert(groups, contact.reference and 1 or #groups + 1, ('<g class="%s">%s%s</g>')
        :format(style, dot(pixel, size / 14), arrow(camera, pixel, contact.normal, size, style)))
      if i <= CONTACT_LABELS then
        labels:add({ pixel[1], pixel[2] + 10 }, contact.reference and "name" or "name touch",
          "c" .. i)
      end
    end
  end
  return table.concat(groups, "\n")
end

---@param camera albedo.view.Camera
---@param mark albedo.view.Mark
---@param by_id table<integer, albedo.view.Body>
---@return string
local function draw_mark(camera, mark, by_id)
  local function pixel(point) return outlines.project(camera, vector.copy(point)) end
  local parts, size = {}, mark.style == "reference" and LONGER * ARROW or ARROW
  if mark.ghost then
    parts[1] = '<g class="ghost">' .. outlines.body(camera, solids.ghost(mark, by_id)) .. "</g>"
  end
  local function line(class, from, to)
    table.insert(parts, ('<path class="%s" d="%s"/>'):format(class, outlines.segment(from, to)))
  end
  for _, ends in ipairs(mark.lines) do line("line", pixel(ends[1]), pixel(ends[2])) end
  for _, ends in ipairs(mark.dashes) do line("dashes", pixel(ends[1]), pixel(ends[2])) end
  for _, axis in ipairs(mark.axes) do
    local at, x, y = pixel(axis[1]), outlines.direction(camera, vector.copy(axis[2]) * ARROW)
    line("dashes", { at[1] - x, at[2] - y }, { at[1] + x, at[2] + y })
  end
  for _, point in ipairs(mark.dots) do table.insert(parts, dot(pixel(point), size / 14)) end
  for _, hit in ipairs(mark.arrows) do
    table.insert(parts, arrow(camera, pixel(hit[1]), vector.copy(hit[2]), size, mark.style))
  end
  return ('<g class="%s"%s>%s</g>'):format(mark.style, mark.faint and ' opacity=".45"' or "",
    table.concat(parts))
end

---@param camera albedo.view.Camera
---@param picture albedo.view.Picture
---@param labels albedo.view.Labels
---@return string
local function draw_marks(camera, picture, labels)
  local by_id, groups, counts = {}, {}, { q = 0, j = 0 }
  for _, body in ipairs(picture.bodies) do by_id[body.id] = body end
  for i, mark in ipairs(picture.marks) do
    groups[#picture.marks + 1 - i] = draw_mark(camera, mark, by_id)
    local letter, point = mark.style == "joint" and "j" or "q", mark.dots[#mark.dots]
    local pixel = point and outlines.project(camera, vector.copy(point))
    counts[letter] = counts[letter] + 1
    if pixel and inside(pixel) and counts[letter] <= CONTACT_LABELS then
      labels:add({ pixel[1], pixel[2] + 10 }, "name " .. mark.style, letter .. counts[letter])
    end
  end
  return table.concat(groups, "\n")
end

---@param camera albedo.view.Camera
---@param trail albedo.Vector[]
---@return string
local function draw_trail(camera, trail)
  local parts, from = {}, nil
  for i, point in ipairs(trail) do
    local to = outlines.project(camera, point)
    if not from or i == #trail or math.abs(to[1] - from[1]) + math.abs(to[2] - from[2]) > 3 then
      parts[#parts + 1], from = from and outlines.segment(from, to), to
    end
  end
  return ('<path class="trail" d="%s"/>'):format(table.concat(parts))
end

---A body's path, and its outline at step 0 and at the step after which it left.
---@param camera albedo.view.Camera
---@param past albedo.view.Past
---@param labels albedo.view.Labels
---@return string
local function draw_past(camera, past, labels)
  local parts, departure = { draw_trail(camera, past.trail) }, past.departure
  local function outline(class, body, text)
    local drawing, pixel = outlines.body(camera, body)
    table.insert(parts, ('<g class="%s">%s</g>'):format(class, drawing))
    if pixel and inside(pixel) then labels:add(pixel, "name note", text) end
  end
  if departure then
    local name = markup.shorten(past.body.name, 24)
    outline("left", departure.body, ("%s, step %d"):format(name, departure.step))
  end
  local later = departure and departure.body or past.body
  local moved = past.start and (past.start.pos - later.pos):length() * camera.scale > LEAST_MOVE
  if moved then outline("ghost", past.start, "step 0") end
  return ('<g class="%s">%s</g>'):format(MODES[past.body.mode] or "dynamic", table.concat(parts))
end

---Names a body that has left, at the edge of the view that it is beyond.
---@param camera albedo.view.Camera
---@param body albedo.view.Body
---@param labels albedo.view.Labels
local function point_to(camera, body, labels)
  local pixel = outlines.project(camera, body.pos)
  local beyond = math.max(math.abs(pixel[1]) / (RIGHT - 8), math.abs(pixel[2]) / (BOTTOM - 24))
  if inside(pixel) then return end
  labels:add({ pixel[1] / beyond, pixel[2] / beyond }, "name bad", ("%s is %.3g m away"):format(
    markup.shorten(body.name, 24), (body.pos - camera.centre):length()))
end

---@param camera albedo.view.Camera
---@param bodies albedo.view.Body[] the first is drawn on top, and more heavily
---@param labels albedo.view.Labels
---@return string
local function draw_bodies(camera, bodies, labels)
  local groups = {}
  for i, body in ipairs(bodies) do
    local drawing, pixel = "", nil
    if solids.drawable(body) then drawing, pixel = outlines.body(camera, body) end
    groups[#bodies + 1 - i] = ('<g class="%s%s%s">%s</g>'):format(MODES[body.mode] or "dynamic",
      body.sensor and " sensor" or "", i == 1 and " chosen" or "", drawing)
    if i <= (#bodies > CROWD and 2 or BODY_LABELS) and pixel and inside(pixel) then
      labels:add(pixel, "name", markup.shorten(body.name, 24))
    end
  end
  return table.concat(groups, "\n")
end

---@param camera albedo.view.Camera
---@param picture albedo.view.Picture
---@param title string
---@param aligned boolean whether the camera looks along an axis of the world
---@return string svg centred on 0, 0
function panel.draw(camera, picture, title, aligned)
  local out, labels = {}, new_labels(RIGHT, BOTTOM)
  labels:reserve(-RIGHT, 19 - BOTTOM, panel.WIDTH) -- the title and the scale
  for y = BOTTOM - 80, BOTTOM - 24, 14 do labels:reserve(RIGHT - 80, y, 80) end -- the axes
  if aligned then grid(camera, out) end
  local contacts = draw_contacts(camera, picture.contacts, labels)
  local marks = draw_marks(camera, picture, labels)
  table.insert(out, draw_bodies(camera, picture.bodies, labels))
  for _, past in ipairs(picture.pasts) do
    table.insert(out, draw_past(camera, past, labels))
    if past.departure and solids.drawable(past.body) then point_to(camera, past.body, labels) end
  end
  legend(camera, out)
  table.insert(out, markup.text(8 - RIGHT, 17 - BOTTOM, "name heading", title))
  return table.concat(out, "\n") .. marks .. table.concat(labels.parts, "\n") .. contacts
end

return panel
