-- A body as SVG, seen through an orthographic camera.
local solids = require "albedo.view.solids"
local vector = require "albedo.scene.vector"

local outlines = {}

---@class albedo.view.Camera
---@field right albedo.Vector
---@field up albedo.Vector
---@field centre albedo.Vector the point of the world at pixel 0, 0
---@field scale number pixels to the metre

local MAX_TRIANGLES = 20000
--- Pixels from the centre to beyond any corner of a panel.
local FAR = 1000
-- An edge is drawn if its triangles' normals have a smaller cosine than this.
local CREASE = { hull = math.cos(math.rad(0.5)), other = math.cos(math.rad(15)) }

---@param camera albedo.view.Camera
---@param direction albedo.Vector
---@return number x
---@return number y downwards
function outlines.direction(camera, direction)
  return direction:dot(camera.right), -direction:dot(camera.up)
end

---@param camera albedo.view.Camera
---@param point albedo.Vector
---@return number[] pixel
function outlines.project(camera, point)
  local x, y = outlines.direction(camera, point - camera.centre)
  return { x * camera.scale, y * camera.scale }
end

---@param pixels number[][]
---@return string
local function polyline(pixels)
  local parts = {}
  for i, pixel in ipairs(pixels) do parts[i] = ("%.1f %.1f"):format(pixel[1], pixel[2]) end
  return "M" .. table.concat(parts, "L")
end

---The part of a line that is near enough to be in a panel.
---@param from number[]
---@param to number[]
---@return string data empty if there is none
function outlines.segment(from, to)
  local first, last = 0, 1
  for axis = 1, 2 do
    local start, span = from[axis], to[axis] - from[axis]
    if span == 0 and math.abs(start) > FAR then return "" end
    if span ~= 0 then
      local a, b = (-FAR - start) / span, (FAR - start) / span
      first, last = math.max(first, math.min(a, b)), math.min(last, math.max(a, b))
    end
  end
  if first > last then return "" end
  local x, y = to[1] - from[1], to[2] - from[2]
  return polyline { { from[1] + first * x, from[2] + first * y },
    { from[1] + last * x, from[2] + last * y } }
end

---@param class string
---@param data string
---@return string
local function path(class, data) return ('<path class="%s" d="%s"/>'):format(class, data) end

---@param a number[]
---@param b number[]
---@param c number[]
---@return number turn its sign tells left from right
local function turn(a, b, c)
  return (b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1])
end

