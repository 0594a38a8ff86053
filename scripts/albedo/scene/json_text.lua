-- Decodes JSON, with comments and trailing commas. dkjson alone would keep no lines, and would
-- take a missing comma or colon in silence.
local dkjson = require "dkjson"
local lpeg = require "lpeg"

local P, R, S, V = lpeg.P, lpeg.R, lpeg.S, lpeg.V
local C, Cp, Ct = lpeg.C, lpeg.Cp, lpeg.Ct

local MAX_DEPTH = 20

---The metatable of each object and list.
---@class albedo.JsonOrigin
---@field source string
---@field line integer
---@field line_of table<any, integer>
---@field is_list boolean

---@param at integer
---@param problem string
local function refuse(at, problem) error({ at = at, problem = problem }) end

---Matches nothing, and says what should have been there.
---@param wanted string
---@return any pattern
local function expected(wanted)
  return P(function(text, at)
    local found = text:match("^[%w_.+-]+", at) or text:match("^" .. utf8.charpattern, at)
    local got = found and ("'%s'"):format(found:sub(1, 40)) or "the end of the file"
    refuse(at, ("expected %s, got %s"):format(wanted, got))
  end)
end

local comment = "//" * (1 - P "\n") ^ 0 + "/*" * (1 - P "*/") ^ 0 * "*/"
local space = (S " \t\n" + comment) ^ 0
local digits, hex = R "09" ^ 1, R("09", "af", "AF")
local number = P "-" ^ -1 * ("0" + digits) * ("." * digits) ^ -1
  * (S "eE" * S "+-" ^ -1 * digits) ^ -1
local escape = "\\" * (S '"\\/bfnrt' + "u" * hex * hex * hex * hex
  + expected "an escape (write a backslash as \\\\)")
local text_in_quotes = '"' * (escape + (1 - S '"\n')) ^ 0
  * ('"' + P(function(_, at) refuse(at, "this string has no closing quote") end))
local scalar = text_in_quotes + (number + "true" + "false" + "null") * -(R("09", "az", "AZ") + ".")

local depth = 0
local deeper = P(function(_, at)
  depth = depth + 1
  if depth > MAX_DEPTH then refuse(at, ("values may be nested %d deep"):format(MAX_DEPTH)) end
  return true
end)
local shallower = P(function()
  depth = depth - 1
  return true
end)

---@param open string
---@param item any pattern
---@param close string
---@return any pattern
local function container(open, item, close)
  local items = #P(close) + item * ("," * space * (#P(close) + item)) ^ 0
  return C(open) * deeper * space * items * (close + expected(("',' or '%s'"):format(close)))
    * shallower
end

-- A node is { position, token, children... }; an object's children are keys and values in turn.
local document = space * P {
  "value",
  value = Ct(Cp() * (C(scalar) + container("[", V "value", "]") + container("{", V "pair", "}")))
    * space + expected "a value",
  pair = (Ct(Cp() * C(text_in_quotes)) + expected "a name in double quotes") * space
    * (":" + expected "':'") * space * V "value",
} * (P(-1) + expected "the end of the file")

---Positions must be asked for in order.
---@param text string
---@return fun(at: integer): integer
local function line_counter(text)
  local line, line_end = 1, text:find("\n", 1, true)
  return function(at)
    while line_end and line_end < at do
      line, line_end = line + 1, text:find("\n", line_end + 1, true)
    end
    return line
  end
end

---@param node table
---@param source string
---@param line_at fun(at: integer): integer
---@return any
local function build(node, source, line_at)
  local at, token = node[1], node[2]
  if token ~= "[" and token ~= "{" then return (dkjson.decode(token)) end
  local origin = { source = source, line = line_at(at), line_of = {}, is_list = token == "[" }
  local value = setmetatable({}, origin)
  for i = 3, #node, origin.is_list and 1 or 2 do
    local key = origin.is_list and i - 2 or dkjson.decode(node[i][2])
    if origin.line_of[key] then refuse(node[i][1], ("'%s' is given twice"):format(key)) end
    origin.line_of[key] = line_at(node[i][1])
    value[key] = build(node[origin.is_list and i or i + 1], source, line_at)
    if origin.is_list and value[key] == nil then refuse(node[i][1], "a list cannot hold null") end
  end
  return value
end

---A null member is left out.
---@param text string
---@param path string
---@return any value
---@return string? problem
return function(text, path)
  depth = 0
  local ok, result = pcall(function()
    local is_utf8, at = utf8.len(text)
    if not is_utf8 then refuse(at --[[@as integer]], "save this file as UTF-8") end
    return build(document:match(text), "@" .. path, line_counter(text))
  end)
  if ok then return result end
  if type(result) ~= "table" then error(result, 0) end
  return nil, ("%s:%d: %s"):format(path, line_counter(text)(result.at), result.problem)
end
