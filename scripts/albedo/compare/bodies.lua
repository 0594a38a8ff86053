-- The bodies of the suite. None is symmetric where that could hide a fault.
local bodies = {}

bodies.MOVERS = { "sphere", "capsule", "box", "cylinder", "hull", "compound" }
bodies.SCENERY = { "plane", "mesh", "heightfield" }

---The rows of heights of a square of 1 m cells about the origin.
---@param cells integer along each side
---@param height fun(x: number, z: number): number
---@return number[][]
function bodies.heights(cells, height)
  local rows = {}
  for row = 0, cells do
    rows[row + 1] = {}
    for column = 0, cells do
      rows[row + 1][column + 1] = height(column - cells / 2, row - cells / 2)
    end
  end
  return rows
end

---The same square as a mesh, whose triangles face up.
---@param cells integer
---@param height fun(x: number, z: number): number
---@return table options
function bodies.grid(cells, height)
  local vertices, triangles = {}, {}
  for row, heights in ipairs(bodies.heights(cells, height)) do
    for column, y in ipairs(heights) do
      table.insert(vertices, { column - 1 - cells / 2, y, row - 1 - cells / 2 })
      local here, above = #vertices, #vertices - cells - 1
      if row > 1 and column > 1 then
        table.insert(triangles, { above - 1, here - 1, above })
        table.insert(triangles, { above, here - 1, here })
      end
    end
  end
  return { vertices = vertices, triangles = triangles }
end

---@param x number
---@param z number
---@return number
local function hill(x, z) return -0.06 * x * x - 0.04 * z * z end

local SHAPES = {
  sphere = { radius = 0.4 },
  capsule = { radius = 0.3, height = 1.6 },
  box = { size = { 1.2, 0.6, 0.9 } },
  cylinder = { radius = 0.4, height = 1.1 },
  hull = { points = {
    { -0.8, -0.3, -0.5 }, { 0.7, -0.35, -0.6 }, { 0.8, -0.25, 0.5 }, { -0.6, -0.3, 0.7 },
    { -0.5, 0.3, -0.4 }, { 0.55, 0.4, -0.3 }, { 0.4, 0.25, 0.45 }, { -0.35, 0.45, 0.35 },
  } },
  compound = { parts = {
    { shape = "box", size = { 1, 0.4, 0.5 }, pos = { -0.1, 0, 0 },
      rot = { axis = { 1, 1, 0 }, degrees = 20 } },
    { shape = "sphere", radius = 0.3, pos = { 0.45, 0.25, 0 } },
  } },
  plane = { normal = { 0, 1, 0 } },
  mesh = bodies.grid(6, hill),
  heightfield = { heights = bodies.heights(6, hill) },
}

---@param s table
---@param shape string
---@param name string
---@param mode string
---@return any body
function bodies.add(s, shape, name, mode)
  local options = { name = name, mode = mode } ---@type table<string, any>
  for key, value in pairs(SHAPES[shape]) do options[key] = value end
  return s[shape](s, options)
end

return bodies
