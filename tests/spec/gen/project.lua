-- A folder with a header in it, and what the generator makes of that.
local json = require "dkjson"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local project = {}
project.__index = project

project.strict = { "-std=c11", "-pedantic", "-Wall", "-Wextra", "-Werror" }

local dump_program

local function dumper()
  if not dump_program then
    local path = files.temp_dir() .. "/dump"
    shell.check(shell.join({ "cc", "-Iinclude", "-I.", "tests/fixtures/gen/dump.c", "-o", path,
      build.dir .. "/lib/libalbedo.a", "-Wl,--no-as-needed", "-lffi", "-lxxhash",
      "-lm" }, build.lua_flags(), build.flags))
    dump_program = path
  end
  return dump_program
end

--- `header` becomes game.h, with its first line as line 1; `more` holds other files by name.
function project.new(header, more)
  local folder = files.temp_dir(more)
  files.write(folder .. "/game.h", "#include <albedo/annotate.h>\n#line 1\n" .. header .. "\n")
  return setmetatable({ folder = folder }, project)
end

--- Runs `albedo ARGS` in the folder.
function project:albedo(args, env) return build.albedo(args, { cwd = self.folder, env = env }) end

function project:gen(...) return self:albedo { "gen", "game", "game.h", ... } end

--- Builds game.so, with warnings as errors. `args` come before the flags.
function project:build(args, env)
  return self:albedo(shell.join({ "build", "game" }, args or { "game.h" }, { "--" }, self.strict,
    self.flags or {}), env)
end

function project:read(name) return files.read(self.folder .. "/" .. name) end

function project:report() return assert(json.decode(self:read "game.report.json")) end

--- The reasons in one list of the report, by name.
function project:reasons(list)
  local reasons = {}
  for _, entry in ipairs(self:report()[list]) do reasons[entry.name] = entry.reason end
  return reasons
end

--- What the registry makes of the module `name` in the folder.
function project:registered(name)
  local path = ("%s/%s.so"):format(self.folder, name)
  return "\n" .. shell.check { dumper(), path, name .. "_reflect" }.stdout
end

--- Builds libgame.so from `sources` by `command`, which is a compiler and its flags.
function project:library(command, sources)
  shell.check(shell.join(command, { "-w", "-shared", "-fPIC", "-I" .. build.dir .. "/include", "-o",
    "libgame.so" }, sources), { cwd = self.folder })
  return self
end

--- Builds game.so from the debug information of libgame.so.
function project:recover(...)
  self.flags = { "-O0" }
  return self:build { "--debug-info", "libgame.so", ... }
end

--- Builds the module with gcc and with clang, and returns what the registry makes of it.
function project:dump(args)
  local dumps = {}
  for i, compiler in ipairs { "clang", "gcc" } do
    local result = self:build(args, { CC = compiler })
    assert(result.status == 0, result.stderr)
    dumps[i] = self:registered "game"
  end
  return dumps[2], dumps[1]
end

--- Asserts that both compilers' modules have each of these lines in their dump.
function project:expect(lines)
  for _, dump in ipairs { self:dump() } do
    for line in lines:gmatch "%S[^\n]*" do expect.contains("\n" .. line .. "\n", dump) end
    self.dumped = dump
  end
  return self
end

--- Runs Lua in which `m` is the module, and returns what it prints.
function project:run(code)
  files.write(self.folder .. "/main.lua", 'local m = require "game"\n' .. code)
  local result = self:albedo { "run", "main.lua" }
  assert(result.status == 0, result.stderr)
  return result.stdout
end

return project
