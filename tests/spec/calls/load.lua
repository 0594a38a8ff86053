-- Builds a header with warnings as errors, and loads the module into this state.
local project = require "tests.spec.gen.project"
local shell = require "tests.spec.support.shell"

--- `options` may have `rules`, `flags` and `cc`. Returns the module and its project.
return function(name, header, options)
  options = options or {}
  local game = project.new(header, { ["rules.lua"] = options.rules or "" })
  local result = game:albedo(shell.join({ "build", name, "game.h", "--rules", "rules.lua", "--",
    "-O0" }, project.strict, options.flags or {}), { CC = options.cc })
  assert(result.status == 0, result.stderr)
  function game.report(self) return require "dkjson".decode(self:read(name .. ".report.json")) end
  return assert(package.loadlib(("%s/%s.so"):format(game.folder, name), "luaopen_" .. name))(), game
end
