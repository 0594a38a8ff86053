-- Albedo as a user gets it: built from the tarball, which is then removed.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"
local user = require "tests.spec.install.user"

local run = user.run

describe("make dist", function()
  it("packs the source, and nothing that was built", function()
    local source = user.unpack_tarball()
    assert.same(files.list "docs", files.list(source .. "/docs"))
    assert.same({}, files.list(source, "^build"))
    assert.same({}, files.list(source, "^%.git$"))
    files.write(source .. "/samples/collider/collider.so", "")
    local listing = run(source, { "tar", "tf", run(source, { "make", "dist" }):sub(1, -2) })
    expect.contains("/samples/collider/collider.c\n", listing)
    assert.is_nil(listing:find("collider.so", 1, true))
  end)
end)

describe("fast math", function()
  it("is left out by make, and refused in any other build", function()
    local source = user.unpack_tarball()
    run(source, { "make", "CFLAGS=-Ofast -ffast-math -ffinite-math-only -fsyntax-only",
      "build/obj/reflect/object/number.o" })
    local result = shell.run({ "cc", "-ffast-math", "-fsyntax-only", "-I.", "-Iinclude",
      "reflect/object/number.c" }, { cwd = source })
    assert.equal(1, result.status)
    expect.contains("without fast math", result.stderr)
  end)
end)

describe("PREFIX", function()
  it("cannot be the source, or start with a ~ that no shell has expanded", function()
    local source = user.unpack_tarball()
    for prefix, message in pairs { ["."] = "cannot be the source", ["~/x"] = "in place of ~" } do
      local result = shell.run({ "make", "uninstall", "PREFIX=" .. prefix },
        { cwd = source, env = { HOME = source } })
      assert.equal(2, result.status)
      expect.contains(message, result.stderr)
    end
    assert.is_true(files.exists(source .. "/include/albedo/bind.h"))
  end)
end)

-- What follows makes a build of its own, so sanitizers would add nothing.
if build.sanitized then return end

describe("an install from the tarball", function()
  local source, prefix, library

  lazy_setup(function()
    source = user.unpack_tarball()
    local stage = files.temp_dir()
    prefix, library = files.temp_dir() .. "/opt", stage .. "/my lib"
    user.make(source, "install-lib", "DESTDIR=" .. stage, "PREFIX=/my lib", "LLVM_PREFIX=/nowhere")
    assert.same({ "bind", "reflect" }, files.list(source .. "/build/obj", "^%l+$"))
    assert.is_false(files.exists(source .. "/build/obj/reflect/gen"))
    user.make(source, "install", "PREFIX=" .. prefix)
    run(stage, { "rm", "-r", source })
  end)

  it("runs scenes", function() user.runs_scenes(prefix) end)

  it("holds no path into the source", function()
    assert.same({ stdout = "", stderr = "", status = 1 },
      shell.run { "grep", "-RlF", source, prefix, library })
  end)

  it("gives stock Lua albedo", function()
    local cpath = "LUA_CPATH=" .. library .. "/lib/lua/5.4/?.so"
    assert.equal("3\n",
      run(library, { cpath, "lua5.4", "-e", 'print(#require "albedo".array("int", 3))' }))
  end)

  it("builds a module that stock Lua loads", function()
    local folder = files.temp_dir { ["m.h"] = "static inline int twice(int x) { return 2 * x; }" }
    run(folder, { prefix .. "/bin/albedo", "build", "m", "m.h" })
    assert.equal("42\n", run(folder, { "lua5.4", "-e", 'print(require "m".twice(21))' }))
  end)

  it("serves pkg-config, with a versioned library", function()
    local folder = files.temp_dir(user.GAME)
    files.write(folder .. "/Makefile", [[
FLAGS = -I'more headers' -DWITH_SHIELD -DNDEBUG
game:
	"$(ALBEDO)" gen game src/game.h -- $(FLAGS)
	cc -I. $(FLAGS) src/main.c game_reflect.c $(shell pkg-config --cflags --libs albedo) -o $@
]])
    run(folder, { "PKG_CONFIG_PATH=" .. prefix .. "/lib/pkgconfig", "make",
      "ALBEDO=" .. prefix .. "/bin/albedo" })
    assert.equal("5\n", run(folder, { "./game", user.SCRIPT }))
    expect.contains(("[libalbedo.so.%s]"):format(user.VERSION:match "%d+"),
      run(folder, { "readelf", "-d", "game" }))
  end)

  it("serves CMake, whose committed files then build with the library alone", function()
    local folder = files.temp_dir(user.GAME)
    user.cmake(folder, prefix, "-DKIND=static", "-DMORE=OUTPUT_DIR;bindings")
    assert.equal("5\n", run(folder, { "out/game", user.SCRIPT }))

    local moved = files.temp_dir() .. "/elsewhere"
    run(folder, { "rm", "-r", "out" })
    assert(os.rename(folder, moved))
    assert.is_false(files.exists(library .. "/libexec"))
    user.cmake(moved, library, "-DKIND=shared", "-DMORE=OUTPUT_DIR;bindings")
    assert.equal("5\n", run(moved, { "out/game", user.SCRIPT }))
    assert.is_nil(run(moved, { "ldd", "out/game" }):find "clang")
  end)

  it("is removed by make uninstall, which leaves other files", function()
    local copy = files.temp_dir { ["lib/other.so"] = "" }
    run(copy, { "cp", "-a", prefix .. "/.", "." })
    run(files.root, { "make", "uninstall", "PREFIX=" .. copy })
    assert.equal("./lib/other.so\n", run(copy, { "find", ".", "!", "-type", "d" }))
  end)
end)
