-- Make, premake and CMake compile the same files.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local json = require "dkjson"
local shell = require "tests.spec.support.shell"
local tablex = require "pl.tablex"
local user = require "tests.spec.install.user"

-- Each part's variable in the Makefile, project in premake, and target in CMake.
local PARTS = {
  { make = "LIB_SOURCES", premake = "static", cmake = "albedo_objects" },
  { make = "GEN_SOURCES", premake = "generator", cmake = "albedo_generator" },
  { make = "DWARF_SOURCES", premake = "dwarf", cmake = "albedo_dwarf" },
  { make = "CLI_SOURCES", premake = "command", cmake = "albedo_command" },
}

local function sorted_lines(text)
  local lines = {}
  for line in text:gmatch "%S+" do table.insert(lines, line) end
  table.sort(lines)
  return lines
end

local function from_make(source, variable)
  return sorted_lines(user.run(source,
    { "make", "--eval", ("print: ; @echo $(%s)"):format(variable), "print" }))
end

local function from_cmake(source)
  user.run(source, { "cmake", "-B", "out", "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON" })
  local targets = {}
  for _, entry in ipairs(json.decode(files.read(source .. "/out/compile_commands.json"))) do
    local target, file = entry.command:match "CMakeFiles/([%w_]+)%.dir/(%S+)%.o "
    if not file:find "^generated/" then targets[target] = (targets[target] or "") .. " " .. file end
  end
  return targets
end

-- Debian has no premake5, so its script runs here on stand-ins, which record the files it names.
local function from_premake(source)
  local projects, current = {}, nil
  local function ignore() return "" end
  local function with(base, more) return setmetatable(more, { __index = base }) end
  local function match_files(pattern)
    local folder, stars, ending = pattern:match "^(.*)/[^/*]*(%*+)(.*)$"
    local find = { "find", folder or pattern, "-maxdepth", stars == "**" and 99 or 1, "-type", "f",
      "-name", "*" .. (ending or "") }
    return sorted_lines(shell.run(find, { cwd = source }).stdout)
  end
  local function add_files(list)
    for _, file in ipairs(list) do
      if type(file) == "table" then
        add_files(file)
      elseif file:find "^%l.*%.c$" then
        projects[current] = projects[current] .. " " .. file
      end
    end
  end
  local environment = with(function(_, name) return _G[name] or ignore end, {
    _OPTIONS = { lua = "lua5.4" },
    path = with(function() return ignore end, {}),
    io = { readfile = function(file) return files.read(source .. "/" .. file) end },
    os = { matchfiles = match_files, matchdirs = function() return {} end,
      outputof = function() return "5.4", 0 end },
    table = with(table, { keys = tablex.keys,
      translate = function(list, map) return tablex.imap(map, list) end }),
    project = function(name) current, projects[name] = name, "" end,
    files = add_files,
  })
  assert(loadfile(source .. "/premake5.lua", "t", environment))()
  return projects
end

describe("packaging/sources.mk", function()
  it("has only lines that all three can read", function()
    for line in io.lines "packaging/sources.mk" do
      local is_part = line:find "^sources%.[%l_]+ = [-%w_/. ]+$"
      assert.truthy(is_part or line == "" or line:find "^#", line)
    end
  end)
end)

-- No code of Albedo's runs in what follows, so sanitizers would add nothing.
if build.sanitized then return end

describe("Make, premake and CMake", function()
  local source, cmake, premake

  lazy_setup(function()
    source = user.unpack_tarball()
    for _, file in ipairs { "bind/new/deep/a.c", "bind/new/posix/a.c", "bind/new/windows/a.c",
      "bind/client/a.c", "reflect/gen/new/a.c" } do
      files.write(source .. "/" .. file, "")
    end
    cmake, premake = from_cmake(source), from_premake(source)
  end)

  for _, part in ipairs(PARTS) do
    it("agree on " .. part.make, function()
      local wanted = from_make(source, part.make)
      assert.is_true(#wanted > 3)
      assert.same(wanted, sorted_lines(cmake[part.cmake]))
      assert.same(wanted, sorted_lines(premake[part.premake]))
    end)
  end

  it("find new folders by themselves, but not those of another system", function()
    local new = {}
    for file in cmake.albedo_objects:gmatch "%S+/a%.c" do table.insert(new, file) end
    table.sort(new)
    assert.same({ "bind/client/a.c", "bind/new/deep/a.c", "bind/new/posix/a.c" }, new)
  end)

  it("embed the same page in the inspector", function()
    local function bytes(text)
      local numbers = {}
      for number in text:gmatch "(%w+)," do table.insert(numbers, tonumber(number)) end
      return table.concat(numbers, " ")
    end
    user.run(source, { "cmake", "--build", "out", "--target", "generated/inspect/files.c" })
    local wanted = bytes(user.run(source .. "/reflect/inspect", { "sh", "embed", "page" }))
    assert.is_true(#wanted > 10000)
    assert.is_true(wanted == bytes(files.read(source .. "/out/generated/inspect/files.c")))
  end)
end)
