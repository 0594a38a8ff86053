-- Turns the paths on the command line into a list of scene files.
local lfs = require "lfs"
local path = require "pl.path"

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

-- Links to folders are not followed, since they can form loops.
---@param folder string
---@param found fun(file: string)
local function walk(folder, found)
  for _, name in ipairs(visible_names(folder)) do
    local entry = path.join(folder, name)
    if lfs.symlinkattributes(entry, "mode") == "directory" then
      walk(entry, found)
    elseif name:find "%.scene%.json$" or name:find "%.lua$" and not name:find "%.d%.lua$" then
      found(entry)
    end
  end
end

---@param paths string[]
---@return albedo.SceneFile[] files each once, in the order given
return function(paths)
  local files, seen = {}, {}
  ---@param file string
  ---@param problem string?
  local function found(file, problem)
    local key = path.relpath(file)
    if not seen[key] then table.insert(files, { path = file, key = key, problem = problem }) end
    seen[key] = true
  end
  for _, given in ipairs(paths) do
    if path.isdir(given) then
      local ok, problem = pcall(walk, given, found)
      if not ok then found(given, (tostring(problem):gsub("^.-:%d+: ", ""))) end
    else
      found(given, not path.exists(given) and given .. ": no such file or folder" or nil)
    end
  end
  return files
end
