std = "lua54"
max_line_length = 100
exclude_files = { "build/", "build-premake/", "samples/*/*.d.lua" }

include_files = { "**/*.lua", "**/*.lua.in", "*.rockspec" }

local scenes = { std = "+busted", read_globals = { "scene" } }
files["tests/spec"] = scenes
files["tests/fixtures"] = scenes
files["tests/bench/pile"] = scenes
files["tests/compat/scenes"] = scenes
files["tests/compat/tour"] = scenes
files["tests/compat/engine"] = scenes
files["scripts/albedo/compare/suite"] = scenes
files["scripts/albedo/new"] = scenes
files["samples/scenes"] = scenes
files["samples/collider"] = scenes
files["samples/ode/scenes.lua"] = scenes
files["samples/arena/mods"] = { globals = { "mod" } }
files["tests/spec/arena/chaos.lua"] = { globals = { "mod" } }
files["samples/*/rules.lua"] = {
  read_globals = { "counted", "functions", "methods", "params", "snake_case", "strip", "types" },
}
files["tests/compat/mods"] = { globals = { "mod" } }
files["tests/ports/*/mods"] = { globals = { "mod" } }
files["tests/**/*rules.lua"] = {
  read_globals = {
    "constants", "counted", "fields", "functions", "globals", "instantiate", "methods", "params", "counted",
    "snake_case", "strip", "types",
  },
}

local premake = {
  read_globals = {
    "_OPTIONS", "buildcommands", "buildinputs", "buildmessage", "buildoptions", "buildoutputs",
    "cdialect", "configurations", "dependson", "disablewarnings", "files", "filter", "includedirs",
    "kind", "language", "libdirs", "linkoptions", "links", "location", "newoption", "objdir",
    "optimize", "os.matchdirs", "os.matchfiles", "os.outputof", "path", "pic", "project", "symbols",
    "table.keys",
    "table.translate", "targetdir", "targetname", "targetprefix", "visibility", "warnings",
    "workspace", "io.readfile", "makesettings", "os.isfile", "postbuildcommands", "table.contains",
    "table.flatten", "table.join", "table.merge", "targetextension",
  },
  globals = { "premake" },
}
files["premake5.lua"] = premake
files["packaging/premake.lua"] = premake
