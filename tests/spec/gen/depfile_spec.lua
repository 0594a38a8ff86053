local lfs = require "lfs"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local ODD = "odd #1 $x: é/inner.h"

local function project(args)
  local folder = files.temp_dir {
    ["game.h"] = '#include "inner.h"\nint answer(void);\n',
    [ODD] = "typedef struct Inner { int x; } Inner;\n",
    ["unused.h"] = "",
    ["my rules.lua"] = 'fields("Inner", "x", "readonly")',
    ["game.c"] = '#include "private part.h"\nint answer(void) { return ANSWER; }\n',
    ["private part.h"] = "#define ANSWER 42\n",
    ["Makefile"] = "include deps/game.d\nout\\ dir/game_reflect.c out\\ dir/game.so:\n\tfalse\n",
  }
  shell.check(shell.join({ build.command }, args, { "-o", "out dir", "--depfile", "deps/game.d" },
    { "--", "-I" .. ODD:match "^[^/]+" }), { cwd = folder })
  return folder
end

-- Whether make would run the generator again, were `file` newer than the target.
local function depends_on(folder, target, file)
  local path, now = folder .. "/" .. file, os.time()
  assert(lfs.touch(path, now + 60))
  local result = shell.run({ "make", "--question", "out dir/" .. target }, { cwd = folder })
  assert(lfs.touch(path, now - 60))
  assert(result.status <= 1, result.stderr)
  return result.status == 1
end

describe("--depfile", function()
  it("names every header that was read, whatever its path, and no other", function()
    local folder = project { "gen", "game", "game.h" }
    assert.is_true(depends_on(folder, "game_reflect.c", "game.h"))
    assert.is_true(depends_on(folder, "game_reflect.c", ODD))
    assert.is_false(depends_on(folder, "game_reflect.c", "unused.h"))
  end)

  it("names the rules file", function()
    local folder = project { "gen", "game", "game.h", "--rules", "my rules.lua" }
    assert.is_true(depends_on(folder, "game_reflect.c", "my rules.lua"))
  end)

  it("lets make go on when a header is deleted", function()
    local folder = project { "gen", "game", "game.h" }
    assert(os.remove(folder .. "/" .. ODD))
    assert.equal(1, shell.run({ "make", "--question" }, { cwd = folder }).status)
  end)

  it("names the sources of albedo build, and their headers", function()
    local folder = project { "build", "game", "game.h", "game.c" }
    for _, file in ipairs { "game.h", "game.c", "private part.h" } do
      assert.is_true(depends_on(folder, "game.so", file), file)
    end
    assert.is_false(depends_on(folder, "game.so", "unused.h"))
  end)

  it("works for make and Ninja in a folder whose name neither can escape", function()
    local command = shell.quote(build.command) .. " gen game game.h --depfile game.d -- -I ../it*"
    for _, tool in ipairs { "make", "ninja" } do
      local root = files.temp_dir {
        ["a=b;c&d/game.h"] = "#include <far.h>\n",
        ["it's (50%|*)/far.h"] = "",
        ["a=b;c&d/Makefile"] = ("./game_reflect.c:\n\t%s\n-include game.d\n"):format(command),
        ["a=b;c&d/build.ninja"] = ("rule gen\n  command = %s\n  depfile = game.d\n"
          .. "build game_reflect.c: gen\n"):format(command),
      }
      local folder = root .. "/a=b;c&d"
      local function generates()
        return shell.check({ tool }, { cwd = folder }).stdout:find "game.h" ~= nil
      end
      assert.same({ true, false }, { generates(), generates() })
      for _, file in ipairs { folder .. "/game.h", root .. "/it's (50%|*)/far.h" } do
        assert(lfs.touch(file, os.time() + 60))
        assert.is_true(generates(), file)
        assert(lfs.touch(file, os.time() - 60))
        assert.is_false(generates(), file)
      end
    end
  end)

  it("says so when it cannot be written", function()
    local folder = files.temp_dir { ["game.h"] = "int answer(void);\n" }
    local result = build.albedo({ "gen", "game", "game.h", "--depfile", "." }, { cwd = folder })
    assert.equal(1, result.status)
    expect.contains("cannot write .", result.stderr)
  end)
end)
