-- Builds what `make` builds, with the same layout, in build-premake/:
--   premake5 gmake && make -C build-premake
local OUT = path.getabsolute "build-premake"

newoption { trigger = "lua", value = "NAME", default = "lua5.4",
  description = "Lua's name for pkg-config" }
newoption { trigger = "llvm", value = "PREFIX",
  description = "The folder with libclang's include/ and lib/" }

-- Commands run in OUT and use relative paths, so the checkout's own path may hold spaces.
local function relative(file) return path.getrelative(OUT, path.getabsolute(file)) end

local function matches(pattern)
  local found = os.matchfiles(pattern)
  table.sort(found)
  return found
end

local PARTS = io.readfile "packaging/sources.mk"

--- The C files of a part of packaging/sources.mk.
---@param part string
---@return string[]
local function sources(part)
  local chosen = {}
  for sign, word in PARTS:match("\nsources%." .. part .. " = ([^\n]*)"):gmatch "(%-?)(%S+)" do
    for _, file in ipairs(matches(word:find "%.c$" and word or word .. "/**.c")) do
      chosen[file] = sign == "" and not file:find "/windows/" or nil
    end
  end
  local found = table.keys(chosen)
  table.sort(found)
  return found
end

local function words(pattern)
  return table.concat(table.translate(matches(pattern), relative), " ")
end

---@param option string
---@param packages string
---@return string
local function pkg_config(option, packages)
  local output, status = os.outputof(("pkg-config %s %s"):format(option, packages))
  if status ~= 0 then error(("pkg-config does not find all of: %s"):format(packages), 0) end
  return output
end

local function llvm_prefix()
  local found = os.matchdirs "/usr/lib/llvm-*/include/clang-c"
  table.sort(found)
  return _OPTIONS.llvm or #found > 0 and path.getabsolute(found[#found] .. "/../..") or "/usr"
end

local function target(name, sort, folder, file_name)
  project(name)
  kind(sort)
  targetdir(OUT .. "/" .. folder)
  targetname(file_name or name)
end

local function link_packages(packages)
  for name in pkg_config("--libs-only-l", packages):gmatch "%-l(%S+)" do links { name } end
  linkoptions { pkg_config("--libs-only-L", packages) }
end

--- Links the whole library, and what it needs.
local function link_library(packages)
  links { "static", "m", "dl", "pthread" }
  linkoptions { "-Wl,--whole-archive lib/libalbedo.a -Wl,--no-whole-archive" }
  link_packages(packages)
end

--- Adds a step that makes `outputs`, inside OUT, from `source` and `inputs`.
local function step(source, outputs, inputs, commands)
  files { source }
  filter("files:" .. source)
  buildmessage("Making " .. outputs[1])
  buildinputs(inputs)
  buildoutputs(table.translate(outputs, function(output) return OUT .. "/" .. output end))
  buildcommands { "mkdir -p " .. path.getdirectory(outputs[1]) }
  buildcommands(commands)
  filter {}
end

local function copy(source, output)
  step(source, { output }, {}, { ("cp %s %s"):format(relative(source), output) })
end

local VERSION = io.readfile("include/albedo/reflect.h"):match '#define ALB_VERSION "(.-)"'
local SONAME = "libalbedo.so." .. VERSION:match "%d+"
local LUA_VERSION = pkg_config("--modversion", _OPTIONS.lua):match "%d+%.%d+"

local function package_file(output)
  local source = matches("packaging/" .. path.getname(output) .. "*")[1]
  step(source, { output }, { "include/albedo/reflect.h" }, {
    ("sed 's/@VERSION@/%s/g; s/@SONAME@/%s/g; s/@LUA_PKG@/%s/g; s/@LUA_VERSION@/%s/g; "
      .. "s/@LINKED@/ffi/g' %s >%s"):format(
      VERSION, SONAME, _OPTIONS.lua, LUA_VERSION, relative(source), output),
  })
end

local LIBRARY_PACKAGES = "libffi libxxhash"
local HOST_PACKAGES = _OPTIONS.lua .. " " .. LIBRARY_PACKAGES
local GENERATOR_FILES = { OUT .. "/libexec/albedo/albedo-gen", matches "include/albedo/*.h",
  matches "bind/entry/*.c" }

workspace "albedo"
configurations { "release" }
location(OUT)
objdir(OUT .. "/obj/%{prj.name}")
language "C"
cdialect "C11"
optimize "On"
symbols "On"
pic "On"
warnings "Extra"
disablewarnings { "psabi" }
visibility "Hidden"
includedirs { "include", "." }
buildoptions { "-fno-plt", pkg_config("--cflags", HOST_PACKAGES) }

target("page", "Utility", "generated")
step("reflect/inspect/page/index.html", { "generated/inspect/files.c" },
  { "reflect/inspect/embed", matches "reflect/inspect/page/*" },
  { ("sh %s %s >generated/inspect/files.c"):format(relative "reflect/inspect/embed",
    relative "reflect/inspect/page") })

target("static", "StaticLib", "lib", "albedo")
dependson { "page" }
files { OUT .. "/generated/inspect/files.c" }
files(sources "library")

