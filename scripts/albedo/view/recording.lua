-- The steps of a run in bounded memory: all of the latest, and evenly spaced ones before them.
local step = require "albedo.view.step"

-- Each limit holds for the latest steps, and again for the earlier ones.
local MAX_STEPS, MAX_BYTES = 2400, 12 << 20

---@class albedo.view.Recording
---@field private latest table<integer, albedo.view.Step> a queue, from `first` to `last`
---@field private first integer
---@field private last integer
---@field private latest_bytes integer
---@field private earlier albedo.view.Step[] every `stride`th step to have left the queue
---@field private earlier_bytes integer
---@field private stride integer
local Recording = {}
Recording.__index = Recording

---@private
function Recording:thin()
  local kept, bytes = {}, 0
  for i = 1, #self.earlier, 2 do
    table.insert(kept, self.earlier[i])
    bytes = bytes + self.earlier[i].bytes
  end
  self.earlier, self.earlier_bytes, self.stride = kept, bytes, self.stride * 2
end

---@private
function Recording:retire_oldest()
  local oldest = self.latest[self.first]
  if (self.first - 1) % self.stride == 0 then
    table.insert(self.earlier, oldest)
    self.earlier_bytes = self.earlier_bytes + oldest.bytes
  end
  self.latest[self.first], self.first = nil, self.first + 1
  self.latest_bytes = self.latest_bytes - oldest.bytes
  while #self.earlier > MAX_STEPS or #self.earlier > 1 and self.earlier_bytes > MAX_BYTES do
    self:thin()
  end
end

---@param frame table as a scene's probe gives it
function Recording:add(frame)
  local before = self.latest[self.last]
  local packed = step.pack(frame, before)
  if before and before.step == packed.step then
    self.latest_bytes = self.latest_bytes - before.bytes
  else
    self.last = self.last + 1
  end
  self.latest[self.last], self.latest_bytes = packed, self.latest_bytes + packed.bytes
  while self.last - self.first >= MAX_STEPS
      or self.last > self.first and self.latest_bytes > MAX_BYTES do
    self:retire_oldest()
  end
end

---@return albedo.view.Step[] steps in order
function Recording:steps()
  local steps = table.move(self.earlier, 1, #self.earlier, 1, {})
  return table.move(self.latest, self.first, self.last, #steps + 1, steps)
end

---@return albedo.view.Recording
return function()
  return setmetatable({ latest = {}, first = 1, last = 0, latest_bytes = 0, earlier = {},
    earlier_bytes = 0, stride = 1 }, Recording)
end
