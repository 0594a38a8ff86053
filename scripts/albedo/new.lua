-- `albedo new`: copies a tutorial's starting project from the folder new/.
local host = require "albedo.host"
local lfs = require "lfs"
local output = require "albedo.output"
local path = require "pl.path"

local new = {}

local DONE, FAILED, WRONG_USAGE = 0, 1, 2

local HELP = [[
usage: albedo new KIND FOLDER

Writes a small project into FOLDER, which must be new or empty. Each has a Makefile, settings for
lua-language-server, and a test that `make test` runs.

  script    a C program that Lua scripts
  cpp       a C++ engine that Lua scripts and tests
  physics   a physics engine in C, with scenes that test it
  mods      a game in C, to give mods to

  -h, --help   show this

Exit status: 0 success, 1 the folder is in use or cannot be written, 2 wrong usage.
]]

local KINDS = { script = true, cpp = true, physics = true, mods = true }

local SHARE = path.dirname(path.dirname(host.executable)) .. "/share/albedo"

local EDITOR_SETTINGS = [[
{
  "runtime.version": "Lua 5.4",
  "workspace.preloadFileSize": 5000,
  "workspace.useGitIgnore": false,
  "workspace.library": [%s, "${3rd}/busted/library", "${3rd}/luassert/library"]
}
]]

local IGNORED = "*.so\n*_reflect.*\n*.d.lua\n*.report.json\n/albedo-out/\n/play\n"

---@param text string
---@return string
local function as_json(text)
  return '"' .. text:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
end

---@param folder string
---@return string[]
local function names_in(folder)
  local names = {}
  for name in lfs.dir(folder) do
    if name ~= "." and name ~= ".." then table.insert(names, name) end
  end
  return names
end

---A name that ends with `.in` loses that. The ending keeps tools from taking it for Albedo's own.
---@param files table<string, string> gains each file's text, by its path in the project
---@param folder string
---@param prefix string
local function read_template(files, folder, prefix)
  for _, name in ipairs(names_in(folder)) do
    local source = folder .. "/" .. name
    if path.isdir(source) then
      read_template(files, source, prefix .. name .. "/")
    else
      local file <close> = assert(io.open(source, "rb"))
      files[prefix .. name:gsub("%.in$", "")] = file:read "a"
    end
  end
end

---@param kind string
---@param folder string
---@return string? problem
local function write_project(kind, folder)
  if path.exists(folder) and not path.isdir(folder) then return folder .. " is not a folder" end
  if path.exists(folder) then
    for _, name in ipairs(names_in(folder)) do
      if name ~= ".git" then return ("%s is not empty: it has %s"):format(folder, name) end
    end
  end
  local settings = EDITOR_SETTINGS:format(as_json(SHARE))
  local files = { [".luarc.json"] = settings, [".gitignore"] = IGNORED }
  read_template(files, SHARE .. "/lua/albedo/new/" .. kind, "")
  for name, text in pairs(files) do
    local _, problem = output.write(folder .. "/" .. name, text)
    if problem then return problem end
  end
end

---@param args string[]
---@return string? problem
local function check_usage(args)
  for _, word in ipairs(args) do
    if word:find "^%-" then return ("unknown option '%s'"):format(word) end
  end
  if args[1] and not KINDS[args[1]] then return ("unknown kind '%s'"):format(args[1]) end
  if #args ~= 2 or args[2] == "" then return "name one kind and one folder" end
end

---@param args string[] the words after `albedo new`
---@return integer status
function new.main(args)
  for _, word in ipairs(args) do
    if word == "-h" or word == "--help" then return io.write(HELP) and DONE or FAILED end
  end
  local problem = check_usage(args)
  if problem then
    io.stderr:write("albedo new: ", problem, "\n", HELP)
    return WRONG_USAGE
  end
  problem = write_project(args[1], args[2])
  if problem then
    io.stderr:write("albedo new: ", problem, "\n")
    return FAILED
  end
  io.write(("Wrote %s. Go there, and run: make test\n"):format(args[2]))
  return DONE
end

return new
