-- Pieces of SVG that the panels and the sheet around them share.
local xml = require "pl.xml"

local markup = {}

---@param text string valid UTF-8
---@param limit integer characters
---@return string
function markup.shorten(text, limit)
  if utf8.len(text) <= limit then return text end
  return text:sub(1, utf8.offset(text, limit) - 1) .. "…"
end

---@param x number
---@param y number
---@param class string
---@param text string legal in XML, and not yet escaped
---@return string
function markup.text(x, y, class, text)
  return ('<text x="%.1f" y="%.1f" class="%s">%s</text>'):format(x, y, class, xml.xml_escape(text))
end

---@param value number
---@return string
function markup.number(value)
  if value ~= value then return "NaN" end
  return ("%.6g"):format(value + 0.0) -- adding zero turns -0 into 0
end

---Rounding noise beside a larger part reads as 0.
---@param v {x: number, y: number, z: number, w: number?}
---@return string
function markup.numbers(v)
  local values, largest, parts = { v.x, v.y, v.z, v.w }, 0.0, {}
  for _, value in ipairs(values) do
    if math.abs(value) < math.huge then largest = math.max(largest, math.abs(value)) end
  end
  for i, value in ipairs(values) do
    parts[i] = markup.number(math.abs(value) < largest * 1e-12 and 0 or value)
  end
  return table.concat(parts, ", ")
end

return markup
