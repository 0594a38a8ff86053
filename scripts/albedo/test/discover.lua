-- Turns the paths on the command line into a list of scene files.
local lfs = require "lfs"
local path = require "pl.path"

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
    elseif name:find "%.lua$" and not name:find "%.d%.lua$" then
      found(entry)
    end
  end
end

---@param paths string[]
---@return string[] files each once, in the order given
---@return albedo.Result[] errors one for each path that cannot be read
return function(paths)
  local files, errors, seen = {}, {}, {}
  ---@param file string
  local function found(file)
    local key = path.abspath(file)
    if not seen[key] then table.insert(files, file) end
    seen[key] = true
  end
  for _, given in ipairs(paths) do
    local ok, problem = true, nil
    if path.isdir(given) then
      ok, problem = pcall(walk, given, found)
    elseif path.exists(given) then
      found(given)
    else
      ok, problem = false, given .. ": no such file or folder"
    end
    if not ok then
      table.insert(errors, { file = given, name = given, status = "error", message = problem })
    end
  end
  return files, errors
end
