-- The REPL's `help(x)`.
local albedo = require "albedo"
local members = require "albedo.repl.members"
local registry = require "albedo.repl.registry"

local INTRODUCTION = [[
help(x) describes a module, a type, an object or a function.
Tab completes a name, Up and Down go through the history, Ctrl-C stops, and Ctrl-D leaves.]]

local SECTIONS = { { "type", "Types" }, { "field", "Fields" }, { "property", "Properties" },
  { "method", "Methods" }, { "function", "Functions" }, { "constant", "Constants" },
  { "global", "Globals" } }

---@param T albedo.Type
---@param name string
---@return string
local function declaration(T, name)
  local spelling = tostring(T)
  if name == "" then return spelling end
  if spelling:find "[[(]" then
    local open, rest = spelling:match "^(.-%(%*+)(.*)$"
    if not open then open, rest = spelling:match "^(.-) ?(%[.*)$" end
    if open then return open .. (open:find "%*$" and "" or " ") .. name .. rest end
  end
  return spelling .. (spelling:find "%*$" and "" or " ") .. name
end

---The functions of the `albedo` table, as its editor stubs describe them.
---@type table<function, { name: string, parameters: string, doc: string }>
local stubs = {}
do
  local doc
  for line in io.lines(debug.getinfo(1, "S").source:match "^@(.*/)" .. "../stubs/albedo.d.lua") do
    local name, parameters = line:match "^function albedo%.(%w+)%((.*)%)"
    if name then stubs[albedo[name]] = { name = name, parameters = parameters, doc = doc } end
    doc = line:match "^%-%-%-([^@].*)" or doc
  end
end

---How a script calls a function, and its comment.
---@param fn function
---@param name string?
---@param first integer 2 leaves out a method's object
---@return string call
---@return string doc
local function call_of(fn, name, first)
  local bound, passed, results, doc = registry.signature(fn), {}, {}, ""
  if bound then
    name, doc = name or bound.name, bound.doc
    if bound.type.kind ~= "void" then results[1] = tostring(bound.type) end
    for _, parameter in ipairs(bound) do
      local words, T = parameter.attributes, parameter.type
      if parameter.passed then
        local text = declaration(words.inout and not words.len and registry.target(T) or T,
          parameter.name)
        passed[#passed + 1] = words.nullable and text .. "?" or text
      end
      if words.out or words.inout then
        results[#results + 1] = declaration(registry.target(T), parameter.name)
          .. (words.len and "[]" or "")
      end
    end
  else
    local stub = stubs[fn]
    if stub then return ("%s(%s)"):format(name or stub.name, stub.parameters), stub.doc end
    local info = debug.getinfo(fn, "uS")
    for i = 1, info.nparams do passed[i] = debug.getlocal(fn, i) or "?" end
    if info.isvararg then passed[#passed + 1] = "..." end
    if info.what == "C" then first = 1 end
  end
  return ("%s(%s)%s"):format(name or "function", table.concat(passed, ", ", first),
    results[1] and " -> " .. table.concat(results, ", ") or ""), doc
end

---@param member albedo.Member
---@return string title
---@return string doc
local function title_of(member)
  local value, T = member.value, member.type
  if type(value) == "function" then
    return call_of(value, member.name, member.kind == "method" and 2 or 1)
  end
  if not T then return ("%s: %s"):format(member.name, type(value)), member.doc end
  if member.kind == "type" then return member.name, member.doc end
  if value then return ("%s = %d"):format(member.name, value), member.doc end
  return declaration(T, member.name) .. (member.readonly and " (read-only)" or ""), member.doc
end

---@param indent string
---@param title string
---@param doc string
local function show(indent, title, doc)
  io.stdout:write(indent, title, "\n")
  if doc == "" then return end
  for line in (doc .. "\n"):gmatch "(.-)\n" do
    -- A comment must not steer the terminal.
    io.stdout:write(line == "" and "" or indent .. "    ", (line:gsub("[\0-\31\127]", " ")), "\n")
  end
end

---@param found albedo.Members
---@param order albedo.Field[]? fields and constants as declared
---@param brief boolean? to show only the first line of each comment
local function show_members(found, order, brief)
  local place = {}
  for i, field in ipairs(order or {}) do place[field.name] = i end
  for _, section in ipairs(SECTIONS) do
    local names = members.names(found, function(member) return member.kind == section[1] end)
    if place[names[1]] then table.sort(names, function(a, b) return place[a] < place[b] end) end
    if names[1] then io.stdout:write("\n", section[2], ":\n") end
    for _, name in ipairs(names) do
      local title, doc = title_of(found[name])
      show("  ", title, brief and doc:match "^[^\n]*" or doc)
    end
  end
end

---@param T albedo.Type
local function show_type(T)
  local has_fields = T.kind == "struct" or T.kind == "union" or T.kind == "enum"
  show("", ("%s: %s%s%s"):format(T.name, T.kind,
    T.size > 0 and (", %d bytes"):format(T.size) or "",
    T.base and ", based on " .. T.base.name or ""), T.doc)
  show_members(members.of_type(T), has_fields and albedo.fields(T) or nil)
end

---Prints what is known of a value.
---@param ... any
return function(...)
  if select("#", ...) == 0 then return show("", INTRODUCTION, "") end
  local value = ...
  local T, array = albedo.typeof(value)
  if array then io.stdout:write "An array of " end
  if T or registry.is_type(value) then return show_type(T or value) end
  if type(value) == "function" then return show("", call_of(value, nil, 1)) end
  local _, module = registry.symbols(value)
  show("", module and "module " .. module or "a Lua " .. type(value), "")
  if type(value) == "table" then show_members(members.of_value(value), nil, true) end
end
