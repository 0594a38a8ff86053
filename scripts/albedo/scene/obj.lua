-- Reads the vertices and faces of a Wavefront OBJ file. A process parses each file once.
local parser = require "albedo_obj"
local read_text = require "albedo.scene.text"
local vector = require "albedo.scene.vector"

local MAX_MEGABYTES, MOST_CACHED_BYTES = 64, 256 << 20
local VECTOR = getmetatable(vector.new(0, 0, 0))

---@class albedo.ParsedObj
---@field text string
---@field vertices string three doubles each
---@field triangles string three 32-bit corners each, counted from 0

---@type table<string, albedo.ParsedObj>
local cache, cached_bytes = {}, 0

---The text is compared each time, since a scene may write the file anew.
---@param path string
---@param text string
---@return albedo.ParsedObj? parsed
---@return string? problem
local function parse(path, text)
  if cache[path] and cache[path].text == text then return cache[path] end
  local ok, vertices, triangles = pcall(parser.parse, text)
  if not ok and type(vertices) ~= "table" then error(vertices, 0) end
  if not ok then return nil, ("%s:%d: %s"):format(path, vertices[1], vertices[2]) end
  local bytes = #text + #vertices + #triangles
  if cached_bytes + bytes > MOST_CACHED_BYTES then cache, cached_bytes = {}, 0 end
  cache[path] = { text = text, vertices = vertices, triangles = triangles }
  cached_bytes = cached_bytes + bytes
  return cache[path]
end

---The tables are new at each call, so an adapter may change them. The list of vertices has
---`parsed` in its metatable, which is the same value for as long as the file is.
---@param path string
---@return albedo.Geometry? mesh
---@return string? problem
return function(path)
  local text, problem = read_text(path, MAX_MEGABYTES)
  if not text then return nil, problem end
  local parsed, fault = parse(path, text)
  if not parsed then return nil, fault end
  return {
    vertices = setmetatable(parser.vertices(parsed.vertices, VECTOR), { parsed = parsed }),
    triangles = parser.triangles(parsed.triangles),
  }
end
