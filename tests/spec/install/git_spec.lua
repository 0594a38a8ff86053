-- Albedo as a user gets it: built from a clone, which is then removed.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"
local user = require "tests.spec.install.user"

local run = user.run

local function commit_and_clone()
  local origin, clone = user.unpack_tarball(), files.temp_dir()
  run(origin, { "git", "init", "--quiet" })
  run(origin, { "git", "add", "." })
  run(origin, { "git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid",
    "commit", "--quiet", "--message", "Snapshot" })
  run(clone, { "git", "clone", "--quiet", "file://" .. origin, "." })
  return origin, clone
end

describe("a clone", function()
  it("has every file of the source", function()
    local origin, clone = commit_and_clone()
    assert.equal("", run(clone, { "diff", "--recursive", "--exclude=.git", origin, "." }))
  end)
end)

-- What follows makes a build of its own, so sanitizers would add nothing.
if build.sanitized then return end

describe("an install from a git URL", function()
  local prefix

  lazy_setup(function()
    local origin, clone = commit_and_clone()
    prefix = files.temp_dir()
    user.make(clone, "install", "PREFIX=" .. prefix)
    run(prefix, { "rm", "-rf", origin, clone })
  end)

  it("runs scenes", function() user.runs_scenes(prefix) end)

  it("serves CMake, which generates again only when an input changes", function()
    local folder = files.temp_dir(user.GAME)
    local function rebuild() return run(folder, { "cmake", "--build", "out" }) end
    local rules = files.write(folder .. "/my rules.lua", 'fields("Ship", "shield", "range(0, 9)")')
    user.cmake(folder, prefix, "-DKIND=shared", "-DMORE=RULES;my rules.lua")
    assert.equal("5\n", run(folder, { "out/game", user.SCRIPT }))
    assert.is_nil(rebuild():find "Generating the bindings")

    files.write(folder .. "/more headers/cargo.h", "typedef struct { int gold; } Cargo;\n")
    expect.contains("Generating the bindings", rebuild())
    assert.equal("0\n", run(folder, { "out/game", 'print(require "game".Ship().cargo.gold)' }))

    files.write(rules, 'fields("Ship", "shield", "range(0, 3)")')
    rebuild()
    local result = shell.run { folder .. "/out/game", 'require "game".Ship { shield = 5 }' }
    expect.contains("out of range (0 to 3)", result.stderr)
  end)
end)
