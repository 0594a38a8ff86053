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

--- The stock interpreter of the build's Lua, such as "lua5.4". It is also its name for pkg-config.
build.lua = "lua" .. _VERSION:match "[%d.]+"

--- What a host needs, after its sources and Albedo, to compile and link with that Lua.
function build.lua_flags()
  local flags = {}
  for flag in shell.check { "pkg-config", "--cflags", "--libs", build.lua }.stdout:gmatch "%S+" do
    table.insert(flags, flag)
  end
  return flags
end

--- Runs `albedo ARGS`. Options and result are those of shell.run.
function build.albedo(args, options)
  return shell.run(shell.join({ build.command }, args), options)
end

--- Runs stock Lua with ARGS, in which `require` finds this build's albedo.so, the sandbox, and
--- modules in the current folder. Options and result are those of shell.run.
function build.stock_lua(args, options)
  local cpath = ("%s/lib/?.so;%s/lib/albedo/?.so;;"):format(build.dir, build.dir)
  local argv = { "env", "LUA_CPATH=" .. cpath }
  if build.sanitized then
    local runtime = shell.check { "gcc", "-print-file-name=libasan.so" }.stdout:sub(1, -2)
    table.insert(argv, "LD_PRELOAD=" .. runtime)
  end
  return shell.run(shell.join(argv, { build.lua }, args), options)
end

return build
