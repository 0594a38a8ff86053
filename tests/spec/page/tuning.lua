-- Part of arena_spec.lua, which shares its browser: what the page has for tuning.
local Page = require "tests.spec.page.page"
local arena = require "tests.spec.arena.arena"
local assert = require "luassert"
local json = require "dkjson"

local control, eventually = Page.control, Page.eventually
local HERO = "game.entities[0]"

return function(it, session)
  local function in_game(expected, path)
    eventually(expected, session.game.get, session.game, path)
  end

  it("pauses, steps, and plots every frame with the least and the greatest", function(page, game)
    page:click "#pause"
    page:expect("#pause", "Resume")
    local frame = game:get "game.frame"
    page:click(control "Plot frame")
    page:expect(".plot h3", "game · frame")
    page:expect(".plot .now b", tostring(frame))
    page:click "#step"
    page:click "#step"
    page:expect(".plot b", { tostring(frame + 2), tostring(frame), tostring(frame + 2) })
    assert.equal(frame + 2, game:get "game.frame")
    page:click "#pause"
    eventually(true, function() return game:get "game.frame" > frame + 20 end)
    local path = page:element("GET", control "Plot frame", "/attribute/data-path")
    for i, value in ipairs(game:api("samples", { path = path }).values) do
      assert.equal(frame + i - 1, value)
    end
    assert.is_true(page:eval [[const canvas = document.querySelector("canvas");
      return canvas.getContext("2d").getImageData(canvas.width - 4, 0, 4, 20).data.some(Boolean)]])
    page:click '[aria-label="Unpin game · frame"]'
    page:expect(".plot", {})
  end)

  it("rounds a number while it changes, and shows all of it at rest", function(page, game)
    page:show "hero"
    game:set(HERO .. ".components[0].hp", 1)
    game:set(HERO .. ".components[0].regeneration", 7)
    eventually(true, function()
      local text = page:all(control "Hit points" .. ".rounded", "value")[1]
      return text:find "^%d+%.%d%d?%d?$" ~= nil
    end)
    game:set(HERO .. ".components[0].regeneration", 0)
    game:set(HERO .. ".components[0].hp", 12.3456789)
    page:expect_value("Hit points", "12.3456789")
  end)

  it("shows properties and globals", function(page, game)
    page:click "#pause"
    page:expect("#pause", "Resume")
    game:set(HERO .. ".vel", { x = 3, y = 0, z = 4 })
    page:expect_value("pace", "5")
    page:enter("pace", "10")
    in_game({ x = 6, y = 0, z = 8 }, HERO .. ".vel")
    page:click "#pause"
    page:click "#globals"
    page:enter("knockback_scale", "2.5")
    in_game(2.5, "::game.knockback_scale")
    page:press("Control", "z")
    page:expect_value("knockback_scale", "1")
  end)

  it("copies the edits as a file that the game takes up", function(page, game)
    page:show "game"
    page:enter("gravity", "4.5")
    page:devtools("Browser.grantPermissions",
      { permissions = { "clipboardReadWrite", "clipboardSanitizedWrite" } })
    page:click "#copy-edits"
    page:expect("#edits [role=status]", "copied")
    local text = page:eval "return navigator.clipboard.readText()"
    assert.same({ gravity = 4.5 }, json.decode(text).rules)
    page:click "#close-edits"
    game:set("game.rules.gravity", 9)
    game:set(HERO .. ".mass", 1)
    arena.replace(session.tuning, text)
    in_game(4.5, "game.rules.gravity")
    assert.equal(42, game:get(HERO .. ".mass"))
  end)
end
