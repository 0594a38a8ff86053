-- Where the REPL's lines come from: a line editor on a terminal, and else standard input.
local complete = require "albedo.repl.complete"
local host = require "albedo.host"
local terminal = require "albedo.repl.terminal"

local input = {}

---@class albedo.Input
---Gives nil at the end of the input. Ctrl-C gives an empty line, and true.
---@field read fun(prompt: string): string?, boolean?
---@field call fun(chunk: function, handler: function): boolean, ... as xpcall

---@return string?
local function history_file()
  local home = os.getenv "HOME"
  local path = os.getenv "ALBEDO_HISTORY" or home and home .. "/.albedo_history"
  return path ~= "" and path or nil
end

---@param prompt string
---@return string?
local function read_prompted(prompt)
  io.stdout:write(prompt):flush()
  local line = io.stdin:read "l"
  if not line then io.stdout:write "\n" end
  return line
end

---@param history string?
---@return fun(prompt: string): string?, boolean?
local function editor(history)
  return function(prompt)
    local line, interrupted = terminal.read(prompt, complete)
    if not line then io.stdout:write "\n" end
    if interrupted then return "", true end
    if line and line:find "%S" then terminal.remember(line, history) end
    return line
  end
end

---@return albedo.Input
function input.open()
  if not host.is_terminal(io.stdin) then
    return { read = function() return io.stdin:read "l" end, call = xpcall }
  end
  local history = history_file()
  local can_edit = host.is_terminal(io.stdout)
  if can_edit and not terminal.open(history) then
    io.stderr:write "albedo: no line editing, since libedit.so.2 cannot be loaded\n"
    can_edit = false
  end
  return { read = can_edit and editor(history) or read_prompted, call = terminal.call }
end

return input
