-- Reads a text file as any editor may have saved it.
local MEGABYTE = 1 << 20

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
  return (text:gsub("^\239\187\191", ""):gsub("\r+\n", "\n"):gsub("\r", "\n"))
end
