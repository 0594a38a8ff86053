-- Reports a mistake at the line of the scene that made it, never at a line of this library.
local mistake = {}

---What other engines call things.
local SYNONYMS = {
  angular_velocity = "spin", bounce = "restitution", orientation = "rot", length = "height",
  tolerance = "within", type = "kind", extents = "size", path = "file", direction = "axis",
}

---Whether a file's name, or a line of a traceback, is of this library.
---@param text string
---@return boolean
function mistake.in_library(text)
  return (text:find "albedo/scene%.lua" or text:find "albedo/scene/[%w_]+%.lua"
    or text:find "albedo/test/[%w_]+%.lua") ~= nil
end

---Where the latest scene was defined. It stands in for a line that a tail call has erased.
---@type debuginfo?
mistake.scene_line = nil

---The innermost call from outside the library.
---@return debuginfo?
function mistake.caller()
  for level = 2, math.maxinteger do
    local frame = debug.getinfo(level, "Sl")
    if not frame or frame.source:find "/busted/core%.lua$" then
      return mistake.scene_line or frame
    end
    local is_ours = mistake.in_library(frame.source) or frame.source:find "/luassert/%a+%.lua$"
    if frame.currentline > 0 and not is_ours then return frame end
  end
end

---"file:line: " of that call.
---@return string
function mistake.position()
  local frame = mistake.caller()
  return frame and ("%s:%d: "):format(frame.short_src, frame.currentline) or ""
end

---Makes `call(fn, ...)`, which Lua, busted and luassert all take for a call from that line.
---@param source string a chunk's name, such as "@file"
---@param line integer
---@return fun(fn: any, ...): any
function mistake.calling_from(source, line)
  local code = ("\n"):rep(line - 1) .. "return function(fn, ...) return (fn(...)) end"
  return assert(load(code, source, "t", {}))()
end

---The same, for the line that called the library.
---@return fun(fn: any, ...): any
function mistake.calling_from_caller()
  local caller = assert(mistake.caller())
  return mistake.calling_from(caller.source, caller.currentline)
end

---Calls `check(...)` for one entry of a table. A table from a data file has `line_of` and `source`
---in its metatable, and a mistake is then at the entry's own line.
---@param container table
---@param key any
---@param check function free of side effects
---@param ... any
---@return any
function mistake.at_entry(container, key, check, ...)
  local origin = getmetatable(container)
  if type(origin) ~= "table" or not origin.line_of then return check(...) end
  local ok, result = pcall(check, ...)
  if ok then return result end
  return mistake.calling_from(origin.source, origin.line_of[key] or origin.line)(check, ...)
end

---@param format string
---@param ... any
function mistake.raise(format, ...) error(mistake.position() .. format:format(...), 0) end

---A value, as an error shows it.
---@param value any
---@return string
function mistake.show(value)
  if value ~= value then return "nan" end
  if type(value) == "string" then return ("the string '%s'"):format(value:sub(1, 40)) end
  local plain = type(value) == "number" or type(value) == "boolean"
  return plain and tostring(value) or type(value)
end

---Raises unless `ok`.
---@param ok any
---@param what string the method and its argument
---@param wanted string
---@param got any
function mistake.expect(ok, what, wanted, got)
  if ok then return end
  mistake.raise("%s must be %s, got %s", what, wanted, mistake.show(got))
end

-- An error from the scene's own file, as in a callback, stays as it is. One from a user's adapter
-- keeps that position too.
---@param ok boolean
---@param ... any
---@return any ...
local function results_or_raise(ok, ...)
  if ok then return ... end
  local problem = ...
  if type(problem) ~= "string" then error(problem, 0) end
  local file, message = problem:match "^([^\n]-):%d+: (.*)"
  if file == (mistake.caller() or {}).short_src then error(problem, 0) end
  mistake.raise("%s", file and mistake.in_library(file) and message or problem)
end

---Wraps each of an engine's functions, so that its errors are at the scene's line.
---@param engine albedo.Engine
---@return albedo.Engine
function mistake.guard(engine)
  local guarded = {}
  for name, member in pairs(engine --[[@as table<string, any>]]) do
    if name == "methods" and type(member) == "table" then member = mistake.guard(member) end
    local function call(...) return results_or_raise(pcall(member, ...)) end
    guarded[name] = type(member) == "function" and call or member
  end
  return guarded
end

---The fewest insertions, deletions and changes that turn `a` into `b`.
---@param a string
---@param b string
---@return integer
function mistake.distance(a, b)
  local above = {}
  for j = 0, #b do above[j] = j end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      local change = a:byte(i) == b:byte(j) and 0 or 1
      row[j] = math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + change)
    end
    above = row
  end
  return above[#b]
end

---@param text string
---@return string sorted
local function letters(text)
  local bytes = { text:byte(1, -1) }
  table.sort(bytes)
  return string.char(table.unpack(bytes))
end

---" (did you mean 'x'?)" for a near miss or a longer form of a name, or else a list of them all.
---@param wrong any
---@param names table<string, any> its keys are the names
---@return string
function mistake.suggestion(wrong, names)
  local text = tostring(wrong):lower():sub(1, 64)
  local sorted = {}
  for name in pairs(names) do table.insert(sorted, name) end
  table.sort(sorted)
  if names[SYNONYMS[text]] then return (" (did you mean '%s'?)"):format(SYNONYMS[text]) end
  local best, least = nil, math.min(#text, 3)
  for _, name in ipairs(sorted) do
    local gap = #name > 2 and text:sub(1, #name) == name and 2 or math.huge
    gap = math.min(gap, mistake.distance(text, name))
    if gap == 2 and letters(name) == letters(text) then gap = 0.5 end -- "setp" for "step"
    if gap < least then best, least = name, gap end
  end
  if best then return (" (did you mean '%s'?)"):format(best) end
  return (" (there are: %s)"):format(table.concat(sorted, ", "))
end

return mistake
