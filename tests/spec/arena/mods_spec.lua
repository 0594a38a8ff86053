local arena = require "tests.spec.arena.arena"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"

local function count(text, pattern) return select(2, text:gsub(pattern, "")) end

local function play(mods, frames, ...)
  return arena.play { "--mods", arena.mods(mods), "--frames", tostring(frames), ... }
end

describe("a mod in arena", function()
  it("gets one tick a frame, and prints to standard output", function()
    local result = play({ clock = [[
      local game = mod.root "game"
      mod.on("tick", function(dt) print("tick", game.frame, dt == 1 / 60) end)]] }, 3)
    assert.matches("^tick\t1\ttrue\ntick\t2\ttrue\ntick\t3\ttrue\nscore: ", result.stdout)
    assert.equal(arena.play { "--frames", "3" }.hash, result.hash)
  end)

  it("can pause the game, and still gets ticks, of no time", function()
    local result = play({ pause = [[
      local game = mod.root "game"
      mod.on("tick", function(dt)
        game.paused = not game.paused
        print(game.frame, dt > 0)
      end)]] }, 3)
    assert.matches("^1\ttrue\n1\tfalse\n2\ttrue\n", result.stdout)
  end)

  it("cannot reach what is the executable's", function()
    local result = play({ nosy = [[
      local game, defs = mod.root "game", require "game"
      for _, name in ipairs { "game_step", "game_start", "game_adopt", "game_finalize",
        "entity_init", "entity_finalize", "health_init", "game_spawn" } do
        if pcall(function() assert(defs[name]) end) then print(name) end
      end
      for _, name in ipairs { "step", "mods", "random", "score" } do
        if pcall(function() assert(game[name]) end) then print(name) end
      end]] }, 0)
    assert.matches("^game_spawn\nscore\nscore: ", result.stdout)
  end)
end)

describe("the shipped mod", function()
  it("bomber sends in bombers, whose blasts hurt the hero", function()
    local output = play({ bomber = true, watch = [[
      local game = mod.root "game"
      mod.on("death", function(entity) print(entity.name .. " was shot") end)
      mod.on("bomber:exploded", function()
        print("wounds", game:hero():get("Health").wounds)
      end)]] }, 5000).stdout
    expect.contains("bomber was shot", output)
    expect.contains("Boom! That makes 2.", output)
    expect.contains("wounds\t20", output)
  end)

  it("gunsmith changes the guns, deals critical hits and drops supplies", function()
    local output = play({ gunsmith = true, watch = [[
      print("pellets", mod.root("game").armory.shotgun.pellets)
      mod.on("hit", function(hit)
        print(("%s takes %g"):format(hit.victim.name, hit.damage))
      end)]] }, 5000).stdout
    expect.contains("pellets\t8\n", output)
    local plain, critical = count(output, "takes 6\n"), count(output, "takes 18\n")
    assert.is_true(critical > 0 and plain > 4 * critical, plain .. " and " .. critical)
    expect.contains("The hero has the supplies.", output)
  end)

  it("moon makes things fall more slowly", function()
    local stopwatch = [[
      mod.start(function()
        mod.wait(4)
        local ball, start = mod.spawn("Entity", { pos = { 8, 20, 8 } }), mod.time()
        while ball.pos.y > 18 do mod.wait() end
        print(mod.time() - start)
      end)]]
    local function seconds(mods) return tonumber(play(mods, 400).stdout:match "^%S+") end
    assert.near(math.sqrt(4 / 9.81), seconds { stopwatch = stopwatch }, 0.05)
    assert.near(math.sqrt(4 / 1.62), seconds { stopwatch = stopwatch, moon = true }, 0.12)
  end)
end)

