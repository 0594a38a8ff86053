-- The build under test, and its programs.
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local build = {}

--- The absolute path of the build folder.
build.dir = assert(os.getenv "ALBEDO_BUILD", "ALBEDO_BUILD is not set")

--- The absolute path of the `albedo` command.
build.command = build.dir .. "/bin/albedo"

--- What C code needs on its command line to join this build: empty unless it is sanitized.
build.flags = {}
for flag in files.read(build.dir .. "/obj/SANITIZERS.value"):gmatch "%S+" do
  table.insert(build.flags, flag)
end

build.sanitized = #build.flags > 0

--- Runs `albedo ARGS`. Options and result are those of shell.run.
function build.albedo(args, options)
  return shell.run(shell.join({ build.command }, args), options)
end

--- Runs stock `lua5.4 ARGS`, in which `require` finds this build's albedo.so, the sandbox, and
--- modules in the current folder. Options and result are those of shell.run.
function build.stock_lua(args, options)
  local cpath = ("%s/lib/?.so;%s/lib/albedo/?.so;;"):format(build.dir, build.dir)
  local argv = { "env", "LUA_CPATH=" .. cpath }
  if build.sanitized then
    local runtime = shell.check { "gcc", "-print-file-name=libasan.so" }.stdout:sub(1, -2)
    table.insert(argv, "LD_PRELOAD=" .. runtime)
  end
  return shell.run(shell.join(argv, { "lua5.4" }, args), options)
end

return build
