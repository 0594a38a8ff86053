local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

describe("the albedo command", function()
  it("lists every command in its help", function()
    local result = build.albedo { "--help" }
    assert.equal(0, result.status)
    for _, command in ipairs { "gen", "build", "run", "repl", "test" } do
      expect.contains("\n  " .. command .. " ", result.stdout)
    end
  end)

  for _, command in ipairs { "gen", "build", "run", "repl", "test" } do
    it("has help for " .. command, function()
      local result = build.albedo { command, "--help" }
      assert.equal(0, result.status)
      expect.contains("albedo " .. command, result.stdout)
    end)
  end

  it("shows the version of its headers", function()
    local version = files.read("include/albedo/reflect.h"):match 'ALB_VERSION "(.-)"'
    expect.contains("albedo " .. version .. " (" .. _VERSION .. ".",
      build.albedo { "--version" }.stdout)
  end)

  for message, args in pairs {
    ["no command given"] = {},
    ["unknown command 'walk'"] = { "walk" },
    ["unknown option '--fast'"] = { "--fast" },
    ["no script given"] = { "run" },
    ["unknown option '-x'"] = { "run", "-x" },
    ["unexpected argument 'now'"] = { "repl", "now" },
  } do
    it("exits with 2 for " .. message, function()
      local result = build.albedo(args)
      assert.same({ 2, "" }, { result.status, result.stdout })
      expect.contains("albedo: " .. message .. "\nusage: ", result.stderr)
    end)
  end

  it("finds its files through a symbolic link on PATH", function()
    local folder = files.temp_dir {
      ["two.h"] = "static inline int two(void) { return 2; }\n",
      ["main.lua"] = [[
        print(require "two".two(), require "sandbox".Vec3(1, 2, 3).z)
        print(require "albedo.host".executable)]],
    }
    shell.check { "ln", "-s", build.command, folder .. "/linked" }
    local options = { cwd = folder, env = { PATH = folder .. ":" .. os.getenv "PATH" } }
    shell.check({ "linked", "build", "two", "two.h" }, options)
    local result = shell.check({ "linked", "run", "main.lua" }, options)
    assert.equal("2\t3.0\n" .. build.command .. "\n", result.stdout)
  end)

  it("names the generator when it is not there", function()
    local folder = files.temp_dir { ["bin/.keep"] = "" }
    shell.check { "cp", build.command, folder .. "/bin" }
    local result = shell.run { folder .. "/bin/albedo", "gen", "x", "x.h" }
    assert.equal(1, result.status)
    expect.contains("/libexec/albedo/albedo-gen: No such file", result.stderr)
  end)

  it("runs scenes when LUA_PATH and LUA_CPATH leave out the defaults", function()
    local folder = files.temp_dir {
      ["lib/height.lua"] = "return 3",
      ["drop_spec.lua"] = [[
        scene("starts where it is put", function(s)
          assert.equal(3, s:sphere { radius = 1, pos = { 0, require "height", 0 } }.pos.y)
        end)]],
    }
    local env = { LUA_PATH = "lib/?.lua", LUA_CPATH = "lib/?.so" }
    local result = build.albedo({ "test", "drop_spec.lua" }, { cwd = folder, env = env })
    assert.equal(0, result.status, result.stdout .. result.stderr)
  end)
end)
