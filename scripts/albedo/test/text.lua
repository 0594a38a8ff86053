-- Makes users' text safe for the places that it goes.
local legal = require("albedo.output").legal

local text = {}

local REPLACEMENT = "\u{FFFD}"

---Text that XML can hold and that cannot steer a terminal. Tabs and line feeds stay.
---@param bytes string
---@return string
function text.printable(bytes)
  local lines = legal(bytes):gsub("\r\n?", "\n")
  return (lines:gsub("\xC2[\x80-\x9F]", REPLACEMENT):gsub("\127", REPLACEMENT))
end

---@param bytes string
---@return string line printable, and with no line feed
function text.line(bytes) return (text.printable(bytes):gsub("\n", " ")) end

---@param bytes string
---@param prefix string
---@return string lines printable, each with the prefix and a line feed
function text.indent(bytes, prefix)
  local lines = text.printable(bytes):gsub("\n$", "")
  return prefix .. lines:gsub("\n", "\n" .. prefix) .. "\n"
end

---One word of a POSIX shell's command.
---@param word string
---@return string
function text.quote(word)
  if word:find "^[%w_./:+,@-]+$" then return word end
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---A part of a file's name that is safe on any system.
---@param name string
---@param length integer
---@return string
function text.slug(name, length)
  local slug = name:lower():gsub("[^a-z0-9]+", "-"):sub(1, length):match "^-?(.-)-?$"
  return slug ~= "" and slug or "scene"
end

---64-bit FNV-1a of the bytes and a zero.
---@param bytes string
---@param before integer? the hash of what comes before them
---@return integer
function text.hash(bytes, before)
  local hash = before or 0xcbf29ce484222325
  for i = 1, #bytes + 1 do hash = (hash ~ (bytes:byte(i) or 0)) * 0x100000001b3 end
  return hash
end

return text
