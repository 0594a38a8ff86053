-- Writes a failing case as a scene to paste. Every number reads back as the very same one.
local choices = require "albedo.scene.choices"
local read_text = require "albedo.scene.text"
local transcript = require "albedo.scene.transcript"
local vector = require "albedo.scene.vector"

local paste = {}

local WIDTH, MOST_MEGABYTES = 96, 16

---Options are written in this order, and the others after them by name.
local RANKS = {}
for name in ("shape name radius height size axis degrees pos rot mode"):gmatch "%S+" do
  RANKS[name], RANKS[#RANKS + 1] = string.char(#RANKS + 1), name
end

---@param name any
---@return boolean
local function is_name(name)
  return type(name) == "string" and name:find "^[%a_][%w_]*$" ~= nil
    and load("local " .. name) ~= nil
end

---@param x number
---@return string
local function number(x)
  if math.type(x) == "integer" or x ~= x or math.abs(x) == math.huge then
    return ("%q"):format(x)
  end
  if x == 0 then return 1 / x < 0 and "-0.0" or "0" end
  for digits = 15, 16 do
    local text = ("%." .. digits .. "g"):format(x)
    if tonumber(text) == x then return text end
  end
  return ("%.17g"):format(x)
end

---One scene that is being written.
---@class albedo.Paste
---@field lines string[]
---@field names table<albedo.Handle, string>
---@field taken table<string, boolean>
---@field typed boolean? vectors are written as calls that make them, so that they have methods
local Paste = {}
Paste.__index = Paste

---@param handle albedo.Handle
---@return string
function Paste:name(handle)
  local stem = handle.name:gsub("[^%w_]", "_")
  if not is_name(stem) then stem = "body" end
  for count = 1, self.names[handle] and 0 or math.maxinteger do
    local name = count > 1 and stem .. "_" .. count or stem
    if not self.taken[name] then
      self.names[handle], self.taken[name] = name, true
      break
    end
  end
  return self.names[handle]
end

---@param value table
---@param indent string
---@return string[]
function Paste:items(value, indent)
  local items, keys = {}, {}
  for i, item in ipairs(value) do items[i] = self:value(item, indent) end
  for key in pairs(value) do keys[#keys + 1] = not items[key] and key or nil end
  local function rank(key) return type(key) == "string" and RANKS[key] or tostring(key) end
  table.sort(keys, function(a, b) return rank(a) < rank(b) end)
  for _, key in ipairs(keys) do
    local label = is_name(key) and key or "[" .. self:value(key, indent) .. "]"
    items[#items + 1] = label .. " = " .. self:value(value[key], indent)
  end
  return items
end

---@param value any
---@param indent string
---@return string
function Paste:value(value, indent)
  if type(value) == "number" then return number(value) end
  if type(value) ~= "table" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if transcript.is_handle(value) then return self:name(value) end
  if vector.is_own(value) then
    local parts = { value.x, value.y, value.z, rawget(value, "w") }
    local call = (parts[4] and "vector.rotation(%s)" or "vector.new(%s)")
    if self.typed then return call:format(table.concat(self:items(parts, indent), ", ")) end
    value = choices.spelling[value] or parts
  end
  local items = self:items(value, indent .. "  ")
  local line = table.concat(items, ", ")
  if line == "" then return "{}" end
  local is_short = #indent + #line + 24 <= WIDTH and not line:find "\n"
  if is_short or type(value[1]) == "number" then return "{ " .. line .. " }" end
  local start = "\n" .. indent .. "  "
  return "{" .. start .. table.concat(items, "," .. start) .. ",\n" .. indent .. "}"
end

---@param format string
---@param ... any
function Paste:line(format, ...) table.insert(self.lines, "  " .. format:format(...)) end

---@param callee string
---@param call albedo.Call
function Paste:call(callee, call)
  local words, count = {}, call.arguments.n
  while count > 0 and call.arguments[count] == nil do count = count - 1 end
  for i = 1, count do words[i] = self:value(call.arguments[i], "  ") end
  local text = table.concat(words, ", ")
  text = count == 1 and text:find "^{" and " " .. text or "(" .. text .. ")"
  self:line("%s%s%s", call.result and ("local %s = "):format(self:name(call.result)) or "", callee,
    text)
end

---@param calls albedo.Call[]
---@param step integer at which they start
---@param last integer at which they end
function Paste:calls(calls, step, last)
  for i = 1, #calls + 1 do
    local next_step = calls[i] and calls[i].step or last
    if next_step > step then self:line("s:step(%d)", next_step - step) end
    if calls[i] then self:call("s:" .. calls[i].name, calls[i]) end
    step = next_step
  end
end

---The call that would make a body as it was when the cases began.
---@param log albedo.Transcript
---@param record albedo.Record
---@param state table
---@return albedo.Call
local function remade(log, record, state)
  local made, options = record.made or { method = record.kind, given = record.geometry }, {}
  for name, value in pairs(made.given or {}) do options[name] = value end
  for _, name in ipairs { "pos", "vel", "spin" } do
    options[name] = state[name]:length() > 0 and state[name] or nil
  end
  options.rot = vector.copy(state.rot):length() > 0 and state.rot or nil
  options.mode = state.mode ~= "dynamic" and state.mode or nil
  for name, value in pairs(options) do
    if log:copy(value) == transcript.UNWRITABLE then options[name] = nil end
  end
  local call = log:call(made.method, options)
  call.result = log:handle(record.body)
  return call
end

---Starts with what the scene did before the cases.
---@param log albedo.Transcript
---@param mark albedo.Mark
---@param is_needed fun(record: albedo.Record): boolean
---@param names table<albedo.Handle, string>? that bodies must have
---@return albedo.Paste
local function begin(log, mark, is_needed, names)
  local stage = log.stage
  local taken = { s = true, vector = true, assert = true, check = true, case = true }
  local self = setmetatable({ lines = {}, names = names or {}, taken = taken }, Paste)
  for _, name in pairs(self.names) do taken[name] = true end
  self.lines[1] = ("scene(%s, function(s)"):format(self:value(stage.name .. ", shrunk", ""))
  if mark.rate ~= 240 then
    self:line("s:timestep(%s)",
      mark.rate % 1 == 0 and "1 / " .. number(mark.rate) or number(mark.dt))
  end
  if mark.gravity then self:call("s:gravity", log:call("gravity", mark.gravity)) end
  for id = 1, mark.count do
    local record = stage.records[id]
    if mark.states[record] and is_needed(record) then
      local call = remade(log, record, mark.states[record])
      self:call("s:" .. call.name, call)
    end
  end
  if next(mark.joints) or mark.followers[1] or mark.before_step[1] then
    self:line "-- Add the joints, paths and forces that the scene has before s:for_all."
  end
  return self
end

---A scene that needs nothing of the file that it came from.
---@param log albedo.Transcript
---@param mark albedo.Mark
---@param calls albedo.Call[]
---@param failed albedo.Failed
---@param since integer the stage's count of uses before they were last played
---@return string
function paste.of_calls(log, mark, calls, failed, since)
  local self = begin(log, mark, function(record)
    return failed.step > mark.steps or failed.name == "at_rest" or (record.used or -1) >= since
  end)
  self:calls(calls, mark.steps, failed.step)
  self:call((failed.negated and "assert.is_not." or "assert.") .. failed.name, failed)
  return table.concat(self.lines, "\n") .. "\nend)"
end

---The text of a function, from its opening bracket.
---@param fn function
---@return string?
local function source_of(fn)
  local where, lines, count = debug.getinfo(fn, "S"), {}, 0
  local file = where.source:find "^@" and read_text(where.source:sub(2), MOST_MEGABYTES)
  for line in (file and file .. "\n" or ""):gmatch "(.-)\n" do
    count = count + 1
    if count >= where.linedefined and count <= where.lastlinedefined then
      lines[#lines + 1] = line
    end
  end
  local text, found = table.concat(lines, "\n"), nil
  for start in (lines[1] or ""):gmatch "%f[%w_]function[%s%w_.]*()%(" do
    for after in text:gmatch "%f[%w_]end%f[^%w_]()" do
      local candidate =
        after > #text - #lines[#lines] and text:sub(start --[[@as integer]], after - 1)
      found = candidate and load("return function" .. candidate) and candidate or found
    end
  end
  return found and (found:gsub("\n" .. lines[1]:match "^%s*", "\n  "))
end

---A scene that calls `check` on the case. It goes in the same file, whose functions it may use.
---@param log albedo.Transcript
---@param mark albedo.Mark
---@param drawn { case: any, calls: albedo.Call[] } the case, and the calls that `draw` made
---@param check function
---@return string
function paste.of_case(log, mark, drawn, check)
  local names, locals = {}, {}
  for i = 1, debug.getinfo(check, "u").nups do
    local name, value = debug.getupvalue(check, i)
    value = is_name(name) and name ~= "_ENV" and log:copy(value)
    if transcript.is_handle(value) and not names[value] then
      names[value] = name
    elseif value and value ~= transcript.UNWRITABLE then
      table.insert(locals, { name, value })
    end
  end
  local self = begin(log, mark, function() return true end, names)
  for _, one in ipairs(locals) do self.taken[one[1]] = true end
  self:calls(drawn.calls, mark.steps, mark.steps)
  self.typed = true
  for _, one in ipairs(locals) do self:line("local %s = %s", one[1], self:value(one[2], "  ")) end
  if drawn.case == transcript.UNWRITABLE then
    self:line "local case -- It holds a function or an object, so it cannot be written here."
  else
    self:line("local case = %s", self:value(drawn.case, "  "))
  end
  if table.concat(self.lines):find "vector%.%a+%(" then
    table.insert(self.lines, 2, '  local vector = require "albedo.scene.vector"')
  end
  local source = source_of(check)
  if source then self:line("local function check%s", source) end
  self:line "assert(check(case) ~= false)"
  return table.concat(self.lines, "\n") .. "\nend)"
end

return paste
