-- Part of arena_spec.lua, which shares its browser: the page loses nothing under ordinary clicks.
local Page = require "tests.spec.page.page"
local assert = require "luassert"
local expect = require "tests.spec.support.expect"
local socket = require "socket"

local control, row, eventually = Page.control, Page.row, Page.eventually
local COMPONENTS = ".card:not(.call) > .line > .label"
local HERO = "game.entities[0]"

return function(it, session)
  local function in_game(expected, path)
    eventually(expected, session.game.get, session.game, path)
  end

  -- The hero leaves such an entity alone.
  local function spawn(name)
    local game = session.game
    local made = assert(game:api("insert",
      { path = "game.entities", value = { name = name, traits = { "flying" } } }))
    assert(game:api("insert", { path = made.id .. ".components", type = "Bounty" }))
    eventually(true, function() return game:get(made.id .. ".id") > 0 end)
    return { id = made.id, serial = game:get(made.id .. ".id") }
  end

  local function despawn(entity) assert(session.game:api("remove", { path = entity.id })) end

  it("undoes a slip on a slider, and not the box that was typed in before", function(page, game)
    page:fill("mass", "42")
    page:slide(control "radius" .. "[type=range]", 0.8)
    in_game(1.6, HERO .. ".radius")
    page:press("Control", "z")
    in_game(0.5, HERO .. ".radius")
    page:click "#name"
    page:expect("#said", "Undid hero #1 · radius: 0.5 → 1.6")
    assert.same({ 42, "42" }, { game:get(HERO .. ".mass"), page:value "mass" })
    page:press("Control", "Shift", "z")
    in_game(1.6, HERO .. ".radius")
    page:fill("bounciness", "0.9")
    page:press("Control", "z") -- This takes back only the typing.
    page:expect_value("bounciness", "0.25")
    assert.equal(1.6, game:get(HERO .. ".radius"))
  end)

  it("lists the changes, and goes back to the one that is clicked", function(page)
    page:click "#show-history"
    page:expect("#changes > :nth-last-child(-n+2) .change",
      { "mass: 55 → 42", "radius: 0.5 → 1.6" })
    page:click "#changes > :nth-last-child(3)"
    page:expect("#changes .undone .change", { "mass: 55 → 42", "radius: 0.5 → 1.6" })
    in_game(55, HERO .. ".mass")
    page:click "#redo"
    page:expect_value("mass", "42")
    page:click "#show-history"
  end)

  it("cancels a drag on Escape", function(page, game)
    for _, target in ipairs { control "mass" .. "[type=range]", control "mass" .. ".number" } do
      local entries = game:api("history", { since = 0 }).position
      page:begin_drag(page:reveal(target), 30)
      eventually(true, function() return game:get(HERO .. ".mass") ~= 42 end)
      page:press "Escape"
      in_game(42, HERO .. ".mass")
      page:point(target, 50, 0, "pointerUp")
      page:expect(control "mass", { "42", "42" }, "value")
      assert.same({ 42, entries },
        { game:get(HERO .. ".mass"), game:api("history", { since = 0 }).position })
    end
  end)

  it("removes one thing on a double click, and brings it back as it was", function(page, game)
    local before = game:get(HERO .. ".components")
    local below = page:top(control "Remove Weapon")
    local brain, scrolled = game:get(before.items[2].id), page:top(control "Remove Brain")
    page:click_twice(page:reveal(control "Remove Brain"))
    page:expect(COMPONENTS, { "Health", "Weapon" })
    assert.near(below - scrolled, page:top(control "Remove Weapon") - page:top ".gap", 1)
    assert.equal(2, game:get(HERO .. ".components").count)
    page:press("Control", "z")
    page:expect(COMPONENTS, { "Health", "Brain", "Weapon" })
    assert.same({ before, brain },
      { game:get(HERO .. ".components"), game:get(before.items[2].id) })
  end)

  it("shows ids, searches by id and component, and undoes an entity's removal", function(page, game)
    local crate = spawn "crate"
    page:search "bounty"
    page:expect("[role=option] :is(.name, .tag)", { "crate", "#" .. crate.serial })
    page:search "#1"
    page:expect("[role=option] .name", "hero")
    page:search("#" .. crate.serial)
    page:press "Enter"
    page:expect("#name, #serial", { "crate", "#" .. crate.serial })
    local parts = game:get(crate.id .. ".components")
    assert(game:api("remove", { path = crate.id, record = "" }))
    page:expect("#fate", "crate has ended, and can no longer be changed.")
    page:click "#undo"
    page:expect("#fate", true, "hidden")
    page:expect(COMPONENTS, "Bounty")
    assert.same(parts, game:get(crate.id .. ".components"))
    despawn(crate)
  end)

  it("does not act later on Enter in a search with no match", function(page)
    page:show "hero"
    page:search "medkit"
    page:press "Enter"
    page:expect("#count", "0 matches")
    page:fill("mass", "4")
    local medkit = spawn "medkit"
    page:expect("#count", "1 match")
    page:write "3"
    assert.same({ "hero", "43" }, { page:text "#name", page:value "mass" })
    page:press "Escape"
    despawn(medkit)
  end)

  it("keeps the object list's rows under the pointer", function(page)
    local first, second = spawn "crate", spawn "crate"
    local tags = { "#" .. first.serial, "#" .. second.serial }
    page:search "crate"
    page:expect("[role=option] .tag", tags)
    page:point("#object-1", 0, 0)
    despawn(first)
    page:expect("[role=option].gone .tag", tags[1])
    assert.same(tags, page:all "[role=option] .tag")
    page:point("h1", 0, 0)
    page:expect("[role=option] .tag", tags[2])
    despawn(second)
  end)

  it("keeps a button under the pointer while the list above it changes", function(page, game)
    local call, note, crates = control "Call game_spawn", row(".entities", ".note"), {}
    page:show "game"
    page:point(page:reveal(call), 0, 0)
    local top = page:top(call)
    local function expect_still(count)
      page:expect(note, count == 1 and "1 element" or count .. " elements")
      assert.near(top, page:top(call), 1)
    end
    for i = 1, 3 do crates[i] = spawn "crate" end
    expect_still(4)
    eventually(4, function() return #page:all(control "Remove from entities") end)
    expect_still(4)
    for _, crate in ipairs(crates) do despawn(crate) end
    expect_still(1)
    page:expect(".gap", {})
    expect_still(1)
    assert.equal(1, game:get "game.entities".count)
  end)

  it("nudges from the game's value, and marks a box that is not live", function(page, game)
    game:set("game.score", 1560)
    page:expect_value("score", "1560")
    page:click(control "score")
    game:set("game.score", 1730)
    eventually("not live · game: 1730", page.element, page, "GET", row(".score", ".widget"),
      "/attribute/data-held")
    assert.equal("1560", page:value "score")
    page:press "Up"
    in_game(1731, "game.score")
    page:expect_value("score", "1731")
    page:expect("[data-held]", {})
  end)

  it("checks an argument as it is typed", function(page)
    page:fill("radius", "25")
    expect.contains("game_blast: radius: 25", page:refusal "/game_blast.radius")
    page:fill("radius", "2")
    page:expect(".error", {})
    page:press "Enter"
  end)

  it("says so when an Add adds nothing", function(page, game)
    local inserts, removals = {}, {}
    page:click(control "Add to entities")
    page:expect(row(".entities", ".note"), "2 elements")
    socket.sleep(0.5)
    assert.same({}, page:all ".error")
    page:click "#undo"
    page:expect(row(".entities", ".note"), "1 element")
    for i = 1, 127 do
      inserts[i] = { op = "insert", path = "game.entities", value = { traits = { "flying" } } }
      removals[i] = { op = "remove", path = "game.entities[1]" }
    end
    assert(game:api("batch", inserts))
    page:click(control "Add to entities")
    expect.contains("Nothing was added", page:refusal ".entities/add")
    assert(game:api("batch", removals))
    in_game("hero", HERO .. ".name")
  end)

  it("opens a pointer's link in a new tab", function(page)
    page:load(session.game.url, "game")
    local first = page:request("GET", "/window")
    local link = page:find(page:reveal(row(".entities.[0]", "a")))
    page:act("pointer", { { type = "pointerMove", origin = link, x = 0, y = 0 },
      { type = "pointerDown", button = 1 }, { type = "pointerUp", button = 1 } })
    eventually(2, function() return #page:request("GET", "/window/handles") end)
    assert.equal("game", page:text "#name")
    for _, handle in ipairs(page:request("GET", "/window/handles")) do
      if handle ~= first then page:request("POST", "/window", { handle = handle }) end
    end
    page:expect("#name, #type", { "hero", "Entity" })
    page:request("DELETE", "/window")
    page:request("POST", "/window", { handle = first })
  end)
end
