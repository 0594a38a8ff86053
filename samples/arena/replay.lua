-- albedo run replay.lua FILE
-- Writes the frames that replay.c sends to standard input as the replay page of scenes.
local view = require "albedo.view"

local RECORD = "c8 c64 jj d ddd ddd ddd ddd"
local ESCAPED = { J = "\n", M = "\r", Z = "\26", ["["] = "\27" }

local recorder, shapes = view.recorder(), setmetatable({}, { __mode = "v" })

---Equal shapes are one table, so that the page holds each once.
---@param kind string
---@param radius number
---@param size number[]
---@return albedo.view.Shape
local function shape_of(kind, radius, size)
  local key = kind .. ("dddd"):pack(radius, table.unpack(size))
  local shape = shapes[key] or { kind = kind, radius = kind == "sphere" and radius or nil,
    size = kind == "box" and size or nil }
  shapes[key] = shape
  return shape
end

---@param red number from 0 to 1
---@param green number
---@param blue number
---@return integer
local function rgb(red, green, blue)
  return math.floor(red * 255) << 16 | math.floor(green * 255) << 8 | math.floor(blue * 255)
end

local frame = { step = 0, bodies = {}, values = {} }

---@param kind string
---@param name string
---@param id integer
---@param is_static integer
---@param value number
---@param ... number
local function take(kind, name, id, is_static, value, ...)
  kind, name = kind:match "^[^\0]*", name:match "^[^\0]*"
  if kind == "frame" then
    frame.time = value
    recorder:add(frame)
    frame = { step = frame.step + 1, bodies = {}, values = {} }
  elseif kind == "plot" then
    frame.values[name] = value
  else
    local n = { ... }
    table.insert(frame.bodies, { id = id, name = name, color = rgb(n[10], n[11], n[12]),
      mode = is_static == 1 and "static" or "dynamic",
      shape = shape_of(kind, value, { n[1], n[2], n[3] }),
      pos = { n[4], n[5], n[6] }, vel = { n[7], n[8], n[9] } })
  end
end

for line in io.stdin:lines() do take(RECORD:unpack((line:gsub("\27(.)", ESCAPED)))) end
if frame.step == 0 then return end -- the game did not start, and has said why

local written, problem = recorder:write_replay(arg[1], { title = "Arena" })
if not written then
  io.stderr:write("arena: ", problem, "\n")
  os.exit(1)
end
