-- The shell command that plays one scene again.
local command_line = require "albedo.test.options"
local host = require "albedo.host"
local legal = require("albedo.output").legal
local text = require "albedo.test.text"
local uv = require "luv"

---The shortest usual way to name this executable.
---@return string
local function program()
  for folder in (os.getenv "PATH" or ""):gmatch "[^:]+" do
    local found = uv.fs_realpath(folder .. "/albedo")
    if found == host.executable then return "albedo" end
    if found then break end
  end
  local here = uv.cwd() .. "/"
  if host.executable:sub(1, #here) ~= here then return host.executable end
  return "./" .. host.executable:sub(#here + 1)
end

---A pattern for just this name. A byte that cannot be shown is matched by `.`.
---@param name string
---@return string
local function exactly(name)
  local escaped = name:gsub("[%^$().%[%]*+?%%-]", "%%%0")
  local shown = escaped:gsub("\xC2[\x80-\x9F]", ".."):gsub("\xEF\xBF[\xBE\xBF]", "...")
  return "^" .. legal(shown, "."):gsub("%c", ".") .. "$"
end

---@param word string
---@return string word which is not taken for an option
local function as_path(word) return (word:gsub("^%-", "./-")) end

---@param name string
---@param value any true for a flag, and a list for an option that was repeated
---@return string words with a space before each
local function words_for(name, value)
  if not value or value == command_line.DEFAULTS[name] then return "" end
  if value == true then return " " .. command_line.flag(name) end
  local words = ""
  for _, item in ipairs(type(value) == "table" and value or { value }) do
    item = text.quote(tostring(item))
    words = words .. " " .. command_line.flag(name) .. (item:find "^'?%-" and "=" or " ") .. item
  end
  return words
end

---@param options albedo.TestOptions
---@return fun(result: albedo.Result): string?
return function(options)
  local start = text.quote(program()) .. " test "
  local rest = words_for("timeout", options.timeout) .. words_for("strict", options.strict)
    .. words_for("dt", options.dt)
  for _, name in ipairs(options.record and {} or { "golden", "tolerance", "end_only" }) do
    rest = rest .. words_for(name, options[name])
  end
  rest = rest .. words_for("out", options.out)
  return function(result)
    if result.file == "" then return nil end
    local filter = not result.outside and exactly(result.title or result.name)
    local seed = result.seed or options.seed or os.getenv "ALBEDO_SEED"
    return start .. text.quote(as_path(result.file)) .. words_for("filter", filter)
      .. words_for("engine", options.engine) .. words_for("seed", seed) .. rest
  end
end
