-- Reads a text file as any editor may have saved it.
local lpeg = require "lpeg"

local MEGABYTE = 1 << 20

-- This is several times as fast as string.gsub, which tells on a large mesh.
local CR = lpeg.P "\r"
local line_ends = lpeg.Cs(((1 - CR) ^ 1 + (CR ^ 1 * "\n" + CR) / "\n") ^ 0)

---@param bytes string after the byte order mark
---@param unit string a format for string.unpack
---@return string
local function from_utf16(bytes, unit)
  local characters, at = {}, 1
  while at < #bytes do
    local code
    code, at = unit:unpack(bytes, at)
    if code & 0xfc00 == 0xd800 and at < #bytes then
      local low
      low, at = unit:unpack(bytes, at)
      code = 0x10000 + ((code & 0x3ff) << 10 | low & 0x3ff)
    end
    characters[#characters + 1] = utf8.char(code)
  end
  return table.concat(characters)
end

local UTF16_UNITS = { ["\255\254"] = "<I2", ["\254\255"] = ">I2" }

---The text in UTF-8, with no byte order mark and with "\n" at the ends of lines.
---@param path string
---@param megabytes integer the most that it may hold
---@return string? text
---@return string? problem
return function(path, megabytes)
  local file <close>, problem = io.open(path, "rb")
  if not file then return nil, problem end
  local pieces = {}
  repeat
    local piece, failure = file:read(MEGABYTE)
    if failure then return nil, ("%s: %s"):format(path, failure) end
    pieces[#pieces + 1] = piece
    if #pieces > megabytes then return nil, ("%s: it is over %d MB"):format(path, megabytes) end
  until not piece
  local text = table.concat(pieces)
  local unit = UTF16_UNITS[text:sub(1, 2)]
  if unit then text = from_utf16(text:sub(3), unit) end
  if text:find("\0", 1, true) then return nil, path .. ": it is not text; save it as UTF-8" end
  if text:sub(1, 3) == "\239\187\191" then text = text:sub(4) end
  return text:find("\r", 1, true) and line_ends:match(text) or text
end
