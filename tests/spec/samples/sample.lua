-- Builds a library's sample from its rules file, and runs it beside the same program in C.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local sample = {}

-- LeakSanitizer can neither see an unloaded library's globals, nor match its name.
local STAY_LOADED = "-Wl,-z,nodelete"

--- Copies samples/NAME to a new folder and builds it there. Returns the module and the folder.
function sample.build(name, header)
  local contents = {}
  for _, file in ipairs(files.list("samples/" .. name, "%.lua$")) do
    contents[file] = files.read(("samples/%s/%s"):format(name, file))
  end
  local folder = files.temp_dir(contents)
  shell.check(shell.join({ build.command, "build", name, header, "--rules", "rules.lua", "--" },
    { "-O0", "-l" .. name, "-lm", STAY_LOADED }, build.flags), { cwd = folder })
  package.cpath = folder .. "/?.so;" .. package.cpath
  return require(name), folder
end

--- Returns what the simulation prints in C, and then in Lua.
function sample.simulate(name, folder)
  local twin = folder .. "/twin"
  local source = "tests/fixtures/samples/twins/" .. name .. ".c"
  shell.check { "gcc", source, "-o", twin, "-l" .. name, "-lm" }
  local in_lua = shell.check({ build.command, "run", "simulation.lua" }, { cwd = folder })
  return shell.check { twin }.stdout, in_lua.stdout
end

return sample
