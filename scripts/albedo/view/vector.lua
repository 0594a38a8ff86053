-- Arithmetic on lists of three numbers.
local vector = {}

--- Further out than this, a double cannot place a body to within a millimetre.
local REACH = 1e12

---@param a number[]
---@param b number[]
---@return number
function vector.dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end

---@param a number[]
---@param b number[]
---@return number[]
function vector.cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

---@param a number[]
---@param b number[]
---@param k number
---@return number[] sum a + k b
function vector.add(a, b, k) return { a[1] + k * b[1], a[2] + k * b[2], a[3] + k * b[3] } end

---@param a number[]
---@return number
function vector.length(a) return math.sqrt(vector.dot(a, a)) end

---@param a number[]
---@return number[]? unit nil if `a` has no direction
function vector.unit(a)
  local length = vector.length(a)
  return length > 0 and length < math.huge and vector.add({ 0, 0, 0 }, a, 1 / length) or nil
end

---@param q number[] a unit quaternion: w, x, y, z
---@param v number[]
---@return number[]
function vector.rotate(q, v)
  local axis = { q[2], q[3], q[4] }
  local turn = vector.cross(axis, v)
  return vector.add(vector.add(v, turn, 2 * q[1]), vector.cross(axis, turn), 2)
end

---@param numbers number[]
---@return boolean drawable false for NaN, an infinity, or a number out of reach
function vector.drawable(numbers)
  for _, number in ipairs(numbers) do
    if number ~= number or math.abs(number) > REACH then return false end
  end
  return true
end

return vector
