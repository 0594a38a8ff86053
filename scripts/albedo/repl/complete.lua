-- Completes the name before the cursor.
local albedo = require "albedo"
local members = require "albedo.repl.members"
local registry = require "albedo.repl.registry"

---What `member[index]` is, as far as types and plain tables tell.
---@param member albedo.Member
---@param index string
---@return albedo.Member
local function element_of(member, index)
  local element = { kind = "field", name = "", doc = "" }
  local T, array = albedo.typeof(member.value)
  if type(member.value) == "table" then
    element.value = rawget(member.value, tonumber(index))
  else
    element.type = array and T or registry.target(member.type)
  end
  return element
end

---@param path string such as "a.b[1].c"
---@return albedo.Member?
local function follow(path)
  ---@type albedo.Member?
  local member = { kind = "field", name = "_G", doc = "", value = _G }
  for step in path:gmatch "[^.]+" do
    member = member and members.of_member(member)[step:match "^[%w_]*"]
    for index in step:gmatch "%[(.-)%]" do member = member and element_of(member, index) end
  end
  return member
end

---The chain of names and indices that ends `text`.
---@param text string
---@return string
local function last_path(text)
  local backwards, at = text:reverse(), 1
  while true do
    local after = backwards:match("^[%w_]+%.?()", at) or backwards:match("^%b][()", at)
    if not after then return text:sub(#text - at + 2) end
    at = after
  end
end

---@param line string
---@param cursor integer the number of bytes before it
---@return string[] names those that the word before the cursor may become
return function(line, cursor)
  local before, word = line:sub(1, cursor):match "^(.-)([%w_]*)$"
  local separator = not before:find "%.%.$" and before:match "[.:]$"
  local path = separator and last_path(before:sub(1, -2)) or ""
  local owner = (not separator or path:find "^[%a_]") and follow(path)
  if not owner then return {} end
  return members.names(members.of_member(owner), function(member)
    return member.name:sub(1, #word) == word and member.name:find "^[%a_][%w_]*$"
      and (separator ~= ":" or member.kind == "method" or member.kind == "function")
  end)
end
