-- Reports a mistake at the line of the scene that made it, never at a line of this library.
local mistake = {}

---Whether a file's name, or a line of a traceback, is of this library.
---@param text string
---@return boolean
function mistake.in_library(text)
  return (text:find "albedo/scene%.lua" or text:find "albedo/scene/[%w_]+%.lua") ~= nil
end

---"file:line: " of the innermost call from outside the library.
---@return string
function mistake.position()
  for level = 2, math.maxinteger do
    local frame = debug.getinfo(level, "Sl")
    if not frame then break end
    if frame.currentline > 0 and not mistake.in_library(frame.source) then
      return ("%s:%d: "):format(frame.short_src, frame.currentline)
    end
  end
  return ""
end

---@param format string
---@param ... any
function mistake.raise(format, ...) error(mistake.position() .. format:format(...), 0) end

---Raises unless `ok`.
---@param ok any
---@param what string the method and its argument
---@param wanted string
---@param got any
function mistake.expect(ok, what, wanted, got)
  if ok then return end
  mistake.raise("%s must be %s, got %s", what, wanted, type(got) == "number" and got or type(got))
end

-- An error that already has a position elsewhere, such as in the user's callback, stays as it is.
---@param ok boolean
---@param ... any
---@return any ...
local function results_or_raise(ok, ...)
  if ok then return ... end
  local problem = ...
  if type(problem) ~= "string" then error(problem, 0) end
  local file, message = problem:match "^([^\n]-):%d+: (.*)"
  if file and not mistake.in_library(file) then error(problem, 0) end
  mistake.raise("%s", message or problem)
end

---Wraps each of an engine's functions, so that its errors are at the scene's line.
---@param engine albedo.Engine
---@return albedo.Engine
function mistake.guard(engine)
  local guarded = {}
  for name, call in pairs(engine --[[@as table<string, function>]]) do
    guarded[name] = function(...) return results_or_raise(pcall(call, ...)) end
  end
  return guarded
end

---The fewest insertions, deletions and changes that turn `a` into `b`.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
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

---" (did you mean 'x'?)" for a near miss or a longer form of a name, or else a list of them all.
---@param wrong any
---@param names string[]
---@return string
function mistake.suggestion(wrong, names)
  local text = tostring(wrong):lower():sub(1, 64)
  local sorted = table.move(names, 1, #names, 1, {})
  table.sort(sorted)
  local best, least = nil, math.min(#text, 3)
  for _, name in ipairs(sorted) do
    local gap = #name > 2 and text:sub(1, #name) == name and 2 or math.huge
    gap = math.min(gap, distance(text, name))
    if gap < least then best, least = name, gap end
  end
  if best then return (" (did you mean '%s'?)"):format(best) end
  return (" (there are: %s)"):format(table.concat(sorted, ", "))
end

return mistake
