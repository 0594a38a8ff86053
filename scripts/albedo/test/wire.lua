-- The messages between the runner and a worker: a mark, a length, then a table of plain data.
local wire = {}

-- A worker's descriptors. Standard output is not among them, so a scene may print anything.
wire.REQUESTS, wire.REPLIES, wire.LIFELINE = 3, 4, 5

---Set in the environment of workers, so that `--worker` is no option for anyone else.
wire.MARK = "ALBEDO_TEST_WORKER"

---The most that a pipe holds, so that one read empties it.
wire.CHUNK = 65536

local START, HEADER = "\2", 5

---@param value any
---@param parts string[]
local function append(value, parts)
  if type(value) ~= "table" then
    parts[#parts + 1] = ("%q"):format(value)
    return
  end
  parts[#parts + 1] = "{"
  for key, item in next, value do
    parts[#parts + 1] = ("[%q]="):format(key)
    append(item, parts)
    parts[#parts + 1] = ","
  end
  parts[#parts + 1] = "}"
end

---@param message table
---@return string
function wire.encode(message)
  local parts = { "return" }
  append(message, parts)
  return START .. ("<s4"):pack(table.concat(parts))
end

---Makes a function that takes bytes as they come, and gives the messages that they complete.
---What is no message comes out as an empty table.
---@return fun(bytes: string): table[]
function wire.decoder()
  local buffer = ""
  return function(bytes)
    buffer = buffer .. bytes
    local messages, at = {}, 1
    while at <= #buffer do
      if buffer:sub(at, at) ~= START then return { {} } end
      local body = #buffer - at + 1 - HEADER
      if body < 0 or body < ("<I4"):unpack(buffer, at + 1) then break end
      local text
      text, at = ("<s4"):unpack(buffer, at + 1)
      local ok, message = pcall(load(text, "=message", "t", {}) or error)
      messages[#messages + 1] = ok and type(message) == "table" and message or {}
    end
    buffer = buffer:sub(at)
    return messages
  end
end

return wire
