-- What the writers of reports and pictures share.
local path = require "pl.path"

local output = {}

local REPLACEMENT = "\u{FFFD}"

---Replaces what XML has no way to write: most control characters, and bytes that are not UTF-8.
---@param text string
---@param replacement string? by default, U+FFFD
---@return string
function output.legal(text, replacement)
  replacement = replacement or REPLACEMENT
  local parts, from = {}, 1
  while true do
    local _, bad = utf8.len(text, from)
    table.insert(parts, text:sub(from, bad and bad - 1))
    if not bad then break end
    from = bad + 1
  end
  local valid = table.concat(parts, replacement):gsub("\xEF\xBF[\xBE\xBF]", replacement)
  return (valid:gsub("[\0-\8\11\12\14-\31]", replacement))
end

---A name beside `name` that no other process is using. It is short, since `name` may be as long
---as the system allows.
---@param name string
---@return string
local function draft_name(name)
  local unique = os.tmpname()
  os.remove(unique)
  return path.join(path.dirname(name), "." .. path.basename(unique) .. ".part")
end

---@param name string
---@param text string
---@return string? problem
local function write_plainly(name, text)
  local file, problem = io.open(name, "wb")
  if not file then return problem and problem:sub(#name + 3) end
  local _, write_problem = file:write(text)
  local _, close_problem = file:close()
  return write_problem or close_problem
end

---Makes the folders above a file. Another process may be making them too, so a failure is left
---for whoever opens the file to report.
---@param name string
function output.make_parents(name)
  for after in name:gmatch "[^/]()/" do path.mkdir(name:sub(1, after - 1)) end
end

---Writes a file whole or not at all, making its folder if need be.
---@param name string
---@param text string
---@return true? written
---@return string? problem
function output.write(name, text)
  output.make_parents(name)
  local problem
  if path.islink(name) or path.exists(name) and not path.isfile(name) then
    problem = write_plainly(name, text) -- a rename would replace the link, device or pipe
  else
    local draft = draft_name(name)
    problem = write_plainly(draft, text) or select(2, os.rename(draft, name))
    if problem then os.remove(draft) end
  end
  if problem then return nil, ("cannot write %s: %s"):format(name, problem) end
  return true
end

return output
