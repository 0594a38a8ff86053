-- Part of arena_spec.lua, which shares its browser: the Mods page.
local Page = require "tests.spec.page.page"
local assert = require "luassert"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local control = Page.control
local CARD = Page.row "mods/dial"

local MANIFEST = [[
version = 1.2
[setting rate]
type = integer
range = 1, 9
default = 3
[setting loud]
type = boolean
default = false
[setting mode]
type = choice
choices = easy, hard
default = easy
]]

local CODE = [[
  local s = mod.settings
  print(("dial: %d %s %s"):format(s.rate, s.loud, s.mode))
  mod.on("tick", function()
    for _ = 1, 2000 do end
    if broken then error "<b>snapped</b>" end
  end)]]

return function(it, session)
  local function run(page, line)
    page:type(control "Run in dial", line)
    page:press "Enter"
  end

  it("lists the mods with their costs, and changes their settings", function(page, game)
    local folder = files.temp_dir { ["dial/mod.conf"] = MANIFEST, ["dial/init.lua"] = CODE }
    shell.check { "mv", folder .. "/dial", session.mods }
    page:click "#mods"
    page:expect(".mod > .line :is(.label, .state)", { "dial", "running", "witness", "running" })
    Page.eventually(true, function()
      return tonumber(page:text(CARD .. " .time"):match "(.*) ms/s") > 0
    end)
    page:enter("rate", "12")
    expect.contains("12 is out of range (1 to 9)", page:refusal "dial.rate")
    page:enter("rate", "7")
    page:click(control "loud")
    page:choose("mode", "hard")
    game:wait_for "dial: 7 true hard"
    page:click(control "Reset rate")
    game:wait_for "dial: 3 true hard"
    page:expect_value("rate", "3")
  end)

  it("runs lines in a mod, shows its failure, and reloads it", function(page, game)
    run(page, "big = ('x'):rep(3 << 20) return #big, mod.settings.mode")
    Page.eventually("MB", function() return page:text(CARD .. " .memory"):sub(-2) end)
    Page.eventually(true, function()
      return page:text(CARD .. " .values"):find "^3145728.*hard" ~= nil
    end)
    run(page, "nothing()")
    expect.contains("nothing", page:text(CARD .. " .failed"))
    run(page, "broken = true")
    page:expect(CARD .. " .state", "disabled")
    expect.contains("init.lua:5: <b>snapped</b>", page:text(CARD .. " .failure"))
    page:press "Up"
    assert.equal("broken = true", page:value "Run in dial")
    page:click(control "Reload dial")
    page:expect(CARD .. " .state", "running")
    game:wait_for("dial: 3 true hard", 2)
  end)
end
