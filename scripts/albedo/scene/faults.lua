-- The ways in which an answer is beyond its limits.
local faults = {}

---@class albedo.Fault
---@field kind string the same for faults that differ only in size
---@field text string
---@field off number the error
---@field excess number the error, as a multiple of its limit

---@class albedo.Faults
---@field [integer] albedo.Fault
local Faults = {}
Faults.__index = Faults

---@return albedo.Faults
function faults.new() return setmetatable({}, Faults) end

---Adds a fault if `off` is beyond `limit`, as NaN always is.
---@param phrase string a format for `off`
---@param off number
---@param limit number
function Faults:compare(phrase, off, limit)
  if off <= limit then return end
  local text = (phrase .. " (limit %g)"):format(off, limit)
  local excess = off == off and off / limit or math.huge
  self[#self + 1] = { kind = phrase, text = text, off = off, excess = excess }
end

---@param wanted albedo.Vector
---@param got albedo.Vector
---@param degrees number
function Faults:compare_normals(wanted, got, degrees)
  self:compare("normal off by %.3g degrees", faults.degrees_between(wanted, got), degrees)
  self:compare("normal's length off by %.3g", math.abs(got:length() - 1), 1e-3)
end

---@param got string what the engine gave
---@return string lines
function Faults:after(got)
  local lines = { got }
  for i, fault in ipairs(self) do lines[i + 1] = fault.text end
  return table.concat(lines, "\n        ")
end

---A zero vector points nowhere, so it is near nothing.
---@param wanted albedo.Vector
---@param got albedo.Vector
---@return number
function faults.degrees_between(wanted, got)
  return got:length() ~= 0 and math.deg(wanted:angle_to(got)) or math.huge
end

---@param value any
---@return string
function faults.show(value)
  return type(value) == "number" and ("%.12g"):format(value) or tostring(value)
end

return faults
