-- Turns the paths on the command line into a list of scene files.
local choose = require "albedo.test.choose"
local lfs = require "lfs"
local path = require "pl.path"
local uv = require "luv"

local discover = {}

---@class albedo.SceneFile
---@field path string as it was given or found
---@field key string the same however it was given: the path from the current folder
---@field problem string? why it cannot be read

---@param folder string
---@return string[] names sorted, without those that start with . or _
local function visible_names(folder)
  local names = {}
  for name in lfs.dir(folder) do
    if not name:find "^[._]" then table.insert(names, name) end
  end
  table.sort(names)
  return names
end

---@param name string
---@return boolean
local function has_scene_ending(name)
  name = name:lower()
  return not name:find "%.d%.lua$" and (name:find "%.lua$" or name:find "%.scene%.json$") ~= nil
end

-- Links to folders are not followed, since they can form loops.
---@param folder string
---@param inner string its path from the folder that was given, with a slash at the end
---@param options { pattern: string[], exclude: string[] }
---@param found fun(file: string)
local function walk(folder, inner, options, found)
  for _, name in ipairs(visible_names(folder)) do
    local entry = path.join(folder, name)
    local is_folder = lfs.symlinkattributes(entry, "mode") == "directory"
    local paths = { entry, inner .. name, is_folder and inner .. name .. "/" or nil }
    if not choose.matches_file(name, paths, options.exclude) then
      local wanted = #options.pattern == 0 or choose.matches_file(name, paths, options.pattern)
      if is_folder then
        walk(entry, inner .. name .. "/", options, found)
      elseif wanted and has_scene_ending(name) then
        found(entry)
      end
    end
  end
end

---@param options { paths: string[], pattern: string[], exclude: string[] }
---@return albedo.SceneFile[] files each once, in the order given
function discover.files(options)
  local files, seen = {}, {}
  ---@param file string
  ---@param problem string?
  local function found(file, problem)
    local key = path.relpath(file)
    if not seen[key] then table.insert(files, { path = file, key = key, problem = problem }) end
    seen[key] = true
  end
  for _, given in ipairs(options.paths) do
    if path.isdir(given) then
      local ok, problem = pcall(walk, given, "", options, found)
      if not ok then found(given, (tostring(problem):gsub("^.-:%d+: ", ""))) end
    else
      found(given, not path.exists(given) and given .. ": no such file or folder" or nil)
    end
  end
  return files
end

---Every Lua file under a folder is executed, so one that holds all of a user's files is refused.
---@param given string a path from the command line
---@return string? reason
function discover.refusal(given)
  local folder, home = uv.fs_realpath(given), uv.fs_realpath(uv.os_homedir() or "")
  if not folder then return nil end
  local within = home and home:sub(1, #folder + 1) == folder .. "/" and home:sub(#folder + 1)
  local what = folder == "/" and "is the root folder" or folder == home and "is your home folder"
    or within and not within:find "/[._]" and "holds your home folder"
  if not what then return nil end
  return ("%s %s, and every Lua file in it would be executed. Name the folder of your scenes")
    :format(given, what)
end

return discover
