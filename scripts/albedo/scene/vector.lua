-- Vectors and rotations as plain tables, which any engine's own types accept. An operand may be
-- anything that has the same fields.
local mistake = require "albedo.scene.mistake"

local vector = {}

---@class albedo.Vector
---@field x number
---@field y number
---@field z number
---@operator add(any): albedo.Vector
---@operator sub(any): albedo.Vector
---@operator mul(number): albedo.Vector
---@operator div(number): albedo.Vector
---@operator unm: albedo.Vector
local Vector = {}

---@class albedo.Rotation
---@field x number
---@field y number
---@field z number
---@field w number
---@operator mul(any): any
local Rotation = {}

local vector_meta, rotation_meta = { __index = Vector }, { __index = Rotation }

---@param x number
---@param y number
---@param z number
---@return albedo.Vector
local function new(x, y, z) return setmetatable({ x = x, y = y, z = z }, vector_meta) end

---@param x any
---@param y any
---@param z any
---@return number, number, number
local function numbers(x, y, z)
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
    local show = mistake.show
    mistake.raise("a vector must be 3 numbers, got %s, %s, %s", show(x), show(y), show(z))
  end
  return x, y, z
end

---@param x number
---@param y number
---@param z number
---@return albedo.Vector
function vector.new(x, y, z) return new(numbers(x, y, z)) end

---@param x number
---@param y number
---@param z number
---@param w number
---@return albedo.Rotation
function vector.rotation(x, y, z, w)
  mistake.expect(type(w) == "number", "a rotation's w", "a number", w)
  x, y, z = numbers(x, y, z)
  return setmetatable({ x = x, y = y, z = z, w = w }, rotation_meta)
end

---Whether a value is one of this module's vectors or rotations.
---@param value any
---@return boolean
function vector.is_own(value)
  return getmetatable(value) == vector_meta or getmetatable(value) == rotation_meta
end

---The components of a list, or of anything with x, y and z.
---@param v any
---@return number, number, number
local function parts(v)
  if type(v) == "table" and rawget(v, 1) then return numbers(v[1], v[2], v[3]) end
  mistake.expect(type(v) == "table" or type(v) == "userdata", "the operand", "a vector", v)
  return numbers(v.x, v.y, v.z)
end

---@param v any
---@return albedo.Vector
function vector.copy(v) return new(parts(v)) end

function vector_meta.__add(a, b)
  local x, y, z = parts(a)
  local u, v, w = parts(b)
  return new(x + u, y + v, z + w)
end

function vector_meta.__sub(a, b) return -vector.copy(b) + a end

function vector_meta.__unm(v) return new(-v.x, -v.y, -v.z) end

function vector_meta.__mul(v, factor)
  if type(v) == "number" then v, factor = factor, v end
  mistake.expect(type(factor) == "number", "a vector's factor", "a number", factor)
  return new(v.x * factor, v.y * factor, v.z * factor)
end

function vector_meta.__div(v, divisor)
  mistake.expect(type(divisor) == "number", "a vector's divisor", "a number", divisor)
  return new(v.x / divisor, v.y / divisor, v.z / divisor)
end

-- Adding zero turns -0 into 0.
function vector_meta.__tostring(v)
  return ("(%.9g, %.9g, %.9g)"):format(v.x + 0.0, v.y + 0.0, v.z + 0.0)
end

---@param other any
---@return number
function Vector:dot(other)
  local x, y, z = parts(other)
  return self.x * x + self.y * y + self.z * z
end

---@param other any
---@return albedo.Vector
function Vector:cross(other)
  local x, y, z = parts(other)
  return new(self.y * z - self.z * y, self.z * x - self.x * z, self.x * y - self.y * x)
end

---@return number
function Vector:length() return math.sqrt(self:dot(self)) end

---The zero vector stays zero.
---@return albedo.Vector
function Vector:normalized()
  local length = self:length()
  return self / (length > 0 and length or 1)
end

---In radians. Unlike acos, this is accurate for small angles.
---@param other any
---@return number
function Vector:angle_to(other) return math.atan(self:cross(other):length(), self:dot(other)) end

---@param axis any
---@param angle number in radians
---@return albedo.Rotation
function vector.turn(axis, angle)
  mistake.expect(type(angle) == "number", "vector.turn: the angle", "a number", angle)
  mistake.expect(vector.copy(axis):length() > 0, "vector.turn: the axis's length", "above 0", 0)
  local v = vector.copy(axis):normalized() * math.sin(angle / 2)
  return vector.rotation(v.x, v.y, v.z, math.cos(angle / 2))
end

---@param value any
---@return any
local function w_of(value) return value.w or type(value) == "table" and value[4] or nil end

---The fourth component of a rotation of any make; nil for a vector, whose struct may raise.
---@param value any
---@return number?
function vector.w(value)
  local ok, w = pcall(w_of, value)
  return ok and w or nil
end

---Composes with another rotation, or rotates a vector.
function rotation_meta.__mul(q, other)
  local axis, v, w = vector.copy(q), vector.copy(other), vector.w(other)
  if not w then return v + axis:cross(axis:cross(v) + v * q.w) * 2 end
  local part = v * q.w + axis * w + axis:cross(v)
  return vector.rotation(part.x, part.y, part.z, q.w * w - axis:dot(v))
end

function rotation_meta.__tostring(q)
  return ("(%.9g, %.9g, %.9g, %.9g)"):format(q.x, q.y, q.z, q.w)
end

---@return number
function Rotation:length() return math.sqrt(self.x ^ 2 + self.y ^ 2 + self.z ^ 2 + self.w ^ 2) end

---@return albedo.Rotation
function Rotation:normalized()
  local length = self:length()
  if math.abs(length - 1) < 1e-15 then return self end
  return vector.rotation(self.x / length, self.y / length, self.z / length, self.w / length)
end

---The angle of the shortest turn to `other`, in radians.
---@param other albedo.Rotation
---@return number
function Rotation:angle_to(other)
  local turn = vector.rotation(-self.x, -self.y, -self.z, self.w) * other
  return 2 * math.atan(vector.copy(turn):length(), math.abs(turn.w))
end

return vector
