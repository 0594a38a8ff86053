-- Places the labels of one view in the SVG, so that none covers another.
local markup = require "albedo.view.markup"

local CHARACTER, LINE, MOST_SHIFTS = 7.3, 14, 24

---@class albedo.view.Labels
---@field right number half the view's width
---@field bottom number half its height
---@field taken { x: number, y: number, width: number }[] each has the baseline of one line
---@field parts string[]
local Labels = {}
Labels.__index = Labels

---Keeps labels off one line of text.
---@param x number
---@param y number
---@param width number
function Labels:reserve(x, y, width) table.insert(self.taken, { x = x, y = y, width = width }) end

---@param x number
---@param y number
---@param width number
---@return boolean
function Labels:is_free(x, y, width)
  if y > self.bottom - LINE - 2 or y < LINE - self.bottom then return false end
  for _, other in ipairs(self.taken) do
    if math.abs(y - other.y) < LINE and x < other.x + other.width and other.x < x + width then
      return false
    end
  end
  return true
end

---Writes a label at the nearest free line. One that has to move far gets a line to its pixel.
---@param pixel number[]
---@param class string
---@param text string
function Labels:add(pixel, class, text)
  local width = CHARACTER * utf8.len(text)
  local x = math.max(math.min(pixel[1] + 6, self.right - width - 4), 48 - self.right)
  for try = 0, 2 * MOST_SHIFTS do
    local shift = (try + 1) // 2 * (try % 2 == 1 and LINE or -LINE)
    local y = pixel[2] + 4 + shift
    if self:is_free(x, y, width) then
      self:reserve(x, y, width)
      if math.abs(shift) > LINE then
        table.insert(self.parts, 1, ('<path class="leader" d="M%.1f %.1fL%.1f %.1f"/>'):format(
          pixel[1], pixel[2], x, y - 4))
      end
      return table.insert(self.parts, markup.text(x, y, class, text))
    end
  end
end

---@param right number
---@param bottom number
---@return albedo.view.Labels
return function(right, bottom)
  return setmetatable({ right = right, bottom = bottom, taken = {}, parts = {} }, Labels)
end
