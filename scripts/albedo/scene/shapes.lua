-- The shapes that every scene can ask for, and the checks of their options.
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"
local vector = require "albedo.scene.vector"

local MOST_PARTS, MOST_HEIGHTS = 1000, 1000000

local ROUND = { radius = check.positive, height = check.positive }

---@class albedo.Maker
---@field geometry table<string, albedo.Check>
---@field required string[]?
---@field shape string? the engine's shape, if that is not the method's name
---@field defaults table<string, any>?
---@field finish fun(stage: albedo.Stage, options: table, what: string)? checks the options together

---Each is a method of the scene.
---@type table<string, albedo.Maker>
local shapes = {
  ground = {
    shape = "plane",
    geometry = {},
    defaults = { name = "ground", mode = "static", normal = vector.new(0, 1, 0), offset = 0 },
  },
  plane = {
    geometry = { normal = check.direction, offset = check.number },
    required = { "normal" },
    defaults = { mode = "static", offset = 0 },
  },
  sphere = { geometry = { radius = check.positive }, required = { "radius" } },
  box = { geometry = { size = check.size }, required = { "size" } },
  capsule = {
    geometry = ROUND,
    required = { "radius", "height" },
    finish = function(_, options, what)
      local wanted = "at least twice the radius, as it includes the caps"
      local height = options.height
      mistake.expect(height >= 2 * options.radius, what .. ": height", wanted, height)
    end,
  },
  cylinder = { geometry = ROUND, required = { "radius", "height" } },
  hull = {
    geometry = { points = check.list_of(check.vector, 4), file = check.string },
    finish = function(stage, options) stage.part("mesh").fill_hull(stage, options) end,
  },
  mesh = {
    geometry = {
      file = check.string,
      vertices = check.list_of(check.vector, 3),
      triangles = check.list_of(check.list_of(check.whole, 3), 1),
    },
    defaults = { mode = "static" },
    finish = function(stage, options) stage.part("mesh").fill_mesh(stage, options) end,
  },
}

shapes.heightfield = {
  geometry = {
    heights = check.list_of(check.list_of(check.number, 2), 2),
    spacing = check.positive,
  },
  required = { "heights" },
  defaults = { mode = "static", spacing = 1 },
  finish = function(_, options, what)
    local rows, columns = options.heights, #options.heights[1]
    for i, row in ipairs(rows) do
      if #row ~= columns then
        mistake.raise("%s: heights[%d] has %d numbers, but heights[1] has %d", what, i, #row,
          columns)
      end
    end
    if #rows * columns > MOST_HEIGHTS then
      mistake.raise("%s may have %d heights, got %d", what, MOST_HEIGHTS, #rows * columns)
    end
  end,
}

local part_shape = check.one_of {
  sphere = true, box = true, capsule = true, cylinder = true, hull = true,
}

---@type albedo.Check
local function part(what, value)
  if check.table(what, value).shape == nil then
    mistake.raise("%s needs the option 'shape'", what)
  end
  local maker = shapes[part_shape(what .. ": shape", value.shape)]
  local checks = { shape = check.string, pos = check.vector, rot = check.rotation }
  for name, test in pairs(maker.geometry) do checks[name] = test end
  local options = check.options(what, value, checks, maker.required)
  options.pos = options.pos or vector.new(0, 0, 0)
  options.rot = options.rot or vector.rotation(0, 0, 0, 1)
  return options
end

shapes.compound = {
  geometry = { parts = check.list_of(part, 1) },
  required = { "parts" },
  finish = function(stage, options, what)
    if #options.parts > MOST_PARTS then
      mistake.raise("%s may have %d parts, got %d", what, MOST_PARTS, #options.parts)
    end
    for i, one in ipairs(options.parts) do
      local finish = shapes[one.shape].finish
      if finish then finish(stage, one, ("%s: parts[%d]"):format(what, i)) end
    end
  end,
}

return shapes
