-- The shell command that plays one scene again.
local DEFAULTS = require("albedo.test.options").DEFAULTS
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

---@param options albedo.TestOptions
---@return fun(result: albedo.Result): string?
return function(options)
  local start, rest = text.quote(program()) .. " test ", ""
  for _, name in ipairs { "engine", "seed", "timeout", "golden", "tolerance", "out" } do
    local value = options[name]
    if name == "seed" then value = value or os.getenv "ALBEDO_SEED" end
    local recording = options.record and (name == "golden" or name == "tolerance")
    if value and value ~= DEFAULTS[name] and not recording then
      value = text.quote(tostring(value))
      rest = ("%s --%s%s%s"):format(rest, name, value:find "^'?%-" and "=" or " ", value)
    end
  end
  return function(result)
    if result.file == "" then return nil end
    local filter = result.outside and "" or " --filter " .. text.quote(exactly(result.name))
    return start .. text.quote(as_path(result.file)) .. filter .. rest
  end
end
