-- Users' engines: adapters, the sample collider, and stock busted.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local load_engine = require("albedo.scene.engine").load
local scenes = require "tests.spec.support.scenes"
local shell = require "tests.spec.support.shell"

-- Balls that are tables, with any members replaced.
local function balls(changes)
  local engine = { name = "balls", shapes = { "sphere" } }
  function engine.add(_, _, options) return { at = options.pos, radius = options.radius } end
  function engine.place(_, body, pos) body.at = pos end
  function engine.contact(_, a, b)
    local gap = a.at - b.at
    local depth = a.radius + b.radius - gap:length()
    local normal = gap:length() > 0 and gap:normalized() or { 0.6, 0, 0.8 }
    return depth > 0 and { depth = depth, normal = normal, point = a.at } or nil
  end
  for name, member in pairs(changes or {}) do engine[name] = member end
  return { engine = engine }
end

local function ball(s, x)
  return s:sphere { radius = 1, pos = { x or 0, 0, 0 }, mode = "static" }
end

describe("an engine with collision queries alone", function()
  it("plays paths, events and comparisons", function()
    local result = scenes.one(function(s)
      local post, mover = ball(s), s:sphere { radius = 1, friction = 1 }
      s:follow(mover, function(t) return { 4 * t - 4, 0, 0 } end)
      local events = s:on_contact(mover)
      s:run(2, function() assert.exact_contact(mover, post) end) -- any normal serves at t = 1
      assert.same({ 121 / 240, 1.5 }, { events[1].time, events[2].time })
    end, balls())
    assert.same({ "passed" }, { result.status, result.message })
  end)

  for lack, play in pairs {
    ["shape 'box', which s:box needs"] = function(s) s:box { size = { 1, 1, 1 } } end,
    ["'step', which the dynamic body"] = function(s) s:sphere { radius = 1 } s:step() end,
    ["option 'vel'"] = function(s) s:sphere { radius = 1, vel = { 1, 0, 0 } } end,
    ["'raycast'"] = function(s) s:raycast({ 0, 0, 0 }, { 1, 0, 0 }) end,
    ["'force'"] = function(s) s:force(ball(s), { 1, 0, 0 }) end,
    ["'joint'"] = function(s) s:joint("ball", ball(s), { anchor = { 0, 0, 0 } }) end,
  } do
    it("skips a scene for want of " .. lack, function()
      local result = scenes.one(play, balls())
      assert.equal("skipped", result.status)
      expect.contains(scenes.place_of(play) .. ": engine 'balls' has no " .. lack, result.message)
    end)
  end

  it("still finds a mistake in a scene that it would skip", function()
    expect.contains("'size'?", scenes.one(function(s) s:box { sise = 1 } end, balls()).message)
  end)

  local function compare(s) assert.exact_contact(ball(s, 1.5), ball(s)) end
  local function giving(depth, normal)
    return function() return { depth = depth, normal = normal, point = { 0, 0, 0 } } end
  end
  for message, contact in pairs {
    ["got:    no contact"] = function() end,
    ["depth off by 0.1 m"] = giving(0.4, { 1, 0, 0 }),
    ["nan m"] = giving(0 / 0, { 1, 0, 0 }),
    ["normal off by 180 degrees"] = giving(0.5, { -1, 0, 0 }),
    ["normal off by 0.0115 degrees"] = giving(0.5, { 1, 2e-4, 0 }),
    ["normal's length off by 1"] = giving(0.5, { 2, 0, 0 }),
    ["has no sphere-sphere collider"] = function() return nil, "unsupported" end,
    ["'contact' returns must be a contact or nil, got true"] = function() return true, {} end,
    ["the normal of the engine's contact must be 3 numbers"] = giving(0.5),
  } do
    it("is told: " .. message, function()
      expect.contains(message, scenes.one(compare, balls { contact = contact }).message)
    end)
  end
end)

describe("an engine that steps", function()
  local function drifting(options)
    return balls {
      options = options,
      new_world = function() return { time = 0 } end,
      step = function(world, dt) world.time = world.time + dt end,
      state = function(world, body) return { pos = body.at + { world.time, 0, 0 } } end,
    }
  end

  it("skips a scene rather than ignore an option", function()
    local function play(s) s:sphere { radius = 1, friction = 1 } end
    expect.contains("has no option 'friction'", scenes.one(play, drifting()).message)
    assert.equal("passed", scenes.one(play, drifting { "friction" }).status)
  end)

  it("gets a hash of its bodies' states", function()
    local function hash(x)
      local options, got = drifting(), nil
      options.observer = { ended = function(probe) got = probe.hash() end }
      scenes.one(function(s) ball(s, x) s:step(2) end, options)
      return got
    end
    assert.equal(hash(1), hash(1))
    assert.is_not.equal(hash(1), hash(1 + 1e-15))
  end)
end)

