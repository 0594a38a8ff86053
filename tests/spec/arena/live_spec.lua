local arena = require "tests.spec.arena.arena"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local uv = require "luv"

local function wait_frames(game, frames)
  local goal = game:get "game.frame" + frames
  game:wait("more frames", function() return game:get "game.frame" >= goal end)
end

describe("arena --inspect", function()
  it("keeps to real time, and plays the same game", function()
    local start = uv.hrtime()
    local result = arena.play { "--inspect", "--frames", "30" }
    assert.is_true(uv.hrtime() - start > 0.45e9)
    assert.matches("^http://127%.0%.0%.1:%d+/#token=%x+\nscore", result.stdout)
    assert.equal(arena.play { "--frames", "30" }.hash, result.hash)
  end)

  it("saves, and writes the replay, when it is interrupted", function()
    local folder = files.temp_dir()
    local save, replay = folder .. "/a.sav", folder .. "/a.html"
    local game <close> = arena.start { "--save", save, "--replay", replay }
    game:set("game.score", 4242)
    local output = game:stop().stdout
    assert.matches("\nscore: 4242 .*\nframes: %d+\n$", output)
    expect.contains(arena.play { "--load", save, "--frames", "0" }.hash, output)
    expect.contains('["score","4242"]', files.read(replay))
  end)

  it("says so when its port is taken", function()
    local game <close> = arena.start()
    local result = arena.run { "--inspect", "--port", game.port }
    assert.equal(1, result.status)
    expect.contains(game.port, result.stderr)
  end)

  it("survives edits to every field and list", function()
    local game <close> = arena.start { "--fast", "--mods", arena.shipped_mods }
    local VALUES = { 0, 1, 2, 5, 12, 20, 50, 100, -100, 1000, 10000, 0.05, 0.1, 1e-300, "NaN" }
    local TYPES = { "Component", "Health", "Brain", "Weapon", "Warhead", "Pickup", "Bounty" }
    local function pick(list) return list[math.random(#list)] end
    local function fields(value, path, list)
      for name, member in pairs(value) do
        if type(member) == "number" and type(name) == "string" then
          table.insert(list, path .. "." .. name)
        elseif type(member) == "table" and not member.count and not member.type then
          fields(member, path .. "." .. name, list)
        end
      end
      table.sort(list)
      return list
    end
    game:set("game.paused", true)
    assert(game:api("insert", { path = "game.entities", index = 0 }))
    local paths = fields(game:get "game", "game", {})
    fields(game:get(game:get("game.entities[0]").id), "game.entities[%d]", paths)
    game:set("game.paused", false)

    math.randomseed(1)
    local accepted = {}
    for _ = 1, 40 do
      local batch = {}
      for _ = 1, 10 do
        local entity = ("game.entities[%d]"):format(math.random(0, 3))
        local path = pick(paths):format(math.random(0, 3))
        table.insert(batch, { op = "set", path = path, value = pick(VALUES) })
        table.insert(batch, pick {
          { op = "insert", path = "game.entities", index = 0 },
          { op = "insert", path = entity .. ".components", type = pick(TYPES) },
          { op = "remove", path = entity },
          { op = "remove", path = entity .. ".components[0]" },
          { op = "get", path = entity .. ".target.name" },
          { op = "call", name = "game_spawn", args = { { path = "game" }, 1, { x = 1e300 } } },
          { op = "call", name = "entity_hurt", args = { { path = entity }, 500 } },
        })
      end
      for i, answer in ipairs(assert(game:api("batch", batch))) do
        if not answer.error then accepted[batch[i].op] = true end
      end
    end
    assert.same({ set = true, insert = true, remove = true, get = true, call = true }, accepted)
    wait_frames(game, 10)
  end)
end)

describe("the running arena", function()
  it("reloads a mod with its state, and keeps the old one if the new is broken", function()
    local mods = arena.mods { count = [[
      mod.state.ticks = mod.state.ticks or 0
      mod.on("tick", function()
        mod.state.ticks = mod.state.ticks + 1
        print("first", mod.root("game").frame - mod.state.ticks)
      end)]] }
    local path = mods .. "/count/init.lua"
    local game <close> = arena.start { "--mods", mods }
    game:wait_for "first\t0\n"
    arena.edit(path, "first", "second")
    game:wait_for "mod count reloaded\n"
    game:wait_for "second\t0\n"

    arena.edit(path, "mod.on", "mod.on mod.on")
    game:wait_for "mod count not reloaded: [^\n]*init.lua:2:"
    local before = #game:stdout()
    wait_frames(game, 2)
    expect.contains("second\t0\n", game:stdout():sub(before))

    arena.replace(mods .. "/late/init.lua", "print 'a new mod'")
    game:wait_for "a new mod\n"

    assert(os.rename(mods, mods .. " away"))
    game:wait_for "cannot read the folder"
    wait_frames(game, 5)
    assert.equal(1, select(2, game:stderr():gsub("cannot read the folder", "")))
  end)

  it("takes up a rebuilt library with a new field, and outlives a broken one", function()
    local source = arena.copy_game()
    local library = files.write(source .. "/out/game.so", files.read(arena.library))
    local game <close> = arena.start { "--library", library, "--mods", arena.shipped_mods }
    game:set("game.paused", true)
    local health = game:get("game.entities[0].components[0]").id
    game:set(health .. ".hp", 42)
    local before = game:get "game"

    arena.replace(library, files.read(arena.library):sub(1, 5000))
    game:wait_for "library not reloaded: "
    arena.edit(source .. "/components.h", "  double hp ", "  double armor;\n  double hp ")
    arena.edit(source .. "/components.c", "health->hp =", "health->armor = health->hp =")
    arena.build_game(source)
    game:wait_for "library reloaded\n"

    assert.same(before, game:get "game")
    assert.same({ 100, 42 }, { game:get(health).armor, game:get(health).hp })
    game:set("game.paused", false)
    wait_frames(game, 5)
    assert.is_nil(game:stderr():find "disabled")
  end)

  it("plays the same game through 200 reloads that move all of its objects", function()
    local source = arena.copy_game()
    arena.edit(source .. "/game.h", "struct Game {", "struct Game { int spare;")
    arena.edit(source .. "/entity.h", "struct Entity {", "struct Entity { char spare[24];")
    arena.edit(source .. "/components.h", "  bool enabled;", "  double spare;\n  bool enabled;")
    local library, save = arena.build_game(source), source .. "/busy.sav"
    local versions = { files.read(arena.library), files.read(library) }
    arena.replace(library, versions[1])

    -- It starts just before an explosion, so a mod has a `think` and data on an entity.
    local mods = arena.mods { bomber = true, gunsmith = true, moon = true, watch = [[
      mod.on("bomber:exploded", function() print("at " .. mod.root("game").frame) end)]] }
    local boom = arena.play { "--mods", mods, "--frames", "4000" }.stdout:match "at (%d+)"
    arena.play { "--mods", mods, "--frames", boom - 30 | 0, "--save", save }

    local game <close> = arena.start { "--library", library, "--mods", mods, "--load", save }
    local rules = assert(game:api("get", { path = "game" })).id .. ".rules"
    for i = 1, 200 do
      arena.replace(library, versions[i % 2 + 1])
      game:wait_for("library reloaded\n", i)
      if i % 10 == 1 then
        assert.same({ 0, 1.62 }, { game:get "game.spare", game:get(rules).gravity })
      end
    end
    local result = game:stop()
    local unbroken = arena.play { "--mods", mods, "--load", save, "--frames",
      result.stdout:match "frames: (%d+)" }
    expect.contains("Boom!", unbroken.stdout)
    assert.equal(game.url .. "\n" .. unbroken.stdout, result.stdout)
  end)
end)
