-- Plays scenes inside a spec, and gives what became of them.
local scenes = {}

local failure = { __type = "failure", __tostring = function(self) return self.message end }

--- Calls `file(scene)`, which defines scenes, and plays each at once. Returns a list of
--- { name, line, status, message }. Options: `engine`, `observer` and `seed`.
function scenes.play(file, options)
  options = options or {}
  local results, start = {}, nil
  local busted = { subscribe = function(_, listener) start = listener end }
  function busted.fail(message) error(setmetatable({ message = message }, failure)) end
  local function pending(message) error { skipped = message } end
  function busted.it(name, run)
    local trace = debug.getinfo(2, "Sl")
    start { env = { pending = pending }, trace = trace }
    local ok, problem = pcall(run)
    local skipped = type(problem) == "table" and problem.skipped
    table.insert(results, {
      name = name,
      line = trace.currentline,
      status = ok and "passed" or skipped and "skipped" or type(problem) == "table" and "failed"
        or "error",
      message = not ok and (skipped or tostring(problem)) or nil,
    })
  end
  local engine = options.engine or require "albedo.scene.sandbox"
  file(require("albedo.scene").define(busted, engine, options.observer, options))
  return results
end

--- Plays one scene, and returns its result.
function scenes.one(play, options)
  return scenes.play(function(scene) scene("one", play) end, options)[1]
end

--- "file:line" of a function.
function scenes.place_of(fn)
  local where = debug.getinfo(fn, "S")
  return where.short_src .. ":" .. where.linedefined
end

return scenes
