-- One orthographic view in the SVG: a grid, the bodies, the contacts and a scale.
local markup = require "albedo.view.markup"
local outlines = require "albedo.view.outlines"
local solids = require "albedo.view.solids"
local vector = require "albedo.scene.vector"

local panel = { WIDTH = 560, HEIGHT = 340 }

---@alias albedo.view.Labeller fun(pixel: number[], class: string, text: string)

local RIGHT, BOTTOM = panel.WIDTH // 2, panel.HEIGHT // 2
local BODY_LABELS, CONTACT_LABELS, CROWD, ARROW = 12, 4, 48, 44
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

---Gives a function that writes a label near a pixel, moved down past those already there.
---@param out string[]
---@return albedo.view.Labeller
local function labeller(out)
  local taken = {}
  local function collides(x, y, width)
    for _, other in ipairs(taken) do
      if math.abs(y - other.y) < 13 and x < other.x + other.width and other.x < x + width then
        return true
      end
    end
    return false
  end
  return function(pixel, class, text)
    local width = 7 * utf8.len(text)
    local x, y = math.min(pixel[1] + 6, RIGHT - width - 4), pixel[2] + 4
    while collides(x, y, width) do y = y + 14 end
    table.insert(taken, { x = x, y = y, width = width })
    table.insert(out, markup.text(x, y, class, text))
  end
end

---@param camera albedo.view.Camera
---@param contact albedo.view.Contact
---@param pixel number[]
---@param length number of the arrow of a normal that lies in the picture
---@return string
local function contact_mark(camera, contact, pixel, length)
  local marks = ('<circle cx="%.1f" cy="%.1f" r="%.1f"/>'):format(pixel[1], pixel[2], length / 14)
  local x, y = outlines.direction(camera, contact.normal:normalized())
  if x * x + y * y > 0.01 then
    marks = marks .. ('<path d="M%.1f %.1fl%.1f %.1f" marker-end="url(#head)"/>'):format(
      pixel[1], pixel[2], x * length, y * length)
  end
  return '<g class="contact">' .. marks .. "</g>"
end

---@param camera albedo.view.Camera
---@param contacts albedo.view.Contact[]
---@param label albedo.view.Labeller
---@return string
local function draw_contacts(camera, contacts, label)
  local marks, length = {}, #contacts > CROWD and ARROW / 3 or ARROW
  for i, contact in ipairs(contacts) do
    local pixel = outlines.project(camera, contact.point)
    if inside(pixel) then
      table.insert(marks, contact_mark(camera, contact, pixel, length))
      if i <= CONTACT_LABELS then label({ pixel[1], pixel[2] + 10 }, "name touch", "c" .. i) end
    end
  end
  return table.concat(marks, "\n")
end

---@param camera albedo.view.Camera
---@param bodies albedo.view.Body[] the first is drawn on top
---@param label albedo.view.Labeller
---@return string
local function draw_bodies(camera, bodies, label)
  local groups = {}
  for i, body in ipairs(bodies) do
    local drawing, pixel = "", nil
    if solids.drawable(body) then drawing, pixel = outlines.body(camera, body) end
    groups[#bodies + 1 - i] = ('<g class="%s">%s</g>'):format(MODES[body.mode] or "dynamic",
      drawing)
    if i <= (#bodies > CROWD and 2 or BODY_LABELS) and pixel and inside(pixel) then
      label(pixel, "name", markup.shorten(body.name, 24))
    end
  end
  return table.concat(groups, "\n")
end

---@param camera albedo.view.Camera
---@param frame albedo.view.Frame its bodies and contacts in order of interest
---@param title string
---@param aligned boolean whether the camera looks along an axis of the world
---@return string svg centred on 0, 0
function panel.draw(camera, frame, title, aligned)
  local out, labels = {}, { markup.text(8 - RIGHT, 17 - BOTTOM, "name heading", title) }
  local label = labeller(labels)
  if aligned then grid(camera, out) end
  local contacts = draw_contacts(camera, frame.contacts, label)
  table.insert(out, draw_bodies(camera, frame.bodies, label))
  legend(camera, out)
  return table.concat(out, "\n") .. table.concat(labels, "\n") .. contacts
end

return panel
