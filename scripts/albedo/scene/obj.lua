-- Reads the vertices and faces of a Wavefront OBJ file.
local read_text = require "albedo.scene.text"
local vector = require "albedo.scene.vector"

local MAX_MEGABYTES, MAX_CORNERS = 64, 1000

---Statements that do not bear on the shape of a solid.
local IGNORED = {}
for word in ("vt vn vp o g s l p mg mtllib usemtl maplib usemap lod bevel c_interp d_interp "
  .. "shadow_obj trace_obj"):gmatch "%S+" do
  IGNORED[word] = true
end

---@param format string
---@param ... any
local function refuse(format, ...) error({ problem = format:format(...) }) end

---@param words string
---@return albedo.Vector
local function vertex(words)
  local numbers = {}
  for word in words:gmatch "%S+" do
    local number = not word:find "[xX]" and tonumber(word)
    if not number or math.abs(number) == math.huge then
      local hint = word:find "%d,%d" and "; write decimals with a point" or ""
      refuse("'%s' is not a finite number%s", word:sub(1, 40), hint)
    end
    numbers[#numbers + 1] = number + 0.0
  end
  -- A weight or a colour may follow.
  if #numbers < 3 then refuse("a vertex needs 3 numbers, got %d", #numbers) end
  return vector.new(numbers[1], numbers[2], numbers[3])
end

---@param words string
---@param vertex_count integer so far, from which a negative index counts back
---@return integer[]
local function face(words, vertex_count)
  local corners = {}
  for word in words:gmatch "%S+" do
    local index = math.tointeger(tonumber((word .. "/"):match "^([+-]?%d+)/" or ""))
    if not index then refuse("'%s' is not the number of a vertex", word:sub(1, 40)) end
    if index == 0 then refuse "there is no vertex 0: they count from 1" end
    if index < -vertex_count then refuse("there is no vertex %d", index) end
    corners[#corners + 1] = index < 0 and vertex_count + 1 + index or index
    if #corners > MAX_CORNERS then refuse("a face may have %d corners", MAX_CORNERS) end
  end
  if #corners < 3 then refuse("a face needs 3 corners, got %d", #corners) end
  return corners
end

---Whether the triangle at corner `i` can be cut off a polygon.
---@param corners integer[]
---@param i integer
---@param vertices albedo.Vector[]
---@param normal albedo.Vector the polygon's
---@return boolean
local function is_ear(corners, i, vertices, normal)
  local function is_left(from, to, p) return (to - from):cross(p - from):dot(normal) >= 0 end
  local a, b = vertices[corners[(i - 2) % #corners + 1]], vertices[corners[i]]
  local c = vertices[corners[i % #corners + 1]]
  if not is_left(a, b, c) then return false end
  for _, corner in ipairs(corners) do
    local p = vertices[corner]
    local other = p ~= a and p ~= b and p ~= c
    if other and is_left(a, b, p) and is_left(b, c, p) and is_left(c, a, p) then return false end
  end
  return true
end

---Cuts a face, which may be concave, into triangles. Those with no area are left out.
---@param corners integer[]
---@param vertices albedo.Vector[]
---@param triangles integer[][] gains them
local function triangulate(corners, vertices, triangles)
  local normal, first = vector.new(0, 0, 0), vertices[corners[1]]
  for i = 3, #corners > 3 and #corners or 0 do
    normal = normal + (vertices[corners[i - 1]] - first):cross(vertices[corners[i]] - first)
  end
  local i = 2
  while #corners >= 3 do
    for _ = 1, #corners > 3 and #corners or 0 do
      if is_ear(corners, i, vertices, normal) then break end
      i = i % #corners + 1
    end
    local a, b, c = corners[(i - 2) % #corners + 1], corners[i], corners[i % #corners + 1]
    if (vertices[b] - vertices[a]):cross(vertices[c] - vertices[a]):length() > 0 then
      triangles[#triangles + 1] = { a, b, c }
    end
    table.remove(corners, i)
    i = (i - 1) % #corners + 1
  end
end

---@param text string
---@param place { line: integer } kept up to date, for an error
---@return albedo.Geometry
local function parse(text, place)
  local vertices, faces, lines, carried = {}, {}, {}, {}
  for line in (text .. "\n\n"):gmatch "([^\n#]*)[^\n]*\n" do
    place.line = place.line + 1
    local continued = line:match "^(.*)\\%s*$"
    carried[#carried + 1] = continued or line
    if not continued then
      local keyword, words = table.concat(carried, " "):match "(%S+)(.*)"
      carried = {}
      if keyword == "v" then
        vertices[#vertices + 1] = vertex(words)
      elseif keyword == "f" then
        faces[#faces + 1], lines[#faces + 1] = face(words, #vertices), place.line
      elseif keyword and not IGNORED[keyword] then
        refuse("cannot read '%s': only vertices (v) and faces (f) make a mesh", keyword:sub(1, 40))
      end
    end
  end
  local triangles = {}
  for i, corners in ipairs(faces) do
    place.line = lines[i]
    local highest = math.max(table.unpack(corners))
    if highest > #vertices then refuse("there is no vertex %d, only %d", highest, #vertices) end
    triangulate(corners, vertices, triangles)
  end
  return { vertices = vertices, triangles = triangles }
end

---@param path string
---@return albedo.Geometry? mesh
---@return string? problem
return function(path)
  local text, problem = read_text(path, MAX_MEGABYTES)
  if not text then return nil, problem end
  local place = { line = 0 }
  local ok, result = pcall(parse, text, place)
  if ok then return result end
  if type(result) ~= "table" then error(result, 0) end
  return nil, ("%s:%d: %s"):format(path, place.line, (result --[[@as table]]).problem)
end
