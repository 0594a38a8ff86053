-- The inspector's page on the running arena. A mod, not the inspector, tells what the game has.
local Page = require "tests.spec.page.page"
local arena = require "tests.spec.arena.arena"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"

local control, row = Page.control, Page.row
local COMPONENTS = ".card:not(.call) > .line > .label"

-- Prints each of the hero's facts when it changes.
local WITNESS = [[
  local game, told = mod.root "game", {}
  local function tell(name, value)
    if told[name] ~= value then print(name .. " = " .. tostring(value)) end
    told[name] = value
  end
  mod.on("tick", function()
    local hero = game:hero()
    local health, spikes = hero:get "Health", hero:get "Spikes"
    local has_armor, armor = pcall(function() return health.armor end)
    tell("speed", ("%g"):format(hero:get "Brain" and hero:get "Brain".speed or 0))
    tell("color", ("%.1f %.1f %.1f"):format(hero.color[1], hero.color[2], hero.color[3]))
    tell("spikes", spikes and spikes.damage or false)
    tell("body", ("%g %g"):format(hero.mass, hero.bounciness))
    tell("health", ("%d %g %s"):format(hero.id, health.max_hp, has_armor and armor))
  end)]]

describe("the inspector's page on the arena", function()
  local page, game, source
  local session = {} -- for the tests in other files

  local function witnessed(name, expected)
    Page.eventually(expected, function()
      return ("\n" .. game:stdout()):match("^.*\n" .. name .. " = ([^\n]*)\n")
    end)
  end

  setup(function()
    source = arena.copy_game()
    local library = files.write(source .. "/out/game.so", files.read(arena.library))
    session.tuning = files.write(source .. "/tuning.json", "{}")
    session.mods = arena.mods { witness = WITNESS }
    game = arena.start { "--library", library, "--mods", session.mods, "--tuning", session.tuning }
    session.game = game
    game:set("game.rules.crowd", 0) -- The hero must live, however long this takes.
    page = Page.new()
    page:load(game.url, "game")
  end)
  teardown(function()
    page:close()
    assert.is_nil(game:stop().stderr:find "witness disabled")
  end)
  after_each(function() assert.same({}, page:errors()) end)

  it("shows the game as it runs, and finds the hero", function()
    local frame = tonumber(page:value "frame")
    Page.eventually(true, function() return tonumber(page:value "frame") > frame end)
    page:search "HER"
    page:expect("[role=option] .name", "hero")
    page:click "[role=option]"
    page:expect("#name, #type", { "hero", "Entity" })
    page:click '//label[.="invulnerable"]/input'
    Page.eventually({ "solid", "invulnerable" }, game.get, game, "game.entities[0].traits")
  end)

  it("drags a slider", function()
    page:slide(control "speed" .. "[type=range]", 0.75)
    Page.eventually(true, function() return math.abs(page:value "speed" - 15) < 0.3 end)
    witnessed("speed", page:value "speed")
  end)

  it("picks a colour", function()
    page:click(control "color: pick a colour")
    page:shade("color", 1.1, 0.8)
    page:click(control "color hue") -- the middle, which is cyan
    witnessed("color", "0.0 0.8 0.8")
  end)

  it("adds a component, and removes it", function()
    local before = page:all(COMPONENTS)
    witnessed("spikes", "false")
    page:choose("components: type to add", "Spikes")
    page:click(control "Add to components")
    page:enter("Damage a second", "321")
    witnessed("spikes", "321.0")
    page:click(control "Remove Spikes")
    witnessed("spikes", "false")
    page:expect(COMPONENTS, before)
  end)

  it("has a bad value refused", function()
    page:enter("mass", "55")
    page:enter("mass", "-1")
    expect.contains("out of range", page:refusal ".mass")
    page:expect_value("mass", "55")
    page:enter("bounciness", "0.25")
    witnessed("body", "55 0.25")
  end)

  -- The page is the same from either build.
  for _, part in ipairs(build.sanitized and {} or { "editing", "tuning", "mods" }) do
    require("tests.spec.page." .. part)(function(name, test)
      it(name, function() test(page, game) end)
    end, session)
  end

  it("gains a field that is added to a component, as does Lua, while all else stays", function()
    page:show "hero"
    local id, speed = page:value "id", page:value "speed"
    page:enter("Most hit points", "4321")
    witnessed("health", id .. " 4321 false")
    page:fill("jump", "1")

    arena.edit(source .. "/components.h", "  double hp ",
      "  int armor ALB(range(0, 10)); ///< Stops blows.\n  double hp ")
    arena.edit(source .. "/components.c", "health->hp =", "health->armor = 7;\n  health->hp =")
    arena.build_game(source)

    page:expect_value("armor", "7")
    witnessed("health", id .. " 4321 7")
    page:expect(row(".armor", ".label"), "Stops blows.\narmor: int, 0 to 10", "title")
    assert.same({ id, "4321", speed },
      { page:value "id", page:value "Most hit points", page:value "speed" })
    page:write "2" -- The typing goes on where it was.
    page:press "Enter"
    Page.eventually(12, game.get, game, "game.entities[0].components[1].jump")
    page:slide(control "armor" .. "[type=range]", 0.2)
    witnessed("health", id .. " 4321 2")
  end)
end)