describe("an adapter's file", function()
  for text, message in pairs {
    ["return {"] = "engine.lua:1:",
    ["error 'broken'"] = "engine.lua:1: broken",
    [""] = "engine.lua: what an adapter returns must be a table, got nil",
    ["return { add = print }"] = "engine.lua: an adapter needs the function 'contact'",
    ["return { setp = print }"] = "engine.lua: an adapter has no 'setp' (did you mean 'step'?)",
    ["return { add = 1 }"] = "engine.lua: add must be a function, got 1",
    ["return { shapes = { 'capsual' } }"] = "shapes[1] cannot be 'capsual' (did you mean",
  } do
    it("is refused: " .. message, function()
      local engine, problem = load_engine(files.temp_dir { ["engine.lua"] = text } .. "/engine.lua")
      assert.is_nil(engine)
      expect.contains(message, problem)
    end)
  end

  it("can require what lies beside it, and its errors name both lines", function()
    local folder = files.temp_dir {
      ["engine.lua"] = "return require 'beside'",
      ["beside.lua"] = "return { contact = print, add = function() error 'full' end }",
    }
    local function play(s) s:ground {} end
    local result = scenes.one(play, { engine = assert(load_engine(folder .. "/engine.lua")) })
    assert.matches("^" .. scenes.place_of(play) .. ": .*beside.lua:1: full$", result.message)
  end)
end)

local function stock_busted(args, options)
  local busted = shell.check({ "sh", "-c", "command -v busted" }).stdout:sub(1, -2)
  local helper = "--helper=" .. build.dir .. "/share/albedo/lua/albedo/busted.lua"
  return build.stock_lua(shell.join({ busted, helper }, args), options)
end

describe("the sample collider", function()
  local function built(edit)
    local sources = {}
    for _, name in ipairs { "collider.h", "collider.c", "engine.lua", "scenes.lua" } do
      sources[name] = edit(files.read("samples/collider/" .. name))
    end
    local folder = files.temp_dir(sources)
    local command = { build.command, "build", "collider", "collider.h", "collider.c", "--", "-lm" }
    shell.check(shell.join(command, build.flags), { cwd = folder })
    return folder
  end

  local function test(folder)
    return build.albedo({ "test", "scenes.lua", "--engine", "engine.lua" }, { cwd = folder })
  end

  it("is caught with its bugs, also by stock busted, which prints the seed", function()
    local folder = built(tostring)
    local result = test(folder)
    assert.equal(1, result.status)
    expect.contains("1 passed, 3 failed, 1 skipped", result.stdout)
    expect.contains("normal off by 0.457 degrees", result.stdout)

    local env = { ALBEDO_ENGINE = "engine.lua", ALBEDO_SEED = "7" }
    result = stock_busted({ "scenes.lua" }, { cwd = folder, env = env })
    expect.contains("1 success / 3 failures / 0 errors / 1 pending", result.stdout)
    expect.contains("ALBEDO_SEED=7", result.stderr)
  end)

  it("has the bug in its sweep shrunk to two bodies, in a scene that fails alike", function()
    local folder = built(tostring)
    local report = test(folder).stdout
    assert.matches("s:for_all failed in %d+ of 200 cases %([%d.]+%%%)\n +worst: ", report)
    local text = assert(report:match '\n  (scene%(".-\n  end%))\n')
    assert.equal(2, select(2, text:gsub("s:sphere", "")))
    assert.is_nil(text:find "%.%d%d")
    files.write(folder .. "/scenes.lua", text)
    local wanted = report:match "exact_sweep failed\n(.-%(limit)"
    expect.contains(wanted, test(folder).stdout)
  end)

  it("passes once both are mended", function()
    local result = test(built(function(text)
      return (text:gsub("The missing line is(.-;) %*/", "*/%1"):gsub("step < 3;", "step < 32;"))
    end))
    expect.contains("4 passed, 0 failed, 1 skipped", result.stdout)
    assert.equal(0, result.status)
  end)
end)

describe("stock busted", function()
  it("runs scene files, with the modules and meshes beside them", function()
    local result = stock_busted {
      "samples/scenes/character/steps.lua", "samples/scenes/character/slopes.lua",
    }
    expect.contains("15 successes / 0 failures / 0 errors", result.stdout)
  end)
end)
