-- Frames are a scene's poses. This converts them, and vectors, to Bullet's classes and back.
local bt = require "bullet"
local vector = require "albedo.scene.vector"

local frames = {}

---@alias bullet.Frame { pos: albedo.Vector, rot: albedo.Rotation }

---@type bullet.Frame
frames.ORIGIN = { pos = vector.new(0, 0, 0), rot = vector.rotation(0, 0, 0, 1) }

---@param outer bullet.Frame
---@param inner bullet.Frame given within `outer`
---@return bullet.Frame
function frames.within(outer, inner)
  return { pos = outer.pos + outer.rot * inner.pos, rot = outer.rot * inner.rot }
end

---@param frame bullet.Frame
---@return bullet.Frame
function frames.inverse(frame)
  local rot = vector.rotation(-frame.rot.x, -frame.rot.y, -frame.rot.z, frame.rot.w)
  return { pos = -(rot * frame.pos), rot = rot }
end

---@param v albedo.Vector
---@return any
function frames.to_vector3(v) return bt.Vector3(v.x, v.y, v.z) end

---@param v any
---@return albedo.Vector
function frames.from_vector3(v) return vector.new(v:x(), v:y(), v:z()) end

---@param frame bullet.Frame
---@return any
function frames.to_transform(frame)
  local q = frame.rot
  return bt.Transform(bt.Quaternion(q.x, q.y, q.z, q.w), frames.to_vector3(frame.pos))
end

---@param transform any
---@return bullet.Frame
function frames.from_transform(transform)
  local q = transform:getRotation()
  local rot = vector.rotation(q:x(), q:y(), q:z(), q:w()):normalized()
  return { pos = frames.from_vector3(transform:getOrigin()), rot = rot }
end

return frames
