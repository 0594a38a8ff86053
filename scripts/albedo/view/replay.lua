-- The replay: one HTML file that holds the recording, the viewer in page/ and three.js.
local find_departures = require "albedo.view.departures"
local framing = require "albedo.view.framing"
local json = require "dkjson"
local marks = require "albedo.view.marks"
local output = require "albedo.output"
local step = require "albedo.view.step"
local utils = require "pl.utils"

local PAGE = debug.getinfo(1, "S").source:match "^@(.-)[^/\\]*$" .. "page/"
local SCRIPTS = { "text.js", "recording.js", "shapes.js", "marks.js", "overlay.js", "stage.js",
  "plot.js", "lists.js", "main.js" }
local THREE_FOLDER = "/usr/share/javascript/three"
local THREE_SCRIPTS = { "build/three.min.js", "examples/js/controls/OrbitControls.js" }
local NO_THREE = "three.js is missing (%s). Install Debian's package libjs-three, or set "
  .. "ALBEDO_THREE to a folder that holds three.js r111"

---@param folder string
---@param names string[]
---@return string? text
---@return string? problem
local function read_all(folder, names)
  local texts = {}
  for i, name in ipairs(names) do
    local text, problem = utils.readfile(folder .. name, true)
    if not text then return nil, problem end
    texts[i] = text
  end
  return table.concat(texts, "\n")
end

---Numbers go as text, since JSON has no NaN and no infinity.
---@param format string step.BODY or step.CONTACT
---@param packed string
---@return string
local function numbers(format, packed)
  local pattern = ("%.10g"):rep(#format, " ")
  return table.concat(step.map(format, packed, function(record)
    return pattern:format(table.unpack(record))
  end), " ")
end

---Gives a function that describes each item once, in `list`, and returns its index there from 0.
---@generic T
---@param list table[]
---@param describe fun(item: T): table
---@return fun(item: T): integer
local function catalogue(list, describe)
  local indices = {}
  return function(item)
    if not indices[item] then
      table.insert(list, describe(item))
      indices[item] = #list - 1
    end
    return indices[item]
  end
end

---@param values table<string, number>
---@return string[][] pairs in order of name
local function plotted(values)
  local list = {}
  for name, value in pairs(values) do
    table.insert(list, { output.legal(tostring(name)), ("%.10g"):format(value) })
  end
  table.sort(list, function(a, b) return a[1] < b[1] end)
  return list
end

-- Fixed, so that the same run gives the same file.
local KEY_ORDER = { "title", "message", "place", "centre", "extents", "shapes", "roles", "casts",
  "steps", "id", "name", "mode", "shape", "kind", "radius", "height", "size", "vertices",
  "triangles", "step", "time", "cast", "bodies", "contacts", "values", "color", "sensor", "parts",
  "pos", "rot", "used", "departures", "marks", "style", "a", "b", "faint", "details", "lines",
  "dashes", "dots", "arrows", "axes", "ghost", "asked_only" }

---@param steps albedo.view.Step[]
---@return albedo.view.Mark[][] marks for each step
local function marks_of(steps)
  local all = {}
  for i, packed in ipairs(steps) do
    local has_any = packed.queries[1] or packed.joints[1]
    all[i] = has_any and marks.of(packed, step.unpack(packed).bodies) or {}
  end
  return all
end

---The type Data of page/recording.js.
---@param steps albedo.view.Step[]
---@param caption albedo.view.Caption
---@return string
local function data(steps, caption)
  local shapes, roles, casts, entries = {}, {}, {}, {}
  local step_marks, departures, departed = marks_of(steps), find_departures(steps), {}
  for i, departure in ipairs(departures) do
    departed[i] = { id = departure.body.id, step = departure.step }
  end
  local shape_index = catalogue(shapes, function(shape) return shape end)
  local role_index = catalogue(roles, function(role)
    return { id = role.id, name = step.label(role), mode = role.mode, color = role.color,
      sensor = role.sensor, shape = shape_index(role.shape) }
  end)
  local cast_index = catalogue(casts, function(cast)
    local indices = {}
    for i, role in ipairs(cast) do indices[i] = role_index(role) end
    return indices
  end)
  for i, packed in ipairs(steps) do
    entries[i] = { step = packed.step, time = packed.time, cast = cast_index(packed.cast),
      bodies = numbers(step.BODY, packed.bodies), contacts = numbers(step.CONTACT, packed.contacts),
      values = plotted(packed.values), marks = step_marks[i] }
  end
  local bounds = framing.run(steps, step_marks[#steps], departures)
  local centre, size = framing.centre(bounds), framing.extents(bounds)
  local text = json.encode({ title = caption.title, message = caption.message,
    place = caption.place, shapes = shapes, roles = roles, casts = casts, steps = entries,
    asked_only = steps[#steps].asked_only or false, used = steps[#steps].used,
    departures = departed,
    centre = { centre.x, centre.y, centre.z }, extents = { size.x, size.y, size.z } },
    { keyorder = KEY_ORDER })
  -- With no "<", no text can end the script element or open a comment in it.
  return (text:gsub("<", "\\u003c"))
end

---@param steps albedo.view.Step[]
---@param caption albedo.view.Caption
---@return string? html
---@return string? problem
return function(steps, caption)
  local three, problem = read_all((os.getenv "ALBEDO_THREE" or THREE_FOLDER) .. "/", THREE_SCRIPTS)
  if not three then return nil, NO_THREE:format(problem) end
  local parts = { three = three, data = data(steps, caption) }
  for part, names in pairs { page = { "page.html" }, style = { "page.css" }, viewer = SCRIPTS } do
    parts[part], problem = read_all(PAGE, names)
    if problem then return nil, problem end
  end
  return (parts.page:gsub("{{(%a+)}}", parts))
end
