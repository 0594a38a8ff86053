-- `albedo repl`: reads Lua from standard input, a statement or an expression at a time.
local help = require "albedo.repl.help"
local input = require "albedo.repl.input"

local repl = {}

local USAGE = [[
usage: albedo repl

Runs Lua line by line, with `albedo` at hand, and prints the value of each expression.
On a terminal, Tab completes names. help(x) describes a module, a type, an object or a function.

Environment:
  ALBEDO_HISTORY  the history file (default: ~/.albedo_history); empty for none
]]

---@param problem any
local function report(problem)
  local described, text = pcall(tostring, problem)
  io.stdout:flush()
  io.stderr:write(described and text or "(an error whose __tostring failed)", "\n")
end

--- Compiles `text` as an expression, or else as statements.
---@param text string
---@return function? chunk
---@return string? problem
---@return boolean? unfinished whether more lines could mend it
local function compile(text)
  local expression, expression_problem = load("return " .. text, "=stdin", "t")
  if expression then return expression end
  local statements, problem = load(text, "=stdin", "t")
  if statements then return statements end
  ---@cast problem string
  ---@cast expression_problem string
  return nil, problem, (problem:find "<eof>$" or expression_problem:find "<eof>$") ~= nil
end

--- Compiles the entry that starts with `text`, reading more lines while it is unfinished.
---@param source albedo.Input
---@param text string
---@return function? chunk
---@return string? problem neither, if Ctrl-C dropped the entry
local function read_entry(source, text)
  while true do
    local chunk, problem, unfinished = compile(text)
    if not unfinished then return chunk, problem end
    local line, interrupted = source.read ">> "
    if interrupted then return end
    if not line then return chunk, problem end
    text = text .. "\n" .. line
  end
end

--- Prints what a protected call gave. Printing runs __tostring, which can fail too.
---@param ok boolean
---@param ... any
local function show(ok, ...)
  if not ok then return report(...) end
  if select("#", ...) == 0 then return end
  local printed, problem = pcall(print, ...)
  if not printed then report(problem) end
end

--- Adds a traceback that stops short of this file's own frames.
---@param problem any
---@return string
local function add_traceback(problem)
  local text = debug.traceback(tostring(problem), 2)
  return text:match "^(.*\n\tstdin:%d+: in [^\n]*)" or text
end

---@param args string[]
---@return integer status
function repl.main(args)
  if args[1] == "--help" or args[1] == "-h" then
    io.stdout:write(USAGE)
    return 0
  elseif args[1] then
    io.stderr:write(("albedo: unexpected argument '%s'\n"):format(args[1]), USAGE)
    return 2
  end

  rawset(_G, "help", help)
  local source = input.open()
  for line in function() return source.read "> " end do
    local chunk, problem = read_entry(source, (line:gsub("^\u{FEFF}", "")))
    if chunk then
      show(source.call(chunk, add_traceback))
    elseif problem then
      report(problem)
    end
  end
  return 0
end

return repl