target("shared", "SharedLib", "lib", "albedo")
targetextension(".so." .. VERSION)
linkoptions { "-static-libgcc", "-Wl,-soname=" .. SONAME }
postbuildcommands { ("ln -sf libalbedo.so.%s lib/%s"):format(VERSION, SONAME),
  ("ln -sf %s lib/libalbedo.so"):format(SONAME) }
link_library(LIBRARY_PACKAGES)

target("module", "SharedLib", "lib", "albedo")
targetprefix ""
linkoptions { "-static-libgcc" }
link_library(LIBRARY_PACKAGES)

target("generator", "ConsoleApp", "libexec/albedo", "albedo-gen")
files { sources "generator", sources "generator_base" }
includedirs { llvm_prefix() .. "/include" }
libdirs { llvm_prefix() .. "/lib" }
linkoptions { "-Wl,-rpath," .. llvm_prefix() .. "/lib" }
links { "clang", "m", "dl" }
link_packages(_OPTIONS.lua)

if #sources "dwarf" > 0 and select(2, os.outputof "pkg-config --exists libdw") == 0 then
  target("dwarf", "ConsoleApp", "libexec/albedo", "albedo-dwarf")
  files { sources "dwarf", sources "dwarf_base" }
  links { "dw", "elf", "m", "dl" }
end

target("command", "ConsoleApp", "bin", "albedo")
files(sources "command")
linkoptions { "-rdynamic" }
link_library(HOST_PACKAGES)

target("obj-parser", "SharedLib", "lib/albedo", "albedo_obj")
targetprefix ""
files(sources "obj_parser")

target("data", "Utility", "share")
copy("bind/entry/module_entry.c", "share/albedo/module_entry.c")
package_file "lib/pkgconfig/albedo.pc"
package_file "share/albedo/premake.lua"
for _, name in ipairs { "config", "config-version", "find", "generate" } do
  package_file(("lib/cmake/albedo/albedo-%s.cmake"):format(name))
end
for _, header in ipairs(matches "include/albedo/*.h") do copy(header, header) end
for _, script in ipairs(matches "scripts/**") do
  copy(script, (script:gsub("^scripts", "share/albedo/lua")))
end

target("sandbox", "Utility", "lib/albedo")
dependson { "command", "generator", "data" }
step("samples/sandbox/sandbox.h", { "lib/albedo/sandbox.so" },
  { GENERATOR_FILES, matches "samples/sandbox/*.h", matches "samples/sandbox/*.c" }, {
    ("bin/albedo build sandbox %s %s --pkg ode --pkg qhull_r -o generated/sandbox"
      .. " -- -std=c11 -I.. -DALB_NO_INSTALL_PATH -lm"):format(
      relative "samples/sandbox/sandbox.h", words "samples/sandbox/*.c"),
    "cp -f generated/sandbox/sandbox.so lib/albedo",
    "cp -f generated/sandbox/sandbox.d.lua share/albedo",
  })

-- A project of its own, so that the generated header is there before hello compiles.
target("hello-bindings", "Utility", "generated")
dependson { "command", "generator", "data" }
step(matches("samples/hello/*.h")[1], { "generated/hello/hello_reflect.c" },
  { GENERATOR_FILES, matches "samples/hello/*.h" },
  { ("bin/albedo gen hello %s -o generated/hello"):format(words "samples/hello/*.h") })

target("hello", "ConsoleApp", "bin")
dependson { "hello-bindings" }
files { "samples/hello/*.c", OUT .. "/generated/hello/hello_reflect.c" }
includedirs { "samples/hello", OUT .. "/generated/hello" }
link_library(HOST_PACKAGES)

target("arena-game", "Utility", "lib/arena")
dependson { "command", "generator", "data" }
copy("samples/arena/replay.lua", "lib/arena/replay.lua")
step("samples/arena/game/game.h", { "lib/arena/game.so" },
  { GENERATOR_FILES, matches "samples/arena/game/*", matches "samples/sandbox/*.h",
    "samples/arena/engine.h" }, {
    ("bin/albedo build game %s %s -o lib/arena -- -std=c11 -I../samples/arena"
      .. " -I../samples/sandbox -Wl,-z,undefs -DALB_NO_INSTALL_PATH"):format(
      relative "samples/arena/game/game.h", words "samples/arena/game/*.c"),
  })

target("arena-bindings", "Utility", "generated")
dependson { "command", "generator", "data" }
step("samples/sandbox/sandbox.h", { "generated/arena/sandbox_reflect.c" },
  { GENERATOR_FILES, matches "samples/sandbox/*.h" },
  { ("bin/albedo gen sandbox %s -o generated/arena"):format(words "samples/sandbox/sandbox.h") })

-- It holds the sandbox, and exports it to the gameplay library.
target("arena", "ConsoleApp", "bin")
dependson { "arena-bindings", "arena-game" }
files { "samples/arena/*.c", "samples/arena/posix/*.c",
  "samples/sandbox/*.c", OUT .. "/generated/arena/sandbox_reflect.c" }
includedirs { "samples/sandbox", OUT .. "/generated/arena" }
visibility "Default"
buildoptions { pkg_config("--cflags", "ode") }
linkoptions { "-rdynamic" }
link_library(HOST_PACKAGES .. " ode qhull_r")
