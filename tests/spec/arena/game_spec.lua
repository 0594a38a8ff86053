local arena = require "tests.spec.arena.arena"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local json = require "dkjson"

describe("arena", function()
  it("ends with the score, a hash and the frames, from any folder", function()
    local result = arena.play({ "--frames", "600" }, { cwd = "/" })
    assert.matches("^score: %d+ %(wave %d+, %d+ kills, %d+ defeats%)\nhash: " .. ("%x"):rep(16)
      .. "\nframes: 600\n$", result.stdout)
  end)

  it("plays the same game for a seed, and another for another", function()
    local function hash(seed) return arena.play { "--frames", "1500", "--seed", seed }.hash end
    assert.equal(hash "7", hash "7")
    assert.not_equal(hash "7", hash "8")
  end)

  it("is a game: every kind appears, the hero wins waves and loses, and the crowd stays small",
    function()
      local mods = arena.mods { census = [[
        local game, seen, most = mod.root "game", {}, 0
        mod.on("spawn", function(entity)
          if not seen[entity.name] then print("kind " .. entity.name) end
          seen[entity.name] = true
          if #game.entities > most then most = #game.entities print("most " .. most) end
        end)
        mod.on("pickup", function(hero, item) print(hero.name .. " takes " .. item.name) end)
        mod.on("death", function(entity) print(entity.name .. " dies") end)
        mod.on("wave", function(number) print("wave " .. number .. "!") end)]] }
      local output = arena.play { "--mods", mods, "--frames", "10000" }.stdout
      for kind in ("hero grunt hopper spitter brute medkit crate shot"):gmatch "%S+" do
        expect.contains("kind " .. kind .. "\n", output)
      end
      for _, line in ipairs { "hero takes crate", "hero takes medkit", "hero dies", "wave 5!" } do
        expect.contains(line, output)
      end
      assert.is_true(tonumber(output:match ".*most (%d+)") < 40)
    end)
end)

describe("arena's command line", function()
  it("explains each option that the manual has", function()
    local result = arena.run { "--help" }
    assert.equal(0, result.status)
    local manual = files.read(files.root .. "/docs/arena.md")
    for option in result.stdout:gmatch "\n  (%-%-%S+)" do
      expect.contains("| `" .. option, manual)
    end
    for option in manual:gmatch "\n| `(%-%-%a+)" do expect.contains(option, result.stdout) end
  end)

  for _, case in ipairs {
    { "unknown option '--bogus'", "--bogus" },
    { "unknown option '-x'", "-x" },
    { "unexpected argument 'mods'", "--frames", "1", "mods" },
    { "--frames needs a value", "--frames" },
    { "--frames takes a whole number from 0 to 18446744073709551615, not '-1'", "--frames", "-1" },
    { "not '1e3'", "--frames=1e3" },
    { "not ''", "--seed", "" },
    { "not '18446744073709551616'", "--seed", "18446744073709551616" },
    { "from 0 to 65535, not '65536'", "--inspect", "--port", "65536" },
    { "--mods takes a path", "--mods", "" },
    { "--mods is given twice", "--mods", "a", "--mods", "b" },
    { "--port needs --inspect", "--port", "80" },
    { "--fast needs --inspect", "--fast" },
    { "cannot go with --load", "--seed", "2", "--load", "a" },
  } do
    it("refuses " .. table.concat(case, " ", 2), function()
      local result = arena.run { table.unpack(case, 2) }
      assert.same({ 2, "" }, { result.status, result.stdout })
      expect.contains(case[1], result.stderr)
    end)
  end

  for _, option in ipairs { "--mods", "--load", "--library", "--save", "--replay" } do
    it("names the file that " .. option .. " cannot use", function()
      local path = files.temp_dir { file = "" } .. "/file/missing"
      local result = arena.run { "--frames", "1", option, path }
      assert.equal(1, result.status)
      assert.matches("^arena: ", result.stderr)
      expect.contains(path, result.stderr)
    end)
  end

  it("refuses a library that is not one", function()
    local path = files.temp_dir { ["game.so"] = "text" } .. "/game.so"
    local result = arena.run { "--library", path }
    assert.equal(1, result.status)
    expect.contains(path, result.stderr)
  end)
end)

describe("a saved arena", function()
  for _, name in ipairs { "game.sav", "game.json" } do
    it("goes on in a new process as if unbroken, from " .. name, function()
      local path = files.temp_dir() .. "/" .. name
      local first = arena.play { "--seed", "3", "--frames", "1000", "--save", path }
      assert.equal(name == "game.json", json.decode(files.read(path)) ~= nil)
      assert.equal(first.hash, arena.play { "--load", path, "--frames", "0" }.hash)
      local resumed = arena.play { "--load", path, "--frames", "800" }
      local unbroken = arena.play { "--seed", "3", "--frames", "1800" }
      assert.same({ unbroken.hash, unbroken.score }, { resumed.hash, resumed.score })
      assert.matches("\nframes: 800\n$", resumed.stdout)
    end)
  end

  it("is refused when it is cut short, or edited out of range", function()
    local folder = files.temp_dir()
    arena.play { "--frames", "9", "--save", folder .. "/a.sav" }
    arena.play { "--frames", "9", "--save", folder .. "/a.json" }
    files.write(folder .. "/a.sav", files.read(folder .. "/a.sav"):sub(1, -10))
    arena.edit(folder .. "/a.json", "9.81", "99")
    for name, part in pairs { ["a.sav"] = "a.sav", ["a.json"] = "rules.gravity" } do
      local result = arena.run { "--load", folder .. "/" .. name }
      assert.same({ 1, "" }, { result.status, result.stdout })
      expect.contains(part, result.stderr)
    end
  end)

  it("plays on with zeros that the sandbox refuses, and can be saved again", function()
    local folder = files.temp_dir()
    arena.play { "--frames", "400", "--save", folder .. "/a.json" }
    local text = files.read(folder .. "/a.json")
    for _, field in ipairs { "mass", "radius", "size", "speed", "pellets", "id" } do
      local zeroed, count = text:gsub('("' .. field .. '": *)[%d.]+', "%10")
      assert.is_true(count > 0, field)
      local path = files.write(folder .. "/zero.json", zeroed)
      arena.play { "--load", path, "--frames", "200", "--save", path }
    end
  end)
end)

describe("arena's replay", function()
  it("holds every frame, with a mod's names as text, and leaves the game as it is", function()
    local path = files.temp_dir() .. "/new folder/replay.html"
    local mods = arena.mods { names = [[mod.root("game"):hero().name = "</script>\n\xff"]] }
    local result = arena.play { "--mods", mods, "--frames", "300", "--replay", path }
    assert.equal(arena.play { "--mods", mods, "--frames", "300" }.hash, result.hash)

    local data = json.decode(files.read(path):match '<script id="data"[^>]*>(.-)</script>')
    assert.equal(301, #data.steps)
    assert.near(5, data.steps[301].time, 1e-9)
    local roles = {}
    for _, role in ipairs(data.roles) do roles[role.name] = role end
    assert.equal(0x2672F2, roles["</script>\n\u{FFFD}"].color)
    assert.same({ kind = "sphere", radius = 0.45 }, data.shapes[roles.grunt.shape + 1])
    assert.equal("static", roles.wall.mode)
    assert.same({ "score", result.score:match "%d+" }, data.steps[301].values[2])
  end)

  it("is not written for a game that did not start", function()
    local folder = files.temp_dir()
    assert.equal(1, arena.run({ "--load", "none", "--replay", "a.html" }, { cwd = folder }).status)
    assert.same({}, files.list(folder))
  end)
end)
