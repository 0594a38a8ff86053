-- Breakpoints for a mod, in a game that has the option `develop`. Copy this file to the mod.
-- At a breakpoint, Lua's own prompt opens in the game's terminal; "cont" goes on.
-- luacheck: globals here
local debugger = {}

---@type table<integer, table<string, boolean>> the files that have a breakpoint, by its line
local breakpoints = {}

---The upvalues and local variables of the function that called the hook.
---@return table<string, any>
local function variables()
  local found, stopped = {}, debug.getinfo(3, "f").func
  for i = 1, debug.getinfo(stopped, "u").nups do
    local name, value = debug.getupvalue(stopped, i)
    found[name] = value
  end
  for i = 1, math.huge do
    local name, value = debug.getlocal(3, i)
    if not name then break end
    found[name] = value
  end
  return found
end

---@param line integer
local function on_line(_, line)
  local file = breakpoints[line] and debug.getinfo(2, "S").source:match "^@[^/]*/(.*)"
  if not file or not breakpoints[line][file] then return end
  here = variables() ---@diagnostic disable-line: lowercase-global
  print(debug.traceback(("stopped at %s:%d"):format(file, line), 2))
  debug.debug()
  here = nil ---@diagnostic disable-line: lowercase-global
end

---Stops whenever that line is reached. For a line in a task, call it from that task.
---@param file string as in "lib/util.lua"
---@param line integer
function debugger.break_at(file, line)
  breakpoints[line] = breakpoints[line] or {}
  breakpoints[line][file] = true
  debug.sethook(on_line, "l")
end

return debugger
