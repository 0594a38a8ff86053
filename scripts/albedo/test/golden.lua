-- Golden traces: a scene's state at each step, as JSON Lines. docs/running.md has the format.
local json = require "dkjson"
local output = require "albedo.output"
local tolerance_of = require("albedo.test.tolerance").of
local vector = require("albedo.test.explain").vector

local golden = {}

local FORMAT, VERSION = "albedo-trace", 2
-- The observer's hook at which each version takes a step's line.
local MOMENTS = { "stepped", "leaving" }
local VECTORS = { "pos", "rot", "vel", "spin" }
local AXES = { "x", "y", "z", "w" }
local LONGEST_LINE, CHUNK = 64 * 1024 * 1024, 1024 * 1024

---@class albedo.Trace
---@field moment ("stepped"|"leaving")? when `add` is to be called; never, if only the end counts
---@field add fun(self: albedo.Trace, frame: table): string? gives the problem, if any
---@field close fun(self: albedo.Trace, frame: table?): string? with the last frame, if it passed

---@param value number
---@return string digits that read back as the same number; JSON has no words for the others
local function number(value)
  if value ~= value then return '"nan"' end
  if math.abs(value) == math.huge then return value > 0 and '"inf"' or '"-inf"' end
  local short = ("%.15g"):format(value)
  return tonumber(short) == value and short or ("%.17g"):format(value)
end

---@param value string
---@return string
local function quoted(value) return json.quotestring(output.legal(value)) end

---@param values table<string, any>
---@return string[]
local function sorted_keys(values)
  local keys = {}
  for key in pairs(values) do table.insert(keys, key) end
  table.sort(keys)
  return keys
end

---@param frame table
---@param last boolean?
---@return string
local function encode(frame, last)
  local bodies, values = {}, {}
  for i, body in ipairs(frame.bodies) do
    local parts = { '"name":' .. quoted(body.name or "") }
    for _, field in ipairs(VECTORS) do
      local numbers = {}
      for axis, value in ipairs(vector(body, field) or {}) do numbers[axis] = number(value) end
      table.insert(parts, ('"%s":[%s]'):format(field, table.concat(numbers, ",")))
    end
    bodies[i] = "{" .. table.concat(parts, ",") .. "}"
  end
  for i, name in ipairs(sorted_keys(frame.values)) do
    values[i] = quoted(name) .. ":" .. number(frame.values[name])
  end
  return ('{"step":%d,%s"bodies":[%s],"values":{%s}}'):format(
    frame.step, last and '"end":true,' or "", table.concat(bodies, ","), table.concat(values, ","))
end

---Copies a file to its place, whole or not at all.
---@param source file*
---@param path string
local function install(source, path)
  local draft = path .. ".part"
  output.make_parents(draft)
  local _ <close> = setmetatable({}, { __close = function() os.remove(draft) end })
  local copy <close> = assert(io.open(draft, "wb"))
  assert(source:seek "set")
  for chunk in source:lines(CHUNK) do assert(copy:write(chunk)) end
  assert(copy:flush())
  assert(os.rename(draft, path))
end

---Writes to a nameless file, so that a scene that fails or crashes leaves the old trace alone.
---@param path string
---@param title string
---@param dt number
---@param end_only boolean?
---@return albedo.Trace
local function recorder(path, title, dt, end_only)
  local file = assert(io.tmpfile())
  ---@param line string
  local function write(line) assert(file:write(line, "\n")) end
  write(('{"format":"%s","version":%d,"scene":%s,"dt":%s%s}')
    :format(FORMAT, VERSION, quoted(title), number(dt), end_only and ',"end_only":true' or ""))
  return {
    moment = not end_only and MOMENTS[VERSION] or nil,
    add = function(_, frame) write(encode(frame)) end,
    close = function(_, frame)
      local _ <close> = file
      local ok, problem = pcall(function()
        if not frame then return end
        write(encode(frame, true))
        install(file, path)
      end)
      return not ok and ("cannot write the golden trace %s: %s"):format(path, problem) or nil
    end,
  }
end

---@param got any
---@param wanted any
---@param tolerance number
---@return string? difference
local function number_difference(got, wanted, tolerance)
  local both = type(got) == "number" and type(wanted) == "number"
  if got == wanted or tolerance == math.huge then return nil end
  if both and math.abs(got - wanted) <= tolerance then return nil end
  ---@param value any
  ---@return string
  local function show(value)
    if type(value) == "number" then return number(value) end
    return value == nil and "nothing" or json.encode(value) --[[@as string]]
  end
  local off = both and tolerance > 0
    and (" (off by %.3g; the tolerance is %g)"):format(math.abs(got - wanted), tolerance)
  return ("got %s, wanted %s%s"):format(show(got), show(wanted), off or "")
end

---q and -q are one rotation.
---@param got any[]
---@param wanted any[]
local function align_rotation(got, wanted)
  local dot = 0
  for i = 1, 4 do
    if type(got[i]) ~= "number" or type(wanted[i]) ~= "number" then return end
    dot = dot + got[i] * wanted[i]
  end
  for i = 1, dot < 0 and 4 or 0 do got[i] = -got[i] end
end

---@param value any
---@return table
local function as_table(value) return type(value) == "table" and value or {} end