describe("arena with the shipped mods", function()
  local FRAMES = 4000
  local function run(frames, ...)
    return arena.play { "--mods", arena.shipped_mods, "--frames", tostring(frames), ... }
  end

  it("plays the same game each time, and not the plain one", function()
    assert.equal(run(1500).stdout, run(1500).stdout)
    assert.not_equal(arena.play { "--frames", "1500" }.hash, run(1500).hash)
  end)

  it("goes on from saves as if unbroken, even while gravity fades or a fuse burns", function()
    local fuses = play({ bomber = true, gunsmith = true, moon = true, watch = [[
      mod.on("bomber:exploded", function() print("at " .. mod.root("game").frame) end)]] }, FRAMES)
    local stops = { 0, 50, 1200 } -- the last is the frame of a supply drop
    for frame in fuses.stdout:gmatch "\nat (%d+)" do table.insert(stops, frame - 10 | 0) end
    assert.is_true(#stops > 4)
    table.sort(stops)
    table.insert(stops, FRAMES)

    local folder = files.temp_dir()
    local function file(i) return ("%s/%d.%s"):format(folder, i, i % 2 == 0 and "sav" or "json") end
    local last, printed = run(0, "--save", file(1)), ""
    for i = 2, #stops do
      last = run(stops[i] - stops[i - 1], "--load", file(i - 1), "--save", file(i))
      printed = printed .. last.stdout:match "^(.-)score: "
    end
    local unbroken = run(FRAMES)
    assert.equal(unbroken.stdout:match "^(.-)score: ", printed)
    assert.equal(unbroken.hash, last.hash)
  end)
end)

describe("a broken mod in arena", function()
  local BROKEN = {
    syntax = { "mod.on(", "init.lua:1:" },
    early = { "\nerror 'no luck'", "init.lua:2: no luck" },
    late = { "mod.on('wave', function() mod.root('game').scor = 1 end)", "did you mean 'score'" },
    range = { "mod.on('tick', function() mod.root('game').rules.gravity = 0 / 0 end)", "gravity" },
    loop = { "mod.on('tick', function() while true do end end)", "instructions" },
    hog = { "local t = {} mod.on('tick', function() t[#t + 1] = ('x'):rep(1e6) end)", "memory" },
    think = { [[mod.on("spawn", function(entity)
      mod.override(entity, "think", function(earlier, ...) earlier(...) error "headache" end)
    end)]], "headache" },
    stale = { [[local kept
      mod.on("death", function(entity) kept = entity end)
      mod.on("tick", function() return kept and kept.pos.x end)]], "destroyed Entity" },
  }

  it("is reported and left out, while the game and the good mods go on", function()
    local good = { bomber = true, moon = true, ticks = [[
      mod.on("tick", function() if mod.root("game").frame == 600 then print "alive" end end)]] }
    local alone = play(good, 600)
    for name, case in pairs(BROKEN) do good[name] = name ~= "think" and case[1] or nil end
    local result = arena.run { "--mods", arena.mods(good), "--frames", "600" }
    assert.same({ 0, alone.stdout }, { result.status, result.stdout })
    for name, case in pairs(BROKEN) do
      local line = ("\n" .. result.stderr):match("\nmod " .. name .. " disabled: [^\n]+")
      if name ~= "think" then expect.contains(case[2], line) end
    end
    assert.equal(7, count(result.stderr, "disabled: "))
  end)

  it("gives back the `think` that it took", function()
    local result = arena.run { "--mods", arena.mods { think = BROKEN.think[1] }, "--frames", "900" }
    assert.matches("^mod think disabled: [^\n]*init.lua:2: headache\n.*traceback", result.stderr)
    assert.equal(arena.play { "--frames", "900" }.score, result.score)
  end)
end)

describe("arena", function()
  it("survives a mod that does all that it may", function()
    local mods = { chaos = files.read(files.root .. "/tests/spec/arena/chaos.lua") }
    for seed = 1, tonumber(os.getenv "ARENA_SEEDS") or 3 do
      local path = files.temp_dir() .. "/chaos.sav"
      local result = play(mods, 500, "--seed", tostring(seed), "--save", path)
      expect.contains("every deed was done", result.stdout)
      assert.equal(result.hash, arena.play { "--load", path, "--frames", "0" }.hash)
    end
  end)

  it("stays within its limit when a mod spawns without end", function()
    local result = play({ flood = [[
      local game, most = mod.root "game", 0
      local function flood() return game:spawn("brute", { 0, 1, 0 }) end
      mod.on("spawn", flood)
      mod.on("death", flood)
      mod.on("hit", function(hit) hit.damage = 10000 end)
      mod.on("tick", function()
        for _ = 1, 1000 do flood() end
        most = math.max(most, #game.entities)
        if game.frame == 5 then print(most, mod.spawn "Entity") end
      end)]] }, 5)
    assert.matches("^128\tnil\tthe arena is full", result.stdout)
  end)
end)
