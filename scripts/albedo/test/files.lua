-- Writes the files that a run leaves behind.
local lfs = require "lfs"

local files = {}

---Makes the folders above a file. Another process may be making them too, so a failure is left
---for whoever opens the file to report.
---@param name string
function files.make_parents(name)
  for after in name:gmatch "[^/]()/" do lfs.mkdir(name:sub(1, after - 1)) end
end

---@param name string
---@param contents string
---@return string? problem
function files.write(name, contents)
  files.make_parents(name)
  local file, problem = io.open(name, "wb")
  if not file then return "cannot write " .. problem end
  local _, write_problem = file:write(contents)
  local _, close_problem = file:close()
  problem = write_problem or close_problem
  return problem and ("cannot write %s: %s"):format(name, problem)
end

return files