---@param pixels number[][]
---@return string outline of their convex hull, by the monotone chain
local function convex_outline(pixels)
  local sorted, hull = table.move(pixels, 1, #pixels, 1, {}), {}
  table.sort(sorted, function(a, b) return a[1] < b[1] or a[1] == b[1] and a[2] < b[2] end)
  for _, pass in ipairs { { 1, #sorted, 1 }, { #sorted, 1, -1 } } do
    local floor = #hull + 1
    for i = pass[1], pass[2], pass[3] do
      while #hull > floor and turn(hull[#hull - 1], hull[#hull], sorted[i]) <= 0 do
        hull[#hull] = nil
      end
      table.insert(hull, sorted[i])
    end
  end
  return polyline(hull) .. "Z"
end

---@param pixels number[][]
---@param triangles integer[][]
---@return string area all wound one way, so that overlaps do not cancel
local function covered_area(pixels, triangles)
  local parts = {}
  for _, triangle in ipairs(triangles) do
    local a, b, c = pixels[triangle[1]], pixels[triangle[2]], pixels[triangle[3]]
    local winding = turn(a, b, c)
    if winding ~= 0 then
      table.insert(parts, polyline(winding > 0 and { a, b, c } or { a, c, b }) .. "Z")
    end
  end
  return table.concat(parts)
end

---The creases on the near side; for a mesh, those behind too, and its borders and silhouette.
---@param solid albedo.view.Solid
---@param kind string
---@param pixels number[][]
---@param toward albedo.Vector the direction of the camera, in the body's axes
---@return string
local function edge_lines(solid, kind, pixels, toward)
  local parts, crease = {}, CREASE[kind] or CREASE.other
  for _, edge in ipairs(solids.edges(solid)) do
    local a, b = edge.normals[1], edge.normals[2]
    local sharp = not b or a:dot(b) < crease
    local a_near, b_near = a:dot(toward) > 1e-9, b and b:dot(toward) > 1e-9
    if kind == "mesh" and (sharp or a_near ~= b_near) or sharp and (a_near or b_near) then
      table.insert(parts, polyline { pixels[edge.from], pixels[edge.to] })
    end
  end
  return table.concat(parts)
end

---@param camera albedo.view.Camera
---@param body albedo.view.Body
---@return string
local function faceted(camera, body)
  local solid, kind, pixels, rot = solids.of(body.shape), body.shape.kind, {}, body.rot
  if body.shape.vertices and kind ~= "hull" then kind = "mesh" end -- it need not be convex
  local too_fine = #solid.triangles > MAX_TRIANGLES
  if too_fine then solid = solids.box(solid.low, solid.high) end
  for i, vertex in ipairs(solid.vertices) do
    pixels[i] = outlines.project(camera, solids.place(body, vertex))
  end
  if too_fine then return path("guide", convex_outline(pixels)) end
  local toward = vector.rotation(rot.x, rot.y, rot.z, -rot.w) * camera.right:cross(camera.up)
  local area = kind == "mesh" and path("area", covered_area(pixels, solid.triangles))
    or path("solid", convex_outline(pixels))
  return area .. path("edges", edge_lines(solid, kind, pixels, toward))
end

---A capsule with its inner segment, or a sphere, whose segment is a point.
---@param camera albedo.view.Camera
---@param body albedo.view.Body
---@return string
local function rounded(camera, body)
  local shape = body.shape
  local half = shape.kind == "capsule" and shape.height / 2 - shape.radius or 0
  local a = outlines.project(camera, solids.place(body, vector.new(0, half, 0)))
  local b = outlines.project(camera, solids.place(body, vector.new(0, -half, 0)))
  local radius, angle = shape.radius * camera.scale, math.atan(b[2] - a[2], b[1] - a[1])
  local x, y = -radius * math.sin(angle), radius * math.cos(angle)
  local function cap(at, side)
    return ("%.2f %.2fA%.2f %.2f 0 0 1 %.2f %.2f"):format(at[1] + side * x, at[2] + side * y,
      radius, radius, at[1] - side * x, at[2] - side * y)
  end
  return path("solid", "M" .. cap(a, 1) .. "L" .. cap(b, -1) .. "Z")
    .. path("guide", polyline { a, b })
end

---Where the plane cuts the slice through the camera's centre, with its solid side shaded.
---@param camera albedo.view.Camera
---@param body albedo.view.Body
---@return string svg
---@return number[]? label where its name goes, or nil if it is not in the picture
local function plane(camera, body)
  local normal = body.rot * { 0, 1, 0 }
  local x, y = outlines.direction(camera, normal)
  local slant = math.sqrt(x * x + y * y)
  if slant < 1e-6 then return "" end
  local offset = normal:dot(body.pos - camera.centre) * camera.scale / slant
  if offset < -FAR then return "" end
  local function at(along, out)
    return { (out * x - along * y) / slant, (out * y + along * x) / slant }
  end
  offset = math.min(offset, FAR)
  local from, to = at(-FAR, offset), at(FAR, offset)
  return path("area", polyline { from, to, at(FAR, -FAR), at(-FAR, -FAR) } .. "Z")
    .. path(slant > 0.9999 and "edges" or "guide", polyline { from, to }), at(-150, offset - 12)
end

---@param camera albedo.view.Camera
---@param body albedo.view.Body
---@return string
local function solid_outline(camera, body)
  local kind, drawings = body.shape.kind, {}
  if kind == "sphere" or kind == "capsule" then return rounded(camera, body) end
  if not body.shape.parts then return faceted(camera, body) end
  for i, part in ipairs(solids.parts(body)) do drawings[i] = solid_outline(camera, part) end
  return table.concat(drawings)
end

---@param camera albedo.view.Camera
---@param body albedo.view.Body
---@return string svg
---@return number[]? label the pixel where its name goes
function outlines.body(camera, body)
  local kind = body.shape.kind
  if kind == "plane" then return plane(camera, body) end
  local solid, pixel = solids.of(body.shape), outlines.project(camera, body.pos)
  local reach = (solid.low:length() + solid.high:length()) * camera.scale
  if math.max(math.abs(pixel[1]), math.abs(pixel[2])) > FAR + 2 * reach then return "", pixel end
  local mark = ('<circle class="origin" cx="%.1f" cy="%.1f" r="1.8"/>'):format(pixel[1], pixel[2])
  if reach < 3 then return mark, pixel end
  return solid_outline(camera, body) .. mark, pixel
end

return outlines
