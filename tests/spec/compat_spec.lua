-- What was written for release 0.1.0, or stored by it, still works. See tests/compat/README.md.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local json = require "dkjson"
local shell = require "tests.spec.support.shell"

local COMPAT = files.root .. "/tests/compat"
local FROZEN = { "-include", "generated/descriptor_v1.h" }

local function run(argv) return shell.check(argv, { cwd = COMPAT }).stdout end
local function expected(name) return files.read(("%s/expected/%s.txt"):format(COMPAT, name)) end
local function stored(name) return files.read(COMPAT .. "/stored/" .. name) end

local function words(text, pattern)
  local list = {}
  for word in text:gmatch(pattern or "%S+") do list[#list + 1] = word end
  return list
end

local function cc(...)
  local flags = { "cc", "-std=c11", "-Wall", "-Werror", "-I" .. build.dir .. "/include" }
  run(shell.join(flags, build.flags, ...))
end

--- Asserts that a reply has all that the released one had. It may have gained members.
local function assert_within(old, new, path)
  if type(old) ~= "table" or old == json.null then return assert.equal(old, new, path) end
  assert.is_table(new, path)
  assert.equal(#old, #new, path)
  for key, value in pairs(old) do
    local is_id = type(value) == "string" and value:find "^@"
    if is_id or key == "generation" or key == "message" then
      assert.equal(type(value), type(new[key]), path .. "." .. key)
    else
      assert_within(value, new[key], path .. "." .. key)
    end
  end
end

describe("release 0.1.0:", function()
  local folder

  local function host(...) return run { folder .. "/host", ... } end

  local function link(name, inputs)
    local libraries = { "-L" .. build.dir .. "/lib", "-Wl,-rpath," .. build.dir .. "/lib" }
    cc({ "-o", folder .. "/" .. name }, inputs, libraries, { "-lalbedo", "-lm" },
      words(run { "pkg-config", "--libs", build.lua }))
  end

  setup(function()
    folder = files.temp_dir()
    local includes = { '#include "game/game.c"' }
    for _, name in ipairs(files.list(COMPAT .. "/host", "%.c$")) do
      includes[#includes + 1] = ('#include "host/%s"'):format(name)
    end
    -- One unit compiles several times as fast as ten.
    local source = files.write(folder .. "/host.c", table.concat(includes, "\n"))
    local lua_flags = words(run { "pkg-config", "--cflags", build.lua })
    cc({ "-c", "-I.", source, "-o", folder .. "/host.o" }, lua_flags)
    link("host", { folder .. "/host.o", "game/described.c", "generated/game_reflect.c" })
  end)

  it("its symbols are exported", function()
    for _, library in ipairs { "libalbedo.so.0", "albedo.so" } do
      local exported = run { "nm", "-D", "--defined-only", build.dir .. "/lib/" .. library }
      for _, name in ipairs(words(expected "symbols")) do
        assert(exported:find(" T " .. name .. "\n", 1, true), library .. " lacks " .. name)
      end
    end
  end)

  it("its functions, enum values and struct layouts stand", function()
    cc { "-fsyntax-only", "generated/api.c" }
  end)

  it("its descriptors load whole", function() assert.equal(expected "list", host "list") end)

  it("its descriptors load as they were compiled then", function()
    cc(FROZEN, { "-c", "generated/game_reflect.c", "-o", folder .. "/frozen.o" })
    link("frozen", { folder .. "/host.o", "game/described.c", folder .. "/frozen.o" })
    assert.equal(expected "list", run { folder .. "/frozen", "list" })
    assert.equal(expected "lua" .. expected "objects",
      run { folder .. "/frozen", "lua", "scripts/objects.lua" })
  end)

  it("a host uses the registry", function() assert.equal(expected "registry", host "registry") end)

  for _, script in ipairs { "objects", "library" } do
    it(("a host embeds Lua and runs %s.lua"):format(script), function()
      assert.equal(expected "lua" .. expected(script), host("lua", "scripts/" .. script .. ".lua"))
    end)
  end

  it("its header and rules build a module that runs the same scripts", function()
    run(shell.join({ build.command, "build", "game", "game/game.h", "game/game.c" },
      { "--rules", "game/rules.lua", "-o", folder, "--" }, build.flags, { "-O0" }))
    for _, script in ipairs { "objects", "library" } do
      local path = ("%s/scripts/%s.lua"):format(COMPAT, script)
      local result = build.albedo({ "run", path }, { cwd = folder })
      assert.same({ stdout = expected(script), stderr = "", status = 0 }, result)
    end
    assert.same({ stdout = "true\t0\n", stderr = "", status = 0 },
      build.stock_lua({ COMPAT .. "/scripts/inspect.lua" }, { cwd = folder }))
  end)

  for _, name in ipairs { "fleet.bin", "fleet.json" } do
    it(name .. " loads whole, in each of five ways", function()
      assert.equal(expected("fleet"):rep(5), host("load", "stored/" .. name))
    end)
  end

  for _, name in ipairs { "tree.bin", "tree.json" } do
    it(name .. " loads whole", function()
      link("tree", { "game/tree.c", "generated/tree_reflect.c" })
      assert.equal("whole\n", run { folder .. "/tree", "stored/" .. name })
    end)
  end

  it("its binary saves dump as its JSON saves", function()
    for _, name in ipairs { "fleet", "tree" } do
      local dumped = run { build.command, "dump", ("stored/%s.bin"):format(name) }
      assert.equal(stored(name .. ".json"), dumped)
    end
  end)

  it("a host saves what it can load again", function()
    host("save", folder .. "/new.bin", folder .. "/new.json")
    assert.equal(expected("fleet"):rep(5), host("load", folder .. "/new.bin"))
    assert.equal(expected("fleet"):rep(5), host("load", folder .. "/new.json"))
  end)

  it("its mods and their manifests run, and are saved and restored", function()
    local saved = folder .. "/mods.txt"
    assert.equal(expected "mods", host("mods", "mods", saved))
    assert.equal(expected "mods_restored", host("mods", "mods", saved, saved))
  end)

  it("the mods' saved text is restored whole", function()
    assert.equal(expected "mods_restored",
      host("mods", "mods", folder .. "/mods.txt", "stored/mods.txt"))
  end)

  it("the inspector's routes answer as they did", function()
    local requests = words(files.read(COMPAT .. "/requests.txt"), "[^\n]+")
    local old = words(expected "replies", "[^\n]+")
    local new = words(host("inspect", "requests.txt"), "[^\n]+")
    assert.equal(#requests, #old)
    for i, request in ipairs(requests) do
      assert.equal(old[i]:sub(1, 3), new[i]:sub(1, 3), request)
      assert_within(assert(json.decode(old[i], 5, json.null)), json.decode(new[i], 5, json.null),
        request)
    end
  end)

  it("a host reloads a library", function()
    cc { "-shared", "-fPIC", "game/counter.c", "-o", folder .. "/first.so" }
    cc { "-shared", "-fPIC", "-DSECOND", "game/counter.c", "-o", folder .. "/second.so" }
    assert.equal(expected "reload", host("reload", folder .. "/first.so", folder .. "/second.so"))
  end)

  local function test(...)
    return build.albedo({ "test", "--out", folder, "--jobs", "1", ... }, { cwd = COMPAT }).stdout
  end

  it("its scenes follow their golden traces", function()
    expect.contains("\n3 passed, 0 failed, 0 skipped", test("scenes", "--golden", "stored/golden"))
  end)

  it("its golden traces are read to their ends", function()
    local changed = {}
    for _, name in ipairs(files.list(COMPAT .. "/stored/golden")) do
      local trace = stored("golden/" .. name)
      changed[name] = trace:gsub('"spin":%[[^,]*([^\n%]]*%][^\n]*\n)$', '"spin":[9%1')
    end
    local output = test("scenes", "--golden", files.temp_dir(changed))
    expect.contains("\n0 passed, 3 failed", output)
    assert.equal(3, #words(output, "wanted 9 "))
  end)

  it("scenes have its methods, and take its flags", function()
    expect.contains("\n7 passed, 0 failed, 0 skipped", test "tour")
    local report = folder .. "/report.xml"
    expect.contains("\nok 1 - forces", test("tour", "--filter", "forces", "--tap", "--seed", "3",
      "--shard", "1/1", "--timeout", "0", "--junit", report))
    assert.matches("<testcase name=.forces. ", files.read(report))
    expect.contains("tour/methods.lua:5: shapes\n", test("tour", "--list"))
  end)

  it("its engine adapter runs", function()
    expect.contains("\n1 passed, 0 failed, 1 skipped",
      test("engine/scenes.lua", "--engine", "engine/engine.lua"))
  end)
end)