---@param got table
---@param wanted table
---@param index integer
---@param limits albedo.Tolerances
---@return string? difference
local function body_difference(got, wanted, index, limits)
  local renamed = number_difference(got.name, wanted.name, 0)
  if renamed then return ("the name of body %d: %s"):format(index, renamed) end
  align_rotation(got.rot, as_table(wanted.rot))
  for _, field in ipairs(VECTORS) do
    for i, axis in ipairs(AXES) do
      local difference = number_difference(got[field][i], as_table(wanted[field])[i],
        tolerance_of(limits, field, axis))
      if difference then
        local name = got.name ~= "" and got.name or "body " .. index
        return ("%s.%s.%s: %s"):format(name, field, axis, difference)
      end
    end
  end
  return nil
end

---@param got table a decoded line
---@param wanted table
---@return string? difference
local function step_difference(got, wanted)
  if got["end"] and not wanted["end"] then return "the scene ends, but the trace goes on" end
  if wanted["end"] and not got["end"] then return "the scene goes on, but the trace has ended" end
  local difference = number_difference(got.step, wanted.step, 0)
  return difference and "the step's number: " .. difference
end

---@param got table a decoded line
---@param wanted table
---@param limits albedo.Tolerances
---@return string? difference the first
local function state_difference(got, wanted, limits)
  local bodies, values = as_table(wanted.bodies), as_table(wanted.values)
  if #got.bodies ~= #bodies then
    return ("the number of bodies: got %d, wanted %d"):format(#got.bodies, #bodies)
  end
  for i, body in ipairs(got.bodies) do
    local difference = body_difference(body, as_table(bodies[i]), i, limits)
    if difference then return difference end
  end
  for _, names in ipairs { got.values, values } do
    for _, name in ipairs(sorted_keys(names)) do
      local limit = tolerance_of(limits, "values", name)
      local difference = number_difference(got.values[name], values[name], limit)
      if difference then return ("the plot '%s': %s"):format(name, difference) end
    end
  end
  return nil
end

---@param line string
---@return table? object
local function decode(line)
  if #line > LONGEST_LINE then return nil end
  local ok, value, after = pcall(json.decode, line)
  return ok and type(value) == "table" and not line:find("%S", after) and value or nil
end

---@param header table
---@param dt number? nil if it may differ
---@return string? problem
local function header_problem(header, dt)
  if header.format ~= FORMAT then
    return ('this is not a golden trace: its first line must be {"format":"%s",...}'):format(FORMAT)
  end
  if not MOMENTS[header.version] then
    local message = "this trace is of version %s, and Albedo reads versions 1 to %d"
    return message:format(json.encode(header.version), VERSION)
  end
  local difference = dt and number_difference(dt, header.dt, dt * 1e-9)
  return difference and "the length of a step differs: " .. difference
end

---@param line string the first
---@return string? problem
local function saving_problem(line)
  if line:find "^\xFF\xFE" or line:find "^\xFE\xFF" then
    return "this golden trace is in UTF-16; save it as UTF-8"
  end
  return line:find "}\r+{" and "this golden trace's lines end in CR; save it with LF or CRLF"
end

---@class albedo.Comparer: albedo.Trace
---@field path string
---@field limits albedo.Tolerances
---@field end_only boolean?
---@field file file*?
---@field line integer
---@field problem string? which keeps any step from being compared
local Comparer = {}
Comparer.__index = Comparer

---@return string? line the next that is not blank
function Comparer:read()
  while true do
    local line = self.file:read "l"
    if not line then return nil end
    self.line = self.line + 1
    line = line:gsub("^\xEF\xBB\xBF", ""):gsub("\r$", "")
    if line:find "%S" then return line end
  end
end

---@param problem string
---@return string
function Comparer:placed(problem)
  return ("%s:%d: %s"):format(self.path, math.max(self.line, 1), problem)
end

---@return string? line the one that is marked as the end
function Comparer:read_to_end()
  for line in self.read, self do
    if line:find '"end"' and (decode(line) or {})["end"] then return line end
  end
  return nil
end

---@param frame table
---@param last boolean?
---@return string? problem
function Comparer:add(frame, last)
  local got, line = encode(frame, last), (self.end_only and self.read_to_end or self.read)(self)
  if got == line then return nil end
  if not line then return self:placed "the golden trace is cut short" end
  local ours, wanted = assert(decode(got)), decode(line)
  if not wanted then return self:placed "this line of the golden trace is not a JSON object" end
  local difference = not self.end_only and step_difference(ours, wanted)
    or state_difference(ours, wanted, self.limits)
  local message = "left its golden trace at step %d: %s\nsee %s:%d"
  return difference and message:format(frame.step, difference, self.path, self.line)
end

---@param frame table?
---@return string? problem
function Comparer:close(frame)
  local problem = self.problem or frame and self:add(frame, true)
  if frame and not problem and self:read() then
    problem = self:placed "the golden trace has more after its end"
  end
  if self.file then self.file:close() end
  return problem
end

---@param path string
---@param title string
---@param dt number
---@param settings albedo.TestOptions
---@return albedo.Trace
function golden.open(path, title, dt, settings)
  if settings.record then return recorder(path, title, dt, settings.end_only) end
  local file, problem = io.open(path, "rb")
  local self = setmetatable({ path = path, limits = settings.limits, file = file, line = 0 },
    Comparer)
  if file then
    local first = self:read() or ""
    local header = decode(first) or {}
    self.end_only = settings.end_only or header.end_only == true
    problem = saving_problem(first) or header_problem(header, not self.end_only and dt or nil)
    self.problem = problem and self:placed(problem)
    self.moment = not (problem or self.end_only) and MOMENTS[header.version] or nil
  else
    self.problem = ("no golden trace: %s (--record writes it)"):format(problem)
  end
  return self
end

return golden
