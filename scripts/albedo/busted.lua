-- A helper that lets stock busted run scene files: busted --helper=PATH/TO/THIS/FILE SCENES.
-- ALBEDO_ENGINE names an adapter, and ALBEDO_SEED a seed.
local root = debug.getinfo(1, "S").source:match "^@(.-)albedo/busted%.lua$" or ""
if _VERSION ~= "Lua 5.4" and _VERSION ~= "Lua 5.5" then
  error("Albedo needs Lua 5.4, not " .. _VERSION .. ': run lua5.4 "$(command -v busted)"', 0)
end
local lib = root .. "../../../lib/"
package.path = ("%s?.lua;%s"):format(root, package.path)
package.cpath = ("%s;%s?.so;%salbedo/?.so"):format(package.cpath, lib, lib)

local busted = require "busted"

---@return albedo.Engine
local function chosen_engine()
  local path = os.getenv "ALBEDO_ENGINE"
  if not path or path == "" then return (require "albedo.scene.sandbox") end
  local engine, problem = require("albedo.scene.engine").load(path)
  return engine or error(problem, 0)
end

local observer = {}

---@param probe albedo.Probe
---@param failed boolean
function observer.ended(probe, failed)
  for _, seed in ipairs(failed and probe.seeds() or {}) do
    io.stderr:write(("a failed scene had the seed %d (ALBEDO_SEED=%d)\n"):format(seed, seed))
  end
end

require "albedo" -- now, since busted forgets what is first loaded inside a file
_G.scene = require("albedo.scene").define(busted, chosen_engine(), observer)

local usual_path = package.path
busted.subscribe({ "file", "start" }, function(file)
  package.path = ("%s;%s?.lua"):format(usual_path, file.name:match "^.*/" or "./")
  return nil, true
end)
