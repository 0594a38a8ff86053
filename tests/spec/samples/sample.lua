-- Builds a library's sample from its rules file, and runs it beside the same program in C.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local sample = {}

-- LeakSanitizer can neither see an unloaded library's globals, nor match its name.
local STAY_LOADED = "-Wl,-z,nodelete"

--- Copies the sources of samples/NAME to a new folder, and returns that.
function sample.copy(name)
  local contents = {}
  for _, ending in ipairs { "%.lua$", "%.h$", "%.c$" } do
    for _, file in ipairs(files.list("samples/" .. name, ending)) do
      contents[file] = files.read(("samples/%s/%s"):format(name, file))
    end
  end
  return files.temp_dir(contents)
end

--- Builds samples/bullet in a new folder, and returns that.
function sample.build_bullet()
  local folder = sample.copy "bullet"
  shell.check(shell.join({ build.command, "build", "bullet", "btBulletDynamicsCommon.h",
    "BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h", "--lang", "c++",
    "--pkg", "bullet", "--rules", "rules.lua", "--", "-O0", STAY_LOADED }, build.flags),
    { cwd = folder })
  return folder
end

--- Returns a file of the whole scenes that the docs show.
function sample.docs_scenes()
  local scenes = {}
  for _, page in ipairs { "scenes", "sweeps", "random-cases" } do
    for code in files.read("docs/" .. page .. ".md"):gmatch "```lua\n(.-)```" do
      scenes[#scenes + 1] = code:find '%f[%w]scene%("' and code or nil
    end
  end
  return files.temp_dir { ["docs.lua"] = table.concat(scenes) } .. "/docs.lua"
end

--- Runs scenes on the adapter in a folder. Returns the number `passed`, the names of those that
--- `failed`, and the set of reasons for skipping, `lacks`.
function sample.play(folder, ...)
  local run = build.albedo({ "test", "--engine", "engine.lua", "--tap", "--jobs", "1", ... },
    { cwd = folder })
  local outcome = { passed = 0, failed = {}, lacks = {} }
  for line in run.stdout:gmatch "[^\n]+" do
    local lack = line:gsub(" called from .*", ""):match "^ok .*# SKIP .-(engine '.*)"
    if lack then outcome.lacks[lack] = true end
    if not lack and line:find "^ok " then outcome.passed = outcome.passed + 1 end
    outcome.failed[#outcome.failed + 1] = line:match "^not ok %d+ %- (.*)"
  end
  assert(outcome.passed > 0, run.stdout .. run.stderr)
  return outcome
end

--- Copies samples/NAME to a new folder and builds it there. Returns the module and the folder.
function sample.build(name, header)
  local folder = sample.copy(name)
  shell.check(shell.join({ build.command, "build", name, header, "--rules", "rules.lua", "--" },
    { "-O0", "-l" .. name, "-lm", STAY_LOADED }, build.flags), { cwd = folder })
  package.cpath = folder .. "/?.so;" .. package.cpath
  return require(name), folder
end

--- Returns what the simulation prints in C, and then in Lua. `compile` is the command for a twin
--- that needs more than gcc and the library.
function sample.simulate(name, folder, compile)
  local twin = folder .. "/twin"
  local source = "tests/fixtures/samples/twins/" .. name .. ".c"
  shell.check(shell.join(compile or { "gcc", source, "-l" .. name, "-lm" }, { "-o", twin }))
  local in_lua = shell.check({ build.command, "run", "simulation.lua" }, { cwd = folder })
  return shell.check { twin }.stdout, in_lua.stdout
end

return sample
