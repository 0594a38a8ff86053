local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local modules = require "tests.spec.support.modules"
local shell = require "tests.spec.support.shell"

local function run(script, args, env)
  local folder = files.temp_dir { ["main.lua"] = script, ["lib/mine.lua"] = "return 'mine'" }
  return build.albedo(shell.join({ "run", "main.lua" }, args or {}), { cwd = folder, env = env })
end

describe("albedo run", function()
  it("passes arguments in `arg` and `...`, untouched", function()
    local result = run("print(arg[0], #arg, arg[2], ...)", { "it's $HOME", "--help", "" })
    assert.same({ stdout = "main.lua\t3\t--help\tit's $HOME\t--help\t\n", stderr = "", status = 0 },
      result)
  end)

  it("has albedo as a global and as a module", function()
    assert.equal("true\tfunction\n",
      run("print(albedo == require 'albedo', type(albedo.typeof))").stdout)
  end)

  it("reads - from standard input", function()
    assert.equal("a\n", build.albedo({ "run", "-", "a" }, { stdin = "print(...)" }).stdout)
  end)

  it("skips a BOM and a #! line, and keeps line numbers", function()
    expect.contains("main.lua:2: here", run("\u{FEFF}#!/bin/albedo run\r\nerror 'here'\r\n").stderr)
  end)

  it("exits with 1 and a traceback on an error", function()
    local result = run "local function inner() error 'broken' end\ninner()"
    assert.equal(1, result.status)
    expect.contains("albedo: main.lua:1: broken\nstack traceback:", result.stderr)
    expect.contains("main.lua:1: in local 'inner'", result.stderr)
  end)

  it("shows errors that are not strings", function()
    expect.contains("(error object is a table value)", run("error {}").stderr)
    assert.equal("albedo: custom\n",
      run("error(setmetatable({}, { __tostring = function() return 'custom' end }))").stderr)
  end)

  it("exits with 1 for a script that does not load", function()
    assert.same({ stdout = "", stderr = "albedo: main.lua:1: unexpected symbol near '='\n",
      status = 1 }, run "= 1")
    local result = build.albedo { "run", "absent.lua" }
    assert.equal(1, result.status)
    expect.contains("cannot open absent.lua", result.stderr)
  end)

  it("takes its status from os.exit, not from what the script returns", function()
    assert.equal(7, run("os.exit(7, true)").status)
    assert.equal(0, run("return 7").status)
  end)

  it("closes the state, after an error too", function()
    local script = "KEPT = setmetatable({}, { __gc = function() print 'closed' end })"
    assert.equal("closed\n", run(script).stdout)
    assert.equal("closed\n", run(script .. " error()").stdout)
  end)

  for _, suffix in ipairs { "", (_VERSION:gsub("Lua", ""):gsub("%W", "_")) } do
    it(("honours LUA_PATH%s and LUA_CPATH%s, and keeps its own"):format(suffix, suffix), function()
      local _, folder = modules.from_text("enum { ANSWER = 42 };", nil, { name = "answer" })
      local result = run([[
        print(require "mine", require "answer".ANSWER, require "sandbox".Vec3(1, 2, 3).y,
          type(require "albedo.scene.vector"))]], {},
        { ["LUA_PATH" .. suffix] = "lib/?.lua", ["LUA_CPATH" .. suffix] = folder .. "/?.so" })
      assert.equal("mine\t42\t2.0\ttable\n", result.stdout, result.stderr)
    end)
  end

  it("prints an error of a callback that no script waits for", function()
    local _, folder = modules.from_text([[
      typedef struct Hooks { void (*call)(void); } Hooks;
      extern Hooks hooks;]], [[
      Hooks hooks;
      int call_hook(void *L) { (void)L; hooks.call(); return 0; }]], { name = "hooked" })
    local result = run([[
      require "hooked".hooks.call = function() error "unheard" end
      package.loadlib(package.searchpath("hooked", package.cpath), "call_hook")()
      print "went on"]], {}, { LUA_CPATH = folder .. "/?.so" })
    assert.equal("went on\n", result.stdout, result.stderr)
    expect.contains("main.lua:1: unheard", result.stderr)
  end)
end)
